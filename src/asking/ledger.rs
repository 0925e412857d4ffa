//! A change's ledger: recording its consultations, and reading them back with their current status.

use schemars::JsonSchema;
use serde::Serialize;

use super::query::Query;
use crate::base::{Error, Result, text};
use crate::knowledge::{Judgement, Outcome, ReadBy, Verdict};
use crate::store::Citation;
use crate::store::records::{Authority, Consultation, DecisionStanding, Id, Slug, StoredQuestion};
use crate::store::{Snapshot, State, Stores, Transaction};

#[derive(Debug, Clone, Serialize, JsonSchema)]
pub struct LedgerEntry {
    /// `Q<n>`, or `Q<n>.<id>` if different clones gave two entries the same number.
    pub name: String,
    pub asked: String,
    pub question: String,
    pub options: Vec<String>,
    pub recommendation: Option<String>,
    pub verdict: String,
    pub answered_by: Option<String>,
    pub answer: Option<String>,
    pub authority: Option<Authority>,
    pub cited: Vec<Citation>,
    pub queued: Option<String>,
    /// What has happened to the answer since it was given, such as a correction.
    pub note: Option<String>,
    /// The name of the decision that answered the question or was queued for it, if that is in this store.
    pub decision: Option<String>,
}

/// Stages the next entry in the ledger of the query's change. Does nothing if the query names no change.
pub fn put_consultation(
    transaction: &mut Transaction,
    query: &Query,
    question: StoredQuestion,
    judgement: &Judgement,
    queued: Option<&Id>,
) -> Result<()> {
    let Some(change) = &query.change else { return Ok(()) };
    let change = Slug::typed("change", change)?;
    let number = transaction.snapshot.next_in_ledger(&change)?;
    let verdict = &judgement.verdict;
    let mut entry = Consultation::new(change, number, question, verdict.verdict.as_str());
    entry.queued = queued.cloned();
    if let Outcome::Answer { readings, .. } = &judgement.outcome {
        let sources = || readings.iter().map(|reading| &reading.evidence.source);
        if sources().next().is_some_and(|source| source.is_personal()) {
            entry.answered_by = Some("a personal note, which is not shared".to_owned());
        } else {
            let shared = || sources().filter(|source| !source.is_personal());
            let versions = shared().filter_map(|source| source.decision.as_ref());
            entry.answered_by = Some(reader(verdict));
            entry.answer = verdict
                .position
                .as_deref()
                // Omit a base's answer: readers of this store may have no access to the base.
                .filter(|_| sources().next().is_some_and(|source| source.base().is_none()))
                .map(|position| text::secrets::mask(&text::clean(position)));
            entry.authority = verdict.authority;
            entry.cited = shared().map(|source| source.portable_citation()).collect();
            entry.relied_on = versions
                .map(|stored| (stored.entry.decision.id.clone(), stored.version_id.clone()))
                .collect();
        }
    }
    if !transaction.is_described() {
        let target = format!("{} Q{number}", entry.change);
        transaction.describe("consult", &target, query.reason.as_ref().unwrap_or(&query.question));
    }
    transaction.put_file(&entry.path(), entry.render());
    Ok(())
}

fn reader(verdict: &Verdict) -> String {
    match (verdict.read_by, &verdict.model) {
        (Some(ReadBy::Caller), _) => "the oracle, read by the caller".to_owned(),
        (_, Some(model)) => format!("the oracle, read by {model}"),
        _ => "the oracle".to_owned(),
    }
}

pub fn ledger(stores: &Stores, change: &str) -> Result<Vec<LedgerEntry>> {
    let slug = Slug::typed("change", change)?;
    stores.read(|snapshot| {
        snapshot.require()?;
        let (one_offs, all): (Vec<_>, Vec<_>) =
            snapshot.ledger(&slug)?.into_iter().partition(Consultation::is_one_off);
        if all.is_empty() {
            let changes = snapshot.changes()?;
            let hint = match text::closest(slug.as_str(), &changes) {
                Some(known) => format!("did you mean {known}?"),
                None => format!("`git oracle ask --change {slug} …` starts one"),
            };
            return Err(Error::refused(format!("the change {slug} has no ledger")).hint(hint));
        }
        let name = |entry: &Consultation| match all
            .iter()
            .filter(|other| other.number == entry.number)
            .count()
        {
            1 => format!("Q{}", entry.number),
            _ => format!("Q{}.{}", entry.number, entry.id()),
        };
        let shown = |recorded: &Consultation| {
            let entry = as_it_stands(snapshot, name(recorded), recorded.clone())?;
            let Some(one_off) = one_offs.iter().find(|one_off| one_off.is_one_off_for(recorded))
            else {
                return Ok(entry);
            };
            let later = entry
                .cited
                .first()
                .map(|citation| format!("a one-off, discarded; {citation} has decided it since"));
            let answered_by = one_off.answered_by.clone();
            let answer = one_off.answer.clone();
            Ok(LedgerEntry {
                answered_by,
                answer,
                authority: None,
                cited: Vec::new(),
                note: later.or(entry.note),
                ..entry
            })
        };
        all.iter().map(shown).collect()
    })
}

