//! `record`: writes a decision directly, without a question having to be queued first.

use super::dissent;
use super::staging::{losing_sides, put_answer, put_first_version};
use super::terms::{Terms, checked_terms, warn_of_reading};
use super::written::Written;
use crate::asking::{name_for, same_question};
use crate::base::{Error, Result, Warning, input, limits, text};
use crate::knowledge::{Knowledge, scopes_overlap};
use crate::store::records::reply::Reply;
use crate::store::records::{
    Decision, DecisionStanding, Id, Note, Slug, Statement, StoredQuestion,
};
use crate::store::{Entry, State, Transaction};

pub fn record(
    knowledge: &Knowledge,
    question: &str,
    position: &str,
    slug: Option<&str>,
    terms: &Terms,
) -> Result<Written> {
    let typed = input::position("position", position)?;
    let question = StoredQuestion { text: question.to_owned(), ..StoredQuestion::default() };
    let reply = terms.read(&typed, &pending_options(knowledge, &question.text)?)?;
    Ok(record_question(knowledge, &question, &[], reply, slug, terms)?.typed_as(&typed))
}

/// Records a decision that is a plain statement, with no question.
pub fn record_statement(knowledge: &Knowledge, words: &str, terms: &Terms) -> Result<Written> {
    let reply = terms.read(&input::position("decision", words)?, &[])?;
    let position = &reply.position;
    let terms = checked_terms(knowledge, terms)?.with_reply(&reply)?;
    let subject = text::abridge(position, limits::LINE_BYTES / 4);
    dissent::check(knowledge, &subject, None, position, &terms)?;
    let committed = knowledge.stores.write(|transaction| {
        let written = put_statement(
            transaction,
            &name_for(None, position)?,
            terms.statement(position),
            None,
        )?;
        terms.add_notes(transaction, &written.id)?;
        transaction.describe("record", &written.name, &subject);
        Ok(written)
    });
    Ok(committed?.into())
}

/// Stages a page with no question, unless an existing page already says the same thing.
pub(super) fn put_statement(
    transaction: &mut Transaction,
    name: &Slug,
    statement: Statement,
    reason: Option<&str>,
) -> Result<Written> {
    let says_it = |page: &Entry| matches!(page.decision.standing(), DecisionStanding::InForce(_, version) if version.statement.says_the_same_as(&statement));
    if let Some(known) = transaction.snapshot.in_states(&[State::Page])?.into_iter().find(says_it) {
        return Written::of(transaction.snapshot, &known.decision);
    }
    let name = transaction.free_name(name)?;
    let id = transaction.free_id((0..).map(|round| Id::of_page(&name, round)))?;
    put_first_version(transaction, Decision::new(id, name, None), statement, reason)
}

/// The options of the matching pending question, if any. Recording answers it, so "2" picks an option.
fn pending_options(knowledge: &Knowledge, question: &str) -> Result<Vec<String>> {
    limits::check_size("question", question, limits::QUESTION_BYTES)?;
    let pending = knowledge
        .stores
        .read(|snapshot| same_question(snapshot, question, &[], &[State::Pending]))?;
    Ok(pending.map(|entry| entry.decision.options().to_vec()).unwrap_or_default())
}

