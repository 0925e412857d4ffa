//! One store and its remotes, for the duration of a sync.

use super::faults::Fault;
use super::faults::{FaultKind, audit};
use crate::base::git::{Oid, Transport};
use crate::base::{Error, Result};
use crate::gate::policy;
use crate::store::records::{Settings, settings};
use crate::store::{Operation, Rebuild, Store, Stores, Tips};

pub struct Exchange<'a> {
    pub stores: &'a Stores<'a>,
    pub store: &'a Store,
    pub transport: Transport<'a>,
    pub remote: &'a str,
    pub push_remote: String,
}

impl Exchange<'_> {
    /// Builds the tip to push, with `operations` on top of upstream, and returns it with the number of
    /// operations included. `None` if they change nothing.
    ///
    /// A commit that would fail `verify` is left out, unless its fault is only a dead link or a hedge. The
    /// commit stays in this clone with the commits that depend on it, and its fault goes into `set_aside`.
    pub fn outgoing(
        &self,
        upstream: Option<Oid>,
        operations: &[Operation],
        set_aside: &mut Vec<Fault>,
    ) -> Result<Option<(Oid, usize)>> {
        let mut operations = operations.to_vec();
        set_aside.clear();
        loop {
            let Some(tip) =
                self.replay(upstream, &operations)?.tip.filter(|&tip| Some(tip) != upstream)
            else {
                return Ok(None);
            };
            let (faults, _) = self.stores.cache.with(|db| audit(self.store, db, upstream, tip))?;
            let stops =
                |fault: &Fault| !matches!(fault.kind, FaultKind::DeadLink | FaultKind::Undecided);
            let Some(fault) = faults.into_iter().find(stops) else {
                return Ok(Some((tip, operations.len())));
            };
            let key = Operation::key_of(&self.store.repo.commit(fault.commit)?);
            let is_at_fault = |one: &Operation| {
                one.key() == key && fault.path.as_ref().is_none_or(|path| one.touches(path))
            };
            let at = operations
                .iter()
                .position(|one| one.commit.id == fault.commit)
                .or(operations.iter().position(is_at_fault));
            let Some(at) = at
                .or(operations.iter().position(|one| one.key() == key))
                .filter(|&at| !operations[at].commit.parents.is_empty())
            else {
                return Err(Error::refused(format!("nothing was delivered: {fault}")).hint(
                    format!("fix or drop that commit on {} with plain git", self.store.branch),
                ));
            };
            set_aside.push(Fault { commit: operations[at].commit.id, ..fault });
            let later = operations.split_off(at);
            let mut left = Vec::<Operation>::new();
            for operation in later {
                let stays =
                    left.is_empty() || left.iter().any(|earlier| earlier.overlaps(&operation));
                if stays { left.push(operation) } else { operations.push(operation) }
            }
        }
    }

    pub fn replay(&self, upstream: Option<Oid>, operations: &[Operation]) -> Result<Rebuild<'_>> {
        let mut rebuild = self.rebuild(upstream);
        operations.iter().try_for_each(|operation| rebuild.replay(operation))?;
        rebuild.drop_if_idle().map(|()| rebuild)
    }

    /// The commits that `tip` has and `upstream` lacks.
    pub fn operations(&self, upstream: Option<Oid>, tip: Option<Oid>) -> Result<Vec<Operation>> {
        self.stores
            .cache
            .with(|db| self.store.snapshot_at(db, Tips::between(upstream, tip))?.unpublished())
    }

    pub fn rebuild(&self, upstream: Option<Oid>) -> Rebuild<'_> {
        Rebuild::new(
            self.store,
            &self.stores.cache,
            self.transport.attendance,
            merge_file,
            upstream,
        )
    }
}

fn merge_file(path: &str, base: &str, ours: &str, theirs: &str) -> Option<String> {
    if path == policy::PATH {
        return policy::merge(base, ours, theirs);
    }
    let [before, after, settings] =
        [base, ours, theirs].map(|text| Settings::parse(text).unwrap_or_default());
    (path == settings::PATH).then(|| settings.with_changes(&before, &after).render(theirs))
}
