//! One pass: collect, open issues, take replies, deliver them, and only then close their issues.

use std::collections::BTreeMap;

use schemars::JsonSchema;
use serde::Serialize;

use super::commands::{self, Command};
use super::issues::{Comment, Issue, Tracker};
use super::lease::Lease;
use super::markup::{self, code};
use super::target::Target;
use super::{collect, notices};
use crate::base::git::Attendance;
use crate::base::webhook::Webhook;
use crate::base::{Error, Kind, Result, clock, text};
use crate::deciding::{self, Owners, Terms, Written};
use crate::knowledge::Knowledge;
use crate::sharing::{self, SyncRequest, Synced};
use crate::store::records::{DecisionStanding, Id, Note, Version, mail};
use crate::store::{Citation, Entry, Marker, Snapshot, State, Stores};

#[derive(Debug, Default, Serialize, JsonSchema)]
pub struct Bridged {
    /// The questions that came from agents' branches.
    pub collected: Vec<String>,
    /// The addresses of issues.
    pub opened: Vec<String>,
    pub closed: Vec<String>,
    /// What replies have answered or discarded.
    pub written: Vec<Written>,
    /// How many replies decided nothing, and how many questions were posted to the webhook.
    pub refused: usize,
    pub announced: usize,
}

struct Pass<'a> {
    knowledge: &'a Knowledge<'a>,
    tracker: Tracker,
    lease: Lease<'a>,
    /// Each question's issues, oldest first. More than one only where two passes have raced.
    issues: BTreeMap<Id, Vec<Issue>>,
    /// What is to be noted on the questions that stay pending.
    notes: Vec<(Id, Note, String)>,
    done: Bridged,
}

pub fn bridge(knowledge: &Knowledge) -> Result<Bridged> {
    let (stores, store) = (&knowledge.stores, &knowledge.stores.own);
    let no_remote = || {
        Error::refused("this repository has no remote")
            .hint("add one with `git remote add origin <url>`")
    };
    let remote = store.remote.as_deref().ok_or_else(no_remote)?;
    store.repo.identity()?.ok_or_else(Error::no_identity)?;
    let (tracker, transport) = (Tracker::new(Target::find(store)?), || {
        sharing::transport_for(stores, store, &SyncRequest::default())
    });
    let lease = Lease::take(transport()?, remote)?;
    let mut pass = Pass {
        knowledge,
        tracker,
        lease,
        issues: BTreeMap::new(),
        notes: Vec::new(),
        done: Bridged::default(),
    };

    pass.sync()?;
    pass.done.collected = collect::collect(stores, &transport()?, remote)?;
    // What was heard before a failure is delivered all the same.
    let heard =
        pass.find_issues().and_then(|()| pass.take_replies()).and_then(|()| pass.open_issues());
    pass.save_notes()?;
    if let Some(webhook) =
        Webhook::configured(|key| store.repo.config(key)).filter(|_| heard.is_ok())
    {
        pass.lease.keep()?;
        pass.done.announced = notices::post(stores, &webhook)
            .map_err(|error| stores.warnings.add(error))
            .unwrap_or(0);
    }
    let synced = pass.sync()?;
    heard?;
    if let Some(proposed) = synced.proposal.filter(|proposed| proposed.needs_review) {
        let opened = pass.tracker.open_pull_request(
            &proposed,
            "Answers from the issues",
            "`git oracle diff` shows them word by word.",
        );
        opened.err().into_iter().for_each(|error| {
            stores
                .warnings
                .add(error.so(format_args!("no pull request was opened for {}", proposed.branch)))
        });
    }
    pass.close_issues()?;
    Ok(pass.done)
}

