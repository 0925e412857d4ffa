//! One pass of the bridge: collect questions, open issues, record replies, push them, and only then report
//! the outcomes in the issues.

use std::collections::BTreeSet;

use schemars::JsonSchema;
use serde::Serialize;

use super::finding::{self, Issues};
use super::lease::Lease;
use super::thread::{CommentMark, Thread};
use super::tracker::{Discussion, ForgeIssue, Tracker, TrackerAddress};
use super::{collect, markup, notices};
use crate::base::webhook::Webhook;
use crate::base::{Error, Result, text};
use crate::deciding::{self, Owners, Written};
use crate::knowledge::Knowledge;
use crate::sharing::{self, ChangedKind, SyncRequest, Synced};
use crate::store::records::{Id, Note};
use crate::store::{Entry, Marker, Snapshot, State};

#[derive(Debug, Default, Serialize, JsonSchema)]
pub struct Bridged {
    /// The questions that came from agents' branches.
    pub collected: Vec<String>,
    /// The URLs of the issues that were opened.
    pub opened: Vec<String>,
    pub closed: Vec<String>,
    /// The decisions that were written because of replies, including discarded questions.
    pub written: Vec<Written>,
    /// How many replies were refused, and so decided nothing.
    pub refused: usize,
    pub announced: usize,
}

pub(super) struct Pass<'a> {
    pub knowledge: &'a Knowledge<'a>,
    pub tracker: Tracker,
    pub lease: Lease<'a>,
    pub done: Bridged,
    issues: Issues,
    /// The issues that were read, each with its question.
    threads: Vec<(Id, Thread)>,
    pub untold: Vec<Untold>,
    /// The notes that `save_notes` will add to the questions.
    notes: Vec<(Id, Note, String)>,
    /// The first error of the pass. It does not stop other issues from being handled, or changes from being
    /// pushed.
    failure: Option<Error>,
}

/// A `/decide` comment whose decision is in the store, but which the bridge has not replied to yet.
pub(super) struct Untold {
    pub discussion: Discussion,
    pub comment: String,
    pub decision: Id,
    pub is_on_a_file: bool,
}

pub fn bridge(knowledge: &Knowledge) -> Result<Bridged> {
    let stores = &knowledge.stores;
    let store = &knowledge.stores.own;
    let remote = super::remote_of(stores)?;
    let tracker = Tracker::new(TrackerAddress::find(store)?);
    store.repo.identity()?.ok_or_else(Error::no_identity)?;
    let mut pass = Pass {
        knowledge,
        tracker,
        lease: Lease::take(
            sharing::transport_for(stores, store, &SyncRequest::default())?,
            remote,
        )?,
        done: Bridged::default(),
        issues: Issues::new(),
        threads: Vec::new(),
        untold: Vec::new(),
        notes: Vec::new(),
        failure: None,
    };
    pass.sync()?;
    pass.collect()?;
    pass.attempt(|pass| {
        pass.issues = finding::find(stores, &pass.tracker)?;
        pass.read_issues();
        pass.open_issues()
    });
    if pass.failure.is_none()
        && let Err(error) = pass.take_decisions()
    {
        // Only warn: a token that is limited to issues is still enough to handle the questions.
        stores.warnings.add(error.so("no `/decide` was looked for"));
    }
    pass.save_notes()?;
    pass.announce()?;
    let synced = pass.sync()?;
    pass.tell_issues(&synced)?;
    pass.failure.map_or(Ok(pass.done), Err)
}

