//! Caches the result of replaying the store's history, so that each commit is read only once.
//!
//! The *trunk* is the first-parent history of the local branch (or of upstream, if there is no local branch).
//! The `history` table holds each item as of every trunk commit that changed it, so the trunk can be rewound
//! to where a moved ref diverges. Commits that only upstream has are replayed in memory from the *fork*
//! point, and the `entries` table joins both sides. The result depends only on the two tips.

use std::collections::HashMap;
use std::collections::{BTreeMap, BTreeSet};

use serde::{Deserialize, Serialize};

use super::branch::{Store, Tips};
use super::entry::{Entry, State};
use super::records::DecisionStanding;
use super::records::{Id, Note, Slug};
use super::replay::{self, ReplayedItem};
use super::write_once;
use crate::base::cache::{Db, pack};
use crate::base::git::{Commit, Oid};
use crate::base::{Result, progress, text};

/// Increase the revision number whenever the data cached for a commit changes.
const SCHEMA: &str = "
    -- revision 11
    CREATE TABLE trunk (store, depth, id, tree, PRIMARY KEY (store, depth)) WITHOUT ROWID;
    CREATE INDEX trunk_by_id ON trunk (store, id);
    CREATE TABLE history (store, key, depth, item, PRIMARY KEY (store, key, depth));
    CREATE INDEX history_by_depth ON history (store, depth);
    CREATE TABLE entries (store, key, state, created, revision, item, PRIMARY KEY (store, key));
    CREATE INDEX entries_by_state ON entries (store, state, created);
    CREATE INDEX entries_by_revision ON entries (store, revision);
    CREATE TABLE handles (store, handle, key, PRIMARY KEY (store, handle, key)) WITHOUT ROWID;
    CREATE INDEX handles_by_key ON handles (store, key);
";

/// The `state` of a file that could not be parsed.
pub const MALFORMED: &str = "malformed";
/// The prefix of a consultation's `state`. The verdict follows it.
pub const CONSULTATION: &str = "consultation ";
/// The handle of every entry whose answer was edited or removed upstream with plain git.
pub const BREACHED_UPSTREAM: &str = "!upstream";

/// The handle of every pending question that only this clone has.
pub const UNDELIVERED: &str = "!undelivered";
pub const ADDRESSED: &str = "!addressed";
/// The handle of every decision that rests on another source.
pub const RESTING: &str = "!resting";
/// The handle of every pending question that no longer waits for a person.
pub const ATTENDED: &str = "!attended";

#[derive(PartialEq, Serialize, Deserialize)]
struct CatalogInputs {
    local: Option<Oid>,
    upstream: Option<Oid>,
    proposals: Vec<Oid>,
    shallow: Vec<Oid>,
}

/// How the local tip and the upstream tip relate to each other.
#[derive(Debug, Default, Serialize, Deserialize)]
pub struct TipRelation {
    /// Counts refreshes, so that the index can ask what changed since its last update.
    pub revision: i64,
    /// The number of commits on the trunk.
    pub length: i64,
    /// The number of trunk commits that upstream also has.
    pub fork: i64,
    /// The number of upstream's commits beyond the fork, and the keys that they change.
    pub behind: usize,
    pub upstream_keys: BTreeSet<String>,
    /// The questions that are asked or answered on unmerged proposals.
    proposed_keys: BTreeSet<String>,
}

pub struct Catalog<'a> {
    pub store: &'a Store,
    pub db: &'a Db<'a>,
}

