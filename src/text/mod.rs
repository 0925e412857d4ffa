//! Plain text handling that knows no language: decoding, cleaning and comparing.

mod decode;
pub mod secrets;

use unicode_normalization::UnicodeNormalization;

pub use decode::decode;

/// Makes text safe to store and print: one kind of line end, no trailing blanks, and control
/// characters spelled out so that they cannot drive a terminal.
pub fn clean(text: &str) -> String {
    let text = inert(text);
    let lines: Vec<&str> = text.trim().lines().map(str::trim_end).collect();
    lines.join("\n")
}

/// Like [`clean`], on a single line.
pub fn one_line(text: &str) -> String {
    inert(text).split_whitespace().collect::<Vec<_>>().join(" ")
}

/// Spells out control characters, and leaves the layout alone.
pub fn inert(text: &str) -> String {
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

/// The form in which two wordings count as the very same, in any language. Ids are derived from
/// it, so it is part of the stored format.
pub fn fold(text: &str) -> String {
    let lower = text.nfkc().collect::<String>().to_lowercase();
    let ends = |c: char| c.is_whitespace() || "?.!。؟¿".contains(c);
    let trimmed = lower.trim_end_matches(ends).trim_start_matches('¿');
    trimmed.split_whitespace().collect::<Vec<_>>().join(" ")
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

/// "1 question", "2 questions".
pub fn count(number: usize, noun: &str) -> String {
    format!("{number} {noun}{}", if number == 1 { "" } else { "s" })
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
    fn folding_ignores_case_width_spacing_and_the_closing_mark() {
        assert_eq!(fold("Which  DB ?"), fold("which ｄｂ"));
        assert_eq!(fold("Cafe\u{301}？"), fold("café"));
        assert_ne!(fold("Use C++?"), fold("Use C?"));
    }
}
