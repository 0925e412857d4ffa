//! Architecture decision records, by their folder or by their shape.

use super::kind::{CandidateFile, SourceKind, StatusIn};
use crate::sources::artifact::{Caveat, Genre};
use crate::sources::name::{Name, is_index, stem_of};
use crate::sources::place::names_decisions;
use crate::sources::sections::{self, Section};
use crate::sources::status::Meaning;
use crate::sources::words::{is_among, name_words};
use crate::store::Citation;

/// Extensions of formats that records are written in, but that cannot be read.
pub const UNREAD: &str = "org html htm pdf doc docx odt tex textile wiki mediawiki ipynb typ";

const COMMENTARY: &str =
    "review reviews critique critiques debate session sessions minutes meetings";

/// The depth of the outermost folder that holds records.
pub fn folder_depth(file: &CandidateFile) -> Option<usize> {
    let named = file
        .context
        .adr_folder
        .as_ref()
        .map(|folder| folder.split('/').filter(|f| !f.is_empty()).count());
    let by_name = file
        .place
        .folders
        .iter()
        .position(|folder| names_decisions(folder) && Name::parse(folder).series.is_none());
    // Ignore an `.adr-dir` that names the root, which holds much besides records.
    let named = named.filter(|depth| *depth > 0 && *depth <= file.place.folders.len());
    by_name.map(|at| at + 1).or(named)
}

pub fn by_folder(file: &CandidateFile) -> Option<SourceKind> {
    let place = &file.place;
    let depth = folder_depth(file)?;
    let mut kind = record(file).in_series(file, depth, true);
    if !file.is_text() {
        let (_, extension) = place.file.rsplit_once('.').filter(|_| place.name().is_numbered())?;
        kind.caveat = Some(Caveat::Unreadable(format!("its format, .{extension}, is not read")));
        return Some(kind);
    }
    if is_index(place.stem) && !place.has_own_folder() && !has_shape(file) {
        kind.caveat = Some(Caveat::Index);
    }
    // Notes and diagrams in a record's own folder are not the record.
    let is_attachment = place.folders[depth..]
        .iter()
        .map(|folder| Name::parse(folder))
        .any(|name| name.is_numbered() && (name.words.len() > 1 || name.series.is_some()))
        && !place.name().is_numbered()
        && file.declared == Meaning::Unstated
        && !has_section(file, Section::Decision);
    (!is_attachment).then_some(kind)
}

pub fn by_shape(file: &CandidateFile) -> Option<SourceKind> {
    let place = &file.place;
    let depth = place.folders.len() - usize::from(place.has_own_folder());
    (file.is_document() && has_shape(file)).then(|| record(file).in_series(file, depth, false))
}

fn record(file: &CandidateFile) -> SourceKind {
    let citation = Citation::adr(stem_of(file.place.path));
    SourceKind { citation, ..SourceKind::new("ADR", Genre::Adr, StatusIn::Record, file) }
}

/// Whether the file is structured like an ADR. One sign is not enough: meeting notes have a "Decision" too,
/// and a record's review has its number and a status.
fn has_shape(file: &CandidateFile) -> bool {
    let place = &file.place;
    let name = file.place.name();
    let has_status = !matches!(file.declared, Meaning::Unstated | Meaning::Unknown);
    let is_adr = |name: &Name| name.series.as_deref() == Some("adr");
    let is_numbered =
        name.number.is_some() || is_adr(&Name::parse(file.tree.title().unwrap_or_default()));
    let decides = has_section(file, Section::Decision);
    let has_context = has_section(file, Section::Context);
    let is_commentary =
        |name: &&str| name_words(name).iter().any(|word| is_among(word, COMMENTARY));
    if place.folders.last().is_some_and(is_commentary)
        || (is_index(place.stem) && !place.has_own_folder())
    {
        return false;
    }
    // A real record may be about reviews, or be named by date. Such a file needs every sign.
    if is_commentary(&place.stem) || name.is_dated {
        return decides
            && has_context
            && has_status
            && (is_numbered || has_section(file, Section::Detail));
    }
    let is_named = is_adr(&name) && (has_status || has_context);
    let marks = [decides, has_context, has_status, is_numbered, is_named];
    marks.iter().filter(|mark| **mark).count() >= 3 && (decides || name.number.is_some())
}

fn has_section(file: &CandidateFile, section: Section) -> bool {
    file.tree.sections().any(|heading| {
        sections::opening(heading) == Some(section) && heading.split(' ').count() <= 5
    })
}
