//! Resolving a pending question: answering, discarding or linking it. A question is answered only once.

use std::collections::BTreeSet;

use super::dissent;
use super::staging::{put_answer, put_closure, unanswered};
use super::terms::{Terms, checked_terms, warn_of_reading};
use super::written::Written;
use crate::base::{Error, Result, Warning, clock, input, text};
use crate::knowledge::{Inquiry, Knowledge, Reading, check_quote, deciding_words};
use crate::store::Citation;
use crate::store::records::reply::Reply;
use crate::store::records::{Authority, Closure, Exception, Note, Statement, expiry};
use crate::store::{Entry, Snapshot, State, Stores};

pub fn answer(knowledge: &Knowledge, name: &str, typed: &str, terms: &Terms) -> Result<Written> {
    let typed = input::position("answer", typed)?;
    let asked = knowledge.stores.read(|snapshot| unanswered(snapshot, name))?.decision;
    let written = answer_with(knowledge, name, &terms.read(&typed, asked.options())?, terms)?;
    Ok(written.typed_as(&typed))
}

/// Like `answer`, for a reply that is already parsed, such as a choice from a menu with its own numbering.
pub fn answer_with(
    knowledge: &Knowledge,
    name: &str,
    reply: &Reply,
    terms: &Terms,
) -> Result<Written> {
    let stores = &knowledge.stores;
    input::position("answer", &reply.in_full())?;
    let answer = text::clean(&reply.position);
    let terms = checked_terms(knowledge, terms)?.with_reply(reply)?;
    let asked = stores.read(|snapshot| unanswered(snapshot, name))?.decision;
    let beside = dissent::check(
        knowledge,
        asked.wordings().next().unwrap_or_default(),
        Some(&asked),
        &answer,
        &terms,
    )?;
    let committed = stores.write(|transaction| {
        let entry = unanswered(transaction.snapshot, name)?;
        let doubts = doubts(transaction.snapshot, &entry, &answer, &terms)?;
        let decision = entry.decision;
        let written =
            put_answer(transaction, decision, terms.statement(&answer), terms.reason.as_deref())?;
        terms.add_notes(transaction, &written.id)?;
        beside.note(transaction, &written).map(|()| (written, doubts))
    })?;
    let (written, doubts) = committed.value;
    doubts.into_iter().for_each(|doubt| stores.warnings.add(doubt));
    warn_of_reading(stores.warnings, &written.name, reply, &terms);
    Ok(Written { commit: committed.commit, ..written })
}

/// Passes a reply to whoever is waiting on the question, without recording a decision.
pub fn use_once(stores: &Stores, name: &str, reply: &str) -> Result<Written> {
    close(stores, name, "it is about this occasion only", Some(&input::position("reply", reply)?))
}

pub fn discard(stores: &Stores, name: &str, reason: &str) -> Result<Written> {
    close(stores, name, &input::line("reason", reason)?, None)
}

/// Discards a question. `reply` is kept for whoever is waiting on the question, but is never evidence.
pub fn close(stores: &Stores, name: &str, reason: &str, reply: Option<&str>) -> Result<Written> {
    let committed = stores.write(|transaction| {
        let entry = unanswered(transaction.snapshot, name)?;
        if let Some(Closure { closed, reason, .. }) = &entry.decision.closure {
            return Err(Error::refused(format!(
                "{name} was already discarded by {} on {}: {reason}",
                closed.who, closed.date
            ))
            .hint(format!("to keep an answer after all, run `git oracle answer {name} <text>`")));
        }
        for (asked, reply) in transaction
            .snapshot
            .consultations_of(&entry.decision.id)?
            .into_iter()
            .zip(reply.into_iter().cycle())
        {
            let one_off = asked.with_one_off(transaction.stamp().who, reply);
            transaction.put_file(&one_off.path(), one_off.render());
        }
        let written = put_closure(transaction, entry.decision, reason, reply, None)?;
        transaction.describe("discard", &written.name, reason);
        Ok(written)
    });
    Ok(committed?.into())
}

