//! Carries out `/decide` in any issue or pull request, and replies once the decision has reached the remote.

use std::collections::BTreeSet;

use super::commands;
use super::markup::{self, code};
use super::pass::{Pass, Untold};
use super::tracker::{Discussion, Post, Pull, PullState};
use crate::base::{Error, Result, clock};
use crate::deciding::{self, Terms, Written};
use crate::knowledge::Knowledge;
use crate::store::records::{DecisionStanding, Id, Note};
use crate::store::{Entry, Snapshot};

/// Each pass reads the discussions that have changed within this many days.
const LOOK_BACK_DAYS: u32 = 7;

/// The hidden mark on the bridge's reply. It identifies the comment replied to, and the pull request that
/// holds the decision, if there is one.
fn mark(comment: &str, pull: Option<u64>) -> String {
    format!(
        "decide {}{}",
        Id::derive([comment]),
        pull.map(|number| format!(" {number}")).unwrap_or_default()
    )
}

impl Pass<'_> {
    pub(super) fn take_decisions(&mut self) -> Result<()> {
        let is_question = |body: &str| markup::question_in(body).is_some();
        for discussion in self.tracker.discussions_since(
            &clock::days_ago(LOOK_BACK_DAYS),
            "/decide",
            is_question,
        )? {
            self.attempt(|pass| pass.read_discussion(&discussion));
        }
        Ok(())
    }

    fn read_discussion(&mut self, discussion: &Discussion) -> Result<()> {
        let posts = self.tracker.posts(discussion)?;
        let mut marks = Vec::new();
        for Post { comment, .. } in &posts {
            if let Some(mark) =
                markup::mark_of(&comment.body).filter(|mark| mark.starts_with("decide "))
                && self.tracker.is_trusted(&comment.author)?
            {
                marks.push(mark);
            }
        }
        for post in &posts {
            let Some(words) = commands::decided_in(&post.comment.body) else { continue };
            let last = marks.iter().rev().find_map(|one| one.strip_prefix(&mark(&post.url, None)));
            match last.map(|pull| pull.trim().parse()) {
                None => self.decide(discussion, post, words)?,
                Some(Ok(pull)) => self.follow_proposal(discussion, post, pull)?,
                Some(Err(_)) => {}
            }
        }
        Ok(())
    }

    fn decide(
        &mut self,
        discussion: &Discussion,
        post: &Post,
        words: Result<String>,
    ) -> Result<()> {
        let decision = match self.made_by(post)? {
            Some(decision) => decision,
            None => {
                let outcome = match self.objection_to(&post.comment)? {
                    Some(why) => Err(Error::refused(why)),
                    None => self.acting_for(&post.comment, &post.url, |knowledge| {
                        record(knowledge, &words?, post)
                    })?,
                };
                match outcome {
                    Ok(written) => {
                        self.done.written.push(written.clone());
                        written.id
                    }
                    Err(fault) => return self.refuse_decision(discussion, post, &fault),
                }
            }
        };
        self.untold.push(Untold {
            discussion: discussion.clone(),
            comment: post.url.clone(),
            decision,
            is_on_a_file: !post.scope().is_empty(),
        });
        Ok(())
    }

    /// The decision already recorded from this comment, if any. An earlier pass may have died before it
    /// replied.
    fn made_by(&self, post: &Post) -> Result<Option<Id>> {
        let entries = self.knowledge.stores.read(|snapshot| snapshot.changed_since(0))?;
        let mut decisions = entries.into_iter().filter_map(|(_, entry)| Some(entry?.decision));
        Ok(decisions
            .find(|one| one.notes(Note::Comment).any(|url| url == post.url))
            .map(|one| one.id))
    }

    /// A refusal is final, so that an old comment does not take effect when its author later gains write
    /// access.
    fn refuse_decision(
        &mut self,
        discussion: &Discussion,
        post: &Post,
        fault: &Error,
    ) -> Result<()> {
        self.done.refused += 1;
        let who = code(&post.comment.author.login);
        let why = code(&without_words_of_bases(&fault.message));
        let words = format!(
            "The [decision]({}) by {who} was not recorded: {why}. To try again, someone with write access must add a new comment. \
             To change a decision that exists, use `git oracle teach`.",
            post.url
        );
        self.reply(discussion, &mark(&post.url, None), &words)
    }

    /// If the pull request that holds the decision was closed, takes the decision out of its proposal.
    fn follow_proposal(&self, discussion: &Discussion, post: &Post, number: u64) -> Result<()> {
        let pull = self.tracker.pull(number)?;
        if pull.state != PullState::Closed {
            return Ok(());
        }
        self.made_by(post)?.iter().try_for_each(|decision| self.withdraw(decision))?;
        let words = format!(
            "The [decision]({}) was not merged with {}, and so is not recorded.",
            post.url, pull.url
        );
        self.reply(discussion, &mark(&post.url, None), &words)
    }

    /// Replies to each recorded `/decide`. `pull` holds the `unmerged` decisions. If `pull` is `None`, a
    /// later pass replies to those.
    pub(super) fn tell_decisions(&mut self, unmerged: &BTreeSet<Id>, pull: Option<&Pull>) {
        for Untold { discussion, comment, decision, is_on_a_file } in
            std::mem::take(&mut self.untold)
        {
            let pull = pull.filter(|_| unmerged.contains(&decision));
            if pull.is_none() && unmerged.contains(&decision) {
                continue;
            }
            self.attempt(|pass| {
                let described = |snapshot: &Snapshot| {
                    snapshot
                        .get(&decision)?
                        .map(|entry| described(snapshot, &entry, is_on_a_file))
                        .transpose()
                };
                let mut parts = pass.knowledge.stores.read(described)?.unwrap_or_default();
                parts.extend(pull.map(|pull| {
                    format!("It waits in {}, and takes effect once that is merged.", pull.url)
                }));
                pass.reply(
                    &discussion,
                    &mark(&comment, pull.map(|pull| pull.number)),
                    &parts.join("\n\n"),
                )
            });
        }
    }

    fn reply(&self, discussion: &Discussion, mark: &str, words: &str) -> Result<()> {
        self.lease.keep()?;
        self.tracker.post(discussion, &markup::marked(mark, words))
    }
}

