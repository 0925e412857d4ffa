//! Writes the results of an ask in one commit: a pending question, a suggestion and a ledger entry.

use super::ledger::put_consultation;
use super::query::{Query, checked_query};
use crate::base::clock;
use crate::base::{Error, Result, Warning, limits, text};
use crate::knowledge::open_like;
use crate::knowledge::{Candidate, Force, Judgement, Outcome, ReadBy, english};
use crate::sharing::carry;
use crate::store::records::Stamp;
use crate::store::records::{Decision, Exception, Mention, Note, Slug, StoredQuestion};
use crate::store::{Entry, Marker, Snapshot, State, Stores, Transaction};

/// More suggestions than this would not help anyone choose.
const SUGGESTIONS: usize = 3;

const CONTEXTS: usize = 3;
/// The most branches, owners, proposed globs or changed paths to note on one question.
const HINTS: usize = 8;
const NAME_WORDS: usize = 5;

pub enum Queued {
    Done {
        queued: Option<String>,
    },
    /// Someone answered the question while it was being judged.
    Overtaken,
}

pub fn keep(
    stores: &Stores,
    query: &Query,
    judgement: &Judgement,
    is_retry: bool,
) -> Result<Queued> {
    let verdict = &judgement.verdict;
    let wants_queue = !query.no_queue && !verdict.is_answer() && !judgement.is_decided;
    let suggestion = suggestion(judgement).filter(|_| !query.no_queue);
    if !wants_queue && suggestion.is_none() && query.change.is_none() {
        return Ok(Queued::Done { queued: None });
    }
    // Repeat asks are common, so check for one first: that needs no lock and no write access.
    let (exists, twin) = stores.read(|snapshot| {
        let twin = waiting_twin(snapshot, query, &judgement.outcome)?;
        let labelled = twin.map(|twin| snapshot.label(&twin.decision).map(|label| (label, twin)));
        Ok((snapshot.exists(), labelled.transpose()?))
    })?;
    let home = stores.home()?;
    let branch = stores.repo().topic_branch();
    let branch = branch.as_deref();
    twin.iter()
        .filter(|_| wants_queue)
        .for_each(|(_, twin)| home.note_asked(&twin.decision.id, true));
    match (query.change.is_none(), twin) {
        (true, None) if !wants_queue => return Ok(Queued::Done { queued: None }),
        (true, Some((label, twin)))
            if annotated(&twin, query, branch, judgement, suggestion.as_ref()).is_none() =>
        {
            return Ok(Queued::Done { queued: wants_queue.then(|| format!("q-{label}")) });
        }
        _ if !exists && wants_queue && carry::is_on(home) => {
            return carry_alone(stores, query).map(|name| Queued::Done { queued: Some(name) });
        }
        _ if !exists => return Err(home.absent()),
        _ => {}
    }
    stores.write_as_agent(|transaction| {
        let snapshot = transaction.snapshot;
        let waiting = match waiting_twin(snapshot, query, &judgement.outcome)? {
            Some(twin) => {
                let label = snapshot.label(&twin.decision)?;
                if let Some(decision) =
                    annotated(&twin, query, branch, judgement, suggestion.as_ref())
                        .filter(|_| !query.no_queue)
                {
                    let operation = if suggestion.is_some() { "suggest" } else { "ask" };
                    transaction.describe(
                        operation,
                        &format!("q-{label}"),
                        query.reason.as_ref().unwrap_or(&query.question),
                    );
                    transaction.put(decision);
                }
                wants_queue.then_some((twin.decision.id, label))
            }
            None if !wants_queue => None,
            None if !is_retry && is_answered(snapshot, query)? => return Ok(Queued::Overtaken),
            None => {
                let decision = enqueue(stores, transaction, query, &judgement.outcome)?;
                Some((decision.id.clone(), decision.name().to_string()))
            }
        };
        let question = question_of(stores, transaction, query);
        put_consultation(
            transaction,
            query,
            question,
            judgement,
            waiting.as_ref().map(|(id, _)| id),
        )?;
        Ok(Queued::Done { queued: waiting.map(|(_, label)| format!("q-{label}")) })
    })
}

