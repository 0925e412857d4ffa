//! Turns a question into a verdict, by trying each reader in turn until one proposes an answer.

use super::claims::{judge_claim, undisputed};
use super::further_reading::{add_further_reading, promoted_answers};
use super::intent::{Intent, passages_of_intent, read_intent};
use super::notices::notices_on;
use super::precedence::Outcome;
use super::proving::read_builtin;
use super::verdict::{Verdict, VerdictWord};
use crate::base::Result;
use crate::knowledge::Knowledge;
use crate::knowledge::evidence::{Reading, check_quote};
use crate::knowledge::inquiry::Inquiry;
use crate::knowledge::ladder::Ladder;
use crate::knowledge::readers::{ModelReader, Proposal, ReadBy, Reader};
use crate::knowledge::search::shortlist_for;
use crate::knowledge::source::Force;
use crate::knowledge::standing::unchanged_sources;
use crate::store::Marker;

/// A verdict, and what is needed to queue its question and to record it.
pub struct Judgement {
    pub verdict: Verdict,
    pub outcome: Outcome,
    /// Whether the built-in reader has an answer, regardless of the result of another reader's claim.
    pub is_decided: bool,
    /// The built-in reader's result for each passage, one line each, if an explanation was asked for.
    pub explanation: Vec<String>,
}

/// The sources that a question is judged against.
#[derive(Clone, Copy)]
pub enum Sources<'a> {
    /// The stores and the committed documents.
    Team,
    /// A run's intent, for a question that the team's sources leave open.
    Intent(&'a Intent),
}

/// Judges the caller's quote if there is one. Otherwise the built-in reader tries, and then the model.
pub fn judge(knowledge: &Knowledge, sources: Sources, inquiry: &Inquiry) -> Result<Judgement> {
    if let Some(claim) = &inquiry.claim {
        let proposal = Proposal::Claimed(claim.clone());
        return weigh(knowledge, sources, inquiry, Some(&proposal), ReadBy::Caller);
    }
    let by_builtin = weigh(knowledge, sources, inquiry, None, ReadBy::Builtin)?;
    if !matches!(by_builtin.outcome, Outcome::Open { .. }) {
        return Ok(by_builtin);
    }
    match ask_model(knowledge, sources, inquiry) {
        Ok(by_model) => Ok(by_model.unwrap_or(by_builtin)),
        Err(error) => {
            knowledge.stores.warnings.add(error.so("the model abstains"));
            Ok(by_builtin)
        }
    }
}

/// `None` if no model is set up, or if the model proposes no quote.
fn ask_model(
    knowledge: &Knowledge,
    sources: Sources,
    inquiry: &Inquiry,
) -> Result<Option<Judgement>> {
    let Some(model) = knowledge.model()? else { return Ok(None) };
    let passages = knowledge.read(|ladder| match sources {
        Sources::Team => shortlist_for(ladder, inquiry),
        Sources::Intent(intent) => passages_of_intent(ladder, intent),
    })?;
    // The cache is released while the model runs, so the proposal is checked against freshly read sources.
    let reader = ModelReader { model: &model, cache: Some(&knowledge.stores.cache) };
    let Some(proposal) = reader.read(inquiry, &passages)?.pop() else { return Ok(None) };
    let mut judgement = weigh(knowledge, sources, inquiry, Some(&proposal), ReadBy::Model)?;
    judgement.verdict.model = judgement.verdict.is_answer().then(|| model.name());
    Ok(Some(judgement))
}

/// Checks a reader's proposal against what the built-in reader proves. With no proposal, the built-in reader
/// decides alone.
fn weigh(
    knowledge: &Knowledge,
    sources: Sources,
    inquiry: &Inquiry,
    proposal: Option<&Proposal>,
    read_by: ReadBy,
) -> Result<Judgement> {
    knowledge.read(|ladder| match sources {
        Sources::Team => weigh_team_sources(ladder, inquiry, proposal, read_by),
        Sources::Intent(intent) => {
            let outcome = read_intent(ladder, intent, inquiry, proposal)?;
            Judgement::of(ladder, inquiry, outcome, read_by)
        }
    })
}

