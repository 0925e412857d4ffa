//! Posting lists that carry all that a score needs, so that a query reads a few rows
//! however many passages match. `docs/decisions/0002-search-index.md` says why.

use std::collections::{BTreeMap, BTreeSet, HashMap, HashSet};
use std::rc::Rc;

use crate::base::Result;
use crate::base::cache::Db;

pub const SCHEMA: &str = "CREATE TABLE postings (key INTEGER PRIMARY KEY, list BLOB);";
pub const TOTALS: &str = "passages and their terms";
/// A list covers this many passage ids, which bounds what one change rewrites.
pub const BLOCK: i64 = 1 << 15;
pub const POSTING_BYTES: usize = 6;
/// The top bit of a posting's length marks general documentation.
pub const PROSE: u16 = 1 << 15;

/// A passage's terms, each with its count in the body and in the frame (headings, lead-in and file name).
pub struct Bag {
    counts: Vec<(u32, [u8; 2])>,
    length: u16,
    is_prose: bool,
}

impl Bag {
    pub fn new(body: &[String], frame: &[String], is_prose: bool) -> Self {
        let mut all: Vec<(u32, usize)> = [body, frame]
            .iter()
            .zip(0..)
            .flat_map(|(terms, part)| terms.iter().map(move |term| (hash(term), part)))
            .collect();
        all.sort_unstable();
        let count = |same: &[(u32, usize)]| {
            (
                same[0].0,
                [0, 1].map(|part| {
                    same.iter()
                        .filter(|(_, other)| *other == part)
                        .count()
                        .try_into()
                        .unwrap_or(u8::MAX)
                }),
            )
        };
        Self {
            counts: all.chunk_by(|a, b| a.0 == b.0).map(count).collect(),
            length: all.len().try_into().unwrap_or(u16::MAX).min(PROSE - 1),
            is_prose,
        }
    }

    /// The data that [`PostingChanges::remove`] needs to remove this passage later.
    pub fn receipt(&self) -> Vec<u8> {
        self.length
            .to_le_bytes()
            .into_iter()
            .chain(self.counts.iter().flat_map(|(term, _)| term.to_le_bytes()))
            .collect()
    }
}

/// FNV-1a. If two terms collide, a passage is only ranked higher than it deserves.
fn hash(term: &str) -> u32 {
    term.bytes().fold(0x811c_9dc5, |hash, byte| (hash ^ u32::from(byte)).wrapping_mul(0x0100_0193))
}

fn key(passage: i64, term: u32) -> i64 {
    (passage / BLOCK) << 32 | i64::from(term)
}

fn offset(passage: i64) -> [u8; 2] {
    ((passage % BLOCK) as u16).to_le_bytes()
}

/// Changes that are gathered so that each list is written once.
#[derive(Default)]
pub struct PostingChanges {
    added: foldhash::HashMap<i64, Vec<u8>>,
    removed: BTreeMap<i64, HashSet<[u8; 2]>>,
    /// The change in the number of passages, and in the sum of their lengths.
    growth: [i64; 2],
}

impl PostingChanges {
    pub fn add(&mut self, db: &Db, passage: i64, bag: &Bag) -> Result<()> {
        if passage % BLOCK == 0 {
            self.write(db)?;
        }
        let length = if bag.is_prose { bag.length | PROSE } else { bag.length };
        for (term, counts) in &bag.counts {
            self.added
                .entry(key(passage, *term))
                .or_default()
                .extend([offset(passage), *counts, length.to_le_bytes()].as_flattened());
        }
        self.growth = [self.growth[0] + 1, self.growth[1] + i64::from(bag.length)];
        Ok(())
    }

    pub fn remove(&mut self, passage: i64, receipt: &[u8]) {
        let Some((length, terms)) = receipt.split_first_chunk() else { return };
        for key in terms.as_chunks().0.iter().map(|term| key(passage, u32::from_le_bytes(*term))) {
            self.removed.entry(key).or_default().insert(offset(passage));
        }
        self.growth = [self.growth[0] - 1, self.growth[1] - i64::from(u16::from_le_bytes(*length))];
    }

