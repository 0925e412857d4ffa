//! Finds the faults in a range of the store's history, for CI and for hooks.

use std::collections::{BTreeMap, BTreeSet};
use std::fmt;

use schemars::JsonSchema;
use serde::Serialize;

use crate::base::cache::Db;
use crate::base::git::{Change, Commit, Oid};
use crate::base::text::secrets;
use crate::base::{Error, Result};
use crate::gate::policy::{self, Policy};
use crate::sources;
use crate::store::records::Stamp;
use crate::store::records::{self, Consultation, Folder, Note, StoredFile};
use crate::store::{Entry, Snapshot, State, Store, Tips, WriteOnceBreach};

#[derive(Debug, Clone, PartialEq, Eq, PartialOrd, Ord, Serialize, JsonSchema)]
pub struct Fault {
    pub kind: FaultKind,
    pub commit: Oid,
    /// The file that has the fault. Null if the fault is not in a file.
    pub path: Option<String>,
    pub message: String,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Serialize, JsonSchema)]
#[serde(rename_all = "kebab-case")]
pub enum FaultKind {
    Rewritten,
    LedgerEdited,
    Malformed,
    DeadLink,
    Credential,
    /// A reply that was typed into a file, but does not decide the question.
    Undecided,
}

/// The changes to one file, oldest first, each with its commit.
#[derive(Default)]
struct Touched {
    changes: Vec<(Oid, Change)>,
}

/// The faults that the commits after `base` introduce, and the number of those commits.
///
/// A fault that a later commit fixes is not reported, except for a credential, which stays in history.
pub fn audit(store: &Store, db: &Db, base: Option<Oid>, tip: Oid) -> Result<(Vec<Fault>, usize)> {
    let shallow = store.repo.shallow_boundary()?;
    if let Some(cut) = store.repo.first_parents_reach(tip, &shallow)? {
        return Err(Error::refused(format!(
            "cannot verify: this clone's history stops at {}",
            cut.short()
        ))
        .hint("fetch all of it, with `git oracle sync` or with `fetch-depth: 0` in a workflow"));
    }
    let commits = store.repo.commits_between(base, tip)?;
    let mut faults = Vec::new();
    let mut touched = BTreeMap::<String, Touched>::new();
    for commit in &commits {
        let parent = commit.parents.first().map(|&id| store.repo.commit(id)).transpose()?;
        let changes = store.repo.diff(parent.map(|parent| parent.tree), Some(commit.tree))?;
        faults.extend(credentials(store, commit, &changes)?);
        for change in changes {
            touched.entry(change.path.clone()).or_default().changes.push((commit.id, change));
        }
    }
    let snapshot = store.snapshot_at(db, Tips::between(Some(tip), Some(tip)))?;
    let in_range: BTreeSet<Oid> = commits.iter().map(|commit| commit.id).collect();
    faults.extend(breaches(&snapshot, &in_range)?);
    let malformed = snapshot.malformed()?;
    for (path, touched) in &touched {
        let problem = malformed.iter().find(|file| file.path == *path).map(|file| &file.problem);
        faults.extend(problem.and_then(|problem| {
            touched.fault(FaultKind::Malformed, format!("it is malformed: {problem}"))
        }));
        faults.extend(faults_of(&snapshot, path, touched)?);
    }
    if let Some(base) = base.filter(|&base| store.repo.is_ancestor(base, tip) == Ok(true)) {
        faults.extend(dropped_by_merge(
            &store.snapshot_at(db, Tips::between(Some(base), Some(tip)))?,
            tip,
        )?);
    }
    faults.sort_by_key(|fault| commits.iter().position(|commit| commit.id == fault.commit));
    faults.dedup();
    Ok((faults, commits.len()))
}

