//! Parses one reviewer's envelope strictly: a doubtful value is an error, and is never replaced by a default.

use schemars::JsonSchema;
use serde::Serialize;

use crate::base::yaml::{Flaw, Node, Value};
use crate::base::{limits, text};
use crate::store::records::Id;

const FINDINGS: [&str; 3] = ["findings", "blocking_issues", "non_blocking_issues"];
const QUESTIONS: [&str; 3] = ["clarifying_questions", "open_questions", "questions"];

/// A verdict on a plan, from best to worst.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Serialize, JsonSchema)]
#[serde(rename_all = "UPPERCASE")]
pub enum Grade {
    Safe,
    Caution,
    Risky,
    Block,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, JsonSchema)]
#[serde(rename_all = "UPPERCASE")]
pub enum Confidence {
    High,
    Medium,
    Low,
}

/// A finding's severity, from most to least severe.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Serialize, JsonSchema)]
#[serde(rename_all = "UPPERCASE")]
pub enum Severity {
    Critical,
    Major,
    Minor,
}

/// One of a few fixed words, which are read in any letter case.
pub trait Keyword: Copy + PartialEq + 'static {
    const ALL: &[(Self, &str)];

    fn word(self) -> &'static str {
        Self::ALL.iter().find(|(value, _)| *value == self).map_or("", |(_, word)| word)
    }

    /// The error lists the accepted words.
    fn from_word(text: &str) -> Result<Self, String> {
        let known = Self::ALL.iter().find(|(_, word)| word.eq_ignore_ascii_case(text));
        known.map(|(value, _)| *value).ok_or_else(|| {
            let words: Vec<&str> = Self::ALL.iter().map(|(_, word)| *word).collect();
            format!("not one of {}", words.join(", "))
        })
    }
}

impl Keyword for Grade {
    const ALL: &[(Self, &str)] = &[
        (Self::Safe, "SAFE"),
        (Self::Caution, "CAUTION"),
        (Self::Risky, "RISKY"),
        (Self::Block, "BLOCK"),
    ];
}

impl Keyword for Confidence {
    const ALL: &[(Self, &str)] =
        &[(Self::High, "HIGH"), (Self::Medium, "MEDIUM"), (Self::Low, "LOW")];
}

impl Keyword for Severity {
    const ALL: &[(Self, &str)] =
        &[(Self::Critical, "CRITICAL"), (Self::Major, "MAJOR"), (Self::Minor, "MINOR")];
}

impl Keyword for bool {
    const ALL: &[(Self, &str)] = &[(true, "true"), (false, "false"), (true, "yes"), (false, "no")];
}

#[derive(Debug, Clone, PartialEq, Serialize, JsonSchema)]
pub struct Review {
    pub reviewer: String,
    pub verdict: Grade,
    pub confidence: Confidence,
    pub summary: String,
    #[serde(skip)]
    pub findings: Vec<Finding>,
    #[serde(skip)]
    pub questions: Vec<String>,
}

#[derive(Debug, Clone, PartialEq, Eq, PartialOrd, Ord, Serialize, JsonSchema)]
pub struct Finding {
    pub severity: Severity,
    pub reviewer: String,
    pub summary: String,
    /// The finding's id. It is derived only from this finding, so other findings do not affect it.
    pub id: String,
    pub category: Option<String>,
    pub suggestion: Option<String>,
    pub blocks_emission: bool,
    #[serde(skip)]
    pub evidence: Vec<Evidence>,
}

#[derive(Debug, Clone, Default, PartialEq, Eq, PartialOrd, Ord, Serialize, JsonSchema)]
pub struct Evidence {
    #[serde(skip_serializing_if = "Option::is_none")]
    pub plan_file: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub line_range: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub excerpt: Option<String>,
    /// Whether the evidence was found in the plan. Absent if there was no plan to check against.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub verified: Option<bool>,
    /// Why the evidence could not be verified.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub problem: Option<String>,
}

