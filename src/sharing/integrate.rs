//! Rebases the local branch onto the fetched branch, unless the remote rewrote history that this clone had
//! accepted.

use std::collections::BTreeSet;

use super::exchange::Exchange;
use super::fold;
use crate::base::git::Oid;
use crate::base::{Error, Result, Warning};
use crate::store::Tips;
use crate::store::records::Id;
use crate::store::{Entry, Operation, Rebuild, Snapshot, State};

/// What to do when the remote branch was force-pushed. A single edited answer does not stop a sync.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub enum OnRewrite {
    #[default]
    Refuse,
    /// Accept the remote's history. Whatever the forced push removed is dropped locally too.
    Accept,
    /// Commit whatever the forced push removed again, on top of the remote's history.
    Restore,
}

/// What becomes of local commits whose content the rebuilt branch lacks.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Dropped {
    /// The commits are kept under a ref, and a warning names the ref.
    Keep,
    /// The commits are discarded, since the user has withdrawn them.
    Forget,
}

/// The local branch after it has been rebased onto upstream's tip.
pub struct RebasedBranch {
    pub upstream: Option<Oid>,
    /// The local commits on top of `upstream`.
    pub operations: Vec<Operation>,
}

impl Exchange<'_> {
    /// `None` if there is no store on either side.
    pub fn integrate(&self, on_rewrite: OnRewrite) -> Result<Option<RebasedBranch>> {
        self.integrate_with(on_rewrite, Dropped::Keep, Ok)
    }

    /// Like `integrate`, but `choose` may change which commits are replayed.
    pub fn integrate_with(
        &self,
        on_rewrite: OnRewrite,
        dropped: Dropped,
        choose: impl Fn(Vec<Operation>) -> Result<Vec<Operation>>,
    ) -> Result<Option<RebasedBranch>> {
        let store = self.store;
        let lock = store.repo.lock()?;
        let tips = store.tips()?;
        let upstream = store.tracking()?;
        let is_replaced = tips.upstream != upstream;
        if is_replaced && on_rewrite == OnRewrite::Refuse {
            let how = if upstream.is_none() { "deleted" } else { "rewritten by a forced push" };
            return Err(Error::rewritten(format!(
                "nothing was synced, since {}/{} was {how}",
                self.remote, store.branch
            )));
        }
        let (mut operations, received, breached) = self.stores.cache.with(|db| {
            let snapshot = store.snapshot_at(db, tips.clone())?;
            Ok((
                snapshot.unpublished()?,
                snapshot.received(),
                match on_rewrite == OnRewrite::Restore && !is_replaced {
                    true => all_breached(&snapshot)?,
                    false => self.newly_breached(&snapshot)?,
                },
            ))
        })?;

        if is_replaced {
            // First drop the local commits that the old upstream already had, perhaps squashed, so that they
            // are not published again as this clone's own.
            let on_old = self.replay(tips.upstream, &operations)?.tip;
            operations = self.operations(
                if on_rewrite == OnRewrite::Accept { tips.upstream } else { upstream },
                on_old,
            )?;
        }
        let may_lose = dropped == Dropped::Keep && !operations.is_empty();
        let mut rebuild = self.rebuild(upstream);
        if is_replaced && upstream.is_none() && on_rewrite == OnRewrite::Accept {
            rebuild.extend(|transaction| {
                transaction.describe("init", "store", "start again after the branch was deleted");
                transaction.lay_out(false);
                Ok(())
            })?;
        }
        choose(operations)?.iter().try_for_each(|operation| rebuild.replay(operation))?;
        if on_rewrite == OnRewrite::Restore {
            restore(&mut rebuild, &breached)?;
        }
        rebuild.drop_if_idle()?;
        fold::duplicates(&mut rebuild, &received)?;

        let Some(tip) = rebuild.tip else { return Ok(None) };
        // Compute everything that can fail before moving the first ref.
        let operations = self.operations(upstream, Some(tip))?;
        let old = tips.local.filter(|&old| may_lose && !is_replaced && old != tip);
        let lost = old.map_or(Ok(Vec::new()), |old| self.only_on(old, upstream, &[tip]))?;
        let replaced = if is_replaced {
            store.keep_replaced(&lock, &tips)?
        } else if lost.is_empty() && rebuild.remarks.is_empty() {
            Vec::new()
        } else {
            store.keep_replaced(&lock, &Tips::between(None, old))?
        };
        if !store.advance(&lock, tips.local, tip)? {
            return Err(Error::failure(format!("{} was moved during the sync", store.branch))
                .hint("run `git oracle sync` again"));
        }
        if is_replaced {
            store.forget_replaced(&lock, self.remote)?;
        }
        store.accept(&lock, upstream)?;
        let losses = lost.iter().map(|name| format!("what this clone had of {name} is left out"));
        for remark in rebuild.remarks.into_iter().chain(losses) {
            self.stores.warnings.add(Warning::new(remark));
        }
        for name in replaced {
            let kept = Error::refused(format!("the store as it was is kept at {name}"));
            self.stores.warnings.add(
                kept.hint(format!("if it holds a secret, drop it with `git update-ref -d {name}`")),
            );
        }
        for entry in breached.iter().filter(|_| on_rewrite != OnRewrite::Restore) {
            let why =
                entry.upstream_breach.as_ref().or(entry.breach.as_ref()).map(ToString::to_string);
            let aside = Error::refused(format!(
                "q-{} is set aside, and not cited: {}",
                entry.decision.name(),
                why.unwrap_or_default()
            ));
            self.stores.warnings.add(aside.hint(
                "settle it in `git oracle inbox`, or put it back with `git oracle sync --restore`",
            ));
        }
        Ok(Some(RebasedBranch { upstream, operations }))
    }

    /// Refuses to build on a remote branch that is not a store, for example after code was pushed over it.
    /// `--restore` force-pushes the store back, but only if the remote is still at the wrong commit.
    pub fn mend_wrong_push(&self, on_rewrite: OnRewrite) -> Result<()> {
        let store = self.store;
        let tips = self.store.tips()?;
        let Some(wrong) = tips.rewritten.or(tips.upstream.filter(|_| tips.local.is_none())) else {
            return Ok(());
        };
        if store.is_store(wrong)?
            || tips.rewritten.is_none() && !store.shares_history_with_code(wrong)?
        {
            return Ok(());
        }
        let Some(known) = tips.upstream.filter(|known| *known != wrong) else {
            return Err(Error::refused(format!("nothing was synced, since {}/{} is not a knowledge store", self.remote, store.branch)).hint("if code was pushed over the store, run `git oracle sync --restore` in a clone that has it"));
        };
        if on_rewrite != OnRewrite::Restore {
            let problem = format!(
                "nothing was synced, since {}/{} was overwritten by {}, which is not a knowledge store",
                self.remote,
                store.branch,
                wrong.short()
            );
            return Err(Error::refused(problem).hint(
                "this clone still has the store; put it back with `git oracle sync --restore`",
            ));
        }
        self.transport.replace(self.remote, &store.branch, Some(wrong), Some(known))?;
        let lock = store.repo.lock()?;
        store.keep_replaced(&lock, &Tips::between(Some(wrong), None))?;
        lock.set_ref(&store.tracking_ref(self.remote), Some(known))
    }

    /// The answers that this clone had accepted, and that upstream has since edited or removed.
    fn newly_breached(&self, snapshot: &Snapshot) -> Result<Vec<Entry>> {
        let (Some(accepted), Some(upstream)) = (self.store.accepted()?, snapshot.tips.upstream)
        else {
            return Ok(Vec::new());
        };
        let has = |tip, commit| self.store.repo.is_ancestor(commit, tip);
        let mut breached = Vec::new();
        for entry in all_breached(snapshot)? {
            let (Some(answered), Some(breach)) =
                (&entry.answered, entry.upstream_breach.as_ref().or(entry.breach.as_ref()))
            else {
                continue;
            };
            let commit = breach.act().commit;
            if has(accepted, answered.commit)? && has(upstream, commit)? && !has(accepted, commit)?
            {
                breached.push(entry);
            }
        }
        Ok(breached)
    }
}

fn all_breached(snapshot: &Snapshot) -> Result<Vec<Entry>> {
    Ok([snapshot.breached_upstream()?, snapshot.in_states(&[State::Held])?].concat())
}

/// History still holds what was edited or removed, so writing the decision again puts it back.
fn restore(rebuild: &mut Rebuild, breached: &[Entry]) -> Result<()> {
    for id in breached.iter().map(|entry| &entry.decision.id).collect::<BTreeSet<&Id>>() {
        rebuild.extend(|transaction| {
            if let Some(entry) =
                transaction.snapshot.get(id)?.filter(|entry| entry.breach.is_some())
            {
                transaction.describe(
                    "restore",
                    entry.decision.name().as_str(),
                    "put back an answer that was changed by hand",
                );
                transaction.put(entry.decision);
            }
            Ok(())
        })?;
    }
    Ok(())
}
