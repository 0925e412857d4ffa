//! Combines a plan's reviews into one verdict. The order of the reviews does not affect the result.
//!
//! Only [`synthesize`] needs a repository, to check a waiver or a question against the knowledge or to write a ledger.

mod documents;
mod editor;
mod issues;
mod panel;
mod plan;
mod prose;
mod questions;
mod review;
mod slips;
mod synthesize;

#[cfg(test)]
mod tests;

use schemars::JsonSchema;
use serde::Serialize;

use crate::base::text::count;
use plan::Plan;
use prose::Topic;
use review::{Confidence, Finding, Review, Severity};

pub use issues::Issue;
pub use panel::Input;
pub use prose::NOT_ASSESSED;
pub use questions::Clarification;
pub use review::{Evidence, Grade, Keyword};
pub use synthesize::{SynthesisRequest, synthesize};

const HOW_TO_MERGE: &str = "Only identical findings are merged for you. Where one fix would settle several reviewers' findings, \
    run this again with --merge <id>,<id> for each such group (over MCP, `merge`). Findings in `same_place` are the likeliest, but one place may have two problems.";

/// The combined result of the reviews, as the oracle's own envelope. Its JSON form is a stable interface.
#[derive(Debug, Clone, PartialEq, Serialize, JsonSchema)]
pub struct Synthesis {
    /// Always `oracle`.
    pub reviewer: &'static str,
    pub verdict: Grade,
    pub confidence: Confidence,
    pub summary: String,
    pub release_coherence: String,
    pub deployment_risk: String,
    pub migration_cost: String,
    pub blast_radius: String,
    pub breaking_changes: Vec<String>,
    pub monitoring_recommendations: Vec<String>,
    pub blocking_issues: Vec<Issue>,
    pub blocking_issues_count: usize,
    pub non_blocking_issues: Vec<Issue>,
    /// Groups of ids of issues in which different reviewers cite the same place, and which may be duplicates.
    pub same_place: Vec<Vec<String>>,
    /// Instructions for merging findings. Null if no findings are left that could be merged.
    pub how_to_merge: Option<&'static str>,
    /// Reviewers whose verdicts are two or more steps apart.
    pub disagreements: Vec<String>,
    pub clarifying_questions: Vec<Clarification>,
    pub reviews: Vec<Review>,
    /// The model that wrote the prose. Null if no model was used.
    pub model: Option<String>,
}

pub struct Reviews {
    envelopes: Vec<Review>,
    /// The most severe first.
    pub issues: Vec<Issue>,
    pub questions: Vec<Clarification>,
    claims: Vec<(Topic, String)>,
    editor: Option<String>,
}

impl Reviews {
    pub fn new(mut envelopes: Vec<Review>, plan: Option<&mut Plan>) -> Self {
        if let Some(plan) = plan {
            let findings = envelopes.iter_mut().flat_map(|envelope| &mut envelope.findings);
            findings
                .flat_map(|finding| &mut finding.evidence)
                .for_each(|evidence| plan.mark(evidence));
        }
        Self {
            issues: issues::gather(&envelopes),
            questions: questions::gather(&envelopes),
            envelopes,
            claims: Vec::new(),
            editor: None,
        }
    }

    pub fn synthesis(&self) -> Synthesis {
        let list = |topic| match self.remarks(topic) {
            remarks if remarks.is_empty() => vec![NOT_ASSESSED.to_owned()],
            remarks => remarks,
        };
        let (blocking_issues, non_blocking_issues): (Vec<_>, _) =
            self.issues.iter().cloned().partition(Issue::is_blocking);
        let unsure =
            self.envelopes.iter().filter(|envelope| envelope.confidence == Confidence::Low);
        Synthesis {
            reviewer: "oracle",
            verdict: self.verdict(),
            confidence: match unsure.count() {
                0 => Confidence::High,
                1 => Confidence::Medium,
                _ => Confidence::Low,
            },
            summary: self.summary(blocking_issues.len()),
            release_coherence: list(Topic::Coherence).join(" "),
            deployment_risk: list(Topic::DeploymentRisk).join(" "),
            migration_cost: list(Topic::MigrationCost).join(" "),
            blast_radius: list(Topic::BlastRadius).join(" "),
            breaking_changes: list(Topic::BreakingChanges),
            monitoring_recommendations: list(Topic::Monitoring),
            blocking_issues_count: blocking_issues.len(),
            blocking_issues,
            non_blocking_issues,
            same_place: issues::at_the_same_place(&self.issues),
            how_to_merge: self.may_merge().then_some(HOW_TO_MERGE),
            disagreements: self.disagreements(),
            clarifying_questions: self.questions.clone(),
            reviews: self.envelopes.clone(),
            model: self.editor.clone(),
        }
    }

    fn may_merge(&self) -> bool {
        let shares_no_reviewer = |one: &Issue, other: &Issue| {
            one.source_reviewers.iter().all(|name| !other.source_reviewers.contains(name))
        };
        self.issues.iter().any(|one| self.issues.iter().any(|other| shares_no_reviewer(one, other)))
    }

