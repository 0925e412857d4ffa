//! Finds what people decided in past sessions and reviews, and keeps the findings for the user to review.
//!
//! Until the user accepts a finding, it stays in a file in this clone that is neither searched nor synced.

mod groups;
mod past;
mod reading;

use std::cmp::Reverse;
use std::collections::BTreeSet;
use std::path::PathBuf;

use serde::{Deserialize, Serialize};

use crate::asking;
use crate::base::git::{LocalFile, Repo};
use crate::base::model::Model;
use crate::base::{Context, Result, files, text};
use crate::knowledge::{Knowledge, Outcome, read_builtin};
use crate::store::State;
use crate::store::records::Id;
pub use groups::Harvested;
pub use past::Past;

#[derive(Default, Serialize, Deserialize)]
#[serde(default)]
pub struct Offers {
    pub waiting: Vec<Harvested>,
    /// The ids of the question wordings that have been offered.
    offered: BTreeSet<Id>,
    /// The ids of the messages that the reader has read.
    pub read: BTreeSet<Id>,
}

/// Returns the findings that have not been offered before, most repeated first. Without a `reader`, only
/// replies to dialogs are found, and not decisions stated in prose.
pub fn harvest(
    knowledge: &Knowledge,
    past: Past,
    reader: Option<&Model>,
    is_dry_run: bool,
) -> Result<Vec<Harvested>> {
    let Past { mut groups, messages, .. } = past;
    let mut held = Offers::load(knowledge.stores.repo())?;
    let mut found = Vec::new();
    if let Some(model) = reader {
        held.read.extend(reading::read(model, &messages, &mut groups, knowledge.stores.warnings));
    }
    for (wordings, one) in groups.finish() {
        let keys: Vec<Id> =
            wordings.iter().map(|wording| Id::derive([text::fold(wording)])).collect();
        if !keys.iter().any(|key| held.offered.contains(key))
            && !is_known(knowledge, &one.question)?
        {
            held.offered.extend(keys);
            found.push(one);
        }
    }
    found.sort_by_key(|one| Reverse(one.count));
    if !is_dry_run {
        held.waiting.extend(found.iter().cloned());
        held.waiting.sort_by_key(|one| Reverse(one.count));
        held.save(knowledge.stores.repo())?;
    }
    Ok(found)
}

/// Whether the oracle already answers `question`, or has discarded it. Such questions are skipped, since in a
/// transcript the oracle's own answer to a dialog looks like a person's.
fn is_known(knowledge: &Knowledge, question: &str) -> Result<bool> {
    let query =
        asking::Query { question: question.to_owned(), ..Default::default() }.without_effects();
    let entries = knowledge.stores.read(|snapshot| snapshot.by_wording(question))?;
    Ok(entries.iter().any(|entry| entry.answered.is_some() || entry.state() == State::Discarded)
        || knowledge.read(|ladder| {
            Ok(matches!(read_builtin(ladder, &query.inquiry())?.outcome, Outcome::Answer { .. }))
        })?)
}

impl Offers {
    fn path(repo: &Repo) -> PathBuf {
        repo.local_file(LocalFile::Harvest)
    }

    pub fn load(repo: &Repo) -> Result<Self> {
        let attempt = format!("read {}", Self::path(repo).display());
        let bytes = files::read(&Self::path(repo)).context(&attempt)?;
        bytes.map_or(Ok(Self::default()), |bytes| {
            serde_json::from_slice(&bytes)
                .context(&attempt)
                .map_err(|error| error.hint("delete that file"))
        })
    }

    pub fn save(&self, repo: &Repo) -> Result<()> {
        let attempt = "keep what was harvested";
        files::write(&Self::path(repo), &serde_json::to_vec(self).context(attempt)?, 0o600)
            .context(attempt)
    }
}
