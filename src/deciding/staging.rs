//! Helpers shared by the deciding commands: finding an open question, and staging its answer or closure.

use std::collections::BTreeSet;

use super::exceptions;
use super::written::Written;
use crate::base::{Error, Result, text};
use crate::knowledge::english;
use crate::store::Citation;
use crate::store::records::{Closure, Decision, Id, Note, Statement, Version};
use crate::store::{Entry, Snapshot, Transaction};

/// The question that `name` identifies. Refused if history shows that the question was ever answered.
pub fn unanswered(snapshot: &Snapshot, name: &str) -> Result<Entry> {
    let entry = snapshot.unfolded(snapshot.resolve(name)?)?;
    let label = snapshot.label(&entry.decision)?;
    let error = match &entry.answered {
        Some(act) => Error::refused(format!("q-{label} was already answered {act}")),
        None if entry.decision.is_page => {
            Error::refused(format!("[[{label}]] is a page, not a question"))
        }
        None => return Ok(entry),
    };
    Err(error.hint(format!(
        "to correct it, run `git oracle teach {label} --position <text> -m <reason>`"
    )))
}

pub fn put_answer(
    transaction: &mut Transaction,
    decision: Decision,
    mut statement: Statement,
    reason: Option<&str>,
) -> Result<Written> {
    let position = statement.position.clone().unwrap_or_default();
    statement.overrules.extend(losing_sides(&decision, &position));
    exceptions::settle(&decision, &mut statement);
    let written = put_first_version(transaction, decision, statement, reason)?;
    transaction.describe("answer", &written.name, reason.unwrap_or(&position));
    Ok(written)
}

/// The sides of a queued conflict that `answer` rejects. The answer must overrule them to
/// settle the conflict.
pub(super) fn losing_sides(decision: &Decision, answer: &str) -> Vec<Citation> {
    let question = decision.question.clone().unwrap_or_default();
    let backed = english::Question::new(&question.text, &question.options).option_backed_by(answer);
    let backed = backed.map(|index| &question.options[index]);
    let mut sides = decision.mentions(Note::Conflict);
    sides.retain(|side| {
        let has_same_option = backed.is_some() && side.option.as_ref() == backed;
        !has_same_option && text::fold(&side.text) != text::fold(answer)
    });
    sides.into_iter().filter_map(|side| side.citation).collect()
}

pub fn put_closure(
    transaction: &mut Transaction,
    mut decision: Decision,
    reason: &str,
    reply: Option<&str>,
    folded_into: Option<Id>,
) -> Result<Written> {
    let closed = transaction.stamp();
    let reason = reason.to_owned();
    let reply = reply.map(str::to_owned);
    decision.closure = Some(Closure { closed, reason, reply, folded_into });
    let written = Written::of(transaction.snapshot, &decision)?;
    transaction.put(decision);
    Ok(written)
}

pub fn put_first_version(
    transaction: &mut Transaction,
    mut decision: Decision,
    statement: Statement,
    reason: Option<&str>,
) -> Result<Written> {
    let decided = BTreeSet::from([transaction.stamp()]);
    decision.add(Version {
        statement,
        decided,
        reason: reason.map(str::to_owned),
        ..Version::default()
    });
    let written = Written::of(transaction.snapshot, &decision)?;
    transaction.put(decision);
    Ok(written)
}
