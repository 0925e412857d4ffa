//! Takes in changes made to a proposal by a reviewer, or by the same person's other clone.
//!
//! The remote's commits replace the commits that this clone pushed, so that nothing that was amended or
//! removed is proposed again.

use std::collections::BTreeSet;

use super::edits::EditedProposal;
use super::exchange::Exchange;
use super::integrate::{Dropped, OnRewrite, RebasedBranch};
use crate::base::git::Oid;
use crate::base::{Error, Result, Warning};
use crate::store::records::Id;
use crate::store::{Operation, PROPOSALS, Tips};

impl Exchange<'_> {
    /// `pushed` is what this clone last pushed to the proposal, and `now` what the remote holds.
    ///
    /// The inner error says why the remote's commits cannot be taken in. In that case nothing is changed.
    pub fn adopt(
        &self,
        line: &mut RebasedBranch,
        name: &str,
        pushed: Option<Oid>,
        now: Oid,
    ) -> Result<Result<()>> {
        let pushed =
            pushed.map_or(Ok(Vec::new()), |tip| self.operations(line.upstream, Some(tip)))?;
        let theirs = match self.as_reviewed(line.upstream, &pushed, now)? {
            Ok(theirs) => theirs,
            Err(problem) => return Ok(Err(left_alone(name, &problem))),
        };
        let keys = |operations: &[Operation]| {
            operations.iter().map(Operation::key).collect::<BTreeSet<_>>()
        };
        let pushed_keys = keys(&pushed);
        let their_keys = keys(&theirs);
        let covered = &ids(&pushed) | &ids(&theirs);
        let is_replaced = |operation: &Operation| {
            pushed_keys.contains(&operation.key()) || their_keys.contains(&operation.key())
        };
        for lost in line
            .operations
            .iter()
            .filter(|operation| is_replaced(operation) && !their_keys.contains(&operation.key()))
        {
            let message = format!(
                "\"{}\" was taken out of the proposal {name}, so it is dropped here too",
                lost.commit.subject
            );
            self.stores.warnings.add(
                Warning::new(message)
                    .hint(format!("`git show {}` shows it", lost.commit.id.short())),
            );
        }
        let adopted = self.integrate_with(OnRewrite::Refuse, Dropped::Keep, |ours| {
            // If only a part of a commit was proposed, keep the rest of that commit.
            let rest = &ids(&ours) - &covered;
            let kept = ours.into_iter().filter_map(|operation| {
                if is_replaced(&operation) {
                    operation.restricted_to(&rest)
                } else {
                    Some(operation)
                }
            });
            Ok(theirs.iter().cloned().chain(kept).collect())
        })?;
        self.store.set_proposed(&self.store.repo.lock()?, name, Some(now))?;
        if let Some(adopted) = adopted {
            *line = adopted;
        }
        Ok(Ok(()))
    }

    /// The proposal's commits as this clone would push them again, or the reason why they cannot be pushed.
    fn as_reviewed(
        &self,
        upstream: Option<Oid>,
        pushed: &[Operation],
        tip: Oid,
    ) -> Result<Result<Vec<Operation>, String>> {
        let operations = self.operations(upstream, Some(tip))?;
        let recorded = self.stores.cache.with(|db| {
            let upstream = &self.store.snapshot_at(db, Tips::between(upstream, upstream))?;
            EditedProposal { upstream, pushed, tip, operations: operations.clone() }
                .with_edits_recorded()
        })?;
        let operations = match recorded {
            Ok(operations) => operations,
            Err(path) => return Ok(Err(format!("{path} no longer reads as a decision"))),
        };
        let mut faults = Vec::new();
        self.outgoing(upstream, &operations, &mut faults)?;
        Ok(faults.first().map_or(Ok(operations), |fault| Err(fault.to_string())))
    }
}

fn ids(operations: &[Operation]) -> BTreeSet<Id> {
    operations.iter().flat_map(Operation::ids).cloned().collect()
}

fn left_alone(name: &str, problem: &str) -> Error {
    Error::refused(format!("the proposal {name} was edited, and is left as it is: {problem}"))
        .hint(format!("fix that on {PROPOSALS}{name}, then sync again; your changes are safe here"))
        .hint(format!("or give the proposal up with `git oracle propose --withdraw {name}`"))
}
