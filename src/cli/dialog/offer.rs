//! Asks a person whether to keep something that they said to an agent as a decision for the team. Enter alone
//! records nothing.

use super::prompt::Prompt;
use crate::base::text::{abridge, count};
use crate::base::{Kind, Result};
use crate::cli::console::Console;
use crate::cli::written;
use crate::deciding::{Overheard, Terms};
use crate::knowledge::Knowledge;
use crate::store::records::Authority;

const MESSAGE_WIDTH: usize = 600;

#[derive(PartialEq)]
pub enum OfferOutcome {
    /// The offer was recorded or dropped, and is not shown again.
    Done,
    Later,
    Quit,
}

/// If recording is rejected, for example because the offer contradicts a decision in force, the error is
/// shown and the offer is made again.
pub fn review(
    console: &Console,
    prompt: &Prompt,
    knowledge: &Knowledge,
    offer: &Overheard,
) -> Result<OfferOutcome> {
    loop {
        let reviewed = review_once(prompt, knowledge, offer);
        console.flush_warnings();
        match reviewed {
            Err(error) if matches!(error.kind, Kind::Refused | Kind::Usage) => {
                console.error(&error);
            }
            reviewed => return reviewed,
        }
    }
}

fn review_once(prompt: &Prompt, knowledge: &Knowledge, offer: &Overheard) -> Result<OfferOutcome> {
    let mut offer = offer.clone();
    loop {
        prompt.title(&offer.question)?;
        offer.context.iter().try_for_each(|context| prompt.hang("Context: ", context))?;
        let times = count(offer.count, "time");
        let speaker = match &offer.said_by {
            Some(who) => format!("{who} said: "),
            None if offer.is_unverified => "The agent says that you said: ".to_owned(),
            None => "You said: ".to_owned(),
        };
        let how = if offer.source.is_some() { "it came up" } else { "asked" };
        prompt.hang(&speaker, &format!("{} ({how} {times})", offer.reply))?;
        if let Some(message) = offer.message.as_ref().filter(|whole| whole.trim() != offer.reply) {
            prompt.hang("In the message: ", &abridge(message, MESSAGE_WIDTH))?;
        }
        offer.source.iter().try_for_each(|source| prompt.hang("Source: ", source))?;
        offer.applies_to.iter().try_for_each(|glob| prompt.hang("Applies to: ", glob))?;
        offer.why.iter().try_for_each(|why| prompt.hang("Why: ", why))?;
        offer.other_replies.iter().try_for_each(|other| prompt.hang("And once: ", other))?;
        offer.overrules.iter().try_for_each(|advice| prompt.hang("It would overrule: ", advice))?;
        prompt.aside(
            "y keep for the team · a keep as advisory · r reword · n drop · Enter later · q quit",
        )?;
        if offer.can_fill_in() {
            prompt.aside(
                "f keep, and fill it in for everyone whenever this very dialog comes back",
            )?;
        }
        let mut keys = if offer.can_fill_in() { "yfarns\nq" } else { "yarns\nq" }.to_owned();
        if !offer.applies_to.is_empty() {
            prompt.aside("e let it apply everywhere")?;
            keys.push('e');
        }
        let key = prompt.choose(&keys)?;
        let authority = match key {
            'y' | 'f' => Authority::Binding,
            'a' => Authority::Advisory,
            'r' => {
                offer = reworded(prompt, offer)?;
                continue;
            }
            'e' => {
                offer.applies_to.clear();
                continue;
            }
            'n' => return Ok(OfferOutcome::Done),
            'q' => return Ok(OfferOutcome::Quit),
            _ => return Ok(OfferOutcome::Later),
        };
        let written = offer.keep(knowledge, authority, key == 'f')?;
        written::lines("Recorded", &written).iter().try_for_each(|line| prompt.say(line))?;
        return Ok(OfferOutcome::Done);
    }
}

fn reworded(prompt: &Prompt, mut offer: Overheard) -> Result<Overheard> {
    let question = prompt.line("Question [as it is]")?;
    let reply = prompt.line("Answer [as it is]")?;
    if !reply.is_empty() {
        let read = Terms::default().read(&reply, &offer.options)?;
        (offer.reply, offer.why) = (read.position, read.reason);
    }
    if !question.is_empty() {
        // A reworded question is no longer the one that the agent's dialog asked, so drop the link to that
        // dialog.
        offer = Overheard { question, context: None, dialog: None, ..offer };
    }
    Ok(offer)
}