fn credentials(store: &Store, commit: &Commit, changes: &[Change]) -> Result<Vec<Fault>> {
    let fault = |path: Option<&String>, kind| Fault {
        kind: FaultKind::Credential,
        commit: commit.id,
        path: path.cloned(),
        message: format!("it holds a likely {kind}"),
    };
    let text_of = |blob: Option<Oid>| -> Result<String> {
        let bytes = blob.map(|blob| store.repo.blob(blob)).transpose()?.unwrap_or_default();
        Ok(secrets::legible(&bytes))
    };
    let mut faults = Vec::from_iter(secrets::find(&commit.message).map(|kind| fault(None, kind)));
    for Change { path, old, new } in changes {
        let new = text_of(*new)?;
        if secrets::find(&new).is_some() {
            faults.extend(
                secrets::find_new(&new, &text_of(*old)?).map(|kind| fault(Some(path), kind)),
            );
        }
    }
    Ok(faults)
}

impl FaultKind {
    pub fn remedy(self) -> &'static str {
        match self {
            Self::Rewritten => {
                "put the answer back, and change it with `git oracle teach` or `git oracle retire`"
            }
            Self::LedgerEdited => "put the ledger entry back as it was",
            Self::Malformed | Self::DeadLink => "fix the file in a further commit",
            Self::Undecided => "type the decision itself after `Answer:`, or put `pending` back",
            Self::Credential => "revoke the credential, and remove it from history",
        }
    }
}

impl fmt::Display for Fault {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let path = self.path.as_ref().map(|path| format!(" {path}")).unwrap_or_default();
        write!(f, "{}{path}: {}", self.commit.short(), self.message)
    }
}

impl Touched {
    fn fault(&self, kind: FaultKind, message: String) -> Option<Fault> {
        let (commit, change) = self.changes.last()?;
        Some(Fault { kind, commit: *commit, path: Some(change.path.clone()), message })
    }
}

fn breaches(snapshot: &Snapshot, in_range: &BTreeSet<Oid>) -> Result<Vec<Fault>> {
    let fault = |entry: Entry| {
        let (act, what) = match entry.breach.as_ref()? {
            WriteOnceBreach::Edited(act) => (act, "rewritten"),
            WriteOnceBreach::Removed(act) => (act, "deleted"),
        };
        let message = format!("the answer to q-{} was {what}", entry.decision.name());
        in_range.contains(&act.commit).then(|| Fault {
            kind: FaultKind::Rewritten,
            commit: act.commit,
            path: Some(path_of(&entry)),
            message,
        })
    };
    Ok(snapshot.in_states(&[State::Held])?.into_iter().filter_map(fault).collect())
}

fn faults_of(snapshot: &Snapshot, path: &str, touched: &Touched) -> Result<Vec<Fault>> {
    let now = snapshot.blob_at(path)?;
    let mut earlier = touched.changes.iter().filter_map(|(_, change)| change.old);
    if Consultation::is_at(path) {
        let is_edited = earlier.next().is_some_and(|first| Some(first) != now);
        let what = if now.is_some() { "edited" } else { "deleted" };
        return Ok(Vec::from_iter(
            touched
                .fault(FaultKind::LedgerEdited, format!("a ledger entry was {what}"))
                .filter(|_| is_edited),
        ));
    }
    let mut faults = Vec::new();
    if path == policy::PATH
        && let Some(blob) = now
        && let Err(problem) = snapshot.store.repo.text(blob)?.and_then(|text| Policy::parse(&text))
    {
        faults.extend(touched.fault(FaultKind::Malformed, format!("it is malformed: {problem}")));
    }
    if let Some(file) = parsed(snapshot, path, now)? {
        let undecided = file
            .undecided
            .iter()
            .map(|why| (FaultKind::Undecided, format!("the reply is no answer, since {why}")));
        let miscredited =
            miscredited(snapshot, &file)?.map(|message| (FaultKind::Rewritten, message));
        faults.extend(
            undecided.chain(miscredited).filter_map(|(kind, message)| touched.fault(kind, message)),
        );
    }
    if Folder::of(path) == Some(Folder::Wiki) {
        for blob in earlier {
            let message = lost_version(snapshot, path, blob)?;
            faults.extend(message.and_then(|message| touched.fault(FaultKind::Rewritten, message)));
        }
        for link in parsed(snapshot, path, now)?.iter().flat_map(links) {
            if snapshot.named(&link)?.is_empty() {
                faults.extend(
                    touched.fault(FaultKind::DeadLink, format!("the link [[{link}]] is dead")),
                );
            }
        }
    }
    Ok(faults)
}