    /// Passage ids are never used again, so the order of a removal and an addition does not matter.
    pub fn write(&mut self, db: &Db) -> Result<()> {
        let Self { mut added, removed, growth } = std::mem::take(self);
        removed.keys().for_each(|key| added.entry(*key).or_default().reserve(0));
        // SQLite writes rows fastest in the order of their keys.
        for (key, new) in BTreeMap::from_iter(added) {
            let mut list = [list(db, key)?, new].concat();
            if let Some(gone) = removed.get(&key) {
                let kept = list
                    .as_chunks::<POSTING_BYTES>()
                    .0
                    .iter()
                    .filter(|posting| !gone.contains(&posting[..2]));
                list = kept.flatten().copied().collect();
            }
            match list.is_empty() {
                true => db.run("DELETE FROM postings WHERE key = ?", [key])?,
                false => db.run("REPLACE INTO postings VALUES (?, ?)", (key, list))?,
            }
        }
        let totals: [i64; 2] = db.note(TOTALS)?.unwrap_or_default();
        if growth == [0, 0] {
            Ok(())
        } else {
            db.set_note(TOTALS, &[totals[0] + growth[0], totals[1] + growth[1]])
        }
    }
}

fn list(db: &Db, key: i64) -> Result<Vec<u8>> {
    Ok(db.value("SELECT list FROM postings WHERE key = ?", [key])?.unwrap_or_default())
}

/// A term's list for each block of passages.
pub fn lists_of(db: &Db, term: &str, blocks: i64) -> Result<Vec<Vec<u8>>> {
    (0..blocks).map(|block| list(db, key(block * BLOCK, hash(term)))).collect()
}

/// Finds passages by the terms that they have, and reads each term's list once.
pub struct TermMatcher<'a> {
    db: &'a Db<'a>,
    among: BTreeSet<i64>,
    /// For each term, the ids of its passages in ascending order.
    holders: HashMap<u32, Rc<[i64]>>,
}

impl<'a> TermMatcher<'a> {
    /// A matcher that searches only the passages with these ids.
    pub fn among(db: &'a Db, among: BTreeSet<i64>) -> Self {
        Self { db, among, holders: HashMap::new() }
    }

    /// The passages that have every term in `all`, and at least `least` of the terms in `some`.
    pub fn passages_with(
        &mut self,
        all: &[String],
        some: &[String],
        least: usize,
    ) -> Result<BTreeSet<i64>> {
        let all = self.shortest_first(all)?;
        let some = self.shortest_first(some)?;
        // A passage that has enough of the terms is on one of the shortest lists.
        let shortest = if all.is_empty() { &some[..] } else { &all[..1] };
        let enough = if all.is_empty() { (some.len() + 1).saturating_sub(least) } else { 1 };
        let count = |lists: &[Rc<[i64]>], passage: &i64| {
            lists.iter().filter(|list| list.binary_search(passage).is_ok()).count()
        };
        let passages = shortest.iter().take(enough).flat_map(|list| list.iter().copied());
        Ok(passages.filter(|p| count(&all, p) == all.len() && count(&some, p) >= least).collect())
    }

    fn shortest_first(&mut self, terms: &[String]) -> Result<Vec<Rc<[i64]>>> {
        let lists = terms.iter().map(|term| self.holders_of(hash(term)));
        let mut lists = lists.collect::<Result<Vec<_>>>()?;
        lists.sort_by_key(|list| list.len());
        Ok(lists)
    }

    fn holders_of(&mut self, term: u32) -> Result<Rc<[i64]>> {
        if let Some(known) = self.holders.get(&term) {
            return Ok(known.clone());
        }
        let mut holders = Vec::new();
        let ends = self.among.first().zip(self.among.last());
        for block in ends.into_iter().flat_map(|(first, last)| first / BLOCK..=last / BLOCK) {
            let list = list(self.db, key(block * BLOCK, term))?;
            let passages =
                list.as_chunks::<POSTING_BYTES>().0.iter().map(|&[low, high, ..]| {
                    block * BLOCK + i64::from(u16::from_le_bytes([low, high]))
                });
            holders.extend(passages.filter(|passage| self.among.contains(passage)));
        }
        Ok(self.holders.entry(term).or_insert(holders.into()).clone())
    }
}
