//! Finds the other sources on an answer's subject, and whether they contradict the answer.

use super::precedence::Outcome;
use super::proving::read_builtin;
use crate::base::{Result, text};
use crate::knowledge::english::{self, Answer, Question};
use crate::knowledge::evidence::Proof;
use crate::knowledge::inquiry::Inquiry;
use crate::knowledge::ladder::Ladder;
use crate::knowledge::source::{Candidate, Challenger, Force, Source};
use crate::knowledge::standing::{
    Given, overrulers_of, places_in, present_challengers, records_answering, scopes_overlap,
};
use crate::sources::{Passage, Role, plain};
use crate::store::Marker;

/// A passage is close if it has at least this share of the question's words.
const CLOSE: f64 = 0.6;

#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Bearing {
    /// The source is detected as contradicting the answer.
    Against,
    /// The source picks another option, for what may be the same question.
    MayBeAgainst,
    /// The source would put the answer in doubt, if the source were the newer of the two.
    SameMatter,
    Close,
}

pub struct Neighbour {
    pub found: Candidate,
    pub bearing: Bearing,
}

/// The sources of this repository and its bases that are close to an answer and bind where the answer
/// applies. The most strongly opposed come first.
pub fn neighbours(ladder: &Ladder, given: Given) -> Result<Vec<Neighbour>> {
    let mut all = found_by_search(ladder, given)?;
    let answer = Answer::new(given.question, given.options, given.position);
    for Challenger { found, .. } in present_challengers(ladder, &answer)? {
        if scopes_overlap(given.scope, &found.source.scope()) {
            all.push(Neighbour { found, bearing: Bearing::SameMatter });
        }
    }
    all.sort_by_key(|neighbour| neighbour.bearing);
    Ok(all)
}

/// The neighbours that are detected as saying the opposite. This is cheap enough to run for every decision.
pub fn opponents(ladder: &Ladder, given: Given) -> Result<Vec<Candidate>> {
    let all = found_by_search(ladder, given)?.into_iter();
    Ok(all.filter(|one| one.bearing == Bearing::Against).map(|one| one.found).collect())
}

/// The binding document that is closest to an answer, whether or not the two agree.
pub fn closest_document(ladder: &Ladder, given: Given) -> Result<Option<Candidate>> {
    let mut found = found_by_search(ladder, given)?.into_iter().map(|one| one.found);
    Ok(found.find(|one| one.source.artifact().is_some()))
}

fn found_by_search(ladder: &Ladder, given: Given) -> Result<Vec<Neighbour>> {
    let mut all = seen_from(ladder, given, &places_in(given.scope))?;
    if !given.scope.is_empty() {
        // A search from the whole scope misses answers for a part of it, so search without paths too.
        let mut nested = seen_from(ladder, given, &[])?;
        nested.retain(|one| one.found.source.decision.is_some() && is_scoped(&one.found));
        all.extend(nested);
    }
    all.extend(opposed_records_in_bases(ladder, given)?);
    Ok(all)
}

/// A base's records that were promoted from an answer to this very question, and say something else.
/// Once such a record is edited, the stored answer no longer speaks for it.
fn opposed_records_in_bases(ladder: &Ladder, given: Given) -> Result<Vec<Neighbour>> {
    let question = Question::new(given.question, given.options);
    let agrees = |passage: &Passage| {
        let said = plain(&passage.quote);
        let mut sentences = text::sentences(&said).into_iter();
        sentences.any(|range| english::agree(&question, given.position, &said[range]))
    };
    let mut opposed = Vec::new();
    for (index, _) in ladder.rungs.iter().enumerate().filter(|(_, rung)| rung.marker.is_base()) {
        for record in records_answering(ladder, index, given.question)? {
            let mut passages = ladder.passages(&record)?;
            passages.retain(|passage| passage.role == Role::Decision);
            let overrulers = overrulers_of(ladder, &record, &places_in(given.scope))?;
            if record.force == Force::Binding
                && overrulers.iter().all(Source::is_personal)
                && scopes_overlap(given.scope, &record.scope())
                && !passages.iter().any(agrees)
                && let Some(passage) = passages.into_iter().next()
            {
                let found = Candidate::new(record.into(), passage);
                opposed.push(Neighbour { found, bearing: Bearing::Against });
            }
        }
    }
    Ok(opposed)
}

/// The neighbours that someone who works in `paths` finds. A passage may be listed more than once.
fn seen_from(ladder: &Ladder, given: Given, paths: &[String]) -> Result<Vec<Neighbour>> {
    let inquiry = Inquiry::new(given.question, given.options, paths);
    let proved = read_builtin(ladder, &inquiry)?;
    let prevails = |proof: &Proof| match &proved.outcome {
        Outcome::Answer { readings, .. } => {
            readings.iter().any(|reading| reading.evidence.source.is_same_as(proof.source()))
        }
        _ => false,
    };
    // Answers for different paths need not agree, so each settles the question by itself, as a base's answer
    // does.
    let settles = |proof: &&Proof| {
        let is_apart = is_scoped(&proof.reading.evidence) || proof.source().base().is_some();
        prevails(proof) || proof.source().question().is_some() && is_apart
    };
    let readings =
        proved.proofs.iter().filter(settles).map(|proof| (&proof.reading.evidence, true));
    let mut all = Vec::new();
    for (found, settles) in readings.chain(proved.candidates.iter().map(|found| (found, false))) {
        let binds = match &found.source.decision {
            Some(stored) => {
                (stored.marker == Marker::Own || stored.marker.is_base())
                    && stored.binds_in_scope()
                    && scopes_overlap(given.scope, &stored.scope)
            }
            None => found.binds(),
        };
        if binds && found.passage.role == Role::Decision {
            let bearing = bearing(&inquiry.question, given, found, settles);
            all.extend(bearing.map(|bearing| Neighbour { found: found.clone(), bearing }));
        }
    }
    Ok(all)
}

fn is_scoped(found: &Candidate) -> bool {
    !found.source.scope().is_empty()
}

/// How `found` relates to the answer. `settles` is whether the built-in reader proves that `found` answers
/// the question.
fn bearing(question: &Question, given: Given, found: &Candidate, settles: bool) -> Option<Bearing> {
    let said = plain(&found.passage.quote);
    // As in one store, a second answer to the very same question needs `--overrules`.
    let is_asked_again = found.source.base().is_some()
        && found
            .source
            .question()
            .is_some_and(|theirs| text::fold(&theirs.text) == text::fold(&question.text));
    if settles
        && !english::agree(question, given.position, &said)
        && (is_asked_again || english::disagree(question, given.position, &said))
    {
        Some(Bearing::Against)
    } else if given.seems_opposite_of(&found.source) {
        Some(Bearing::MayBeAgainst)
    } else {
        (settles || question.share_in(&found.with_headings()) >= CLOSE).then_some(Bearing::Close)
    }
}
