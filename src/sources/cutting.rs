//! Cuts a document into passages.

use std::ops::Range;

use super::artifact::Genre;
use super::caveats;
use super::formats::{Block, Shape};
use super::part::Part;
use super::passage::{Passage, Role};
use super::roles;
use crate::base::text;

/// A passage is cut at a sentence's end to stay within these, and always within [`HARD_BYTES`].
const PASSAGE_BYTES: usize = 600;
const PASSAGE_LINES: usize = 30;
pub const HARD_BYTES: usize = 1500;

/// Where each line of a text starts.
pub struct Lines(Vec<usize>);

impl Lines {
    pub fn of(text: &str) -> Self {
        Self(text.match_indices('\n').map(|(index, _)| index + 1).collect())
    }

    fn at(&self, offset: usize) -> usize {
        self.0.partition_point(|&start| start <= offset) + 1
    }
}

/// What lies in `ended` has a dead status of its own.
pub fn of(part: &Part, genre: Genre, ended: &[Range<usize>], lines: &Lines) -> Vec<Passage> {
    let Part { text, blocks, .. } = *part;
    let mut roles = roles::assign(genre, part);
    let caveats = caveats::assign(genre, part);
    for ((role, caveat), block) in roles.iter_mut().zip(&caveats).zip(blocks) {
        if ended.iter().any(|range| range.contains(&block.range.start)) {
            *role = role.and(Some(Role::Option));
        } else if caveat.is_some() && *role == Some(Role::Decision) {
            *role = Some(Role::Detail);
        }
    }
    let mut passages: Vec<Passage> = Vec::new();
    for (index, (block, role)) in blocks.iter().zip(&roles).enumerate() {
        let Some(role) = *role else { continue };
        let pieces = cut(text, block.range.clone());
        for (number, own) in pieces.iter().enumerate() {
            let is_last = number + 1 == pieces.len();
            let end = if is_last {
                end_of_introduced(text, &blocks[index..], &roles[index..], &caveats[index..], own)
            } else {
                own.end
            };
            let is_same_section = |p: &Passage| p.headings == block.headings && p.role == role;
            passages.push(Passage {
                quote: text[own.start..end].to_owned(),
                lines: [lines.at(own.start), lines.at(end - 1)],
                offset: own.start,
                own_bytes: own.len(),
                headings: block.headings.clone(),
                lead_in: block.lead_in.clone(),
                role,
                caveat: caveats[index].clone(),
                opens_section: !passages.last().is_some_and(is_same_section),
                is_table_row: block.shape == Shape::Row,
            });
        }
    }
    passages
}

fn cut(text: &str, block: Range<usize>) -> Vec<Range<usize>> {
    let mut pieces: Vec<Range<usize>> = Vec::new();
    for sentence in text::sentences(&text[block.clone()]) {
        let mut rest = block.start + sentence.start..block.start + sentence.end;
        match pieces.last_mut() {
            Some(last) if fits(&text[last.start..rest.end], PASSAGE_BYTES) => last.end = rest.end,
            _ => {
                while !fits(&text[rest.clone()], HARD_BYTES) {
                    let end = rest.start + first_piece(&text[rest.clone()]);
                    pieces.push(rest.start..end);
                    rest.start = rest.end - text[end..rest.end].trim_start().len();
                }
                pieces.extend((!rest.is_empty()).then_some(rest));
            }
        }
    }
    pieces
}

fn fits(text: &str, bytes: usize) -> bool {
    text.len() <= bytes && text.matches('\n').count() < PASSAGE_LINES
}

/// The length of the first piece of an overlong sentence, which ends at a space if it can.
fn first_piece(sentence: &str) -> usize {
    let head = &sentence[..sentence.floor_char_boundary(HARD_BYTES)];
    let head =
        head.match_indices('\n').nth(PASSAGE_LINES - 1).map_or(head, |(end, _)| &head[..=end]);
    head.rfind(char::is_whitespace).filter(|&end| end > 0).unwrap_or(head.len())
}

/// "The layout will be:", in the first of `blocks`, means nothing without what follows it.
fn end_of_introduced(
    text: &str,
    blocks: &[Block],
    roles: &[Option<Role>],
    caveats: &[Option<String>],
    own: &Range<usize>,
) -> usize {
    let block = &blocks[0];
    let ending = text[own.clone()].trim_end_matches(['*', '_']);
    if !ending.ends_with([':', '：']) && !ending.ends_with("because") {
        return own.end;
    }
    let introduced =
        blocks.iter().zip(roles).enumerate().skip(1).take_while(|(index, (next, role))| {
            let belongs = next.depth > block.depth
                || matches!(next.shape, Shape::Header | Shape::Row)
                || *index == 1;
            let is_set_aside = (**role == Some(Role::Option) && **role != roles[0])
                || (caveats[*index].is_some() && caveats[0].is_none());
            belongs && !is_set_aside && next.headings == block.headings && next.level().is_none()
        });
    let ends =
        introduced.filter(|(_, (_, role))| role.is_some()).map(|(_, (next, _))| next.range.end);
    ends.take_while(|&end| fits(&text[own.start..end], PASSAGE_BYTES + 200))
        .last()
        .unwrap_or(own.end)
}
