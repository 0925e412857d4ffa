//! Correcting and retiring decisions. Each change adds a version that names the versions it replaces.

use std::collections::BTreeSet;

use super::answer::answer;
use super::dissent::{self, PassagesSeen};
use super::exceptions;
use super::record::record;
use super::staging::put_answer;
use super::terms::{Terms, checked_terms, overrulable, warn_of_reading};
use super::written::Written;
use crate::asking::LedgerEntry;
use crate::base::{Error, Result, Warning, clock, input, limits, text};
use crate::knowledge::{Knowledge, Source, records_of};
use crate::store::records::reply::Reply;
use crate::store::records::{
    Authority, Decision, DecisionStanding, Id, Note, Slug, Statement, Version,
};
use crate::store::{Citation, Entry, Marker, Snapshot, State, Stores, Transaction};

#[derive(Debug, Clone, Default)]
pub struct Correction {
    /// `None` keeps the position, and changes only the terms.
    pub position: Option<String>,
    pub terms: Terms,
}

pub fn correct(knowledge: &Knowledge, name: &str, correction: &Correction) -> Result<Written> {
    let typed =
        correction.position.as_deref().map(|raw| input::position("position", raw)).transpose()?;
    let terms = checked_terms(knowledge, &correction.terms)?;
    terms.reason.as_ref().ok_or_else(needs_reason)?;
    let old =
        knowledge.stores.read(|snapshot| snapshot.unfolded(snapshot.resolve(name)?))?.decision;
    refuse_if_promoted(knowledge, &old)?;
    // A position that is already recorded is taken literally, and not parsed as an option or a hedge.
    let is_side = |typed: &String| {
        old.heads().iter().any(|(_, head)| head.statement.position.as_ref() == Some(typed))
    };
    let reply = match &typed {
        Some(typed) if is_side(typed) => Some(Reply::as_typed(typed)),
        Some(typed) => Some(terms.read(typed, old.options())?),
        None => None,
    };
    let terms = reply.iter().try_fold(terms, |terms, reply| terms.with_reply(reply))?;
    let reason = terms.reason.as_deref().unwrap_or_default();
    let position = reply.as_ref().map(|reply| reply.position.clone());
    let question = old.wordings().next().unwrap_or_default();
    let meant = position.clone().or(inherited(&old).position);
    let near = dissent::near(knowledge, question, Some(&old), &meant.unwrap_or_default())?;
    if position.is_some() {
        let overruled = inherited(&old).overrules.into_iter().chain(terms.overrules.clone());
        dissent::check_against_bases(&near, &overruled.collect::<Vec<_>>())?;
    }
    let beside = PassagesSeen::of(&near);
    let committed = knowledge.stores.write(|transaction| {
        let entry = transaction.snapshot.unfolded(transaction.snapshot.resolve(name)?)?;
        let is_queued_conflict = entry.decision.notes(Note::Conflict).next().is_some();
        if let Some(position) = position.as_ref().filter(|_| is_queued_conflict) {
            return put_answer(
                transaction,
                entry.decision,
                terms.statement(position),
                Some(reason),
            );
        }
        if let Some(side) = side_of_taught(&entry.decision, position.as_deref())? {
            return supersede(transaction, "correct", entry, side, reason);
        }
        let mut statement = inherited(decided(&entry, name)?);
        if position.is_some() && position != statement.position {
            // A new position is the person's own, so drop the old position's sources and reason.
            statement = Statement {
                position: position.clone(),
                rests_on: BTreeSet::new(),
                why: None,
                ..statement
            };
            // Drop an end date that came from the old position's text.
            statement.until.take_if(|day| {
                entry
                    .decision
                    .heads()
                    .iter()
                    .any(|(_, head)| head.end_in_words().as_ref() == Some(day))
            });
        }
        // When a conflict is settled for one side, keep that side's own scope, reason and rules.
        let heads = entry.decision.heads();
        let kept: Vec<_> = heads
            .iter()
            .filter(|(_, head)| position.is_some() && head.statement.position == position)
            .collect();
        if let [(_, side)] = kept[..] {
            statement.applies_to.clone_from(&side.statement.applies_to);
            statement.why.clone_from(&side.statement.why);
            statement.rules.clone_from(&side.statement.rules);
        }
        if statement.position.is_none() {
            return Err(Error::refused(format!("{name} has no single position to keep"))
                .hint("give it with --position <text>"));
        }
        exceptions::settle(&entry.decision, &mut statement);
        terms.check_dropped(&statement)?;
        terms.apply(&mut statement);
        let written = supersede(transaction, "correct", entry, statement, reason)?;
        if let Some(mut decision) = transaction.current(&written.id)? {
            // A reworded position loses its `Source` note. Dropping `PromotedTo` puts a decision whose record
            // was deleted back in force.
            let is_reworded =
                written.replaced.iter().any(|old| Some(old) != written.position.as_ref());
            decision.notes.retain(|(key, _)| {
                key != Note::PromotedTo.key() && !(is_reworded && key == Note::Source.key())
            });
            transaction.put(decision);
        }
        terms.add_notes(transaction, &written.id)?;
        beside.note(transaction, &written).map(|()| written)
    });
    let written = Written::from(committed?);
    for (_, path) in old.notes(Note::PromotedTo).filter_map(|note| note.split_once(' ')) {
        let warning =
            Warning::new(format!("{path} was written from this decision before this change"));
        knowledge.stores.warnings.add(warning.hint(format!(
            "if it is still there, delete it and run `git oracle teach {} --promote`",
            written.name
        )));
    }
    terms.warn_of_twin_rules(knowledge, &written);
    let is_reworded = written.replaced.iter().any(|old| Some(old) != written.position.as_ref());
    if let Some(rule) = written.rules.iter().find(|rule| is_reworded && !terms.rules.contains(rule))
    {
        let name = &written.name;
        let pattern = text::shell_word(&rule.pattern);
        let warning =
            Warning::new("the position has changed, and `check` still enforces its rules");
        knowledge.stores.warnings.add(warning.hint(format!(
            "if one no longer fits, run `git oracle teach {name} --drop-rule {pattern} -m <reason>`"
        )));
    }
    if let Some(reply) = reply.filter(|_| written.until.is_none()) {
        warn_of_reading(knowledge.stores.warnings, &written.name, &reply, &terms);
    }
    Ok(written)
}

