//! Compares a reading with everything else that is known: other readings, and earlier conflicts.

use std::rc::Rc;

use super::precedence::{Outcome, decide};
use super::proving::{Proved, read_builtin};
use crate::base::Result;
use crate::knowledge::evidence::{Proof, Reading};
use crate::knowledge::inquiry::Inquiry;
use crate::knowledge::ladder::Ladder;
use crate::knowledge::readers::Proposal;
use crate::knowledge::search::candidates_for;
use crate::knowledge::source::{Candidate, Source};
use crate::knowledge::standing::{challenged_by_reading, keeps_its_rank};

const NEARBY_QUESTIONS: usize = 4;

/// The outcome of a caller's or a model's proposal, given what the built-in reader proved.
pub fn judge_claim(
    ladder: &Ladder,
    inquiry: &Inquiry,
    proposal: &Proposal,
    builtin: &mut Proved,
) -> Result<Outcome> {
    if let Outcome::Conflict { .. } = builtin.outcome {
        return Ok(builtin.outcome.clone());
    }
    let mut proof = match builtin.examine(ladder, proposal, inquiry)? {
        Ok(proof) => proof,
        Err(reason) => return Ok(Outcome::Open { reason }),
    };
    // A proved reading takes precedence over a reading that is in doubt.
    if let (Some(doubt), Outcome::Answer { readings, option }) =
        (&proof.reading.doubt, &builtin.outcome)
    {
        let reason = format!("{doubt}, and {} settles it", readings[0].evidence.source.citation);
        let agrees = option.is_some() && *option == proof.backing.option;
        return Ok(if agrees { builtin.outcome.clone() } else { Outcome::Open { reason } });
    }
    if let Some(conflict) = known_conflict(ladder, &proof.reading, inquiry, NEARBY_QUESTIONS)? {
        return Ok(conflict);
    }
    if proof.backing.option.is_some() {
        note_older_answers(ladder, inquiry, &proof, builtin)?;
    }
    // A claim without an option cannot be compared with other sources, only with its own passage.
    let comparable = builtin.proofs.iter().filter(|other| {
        proof.backing.option.is_some() && !other.source().is_same_as(proof.source())
    });
    // A document that only seems to say otherwise raises a doubt, and proves no conflict.
    let (seeming, others): (Vec<&Proof>, Vec<&Proof>) = comparable
        .partition(|other| other.backing.is_partial && other.source().artifact().is_some());
    let rival = seeming
        .iter()
        .find(|other| other.reading.evidence.binds() && !other.backing.agrees_with(&proof.backing));
    if let Some(rival) = rival.filter(|_| proof.reading.doubt.is_none()) {
        let Candidate { source, passage } = &rival.reading.evidence;
        let doubt = format!("{} may say otherwise, at line {}", source.citation, passage.lines[0]);
        proof.reading = proof.reading.doubted(Some(doubt));
    }
    Ok(decide(std::iter::once(&proof).chain(others).cloned().collect(), &inquiry.paths))
}

/// Adds the claimed record as a challenger to each older answer that backs a different option.
fn note_older_answers(
    ladder: &Ladder,
    inquiry: &Inquiry,
    claim: &Proof,
    builtin: &mut Proved,
) -> Result<()> {
    let read = &claim.reading.evidence;
    let paths = &inquiry.paths;
    for other in builtin.proofs.iter_mut().filter(|one| !one.backing.agrees_with(&claim.backing)) {
        if let Some(answer) = challenged_by_reading(ladder, other.source(), read, paths)? {
            let answer = Rc::new(answer);
            for found in builtin.candidates.iter_mut().chain([&mut other.reading.evidence]) {
                if found.source.is_same_as(&answer) {
                    found.source = Rc::clone(&answer);
                }
            }
        }
    }
    Ok(())
}

/// Why the quoted passage cannot answer: it is one side of a conflict, or a nearer store takes precedence.
///
/// A reworded question, or one without options, may miss the conflict. So the questions recorded about the
/// source, and those of up to `nearby` close decisions, are asked again in their original form.
fn known_conflict(
    ladder: &Ladder,
    reading: &Reading,
    inquiry: &Inquiry,
    nearby: usize,
) -> Result<Option<Outcome>> {
    let Candidate { source, passage } = &reading.evidence;
    let question_of = |source: &Source| source.decision.as_ref()?.entry.decision.question.clone();
    let own = question_of(source);
    let mut questions = Vec::from_iter(own.clone());
    if nearby > 0 {
        let about = format!("{} {}", passage.headings.join(" "), reading.position);
        let candidates = candidates_for(ladder, &Inquiry::new(&about, &[], &inquiry.paths))?;
        questions.extend(
            candidates.iter().filter_map(|candidate| question_of(&candidate.source)).take(nearby),
        );
    } else {
        // The built-in reader has just read this question, so ask again only if the recorded one adds
        // options.
        questions.retain(|own| !own.options.is_empty() && inquiry.options.is_empty());
    }
    for rung in &ladder.rungs {
        questions.extend(rung.snapshot.queued_over(&source.portable_citation())?);
    }
    let is_quoted = |(side, _): &(Candidate, _)| {
        side.source.is_same_as(source)
            && side.passage.lines[0] <= passage.lines[1]
            && passage.lines[0] <= side.passage.lines[1]
    };
    let rung = |source: &Source| {
        source
            .decision
            .as_ref()
            .map(|stored| stored.rung)
            .filter(|_| keeps_its_rank(source, &inquiry.paths))
    };
    for question in questions {
        match read_builtin(
            ladder,
            &Inquiry::new(&question.text, &question.options, &inquiry.paths),
        )?
        .outcome
        {
            Outcome::Conflict { sides, reason } if sides.iter().any(is_quoted) => {
                // Drop the option indices, which refer to the recorded question's options and not the
                // asker's.
                return Ok(Some(Outcome::Conflict {
                    sides: sides.into_iter().map(|(side, _)| (side, None)).collect(),
                    reason,
                }));
            }
            Outcome::Answer { readings, .. } if Some(&question) == own.as_ref() => {
                let winner = &readings[0].evidence.source;
                if rung(winner).zip(rung(source)).is_some_and(|(theirs, ours)| theirs < ours) {
                    return Ok(Some(Outcome::Open {
                        reason: format!(
                            "{} is nearer than {}, and prevails",
                            winner.citation, source.citation
                        ),
                    }));
                }
            }
            _ => {}
        }
    }
    Ok(None)
}

/// What the built-in reader found, unless it is one side of a conflict that is already known.
pub fn undisputed(ladder: &Ladder, inquiry: &Inquiry, builtin: &Proved) -> Result<Outcome> {
    let Outcome::Answer { readings, .. } = &builtin.outcome else {
        return Ok(builtin.outcome.clone());
    };
    Ok(known_conflict(ladder, &readings[0], inquiry, 0)?.unwrap_or_else(|| builtin.outcome.clone()))
}
