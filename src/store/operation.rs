//! Represents a commit of the store as a set of changes, so that it can be replayed on another tip.

use std::collections::BTreeSet;

use super::catalog::Catalog;
use super::citation::Marker;
use super::entry::Entry;
use super::records::{Consultation, Decision, Folder, Id};
use super::replay::{self, ReplayedItem};
use super::snapshot::Snapshot;
use super::transaction::Transaction;
use crate::base::git::{Change, Commit, Oid, Repo};
use crate::base::{Result, text};

#[derive(Clone)]
pub struct Operation {
    pub commit: Commit,
    pub decisions: Vec<RevisedDecision>,
    /// Changes to files that are not decisions, except changes that upstream has already received.
    pub files: Vec<Change>,
    /// False if some of the commit has been left out or amended.
    pub(super) is_whole: bool,
}

/// A decision before and after a change.
#[derive(Clone)]
pub struct RevisedDecision {
    pub before: Option<Entry>,
    pub after: Entry,
}

impl Snapshot<'_> {
    /// The commits that only the local branch has, as operations, oldest first.
    pub fn unpublished(&self) -> Result<Vec<Operation>> {
        let repo = &self.store.repo;
        let catalog = Catalog { store: self.store, db: self.db };
        let mut operations = Vec::new();
        let mut next = self.tips.local;
        for depth in (self.shape.fork + 1..=self.shape.length).rev() {
            let Some(commit) = next.map(|id| repo.commit(id)).transpose()? else { break };
            next = commit.parents.first().copied();
            let mut files = Vec::new();
            for change in repo.diff(catalog.tree_at(depth - 1)?, Some(commit.tree))? {
                files.extend(as_plain_file(&catalog, change, depth)?);
            }
            operations.push(Operation {
                commit,
                decisions: revised(&catalog, depth - 1, depth)?,
                files,
                is_whole: true,
            });
        }
        if operations.iter().any(|operation| !operation.files.is_empty()) {
            drop_delivered_files(&mut operations, &self.files_received()?);
        }
        operations.reverse();
        Ok(operations)
    }

    /// The decisions that the local branch has changed since it diverged from upstream.
    pub fn revised(&self) -> Result<Vec<RevisedDecision>> {
        revised(&Catalog { store: self.store, db: self.db }, self.shape.fork, self.shape.length)
    }

    /// The ids of the decisions that upstream has changed since the branches diverged.
    pub fn received(&self) -> BTreeSet<Id> {
        self.shape.upstream_keys.iter().filter_map(|key| Id::parse(key)).collect()
    }

    /// The tree of the commit at which the local branch and upstream diverged.
    pub fn common_tree(&self) -> Result<Option<Oid>> {
        Catalog { store: self.store, db: self.db }.tree_at(self.shape.fork)
    }

    fn files_received(&self) -> Result<BTreeSet<(String, Option<Oid>)>> {
        let repo = &self.store.repo;
        let mut files = BTreeSet::new();
        let mut next = self.tips.upstream.map(|id| repo.commit(id)).transpose()?;
        for _ in 0..self.shape.behind {
            let Some(commit) = next else { break };
            next = commit
                .parents
                .first()
                .filter(|&&id| repo.has_object(id))
                .map(|&id| repo.commit(id))
                .transpose()?;
            let changes = repo.diff(next.as_ref().map(|parent| parent.tree), Some(commit.tree))?;
            files.extend(changes.into_iter().map(|change| (change.path, change.new)));
        }
        Ok(files)
    }
}

fn revised(catalog: &Catalog, from: i64, to: i64) -> Result<Vec<RevisedDecision>> {
    let mut all = Vec::new();
    for key in BTreeSet::from_iter(catalog.keys_changed(from, to)?) {
        let before = catalog.item_at(&key, from)?.into_entry();
        all.extend(
            catalog.item_at(&key, to)?.into_entry().map(|after| RevisedDecision { before, after }),
        );
    }
    Ok(all)
}

/// The change, if it concerns a plain file. A file in a decision folder counts as plain only while malformed.
fn as_plain_file(catalog: &Catalog, change: Change, depth: i64) -> Result<Option<Change>> {
    if Folder::of(&change.path).is_none() {
        return Ok(Some(change));
    }
    let is_malformed = |depth| {
        catalog.item_at(&change.path, depth).map(|item| matches!(item, ReplayedItem::Malformed(_)))
    };
    let was = is_malformed(depth - 1)?;
    let is = is_malformed(depth)?;
    Ok((was || is).then(|| Change { new: change.new.filter(|_| is), ..change }))
}

