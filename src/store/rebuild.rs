//! Builds a sequence of commits on top of upstream's tip, without moving any ref.

use super::branch::{Store, Tips};
use super::operation::{Merge, Operation};
use super::snapshot::Snapshot;
use super::transaction::Transaction;
use crate::base::cache::Cache;
use crate::base::git::{Attendance, Identity, Oid};
use crate::base::{Error, Result};

pub struct Rebuild<'a> {
    store: &'a Store,
    cache: &'a Cache,
    attendance: Attendance,
    merge: Merge,
    upstream: Option<Oid>,
    pub tip: Option<Oid>,
    /// The operations that produced a commit. Those that upstream already had are omitted.
    pub kept: Vec<Operation>,
    /// A message for each change that could not be replayed as it was.
    pub remarks: Vec<String>,
}

impl<'a> Rebuild<'a> {
    pub fn new(
        store: &'a Store,
        cache: &'a Cache,
        attendance: Attendance,
        merge: Merge,
        upstream: Option<Oid>,
    ) -> Self {
        let (kept, remarks) = Default::default();
        Self { store, cache, attendance, merge, upstream, tip: upstream, kept, remarks }
    }

    pub fn replay(&mut self, operation: &Operation) -> Result<()> {
        let repo = &self.store.repo;
        let commit = &operation.commit;
        let start = self.tip;
        let is_in_place = commit.parents.as_slice() == self.tip.as_slice() && operation.is_whole;
        if is_in_place && repo.is_fit_to_push(commit)? {
            self.tip = Some(commit.id);
        } else {
            let identity = repo
                .identity()?
                .map(|identity| repo.as_author_of(commit.id, identity))
                .transpose()?;
            let merge = self.merge;
            let remarks = self.commit(identity, |transaction| {
                transaction.set_subject(&commit.subject);
                if operation.builds_on_what_is_not_in(transaction.snapshot)? {
                    return Ok(vec![format!(
                        "left out \"{}\": the decision that it changes is gone",
                        commit.subject
                    )]);
                }
                operation.stage(transaction, merge)
            })?;
            self.remarks.extend(remarks);
        }
        self.kept.extend((self.tip != start).then(|| operation.clone()));
        Ok(())
    }

    /// Adds a commit authored by the user, if `operation` stages anything.
    pub fn extend(&mut self, operation: impl Fn(&mut Transaction) -> Result<()>) -> Result<()> {
        self.commit(self.store.repo.identity()?, operation)
    }

    /// Resets the tip to upstream's if the replayed commits have no net effect, as after a squash merge.
    pub fn drop_if_idle(&mut self) -> Result<()> {
        let tree = |tip: Option<Oid>| {
            tip.map(|id| self.store.repo.commit(id).map(|commit| commit.tree)).transpose()
        };
        if tree(self.tip)? == tree(self.upstream)? {
            self.tip = self.upstream;
            self.kept.clear();
        }
        Ok(())
    }

    /// An identity is needed only if there turns out to be something to commit.
    fn commit<T>(
        &mut self,
        identity: Option<Identity>,
        operation: impl Fn(&mut Transaction) -> Result<T>,
    ) -> Result<T> {
        let store = self.store;
        let staging = identity.clone().unwrap_or_else(Identity::placeholder);
        let (value, staged) = self.cache.with(|db| {
            let snapshot = Snapshot::at(store, db, Tips::between(self.upstream, self.tip))?;
            let mut transaction = Transaction::new(&snapshot, &staging);
            Ok((operation(&mut transaction)?, transaction.finish()?))
        })?;
        if !staged.files.is_empty()
            && let Some(tree) = store.write_tree(&staged)?
        {
            let identity = identity.ok_or_else(Error::no_identity)?;
            self.tip = Some(store.repo.write_commit(
                tree,
                self.tip,
                &staged.subject,
                &identity,
                self.attendance,
            )?);
        }
        Ok(value)
    }
}