    fn verdict(&self) -> Grade {
        let standing = |envelope: &Review| {
            if self.is_waived(envelope) { Grade::Risky } else { self.grade_of(envelope) }
        };
        self.envelopes.iter().map(standing).max().unwrap_or(Grade::Block)
    }

    /// The review's own verdict, or the grade that its findings and open questions imply, if that is worse.
    fn grade_of(&self, envelope: &Review) -> Grade {
        let least = |finding: &Finding| match finding.severity {
            _ if finding.blocks_emission => Grade::Block,
            Severity::Critical => Grade::Risky,
            Severity::Major => Grade::Caution,
            Severity::Minor => Grade::Safe,
        };
        let asks = self
            .questions
            .iter()
            .any(|one| one.answer.is_none() && one.reviewers.contains(&envelope.reviewer));
        envelope
            .findings
            .iter()
            .map(least)
            .chain(asks.then_some(Grade::Caution))
            .fold(envelope.verdict, Grade::max)
    }

    /// Whether all of a BLOCK review's blocking findings are waived. A BLOCK with no such finding cannot be
    /// waived.
    fn is_waived(&self, envelope: &Review) -> bool {
        let mut blocking =
            envelope.findings.iter().filter(|finding| finding.is_blocking()).peekable();
        self.grade_of(envelope) == Grade::Block
            && blocking.peek().is_some()
            && blocking.all(|finding| {
                self.issues
                    .iter()
                    .any(|issue| issue.waiver.is_some() && issue.findings.contains(finding))
            })
    }

    /// A phrase such as "a, b say SAFE". `None` if no reviewer gave this grade.
    fn those_who_say(&self, grade: Grade) -> Option<String> {
        let names: Vec<&str> =
            self.envelopes.iter().filter(|e| e.verdict == grade).map(|e| &*e.reviewer).collect();
        let verb = if names.len() == 1 { "says" } else { "say" };
        (!names.is_empty()).then(|| format!("{} {verb} {}", names.join(", "), grade.word()))
    }

    fn disagreements(&self) -> Vec<String> {
        let far_apart = [
            (Grade::Block, Grade::Safe),
            (Grade::Block, Grade::Caution),
            (Grade::Risky, Grade::Safe),
        ];
        let named = |(worse, better)| {
            Some(format!("{}, but {}", self.those_who_say(worse)?, self.those_who_say(better)?))
        };
        far_apart.into_iter().filter_map(named).collect()
    }

    fn claims_on(&self, topic: Topic) -> Vec<String> {
        self.claims
            .iter()
            .filter(|(about, _)| *about == topic)
            .map(|(_, text)| text.clone())
            .collect()
    }

    fn remarks(&self, topic: Topic) -> Vec<String> {
        Some(self.claims_on(topic))
            .filter(|claims| !claims.is_empty())
            .unwrap_or_else(|| topic.remarks(&self.envelopes))
    }

    /// The summary always starts with the counts and verdicts, even if a model writes the rest.
    fn summary(&self, blocking: usize) -> String {
        let tally: Vec<String> =
            Grade::ALL.iter().rev().filter_map(|(grade, _)| self.those_who_say(*grade)).collect();
        let others = count(self.issues.len() - blocking, "other finding");
        let dissent = if self.disagreements().is_empty() { "" } else { ", and reviewers disagree" };
        let mut sentences = vec![format!(
            "The plan has {} and {others}{dissent}: {}.",
            count(blocking, "blocking issue"),
            tally.join("; ")
        )];
        let raised =
            self.envelopes.iter().filter(|envelope| self.grade_of(envelope) > envelope.verdict);
        sentences.extend(raised.map(|envelope| {
            format!(
                "What {} finds or asks comes to {}.",
                envelope.reviewer,
                self.grade_of(envelope).word()
            )
        }));
        let waived = self.envelopes.iter().filter(|envelope| self.is_waived(envelope));
        sentences.extend(waived.map(|envelope| {
            format!("Recorded decisions waive each blocking finding of {}.", envelope.reviewer)
        }));
        let mut worded = self.claims_on(Topic::Summary);
        if worded.is_empty() {
            let harshest = self
                .envelopes
                .iter()
                .rev()
                .max_by_key(|envelope| (envelope.verdict, !self.is_waived(envelope)));
            worded.extend(
                harshest
                    .filter(|envelope| !envelope.summary.is_empty())
                    .map(|envelope| prose::attributed(&envelope.reviewer, &envelope.summary)),
            );
        }
        let silent = Topic::ALL
            .iter()
            .filter(|(topic, _)| *topic != Topic::Summary && self.remarks(*topic).is_empty());
        let silent: Vec<&str> = silent.map(|(_, word)| *word).collect();
        worded.extend(
            (!silent.is_empty())
                .then(|| format!("Unknown, because not assessed: {}.", silent.join(", "))),
        );
        [sentences, worded].concat().join(" ")
    }
}
