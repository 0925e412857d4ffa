//! `harvest`: past answers, put to the person who gave them. Enter records nothing.

use std::path::PathBuf;

use clap::Args;

use super::offer::{Reviewed, review};
use super::prompt::Prompt;
use crate::agents::harvest::{self, Harvested, Offers};
use crate::base::Result;
use crate::base::text::{count, one_line};
use crate::cli::console::{Console, Exit};
use crate::deciding::Overheard;

#[derive(Args)]
pub struct HarvestArgs {
    /// Transcripts, or folders of them [default: those of Claude Code, Codex and Gemini CLI]
    #[arg(value_name = "PATH")]
    paths: Vec<PathBuf>,
    /// List what is new, and keep nothing
    #[arg(long)]
    dry_run: bool,
}

impl HarvestArgs {
    pub fn run(&self, console: &Console) -> Result<Exit> {
        let knowledge = console.knowledge()?;
        let found = harvest::harvest(&knowledge, &self.paths, self.dry_run)?;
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
                ..Overheard::default()
            };
            prompt.say("")?;
            match review(console, &prompt, &knowledge, &offer)? {
                Reviewed::Done => {
                    offers.waiting.retain(|other| *other != one);
                    offers.save(knowledge.stores.repo())?;
                }
                Reviewed::Later => {}
                Reviewed::Quit => break,
            }
        }
        prompt.say(&format!(
            "{} left to review. `git oracle sync` shares what you kept.",
            count(offers.waiting.len(), "answer")
        ))?;
        Ok(Exit::Yes)
    }
}
