//! What this clone has asked. None of it leaves the clone, but how often a question was asked again.
//!
//! To ask again makes no commit. Each question has a file here, with a byte for each repeat, and a
//! sync adds them up on the branch. A tally that cannot be written only affects an order.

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

    /// Each question with the repeats that are not on the branch yet.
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
    /// Whether the answer rests on the caller's reading or a model's, and is not proved.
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
