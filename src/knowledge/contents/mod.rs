//! Every source as one item of a table of contents, with its standing.
//!
//! Hooks read this on each edit, so the items are kept in the cache until a source changes.

mod closeness;
mod item;

use std::collections::{BTreeMap, BTreeSet};

use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};

use super::index::{IndexedAs, links};
use super::ladder::Ladder;
use super::source::Source;
use super::standing::{artifact_sources, decision_sources, following_moves};
use crate::base::cache::pack;
use crate::base::git::Oid;
use crate::base::{Context, Result, clock};
use crate::sources;
use crate::store::records::Id;
use crate::store::{Citation, Marker};

pub use closeness::Wording;
pub use item::{Item, ItemKind};

/// Bump the number when our own code changes what an item holds, or how a brief is laid out.
const SCHEMA: &str = "
    -- revision 15
    CREATE TABLE contents (id INTEGER PRIMARY KEY, partition, key, packed);
    CREATE INDEX contents_by_key ON contents (key, partition);
    CREATE TABLE scoped (glob, item, PRIMARY KEY (glob, item)) WITHOUT ROWID;
    CREATE TABLE scopes (folder, glob, stamp, PRIMARY KEY (folder, glob)) WITHOUT ROWID;
    ";
const WRITTEN_GLOBS: &str = "globs as decisions give them";

pub struct Contents<'a> {
    ladder: &'a Ladder<'a>,
    inputs: ContentsInputs,
}

/// Everything that the items depend on.
#[derive(Clone, PartialEq, Serialize, Deserialize)]
struct ContentsInputs {
    stores: Vec<(String, i64)>,
    index: u64,
    default_branch: (String, Option<String>),
    /// The default branch's tip, if any record's scope depends on which paths exist there.
    tip: Option<Oid>,
    /// Today's date, because a decision can have an end date.
    today: String,
    /// How many times a move of files in a decision's scope has been detected.
    moves: u64,
}

/// A glob that some items are limited to.
pub struct Scope {
    pub glob: String,
    /// A hash that changes whenever one of those items changes.
    pub stamp: String,
}

impl<'a> Contents<'a> {
    pub fn of(ladder: &'a Ladder<'a>) -> Result<Self> {
        let db = ladder.db;
        db.define("contents", SCHEMA)?;
        let stores = ladder.rungs.iter().map(|rung| {
            (format!("{}{}", rung.snapshot.store.key(), rung.marker), rung.snapshot.revision())
        });
        let names_paths = ladder.index.count_links(links::NAMES_PATHS, 1)? > 0;
        let inputs = ContentsInputs {
            stores: stores.collect(),
            index: ladder.index.generation()?,
            default_branch: (ladder.revisions.name.clone(), ladder.revisions.doubt.map(Into::into)),
            tip: ladder.revisions.binding.filter(|_| names_paths),
            today: clock::today(),
            moves: count_moves(ladder)?,
        };
        db.refresh("listed contents", &inputs, |_| rebuild(ladder))?;
        Ok(Self { ladder, inputs })
    }

    /// A hash that changes whenever an item may have changed.
    pub fn stamp(&self) -> Result<String> {
        let inputs = serde_json::to_string(&self.inputs).context("describe the contents")?;
        Ok(Id::derive([inputs]).to_string())
    }

    /// Every item: the stored decisions in ladder order, newest first within each store, and then the
    /// documents.
    pub fn all(&self) -> Result<Vec<Item>> {
        self.ladder.db.items("SELECT packed FROM contents ORDER BY id", [])
    }

    /// A number that grows with each change to this repository's store.
    pub fn revision(&self) -> i64 {
        self.own_rung().map_or(0, |rung| self.ladder.rungs[rung].snapshot.revision())
    }

    /// The decisions in this repository's store that have changed since `revision`, and were answered in the
    /// queue, corrected or retired.
    pub fn revised_since(&self, revision: i64) -> Result<Vec<(Id, Citation)>> {
        let Some(rung) = self.own_rung() else { return Ok(Vec::new()) };
        let changed = self.ladder.rungs[rung].snapshot.changed_since(revision)?;
        let entries = changed.into_iter().filter_map(|(_, entry)| entry);
        entries
            .filter(|entry| entry.decision.taught_document().is_none())
            .filter(|entry| entry.decision.versions.len() > usize::from(entry.decision.is_page))
            .map(|entry| Ok((entry.decision.id.clone(), self.ladder.cite_decision(rung, &entry)?)))
            .collect()
    }

    fn own_rung(&self) -> Option<usize> {
        self.ladder.rungs.iter().position(|rung| rung.marker == Marker::Own)
    }

    /// The items of one source. `key` is a decision's id or a document's path.
    pub fn of_source(&self, key: &str) -> Result<Vec<Item>> {
        self.ladder.db.items("SELECT packed FROM contents WHERE key = ?", [key])
    }

