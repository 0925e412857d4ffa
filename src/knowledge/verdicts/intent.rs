//! A run's intent as a source: for that run only, and only where the team has decided nothing.

use super::precedence::{Outcome, decide, doubted};
use crate::base::Result;
use crate::base::git::Oid;
use crate::knowledge::evidence::{ClaimContext, Proof, Reading, examine, examine_all};
use crate::knowledge::index::read_artifact;
use crate::knowledge::inquiry::Inquiry;
use crate::knowledge::ladder::Ladder;
use crate::knowledge::readers::{Builtin, Proposal, Reader};
use crate::knowledge::search::candidates_for;
use crate::knowledge::source::{Candidate, Source};
use crate::sources::Artifact;
use crate::store::Citation;

pub struct Intent {
    /// `intent/<run>`
    pub citation: Citation,
    pub blob: Oid,
}

pub fn passages_of_intent(
    ladder: &Ladder,
    Intent { citation, blob }: &Intent,
) -> Result<Vec<Candidate>> {
    let artifact = Artifact { citation: citation.clone(), ..Artifact::default() };
    let read = read_artifact(ladder.repo, "intent.md", *blob, &artifact)?;
    let source = Source::standalone(citation, *blob);
    let passages = read.into_iter().flat_map(|(_, passages)| passages);
    Ok(passages
        .filter(|passage| passage.role.states_a_position())
        .map(|passage| Candidate { source: source.clone(), passage })
        .collect())
}

/// The outcome from the intent: what the built-in reader proves, or the result of checking a claim. The
/// question stays open if one of the team's passages seems to back another option.
pub fn read_intent(
    ladder: &Ladder,
    intent: &Intent,
    inquiry: &Inquiry,
    proposal: Option<&Proposal>,
) -> Result<Outcome> {
    let mut candidates = passages_of_intent(ladder, intent)?;
    let mut proofs = examine_all(ladder, &Builtin.read(inquiry, &candidates)?, inquiry)?;
    if let (Some(proposal), Some(Candidate { source, .. })) = (proposal, candidates.first()) {
        match examine(
            ladder,
            proposal,
            inquiry,
            ClaimContext { proofs: &proofs, intent: Some(source) },
        )? {
            // In a run nobody would see the doubt, so the question goes to a person.
            Ok(Proof { reading: Reading { doubt: Some(reason), .. }, .. }) | Err(reason) => {
                return Ok(Outcome::Open { reason });
            }
            Ok(proof) => proofs = vec![proof],
        }
    }
    candidates.extend(candidates_for(ladder, inquiry)?);
    let outcome = decide(proofs.clone(), &inquiry.paths);
    let doubt = match &outcome {
        Outcome::Answer { readings, .. } => doubted(&readings[0], &proofs, &candidates, inquiry),
        _ => None,
    };
    Ok(match doubt.unwrap_or(outcome) {
        Outcome::Conflict { reason, .. } => Outcome::Open { reason },
        outcome => outcome,
    })
}
