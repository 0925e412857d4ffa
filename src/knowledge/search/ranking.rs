//! The passages that are closest to a question. Scores order them and decide nothing.

use std::collections::btree_map::{BTreeMap, Entry};
use std::rc::Rc;

use super::hits::{Matching, find_hits};
use crate::base::Result;
use crate::knowledge::index::{BRANCH, Hit, Indexed, IndexedAs, passages_of};
use crate::knowledge::inquiry::Inquiry;
use crate::knowledge::ladder::Ladder;
use crate::knowledge::source::{Candidate, Force, Source};
use crate::knowledge::standing::{entry_sources, exclusion, source_of};
use crate::sources::{Genre, Passage, Role};

/// The built-in reader is quick enough to read further down than the shortlist goes.
const CANDIDATES: usize = 24;
const PROSE_CANDIDATES: usize = 12;
/// An amendment that is this near the top is left where it is.
const TOP: usize = 4;
/// A few hits usually fall away, as a repeat of the question does.
const SPARES: usize = 4;

/// The passages that are in force for this asker, closest in words first, and general documentation last.
pub fn candidates_for(ladder: &Ladder, inquiry: &Inquiry) -> Result<Vec<Candidate>> {
    let mut candidates = closest_to(ladder, inquiry, Matching::Words)?;
    candidates.sort_by_key(|candidate| candidate.source.is_prose());
    Ok(candidates)
}

/// The same, with general documentation ahead of the passages that it outranks.
pub fn closest_to(
    ladder: &Ladder,
    inquiry: &Inquiry,
    matching: Matching,
) -> Result<Vec<Candidate>> {
    let ranked = rank_hits(ladder, find_hits(ladder, inquiry, matching)?)?;
    let (prose, recognised): (Vec<_>, Vec<_>) =
        ranked.iter().cloned().partition(|hit| hit.document.is_prose());
    let closest =
        in_force_of(ladder, exact_repeats(ladder, inquiry)?, recognised, CANDIDATES, inquiry)?;
    let mut closest = with_amendments(ladder, closest, inquiry)?;
    let rank = |Candidate { source, passage }: &Candidate| {
        ranked.iter().position(|hit| {
            hit.passage.offset == passage.offset && hit.document.blob == source.blob()
        })
    };
    for candidate in in_force_of(ladder, Vec::new(), prose, PROSE_CANDIDATES, inquiry)? {
        let place = closest.iter().position(|other| rank(other) > rank(&candidate));
        closest.insert(place.unwrap_or(closest.len()), candidate);
    }
    Ok(closest)
}

/// A record that amends another is shown right after it, however it is worded.
fn with_amendments(
    ladder: &Ladder,
    mut candidates: Vec<Candidate>,
    inquiry: &Inquiry,
) -> Result<Vec<Candidate>> {
    let Some(at) = candidates.iter().take(TOP).position(|c| !c.source.changed_by.is_empty()) else {
        return Ok(candidates);
    };
    for later in candidates[at].source.changed_by.clone().into_iter().rev().take(2) {
        let shown = candidates.iter().position(|c| c.source.document.is_same_as(&later));
        let amendment = match shown {
            Some(index) if index < TOP || index < at => continue,
            Some(index) => vec![candidates.remove(index)],
            None => {
                let Some(source) = source_of(ladder, later, &inquiry.paths)?.map(Rc::new) else {
                    continue;
                };
                let lead = ladder.lead(&source)?.map(|passage| Candidate { source, passage });
                in_force_among(ladder, lead.as_slice(), 1, inquiry)?
            }
        };
        candidates.splice(at + 1..at + 1, amendment);
    }
    Ok(candidates)
}

/// The first `limit` that are in force, of `candidates` and then `ranked`.
fn in_force_of(
    ladder: &Ladder,
    mut candidates: Vec<Candidate>,
    ranked: Vec<Ranked>,
    limit: usize,
    inquiry: &Inquiry,
) -> Result<Vec<Candidate>> {
    let mut ranked = ranked.into_iter();
    // A source costs several look-ups, and most hits are never reached. Only a copy on the
    // branch must be compared with them all.
    let mut sources: BTreeMap<i64, Option<Rc<Source>>> = BTreeMap::new();
    let mut step = if ranked.as_slice().iter().any(|hit| hit.document.partition == BRANCH) {
        usize::MAX
    } else {
        limit + SPARES
    };
    loop {
        for Ranked { id, document, passage, .. } in ranked.by_ref().take(step) {
            let source = match sources.entry(id) {
                Entry::Occupied(known) => known.into_mut(),
                Entry::Vacant(new) => new.insert(
                    source_of(ladder, Rc::unwrap_or_clone(document), &inquiry.paths)?.map(Rc::new),
                ),
            };
            candidates.extend(source.clone().map(|source| Candidate::new(source, passage)));
        }
        let kept = in_force_among(ladder, &candidates, limit, inquiry)?;
        if kept.len() == limit || ranked.len() == 0 {
            return Ok(kept);
        }
        step = usize::MAX;
    }
}

