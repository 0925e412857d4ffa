//! Puts a verdict that someone else wrote through the evidence check.

use super::query::Query;
use crate::base::{Kind, Result, text};
use crate::knowledge::{
    Claimed, Inquiry, Knowledge, Ladder, Outcome, Proposal, Quoted, Reading, Verdict, english,
    is_close, judge_claim, read_builtin, sources_in_force,
};
use crate::store::records::Authority;

/// A shorter position, such as "Yes, always", has no subject of its own.
const SUBJECT_WORDS: usize = 2;

/// Why an ANSWER does not hold.
struct Demotion {
    reason: String,
    conflicts: Vec<Quoted>,
}

/// The verdict as it holds. An INSUFFICIENT is passed through, and nothing is queued.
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
            // A claim of less authority than the source has does no harm, and is left as it is.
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

/// The evidence as it stands in its sources, an advisory piece first if there is one.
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
            // Another source may have given the answer, and this quote is judged by itself.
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
    // The position may rest on any of the quotes, so a binding one does not lend it its authority.
    readings.sort_by_key(|reading| reading.evidence.source.force.reason().is_none());
    Ok(Ok(readings))
}

/// How a position goes against its own evidence.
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
    // With no question, what the position speaks of stands in for one.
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
