//! AsciiDoc.
//!
//! A verbatim quote needs each block's position in the file, so includes and substitutions are not expanded.
//! Any text is accepted: unrecognised markup becomes a paragraph.

use std::ops::Range;

use super::frames::{Frame, is_admonition};
use super::lines::{Line, joined, leading, span};
use super::tree::{Builder, Shape};
use crate::sources::words::is_among;

const DIRECTIVES: &[&str] = &["include::", "ifdef::", "ifndef::", "ifeval::", "endif::", "toc::"];
/// The styles and options that affect only a block's layout.
const LAYOUTS: &str = "normal lead horizontal qanda discrete float quote compact loweralpha \
    upperalpha lowerroman upperroman arabic square circle disc unstyled header noheader footer \
    autowidth interactive";

pub fn parse(out: &mut Builder, body: usize) -> Result<(), String> {
    let all = Line::all(out.text, body);
    let mut parser =
        AsciiDocParser { out, markers: Vec::new(), style: "", frame: None, is_attached: false };
    let mut lines = &all[..];
    while !lines.is_empty() {
        lines = &lines[parser.block(lines)?..];
    }
    Ok(())
}

struct AsciiDocParser<'b, 't> {
    out: &'b mut Builder<'t>,
    /// The marker of each open list.
    markers: Vec<&'t str>,
    /// The `[source,rust]` above the next block.
    style: &'t str,
    /// The frame that the next block gets from the title, style or role above it.
    frame: Option<Frame>,
    /// Whether the next block belongs to the list item above it.
    is_attached: bool,
}

impl<'t> AsciiDocParser<'_, 't> {
    /// Parses one block. Returns the number of lines consumed, which is at least one.
    fn block(&mut self, lines: &[Line<'t>]) -> Result<usize, String> {
        let first = lines[0];
        if is_style(&first) {
            self.style = first.text;
            self.frame = match frame_of_style(first.text) {
                Some(Frame::Struck) => Some(Frame::Struck),
                frame => self.frame.take().or(frame),
            };
            return Ok(1);
        }
        if first.is_blank() || is_unshown(&first) || first.text == "+" {
            self.is_attached |= first.text == "+";
            return Ok(1);
        }
        if let Some((marker, text)) = item(&first) {
            return self.item(marker, text, lines);
        }
        if !std::mem::take(&mut self.is_attached) {
            self.close_lists(0);
        }
        if first.text.strip_prefix('.').is_some_and(|title| !title.starts_with(['.', ' '])) {
            let title = first.after(1);
            self.frame = self.frame.take().or_else(|| Frame::named(title.text));
            self.out.frames.open("title", self.frame.clone());
            self.out.push(Shape::Prose, title.range());
            self.out.frames.close("title");
            return Ok(1);
        }
        let style = std::mem::take(&mut self.style);
        let frame = self.frame.take();
        // The delimiter that closes a block does not underline its last line.
        let is_last = lines.get(1).is_some_and(|next| self.out.frames.is_open(next.text));
        let own_lines = if is_last { &lines[..1] } else { lines };
        if let Some((level, title, taken)) = heading(own_lines).filter(|_| !is_code(style)) {
            self.out.heading(level, title.range());
            self.out.frames.open_pseudo_heading(frame);
            return Ok(taken);
        }
        if is_delimiter(&first) && holds_blocks(first.text, style) {
            self.toggle_compound(first.text, style, frame);
            return Ok(1);
        }
        // Open no empty frame, so that a bold line can still frame the blocks after it.
        if frame.is_some() {
            self.out.frames.open("block", frame);
        }
        let taken = if let Some((key, value)) = attribute(&first) {
            let cells = vec![key.to_owned(), value.trim().to_owned()];
            self.out.push_cells(Shape::Attribute, first.range(), cells);
            1
        } else if is_delimiter(&first) {
            self.delimited(lines, style)
        } else {
            let paragraph = paragraph(lines);
            if first.indent > 0 || is_code(style) {
                self.out.push(Shape::Code, span(paragraph));
            } else if !style.starts_with("[comment") {
                self.out.paragraph(span(paragraph));
            }
            paragraph.len()
        };
        self.out.frames.close("block");
        Ok(taken)
    }

    /// Opens or closes a note, an example, a sidebar or a quotation, whose blocks are like any others.
    fn toggle_compound(&mut self, delimiter: &str, style: &str, frame: Option<Frame>) {
        self.out.is_quoted ^= delimiter.starts_with('_');
        if self.out.frames.is_open(delimiter) {
            return self.out.frames.close(delimiter);
        }
        let by_delimiter = match delimiter.chars().next() {
            _ if is_admonition(style.trim_matches(['[', ']'])) => None,
            Some('=') => Frame::named("example"),
            Some('*') => Frame::named("sidebar"),
            _ => None,
        };
        self.out.frames.open(delimiter, frame.or(by_delimiter));
    }

    fn close_lists(&mut self, kept: usize) {
        for marker in self.markers.drain(kept..).rev() {
            self.out.close_list();
            self.out.frames.close(&list_closer(marker));
        }
    }

    fn item(&mut self, marker: &'t str, text: Line, lines: &[Line]) -> Result<usize, String> {
        (self.style, self.is_attached) = ("", false);
        match self.markers.iter().position(|open| *open == marker) {
            Some(index) => self.close_lists(index + 1),
            None => {
                self.markers.push(marker);
                self.out.open_list()?;
            }
        }
        if let Some(frame) = self.frame.take() {
            self.out.frames.close(&list_closer(marker));
            self.out.frames.open(&list_closer(marker), Some(frame));
        }
        let lines = paragraph(lines);
        let end = span(lines).end;
        if let Some((term, _)) = text.text.split_once(marker).filter(|_| marker.starts_with(':')) {
            let value = joined(&[&[text.after(term.len() + marker.len())], &lines[1..]].concat());
            self.is_attached = value.is_empty();
            self.out.push_cells(Shape::Field, text.start..end, vec![term.to_owned(), value]);
        } else if let Some(mark @ ("[ ]" | "[x]" | "[X]" | "[*]")) = text.text.get(..3) {
            self.out.push(Shape::Task { is_done: mark != "[ ]" }, text.after(3).start..end);
        } else {
            self.out.push(Shape::Prose, text.start..end);
        }
        Ok(lines.len())
    }

    fn delimited(&mut self, lines: &[Line], style: &str) -> usize {
        let opening = if lines[0].text.starts_with("```") { "```" } else { lines[0].text };
        let is_comment = opening.starts_with('/') || style.starts_with("[comment");
        let is_table = opening.starts_with('|');
        let inside = leading(&lines[1..], |line| line.text != opening);
        let whole = &lines[..lines.len().min(inside + 2)];
        if is_table {
            table(self.out, &lines[1..=inside], style);
        } else if !is_comment {
            self.out.push(Shape::Code, span(whole));
        }
        whole.len()
    }
}

