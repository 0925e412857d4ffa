//! A local log of what this clone has asked. Only the number of times a question was repeated is ever shared.
//!
//! Repeating a question makes no commit. Each question has a local file with one byte per repeat, and a sync
//! adds the counts to the branch. A failed write here only affects how questions are ordered.

use serde::{Deserialize, Serialize};

use std::collections::BTreeMap;
use std::fs::{self, File};
use std::io::{BufRead, BufReader, Write};
use std::path::PathBuf;

use super::branch::Store;
use super::citation::Citation;
use super::records::Id;
use crate::base::git::LocalFile;

impl Store {
    fn tally_folder(&self) -> PathBuf {
        self.repo.local_file(LocalFile::Repeats)
    }

    pub fn note_asked(&self, id: &Id, is_repeat: bool) {
        let _ = fs::create_dir_all(self.tally_folder());
        let file =
            File::options().create(true).append(true).open(self.tally_folder().join(id.as_str()));
        let _ = file.and_then(|mut file| file.write_all(if is_repeat { b"." } else { b"" }));
    }

    /// Each question asked in this clone, with the number of repeats not yet recorded on the branch.
    pub fn asked_here(&self) -> BTreeMap<Id, u64> {
        let counted = |file: fs::DirEntry| {
            Some((Id::parse(file.file_name().to_str()?)?, file.metadata().ok()?.len()))
        };
        self.tally_folder().read_dir().into_iter().flatten().flatten().filter_map(counted).collect()
    }

    pub fn clear_repeats(&self, id: &Id) {
        let _ = File::create(self.tally_folder().join(id.as_str()));
    }

    pub fn forget_asked(&self, id: &Id) {
        let _ = fs::remove_file(self.tally_folder().join(id.as_str()));
    }
}

/// One ask, as `stats` counts it.
#[derive(Serialize, Deserialize)]
pub struct LoggedAsk {
    pub day: String,
    pub question: String,
    /// Empty if a person was needed.
    pub cited: Vec<Citation>,
    pub decisions: Vec<Id>,
    /// Whether the answer relies on a reading by the caller or a model, rather than being proved.
    #[serde(default)]
    pub is_claimed: bool,
}

impl Store {
    pub fn log_ask(&self, asked: &LoggedAsk) {
        let file =
            File::options().create(true).append(true).open(self.repo.local_file(LocalFile::AskLog));
        let _ = file
            .and_then(|mut file| file.write_all((serde_json::to_string(asked)? + "\n").as_bytes()));
    }

    pub fn logged_asks(&self) -> impl Iterator<Item = LoggedAsk> + use<> {
        let lines = File::open(self.repo.local_file(LocalFile::AskLog))
            .into_iter()
            .flat_map(|file| BufReader::new(file).split(b'\n'));
        lines.map_while(Result::ok).filter_map(|line| serde_json::from_slice(&line).ok())
    }
}
