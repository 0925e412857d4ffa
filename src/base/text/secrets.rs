//! Finds likely credentials, so that none is committed to a branch that everyone clones.
//!
//! Only patterns that rarely match anything else are used, because a false positive rejects a person's
//! answer.

use std::ops::Range;
use std::sync::LazyLock;

use regex_lite::Regex;

pub const MASK: &str = "[redacted]";

/// The name of the only pattern that can also match ordinary text.
const GUESS: &str = "secret value";

struct SecretShape {
    name: &'static str,
    /// The pattern is compiled only if the lower-cased text contains one of these strings.
    cues: &'static [&'static str],
    /// Group 1 is the secret.
    pattern: &'static str,
}

const SHAPES: &[SecretShape] = &[
    SecretShape {
        name: "private key",
        cues: &["private key"],
        pattern: r"(?s)(-----BEGIN [A-Z0-9 ]*PRIVATE KEY[A-Z ]*-----.*?(?:-----END [A-Z0-9 ]*-----|$))",
    },
    SecretShape {
        name: "password in a URL",
        cues: &["://"],
        pattern: r"[a-zA-Z0-9]://[^\s/:@]*:([^\s/]+)@[\w\[]",
    },
    SecretShape {
        name: "GitHub token",
        cues: &["ghp_", "gho_", "ghu_", "ghs_", "ghr_", "github_pat_"],
        pattern: r"(gh[pousr]_[A-Za-z0-9]{20,}|github_pat_\w{20,})",
    },
    SecretShape {
        name: "GitLab token",
        cues: &["glpat-", "gldt-", "glrt-"],
        pattern: r"(gl(?:pat|dt|rt)-[\w-]{16,})",
    },
    SecretShape {
        name: "AWS access key",
        cues: &["akia", "asia"],
        pattern: r"\b((?:AKIA|ASIA)[A-Z0-9]{16})\b",
    },
    SecretShape {
        name: "Slack token",
        cues: &["xox", "xapp-", "hooks.slack.com"],
        pattern: r"((?:xox[abeoprs]|xapp)-[A-Za-z0-9-]{10,}|hooks\.slack\.com/services/[\w/]{20,})",
    },
    SecretShape {
        name: "API key",
        cues: &["sk-", "k_live_", "k_test_", "whsec_"],
        pattern: r"\b(sk-(?:ant|proj|svcacct)-[\w-]{20,}|sk-[A-Za-z0-9]{20,}|(?:[sr]k_(?:live|test)|whsec)_[A-Za-z0-9]{16,})",
    },
    SecretShape { name: "Google API key", cues: &["aiza"], pattern: r"\b(AIza[\w-]{30,})" },
    SecretShape {
        name: "registry token",
        cues: &["npm_", "pypi-", "hf_", "dckr_pat_"],
        pattern: r"\b((?:npm|hf)_[A-Za-z0-9]{30,}|pypi-[\w-]{50,}|dckr_pat_[\w-]{20,})",
    },
    SecretShape {
        name: "SendGrid key",
        cues: &["sg."],
        pattern: r"\b(SG\.[\w-]{20,}\.[\w-]{20,})",
    },
    SecretShape {
        name: "JSON web token",
        cues: &["eyj"],
        pattern: r"\b(eyJ[\w-]{8,}\.eyJ[\w-]{8,}\.[\w-]{8,})",
    },
    SecretShape {
        name: GUESS,
        cues: &["secret", "passw", "token", "key", "bearer", "basic"],
        pattern: r#"(?i)(?:(?:secret|password|passwd|token|(?:api|access|secret)[_-]?key)["']?\s*[=:]\s*["']?|bearer |authorization["']?\s*[=:]\s*["']?(?:token|basic) )([\w/+=-]{16,})"#,
    },
];

/// What kind of credential the text seems to hold, if any.
pub fn find(text: &str) -> Option<&'static str> {
    matches(text).first().map(|(_, name)| *name)
}

/// Like [`find`], but ignores credentials that `earlier` already contains.
pub fn find_new(text: &str, earlier: &str) -> Option<&'static str> {
    matches(text)
        .into_iter()
        .find(|(range, _)| !earlier.contains(&text[range.clone()]))
        .map(|(_, name)| name)
}

