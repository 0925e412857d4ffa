//! Turns readings into an outcome: decides which source takes precedence, or that none does.

use crate::knowledge::evidence::{Proof, Reading};
use crate::knowledge::inquiry::Inquiry;
use crate::knowledge::readers::builtin;
use crate::knowledge::source::{Candidate, Force};
use crate::knowledge::standing::keeps_its_rank;
use crate::sources::{Genre, Role};

const CORROBORATIONS: usize = 3;

#[derive(Debug, Clone)]
pub enum Outcome {
    /// The first reading takes precedence, and the others agree with it.
    Answer {
        readings: Vec<Reading>,
        option: Option<usize>,
    },
    /// Each side, with the option that it backs.
    Conflict {
        sides: Vec<(Candidate, Option<usize>)>,
        reason: String,
    },
    Open {
        reason: String,
    },
}

/// Binding outranks advisory. The nearer store wins, though all bases rank equally, and the nearer of two
/// guides wins. A newer record wins over an answer. The remaining proofs must agree.
pub fn decide(mut proofs: Vec<Proof>, paths: &[String]) -> Outcome {
    let is_advisory = |proof: &Proof| {
        matches!(proof.source().force, Force::Advisory(_)) && !keeps_its_rank(proof.source(), paths)
    };
    if proofs.iter().any(|proof| !is_advisory(proof) && !proof.backing.is_partial) {
        proofs.retain(|proof| !is_advisory(proof));
    }
    let rung = |proof: &Proof| {
        let stored = proof.source().decision.as_ref()?;
        Some(if stored.marker.is_base() { usize::MAX } else { stored.rung })
    };
    let nearest = proofs.iter().filter_map(rung).min();
    proofs.retain(|proof| rung(proof).is_none_or(|rung| Some(rung) == nearest));
    let depth = |proof: &Proof| {
        let artifact = proof.source().artifact().filter(|a| {
            a.genre == Genre::Guide
                && a.entry.is_none()
                && !is_advisory(proof)
                && proof.source().base().is_none()
        })?;
        Some(artifact.depth)
    };
    let deepest = proofs.iter().filter_map(depth).max();
    proofs.retain(|proof| depth(proof).is_none_or(|depth| Some(depth) == deepest));

    let mut proofs = without_overtaken(proofs);

    // A partial backing counts only where it contradicts a full proof from another source.
    let whole: Vec<Proof> = proofs.iter().filter(|p| !p.backing.is_partial).cloned().collect();
    proofs.retain(|proof| {
        let stands_against = |other: &Proof| !proof.backing.agrees_with(&other.backing);
        !proof.backing.is_partial
            || whole.iter().any(stands_against)
                && !whole.iter().any(|other| other.source().is_same_as(proof.source()))
    });

    // A person's answer settles a question that two revisions of a record agree on.
    let answer_given =
        proofs.iter().find(|p| rung(p).is_some() && p.source().force == Force::Binding).cloned();
    proofs.retain(|proof| {
        let is_revision = rung(proof).is_none() && !proof.source().force.is_citable();
        !is_revision
            || !answer_given.as_ref().is_some_and(|given| proof.backing.agrees_with(&given.backing))
    });

    let Some(first) = proofs.first() else {
        return Outcome::Open { reason: "no recorded decision settles it".to_owned() };
    };
    let unsettled = proofs.iter().map(Proof::source).find_map(|source| match &source.force {
        Force::Unsettled(reason) => Some(format!("{} is not in force: {reason}", source.citation)),
        _ => None,
    });
    let dissenter = proofs.iter().find(|proof| !proof.backing.agrees_with(&first.backing));
    let reason = match (unsettled, dissenter) {
        (Some(reason), _) => reason,
        (None, Some(other))
            if other.source().is_same_as(first.source()) && first.backing.option.is_none() =>
        {
            return Outcome::Open {
                reason: format!("{} says several things about it", first.source().citation),
            };
        }
        (None, Some(other)) => {
            format!("{} and {} disagree", first.source().citation, other.source().citation)
        }
        (None, None) => return answer(proofs),
    };
    let sides = proofs.into_iter().map(|proof| (proof.reading.evidence, proof.backing.option));
    Outcome::Conflict { sides: sides.collect(), reason }
}

