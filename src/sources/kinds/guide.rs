//! CONTRIBUTING.md, style guides, and whatever the configuration names.

use super::kind::{CandidateFile, SourceKind, StatusIn};
use super::rule_file;
use crate::sources::artifact::Genre;
use crate::sources::words::{is_among, name_words};

const NAMES: &str = "contributing style styleguide codestyle codingstyle codingstandards \
    codingguidelines conventions codingconventions";

pub fn recognise(file: &CandidateFile) -> Option<SourceKind> {
    let place = &file.place;
    let kind = SourceKind::new("guide", Genre::Guide, StatusIn::Header, file);
    if !(file.is_text() && is_among(&name_words(place.stem).concat(), NAMES)) {
        return None;
    }
    let depth = file.package_depth(place.folders.len());
    let is_in_docs = place.code_depth() < place.visible_depth();
    Some(rule_file::limited(
        kind.within(file, if is_in_docs { depth } else { place.visible_depth() }),
        file,
    ))
}

pub fn named(file: &CandidateFile) -> SourceKind {
    rule_file::limited(SourceKind::new("named", Genre::Guide, StatusIn::Header, file), file)
}
