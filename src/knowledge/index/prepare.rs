//! Turns a decision or a document into passages and links, ready for the index.

use std::collections::HashSet;

use super::links;
use super::partitions::{BRANCH, holds_base_documents};
use super::tables::{Indexed, IndexedAs, Prepared, TermCache};
use crate::base::Result;
use crate::base::git::{Oid, Repo};
use crate::sources::{
    Artifact, Caveat, Document, Genre, Passage, RecordName, Role, SourceFile, StoredAs,
    page_passages, plain,
};
use crate::store::records::{Decision, Id, Note};
use crate::store::{Entry, State, VersionPlace};

const VOCABULARY_TERMS: usize = 300;
const DEAD_PASSAGES: usize = 6;

pub fn prepare_decision(partition: &str, entry: &Entry) -> Result<Vec<Prepared>> {
    let decision = &entry.decision;
    let mut documents = Vec::new();
    let indexed = |path: &str, blob, version: Option<&Id>| Indexed {
        partition: partition.to_owned(),
        path: path.to_owned(),
        blob,
        kind: IndexedAs::Decision { id: decision.id.clone(), version: version.cloned() },
    };
    let mut about: Vec<String> = decision.notes(Note::About).map(links::cites).collect();
    let teaches = decision.taught_document().is_some();
    about.extend(teaches.then(|| links::TEACHES.to_owned()));
    let shown = match entry.state() {
        _ if teaches => 0,
        State::Answered | State::Page => 1,
        State::Conflict | State::Held => usize::MAX,
        _ => 0,
    };
    if let Some(&blob) =
        entry.files.values().next().or(entry.commits.last()).filter(|_| !about.is_empty())
    {
        documents.push(Prepared::new(
            indexed("", blob, None),
            &[],
            about,
            "",
            &mut TermCache::default(),
        )?);
    }
    for (id, version) in decision.heads().into_iter().take(shown) {
        let Some(place) = entry.places.get(id) else { continue };
        let mut links: Vec<String> =
            version.statement.overrules.iter().map(|c| links::cites(c)).collect();
        links.extend((!decision.rules().is_empty()).then(|| links::HAS_RULES.to_owned()));
        let extra: Vec<&str> = decision.wordings().collect();
        let document = indexed(&place.path, place.blob, Some(id));
        documents.push(Prepared::new(
            document,
            &passages_of(decision, place),
            links,
            &extra.join(" . "),
            &mut TermCache::default(),
        )?);
    }
    Ok(documents)
}

/// As much of a source's file as could be read.
pub struct Content {
    pub blob: Oid,
    /// What the file's path alone says about the document.
    pub unread: Artifact,
    /// The text of the file and of its sidecar, or why they cannot be read. `None` if the text is not needed.
    pub text: Option<Result<(String, Option<String>), String>>,
}

impl Content {
    pub fn lacking(blob: Oid, unread: Artifact) -> Self {
        let caveat = Some(Caveat::Ignored("its content is not in this clone".to_owned()));
        Self { blob, unread: Artifact { caveat, ..unread }, text: None }
    }
}

pub fn prepare_source(
    partition: &str,
    file: &SourceFile,
    content: Content,
) -> Result<Vec<Prepared>> {
    let Content { blob, mut unread, text } = content;
    let stored_as = text.iter().flatten().find_map(|(text, _)| StoredAs::named_in(text));
    let read =
        text.map(|text| text.and_then(|(text, sidecar)| file.read(&text, sidecar.as_deref())));
    let mut of_file: Vec<String> =
        file.context.linked_as.iter().map(|at| links::shown_at(at)).collect();
    let documents = match read {
        Some(Ok(documents)) => documents,
        failure => {
            if let Some(Err(why)) = failure {
                of_file
                    .extend((unread.genre != Genre::Prose).then(|| links::UNREADABLE.to_owned()));
                unread.caveat = Some(Caveat::Unreadable(why));
            }
            vec![Document { artifact: unread, passages: Vec::new() }]
        }
    };
    let mut terms = TermCache::default();
    let prepared = |Document { mut artifact, mut passages }| {
        let is_read = !artifact.is_ignored() || artifact.is_dead_record();
        artifact.stored_as = stored_as
            .clone()
            .filter(|_| is_read && artifact.genre.is_record() && artifact.entry.is_none());
        if holds_base_documents(partition) {
            as_of_a_base(&mut artifact, partition, file);
        }
        let vocabulary = match artifact.genre.is_record() && !artifact.is_dead_record() {
            true => vocabulary(&passages, &mut terms),
            false => String::new(),
        };
        // A record's context and options help search to find its decision. In other documents they mislead.
        passages.retain(|passage| passage.role.states_a_position() || artifact.genre.is_record());
        if artifact.is_dead_record() {
            passages = outline(passages);
        }
        let links = [of_file.clone(), links_of(&artifact, partition)].concat();
        let kind = IndexedAs::Artifact { artifact: Box::new(artifact), vocabulary };
        let document =
            Indexed { partition: partition.to_owned(), path: file.path.to_owned(), blob, kind };
        Prepared::new(document, &passages, links, "", &mut terms)
    };
    documents.into_iter().map(prepared).collect()
}