impl Pass<'_> {
    pub fn attempt(&mut self, step: impl FnOnce(&mut Self) -> Result<()>) {
        let failure = step(self).err();
        self.failure = self.failure.take().or(failure);
    }

    fn sync(&self) -> Result<Synced> {
        self.lease.keep()?;
        let request = SyncRequest { never_carries: true, ..SyncRequest::default() };
        sharing::sync(&self.knowledge.stores, &request)
    }

    fn collect(&mut self) -> Result<()> {
        let stores = &self.knowledge.stores;
        let transport = sharing::transport_for(stores, &stores.own, &SyncRequest::default())?;
        self.done.collected = collect::collect(stores, &transport, super::remote_of(stores)?)?;
        Ok(())
    }

    fn pending(&self) -> Result<Vec<Entry>> {
        self.knowledge.stores.read(|snapshot| snapshot.in_states(&[State::Pending]))
    }

    pub fn is_pending(&self, id: &Id) -> Result<bool> {
        let entry = self.knowledge.stores.read(|snapshot| snapshot.get(id))?;
        Ok(entry.is_some_and(|entry| entry.state() == State::Pending))
    }

    /// The questions that are settled or changed here, and not yet on the team's branch.
    fn unmerged(&self) -> Result<BTreeSet<Id>> {
        let changes = sharing::diff(&self.knowledge.stores, None)?.decisions.into_iter();
        Ok(changes.filter(|one| one.kind != ChangedKind::Asked).map(|one| one.id).collect())
    }

    fn read_issues(&mut self) {
        let owners = Owners::load(&self.knowledge.stores);
        // Go round twice: a command in one issue may settle the question of another that was skipped as
        // unchanged.
        for _ in 0..2 {
            for (id, issues) in self.issues.clone() {
                for (index, issue) in issues.into_iter().enumerate() {
                    if self.threads.iter().all(|(_, read)| read.issue.number != issue.number) {
                        self.attempt(|pass| pass.read_issue(&id, issue, index == 0, &owners));
                    }
                }
            }
            if self.done.written.is_empty() || self.failure.is_some() {
                break;
            }
        }
    }

    fn read_issue(
        &mut self,
        id: &Id,
        issue: ForgeIssue,
        is_first: bool,
        owners: &Owners,
    ) -> Result<()> {
        let stores = &self.knowledge.stores;
        let entry = stores.read(|snapshot| snapshot.get(id))?;
        let mut unconfirmed = Vec::new();
        let mut heard = None;
        if let Some(entry) = entry.filter(|entry| is_first && entry.state() == State::Pending) {
            if entry.decision.notes(Note::Issue).ne([&*issue.url]) {
                self.notes.push((id.clone(), Note::Issue, issue.url.clone()));
            }
            let waiting = stores.read(|snapshot| deciding::waiting(snapshot, &entry, owners))?;
            unconfirmed = markup::unconfirmed(&waiting);
            unconfirmed.retain(|words| !issue.body.contains(words));
            let state = format!("{} {} {}", issue.comments, issue.updated, unconfirmed.len());
            let is_quiet = issue.comments == 0 && unconfirmed.is_empty();
            if issue.is_open
                && (is_quiet || entry.decision.notes(Note::Heard).any(|note| note == state))
            {
                return Ok(());
            }
            heard = Some(state);
        }
        let mut thread = Thread::read(&self.tracker, issue)?;
        self.follow_pull(id, &mut thread)?;
        let taken = self.take_commands(id, &mut thread);
        unconfirmed.retain(|words| !thread.shows(words));
        if !unconfirmed.is_empty() && self.is_pending(id)? {
            self.say(
                &mut thread,
                CommentMark::Remark("unconfirmed".into()),
                &unconfirmed.join("\n\n"),
            )?;
        }
        // The bridge's own comment changes the issue, so the next pass reads the issue once more.
        let heard = heard.filter(|_| {
            taken.is_ok() && thread.carried_out == 0 && thread.awaited_pull().is_none()
        });
        self.notes.extend(heard.map(|state| (id.clone(), Note::Heard, state)));
        self.threads.push((id.clone(), thread));
        taken
    }

    fn open_issues(&mut self) -> Result<()> {
        let stores = &self.knowledge.stores;
        let mut new = self.pending()?;
        new.retain(|entry| {
            entry.proposed.is_empty() && !self.issues.contains_key(&entry.decision.id)
        });
        if !new.is_empty() {
            self.tracker.check_own_rights()?;
        }
        let owners = Owners::load(stores);
        for entry in new {
            let waiting = stores.read(|snapshot| deciding::waiting(snapshot, &entry, &owners))?;
            let mut related = deciding::related_to(self.knowledge, &waiting)?;
            // Do not show another repository's decisions in this repository's issues.
            related.retain(|one| one.citation.marker().is_none_or(|marker| marker == Marker::Own));
            let handles = waiting
                .owners
                .iter()
                .filter(|owner| owner.starts_with('@') && !owner.starts_with("@@"));
            let (mut teams, users): (Vec<&str>, Vec<&str>) =
                handles.map(String::as_str).partition(|owner| owner.contains('/'));
            // An agent's `--to` must not notify a whole team.
            teams.retain(|_| entry.decision.notes(Note::To).next().is_none());
            let logins: Vec<&str> = users.iter().map(|user| &user[1..]).collect();
            let id = entry.decision.id;
            let title = markup::defused(waiting.question.as_deref().unwrap_or_default());
            self.lease.keep()?;
            let issue = self.tracker.open(
                &title,
                &markup::issue(&id, &waiting, &related, &teams),
                &logins,
            )?;
            self.notes.push((id, Note::Issue, issue.url.clone()));
            self.done.opened.push(issue.url);
        }
        Ok(())
    }

    fn save_notes(&self) -> Result<()> {
        self.knowledge.stores.write_as_agent(|transaction| {
            for (id, note, value) in &self.notes {
                if let Some(mut decision) = transaction.current(id)?.filter(|one| {
                    *note == Note::Issue || one.versions.is_empty() && one.closure.is_none()
                }) {
                    decision.set_note(*note, &text::one_line(value));
                    transaction.put(decision);
                }
            }
            transaction.describe("bridge", "queue", "note the issues");
            Ok(())
        })
    }

    fn announce(&mut self) -> Result<()> {
        let stores = &self.knowledge.stores;
        let webhook = Webhook::configured(|key| stores.repo().config(key));
        if let Some(webhook) = webhook.filter(|_| self.failure.is_none()) {
            self.lease.keep()?;
            let posted =
                notices::post(stores, &webhook).map_err(|error| stores.warnings.add(error));
            self.done.announced = posted.unwrap_or(0);
        }
        Ok(())
    }

    fn tell_issues(&mut self, synced: &Synced) -> Result<()> {
        let unmerged = self.unmerged()?;
        // A person who runs a pass may have answers of their own in the proposal.
        let has_reply = !self.untold.is_empty()
            || self.threads.iter().any(|(_, thread)| thread.carried_out > 0);
        let proposal = synced.proposal.as_ref().filter(|_| has_reply && !unmerged.is_empty());
        let mut pull = None;
        if let Some(proposal) = proposal {
            self.attempt(|pass| {
                let failed = |error: Error| {
                    error
                        .so(format_args!("no pull request was opened for {}", proposal.branch))
                        .hint("`git oracle bridge --check` names what is missing")
                };
                pull = Some(pass.tracker.pull_for(proposal).map_err(failed)?);
                Ok(())
            });
        }
        if let Some(fault) = synced.set_aside.first() {
            return Err(Error::failure(format!("a change was not delivered: {}", fault.message)));
        }
        self.tell_decisions(&unmerged, pull.as_ref());
        for (id, mut thread) in std::mem::take(&mut self.threads) {
            let first =
                self.issues[&id].first().filter(|first| first.number != thread.issue.number);
            let original = first.map(|first| first.url.clone());
            let joined_to = |snapshot: &Snapshot| {
                snapshot.get(&id)?.map(|entry| snapshot.unfolded(entry)).transpose()
            };
            let target = self.knowledge.stores.read(joined_to)?.map(|entry| entry.decision.id);
            let is_unmerged = [&id].into_iter().chain(&target).any(|id| unmerged.contains(id));
            self.attempt(|pass| match is_unmerged {
                true if proposal.is_some() => pass.tell_review(&mut thread, pull.as_ref()),
                true => Ok(()),
                false => pass.tell_outcome(&id, &mut thread, original.as_deref()),
            });
        }
        Ok(())
    }

    pub fn say(&self, thread: &mut Thread, mark: CommentMark, words: &str) -> Result<()> {
        self.lease.keep()?;
        thread.say(&self.tracker, mark, words)
    }
}
