//! Turns what a reviewer typed into a proposal's files into changes that the store can hold.
//!
//! Taken commit by commit, such an edit breaks the rule that an answer is written only once. But the answer
//! was only proposed, so the edit becomes a correction in the reviewer's name. A correction has the same
//! meaning after a merge commit, a squash or a rebase.

use std::collections::{BTreeMap, BTreeSet};

use super::losses::knows;
use crate::base::git::{Oid, Repo};
use crate::base::{Result, text};
use crate::store::records::{self, Decision, Id, Mention, Note, Stamp, Version};
use crate::store::{Entry, Operation, Snapshot};

/// A proposal that someone else has changed.
pub struct EditedProposal<'a> {
    /// The team's branch, without any local commits.
    pub upstream: &'a Snapshot<'a>,
    /// The commits that this clone last pushed.
    pub pushed: &'a [Operation],
    /// The proposal's tip and commits now.
    pub tip: Oid,
    pub operations: Vec<Operation>,
}

impl EditedProposal<'_> {
    /// The commits to propose from now on, or else the path of a file whose edit cannot be read.
    pub fn with_edits_recorded(mut self) -> Result<Result<Vec<Operation>, String>> {
        let pushed = outcomes(self.pushed);
        for (id, entry) in outcomes(&self.operations) {
            let ours = pushed.get(&id);
            if entry.breach.is_none() && ours.is_some_and(|ours| ours.files == entry.files) {
                continue;
            }
            let published = self.upstream.get(&id)?;
            let is_merged = published.as_ref().map_or(Ok(false), |p| self.is_merged(&entry, p))?;
            // A rebase merge publishes the answer and then the edit, which leaves the decision held upstream.
            let is_mendable = ours.is_some()
                && published.as_ref().is_some_and(|p| p.breach.is_some() && p.files == entry.files);
            if is_merged && !is_mendable {
                self.leave_out(&id);
            } else if entry.breach.is_some() && entry.is_deleted {
                if let Some(path) = self.remaining_file(&id)? {
                    return Ok(Err(path));
                }
                // A reviewer who deletes the file has rejected the decision.
                self.leave_out(&id);
            } else if self.record(&entry, published.as_ref())? {
                self.credit_corrections(&id, ours);
            } else if is_merged {
                self.leave_out(&id);
            } else {
                return Ok(Err(entry.files.into_keys().next().unwrap_or_default()));
            }
        }
        Ok(Ok(self.operations))
    }

    fn repo(&self) -> &Repo {
        &self.upstream.store.repo
    }

    /// Whether upstream has the decision's files as they are on the proposal, or had them in a later commit.
    fn is_merged(&self, entry: &Entry, published: &Entry) -> Result<bool> {
        let Some((path, &blob)) = entry.files.first_key_value() else { return Ok(false) };
        let repo = self.repo();
        for &commit in &published.commits {
            if repo.find(repo.commit(commit)?.tree, path)? == Some(blob)
                && !repo.is_ancestor(commit, self.tip)?
            {
                return Ok(true);
            }
        }
        Ok(published.files == entry.files)
    }

    /// A file that held the decision and still exists, but no longer parses as that decision.
    fn remaining_file(&self, id: &Id) -> Result<Option<String>> {
        let tree = self.repo().commit(self.tip)?.tree;
        for path in self.paths_of(id) {
            if self.repo().find(tree, &path)?.is_some() {
                return Ok(Some(path));
            }
        }
        Ok(None)
    }

    fn paths_of(&self, id: &Id) -> BTreeSet<String> {
        let revisions = self.operations.iter().filter_map(|operation| operation.revision_of(id));
        let entries = revisions.flat_map(|revised| revised.before.iter().chain([&revised.after]));
        entries.flat_map(|entry| entry.files.keys().cloned()).collect()
    }

    fn leave_out(&mut self, id: &Id) {
        let paths = self.paths_of(id);
        self.operations.iter_mut().for_each(|operation| operation.leave_out(id, &paths));
        self.operations.retain(|operation| !operation.is_empty());
    }

    /// Rewrites the commits so that their result matches the edited files. False if that cannot be done.
    fn record(&mut self, entry: &Entry, published: Option<&Entry>) -> Result<bool> {
        let id = &entry.decision.id;
        let touches = |operation: &Operation| operation.revision_of(id).is_some();
        let Some(last) = self.operations.iter().rposition(touches) else { return Ok(true) };
        let commit = &self.operations[last].commit;
        let reviewer = Stamp::new(commit.time, &commit.author);
        let edited = match entry.breach {
            Some(_) => as_edited(self.repo(), &self.operations[last], entry, &reviewer)?,
            None => Some(entry.decision.clone()),
        };
        let Some(mut decision) = edited else { return Ok(false) };
        let answers_upstream = published.map(|entry| entry.decision.head_ids()).unwrap_or_default();
        if entry.breach.is_some() && !answers_upstream.iter().all(|id| knows(&decision, id)) {
            return Ok(false);
        }

        let reworded = self.answers_to_another_question(&decision);
        if entry.breach.is_none() && (reworded.is_empty() || !answers_upstream.is_empty()) {
            return Ok(true);
        }
        restate(&mut decision, &reworded, &reviewer);
        // Only a page can show a reworded question above an answer that is already published.
        decision.is_page |= !answers_upstream.is_empty() && !reworded.is_empty();

        let paths = self.paths_of(id);
        for operation in &mut self.operations[..last] {
            if operation.revision_of(id).is_some_and(|revised| revised.after.breach.is_some()) {
                operation.leave_out(id, &paths);
            } else if let Some(earlier) = operation.amend(id, &paths) {
                earlier.versions.retain(|id, _| decision.versions.contains_key(id));
                earlier.is_page &= decision.is_page;
                if answers_upstream.is_empty() && !earlier.versions.is_empty() {
                    earlier.question.clone_from(&decision.question);
                }
            }
        }
        if let Some(outcome) = self.operations[last].amend(id, &paths) {
            *outcome = decision;
        }
        Ok(true)
    }

    /// The versions that were written when the question had different wording or options than in `decision`.
    fn answers_to_another_question(&self, decision: &Decision) -> BTreeSet<Id> {
        let asks = |decision: &Decision| decision.question.as_ref()?.ids().next();
        self.operations
            .iter()
            .filter_map(|operation| operation.revision_of(&decision.id))
            .map(|revised| &revised.after.decision)
            .filter(|earlier| asks(earlier) != asks(decision))
            .flat_map(|earlier| earlier.versions.keys().cloned())
            .collect()
    }

    /// Writes the author into each new manual correction, since a squash would lose the commit's author.
    fn credit_corrections(&mut self, id: &Id, ours: Option<&Entry>) {
        let Some(ours) = ours else { return };
        let pushed: BTreeSet<_> = self.pushed.iter().map(Operation::key).collect();
        let mut credits = BTreeMap::new();
        for operation in &mut self.operations {
            let Some(revised) = operation.revision_of(id) else { continue };
            let commit = &operation.commit;
            for (version_id, version) in &revised.after.decision.versions {
                let is_new_correction = version.is_edit_by_hand()
                    && !version.supersedes.is_empty()
                    && !ours.decision.versions.contains_key(version_id);
                if !is_new_correction {
                    continue;
                }
                // `git commit --amend` keeps the original author, so credit such an edit to the committer.
                let decided = if pushed.contains(&operation.key()) {
                    BTreeSet::from([Stamp::new(commit.commit_time, &commit.committer)])
                } else {
                    version.decided.clone()
                };
                credits.entry(version_id.clone()).or_insert(decided);
            }
            if !credits.is_empty()
                && let Some(decision) = operation.amend(id, &BTreeSet::new())
            {
                for (version_id, version) in &mut decision.versions {
                    if let Some(decided) = credits.get(version_id) {
                        version.decided.clone_from(decided);
                    }
                }
            }
        }
    }
}