pub fn ledger_entry(stores: &Stores, change: &str, name: &str) -> Result<LedgerEntry> {
    let wanted = format!("Q{}", name.trim().to_lowercase().trim_start_matches('q'));
    let all = ledger(stores, change)?;
    let is_meant = |entry: &&LedgerEntry| {
        entry.name == wanted || entry.name.starts_with(&format!("{wanted}."))
    };
    match all.iter().filter(is_meant).collect::<Vec<_>>()[..] {
        [entry] => Ok(entry.clone()),
        [] => Err(Error::refused(format!("the ledger of {change} has no {wanted}"))
            .hint(format!("`git oracle ledger {change}` shows its entries"))),
        ref several => {
            let error = Error::refused(format!("{wanted} names {} entries", several.len()));
            Err(several
                .iter()
                .fold(error, |error, e| error.hint(format!("use {} for: {}", e.name, e.question))))
        }
    }
}

/// Ledger entries are never edited, so later events are read from the decisions that the entry names.
fn as_it_stands(snapshot: &Snapshot, name: String, recorded: Consultation) -> Result<LedgerEntry> {
    let Consultation { question, relied_on, queued, .. } = recorded;
    let mut entry = LedgerEntry {
        name,
        asked: question.asked.to_string(),
        question: question.text,
        options: question.options,
        recommendation: question.recommendation,
        verdict: recorded.verdict,
        answered_by: recorded.answered_by,
        answer: recorded.answer,
        authority: recorded.authority,
        cited: recorded.cited,
        queued: None,
        note: None,
        decision: None,
    };
    for (id, version) in &relied_on {
        let Some(relied) = snapshot.get(id)? else { continue };
        let is_first_cited = entry.cited.first().map(|first| snapshot.named(first)).transpose()?;
        if entry.decision.is_none() || is_first_cited.is_some_and(|named| named.contains(&relied)) {
            entry.decision = Some(snapshot.label(&relied.decision)?);
        }
        let citation = snapshot.citation(&relied.decision)?;
        match relied.decision.standing() {
            _ if relied.decision.head_ids().contains(version)
                && relied.state() != State::Conflict => {}
            DecisionStanding::InForce(_, now) => {
                let position = now.statement.position.as_deref().unwrap_or_default();
                entry.note = Some(format!("{citation} has since been corrected to: {position}"));
            }
            _ => entry.note = Some(format!("{citation} is no longer in force")),
        }
    }
    let Some(waited) = queued.map(|id| snapshot.get(&id)).transpose()?.flatten() else {
        return Ok(entry);
    };
    entry.queued = Some(format!("q-{}", snapshot.label(&waited.decision)?));
    let waited = snapshot.unfolded(waited)?;
    entry.decision = Some(snapshot.label(&waited.decision)?);
    match (waited.state(), waited.decision.standing()) {
        (State::Answered | State::Page, DecisionStanding::InForce(_, version)) => {
            entry.answered_by = version.decided.first().map(|stamp| stamp.who.clone());
            entry.answer = version.statement.position.clone();
            entry.authority = Some(version.statement.authority);
            entry.cited = vec![snapshot.citation(&waited.decision)?];
        }
        (_, DecisionStanding::Discarded(closure)) => {
            entry.answered_by = closure.reply.as_ref().map(|_| closure.closed.who.clone());
            entry.answer = closure.reply.clone();
            entry.note = Some(format!("discarded, and not kept as a decision: {}", closure.reason));
        }
        (State::Pending, _) => entry.note = Some("still pending".to_owned()),
        (state, _) => entry.note = Some(format!("no answer is in force ({})", state.as_str())),
    }
    Ok(entry)
}

/// The change whose ledger is used by default: the topic branch. `None` if there is no store.
pub fn current_change(stores: &Stores) -> Option<String> {
    let tips = stores.home().ok()?.tips().ok()?;
    tips.local.or(tips.upstream).and(stores.repo().topic_branch())
}
