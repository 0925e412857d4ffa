//! Suggestions: replies that nobody has confirmed as lasting. A suggestion is stored with its pending
//! question, and never binds.

use super::staging::unanswered;
use crate::base::{Result, input, text};
use crate::store::Stores;
use crate::store::records::{Mention, Note};

const ONCE: [&str; 9] = [
    "just this once",
    "only this once",
    "for this once",
    "this once only",
    "just this time",
    "only this time",
    "this time only",
    "just for this time",
    "as a one off",
];
/// Phrases that show a reply is meant more widely than one occasion, as in "not just this once".
const WIDER: [&str; 8] =
    ["not just", "not only", "not even", "and for all", "isnt", "always", "never", "from now on"];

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

/// The phrase, if any, by which a reply calls itself a one-off. The phrase must start or end a clause, since
/// "Do just this once a quarter" is a rule.
pub fn once_in(reply: &str) -> Option<&'static str> {
    let spaced = |words: &str| {
        let folded = text::fold(words).replace(['\'', '’'], "");
        let words = folded.split(|c: char| !c.is_alphanumeric()).filter(|word| !word.is_empty());
        format!(" {} ", words.collect::<Vec<_>>().join(" "))
    };
    let whole = spaced(reply);
    if WIDER.iter().any(|cue| whole.contains(&format!(" {cue} "))) {
        return None;
    }
    let clauses: Vec<String> = reply.split(|c| ",.;:!()\n–—".contains(c)).map(spaced).collect();
    ONCE.into_iter().find(|cue| {
        let cue = format!(" {cue} ");
        clauses.iter().any(|clause| clause.starts_with(&cue) || clause.ends_with(&cue))
    })
}

#[test]
fn only_an_outright_remark_is_for_this_once() {
    for reply in ["Skip it, just this once", "Just this once skip it.", "OK (as a one-off)"] {
        assert!(once_in(reply).is_some(), "{reply}");
    }
    for reply in [
        "We do this once a quarter.",
        "Configure this once, in the base class.",
        "We run just this once per release",
        "Yes, and not just this once",
    ] {
        assert_eq!(once_in(reply), None, "{reply}");
    }
}
