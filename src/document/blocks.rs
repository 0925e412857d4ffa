//! The runs of text in a Markdown file, each with the headings and the lead-in above it.

use std::ops::Range;

use pulldown_cmark::{Event, Options, Parser, Tag, TagEnd};

use super::plain;
use crate::{english, limits, text};

const LEAD_IN_WIDTH: usize = 300;
const HEADING_WIDTH: usize = 200;
/// A bold line or a lone `Label:` heads a section below every real heading.
const LABEL_LEVEL: usize = 7;

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(super) enum Shape {
    Heading(usize),
    Prose,
    Task,
    Row,
    Code,
    FrontMatter,
}

#[derive(Debug, Clone)]
pub(super) struct Block {
    pub shape: Shape,
    pub range: Range<usize>,
    /// How many lists it is inside.
    pub depth: usize,
    pub is_quoted: bool,
    /// A heading is the last of its own.
    pub headings: Vec<String>,
    pub lead_in: Option<String>,
}

pub(super) fn parse(text: &str) -> Result<Vec<Block>, String> {
    let options = Options::ENABLE_TABLES
        | Options::ENABLE_STRIKETHROUGH
        | Options::ENABLE_TASKLISTS
        | Options::ENABLE_GFM;
    let mut builder = Builder { text, ..Builder::default() };
    let body = front_matter_end(text).unwrap_or(0);
    if body > 0 {
        builder.push(Shape::FrontMatter, 0..body);
    }
    for (event, range) in Parser::new_ext(&text[body..], options).into_offset_iter() {
        builder.take(&event, range.start + body..range.end + body);
        if builder.lead_ins.len() + builder.quotes.len() > limits::NESTING {
            return Err(format!("it nests lists or quotations over {} deep", limits::NESTING));
        }
    }
    Ok(merge_scenarios(builder.blocks))
}

fn front_matter_end(text: &str) -> Option<usize> {
    let start = text.len() - text.trim_start().len();
    let mut lines = text[start..].split_inclusive('\n');
    let opening = lines.next().filter(|line| matches!(line.trim_end(), "---" | "+++"))?;
    let mut end = start + opening.len();
    for line in lines.take(100) {
        end += line.len();
        if line.trim_end() == opening.trim_end() || line.trim_end() == "..." {
            return text[start..end].contains([':', '=']).then_some(end);
        }
    }
    None
}

#[derive(Default)]
struct Builder<'t> {
    text: &'t str,
    blocks: Vec<Block>,
    headings: Vec<(usize, String)>,
    /// One for each open list.
    lead_ins: Vec<Option<String>>,
    /// For each open quotation, whether it is one and not a `[!NOTE]`.
    quotes: Vec<bool>,
    table_header: Option<String>,
    /// The inline text being gathered.
    run: Option<Range<usize>>,
    is_task: bool,
    /// Inside a block that was taken whole.
    is_skipping: bool,
}

