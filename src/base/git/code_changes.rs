//! The files that differ between a commit and another commit, the index or the work tree.
//!
//! Only names and object ids come from git, so no attribute or diff driver can hide a file's content.

use std::collections::BTreeMap;
use std::io::Read;
use std::path::PathBuf;

use gix::bstr::{BString, ByteSlice};

use super::binary;
use super::objects::Oid;
use super::repo::Repo;
use crate::base::error::{Context, Error, Result};

/// The newer side of a comparison.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum NewerSide {
    Commit(Oid),
    Index,
    /// Includes untracked files that are not ignored.
    WorkTree,
}

#[derive(Debug, Clone, PartialEq, Eq)]
pub enum FileContent {
    Blob(Oid),
    File(PathBuf),
    /// A symbolic link or a submodule.
    Special,
}

#[derive(Debug, Clone)]
pub struct FileChange {
    pub path: String,
    pub old: Option<FileContent>,
    pub new: Option<FileContent>,
}

impl Repo {
    /// The files that differ between `old` (`None` is the empty tree) and `new`. A move is a deletion plus an
    /// addition.
    pub fn code_changes(&self, old: Option<Oid>, new: NewerSide) -> Result<Vec<FileChange>> {
        let base = old.unwrap_or(self.empty_tree()).to_string();
        let mut arguments: Vec<String> = match new {
            NewerSide::Commit(tip) => vec!["diff-tree".into(), "-r".into(), base, tip.to_string()],
            NewerSide::Index => {
                ["diff-index", "--cached", "--ita-invisible-in-index", &base].map(Into::into).into()
            }
            NewerSide::WorkTree => vec!["diff-index".into(), base],
        };
        arguments.splice(
            1..1,
            ["--raw", "-z", "--no-renames", "--ignore-submodules=dirty"].map(Into::into),
        );
        arguments.push("--".into());
        let listed = self.listing(&arguments)?;
        let fields: Vec<&[u8]> = listed.split_str("\0").collect();
        let mut changes = BTreeMap::new();
        for &[summary, path] in fields.as_chunks().0 {
            let summary = summary.to_str_lossy();
            let words: Vec<&str> = summary.trim_start_matches(':').split(' ').collect();
            let [old_mode, new_mode, old_id, new_id, status] = words[..] else { continue };
            // An unresolved conflict cannot be committed, and a mode change alters no line.
            if status == "U" && new == NewerSide::Index || old_id == new_id && status == "M" {
                continue;
            }
            let content = |mode: &str, id: &str| match mode {
                "000000" => Ok(None),
                _ if !mode.starts_with("100") => Ok(Some(FileContent::Special)),
                _ if id.contains(|digit| digit != '0') => {
                    id.parse().map(FileContent::Blob).map(Some)
                }
                _ => self.in_work_tree(path),
            };
            let change = FileChange {
                path: path.to_str_lossy().into_owned(),
                old: content(old_mode, old_id)?,
                new: content(new_mode, new_id)?,
            };
            changes.insert(BString::from(path), change);
        }
        if new == NewerSide::WorkTree {
            self.reconcile_with_status(old, &mut changes)?;
        }
        Ok(changes.into_values().collect())
    }