pub fn mask(text: &str) -> String {
    replaced(text, |_| MASK.to_owned())
}

/// Masks the literal values that follow a name such as `password` or `SECRET_KEY` on a line, and any word
/// that looks random. This masks too much for stored text, but does little harm in text sent to a model.
pub fn mask_for_a_model(text: &str) -> String {
    static PATTERNS: LazyLock<Option<[regex::Regex; 4]>> = LazyLock::new(|| {
        let name = r#"(?i)((?:(?:password|passwd|passphrase|secret)(?:[_-]\w+)?|pass|pwd|token|authorization|credentials?|(?:[_-]|api|secret|private)key)(?:["']\s*,|["']?\]?[ \t]*[:=]))(.*)"#;
        let value = r#""[^"]{4,}"|'[^']{4,}'|`[^`]{4,}`|\b(?i:basic|token|bearer) \S+|^[ \t]*[^\s"'()=]{4,}\s*$|^[^\s"'()=]{4,}\s"#;
        let in_words =
            r"(?i)(--password[ =]|(?:password|key|token|secret) is |\s-u ?[\w.-]+:)\S*\d\S*";
        Some([
            regex::Regex::new("[A-Za-z0-9]{8,}").ok()?,
            regex::Regex::new(in_words).ok()?,
            regex::Regex::new(name).ok()?,
            regex::Regex::new(value).ok()?,
        ])
    });
    let Some([word, in_words, name, value]) = &*PATTERNS else { return String::new() };
    let masked =
        |found: &regex::Captures| format!("{}{}", &found[1], value.replace_all(&found[2], MASK));
    let text = word.replace_all(text, |found: &regex::Captures| {
        if is_jumble(&found[0]) { MASK } else { &found[0] }.to_owned()
    });
    name.replace_all(&in_words.replace_all(&text, format!("${{1}}{MASK}")), masked).into_owned()
}

/// A long hex number, or a word with a digit that changes often between digits and letter cases.
fn is_jumble(word: &str) -> bool {
    let class = |byte: &u8| (byte.is_ascii_digit(), byte.is_ascii_uppercase());
    let changes =
        word.as_bytes().windows(2).filter(|pair| class(&pair[0]) != class(&pair[1])).count();
    let is_hex = word.len() >= 24 && word.bytes().all(|byte| byte.is_ascii_hexdigit());
    word.bytes().any(|byte| byte.is_ascii_digit()) && (is_hex || 5 * changes >= 2 * word.len())
}

/// Like [`mask`], but preserves line numbers.
pub fn mask_keeping_lines(text: &str) -> String {
    replaced(text, |secret| MASK.to_owned() + &"\n".repeat(secret.matches('\n').count()))
}

fn replaced(text: &str, replacement: impl Fn(&str) -> String) -> String {
    let mut masked = String::new();
    let mut done = 0;
    for (range, _) in matches(text) {
        if range.start >= done {
            masked.push_str(&text[done..range.start]);
            masked.push_str(&replacement(&text[range.clone()]));
        } else if range.end > done {
            masked.push_str(&replacement(&text[done..range.end])[MASK.len()..]);
        }
        done = done.max(range.end);
    }
    masked + &text[done..]
}

fn matches(text: &str) -> Vec<(Range<usize>, &'static str)> {
    let lower = text.to_ascii_lowercase();
    let mut found = Vec::new();
    for shape in SHAPES.iter().filter(|shape| shape.cues.iter().any(|cue| lower.contains(cue))) {
        let pattern = Regex::new(shape.pattern).expect("the tests compile every pattern");
        for secret in pattern.captures_iter(text).filter_map(|captures| captures.get(1)) {
            let is_guess = shape.name == GUESS;
            if !is_placeholder(secret.as_str()) && (!is_guess || looks_random(secret.as_str())) {
                found.push((secret.range(), shape.name));
            }
        }
    }
    found.sort_by_key(|(range, _)| range.start);
    found
}