/// Refuses to change a decision that was promoted to a record, since the record would keep the old position.
pub fn refuse_if_promoted(knowledge: &Knowledge, decision: &Decision) -> Result<()> {
    knowledge.read(|ladder| {
        let own = ladder.rungs.iter().position(|rung| rung.marker == Marker::Own);
        let records = own.map_or(Ok(Vec::new()), |own| records_of(ladder, own, &decision.id))?;
        let has_its_place = |record: &&Source| {
            let stored_as = record.artifact().and_then(|one| one.stored_as.as_ref());
            stored_as.is_some_and(|one| {
                decision.head_ids().iter().any(|head| one.takes_the_place_of(head))
            })
        };
        records.iter().find(has_its_place).map_or(Ok(()), |record| {
            Err(Error::refused(format!("{} has become {}", decision.name(), record.citation))
                .hint(format!("change {}, and commit that", record.path())))
        })
    })
}

/// Corrects the decision behind a ledger entry. A source outside the store is overruled instead, and a
/// question that is still unanswered is answered.
pub fn correct_entry(
    knowledge: &Knowledge,
    entry: &LedgerEntry,
    position: &str,
    terms: &Terms,
) -> Result<Written> {
    terms.reason.as_ref().ok_or_else(needs_reason)?;
    let is_decided = |name: &str| {
        knowledge.stores.read(|snapshot| Ok(snapshot.resolve(name)?.answered.is_some()))
    };
    match &entry.decision {
        Some(name) if is_decided(name)? => correct(
            knowledge,
            name,
            &Correction { position: Some(position.to_owned()), terms: terms.clone() },
        ),
        Some(name) => answer(knowledge, name, position, terms),
        None if entry.answered_by.is_some() && entry.cited.is_empty() => {
            Err(Error::refused(format!(
                "{} was answered from a personal note, which is not the team's to correct",
                entry.name
            ))
            .hint("change the note with `git oracle forget` and `git oracle remember`")
            .hint("or decide it for the team with `git oracle record`"))
        }
        None => {
            let overrules = [&terms.overrules[..], &entry.cited].concat();
            record(
                knowledge,
                &entry.question,
                position,
                None,
                &Terms { overrules, ..terms.clone() },
            )
        }
    }
}

