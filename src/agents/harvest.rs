//! What the user has answered in past sessions, grouped and held for their review.
//!
//! Until they accept one it lies in a file of this clone, which nothing reads as knowledge or syncs.

use std::cmp::Reverse;
use std::collections::{BTreeMap, BTreeSet, HashSet};
use std::path::{Path, PathBuf};

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use sha2::{Digest, Sha256};

use super::clients::CLIENTS;
use super::transcripts::{self, Exchange};
use crate::asking;
use crate::base::git::Repo;
use crate::base::paths::real_path;
use crate::base::{Context, Error, Result, files, limits, text};
use crate::deciding::once_in;
use crate::knowledge::english::{self, Question};
use crate::knowledge::{Knowledge, Outcome, read_builtin};
use crate::store::State;
use crate::store::records::{Id, reply};

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct Harvested {
    pub question: String,
    /// The one that was given most often.
    pub reply: String,
    pub count: usize,
    pub other_replies: Vec<String>,
}

#[derive(Default, Serialize, Deserialize)]
pub struct Offers {
    pub waiting: Vec<Harvested>,
    /// Of each wording that has been offered.
    offered: BTreeSet<Id>,
}

struct Group {
    wordings: Vec<String>,
    replies: Vec<String>,
}

/// What has not been offered before, the most repeated first. `paths` replace the clients' own folders.
pub fn harvest(
    knowledge: &Knowledge,
    paths: &[PathBuf],
    is_dry_run: bool,
) -> Result<Vec<Harvested>> {
    let (stores, mut held, mut found) =
        (&knowledge.stores, Offers::load(knowledge.stores.repo())?, Vec::new());
    for Group { wordings, replies } in groups(knowledge, paths)? {
        let keys: Vec<Id> =
            wordings.iter().map(|wording| Id::derive([text::fold(wording)])).collect();
        if keys.iter().any(|key| held.offered.contains(key)) {
            continue;
        }
        // The oracle's own answer to a dialog looks like a person's, so nothing that it knows is taken.
        let query =
            asking::Query { question: wordings[0].clone(), ..Default::default() }.without_effects();
        let was_decided = stores.read(|snapshot| {
            Ok(snapshot
                .by_wording(&query.question)?
                .iter()
                .any(|entry| entry.answered.is_some() || entry.state() == State::Discarded))
        })?;
        if was_decided
            || knowledge.read(|ladder| {
                Ok(matches!(
                    read_builtin(ladder, &query.inquiry())?.outcome,
                    Outcome::Answer { .. }
                ))
            })?
        {
            continue;
        }
        let times = |reply: &&String| {
            replies.iter().filter(|other| text::fold(other) == text::fold(reply)).count()
        };
        let Some(reply) = replies.iter().max_by_key(times) else { continue };
        let others: BTreeSet<&String> =
            replies.iter().filter(|other| text::fold(other) != text::fold(reply)).collect();
        found.push(Harvested {
            question: query.question,
            reply: reply.clone(),
            count: replies.len(),
            other_replies: others.into_iter().cloned().collect(),
        });
        held.offered.extend(keys);
    }
    found.sort_by_key(|one| Reverse(one.count));
    if !is_dry_run {
        held.waiting.extend(found.iter().cloned());
        held.waiting.sort_by_key(|one| Reverse(one.count));
        held.save(stores.repo())?;
    }
    Ok(found)
}

fn groups(knowledge: &Knowledge, paths: &[PathBuf]) -> Result<Vec<Group>> {
    let (repo, warnings) = (knowledge.stores.repo(), knowledge.stores.warnings);
    let roots: Vec<PathBuf> =
        repo.work_tree().map(real_path).into_iter().chain([repo.main_root()]).collect();
    let hash = |root: &Path| text::hex(&Sha256::digest(root.to_string_lossy().as_bytes()));
    let is_here = |folder: &str| {
        roots.iter().any(|root| {
            Path::new(folder).is_absolute() && real_path(folder.as_ref()).starts_with(root)
                || hash(root) == folder
        })
    };
    // Questions can be the same only if they have the same search terms, so only those are compared.
    let (mut groups, mut seen) = (BTreeMap::<BTreeSet<String>, Vec<Group>>::new(), HashSet::new());
    let (mut broken, mut secrets) = (0, 0);
    for (file, is_named) in transcripts_in(paths)? {
        let take = |Exchange { id, folder, query, reply }| {
            let (question, reply) = (text::one_line(&query.question), text::clean(&reply));
            let is_decision = reply::read(&reply, &[]).is_ok() && once_in(&reply).is_none();
            let fits =
                question.len() <= limits::QUESTION_BYTES && reply.len() <= limits::ANSWER_BYTES;
            if !(is_named || folder.as_deref().is_some_and(is_here))
                || !is_decision
                || !fits
                || !id.is_empty() && !seen.insert(Id::derive([&id, &question, &reply]))
            {
                return;
            } else if text::secrets::find(&question).or(text::secrets::find(&reply)).is_some() {
                secrets += 1;
                return;
            }
            let (asked, alike) = (
                Question::new(&question, &[]),
                groups.entry(english::search_terms(&question).into_iter().collect()).or_default(),
            );
            match alike
                .iter_mut()
                .find(|group| asked.is_same_as(&Question::new(&group.wordings[0], &[])).is_ok())
            {
                Some(group) => {
                    if !group.wordings.contains(&question) {
                        group.wordings.push(question);
                    }
                    group.replies.push(reply);
                }
                None => alike.push(Group { wordings: vec![question], replies: vec![reply] }),
            }
        };
        broken += transcripts::read(&file, take)
            .context(format_args!("read {}", file.display()))
            .map_err(|error| warnings.add(error))
            .unwrap_or(0);
    }
    for (number, noun, why) in [
        (broken, "line", "that could not be read"),
        (secrets, "answer", "with a likely credential"),
    ] {
        if number > 0 {
            warnings.add(Error::refused(format!("skipped {} {why}", text::count(number, noun))));
        }
    }
    Ok(groups.into_values().flatten().collect())
}

/// Each with whether the user named that very file, which is then taken to be of this repository.
fn transcripts_in(paths: &[PathBuf]) -> Result<Vec<(PathBuf, bool)>> {
    let home = std::env::home_dir().unwrap_or_default();
    let usual = CLIENTS
        .iter()
        .flat_map(|client| (client.transcripts)(&home))
        .filter(|folder| paths.is_empty() && folder.is_dir());
    let mut found = Vec::new();
    for path in usual.chain(paths.iter().cloned()) {
        if path.is_file() {
            found.push((path, true));
        } else {
            let inside = files::under(&path).map_err(|error| {
                Error::usage(error.message).hint("name a transcript, or a folder of them")
            })?;
            found.extend(
                inside
                    .into_iter()
                    .filter(|file| {
                        file.extension().is_some_and(|end| end == "jsonl" || end == "json")
                    })
                    .map(|file| (file, false)),
            );
        }
    }
    Ok(found)
}

impl Offers {
    fn path(repo: &Repo) -> PathBuf {
        repo.private_folder().join("harvest.json")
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