/// Reports an earlier version that was changed or deleted. Only the top of a page may be edited.
fn lost_version(snapshot: &Snapshot, path: &str, old: Oid) -> Result<Option<String>> {
    let Some(old) = parsed(snapshot, path, Some(old))? else { return Ok(None) };
    let Some(entry) = snapshot.get(&old.decision.id)?.filter(|entry| entry.breach.is_none()) else {
        return Ok(None);
    };
    let mut present = entry.decision.head_ids();
    for (path, &blob) in &entry.files {
        present.extend(
            parsed(snapshot, path, Some(blob))?
                .into_iter()
                .flat_map(|file| file.versions)
                .map(|written| written.version.id()),
        );
    }
    let is_lost = old.versions.iter().any(|written| {
        !written.is_body && written.is_intact() && !present.contains(&written.version.id())
    });
    Ok(is_lost.then(|| {
        format!("an earlier version of [[{}]] was rewritten or deleted", entry.decision.name())
    }))
}

/// Reports a `Decided` line that does not agree with the commit history.
fn miscredited(snapshot: &Snapshot, file: &StoredFile) -> Result<Option<String>> {
    let Some(entry) = snapshot.get(&file.decision.id)? else { return Ok(None) };
    let is_by_author =
        |stamp: &Stamp| entry.answered.as_ref().is_some_and(|act| act.author.contains(&stamp.who));
    let is_wrong = |written: &records::VersionInFile| match entry
        .decision
        .versions
        .get(&written.version.id())
    {
        Some(known) if written.is_intact() => !known.decided.is_subset(&written.version.decided),
        Some(_) if written.seal.is_none() && !written.is_body => {
            !written.version.decided.iter().all(is_by_author)
        }
        _ => false,
    };
    let message = format!("a `Decided` line of q-{} was changed by hand", entry.decision.name());
    Ok(file.versions.iter().any(is_wrong).then_some(message))
}

/// Reports answers that a merge dropped. A merge can be a fast-forward with the old tip as its second parent.
fn dropped_by_merge(snapshot: &Snapshot, tip: Oid) -> Result<Vec<Fault>> {
    let mut faults = Vec::new();
    for id in snapshot.received() {
        let Some(entry) = snapshot.get(&id)? else { continue };
        let kept =
            snapshot.on_local_branch(&id)?.map(|entry| entry.decision.versions).unwrap_or_default();
        if entry.decision.head_ids().iter().any(|head| !kept.contains_key(head)) {
            let message =
                format!("the answer to q-{} was dropped by a merge", entry.decision.name());
            faults.push(Fault {
                kind: FaultKind::Rewritten,
                commit: tip,
                path: Some(path_of(&entry)),
                message,
            });
        }
    }
    Ok(faults)
}

fn parsed(snapshot: &Snapshot, path: &str, blob: Option<Oid>) -> Result<Option<StoredFile>> {
    let text = blob
        .filter(|_| Folder::of(path).is_some())
        .map(|blob| snapshot.store.repo.text(blob))
        .transpose()?;
    let format = snapshot.format()?;
    Ok(text.and_then(|text| records::parse(path, &text.ok()?, format).ok()))
}

fn path_of(entry: &Entry) -> String {
    entry
        .places
        .values()
        .next()
        .map_or_else(|| entry.decision.path(false), |place| place.path.clone())
}

/// The links in a file's prose. An answer given as text is skipped, since it may contain TOML's `[[bin]]`.
fn links(file: &StoredFile) -> Vec<String> {
    let is_prose = |written: &&records::VersionInFile| {
        written.is_body && (file.decision.question.is_none() || !written.is_intact())
    };
    let texts = file.versions.iter().filter(is_prose).map(|written| written.quote.as_str());
    texts
        .chain(file.decision.notes(Note::SeeAlso))
        .flat_map(|text| sources::references(text).links)
        .collect()
}