/// The names of the pending questions that were asked at least `days` ago, except conflicts.
pub fn pending_for(stores: &Stores, days: u32) -> Result<Vec<String>> {
    let cutoff = clock::days_ago(days);
    let is_old = |entry: &&Entry| {
        entry.decision.notes(Note::Conflict).next().is_none()
            && entry
                .decision
                .question
                .as_ref()
                .is_some_and(|question| question.asked.date <= cutoff)
    };
    stores.read(|snapshot| {
        let pending = snapshot.in_states(&[State::Pending])?;
        pending
            .iter()
            .filter(is_old)
            .map(|entry| Ok(format!("q-{}", snapshot.label(&entry.decision)?)))
            .collect()
    })
}

/// Discards, in one commit, each question in `names` that is still pending.
pub fn discard_all(stores: &Stores, names: &[String], reason: &str) -> Result<Vec<Written>> {
    let reason = input::line("reason", reason)?;
    let committed = stores.write(|transaction| {
        let mut discarded = Vec::new();
        for name in names {
            let entry = transaction.snapshot.resolve(name)?;
            if entry.state() == State::Pending {
                discarded.push(put_closure(transaction, entry.decision, &reason, None, None)?);
            }
        }
        transaction.describe("discard", &text::count(discarded.len(), "question"), &reason);
        Ok(discarded)
    });
    Ok(committed?.each())
}

/// Records a person's statement that a passage already settles a pending question.
///
/// If the source is an answered question in this store, it gains the pending question as another wording.
/// Otherwise the quote becomes the answer, and that answer depends on the source staying unchanged.
pub fn link(
    knowledge: &Knowledge,
    name: &str,
    citation: &Citation,
    quote: &str,
) -> Result<Written> {
    let stores = &knowledge.stores;
    let (question, inquiry) = as_asked(knowledge, name)?;
    let reading = knowledge.read(|ladder| check_quote(ladder, citation, quote, &inquiry))?;
    let source = &reading.evidence.source;
    if source.is_personal() {
        return Err(Error::refused(format!("{citation} is personal, and the team cannot see it"))
            .hint("answer the question in your own words"));
    }
    let statement = quoting(&reading)?;
    let reason = format!("already decided in {}", source.portable_citation());
    let committed = stores.write(|transaction| {
        let pending = unanswered(transaction.snapshot, name)?.decision;
        let answers_question =
            source.decision.as_ref().filter(|stored| stored.entry.decision.question.is_some());
        let here =
            answers_question.map(|stored| transaction.snapshot.get(&stored.entry.decision.id));
        let Some(Entry { mut decision, .. }) = here.transpose()?.flatten() else {
            return put_answer(transaction, pending, statement.clone(), Some(&reason));
        };
        decision.note(Note::AlsoAsked, &question);
        let closed = put_closure(transaction, pending, &reason, None, Some(decision.id.clone()))?;
        transaction.describe("link", &closed.name, &reason);
        transaction.put(decision.clone());
        Written::of(transaction.snapshot, &decision)
    });
    Ok(committed?.into())
}

/// Like `link`, but picks the quote itself: the source's words that best match the question.
pub fn link_to_source(knowledge: &Knowledge, name: &str, citation: &Citation) -> Result<Written> {
    let (_, inquiry) = as_asked(knowledge, name)?;
    let (_, quote) = knowledge.read(|ladder| deciding_words(ladder, citation, &inquiry))?;
    link(knowledge, name, citation, &quote)
}

/// A pending question's text, and an inquiry built from its text, options and paths.
fn as_asked(knowledge: &Knowledge, name: &str) -> Result<(String, Inquiry)> {
    let pending = knowledge.stores.read(|snapshot| unanswered(snapshot, name))?.decision;
    let question = pending.question.clone().unwrap_or_default();
    let paths: Vec<String> = pending.notes(Note::Path).map(str::to_owned).collect();
    let inquiry = Inquiry::new(&question.text, &question.options, &paths);
    Ok((question.text, inquiry))
}

