//! Works out which of the matched lines a change adds.
//!
//! A line is old if its file had it before, whatever its indentation, line ending or position. A line is also
//! old if it is a light edit of a removed line, or was moved from another file. Unlike a diff, this takes
//! linear time.

use std::collections::VecDeque;
use std::hash::Hash;

use foldhash::{HashMap, HashSet};

use super::change::{CheckedChange, hash};
use crate::base::Result;

/// A line that a scan picked out, such as a line that matches a rule.
pub struct MatchedLine {
    pub file: usize,
    pub number: usize,
    /// Identifies what matched the line, such as a rule's index. Only lines with the same tag are compared.
    pub tag: usize,
    /// The part of the line that is worth showing.
    pub text: String,
    own: u64,
    /// Hashes of the nearest lines above and below that contain a letter or a digit.
    above: Option<u64>,
    below: Option<u64>,
}

/// A text's lines, from which [`MatchedLine`]s are picked.
pub struct FileLines<'t> {
    file: usize,
    pub all: Vec<&'t str>,
}

/// How many lines up or down to look for a neighbouring line.
const REACH: usize = 4;
/// A line with fewer words than this is too common to be identified by its words alone.
const TELLING_WORDS: usize = 4;
/// How many removed lines each added line is compared with.
const EDIT_CANDIDATES: usize = 32;

impl<'t> FileLines<'t> {
    pub fn of(file: usize, text: &'t str) -> Self {
        Self { file, all: text.lines().collect() }
    }

    pub fn pick(&self, index: usize, tag: usize, text: &str) -> MatchedLine {
        let telling = |line: &&str| line.contains(char::is_alphanumeric).then(|| hash(line.trim()));
        MatchedLine {
            file: self.file,
            number: index + 1,
            tag,
            text: text.to_owned(),
            own: hash(self.all[index].trim()),
            above: self.all[..index].iter().rev().take(REACH).find_map(telling),
            below: self.all[index + 1..].iter().take(REACH).find_map(telling),
        }
    }
}

/// Runs `scan` on each file that `is_wanted` accepts, and returns the picked lines that are new.
pub fn added_lines(
    change: &CheckedChange,
    is_wanted: impl Fn(usize) -> bool,
    scan: impl Fn(usize, &str) -> Vec<MatchedLine>,
) -> Result<Vec<MatchedLine>> {
    let mut added = Vec::new();
    let mut removed = Vec::new();
    let mut quiet = Vec::new();
    for file in (0..change.files.len()).filter(|&file| is_wanted(file)) {
        let mut new = change.text_after(file)?.map(|text| scan(file, &text)).unwrap_or_default();
        if new.is_empty() {
            quiet.push(file);
            continue;
        }
        let before = change.text_before(file)?;
        if change.is_filtered(file, before.as_deref()) {
            continue;
        }
        // Scan the old text under its old path: moving a file into a rule's scope makes its lines new there.
        let mut old = before.map(|text| scan(change.origin(file), &text)).unwrap_or_default();
        // Of two equal lines, the one that still has its neighbours is the old one.
        pair_off(&mut new, &mut old, |line| Some((line.above, line.below)));
        pair_off_with_a_neighbour(&mut new, &mut old);
        pair_off(&mut new, &mut old, |_| Some(()));
        pair_off_edits(&mut new, &mut old);
        added.extend(new);
        removed.extend(old);
    }
    if !added.is_empty() {
        for file in quiet {
            removed.extend(
                change.text_before(file)?.iter().flat_map(|text| scan(change.origin(file), text)),
            );
        }
        pair_off_with_a_neighbour(&mut added, &mut removed);
        pair_off(&mut added, &mut removed, |line| {
            (words(line).len() >= TELLING_WORDS).then_some(())
        });
    }
    Ok(added)
}

fn words(line: &MatchedLine) -> HashSet<&str> {
    line.text
        .split(|c: char| !c.is_alphanumeric() && c != '_')
        .filter(|word| !word.is_empty())
        .collect()
}

/// Whether `start` is the first line of `whole` after a formatter wrapped it at a bracket or a comma.
fn is_wrapped_from(start: &MatchedLine, whole: &MatchedLine) -> bool {
    let start = start.text.trim();
    start.ends_with(['(', '[', ',']) && whole.text.trim().starts_with(start)
}

/// Pairs off edited lines, so that a rename in a line that already broke a rule is not a new breach. A line
/// counts as edited if it was rewrapped, or if two thirds of its words are in a removed line.
fn pair_off_edits(new: &mut Vec<MatchedLine>, old: &mut Vec<MatchedLine>) {
    let mut by_tag: HashMap<usize, VecDeque<MatchedLine>> = HashMap::default();
    old.drain(..).for_each(|line| by_tag.entry(line.tag).or_default().push_back(line));
    new.retain(|line| {
        let own = words(line);
        let rest = by_tag.entry(line.tag).or_default();
        let is_edit = |gone: &MatchedLine| {
            own.len() >= TELLING_WORDS
                && 3 * own.intersection(&words(gone)).count() >= 2 * own.len()
        };
        let is_its_past = |gone: &MatchedLine| {
            is_edit(gone) || is_wrapped_from(line, gone) || is_wrapped_from(gone, line)
        };
        let past = rest.iter().take(EDIT_CANDIDATES).position(is_its_past);
        past.and_then(|index| rest.remove(index)).is_none()
    });
    old.extend(by_tag.into_values().flatten());
}

fn pair_off_with_a_neighbour(new: &mut Vec<MatchedLine>, old: &mut Vec<MatchedLine>) {
    pair_off(new, old, |line| line.above);
    pair_off(new, old, |line| line.below);
}

/// Removes from `new` and `old` each pair of equal lines that also have the same `context`.
fn pair_off<K: Hash + Eq>(
    new: &mut Vec<MatchedLine>,
    old: &mut Vec<MatchedLine>,
    context: impl Fn(&MatchedLine) -> Option<K>,
) {
    let key = |line: &MatchedLine| Some((line.tag, line.own, context(line)?));
    let mut unpaired: HashMap<_, usize> = HashMap::default();
    old.iter().filter_map(key).for_each(|key| *unpaired.entry(key).or_default() += 1);
    let mut takes = |line: &MatchedLine| match key(line).and_then(|key| unpaired.get_mut(&key)) {
        Some(count @ 1..) => {
            *count -= 1;
            true
        }
        _ => false,
    };
    new.retain(|line| !takes(line));
    old.retain(|line| key(line).is_none() || takes(line));
}
