//! Runs the evidence check on a verdict that someone else wrote.

use super::query::Query;
use crate::base::{Kind, Result, text};
use crate::knowledge::{
    Claimed, Inquiry, Knowledge, Ladder, Outcome, Proposal, Quoted, Reading, Verdict, english,
    is_close, judge_claim, read_builtin, sources_in_force,
};
use crate::store::records::Authority;

/// The fewest key words that give a position a subject of its own. "Yes, always" has too few.
const SUBJECT_WORDS: usize = 2;

/// Why an ANSWER is demoted to INSUFFICIENT.
struct Demotion {
    reason: String,
    conflicts: Vec<Quoted>,
}

/// Returns the verdict, demoted if its evidence fails. An INSUFFICIENT is unchanged, and nothing is queued.
///
/// `context` supplies the question and the paths, which a verdict's text does not carry.
pub fn check_verdict(
    knowledge: &Knowledge,
    mut verdict: Verdict,
    context: &Query,
) -> Result<Verdict> {
    if !verdict.is_answer() {
        return Ok(verdict);
    }
    let paths = knowledge.stores.repo().paths_from_root(&context.paths)?;
    verdict.question =
        Some(text::one_line(&context.question)).filter(|q| !q.is_empty()).or(verdict.question);
    if !context.options.is_empty() {
        verdict.options = context.options.iter().map(|option| text::one_line(option)).collect();
    }
    let options =
        if verdict.options.is_empty() { verdict.option.as_slice() } else { &verdict.options };
    let inquiry = Inquiry::new(verdict.question.as_deref().unwrap_or_default(), options, &paths);
    Ok(match knowledge.read(|ladder| examine(ladder, &verdict, &inquiry))? {
        Ok(readings) => {
            let advisory =
                readings.first().and_then(|reading| reading.evidence.source.force.reason());
            // Claiming less authority than the source has is harmless, so such a claim is kept.
            verdict.authority = advisory
                .map(|_| Authority::Advisory)
                .max(verdict.authority)
                .or(Some(Authority::Binding));
            verdict.reason = advisory.map(str::to_owned).or(verdict.reason);
            verdict.evidence = readings.iter().map(|reading| (&reading.evidence).into()).collect();
            readings.iter().take(1).for_each(|reading| verdict.credit(&reading.evidence.source));
            let is_faithful = |position: &String| {
                let repeats = |said: &str| text::fold(said) == text::fold(position);
                readings.iter().any(|r| {
                    repeats(&r.position)
                        || english::restates(position, &r.position)
                            && english::restates(&r.position, position)
                })
            };
            let in_own_words = readings.first().map(|reading| reading.position.clone());
            verdict.position = verdict.position.filter(is_faithful).or(in_own_words);
            verdict
        }
        Err(Demotion { reason, conflicts }) => Verdict { conflicts, ..verdict.demoted(reason) },
    })
}

/// Checks each quote against its source. Returns the readings with the advisory ones first.
fn examine(
    ladder: &Ladder,
    verdict: &Verdict,
    inquiry: &Inquiry,
) -> Result<Result<Vec<Reading>, Demotion>> {
    let demoted = |reason: String| Ok(Err(Demotion { reason, conflicts: Vec::new() }));
    if verdict.cited.is_empty() || verdict.evidence.is_empty() {
        let missing = if verdict.cited.is_empty() { "Cited" } else { "Evidence" };
        return demoted(format!("the ANSWER has no {missing} line"));
    }
    let mut cited = Vec::new();
    for citation in &verdict.cited {
        match sources_in_force(ladder, citation, &inquiry.paths) {
            Err(error) if error.kind == Kind::Refused => return demoted(error.message),
            sources => cited.extend(sources?),
        }
    }
    let mut builtin = read_builtin(ladder, inquiry)?;
    let mut readings = Vec::new();
    for Quoted { citation, quote, .. } in &verdict.evidence {
        let choice = verdict.option.clone();
        let claimed =
            Proposal::Claimed(Claimed { citation: citation.clone(), quote: quote.clone(), choice });
        let reading = match judge_claim(ladder, inquiry, &claimed, &mut builtin)? {
            // The answer may have come from another source, so check this quote separately.
            Outcome::Answer { .. } => match builtin.examine(ladder, &claimed, inquiry)? {
                Ok(proof) => proof.reading,
                Err(reason) => return demoted(reason),
            },
            Outcome::Open { reason } => return demoted(reason),
            Outcome::Conflict { sides, reason } => {
                return Ok(Err(Demotion {
                    reason,
                    conflicts: sides.iter().map(|(side, _)| side.into()).collect(),
                }));
            }
        };
        if !cited.iter().any(|source| source.is_same_as(&reading.evidence.source)) {
            return demoted(format!("it quotes {citation}, which no Cited line names"));
        }
        readings.push(reading);
    }
    if let Some(position) = &verdict.position
        && let Some(objection) = objection(ladder, position, &readings, inquiry)?
    {
        return demoted(objection);
    }
    // Advisory readings go first: the position may rest on any quote, so the weakest sets the authority.
    readings.sort_by_key(|reading| reading.evidence.source.force.reason().is_none());
    Ok(Ok(readings))
}

/// Why the verdict's own evidence does not support its position, or `None` if no mismatch is found.
fn objection(
    ladder: &Ladder,
    position: &str,
    readings: &[Reading],
    inquiry: &Inquiry,
) -> Result<Option<String>> {
    let said: Vec<&str> = readings.iter().map(|reading| reading.position.as_str()).collect();
    if said.iter().any(|said| text::fold(said) == text::fold(position)) {
        return Ok(None);
    }
    let said = said.join(" . ");
    if let Some(amount) = english::other_amount(position, &said) {
        return Ok(Some(format!("it says {amount}, and its evidence gives another amount")));
    } else if english::contradicts(&inquiry.question, position, &said) {
        return Ok(Some("its evidence says the opposite".to_owned()));
    }
    // If no question was given, compare the evidence with the position's subject instead.
    let subject = Inquiry::new(position, &[], &inquiry.paths);
    if !inquiry.question.text.is_empty() || english::key_words(position).len() < SUBJECT_WORDS {
        return Ok(None);
    }
    for reading in readings {
        if is_close(ladder, reading, &subject, None)? {
            return Ok(None);
        }
    }
    Ok(Some("its evidence is about something else".to_owned()))
}