/// Drops an answer if a newer record settles the question, and an overtaken answer if a binding answer does.
/// Against any other source, the answer remains one side of a conflict.
fn without_overtaken(proofs: Vec<Proof>) -> Vec<Proof> {
    let gives_way = |proof: &Proof, other: &Proof| {
        let ours = proof.source();
        let theirs = other.source();
        let agree = proof.backing.agrees_with(&other.backing);
        if proof.backing.is_partial {
            // Drop the record's partial proof, since a conflict would stop a reader from citing the record.
            return theirs.is_overtaken() && theirs.yields_to(ours);
        }
        let is_outranked = if ours.is_overtaken() {
            ours.yields_to(theirs) || theirs.decision.is_some() || agree
        } else {
            ours.yields_to(theirs) && !agree
        };
        is_outranked && !other.backing.is_partial && other.reading.evidence.binds()
    };
    let stands = |proof: &&Proof| !proofs.iter().any(|other| gives_way(proof, other));
    proofs.iter().filter(stands).cloned().collect()
}

fn answer(mut proofs: Vec<Proof>) -> Outcome {
    let option = proofs.first().and_then(|proof| proof.backing.option);
    let rank = |proof: &Proof| {
        proof
            .source()
            .decision
            .as_ref()
            .map_or(2, |stored| u8::from(!stored.entry.decision.is_page))
    };
    // Another reader's claim stays first. The built-in reader's proofs follow in the ladder's order.
    let claims = usize::from(proofs.first().is_some_and(|proof| proof.is_claimed));
    proofs[claims..].sort_by_key(rank);
    let mut readings: Vec<Reading> = Vec::new();
    for proof in proofs {
        if readings.len() < CORROBORATIONS
            && !readings.iter().any(|r| r.evidence.source.is_same_as(proof.source()))
        {
            readings.push(proof.reading);
        }
    }
    Outcome::Answer { readings, option }
}

/// An answer from a document is withheld when another passage of equal standing seems to say otherwise.
pub fn doubted(
    winner: &Reading,
    proofs: &[Proof],
    candidates: &[Candidate],
    inquiry: &Inquiry,
) -> Option<Outcome> {
    let source = &winner.evidence.source;
    let proof = proofs
        .iter()
        .find(|proof| proof.source().is_same_as(source))
        .filter(|_| source.question().is_none())?;
    let has_lost = |candidate: &Candidate| {
        let lost = |other: &&Proof| !other.backing.agrees_with(&proof.backing);
        proofs.iter().filter(lost).any(|other| other.source().is_same_as(&candidate.source))
    };
    // A later record often overtakes an earlier one without saying so.
    let mut closer = candidates.iter().take_while(|candidate| !candidate.source.is_same_as(source));
    let overtakes = |Candidate { source: later, passage }: &&Candidate| {
        source.artifact().zip(later.artifact()).is_some_and(|(ours, theirs)| ours.precedes(theirs))
            && later.force == Force::Binding
            && passage.role == Role::Decision
            && !proofs.iter().any(|other| other.source().is_same_as(later))
    };
    if let Some(later) = closer.find(overtakes) {
        let earlier = &source.citation;
        let later = &later.source.citation;
        return Some(Outcome::Open {
            reason: format!(
                "{earlier} seems to settle it, but {later} is later and closer to the question"
            ),
        });
    }
    let peers = candidates
        .iter()
        .filter(|c| c.source.force == Force::Binding || source.force != Force::Binding);
    // The rows of one table share its header, and each speaks of its own subject.
    let is_other_row = |Candidate { source: theirs, passage }: &Candidate| {
        passage.is_table_row
            && theirs.is_same_as(source)
            && passage.lead_in == winner.evidence.passage.lead_in
    };
    let mut peers = peers.filter(|candidate| !has_lost(candidate) && !is_other_row(candidate));
    let rival = &peers.find(|other| builtin::may_differ(inquiry, other, &proof.backing))?.source;
    let reason =
        format!("{} seems to settle it, but {} may say otherwise", source.citation, rival.citation);
    Some(Outcome::Open { reason })
}
