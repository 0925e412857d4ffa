//! Headings with no space after the hashes. CommonMark rejects `##Context`, but its author meant a heading.

use std::borrow::Cow;
use std::ops::Range;

use crate::sources::sections;

/// Returns a copy for the parser in which spaces replace each such title's first character, so that all
/// offsets are preserved.
pub fn loosened(text: &str) -> Cow<'_, str> {
    let lines = || text.split_inclusive('\n');
    let titles = || lines().filter_map(|line| Some((line, title(line)?)));
    // A single hash may be `#include` or a tag, unless the document writes its section headings that way.
    let is_house_style = titles().any(|(line, at)| sections::wholly(&line[at]).is_some());
    let is_heading = |line: &str, at: &Range<usize>| {
        at.start > 1 || (is_house_style && line[at.clone()].starts_with(char::is_alphabetic))
    };
    if !titles().any(|(line, at)| is_heading(line, &at)) {
        return Cow::Borrowed(text);
    }
    let mut copy = String::with_capacity(text.len());
    for line in lines() {
        let start = copy.len();
        copy.push_str(line);
        if let Some(at) = title(line).filter(|at| is_heading(line, at)) {
            let first = start + at.start..start + line.ceil_char_boundary(at.start + 1);
            copy.replace_range(first.clone(), &" ".repeat(first.len()));
        }
    }
    Cow::Owned(copy)
}

/// Where the title is in a line that has no space after its hashes.
pub fn title(line: &str) -> Option<Range<usize>> {
    let hashes = line.len() - line.trim_start_matches('#').len();
    let end = line.trim_end().trim_end_matches('#').len();
    let is_tight = (1..=6).contains(&hashes) && !line[hashes..].starts_with([' ', '\t']);
    (is_tight && hashes < end && !line[..end].contains('\n')).then_some(hashes..end)
}