/// Whether a delimited block contains ordinary blocks. Code, comments and tables do not.
fn holds_blocks(delimiter: &str, style: &str) -> bool {
    (delimiter == "--" || delimiter.starts_with(['=', '*', '_']))
        && !is_code(style)
        && !style.starts_with("[comment")
}

/// A list frame's closer. The prefix is needed because a marker such as `****` is also a delimiter.
fn list_closer(marker: &str) -> String {
    format!("list {marker}")
}

/// The frame for `[sidebar]`, `[.role]`, `[%collapsible]` or `[role=x]`. Anchors and widths give none.
fn frame_of_style(style: &str) -> Option<Frame> {
    let list = style.strip_prefix('[')?.strip_suffix(']').filter(|list| !list.starts_with('['))?;
    let shorthand = list.split(',').next().filter(|first| !first.contains('=') && !is_code(style));
    let names = shorthand.into_iter().flat_map(|first| first.split(['.', '%']));
    let roles = list.split("role=").skip(1).filter_map(|value| value.split(',').next());
    names
        .chain(roles)
        .filter_map(|name| name.split('#').next())
        .filter(|name| !is_among(name, LAYOUTS))
        .find_map(|name| Frame::of(name, ""))
}

fn paragraph<'l, 't>(lines: &'l [Line<'t>]) -> &'l [Line<'t>] {
    fn continues(line: &Line) -> bool {
        !(line.is_blank()
            || line.text == "+"
            || is_style(line)
            || is_unshown(line)
            || is_delimiter(line))
            && item(line).is_none()
            && attribute(line).is_none()
            && heading(&[*line]).is_none()
    }
    &lines[..=leading(&lines[1..], continues)]
}

fn is_style(line: &Line) -> bool {
    line.text.starts_with('[') && line.text.ends_with(']') && !line.text.contains("](")
}

fn is_code(style: &str) -> bool {
    ["[source", "[listing", "[literal", "[,"].iter().any(|code| style.starts_with(code))
}

fn is_unshown(line: &Line) -> bool {
    (line.text.starts_with("//") && !is_delimiter(line))
        || matches!(line.text, "'''" | "---" | "<<<")
        || DIRECTIVES.iter().any(|directive| line.text.starts_with(directive))
}

