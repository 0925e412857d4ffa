//! Rules for `check`: whether one is well formed, and those that a document declares in its front matter.

use regex::{Regex, RegexBuilder};
use serde::{Deserialize, Serialize};

use super::scope;
use super::words::name_words;
use crate::base::yaml::Node;
use crate::base::{Error, Result, input, limits, text};
use crate::store::records::{CheckRule, RuleKind};

/// A document's rule, from its front matter or from `teach`.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct DocumentRule {
    pub rule: CheckRule,
    /// Who added the rule with `teach`, and why.
    pub added_by: Option<String>,
    pub reason: Option<String>,
}

/// Compiles a rule's pattern. The engine does not backtrack, so matching time is linear in the text.
pub fn compile(pattern: &str) -> Result<Regex> {
    limits::check_size("pattern", pattern, limits::LINE_BYTES)?;
    RegexBuilder::new(pattern).size_limit(limits::COMPILED_PATTERN_BYTES).build().map_err(|error| {
        // Only the error's last line gives the cause. The others point into the pattern.
        let error = error.to_string();
        let cause = error.lines().last().unwrap_or_default().trim_start_matches("error: ");
        Error::usage(format!("{pattern} is not a usable regular expression: {cause}"))
            .hint(r"put \ before a special character to match it literally, as in print\(")
            .hint("it is matched against one line at a time, with no look-around or backreference")
    })
}

/// Validates a rule that a person or an agent typed.
pub fn checked_rule(rule: &CheckRule) -> Result<CheckRule> {
    let CheckRule { kind, pattern, paths, quote } = rule;
    if pattern.is_empty() || text::inert(pattern) != *pattern || pattern.contains('\n') {
        return Err(Error::usage("a rule's pattern must be one line of text, and not empty")
            .hint("give the flag once for each pattern"));
    }
    input::refuse_secret("pattern", pattern)?;
    match kind {
        RuleKind::Protect => scope::glob(pattern).map(drop)?,
        RuleKind::Forbid | RuleKind::Require => compile(pattern).map(drop)?,
    }
    limits::check_count("globs", paths.len(), limits::PATHS)?;
    Ok(CheckRule {
        paths: paths.iter().map(|glob| scope::checked_glob(glob)).collect::<Result<_>>()?,
        quote: quote.as_deref().map(|quote| input::line("quote", quote)).transpose()?,
        ..rule.clone()
    })
}

/// The rules in front matter. Each key has a pattern, a map with `pattern`, `paths` and `quote`, or a list of
/// either. Rules are not validated here, so that `check` can report a malformed rule.
pub fn declared(front_matter: &[(String, Node)]) -> Vec<DocumentRule> {
    let mut rules = Vec::new();
    for (key, node) in front_matter {
        // The key is not `requires`, which proposals use for the proposals that they build on.
        let kind = match &*name_words(key).concat() {
            "forbid" => RuleKind::Forbid,
            "requireinnewfiles" => RuleKind::Require,
            "protectfiles" => RuleKind::Protect,
            _ => continue,
        };
        rules.extend(node.items().iter().map(|item| {
            let field = |key| item.get(key).and_then(Node::text);
            let paths = item.get("paths").map_or(&[][..], Node::items).iter();
            let rule = CheckRule {
                paths: paths
                    .filter_map(Node::text)
                    .flat_map(scope::entries)
                    .map(Into::into)
                    .collect(),
                quote: field("quote").map(text::one_line),
                ..CheckRule::new(kind, item.text().or(field("pattern")).unwrap_or_default())
            };
            DocumentRule { rule, added_by: None, reason: None }
        }));
    }
    rules.truncate(limits::GLOBS);
    rules
}
