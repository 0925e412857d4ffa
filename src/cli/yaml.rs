//! Writes YAML that every parser, of version 1.1 or 1.2, reads back as the same strings.

use serde_json::Value;

const RESERVED: [&str; 9] = ["y", "n", "yes", "no", "on", "off", "true", "false", "null"];

pub fn lines(value: &Value) -> Vec<String> {
    let under = |head: String, value: &Value| match inline(value) {
        Some(text) => vec![format!("{head} {text}")],
        None => std::iter::once(head)
            .chain(lines(value).into_iter().map(|line| format!("  {line}")))
            .collect(),
    };
    let item = |value: &Value| {
        let margins = std::iter::once("- ").chain(std::iter::repeat("  "));
        margins
            .zip(lines(value))
            .map(|(margin, line)| format!("{margin}{line}"))
            .collect::<Vec<_>>()
    };
    match value {
        Value::Object(fields) => {
            fields.iter().flat_map(|(key, value)| under(format!("{key}:"), value)).collect()
        }
        Value::Array(items) => items.iter().flat_map(item).collect(),
        scalar => inline(scalar).into_iter().collect(),
    }
}

/// `None` for what takes lines of its own.
fn inline(value: &Value) -> Option<String> {
    match value {
        Value::Object(_) => None,
        Value::Array(items) => {
            let words: Option<Vec<&str>> =
                items.iter().map(|item| item.as_str().filter(|text| is_plain(text))).collect();
            Some(format!("[{}]", words?.join(", ")))
        }
        Value::String(text) if is_plain(text) => Some(text.clone()),
        // JSON's strings are YAML's too, but for two characters that YAML does not let stand.
        other => {
            Some(other.to_string().replace('\u{fffe}', "\\ufffe").replace('\u{ffff}', "\\uffff"))
        }
    }
}

fn is_plain(text: &str) -> bool {
    text.starts_with(|c: char| c.is_ascii_alphabetic())
        && text.chars().all(|c| c.is_ascii_alphanumeric() || c == '-')
        && !RESERVED.iter().any(|word| word.eq_ignore_ascii_case(text))
}
