//! Keeps the index in step with the stores and the artifacts, reading only what changed.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

use super::artifacts::{ADR_DIR_FILE, Artifact, Locator, Revisions};
use super::index::{Index, Indexed, Kind};
use crate::cache::Db;
use crate::document::{Document, Genre, Passage, Role, Standing, Status};
use crate::error::Result;
use crate::git::{Change, Oid, Repo};
use crate::records::{Decision, Id, Note};
use crate::store::{Entry, Place, Snapshot, State};

/// The artifacts as they bind, and those that the current branch has changed.
pub const BINDING: &str = "artifacts";
pub const BRANCH: &str = "branch";

pub fn shelf_of(snapshot: &Snapshot) -> String {
    format!("store {}", snapshot.store.key())
}

pub struct Shelver<'a> {
    pub db: &'a Db<'a>,
    pub index: Index<'a>,
    pub repo: &'a Repo,
}

#[derive(PartialEq, Serialize, Deserialize)]
struct Wanted {
    binding: Option<Oid>,
    head: Option<Oid>,
    globs: Vec<String>,
    /// Changes when a partial clone has fetched blobs that were missing.
    missing: Vec<Oid>,
}

/// What the artifacts' shelves were last filled from.
#[derive(Default, Serialize, Deserialize)]
struct Shelved {
    tree: Option<Oid>,
    /// Each `.adr-dir` file, and the folder that it names.
    adr_folders: BTreeMap<String, String>,
    missing: BTreeMap<String, Oid>,
}