/// Each decision as the last of `operations` leaves it.
fn outcomes(operations: &[Operation]) -> BTreeMap<Id, Entry> {
    let revisions = operations.iter().flat_map(|operation| &operation.decisions);
    revisions.map(|revised| (revised.after.decision.id.clone(), revised.after.clone())).collect()
}

/// The decision that a held entry's files show, with the versions that the edit replaces.
fn as_edited(
    repo: &Repo,
    last: &Operation,
    held: &Entry,
    reviewer: &Stamp,
) -> Result<Option<Decision>> {
    let Some(shown) = last.without_history(repo, held)? else { return Ok(None) };
    let mut decision = shown.decision;
    let known = &held.decision;
    if decision.versions.is_empty() {
        return reopened(repo, decision, held);
    }
    let missing: Vec<Id> =
        known.head_ids().into_iter().filter(|id| !knows(&decision, id)).collect();
    let typed: Vec<Version> = decision
        .versions
        .extract_if(.., |id, _| !known.versions.contains_key(id))
        .map(|(_, version)| version)
        .collect();
    if shown.breach.is_some() || typed.is_empty() && !unsealed_texts(repo, held)?.is_empty() {
        return Ok(None);
    }
    for mut version in typed {
        version.supersedes.extend(missing.iter().cloned());
        version.decided = BTreeSet::from([reviewer.clone()]);
        decision.add(version);
    }
    for (id, version) in known.newest_first() {
        if knows(&decision, id) {
            decision.versions.insert(id.clone(), version.clone());
        }
    }
    Ok(Some(decision))
}

/// Reopens a question whose answer was replaced by a hedge or by `pending`. The old answer becomes a
/// suggestion.
fn reopened(repo: &Repo, mut decision: Decision, held: &Entry) -> Result<Option<Decision>> {
    decision.is_page = false;
    for (_, head) in held.decision.heads() {
        if let Some(text) = head.statement.position.clone() {
            decision
                .note(Note::Suggested, &Mention { text, citation: None, option: None }.render());
        }
    }
    for typed in unsealed_texts(repo, held)? {
        decision.note(Note::Remark, &text::one_line(&typed));
    }
    Ok(decision.question.is_some().then_some(decision))
}

/// The positions in an entry's files that this tool did not write.
fn unsealed_texts(repo: &Repo, entry: &Entry) -> Result<Vec<String>> {
    let mut texts = Vec::new();
    for (path, &blob) in &entry.files {
        let Ok(file) =
            repo.text(blob)?.and_then(|text| records::parse(path, &text, records::Format::NEWEST))
        else {
            continue;
        };
        let unsealed = file.versions.into_iter().filter(|written| !written.is_intact());
        texts.extend(unsealed.filter_map(|written| written.version.statement.position));
    }
    Ok(texts)
}

/// Records the answers again in the reviewer's name, since rewording a question changes what its answer
/// means.
fn restate(decision: &mut Decision, reworded: &BTreeSet<Id>, reviewer: &Stamp) {
    for id in decision.head_ids().intersection(reworded) {
        let Some(head) = decision.versions.get(id) else { continue };
        decision.add(Version {
            statement: head.statement.clone(),
            supersedes: BTreeSet::from([id.clone()]),
            decided: BTreeSet::from([reviewer.clone()]),
            reason: None,
        });
    }
}
