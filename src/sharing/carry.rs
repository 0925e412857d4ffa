//! Delivers questions along with an agent's code, from a clone that may not push the store's branch.
//!
//! Each question is a file in the work tree, since only file content is sure to survive a squash. The agent
//! commits the file, and the bridge collects it.

use std::path::PathBuf;

use crate::base::git::{LocalFile, Repo};
use crate::base::{Context, Error, Result, files};
use crate::store::records::{self, Decision, StoredFile};
use crate::store::{Store, Stores};

pub const FOLDER: &str = ".oracle";
/// Not a document's extension, so that a carried question is never read as a source.
pub const EXTENSION: &str = ".question";

fn refusal_mark(store: &Store) -> PathBuf {
    store.repo.local_file(LocalFile::PushRefused)
}

/// Whether questions are carried. `oracle.carry` decides if set. Otherwise carrying is on in a known sandbox,
/// and on a topic branch or detached HEAD after a refused push.
pub fn is_on(store: &Store) -> bool {
    let repo = &store.repo;
    let is_sandbox = std::env::var("CLAUDE_CODE_REMOTE").is_ok_and(|value| value == "true");
    let is_refused =
        || refusal_mark(store).exists() && (repo.topic_branch().is_some() || repo.is_detached());
    repo.work_tree().is_some()
        && match repo.config("oracle.carry") {
            Some(_) => repo.config_bool("oracle.carry") == Ok(true),
            None => is_sandbox || is_refused(),
        }
}

pub fn what_delivers(store: &Store) -> String {
    match &store.remote {
        _ if is_on(store) => {
            format!("commit {FOLDER}/ with your work, and `git oracle bridge` collects it")
        }
        Some(_) => "run `git oracle sync`".to_owned(),
        None => "there is no remote to deliver to".to_owned(),
    }
}

pub(super) fn note_push(store: &Store, is_refused: bool) {
    // A failure is harmless: the next sync detects a refused push again.
    let _ = if is_refused {
        std::fs::write(refusal_mark(store), "")
    } else {
        std::fs::remove_file(refusal_mark(store))
    };
}

/// Writes undelivered questions to the work tree if carrying is on. Returns whether there were any.
pub(super) fn write_undelivered(stores: &Stores, store: &Store) -> Result<bool> {
    let entries = if is_on(store) {
        stores.cache.with(|db| store.snapshot(db)?.undelivered())?
    } else {
        Vec::new()
    };
    entries.iter().try_for_each(|entry| write(&store.repo, &entry.decision))?;
    Ok(!entries.is_empty())
}

pub fn write(repo: &Repo, decision: &Decision) -> Result<()> {
    let Some(root) = repo.work_tree() else { return Ok(()) };
    let path = root.join(FOLDER).join(format!("{}.{}{EXTENSION}", decision.name(), decision.id));
    // Do not write through a symlink, which may have come with the cloned repository.
    if path.ancestors().take(2).any(|path| path.is_symlink()) {
        return Err(Error::refused(format!(
            "the question cannot travel, since {FOLDER} holds a link"
        ))
        .hint("remove the link"));
    }
    files::write(&path, records::render(decision).as_bytes(), files::PLAIN)
        .context(format_args!("write in {FOLDER}/"))
}

pub fn parse(text: &str) -> Result<StoredFile, String> {
    records::parse("queue/carried.md", text, records::Format::NEWEST)
}

/// The carried question with this name, if the work tree has it.
pub fn named(repo: &Repo, name: &str) -> Option<Decision> {
    let files = repo
        .work_tree()?
        .join(FOLDER)
        .read_dir()
        .ok()?
        .flatten()
        .filter(|file| file.file_type().is_ok_and(|kind| kind.is_file()));
    let mut carried =
        files.filter_map(|file| parse(&std::fs::read_to_string(file.path()).ok()?).ok());
    carried
        .find(|file| file.decision.name().as_str() == name.trim_start_matches("q-"))
        .map(|file| file.decision)
}
