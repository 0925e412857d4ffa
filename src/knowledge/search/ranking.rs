//! Ranks the passages that are closest to a question. Scores order the passages, and never decide an answer.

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
/// Extra hits to load, since a few are usually dropped, such as a duplicate of an exact match.
const SPARES: usize = 4;
const LEAD_SHARE: f64 = 0.9;

/// The passages that are in force for this asker, closest in words first, and general documentation last.
pub fn candidates_for(ladder: &Ladder, inquiry: &Inquiry) -> Result<Vec<Candidate>> {
    let mut candidates =
        Ranking::of(ladder, inquiry, Matching::Words)?.in_force(ladder, inquiry)?;
    candidates.sort_by_key(|candidate| candidate.source.is_prose());
    Ok(candidates)
}

/// Every hit for a question, the closest first, whether or not it is in force.
pub struct Ranking(pub(super) Vec<Ranked>);

#[derive(Clone)]
pub(super) struct Ranked {
    pub score: f64,
    /// The id of the document's row.
    pub id: i64,
    pub document: Rc<Indexed>,
    pub passage: Passage,
}

impl Ranking {
    pub fn of(ladder: &Ladder, inquiry: &Inquiry, matching: Matching) -> Result<Self> {
        rank_hits(ladder, find_hits(ladder, inquiry, matching)?).map(Self)
    }

    /// The passages that state a position and are in force for this asker, the closest first.
    pub fn in_force(&self, ladder: &Ladder, inquiry: &Inquiry) -> Result<Vec<Candidate>> {
        let stating = self.0.iter().filter(|hit| hit.passage.role.states_a_position());
        let (prose, recognised): (Vec<_>, Vec<_>) =
            stating.partition(|hit| hit.document.is_prose());
        let repeats = exact_repeats(ladder, inquiry)?;
        let closest = in_force_of(ladder, repeats, recognised, CANDIDATES, inquiry)?;
        let mut closest = with_amendments(ladder, closest, inquiry)?;
        for candidate in in_force_of(ladder, Vec::new(), prose, PROSE_CANDIDATES, inquiry)? {
            let score = self.score_of(&candidate);
            let is_further =
                |other: &Candidate| self.score_of(other).is_some_and(|other| Some(other) < score);
            closest.insert(closest.iter().position(is_further).unwrap_or(closest.len()), candidate);
        }
        Ok(closest)
    }

    /// The best score among the hits that overlap the candidate. `None` if search did not find the candidate.
    pub fn score_of(&self, Candidate { source, passage }: &Candidate) -> Option<f64> {
        let overlaps = |hit: &&Ranked| {
            let [first, last] = hit.passage.lines;
            hit.document.blob == source.blob()
                && first <= passage.lines[1]
                && passage.lines[0] <= last
        };
        self.0.iter().find(overlaps).map(|hit| hit.score)
    }

    /// The score of a source's best passage, as a share of the best of all.
    pub fn share_of(&self, source: &Source) -> f64 {
        let best = self.0.iter().find(|hit| hit.document.blob == source.blob());
        best.map_or(0.0, |hit| hit.score / self.best_score())
    }

    pub fn best_score(&self) -> f64 {
        self.0.first().map_or(0.0, |hit| hit.score)
    }
}

/// Puts a record's amendments right after the record, even if their words do not match the question.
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

/// The first `limit` passages that are in force, taken from `candidates` and then from `ranked`.
fn in_force_of(
    ladder: &Ladder,
    mut candidates: Vec<Candidate>,
    ranked: Vec<&Ranked>,
    limit: usize,
    inquiry: &Inquiry,
) -> Result<Vec<Candidate>> {
    let mut ranked = ranked.into_iter();
    // Loading a source takes several queries and most hits are never needed, so load only the first few. But
    // a copy on the current branch must be compared with all the hits.
    let mut sources: BTreeMap<i64, Option<Rc<Source>>> = BTreeMap::new();
    let mut step = if ranked.as_slice().iter().any(|hit| hit.document.partition == BRANCH) {
        usize::MAX
    } else {
        limit + SPARES
    };
    loop {
        for Ranked { id, document, passage, .. } in ranked.by_ref().take(step) {
            let source = match sources.entry(*id) {
                Entry::Occupied(known) => known.into_mut(),
                Entry::Vacant(new) => new.insert(
                    source_of(ladder, Indexed::clone(document), &inquiry.paths)?.map(Rc::new),
                ),
            };
            candidates.extend(source.clone().map(|source| Candidate::new(source, passage.clone())));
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

/// The decisions whose question has exactly this wording, in any language, however the index ranks them.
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
    fn place(hit: &Ranked) -> impl Ord {
        (&hit.document.path, hit.document.blob, hit.passage.offset)
    }
    scored.sort_by(|a, b| b.score.total_cmp(&a.score).then_with(|| place(a).cmp(&place(b))));
    Ok(scored)
}

/// A record's context and options share most words with a question, but its outcome is the answer. So `lead`,
/// the first deciding passage, gets nearly the best score in its record.
fn score_within(
    hits: Vec<Hit>,
    lead: Option<Passage>,
    genre: Option<Genre>,
) -> Vec<(f64, Passage)> {
    let best = hits.iter().map(|hit| hit.score).fold(0.0, f64::max);
    let (own, others): (Vec<_>, Vec<_>) =
        hits.into_iter().partition(|hit| Some(&hit.passage) == lead.as_ref());
    let of_lead = own.first().map_or(0.0, |hit| hit.score).max(LEAD_SHARE * best);
    let weighed = |score: f64, passage: Passage| (score * weight(&passage, genre), passage);
    let mut scored: Vec<_> =
        others.into_iter().map(|hit| weighed(hit.score, hit.passage)).collect();
    scored.extend(lead.map(|lead| weighed(of_lead, lead)));
    scored
}

/// A score factor for how likely this kind of passage is to be a decision.
fn weight(passage: &Passage, genre: Option<Genre>) -> f64 {
    let by_role = match passage.role {
        Role::Decision => 1.0,
        _ if genre == Some(Genre::Research) => 0.5,
        _ => 0.85,
    };
    // A stored answer is a decision even without words such as "must" or "never".
    let by_wording = if genre.is_none() || sounds_like_a_rule(&passage.quote) { 1.0 } else { 0.9 };
    by_role * by_wording * if genre == Some(Genre::Prose) { 0.8 } else { 1.0 }
}

fn sounds_like_a_rule(text: &str) -> bool {
    const CUES: [&str; 10] =
        ["must", "should", "shall", "never", "always", "avoid", "prefer", "not", "we", "our"];
    let mut words = text.split(|c: char| !c.is_alphabetic());
    words.any(|word| CUES.iter().any(|cue| cue.eq_ignore_ascii_case(word)))
}
