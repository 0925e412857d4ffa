//! Finds challengers: binding passages that were written after an answer, and are on the same subject.

use std::cmp::Reverse;
use std::rc::Rc;

use super::documents::{artifact_source, force_among_revisions, force_in_scope};
use super::naming::{is_named_by, is_overruled_outright, is_ruled_out};
use super::scopes::is_within;
use crate::base::Result;
use crate::knowledge::english::{Answer, Challenge};
use crate::knowledge::index::challenges::{self, Challenging};
use crate::knowledge::inquiry::Inquiry;
use crate::knowledge::ladder::Ladder;
use crate::knowledge::source::{Candidate, Challenger, Force, Source, StoredVersion};
use crate::store::Marker;
use crate::store::records::Note;

/// The newer challengers that bind someone who works in `paths` and that no person has set aside, strongest
/// first.
pub fn newer_challengers(
    ladder: &Ladder,
    stored: &StoredVersion,
    paths: &[String],
) -> Result<Vec<Challenger>> {
    let decision = &stored.entry.decision;
    if stored.marker != Marker::Own {
        return Ok(Vec::new());
    }
    let mut challengers = Vec::new();
    for challenging in challenges::newer_than(ladder.db, &decision.id)? {
        let Some(challenger) = binding_in_its_scope(ladder, challenging)? else { continue };
        if counts_against(ladder, stored, &challenger.found, paths)? {
            challengers.push(challenger);
        }
    }
    challengers.sort_by_key(|challenger| Reverse((challenger.challenge, challenger.prevails())));
    Ok(challengers)
}

/// The answer with `read` added as a challenger, if a reader found that this passage decides otherwise and
/// history shows that it is newer. Word matching alone misses most reversals.
pub fn challenged_by_reading(
    ladder: &Ladder,
    answer: &Source,
    read: &Candidate,
    paths: &[String],
) -> Result<Option<Source>> {
    let mut answer = answer.clone();
    let (Some(stored), Some(tip)) = (&mut answer.decision, ladder.revisions.binding) else {
        return Ok(None);
    };
    let challenger =
        Challenger { found: read.clone(), challenge: Challenge::MayReverse, is_surely_newer: true };
    let document = &read.source.document;
    let decided = stored.entry.decided;
    let is_challenged = challenger.prevails()
        && read.binds()
        && counts_against(ladder, stored, read, paths)?
        && challenges::is_newer(ladder.repo, tip, document, &read.passage, decided);
    stored.challengers.push(challenger);
    Ok(is_challenged.then_some(answer))
}

/// Whether the passage applies where the answer does, and no person has set it aside.
fn counts_against(
    ladder: &Ladder,
    stored: &StoredVersion,
    found: &Candidate,
    paths: &[String],
) -> Result<bool> {
    let decision = &stored.entry.decision;
    let source = &found.source;
    // Another store's answers are not about this repository's documents.
    let Some(question) = decision.question.as_ref().filter(|_| stored.marker == Marker::Own) else {
        return Ok(false);
    };
    let applies = is_within(&stored.scope, &source.scope())
        || force_in_scope(&source.scope(), paths) == Force::Binding;
    let is_set_aside = stored.record.as_ref().is_some_and(|own| own.is_same_as(source))
        || decision.notes(Note::Beside).any(|mark| found.has_mark(mark))
        || is_named_by(ladder, &stored.version.statement.overrules, source)?
        || source.is_one_decision() && is_overruled_outright(ladder, source)?
        || is_ruled_out(ladder, source, &Inquiry::new(&question.text, &question.options, &[]))?;
    Ok(applies && !is_set_aside)
}

/// Whether a document of any age is on a stored answer's subject, and is not detected as agreeing with it.
pub fn is_challenged(ladder: &Ladder, source: &Source) -> Result<bool> {
    source
        .decision
        .as_ref()
        .map_or(Ok(false), |stored| challenges::has_any(ladder.db, &stored.entry.decision.id))
}

/// The challengers of any age and any scope, for an answer that is about to be written.
pub fn present_challengers(ladder: &Ladder, answer: &Answer) -> Result<Vec<Challenger>> {
    let all = challenges::of_answer(ladder.db, answer)?.into_iter();
    all.filter_map(|challenging| binding_in_its_scope(ladder, challenging).transpose()).collect()
}

fn binding_in_its_scope(ladder: &Ladder, challenging: Challenging) -> Result<Option<Challenger>> {
    let Challenging { document, passage, challenge, is_surely_newer } = challenging;
    let Some(mut source) = artifact_source(ladder, document)? else { return Ok(None) };
    source.force = force_among_revisions(ladder, &source)?;
    let found = Candidate::new(Rc::new(source), passage);
    Ok(found.binds().then_some(Challenger { found, challenge, is_surely_newer }))
}
