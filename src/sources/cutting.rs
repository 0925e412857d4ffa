//! Cuts a document into passages.

use std::ops::Range;

use super::artifact::Artifact;
use super::formats::{Block, Shape};
use super::part::Part;
use super::passage::{Passage, Role, is_lead_in};
use super::weight::Weight;
use super::{code_blocks, pointers};
use crate::base::text;

/// A passage is cut at a sentence's end to stay within this size and [`PASSAGE_LINES`]. It never exceeds
/// [`HARD_BYTES`].
const PASSAGE_BYTES: usize = 600;
/// The size limit for a passage plus the list that it introduces. A single long block is cut short.
const INTRODUCED_BYTES: usize = 800;
const PASSAGE_LINES: usize = 30;
pub const HARD_BYTES: usize = 1500;

/// Where each line of a text starts.
pub struct LineStarts(Vec<usize>);

impl LineStarts {
    pub fn of(text: &str) -> Self {
        Self(text.match_indices('\n').map(|(index, _)| index + 1).collect())
    }

    fn at(&self, offset: usize) -> usize {
        self.0.partition_point(|&start| start <= offset) + 1
    }
}

pub fn of(part: &Part, artifact: &Artifact, lines: &LineStarts) -> Vec<Passage> {
    let Part { text, blocks, .. } = *part;
    let mut weights = Weight::of_blocks(artifact, part);
    pointers::follow(artifact.genre, part, &mut weights);
    code_blocks::weigh(artifact.genre, part, &mut weights);
    let mut ended: Vec<&Range<usize>> = artifact.ended.iter().collect();
    ended.sort_by_key(|range| range.start);
    let mut ended = ended.into_iter().peekable();
    for (weight, block) in weights.iter_mut().zip(blocks) {
        while ended.next_if(|range| range.end <= block.range.start).is_some() {}
        if ended.peek().is_some_and(|range| range.start <= block.range.start) {
            weight.role = weight.role.and(Some(Role::Option));
            weight.is_ended = true;
        } else if weight.caveat.is_some() && weight.role == Some(Role::Decision) {
            weight.role = Some(Role::Detail);
        }
    }
    let mut passages: Vec<Passage> = Vec::new();
    for (index, (block, weight)) in blocks.iter().zip(&weights).enumerate() {
        let Some(role) = weight.role else { continue };
        let pieces = cut(text, block.range.clone());
        for (number, own) in pieces.iter().enumerate() {
            let is_last = number + 1 == pieces.len();
            let end = if is_last {
                end_of_introduced(text, &blocks[index..], &weights[index..], own)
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
                lead_in: weight.lead_in.clone(),
                role,
                caveat: weight.caveat.clone(),
                opens_section: !passages.last().is_some_and(is_same_section),
                is_table_row: block.shape == Shape::Row,
                is_ended: weight.is_ended,
                is_code: block.shape == Shape::Code,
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

/// Where a quote ends once it includes what it introduces. A lead-in such as "The layout will be:", in the
/// first of `blocks`, means nothing alone.
fn end_of_introduced(
    text: &str,
    blocks: &[Block],
    weights: &[Weight],
    own: &Range<usize>,
) -> usize {
    let said = &text[own.clone()];
    if !is_lead_in(said) && !said.trim_end_matches(['*', '_']).ends_with("because") {
        return own.end;
    }
    let is_introduced = |(index, (next, weight)): &(usize, (&Block, &Weight))| {
        let belongs = next.depth > blocks[0].depth
            || matches!(next.shape, Shape::Header | Shape::Row)
            || *index == 1;
        let is_set_aside = (weight.role == Some(Role::Option) && weight.role != weights[0].role)
            || (weight.caveat.is_some() && weights[0].caveat.is_none());
        belongs && !is_set_aside && next.headings == blocks[0].headings && next.level().is_none()
    };
    let introduced = blocks.iter().zip(weights).enumerate().skip(1).take_while(is_introduced);
    let mut ends = introduced
        .filter(|(_, (_, weight))| weight.role.is_some())
        .map(|(_, (next, _))| next.range.end)
        .peekable();
    let Some(&first_end) = ends.peek() else { return own.end };
    let whole = ends.take_while(|&end| fits(&text[own.start..end], INTRODUCED_BYTES)).last();
    whole.unwrap_or_else(|| {
        let all = &text[own.start..first_end];
        let shown = if fits(all, HARD_BYTES) { all } else { all[..first_piece(all)].trim_end() };
        own.end.max(own.start + shown.len())
    })
}
