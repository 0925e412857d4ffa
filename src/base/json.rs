//! JSON that is safe to print.

use serde::Serialize;

/// JSON on one line, with no trailing newline.
pub fn compact<T: Serialize + ?Sized>(value: &T) -> serde_json::Result<String> {
    serde_json::to_string(value).map(escape_controls)
}

pub fn pretty<T: Serialize + ?Sized>(value: &T) -> serde_json::Result<String> {
    serde_json::to_string_pretty(value).map(escape_controls)
}

/// Escapes the control characters that serde_json does not, which are those above U+001F. They can occur only
/// inside a string, so escaping them does not change the value.
fn escape_controls(json: String) -> String {
    if !json.contains(needs_escape) {
        return json;
    }
    let mut escaped = String::with_capacity(json.len());
    for c in json.chars() {
        if needs_escape(c) {
            escaped.push_str(&format!("\\u{:04x}", u32::from(c)));
        } else {
            escaped.push(c);
        }
    }
    escaped
}

fn needs_escape(c: char) -> bool {
    matches!(
        c,
        // DEL and the C1 controls.
        '\u{7f}'..='\u{9f}'
        // Unicode's Bidi_Control characters, and its deprecated shaping controls.
        | '\u{61c}' | '\u{200e}' | '\u{200f}' | '\u{202a}'..='\u{202e}' | '\u{2066}'..='\u{206f}'
        // The line and paragraph separators, and the byte order mark.
        | '\u{2028}' | '\u{2029}' | '\u{feff}'
    )
}

#[cfg(test)]
mod tests {
    use serde_json::{Value, json};

    use super::*;

    #[test]
    fn controls_are_escaped_and_the_value_is_unchanged() {
        let value = json!({"k\u{85}": "é\\\u{9b}\u{1b}\u{7f}\u{200f}\u{202e}\u{2028}語"});
        let line = compact(&value).unwrap();
        assert_eq!(line, r#"{"k\u0085":"é\\\u009b\u001b\u007f\u200f\u202e\u2028語"}"#);
        for printed in [line, pretty(&value).unwrap()] {
            assert!(!printed.contains('\u{202e}'));
            assert_eq!(serde_json::from_str::<Value>(&printed).unwrap(), value);
        }
    }
}
