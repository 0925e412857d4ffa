//! Finds where sentences end, in text that may hold Markdown.

use std::ops::Range;

const ABBREVIATIONS: &[&str] = &["e.g", "i.e", "eg", "ie", "etc", "vs", "cf", "approx", "incl"];

/// The byte ranges of the sentences, without the space between them.
pub fn sentences(text: &str) -> Vec<Range<usize>> {
    let mut ranges = Vec::new();
    let mut start = 0;
    let mut is_code = false;
    let mut depth = 0_usize;
    let mut push = |range: Range<usize>| {
        let sentence = &text[range.clone()];
        let start = range.start + (sentence.len() - sentence.trim_start().len());
        ranges.extend((start < range.end).then(|| start..start + sentence.trim().len()));
    };
    for (index, c) in text.char_indices() {
        match c {
            '`' => is_code = !is_code,
            '(' | '[' if !is_code => depth += 1,
            ')' | ']' if !is_code => depth = depth.saturating_sub(1),
            '.' | '!' | '?' | '。' if !is_code && depth == 0 && index >= start => {
                let rest =
                    text[index + c.len_utf8()..].trim_start_matches(['"', '”', '*', '_', '\'']);
                let is_abbreviation = || {
                    let word = text[start..index].rsplit([' ', '\n', '(']).next();
                    ABBREVIATIONS.iter().any(|a| word.is_some_and(|w| a.eq_ignore_ascii_case(w)))
                };
                if c == '。' || (rest.starts_with(char::is_whitespace) && !is_abbreviation()) {
                    let end = text.len() - rest.len();
                    push(start..end);
                    start = end;
                }
            }
            _ => {}
        }
    }
    push(start..text.len());
    ranges
}
