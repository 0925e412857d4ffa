//! Groups findings into issues. Only identical findings are grouped automatically; merging differently worded
//! findings is left to a model or the caller.

use std::collections::BTreeSet;

use schemars::JsonSchema;
use serde::Serialize;

use super::review::{Evidence, Finding, Review, Severity};
use crate::base::{text, yaml};
use crate::store::Citation;

#[derive(Debug, Clone, PartialEq, Serialize, JsonSchema)]
pub struct Issue {
    /// The highest severity that any reviewer gave the issue.
    pub severity: Severity,
    #[serde(serialize_with = "yaml::on_one_line")]
    pub source_reviewers: Vec<String>,
    pub summary: String,
    pub evidence: CitedPlaces,
    /// The id of the issue's most severe finding.
    pub id: String,
    pub waiver: Option<Waiver>,
    /// What each reviewer wrote.
    pub findings: Vec<Finding>,
}

/// Where the evidence is: a single place, or a list of zero or several places, as in a reviewer's envelope.
#[derive(Debug, Clone, PartialEq, Serialize, JsonSchema)]
#[serde(untagged)]
pub enum CitedPlaces {
    One(Evidence),
    Other(Vec<Evidence>),
}

/// The binding decision under which an issue is accepted.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, JsonSchema)]
pub struct Waiver {
    pub citation: Citation,
    pub quote: String,
}

impl CitedPlaces {
    pub fn all(&self) -> &[Evidence] {
        match self {
            Self::One(evidence) => std::slice::from_ref(evidence),
            Self::Other(all) => all,
        }
    }
}

impl Issue {
    /// `None` for no findings. `envelopes` give the reviewers' order.
    pub(super) fn of(mut findings: Vec<Finding>, envelopes: &[Review]) -> Option<Self> {
        findings.sort();
        let reviewers = envelopes.iter().map(|envelope| envelope.reviewer.clone());
        let places: BTreeSet<_> =
            findings.iter().flat_map(|finding| finding.evidence.clone()).collect();
        let gravest = findings.first()?;
        Some(Self {
            severity: gravest.severity,
            source_reviewers: reviewers
                .filter(|name| findings.iter().any(|f| f.reviewer == *name))
                .collect(),
            summary: gravest.summary.clone(),
            evidence: match <[Evidence; 1]>::try_from(Vec::from_iter(places)) {
                Ok([one]) => CitedPlaces::One(one),
                Err(other) => CitedPlaces::Other(other),
            },
            id: gravest.id.clone(),
            waiver: None,
            findings,
        })
    }

    pub fn is_blocking(&self) -> bool {
        self.findings.iter().any(Finding::is_blocking)
    }

    /// Whether `id`, with or without `f-`, is the id of any of the issue's findings.
    pub fn is_named(&self, id: &str) -> bool {
        let id = format!("f-{}", id.trim().to_lowercase().trim_start_matches("f-"));
        self.findings.iter().any(|finding| finding.id == id)
    }
}

pub fn gather(envelopes: &[Review]) -> Vec<Issue> {
    let mut findings: Vec<&Finding> =
        envelopes.iter().flat_map(|envelope| &envelope.findings).collect();
    findings.sort();
    let mut groups: Vec<(String, Vec<Finding>)> = Vec::new();
    for finding in findings {
        let words = text::one_line(&finding.summary).trim_end_matches('.').to_lowercase();
        // Two findings from the same reviewer are always separate issues.
        let may_be_one = |old: &Finding| {
            old.reviewer != finding.reviewer
                && nearness(old, finding) >= Nearness::Unknown
                && !quote_different_things(old, finding)
        };
        match groups
            .iter_mut()
            .find(|(theirs, group)| *theirs == words && group.iter().all(may_be_one))
        {
            Some((_, group)) => group.push(finding.clone()),
            None => groups.push((words, vec![finding.clone()])),
        }
    }
    groups.into_iter().filter_map(|(_, group)| Issue::of(group, envelopes)).collect()
}

