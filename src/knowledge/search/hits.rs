//! Search by words, combined with search by meaning if the user has a search model.

use std::collections::HashMap;

use crate::base::Result;
use crate::knowledge::embedding::Likeness;
use crate::knowledge::english::search_terms;
use crate::knowledge::index::{Hit, Scorer, Scores, TIES};
use crate::knowledge::inquiry::Inquiry;
use crate::knowledge::ladder::Ladder;

const HITS: usize = 80;
const QUERY_TERMS: usize = 64;
/// A passage that scores below this share of `full_marks` has only a stray word of the question.
const FAINT: f64 = 0.1;
/// Weights relative to the passage's own words, which count as 1.
const SECTION_WEIGHT: f64 = 0.4;
const DOCUMENT_WEIGHT: f64 = 0.5;
const MEANING_WEIGHT: f64 = 1.4;
/// For a passage with no vector, the score for meaning is estimated as this share of its score for words.
const WITHOUT_VECTOR: f64 = 0.6;
/// The typical lengths of a section and of a document, in passages.
const USUAL_SECTION: f64 = 3.0;
const USUAL_DOCUMENT: f64 = 25.0;
/// The cosine of two texts that have nothing to do with each other is seldom above this.
const UNRELATED: f64 = 0.2;
/// At this cosine or above, a passage is a hit even if it shares no word with the question.
pub const RELATED: f64 = 0.25;
/// If no passage reaches this cosine, even the best passage gets less than the full score for meaning.
const CLOSE: f64 = 0.5;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Matching {
    /// Needs no model, so that the built-in reader's answers are the same for everyone.
    Words,
    WordsAndMeaning,
}

/// The best passages of recognised sources, and as many of general documentation, so that neither kind crowds
/// out the other. Empty if even the best passage shares almost nothing with the question.
pub fn find_hits(ladder: &Ladder, inquiry: &Inquiry, matching: Matching) -> Result<Vec<Hit>> {
    let scorer = ladder.index.scorer(&query(inquiry))?;
    // Words that are in every passage score almost nothing, but may still be most of the question.
    let least = if scorer.knows_most_terms() { 0.0 } else { FAINT * scorer.full_marks() };
    let mut scores = as_shares(scorer.best(TIES * HITS), least);
    if matching == Matching::WordsAndMeaning
        && let Some(likeness) =
            ladder.semantics.with(ladder.repo, |v| v.likeness(&ladder.index, &inquiry.text()))?
    {
        ladder.semantics.met_backlog.set(likeness.has_backlog);
        scores = fused(scores, &likeness);
    }
    let [recognised, prose] = scores;
    let mut hits = ladder.index.hits(recognised, HITS)?;
    hits.extend(ladder.index.hits(prose, HITS)?);
    add_surroundings(&mut hits, &scorer);
    Ok(hits)
}

/// Each score as a share of the best score. Empty if the best score is below `least`.
fn as_shares(mut scores: Scores, least: f64) -> Scores {
    let best = scores.iter().flatten().map(|(score, _)| *score).fold(f64::MIN_POSITIVE, f64::max);
    scores.iter_mut().flatten().for_each(|(score, _)| *score /= best);
    if best < least { Scores::default() } else { scores }
}

/// A question's words are often spread over a section, and its subject is in the rest of the document.
fn add_surroundings(hits: &mut [Hit], scorer: &Scorer) {
    let mut add = |weight: f64, score: &dyn Fn(&Hit) -> f64| {
        let scores: Vec<f64> = hits.iter().map(score).collect();
        let best = scores.iter().copied().fold(f64::MIN_POSITIVE, f64::max);
        hits.iter_mut().zip(scores).for_each(|(hit, score)| hit.score += weight * score / best);
    };
    add(SECTION_WEIGHT, &|hit| scorer.of_run(&hit.section, USUAL_SECTION));
    add(DOCUMENT_WEIGHT, &|hit| scorer.of_run(&hit.whole, USUAL_DOCUMENT));
}

/// Adds each passage's similarity in meaning to its score, as a share of the best similarity.
fn fused(by_words: Scores, Likeness { scores: likeness, .. }: &Likeness) -> Scores {
    let best = likeness.values().map(|(_, score)| *score).fold(CLOSE, f64::max);
    let meaning = |passage: &i64| {
        likeness.get(passage).map(|(_, score)| (score - UNRELATED).max(0.0) / (best - UNRELATED))
    };
    let mut shares: [HashMap<i64, f64>; 2] =
        by_words.map(|part| part.into_iter().map(|(score, row)| (row, score)).collect());
    for (passage, (gist, _)) in likeness.iter().filter(|(_, (_, score))| *score > RELATED) {
        shares[usize::from(gist.is_prose())].entry(*passage).or_default();
    }
    let fuse = |(passage, words): (i64, f64)| {
        (words + MEANING_WEIGHT * meaning(&passage).unwrap_or(WITHOUT_VECTOR * words), passage)
    };
    shares.map(|part| part.into_iter().map(fuse).collect())
}

fn query(inquiry: &Inquiry) -> Vec<String> {
    let texts = std::iter::once(&inquiry.question.text).chain(&inquiry.options);
    let mut terms: Vec<String> = Vec::new();
    for term in texts.flat_map(|text| search_terms(text)) {
        if !terms.contains(&term) && terms.len() < QUERY_TERMS {
            terms.push(term);
        }
    }
    terms
}