impl Review {
    pub(super) fn read(node: &Node, reviewer: &str) -> Result<Self, Flaw> {
        if node.entries().is_empty() {
            return Err(node.flaw("it is empty"));
        }
        let verdict = keyword(node, "verdict")?;
        let confidence = keyword(node, "confidence")?;
        let summary = optional(node, "summary")?.unwrap_or_default();
        let listed = node
            .get("findings")
            .ok_or_else(|| node.flaw("it has no `findings`; write `findings: []` for none"))?;
        if matches!(listed.value, Value::Null) {
            return Err(listed.flaw(
                "nothing follows `findings`, so it may be cut short; write `findings: []` for none",
            ));
        }
        let lists = FINDINGS.iter().filter_map(|key| node.get(key)).filter(|list| !is_blank(list));
        let items: Vec<&Node> = lists.flat_map(Node::items).collect();
        refuse_lost_findings(node, items.len())?;
        if items.len() > limits::FINDINGS {
            return Err(listed.flaw(format!(
                "it has {} findings; the limit is {}",
                items.len(),
                limits::FINDINGS
            )));
        }
        let mut findings = items
            .iter()
            .map(|item| Finding::read(item, reviewer))
            .collect::<Result<Vec<_>, _>>()?;
        findings.sort();
        findings.dedup();
        let asked = QUESTIONS
            .iter()
            .filter_map(|key| node.get(key))
            .flat_map(Node::items)
            .filter(|item| !is_blank(item));
        let mut questions = asked.map(question).collect::<Result<Vec<_>, _>>()?;
        questions.sort();
        questions.dedup();
        Ok(Self {
            reviewer: reviewer.to_owned(),
            verdict,
            confidence,
            summary,
            findings,
            questions,
        })
    }
}

/// Rejects an unknown key that seems to hold findings, which would otherwise be silently ignored.
fn refuse_lost_findings(review: &Node, found: usize) -> Result<(), Flaw> {
    fn has_severity(node: &Node) -> bool {
        match &node.value {
            Value::List(items) => items.iter().any(has_severity),
            _ => node.entries().iter().any(|(key, inner)| key == "severity" || has_severity(inner)),
        }
    }
    let is_statement = |item: &Node| {
        !item.entries().is_empty()
            || matches!(&item.value, Value::Text(text) if text.split_whitespace().count() > 2)
    };
    for (key, node) in review
        .entries()
        .iter()
        .filter(|(key, _)| !FINDINGS.contains(&&**key) && !QUESTIONS.contains(&&**key))
    {
        let is_praise = ["strength", "positive", "reviewed", "checked", "verified"]
            .iter()
            .any(|word| key.contains(word))
            && !key.starts_with("un");
        let lists_things =
            matches!(&node.value, Value::List(items) if items.iter().any(is_statement));
        let counts_more = key.ends_with("_count")
            && ["issue", "finding"].iter().any(|word| key.contains(word))
            && scalar(node, key)?.and_then(|count| count.parse().ok()) > Some(found);
        if has_severity(node) || found == 0 && lists_things && !is_praise || counts_more {
            return Err(
                node.flaw(format!("`{key}` seems to tell of findings; list them under `findings`"))
            );
        }
    }
    Ok(())
}

fn question(item: &Node) -> Result<String, Flaw> {
    match item.entries() {
        [] => Ok(scalar(item, "clarifying_questions")?.unwrap_or_default()),
        // YAML parses "Which table: old or new?" as a key and its value.
        [(key, rest)] if key != "question" => {
            Ok(format!("{}: {}", key.replace('_', " "), question(rest)?))
        }
        _ => required(item, "question"),
    }
}

impl Finding {
    fn read(node: &Node, reviewer: &str) -> Result<Self, Flaw> {
        if node.entries().is_empty() {
            return Err(node.flaw("a finding needs a `severity` and a `summary`"));
        }
        let cited =
            node.get("evidence").map_or(&[][..], Node::items).iter().filter(|item| !is_blank(item));
        let mut evidence = cited.map(Evidence::read).collect::<Result<Vec<_>, _>>()?;
        evidence.retain(|evidence| *evidence != Evidence::default());
        evidence.sort();
        evidence.dedup();
        let mut finding = Self {
            severity: keyword(node, "severity")?,
            reviewer: reviewer.to_owned(),
            summary: required(node, "summary")?,
            id: String::new(),
            category: optional(node, "category")?
                .map(|text| text.to_lowercase().replace(['_', ' '], "-")),
            suggestion: optional(node, "suggestion")?,
            blocks_emission: optional(node, "blocks_emission")?.is_some()
                && keyword(node, "blocks_emission")?,
            evidence,
        };
        finding.id = finding.derived_id();
        Ok(finding)
    }