fn weigh_team_sources(
    ladder: &Ladder,
    inquiry: &Inquiry,
    proposal: Option<&Proposal>,
    read_by: ReadBy,
) -> Result<Judgement> {
    let mut proved = read_builtin(ladder, inquiry)?;
    proved.outcome = undisputed(ladder, inquiry, &proved)?;
    let outcome = match proposal {
        Some(proposal) => judge_claim(ladder, inquiry, proposal, &mut proved)?,
        None => proved.outcome.clone(),
    };
    let outcome = unless_answered_here(ladder, inquiry, outcome)?;
    let mut judgement = Judgement::of(ladder, inquiry, outcome, read_by)?;
    match &judgement.outcome {
        Outcome::Answer { readings, .. } => {
            let notices = notices_on(&readings[0].evidence.source, &proved);
            for notice in readings[0].doubt.iter().chain(&notices) {
                judgement.verdict.add_notice(notice);
            }
        }
        _ => add_further_reading(&mut judgement.verdict, ladder, inquiry, proposal.is_some())?,
    }
    judgement.is_decided = matches!(proved.outcome, Outcome::Answer { .. });
    if inquiry.explains {
        judgement.explanation = proved.explanation(inquiry);
    }
    Ok(judgement)
}

/// A base does not answer a question that this repository's own record was promoted from. Once the record is
/// edited, only a reader can tell what it says.
fn unless_answered_here(ladder: &Ladder, inquiry: &Inquiry, outcome: Outcome) -> Result<Outcome> {
    let Outcome::Answer { readings, .. } = &outcome else { return Ok(outcome) };
    let source = &readings[0].evidence.source;
    let own = ladder.rungs.iter().position(|rung| rung.marker == Marker::Own);
    let Some(own) = own.filter(|_| source.base().is_some()) else { return Ok(outcome) };
    for question in source.question().iter().chain([&inquiry.question]) {
        let records = promoted_answers(ladder, own, &question.text, inquiry)?;
        if let Some(record) = records.iter().find(|record| record.force == Force::Binding) {
            let reason = format!(
                "{} answers this here, and comes before {}",
                record.citation, source.citation
            );
            return Ok(Outcome::Open { reason });
        }
    }
    Ok(outcome)
}

impl Judgement {
    fn of(ladder: &Ladder, inquiry: &Inquiry, outcome: Outcome, read_by: ReadBy) -> Result<Self> {
        let question = Some(inquiry.question.text.clone());
        let options = inquiry.options.clone();
        let notice = ladder.lacks_store.then(|| "the team's store is not in this clone, and may decide otherwise; run `git oracle sync`".to_owned());
        let mut verdict = Verdict { question, options, notice, ..Verdict::default() };
        match &outcome {
            Outcome::Answer { readings, option } => {
                fill_answer(&mut verdict, ladder, readings, inquiry)?;
                verdict.option = option.and_then(|index| inquiry.options.get(index)).cloned();
                verdict.read_by = Some(read_by);
                verdict.unchecked = (read_by != ReadBy::Builtin).then(|| unchecked(&verdict));
            }
            Outcome::Conflict { sides, reason } => {
                verdict.conflicts = sides.iter().map(|(side, _)| side.into()).collect();
                verdict.reason = Some(reason.clone());
            }
            Outcome::Open { reason } => verdict.reason = Some(reason.clone()),
        }
        Ok(Self { verdict, outcome, is_decided: false, explanation: Vec::new() })
    }
}

/// Word rules cannot tell a near miss or a wrong option from a correct reading, so the verdict says which
/// part is proved and which is only claimed.
fn unchecked(verdict: &Verdict) -> String {
    let claim =
        if verdict.option.is_some() { "backs this option" } else { "settles this question" };
    format!(
        "that the quote {claim} is the reader's claim; only the quote and its authority are proved"
    )
}

/// The first reading gives the position and the authority.
fn fill_answer(
    verdict: &mut Verdict,
    ladder: &Ladder,
    readings: &[Reading],
    inquiry: &Inquiry,
) -> Result<()> {
    let Some(Reading { evidence, position, .. }) = readings.first() else { return Ok(()) };
    verdict.verdict = VerdictWord::Answer;
    verdict.position = Some(position.clone());
    verdict.authority = evidence.source.force.authority();
    verdict.reason = evidence.source.force.reason().map(str::to_owned);
    verdict.credit(&evidence.source);
    verdict.evidence = readings.iter().map(|reading| (&reading.evidence).into()).collect();
    if let Some(record) = evidence.source.promoted_to() {
        verdict.evidence.retain(|quoted| quoted.citation != record.citation);
        match check_quote(ladder, &record.citation, position, inquiry) {
            Ok(reading) => verdict.evidence.insert(0, (&reading.evidence).into()),
            Err(error) if error.concerns_cache() => return Err(error),
            Err(_) => verdict.add_notice(format_args!("it has become {}", record.citation)),
        }
    }
    verdict.cited = verdict.evidence.iter().map(|quoted| quoted.citation.clone()).collect();
    for citation in unchanged_sources(ladder, &evidence.source, &inquiry.paths)? {
        if !verdict.cited.contains(&citation) {
            verdict.cited.push(citation);
        }
    }
    Ok(())
}
