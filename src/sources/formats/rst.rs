//! reStructuredText, with Sphinx's directives.
//!
//! The existing crates fail on a directive or table that they do not know. This parser accepts any text:
//! unrecognised markup becomes a paragraph.

use super::frames::{Frame, is_admonition};
use super::lines::{Line, joined, leading, span};
use super::rst_tables;
use super::tree::{Builder, LABEL_LEVEL, Shape, check_nesting};
use crate::sources::sections;

const CODE: &str = "code code-block sourcecode parsed-literal doctest testcode testoutput math \
    raw graphviz digraph uml mermaid productionlist literalinclude";
const UNSHOWN: &str = "contents toctree index include highlight sectnum todo role default-role";
/// Directives whose meaning comes only from their argument, which is a title.
const TITLED: &str = "admonition topic sidebar table list-table csv-table";
const TERM_WORDS: usize = 3;

pub fn parse(out: &mut Builder, body: usize) -> Result<(), String> {
    let lines = Line::all(out.text, body);
    RstParser { out, styles: Vec::new() }.blocks(&lines, 0)
}

struct RstParser<'b, 't> {
    out: &'b mut Builder<'t>,
    /// Heading styles (the mark, and whether it is overlined) in order of appearance, which gives the level.
    styles: Vec<(char, bool)>,
}

impl RstParser<'_, '_> {
    fn blocks(&mut self, mut lines: &[Line], depth: usize) -> Result<(), String> {
        check_nesting(depth)?;
        while !lines.is_empty() {
            lines = &lines[self.block(lines, depth)?..];
        }
        Ok(())
    }

    /// Parses one block. Returns the number of lines consumed, which is at least one.
    fn block(&mut self, lines: &[Line], depth: usize) -> Result<usize, String> {
        let first = lines[0];
        if first.is_blank() {
            return Ok(1);
        }
        if let Some((title, style, taken)) = heading(lines).filter(|_| depth == 0) {
            if !self.styles.contains(&style) {
                self.styles.push(style);
            }
            let level = self.styles.iter().take_while(|other| **other != style).count() + 1;
            self.out.heading(level, title.range());
            return Ok(taken);
        }
        if let Some(taken) = rst_tables::drawn(self.out, lines) {
            return Ok(taken);
        }
        if first.text == ".." || first.text.starts_with(".. ") {
            let mut whole = with_indented(lines);
            // A link's target ends at a blank line, and indented text below that is shown.
            if first.text.starts_with(".. _") {
                whole = &whole[..leading(whole, |line| !line.is_blank())];
            }
            self.explicit_markup(whole, depth)?;
            Ok(whole.len())
        } else if let Some((key, value)) = field(&first) {
            let whole = with_indented(lines);
            let value = joined(&[&[value], &whole[1..]].concat());
            self.out.push_cells(Shape::Field, span(whole), vec![key.to_owned(), value]);
            Ok(whole.len())
        } else if bullet(&first).is_some() {
            self.list(lines, depth)
        } else if first.rule().is_some() && first.text != "::" {
            Ok(1)
        } else {
            self.paragraph(lines, depth)
        }
    }

    fn list(&mut self, lines: &[Line], depth: usize) -> Result<usize, String> {
        self.out.open_list()?;
        let mut taken = 0;
        while let Some(text) =
            lines.get(taken).filter(|line| line.indent == lines[0].indent).and_then(bullet)
        {
            let item = with_continuation(&lines[taken..]);
            self.blocks(&[&[text], &item[1..]].concat(), depth + 1)?;
            taken += item.len();
        }
        self.out.close_list();
        Ok(taken)
    }

    fn paragraph(&mut self, lines: &[Line], depth: usize) -> Result<usize, String> {
        let first = lines[0];
        // A sentence that wraps onto a more indented line is not a term in a definition list.
        let wraps = |next: &Line| {
            next.text.starts_with(char::is_lowercase)
                && first.text.split(' ').count() > TERM_WORDS
                && bullet(next).is_none()
        };
        let is_term = lines
            .get(1)
            .is_some_and(|next| !next.is_blank() && next.indent > first.indent && !wraps(next))
            && !first.text.contains(": ")
            && !first.text.ends_with("::");
        if is_term {
            let whole = with_indented(lines);
            self.out.push(Shape::Prose, first.range());
            self.out.open_list()?;
            self.blocks(&whole[1..], depth + 1)?;
            self.out.close_list();
            return Ok(whole.len());
        }
        let ends = |index: &usize| {
            let before = lines[index - 1];
            let line = lines[*index];
            line.is_blank()
                || before.text.ends_with("::")
                || (before.text.ends_with(':') && bullet(&line).is_some())
                || (depth == 0 && heading(&lines[*index..]).is_some())
        };
        let length = (1..lines.len()).find(ends).unwrap_or(lines.len());
        if first.text.starts_with(">>>") {
            self.out.push(Shape::Code, span(&lines[..length]));
        } else if first.text != "::" {
            self.out.paragraph(span(&lines[..length]));
        }
        if !lines[length - 1].text.ends_with("::") {
            return Ok(length);
        }
        let literal = leading(&lines[length..], |l| l.is_blank() || l.indent > first.indent);
        self.out.push(Shape::Code, span(&lines[length..length + literal]));
        Ok(length + literal)
    }

