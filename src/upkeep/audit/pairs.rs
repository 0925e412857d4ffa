//! Finds the decisions that are about the same thing, without comparing every pair.

use std::collections::{BTreeMap, BTreeSet, HashMap};

use crate::base::text;
use crate::knowledge::embedding::Vector;
use crate::knowledge::english::search_terms;

/// A word found in more decisions than this is not used to find pairs, though it still counts in scores.
const COMMON: usize = 64;
const POSITION_WEIGHT: f64 = 0.5;
const NEIGHBOURS: usize = 3;
/// Up to this many decisions, all vectors are compared. With more, each is compared
/// within its nearest groups.
const GROUP: usize = 500;
const GROUPS_JOINED: usize = 2;

/// Like [`alike`], but compares the decisions' embedding vectors.
pub fn alike_in_meaning(vectors: &[Vector]) -> Vec<(usize, usize, f64)> {
    let nearest = |index: usize, others: Vec<usize>, count: usize| {
        let scored =
            |other: usize| (index, other, vectors[index].similarity(vectors[other].as_bytes()));
        let mut scored: Vec<_> = others.into_iter().map(scored).collect();
        scored.sort_by(|a, b| b.2.total_cmp(&a.2));
        scored.truncate(count);
        scored
    };
    let centres: Vec<usize> = (0..vectors.len())
        .step_by(if vectors.len() <= GROUP { GROUP } else { vectors.len().isqrt() })
        .collect();
    let mut groups = HashMap::<usize, Vec<usize>>::new();
    let mut pairs = Vec::new();
    for index in 0..vectors.len() {
        let mut others = BTreeSet::new();
        for (_, centre, _) in nearest(index, centres.clone(), GROUPS_JOINED) {
            let group = groups.entry(centre).or_default();
            others.extend(group.iter().copied());
            group.push(index);
        }
        pairs.extend(nearest(index, others.into_iter().collect(), NEIGHBOURS));
    }
    pairs
}

/// The pairs of decisions that share two options, however they are worded. The later index comes first.
pub fn with_shared_options<'o>(
    options: impl Iterator<Item = &'o [String]>,
) -> BTreeSet<(usize, usize)> {
    let mut groups: BTreeMap<[String; 2], Vec<usize>> = BTreeMap::new();
    for (index, own) in options.enumerate() {
        let own: BTreeSet<String> = own.iter().map(|option| text::fold(option)).collect();
        for (at, one) in own.iter().enumerate() {
            for other in own.iter().take(at) {
                groups.entry([one.clone(), other.clone()]).or_default().push(index);
            }
        }
    }
    let mut pairs = BTreeSet::new();
    for group in groups.values().filter(|group| group.len() <= COMMON) {
        for (at, later) in group.iter().enumerate() {
            pairs.extend(group[..at].iter().map(|earlier| (*later, *earlier)));
        }
    }
    pairs
}

/// For each (question, position), the most similar earlier decisions, as (index, earlier index, cosine).
pub fn alike(decisions: &[(&str, &str)]) -> Vec<(usize, usize, f64)> {
    let bag = |(question, position): &(&str, &str)| {
        let mut bag: BTreeMap<String, f64> = BTreeMap::new();
        for (text, weight) in [(position, POSITION_WEIGHT), (question, 1.0)] {
            bag.extend(search_terms(text).into_iter().map(|term| (term, weight)));
        }
        bag
    };
    let mut bags: Vec<_> = decisions.iter().map(bag).collect();
    let mut holders: HashMap<String, Vec<usize>> = HashMap::new();
    for (index, bag) in bags.iter().enumerate() {
        bag.keys().for_each(|term| holders.entry(term.clone()).or_default().push(index));
    }
    for bag in &mut bags {
        // Weight terms as if there were at least 100 decisions, so that a store of two can have a close pair.
        bag.iter_mut().for_each(|(term, weight)| {
            *weight *= (decisions.len().max(100) as f64 / holders[term].len() as f64).ln() + 0.1
        });
        let length = bag.values().map(|weight| weight * weight).sum::<f64>().sqrt();
        bag.values_mut().for_each(|weight| *weight /= length);
    }
    let mut pairs = Vec::new();
    for (index, bag) in bags.iter().enumerate() {
        let lists = bag.keys().map(|term| &holders[term]).filter(|list| list.len() <= COMMON);
        let mut others: Vec<usize> =
            lists.flatten().copied().filter(|other| *other < index).collect();
        others.sort_unstable();
        others.dedup();
        let cosine = |other: usize| {
            bag.iter()
                .filter_map(|(term, weight)| Some(weight * bags[other].get(term)?))
                .sum::<f64>()
        };
        let mut scored: Vec<_> =
            others.into_iter().map(|other| (index, other, cosine(other))).collect();
        scored.sort_by(|a, b| b.2.total_cmp(&a.2));
        pairs.extend(scored.into_iter().take(NEIGHBOURS));
    }
    pairs
}
