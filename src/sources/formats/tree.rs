//! The blocks of a document, in order, each with the headings and the lead-in above it.

use std::collections::HashMap;
use std::ops::Range;

use super::frames::{Frame, Frames, emphasised_opening};
use super::inline::{custom_role, plain};
use crate::base::yaml::Node;
use crate::base::{limits, text};
use crate::sources::sections::{self, Section};

pub const LEAD_IN_WIDTH: usize = 300;
const HEADING_WIDTH: usize = 200;
const LINK_BYTES: usize = 512;
/// The heading level of a bold line or a lone `Label:`, which is deeper than any real heading.
pub const LABEL_LEVEL: usize = 100;

#[derive(Debug, Default)]
pub struct Tree {
    pub blocks: Vec<Block>,
    /// Which block is the title.
    pub title: Option<usize>,
    /// The targets of named links, by lower-case name.
    pub link_targets: HashMap<String, String>,
    /// The front matter with its lists and maps intact. The blocks hold these only as text.
    pub front_matter: Vec<(String, Node)>,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Shape {
    Heading(usize),
    Prose,
    Task {
        is_done: bool,
    },
    /// A table's first row, where it names the columns.
    Header,
    Row,
    Code,
    /// A key and a value in the text.
    Field,
    /// A key and a value that a reader is not shown, as in front matter.
    Attribute,
}

/// A part of a Y-statement.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum YClause {
    Context,
    Decided,
    Neglected,
    Consequence,
}

#[derive(Debug, Clone)]
pub struct Block {
    pub shape: Shape,
    pub range: Range<usize>,
    /// How many lists the block is nested in.
    pub depth: usize,
    pub is_quoted: bool,
    pub frame: Option<Frame>,
    pub clause: Option<YClause>,
    /// The headings above the block, outermost first. For a heading, the last item is the heading itself.
    pub headings: Vec<String>,
    pub lead_in: Option<String>,
    /// A row's cells, or a key and its value. A value that is a list has one item per line.
    pub cells: Vec<String>,
}

impl Tree {
    pub fn title(&self) -> Option<&str> {
        self.title.map(|index| self.blocks[index].heading())
    }

    /// All headings except the title.
    pub fn sections(&self) -> impl Iterator<Item = &str> {
        let others = self.blocks.iter().enumerate().filter(|(index, _)| Some(*index) != self.title);
        others.filter(|(_, block)| block.level().is_some()).map(|(_, block)| block.heading())
    }

    pub fn attribute(&self, key: &str) -> Option<&str> {
        self.blocks.iter().find(|block| block.is_attribute(key)).map(|block| &*block.cells[1])
    }
}

impl Block {
    /// The block's own text if it is a heading, or else the nearest heading above it.
    pub fn heading(&self) -> &str {
        self.headings.last().map_or("", String::as_str)
    }

    pub fn level(&self) -> Option<usize> {
        if let Shape::Heading(level) = self.shape { Some(level) } else { None }
    }

    pub fn is_label(&self) -> bool {
        self.level() == Some(LABEL_LEVEL)
    }

    fn is_attribute(&self, key: &str) -> bool {
        self.shape == Shape::Attribute && self.cells[0].eq_ignore_ascii_case(key)
    }
}

/// Builds a [`Tree`] from the blocks that a format's parser reports.
pub struct Builder<'t> {
    pub text: &'t str,
    pub is_quoted: bool,
    pub frames: Frames,
    pub tree: Tree,
    headings: Vec<(usize, String)>,
    /// The lead-in of each open list.
    lead_ins: Vec<Option<String>>,
    table_header: Option<String>,
    /// How many blocks there were when the last list opened.
    blocks_at_list: usize,
    expanded_bytes: usize,
}

impl<'t> Builder<'t> {
    pub fn new(text: &'t str) -> Self {
        Self {
            text,
            is_quoted: false,
            frames: Frames::default(),
            tree: Tree::default(),
            headings: Vec::new(),
            lead_ins: Vec::new(),
            table_header: None,
            blocks_at_list: 0,
            expanded_bytes: 0,
        }
    }

    pub fn heading(&mut self, level: usize, range: Range<usize>) {
        self.close_sections(level);
        self.frames.close_pseudo_heading();
        let heading = text::abridge(&plain(&self.text[range.clone()]), HEADING_WIDTH);
        self.headings.push((level, heading));
        self.push(Shape::Heading(level), range);
    }

