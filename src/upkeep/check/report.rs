//! The results of a check, and their output formats: plain text, Markdown and SARIF.

use percent_encoding::{AsciiSet, NON_ALPHANUMERIC, utf8_percent_encode};
use schemars::JsonSchema;
use serde::Serialize;
use serde_json::{Value, json};

use crate::base::text::markdown::code;
use crate::base::text::{self, abridge, count, one_line, secrets};
use crate::knowledge::{Grounds, RuleInForce};
use crate::store::Citation;
use crate::store::records::{Authority, CheckRule, RuleKind};

const QUOTE_WIDTH: usize = 400;
const LINE_WIDTH: usize = 200;
/// The most findings to list in a pull request comment.
const SHOWN: usize = 40;
const IN_URI: &AsciiSet = &NON_ALPHANUMERIC.remove(b'/').remove(b'.').remove(b'-').remove(b'_');

#[derive(Debug, Default, Serialize, JsonSchema)]
pub struct Checked {
    pub findings: Vec<Breach>,
    /// How many files the change touches.
    pub files: usize,
    /// How many rules are in force.
    pub rules: usize,
    /// The model that read the change, if one did.
    pub reader: Option<String>,
    pub not_judged: Vec<String>,
}

/// A place where a change violates a decision.
#[derive(Debug, Clone, Serialize, JsonSchema)]
pub struct Breach {
    pub path: String,
    /// The line number, or 1 if the finding is about the whole file.
    pub line: usize,
    /// The added line, with any credential masked.
    pub text: Option<String>,
    pub by: FoundBy,
    /// Whether this finding fails the check. Only a binding decision's rule can fail a check.
    pub fails: bool,
    /// What is wrong, in the rule's or the model's words.
    pub reason: String,
    pub rule: Option<CheckRule>,
    pub citation: Citation,
    /// The decision's question, or the headings above the quote in a document.
    pub subject: Option<String>,
    /// The decision's own words.
    pub quote: String,
    pub decided_because: Option<String>,
    pub authority: Authority,
    pub why_advisory: Option<String>,
    /// Who made the decision. For a document, the person who added the rule with `teach`.
    pub decided_by: Option<String>,
    pub decided_on: Option<String>,
    /// Where the decision was made, such as a URL or a commit.
    pub source: Option<String>,
    /// The path of the decision, if it is a committed document.
    pub document: Option<String>,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
pub enum FoundBy {
    Pattern,
    Model,
}

impl Breach {
    pub(super) fn of_rule(one: &RuleInForce, path: &str, line: usize, text: Option<&str>) -> Self {
        let pattern = text::markdown::exact_code(&one.rule.pattern);
        let reason = match one.rule.kind {
            RuleKind::Forbid => format!("this added line matches {pattern}"),
            RuleKind::Require => format!("this new file has no line that matches {pattern}"),
            RuleKind::Protect => format!("files that match {pattern} must not change"),
        };
        Self {
            by: FoundBy::Pattern,
            fails: one.grounds.why_advisory.is_none(),
            rule: Some(one.rule.clone()),
            ..Self::new(&one.grounds, path, line, text, reason)
        }
    }

    pub(super) fn of_reading(
        grounds: &Grounds,
        path: &str,
        line: usize,
        text: &str,
        reason: &str,
    ) -> Self {
        Self::new(grounds, path, line, Some(text), abridge(&secrets::mask(reason), QUOTE_WIDTH))
    }

    fn new(grounds: &Grounds, path: &str, line: usize, text: Option<&str>, reason: String) -> Self {
        let Grounds {
            citation,
            subject,
            quote,
            because,
            why_advisory,
            decided_by,
            decided_on,
            source,
            document,
            ..
        } = grounds.clone();
        Self {
            path: path.to_owned(),
            line,
            text: text.map(|text| secrets::mask(text.trim())),
            by: FoundBy::Model,
            fails: false,
            reason,
            rule: None,
            citation,
            subject,
            quote,
            decided_because: because,
            authority: if why_advisory.is_some() {
                Authority::Advisory
            } else {
                Authority::Binding
            },
            why_advisory,
            decided_by,
            decided_on,
            source,
            document,
        }
    }

    pub(super) fn identity(&self) -> (String, usize, Citation, Option<(RuleKind, String)>) {
        let pattern = self.rule.as_ref().map(|rule| (rule.kind, rule.pattern.clone()));
        (self.path.clone(), self.line, self.citation.clone(), pattern)
    }

    pub(super) fn is_at_same_place(&self, other: &Self) -> bool {
        (&self.path, self.line, &self.citation) == (&other.path, other.line, &other.citation)
    }

    fn level(&self) -> &'static str {
        if self.fails { "error" } else { "warning" }
    }

    fn headline(&self) -> String {
        match self.by {
            FoundBy::Pattern => self.reason.clone(),
            FoundBy::Model => format!("a model's reading: {}", self.reason),
        }
    }

    /// The decision's quote, preceded by its question if it is a stored answer.
    fn decision(&self) -> String {
        let asked = self.subject.as_ref().filter(|_| self.document.is_none());
        let asked = asked.map(|question| abridge(question, QUOTE_WIDTH) + " ").unwrap_or_default();
        secrets::mask(&format!("{asked}\"{}\"", abridge(&self.quote, QUOTE_WIDTH)))
    }