/// Retires all of `names` in one commit. If any cannot be retired, none is.
pub fn retire(stores: &Stores, names: &[String], reason: &str) -> Result<Vec<Written>> {
    let reason = input::line("reason", reason)?;
    let committed = stores.write(|transaction| {
        let all = names
            .iter()
            .map(|name| put_retirement(transaction, "retire", name, &reason))
            .collect::<Result<Vec<_>>>()?;
        transaction.describe(
            "retire",
            &all.iter().map(|one| &*one.name).collect::<Vec<_>>().join(" "),
            &reason,
        );
        Ok(all)
    });
    Ok(committed?.each())
}

/// Stops every reader from applying a source to a question that it does not settle.
pub fn rule_out(
    knowledge: &Knowledge,
    citation: &Citation,
    question: &str,
    reason: Option<&str>,
) -> Result<Written> {
    let stores = &knowledge.stores;
    let question = input::asked("question", question, limits::QUESTION_BYTES, stores.warnings)?;
    let reason = input::reason(reason)?.unwrap_or_else(|| format!("not for: {question}"));
    let is_here = citation.marker().is_some()
        && stores.read(|snapshot| Ok(!snapshot.named(citation)?.is_empty()))?;
    let elsewhere =
        if is_here { None } else { overrulable(knowledge, [&citation.to_owned()])?.pop_first() };
    let committed = stores.write(|transaction| {
        let mut decision = match &elsewhere {
            Some(citation) => match notes_about(transaction, citation)? {
                notes if notes.versions.is_empty() => notes,
                notes => sound(transaction.snapshot, notes.id.as_str())?,
            },
            None => sound(transaction.snapshot, citation)?,
        };
        decision.notes.retain(|(key, wording)| {
            key != Note::AlsoAsked.key() || text::fold(wording) != text::fold(&question)
        });
        decision.note(Note::NotFor, &question);
        let written = Written::of(transaction.snapshot, &decision)?;
        transaction.describe("teach", elsewhere.as_deref().unwrap_or(&written.name), &reason);
        transaction.put(decision);
        Ok(Written { citation: elsewhere.clone().unwrap_or(written.citation), ..written })
    });
    Ok(committed?.into())
}

pub fn needs_reason() -> Error {
    Error::usage("a correction needs a reason").hint("give it with -m <reason>")
}

pub fn put_retirement(
    transaction: &mut Transaction,
    operation: &str,
    name: &str,
    reason: &str,
) -> Result<Written> {
    let entry = transaction.snapshot.resolve(name)?;
    decided(&entry, name)?;
    supersede(transaction, operation, entry, Statement::default(), reason)
}

/// Adds `statement` as a version that replaces the current ones, unless it is already in force.
pub fn supersede(
    transaction: &mut Transaction,
    operation: &str,
    entry: Entry,
    statement: Statement,
    reason: &str,
) -> Result<Written> {
    let Entry { mut decision, breach, .. } = entry;
    for citation in &statement.overrules {
        if transaction
            .snapshot
            .named(citation)?
            .iter()
            .any(|other| other.decision.id == decision.id)
        {
            return Err(Error::refused(format!("{citation} cannot overrule itself"))
                .hint("a correction replaces the old position without --overrules"));
        }
    }
    let heads = decision.heads();
    let is_in_force =
        !heads.is_empty() && heads.iter().all(|(_, head)| head.statement == statement);
    if !is_in_force || breach.is_some() {
        let supersedes = decision.head_ids();
        let decided = BTreeSet::from([transaction.stamp()]);
        decision.add(Version { statement, supersedes, decided, reason: Some(reason.to_owned()) });
        decision.is_page = true;
    }
    let written = Written::of(transaction.snapshot, &decision)?;
    transaction.describe(operation, &written.name, reason);
    transaction.put(decision);
    Ok(written)
}