    pub fn close_sections(&mut self, level: usize) {
        self.headings.retain(|(above, _)| *above < level);
    }

    pub fn paragraph(&mut self, range: Range<usize>) {
        let raw = self.text[range.clone()].trim();
        let bold = raw.strip_prefix('*').and_then(|r| r.trim_end_matches(':').strip_suffix('*'));
        let label = bold.or(raw.strip_suffix([':', '：'])).filter(|_| !raw.contains('\n'));
        if self.lead_ins.is_empty() && label.is_some_and(sections::is_label) {
            return self.heading(LABEL_LEVEL, range);
        }
        let first_line = raw.lines().next().filter(|_| self.lead_ins.is_empty());
        let Some((title, rest)) = first_line.and_then(emphasised_opening) else {
            return self.push(Shape::Prose, range);
        };
        let has_colon = title.ends_with([':', '：']) || rest.starts_with([':', '：']);
        let is_alone = !plain(rest).contains(char::is_alphanumeric);
        let is_sentence = [title, rest].iter().any(|t| t.ends_with(['.', '!', '。']));
        if sections::wholly(title) == Some(Section::Decision) {
            self.frames.close_pseudo_heading();
        }
        let is_title = if is_alone { !is_sentence } else { has_colon && self.is_quoted };
        let frame = Frame::named(title).filter(|_| is_title && !self.follows_decision_heading());
        // A lone bold line may be a statement, so its frame covers only the blocks after it.
        if has_colon || raw.contains('\n') {
            self.frames.open_pseudo_heading(frame);
            self.push(Shape::Prose, range);
        } else {
            self.push(Shape::Prose, range);
            self.frames.open_pseudo_heading(frame);
        }
    }

    /// Right after a decision heading, a bold line names what was chosen.
    fn follows_decision_heading(&self) -> bool {
        self.tree.blocks.last().is_some_and(|last| {
            last.level().is_some() && sections::opening(last.heading()) == Some(Section::Decision)
        })
    }

    pub fn push(&mut self, shape: Shape, range: Range<usize>) {
        self.push_cells(shape, range, Vec::new());
    }

    pub fn push_cells(&mut self, shape: Shape, range: Range<usize>, cells: Vec<String>) {
        let raw = &self.text[range.clone()];
        let start = range.end - raw.trim_start().len();
        if raw.trim().is_empty() || self.is_full() {
            return;
        }
        self.keep(Block {
            shape,
            range: start..start + raw.trim().len(),
            depth: self.lead_ins.len(),
            is_quoted: self.is_quoted,
            frame: self.frames.innermost().or_else(|| Frame::named(custom_role(raw)?)),
            headings: self.headings.iter().map(|(_, heading)| heading.clone()).collect(),
            lead_in: match shape {
                Shape::Row => self.table_header.clone(),
                _ => self.lead_ins.last().cloned().flatten(),
            },
            clause: None,
            cells,
        });
    }

    pub fn keep(&mut self, block: Block) {
        if self.is_full() {
            return;
        }
        let above = block.headings.iter().chain(&block.lead_in);
        let above: usize = above.map(|text| size_of::<String>() + text.len()).sum();
        // A long block is cut into passages, and each passage repeats the headings and the lead-in.
        let raw = &self.text[block.range.clone()];
        let passages = 1 + raw.len() / 300 + raw.matches('\n').count() / 15;
        self.expanded_bytes += raw.len() + above * passages;
        self.tree.blocks.push(block);
    }

    /// Whether a size limit is exceeded. A full builder accepts no more blocks, which bounds the cost.
    fn is_full(&self) -> bool {
        self.tree.blocks.len() > limits::BLOCKS || self.expanded_bytes > limits::EXPANDED_BYTES
    }

    pub fn check_size(&self) -> Result<(), String> {
        if self.tree.blocks.len() > limits::BLOCKS {
            Err(format!("it has over {} paragraphs, rows and the like", limits::BLOCKS))
        } else if self.is_full() {
            let most = limits::EXPANDED_BYTES >> 20;
            Err(format!("with its headings above each of its passages, it is over {most} MiB"))
        } else {
            Ok(())
        }
    }