pub(super) fn record_question(
    knowledge: &Knowledge,
    asked: &StoredQuestion,
    notes: &[(Note, String)],
    reply: Reply,
    slug: Option<&str>,
    terms: &Terms,
) -> Result<Written> {
    let stores = &knowledge.stores;
    let question = input::asked("question", &asked.text, limits::QUESTION_BYTES, stores.warnings)?;
    let asked = StoredQuestion { text: question.clone(), ..asked.clone() };
    let position = input::position("position", &reply.position)?;
    let name = name_for(slug, &question)?;
    let terms = checked_terms(knowledge, terms)?.with_reply(&reply)?;
    // If this exact question is already decided, `put_decision` handles that below.
    let twin = stores.read(|snapshot| {
        Ok(snapshot
            .by_wording(&question)?
            .into_iter()
            .find(|entry| entry.state() != State::Discarded))
    })?;
    if let Some(twin) = twin.as_ref().filter(|twin| twin.state() == State::Pending) {
        dissent::check_sides_in_bases(
            stores,
            &losing_sides(&twin.decision, &position),
            &terms.overrules,
        )?;
    }
    let beside = dissent::check(
        knowledge,
        &question,
        twin.as_ref().map(|twin| &twin.decision),
        &position,
        &terms,
    )?;
    let committed = stores.write(|transaction| {
        let reason = terms.reason.as_deref();
        let written = put_decision(transaction, &name, &asked, terms.statement(&position), reason)?;
        if let Some(mut decision) = transaction.current(&written.id)?.filter(|_| !notes.is_empty())
        {
            notes.iter().for_each(|(note, value)| decision.note(*note, value));
            transaction.put(decision);
        }
        terms.add_notes(transaction, &written.id)?;
        beside.note(transaction, &written)?;
        transaction.describe("record", &written.name, reason.unwrap_or(&question));
        Ok(written)
    });
    let written = Written::from(committed?);
    warn_of_reading(stores.warnings, &written.name, &reply, &terms);
    if slug.is_some() && written.name != name.as_str() {
        stores.warnings.add(Warning::new(format!("its name is {}, and not {name}", written.name)));
    }
    Ok(written)
}

/// Stages a page for a question. If the question is pending, `statement` becomes its answer.
pub fn put_decision(
    transaction: &mut Transaction,
    name: &Slug,
    question: &StoredQuestion,
    statement: Statement,
    reason: Option<&str>,
) -> Result<Written> {
    let snapshot = transaction.snapshot;
    let decided = [State::Answered, State::Page, State::Conflict, State::Held];
    for entry in snapshot
        .by_wording(&question.text)?
        .into_iter()
        .filter(|entry| decided.contains(&entry.state()))
    {
        if matches!(entry.decision.standing(), DecisionStanding::InForce(_, version) if version.statement.says_the_same_as(&statement))
            && entry.breach.is_none()
            && statement.rules.is_subset(&entry.decision.rules())
        {
            return Written::of(snapshot, &entry.decision);
        }
        let label = snapshot.label(&entry.decision)?;
        let overruled = statement
            .overrules
            .iter()
            .map(|citation| snapshot.named(citation))
            .collect::<Result<Vec<_>>>()?;
        if !overruled.concat().contains(&entry) && !has_other_scope(&entry, &statement) {
            let refusal = Error::refused(format!(
                "{} already decides this question",
                snapshot.citation(&entry.decision)?
            ));
            if entry.decision.notes(Note::PromotedTo).next().is_some() {
                return Err(refusal.hint(format!("it was promoted, so edit its record, or add `--overrules {label}` to replace it")));
            }
            return Err(refusal.hint(format!(
                "to correct it, run `git oracle teach {label} --position <text> -m <reason>`"
            ))
            .hint(format!(
                "to make an exception for some paths, add `--applies-to <glob> --overrules {label}`"
            )));
        }
    }
    if let Some(Entry { mut decision, .. }) =
        same_question(snapshot, &question.text, &question.options, &[State::Pending])?
    {
        decision.is_page = true;
        return put_answer(transaction, decision, statement, reason);
    }
    let question = StoredQuestion { asked: transaction.stamp(), ..question.clone() };
    let id = transaction.free_id(question.ids())?;
    let decision = Decision {
        is_page: true,
        ..Decision::new(id, transaction.free_name(name)?, Some(question))
    };
    put_first_version(transaction, decision, statement, reason)
}

/// Whether `statement` is for other paths than `entry`. The scopes may overlap only if
/// the positions are equal.
fn has_other_scope(entry: &Entry, statement: &Statement) -> bool {
    let globs = |statement: &Statement| Vec::from_iter(statement.applies_to.iter().cloned());
    let is_apart = |theirs: &Statement| {
        !theirs.applies_to.is_empty()
            && theirs.applies_to.is_disjoint(&statement.applies_to)
            && (theirs.position == statement.position
                || !scopes_overlap(&globs(theirs), &globs(statement)))
    };
    !statement.applies_to.is_empty()
        && entry.decision.heads().iter().all(|(_, head)| is_apart(&head.statement))
}
