//! The history of the store, or of one decision.

use std::collections::BTreeSet;

use schemars::JsonSchema;
use serde::Serialize;

use crate::base::Result;
use crate::base::clock::date_of;
use crate::base::git::{Commit, Oid};
use crate::store::{Snapshot, Stores};

#[derive(Debug, Clone, Serialize, JsonSchema)]
pub struct Logged {
    pub commit: Oid,
    pub date: String,
    pub author: String,
    pub subject: String,
}

/// The newest `limit` commits of the store, or of one decision.
pub fn log(stores: &Stores, name: Option<&str>, limit: usize) -> Result<Vec<Logged>> {
    stores.read(|snapshot| {
        snapshot.require()?;
        let commits = match name {
            Some(name) => {
                let ids = snapshot.resolve(name)?.commits.into_iter().rev().take(limit);
                ids.map(|id| snapshot.store.repo.commit(id)).collect::<Result<_>>()?
            }
            None => history(snapshot, limit)?,
        };
        let logged = |Commit { id, author, time, subject, .. }| Logged {
            commit: id,
            date: date_of(time),
            author,
            subject,
        };
        Ok(commits.into_iter().map(logged).collect())
    })
}

/// The commits that only the local branch has, followed by upstream's history.
fn history(snapshot: &Snapshot, limit: usize) -> Result<Vec<Commit>> {
    let repo = &snapshot.store.repo;
    let shallow: BTreeSet<Oid> = repo.shallow_boundary()?.into_iter().collect();
    let (ahead, _) = snapshot.ahead_and_behind();
    let mut commits = Vec::new();
    for (mut next, count) in
        [(snapshot.tips.local, ahead.min(limit)), (snapshot.tips.upstream, limit)]
    {
        while let Some(id) = next.filter(|_| commits.len() < count) {
            let commit = repo.commit(id)?;
            next = commit.parents.first().copied().filter(|_| !shallow.contains(&id));
            commits.push(commit);
        }
    }
    Ok(commits)
}