    fn derived_id(&self) -> String {
        let fixed =
            [&self.reviewer, self.severity.word(), &self.summary, self.blocks_emission.word()];
        let places = self.evidence.iter().flat_map(|e| [&e.plan_file, &e.line_range, &e.excerpt]);
        let optional = [&self.category, &self.suggestion].into_iter().chain(places);
        format!(
            "f-{}",
            Id::derive(
                fixed.into_iter().chain(optional.map(|part| part.as_deref().unwrap_or_default()))
            )
        )
    }

    pub fn is_blocking(&self) -> bool {
        self.blocks_emission || self.severity != Severity::Minor
    }
}

impl Evidence {
    fn read(node: &Node) -> Result<Self, Flaw> {
        if !matches!(node.value, Value::Map(_)) {
            return Ok(Self { excerpt: scalar(node, "evidence")?, ..Self::default() });
        }
        let ends = node.get("line_range").map_or(&[][..], Node::items).iter();
        let ends: Vec<String> = ends
            .filter_map(|end| scalar(end, "line_range").transpose())
            .collect::<Result<_, _>>()?;
        Ok(Self {
            plan_file: optional(node, "plan_file")?,
            line_range: Some(ends.join(if ends.len() == 2 { "-" } else { ", " }))
                .filter(|range| !range.is_empty()),
            excerpt: optional(node, "excerpt")?,
            ..Self::default()
        })
    }

    /// The cited file, relative to the plan's folder. `None` for "n/a".
    pub(super) fn file(&self) -> Option<String> {
        let file = self.plan_file.as_deref().filter(|file| !says_nothing(file))?;
        Some(file.replace('\\', "/").trim_start_matches("./").to_owned())
    }

    /// The line spans in a range such as "12-15", "L12" or "3, 7–9". Empty for "n/a", and `None` if
    /// unreadable.
    pub(super) fn spans(&self) -> Option<Vec<[usize; 2]>> {
        let Some(range) = self.line_range.as_deref().filter(|range| !says_nothing(range)) else {
            return Some(Vec::new());
        };
        let span = |part: &str| {
            let numbers = part.split(|c: char| !c.is_ascii_digit()).filter(|n| !n.is_empty());
            match numbers.map(|number| number.parse().ok()).collect::<Option<Vec<usize>>>()?[..] {
                [line] => Some([line, line]),
                [first, last] if first <= last => Some([first, last]),
                _ => None,
            }
        };
        range.split([',', ';']).map(span).collect()
    }
}

pub fn says_nothing(text: &str) -> bool {
    ["", "n/a", "na", "none", "-"].iter().any(|word| word.eq_ignore_ascii_case(text.trim()))
}

fn is_blank(node: &Node) -> bool {
    matches!(&node.value, Value::Text(text) if says_nothing(text))
}

fn scalar(node: &Node, key: &str) -> Result<Option<String>, Flaw> {
    match &node.value {
        Value::Null => Ok(None),
        Value::Text(raw) => {
            limits::check_size(key, raw, limits::ANSWER_BYTES)
                .map_err(|error| node.flaw(error.message))?;
            Ok(Some(text::clean(raw)).filter(|text| !text.is_empty()))
        }
        _ => Err(node.flaw(format!("`{key}` is not text; put it in quotes"))),
    }
}

pub fn optional(node: &Node, key: &str) -> Result<Option<String>, Flaw> {
    node.get(key).map_or(Ok(None), |value| scalar(value, key))
}

fn required(node: &Node, key: &str) -> Result<String, Flaw> {
    optional(node, key)?
        .ok_or_else(|| node.get(key).unwrap_or(node).flaw(format!("`{key}` is missing")))
}

fn keyword<K: Keyword>(node: &Node, key: &str) -> Result<K, Flaw> {
    let word = required(node, key)?;
    K::from_word(&word).map_err(|problem| {
        node.get(key)
            .unwrap_or(node)
            .flaw(format!("`{key}` is \"{}\", {problem}", text::abridge(&word, 40)))
    })
}
