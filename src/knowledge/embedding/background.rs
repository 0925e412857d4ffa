//! Embeds the passages that have no vector yet, in a background process. Only one such process runs at a
//! time.

use std::fs::File;
use std::path::PathBuf;
use std::process::Command;

use crate::base::git::{LocalFile, Repo};
use crate::base::process;

pub fn embed_in_background(repo: &Repo) {
    let (true, Ok(program)) = (embedder_lock(repo).is_some(), std::env::current_exe()) else {
        return;
    };
    let mut command = Command::new(program);
    command.args(["setup", "search", "--background"]).env("RAYON_NUM_THREADS", "1");
    process::start_in_background(command);
}

/// `None` if another process holds the lock, or the lock file cannot be written.
pub fn embedder_lock(repo: &Repo) -> Option<File> {
    let file = File::options().create(true).append(true).open(embedder_lock_path(repo)).ok()?;
    file.try_lock().ok().map(|()| file)
}

pub fn embedder_lock_path(repo: &Repo) -> PathBuf {
    repo.local_file(LocalFile::EmbedderLock)
}
