//! Spec Kit's and Kiro's specs, a folder for each feature, and Spec Kit's constitution.

use super::kind::{CandidateFile, SourceKind, StatusIn};
use crate::sources::artifact::{Caveat, Genre};
use crate::sources::name::Name;

pub fn recognise(file: &CandidateFile) -> Option<SourceKind> {
    let place = &file.place;
    if !file.is_document() {
        return None;
    }
    if place.stem.eq_ignore_ascii_case("constitution") && place.folders.last() == Some(&"memory") {
        let depth = place.visible_depth().min(place.folders.len() - 1);
        let mut kind = SourceKind::new("constitution", Genre::Guide, StatusIn::Header, file);
        if file.text.contains("[PRINCIPLE_1_NAME]")
            && file.tree.sections().any(|h| h.contains("PRINCIPLE_"))
        {
            kind.caveat = Some(Caveat::Ignored("it is a template".to_owned()));
        }
        return Some(kind.within(file, depth));
    }
    let specs = place.depth_of(&["specs"])?;
    let is_kiro = specs > 0 && place.folders[specs - 1] == ".kiro";
    let feature = place.folders.get(specs + 1).filter(|_| place.folders.len() == specs + 2)?;
    if !is_kiro && !Name::parse(feature).is_numbered() {
        return None;
    }
    let genre = match &*place.stem.to_lowercase() {
        "spec" | "requirements" | "bugfix" => Genre::Spec,
        "plan" | "design" | "data-model" => Genre::Epic,
        "research" => Genre::Research,
        _ => return None,
    };
    let mut kind = SourceKind::new("feature spec", genre, StatusIn::Header, file);
    // Spec Kit keeps a feature's status in its spec alone, which may well be a draft.
    if !is_kiro && genre != Genre::Spec && file.context.named_by.is_empty() {
        kind.caveat =
            Some(Caveat::Advisory("it is a working paper of a feature's spec".to_owned()));
    }
    Some(kind.in_series(file, specs + 1, true))
}
