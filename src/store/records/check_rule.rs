//! A rule that a program can check a change against, and its line in a record.

use std::fmt;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::base::text::markdown::exact_code;

const BEFORE_PATHS: &str = "in";
const BEFORE_QUOTE: &str = "for";

#[derive(Debug, Clone, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize, JsonSchema)]
pub struct CheckRule {
    pub kind: RuleKind,
    /// A regular expression, or for `protect` a glob.
    pub pattern: String,
    /// Globs that limit the rule to some of the paths that its decision covers.
    pub paths: Vec<String>,
    /// The text in a document that the rule enforces. The rule stops applying if that text is removed.
    pub quote: Option<String>,
}

#[derive(
    Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize, JsonSchema,
)]
#[serde(rename_all = "lowercase")]
pub enum RuleKind {
    /// No added line may match.
    Forbid,
    /// Each new file must have a line that matches.
    Require,
    /// Existing files that match must not be changed, moved or deleted.
    Protect,
}

impl RuleKind {
    pub const ALL: [Self; 3] = [Self::Forbid, Self::Require, Self::Protect];

    /// The field's key. Keys are long because older stores may use a short key, such as `Require:`, for a
    /// note.
    pub(super) fn key(self) -> &'static str {
        match self {
            Self::Forbid => "Forbids added lines",
            Self::Require => "Requires in new files",
            Self::Protect => "Protects files",
        }
    }

    pub(super) fn of_key(key: &str) -> Option<Self> {
        Self::ALL.into_iter().find(|kind| kind.key().eq_ignore_ascii_case(key))
    }
}

impl CheckRule {
    pub fn new(kind: RuleKind, pattern: &str) -> Self {
        Self { kind, pattern: pattern.to_owned(), paths: Vec::new(), quote: None }
    }

    /// The field's value, such as ``"`print\(` in `src/**` for `We log.`"``. Code spans preserve a pattern's
    /// spaces and punctuation.
    pub(super) fn value(&self) -> String {
        let mut parts = vec![exact_code(&self.pattern)];
        parts.extend((!self.paths.is_empty()).then(|| BEFORE_PATHS.to_owned()));
        parts.extend(self.paths.iter().map(|glob| exact_code(glob)));
        parts
            .extend(self.quote.iter().map(|quote| format!("{BEFORE_QUOTE} {}", exact_code(quote))));
        parts.join(" ")
    }

    /// Parses the output of [`Self::value`]. Any other value is read as a pattern typed without backticks.
    pub(super) fn parse(kind: RuleKind, value: &str) -> Self {
        let in_spans = || {
            let (pattern, mut rest) = code_span(value)?;
            let mut rule = Self::new(kind, pattern);
            rest = rest.strip_prefix(BEFORE_PATHS).unwrap_or(rest);
            while let Some((glob, after)) = code_span(rest.trim_start_matches(',')) {
                rule.paths.push(glob.to_owned());
                rest = after;
            }
            if let Some((quote, after)) = rest.strip_prefix(BEFORE_QUOTE).and_then(code_span) {
                rule.quote = Some(quote.to_owned());
                rest = after;
            }
            rest.is_empty().then_some(rule)
        };
        in_spans().unwrap_or_else(|| Self::new(kind, value.trim()))
    }
}

/// The content of the code span that `text` starts with, and the text after it.
fn code_span(text: &str) -> Option<(&str, &str)> {
    let text = text.trim_start();
    let inside = text.trim_start_matches('`');
    let fence = Some(&text[..text.len() - inside.len()]).filter(|fence| !fence.is_empty())?;
    let (content, rest) = inside.split_once(fence)?;
    let unpadded = content.strip_prefix(' ').and_then(|content| content.strip_suffix(' '));
    Some((unpadded.unwrap_or(content), rest.trim_start()))
}

/// Formats the rule as its line in a record.
impl fmt::Display for CheckRule {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}: {}", self.kind.key(), self.value())
    }
}

#[test]
fn a_rule_is_read_back_exactly() {
    for pattern in [r"a|b\|", " two  spaces ", "`tick", "``", " ", "x` in `y", "for"] {
        let bare = CheckRule::new(RuleKind::Forbid, pattern);
        let paths = vec!["a b/**".to_owned(), "!*.md".to_owned()];
        let full = CheckRule { paths, quote: Some("Use `log`.".to_owned()), ..bare.clone() };
        for rule in [bare, full] {
            assert_eq!(CheckRule::parse(rule.kind, &rule.value()), rule);
        }
    }
    assert_eq!(CheckRule::parse(RuleKind::Forbid, r" print\( ").pattern, r"print\(");
}
