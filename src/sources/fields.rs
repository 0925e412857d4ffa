//! The keys and values in a block, however they are laid out.

use super::formats::{Block, Shape, plain};

const KEY_BYTES: usize = 40;
const KEY_WORDS: usize = 4;

#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Field {
    /// Without markup.
    pub key: String,
    /// With its markup, since a link's target may matter.
    pub value: String,
}

/// A block's fields: from front matter, a table row of key-value pairs, or `key: value` text with one or more
/// fields on each line.
pub fn fields(block: &Block, text: &str) -> Vec<Field> {
    match block.shape {
        Shape::Attribute | Shape::Field | Shape::Header | Shape::Row => {
            let inside = block.cells.iter().filter(|_| block.cells.len() != 2);
            let pairs = block.cells.as_chunks().0.iter();
            let pairs = pairs.map(|[key, value]| Field { key: bare(key), value: value.clone() });
            pairs.chain(inside.flat_map(|cell| in_lines(cell))).collect()
        }
        _ => in_lines(&text[block.range.clone()]),
    }
}

/// A line without a key continues the field above it.
fn in_lines(text: &str) -> Vec<Field> {
    let mut fields: Vec<Field> = Vec::new();
    // A definition list has the colon on the next line, and Japanese may bracket the key instead.
    let text = text.replace("\n: ", ": ").replace('】', ": ");
    for line in text.lines().flat_map(|line| line.split("<br")) {
        let found = in_line(line.trim_start_matches(['/', '>', ' ']));
        match fields.last_mut() {
            Some(last) if found.is_empty() => last.value.extend(["\n", line]),
            _ => fields.extend(found),
        }
    }
    fields
}

fn in_line(line: &str) -> Vec<Field> {
    let may_start = |&(at, c): &(usize, char)| {
        "|·•;,—–".contains(c)
            || (c == ' ' && line[at..].starts_with(" **"))
            || line[at..].starts_with(". ")
    };
    if !line.contains([':', '：', '*']) {
        return Vec::new();
    }
    let later = line.char_indices().filter(may_start).map(|(at, c)| (at, at + c.len_utf8()));
    let mut starts: Vec<(usize, String, usize)> = Vec::new();
    for (end_of_last, start) in std::iter::once((0, 0)).chain(later) {
        let is_in_key = starts.last().is_some_and(|(_, _, value)| end_of_last < *value);
        // "Status: **Accepted:** in May" has one key.
        let is_value = || {
            starts.last().is_some_and(|(_, _, value)| {
                line.get(*value..end_of_last)
                    .is_some_and(|v| !v.contains(|c: char| c.is_alphanumeric() || c == '-'))
                    && line[end_of_last..].starts_with(' ')
            })
        };
        if let Some((key, length)) =
            key(&line[start..], start == 0).filter(|_| !is_in_key && !is_value())
        {
            starts.push((end_of_last, key, start + length));
        }
    }
    let ends = starts.iter().skip(1).map(|(end, ..)| *end).chain([line.len()]);
    let field = |((_, key, start), end): (&(usize, String, usize), usize)| Field {
        key: key.clone(),
        value: line[*start..end].trim_start_matches(':').trim().to_owned(),
    };
    starts.iter().zip(ends).map(field).collect()
}

/// The key at the start of `text`, and its length including the colon. A bold key needs no colon.
fn key(text: &str, opens_line: bool) -> Option<(String, usize)> {
    let head = &text[..text.floor_char_boundary(KEY_BYTES + 20)];
    let colon = head.char_indices().skip(1).find(|(_, c)| matches!(c, ':' | '：'));
    let bold = head.trim_start().strip_prefix("**").and_then(|rest| rest.split_once("** "));
    let (key, length) =
        match (bold.filter(|(key, _)| opens_line && !key.contains([':', '：'])), colon) {
            (Some((key, rest)), _) if !rest.starts_with([':', '：']) => {
                (key, head.len() - rest.len())
            }
            (_, Some((at, colon))) => {
                let rest = &text[at + colon.len_utf8()..];
                let closers = ["**", "__", "*", "_", "</b>", "</strong>"];
                let closer = closers.into_iter().find(|closer| rest.starts_with(closer));
                if rest.starts_with("//") {
                    return None;
                }
                (&head[..at], at + colon.len_utf8() + closer.map_or(0, str::len))
            }
            _ => return None,
        };
    let is_name = !key
        .trim()
        .trim_matches(['*', '|', '-', ' '])
        .contains(['|', '[', '(', ',', ';', '·', '•', '—', '*']);
    let is_name = is_name && key.matches('`').count() % 2 == 0;
    let key = bare(key);
    (is_name && key.contains(char::is_alphabetic) && key.split(' ').count() <= KEY_WORDS)
        .then_some((key, length))
}

fn bare(key: &str) -> String {
    plain(key).trim_matches(|c: char| !c.is_alphanumeric()).to_owned()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn fields_are_found_on_one_line_or_several() {
        for text in [
            "Date: today\nStatus: Rejected",
            "**Date**: today | **Status**: Rejected",
            "**Date:** today **Status:** Rejected",
            "*Date:* today · *Status:* Rejected",
            "<b>Date:</b> today<br/><b>Status:</b> Rejected",
            "**Date** today\n**Status** Rejected",
            "Date：today; Status：Rejected",
        ] {
            let found: Vec<_> =
                in_lines(text).into_iter().map(|f| f.key + "=" + &f.value).collect();
            assert_eq!(found, ["Date=today", "Status=Rejected"], "{text}");
        }
    }
}