impl Catalog<'_> {
    pub fn refresh(&self, tips: &Tips) -> Result<TipRelation> {
        self.db.define("catalog", SCHEMA)?;
        let subject = format!("shape of {}", self.store.key);
        let shape = || Ok(self.db.note::<TipRelation>(&subject)?.unwrap_or_default());
        let Tips { local, upstream, proposals, .. } = tips.clone();
        let inputs = CatalogInputs {
            local,
            upstream,
            proposals,
            shallow: self.store.repo.shallow_boundary()?,
        };
        self.db.refresh(&format!("tips of {}", self.store.key), &inputs, |previous| {
            let mut dirty = BTreeSet::new();
            if previous.is_some_and(|previous| previous.shallow != inputs.shallow) {
                self.wind_back(0, &mut dirty)?;
            }
            self.db.set_note(&subject, &self.rebuild(&inputs, shape()?, dirty)?)
        })?;
        shape()
    }

    fn rebuild(
        &self,
        inputs: &CatalogInputs,
        old: TipRelation,
        mut dirty: BTreeSet<String>,
    ) -> Result<TipRelation> {
        let repo = &self.store.repo;
        let store = &self.store.key;
        let (mut length, commits) = self.off_trunk(inputs.local.or(inputs.upstream), inputs)?;
        self.wind_back(length, &mut dirty)?;
        let bar = progress::bar("Reading the store's history", commits.len());
        let start = length;
        let mut latest = HashMap::<String, ReplayedItem>::new();
        let local = |latest: &HashMap<String, ReplayedItem>, key: &str| {
            latest.get(key).cloned().map_or_else(|| self.item_at(key, start), Ok)
        };
        replay::steps(repo, self.tree_at(length)?, commits, |step| {
            bar.inc(1);
            length += 1;
            let row = (store, length, pack(&step.commit.id)?, pack(&step.commit.tree)?);
            self.db.run("INSERT INTO trunk VALUES (?, ?, ?, ?)", row)?;
            for (key, item) in replay::apply(repo, step, |key| local(&latest, key))? {
                self.db.run(
                    "INSERT INTO history VALUES (?, ?, ?, ?)",
                    (store, &key, length, pack(&item)?),
                )?;
                latest.insert(key, item);
            }
            Ok(())
        })?;
        dirty.extend(latest.keys().cloned());

        let (fork, commits) = self.off_trunk(inputs.upstream, inputs)?;
        let mut upstream: BTreeMap<String, ReplayedItem> = BTreeMap::new();
        let behind = commits.len();
        replay::steps(repo, self.tree_at(fork)?, commits, |step| {
            let before =
                |key: &str| upstream.get(key).cloned().map_or_else(|| self.item_at(key, fork), Ok);
            let items = replay::apply(repo, step, before)?;
            upstream.extend(items);
            Ok(())
        })?;

        let mut proposed: BTreeMap<String, Entry> = BTreeMap::new();
        for &proposal in &inputs.proposals {
            // Anyone can push a proposal, and a broken one must not stop a read.
            for mut entry in
                replay::questions_on(repo, inputs.upstream, proposal).unwrap_or_default()
            {
                let key = entry.decision.id.to_string();
                entry
                    .proposed
                    .extend(proposed.remove(&key).into_iter().flat_map(|other| other.proposed));
                proposed.insert(key, entry);
            }
        }

        let shape = TipRelation {
            proposed_keys: proposed.keys().cloned().collect(),
            revision: old.revision + 1,
            length,
            fork,
            behind,
            upstream_keys: upstream.keys().cloned().collect(),
        };
        dirty.extend(self.keys_changed(old.fork.min(fork), old.fork.max(fork))?);
        dirty.extend(old.upstream_keys.into_iter().chain(upstream.keys().cloned()));
        dirty.extend(old.proposed_keys.into_iter().chain(proposed.keys().cloned()));
        for key in dirty {
            let item = match (
                self.join(&key, &shape, latest.remove(&key), upstream.remove(&key))?,
                proposed.remove(&key),
            ) {
                (ReplayedItem::Nothing, Some(entry)) => ReplayedItem::Decision(Box::new(entry)),
                (ReplayedItem::Decision(entry), Some(Entry { proposed, .. }))
                    if entry.state() == State::Pending =>
                {
                    ReplayedItem::Decision(Box::new(Entry {
                        proposed,
                        is_delivered: true,
                        ..*entry
                    }))
                }
                (item, _) => item,
            };
            self.publish(&key, &item, shape.revision)?;
        }
        Ok(shape)
    }

    /// The depth at which `tip`'s history diverges from the trunk, and the commits after that point.
    fn off_trunk(&self, tip: Option<Oid>, inputs: &CatalogInputs) -> Result<(i64, Vec<Commit>)> {
        let mut commits = Vec::new();
        let mut next = tip;
        let mut depth = 0;
        while let Some(id) = next {
            let sql = "SELECT depth FROM trunk WHERE store = ? AND id = ?";
            if let Some(found) = self.db.value(sql, (&self.store.key, pack(&id)?))? {
                depth = found;
                break;
            }
            let commit = self.store.repo.commit(id)?;
            next = commit.parents.first().copied().filter(|_| !inputs.shallow.contains(&id));
            commits.push(commit);
        }
        commits.reverse();
        Ok((depth, commits))
    }

    fn wind_back(&self, depth: i64, dirty: &mut BTreeSet<String>) -> Result<()> {
        dirty.extend(self.keys_changed(depth, i64::MAX)?);
        self.db
            .run("DELETE FROM history WHERE store = ? AND depth > ?", (&self.store.key, depth))?;
        self.db.run("DELETE FROM trunk WHERE store = ? AND depth > ?", (&self.store.key, depth))
    }

    pub fn keys_changed(&self, after: i64, up_to: i64) -> Result<Vec<String>> {
        let sql = "SELECT key FROM history INDEXED BY history_by_depth
                   WHERE store = ? AND depth > ? AND depth <= ?";
        let rows = self.db.rows(sql, (&self.store.key, after, up_to))?;
        Ok(rows.into_iter().map(|(key,)| key).collect())
    }

    pub fn tree_at(&self, depth: i64) -> Result<Option<Oid>> {
        let sql = "SELECT tree FROM trunk WHERE store = ? AND depth = ?";
        self.db.item(sql, (&self.store.key, depth))
    }

    pub fn item_at(&self, key: &str, depth: i64) -> Result<ReplayedItem> {
        if depth == 0 {
            return Ok(ReplayedItem::Nothing);
        }
        let sql = "SELECT item FROM history WHERE store = ? AND key = ? AND depth <= ?
                   ORDER BY depth DESC LIMIT 1";
        Ok(self.db.item(sql, (&self.store.key, key, depth))?.unwrap_or(ReplayedItem::Nothing))
    }

    fn join(
        &self,
        key: &str,
        shape: &TipRelation,
        local: Option<ReplayedItem>,
        upstream: Option<ReplayedItem>,
    ) -> Result<ReplayedItem> {
        let local = local.map_or_else(|| self.item_at(key, shape.length), Ok)?;
        let base =
            if shape.fork == shape.length { local.clone() } else { self.item_at(key, shape.fork)? };
        let upstream = upstream.unwrap_or_else(|| base.clone());
        if ![&local, &upstream].iter().any(|item| matches!(item, ReplayedItem::Decision(_))) {
            return Ok(if upstream == base { local } else { upstream });
        }
        let [local, base, upstream] = [local, base, upstream].map(ReplayedItem::into_entry);
        let joined = write_once::across_tips(local, base.as_ref(), upstream.as_ref());
        Ok(joined.map_or(ReplayedItem::Nothing, |entry| ReplayedItem::Decision(Box::new(entry))))
    }

    fn publish(&self, key: &str, item: &ReplayedItem, revision: i64) -> Result<()> {
        let store = &self.store.key;
        let mut handles = BTreeSet::new();
        let (state, packed) = match item {
            ReplayedItem::Decision(entry) => {
                handles.extend(entry.names.iter().map(Slug::to_string));
                handles.extend(entry.decision.wordings().map(wording_handle));
                let sides = entry.decision.mentions(Note::Conflict).into_iter();
                handles.extend(sides.filter_map(|side| side.citation).map(|c| conflict_handle(&c)));
                handles.extend(entry.upstream_breach.iter().map(|_| BREACHED_UPSTREAM.to_owned()));
                if entry.waits_for_a_person() {
                    handles.extend(entry.decision.notes(Note::Path).map(path_handle));
                }
                handles.extend(entry.decision.notes(Note::Branch).map(branch_handle));
                if let (State::Answered | State::Page, DecisionStanding::InForce(_, version)) =
                    (entry.state(), entry.decision.standing())
                {
                    handles.extend(version.last_day().map(|day| format!("%{day}")));
                }
                let rests = entry
                    .decision
                    .heads()
                    .iter()
                    .any(|(_, head)| !head.statement.rests_on.is_empty());
                handles.extend(rests.then(|| RESTING.to_owned()));
                let is_pending = entry.state() == State::Pending;
                handles.extend((is_pending && !entry.is_delivered).then(|| UNDELIVERED.to_owned()));
                handles.extend(
                    entry
                        .decision
                        .notes(Note::To)
                        .filter(|_| is_pending)
                        .map(|_| ADDRESSED.to_owned()),
                );
                handles.extend(
                    (is_pending && !entry.waits_for_a_person()).then(|| ATTENDED.to_owned()),
                );
                (entry.state().as_str(), Some(pack(entry)?))
            }
            ReplayedItem::Consultation(consultation) => {
                handles.insert(change_handle(&consultation.change));
                handles.extend(consultation.decisions.iter().map(consulted_handle));
                (&*(CONSULTATION.to_owned() + &consultation.verdict), Some(pack(consultation)?))
            }
            ReplayedItem::Malformed(malformed) => {
                // Keep the file's name reserved, so that no new record overwrites the file.
                let file_name = key.rsplit('/').next().unwrap_or(key);
                let stem = file_name.split('.').next().and_then(Slug::from_text);
                handles.extend(stem.iter().map(Slug::to_string));
                (MALFORMED, Some(pack(malformed)?))
            }
            ReplayedItem::Nothing => ("nothing", None),
        };
        let created = if let ReplayedItem::Decision(entry) = item { entry.created } else { 0 };
        let row = (store, key, state, created, revision, packed);
        self.db.run("REPLACE INTO entries VALUES (?, ?, ?, ?, ?, ?)", row)?;
        let forget = "DELETE FROM handles INDEXED BY handles_by_key WHERE store = ? AND key = ?";
        self.db.run(forget, (store, key))?;
        handles.iter().try_for_each(|handle| {
            self.db.run("INSERT INTO handles VALUES (?, ?, ?)", (store, handle, key))
        })
    }
}

/// The handle for one wording of a question. A handle is a key by which entries are looked up.
pub fn wording_handle(question: &str) -> String {
    format!("?{}", text::fold(question))
}

pub fn branch_handle(branch: &str) -> String {
    format!("^{branch}")
}

pub fn path_handle(path: &str) -> String {
    format!("@{path}")
}

pub fn change_handle(change: &Slug) -> String {
    format!("#{change}")
}

pub fn consulted_handle(decision: &Id) -> String {
    format!("!consulted {decision}")
}

pub fn conflict_handle(citation: &str) -> String {
    format!("!conflict {citation}")
}
