//! One store: its branch, and the refs that record the remote's tip and the last accepted tip.

use std::collections::BTreeMap;

use super::records::{Format, settings};
use crate::base::git::{DefaultBranch, LocalFile, Oid, PROPOSALS, Repo, WriteLock};
use crate::base::{Error, Result};

pub struct Store {
    pub repo: Repo,
    pub branch: String,
    /// The remote that the team's branch is read from.
    pub remote: Option<String>,
    /// Distinguishes this store's rows from those of other stores in the same cache.
    pub(super) key: String,
}

/// The commits that are combined to make a snapshot.
#[derive(Debug, Clone, Default)]
pub struct Tips {
    pub local: Option<Oid>,
    /// The remote-tracking branch, or its last accepted tip if it has been rewritten since.
    pub upstream: Option<Oid>,
    /// The remote-tracking branch, if its history no longer contains the last accepted tip.
    pub rewritten: Option<Oid>,
    /// The tips of unmerged proposals. Their content is never used as evidence.
    pub proposals: Vec<Oid>,
}

impl Tips {
    pub fn between(upstream: Option<Oid>, local: Option<Oid>) -> Self {
        Self { local, upstream, ..Self::default() }
    }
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

    pub fn local_ref(&self) -> String {
        format!("refs/heads/{}", self.branch)
    }

    /// The error for a missing store, with a hint on how to fetch or create it.
    pub fn absent(&self) -> Error {
        let Self { branch, .. } = self;
        let error = Error::refused(format!("this clone has no knowledge store (branch {branch})"));
        match &self.remote {
            None => error.hint("create it with `git oracle init`"),
            Some(remote) if self.is_unfetched() => Error::refused(format!(
                "{branch} has not been fetched from {remote}, so the team's decisions are unknown"
            ))
            .hint("run `git oracle sync`"),
            Some(_) => error
                .hint("if the team has one, run `git oracle sync`")
                .hint("otherwise create it with `git oracle init`"),
        }
    }

    pub fn tips(&self) -> Result<Tips> {
        let local = self.repo.read_ref(&self.local_ref())?;
        let Some(remote) = &self.remote else { return Ok(Tips::between(None, local)) };
        let tracking = self.tracking()?;
        let accepted = self.accepted()?;
        let mut seen = accepted;
        // A plain fetch records no accepted tip, but the reflog shows what a forced update replaced.
        for replaced in self.repo.replaced_by_force(&self.tracking_ref(remote)) {
            if self.repo.has_object(replaced)
                && self.is_store(replaced) != Ok(false)
                && seen.map_or(Ok(true), |seen| self.repo.is_ancestor(seen, replaced))?
            {
                seen = Some(replaced);
            }
        }
        let (upstream, rewritten) = match (seen, tracking) {
            (Some(old), Some(new)) if !self.repo.is_ancestor(old, new)? => (seen, tracking),
            _ => (tracking.or(accepted), None),
        };
        let proposals = self.proposals_on(remote)?.into_values().collect();
        Ok(Tips { local, upstream, rewritten, proposals })
    }

    /// The remote's branch, as last fetched.
    pub fn tracking(&self) -> Result<Option<Oid>> {
        self.remote
            .as_ref()
            .map_or(Ok(None), |remote| self.repo.read_ref(&self.tracking_ref(remote)))
    }

    pub fn accepted(&self) -> Result<Option<Oid>> {
        self.remote
            .as_ref()
            .map_or(Ok(None), |remote| self.repo.read_ref(&self.accepted_ref(remote)))
    }

    /// Records an upstream tip as accepted, so that a later rewrite of its history can be detected.
    pub fn accept(&self, lock: &WriteLock, tip: Option<Oid>) -> Result<()> {
        let (Some(remote), Some(_)) = (&self.remote, tip) else { return Ok(()) };
        lock.set_ref(&self.accepted_ref(remote), tip)
    }

    /// Updates the tracking ref after a push. Git does so only if the remote's refspecs cover the branch.
    pub fn note_push(
        &self,
        lock: &WriteLock,
        remote: &str,
        branch: &str,
        tip: Option<Oid>,
    ) -> Result<()> {
        let name = format!("refs/remotes/{remote}/{branch}");
        // A plain fetch may have brought a later tip meanwhile.
        let is_overtaken =
            |(tip, now)| branch == self.branch && self.repo.is_ancestor(tip, now) == Ok(true);
        if tip.zip(self.repo.read_ref(&name)?).is_some_and(is_overtaken) {
            Ok(())
        } else {
            lock.set_ref(&name, tip)
        }
    }

    /// Whether a commit holds a store, rather than code that was pushed to the wrong branch.
    pub fn is_store(&self, tip: Oid) -> Result<bool> {
        Ok(format_named_at(&self.repo, self.repo.commit(tip)?.tree)?.is_some())
    }

    pub fn shares_history_with_code(&self, tip: Oid) -> Result<bool> {
        Ok(self
            .repo
            .read_ref("HEAD")?
            .map(|head| self.repo.merge_base(head, tip))
            .transpose()?
            .flatten()
            .is_some())
    }

