//! Which branch the team's work is merged into, as far as this clone can tell without the network.

use std::path::PathBuf;

use super::local_files::LocalFile;
use super::objects::Oid;
use super::refs::PROPOSALS;
use super::repo::Repo;
use crate::base::{Context, Result, files};

/// The names to assume for the default branch when nothing identifies it.
pub(super) const USUAL_NAMES: [&str; 3] = ["main", "master", "trunk"];

pub enum DefaultBranch {
    Known {
        name: String,
        tip: Oid,
    },
    /// Unknown until the remote is asked.
    Unasked,
    /// There is no remote, and no local branch is clearly the default.
    Ambiguous,
}

impl Repo {
    /// `store_remote` is the remote that the team's store is read from.
    pub fn default_branch(&self, store_remote: Option<&str>) -> Result<DefaultBranch> {
        let remotes = self.team_remotes(store_remote);
        for remote in &remotes {
            if let Some(branch) = self.default_of(remote)?
                && let Some(tip) = self.read_ref(&format!("refs/remotes/{remote}/{branch}"))?
            {
                return Ok(DefaultBranch::Known { name: format!("{remote}/{branch}"), tip });
            }
        }
        // Nobody commits in a bare repository, and its HEAD is its default branch.
        if self.work_tree().is_none()
            && let Some(tip) = self.read_ref("HEAD")?
        {
            return Ok(DefaultBranch::Known { name: "HEAD".to_owned(), tip });
        }
        if self.has_fetched_code(&remotes)? {
            return Ok(DefaultBranch::Unasked);
        }
        let mut branches = self.code_branches("refs/heads/")?;
        let configured = self.config("init.defaultBranch");
        let mut names = USUAL_NAMES.into_iter().chain(configured.as_deref());
        let chosen = match names.find_map(|name| branches.iter().position(|(own, _)| own == name)) {
            Some(index) => Some(branches.swap_remove(index)),
            None if !remotes.is_empty() => return Ok(DefaultBranch::Unasked),
            // In a fetched or cloned copy, a sole branch is just the requested branch, and may not be the
            // default.
            None if self.has_fetched()? || self.was_cloned() => None,
            None => branches.pop().filter(|_| branches.is_empty()),
        };
        Ok(chosen.map_or(DefaultBranch::Ambiguous, |(name, tip)| {
            let is_checked_out = self.target_of("HEAD") == Some(format!("refs/heads/{name}"));
            DefaultBranch::Known {
                name: if is_checked_out { "HEAD".to_owned() } else { name },
                tip,
            }
        }))
    }

    /// The checked-out branch, unless it is a default branch or the store's branch.
    pub fn topic_branch(&self) -> Option<String> {
        let name = self.target_of("HEAD")?.strip_prefix("refs/heads/")?.to_owned();
        let default_of = |remote: &String| {
            let prefix = format!("refs/remotes/{remote}/");
            self.learned_default(remote).or_else(|| {
                Some(self.target_of(&format!("{prefix}HEAD"))?.strip_prefix(&prefix)?.to_owned())
            })
        };
        let mut trunks: Vec<String> = self.remotes().iter().filter_map(default_of).collect();
        trunks.extend(USUAL_NAMES.map(str::to_owned));
        trunks
            .extend(self.config("init.defaultBranch").into_iter().chain([self.knowledge_branch()]));
        (!trunks.contains(&name)).then_some(name)
    }

    /// The remotes that may hold the team's code, most likely first. In a fork, that is `upstream`.
    pub fn team_remotes(&self, store_remote: Option<&str>) -> Vec<String> {
        let remotes = self.remotes();
        let names = ["upstream", "origin"].into_iter().chain(store_remote).map(str::to_owned);
        names.filter(|name| remotes.contains(name)).collect()
    }

    /// The default branch that `remote` last reported. Stored apart from `refs/remotes/<remote>/HEAD`, which
    /// belongs to the user.
    fn learned_default(&self, remote: &str) -> Option<String> {
        std::fs::read_to_string(self.learned_default_path(remote)).ok()
    }

