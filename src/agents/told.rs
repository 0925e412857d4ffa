//! What an agent has been told in one context, so that nothing is said twice.

use std::collections::HashSet;
use std::fs::{self, File};
use std::io::{Read, Write};

use super::sessions::memo_path;
use crate::base::git::Repo;

/// The keys of what a context has been told. Its file is locked, since a client runs the hooks of parallel
/// calls at the same time.
pub struct Told {
    /// `None` if the file cannot be written. The agent may then be told the same thing again.
    file: Option<File>,
    keys: HashSet<String>,
}

/// Lines for the agent, and the keys which record that the agent has been told them.
#[derive(Default)]
pub struct Telling {
    pub lines: Vec<String>,
    pub keys: Vec<String>,
    /// The keys to forget, because their items no longer hold. If such an item holds again, it is told again.
    pub outdated: Vec<String>,
}

impl Told {
    pub fn open(repo: &Repo, context: &str) -> Self {
        let path = memo_path(repo, &format!("told in {context}"));
        let mut text = String::new();
        let mut open = || {
            path.parent().map_or(Ok(()), fs::create_dir_all)?;
            let mut file = File::options().read(true).append(true).create(true).open(&path)?;
            file.lock()?;
            file.read_to_string(&mut text).map(|_| file)
        };
        let file = open().ok();
        Self { file, keys: text.lines().map(str::to_owned).collect() }
    }

    pub fn has(&self, key: &str) -> bool {
        self.keys.contains(key)
    }

    pub fn add(&mut self, keys: impl IntoIterator<Item = String>) {
        let new = keys.into_iter().filter(|key| self.keys.insert(key.clone()));
        let lines: String = new.map(|key| key + "\n").collect();
        if let Some(file) = &mut self.file {
            // If the write fails, the agent is only told the same thing again.
            let _ = file.write_all(lines.as_bytes());
        }
    }

    pub fn keys(&self) -> impl Iterator<Item = &String> {
        self.keys.iter()
    }

    /// Records the telling's keys and returns its lines, which the caller must deliver.
    pub fn note(&mut self, Telling { lines, mut keys, outdated }: Telling) -> Vec<String> {
        if !outdated.is_empty() {
            keys.extend(self.keys.drain().filter(|key| !outdated.contains(key)));
            self.forget();
        }
        self.add(keys);
        lines
    }

    /// Forgets every key. Call this when the context is new, or has lost what it was told.
    pub fn forget(&mut self) {
        self.keys.clear();
        if let Some(file) = &self.file {
            let _ = file.set_len(0);
        }
    }
}
