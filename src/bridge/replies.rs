//! Carries out the commands in a question's issue.

use super::commands::{self, CitedInComment, CommentCommand};
use super::markup::{self, code};
use super::pass::Pass;
use super::thread::{CommentMark, Thread};
use super::tracker::{Comment, PullState};
use crate::base::git::Attendance;
use crate::base::{Error, Kind, Result};
use crate::deciding::{self, Correction, Terms, Written};
use crate::knowledge::{Knowledge, cited_sources};
use crate::sharing::{self, Action, SyncRequest};
use crate::store::records::{Id, Note, mail, reply};
use crate::store::{Commenter, Stores};

impl Pass<'_> {
    /// If the pull request that holds a reply was closed, takes the reply out of its proposal.
    pub(super) fn follow_pull(&self, id: &Id, thread: &mut Thread) -> Result<()> {
        let Some(number) = thread.awaited_pull() else { return Ok(()) };
        let pull = self.tracker.pull(number)?;
        let is_rejected = pull.state == PullState::Closed
            || !self.is_carried_out(id, thread.replied_up_to())? && self.is_pending(id)?;
        if is_rejected {
            self.withdraw(id)?;
            let words = format!(
                "The reply was not merged with {}, and so is not recorded. A new comment starts afresh.",
                pull.url
            );
            self.say(thread, CommentMark::Rejected { pull: number }, &words)?;
        }
        Ok(())
    }

    pub(super) fn withdraw(&self, id: &Id) -> Result<()> {
        let stores = &self.knowledge.stores;
        for name in stores.own.proposed()?.into_keys() {
            let action = Action::Reject { name, decision: id.clone() };
            self.lease.keep()?;
            sharing::sync(stores, &SyncRequest { action, ..SyncRequest::default() })?;
        }
        Ok(())
    }

    /// Carries out the commands that have had no reply. If a command fails through no fault of its own, that
    /// command and the later ones are left for the next pass.
    pub(super) fn take_commands(&mut self, id: &Id, thread: &mut Thread) -> Result<()> {
        for (comment, command) in thread.open_commands() {
            if !self.is_carried_out(id, comment.id)? {
                let outcome = match self.objection_to(&comment)? {
                    Some(why) => Err(Error::refused(why)),
                    None => {
                        let url = self.tracker.address_of_comment(&thread.issue, &comment);
                        self.acting_for(&comment, &url, |knowledge| {
                            self.write(knowledge, id, &command)
                        })?
                    }
                };
                match outcome {
                    Ok(written) => self.done.written.push(written),
                    Err(fault) => {
                        self.refuse(id, thread, &comment, &fault)?;
                        continue;
                    }
                }
            }
            thread.carried_out = comment.id;
        }
        Ok(())
    }

    /// A refusal is final, so that an old comment does not take effect when its author later gains write
    /// access.
    fn refuse(
        &mut self,
        id: &Id,
        thread: &mut Thread,
        comment: &Comment,
        fault: &Error,
    ) -> Result<()> {
        let who = code(&comment.author.login);
        let why = code(&fault.message);
        let next = match self.is_pending(id)? {
            true => "To try again, someone with write access must add a new comment",
            false => {
                "To change an answer, someone with write access can reply with `/correct <your words>`"
            }
        };
        let words = format!("The reply by {who} was not recorded: {why}. {next}.");
        self.done.refused += 1;
        self.say(thread, CommentMark::Refused { command: comment.id }, &words)
    }

    /// Whether the store has noted the comment, on this question or on the one that it was joined to.
    fn is_carried_out(&self, id: &Id, comment: u64) -> Result<bool> {
        let is_it = |url: &str| url.rsplit(['-', '_']).next() == Some(&comment.to_string());
        self.knowledge.stores.read(|snapshot| {
            let Some(entry) = snapshot.get(id)? else { return Ok(false) };
            let both = [entry.clone(), snapshot.unfolded(entry)?];
            Ok(both.iter().any(|one| one.decision.notes(Note::Comment).any(is_it)))
        })
    }

    pub(super) fn objection_to(&self, comment: &Comment) -> Result<Option<&'static str>> {
        Ok(if self.tracker.is_edited(comment)? {
            Some("it was edited")
        } else if comment.is_relayed || self.tracker.is_bot(&comment.author)? {
            Some("a program posted it")
        } else {
            (!self.tracker.may_write(&comment.author)?).then_some("its author has no write access")
        })
    }

    /// Runs `write` in the name of the comment's author. The inner error means that the command itself is at
    /// fault.
    pub(super) fn acting_for(
        &self,
        comment: &Comment,
        url: &str,
        write: impl FnOnce(&Knowledge) -> Result<Written>,
    ) -> Result<Result<Written>> {
        let mut stores = Stores::open(self.knowledge.stores.warnings, Attendance::Nobody)?;
        stores.acting_for = Some(Commenter {
            name: comment.author.login.clone(),
            email: self.tracker.address_of(&comment.author),
            comment: url.to_owned(),
        });
        let knowledge = Knowledge::of(stores);
        match write(&knowledge) {
            // If the store refuses every write, this command is not at fault.
            Err(error) if matches!(error.kind, Kind::Refused | Kind::Usage) => {
                knowledge.stores.check_writable().map(|()| Err(error))
            }
            written => written.map(Ok),
        }
    }

    fn write(&self, knowledge: &Knowledge, id: &Id, command: &CommentCommand) -> Result<Written> {
        let label = knowledge
            .stores
            .read(|snapshot| snapshot.label(&snapshot.resolve(id.as_str())?.decision))?;
        let name = &*format!("q-{label}");
        match command {
            CommentCommand::Misplaced => Err(commands::misplaced()),
            CommentCommand::Answer(words) => answer(knowledge, name, words),
            CommentCommand::Correct(words) => {
                let terms =
                    Terms { reason: Some("corrected in its issue".into()), ..Terms::default() };
                deciding::correct(
                    knowledge,
                    name,
                    &Correction { position: Some(words.clone()), terms },
                )
            }
            CommentCommand::Discard(words) => {
                let own = mail::without_tail(words).map(|(own, _)| own);
                let reason = own.as_deref().or(words.lines().next()).filter(|own| !own.is_empty());
                deciding::discard(&knowledge.stores, name, reason.unwrap_or("no longer needed"))
            }
            CommentCommand::Same(words) => {
                deciding::join(knowledge, name, &self.question_named(words)?)
            }
        }
    }

    /// Resolves the argument of `/same`, such as "#12", "as #12" or "q-font", to a question's id or name.
    fn question_named(&self, words: &str) -> Result<String> {
        let own = reply::own_words(words);
        let name = own.trim_start_matches("as ").trim_matches(['`', '.', ' ']);
        let Ok(number) = name.trim_start_matches('#').parse() else { return Ok(name.to_owned()) };
        let issue = self.tracker.issue(number)?;
        let id = issue.and_then(|issue| markup::question_in(&issue.body));
        id.map(|id| id.to_string())
            .ok_or_else(|| Error::refused(format!("issue {number} holds no question")))
    }
}

fn answer(knowledge: &Knowledge, name: &str, words: &str) -> Result<Written> {
    let asked = knowledge.stores.read(|snapshot| snapshot.resolve(name))?.decision;
    let cited =
        commands::cited_in(words).filter(|_| !asked.options().iter().any(|one| one == words));
    let Some(CitedInComment { citation, quote, is_certain }) = cited else {
        return deciding::answer(knowledge, name, words, &Terms::default());
    };
    if !is_certain {
        let sources = knowledge.read(|ladder| match cited_sources(ladder, &citation, &[]) {
            Err(error) if error.kind == Kind::Refused => Ok(Vec::new()),
            found => found,
        })?;
        match sources.first() {
            None => return deciding::answer(knowledge, name, words, &Terms::default()),
            // "Where do release notes go?" may be answered with a guide's path.
            Some(source) if source.artifact().is_some_and(|one| !one.genre.is_record()) => {
                let why = format!("it could be a path, or the citation {}", source.citation);
                return Err(Error::refused(why));
            }
            Some(_) => {}
        }
    }
    match quote {
        Some(quote) => deciding::link(knowledge, name, &citation, &quote),
        None => deciding::link_to_source(knowledge, name, &citation),
    }
}
