//! A reply that nobody has said is meant to last. It waits beside its question, and never binds.

use super::staging::unanswered;
use crate::base::{Result, input, text};
use crate::store::Stores;
use crate::store::records::{Mention, Note};

const ONCE: [&str; 6] = [
    "this once",
    "just this time",
    "only this time",
    "this time only",
    "just for this time",
    "as a one off",
];

pub fn suggest(stores: &Stores, name: &str, reply: &str) -> Result<()> {
    let text = text::one_line(&input::position("reply", &text::secrets::mask(reply))?);
    let suggestion = Mention { text: text.clone(), citation: None, option: None };
    stores.write_as_agent(|transaction| {
        let mut decision = unanswered(transaction.snapshot, name)?.decision;
        decision.note(Note::Suggested, &suggestion.render());
        transaction.describe("suggest", name, &text);
        transaction.put(decision);
        Ok(())
    })
}

/// The words by which a reply says outright that it holds only this once. A reply that goes on to
/// anything wider, as in "not just this once" or "this once, but never again", says more than that.
pub fn once_in(reply: &str) -> Option<&'static str> {
    let folded = text::fold(reply).replace(['\'', '’'], "");
    let words: Vec<&str> =
        folded.split(|c: char| !c.is_alphanumeric()).filter(|word| !word.is_empty()).collect();
    let spaced = format!(" {} ", words.join(" "));
    let is_wider = [
        " not just ",
        " not only ",
        " not even ",
        " and for all ",
        " isnt ",
        " always ",
        " never ",
        " from now on ",
    ]
    .iter()
    .any(|cue| spaced.contains(cue));
    ONCE.into_iter().find(|cue| !is_wider && spaced.contains(&format!(" {cue} ")))
}