/// Drops file changes that upstream has received, so that a change reverted there does not come back. A
/// squash shows only a file's last content, so a match also drops earlier changes. `operations` are newest
/// first.
fn drop_delivered_files(operations: &mut [Operation], received: &BTreeSet<(String, Option<Oid>)>) {
    let mut delivered = BTreeSet::new();
    for operation in operations {
        operation.files.retain(|Change { path, new, .. }| {
            delivered.extend(received.contains(&(path.clone(), *new)).then(|| path.clone()));
            !delivered.contains(path)
        });
    }
}

impl Operation {
    /// Identifies the operation. Unlike the commit id, the key survives a replay.
    pub fn key(&self) -> (i64, String) {
        Self::key_of(&self.commit)
    }

    pub fn key_of(commit: &Commit) -> (i64, String) {
        (commit.time, commit.subject.clone())
    }

    pub fn ids(&self) -> impl Iterator<Item = &Id> {
        self.decisions.iter().map(|revised| &revised.after.decision.id)
    }

    pub fn is_empty(&self) -> bool {
        self.decisions.is_empty() && self.files.is_empty()
    }

    pub fn revision_of(&self, id: &Id) -> Option<&RevisedDecision> {
        self.decisions.iter().find(|revised| revised.after.decision.id == *id)
    }

    /// How an entry's files would be read if this commit had introduced them, as happens in a squash merge.
    pub fn without_history(&self, repo: &Repo, entry: &Entry) -> Result<Option<Entry>> {
        replay::first_seen(repo, &entry.files, &self.commit)
    }

    /// Drops this operation's changes to a decision, and to any malformed files at `paths`.
    pub fn leave_out(&mut self, id: &Id, paths: &BTreeSet<String>) {
        if self.amend(id, paths).is_some() {
            self.decisions.retain(|revised| revised.after.decision.id != *id);
        }
    }

    /// The resulting decision, for the caller to modify. The decision replaces the changes to the files at
    /// `paths`.
    pub fn amend(&mut self, id: &Id, paths: &BTreeSet<String>) -> Option<&mut Decision> {
        let files = self.files.len();
        self.files.retain(|change| !paths.contains(&change.path));
        self.is_whole &= self.files.len() == files && self.revision_of(id).is_none();
        let revised = self.decisions.iter_mut().find(|revised| revised.after.decision.id == *id)?;
        revised.after.breach = None;
        Some(&mut revised.after.decision)
    }

    fn paths(&self) -> impl Iterator<Item = &String> {
        let entries =
            self.decisions.iter().flat_map(|revised| revised.before.iter().chain([&revised.after]));
        entries
            .flat_map(|entry| entry.files.keys())
            .chain(self.files.iter().map(|change| &change.path))
    }

    pub fn touches(&self, path: &str) -> bool {
        self.paths().any(|own| own == path)
    }

    pub fn overlaps(&self, other: &Self) -> bool {
        self.ids().any(|id| other.ids().any(|theirs| theirs == id))
            || self.paths().any(|path| other.touches(path))
    }

    /// This operation, limited to the decisions in `ids`. `None` if it changes none of them.
    pub fn restricted_to(mut self, ids: &BTreeSet<Id>) -> Option<Self> {
        let is_whole = self.ids().all(|id| ids.contains(id));
        self.is_whole = is_whole;
        self.decisions.retain(|revised| ids.contains(&revised.after.decision.id));
        self.files.retain(|_| self.is_whole);
        (!self.decisions.is_empty()).then_some(self)
    }

    /// Whether this operation changes a decision that `snapshot` lacks, which a replay would bring back.
    pub(super) fn builds_on_what_is_not_in(&self, snapshot: &Snapshot) -> Result<bool> {
        for revised in self.decisions.iter().filter(|revised| revised.before.is_some()) {
            if snapshot.get(&revised.after.decision.id)?.is_none() {
                return Ok(true);
            }
        }
        Ok(false)
    }

    /// Stages the operation's changes, and returns a remark for each change that could not be applied as it
    /// was.
    pub(super) fn stage(&self, transaction: &mut Transaction, merge: Merge) -> Result<Vec<String>> {
        let mut remarks = Vec::new();
        for revised in &self.decisions {
            remarks.extend(revised.stage(transaction)?);
        }
        for change in &self.files {
            remarks.extend(self.stage_file(transaction, change, merge)?);
        }
        Ok(remarks)
    }

