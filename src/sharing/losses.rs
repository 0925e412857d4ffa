//! Before a sync drops commits, checks that their decisions and questions still exist elsewhere.
//!
//! The check compares results and replays nothing, so it also catches a bug in the replay.

use super::exchange::Exchange;
use crate::base::Result;
use crate::base::git::{Oid, Repo};
use crate::store::records::{Decision, Id};
use crate::store::{Entry, RevisedDecision, Tips};

impl Exchange<'_> {
    /// The names of the decisions for which `tip` has content that neither `upstream` nor any of `heirs` has.
    pub fn only_on(&self, tip: Oid, upstream: Option<Oid>, heirs: &[Oid]) -> Result<Vec<String>> {
        self.stores.cache.with(|db| {
            let revised =
                self.store.snapshot_at(db, Tips::between(upstream, Some(tip)))?.revised()?;
            let mut lost: Vec<Entry> = revised
                .into_iter()
                .map(|RevisedDecision { after, .. }| after)
                .filter(|entry| !entry.is_deleted)
                .collect();
            for &heir in heirs.iter().chain(&upstream) {
                if lost.is_empty() {
                    break;
                }
                let snapshot = self.store.snapshot_at(db, Tips::between(upstream, Some(heir)))?;
                for entry in std::mem::take(&mut lost) {
                    match snapshot.get(&entry.decision.id)? {
                        Some(kept) if covers(&self.store.repo, &kept, &entry)? => {}
                        _ => lost.push(entry),
                    }
                }
            }
            Ok(lost.iter().map(|entry| format!("q-{}", entry.decision.name())).collect())
        })
    }
}

/// Whether `kept` has the answers of `entry` and, if `entry` is held, also the manual edit that caused the
/// hold.
fn covers(repo: &Repo, kept: &Entry, entry: &Entry) -> Result<bool> {
    for (path, &blob) in entry.files.iter().filter(|_| entry.breach.is_some()) {
        let mut had_it = false;
        for &commit in &kept.commits {
            had_it |= repo.find(repo.commit(commit)?.tree, path)? == Some(blob);
        }
        if !had_it {
            return Ok(false);
        }
    }
    Ok(entry.decision.heads().into_iter().all(|(id, head)| {
        knows(&kept.decision, id)
            || kept.decision.versions.values().any(|version| version.statement == head.statement)
    }))
}

/// Whether the decision has this version, or a version that supersedes it.
pub fn knows(decision: &Decision, version: &Id) -> bool {
    decision.versions.contains_key(version)
        || decision.versions.values().any(|later| later.supersedes.contains(version))
}
