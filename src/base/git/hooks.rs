//! Support for git hooks: where git looks for them, and the state that git gives them.

use std::fs;
use std::path::PathBuf;

use tempfile::TempDir;

use super::binary;
use super::repo::Repo;
use super::repo::read_objects_at;
use crate::base::error::{Context, Result};
use crate::base::paths::real_path;

impl Repo {
    /// The folder that git runs hooks from, which `core.hooksPath` may have moved.
    pub fn hooks_folder(&self) -> Result<PathBuf> {
        let path = self.query(
            &["rev-parse", "--path-format=absolute", "--git-path", "hooks"],
            "find the hooks",
        )?;
        Ok(real_path(path.as_ref()))
    }

    pub fn git_folder(&self) -> PathBuf {
        real_path(self.gix.common_dir())
    }

    /// The staged paths, relative to the work tree's root. During `git commit -a`, git uses a temporary
    /// index.
    pub fn staged_paths(&self) -> Result<Vec<String>> {
        let mut command = self.git();
        command.envs(std::env::var_os("GIT_INDEX_FILE").map(|index| ("GIT_INDEX_FILE", index)));
        command.args(["diff", "--cached", "--name-only", "-z", "--no-renames", "--no-relative"]);
        Ok(binary::query(command, "list the staged paths")?
            .split_terminator('\0')
            .map(str::to_owned)
            .collect())
    }

    /// The files that differ from HEAD. Does not write to the index.
    pub fn changed_paths(&self, with_untracked: bool) -> Result<Vec<String>> {
        let status = [
            "--no-optional-locks",
            "status",
            "--porcelain",
            "-z",
            if with_untracked { "-uall" } else { "-uno" },
            "--no-renames",
            "--ignore-submodules",
        ];
        let listed = self.query(&status, "list the changed paths")?;
        Ok(listed
            .split_terminator('\0')
            .filter_map(|line| Some(line.get(3..)?.to_owned()))
            .collect())
    }

    /// Makes pushed objects readable in `pre-receive`, where git keeps them in a quarantine folder that gix
    /// does not know about. The objects stay readable until the returned folder is dropped.
    pub fn see_quarantine(&mut self) -> Result<Option<TempDir>> {
        let Some(quarantine) = std::env::var_os("GIT_QUARANTINE_PATH") else { return Ok(None) };
        let attempt = "read the pushed objects";
        let folders = [real_path(quarantine.as_ref()), self.git_folder().join("objects")];
        let both = tempfile::tempdir().context(attempt)?;
        fs::create_dir(both.path().join("info")).context(attempt)?;
        let alternates = folders.map(|folder| format!("{}\n", folder.display())).concat();
        fs::write(both.path().join("info").join("alternates"), alternates).context(attempt)?;
        read_objects_at(&mut self.gix, both.path())?;
        Ok(Some(both))
    }
}