    /// Adds the untracked files, and drops files that `diff-index` lists only because their timestamp
    /// changed.
    fn reconcile_with_status(
        &self,
        old: Option<Oid>,
        changes: &mut BTreeMap<BString, FileChange>,
    ) -> Result<()> {
        let arguments =
            ["--no-optional-locks", "status", "--porcelain", "-z", "-uall", "--no-renames"];
        let listed = self.listing(&arguments.map(Into::into))?;
        let entries = listed.split_str("\0").filter_map(|entry| entry.split_at_checked(3));
        let status: BTreeMap<&[u8], &[u8]> = entries.map(|(code, path)| (path, code)).collect();
        let head = self.read_ref("HEAD")?;
        let head_tree = head.map(|head| self.commit(head)).transpose()?.map(|head| head.tree);
        changes.retain(|path, change| {
            let is_as_in_head = || {
                let blob = head_tree.and_then(|tree| self.find(tree, &change.path).ok()?);
                old == head || blob.map(FileContent::Blob) == change.old
            };
            status.contains_key(path.as_slice()) || !is_as_in_head()
        });
        for (path, _) in status.into_iter().filter(|(_, code)| code.starts_with(b"??")) {
            let added =
                || FileChange { path: path.to_str_lossy().into_owned(), old: None, new: None };
            changes.entry(path.into()).or_insert_with(added).new = self.in_work_tree(path)?;
        }
        Ok(())
    }

    /// Compares one file in the work tree with HEAD, without running git.
    pub fn uncommitted_change(&self, path: &str) -> Result<FileChange> {
        let head = self.read_ref("HEAD")?.map(|head| self.commit(head)).transpose()?;
        let old = head.map(|head| self.find(head.tree, path)).transpose()?.flatten();
        let new = self.in_work_tree(path.as_bytes())?;
        Ok(FileChange { path: path.to_owned(), old: old.map(FileContent::Blob), new })
    }

    fn in_work_tree(&self, path: &[u8]) -> Result<Option<FileContent>> {
        let root =
            self.work_tree().ok_or_else(|| Error::usage("this repository has no work tree"))?;
        let file = root.join(path.to_path().context("read a file's name")?);
        Ok(file.symlink_metadata().ok().map(|found| match found.is_file() {
            true => FileContent::File(file),
            false => FileContent::Special,
        }))
    }

    /// A file's bytes. `None` if the file is not a regular file, or is longer than `limit`.
    pub fn content(&self, content: &FileContent, limit: u64) -> Result<Option<Vec<u8>>> {
        let bytes = match content {
            FileContent::Special => return Ok(None),
            FileContent::Blob(id) => {
                let header = self.gix.try_find_header(id.0).ok().flatten();
                if header.is_some_and(|header| header.size() > limit) {
                    return Ok(None);
                }
                self.blob(*id)?
            }
            FileContent::File(path) => {
                let mut bytes = Vec::new();
                std::fs::File::open(path)
                    .and_then(|file| file.take(limit + 1).read_to_end(&mut bytes))
                    .context(format_args!("read {}", path.display()))?;
                bytes
            }
        };
        Ok(Some(bytes).filter(|bytes| bytes.len() as u64 <= limit))
    }

    /// The parents of the next commit: HEAD, and the other sides of any merge in progress.
    pub fn next_parents(&self) -> Result<Vec<Oid>> {
        let merged = std::fs::read_to_string(self.gix.git_dir().join("MERGE_HEAD"));
        let merged = merged.unwrap_or_default();
        let others = merged.lines().filter_map(|line| line.parse().ok());
        Ok(self.read_ref("HEAD")?.into_iter().chain(others).collect())
    }

    pub fn empty_tree(&self) -> Oid {
        Oid(gix::ObjectId::empty_tree(self.gix.object_hash()))
    }

    /// Runs a git command that lists files. Returns bytes, because file names need not be UTF-8.
    fn listing(&self, arguments: &[String]) -> Result<Vec<u8>> {
        let attempt = "list the changed files";
        let mut command = self.git();
        match (self.is_current, std::env::var_os("GIT_INDEX_FILE"), self.work_tree()) {
            // `git commit -a` gives its hooks a temporary index.
            (true, Some(index), _) => _ = command.env("GIT_INDEX_FILE", index),
            (false, _, Some(root)) => _ = command.current_dir(root),
            _ => {}
        }
        let output = command.args(arguments).output().context(attempt)?;
        match output.status.success() {
            true => Ok(output.stdout),
            false => binary::stdout_of(output, attempt).map(Vec::from),
        }
    }
}