/// Queues a question even if a source answers it, so that a person can override an advisory answer.
pub fn queue_anyway(stores: &Stores, query: &Query) -> Result<String> {
    let query = checked_query(stores, query)?;
    let open = Outcome::Open { reason: String::new() };
    stores.write_as_agent(|transaction| {
        transaction.snapshot.require()?;
        let label = match waiting_twin(transaction.snapshot, &query, &open)? {
            Some(twin) => transaction.snapshot.label(&twin.decision)?,
            None => enqueue(stores, transaction, &query, &open)?.name().to_string(),
        };
        Ok(format!("q-{label}"))
    })
}

fn enqueue(
    stores: &Stores,
    transaction: &mut Transaction,
    query: &Query,
    outcome: &Outcome,
) -> Result<Decision> {
    let question = question_of(stores, transaction, query);
    let wanted = name_for(query.slug.as_deref(), &query.question)?;
    let name = transaction.free_name(&wanted)?;
    if query.slug.is_some() && name != wanted {
        stores.warnings.add(Warning::new(format!(
            "q-{wanted} names another question, so this one is q-{name}"
        )));
    }
    let mut decision =
        Decision::new(transaction.free_id(question.ids())?, name.clone(), Some(question));
    add_context(&mut decision, query, stores.repo().topic_branch().as_deref(), outcome);
    add_touched(&mut decision, stores);
    query.dialog.iter().for_each(|dialog| decision.note(Note::Dialog, dialog.as_str()));
    transaction.snapshot.store.note_asked(&decision.id, false);
    transaction.describe(
        "ask",
        &format!("q-{name}"),
        query.reason.as_ref().unwrap_or(&query.question),
    );
    transaction.put(decision.clone());
    Ok(decision)
}

pub fn question_of(stores: &Stores, transaction: &Transaction, query: &Query) -> StoredQuestion {
    StoredQuestion {
        asked: stores.asker(transaction, query.asker.as_ref()),
        text: query.question.clone(),
        options: query.options.clone(),
        recommendation: query.recommendation.clone(),
    }
}

/// The existing entry, if any, that is already waiting for a person to settle this question.
fn waiting_twin(snapshot: &Snapshot, query: &Query, outcome: &Outcome) -> Result<Option<Entry>> {
    if let Outcome::Conflict { sides, .. } = outcome {
        let unsettled =
            sides.iter().filter(|(side, _)| matches!(side.source.force, Force::Unsettled(_)));
        for stored in unsettled.filter_map(|(side, _)| side.source.decision.as_ref()) {
            if let Some(entry) = snapshot
                .get(&stored.entry.decision.id)?
                .filter(|_| stored.marker != Marker::Personal)
            {
                return Ok(Some(entry));
            }
        }
    }
    same_question(snapshot, &query.question, &query.options, &State::OPEN)
}

/// The oldest entry in one of the open `states` that the built-in reader considers the same question.
pub fn same_question(
    snapshot: &Snapshot,
    text: &str,
    options: &[String],
    states: &[State],
) -> Result<Option<Entry>> {
    let new = english::Question::new(text, options);
    let is_same = |entry: &Entry| {
        let old = entry
            .decision
            .question
            .as_ref()
            .map(|old| english::Question::new(&old.text, &old.options));
        states.contains(&entry.state()) && old.is_some_and(|old| new.is_same_as(&old).is_ok())
    };
    match snapshot.by_wording(text)?.into_iter().find(is_same) {
        Some(entry) => Ok(Some(entry)),
        None => Ok(open_like(snapshot, &new)?.into_iter().find(is_same)),
    }
}

fn is_answered(snapshot: &Snapshot, query: &Query) -> Result<bool> {
    Ok(snapshot
        .by_wording(&query.question)?
        .iter()
        .any(|entry| matches!(entry.state(), State::Answered | State::Page)))
}

/// The pending question `twin`, with this ask's context and suggestion added. `None` if nothing is new.
fn annotated(
    twin: &Entry,
    query: &Query,
    branch: Option<&str>,
    judgement: &Judgement,
    suggestion: Option<&Mention>,
) -> Option<Decision> {
    let mut decision = twin.decision.clone();
    add_context(&mut decision, query, branch, &judgement.outcome);
    let known = decision.mentions(Note::Suggested);
    let is_new = |new: &&Mention| {
        known.iter().filter(|old| old.citation.is_some()).count() < SUGGESTIONS
            && known.iter().all(|old| old.citation != new.citation)
    };
    if let Some(suggestion) = suggestion.filter(is_new) {
        decision.note(Note::Suggested, &suggestion.render());
    }
    (twin.state() == State::Pending && decision != twin.decision).then_some(decision)
}

