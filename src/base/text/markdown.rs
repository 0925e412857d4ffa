//! Escapes user text so that Markdown renders it literally.

use super::one_line;

/// Escapes text as one line that renders literally: no markup, no HTML, and no @-mention that notifies
/// anyone.
pub fn literal(text: &str) -> String {
    let mut out = String::with_capacity(text.len());
    let line: Vec<char> = one_line(text).chars().collect();
    for (index, &c) in line.iter().enumerate() {
        let is_word_at =
            |at: Option<usize>| at.and_then(|at| line.get(at)).is_some_and(|c| c.is_alphanumeric());
        let is_inside_word = is_word_at(index.checked_sub(1)) && is_word_at(Some(index + 1));
        match c {
            '_' | '@' if is_inside_word => out.push(c),
            '@' => out.push_str("@<!---->"),
            '\\' | '`' | '*' | '_' | '[' | ']' | '<' | '&' | '~' | '$' | '#' => {
                out.extend(['\\', c])
            }
            _ => out.push(c),
        }
    }
    out
}

/// Wraps text in a code span, even if the text contains backticks.
pub fn code(text: &str) -> String {
    exact_code(&one_line(text))
}

/// Like [`code`], but preserves the line's spaces.
pub fn exact_code(line: &str) -> String {
    let longest = line.split(|c| c != '`').map(str::len).max().unwrap_or(0);
    let fence = "`".repeat(longest + 1);
    let padding = if longest > 0 || line.starts_with(' ') { " " } else { "" };
    format!("{fence}{padding}{line}{padding}{fence}")
}

#[cfg(test)]
mod tests {
    use pulldown_cmark::{Event, Options, Parser};

    use super::*;

    #[test]
    fn text_renders_as_it_reads() {
        for text in
            ["a *b* _c_ snake_case `d` ``e", "[x](y) ![i](j) <b> &amp; ~~z~~ $m$ \\* #", "`"]
        {
            for written in [literal(text), code(text)] {
                let source = format!("### Q1: {written}");
                let read =
                    Parser::new_ext(&source, Options::all()).filter_map(|event| match event {
                        Event::Text(text) | Event::Code(text) => Some(text.to_string()),
                        _ => None,
                    });
                assert_eq!(read.collect::<String>(), format!("Q1: {text}"));
            }
        }
    }
}
