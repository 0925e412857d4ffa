//! The markup of one record: without front matter, and with marks around the parts that no longer hold.

use std::ops::Range;

use crate::site::catalog::MarkupDocument;
use crate::sources::body_start;

/// Private-use characters that mark struck-out text. Every converter passes them through as text.
pub const STRIKE: char = '\u{e0f0}';
pub const UNSTRIKE: char = '\u{e0f1}';

pub fn of(MarkupDocument { file, part, ended, .. }: &MarkupDocument) -> String {
    // A part starts after its heading's or its item's marker.
    let from_line_start = |part: &Range<usize>| {
        Some(
            file.get(..part.start)?.rfind('\n').map_or(0, |end| end + 1).max(body_start(file))
                ..part.end,
        )
    };
    let range = part.as_ref().and_then(from_line_start).unwrap_or(body_start(file)..file.len());
    let mut markup = String::new();
    let mut done = range.start;
    let mut ended = ended.clone();
    ended.sort_by_key(|one| one.start);
    for one in ended.iter().filter(|one| one.end <= range.end) {
        let Some(text) = file.get(one.clone()).filter(|_| one.start >= done) else { continue };
        // Put the marks next to words, where they cannot break a list number or a code fence.
        let (Some(first), Some(last)) =
            (text.find(char::is_alphabetic), text.rfind(char::is_alphanumeric))
        else {
            continue;
        };
        let line_end = text[last..].find('\n').map_or(text.len(), |at| last + at);
        let end = text[..line_end].trim_end_matches(['|', ' ', '\r']).len();
        markup +=
            &format!("{}{STRIKE}{}{UNSTRIKE}", &file[done..one.start + first], &text[first..end]);
        done = one.start + end;
    }
    markup += file.get(done..range.end).unwrap_or_default();
    if part.is_some() {
        markup = format!("{}{markup}\n\n{}", table_head(file, range.start), link_targets(file));
    }
    markup.replace("\r\n", "\n")
}

/// The table's header lines, if the entry at `start` is a row of a Markdown table.
fn table_head(file: &str, start: usize) -> String {
    let above = file.get(..start).filter(|_| file[start..].starts_with('|')).unwrap_or_default();
    let rows: Vec<&str> =
        above.lines().rev().take_while(|line| line.trim_start().starts_with('|')).collect();
    rows.iter().rev().take(2).map(|row| format!("{row}\n")).collect()
}

/// The file's link definitions. A log entry may use a link that is defined elsewhere in its file.
fn link_targets(file: &str) -> String {
    let defines = |line: &&str| {
        line.starts_with('[') && !line.starts_with("[^") && line.contains("]: ")
            || line.starts_with(".. _") && line.contains(": ")
    };
    file.lines().filter(defines).map(|line| format!("{line}\n")).collect()
}