/// A base's records are compared only with each other. A base's AGENTS.md or CONTRIBUTING.md may be about
/// working in the base itself, so a guide binds only if the base's own store says that it should.
fn as_of_a_base(artifact: &mut Artifact, partition: &str, file: &SourceFile) {
    artifact.siblings =
        artifact.siblings.take().map(|siblings| format!("{siblings} in {partition}"));
    let is_meant = !file.context.named_by.is_empty()
        || file.context.is_confirmed()
        || !artifact.rules.is_empty();
    if artifact.genre == Genre::Guide && artifact.entry.is_none() && !is_meant {
        let why = "it is a guide of a base, and may be about that repository alone";
        artifact.caveat.get_or_insert(Caveat::Advisory(why.to_owned()));
    }
}

/// A few passages of a record that is not in force: just enough for search to find it.
fn outline(mut passages: Vec<Passage>) -> Vec<Passage> {
    passages.sort_by_key(|passage| passage.role != Role::Decision);
    passages.truncate(DEAD_PASSAGES);
    passages.into_iter().map(|passage| Passage { role: Role::Context, ..passage }).collect()
}

fn links_of(artifact: &Artifact, partition: &str) -> Vec<String> {
    let keys = artifact.identity.iter().flat_map(RecordName::keys);
    let mut all: Vec<String> = keys.map(|key| links::is(&key)).collect();
    if !artifact.is_ignored() {
        let changed = artifact.references.iter().filter(|r| !r.relation.looks_ahead());
        all.extend(changed.map(|reference| links::changes(&reference.target.key())));
    }
    if !artifact.is_ignored() && partition != BRANCH && artifact.identity.is_some() {
        let has_status = artifact.status.is_declared;
        all.extend(artifact.siblings.iter().map(|siblings| links::sibling(siblings, has_status)));
        all.extend(links::revision(artifact));
    }
    all.extend((!artifact.named_paths.is_empty()).then(|| links::NAMES_PATHS.to_owned()));
    all.extend((!artifact.rules.is_empty()).then(|| links::HAS_RULES.to_owned()));
    all.extend(artifact.stored_as.iter().map(|one| links::stored_as(&one.decision)));
    all.sort();
    all.dedup();
    all
}

/// A record's search terms, separated by spaces, to show what the record is about. Only the first terms are
/// kept, since a long record mentions too many subjects.
fn vocabulary(passages: &[Passage], terms: &mut TermCache) -> String {
    let prose = passages.iter().filter(|passage| passage.role != Role::Example && !passage.is_code);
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
) -> Result<Result<(String, Vec<Passage>), String>> {
    Ok(repo.text(blob)?.and_then(|text| artifact.passages(path, &text).map(|all| (text, all))))
}

/// An answer is one passage under its question. Free prose is read like any other document.
pub fn passages_of(decision: &Decision, place: &VersionPlace) -> Vec<Passage> {
    if decision.question.is_none() {
        let mut passages = page_passages(&place.quote);
        passages.retain(|passage| passage.role.states_a_position());
        for passage in &mut passages {
            passage.lines = passage.lines.map(|line| line + place.lines[0] - 1);
        }
        return passages;
    }
    vec![Passage {
        quote: place.quote.clone(),
        lines: place.lines,
        own_bytes: place.quote.len(),
        headings: decision.wordings().take(1).map(str::to_owned).collect(),
        opens_section: true,
        ..Passage::default()
    }]
}
