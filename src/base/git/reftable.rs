//! Uses the git binary to read and write refs in the reftable format, which gix does not support.

use std::collections::BTreeMap;
use std::path::PathBuf;
use std::time::Duration;

use super::binary::{self, Attendance};
use super::objects::Oid;
use super::repo::Repo;
use crate::base::{Context, Result};

const PATIENCE: Duration = Duration::from_secs(60);

pub struct Reftable<'r>(&'r Repo);

impl Repo {
    pub(super) fn reftable(&self) -> Option<Reftable<'_>> {
        self.reftable.as_ref().map(|_| Reftable(self))
    }
}

impl Reftable<'_> {
    /// Runs a git query. `None` if git exits with 1. Replies are cached until the list of tables changes,
    /// which happens on every ref update.
    fn ask(&self, arguments: &[&str]) -> Result<Option<String>> {
        let Self(repo) = self;
        let list = |folder: &std::path::Path| {
            std::fs::read(folder.join("reftable/tables.list")).unwrap_or_default()
        };
        let tables = [repo.gix.common_dir(), repo.gix.git_dir()].map(list).concat();
        let Some(Ok(mut replies)) = repo.reftable.as_ref().map(|replies| replies.lock()) else {
            return Ok(None);
        };
        if replies.tables != tables {
            replies.by_arguments.clear();
            replies.tables = tables;
        }
        let key = arguments.join(" ");
        if !replies.by_arguments.contains_key(&key) {
            let output = repo.git().args(arguments).output().context("run git")?;
            let reply = match output.status.code() {
                Some(1) => None,
                _ => Some(binary::stdout_of(output, "read the refs")?),
            };
            replies.by_arguments.insert(key.clone(), reply);
        }
        Ok(replies.by_arguments[&key].clone())
    }

    /// The branches, remote-tracking branches and oracle refs under `prefix`, keyed by the rest of the name.
    pub fn under(&self, prefix: &str) -> Result<BTreeMap<String, Oid>> {
        let all = self.ask(&[
            "for-each-ref",
            "--format=%(refname) %(objectname)",
            "refs/heads",
            "refs/remotes",
            "refs/oracle",
        ])?;
        let found = all
            .iter()
            .flat_map(|all| all.lines())
            .filter_map(|line| line.strip_prefix(prefix)?.split_once(' '));
        found.map(|(name, id)| Ok((name.to_owned(), id.parse()?))).collect()
    }

    pub fn read(&self, name: &str) -> Result<Option<Oid>> {
        if name.starts_with("refs/") {
            Ok(self.under(name)?.remove(""))
        } else {
            Ok(self.resolve(name))
        }
    }

    pub fn resolve(&self, revision: &str) -> Option<Oid> {
        let commit = format!("{revision}^{{commit}}");
        self.ask(&["rev-parse", "--quiet", "--verify", "--end-of-options", &commit])
            .ok()??
            .parse()
            .ok()
    }

    pub fn target_of(&self, symbolic: &str) -> Option<String> {
        self.ask(&["symbolic-ref", "--quiet", symbolic]).ok()?
    }

    pub fn replaced_by_force(&self, name: &str) -> Vec<Oid> {
        let log = self
            .ask(&["reflog", "show", "--format=%gs", name, "--"])
            .ok()
            .flatten()
            .unwrap_or_default();
        let forced: Vec<_> =
            log.lines().zip(1..).filter(|(line, _)| line.ends_with("forced-update")).collect();
        forced
            .iter()
            .rev()
            .filter_map(|(_, before)| self.resolve(&format!("{name}@{{{before}}}")))
            .collect()
    }

    pub fn checkout_of(&self, name: &str) -> Result<Option<PathBuf>> {
        let list = self.0.query(&["worktree", "list", "--porcelain"], "list the worktrees")?;
        let holder = list
            .split("\n\n")
            .find(|one| one.lines().any(|line| line.strip_prefix("branch ") == Some(name)));
        Ok(holder.and_then(|one| Some(one.lines().next()?.strip_prefix("worktree ")?.into())))
    }

    /// Git runs in its own session, so that killing this process cannot kill git while git holds its lock.
    pub fn swap(&self, name: &str, old: Option<Oid>, new: Oid) -> Result<bool> {
        let mut command = self.0.git();
        command.args([
            "-c",
            "core.fsync=reference",
            "-c",
            "reftable.lockTimeout=3000",
            "update-ref",
            name,
        ]);
        command.args([new.to_string(), old.map(|id| id.to_string()).unwrap_or_default()]);
        match binary::run(command, "", &format!("update {name}"), Attendance::Nobody, PATIENCE) {
            // Git can fail after the update, as when there is no room to compact its tables.
            Err(_) if self.read(name)? != old => Ok(self.read(name)? == Some(new)),
            outcome => outcome.map(|_| true),
        }
    }
}
