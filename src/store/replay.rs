//! Reads one commit of the branch, and works out how it changes the entries.

use std::collections::BTreeMap;
use std::collections::{BTreeSet, HashMap};

use serde::{Deserialize, Serialize};

use super::branch::format_at;
use super::entry::ProposedAnswer;
use super::entry::{Authorship, Entry, Malformed, WriteOnceBreach};
use super::records::{self, Consultation, Folder, Format, StoredFile, settings};
use super::records::{Id, Slug};
use super::write_once::{self, Seen};
use crate::base::Result;
use crate::base::git::{Change, Commit, Oid, Repo};
use crate::base::parallel;

/// The item stored under one key. The key is a decision's id, or the path of any other file.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub enum ReplayedItem {
    Decision(Box<Entry>),
    Consultation(InLedger),
    Malformed(Malformed),
    Nothing,
}

/// The fields by which a ledger entry is looked up. Entries are numerous, so their text is not cached.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct InLedger {
    pub blob: Oid,
    pub change: Slug,
    pub verdict: String,
    pub decisions: Vec<Id>,
}

/// A commit's parsed changes. Parsing does not depend on earlier commits, so it can run in parallel.
pub struct ParsedCommit {
    pub commit: Commit,
    format: Format,
    ledger: Vec<(String, ReplayedItem)>,
    /// In order of path.
    records: Vec<Rewritten>,
}

struct Rewritten {
    path: String,
    /// `None` for a new file. Otherwise the decision id in the old file, if that file was well formed.
    old: Option<Option<Id>>,
    new: Option<(Oid, Result<StoredFile, String>)>,
}

impl ReplayedItem {
    pub fn into_entry(self) -> Option<Entry> {
        match self {
            Self::Decision(entry) => Some(*entry),
            _ => None,
        }
    }
}

/// Parses consecutive commits and passes each to `take`, oldest first. `tree` is the tree before the first
/// commit.
pub fn steps(
    repo: &Repo,
    tree: Option<Oid>,
    commits: Vec<Commit>,
    mut take: impl FnMut(ParsedCommit) -> Result<()>,
) -> Result<()> {
    // The number of commits in a batch. Batches are large because each starts with cold caches.
    const RUN: usize = 2048;
    let parents: Vec<_> =
        [tree].into_iter().chain(commits.iter().map(|commit| Some(commit.tree))).collect();
    if commits.len() <= RUN {
        return read_run(repo, &commits, &parents)?.into_iter().try_for_each(take);
    }
    let runs = commits.chunks(RUN).zip(parents.chunks(RUN));
    let open = repo.opener();
    let read = |(commits, parents)| read_run(&open()?, commits, parents);
    parallel::in_batches(rayon::current_num_threads().min(8), runs, read, |steps| {
        steps?.into_iter().try_for_each(&mut take)
    })
}

/// Reads the commits newest first, because git stores older objects as deltas against newer objects.
fn read_run(repo: &Repo, commits: &[Commit], parents: &[Option<Oid>]) -> Result<Vec<ParsedCommit>> {
    let mut steps = Vec::new();
    let mut replaced = HashMap::new();
    let mut known_format = None;
    for (commit, parent) in commits.iter().zip(parents).rev() {
        let format = known_format.map_or_else(|| format_at(repo, commit.tree), Ok)?;
        known_format = Some(format);
        let mut ledger = Vec::new();
        let mut records = Vec::new();
        for Change { path, old, new } in repo.diff(*parent, Some(commit.tree))? {
            if path == settings::PATH {
                known_format = None;
            } else if Consultation::is_at(&path) {
                let item =
                    new.map_or(Ok(ReplayedItem::Nothing), |blob| in_ledger(repo, &path, blob))?;
                ledger.push((path, item));
            } else if Folder::of(&path).is_some() {
                let parsed = |blob| -> Result<_> {
                    let file = match replaced.remove(&(path.clone(), blob)) {
                        // A merged branch may have been written before the format was upgraded.
                        _ if commit.parents.len() > 1 => {
                            let written = origin(repo, commit, &path, blob)?;
                            read(repo, &path, blob, format_at(repo, written.tree)?)?
                        }
                        Some(file) => file,
                        None => read(repo, &path, blob, format)?,
                    };
                    Ok((blob, file))
                };
                let new = new.map(parsed).transpose()?;
                let before = old.map(|blob| read(repo, &path, blob, format)).transpose()?;
                let id = before
                    .as_ref()
                    .map(|file| file.as_ref().ok().map(|file| file.decision.id.clone()));
                replaced.extend(old.map(|blob| (path.clone(), blob)).zip(before));
                records.push(Rewritten { path, old: id, new });
            }
        }
        if known_format.is_none() {
            replaced.clear();
        }
        records.sort_by(|a, b| a.path.cmp(&b.path));
        steps.push(ParsedCommit { commit: commit.clone(), format, ledger, records });
    }
    steps.reverse();
    Ok(steps)
}

fn in_ledger(repo: &Repo, path: &str, blob: Oid) -> Result<ReplayedItem> {
    Ok(match repo.text(blob)?.and_then(|text| Consultation::parse(path, &text)) {
        Ok(entry) => ReplayedItem::Consultation(InLedger {
            blob,
            decisions: entry.decisions().cloned().collect(),
            change: entry.change,
            verdict: entry.verdict,
        }),
        Err(problem) => ReplayedItem::Malformed(Malformed { path: path.to_owned(), problem }),
    })
}

