//! Queries on the history of the code's files.

use std::collections::HashMap;
use std::path::{Path, PathBuf};

use super::binary;
use super::objects::Oid;
use super::repo::Repo;
use crate::base::Result;

pub type Renames = Vec<(String, String)>;

pub struct Addition {
    pub time: i64,
    pub author: String,
    pub earlier_paths: Vec<String>,
}

impl Repo {
    /// For the last commit that changed `path`: its parent's tree, and the files that the commit renamed.
    pub fn last_renames(&self, head: Oid, path: &str) -> Result<Option<(Oid, Renames)>> {
        let last = self.offline(&[
            "rev-list",
            "-1",
            &head.to_string(),
            "--",
            &format!(":(top,literal){path}"),
        ])?;
        let Some(parent) = last
            .parse()
            .ok()
            .map(|id| self.commit(id))
            .transpose()?
            .and_then(|commit| commit.parents.first().copied())
        else {
            return Ok(None);
        };
        let listed = self.offline(&[
            "diff-tree",
            "-r",
            "-M",
            "-z",
            "--name-status",
            "--diff-filter=R",
            &parent.to_string(),
            &last,
        ])?;
        let fields: Vec<&str> = listed.split('\0').collect();
        let renames =
            fields.as_chunks().0.iter().map(|&[_, old, new]| (old.to_owned(), new.to_owned()));
        Ok(Some((self.commit(parent)?.tree, renames.collect())))
    }

    /// The commits that HEAD builds on, skipping those made in this worktree since HEAD was `earlier`. The
    /// reflog distinguishes a commit made here from a commit that was pulled or checked out.
    pub fn below_own_commits(&self, head: Oid, earlier: Oid) -> Result<Vec<Oid>> {
        let log = self.offline(&[
            "log",
            "-g",
            "-200",
            "--no-show-signature",
            "--format=%H %gs",
            "HEAD",
            "--",
        ])?;
        let entries = log.lines().filter_map(|line| {
            let (id, message) = line.split_once(' ')?;
            Some((id.parse::<Oid>().ok()?, message))
        });
        let is_made_here = |message: &str| {
            let (action, detail) = message.split_once(": ").unwrap_or((message, ""));
            let makes_commit =
                ["commit", "revert", "cherry-pick"].iter().any(|word| action.starts_with(word));
            let is_replayed = ["(pick)", "(continue)", "(squash)", "(fixup)", "(reword)"]
                .iter()
                .any(|step| action.ends_with(step));
            makes_commit || is_replayed || detail.starts_with("Merge made by")
        };
        let since = entries.take_while(|(id, _)| *id != earlier);
        let own: Vec<Oid> =
            since.filter(|(_, message)| is_made_here(message)).map(|(id, _)| id).collect();
        let mut below = Vec::new();
        let mut seen = Vec::new();
        let mut next = vec![head];
        while let Some(id) = next.pop() {
            if !seen.contains(&id) {
                seen.push(id);
                match own.contains(&id) {
                    true => next.extend(self.commit(id)?.parents),
                    false => below.push(id),
                }
            }
        }
        Ok(below)
    }

    /// The paths of a commit's submodules.
    pub fn submodules_at(&self, commit: Oid) -> Vec<String> {
        let file = format!("{commit}:.gitmodules");
        // Git fails if `.gitmodules` is missing or lists no submodule.
        let listed = self.offline(&[
            "config",
            "-z",
            "--blob",
            &file,
            "--get-regexp",
            r"^submodule\..*\.path$",
        ]);
        let entries = listed.iter().flat_map(|listed| listed.split('\0'));
        entries.filter_map(|entry| Some(entry.split_once('\n')?.1.to_owned())).collect()
    }

    /// The time of the last commit that changed `path`.
    pub fn last_change(&self, head: Oid, path: &str) -> Result<Option<i64>> {
        let pathspec = format!(":(top,literal){path}");
        let listed =
            self.offline(&["rev-list", "-1", "--timestamp", &head.to_string(), "--", &pathspec])?;
        Ok(listed.split(' ').next().and_then(|time| time.parse().ok()))
    }

