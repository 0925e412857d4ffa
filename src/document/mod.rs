//! A Markdown document as passages that can be read by themselves. Pure: text in, values out.

mod blocks;
mod plain;
mod references;
mod roles;
mod status;
mod supersession;

#[cfg(test)]
mod tests;

use std::ops::Range;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::english;
use blocks::{Block, Shape};
pub use plain::plain;
pub use references::references;
pub use status::{Standing, Status};
pub use supersession::Reference;

/// A passage is cut at a sentence's end to stay within these, and always within [`HARD_BYTES`].
const PASSAGE_BYTES: usize = 600;
const PASSAGE_LINES: usize = 30;
const HARD_BYTES: usize = 1500;

/// What sort of document it is, which decides how its sections are read.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Genre {
    Adr,
    Spec,
    Epic,
    Research,
    Guide,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
pub enum Role {
    /// Stands where a position is stated.
    Decision,
    /// May state one, as consequences and design notes do. It takes a reader with judgement.
    Detail,
    Context,
    Option,
    Example,
}

#[derive(Debug, Clone)]
pub struct Document {
    pub genre: Genre,
    pub status: Status,
    pub passages: Vec<Passage>,
}

#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct Passage {
    /// Exactly as in the file.
    pub quote: String,
    pub lines: [usize; 2],
    /// Where the quote starts in the text, in bytes.
    pub offset: usize,
    /// How much of the quote is its own. The rest is the list or sample that it introduces.
    pub own_bytes: usize,
    pub headings: Vec<String>,
    /// What introduces its list, or its table's header.
    pub lead_in: Option<String>,
    pub role: Role,
    /// Whether it is the first passage with its role under its heading.
    pub opens_section: bool,
    pub is_table_row: bool,
}

impl Role {
    pub fn states_a_position(self) -> bool {
        matches!(self, Self::Decision | Self::Detail)
    }

    pub fn describe(self) -> &'static str {
        match self {
            Self::Decision => "a decision",
            Self::Detail => "a detail",
            Self::Context => "context",
            Self::Option => "an option that was considered",
            Self::Example => "an example",
        }
    }
}

impl Document {
    /// Fails with why the text cannot be read.
    pub fn parse(text: &str, genre: Genre) -> Result<Self, String> {
        Ok(Self::from_blocks(text, blocks::parse(text)?, genre))
    }

    /// AsciiDoc's prose and lists read as Markdown once `== Heading` is `## Heading`.
    pub fn parse_asciidoc(text: &str, genre: Genre) -> Result<Self, String> {
        let respell = |line: &str| match line.trim_start_matches('=') {
            rest if rest.starts_with(' ') => "#".repeat(line.len() - rest.len()) + rest,
            "----\n" => "````\n".to_owned(),
            _ => line.to_owned(),
        };
        let markdown: String = text.split_inclusive('\n').map(respell).collect();
        Ok(Self::from_blocks(text, blocks::parse(&markdown)?, genre))
    }

    fn from_blocks(text: &str, blocks: Vec<Block>, genre: Genre) -> Self {
        let genre = roles::refine(genre, &blocks, text);
        let roles = roles::assign(genre, &blocks, text);
        let line_starts: Vec<usize> =
            text.match_indices('\n').map(|(index, _)| index + 1).collect();
        let line = |offset: usize| line_starts.partition_point(|&start| start <= offset) + 1;

        let mut passages: Vec<Passage> = Vec::new();
        for (index, (block, &role)) in blocks.iter().zip(&roles).enumerate() {
            let Some(role) = role else { continue };
            let pieces = cut(text, block.range.clone());
            for (number, own) in pieces.iter().enumerate() {
                let is_last = number + 1 == pieces.len();
                let end =
                    if is_last { end_of_introduced(text, &blocks, index, own) } else { own.end };
                let is_same_section = |p: &Passage| p.headings == block.headings && p.role == role;
                passages.push(Passage {
                    quote: text[own.start..end].to_owned(),
                    lines: [line(own.start), line(end - 1)],
                    offset: own.start,
                    own_bytes: own.len(),
                    headings: block.headings.clone(),
                    lead_in: block.lead_in.clone(),
                    role,
                    opens_section: !passages.last().is_some_and(is_same_section),
                    is_table_row: block.shape == Shape::Row,
                });
            }
        }
        Self { genre, status: Status::read(text, &blocks, genre), passages }
    }
}