fn is_placeholder(secret: &str) -> bool {
    secret == MASK
        || (secret.starts_with(['$', '<', '{', '%'])
            && secret.chars().all(|c| c.is_alphabetic() || "$<>{}%_-".contains(c)))
        || secret.chars().all(|c| matches!(c, '*' | '.' | '…'))
}

/// Distinguishes a random key from a name such as `SESSION_SIGNING_KEY_V2`.
fn looks_random(secret: &str) -> bool {
    let switches = secret
        .as_bytes()
        .windows(2)
        .filter(|pair| pair[0].is_ascii_digit() && pair[1].is_ascii_alphabetic())
        .count();
    switches >= 2 || (switches == 1 && secret.len() >= 32 && !secret.contains(['_', '-']))
}

/// Decodes any bytes as far as possible, because a binary file can leak a credential too.
pub fn legible(bytes: &[u8]) -> String {
    encoding_rs::UTF_8.decode(bytes).0.replace('\0', "").replace("\r\n", "\n")
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_pattern_compiles() {
        assert!(SHAPES.iter().all(|shape| Regex::new(shape.pattern).is_ok()));
    }

    #[test]
    fn credentials_are_masked_and_the_rest_is_kept() {
        let random = "a1B2c3D4e5".repeat(4);
        for secret in [
            format!("ghp_{random}"),
            format!("glpat-{random}"),
            format!("sk-ant-api03-{random}"),
            format!("xoxb-{random}"),
            format!("AKIA{}", "Z7".repeat(8)),
            format!("-----BEGIN RSA PRIVATE KEY-----\n{random}\n-----END RSA PRIVATE KEY-----"),
        ] {
            assert_eq!(mask(&format!("use {secret} here")), "use [redacted] here");
        }
        assert_eq!(mask("postgres://app:p@ss1@db/x"), "postgres://app:[redacted]@db/x");
        assert_eq!(mask(&format!("API_KEY={random}")), "API_KEY=[redacted]");
    }

    #[test]
    fn talk_about_credentials_is_not_one() {
        for text in [
            "postgres://app:$DB_PASSWORD@db/x and postgres://app:[redacted]@db/x",
            "https://example.com:8080/a@b",
            "Use the task-scheduler-with-retries-and-backoff module",
            "token: SESSION_SIGNING_KEY_V2, and tokens start with ghp_",
        ] {
            assert_eq!(find(text), None, "{text}");
        }
    }
}

#[test]
fn the_value_of_a_password_is_masked_whatever_it_looks_like() {
    for line in [
        "DB_PASSWORD = \"%\"",
        "SECRET_KEY = '%'",
        "const password: string = `%`",
        "get(\"DB_PASS\", \"%\")",
        "  password: %",
        "SMTP_PASS=%",
        "run PGPASSWORD=% psql",
        "curl -u kim:% host",
        "my password is %",
        "secret_key_base: %",
        "Authorization: Basic %",
        "Authorization: token %",
    ] {
        let masked =
            mask_for_a_model(&format!("{}\nname = \"kept\"", line.replace('%', "P@ss!24")));
        assert!(!masked.contains("P@ss") && masked.ends_with("\nname = \"kept\""), "{masked}");
    }
    assert_eq!(mask_for_a_model("token = read(file)"), "token = read(file)");
}

#[test]
fn a_credential_in_an_authorization_header_is_found_whatever_its_scheme() {
    for scheme in ["token", "Token", "Basic", "Bearer"] {
        assert!(
            find(&format!(
                "Authorization: {scheme} {}{}",
                "3f9c1be07a52d846c9e1", "f0b37d5a28c64e90ab17"
            ))
            .is_some(),
            "{scheme}"
        );
    }
    assert_eq!(find("Send the header Authorization: token <your token>"), None);
}

#[test]
fn a_random_word_is_masked_for_a_model_and_a_name_is_not() {
    assert_eq!(mask_for_a_model("mysql -pXk29fjLq0zP app"), "mysql -[redacted] app");
    let names = "Base64Encoder sha256sum i18nMessages 20260304 getUserById";
    assert_eq!(mask_for_a_model(names), names);
}
