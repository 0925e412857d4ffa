//! The dialogs: `inbox`, and `ask -i` for one question.

mod call;
mod confirm;
mod harvest;
mod inbox;
mod menu;
mod offer;
mod prompt;
mod rules;

use super::console::Console;
use super::verdict_text::render;
use crate::asking::{self, Query};
use crate::base::Result;
use crate::deciding::{self, Terms};
use crate::knowledge::{Knowledge, Verdict};
use crate::store::Marker;
use inbox::{Dialog, InboxStep};
use menu::{Menu, MenuChoice, cited};
use prompt::Prompt;

pub use harvest::HarvestArgs;
pub use inbox::inbox;
pub use rules::try_before_keeping;

const SKIP: [(char, &str); 1] = [('s', "skip")];

/// Asks the person a question that has no binding answer, and returns their reply. `verdict` is updated to
/// what the oracle says after the reply. Without a terminal, `verdict` is unchanged.
pub fn put_to_person(
    console: &Console,
    knowledge: Option<&Knowledge>,
    query: &Query,
    verdict: &mut Verdict,
) -> Result<Option<String>> {
    let prompt = match Prompt::open("leave out -i, and answer later with `git oracle inbox`") {
        Ok(prompt) => prompt,
        Err(error) => {
            console.print(&if console.is_json { Vec::new() } else { render(verdict) })?;
            return Err(error);
        }
    };
    console.flush_warnings();
    let reply = match (knowledge, &verdict.queued) {
        (Some(knowledge), _) if verdict.is_answer() => {
            match offer_advice(console, &prompt, knowledge, query, verdict)? {
                Advice::Taken => return Ok(verdict.position.clone()),
                Advice::Skipped => return Ok(None),
                Advice::Overridden(reply) => Some(reply),
            }
        }
        (Some(knowledge), Some(name)) => settle(
            &Dialog { console, knowledge, prompt: &prompt, took_one_enter: Default::default() },
            name,
        )?,
        _ => return unrecorded(&prompt, verdict),
    };
    if let (Some(knowledge), Some(_)) = (knowledge, &reply) {
        let advice =
            std::mem::replace(verdict, asking::ask(knowledge, &query.without_effects())?.verdict);
        // The person's answer takes precedence even if it was not recorded, so do not return the old advice.
        if verdict.is_answer() && verdict.cited == advice.cited {
            *verdict = advice.demoted("a person overrode the advice, this once");
        }
    }
    Ok(reply)
}

enum Advice {
    Taken,
    Skipped,
    Overridden(String),
}

fn offer_advice(
    console: &Console,
    prompt: &Prompt,
    knowledge: &Knowledge,
    query: &Query,
    verdict: &Verdict,
) -> Result<Advice> {
    let position = verdict.position.as_deref().unwrap_or_default();
    let citation = verdict.cited.first().cloned().unwrap_or_default();
    let mut menu = Menu::default();
    menu.recommend(cited("Follow", &citation, position) + " (advisory)", MenuChoice::Action('y'));
    let others: Vec<String> = verdict
        .options
        .iter()
        .filter(|option| Some(*option) != verdict.option.as_ref())
        .cloned()
        .collect();
    menu.add_options(&others, None);
    loop {
        prompt.title(verdict.question.as_deref().unwrap_or_default())?;
        prompt.say("")?;
        let reply = match menu.run(prompt, &SKIP)? {
            MenuChoice::Reply(reply) => reply,
            MenuChoice::Action('y') => return Ok(Advice::Taken),
            _ => return Ok(Advice::Skipped),
        };
        let name = match asking::queue_anyway(&knowledge.stores, query) {
            Ok(name) => name,
            Err(error) => {
                console.report("not recorded", error);
                return Ok(Advice::Overridden(reply.position));
            }
        };
        let is_personal = citation.marker() == Some(Marker::Personal);
        let terms = Terms {
            overrules: Vec::from_iter((!is_personal).then(|| citation.clone())),
            ..Terms::default()
        };
        match confirm::confirm(prompt, knowledge, &name, reply, terms, &query.applies_to)? {
            Some(position) => return Ok(Advice::Overridden(position)),
            None => drop(deciding::discard(&knowledge.stores, &name, "the reply was undone")?),
        }
    }
}

fn settle(dialog: &Dialog, name: &str) -> Result<Option<String>> {
    while let Some(waiting) = deciding::pending(&dialog.knowledge.stores)?
        .into_iter()
        .find(|waiting| waiting.name == name)
    {
        match dialog.put(&waiting, &SKIP)? {
            InboxStep::Next(reply) => return Ok(reply),
            InboxStep::Again => {}
            InboxStep::Quit => break,
        }
    }
    Ok(None)
}

/// Asks a question that is not queued. The reply goes to the caller only, and is not recorded.
fn unrecorded(prompt: &Prompt, verdict: &Verdict) -> Result<Option<String>> {
    prompt.title(verdict.question.as_deref().unwrap_or_default())?;
    prompt.say("It is not queued, so your answer holds this once and is not recorded.")?;
    prompt.say("")?;
    let mut menu = Menu::default();
    menu.add_options(&verdict.options, verdict.recommendation.as_ref());
    Ok(match menu.run(prompt, &SKIP)? {
        MenuChoice::Reply(reply) => Some(reply.position),
        _ => None,
    })
}