    /// Saves the local and upstream tips under `refs/oracle/replaced/`, and returns the new refs' names.
    pub fn keep_replaced(&self, lock: &WriteLock, tips: &Tips) -> Result<Vec<String>> {
        let is_covered = |tip: &Oid| {
            tips.local.is_some_and(|local| self.repo.is_ancestor(*tip, local) == Ok(true))
        };
        let keep = |tip: Oid| {
            let name = format!("refs/oracle/replaced/{}/{}", self.branch, tip.short());
            lock.set_ref(&name, Some(tip)).map(|()| name)
        };
        tips.local
            .into_iter()
            .chain(tips.upstream.filter(|tip| !is_covered(tip)))
            .map(keep)
            .collect()
    }

    /// Resets the accepted ref and clears the reflogs, which still point to the history from before a
    /// rewrite.
    pub fn forget_replaced(&self, lock: &WriteLock, remote: &str) -> Result<()> {
        lock.set_ref(&self.accepted_ref(remote), self.tracking()?)?;
        [self.tracking_ref(remote), self.local_ref()]
            .iter()
            .try_for_each(|name| self.repo.clear_reflog(name))
    }

    /// The remote that proposals are pushed to. In a fork, this differs from the remote that is read.
    pub fn push_remote(&self) -> Option<String> {
        let keys = [
            "oracle.pushRemote".to_owned(),
            format!("branch.{}.pushRemote", self.branch),
            "remote.pushDefault".to_owned(),
        ];
        keys.iter().find_map(|key| self.repo.config(key)).or_else(|| self.remote.clone())
    }

    /// Everyone's proposals by name, as last fetched.
    pub fn proposals_on(&self, remote: &str) -> Result<BTreeMap<String, Oid>> {
        self.repo.refs_under(&format!("refs/remotes/{remote}/{PROPOSALS}"))
    }

    /// This clone's proposals by name, as it last pushed them.
    pub fn proposed(&self) -> Result<BTreeMap<String, Oid>> {
        self.repo.refs_under(&self.proposed_ref(""))
    }

    pub fn set_proposed(&self, lock: &WriteLock, name: &str, tip: Option<Oid>) -> Result<()> {
        lock.set_ref(&self.proposed_ref(name), tip)
    }

    /// Whether a plain `git fetch` would miss something that the oracle reads, as in a CI job's clone.
    pub fn needs_own_fetch(&self) -> Result<bool> {
        let Some(remote) = &self.remote else { return Ok(false) };
        Ok(!self.repo.fetches(remote, &self.branch)
            || self.repo.is_partial_clone()
            || !self.repo.shallow_boundary()?.is_empty()
            || self.lacks_default_branch()?)
    }

    /// Whether the remote must still be asked for its default branch. Until then, documents cannot be
    /// binding.
    pub fn lacks_default_branch(&self) -> Result<bool> {
        Ok(self.repo.config("oracle.artifactRev").is_none()
            && matches!(self.repo.default_branch(self.remote.as_deref())?, DefaultBranch::Unasked))
    }

    /// Whether the remote may have a store that this clone has never tried to fetch.
    pub fn is_unfetched(&self) -> bool {
        let is_left_out = |remote: &String| {
            !self.repo.fetches(remote, &self.branch)
                && !self.repo.config_all(&format!("remote.{remote}.fetch")).is_empty()
        };
        self.remote.as_ref().is_some_and(is_left_out)
            && !self.repo.local_file(LocalFile::Fetched).exists()
    }

    /// Records that a fetch has looked for the store.
    pub fn note_fetch(&self) {
        // If this write fails, the only effect is a needless warning.
        let _ = std::fs::write(self.repo.local_file(LocalFile::Fetched), "");
    }

    pub fn tracking_ref(&self, remote: &str) -> String {
        format!("refs/remotes/{remote}/{}", self.branch)
    }

    fn accepted_ref(&self, remote: &str) -> String {
        format!("refs/oracle/accepted/{remote}/{}", self.branch)
    }

    fn proposed_ref(&self, name: &str) -> String {
        format!("refs/oracle/proposed/{}/{name}", self.branch)
    }
}

/// The configured remote, or else the first remote that has the branch. `upstream` is preferred to `origin`,
/// because in a fork `upstream` is the team's repository.
fn choose_remote(repo: &Repo, branch: &str) -> Result<Option<String>> {
    if let Some(remote) = repo.config("oracle.remote") {
        return Ok(Some(remote));
    }
    let mut remotes = repo.remotes();
    let tracked = repo.config(&format!("branch.{branch}.remote"));
    remotes.sort_by_key(|r| (Some(r) != tracked.as_ref(), r != "upstream", r != "origin"));
    for remote in &remotes {
        // The accepted ref counts too: a remote that has deleted the branch is still the team's remote.
        for name in [
            format!("refs/remotes/{remote}/{branch}"),
            format!("refs/oracle/accepted/{remote}/{branch}"),
        ] {
            if repo.read_ref(&name)?.is_some() {
                return Ok(Some(remote.clone()));
            }
        }
    }
    Ok(remotes.iter().find(|remote| *remote == "origin").or(remotes.first()).cloned())
}

/// The stored format of a tree's files. A store that names no format is read as format 1.
pub fn format_at(repo: &Repo, tree: Oid) -> Result<Format> {
    Ok(format_named_at(repo, tree)?.unwrap_or(Format(1)))
}

fn format_named_at(repo: &Repo, tree: Oid) -> Result<Option<Format>> {
    let text = repo.find(tree, settings::PATH)?.map(|blob| repo.text(blob)).transpose()?;
    Ok(text.and_then(|text| Format::named_in(&text.ok()?)))
}
