//! Documents cited as `verified/<capability>`, `epic/<slug>` or `research/<slug>`, and OpenSpec's files.

use super::kind::{CandidateFile, SourceKind, StatusIn};
use crate::sources::artifact::{Caveat, Genre};
use crate::sources::place::Place;

pub fn recognise(file: &CandidateFile) -> Option<SourceKind> {
    if !file.is_text() {
        return None;
    }
    if let Some(depth) = file.place.depth_of(&["openspec"]) {
        return openspec(file, depth);
    }
    let folders: Vec<String> =
        file.place.folders.iter().take(2).map(|f| f.to_lowercase()).collect();
    let depth = usize::from(matches!(&**folders.first()?, "docs" | ".shipd"));
    let (name, cited_as, genre) = match &**folders.get(depth)? {
        "verified" => ("spec", "verified", Genre::Spec),
        "epic" | "epics" => ("epic", "epic", Genre::Epic),
        "research" => ("research", "research", Genre::Research),
        _ => return None,
    };
    Some(SourceKind {
        citation: format!("{cited_as}/{}", slug(&file.place, depth + 1)).as_str().into(),
        collection: Some(depth + 1),
        ..SourceKind::new(name, genre, StatusIn::Header, file)
    })
}

fn openspec(file: &CandidateFile, depth: usize) -> Option<SourceKind> {
    let kind =
        |name, genre| SourceKind::new(name, genre, StatusIn::Header, file).within(file, depth);
    match file.place.folders.get(depth + 1).copied() {
        Some("specs") => Some(SourceKind {
            citation: format!("verified/{}", slug(&file.place, depth + 2)).as_str().into(),
            collection: Some(depth + 2),
            ..kind("spec", Genre::Spec)
        }),
        Some("changes") => Some(SourceKind {
            caveat: Some(Caveat::Ignored(
                "a change counts once it is merged into specs/".to_owned(),
            )),
            collection: Some(depth + 2),
            ..kind("OpenSpec change", Genre::Spec)
        }),
        None if file.place.file == "project.md" => Some(kind("guide", Genre::Guide)),
        _ => None,
    }
}

/// The file or the folder that is directly in the collection.
fn slug<'a>(place: &Place<'a>, depth: usize) -> &'a str {
    place.folders.get(depth).unwrap_or(&place.stem)
}
