//! Which files a change touches, what they held before, and which of them were only moved.

use std::cell::RefCell;
use std::collections::BTreeSet;
use std::hash::BuildHasher;

use foldhash::{HashMap, HashSet};

use crate::base::git::{FileChange, FileContent, NewerSide, Oid, Repo};
use crate::base::{Error, Result, limits, text};

/// How many files a message names.
const NAMED: usize = 3;
/// How many deleted files each new file is compared with, to detect a move.
const MOVE_CANDIDATES: usize = 8;

/// The two ends of a change. A line is new only if none of the parents has it.
#[derive(Debug, Clone)]
pub struct ChangeEnds {
    /// Empty before the first commit.
    pub parents: Vec<Oid>,
    pub revised: NewerSide,
    /// The commit that the user named as the start of a range.
    pub base: Option<Oid>,
}

impl ChangeEnds {
    pub fn staged(repo: &Repo) -> Result<Self> {
        Ok(Self { parents: repo.next_parents()?, revised: NewerSide::Index, base: None })
    }

    pub fn work_tree(repo: &Repo) -> Result<Self> {
        Ok(Self { revised: NewerSide::WorkTree, ..Self::staged(repo)? })
    }

    /// What `tip` has added since it diverged from `base`, as a pull request shows it.
    pub fn between(repo: &Repo, base: Oid, tip: Oid) -> Result<Self> {
        let fork = fork_point(repo, base, tip)?;
        Ok(Self { parents: vec![fork], revised: NewerSide::Commit(tip), base: Some(base) })
    }

    /// Parses a range: `<base>..<tip>`, a base alone, or `<commit>^!` for one commit.
    pub fn of_range(repo: &Repo, range: &str) -> Result<Self> {
        let resolve = |name: &str| {
            repo.resolve(if name.is_empty() { "HEAD" } else { name }).ok_or_else(|| {
                Error::usage(format!("{name} is not a commit"))
                    .hint("write the range like main..HEAD")
            })
        };
        if let Some(name) = range.strip_suffix("^!") {
            let commit = repo.commit(resolve(name)?)?;
            if !commit.parents.iter().all(|parent| repo.has_object(*parent)) {
                return Err(too_shallow());
            }
            return Ok(Self {
                parents: commit.parents,
                revised: NewerSide::Commit(commit.id),
                base: None,
            });
        }
        let (base, tip) = range.split_once("...").or(range.split_once("..")).unwrap_or((range, ""));
        if base == repo.empty_tree().to_string() {
            return Ok(Self {
                parents: Vec::new(),
                revised: NewerSide::Commit(resolve(tip)?),
                base: None,
            });
        }
        Self::between(repo, resolve(base)?, resolve(tip)?)
    }
}

pub fn hash(line: &str) -> u64 {
    foldhash::quality::FixedState::default().hash_one(line)
}

pub fn fork_point(repo: &Repo, base: Oid, tip: Oid) -> Result<Oid> {
    repo.merge_base(base, tip)?.ok_or_else(too_shallow)
}

fn too_shallow() -> Error {
    Error::refused("this clone lacks the commit that the change started from")
        .hint("fetch all of the history, as with `git fetch --unshallow` or `fetch-depth: 0`")
}

pub struct CheckedChange<'r> {
    repo: &'r Repo,
    pub files: Vec<FileChange>,
    /// Maps the index of each moved file to the index of the deleted file that it came from.
    origins: HashMap<usize, usize>,
    moved_away: HashSet<usize>,
    unread: RefCell<BTreeSet<usize>>,
}

impl<'r> CheckedChange<'r> {
    pub fn between(repo: &'r Repo, old: Option<Oid>, new: NewerSide) -> Result<Self> {
        Self::of(repo, repo.code_changes(old, new)?)
    }

    pub fn of(repo: &'r Repo, files: Vec<FileChange>) -> Result<Self> {
        let (origins, moved_away, unread) = Default::default();
        let mut change = Self { repo, files, origins, moved_away, unread };
        change.origins = change.find_moves()?;
        change.moved_away = change.origins.values().copied().collect();
        Ok(change)
    }

    /// The file's text after the change. `None` if the file was deleted, or is not text.
    pub fn text_after(&self, file: usize) -> Result<Option<String>> {
        let Some(content) = &self.files[file].new else { return Ok(None) };
        let text = self.text_of(content)?;
        if text.is_none() && *content != FileContent::Special {
            self.unread.borrow_mut().insert(file);
        }
        Ok(text)
    }

    /// The file's text before the change. A moved file's old text belongs to its new path, not its old one.
    pub fn text_before(&self, file: usize) -> Result<Option<String>> {
        let content =
            self.files[self.origin(file)].old.as_ref().filter(|_| !self.moved_away.contains(&file));
        Ok(content.map(|content| self.text_of(content)).transpose()?.flatten())
    }