fn in_force_among(
    ladder: &Ladder,
    candidates: &[Candidate],
    limit: usize,
    inquiry: &Inquiry,
) -> Result<Vec<Candidate>> {
    let is_twin = |one: &Candidate, other: &Candidate| {
        one.source.is_same_as(&other.source)
            && one.passage.quote == other.passage.quote
            && (one.passage.lines == other.passage.lines
                || one.source.blob() != other.source.blob())
    };
    let mut kept: Vec<Candidate> = Vec::new();
    for candidate in candidates {
        // The current branch's copy of a file mostly repeats the one that binds.
        let is_copy = candidate.source.is_only_on_branch()
            && candidates
                .iter()
                .any(|other| !other.source.is_only_on_branch() && is_twin(candidate, other));
        if kept.len() < limit
            && !is_copy
            && !matches!(candidate.source.force, Force::Void(_))
            && !kept.iter().any(|other| is_twin(candidate, other))
            && exclusion(ladder, candidate, inquiry)?.is_none()
        {
            kept.push(candidate.clone());
        }
    }
    Ok(kept)
}

/// Found by their wording alone, in any language, however the index ranks them.
fn exact_repeats(ladder: &Ladder, inquiry: &Inquiry) -> Result<Vec<Candidate>> {
    let mut repeats = Vec::new();
    for (index, rung) in ladder.rungs.iter().enumerate() {
        for entry in rung.snapshot.by_wording(&inquiry.question.text)? {
            for source in
                entry_sources(ladder, index, &entry, &inquiry.paths)?.into_iter().map(Rc::new)
            {
                let place = source
                    .decision
                    .as_ref()
                    .and_then(|stored| entry.places.get(&stored.version_id));
                let passages =
                    place.into_iter().flat_map(|place| passages_of(&entry.decision, place));
                repeats.extend(passages.map(|passage| Candidate::new(source.clone(), passage)));
            }
        }
    }
    Ok(repeats)
}

fn rank_hits(ladder: &Ladder, hits: Vec<Hit>) -> Result<Vec<Ranked>> {
    let mut by_document: BTreeMap<i64, Vec<Hit>> = BTreeMap::new();
    for hit in hits {
        by_document.entry(hit.document).or_default().push(hit);
    }
    let mut scored = Vec::new();
    for (id, hits) in by_document {
        let Some(document) = ladder.index.document(id)?.map(Rc::new) else { continue };
        let genre = match &document.kind {
            IndexedAs::Artifact { artifact, .. } => Some(artifact.genre),
            IndexedAs::Decision { .. } => None,
        };
        let lead = if genre == Some(Genre::Adr) { ladder.index.lead_passage(id)? } else { None };
        for (score, passage) in score_within(hits, lead, genre) {
            scored.push(Ranked { score, id, document: document.clone(), passage });
        }
    }
    let place = |hit: &Ranked| (hit.document.path.clone(), hit.document.blob, hit.passage.offset);
    scored.sort_by(|a, b| b.score.total_cmp(&a.score).then_with(|| place(a).cmp(&place(b))));
    Ok(scored)
}

#[derive(Clone)]
struct Ranked {
    score: f64,
    id: i64,
    document: Rc<Indexed>,
    passage: Passage,
}

/// A record's context and options share most words with a question, but its outcome is what
/// answers it, so `lead` takes the best score in its record.
fn score_within(
    hits: Vec<Hit>,
    lead: Option<Passage>,
    genre: Option<Genre>,
) -> Vec<(f64, Passage)> {
    let best = hits.iter().map(|hit| hit.score).fold(0.0, f64::max);
    let is_research = genre == Some(Genre::Research);
    let mut scored: Vec<(f64, Passage)> = Vec::new();
    for Hit { passage, score, .. } in hits {
        let weight = match passage.role {
            _ if Some(&passage) == lead.as_ref() => continue,
            Role::Decision => 1.0,
            Role::Detail if is_research => 0.5,
            Role::Detail => 0.8,
            _ => continue,
        };
        // Each further passage of one document counts for less, to leave room for the others.
        let crowding = 0.93_f64.powi(i32::try_from(scored.len()).unwrap_or(i32::MAX));
        scored.push(((0.8 * score + 0.2 * best) * weight * crowding, passage));
    }
    scored.extend(lead.map(|lead| (best, lead)));
    scored
}