    /// Removes all blocks, for a pass that adds them back with [`Self::keep`].
    pub fn take_blocks(&mut self) -> Vec<Block> {
        self.expanded_bytes = 0;
        std::mem::take(&mut self.tree.blocks)
    }

    pub fn table(&mut self, rows: Vec<(Range<usize>, Vec<String>)>, has_header: bool) {
        // A table with no body is only a way to frame its one row.
        let has_header = has_header && rows.len() > 1;
        self.table_header = None;
        for (index, (range, cells)) in rows.into_iter().enumerate() {
            if index == 0 && has_header {
                let header = plain(&format!("| {} |", cells.join(" | ")));
                self.table_header = Some(text::abridge(&header, LEAD_IN_WIDTH));
                self.push_cells(Shape::Header, range, cells);
            } else {
                self.push_cells(Shape::Row, range, cells);
            }
        }
    }

    pub fn open_list(&mut self) -> Result<(), String> {
        // A paragraph is read once, however many empty lists follow it.
        let blocks = self.tree.blocks.len();
        let lead_in = match std::mem::replace(&mut self.blocks_at_list, blocks) == blocks {
            true => self.lead_ins.last().cloned().flatten(),
            false => self.introduction(),
        };
        self.lead_ins.push(lead_in);
        check_nesting(self.lead_ins.len())
    }

    pub fn close_list(&mut self) {
        self.lead_ins.pop();
    }

    pub fn define_link(&mut self, name: &str, target: &str) {
        // Limit the target's length, because each use of the name copies the target.
        let target = &target[..target.floor_char_boundary(LINK_BYTES)];
        self.tree.link_targets.insert(name.to_lowercase(), target.to_owned());
    }

    /// The lead-in for a list that opens here: its parent item, or a sentence that announces the list.
    fn introduction(&self) -> Option<String> {
        let last = self.tree.blocks.last().filter(|block| block.shape == Shape::Prose)?;
        let text = plain(&self.text[last.range.clone()]);
        let sentence = &text[text::sentences(&text).pop()?];
        let is_parent = last.depth > 0 && last.depth == self.lead_ins.len();
        let announces =
            last.depth == 0 && (!sentence.ends_with('.') || sentence.contains("following"));
        let outer =
            last.lead_in.as_ref().filter(|_| is_parent).map_or(String::new(), |o| format!("{o} "));
        (is_parent || announces)
            .then(|| text::abridge(&format!("{outer}{sentence}"), LEAD_IN_WIDTH))
    }

    pub fn finish(mut self) -> Tree {
        let blocks = &mut self.tree.blocks;
        merge_scenarios(blocks);
        let first = blocks.iter().position(|block| block.level().is_some());
        let is_alone = |index: usize| {
            let peers = blocks.iter().filter_map(Block::level);
            peers.filter(|level| Some(*level) <= blocks[index].level()).count() == 1
        };
        let named = blocks.iter().position(|block| block.is_attribute("title"));
        self.tree.title = first.filter(|&index| {
            let is_section = sections::opening(blocks[index].heading()).is_some()
                && (blocks[index].level() != Some(1)
                    || sections::named(blocks[index].heading(), true).is_some());
            (is_alone(index) && blocks[index].level() == Some(1))
                || (!is_section && (named.is_none() || is_alone(index)))
        });
        if let (None, Some(index)) = (self.tree.title, named) {
            let title = text::abridge(&blocks[index].cells[1], HEADING_WIDTH);
            blocks[index..].iter_mut().for_each(|block| block.headings.insert(0, title.clone()));
            blocks[index].shape = Shape::Heading(0);
            self.tree.title = Some(index);
        }
        self.tree
    }
}

pub fn check_nesting(depth: usize) -> Result<(), String> {
    if depth > limits::NESTING {
        return Err(format!("it nests lists or quotations over {} deep", limits::NESTING));
    }
    Ok(())
}

/// A scenario's THEN means nothing without its WHEN.
fn merge_scenarios(blocks: &mut Vec<Block>) {
    let is_step = |block: &Block| {
        block.shape == Shape::Prose
            && block.heading().get(..8).is_some_and(|word| word.eq_ignore_ascii_case("scenario"))
    };
    blocks.dedup_by(|next, last| {
        let is_same = is_step(last) && is_step(next) && last.headings == next.headings;
        if is_same {
            last.range.end = next.range.end;
        }
        is_same
    });
}
