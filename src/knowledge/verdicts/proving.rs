//! Judges a question with the built-in reader alone.

use super::precedence::{Outcome, decide, doubted};
use crate::base::Result;
use crate::knowledge::english;
use crate::knowledge::evidence::{ClaimContext, Proof, Reading, examine, examine_all};
use crate::knowledge::inquiry::Inquiry;
use crate::knowledge::ladder::Ladder;
use crate::knowledge::readers::{Builtin, Proposal, Reader, builtin};
use crate::knowledge::search::candidates_for;
use crate::knowledge::source::{Candidate, Force};
use crate::sources::{Role, plain};
use crate::store::Citation;

const STATEMENT_WORDS: usize = 3;

/// The built-in reader's outcome, with the candidates that it read and the proofs that it found.
pub struct Proved {
    pub outcome: Outcome,
    pub(super) candidates: Vec<Candidate>,
    pub(super) proofs: Vec<Proof>,
}

impl Proved {
    /// Puts another reader's proposal through the evidence check, with the built-in reader's proofs as
    /// context.
    pub fn examine(
        &self,
        ladder: &Ladder,
        proposal: &Proposal,
        inquiry: &Inquiry,
    ) -> Result<Result<Proof, String>> {
        examine(ladder, proposal, inquiry, ClaimContext { proofs: &self.proofs, intent: None })
    }

    /// The built-in reader's result for each passage, one line each.
    pub fn explanation(&self, inquiry: &Inquiry) -> Vec<String> {
        builtin::explain(inquiry, &self.candidates)
    }
}

/// Searches for candidates, and judges the question with the built-in reader alone.
pub fn read_builtin(ladder: &Ladder, inquiry: &Inquiry) -> Result<Proved> {
    let candidates = candidates_for(ladder, inquiry)?;
    let mut proofs = examine_all(ladder, &Builtin.read(inquiry, &candidates)?, inquiry)?;
    let answers: Vec<Reading> = proofs
        .iter()
        .filter(|proof| proof.source().question().is_some() && proof.backing.option.is_none())
        .map(|proof| proof.reading.clone())
        .collect();
    for Reading { position, .. } in &answers {
        let is_unread = |candidate: &&Candidate| {
            candidate.source.artifact().is_some()
                && !proofs.iter().any(|proof| proof.source().is_same_as(&candidate.source))
        };
        let documents = candidates.iter().filter(is_unread);
        let rivals = documents.flat_map(|candidate| builtin::rivals(inquiry, candidate, position));
        proofs.extend(examine_all(ladder, &rivals.collect::<Vec<_>>(), inquiry)?);
    }
    let mut outcome = decide(proofs.clone(), &inquiry.paths);
    if let Outcome::Answer { readings, .. } = &outcome {
        let evidence = &readings[0].evidence;
        let passages = ladder.passages(&evidence.source)?;
        let caveat = builtin::caveat_around(evidence, &passages)
            .filter(|_| evidence.source.artifact().is_some());
        let reason = |text| {
            format!("{} seems to settle it, but also has \"{text}\"", evidence.source.citation)
        };
        let narrowed = caveat.map(|text| Outcome::Open { reason: reason(text) });
        outcome = narrowed
            .or_else(|| doubted(&readings[0], &proofs, &candidates, inquiry))
            .unwrap_or(outcome);
    }
    Ok(Proved { outcome, candidates, proofs })
}

/// The artifact that already says what a person has just replied, if one does.
pub fn artifact_stating(
    ladder: &Ladder,
    inquiry: &Inquiry,
    reply: &str,
) -> Result<Option<Citation>> {
    let is_artifact =
        |c: &Candidate| c.source.artifact().is_some() && c.source.force == Force::Binding;
    if let Outcome::Answer { readings, option } = read_builtin(ladder, inquiry)?.outcome
        && let Some(Reading { evidence, position, .. }) =
            readings.iter().find(|r| is_artifact(&r.evidence))
        && (english::restates(reply, position)
            || option.is_some() && option == inquiry.question.option_backed_by(reply))
    {
        return Ok(Some(evidence.source.citation.clone()));
    }
    // A short reply, such as a name, appears in many passages that do not settle the question.
    let is_statement = english::key_words(reply).len() >= STATEMENT_WORDS;
    let both = Inquiry::new(&format!("{} {reply}", inquiry.question.text), &[], &inquiry.paths);
    let states_it = |candidate: &Candidate| {
        let text = candidate.with_headings();
        let is_on_topic = if is_statement {
            inquiry.question.shares_subject_with(&text)
        } else {
            inquiry.question.share_in(&text) == 1.0
        };
        is_artifact(candidate)
            && candidate.passage.role == Role::Decision
            && is_on_topic
            && english::restates(reply, &plain(candidate.passage.own_text()))
    };
    Ok(candidates_for(ladder, &both)?
        .into_iter()
        .find(states_it)
        .map(|found| found.source.citation.clone()))
}
