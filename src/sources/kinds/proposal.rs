//! RFCs, PEPs, KEPs and the like.

use super::kind::{CandidateFile, SourceKind, StatusIn};
use crate::sources::artifact::{Caveat, Genre};
use crate::sources::name::{Name, is_index, is_series, stem_of};
use crate::sources::status::{Interpreter, Meaning, Status};
use crate::sources::words::{is_among, name_words};

const FOLDERS: &str = "rfc rfcs rfd rfds proposal proposals enhancements sdds";

pub fn recognise(file: &CandidateFile) -> Option<SourceKind> {
    let place = &file.place;
    let name = file.place.name();
    let has_status = file.declared != Meaning::Unstated;
    let in_folder = place.folders.iter().position(|folder| names_proposals(folder));
    // Older series are in plain text.
    let is_legible =
        file.is_document() || (file.is_text() && name.series.is_some() && in_folder.is_some());
    if !is_legible || is_attachment(file) {
        return None;
    }
    let mut kind = SourceKind::new("proposal", Genre::Proposal, StatusIn::Record, file);
    if let Some(at) = in_folder.filter(|_| name.is_numbered() || has_status) {
        let is_only_proposed = place.folders[at].to_lowercase().contains("proposal");
        if is_only_proposed && !has_status && file.context.named_by.is_empty() {
            kind.caveat = Some(Caveat::Unaccepted);
        }
        return Some(kind.in_series(file, at + 1, true));
    }
    // A repository of nothing but proposals keeps them in `text/`, or in a folder for each status.
    let depth = place.folders.len() - usize::from(place.has_own_folder());
    let top = place.folders.first().copied().unwrap_or_default();
    let is_sorted =
        depth == 1 && Status::of_group(top, Interpreter::USUAL).meaning != Meaning::Unstated;
    // A draft has no number yet.
    if top == "draft" && depth == 1 || has_long_number(file) && (top == "text" || is_sorted) {
        return Some(kind.in_series(file, usize::from(top == "text"), false));
    }
    (has_status && is_of_a_series(file)).then(|| kind.in_series(file, depth, false))
}

/// Recognises a file that only its folder or title calls a proposal. Merging a numbered proposal accepts it,
/// but an unnumbered proposal may be only a discussion paper.
pub fn unnumbered(file: &CandidateFile) -> Option<SourceKind> {
    let place = &file.place;
    // `trips/` and `grep/` only look like a series.
    let is_plain = |folder: &&str| {
        name_words(folder).last().is_some_and(|word| is_among(word, FOLDERS))
            && names_proposals(folder)
    };
    let title = file.tree.title().unwrap_or_default().trim_start_matches('[');
    let label = title.split_once([':', ']']).map(|(label, _)| label.to_lowercase());
    let mut kind = SourceKind::new("proposal", Genre::Proposal, StatusIn::Record, file);
    kind.caveat = (file.declared == Meaning::Unstated).then_some(Caveat::Unaccepted);
    let Some(at) = place.folders.iter().position(is_plain) else {
        let is_titled = label.is_some_and(|label| is_among(&label, "rfc rfd"));
        return is_titled.then(|| kind.in_series(file, place.folders.len(), false));
    };
    let below = &place.folders[at + 1..];
    let is_overview = below.is_empty() && is_index(place.stem);
    let is_attached = below.iter().any(|folder| Name::parse(folder).is_numbered());
    (!is_overview && !is_attached).then(|| kind.in_series(file, at + 1, true))
}

/// Whether the file is an overview of the series, or an extra file in a proposal's own folder.
fn is_attachment(file: &CandidateFile) -> bool {
    let place = &file.place;
    let has_sidecar = file.context.sidecar.is_some();
    let has_own_status =
        file.declared != Meaning::Unstated && (!has_sidecar || place.name().is_numbered());
    let is_in_own_folder =
        place.folders.last().is_some_and(|folder| Name::parse(folder).is_numbered());
    !place.has_own_folder()
        && ((is_index(place.stem) && !has_sidecar) || (is_in_own_folder && !has_own_status))
}

fn has_long_number(file: &CandidateFile) -> bool {
    file.place.name().number.is_some()
        && stem_of(file.place.path).bytes().filter(u8::is_ascii_digit).count() >= 3
}

/// Whether the file has a series id, such as `pep-0008` or a project's own `APE13`.
fn is_of_a_series(file: &CandidateFile) -> bool {
    let name = file.place.name();
    let titled = Name::parse(file.tree.title().unwrap_or_default());
    let series = |name: &Name| {
        name.series.clone().filter(|s| name.number.is_some() && !is_among(s, "adr madr d"))
    };
    let is_formal =
        name.words.is_empty() || (has_long_number(file) && file.tree.attribute("status").is_some());
    [&name, &titled].into_iter().filter_map(series).any(|series| is_series(&series))
        || (series(&name).is_some_and(|own| own.len() == 3)
            && is_formal
            && file.declared != Meaning::Unknown)
}

/// Whether a folder has a name such as `rfcs`, `keps`, `design-proposals` or `enhancements`.
pub fn names_proposals(folder: &str) -> bool {
    let words = name_words(folder);
    let is_head = |word: &String| {
        is_among(word, FOLDERS)
            || (is_series(word) && word.trim_end_matches('s').ends_with('p') && word != "deps")
    };
    words.last().is_some_and(is_head) && words.len() <= 2
}
