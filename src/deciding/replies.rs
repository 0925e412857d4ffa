//! Handles a person's reply in an agent's own question dialog.
//!
//! The person was answering the agent, not speaking for the team, so the reply never binds.

use super::overheard::Overheard;
use super::suggestion::{once_in, suggest};
use crate::asking::{Query, ask_keeping, same_question};
use crate::base::{Result, clock, input, text};
use crate::knowledge::Knowledge;
use crate::store::records::reply::{self, Refusal, Reply};
use crate::store::{Citation, Marker, State};

#[derive(Debug, Default)]
pub struct DialogReply {
    /// The options that the person picked, as the agent worded them.
    pub picked: Option<String>,
    /// What the person typed.
    pub typed: Option<String>,
}

#[derive(Debug)]
pub enum Kept {
    /// The reply is dropped: it repeats what is recorded, is a one-off, or decides nothing.
    Not,
    /// The reply is saved only in this clone, for `inbox`.
    InThisClone,
    /// The reply is added as a suggestion to a question that was already pending.
    Suggested { name: String },
    /// The reply differs from this binding decision, which only `teach` can change.
    Against { citation: Citation },
}

pub fn keep_reply(knowledge: &Knowledge, query: &Query, given: &DialogReply) -> Result<Kept> {
    let stores = &knowledge.stores;
    let query = query.checked(stores.warnings)?;
    let Some(read) = worth_keeping(given, &query.options) else { return Ok(Kept::Not) };
    let reply = read.in_full();
    let known = ask_keeping(knowledge, &query, |_| false)?.verdict;
    if known.option.as_ref() == Some(&reply) {
        return Ok(Kept::Not);
    }
    let citation = known.cited.first().cloned();
    if let Some(citation) = citation.clone().filter(|_| known.is_binding()) {
        return Ok(Kept::Against { citation });
    }
    let pending = stores.read(|snapshot| {
        snapshot.require()?;
        let entry = same_question(snapshot, &query.question, &query.options, &[State::Pending])?;
        entry.map(|entry| snapshot.label(&entry.decision)).transpose()
    })?;
    if let Some(label) = pending {
        let name = format!("q-{label}");
        return suggest(stores, &name, &reply).map(|()| Kept::Suggested { name });
    }
    let masked = |words: &str| input::position("reply", &text::secrets::mask(words));
    let overheard = Overheard {
        question: query.question,
        options: query.options,
        context: query.context,
        dialog: query.dialog,
        reply: masked(&read.position)?,
        why: read.reason.as_deref().map(masked).transpose()?,
        count: 1,
        day: clock::today(),
        overrules: citation.filter(|citation| citation.marker() != Some(Marker::Personal)),
        ..Overheard::default()
    };
    overheard.save(stores.repo()).map(|()| Kept::InThisClone)
}

/// The reply, unless it decides nothing or is a one-off.
fn worth_keeping(given: &DialogReply, options: &[String]) -> Option<Reply> {
    if given.typed.as_deref().and_then(once_in).is_some() {
        return None;
    }
    match (&given.picked, &given.typed) {
        (Some(picked), Some(note)) => Some(Reply::as_typed(&format!("{picked}. {note}"))),
        (None, Some(typed)) => match reply::read(typed, options) {
            Ok(reply) => Some(reply),
            Err(Refusal::Hedge | Refusal::Question) => None,
            Err(_) => Some(Reply::as_typed(typed)),
        },
        (picked, None) => picked.as_deref().map(Reply::as_typed),
    }
}
