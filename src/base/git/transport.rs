//! Fetching and pushing, through the `git` binary so that the user's credentials and rewrites apply.

use std::path::Path;
use std::process::Command;
use std::time::Duration;

use super::binary::{self, Attendance};
use super::objects::Oid;
use super::repo::Repo;
use crate::base::error::{Error, Result};

/// Where the mirror of a base keeps that repository's default branch.
pub const MIRRORED_DOCUMENTS: &str = "refs/oracle/documents";
/// Set in git's environment during a sync, so that our own hooks do not start another sync.
pub const SYNCING: &str = "GIT_ORACLE_SYNCING";
/// Deep enough for any branch. The largest depth means `--unshallow`, which deepens the code too.
const WHOLE_HISTORY: &str = "--depth=1000000000";
const FETCH_RETRIES: usize = 3;

pub struct Transport<'r> {
    pub repo: &'r Repo,
    pub attendance: Attendance,
    /// How long git may run when nobody is attending.
    pub patience: Duration,
}

/// How much of a branch to fetch.
#[derive(Clone, Copy)]
pub enum Extent {
    /// The new commits with all their files, even in a partial clone.
    New,
    WholeHistory,
    /// The new commits, as a plain fetch would bring them.
    Code,
    /// The last commit alone.
    CodeTip,
}