fn is_delimiter(line: &Line) -> bool {
    let is_fence = line.text.len() >= 4 && line.rule().is_some_and(|c| "-.+=*_/".contains(c));
    is_fence || line.text == "--" || line.text.starts_with("```") || line.text.starts_with("|===")
}

/// Parses a heading. Returns its level, its text and its number of lines.
fn heading<'t>(lines: &[Line<'t>]) -> Option<(usize, Line<'t>, usize)> {
    let first = lines[0];
    let level = first.text.len() - first.text.trim_start_matches(['=', '#']).len();
    // Asciidoctor does not treat `==Context` as a heading, but its author meant a heading.
    let opens_title = |c: char| c == ' ' || (level > 1 && c.is_alphabetic());
    if (1..=6).contains(&level) && first.indent == 0 && first.text[level..].starts_with(opens_title)
    {
        let title = first.after(level);
        return Some((level, Line { text: title.text.trim_end_matches([' ', '=']), ..title }, 1));
    }
    // The older form, underlined to the title's own length.
    let under = lines.get(1).filter(|l| l.text.len().abs_diff(first.text.chars().count()) <= 1)?;
    let level = "=-~^".find(under.rule()?)? + 1;
    first.text.starts_with(char::is_alphanumeric).then_some((level, first, 2))
}

fn attribute<'t>(line: &Line<'t>) -> Option<(&'t str, &'t str)> {
    let (key, value) = line.text.strip_prefix(':')?.split_once(':')?;
    (!key.is_empty() && (value.is_empty() || value.starts_with(' '))).then_some((key, value))
}

/// A list item's marker, and its text.
fn item<'t>(line: &Line<'t>) -> Option<(&'t str, Line<'t>)> {
    let (marker, _) = line.text.split_once(' ').unwrap_or_default();
    let is_made_of = |mark: char| !marker.is_empty() && marker.chars().all(|c| c == mark);
    if is_made_of('*') || is_made_of('.') || marker == "-" {
        return Some((marker, line.after(marker.len())));
    }
    if marker.strip_suffix('.').is_some_and(|number| number.parse::<u8>().is_ok()) {
        return Some(("1.", line.after(marker.len())));
    }
    let (term, rest) = line.text.split_once("::")?;
    let definition = rest.trim_start_matches(':');
    let marker = &line.text[term.len()..line.text.len() - definition.len()];
    let is_term = !term.is_empty() && (definition.is_empty() || definition.starts_with(' '));
    is_term.then_some((marker, *line))
}

/// A row's cells may be on one line or a line each, so the number of columns tells where it ends.
fn table(out: &mut Builder, lines: &[Line], style: &str) {
    let lines = &lines[leading(lines, |line| line.is_blank())..];
    let mut cells: Vec<(Range<usize>, String)> = Vec::new();
    for line in lines.iter().filter(|line| !line.is_blank() && !line.text.starts_with("//")) {
        let mut start = line.start;
        for (index, part) in line.text.split('|').enumerate() {
            let is_specifier = part.len() <= 4 && part.len() < line.text.len();
            match cells.last_mut() {
                Some((range, text)) if index == 0 && !is_specifier || text.ends_with('\\') => {
                    range.end = start + part.len();
                    text.extend(["\n", part.trim()]);
                }
                _ if index == 0 => {}
                _ => cells.push((start - 1..start + part.len(), part.trim().to_owned())),
            }
            start += part.len() + 1;
        }
    }
    let on_first_line = lines.first().map_or(1, |line| line.text.matches('|').count());
    let columns = declared_columns(style).unwrap_or(on_first_line).max(1);
    let is_set_apart = columns == on_first_line && lines.get(1).is_some_and(Line::is_blank);
    let row = |cells: &[(Range<usize>, String)]| {
        let range = cells[0].0.start..cells[cells.len() - 1].0.end;
        (range, cells.iter().map(|(_, text)| text.trim().to_owned()).collect())
    };
    let has_header = (is_set_apart || style.contains("header")) && !style.contains("noheader");
    out.table(cells.chunks(columns).map(row).collect(), has_header);
}

/// The declared number of columns. `cols="2"`, `cols="1h,3"` and `cols="2*"` all give two.
fn declared_columns(style: &str) -> Option<usize> {
    let value = style.split_once("cols=")?.1;
    let value = match value.strip_prefix('"') {
        Some(quoted) => quoted.split('"').next()?,
        None => value.split([',', ']']).next()?,
    };
    let repeats = |column: &str| column.split_once('*')?.0.trim().parse::<u8>().ok();
    let counted = || value.split([',', ';']).map(|c| usize::from(repeats(c).unwrap_or(1))).sum();
    Some(value.parse().unwrap_or_else(|_| counted()))
}
