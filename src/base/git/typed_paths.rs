//! Converts paths that a user types to paths relative to the root of the work tree.

use std::path::{Component, Path, PathBuf};

use super::repo::Repo;
use crate::base::error::{Error, Result};
use crate::base::paths::real_path;
use crate::base::{input, limits};

impl Repo {
    /// Converts a typed path, absolute or relative to the current folder, to a path from the work tree's
    /// root.
    pub fn path_from_root(&self, raw: &str) -> Result<String> {
        let typed = input::line("path", raw)?.replace('\\', "/");
        let outside = || {
            Error::usage(format!("the path {typed} is outside this repository"))
                .hint("give a path inside it")
        };
        let relative = match (Path::new(&typed), self.work_tree()) {
            (path, Some(root)) if path.is_absolute() => {
                real_path(path).strip_prefix(real_path(root)).map_err(|_| outside())?.to_owned()
            }
            (path, _) => self.prefix().join(path),
        };
        let mut parts = Vec::new();
        for component in relative.components() {
            match component {
                Component::Normal(part) => parts.push(part.to_string_lossy()),
                Component::ParentDir => drop(parts.pop().ok_or_else(outside)?),
                _ => {}
            }
        }
        Ok(parts.join("/"))
    }

    /// A path relative to the root of whichever worktree contains it. Agents create worktrees inside the main
    /// work tree, for example under `.claude/worktrees/`.
    pub fn path_from_its_worktree(&self, path: &Path) -> Option<String> {
        let root = self.worktree_of(path)?;
        Some(real_path(path).strip_prefix(root).ok()?.to_string_lossy().replace('\\', "/"))
    }

    /// The real path of the root of the innermost worktree that contains `path`.
    pub fn worktree_of(&self, path: &Path) -> Option<PathBuf> {
        let path = real_path(path);
        let around = self.worktree_roots().into_iter().filter(|root| path.starts_with(root));
        around.max_by_key(|root| root.components().count())
    }

    /// The real paths of the roots of all worktrees.
    pub fn worktree_roots(&self) -> Vec<PathBuf> {
        let linked = self.gix.worktrees().unwrap_or_default();
        let roots = linked.iter().filter_map(|worktree| worktree.base().ok());
        let roots = roots.chain([self.main_root()]).chain(self.work_tree().map(Path::to_owned));
        roots.map(|root| real_path(&root)).collect()
    }

    /// Like [`Self::path_from_root`] for several paths, except that the root itself becomes `.`.
    pub fn paths_from_root(&self, raw: &[String]) -> Result<Vec<String>> {
        limits::check_count("paths", raw.len(), limits::PATHS)?;
        let named = |path: String| if path.is_empty() { ".".to_owned() } else { path };
        raw.iter().map(|path| self.path_from_root(path).map(named)).collect()
    }
}
