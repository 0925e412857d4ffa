//! BM25 scores, for a passage or for a run of passages such as a section.

use std::ops::Range;

use super::postings::{BLOCK, POSTING_BYTES, PROSE, TOTALS, lists_of};
use crate::base::Result;
use crate::base::cache::Db;

const K1: f64 = 1.0;
const B: f64 = 0.75;
/// The weight of a term in a heading or a lead-in, where a term in the body counts as 1.
const FRAME_WEIGHT: f64 = 0.7;

/// A term is common if it is in at least this share of the passages, and in at least `COMMON_COUNT` of them.
const COMMON_SHARE: f64 = 0.05;
const COMMON_COUNT: f64 = 30.0;

/// Two unordered lists of scores with passage ids: for recognised sources, and for general documentation.
pub type Scores = [Vec<(f64, i64)>; 2];

/// The posting lists of a question's terms.
pub struct Scorer {
    terms: Vec<ScoredTerm>,
    blocks: usize,
    average_length: f64,
}

struct ScoredTerm {
    rarity: f64,
    is_common: bool,
    /// One for each block, in the order of the passages' ids.
    lists: Vec<Vec<u8>>,
}

/// A term in one passage.
struct Posting {
    /// The passage's id, relative to the start of its block.
    offset: usize,
    in_body: f64,
    in_frame: f64,
    length: f64,
    is_prose: bool,
}

impl Posting {
    fn read(&[low, high, body, frame, short, long]: &[u8; POSTING_BYTES]) -> Self {
        let marked = u16::from_le_bytes([short, long]);
        Self {
            offset: usize::from(u16::from_le_bytes([low, high])),
            in_body: f64::from(body),
            in_frame: f64::from(frame),
            length: f64::from(marked & !PROSE),
            is_prose: marked >= PROSE,
        }
    }
}

impl Scorer {
    pub fn new(db: &Db, terms: &[String]) -> Result<Self> {
        let [passages, total_length]: [f64; 2] = db.note(TOTALS)?.unwrap_or_default();
        let sql = "SELECT (ifnull(max(key), 0) >> 32) + 1 FROM postings";
        let blocks: i64 = db.value(sql, [])?.unwrap_or(1);
        let term = |term: &String| {
            let lists = lists_of(db, term, blocks)?;
            let holders = (lists.iter().map(Vec::len).sum::<usize>() / POSTING_BYTES).max(1) as f64;
            let rarity = (1.0 + (passages - holders + 0.5).max(0.0) / (holders + 0.5)).ln();
            let is_common = holders >= COMMON_COUNT.max(COMMON_SHARE * passages);
            Ok(ScoredTerm { rarity, is_common, lists })
        };
        Ok(Self {
            terms: terms.iter().map(term).collect::<Result<_>>()?,
            blocks: blocks as usize,
            average_length: total_length / passages,
        })
    }

    /// The score of an ordinary passage that has every term once.
    pub fn full_marks(&self) -> f64 {
        self.terms.iter().map(|term| term.rarity).sum()
    }

    /// The share of `full_marks` that comes from the terms whose indices pass `has_term`.
    pub fn share_of(&self, has_term: impl Fn(usize) -> bool) -> f64 {
        let held = self.terms.iter().enumerate().filter(|(index, _)| has_term(*index));
        held.map(|(_, term)| term.rarity).sum::<f64>() / self.full_marks()
    }

    /// Whether a term appears throughout the repository, as the project's name does.
    pub fn is_common(&self, index: usize) -> bool {
        self.terms[index].is_common
    }

    pub fn knows_most_terms(&self) -> bool {
        let known = self.terms.iter().filter(|term| term.lists.iter().any(|list| !list.is_empty()));
        2 * known.count() >= self.terms.len()
    }

    /// The `limit` best passages of recognised sources, and the `limit` best of general documentation.
    pub fn best(&self, limit: usize) -> Scores {
        let mut best = Scores::default();
        let mut scores = vec![0.0; BLOCK as usize];
        for block in 0..self.blocks {
            let mut touched = Vec::new();
            for term in &self.terms {
                for posting in term.lists[block].as_chunks().0.iter().map(Posting::read) {
                    let Some(score) = scores.get_mut(posting.offset) else { continue };
                    touched.extend((*score == 0.0).then_some((posting.offset, posting.is_prose)));
                    let count = posting.in_body + FRAME_WEIGHT * posting.in_frame;
                    *score += term.rarity * saturated(count, posting.length / self.average_length);
                }
            }
            for (offset, is_prose) in touched {
                let id = block as i64 * BLOCK + offset as i64;
                best[usize::from(is_prose)].push((std::mem::take(&mut scores[offset]), id));
            }
            for best in best.iter_mut().filter(|best| best.len() > limit) {
                best.select_nth_unstable_by(limit, |a, b| b.0.total_cmp(&a.0).then(a.1.cmp(&b.1)));
                best.truncate(limit);
            }
        }
        best
    }

    /// The score of the passages `ids` as one text. `usual` is the typical number of passages in such a run.
    pub fn of_run(&self, ids: &Range<i64>, usual: f64) -> f64 {
        let length = (ids.end - ids.start) as f64 / usual;
        let score = |term: &ScoredTerm| {
            let mut in_bodies = 0.0;
            let mut in_frame = 0.0_f64;
            for posting in term.within(ids) {
                in_bodies += posting.in_body;
                // Each passage repeats the headings above it.
                in_frame = in_frame.max(posting.in_frame);
            }
            term.rarity * saturated(in_bodies + in_frame, length)
        };
        self.terms.iter().map(score).sum()
    }
}

impl ScoredTerm {
    fn within(&self, ids: &Range<i64>) -> impl Iterator<Item = Posting> {
        (ids.start / BLOCK..=(ids.end - 1) / BLOCK).flat_map(move |block| {
            let list = self.lists.get(block as usize).map_or(&[][..], |list| list.as_chunks().0);
            let index_of = |id: i64| {
                list.partition_point(|bytes| {
                    block * BLOCK + (Posting::read(bytes).offset as i64) < id
                })
            };
            list[index_of(ids.start)..index_of(ids.end)].iter().map(Posting::read)
        })
    }
}

/// `length` is 1 for a text of the usual length.
fn saturated(count: f64, length: f64) -> f64 {
    count * (K1 + 1.0) / (count + K1 * (1.0 - B + B * length))
}
