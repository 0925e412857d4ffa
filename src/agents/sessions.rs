//! What hooks remember between events, and which of this clone's questions have been answered since the last
//! session.

use std::collections::BTreeSet;
use std::fs;
use std::path::PathBuf;
use std::time::Duration;

use serde::{Deserialize, Serialize};

use crate::base::git::{LocalFile, Repo};
use crate::base::{Context, Result};
use crate::store::records::Id;
use crate::store::{Entry, State, Stores};

const SESSION_LIFE: Duration = Duration::from_secs(30 * 86_400);

#[derive(Debug, Default, Serialize, Deserialize)]
#[serde(default)]
pub struct Session {
    /// The questions that the agent has been shown passages for.
    pub held_back: BTreeSet<String>,
    /// The passages shown for the last call, if it was held back. They identify a retry with a reworded
    /// question.
    pub just_shown: BTreeSet<String>,
}

pub fn recall_session(repo: &Repo, id: &str) -> Session {
    recall(repo, id).unwrap_or_default()
}

pub fn recall<T: serde::de::DeserializeOwned>(repo: &Repo, key: &str) -> Option<T> {
    serde_json::from_slice(&fs::read(memo_path(repo, key)).ok()?).ok()
}

/// Saves `value` in a file. The cache is not used, since it falls back to memory, and the caller must know if
/// the value was not saved.
pub fn memorise(repo: &Repo, key: &str, value: &impl Serialize) -> Result<()> {
    let path = memo_path(repo, key);
    let attempt = "remember the session";
    path.parent().map_or(Ok(()), fs::create_dir_all).context(attempt)?;
    fs::write(path, serde_json::to_vec(value).context(attempt)?).context(attempt)
}

/// The questions asked in this clone that have been settled since the last call. The first call in a new
/// clone also includes the questions that were asked on the current branch.
pub fn arrivals(stores: &Stores) -> Result<Vec<Id>> {
    const NOTE: &str = "has had a session";
    forget_old_sessions(stores.repo());
    let store = stores.home()?;
    stores.cache.with(|db| {
        let snapshot = store.snapshot(db)?;
        let asked = store.asked_here().into_keys();
        let mut own: Vec<Entry> =
            asked.filter_map(|id| snapshot.get(&id).transpose()).collect::<Result<_>>()?;
        db.refresh(NOTE, &true, |_| {
            let branch = stores.repo().topic_branch();
            own.extend(branch.map_or(Ok(Vec::new()), |branch| snapshot.asked_on(&branch))?);
            Ok(())
        })?;
        own.retain(|entry| !State::OPEN.contains(&entry.state()));
        let settled: BTreeSet<Id> = own.into_iter().map(|entry| entry.decision.id).collect();
        settled.iter().for_each(|id| store.forget_asked(id));
        Ok(settled.into_iter().collect())
    })
}

pub fn memo_path(repo: &Repo, key: &str) -> PathBuf {
    repo.local_file(LocalFile::Sessions).join(Id::derive([key]).as_str())
}

fn forget_old_sessions(repo: &Repo) {
    let files = fs::read_dir(repo.local_file(LocalFile::Sessions)).into_iter().flatten().flatten();
    for file in files.filter(|file| {
        file.metadata()
            .and_then(|file| file.modified())
            .is_ok_and(|time| time.elapsed().is_ok_and(|age| age > SESSION_LIFE))
    }) {
        // If the removal fails, the next session tries again.
        let _ = fs::remove_file(file.path());
    }
}