    /// Whether git stores the file in a different form from the work tree, as with LFS and git-crypt. The old
    /// and new lines of such a file cannot be compared.
    pub fn is_filtered(&self, file: usize, before: Option<&str>) -> bool {
        let is_filtered = matches!(
            self.files[file],
            FileChange { old: Some(FileContent::Blob(_)), new: Some(FileContent::File(_)), .. }
        ) && before
            .is_none_or(|text| text.starts_with("version https://git-lfs."));
        self.unread.borrow_mut().extend(is_filtered.then_some(file));
        is_filtered
    }

    /// The index of the deleted file that `file` was moved from, or else `file` itself.
    pub fn origin(&self, file: usize) -> usize {
        *self.origins.get(&file).unwrap_or(&file)
    }

    /// The file's path before the change. `None` for a new file.
    pub fn path_before(&self, file: usize) -> Option<&str> {
        let before = &self.files[self.origin(file)];
        before.old.as_ref().map(|_| &*before.path)
    }

    /// Whether an existing file was deleted or modified.
    pub fn is_altered(&self, file: usize) -> Result<bool> {
        let bytes = |content| self.repo.content(content, limits::CHECKED_FILE_BYTES);
        Ok(match &self.files[file] {
            FileChange { old: None, .. } => false,
            FileChange { old: Some(old), new: Some(new @ FileContent::File(_)), .. } => {
                bytes(old)?.is_none_or(|old| bytes(new).ok().flatten() != Some(old))
            }
            _ => true,
        })
    }

    /// Describes the files that could not be read as text, because they are binary or too large.
    pub fn unread(&self) -> Option<String> {
        let unread = self.unread.borrow();
        let names: Vec<&str> =
            unread.iter().take(NAMED).map(|&file| &*self.files[file].path).collect();
        let more = if unread.len() > NAMED { ", …" } else { "" };
        let files = text::count(unread.len(), "binary or very large file");
        (!unread.is_empty()).then(|| format!("{files} ({}{more})", names.join(", ")))
    }

    /// Decodes lossily, so that a stray byte of another encoding does not hide the rest of the file.
    fn text_of(&self, content: &FileContent) -> Result<Option<String>> {
        let bytes = self.repo.content(content, limits::CHECKED_FILE_BYTES)?;
        let text = bytes.map(|bytes| encoding_rs::UTF_8.decode(&bytes).0.into_owned());
        // Like git, treat a file as binary if its first 8,000 bytes contain a NUL.
        Ok(text.filter(|text| !text.bytes().take(8000).any(|byte| byte == 0)))
    }

    /// A new file counts as moved if it shares half of its lines with a deleted file. Git's own rename
    /// detection compares every pair, and does not see untracked files.
    fn find_moves(&self) -> Result<HashMap<usize, usize>> {
        let those = |is_wanted: fn(&FileChange) -> bool| {
            Vec::from_iter((0..self.files.len()).filter(|&file| is_wanted(&self.files[file])))
        };
        let deleted = those(|file| file.new.is_none());
        let added = those(|file| file.old.is_none());
        let mut origins = HashMap::default();
        if deleted.is_empty() || added.is_empty() {
            return Ok(origins);
        }
        let lines_in = |content: &Option<FileContent>| -> Result<HashSet<u64>> {
            let text = content.as_ref().map(|content| self.text_of(content)).transpose()?.flatten();
            let lines = text.iter().flat_map(|text| text.lines()).map(str::trim);
            Ok(lines.filter(|line| !line.is_empty()).map(hash).collect())
        };
        let mut lines_of: HashMap<usize, HashSet<u64>> = HashMap::default();
        let mut holders: HashMap<u64, Vec<usize>> = HashMap::default();
        for file in deleted {
            let lines = lines_in(&self.files[file].old)?;
            lines.iter().for_each(|line| holders.entry(*line).or_default().push(file));
            lines_of.insert(file, lines);
        }
        for file in added {
            let lines = lines_in(&self.files[file].new)?;
            // Use the file's rarest lines to find the few deleted files that are worth comparing.
            let mut lists: Vec<&Vec<usize>> =
                lines.iter().filter_map(|line| holders.get(line)).collect();
            lists.sort_unstable_by_key(|list| (list.len(), list[0]));
            lists.dedup();
            let candidates =
                lists.into_iter().flatten().filter(|other| lines_of.contains_key(other));
            let shared = |other: &usize| {
                let theirs = &lines_of[other];
                let shared = lines_of[other].intersection(&lines).count();
                (2 * shared >= theirs.len().max(lines.len())).then_some((shared, *other))
            };
            if let Some((_, origin)) = candidates.take(MOVE_CANDIDATES).filter_map(shared).max() {
                lines_of.remove(&origin);
                origins.insert(file, origin);
            }
        }
        Ok(origins)
    }
}
