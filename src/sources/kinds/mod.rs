//! The kinds of source. Each says how it is recognised, cited and scoped.
//!
//! A new kind is one file here and one line in [`KINDS`].

mod adr;
mod agent_guide;
mod chronicle;
mod disqualify;
mod feature_spec;
mod guide;
mod kind;
mod log;
mod proposal;
mod prose;
mod rule_file;
mod spec;

use super::formats::DocumentFormat;
use super::place::Place;
use super::words::is_among;
use crate::store::Citation;

pub use agent_guide::{OVERRIDE, is_agent_guide};
pub use kind::{CandidateFile, SourceKind, StatusIn};
pub use proposal::names_proposals;

/// The recognisers, in order. The first that recognises a file determines its kind.
const KINDS: &[fn(&CandidateFile) -> Option<SourceKind>] = &[
    agent_guide::recognise,
    rule_file::recognise,
    spec::recognise,
    feature_spec::recognise,
    log::recognise,
    adr::by_folder,
    proposal::recognise,
    adr::by_shape,
    guide::recognise,
];

/// Whether a file could be a source, by its name alone. This runs for every file, so it must be fast.
pub fn may_be_source(path: &str) -> bool {
    let file = path.rsplit('/').next().unwrap_or(path);
    match file.rsplit_once('.').filter(|(stem, _)| !stem.is_empty()) {
        Some((_, end)) => {
            DocumentFormat::of(file).is_some()
                || end.eq_ignore_ascii_case("txt")
                || is_among(end, adr::UNREAD)
        }
        None => true,
    }
}

/// Finds a file's kind. A file with no kind of its own takes the kind of a symbolic link to it, or of the
/// guide that imports it.
pub fn recognise(file: &CandidateFile) -> Option<SourceKind> {
    let own = |file: &CandidateFile| KINDS.iter().find_map(|recognise| recognise(file));
    let at = |path: &str| {
        let other = CandidateFile { place: Place::new(path), ..*file };
        own(&other).filter(|kind| disqualify::caveat(&other, kind).is_none())
    };
    let borrowed = || {
        let linked = file.context.linked_as.iter().filter_map(|path| at(path));
        let imported = file.context.imported_by.iter().filter_map(|guide| at(guide));
        let imported =
            imported.map(|kind| SourceKind { name: "import", status_in: StatusIn::Header, ..kind });
        let is_legible = file.is_text() || file.place.stem == file.place.file;
        let mut kind = linked.chain(imported).reduce(widest).filter(|_| is_legible)?;
        kind.collection = kind.collection.map(|_| file.place.folders.len());
        kind.package = 0;
        if kind.citation.document_path().is_some() {
            kind.citation = Citation::document(file.place.path);
        }
        Some(kind)
    };
    let kind = own(file).or_else(borrowed).or_else(|| prose::recognise(file))?;
    let caveat = disqualify::caveat(file, &kind).or(kind.caveat.clone());
    Some(SourceKind { caveat: caveat.or_else(|| disqualify::doubt(file, &kind)), ..kind })
}

fn widest(mut one: SourceKind, other: SourceKind) -> SourceKind {
    if one.scope.is_empty() || other.scope.is_empty() {
        one.scope.clear();
    } else {
        one.scope.extend(other.scope);
        one.scope.dedup();
    }
    SourceKind { depth: one.depth.min(other.depth), ..one }
}