impl Passage {
    pub fn own_text(&self) -> &str {
        self.quote.get(..self.own_bytes).unwrap_or(&self.quote)
    }

    /// A heading or a label such as "Don't" or "Bad:", under which it may mean the opposite.
    pub fn reversing_label(&self) -> Option<&str> {
        let label = self
            .lead_in
            .as_deref()
            .filter(|lead_in| !self.is_table_row && lead_in.split(' ').count() <= 3);
        // A lone heading may be the title, as in "Stop using cron".
        let heading = self
            .headings
            .last()
            .filter(|last| self.headings.len() > 1 || last.split(' ').count() <= 2);
        label
            .into_iter()
            .chain(heading.map(String::as_str))
            .find(|label| english::is_negative_heading(label))
    }

    /// Where the sentence after `end` ends, if it takes back or narrows what came before.
    pub fn qualifier_after(&self, end: usize) -> Option<usize> {
        let rest = self.own_text().get(end..)?;
        let next = english::sentences(rest).into_iter().next()?;
        english::qualifies(&plain(&rest[next.clone()])).then_some(end + next.end)
    }

    /// Whether the text at `offset` in its file is struck through.
    pub fn is_struck_at(&self, offset: usize) -> bool {
        let (before, after) =
            self.quote.split_at_checked(offset.saturating_sub(self.offset)).unwrap_or_default();
        before.matches("~~").count() % 2 == 1 && after.contains("~~")
            || after.starts_with("~~") && plain(after).trim().is_empty()
    }

    /// The part of the quote in `range`, as a passage of its own.
    pub fn excerpt(&self, range: Range<usize>) -> Self {
        let first = self.lines[0] + self.quote[..range.start].matches('\n').count();
        let quote = self.quote[range.clone()].to_owned();
        Self {
            lines: [first, first + quote.matches('\n').count()],
            offset: self.offset + range.start,
            own_bytes: quote.len(),
            quote,
            ..self.clone()
        }
    }
}

/// A page's title and prose, with no markup.
pub fn summary(text: &str) -> String {
    let blocks = blocks::parse(text)
        .unwrap_or_default()
        .into_iter()
        .filter(|block| block.shape != Shape::FrontMatter);
    let line = |block: Block| match block.shape {
        Shape::Heading(_) => format!("{}:", block.headings.last().map_or("", String::as_str)),
        _ => plain(&text[block.range]),
    };
    blocks.map(line).collect::<Vec<_>>().join(" ")
}

/// The status of a page that calls itself a draft, a proposal or the like.
pub fn void_status(text: &str) -> Option<String> {
    let blocks = blocks::parse(text).ok().filter(|_| text.to_lowercase().contains("status"))?;
    let status = Status::read(text, &blocks, Genre::Guide);
    status.label.filter(|_| status.standing == Standing::Void)
}

fn cut(text: &str, block: Range<usize>) -> Vec<Range<usize>> {
    let mut pieces: Vec<Range<usize>> = Vec::new();
    for sentence in english::sentences(&text[block.clone()]) {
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

/// "The layout will be:" means nothing without what follows it.
fn end_of_introduced(text: &str, blocks: &[Block], index: usize, own: &Range<usize>) -> usize {
    let block = &blocks[index];
    let ending = text[own.clone()].trim_end_matches(['*', '_']);
    if !ending.ends_with(':') && !ending.ends_with("because") {
        return own.end;
    }
    let introduced = blocks[index + 1..].iter().enumerate().take_while(|(offset, next)| {
        let belongs = next.depth > block.depth || next.shape == Shape::Row || *offset == 0;
        belongs && next.headings == block.headings && !matches!(next.shape, Shape::Heading(_))
    });
    let ends = introduced.map(|(_, next)| next.range.end);
    ends.take_while(|&end| fits(&text[own.start..end], PASSAGE_BYTES + 200))
        .last()
        .unwrap_or(own.end)
}
