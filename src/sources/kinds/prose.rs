//! Any other documentation. It is searchable, but advisory until the configuration names it.

use super::kind::{CandidateFile, SourceKind, StatusIn};
use super::{chronicle, guide, proposal};
use crate::sources::artifact::{Caveat, Genre, is_telling};
use crate::sources::sections::{self, Section};
use crate::sources::status::Meaning;

pub fn recognise(file: &CandidateFile) -> Option<SourceKind> {
    let place = &file.place;
    if !file.context.named_by.is_empty() {
        return Some(guide::named(file));
    }
    if !file.is_document() {
        return None;
    }
    let names = || place.folders.iter().chain([&place.stem]);
    let caveat = if chronicle::is_chronicle(file) {
        Caveat::Ignored("it is a changelog, a licence or the like".to_owned())
    } else if file.context.is_crowded {
        Caveat::Crowded(place.area().to_owned())
    } else if let Some(kind) = proposal::unnumbered(file) {
        return Some(kind);
    } else if file.context.is_confirmed() {
        return Some(SourceKind::new("guide", Genre::Guide, StatusIn::Header, file));
    } else {
        let decides = |heading| sections::named(heading, true) == Some(Section::Decision);
        Caveat::Prose {
            is_likely_source: (file.declared != Meaning::Unstated && place.name().number.is_some())
                || file.tree.sections().any(decides)
                || names().rev().take(2).any(|name| is_telling(name)),
        }
    };
    Some(SourceKind {
        caveat: Some(caveat),
        ..SourceKind::new("prose", Genre::Prose, StatusIn::Header, file)
    })
}