pub fn decided<'e>(entry: &'e Entry, name: &str) -> Result<&'e Decision> {
    if entry.answered.is_some() {
        return Ok(&entry.decision);
    }
    let error =
        Error::refused(format!("{name} has never been answered, so there is nothing to change"));
    Err(error.hint(format!(
        "run `git oracle answer {name} <text>` or `git oracle discard {name} -m <reason>`"
    )))
}

/// The statement that a correction starts from. For versions in conflict, it has the
/// weakest authority and all of their globs.
pub fn inherited(decision: &Decision) -> Statement {
    if let DecisionStanding::InForce(_, version) = decision.standing() {
        // A correction removes an end date that has passed, unless the position's text states that date.
        let still_holds =
            |day: &String| *day >= clock::today() || version.end_in_words().as_ref() == Some(day);
        let mut statement = Statement { rules: decision.rules(), ..version.statement.clone() };
        statement.set_end(version.last_day().filter(still_holds));
        return statement;
    }
    let mut statement = Statement { rules: decision.rules(), ..Statement::default() };
    for (_, head) in decision.heads() {
        statement.authority = statement.authority.max(head.statement.authority);
        statement.applies_to.extend(head.statement.applies_to.iter().cloned());
    }
    // A retirement has no terms, so a revived decision takes the terms of its last position.
    let last = decision
        .newest_first()
        .into_iter()
        .find(|(_, version)| version.statement.position.is_some());
    if let (DecisionStanding::Retired(_), Some((_, last))) = (decision.standing(), last) {
        statement.authority = Authority::max(statement.authority, last.statement.authority);
        statement.applies_to = last.statement.applies_to.clone();
    }
    statement
}

/// For a page that scopes or confirms a document, returns the current version that has `position`. Such a
/// page's text is generated from its terms, so any other correction is refused. `None` for other decisions.
pub fn side_of_taught(decision: &Decision, position: Option<&str>) -> Result<Option<Statement>> {
    let Some(path) = decision.taught_document() else { return Ok(None) };
    let mut sides = decision.heads().into_iter().map(|(_, head)| &head.statement);
    let side = sides.find(|side| position.is_some() && side.position.as_deref() == position);
    side.map(|side| Some(Statement { rules: decision.rules(), ..side.clone() })).ok_or_else(|| {
        let citation = text::shell_word(&Citation::document(path));
        Error::refused(format!("{} only scopes or confirms a document", decision.name()))
            .hint(format!("run `git oracle teach {citation}` with --applies-to or --confirm"))
    })
}

/// Loads a decision, but refuses a held one: writing its file would restore its answer without a correction.
fn sound(snapshot: &Snapshot, name: &str) -> Result<Decision> {
    let entry = snapshot.unfolded(snapshot.resolve(name)?)?;
    decided(&entry, name)?;
    match (entry.state(), &entry.breach) {
        (State::Held, Some(breach)) => {
            Err(Error::refused(format!("{name} is not in force: {breach}")).hint(format!(
                "settle it first with `git oracle teach {name} --position <text> -m <reason>`"
            )))
        }
        _ => Ok(entry.decision),
    }
}

/// The page that holds this store's notes on a source that it cannot write to.
pub fn notes_about(transaction: &Transaction, citation: &Citation) -> Result<Decision> {
    let id = Id::derive(["about", citation]);
    if let Some(entry) = transaction.snapshot.get(&id)? {
        return Ok(entry.decision);
    }
    let wanted = Slug::from_text(&format!("about {citation}")).unwrap_or_else(|| Slug::from(&id));
    let mut decision = Decision::new(id, transaction.free_name(&wanted)?, None);
    decision.note(Note::About, citation);
    Ok(decision)
}