    pub fn has_scopes(&self) -> Result<bool> {
        Ok(self.ladder.db.value::<i64>("SELECT 1 FROM scopes", [])?.is_some())
    }

    /// The scopes that cover `path`, deepest folder first.
    pub fn scopes_covering(&self, path: &str) -> Result<Vec<Scope>> {
        let above = path.rmatch_indices('/').map(|(end, _)| &path[..end]);
        let mut scopes = Vec::new();
        for folder in [path].into_iter().chain(above).chain([""]) {
            let sql = "SELECT glob, stamp FROM scopes WHERE folder = ?";
            let rows: Vec<(String, String)> = self.ladder.db.rows(sql, [folder])?;
            let covering = rows.into_iter().filter(|(glob, _)| sources::covers(glob, path));
            scopes.extend(covering.map(|(glob, stamp)| Scope { glob, stamp }));
        }
        Ok(scopes)
    }

    /// The items that are limited to `scope`. Some may still exclude a given path with a `!` glob.
    pub fn limited_to(&self, scope: &Scope) -> Result<Vec<Item>> {
        let sql = "SELECT packed FROM scoped CROSS JOIN contents ON id = item WHERE glob = ?";
        self.ladder.db.items(sql, [&scope.glob])
    }

    /// The result of `make`, cached under `name` for as long as the items stay the same.
    pub fn kept<T: Serialize + DeserializeOwned + Default>(
        &self,
        name: &str,
        make: impl FnOnce() -> Result<T>,
    ) -> Result<T> {
        let db = self.ladder.db;
        db.refresh(&format!("{name} as of"), &self.inputs, |_| db.set_note(name, &make()?))?;
        Ok(db.note(name)?.unwrap_or_default())
    }
}

/// Counts moves of files in decisions' scopes. Most commits move none, and then the items need no rebuild.
fn count_moves(ladder: &Ladder) -> Result<u64> {
    const COUNT: &str = "moves of scopes";
    let db = ladder.db;
    db.refresh("scopes as of", &ladder.revisions.head, |_| {
        let followed: BTreeMap<String, Vec<String>> = db.note(WRITTEN_GLOBS)?.unwrap_or_default();
        for (glob, places) in &followed {
            if following_moves(ladder, glob)? != *places {
                return db.set_note(COUNT, &(db.note::<u64>(COUNT)?.unwrap_or(0) + 1));
            }
        }
        Ok(())
    })?;
    Ok(db.note(COUNT)?.unwrap_or(0))
}

fn rebuild(ladder: &Ladder) -> Result<()> {
    let db = ladder.db;
    for table in ["contents", "scoped", "scopes"] {
        db.run(&format!("DELETE FROM {table}"), [])?;
    }
    let mut all = Vec::new();
    for rung in 0..ladder.rungs.len() {
        let mut decisions = decision_sources(ladder, rung, &[])?;
        decisions.sort_by(|a, b| b.date.cmp(&a.date).then_with(|| a.citation.cmp(&b.citation)));
        all.extend(decisions);
    }
    all.extend(artifact_sources(ladder, &[])?);

    let mut by_glob: BTreeMap<String, Vec<String>> = BTreeMap::new();
    for source in &all {
        let Some(item) = Item::of(ladder, source)? else { continue };
        let key = match &source.document.kind {
            IndexedAs::Decision { id, .. } => id.as_str(),
            IndexedAs::Artifact { .. } => &item.path,
        };
        let row = (&source.document.partition, key, pack(&item)?);
        let id = db.insert("INSERT INTO contents VALUES (NULL, ?, ?, ?)", row)?;
        let globs = item.scope.iter().filter(|glob| item.is_in_force() && !glob.starts_with('!'));
        for glob in globs {
            db.run("INSERT OR IGNORE INTO scoped VALUES (?, ?)", (glob, id))?;
            by_glob.entry(glob.clone()).or_default().push(item.fingerprint());
        }
    }
    for (glob, lines) in by_glob {
        let stamp = Id::derive([&glob].into_iter().chain(&lines));
        let row = (sources::fixed_folder(&glob), &glob, stamp.as_str());
        db.run("INSERT INTO scopes VALUES (?, ?, ?)", row)?;
    }
    note_written_globs(ladder, &all)
}

fn note_written_globs(ladder: &Ladder, sources: &[Source]) -> Result<()> {
    let stored = sources.iter().filter_map(|source| source.decision.as_ref());
    let globs: BTreeSet<&String> =
        stored.flat_map(|one| &one.version.statement.applies_to).collect();
    let followed = globs.into_iter().map(|glob| Ok((glob, following_moves(ladder, glob)?)));
    ladder.db.set_note(WRITTEN_GLOBS, &followed.collect::<Result<BTreeMap<_, _>>>()?)
}
