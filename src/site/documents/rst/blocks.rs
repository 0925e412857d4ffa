//! Sections, paragraphs and lists.

use super::lines::{dedented, field, indent, indented, item, marker, rule};
use super::writer::Writer;
use crate::base::limits;
use crate::site::documents::html::{escape, not_shown};

impl Writer {
    pub fn blocks(&mut self, mut lines: &[String]) {
        if self.depth > limits::NESTING {
            return self.html.push_str(&not_shown("Text that is nested this deeply"));
        }
        self.depth += 1;
        while !lines.is_empty() {
            lines = &lines[self.block(lines)..];
        }
        self.depth -= 1;
    }

    /// `tag` may have attributes.
    pub fn wrapped(&mut self, tag: &str, lines: &[String]) {
        self.html += &format!("<{tag}>");
        self.blocks(lines);
        self.html += &format!("</{}>", tag.split(' ').next().unwrap_or(tag));
    }

    pub fn text_in(&mut self, tag: &str, text: &str) {
        let words = self.inline(text);
        self.html += &format!("<{tag}>{words}</{}>", tag.split(' ').next().unwrap_or(tag));
    }

    pub fn code(&mut self, language: &str, lines: &[String]) {
        let code = escape(dedented(lines).join("\n").trim_matches('\n'));
        self.html +=
            &format!("<pre><code class=\"language-{}\">{code}</code></pre>", escape(language));
    }

    /// Converts one block. Returns the number of lines consumed, which is at least one.
    fn block(&mut self, lines: &[String]) -> usize {
        let first = &*lines[0];
        if first.is_empty() {
            1
        } else if indent(first) > 0 {
            let length = indented(lines);
            let inner = dedented(&lines[..length]);
            // An indented list or table is rarely meant as a quotation.
            let is_quotation =
                marker(&inner[0]).is_none() && !inner[0].starts_with(['+', '=', '.', ':']);
            self.wrapped(if is_quotation { "blockquote" } else { "div" }, &inner);
            length
        } else if let Some((title, style, length)) = heading(lines) {
            if !self.styles.contains(&style) {
                self.styles.push(style);
            }
            let level = self.styles.iter().take_while(|other| **other != style).count() + 1;
            self.text_in(&format!("h{}", level.min(6)), title);
            length
        } else if let Some(length) = self.drawn_table(lines) {
            length
        } else if first == ".." || first.starts_with(".. ") || first.starts_with("__ ") {
            let length = if first == ".." && lines.get(1).is_none_or(String::is_empty) {
                0
            } else if first.starts_with(".. _") || first.starts_with("__ ") {
                // A link's target ends at a blank line.
                lines[1..=indented(&lines[1..])].iter().take_while(|line| !line.is_empty()).count()
            } else {
                indented(&lines[1..])
            };
            self.explicit_markup(first[2..].trim(), &dedented(&lines[1..=length]));
            length + 1
        } else if field(first).is_some() {
            self.fields(lines)
        } else if marker(first).is_some()
            && lines.get(1).is_none_or(|next| {
                next.is_empty()
                    || indent(next) > 0
                    || marker(next).is_some()
                    || first.starts_with(['*', '-'])
            })
        {
            self.list(lines)
        } else if first == "|" || first.starts_with("| ") {
            let block =
                &lines[..lines.iter().take_while(|line| line.starts_with(['|', ' '])).count()];
            let shown: Vec<String> = block
                .join("\n")
                .split("\n|")
                .map(|line| self.inline(line.trim_start_matches('|')))
                .collect();
            self.html += &format!("<p>{}</p>", shown.join("<br>"));
            block.len()
        } else if rule(first).is_some() && first.len() >= 4 {
            self.html += "<hr>";
            1
        } else {
            self.paragraph(lines)
        }
    }

