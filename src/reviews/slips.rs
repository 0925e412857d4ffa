//! Fixes the YAML mistakes that models make, where the meaning is unambiguous. Line numbers are preserved.

/// Prose that contains one of these words may be a finding, so it is not removed.
const GRAVE: [&str; 5] = ["critical", "major", "minor", "block", "risky"];

/// `text` with each doubtful value quoted, and with the prose around the review blanked out.
pub fn mended(text: &str) -> String {
    let mut lines: Vec<String> = text.lines().map(str::to_owned).collect();
    let is_structure = |line: &String| {
        line.starts_with([' ', '-', '{', '['])
            || key_of(line).is_some_and(|(key, _)| !key.trim().contains(' '))
    };
    let first =
        lines.iter().position(|line| key_of(line).is_some() && is_structure(line)).unwrap_or(0);
    let mut last = lines.iter().rposition(is_structure).unwrap_or(0);
    // Lines that follow without a blank line may continue the last value.
    last += lines.iter().skip(last + 1).take_while(|line| !line.is_empty()).count();
    let mut block = None;
    for (number, line) in lines.iter_mut().enumerate() {
        let indent = line.len() - line.trim_start().len();
        if !(first..=last).contains(&number) {
            if !GRAVE.iter().any(|word| line.to_lowercase().contains(word)) {
                line.clear();
            }
        } else if !line.trim().is_empty() && block.is_none_or(|outer| indent <= outer) {
            let Some((key, value)) = key_of(line) else { continue };
            block = value
                .starts_with(['|', '>'])
                .then(|| key.len() - key.trim_start_matches([' ', '-']).len())
                .filter(|_| value.len() < 4);
            if block.is_none() && is_doubtful(value) {
                *line = format!("{key}: {}", serde_json::Value::from(value));
            }
        }
    }
    lines.join("\n")
}

/// Splits a line into key and value. The key includes its indentation and any list dash.
fn key_of(line: &str) -> Option<(&str, &str)> {
    let (key, value) = line.split_once(':')?;
    let is_key = key.chars().all(|c| c.is_alphanumeric() || "_- ".contains(c))
        && (value.is_empty() || value.starts_with(' '));
    is_key.then(|| (key, value.trim()))
}

fn is_doubtful(value: &str) -> bool {
    match value.chars().next() {
        // An unclosed quote or bracket may continue on the next line, or the text may be truncated.
        Some(quote @ ('"' | '\'')) => {
            value.matches(quote).count() > 1 && crate::base::yaml::parse(value, 1).is_err()
        }
        Some('[' | '{') | None => false,
        Some(first) => "`@%*>|".contains(first) || value.contains(": ") || value.ends_with(':'),
    }
}
