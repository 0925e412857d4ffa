//! Language-independent text handling: decoding, cleaning and comparing.

mod decode;
pub mod markdown;
pub mod secrets;
mod sentences;

use std::ops::Range;

use unicode_normalization::UnicodeNormalization;

pub use decode::decode;
pub use sentences::sentences;

/// Makes text safe to store and print: normalises line ends, trims trailing white space, and escapes control
/// characters so that they cannot control a terminal.
pub fn clean(text: &str) -> String {
    let text = inert(text);
    let lines: Vec<&str> = text.trim().lines().map(str::trim_end).collect();
    lines.join("\n")
}

/// Like [`clean`], on a single line.
pub fn one_line(text: &str) -> String {
    if is_plain(text) { single_spaced(text) } else { single_spaced(&inert(text)) }
}

/// Escapes control characters, and leaves the layout unchanged.
pub fn inert(text: &str) -> String {
    if is_plain(text) {
        return text.to_owned();
    }
    let mut out = String::with_capacity(text.len());
    for c in text.replace("\r\n", "\n").chars() {
        match c {
            '\r' | '\u{b}' | '\u{c}' | '\u{85}' | '\u{2028}' | '\u{2029}' => out.push('\n'),
            '\n' | '\t' => out.push(c),
            '\u{feff}' => {}
            '\u{202a}'..='\u{202e}' | '\u{2066}'..='\u{2069}' => out.extend(c.escape_unicode()),
            c if c.is_control() => out.push_str(&format!("\\x{:02x}", u32::from(c))),
            c => out.push(c),
        }
    }
    out
}

fn is_plain(text: &str) -> bool {
    text.bytes().all(|byte| matches!(byte, b' '..=b'~' | b'\n' | b'\t'))
}

fn single_spaced(text: &str) -> String {
    let is_so_already = is_plain(text) && !text.contains(['\n', '\t']) && !text.contains("  ");
    if is_so_already {
        text.trim().to_owned()
    } else {
        text.split_whitespace().collect::<Vec<_>>().join(" ")
    }
}

/// Normalises text for comparison in any language, ignoring case, spacing and closing punctuation. Ids are
/// derived from the result, so this is part of the stored format.
pub fn fold(text: &str) -> String {
    let lower = if text.is_ascii() {
        text.to_ascii_lowercase()
    } else {
        text.nfkc().collect::<String>().to_lowercase()
    };
    let ends = |c: char| c.is_whitespace() || "?.!。؟¿".contains(c);
    let trimmed = lower.trim_end_matches(ends).trim_start_matches('¿');
    single_spaced(trimmed)
}

/// The byte ranges where `quote` occurs in `text` as whole words, ignoring line wrapping and Markdown
/// escapes.
pub fn locate<'t>(text: &'t str, quote: &str) -> impl Iterator<Item = Range<usize>> + use<'t> {
    let (haystack, offsets) = unwrapped(text);
    let (needle, _) = unwrapped(quote);
    let needle = needle.trim();
    let splits_word = |at: usize| {
        let is_spaced = |c: char| c.is_alphanumeric() && c < '\u{e00}';
        haystack[..at].ends_with(is_spaced) && haystack[at..].starts_with(is_spaced)
    };
    let starts = haystack.match_indices(needle).map(|(start, _)| start);
    let whole = starts
        .filter(|&at| !needle.is_empty() && !splits_word(at) && !splits_word(at + needle.len()));
    let ranges: Vec<_> = whole.map(|at| offsets[at]..offsets[at + needle.len() - 1] + 1).collect();
    ranges.into_iter()
}

/// The text on one line, and the offset that each of its bytes came from.
fn unwrapped(text: &str) -> (String, Vec<usize>) {
    let mut line = String::new();
    let mut offsets = Vec::new();
    let mut is_margin = false;
    for (offset, c) in text.char_indices() {
        let is_space = c.is_whitespace() || (c == '>' && is_margin);
        is_margin = c == '\n' || (is_margin && is_space);
        if c != '\\' && !(is_space && line.ends_with(' ')) {
            line.push(if is_space { ' ' } else { c });
            offsets.extend(offset..offset + line.len() - offsets.len());
        }
    }
    (line, offsets)
}

/// One line of at most `width` characters.
pub fn abridge(text: &str, width: usize) -> String {
    let line = one_line(text);
    if line.chars().count() <= width {
        return line;
    }
    let kept: String = line.chars().take(width.saturating_sub(1)).collect();
    format!("{}…", kept.trim_end())
}

/// The known name that `typed` is most likely a misspelling of.
pub fn closest<'k>(typed: &str, known: &'k [String]) -> Option<&'k str> {
    let likeness = known.iter().map(|name| (strsim::jaro_winkler(typed, name), name.as_str()));
    likeness
        .filter(|(likeness, _)| *likeness > 0.85)
        .max_by(|a, b| a.0.total_cmp(&b.0))
        .map(|(_, name)| name)
}

/// "1 question", "2 questions".
pub fn count(number: usize, noun: &str) -> String {
    format!("{number} {noun}{}", if number == 1 { "" } else { "s" })
}

/// Quotes text as a single shell word.
pub fn shell_word(text: &str) -> String {
    shlex::try_quote(text).map_or_else(|_| text.to_owned(), Into::into)
}

pub fn hex(bytes: &[u8]) -> String {
    bytes.iter().map(|byte| format!("{byte:02x}")).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn control_characters_are_spelled_out() {
        assert_eq!(clean(" a\u{1b}[2J \r\nb\u{2028}c\u{202e} "), "a\\x1b[2J\nb\nc\\u{202e}");
        assert_eq!(one_line("a\n\tb"), "a b");
    }

    #[test]
    fn a_quote_is_found_across_wrapping_but_not_inside_a_word() {
        let text = "> We will use\n> Café \\(always\\).";
        let found = |quote| locate(text, quote).next().map(|range| &text[range]);
        assert_eq!(found("use  Café (always)"), Some("use\n> Café \\(always\\)"));
        assert_eq!(found("ill use"), None);
        assert_eq!(found(" "), None);
    }

    #[test]
    fn folding_ignores_case_width_spacing_and_the_closing_mark() {
        assert_eq!(fold("Which  DB ?"), fold("which ｄｂ"));
        assert_eq!(fold("Cafe\u{301}？"), fold("café"));
        assert_ne!(fold("Use C++?"), fold("Use C?"));
    }
}
