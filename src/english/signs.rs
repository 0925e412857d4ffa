//! The signs on numbers, which words leave out: `>=2.0` is not `<2.0`, nor `UTC+1` `UTC-1`.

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
    let (mut numbers, mut done) = (Vec::new(), 0);
    while let Some(start) = text[done..].find(|c: char| c.is_ascii_digit()).map(|at| done + at) {
        let length = text[start..]
            .find(|c: char| !c.is_ascii_digit() && c != '.')
            .unwrap_or(text.len() - start);
        let head = text[..start].trim_end_matches(|c| "<>=^~≤≥!+-−".contains(c));
        let sign = match &text[head.len()..start] {
            // As in "UTF-8", "1-5" and "retries=3".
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
