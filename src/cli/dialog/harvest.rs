//! The `harvest` command: offers a person the decisions found in past work. Enter alone records nothing.

use std::path::PathBuf;

use clap::Args;

use super::offer::{OfferOutcome, review};
use super::prompt::Prompt;
use crate::agents::harvest::{self, Harvested, Offers, Past};
use crate::base::text::{count, one_line};
use crate::base::{Error, Result};
use crate::cli::console::{Console, Exit};
use crate::deciding::Overheard;
use crate::knowledge::Knowledge;

#[derive(Args)]
pub struct HarvestArgs {
    /// Session transcripts, or folders of them [default: those of Claude Code, Codex and Gemini CLI]
    #[arg(value_name = "PATH")]
    paths: Vec<PathBuf>,
    /// List the newly found decisions, without saving anything
    #[arg(long)]
    dry_run: bool,
    /// Have the reader search the comments of this many recently merged pull requests instead [default: 30]
    #[arg(long, value_name = "COUNT", conflicts_with_all = ["paths", "no_reader"])]
    pulls: Option<Option<usize>>,
    /// Send nothing to the reader model, and collect only the answers given in agents' dialogs
    #[arg(long)]
    no_reader: bool,
}

const PULLS: usize = 30;

impl HarvestArgs {
    fn find(&self, console: &Console, knowledge: &Knowledge) -> Result<Vec<Harvested>> {
        let mut reader = if self.no_reader { None } else { knowledge.model()? };
        let read = Offers::load(knowledge.stores.repo())?.read;
        let past = match (self.pulls, &reader) {
            (Some(_), None) => {
                return Err(Error::refused("only a reader can find decisions in pull requests")
                    .hint("run `git oracle setup reader`"));
            }
            (Some(limit), _) => Past::of_pulls(knowledge, limit.unwrap_or(PULLS), &read)?,
            (None, _) => Past::of_sessions(knowledge, &self.paths, reader.as_ref().map(|_| &read))?,
        };
        if let Some((model, what)) = reader.as_ref().zip(past.what_would_be_sent()) {
            console.note(&format!(
                "The reader {} will be sent {what}. Likely credentials are masked.",
                model.name()
            ));
            if let Some(prompt) = Prompt::open("").ok().filter(|_| !console.is_json) {
                prompt.aside("Send them? y yes · n no")?;
                let is_declined = prompt.choose("yn")? == 'n';
                reader.take_if(|_| is_declined);
            }
        }
        let looked_at = past.what_was_read().to_owned();
        let found = harvest::harvest(knowledge, past, reader.as_ref(), self.dry_run)?;
        if found.is_empty() {
            console.note(&format!("Nothing new. Read {looked_at}."));
            if knowledge.model().is_ok_and(|model| model.is_none()) {
                console.note("hint: only a reader finds corrections, and answers given in prose; see `git oracle setup reader`");
            }
        }
        Ok(found)
    }

    pub fn run(&self, console: &Console) -> Result<Exit> {
        let knowledge = console.knowledge()?;
        let found = self.find(console, &knowledge)?;
        let mut offers = Offers::load(knowledge.stores.repo())?;
        let Some(prompt) = Prompt::open("").ok().filter(|_| !self.dry_run && !console.is_json)
        else {
            let lines = |one: &Harvested| {
                [
                    format!("{:>4}  {}", one.count, one.question),
                    format!("      {}", one_line(&one.reply)),
                ]
            };
            console.emit(&found[..], |all| all.iter().flat_map(lines).collect())?;
            if !self.dry_run && !offers.waiting.is_empty() {
                console.note(&format!(
                    "hint: to review {}, run `git oracle harvest` in a terminal",
                    count(offers.waiting.len(), "answer")
                ));
            }
            return Ok(Exit::Yes);
        };
        console.flush_warnings();
        for one in offers.waiting.clone() {
            let offer = Overheard {
                question: one.question.clone(),
                reply: one.reply.clone(),
                other_replies: one.other_replies.clone(),
                count: one.count,
                message: one.message.clone(),
                said_by: one.said_by.clone(),
                source: one.source.clone(),
                applies_to: one.applies_to.clone(),
                ..Overheard::default()
            };
            prompt.say("")?;
            match review(console, &prompt, &knowledge, &offer)? {
                OfferOutcome::Done => {
                    offers.waiting.retain(|other| *other != one);
                    offers.save(knowledge.stores.repo())?;
                }
                OfferOutcome::Later => {}
                OfferOutcome::Quit => break,
            }
        }
        prompt.say(&format!(
            "{} left to review. `git oracle sync` shares what you kept.",
            count(offers.waiting.len(), "answer")
        ))?;
        Ok(Exit::Yes)
    }
}