impl Pass<'_> {
    fn sync(&self) -> Result<Synced> {
        self.lease.keep()?;
        sharing::sync(
            &self.knowledge.stores,
            &SyncRequest { never_carries: true, ..SyncRequest::default() },
        )
    }

    fn pending(&self) -> Result<Vec<Entry>> {
        self.knowledge.stores.read(|snapshot| snapshot.in_states(&[State::Pending]))
    }

    /// A pending question's issue may have been closed, or have lost its label.
    fn find_issues(&mut self) -> Result<()> {
        self.take_in(self.tracker.open_issues()?)?;
        let mut unknown = Vec::new();
        for Entry { decision, .. } in self.pending()? {
            let noted = decision
                .notes(Note::Issue)
                .filter_map(|url| url.rsplit('/').next()?.parse().ok())
                .max();
            if let Some(number) = noted.filter(|_| !self.issues.contains_key(&decision.id)) {
                self.take_in(Vec::from_iter(self.tracker.issue(number)?))?;
            }
            if !self.issues.contains_key(&decision.id) {
                unknown.push(decision);
            }
        }
        let ages = unknown
            .iter()
            .filter_map(|decision| clock::days_since(&decision.question.as_ref()?.asked.date));
        if let Some(days) = ages.max() {
            let mut closed =
                self.tracker.closed_since(&clock::days_ago(days.clamp(0, 3650) as u32 + 1))?;
            closed.retain(|issue| {
                unknown
                    .iter()
                    .any(|decision| markup::mark_of(&issue.body) == Some(decision.id.as_str()))
            });
            self.take_in(closed)?;
        }
        Ok(())
    }

    fn take_in(&mut self, found: Vec<Issue>) -> Result<()> {
        for issue in found {
            if let Some(id) = markup::mark_of(&issue.body).and_then(Id::parse)
                && self.tracker.is_trusted(&issue.author)?
            {
                let all = self.issues.entry(id).or_default();
                all.push(issue);
                all.sort_by_key(|issue| issue.number);
                all.dedup_by_key(|issue| issue.number);
            }
        }
        Ok(())
    }

    fn take_replies(&mut self) -> Result<()> {
        for Entry { decision, proposed, .. } in self.pending()? {
            for (index, issue) in
                self.issues.get(&decision.id).cloned().unwrap_or_default().into_iter().enumerate()
            {
                if index == 0 && decision.notes(Note::Issue).ne([&*issue.url]) {
                    self.notes.push((decision.id.clone(), Note::Issue, issue.url.clone()));
                }
                let is_heard = issue.comments == 0
                    || decision.notes(Note::Heard).any(|note| note == state_of(&issue));
                if proposed.is_empty()
                    && !(is_heard && issue.is_open)
                    && self.hear(&decision.id, issue)?
                {
                    break;
                }
            }
        }
        Ok(())
    }

    /// Returns whether a reply has settled the question.
    fn hear(&mut self, id: &Id, issue: Issue) -> Result<bool> {
        let (comments, mut has_written) = (self.tracker.comments(issue.number)?, false);
        for comment in &comments {
            let Some(command) = commands::parse(&comment.body) else { continue };
            let mark = format!("refused {}", comment.id);
            // A refusal is final, so that nobody's old comment comes to count when they gain access.
            if self.has_said(&comments, &mark)? {
                continue;
            }
            match self.obey(id, comment, &command) {
                Ok(written) => {
                    self.done.written.push(written);
                    return Ok(true);
                }
                Err(error) if matches!(error.kind, Kind::Refused | Kind::Usage) => {
                    let (who, why) = (code(&comment.author.login), code(&error.message));
                    self.say(&issue, &mark, &format!("The reply by {who} was not recorded: {why}. It takes a new comment, with the answer in full, by a person with write access."))?;
                    (self.done.refused, has_written) = (self.done.refused + 1, true);
                }
                Err(error) => return Err(error),
            }
        }
        if !issue.is_open {
            self.say(
                &issue,
                "reopened",
                "This question is still pending. To drop it, reply with `/discard <reason>`.",
            )?;
            self.tracker.set_open(issue.number, true)?;
        }
        // Our own comment changes the issue, and someone's may have come beside it.
        match if has_written || !issue.is_open { self.tracker.issue(issue.number)? } else { None } {
            Some(now) if now.is_open && now.comments > comments.len() as u64 => {
                return self.hear(id, now);
            }
            _ => self.notes.push((id.clone(), Note::Heard, state_of(&issue))),
        }
        Ok(false)
    }

    fn obey(&self, id: &Id, comment: &Comment, command: &Command) -> Result<Written> {
        let author = &comment.author;
        // Not to know is no reason to refuse for good.
        let unknown = |error| Error { kind: Kind::Failure, ..error };
        if comment.is_edited {
            return Err(Error::refused("it was edited"));
        } else if comment.is_relayed || self.tracker.is_bot(author).map_err(unknown)? {
            return Err(Error::refused("a program posted it"));
        } else if !self.tracker.may_write(author).map_err(unknown)? {
            return Err(Error::refused("its author has no write access"));
        }
        let mut stores = Stores::open(self.knowledge.stores.warnings, Attendance::Nobody)?;
        stores.acting_for = Some((author.login.clone(), self.tracker.address_of(author)));
        match command {
            Command::Answer(reply) => {
                deciding::answer(&Knowledge::of(stores), id.as_str(), reply, &Terms::default())
            }
            Command::Discard(words) => {
                let own = mail::without_tail(words).map(|(own, _)| own);
                let reason = own.as_deref().or(words.lines().next()).filter(|own| !own.is_empty());
                deciding::discard(&stores, id.as_str(), reason.unwrap_or("no longer needed"))
            }
        }
    }

    fn open_issues(&mut self) -> Result<()> {
        let (stores, mut new) = (&self.knowledge.stores, self.pending()?);
        new.retain(|entry| {
            entry.proposed.is_empty() && !self.issues.contains_key(&entry.decision.id)
        });
        let owners = Owners::load(stores);
        for entry in new {
            let waiting = stores.read(|snapshot| deciding::waiting(snapshot, &entry, &owners))?;
            let mut related = deciding::related_to(self.knowledge, &waiting)?;
            // Another repository's decisions are not this one's to show.
            related.retain(|one| one.citation.marker().is_none_or(|marker| marker == Marker::Own));
            let handles = waiting
                .owners
                .iter()
                .filter(|owner| owner.starts_with('@') && !owner.starts_with("@@"));
            let (mut teams, users): (Vec<&str>, Vec<&str>) =
                handles.map(String::as_str).partition(|owner| owner.contains('/'));
            // An agent's `--to` may not page a whole team.
            teams.retain(|_| entry.decision.notes(Note::To).next().is_none());
            let logins: Vec<&str> = users.iter().map(|user| &user[1..]).collect();
            let (id, title) = (
                entry.decision.id,
                markup::defused(waiting.question.as_deref().unwrap_or_default()),
            );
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
                if let Some(mut decision) = transaction
                    .current(id)?
                    .filter(|decision| decision.versions.is_empty() && decision.closure.is_none())
                {
                    decision.set_note(*note, &text::one_line(value));
                    transaction.put(decision);
                }
            }
            transaction.describe("bridge", "queue", "note the issues");
            Ok(())
        })
    }

    fn close_issues(&mut self) -> Result<()> {
        for (id, issues) in std::mem::take(&mut self.issues) {
            let fate = self.knowledge.stores.read(|snapshot| {
                snapshot.get(&id)?.map(|entry| fate_of(snapshot, entry)).transpose()
            })?;
            for (index, issue) in issues.iter().enumerate() {
                let comments = || match issue.comments {
                    0 => Ok(Vec::new()),
                    _ => self.tracker.comments(issue.number),
                };
                let (mark, words) = match &fate {
                    Some(Fate::Decided(version, citation)) => {
                        let lacks_mail = comments()?.iter().any(|one| came_by_mail(one, version));
                        ("closed", markup::decided(version, citation, lacks_mail))
                    }
                    Some(Fate::Settled(words)) => ("closed", words.clone()),
                    _ if index > 0 => {
                        ("closed", format!("This is a duplicate of {}.", issues[0].url))
                    }
                    Some(Fate::InReview)
                        if self.done.written.iter().any(|written| written.id == id) =>
                    {
                        (
                            "proposed",
                            "The answer is in a pull request, and binds once that is merged."
                                .to_owned(),
                        )
                    }
                    _ => continue,
                };
                if !self.has_said(&comments()?, mark)? {
                    self.say(issue, mark, &words)?;
                }
                if mark == "closed" && issue.is_open {
                    self.tracker.set_open(issue.number, false)?;
                    self.done.closed.push(issue.url.clone());
                }
            }
        }
        Ok(())
    }

    fn has_said(&self, comments: &[Comment], mark: &str) -> Result<bool> {
        let mut said =
            comments.iter().filter(|comment| markup::mark_of(&comment.body) == Some(mark));
        said.try_fold(
            false,
            |found, comment| Ok(found || self.tracker.is_trusted(&comment.author)?),
        )
    }

    fn say(&self, issue: &Issue, mark: &str, words: &str) -> Result<()> {
        self.lease.keep()?;
        self.tracker.comment(issue.number, &markup::marked(mark, words))
    }
}