    /// The commit that added each file, following renames that left the content unchanged.
    pub fn additions(&self, head: Oid) -> Result<HashMap<String, Addition>> {
        let options = [
            "log",
            "--reverse",
            "-z",
            "--name-status",
            "-M100%",
            "--diff-filter=AR",
            "--no-relative",
            "--no-show-signature",
        ];
        let log = self.offline(
            &[&options[..], &["--format=%x01%at %aN", &head.to_string(), "--"]].concat(),
        )?;
        let mut additions = HashMap::new();
        for commit in log.split('\u{1}') {
            let mut fields = commit.split('\0').map(|field| field.trim_start_matches('\n'));
            let Some((time, author)) = fields.next().and_then(|header| header.split_once(' '))
            else {
                continue;
            };
            let new = || Addition {
                time: time.parse().unwrap_or_default(),
                author: author.to_owned(),
                earlier_paths: Vec::new(),
            };
            while let (Some(status), Some(path)) = (fields.next(), fields.next()) {
                if let Some(new_path) = status.starts_with('R').then(|| fields.next()).flatten() {
                    let mut addition = additions.remove(path).unwrap_or_else(new);
                    addition.earlier_paths.push(path.to_owned());
                    additions.insert(new_path.to_owned(), addition);
                } else {
                    additions.insert(path.to_owned(), new());
                }
            }
        }
        Ok(additions)
    }

    /// Whether a file under `folder` has ever contained `text`.
    pub fn has_ever_held(&self, head: Oid, folder: &str, text: &str) -> Result<bool> {
        let pathspec = format!(":(top,literal){folder}");
        let search = [
            "log",
            "-1",
            "--format=%H",
            "--no-textconv",
            "--no-show-signature",
            "-S",
            text,
            &head.to_string(),
            "--",
            &pathspec,
        ];
        Ok(!self.offline(&search)?.is_empty())
    }

    /// A branch's tree just before `time`. `Some(None)` if the branch had no commit yet, and `None` if a
    /// shallow clone cannot tell.
    pub fn tree_before(&self, tip: Oid, time: i64) -> Result<Option<Option<Oid>>> {
        let found = self.offline(&[
            "rev-list",
            "-1",
            "--first-parent",
            &format!("--min-age={}", time - 1),
            &tip.to_string(),
        ])?;
        Ok(match found.parse() {
            Ok(commit) => Some(Some(self.commit(commit)?.tree)),
            Err(_) => self.shallow_boundary()?.is_empty().then_some(None),
        })
    }

    /// A branch's first-parent commits from `time` on, newest first, each with its commit time.
    pub fn first_parents_since(&self, tip: Oid, time: i64) -> Result<Vec<(i64, Oid)>> {
        let listed = self.offline(&[
            "rev-list",
            "--first-parent",
            "--timestamp",
            &format!("--max-age={time}"),
            &tip.to_string(),
        ])?;
        let commit = |line: &str| {
            let (time, id) = line.split_once(' ')?;
            Some((time.parse().ok()?, id.parse().ok()?))
        };
        Ok(listed.lines().filter_map(commit).collect())
    }

    /// Runs git with the network disabled, because a partial clone would otherwise fetch missing objects.
    fn offline(&self, arguments: &[&str]) -> Result<String> {
        let mut command = self.git();
        command.env("GIT_ALLOW_PROTOCOL", "none").args(arguments);
        binary::query(command, "read the history")
    }
}

/// Runs git in `folder` and splits its output at NULs. Git may not write or fetch, and times out after five
/// seconds.
pub fn names_from<'a>(
    folder: &Path,
    arguments: impl IntoIterator<Item = &'a str>,
) -> Result<Vec<String>> {
    let mut command = std::process::Command::new("git");
    binary::leave_repository(&mut command);
    command.current_dir(folder).envs([
        ("GIT_OPTIONAL_LOCKS", "0"),
        ("GIT_NO_LAZY_FETCH", "1"),
        ("TZ", "UTC"),
    ]);
    command
        .args(["-c", "core.fsmonitor=false", "-c", "diff.autoRefreshIndex=false"])
        .args(arguments);
    let patience = std::time::Duration::from_secs(5);
    let names = binary::run(command, "", "list the files", binary::Attendance::Nobody, patience)?;
    Ok(names.split_terminator('\0').map(|name| name.trim_start_matches('\n').to_owned()).collect())
}

/// The tracked files under `folder`, or if `are_tracked` is false, the untracked files that are not ignored.
pub fn files_under(folder: &Path, are_tracked: bool) -> Result<Vec<PathBuf>> {
    let mut command = std::process::Command::new("git");
    binary::leave_repository(&mut command);
    command.current_dir(folder).args([
        "-c",
        "core.fsmonitor=false",
        "ls-files",
        "-z",
        "--exclude-standard",
        if are_tracked { "--cached" } else { "--others" },
    ]);
    Ok(binary::query(command, "list the files")?
        .split_terminator('\0')
        .map(|file| folder.join(file))
        .collect())
}
