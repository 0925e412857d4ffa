//! A reading set against everything else that is known: other readings, and earlier conflicts.

use super::weighing::{Proof, decide};
use super::{Candidate, Claimed, Force, Inquiry, Ladder, Outcome, Reading, Source, Weighed};
use crate::english::{self, Finding};
use crate::error::{Error, Kind, Result};

const NEARBY_QUESTIONS: usize = 4;

impl Ladder<'_> {
    /// What becomes of a caller's or a model's reading, beside what the built-in reader proved.
    pub fn weigh_claim(
        &self,
        inquiry: &Inquiry,
        claimed: &Claimed,
        builtin: &Weighed,
    ) -> Result<Outcome> {
        if let Outcome::Conflict { .. } = builtin.outcome {
            return Ok(builtin.outcome.clone());
        }
        let reading = self.check(&claimed.citation, &claimed.quote, inquiry);
        let proof = match reading
            .and_then(|reading| proof_of(reading, inquiry, claimed, &builtin.proofs))
        {
            Err(error) if error.kind == Kind::Refused => {
                return Ok(Outcome::Open { reason: error.message });
            }
            proof => proof?,
        };
        if let Some(conflict) = self.known_conflict(&proof.reading, inquiry, NEARBY_QUESTIONS)? {
            return Ok(conflict);
        }
        // With no option to compare, the claim can only be seen to disagree with its own passage.
        let comparable = builtin.proofs.iter().filter(|other| {
            proof.finding.option.is_some() && !other.source().is_same_as(proof.source())
        });
        Ok(decide(std::iter::once(&proof).chain(comparable).cloned().collect()))
    }

    /// What stands against the quoted passage: a conflict that it is one side of, or a nearer store.
    ///
    /// A question in other words, or with no options, may hide that. So the questions that were
    /// recorded about the source, and those of some `nearby` decisions, are asked as they were.
    fn known_conflict(
        &self,
        reading: &Reading,
        inquiry: &Inquiry,
        nearby: usize,
    ) -> Result<Option<Outcome>> {
        let Candidate { source, passage } = &reading.evidence;
        let question_of =
            |source: &Source| source.decision.as_ref()?.entry.decision.question.clone();
        let own = question_of(source);
        let mut questions = Vec::from_iter(own.clone());
        if nearby > 0 {
            let about = format!("{} {}", passage.headings.join(" "), reading.position);
            let candidates = self.candidates(&Inquiry::new(&about, &[], &inquiry.paths))?;
            questions.extend(
                candidates
                    .iter()
                    .filter_map(|candidate| question_of(&candidate.source))
                    .take(nearby),
            );
        } else {
            // The built-in reader has just weighed this much.
            questions.retain(|own| !own.options.is_empty() && inquiry.options.is_empty());
        }
        for rung in &self.rungs {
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
                .map(|held| held.rung)
                .filter(|_| source.force == Force::Binding)
        };
        for question in questions {
            match self
                .weigh(&Inquiry::new(&question.text, &question.options, &inquiry.paths))?
                .outcome
            {
                Outcome::Conflict { sides, reason } if sides.iter().any(is_quoted) => {
                    // Its options are those of the recorded question, and not the asker's.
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
    pub fn undisputed(&self, inquiry: &Inquiry, builtin: &Weighed) -> Result<Outcome> {
        let Outcome::Answer { readings, .. } = &builtin.outcome else {
            return Ok(builtin.outcome.clone());
        };
        Ok(self
            .known_conflict(&readings[0], inquiry, 0)?
            .unwrap_or_else(|| builtin.outcome.clone()))
    }
}

/// The option that a checked reading backs. Refused if that is not the one that was claimed.
/// `proofs` are the built-in reader's.
pub(super) fn proof_of(
    reading: Reading,
    inquiry: &Inquiry,
    claimed: &Claimed,
    proofs: &[Proof],
) -> Result<Proof> {
    let citation = &reading.evidence.source.citation;
    let choice = claimed.choice.as_ref().map(|choice| {
        inquiry
            .option_named(choice)
            .ok_or_else(|| Error::refused(format!("\"{choice}\" is not one of the options")))
    });
    let choice = choice.transpose()?;
    let proved = proofs.iter().find(|proof| proof.source().is_same_as(&reading.evidence.source));
    if let Some(choice) = choice.filter(|&choice| {
        english::has_other_sign(&inquiry.options[choice], &reading.position)
            || (proved.is_none()
                && english::turns_down(&inquiry.question, &reading.position, choice))
    }) {
        return Err(Error::refused(format!(
            "{citation} turns \"{}\" down",
            inquiry.options[choice]
        )));
    }
    let backed = match proved {
        Some(proof) => proof.finding.option,
        None => english::option_against(&inquiry.question, &reading.position, choice),
    };
    match (choice, backed) {
        (Some(choice), Some(backed)) if choice != backed => Err(Error::refused(format!(
            "{citation} backs \"{}\", not \"{}\"",
            inquiry.options[backed], inquiry.options[choice]
        ))),
        _ => Ok(Proof { finding: Finding::for_option(choice.or(backed)), reading }),
    }
}
