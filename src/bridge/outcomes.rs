//! Comments on each issue with the outcome of its question, once that outcome has reached the remote.

use super::commands::{self, CommentCommand};
use super::markup::{self, code};
use super::pass::Pass;
use super::thread::{CommentMark, Thread};
use super::tracker::{Comment, Pull};
use crate::base::Result;
use crate::store::records::{DecisionStanding, Id, Note, Version, mail};
use crate::store::{Citation, Entry, Snapshot, State};

enum IssueOutcome {
    Open,
    Decided(Box<Version>, Citation),
    /// Any other outcome, with the comment that closes the issue.
    Settled(String),
}

impl Pass<'_> {
    /// Tells the issue that its reply waits in a proposal. `pull` is `None` if no pull request could be
    /// opened.
    pub(super) fn tell_review(&self, thread: &mut Thread, pull: Option<&Pull>) -> Result<()> {
        let up_to = thread.carried_out;
        let (mark, words) = match pull {
            Some(Pull { number, url, .. }) => (
                CommentMark::Proposed { up_to, pull: *number },
                format!("The reply waits in {url}, and takes effect once that is merged."),
            ),
            None => (
                CommentMark::Remark(format!("waiting {up_to}")),
                "The reply is kept on a branch, but no pull request could be opened for it yet. \
                 `git oracle bridge --check` says why."
                    .to_owned(),
            ),
        };
        if up_to == 0 || thread.has(&mark) { Ok(()) } else { self.say(thread, mark, &words) }
    }

    /// Posts the question's outcome, and closes or reopens its issue. If this issue is a duplicate,
    /// `original` is the URL of the question's first issue.
    pub(super) fn tell_outcome(
        &mut self,
        id: &Id,
        thread: &mut Thread,
        original: Option<&str>,
    ) -> Result<()> {
        let fate = self
            .knowledge
            .stores
            .read(|snapshot| snapshot.get(id)?.map(|entry| fate_of(snapshot, entry)).transpose())?;
        let (outcome, words) = match (fate, original) {
            (Some(IssueOutcome::Decided(version, citation)), _) => {
                let lacks_mail = thread
                    .comments
                    .iter()
                    .any(|one| one.id == thread.carried_out && came_by_mail(one));
                (version.id(), markup::decided(&version, &citation, lacks_mail))
            }
            (Some(IssueOutcome::Settled(words)), _) => (Id::derive([&words]), words),
            (_, Some(url)) => (Id::derive([url]), format!("This is a duplicate of {url}.")),
            (Some(IssueOutcome::Open), None) => return self.keep_open(thread),
            (None, None) => return Ok(()),
        };
        let is_news = thread.last_outcome().is_none_or(|last| last != outcome.as_str())
            || thread.carried_out > 0
            || thread.awaited_pull().is_some();
        if is_news {
            let up_to = thread.carried_out.max(thread.replied_up_to());
            self.say(thread, CommentMark::Closed { up_to, outcome: outcome.to_string() }, &words)?;
        }
        if thread.issue.is_open {
            self.tracker.set_open(thread.issue.number, false)?;
            self.done.closed.push(thread.issue.url.clone());
        }
        Ok(())
    }

    fn keep_open(&self, thread: &mut Thread) -> Result<()> {
        if thread.issue.is_open {
            return Ok(());
        }
        let words = "This question is still pending. To drop it, reply with `/discard <reason>`.";
        let mark = CommentMark::Remark(format!("reopened after {}", thread.issue.closed));
        if !thread.has(&mark) {
            self.say(thread, mark, words)?;
        }
        self.tracker.set_open(thread.issue.number, true)
    }
}

/// Whether the comment is an answer or a correction with a quoted email below it.
fn came_by_mail(comment: &Comment) -> bool {
    let Some(CommentCommand::Answer(words) | CommentCommand::Correct(words)) =
        commands::parse(&comment.body)
    else {
        return false;
    };
    mail::without_tail(&words).is_some_and(|(_, left_out)| left_out > 0)
}

fn fate_of(snapshot: &Snapshot, entry: Entry) -> Result<IssueOutcome> {
    let asked = entry.decision.id.clone();
    let entry = snapshot.unfolded(entry)?;
    let decision = &entry.decision;
    Ok(IssueOutcome::Settled(match (entry.state(), decision.standing()) {
        (State::Pending, _) if decision.id == asked => return Ok(IssueOutcome::Open),
        (State::Pending, _) => {
            let name = code(&format!("q-{}", decision.name()));
            let issue = decision.notes(Note::Issue).last().map(|url| format!(", in {url}"));
            format!("This is the same question as {name}{}.", issue.unwrap_or_default())
        }
        (State::Answered | State::Page, DecisionStanding::InForce(_, version)) => {
            return Ok(IssueOutcome::Decided(
                Box::new(version.clone()),
                snapshot.citation(decision)?,
            ));
        }
        (State::Discarded, DecisionStanding::Discarded(closure)) => {
            format!("Not kept as a decision: {}", code(&closure.reason))
        }
        (State::Conflict | State::Held, _) => {
            "Its answers need a person to settle them, in `git oracle inbox`.".to_owned()
        }
        (_, DecisionStanding::Retired(_)) => {
            "The decision was retired, and no longer binds.".to_owned()
        }
        _ => "This question was withdrawn.".to_owned(),
    }))
}