    fn paragraph(&mut self, lines: &[String]) -> usize {
        if lines.get(1).is_some_and(|next| indent(next) > 0) && !lines[0].ends_with("::") {
            let length = indented(&lines[1..]);
            self.html += "<dl>";
            self.text_in("dt", &lines[0]);
            self.wrapped("dd", &dedented(&lines[1..=length]));
            self.html += "</dl>";
            return length + 1;
        }
        let ends = |at: &usize| {
            lines[*at].is_empty() || indent(&lines[*at]) > 0 || heading(&lines[*at..]).is_some()
        };
        let length = (1..lines.len()).find(ends).unwrap_or(lines.len());
        let text = lines[..length].join("\n");
        if text.starts_with(">>>") {
            self.code("", &lines[..length]);
            return length;
        }
        let Some(lead) = text.strip_suffix("::") else {
            self.text_in("p", &text);
            return length;
        };
        if !lead.trim().is_empty() {
            self.text_in(
                "p",
                &if lead.ends_with(char::is_whitespace) {
                    lead.to_owned()
                } else {
                    format!("{lead}:")
                },
            );
        }
        let literal = indented(&lines[length..]);
        if literal > 0 {
            self.code("", &lines[length..length + literal]);
        }
        length + literal
    }

    fn list(&mut self, lines: &[String]) -> usize {
        let kind = |marker: &str| match marker.trim_matches(['(', ')', '.']) {
            "*" | "-" | "+" | "•" => "ul".to_owned(),
            "#" => "ol".to_owned(),
            label if label.parse::<u32>().is_ok() => format!("ol start=\"{label}\""),
            "i" => "ol type=\"i\"".to_owned(),
            label => format!(
                "ol type=\"{}\"",
                if label.starts_with(char::is_uppercase) { 'A' } else { 'a' }
            ),
        };
        let tag = marker(&lines[0]).map(|(marker, _)| kind(marker)).unwrap_or_default();
        self.html += &format!("<{tag}>");
        let mut taken = 0;
        while let Some((marker, rest)) = lines
            .get(taken)
            .and_then(|line| marker(line))
            .filter(|(marker, _)| kind(marker)[..2] == tag[..2])
        {
            // An item's margin is where its text starts, so a line indented further is a literal block.
            let margin = lines[taken].len() - rest.trim_start().len();
            let length = indented(&lines[taken + 1..]);
            let under = lines[taken + 1..=taken + length]
                .iter()
                .map(|line| line[indent(line).min(margin.max(marker.len() + 1))..].to_owned());
            self.wrapped(
                "li",
                &Vec::from_iter([rest.trim_start().to_owned()].into_iter().chain(under)),
            );
            taken += length + 1;
            taken += lines[taken..].iter().take_while(|line| line.is_empty()).count();
        }
        self.html += &format!("</{}>", &tag[..2]);
        taken
    }

    fn fields(&mut self, lines: &[String]) -> usize {
        self.html += "<dl>";
        let mut taken = 0;
        while let Some((key, value)) = lines.get(taken).and_then(|line| field(line)) {
            let (body, length) = item(value, &lines[taken..]);
            // Sphinx treats these fields as page settings, and does not show them.
            if !["orphan", "nosearch", "tocdepth"].contains(&key) {
                self.text_in("dt", key);
                self.wrapped("dd", &body);
            }
            taken += length;
            taken += lines[taken..].iter().take_while(|line| line.is_empty()).count();
        }
        self.html += "</dl>";
        taken
    }
}

/// Parses a heading. Returns its text, its style and its number of lines.
fn heading(lines: &[String]) -> Option<(&str, (char, bool), usize)> {
    let underlines = |under: &str, title: &str| {
        rule(under).filter(|_| {
            !title.is_empty()
                && rule(title).is_none()
                && under.len() >= title.trim().chars().count().min(3)
        })
    };
    match lines {
        [over, title, under, ..] if rule(over).is_some() && rule(over) == rule(under) => {
            underlines(under, title).map(|mark| (title.trim(), (mark, true), 3))
        }
        [title, under, ..] => underlines(under, title).map(|mark| (title.trim(), (mark, false), 2)),
        _ => None,
    }
}
