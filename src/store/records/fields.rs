//! The `- Key: value` lines that every record is made of, and the escapes that keep text inside them.

use std::fmt::{Display, Write};

use super::name::Id;
use crate::base::text;

const NONE: &str = "none";

pub struct StoredField {
    pub key: String,
    /// The value as written in the file, including continuation lines.
    pub raw: String,
    pub lines: [usize; 2],
}

impl StoredField {
    pub fn line_value(&self) -> String {
        text::one_line(&self.raw)
    }

    /// The value with its line breaks, as [`FieldLines::text`] was given it.
    pub fn text_value(&self) -> String {
        unindent(&self.raw)
    }

    pub fn id(&self) -> Result<Id, String> {
        Id::parse(&self.line_value())
            .ok_or_else(|| format!("line {}: `{}` is not an id", self.lines[0], self.key))
    }
}

/// Parses numbered lines into fields. A line that does not start a field continues the previous field.
pub fn read(lines: &[(usize, &str)]) -> Result<Vec<StoredField>, String> {
    let mut fields: Vec<StoredField> = Vec::new();
    for &(number, line) in lines.iter().filter(|(_, line)| !line.trim().is_empty()) {
        match (opening(line), fields.last_mut()) {
            (Some((key, value)), _) => fields.push(StoredField {
                key: key.to_owned(),
                raw: value.trim().to_owned(),
                lines: [number, number],
            }),
            (None, Some(field)) if !line.starts_with("## ") => {
                field.raw += &"\n".repeat(number - field.lines[1]);
                field.raw += line.trim_end();
                field.lines[1] = number;
            }
            (None, _) => return Err(format!("line {number} is not a `- Key: value` line")),
        }
    }
    Ok(fields)
}

pub fn numbered(text: &str) -> Vec<(usize, &str)> {
    (1..).zip(text.lines()).collect()
}

/// The key and value of a line that opens a field.
pub fn opening(line: &str) -> Option<(&str, &str)> {
    let (key, value) = line.strip_prefix(['-', '*'])?.strip_prefix(' ')?.split_once(':')?;
    let is_key = key.len() <= 24
        && key.starts_with(|c: char| c.is_ascii_alphabetic())
        && key.chars().all(|c| c.is_ascii_alphabetic() || c == ' ');
    (is_key && (value.is_empty() || value.starts_with(char::is_whitespace)))
        .then_some((key.trim_end(), value))
}

#[derive(Default)]
pub struct FieldLines(pub String);

impl FieldLines {
    pub fn line(&mut self, line: impl Display) {
        // Writing to a string cannot fail.
        let _ = writeln!(self.0, "{line}");
    }

    /// The value must be a single line.
    pub fn field(&mut self, key: &str, value: impl Display) {
        self.line(format!("- {key}: {value}").trim_end());
    }

    pub fn each(&mut self, key: &str, values: impl IntoIterator<Item = impl Display>) {
        values.into_iter().for_each(|value| self.field(key, value));
    }

    /// Writes a multi-line value. Lines after the first are indented, and escaped if a Markdown renderer or a
    /// person could mistake them for part of the record.
    pub fn text(&mut self, key: &str, value: &str) {
        let mut lines = value.lines();
        self.field(key, lines.next().unwrap_or_default());
        for line in lines {
            let content = line.trim_start();
            let is_markup = content.starts_with(['#', '<']) || opening(content).is_some();
            self.line(format!("  {}", escape_if(is_markup, line)).trim_end());
        }
    }
}

pub(super) fn unindent(raw: &str) -> String {
    let mut lines = raw.lines();
    let first = lines.next().map(str::to_owned);
    let rest = lines.map(|line| unescape(line.strip_prefix("  ").unwrap_or(line)));
    text::clean(&first.into_iter().chain(rest).collect::<Vec<_>>().join("\n"))
}

/// Puts a backslash before the line's first visible character, if `needed` or if that character is a
/// backslash.
pub fn escape_if(needed: bool, line: &str) -> String {
    let (indent, content) = line.split_at(line.len() - line.trim_start().len());
    let mark = if needed || content.starts_with('\\') { "\\" } else { "" };
    format!("{indent}{mark}{content}")
}

pub fn unescape(line: &str) -> String {
    let (indent, content) = line.split_at(line.len() - line.trim_start().len());
    format!("{indent}{}", content.strip_prefix('\\').unwrap_or(content))
}

/// Replaces each escaping backslash with a space, so that byte offsets stay the same.
pub fn without_escapes(text: &str) -> String {
    let blanked = |line: &str| match line.trim_start().starts_with('\\') {
        true => line.replacen('\\', " ", 1),
        false => line.to_owned(),
    };
    text.split_inclusive('\n').map(blanked).collect()
}

/// `a | b`, with `none` for an absent item.
pub fn join_list(items: &[Option<String>]) -> String {
    let escape = |item: &Option<String>| match item {
        None => NONE.to_owned(),
        Some(item) if item.eq_ignore_ascii_case(NONE) => format!("\\{item}"),
        Some(item) => item.replace('\\', "\\\\").replace('|', "\\|"),
    };
    if items.is_empty() {
        return NONE.to_owned();
    }
    items.iter().map(escape).collect::<Vec<_>>().join(" | ")
}

pub fn split_list(value: &str) -> Vec<Option<String>> {
    let mut items = Vec::new();
    let mut start = 0;
    let mut escaped = false;
    for (index, c) in value.char_indices() {
        if c == '|' && !escaped {
            items.push(list_item(&value[start..index]));
            start = index + 1;
        }
        escaped = c == '\\' && !escaped;
    }
    items.push(list_item(&value[start..]));
    items
}

pub fn list_item(raw: &str) -> Option<String> {
    let raw = raw.trim();
    match raw.strip_prefix('\\') {
        Some(word) if word.eq_ignore_ascii_case(NONE) => Some(word.to_owned()),
        _ if raw.is_empty() || raw.eq_ignore_ascii_case(NONE) => None,
        _ => {
            let pieces: Vec<String> = raw.split("\\\\").map(|p| p.replace("\\|", "|")).collect();
            Some(pieces.join("\\"))
        }
    }
}

/// `a | b | c` or `none`, as on an `Options:` line.
pub fn render_list(items: &[String]) -> String {
    join_list(&items.iter().cloned().map(Some).collect::<Vec<_>>())
}

pub fn parse_list(line: &str) -> Vec<String> {
    split_list(line).into_iter().flatten().collect()
}