    /// A directive, a link's target or a comment.
    fn explicit_markup(&mut self, lines: &[Line], depth: usize) -> Result<(), String> {
        let head = lines[0].after(2);
        if let Some((name, target)) = head.text.strip_prefix('_').and_then(|t| t.split_once(": ")) {
            self.out.define_link(name.trim_matches('`'), target.trim());
            return Ok(());
        }
        let Some((name, _)) = head.text.split_once("::") else { return Ok(()) };
        let argument = head.after(name.len() + 2);
        let name = name.trim().to_lowercase();
        let is_among = |names: &str| names.split(' ').any(|other| other == name);
        let has_body = lines[1..].iter().any(|line| !line.is_blank() && field(line).is_none());
        if name == "rubric" && sections::is_label(argument.text) {
            self.out.heading(LABEL_LEVEL, argument.range());
            return Ok(());
        } else if name == "rubric" || (is_among("class rst-class") && !has_body) {
            self.out.frames.open_pseudo_heading(Frame::named(argument.text));
            if name == "rubric" {
                self.out.push(Shape::Prose, argument.range());
            }
            return Ok(());
        }
        let frame = match &*name {
            _ if is_admonition(&name) => None,
            _ if is_among(TITLED) => Frame::named(argument.text),
            _ => Frame::named(&format!("{name} {}", argument.text)),
        };
        self.out.frames.open("..", frame);
        if name.ends_with("image") {
            let badge = vec!["image".to_owned(), format!("![]({})", argument.text)];
            self.out.push_cells(Shape::Attribute, span(lines), badge);
        } else if is_among(CODE) {
            self.out.push(Shape::Code, span(lines));
        } else if name == "list-table" {
            rst_tables::listed(self.out, &lines[1..]);
        } else if name == "csv-table" {
            rst_tables::comma_separated(self.out, &lines[1..]);
        } else if !is_among(UNSHOWN) && !name.contains(' ') {
            // The argument may be the first line of the body, which is indented less.
            let indent = lines.get(1).map_or(argument.indent, |next| next.indent);
            let is_option = lines.get(1).is_some_and(|next| field(next).is_some());
            let body = [&[Line { indent, ..argument }], &lines[1..]].concat();
            let (title, rest) = body.split_at(usize::from(is_option));
            self.blocks(title, depth + 1)?;
            self.blocks(rest, depth + 1)?;
        }
        self.out.frames.close("..");
        Ok(())
    }
}

/// The first line, and those that are indented under it.
fn with_indented<'l, 't>(lines: &'l [Line<'t>]) -> &'l [Line<'t>] {
    &lines[..=leading(&lines[1..], |line| line.is_blank() || line.indent > lines[0].indent)]
}

/// Like [`with_indented`], plus unindented continuation lines. Docutils warns about such lines, but people
/// write them.
fn with_continuation<'l, 't>(lines: &'l [Line<'t>]) -> &'l [Line<'t>] {
    let mut length = with_indented(lines).len();
    while let Some(next) = lines.get(length)
        && !lines[length - 1].is_blank()
        && bullet(next).is_none()
        && field(next).is_none()
        && next.rule().is_none()
        && !next.text.starts_with(".. ")
        && heading(&lines[length..]).is_none()
    {
        length += with_indented(&lines[length..]).len();
    }
    &lines[..length]
}

/// Parses a heading. Returns its text, its style and its number of lines.
fn heading<'t>(lines: &[Line<'t>]) -> Option<(Line<'t>, (char, bool), usize)> {
    let is_text = |line: &Line| !line.is_blank() && line.rule().is_none();
    let underlines = |rule: &Line, title: &Line| {
        let is_long = rule.text.len() >= title.text.chars().count().min(3);
        rule.rule().filter(|_| rule.indent == 0 && is_text(title) && is_long)
    };
    match lines {
        [over, title, under, ..] if over.rule().is_some() && over.rule() == under.rule() => {
            underlines(under, title).map(|mark| (*title, (mark, true), 3))
        }
        [title, under, ..] => underlines(under, title).map(|mark| (*title, (mark, false), 2)),
        _ => None,
    }
}

/// Parses a field such as `:Status: Final`, but not a role such as ``:ref:`label` ``.
fn field<'t>(line: &Line<'t>) -> Option<(&'t str, Line<'t>)> {
    let (key, rest) = line.text.strip_prefix(':')?.split_once(':')?;
    let is_field = !key.is_empty() && (rest.is_empty() || rest.starts_with([' ', '\t']));
    is_field.then(|| (key, line.after(key.len() + 2)))
}

/// The text of a list item's first line.
fn bullet<'t>(line: &Line<'t>) -> Option<Line<'t>> {
    let marker = line.text.split([' ', '\t']).next()?;
    let label = marker.trim_start_matches('(').strip_suffix(['.', ')']);
    let is_number = label.is_some_and(|label| {
        (1..=3).contains(&label.len()) && label.bytes().all(|byte| byte.is_ascii_digit())
            || matches!(label.as_bytes(), [b'#' | b'a'..=b'z'])
    });
    (is_number || matches!(marker, "*" | "-" | "+" | "•")).then(|| line.after(marker.len()))
}
