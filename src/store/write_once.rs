//! Computes a decision's entry from its previous entry and the current content of its files.
//!
//! This module enforces the rule that an answer is written only once. It is pure: no git, no cache.

use std::collections::{BTreeMap, BTreeSet};

use super::entry::{Authorship, Entry, VersionPlace, WriteOnceBreach};
use super::records::{
    Decision, Folder, Format, Id, Stamp, StoredFile, Version, VersionInFile, by_hand,
};
use crate::base::git::Oid;
use crate::base::text;

/// One of a decision's files after a commit.
pub struct Seen {
    pub path: String,
    pub blob: Oid,
    pub file: StoredFile,
}

/// The decision's entry after a commit. `None` if there is neither an earlier entry nor a file.
pub fn after_commit(
    before: Option<Entry>,
    files: &[Seen],
    act: &Authorship,
    format: Format,
) -> Option<Entry> {
    let shown = files.iter().map(|seen| seen.file.decision.clone()).reduce(|a, b| a.join(&b));
    let mut entry = before.or_else(|| Some(first_sight(shown.clone()?, act)))?;
    let old_heads = entry.decision.head_ids();
    let old_wording = wording(&entry.decision).filter(|_| !entry.decision.versions.is_empty());
    let closed = entry.decision.closure.as_ref().map(|closure| closure.closed.clone());
    let mut is_edited = shown.is_some_and(|shown| !adopt_header(&mut entry.decision, shown));

    if let Some(closure) =
        entry.decision.closure.as_mut().filter(|closure| closure.closed.date.is_empty())
    {
        closure.closed = closed
            .filter(|stamp| !stamp.date.is_empty())
            .unwrap_or(Stamp::new(act.time, &act.author));
    }

    let written =
        || files.iter().flat_map(|seen| seen.file.versions.iter().map(move |w| (seen, w)));
    let mut present = BTreeMap::new();
    for (seen, written) in written().filter(|(_, written)| written.is_intact()) {
        let reread = typed_before(&entry.decision, &written.version);
        if let Some(id) =
            reread.filter(|id| seen.file.versions.iter().all(|other| other.version.id() != *id))
        {
            entry.decision.versions.remove(&id);
        }
        present.insert(add_sealed(&mut entry.decision, &written.version), place(seen, written));
    }
    for (seen, written) in written() {
        let id = if written.is_body {
            let is_new = entry.files.get(&seen.path) != Some(&seen.blob);
            // If the question changed, the same text is a different answer.
            let is_retitled = old_wording.is_some() && old_wording != wording(&entry.decision);
            page_body(&mut entry.decision, written, is_new, is_retitled, act)
        } else if written.is_intact() || seen.file.folder == Folder::Wiki {
            continue;
        } else {
            let id = answer_by_hand(&mut entry, written, act, format);
            is_edited |= id.is_none();
            id
        };
        present.extend(id.map(|id| (id, place(seen, written))));
    }

    if written().next().is_some() {
        entry.answered.get_or_insert_with(|| act.clone());
    }
    let heads = entry.decision.head_ids();
    if heads != old_heads {
        entry.decided = act.time;
    }
    let is_removed = !heads.iter().all(|head| present.contains_key(head))
        || (heads.is_empty() && entry.answered.is_some());
    let has_hedge = files.iter().any(|seen| seen.file.undecided.is_some())
        || written().any(|(_, written)| written.is_body && !written.is_intact());
    entry.breach = match entry.breach {
        Some(earlier) if is_edited || is_removed => Some(earlier),
        _ if is_edited || is_removed && has_hedge => Some(WriteOnceBreach::Edited(act.clone())),
        _ => is_removed.then(|| WriteOnceBreach::Removed(act.clone())),
    };
    if !is_edited {
        entry.places.extend(present);
    }
    entry.places.retain(|id, _| heads.contains(id));
    entry.files = files.iter().map(|seen| (seen.path.clone(), seen.blob)).collect();
    entry.is_deleted = files.is_empty();
    entry.names.extend(entry.decision.names.iter().cloned());
    Some(entry)
}

/// Joins the local branch's entry with upstream's. `base` is the entry at the point where they diverged.
pub fn across_tips(
    local: Option<Entry>,
    base: Option<&Entry>,
    upstream: Option<&Entry>,
) -> Option<Entry> {
    let files = local.as_ref().map(|local| local.files.clone()).unwrap_or_default();
    let mut entry = match (local, upstream) {
        (local, _) if upstream == base => local?,
        (local, None) => local?,
        (Some(local), Some(upstream))
            if upstream.breach.is_some() && local.breach.is_none() && local.answered.is_some() =>
        {
            Entry { upstream_breach: upstream.breach.clone(), ..local }
        }
        (Some(local), Some(upstream)) if Some(&local) != base => join(local, upstream),
        // Taking the only side that changed lets a line that was deleted by hand stay deleted.
        (_, Some(upstream)) => upstream.clone(),
    };
    let is_published = |id: &Id| upstream.is_some_and(|up| up.decision.versions.contains_key(id));
    entry.unpublished =
        entry.decision.versions.keys().filter(|id| !is_published(id)).cloned().collect();
    entry.files = files;
    entry.is_delivered = upstream.is_some();
    Some(entry)
}

fn join(mut local: Entry, upstream: &Entry) -> Entry {
    local.decision = local.decision.join(&upstream.decision).with_reasons_of(&upstream.decision);
    local.is_deleted &= upstream.is_deleted;
    local.places.extend(upstream.places.clone());
    local.names.extend(upstream.names.iter().cloned());
    local.answered = upstream.answered.clone().or(local.answered);
    local.breach = local.breach.or_else(|| upstream.breach.clone());
    local.decided = local.decided.max(upstream.decided);
    local.created = local.created.min(upstream.created);
    let only_local = local.commits.iter().filter(|commit| !upstream.commits.contains(commit));
    local.commits = upstream.commits.iter().chain(only_local).copied().collect();
    local
}

