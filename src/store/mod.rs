//! The knowledge branch: what is in force on it, and the one way to change it.

mod belief;
mod catalog;
mod entry;
mod ledgers;
mod names;
mod replay;
mod snapshot;
mod transaction;

use crate::cache::Db;
use crate::error::{Error, Result};
use crate::git::{Oid, Repo};

pub use entry::{Entry, Place, State};
pub use snapshot::Snapshot;
pub use transaction::{Committed, Transaction};

pub struct Store {
    pub repo: Repo,
    pub branch: String,
    /// The remote that the team's branch is read from.
    pub remote: Option<String>,
    /// Tells this store's rows from those of other stores in the same cache.
    key: String,
}

/// The commits that a snapshot is the join of.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, serde::Serialize, serde::Deserialize)]
pub struct Tips {
    pub local: Option<Oid>,
    /// The remote-tracking branch, or its last accepted tip if it has been rewritten since.
    pub upstream: Option<Oid>,
    /// The remote-tracking branch, if it no longer holds the tip that was last accepted.
    pub rewritten: Option<Oid>,
}

impl Store {
    pub fn new(repo: Repo, key: impl Into<String>) -> Result<Self> {
        let branch = repo.knowledge_branch();
        let remote = choose_remote(&repo, &branch)?;
        Ok(Self { repo, branch, remote, key: key.into() })
    }

    pub fn key(&self) -> &str {
        &self.key
    }

    /// The store as it stands. It is empty if there is no branch.
    pub fn snapshot<'a>(&'a self, db: &'a Db) -> Result<Snapshot<'a>> {
        Snapshot::at(self, db, self.tips()?)
    }

    pub fn tips(&self) -> Result<Tips> {
        let local = self.repo.read_ref(&self.local_ref())?;
        let Some(remote) = &self.remote else {
            return Ok(Tips { local, ..Tips::default() });
        };
        let tracking = self.repo.read_ref(&tracking_ref(remote, &self.branch))?;
        let accepted = self.repo.read_ref(&self.accepted_ref(remote))?;
        Ok(match (accepted, tracking) {
            (Some(old), Some(new)) if !self.repo.is_ancestor(old, new)? => {
                Tips { local, upstream: accepted, rewritten: tracking }
            }
            _ => Tips { local, upstream: tracking.or(accepted), rewritten: None },
        })
    }

    pub fn local_ref(&self) -> String {
        format!("refs/heads/{}", self.branch)
    }

    fn accepted_ref(&self, remote: &str) -> String {
        format!("refs/oracle/accepted/{remote}/{}", self.branch)
    }

    /// Why there is nothing to read or write, and what to do about it.
    pub fn absent(&self) -> Error {
        let Self { branch, .. } = self;
        let error = Error::refused(format!("this clone has no knowledge store (branch {branch})"));
        match &self.remote {
            None => error.hint("create it with `git oracle init`"),
            Some(remote) => error
                .hint(format!(
                    "if the team has one, run `git fetch {remote} {branch}:{}`",
                    tracking_ref(remote, branch)
                ))
                .hint("otherwise create it with `git oracle init`"),
        }
    }
}

fn tracking_ref(remote: &str, branch: &str) -> String {
    format!("refs/remotes/{remote}/{branch}")
}

/// The configured remote, else the first that has the branch. A fork's `upstream` is the team's.
fn choose_remote(repo: &Repo, branch: &str) -> Result<Option<String>> {
    if let Some(remote) = repo.config("oracle.remote") {
        return Ok(Some(remote));
    }
    let mut remotes = repo.remotes();
    let tracked = repo.config(&format!("branch.{branch}.remote"));
    remotes.sort_by_key(|r| (Some(r) != tracked.as_ref(), r != "upstream", r != "origin"));
    for remote in &remotes {
        if repo.read_ref(&tracking_ref(remote, branch))?.is_some() {
            return Ok(Some(remote.clone()));
        }
    }
    Ok(remotes.iter().find(|remote| *remote == "origin").or(remotes.first()).cloned())
}