impl Builder<'_> {
    fn take(&mut self, event: &Event, range: Range<usize>) {
        match event {
            Event::End(TagEnd::Heading(level)) => {
                if let Some(run) = self.run.take() {
                    self.push_heading(*level as usize, run);
                }
            }
            Event::End(
                TagEnd::CodeBlock | TagEnd::TableHead | TagEnd::TableRow | TagEnd::HtmlBlock,
            ) => {
                self.is_skipping = false;
            }
            _ if self.is_skipping => {}
            Event::TaskListMarker(_) => self.is_task = true,
            Event::Text(_)
            | Event::Code(_)
            | Event::InlineHtml(_)
            | Event::Start(Tag::Emphasis | Tag::Strong | Tag::Strikethrough | Tag::Link { .. }) => {
                let run = self.run.get_or_insert(range.clone());
                run.end = run.end.max(range.end);
            }
            Event::Start(Tag::Image { .. })
            | Event::End(TagEnd::Emphasis | TagEnd::Strong | TagEnd::Strikethrough)
            | Event::End(TagEnd::Link | TagEnd::Image) => {}
            Event::Start(tag) => {
                self.end_run();
                self.open(tag, range);
            }
            Event::End(tag) => {
                self.end_run();
                match tag {
                    TagEnd::List(_) => drop(self.lead_ins.pop()),
                    TagEnd::BlockQuote(_) => drop(self.quotes.pop()),
                    _ => {}
                }
            }
            _ => {}
        }
    }

    fn open(&mut self, tag: &Tag, range: Range<usize>) {
        self.is_skipping =
            matches!(tag, Tag::CodeBlock(_) | Tag::TableHead | Tag::TableRow | Tag::HtmlBlock);
        match tag {
            Tag::List(_) => self.lead_ins.push(self.introduction()),
            Tag::BlockQuote(kind) => self.quotes.push(kind.is_none()),
            Tag::CodeBlock(_) => self.push(Shape::Code, range),
            // A table with no body is only a way to frame its one row.
            Tag::Table(_) if self.text[range.clone()].lines().count() == 2 => {
                let row = self.text[range.clone()].lines().next().unwrap_or_default().len();
                self.table_header = None;
                self.push(Shape::Row, range.start..range.start + row);
            }
            Tag::TableHead => self.table_header = Some(plain(&self.text[range])),
            Tag::TableRow => self.push(Shape::Row, range),
            _ => {}
        }
    }

    /// What leads in to a list that opens here: its parent item, or a sentence that announces it.
    fn introduction(&self) -> Option<String> {
        let last = self.blocks.last().filter(|block| block.shape == Shape::Prose)?;
        let text = plain(&self.text[last.range.clone()]);
        let sentence = &text[english::sentences(&text).pop()?];
        let is_parent = last.depth > 0 && last.depth == self.lead_ins.len();
        let announces =
            last.depth == 0 && (!sentence.ends_with('.') || sentence.contains("following"));
        let outer =
            last.lead_in.as_ref().filter(|_| is_parent).map_or(String::new(), |o| format!("{o} "));
        (is_parent || announces)
            .then(|| text::abridge(&format!("{outer}{sentence}"), LEAD_IN_WIDTH))
    }

    fn end_run(&mut self) {
        let Some(run) = self.run.take() else { return };
        let raw = self.text[run.clone()].trim();
        let is_bold =
            raw.strip_prefix("**").and_then(|r| r.trim_end_matches(':').strip_suffix("**"));
        let is_label = self.lead_ins.is_empty()
            && !raw.contains('\n')
            && is_bold.or(raw.strip_suffix(':')).is_some_and(super::roles::names_a_section);
        let shape = if std::mem::take(&mut self.is_task) { Shape::Task } else { Shape::Prose };
        if is_label { self.push_heading(LABEL_LEVEL, run) } else { self.push(shape, run) }
    }

    fn push_heading(&mut self, level: usize, range: Range<usize>) {
        self.headings.retain(|(above, _)| *above < level);
        let heading = text::abridge(&plain(&self.text[range.clone()]), HEADING_WIDTH);
        self.headings.push((level, heading));
        self.push(Shape::Heading(level), range);
    }

    fn push(&mut self, shape: Shape, range: Range<usize>) {
        let raw = &self.text[range.clone()];
        let start = range.end - raw.trim_start().len();
        if raw.trim().is_empty() {
            return;
        }
        self.blocks.push(Block {
            shape,
            range: start..start + raw.trim().len(),
            depth: self.lead_ins.len(),
            is_quoted: self.quotes.contains(&true),
            headings: self.headings.iter().map(|(_, heading)| heading.clone()).collect(),
            lead_in: match shape {
                Shape::Row => self.table_header.as_deref().map(|h| text::abridge(h, LEAD_IN_WIDTH)),
                _ => self.lead_ins.last().cloned().flatten(),
            },
        });
    }
}

/// A scenario's THEN means nothing without its WHEN.
fn merge_scenarios(blocks: Vec<Block>) -> Vec<Block> {
    let mut merged: Vec<Block> = Vec::new();
    for block in blocks {
        let is_step = |block: &Block| {
            block.shape == Shape::Prose
                && block.headings.last().is_some_and(|h| h.to_lowercase().starts_with("scenario"))
        };
        match merged.last_mut() {
            Some(last) if is_step(last) && is_step(&block) => last.range.end = block.range.end,
            _ => merged.push(block),
        }
    }
    merged
}