/// Marks a pending question as a duplicate of `other`, whose answer then settles both.
pub fn join(knowledge: &Knowledge, name: &str, other: &str) -> Result<Written> {
    let stores = &knowledge.stores;
    let target = |snapshot: &Snapshot| snapshot.unfolded(snapshot.resolve(other)?);
    let decided = stores.read(|snapshot| {
        let entry = target(snapshot)?;
        entry.answered.map(|_| snapshot.citation(&entry.decision)).transpose()
    })?;
    if let Some(citation) = decided {
        return link_to_source(knowledge, name, &citation);
    }
    let committed = stores.write(|transaction| {
        let pending = unanswered(transaction.snapshot, name)?.decision;
        let mut kept = target(transaction.snapshot)?.decision;
        let label = format!("q-{}", transaction.snapshot.label(&kept)?);
        if kept.id == pending.id || kept.closure.is_some() {
            return Err(Error::refused(format!("{label} is not another open question")));
        }
        pending.wordings().for_each(|wording| kept.note(Note::AlsoAsked, wording));
        let reason = format!("the same question as {label}");
        let closed = put_closure(transaction, pending, &reason, None, Some(kept.id.clone()))?;
        transaction.describe("link", &closed.name, &reason);
        transaction.put(kept);
        Ok(closed)
    });
    Ok(committed?.into())
}

/// Warnings that an answer may not do what the person meant. The answer is still recorded as given.
fn doubts(
    snapshot: &Snapshot,
    Entry { decision, proposed, .. }: &Entry,
    answer: &str,
    terms: &Terms,
) -> Result<Vec<Warning>> {
    let question = decision.question.clone().unwrap_or_default();
    let name = snapshot.label(decision)?;
    let mend = |doubt: String, flags: &str| {
        Warning::new(doubt).hint(format!(
            "if you did not mean that, run `git oracle teach {name} {flags} -m <reason>`"
        ))
    };
    let mut doubts = Vec::new();
    for other in proposed.iter().filter(|other| text::fold(&other.position) != text::fold(answer)) {
        let by = &other.by;
        let position = text::abridge(&other.position, 80);
        doubts.push(mend(
            format!("{by} has proposed \"{position}\", and the two conflict if both are merged"),
            "--position <text>",
        ));
    }
    if let Some(Exception { citation, .. }) = Exception::asked_in(decision)
        && ![Exception::GRANTED, Exception::REFUSED].map(text::fold).contains(&text::fold(answer))
        && !terms.overrules.contains(&citation)
    {
        let doubt = "only the option Yes grants an exception, so the rule still holds".to_owned();
        doubts.push(mend(doubt, &format!("--overrules {}", text::shell_word(&citation))));
    }
    let names_option = |option: &String| text::fold(answer).contains(&text::fold(option));
    let is_terse = answer.split_whitespace().count() <= 3 && !answer.contains(char::is_numeric);
    if is_terse && !question.options.is_empty() && !question.options.iter().any(names_option) {
        let doubt = format!("\"{answer}\" is none of the options, and is recorded as it stands");
        doubts.push(mend(doubt, "--position <text>"));
    }
    if terms.authority.is_none() && answer.to_lowercase().starts_with("advisory:") {
        doubts.push(mend("the answer binds, whatever its text says".to_owned(), "--advisory"));
    }
    for other in snapshot
        .by_wording(&question.text)?
        .into_iter()
        .filter(|other| matches!(other.state(), State::Answered | State::Page))
    {
        if terms.overrules.is_empty() && terms.applies_to.is_none() {
            let doubt = format!(
                "{} answers this question too, and the two conflict wherever both apply and differ",
                snapshot.citation(&other.decision)?
            );
            doubts.push(mend(doubt, "--applies-to <glob>"));
        }
    }
    Ok(doubts)
}

/// Turns a quote into an answer, with no more authority and no wider scope than its source.
fn quoting(Reading { evidence, .. }: &Reading) -> Result<Statement> {
    let source = &evidence.source;
    let is_advisory = source
        .decision
        .as_ref()
        .is_some_and(|stored| stored.version.statement.authority == Authority::Advisory);
    let mut statement = Statement {
        position: Some(input::position("quote", &evidence.passage.quote)?),
        authority: if is_advisory || source.is_only_on_branch() || evidence.passage.caveat.is_some()
        {
            Authority::Advisory
        } else {
            Authority::Binding
        },
        applies_to: source.scope().into_iter().collect(),
        rests_on: BTreeSet::from([source.pinned_citation()]),
        ..Statement::default()
    };
    statement.set_end(expiry::stated_in(&evidence.passage.quote).ok().flatten());
    Ok(statement)
}
