//! A decision or an artifact as passages and links, ready for the index.

use std::collections::HashSet;

use super::artifacts::Artifact;
use super::index::{Filing, Indexed, Kind, Terms};
use crate::document::{Document, Genre, Passage, Role, Standing, Status, plain};
use crate::error::Result;
use crate::git::{Oid, Repo};
use crate::records::{Decision, Id, Note};
use crate::store::{Entry, Place, State};

const VOCABULARY_TERMS: usize = 300;

pub fn file_decision(shelf: &str, entry: &Entry) -> Result<Vec<Filing>> {
    let (decision, mut filings) = (&entry.decision, Vec::new());
    let indexed = |path: &str, blob, version: Option<&Id>| Indexed {
        shelf: shelf.to_owned(),
        path: path.to_owned(),
        blob,
        kind: Kind::Decision { id: decision.id.clone(), version: version.cloned() },
    };
    let about: Vec<String> = decision.notes(Note::About).map(link_to).collect();
    let shown = match entry.state() {
        State::Answered | State::Page => 1,
        State::Conflict | State::Held => usize::MAX,
        _ => 0,
    };
    if let Some(&blob) =
        entry.files.values().next().or(entry.commits.last()).filter(|_| !about.is_empty())
    {
        filings.push(Filing::new(indexed("", blob, None), &[], about, "", &mut Terms::default())?);
    }
    for (id, version) in decision.heads().into_iter().take(shown) {
        let Some(place) = entry.places.get(id) else { continue };
        let links: Vec<String> = version.ruling.overrules.iter().map(|c| link_to(c)).collect();
        let extra: Vec<&str> = decision.wordings().collect();
        let document = indexed(&place.path, place.blob, Some(id));
        filings.push(Filing::new(
            document,
            &passages_of(decision, place),
            links,
            &extra.join(" . "),
            &mut Terms::default(),
        )?);
    }
    Ok(filings)
}

/// `text` is the blob's, or why it is not read.
pub fn file_artifact(
    shelf: &str,
    path: &str,
    blob: Oid,
    mut artifact: Artifact,
    text: Result<String, String>,
) -> Result<Filing> {
    let parsed = text.and_then(|text| parse_artifact(path, &text, artifact.genre));
    let (mut status, mut passages) = (Status::default(), Vec::new());
    match parsed {
        Ok(document) => {
            (artifact.genre, status, passages) =
                (document.genre, document.status, document.passages)
        }
        Err(reason) => artifact.ignored = Some(reason),
    }
    let mut terms = Terms::default();
    let vocabulary = if artifact.genre == Genre::Adr {
        vocabulary(&passages, &mut terms)
    } else {
        String::new()
    };
    // A record's context and options lead to its decision. Elsewhere they only mislead.
    passages.retain(|passage| {
        status.standing != Standing::Void
            && (passage.role.states_a_position() || artifact.genre == Genre::Adr)
    });
    let links =
        status.supersedes.iter().map(|reference| supersession(path, &reference.target)).collect();
    let kind = Kind::Artifact { artifact, status, vocabulary };
    Filing::new(
        Indexed { shelf: shelf.to_owned(), path: path.to_owned(), blob, kind },
        &passages,
        links,
        "",
        &mut terms,
    )
}

/// The search terms of a decision record, between spaces: what it speaks of. Only the first of them,
/// since a long record mentions too much to say what it is about.
fn vocabulary(passages: &[Passage], terms: &mut Terms) -> String {
    let prose = passages.iter().filter(|passage| passage.role != Role::Example);
    let lists: Vec<_> = prose.map(|passage| terms.of(plain(passage.own_text()))).collect();
    let mut seen = HashSet::new();
    let distinct = lists
        .iter()
        .flat_map(|list| list.iter().map(String::as_str))
        .filter(|term| seen.insert(*term));
    distinct.take(VOCABULARY_TERMS).collect::<Vec<_>>().join(" ")
}

/// An artifact's text and its passages, or why it cannot be read.
pub fn read_artifact(
    repo: &Repo,
    path: &str,
    blob: Oid,
    artifact: &Artifact,
) -> Result<Result<(String, Document), String>> {
    Ok(repo.text(blob)?.and_then(|text| {
        parse_artifact(path, &text, artifact.genre).map(|document| (text, document))
    }))
}

fn parse_artifact(path: &str, text: &str, genre: Genre) -> Result<Document, String> {
    if path.ends_with(".adoc") {
        Document::parse_asciidoc(text, genre)
    } else {
        Document::parse(text, genre)
    }
}

/// An answer is one passage under its question. Free prose is read like any other document.
pub fn passages_of(decision: &Decision, place: &Place) -> Vec<Passage> {
    if decision.question.is_none() {
        let mut passages =
            Document::parse(&place.quote, Genre::Guide).map(|d| d.passages).unwrap_or_default();
        passages.retain(|passage| passage.role.states_a_position());
        for passage in &mut passages {
            passage.lines = passage.lines.map(|line| line + place.lines[0] - 1);
        }
        return passages;
    }
    vec![Passage {
        quote: place.quote.clone(),
        lines: place.lines,
        offset: 0,
        own_bytes: place.quote.len(),
        headings: decision.wordings().take(1).map(str::to_owned).collect(),
        lead_in: None,
        role: Role::Decision,
        opens_section: true,
        is_table_row: false,
    }]
}

/// The link from a record at `path` to the record `target` beside it.
pub fn supersession(path: &str, target: &str) -> String {
    format!("supersedes {}/{target}", path.rsplit_once('/').map_or("", |(folder, _)| folder))
}

/// The link to whatever a citation names. It keeps only the last name in the citation, which
/// stays the same when a decision is drained or a record's citation comes to need its path.
pub fn link_to(citation: &str) -> String {
    let name = citation.split(" (").next().unwrap_or(citation).trim_matches(['[', ']']);
    let name = name.trim_start_matches("queue q-").rsplit('/').next().unwrap_or(name);
    format!("cites {}", name.split('.').next().unwrap_or(name))
}