    /// When the decision was made and by whom, without the email address.
    fn credit(&self) -> Option<String> {
        let who = self.decided_by.as_deref().and_then(|who| who.split(" <").next());
        let role = if self.document.is_some() { "rule added by" } else { "by" };
        let parts =
            self.decided_on.clone().into_iter().chain(who.map(|who| format!("{role} {who}")));
        Some(parts.collect::<Vec<_>>().join(", ")).filter(|credit| !credit.is_empty())
    }

    /// The finding as text. The first line starts with `path:line:`, like a compiler's message.
    pub fn lines(&self) -> Vec<String> {
        // A file name may contain a newline.
        let path = self.path.replace('\n', "\\n");
        let mut lines = vec![format!(
            "{path}:{}: {}: {}: {}",
            self.line,
            self.level(),
            one_line(&self.citation),
            self.headline()
        )];
        let details = [
            ("Line", self.text.as_deref().map(|text| abridge(text, LINE_WIDTH))),
            ("Decision", Some(self.decision())),
            ("Why", self.decided_because.as_deref().map(|why| abridge(why, QUOTE_WIDTH))),
            ("Decided", self.credit()),
            ("Source", self.source.clone()),
            ("Advisory", self.why_advisory.clone()),
        ];
        lines.extend(
            details
                .into_iter()
                .filter_map(|(name, value)| Some(format!("  {name}: {}", one_line(&value?)))),
        );
        lines
    }
}

impl Checked {
    pub fn failures(&self) -> usize {
        self.findings.iter().filter(|finding| finding.fails).count()
    }

    /// The outcome in one line.
    pub fn summary(&self) -> String {
        let outcome = match (self.failures(), self.findings.len()) {
            (_, 0) => "No findings".to_owned(),
            (0, all) => count(all, "warning"),
            (errors, all) if errors == all => count(errors, "error"),
            (errors, all) => {
                format!("{} and {}", count(errors, "error"), count(all - errors, "warning"))
            }
        };
        let reader = self.reader.as_ref().map(|name| format!(" and read by {name}"));
        format!(
            "{outcome} in {}, checked against {}{}.",
            count(self.files, "changed file"),
            count(self.rules, "rule"),
            reader.unwrap_or_default()
        )
    }

    pub fn unjudged(&self) -> Option<String> {
        (!self.not_judged.is_empty())
            .then(|| one_line(&format!("Not judged: {}.", self.not_judged.join("; "))))
    }

    /// The report for a pull request, or empty if nothing was found. Source lines are
    /// omitted, since they may contain secrets.
    pub fn markdown(&self) -> String {
        if self.findings.is_empty() {
            return String::new();
        }
        let item = |one: &Breach| {
            let credit =
                one.credit().map(|credit| format!(" ({})", code(&credit))).unwrap_or_default();
            // Omit a base's words: readers of the pull request may have no access to the base.
            let (headline, decision) = match (one.citation.in_base(), one.by) {
                (None, _) => (one.headline(), format!("{}{credit}", code(&one.decision()))),
                (Some(_), by) => (
                    if by == FoundBy::Model {
                        "a model's reading".to_owned()
                    } else {
                        one.headline()
                    },
                    "run `git oracle check` for its words".to_owned(),
                ),
            };
            format!(
                "- {} {}: {}\n  - {}: {decision}\n",
                if one.fails { "**Error** at" } else { "Warning at" },
                code(&format!("{}:{}", one.path, one.line)),
                code(&headline),
                code(&one.citation),
            )
        };
        let mut ordered: Vec<&Breach> = self.findings.iter().collect();
        ordered.sort_by_key(|one| !one.fails);
        let mut text = "### Where this change goes against a decision\n\n".to_owned();
        text.extend(ordered.into_iter().take(SHOWN).map(item));
        text += &format!("\n{}", self.summary());
        text.extend(
            self.unjudged().map(|unjudged| format!(" {}", text::markdown::literal(&unjudged))),
        );
        if self.failures() > 0 {
            text += " To ask for an exception, run `git oracle check <base>..HEAD --ask-exception <why>`.";
        }
        text + "\n"
    }

    /// SARIF 2.1.0, with one rule for each decision.
    pub fn sarif(&self) -> Value {
        let mut cited: Vec<&Breach> = self.findings.iter().collect();
        cited.sort_by_key(|one| &one.citation);
        cited.dedup_by_key(|one| &one.citation);
        let rule = |one: &&Breach| json!({"id": one.citation, "shortDescription": {"text": one.decision()}});
        let result = |one: &Breach| {
            let credit = one.credit().map(|credit| format!(" ({credit})")).unwrap_or_default();
            let message =
                format!("{}. {}: {}{credit}", one.headline(), one.citation, one.decision());
            json!({
                "ruleId": one.citation,
                "level": one.level(),
                "message": {"text": message},
                "locations": [{"physicalLocation": {
                    "artifactLocation": {"uri": utf8_percent_encode(&one.path, IN_URI).to_string(), "uriBaseId": "%SRCROOT%"},
                    "region": {"startLine": one.line},
                }}],
                "properties": {"by": one.by},
            })
        };
        let notice = |text: &String| json!({"level": "note", "message": {"text": format!("Not judged: {text}")}});
        json!({
            "$schema": "https://json.schemastore.org/sarif-2.1.0.json",
            "version": "2.1.0",
            "runs": [{
                "tool": {"driver": {"name": "git-oracle", "version": env!("CARGO_PKG_VERSION"), "rules": Value::from_iter(cited.iter().map(rule))}},
                "invocations": [{"executionSuccessful": true, "toolExecutionNotifications": Value::from_iter(self.not_judged.iter().map(notice))}],
                "results": Value::from_iter(self.findings.iter().map(result)),
            }],
        })
    }
}
