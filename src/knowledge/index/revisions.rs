//! The commits at which documents are read.

use crate::base::git::{DefaultBranch, Oid, Repo};
use crate::base::{Error, Result};

/// The commits that artifacts are read at.
#[derive(Debug, Clone, Default, PartialEq, Eq)]
pub struct Revisions {
    /// The default branch's name, for messages.
    pub name: String,
    pub binding: Option<Oid>,
    pub head: Option<Oid>,
    /// Why no document binds. Set if the default branch is unknown, in which case `binding` is just HEAD.
    pub doubt: Option<&'static str>,
}

impl Revisions {
    /// The tip of the branch that changes are merged into. With no remote, this is a local branch.
    pub fn trunk(&self, repo: &Repo) -> Option<Oid> {
        let local = || ["main", "master", "trunk"].into_iter().find_map(|name| repo.resolve(name));
        if self.name == "HEAD" { local() } else { self.binding }
    }

    pub fn find(repo: &Repo, store_remote: Option<&str>) -> Result<Self> {
        let head = repo.read_ref("HEAD")?;
        if let Some(name) = repo.config("oracle.artifactRev") {
            let binding = repo.resolve(&name).ok_or_else(|| {
                Error::failure(format!("oracle.artifactRev is {name}, which is not a commit"))
                    .hint("fetch it, or change it with `git config oracle.artifactRev <rev>`")
            })?;
            return Ok(Self { name, binding: Some(binding), head, doubt: None });
        }
        let doubt = match repo.default_branch(store_remote)? {
            DefaultBranch::Known { name, tip } => {
                return Ok(Self { name, binding: Some(tip), head, doubt: None });
            }
            DefaultBranch::Unasked => {
                "the default branch is not known, so it may be this branch's own; \
                 run `git oracle sync`, or name that branch with `git config oracle.artifactRev <branch>`"
            }
            DefaultBranch::Ambiguous => {
                "the default branch is not known, so it may be this branch's own; \
                 name that branch with `git config oracle.artifactRev <branch>`"
            }
        };
        Ok(Self { name: "HEAD".to_owned(), binding: head, head, doubt: head.and(Some(doubt)) })
    }
}
