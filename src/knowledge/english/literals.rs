//! Literal text that word matching ignores, and that must match exactly: `-d` is not `-D`, and `>=2.0` is not
//! `<2.0`.

/// Code, a path, a flag or an identifier that `text` has and `other` lacks.
pub fn literal_missing<'t>(text: &'t str, other: &str) -> Option<&'t str> {
    let is_sign = |c: char| c.is_ascii_punctuation() && !"'-.,%".contains(c);
    let is_literal =
        |token: &str| token.contains(is_sign) || token.len() > 1 && token.starts_with(['-', '.']);
    let mut literals = tokens(text).filter(|(token, is_code)| *is_code || is_literal(token));
    literals.find(|(token, _)| !has_token(other, token)).map(|(token, _)| token)
}

pub fn has_token(text: &str, token: &str) -> bool {
    tokens(text).any(|(theirs, _)| theirs == token)
}

/// A literal that is in one of two texts but not in the other.
pub fn literal_between<'t>(one: &'t str, other: &'t str) -> Option<&'t str> {
    literal_missing(one, other).or_else(|| literal_missing(other, one))
}

/// The space-separated tokens without sentence punctuation, each with whether it is in backticks.
fn tokens(text: &str) -> impl Iterator<Item = (&str, bool)> {
    let parts = text.split('`').zip([false, true].into_iter().cycle());
    let tokens = parts.flat_map(|(part, is_code)| {
        let is_prose = move |c: char| !is_code && "\"“”'(),;:?!".contains(c);
        let bare =
            move |token| str::trim_end_matches(token, |c| c == '.' && !is_code || is_prose(c));
        part.split_whitespace()
            .map(move |token| (bare(token).trim_start_matches(is_prose), is_code))
    });
    tokens.filter(|(token, _)| !token.is_empty())
}

/// Whether `text` has one of the option's numbers, but never with the option's sign.
pub fn has_other_sign(option: &str, text: &str) -> bool {
    let stated = signed_numbers(text);
    signed_numbers(option).iter().any(|(sign, number)| {
        let mut signs =
            stated.iter().filter(|(_, other)| other == number).map(|(sign, _)| sign).peekable();
        signs.peek().is_some() && !signs.any(|other| other == sign)
    })
}

fn signed_numbers(text: &str) -> Vec<(String, &str)> {
    let mut numbers = Vec::new();
    let mut done = 0;
    while let Some(start) = text[done..].find(|c: char| c.is_ascii_digit()).map(|at| done + at) {
        let length = text[start..]
            .find(|c: char| !c.is_ascii_digit() && c != '.')
            .unwrap_or(text.len() - start);
        let head = text[..start].trim_end_matches(|c| "<>=^~≤≥!+-−".contains(c));
        let sign = match &text[head.len()..start] {
            // Here `-` and `=` are not signs: "UTF-8", "1-5" and "retries=3".
            "-" if head.ends_with(char::is_alphanumeric) => "",
            sign => sign.trim_start_matches('='),
        };
        numbers.push((
            sign.replace('−', "-").replace('≥', ">=").replace('≤', "<="),
            text[start..start + length].trim_end_matches('.'),
        ));
        done = start + length;
    }
    numbers
}

#[test]
fn a_sign_tells_numbers_apart_and_a_hyphen_does_not() {
    for (option, text, expected) in [
        ("<2.0", "We require >=2.0.", true),
        ("UTC-1", "UTC+1", true),
        ("1", "Use -1.", true),
        ("~1.2", "^1.2", true),
        (">=2.0", "≥2.0, never <2.0", false),
        ("UTF-8", "utf8", false),
        ("3 retries", "retries=3", false),
    ] {
        assert_eq!(has_other_sign(option, text), expected, "{option} {text}");
    }
}
