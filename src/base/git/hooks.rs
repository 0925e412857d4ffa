//! What git tells a hook, and where it looks for one.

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

    /// From the root of the work tree. During `git commit -a` the index is a temporary one.
    pub fn staged_paths(&self) -> Result<Vec<String>> {
        let mut command = self.git();
        command.envs(std::env::var_os("GIT_INDEX_FILE").map(|index| ("GIT_INDEX_FILE", index)));
        command.args(["diff", "--cached", "--name-only", "-z", "--no-renames", "--no-relative"]);
        Ok(binary::query(command, "list the staged paths")?
            .split_terminator('\0')
            .map(str::to_owned)
            .collect())
    }

    /// The files that differ from HEAD. The index is only read.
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

    /// In `pre-receive`, what was pushed lies in a quarantine that gix does not know of. It is
    /// readable for as long as the returned folder is kept.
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
