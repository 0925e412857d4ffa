//! A question to a verdict: each reader in turn, until one has something to propose.

use super::claims::{judge_claim, undisputed};
use super::intent::{Intent, passages_of_intent, read_intent};
use super::notices::notices_on;
use super::precedence::Outcome;
use super::proving::read_builtin;
use super::verdict::{Quoted, READ_FIRST, Verdict, VerdictWord};
use crate::base::{Error, Result};
use crate::knowledge::Knowledge;
use crate::knowledge::evidence::{Reading, check_quote};
use crate::knowledge::inquiry::Inquiry;
use crate::knowledge::ladder::Ladder;
use crate::knowledge::readers::{Caller, ModelReader, Proposal, ReadBy, Reader};
use crate::knowledge::search::{
    Matching, Ranking, not_in_force, related, shortlist_for, shortlist_of,
};
use crate::knowledge::source::Candidate;
use crate::knowledge::standing::{records_of, unchanged_sources};

/// A verdict, and what is needed to queue its question and to record it.
pub struct Judgement {
    pub verdict: Verdict,
    pub outcome: Outcome,
    /// Whether the built-in reader has an answer, whatever became of another reader's claim.
    pub is_decided: bool,
    /// What the built-in reader made of each passage, a line each, if that was asked for.
    pub explanation: Vec<String>,
}

/// By the team's records.
pub fn judge(knowledge: &Knowledge, inquiry: &Inquiry) -> Result<Judgement> {
    let shortlist = |ladder: &Ladder| shortlist_for(ladder, inquiry);
    by_readers(knowledge, inquiry, shortlist, |ladder, proposal, read_by| {
        let mut proved = read_builtin(ladder, inquiry)?;
        proved.outcome = undisputed(ladder, inquiry, &proved)?;
        let outcome = match proposal {
            Some(proposal) => judge_claim(ladder, inquiry, proposal, &mut proved)?,
            None => proved.outcome.clone(),
        };
        let mut judgement = Judgement::of(ladder, inquiry, outcome, read_by)?;
        let verdict = &mut judgement.verdict;
        if !verdict.is_answer() {
            let ranking = Ranking::of(ladder, inquiry, Matching::WordsAndMeaning)?;
            let shortlist = shortlist_of(ladder, inquiry, &ranking, |_| true)?;
            verdict.related = related(&shortlist).map(Quoted::from).collect();
            not_in_force(ladder, inquiry, &ranking)?
                .iter()
                .for_each(|record| verdict.add_notice(record));
            for (index, rung) in ladder.rungs.iter().enumerate() {
                for entry in rung.snapshot.by_wording(&inquiry.question.text)? {
                    let records = records_of(ladder, index, &entry.decision.id)?;
                    for record in records.iter().filter(|record| record.force.is_citable()) {
                        verdict.add_notice(format_args!(
                            "{} was written to answer this, so read it and cite it",
                            record.citation
                        ));
                    }
                }
            }
            let is_open = verdict.conflicts.is_empty() && proposal.is_none();
            let has_more = ladder.index.has_more_documents_than(verdict.related.len())?;
            verdict.next = (is_open && has_more).then(|| READ_FIRST.to_owned());
            let sides = &verdict.conflicts;
            verdict.related.retain(|one| sides.iter().all(|side| side.citation != one.citation));
        }
        if let Outcome::Answer { readings, .. } = &judgement.outcome {
            let notices = notices_on(&readings[0].evidence.source, &proved);
            readings[0].doubt.iter().chain(&notices).for_each(|notice| verdict.add_notice(notice));
        }
        judgement.is_decided = matches!(proved.outcome, Outcome::Answer { .. });
        if inquiry.explains {
            judgement.explanation = proved.explanation(inquiry);
        }
        Ok(judgement)
    })
}

/// By a run's intent, for a question that the team's records leave open.
pub fn judge_by_intent(
    knowledge: &Knowledge,
    intent: &Intent,
    inquiry: &Inquiry,
) -> Result<Judgement> {
    let passages = |ladder: &Ladder| passages_of_intent(ladder, intent);
    by_readers(knowledge, inquiry, passages, |ladder, proposal, read_by| {
        Judgement::of(ladder, inquiry, read_intent(ladder, intent, inquiry, proposal)?, read_by)
    })
}

/// Judges what the caller has read, or else what the built-in reader proves, or else what the
/// model reads in `passages`. `judge` is given no proposal for the built-in reader alone.
fn by_readers(
    knowledge: &Knowledge,
    inquiry: &Inquiry,
    passages: impl Fn(&Ladder) -> Result<Vec<Candidate>>,
    judge: impl Fn(&Ladder, Option<&Proposal>, ReadBy) -> Result<Judgement>,
) -> Result<Judgement> {
    // The cache is not held while a reader thinks, so its proposal is judged on a fresh read.
    let hear = |reader: &dyn Reader, passages: &[Candidate]| {
        let proposal = reader.read(inquiry, passages)?.pop();
        let judged = |one| knowledge.read(|ladder| judge(ladder, Some(&one), reader.read_by()));
        proposal.map(judged).transpose()
    };
    if let Some(claim) = &inquiry.claim
        && let Some(judgement) = hear(&Caller(claim.clone()), &[])?
    {
        return Ok(judgement);
    }
    let builtin = knowledge.read(|ladder| judge(ladder, None, ReadBy::Builtin))?;
    let by_model = || {
        let Some(model) = knowledge.model()? else { return Ok(None) };
        let reader = ModelReader { model: &model, cache: Some(&knowledge.stores.cache) };
        Ok(hear(&reader, &knowledge.read(&passages)?)?.map(|mut judgement| {
            judgement.verdict.model = judgement.verdict.is_answer().then(|| model.name());
            judgement
        }))
    };
    let abstain = |error: Error| knowledge.stores.warnings.add(error.so("the model abstains"));
    Ok(match builtin.outcome {
        Outcome::Open { .. } => by_model().map_err(abstain).ok().flatten().unwrap_or(builtin),
        _ => builtin,
    })
}

impl Judgement {
    fn of(ladder: &Ladder, inquiry: &Inquiry, outcome: Outcome, read_by: ReadBy) -> Result<Self> {
        let (question, options) = (Some(inquiry.question.text.clone()), inquiry.options.clone());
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

/// No rule about words can tell a near miss or a wrong option from a right reading, so the verdict says
/// which part of it is proved.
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
