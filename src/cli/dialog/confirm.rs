//! Shows what a reply will record, and lets the person change that before it is written.

use super::menu::cited;
use super::prompt::Prompt;
use crate::base::{Result, input, text};
use crate::cli::written;
use crate::deciding::{self, Terms};
use crate::knowledge::Knowledge;
use crate::store::records::Authority;
use crate::store::records::reply::Reply;

/// Returns the position, whether it was recorded or only used once. `None` if the person chose undo.
pub fn confirm(
    prompt: &Prompt,
    knowledge: &Knowledge,
    name: &str,
    mut reply: Reply,
    mut terms: Terms,
    proposed_scope: &[String],
) -> Result<Option<String>> {
    let (verb, written) = loop {
        input::refuse_secret("answer", &reply.in_full())?;
        prompt.hang("Reply: ", &reply.position)?;
        reply.reason.iter().try_for_each(|reason| prompt.hang("Why: ", reason))?;
        if reply.left_out > 0 {
            let lines = text::count(reply.left_out, "line");
            prompt.hang("Left out: ", &format!("{lines} of a quoted mail or a signature"))?;
        }
        let until = terms.with_reply(&reply)?.until;
        until.iter().try_for_each(|day| prompt.hang("Until: ", day))?;
        let mut against = deciding::goes_against(knowledge, name, &reply.position)?;
        against.retain(|(citation, _)| !terms.overrules.contains(citation));
        for (citation, quote) in &against {
            prompt.hang("As binding, it overrules: ", &cited("", citation, quote))?;
        }
        prompt.say("Enter records it as binding")?;
        if !proposed_scope.is_empty() {
            prompt.say(&format!(
                "p limits it to {}, as the asker proposes",
                proposed_scope.join(", ")
            ))?;
        }
        prompt.aside("b binding · a advisory · o this once only · r reword as a rule · u undo")?;
        match prompt.choose(if proposed_scope.is_empty() { "\nbaoru" } else { "\nbaorup" })? {
            'u' => return Ok(None),
            'r' => {
                if let Some(rule) = Some(prompt.line("As a rule")?).filter(|rule| !rule.is_empty())
                {
                    reply = terms.read(&rule, &[])?;
                }
                continue;
            }
            'o' => {
                let written = deciding::use_once(&knowledge.stores, name, &reply.in_full())?;
                break ("Used once, and did not record", written);
            }
            'a' => terms.authority = Some(Authority::Advisory),
            key => {
                terms.applies_to = (key == 'p').then(|| proposed_scope.to_vec());
                terms.overrules.extend(against.into_iter().map(|(citation, _)| citation));
            }
        }
        break ("Answered", deciding::answer_with(knowledge, name, &reply, &terms)?);
    };
    written::lines(verb, &written).iter().try_for_each(|line| prompt.say(line))?;
    Ok(Some(reply.position))
}
