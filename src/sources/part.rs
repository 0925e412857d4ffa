//! A run of blocks that has one status: a whole document, a section, or an entry of a log.

use std::ops::Range;

use super::dates::day_in;
use super::fields::{Field, fields};
use super::formats::{Block, Shape, Tree, plain};
use super::sections::{self, Section};
use super::status_words::{is_bare_status, is_status_key, opens_with_status};
use super::words::{date_in, is_number, words};

#[derive(Clone, Copy)]
pub struct Part<'a> {
    pub text: &'a str,
    pub tree: &'a Tree,
    pub blocks: &'a [Block],
    /// The index of the block that is the part's title.
    pub title: Option<usize>,
}

impl<'a> Part<'a> {
    pub fn whole(text: &'a str, tree: &'a Tree) -> Self {
        Self { text, tree, blocks: &tree.blocks, title: tree.title }
    }

    pub fn raw(&self, block: &Block) -> &'a str {
        &self.text[block.range.clone()]
    }

    /// A range of the part's blocks. The first block becomes the title if it is a heading.
    pub fn slice(&self, blocks: Range<usize>) -> Self {
        let blocks = self.blocks.get(blocks).unwrap_or_default();
        Self { blocks, title: blocks.first().and_then(Block::level).map(|_| 0), ..*self }
    }

    /// The part's byte range in the text.
    pub fn span(&self) -> Range<usize> {
        let ends = self.blocks.first().zip(self.blocks.last());
        ends.map_or(0..0, |(first, last)| first.range.start..last.range.end)
    }

    /// How many headings lead to its title.
    pub fn depth(&self) -> usize {
        self.title.map_or(0, |title| self.blocks[title].headings.len())
    }

    /// The first date in the header. A non-ISO date counts only in a short block, such as a field.
    pub fn date(&self) -> Option<String> {
        let texts = || self.header(true).map(|(_, block)| self.raw(block));
        let is_field = |text: &&str| {
            text.len() < 60
                || text.len() < 1000
                    && ["date", "created"].iter().any(|key| text.to_lowercase().contains(key))
        };
        texts()
            .find_map(date_in)
            .map(str::to_owned)
            .or_else(|| texts().filter(is_field).find_map(day_in))
    }

    /// The blocks above the first section, and those in sections about the document itself.
    pub fn header(&self, is_record: bool) -> impl Iterator<Item = (usize, &'a Block)> {
        let mut is_preamble = true;
        let mut is_open = true;
        let depth = self.depth();
        self.blocks.iter().enumerate().filter(move |&(index, block)| {
            if block.level().is_some() && Some(index) != self.title && !self.is_second_title(index)
            {
                let heading = block.heading();
                let is_metadata = sections::named(heading, true) == Some(Section::Metadata)
                    || is_status_key(heading.split([':', '：']).next().unwrap_or_default());
                // "**Rejected**" reads as the label of a section, but here it is the value.
                let is_value =
                    is_open && is_bare_status(heading) && !self.raw(block).ends_with(':');
                is_preamble &= is_metadata || is_value;
                let is_top_level = block.headings.len() <= depth + 1;
                is_open = is_value || (is_metadata && (is_preamble || (is_record && is_top_level)));
            }
            is_open
        })
    }

    /// Whether a heading is a second title, as under a title in front matter: it has no text above it, and
    /// names no section.
    fn is_second_title(&self, index: usize) -> bool {
        let is_above = |(at, block): (usize, &Block)| {
            Some(at) == self.title || block.shape == Shape::Attribute
        };
        let heading = self.blocks[index].heading();
        self.blocks[..index].iter().enumerate().rev().all(is_above)
            && self.title.is_some_and(|title| {
                self.blocks[title].level() == Some(0)
                    || words(heading).iter().any(|word| is_number(word))
            })
            && sections::opening(heading).is_none()
    }

    /// The fields of the block at `index`. A value may be in the row below its key, or in the items under it.
    pub fn fields_at(&self, index: usize) -> Vec<Field> {
        let block = &self.blocks[index];
        let after = &self.blocks[index + 1..];
        let rows = after.iter().take_while(|next| next.shape == Shape::Row).take(2).count();
        let is_pair = |[key, value]: &[String; 2]| {
            is_status_key(&plain(key)) && opens_with_status(&plain(value))
        };
        if block.shape == Shape::Header && !block.cells.as_chunks().0.iter().any(is_pair) {
            let field =
                |(key, value): (&String, &String)| Field { key: plain(key), value: value.clone() };
            // With more rows, the status column describes other things, as in an index.
            let values = after.first().filter(|_| rows == 1).into_iter().flat_map(|row| &row.cells);
            let is_about_status = block.cells.iter().any(|cell| is_status_key(&plain(cell)));
            if is_about_status && (rows == 1 || block.cells.len() > 2) {
                return block.cells.iter().zip(values).map(field).collect();
            }
        }
        let mut fields = fields(block, self.text);
        if block.shape == Shape::Prose && block.range.len() < 20 && fields.is_empty() {
            let key = plain(self.raw(block));
            fields.extend(is_status_key(&key).then(|| Field { key, value: String::new() }));
        }
        if let Some(last) = fields.last_mut().filter(|field| field.value.is_empty()) {
            let defines = |block: &Block| self.raw(block).starts_with(": ");
            let is_definition = |next: &Block| defines(next) && !defines(block);
            let items =
                after.iter().take_while(|next| next.depth > block.depth || is_definition(next));
            let items = items.filter(|item| item.shape != Shape::Task { is_done: false });
            last.value = items.map(|item| self.raw(item)).collect::<Vec<_>>().join("\n");
        }
        fields
    }
}

/// Whether a block is about an option, an example or the future, rather than the record itself.
pub fn is_aside(block: &Block) -> bool {
    use Section::*;
    let sections = block
        .headings
        .iter()
        .skip(usize::from(block.headings.len() > 1))
        .filter_map(|h| sections::opening(h));
    sections.into_iter().any(|section| matches!(section, Discarded | Options | Undecided | Example))
}