    pub(super) fn learn_default(&self, remote: &str, branch: &str) -> Result<()> {
        if self.learned_default(remote).as_deref() == Some(branch) {
            return Ok(());
        }
        let path = self.learned_default_path(remote);
        files::write(&path, branch.as_bytes(), files::PLAIN).context("note the default branch")?;
        self.sharing().apply(&path);
        Ok(())
    }

    fn learned_default_path(&self, remote: &str) -> PathBuf {
        self.local_file(LocalFile::DefaultBranch(remote))
    }

    /// The name of `remote`'s default branch under `refs/remotes/<remote>/`.
    fn default_of(&self, remote: &str) -> Result<Option<String>> {
        let prefix = format!("refs/remotes/{remote}/");
        let head = self.target_of(&format!("{prefix}HEAD"));
        let cloned = head.as_deref().and_then(|head| head.strip_prefix(&prefix));
        let exists = |name: &str| self.read_ref(&format!("{prefix}{name}")).map(|t| t.is_some());
        let url = self.config(&format!("remote.{remote}.url")).unwrap_or_default();
        let may_be_topic =
            || cloned.is_some_and(|name| !USUAL_NAMES.contains(&name)) && self.is_checkout(&url);
        match self.learned_default(remote) {
            Some(learned) if Some(learned.as_str()) != cloned => return Ok(Some(learned)),
            None if may_be_topic() => {}
            _ if exists("HEAD")? => return Ok(Some("HEAD".to_owned())),
            Some(learned) => return Ok(Some(learned)),
            None => {}
        }
        // A single-branch clone has a HEAD for its remote only if that branch is the default.
        let refspecs = self.config_all(&format!("remote.{remote}.fetch"));
        if !refspecs.iter().any(|refspec| refspec.contains('*')) {
            return Ok(None);
        }
        let mut candidates = Vec::new();
        for name in USUAL_NAMES {
            candidates.extend(exists(name)?.then(|| name.to_owned()));
        }
        if candidates.is_empty() && cloned.is_some() && self.is_original(&url) {
            let branches = self.code_branches(&prefix)?.into_iter().map(|(name, _)| name);
            candidates.extend(branches.filter(|name| name != "HEAD"));
        }
        Ok(candidates.pop().filter(|_| candidates.is_empty()))
    }

    /// Whether `url` is someone's work tree, whose HEAD is their current branch and not necessarily the
    /// default.
    pub(super) fn is_checkout(&self, url: &str) -> bool {
        let path = self.local_path(url);
        path.join(".git").exists() || path.ends_with(".git")
    }

    /// Whether the repository at `url` has no remotes, and so is not a clone. A clone's only branch may be
    /// any branch.
    pub(super) fn is_original(&self, url: &str) -> bool {
        Self::open(&self.local_path(url)).is_ok_and(|other| other.remotes().is_empty())
    }

    fn local_path(&self, url: &str) -> PathBuf {
        self.main_root().join(url.trim_start_matches("file://"))
    }

    /// False for a project that was created locally and has not yet used its remote.
    fn has_fetched_code(&self, remotes: &[String]) -> Result<bool> {
        let has_fetched = self.has_fetched()?;
        for remote in remotes {
            if has_fetched || !self.code_branches(&format!("refs/remotes/{remote}/"))?.is_empty() {
                return Ok(true);
            }
        }
        Ok(false)
    }

    fn has_fetched(&self) -> Result<bool> {
        let fetch_head = self.gix.git_dir().join("FETCH_HEAD");
        Ok(fetch_head.metadata().is_ok_and(|file| file.len() > 0)
            || !self.shallow_boundary()?.is_empty())
    }

    /// Whether the reflog starts with a clone. The remote may have been removed since.
    fn was_cloned(&self) -> bool {
        let log = std::fs::read_to_string(self.gix.common_dir().join("logs/HEAD"));
        log.is_ok_and(|log| log.lines().next().is_some_and(|first| first.contains("\tclone: ")))
    }

    fn code_branches(&self, prefix: &str) -> Result<Vec<(String, Oid)>> {
        Ok(self.refs_under(prefix)?.into_iter().filter(|(name, _)| self.holds_code(name)).collect())
    }

    pub(super) fn holds_code(&self, branch: &str) -> bool {
        branch != self.knowledge_branch() && !branch.starts_with(PROPOSALS)
    }
}
