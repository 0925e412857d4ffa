//! The `inbox` dialog: goes through the pending items. Each reply is committed at once, so stopping early
//! loses nothing.

use std::cell::Cell;
use std::collections::BTreeSet;

use super::confirm::confirm;
use super::menu::{Menu, MenuChoice, cited};
use super::offer::{OfferOutcome, review};
use super::prompt::Prompt;
use crate::base::text::count;
use crate::base::{Kind, Result};
use crate::cli::browse::said_lines;
use crate::cli::browse::waiting_title;
use crate::cli::console::{Console, Exit};
use crate::cli::written;
use crate::deciding::{
    self, Correction, LAPSE_DAYS, Overheard, Terms, Waiting, WaitingKind, Written,
};
use crate::knowledge::{Knowledge, Quoted};
use crate::sharing;
use crate::store::Citation;
use crate::store::records::reply::Reply;

pub struct Dialog<'d> {
    pub console: &'d Console,
    pub knowledge: &'d Knowledge<'d>,
    pub prompt: &'d Prompt,
    /// Whether the last reply took a single Enter. Most replies take two, so the person may press Enter again
    /// by habit, and that must not accept the next question's default.
    pub took_one_enter: Cell<bool>,
}

pub enum InboxStep {
    /// Go to the next item. Holds the person's reply, if they gave one.
    Next(Option<String>),
    Again,
    Quit,
}

pub fn inbox(console: &Console, syncs: bool) -> Result<Exit> {
    let knowledge = console.knowledge()?;
    let prompt = Prompt::open(
        "list the questions with `git oracle pending`, and use `git oracle answer <slug> <text>`",
    )?;
    let dialog =
        Dialog { console, knowledge: &knowledge, prompt: &prompt, took_one_enter: Cell::default() };
    let mut seen = BTreeSet::new();
    loop {
        let mut left: Vec<_> = deciding::pending_for_user(&knowledge.stores)?
            .into_iter()
            .map(|(_, one)| one)
            .collect();
        left.retain(|waiting| !seen.contains(&waiting.id));
        let Some(waiting) = left.first() else {
            if dialog.offer_rules()? {
                dialog.offer_overheard()?;
            }
            break;
        };
        prompt.say("")?;
        prompt.aside(&format!(
            "[{}/{}] {}",
            seen.len() + 1,
            seen.len() + left.len(),
            waiting_title(waiting)
        ))?;
        let actions = [('s', "skip"), ('d', "discard"), ('o', "discard old ones"), ('q', "quit")];
        match dialog.put(waiting, &actions)? {
            InboxStep::Next(_) => drop(seen.insert(waiting.id.clone())),
            InboxStep::Again => {}
            InboxStep::Quit => break,
        }
    }
    let (calls, questions): (Vec<_>, Vec<_>) = deciding::pending(&knowledge.stores)?
        .into_iter()
        .partition(|waiting| waiting.call.is_some());
    prompt.say(&match (count(questions.len(), "question"), calls.len()) {
        (_, 0) if questions.is_empty() => "Nothing is pending.".to_owned(),
        (questions, 0) => format!("{questions} still pending."),
        (questions, calls) => format!("{questions} and {} still pending.", count(calls, "call")),
    })?;
    if let unkept @ 1.. = Overheard::all(knowledge.stores.repo()).len() {
        prompt.say(&format!(
            "Left in this clone: {} from agents' dialogs. Each lapses after {LAPSE_DAYS} days.",
            count(unkept, "answer")
        ))?;
    }
    if let unshared @ 1.. = knowledge.stores.read(sharing::unsynced)?
        && !syncs
    {
        prompt.say(&format!(
            "Not shared yet: {}. Run `git oracle sync`.",
            count(unshared, "change")
        ))?;
    }
    Ok(Exit::Yes)
}

/// Adds the passage's heading to its citation, because a quote such as "90 days" means nothing alone.
fn with_heading(Quoted { citation, headings, .. }: &Quoted) -> String {
    headings.first().map_or(citation.to_string(), |heading| format!("{citation} ({heading})"))
}