impl Transport<'_> {
    /// Mirrors the branches that match `patterns`. Nothing else changes: no tag, no FETCH_HEAD.
    pub fn fetch(&self, remote: &str, patterns: &[String], extent: Extent) -> Result<()> {
        // Git fails, naming the ref, if a concurrent fetch (such as an editor's) moves that ref.
        let has_lost_race =
            |error: &Error| error.message.contains(&format!("refs/remotes/{remote}/"));
        let mut outcome = self.fetch_once(remote, patterns, extent);
        for _ in 0..FETCH_RETRIES {
            if outcome.as_ref().is_err_and(has_lost_race) {
                outcome = self.fetch_once(remote, patterns, extent);
            }
        }
        outcome
    }

    fn fetch_once(&self, remote: &str, patterns: &[String], extent: Extent) -> Result<()> {
        let mut command = self.git();
        command.args(["fetch", "--quiet", "--prune", "--refmap=", "--no-tags", "--no-prune-tags"]);
        command.args(["--no-recurse-submodules", "--no-write-fetch-head", "--no-auto-maintenance"]);
        let is_store = matches!(extent, Extent::New | Extent::WholeHistory);
        command.args((is_store && self.repo.is_partial_clone()).then_some("--no-filter"));
        command.args(match extent {
            Extent::New | Extent::Code => None,
            Extent::CodeTip => Some("--depth=1"),
            Extent::WholeHistory => Some(WHOLE_HISTORY),
        });
        command.args(["--", remote]);
        command.args(
            patterns
                .iter()
                .map(|branch| format!("+refs/heads/{branch}:refs/remotes/{remote}/{branch}")),
        );
        self.run(command, &format!("fetch from {remote}"))
    }

    /// Fetches the objects of `revisions` that a partial clone lacks, as git would on demand: trees, then
    /// blobs.
    pub fn fetch_missing(&self, remote: &str, revisions: &[String]) -> Result<()> {
        let mut list = vec!["rev-list", "--objects", "--quiet", "--missing=print"];
        list.extend(revisions.iter().map(String::as_str));
        for _ in (0..2).filter(|_| self.repo.is_partial_clone()) {
            let missing = self.repo.query(&list, "list missing objects")?.replace('?', "");
            if missing.is_empty() {
                break;
            }
            let mut command = self.git();
            command.args([
                "-c",
                "fetch.negotiationAlgorithm=noop",
                "fetch",
                "--quiet",
                "--no-tags",
                "--stdin",
            ]);
            command.args([
                "--no-recurse-submodules",
                "--no-write-fetch-head",
                "--no-auto-maintenance",
            ]);
            command.args(["--filter=blob:none", "--", remote]);
            binary::run(
                command,
                &(missing + "\n"),
                &format!("fetch from {remote}"),
                self.attendance,
                self.patience,
            )?;
        }
        Ok(())
    }

    /// Pushes `tip` to `branch`, never with force.
    pub fn push(&self, remote: &str, branch: &str, tip: Oid) -> Result<()> {
        let mut command = self.push_command(remote, branch);
        command.args(["--", remote, &format!("{tip}:refs/heads/{branch}")]);
        self.run(command, &format!("push {branch} to {remote}"))
    }

    /// Replaces the branch, or with `None` deletes it, provided that it is still at `old`.
    pub fn replace(
        &self,
        remote: &str,
        branch: &str,
        old: Option<Oid>,
        new: Option<Oid>,
    ) -> Result<()> {
        self.replace_ref(remote, &format!("refs/heads/{branch}"), old, new)
    }

    /// Fetches the commits of a remote ref without creating a local ref. Returns the ref's tip.
    pub fn fetch_ref(&self, remote: &str, name: &str) -> Result<Option<Oid>> {
        let Some(tip) = self.peek(remote, name)? else { return Ok(None) };
        let mut command = self.git();
        command.args([
            "fetch",
            "--quiet",
            "--no-tags",
            "--no-write-fetch-head",
            "--no-recurse-submodules",
            "--refmap=",
            "--",
            remote,
            name,
        ]);
        self.run(command, &format!("fetch from {remote}")).map(|()| Some(tip))
    }

    /// The current value of the full ref `name` on the remote.
    pub fn peek(&self, remote: &str, name: &str) -> Result<Option<Oid>> {
        self.list(remote, &[name.to_owned()])?
            .lines()
            .find_map(|line| line.strip_suffix(name))
            .map(|id| id.trim().parse())
            .transpose()
    }

    /// What `git ls-remote --symref` prints of these refs.
    pub fn list(&self, remote: &str, names: &[String]) -> Result<String> {
        let mut command = self.git();
        command.args(["ls-remote", "--symref", "--", remote]).args(names);
        binary::run(command, "", &format!("ask {remote}"), self.attendance, self.patience)
    }

    pub fn replace_ref(
        &self,
        remote: &str,
        name: &str,
        old: Option<Oid>,
        new: Option<Oid>,
    ) -> Result<()> {
        let branch = name.trim_start_matches("refs/heads/");
        let [old, new] = [old, new].map(|tip| tip.map(|id| id.to_string()).unwrap_or_default());
        let mut command = self.push_command(remote, branch);
        command.arg(format!("--force-with-lease={name}:{old}"));
        command.args(["--", remote, &format!("{new}:{name}")]);
        self.run(command, &format!("push {branch} to {remote}"))
    }

    /// Mirrors the store's branch and the default branch of `url` into a bare repository at `path`. Either
    /// branch may be missing at `url`.
    pub fn mirror(&self, url: &str, branch: &str, path: &Path, is_forced: bool) -> Result<()> {
        let url = self.repo.resolved_url(url)?;
        let attempt = "fetch a base";
        let git = || {
            let mut command = self.git();
            binary::leave_repository(&mut command);
            command
        };
        if !path.exists() {
            let mut command = git();
            command
                .args(["clone", "--quiet", "--bare", "--no-tags", "--single-branch", "--", &url])
                .arg(path);
            // If the base's HEAD is unborn, git 2.31 reports a failure but leaves a usable repository.
            self.run(command, attempt).or_else(|error| path.exists().then_some(()).ok_or(error))?;
        }
        let fetch = |refspecs: &[String]| {
            let mut command = git();
            command
                .arg("--git-dir")
                .arg(path)
                .args(["fetch", "--no-tags", "--", &url])
                .args(refspecs);
            self.run(command, attempt)
        };
        // With a wildcard, git does not fail if no branch matches.
        let store = format!(
            "{}refs/heads/{branch}*:refs/heads/{branch}*",
            if is_forced { "+" } else { "" }
        );
        match fetch(&[store.clone(), format!("+HEAD:{MIRRORED_DOCUMENTS}")]) {
            Err(_) if Repo::open(path)?.read_ref(MIRRORED_DOCUMENTS)?.is_none() => fetch(&[store]),
            fetched => fetched,
        }
    }

    /// Runs the maintenance that git runs after its own commands, since we write loose objects without git.
    pub fn maintain(&self) -> Result<()> {
        if self.repo.config("maintenance.auto").is_some()
            && !self.repo.config_bool("maintenance.auto")?
        {
            return Ok(());
        }
        let mut command = self.git();
        command.args(["maintenance", "run", "--auto", "--quiet"]);
        self.run(command, "run git's maintenance")
    }

    /// A push command that does not update the tracking ref: a push that outlives a killed sync would move
    /// that ref backwards. Git respects the negative refspec here only together with an exact refspec.
    fn push_command(&self, remote: &str, branch: &str) -> Command {
        let mut command = self.git();
        for refspec in [
            format!("refs/heads/{branch}:refs/remotes/{remote}/{branch}"),
            format!("^refs/heads/{branch}"),
        ] {
            command.arg("-c").arg(format!("remote.{remote}.fetch={refspec}"));
        }
        command.args([
            "-c",
            "advice.pushUpdateRejected=false",
            "push",
            "--quiet",
            "--no-follow-tags",
            "--recurse-submodules=no",
        ]);
        command
    }

    fn git(&self) -> Command {
        let mut command = self.repo.git();
        command.env(SYNCING, "1");
        command
    }

    fn run(&self, command: Command, attempt: &str) -> Result<()> {
        binary::run(command, "", attempt, self.attendance, self.patience).map(drop)
    }
}

impl Repo {
    pub fn is_partial_clone(&self) -> bool {
        self.promisor().is_some()
    }

    pub(super) fn promisor(&self) -> Option<String> {
        self.remotes()
            .into_iter()
            .find(|remote| self.config_bool(&format!("remote.{remote}.promisor")) == Ok(true))
    }

    /// Whether a plain `git fetch` would bring `branch`. In a single-branch clone it would not.
    pub fn fetches(&self, remote: &str, branch: &str) -> bool {
        let name = format!("refs/heads/{branch}");
        self.config_all(&format!("remote.{remote}.fetch")).iter().any(|refspec| {
            let source = refspec.trim_start_matches('+').split(':').next().unwrap_or_default();
            source.split_once('*').map_or(source == name, |(head, tail)| {
                name.starts_with(head) && name.ends_with(tail)
            })
        })
    }

    /// The URL for a remote's name or a URL, after applying `insteadOf`.
    pub fn resolved_url(&self, remote: &str) -> Result<String> {
        self.query(&["ls-remote", "--get-url", "--", remote], "resolve a URL")
    }
}