    fn stage_file(
        &self,
        transaction: &mut Transaction,
        Change { path, old, new }: &Change,
        merge: Merge,
    ) -> Result<Option<String>> {
        let snapshot = transaction.snapshot;
        let repo = &transaction.snapshot.store.repo;
        let theirs = snapshot.blob_at(path)?;
        let text_of = |blob: Option<Oid>| {
            blob.map_or(Ok(Some(String::new())), |blob| repo.text(blob).map(Result::ok))
        };
        let texts = text_of(*old)?.zip(text_of(*new)?).zip(text_of(theirs)?);
        if Consultation::is_at(path)
            && (old.is_some()
                || text_of(*new)?
                    .map_or(Ok(false), |text| quotes_what_is_gone(snapshot, path, &text))?)
        {
            return Ok(Some(format!(
                "left out {path}: it was edited, or quotes a decision that is gone"
            )));
        }
        let is_first_readme = self.commit.parents.is_empty() && path == "README.md";
        match new {
            _ if theirs == *new => {}
            None if theirs == *old => transaction.remove_file(path),
            Some(blob) if theirs == *old || theirs.is_none() => {
                transaction.put_file(path, repo.blob(*blob)?)
            }
            Some(_)
                if let Some(((base, ours), theirs)) = &texts
                    && let Some(merged) = merge(path, base, ours, theirs) =>
            {
                transaction.put_file(path, merged)
            }
            Some(blob) if !is_first_readme => {
                let aside = format!("{path}.{}", blob.short());
                transaction.put_file(&aside, repo.blob(*blob)?);
                return Ok(Some(format!(
                    "{path} was changed on both sides; yours is kept as {aside}"
                )));
            }
            _ => {}
        }
        Ok(None)
    }
}

/// Whether a ledger entry quotes a version that no longer exists, for example after a history rewrite.
fn quotes_what_is_gone(snapshot: &Snapshot, path: &str, text: &str) -> Result<bool> {
    let Ok(entry) = Consultation::parse(path, text) else { return Ok(false) };
    let is_from_outer_store = entry
        .cited
        .iter()
        .any(|citation| citation.marker().is_some_and(|marker| marker != Marker::Own));
    for (id, version) in entry.relied_on.iter().filter(|_| !is_from_outer_store) {
        if snapshot.get(id)?.is_none_or(|entry| !entry.decision.versions.contains_key(version)) {
            return Ok(true);
        }
    }
    Ok(false)
}

impl RevisedDecision {
    /// Stages only the difference between `before` and `after`, so that nothing removed upstream comes back.
    fn stage(&self, transaction: &mut Transaction) -> Result<Option<String>> {
        let Self { before, after } = self;
        let Some(theirs) = transaction.snapshot.get(&after.decision.id)? else {
            transaction.put(after.decision.clone());
            return Ok(None);
        };
        let mut after = after.clone();
        // A squash keeps only the result of a hand edit, and credits it to whoever squashed.
        let superseded: BTreeSet<&Id> =
            theirs.decision.versions.values().flat_map(|version| &version.supersedes).collect();
        after.decision.versions.retain(|id, version| {
            match theirs.decision.versions.contains_key(id) {
                true => !version.is_edit_by_hand() || version.supersedes.is_empty(),
                false => !superseded.contains(id),
            }
        });
        // If both copies come from the same ask, a difference upstream is a reviewer's rewording, so keep it.
        let asked = |decision: &Decision| Some(decision.question.as_ref()?.asked.clone());
        if before.is_none() && asked(&after.decision) == asked(&theirs.decision) {
            after.decision.question.clone_from(&theirs.decision.question);
        }
        let joined = match before {
            Some(before) => theirs.decision.clone().with_changes(&before.decision, &after.decision),
            None => theirs.decision.clone().join(&after.decision),
        };
        let adds_version = joined.versions.len() > theirs.decision.versions.len();
        if after.is_deleted && joined.versions.is_empty() {
            theirs.files.keys().for_each(|path| transaction.remove_file(path));
        } else if adds_version
            || (joined != theirs.decision && theirs.breach.is_none() && !theirs.is_deleted)
        {
            transaction.put(joined);
        }
        let is_new_breach = before.as_ref().is_none_or(|before| before.breach.is_none());
        let breach = after.breach.as_ref().filter(|_| is_new_breach);
        Ok(breach.map(|breach| {
            text::one_line(&format!("left out a change to {}: {breach}", after.decision.name()))
        }))
    }
}

/// A three-way merge of a file, given its path and the base, our and their text. `None` if it cannot be
/// merged.
pub type Merge = fn(&str, &str, &str, &str) -> Option<String>;