/// If a question names no path, notes the files being worked on, so that it can be routed to their owners.
fn add_touched(decision: &mut Decision, stores: &Stores) {
    if decision.paths().is_empty() {
        stores
            .work_in_hand()
            .iter()
            .take(HINTS)
            .for_each(|path| decision.note(Note::Touched, path));
    }
}

/// With no store available, writes the question only to a work tree file, which travels with the commits.
fn carry_alone(stores: &Stores, query: &Query) -> Result<String> {
    let asked = Stamp { date: clock::today(), who: stores.asker_name(query.asker.as_ref()) };
    let question = StoredQuestion {
        asked,
        text: query.question.clone(),
        options: query.options.clone(),
        recommendation: query.recommendation.clone(),
    };
    let id = question.ids().next().ok_or_else(|| Error::failure("every id is taken"))?;
    let mut decision =
        Decision::new(id, name_for(query.slug.as_deref(), &query.question)?, Some(question));
    add_context(
        &mut decision,
        query,
        stores.repo().topic_branch().as_deref(),
        &Outcome::Open { reason: String::new() },
    );
    add_touched(&mut decision, stores);
    carry::write(stores.repo(), &decision).map(|()| format!("q-{}", decision.name()))
}

fn add_context(decision: &mut Decision, query: &Query, branch: Option<&str>, outcome: &Outcome) {
    let mut add = |note, limit: usize, values: &[String]| {
        let room = limit.saturating_sub(decision.notes(note).count());
        values.iter().take(room).for_each(|value| decision.note(note, value));
    };
    add(Note::Path, limits::PATHS, &query.paths);
    add(Note::Context, CONTEXTS, query.context.as_slice());
    add(Note::Topic, 1, query.topic.as_slice());
    add(Note::ProposedScope, HINTS, &query.applies_to);
    add(Note::ExceptionTo, 1, query.exception.as_ref().map(Exception::render).as_slice());
    add(Note::To, HINTS, &query.to);
    add(Note::Branch, HINTS, branch.map(text::secrets::mask).as_slice());
    if let Outcome::Conflict { sides, .. } = outcome {
        let mentions = sides
            .iter()
            .filter_map(|(side, option)| mention(side, option.and_then(|i| query.options.get(i))));
        mentions.for_each(|mention| decision.note(Note::Conflict, &mention.render()));
    }
}

/// A caller's or a model's reading, as a suggested answer. It decides nothing until a person confirms it.
fn suggestion(Judgement { verdict, outcome, .. }: &Judgement) -> Option<Mention> {
    let Outcome::Answer { readings, .. } = outcome else { return None };
    let reading = readings.first().filter(|reading| reading.doubt.is_none())?;
    mention(&reading.evidence, verdict.option.as_ref())
        .filter(|_| verdict.read_by != Some(ReadBy::Builtin))
}

/// `None` for a personal note or a run's intent, which must not reach the team's branch.
fn mention(Candidate { source, passage }: &Candidate, option: Option<&String>) -> Option<Mention> {
    let text = text::secrets::mask(&passage.quote);
    (!source.is_personal() && !source.is_intent()).then(|| Mention {
        text,
        citation: Some(source.portable_citation()),
        option: option.cloned(),
    })
}

/// The name that a caller chose, or else a name made from the text's first key words.
pub fn name_for(chosen: Option<&str>, text: &str) -> Result<Slug> {
    let words = english::key_words(text);
    let derived = || {
        Slug::from_text(&words[..words.len().min(NAME_WORDS)].join(" "))
            .or_else(|| Slug::from_text(text))
    };
    let name = chosen.map(|raw| Slug::typed("slug", raw)).transpose()?.or_else(derived);
    // Strip `q-`, the citation prefix: a name that began with it would look like another question's citation.
    let bare = name.as_ref().map_or("question", |name| name.as_str().trim_start_matches("q-"));
    Slug::typed("slug", bare)
}
