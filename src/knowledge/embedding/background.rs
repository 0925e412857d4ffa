//! Embeds the backlog in a process of its own, of which there is one at a time.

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

/// `None` if another process has it, or nothing can be written here.
pub fn embedder_lock(repo: &Repo) -> Option<File> {
    let file = File::options().create(true).append(true).open(embedder_lock_path(repo)).ok()?;
    file.try_lock().ok().map(|()| file)
}

pub fn embedder_lock_path(repo: &Repo) -> PathBuf {
    repo.local_file(LocalFile::EmbedderLock)
}