/// Merges the issues that `ids` name into one. Each finding keeps its own wording and severity.
pub fn merge(
    issues: Vec<Issue>,
    ids: &[String],
    envelopes: &[Review],
) -> Result<Vec<Issue>, String> {
    if let Some(id) = ids.iter().find(|id| !issues.iter().any(|issue| issue.is_named(id))) {
        return Err(unknown(id));
    }
    let (group, mut rest): (Vec<_>, Vec<_>) =
        issues.into_iter().partition(|issue| ids.iter().any(|id| issue.is_named(id)));
    let findings: Vec<_> = group.iter().flat_map(|issue| issue.findings.clone()).collect();
    let Some(merged) = Issue::of(findings, envelopes) else { return Ok(rest) };
    if merged.source_reviewers.len() < merged.findings.len() {
        return Err("two findings of one reviewer cannot be merged".to_owned());
    }
    if group.iter().any(|issue| issue.waiver != group[0].waiver) {
        return Err("findings with different waivers cannot be merged".to_owned());
    }
    rest.push(Issue { waiver: group[0].waiver.clone(), ..merged });
    rest.sort_by(|a, b| a.findings.cmp(&b.findings));
    Ok(rest)
}

pub fn unknown(id: &str) -> String {
    format!("there is no finding {}", text::abridge(id, 40))
}

/// The ids of each set of issues in which different reviewers point at the same place.
pub fn at_the_same_place(issues: &[Issue]) -> Vec<Vec<String>> {
    let may_merge = |one: &Issue, other: &Issue| {
        let is_near = |ours: &Finding| {
            other.findings.iter().any(|theirs| nearness(ours, theirs) >= Nearness::SameFile)
        };
        one.source_reviewers.iter().all(|name| !other.source_reviewers.contains(name))
            && one.findings.iter().any(is_near)
    };
    let mut left: Vec<&Issue> = issues.iter().collect();
    let mut groups = Vec::new();
    while !left.is_empty() {
        let mut group = vec![left.remove(0)];
        let mut reached = 0;
        while let Some(&member) = group.get(reached) {
            group.extend(left.extract_if(.., |other| may_merge(member, other)));
            reached += 1;
        }
        groups.extend(
            (group.len() > 1).then(|| group.iter().map(|issue| issue.id.clone()).collect()),
        );
    }
    groups
}

#[derive(PartialEq, Eq, PartialOrd, Ord)]
enum Nearness {
    OtherFiles,
    OtherLines,
    Unknown,
    /// The same file, but at least one of the findings gives no lines.
    SameFile,
    SameLines,
}

/// How close the nearest pair of places cited by the two findings is.
fn nearness(one: &Finding, other: &Finding) -> Nearness {
    let places = |finding: &Finding| -> Vec<(String, Vec<[usize; 2]>)> {
        let placed = |e: &Evidence| {
            Some((format!("/{}", e.file()?.to_lowercase()), e.spans().unwrap_or_default()))
        };
        finding.evidence.iter().filter_map(placed).collect()
    };
    let ours = places(one);
    let theirs = places(other);
    let pairs = ours.iter().flat_map(|place| theirs.iter().map(move |also| (place, also)));
    let each = pairs.map(|((file, ours), (also, theirs))| {
        match ours.iter().any(|a| theirs.iter().any(|b| a[0] <= b[1] && b[0] <= a[1])) {
            _ if !file.ends_with(also) && !also.ends_with(file) => Nearness::OtherFiles,
            _ if ours.is_empty() || theirs.is_empty() => Nearness::SameFile,
            true => Nearness::SameLines,
            false => Nearness::OtherLines,
        }
    });
    each.max().unwrap_or(Nearness::Unknown)
}

fn quote_different_things(one: &Finding, other: &Finding) -> bool {
    let excerpts = |finding: &Finding| -> Vec<String> {
        finding
            .evidence
            .iter()
            .filter_map(|evidence| evidence.excerpt.as_deref())
            .map(text::fold)
            .collect()
    };
    let ours = excerpts(one);
    let theirs = excerpts(other);
    !ours.is_empty()
        && !theirs.is_empty()
        && !ours.iter().any(|a| theirs.iter().any(|b| a.contains(b) || b.contains(a)))
}
