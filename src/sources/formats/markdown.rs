//! CommonMark with GitHub's extensions, and MDX.

use std::ops::Range;

use pulldown_cmark::{CodeBlockKind, Event, Options, Parser, Tag, TagEnd};

use super::frames::Frame;
use super::tree::{Builder, Shape, check_nesting};
use super::wrappers::{self, Wrappers};
use super::{html, tight_headings};
use crate::base::limits;

pub fn parse(out: &mut Builder, body: usize, is_mdx: bool) -> Result<(), String> {
    let options = Options::ENABLE_TABLES
        | Options::ENABLE_STRIKETHROUGH
        | Options::ENABLE_TASKLISTS
        | Options::ENABLE_GFM;
    check_tables(&out.text[body..])?;
    let source = tight_headings::loosened(&out.text[body..]);
    let events = Parser::new_ext(&source, options).into_offset_iter();
    for (name, definition) in events.reference_definitions().iter() {
        out.define_link(name, &definition.dest);
    }
    let mut state =
        MarkdownState { is_mdx, wrappers: Wrappers::of(out.text), ..MarkdownState::default() };
    for (event, range) in events {
        state.take(out, &event, range.start + body..range.end + body)?;
    }
    Ok(())
}

/// Rejects tables that lack too many cells. This runs first, because the parser pads each row to its header's
/// width before it reports anything.
fn check_tables(text: &str) -> Result<(), String> {
    let mut columns = 0_usize;
    let mut missing = 0;
    let lines = text.lines().flat_map(|line| line.split('\r'));
    for line in lines.map(|line| line.trim_matches([' ', '\t'])) {
        let bars = line.matches('|').count();
        missing += columns.saturating_sub(bars + 1);
        if line.is_empty() {
            columns = 0;
        } else if line.contains('-') && line.chars().all(|c| "|-:> \t".contains(c)) {
            columns = columns.max(bars);
        }
    }
    if missing > limits::MISSING_CELLS {
        return Err(format!("the rows of its tables lack over {} cells", limits::MISSING_CELLS));
    }
    Ok(())
}

#[derive(Default)]
struct MarkdownState {
    is_mdx: bool,
    wrappers: Wrappers,
    /// For each open block quote, whether it is a real quotation rather than a callout such as `[!NOTE]`.
    quotes: Vec<bool>,
    rows: Vec<(Range<usize>, Vec<String>)>,
    /// The inline text being gathered.
    run: Option<Range<usize>>,
    task: Option<bool>,
    /// Inside a block that was taken whole.
    is_skipping: bool,
    /// After MkDocs's `!!! note`, whose body is indented like code.
    is_in_admonition: bool,
    /// The frame for the admonition's body.
    admonition: Option<Frame>,
    /// Inside MDX's `{/* … */}`.
    is_in_comment: bool,
}

impl MarkdownState {
    fn take(
        &mut self,
        out: &mut Builder,
        event: &Event,
        range: Range<usize>,
    ) -> Result<(), String> {
        match event {
            Event::End(TagEnd::Heading(level)) => {
                let tight = tight_headings::title(&out.text[range.clone()]);
                let tight = tight.map(|title| range.start + title.start..range.start + title.end);
                if let Some(run) = tight.or(self.run.take()) {
                    out.heading(*level as usize, run);
                }
            }
            Event::End(TagEnd::CodeBlock | TagEnd::TableCell | TagEnd::HtmlBlock) => {
                self.is_skipping = false;
            }
            _ if self.is_skipping => {}
            Event::TaskListMarker(is_done) => self.task = Some(*is_done),
            Event::Text(_)
            | Event::Code(_)
            | Event::InlineHtml(_)
            | Event::Start(Tag::Emphasis | Tag::Strong | Tag::Strikethrough)
            | Event::Start(Tag::Link { .. } | Tag::Image { .. }) => {
                let run = self.run.get_or_insert(range.clone());
                run.end = run.end.max(range.end);
            }
            Event::End(TagEnd::Emphasis | TagEnd::Strong | TagEnd::Strikethrough)
            | Event::End(TagEnd::Link | TagEnd::Image) => {}
            Event::Start(tag) => {
                self.end_run(out);
                self.open(out, tag, range)?;
            }
            Event::End(tag) => {
                self.end_run(out);
                match tag {
                    TagEnd::List(_) => out.close_list(),
                    TagEnd::BlockQuote(_) => {
                        self.quotes.pop();
                        out.frames.close(">");
                    }
                    TagEnd::Table => out.table(std::mem::take(&mut self.rows), true),
                    _ => {}
                }
                out.is_quoted = self.quotes.contains(&true);
            }
            _ => {}
        }
        Ok(())
    }

    fn open(&mut self, out: &mut Builder, tag: &Tag, range: Range<usize>) -> Result<(), String> {
        self.is_skipping = matches!(tag, Tag::CodeBlock(_) | Tag::TableCell | Tag::HtmlBlock);
        match tag {
            Tag::List(_) => out.open_list()?,
            Tag::BlockQuote(kind) => {
                self.quotes.push(kind.is_none());
                out.is_quoted |= kind.is_none();
                check_nesting(self.quotes.len())?;
                out.frames.open(">", wrappers::of_quotation(&out.text[range]));
            }
            Tag::CodeBlock(CodeBlockKind::Indented)
                if (self.is_mdx || self.is_in_admonition)
                    && !out.text[range.clone()].contains("```") =>
            {
                out.frames.open("!!!", self.admonition.clone());
                out.push(Shape::Prose, range);
                out.frames.close("!!!");
            }
            Tag::CodeBlock(_) => out.push(Shape::Code, range),
            Tag::HtmlBlock => html::parse(out, &self.wrappers, range),
            Tag::TableHead | Tag::TableRow => self.rows.push((range, Vec::new())),
            Tag::TableCell => {
                let cells = self.rows.last_mut().map(|(_, cells)| cells);
                cells.into_iter().for_each(|c| c.push(out.text[range.clone()].trim().to_owned()));
            }
            _ => {}
        }
        Ok(())
    }

    fn end_run(&mut self, out: &mut Builder) {
        let Some(run) = self.run.take() else { return };
        let raw = &out.text[run.clone()];
        self.is_in_admonition = ["!!! ", "??? ", "???+ "].iter().any(|mark| raw.starts_with(mark));
        self.admonition =
            raw.get(4..).filter(|_| self.is_in_admonition).and_then(wrappers::of_header);
        self.wrappers.open(&mut out.frames, raw);
        if self.admonition.is_some() {
            out.frames.open("!!!", self.admonition.clone());
        }
        if self.is_mdx && (self.is_in_comment || raw.starts_with("{/*")) {
            self.is_in_comment = !raw.contains("*/}");
        } else if let Some(is_done) = self.task.take() {
            out.push(Shape::Task { is_done }, run);
        } else if !(self.is_mdx && (raw.starts_with("import ") || raw.starts_with("export "))) {
            out.paragraph(run);
        }
        out.frames.close("!!!");
        self.wrappers.close(&mut out.frames, raw);
    }
}