/// The items that a commit changes. `before` looks up an item as of its first parent.
pub fn apply(
    repo: &Repo,
    ParsedCommit { commit, format, ledger, records }: ParsedCommit,
    before: impl Fn(&str) -> Result<ReplayedItem>,
) -> Result<BTreeMap<String, ReplayedItem>> {
    let mut items = BTreeMap::new();
    for (path, item) in ledger {
        // A ledger entry is never edited, so the first text under its path is the one that counts.
        let first = Some(before(&path)?).filter(|first| {
            matches!(first, ReplayedItem::Consultation(_)) && item != ReplayedItem::Nothing
        });
        items.insert(path, first.unwrap_or(item));
    }

    let changed: BTreeSet<String> = records.iter().map(|record| record.path.clone()).collect();
    let mut touched: BTreeMap<String, Vec<Seen>> = BTreeMap::new();
    for Rewritten { path, old, new } in records {
        match old {
            Some(Some(id)) => drop(touched.entry(id.to_string()).or_default()),
            Some(None) => drop(items.insert(path.clone(), ReplayedItem::Nothing)),
            None => {}
        }
        match new {
            Some((blob, Ok(file))) => touched
                .entry(file.decision.id.to_string())
                .or_default()
                .push(Seen { path, blob, file }),
            Some((_, Err(problem))) => drop(
                items.insert(path.clone(), ReplayedItem::Malformed(Malformed { path, problem })),
            ),
            None => {}
        }
    }

    for (id, mut files) in touched {
        let act = match files.first() {
            Some(seen) => Authorship::from(&origin(repo, &commit, &seen.path, seen.blob)?),
            None => Authorship::from(&commit),
        };
        let earlier = before(&id)?.into_entry();
        for (path, &blob) in earlier.iter().flat_map(|entry| &entry.files) {
            if !changed.contains(path)
                && let Ok(file) = read(repo, path, blob, format)?
            {
                files.push(Seen { path: path.clone(), blob, file });
            }
        }
        if let Some(mut entry) = write_once::after_commit(earlier, &files, &act, format) {
            // At the start of a shallow history, an edit cannot be distinguished from a first answer.
            if files.iter().any(has_edited_answer)
                && commit.parents.first().is_some_and(|&parent| !repo.has_object(parent))
            {
                entry.breach = Some(WriteOnceBreach::Edited(act));
            }
            entry.commits.push(commit.id);
            items.insert(id, ReplayedItem::Decision(Box::new(entry)));
        }
    }
    Ok(items)
}

fn has_edited_answer(Seen { file, .. }: &Seen) -> bool {
    file.folder == Folder::Queue
        && file.versions.iter().any(|written| written.seal.is_some() && !written.is_intact())
}

/// The entry that these files would make if `commit` were the first to hold them.
pub fn first_seen(
    repo: &Repo,
    files: &BTreeMap<String, Oid>,
    commit: &Commit,
) -> Result<Option<Entry>> {
    let mut seen = Vec::new();
    for (path, &blob) in files {
        seen.extend(read(repo, path, blob, Format::NEWEST)?.map(|file| Seen {
            path: path.clone(),
            blob,
            file,
        }));
    }
    Ok(write_once::after_commit(None, &seen, &Authorship::from(commit), Format::NEWEST))
}

/// The questions that a proposal adds or answers, each as a pending entry with its proposed answers. The
/// entries list no files, because their files are on neither the local nor the upstream tip.
pub fn questions_on(repo: &Repo, upstream: Option<Oid>, proposal: Oid) -> Result<Vec<Entry>> {
    let Some(base) =
        upstream.map(|upstream| repo.merge_base(upstream, proposal)).transpose()?.flatten()
    else {
        return Ok(Vec::new());
    };
    let commit = repo.commit(proposal)?;
    let mut questions = Vec::new();
    let format = format_at(repo, commit.tree)?;
    for Change { path, new, .. } in repo.diff(Some(repo.commit(base)?.tree), Some(commit.tree))? {
        let Some(blob) =
            new.filter(|_| matches!(Folder::of(&path), Some(Folder::Queue | Folder::Wiki)))
        else {
            continue;
        };
        let Some(mut file) =
            read(repo, &path, blob, format)?.ok().filter(|file| file.decision.question.is_some())
        else {
            continue;
        };
        let proposed = Vec::from_iter(file.versions.drain(..).take(1).filter_map(|written| {
            let by = written.version.decided.first().map_or(&commit.author, |stamp| &stamp.who);
            Some(ProposedAnswer { by: by.clone(), position: written.version.statement.position? })
        }));
        if !file.decision.is_page || !proposed.is_empty() {
            file.decision.is_page = false;
            let seen = write_once::after_commit(
                None,
                &[Seen { path, blob, file }],
                &Authorship::from(&commit),
                format,
            );
            questions.extend(seen.map(|entry| Entry {
                files: BTreeMap::new(),
                proposed,
                is_delivered: true,
                ..entry
            }));
        }
    }
    Ok(questions)
}

fn read(repo: &Repo, path: &str, blob: Oid, format: Format) -> Result<Result<StoredFile, String>> {
    Ok(repo.text(blob)?.and_then(|text| records::parse(path, &text, format)))
}

/// The commit that wrote a blob. Whoever merges a pull request is not the author of its edits.
fn origin(repo: &Repo, commit: &Commit, path: &str, blob: Oid) -> Result<Commit> {
    let mut origin = commit.clone();
    if commit.parents.len() < 2 {
        return Ok(origin);
    }
    'descend: loop {
        for parent in origin.parents.clone().into_iter().filter(|&id| repo.has_object(id)) {
            let parent = repo.commit(parent)?;
            if repo.find(parent.tree, path)? == Some(blob) {
                origin = parent;
                continue 'descend;
            }
        }
        return Ok(origin);
    }
}