impl Shelver<'_> {
    pub fn stores(&self, snapshots: &[&Snapshot]) -> Result<()> {
        let wanted: BTreeMap<String, i64> =
            snapshots.iter().map(|snapshot| (shelf_of(snapshot), snapshot.revision())).collect();
        self.db.refresh("indexed stores", &wanted, |previous| {
            let previous = previous.unwrap_or_default();
            for shelf in previous.keys().filter(|shelf| !wanted.contains_key(*shelf)) {
                self.index.clear(shelf)?;
            }
            for snapshot in snapshots {
                let shelf = shelf_of(snapshot);
                for (id, entry) in
                    snapshot.changed_since(previous.get(&shelf).copied().unwrap_or(0))?
                {
                    self.index.remove(&shelf, &id)?;
                    entry.iter().try_for_each(|entry| self.add_decision(&shelf, entry))?;
                }
            }
            Ok(())
        })
    }

    fn add_decision(&self, shelf: &str, entry: &Entry) -> Result<()> {
        let decision = &entry.decision;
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
        if !about.is_empty() {
            let blob = entry.files.values().next().copied().or(entry.commits.last().copied());
            blob.iter()
                .try_for_each(|&blob| self.index.add(&indexed("", blob, None), &[], &about, ""))?;
        }
        for (id, version) in decision.heads().into_iter().take(shown) {
            let Some(place) = entry.places.get(id) else { continue };
            let links: Vec<String> = version.ruling.overrules.iter().map(|c| link_to(c)).collect();
            let extra: Vec<&str> = decision.wordings().collect();
            let document = indexed(&place.path, place.blob, Some(id));
            self.index.add(&document, &passages_of(decision, place), &links, &extra.join(" . "))?;
        }
        Ok(())
    }

    /// Returns the paths whose content is not in this clone.
    pub fn artifacts(&self, revisions: &Revisions, globs: Vec<String>) -> Result<Vec<String>> {
        const NOTE: &str = "shelved artifacts";
        let shelved = || Ok(self.db.note::<Shelved>(NOTE)?.unwrap_or_default());
        let missing = shelved()?.missing.into_values().filter(|&blob| self.repo.has_object(blob));
        let wanted = Wanted {
            binding: revisions.binding,
            head: revisions.head,
            globs,
            missing: missing.collect(),
        };
        self.db.refresh("indexed artifacts", &wanted, |previous| {
            let same_globs = previous.is_some_and(|previous| previous.globs == wanted.globs);
            self.db.set_note(NOTE, &self.reshelve(&wanted, shelved()?, same_globs)?)
        })?;
        shelved().map(|shelved: Shelved| shelved.missing.into_keys().collect())
    }

    fn reshelve(&self, wanted: &Wanted, mut shelved: Shelved, same_globs: bool) -> Result<Shelved> {
        let tree_of =
            |commit: Option<Oid>| commit.map(|id| self.repo.commit(id).map(|c| c.tree)).transpose();
        let tree = tree_of(wanted.binding)?;
        // The old tree may have been pruned since.
        let changes = self.repo.diff(shelved.tree, tree).ok().filter(|changes| {
            same_globs && shelved.missing.is_empty() && !changes.iter().any(is_adr_dir_file)
        });
        let changes = match changes {
            Some(changes) => changes,
            None => {
                let files = self.repo.diff(None, tree)?;
                shelved.adr_folders = self.adr_folders(&files);
                self.index.clear(BINDING)?;
                files
            }
        };
        shelved.tree = tree;
        shelved.missing.clear();
        let locator = Locator::new(&wanted.globs, shelved.adr_folders.values().cloned().collect());
        for change in &changes {
            self.shelve(BINDING, change, &locator, &mut shelved)?;
        }

        // Only what the branch itself changed: the rest of its tree is the same, or out of date.
        let mut on_branch = Vec::new();
        if let (Some(binding), Some(head)) = (wanted.binding, wanted.head) {
            let base = self.repo.merge_base(binding, head).unwrap_or(None).unwrap_or(binding);
            on_branch = self.repo.diff(tree_of(Some(base))?, tree_of(Some(head))?)?;
        }
        for old in self.index.on_shelf(BRANCH)? {
            let is_same = |change: &Change| change.path == old.path && change.new == Some(old.blob);
            if !same_globs || !on_branch.iter().any(is_same) {
                self.index.remove(BRANCH, &old.path)?;
            }
        }
        for change in on_branch.iter().filter(|change| locator.locate(&change.path).is_some()) {
            let holds = |shelf| -> Result<bool> {
                Ok(self
                    .index
                    .by_key(shelf, &change.path)?
                    .iter()
                    .any(|d| Some(d.blob) == change.new))
            };
            if holds(BINDING)? {
                self.index.remove(BRANCH, &change.path)?;
            } else if !holds(BRANCH)? {
                self.shelve(BRANCH, change, &locator, &mut shelved)?;
            }
        }
        Ok(shelved)
    }

    fn adr_folders(&self, files: &[Change]) -> BTreeMap<String, String> {
        let folder = |file: &Change| {
            let named = self.repo.text(file.new?).ok()?.ok()?.trim().replace('\\', "/");
            let parent = file.path.strip_suffix(ADR_DIR_FILE)?;
            let named = named.trim_start_matches("./").trim_matches('/');
            Some((file.path.clone(), format!("{parent}{named}")))
        };
        files.iter().filter(|file| is_adr_dir_file(file)).filter_map(folder).collect()
    }

    fn shelve(
        &self,
        shelf: &str,
        change: &Change,
        locator: &Locator,
        shelved: &mut Shelved,
    ) -> Result<()> {
        let Some(mut artifact) = locator.locate(&change.path) else { return Ok(()) };
        self.index.remove(shelf, &change.path)?;
        let Some(blob) = change.new else { return Ok(()) };
        let parsed = match &artifact.ignored {
            Some(reason) => Err(reason.clone()),
            None if !self.repo.has_object(blob) => {
                shelved.missing.insert(change.path.clone(), blob);
                Err("its content is not in this clone".to_owned())
            }
            None => {
                read_artifact(self.repo, &change.path, blob, &artifact)?.map(|(_, parsed)| parsed)
            }
        };
        let (mut status, mut vocabulary, mut passages) =
            (Status::default(), String::new(), Vec::new());
        match parsed {
            Ok(document) => {
                (artifact.genre, status, vocabulary) =
                    (document.genre, document.status, document.vocabulary);
                passages = document.passages;
            }
            Err(reason) => artifact.ignored = Some(reason),
        }
        // A record's context and options lead to its decision. Elsewhere they only mislead.
        passages.retain(|passage| {
            status.standing != Standing::Void
                && (passage.role.states_a_position() || artifact.genre == Genre::Adr)
        });
        let superseded = status.supersedes.iter();
        let links: Vec<String> =
            superseded.map(|r| supersession(&change.path, &r.target)).collect();
        let kind = Kind::Artifact { artifact, status, vocabulary };
        let document = Indexed { shelf: shelf.to_owned(), path: change.path.clone(), blob, kind };
        self.index.add(&document, &passages, &links, "")
    }
}

/// An artifact's text and its passages, or why it cannot be read.
pub fn read_artifact(
    repo: &Repo,
    path: &str,
    blob: Oid,
    artifact: &Artifact,
) -> Result<Result<(String, Document), String>> {
    Ok(repo.text(blob)?.and_then(|text| {
        let document = match path.ends_with(".adoc") {
            true => Document::parse_asciidoc(&text, artifact.genre),
            false => Document::parse(&text, artifact.genre),
        };
        Ok((text, document?))
    }))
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

fn is_adr_dir_file(change: &Change) -> bool {
    change.path.rsplit('/').next() == Some(ADR_DIR_FILE)
}