fn first_sight(decision: Decision, act: &Authorship) -> Entry {
    Entry {
        decision,
        files: BTreeMap::new(),
        is_deleted: false,
        places: BTreeMap::new(),
        names: BTreeSet::new(),
        answered: None,
        breach: None,
        upstream_breach: None,
        unpublished: BTreeSet::new(),
        proposed: Vec::new(),
        is_delivered: false,
        created: act.time,
        decided: act.time,
        commits: Vec::new(),
    }
}

/// Copies everything except the versions from the files. Returns false if that would change the question of
/// an answer in the queue, which alters the answer's meaning just as an edit does.
fn adopt_header(known: &mut Decision, mut shown: Decision) -> bool {
    let asks =
        |decision: &Decision| decision.question.as_ref().and_then(|question| question.ids().next());
    if !known.versions.is_empty() && !shown.is_page && asks(&shown) != asks(known) {
        return false;
    }
    for version in std::mem::take(&mut known.versions).into_values() {
        shown.add(version);
    }
    *known = shown;
    true
}

fn wording(decision: &Decision) -> Option<String> {
    decision.question.as_ref().map(|question| text::fold(&question.text))
}

/// Adds a sealed version. Its id does not cover `Decided` lines, so a line that replaces a known line is
/// ignored.
fn add_sealed(decision: &mut Decision, version: &Version) -> Id {
    let known = decision.versions.get(&version.id()).map(|known| &known.decided);
    let decided =
        known.filter(|known| !known.is_subset(&version.decided)).unwrap_or(&version.decided);
    let id = decision.add(Version { decided: decided.clone(), ..version.clone() });
    // The id does not cover the reason either, but a reviewer may reword the reason.
    if let Some(known) = decision.versions.get_mut(&id).filter(|_| version.reason.is_some()) {
        known.reason.clone_from(&version.reason);
    }
    id
}

/// Some format 1 stores sealed a typed "2" verbatim. Returns the id of the version that the same text was
/// read as before it was sealed, so that the sealed version can replace it.
fn typed_before(decision: &Decision, sealed: &Version) -> Option<Id> {
    let is_new = !decision.versions.is_empty() && !decision.versions.contains_key(&sealed.id());
    let question = decision.question.as_ref().filter(|_| is_new && sealed.supersedes.is_empty())?;
    let statement = by_hand::as_guessed(&sealed.statement, &question.options).ok()?;
    Some(Version { statement, ..Version::default() }.id())
}

/// The version that a page's body represents. A body that matches no current version is a correction by the
/// commit's author, unless an older file was restored, for example by a revert.
fn page_body(
    decision: &mut Decision,
    body: &VersionInFile,
    is_new: bool,
    is_retitled: bool,
    act: &Authorship,
) -> Option<Id> {
    let statement = &body.version.statement;
    let is_same = |(id, head): &(&Id, &Version)| {
        Version { statement: statement.clone(), ..(*head).clone() }.id() == **id
    };
    match decision.heads().into_iter().find(is_same) {
        Some((id, _)) if !is_retitled => return Some(id.clone()),
        None if !is_new || body.is_intact() && !is_edited_back(decision, body) => return None,
        _ => {}
    }
    if body.is_undecided {
        return None;
    }
    // A squash can hide the version that was edited, but other clones still have that version.
    let unseen = body.seal.iter().filter(|seal| !decision.versions.contains_key(seal));
    let supersedes = decision.head_ids().into_iter().chain(unseen.cloned()).collect();
    Some(decision.add(Version {
        statement: statement.clone(),
        supersedes,
        decided: BTreeSet::from([Stamp::new(act.time, &act.author)]),
        reason: None,
    }))
}

/// Whether a hand edit restored the sealed text. Hand edits keep the seal, so a second edit can match it
/// again.
fn is_edited_back(decision: &Decision, body: &VersionInFile) -> bool {
    let sealed = body.version.id();
    let is_later = |version: &&Version| version.supersedes.contains(&sealed);
    decision
        .versions
        .values()
        .filter(is_later)
        .chain(decision.heads().into_iter().map(|(_, head)| head))
        .all(Version::is_edit_by_hand)
}

/// An `Answer:` line that this tool did not write counts only as a question's first answer.
fn answer_by_hand(
    entry: &mut Entry,
    written: &VersionInFile,
    act: &Authorship,
    format: Format,
) -> Option<Id> {
    let mut version = written.version.clone();
    if entry.decision.versions.contains_key(&version.id()) {
        return Some(version.id());
    }
    if let Some(seal) = &written.seal {
        // A reviewer edited the answer before the merge. The author's clone still has the sealed version.
        version = by_hand::as_edited(&version, seal, entry.decision.question.as_ref()?, format)?;
        version.supersedes.insert(seal.clone());
    }
    if entry.answered.is_some() {
        return Some(version.id()).filter(|id| entry.decision.versions.contains_key(id));
    }
    if version.decided.is_empty() {
        version.decided.insert(Stamp::new(act.time, &act.author));
    }
    Some(entry.decision.add(version))
}

fn place(seen: &Seen, written: &VersionInFile) -> VersionPlace {
    VersionPlace {
        path: seen.path.clone(),
        blob: seen.blob,
        lines: written.lines,
        quote: written.quote.clone(),
    }
}