/// Records "Which time zone do we store? UTC." as a question and its answer, and other text as a statement.
fn record(knowledge: &Knowledge, words: &str, post: &Post) -> Result<Written> {
    let terms = Terms {
        applies_to: Some(post.scope()),
        source: Some(post.url.clone()),
        ..Terms::default()
    };
    match commands::with_question(words) {
        Some((question, position)) => deciding::record(knowledge, question, position, None, &terms),
        None if words.ends_with('?') => {
            Err(Error::refused("it is a question, with no answer after it"))
        }
        None => deciding::record_statement(knowledge, words, &terms),
    }
}

/// Removes a quote of a base store from a refusal, since not every reader of the discussion may read the
/// base.
fn without_words_of_bases(message: &str) -> String {
    match message.split_once(" — \"") {
        Some((opening, _)) if opening.contains(" (base") => opening.to_owned(),
        _ => message.to_owned(),
    }
}

fn described(snapshot: &Snapshot, entry: &Entry, is_on_a_file: bool) -> Result<Vec<String>> {
    let decision = &entry.decision;
    let name = snapshot.label(&entry.decision)?;
    let DecisionStanding::InForce(_, version) = decision.standing() else {
        return Ok(vec![format!("It was recorded as {}, which is not in force now.", code(&name))]);
    };
    let mut parts = Vec::from_iter(
        decision.wordings().next().map(|question| format!("**Question:** {}", code(question))),
    );
    parts.extend(markup::recorded(version));
    if is_on_a_file && !version.statement.applies_to.is_empty() {
        parts.push(format!("That is the folder of the file that the comment is on. To widen it, run `git oracle teach {name} --everywhere -m <reason>`."));
    }
    parts.push(format!("It is cited as {}.", code(&snapshot.citation(decision)?)));
    Ok(parts)
}