impl Dialog<'_> {
    /// Shows one waiting item to the person. If the reply is rejected, for example because someone else has
    /// just answered, the error is shown and the dialog continues.
    pub fn put(&self, waiting: &Waiting, actions: &[(char, &str)]) -> Result<InboxStep> {
        self.console.flush_warnings();
        let step = match &waiting.call {
            Some(call) => self.put_call(waiting, call),
            None => self.put_question(waiting, actions),
        };
        match step {
            Err(error) if matches!(error.kind, Kind::Refused | Kind::Usage) => {
                self.console.error(&error);
                Ok(InboxStep::Again)
            }
            step => step,
        }
    }

    fn offer_overheard(&self) -> Result<()> {
        let repo = self.knowledge.stores.repo();
        let all = Overheard::all(repo);
        for (number, one) in (1..).zip(&all) {
            self.prompt.say("")?;
            let title =
                format!("[{number}/{}] said to an agent on {}, and not shared", all.len(), one.day);
            self.prompt.aside(&title)?;
            match review(self.console, self.prompt, self.knowledge, one)? {
                OfferOutcome::Done => one.forget(repo)?,
                OfferOutcome::Later => {}
                OfferOutcome::Quit => break,
            }
        }
        Ok(())
    }

    fn put_question(&self, waiting: &Waiting, actions: &[(char, &str)]) -> Result<InboxStep> {
        self.prompt.title(waiting.question.as_ref().unwrap_or(&waiting.name))?;
        if !waiting.paths.is_empty() {
            self.prompt.hang("In: ", &waiting.paths.join(", "))?;
        }
        waiting.topic.iter().try_for_each(|topic| self.prompt.hang("Topic: ", topic))?;
        if let Some(reason) = &waiting.reason {
            let is_conflict = waiting.kind == WaitingKind::Conflict;
            self.prompt.hang(if is_conflict { "Conflict: " } else { "Open again: " }, reason)?;
        }
        said_lines(waiting).iter().try_for_each(|line| self.prompt.say(line))?;
        self.prompt.say("")?;
        let actions: Vec<_> =
            actions.iter().copied().filter(|(key, _)| *key != 'd' || !waiting.is_decided).collect();
        let mut menu = self.menu(waiting)?;
        if self.took_one_enter.take() {
            menu.drop_default();
        }
        let choice = menu.run(self.prompt, &actions)?;
        self.took_one_enter
            .set(matches!(choice, MenuChoice::Confirmation(_) | MenuChoice::Passage { .. }));
        self.act(waiting, choice)
    }

    fn menu(&self, waiting: &Waiting) -> Result<Menu> {
        let mut menu = Menu::default();
        if waiting.kind == WaitingKind::Conflict {
            for side in &waiting.sides {
                match &side.position {
                    Some(position) => {
                        menu.add(cited("Keep", &side.source, position), MenuChoice::words(position))
                    }
                    None => menu
                        .add(format!("Retire it, as on {}", side.source), MenuChoice::Retirement),
                }
            }
            return Ok(menu);
        }
        let passage = |citation: &Citation, quote: &str| MenuChoice::Passage {
            citation: citation.to_owned(),
            quote: quote.to_owned(),
        };
        for suggestion in &waiting.suggestions {
            match &suggestion.citation {
                Some(citation) => menu.recommend(
                    cited("Confirm an agent's reading of", citation, &suggestion.text),
                    passage(citation, &suggestion.text),
                ),
                None => menu.recommend(
                    format!("Confirm \"{}\" for the whole team", suggestion.text),
                    MenuChoice::Confirmation(suggestion.text.clone()),
                ),
            }
        }
        menu.add_options(
            &waiting.options,
            waiting.recommendation.as_ref().filter(|_| waiting.proposed.is_empty()),
        );
        if let Some(earlier) = &waiting.earlier {
            menu.add(format!("As before: \"{earlier}\""), MenuChoice::words(earlier));
        }
        if waiting.is_decided {
            menu.add("Retire it".to_owned(), MenuChoice::Retirement);
            return Ok(menu);
        }
        for related in deciding::related_to(self.knowledge, waiting)? {
            if waiting
                .suggestions
                .iter()
                .all(|suggestion| suggestion.citation.as_ref() != Some(&related.citation))
            {
                menu.add(
                    cited("It is settled by", &with_heading(&related), &related.quote),
                    passage(&related.citation, &related.quote),
                );
            }
        }
        Ok(menu)
    }

    fn act(&self, waiting: &Waiting, choice: MenuChoice) -> Result<InboxStep> {
        let knowledge = self.knowledge;
        let name = waiting.name.as_str();
        let why = if waiting.kind == WaitingKind::Conflict {
            "settles a conflict"
        } else {
            "decided again"
        };
        match choice {
            MenuChoice::Reply(reply)
                if waiting.kind == WaitingKind::Conflict || waiting.is_decided =>
            {
                self.prompt.hang("Reply: ", &reply.position)?;
                let reason = self.reason(reply.reason.as_deref().unwrap_or(why))?;
                let terms = Terms {
                    reason: Some(reason),
                    until: Terms::default().with_reply(&reply)?.until,
                    why: reply.reason.clone(),
                    is_literal: true,
                    ..Terms::default()
                };
                let correction = Correction { position: Some(reply.position), terms };
                self.tell("Settled", &deciding::correct(knowledge, name, &correction)?)
            }
            MenuChoice::Reply(reply) => {
                let position = confirm(
                    self.prompt,
                    knowledge,
                    name,
                    reply,
                    Terms::default(),
                    &waiting.proposed_applies_to,
                )?;
                Ok(position.map_or(InboxStep::Again, |position| InboxStep::Next(Some(position))))
            }
            MenuChoice::Passage { citation, quote } => {
                // Ask for confirmation: the person may have typed this choice's number as the answer itself.
                if waiting.suggestions.iter().all(|one| one.citation.as_ref() != Some(&citation)) {
                    self.prompt.hang("Settled by: ", &cited("", &citation, &quote))?;
                    self.prompt
                        .aside("Enter records that · u undo (for the number 3 itself, type =3)")?;
                    if self.prompt.choose("\nu")? == 'u' {
                        return Ok(InboxStep::Again);
                    }
                }
                self.tell("Settled by", &deciding::link(knowledge, name, &citation, &quote)?)
            }
            MenuChoice::Confirmation(words) => {
                let reply = Reply::as_typed(&words);
                self.tell(
                    "Answered",
                    &deciding::answer_with(knowledge, name, &reply, &Terms::default())?,
                )
            }
            MenuChoice::Retirement => self.tell(
                "Retired",
                &deciding::retire(&knowledge.stores, &[name.to_owned()], &self.reason(why)?)?[0],
            ),
            MenuChoice::Action('d') => self.tell(
                "Discarded",
                &deciding::discard(&knowledge.stores, name, &self.reason("no longer needed")?)?,
            ),
            MenuChoice::Action('o') => self.discard_old().map(|()| InboxStep::Again),
            MenuChoice::Action('q') => Ok(InboxStep::Quit),
            MenuChoice::Action(_) => Ok(InboxStep::Next(None)),
        }
    }

    fn tell(&self, verb: &str, written: &Written) -> Result<InboxStep> {
        written::lines(verb, written).iter().try_for_each(|line| self.prompt.say(line))?;
        Ok(InboxStep::Next(written.position.clone()))
    }

    fn reason(&self, default: &str) -> Result<String> {
        let typed = self.prompt.line(&format!("Why? [{default}]"))?;
        Ok(if typed.is_empty() { default.to_owned() } else { typed })
    }

    fn discard_old(&self) -> Result<()> {
        let Ok(days) = self.prompt.line("Discard questions at least how many days old?")?.parse()
        else {
            return self.prompt.say("That is not a number of days, so nothing was discarded.");
        };
        let names = deciding::pending_for(&self.knowledge.stores, days)?;
        if names.is_empty() {
            return self.prompt.say("No question is that old.");
        }
        self.prompt.say(&format!("Discard {}? y yes · n no", names.join(", ")))?;
        if self.prompt.choose("\nyn")? == 'y' {
            let discarded = deciding::discard_all(
                &self.knowledge.stores,
                &names,
                &format!("pending for {} or more", count(days as usize, "day")),
            )?;
            self.prompt.say(&format!("Discarded {}", count(discarded.len(), "question")))?;
        }
        Ok(())
    }
}