/// Whether this is an answer with a quoted mail below it, by the person who decided.
fn came_by_mail(comment: &Comment, version: &Version) -> bool {
    let Some(Command::Answer(words)) = commands::parse(&comment.body) else { return false };
    let author = format!("{} <", comment.author.login);
    version.decided.iter().any(|stamp| stamp.who.starts_with(&author))
        && mail::without_tail(&words).is_some_and(|(_, left_out)| left_out > 0)
}

/// It changes with each comment.
fn state_of(issue: &Issue) -> String {
    format!("{} {}", issue.comments, issue.updated)
}

enum Fate {
    Open,
    InReview,
    Decided(Box<Version>, Citation),
    /// With the words that close its issue.
    Settled(String),
}

fn fate_of(snapshot: &Snapshot, entry: Entry) -> Result<Fate> {
    let (asked, entry) = (entry.decision.id.clone(), snapshot.unfolded(entry)?);
    let decision = &entry.decision;
    Ok(Fate::Settled(match (entry.state(), decision.standing()) {
        (State::Pending, _) if decision.id == asked => return Ok(Fate::Open),
        (State::Pending, _) => {
            format!("This is the same question as {}.", code(&format!("q-{}", decision.name())))
        }
        _ if !entry.unpublished.is_empty() => return Ok(Fate::InReview),
        (State::Answered | State::Page, DecisionStanding::InForce(_, version)) => {
            return Ok(Fate::Decided(Box::new(version.clone()), snapshot.citation(decision)?));
        }
        (State::Discarded, DecisionStanding::Discarded(closure)) => {
            format!("Not kept as a decision: {}", code(&closure.reason))
        }
        (State::Conflict | State::Held, _) => {
            "Its answers need a person to settle them, in `git oracle inbox`.".to_owned()
        }
        _ => "This question was withdrawn.".to_owned(),
    }))
}
