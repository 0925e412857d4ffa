//! Builds the prose of the combined result from the reviewers' own sentences, each attributed to its author.

use super::review::{Finding, Keyword, Review, Severity};
use crate::base::text;

pub const NOT_ASSESSED: &str = "not assessed";

#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Topic {
    Summary,
    Coherence,
    DeploymentRisk,
    MigrationCost,
    BlastRadius,
    BreakingChanges,
    Monitoring,
}

impl Keyword for Topic {
    const ALL: &[(Self, &str)] = &[
        (Self::Summary, "summary"),
        (Self::Coherence, "release coherence"),
        (Self::DeploymentRisk, "deployment risk"),
        (Self::MigrationCost, "migration cost"),
        (Self::BlastRadius, "blast radius"),
        (Self::BreakingChanges, "breaking changes"),
        (Self::Monitoring, "monitoring"),
    ];
}

impl Topic {
    /// The word prefixes, separated by `|`, that mark a sentence as being about this topic.
    fn cues(self) -> &'static str {
        match self {
            Self::Summary => "summary",
            Self::Coherence => {
                "coheren|incoheren|contradict|inconsisten|phases|out of order|earlier phase|later phase"
            }
            Self::DeploymentRisk => {
                "deploy|redeploy|rollout|roll out|rollback|roll back|rolled back|downtime|outage|irreversib|ship |shipping |data loss|cutover"
            }
            Self::MigrationCost => {
                "migrat|backfill|existing user|existing client|existing customer|must upgrade|must update"
            }
            Self::BlastRadius => {
                "blast radius|worst case|all users|all tenants|all customers|all clients|every user|every tenant|every customer|every client|system wide|site wide"
            }
            Self::BreakingChanges => "breaking|backward|incompatib|breaks existing|break existing",
            Self::Monitoring => {
                "monitor|watch|alert|alarm|dashboard|metric|observab|after deploy|after ship|in staging"
            }
        }
    }

    fn is_raised_in(self, sentence: &str) -> bool {
        let words =
            format!(" {} ", sentence.to_lowercase().replace(|c: char| !c.is_alphanumeric(), " "));
        self.cues().split('|').any(|cue| words.contains(&format!(" {cue}")))
    }

    /// Whether a finding belongs to this topic regardless of its wording. Otherwise one reviewer's reassuring
    /// sentence could be shown without another reviewer's severe finding.
    fn is_concerned_with(self, finding: &Finding) -> bool {
        let category = finding.category.as_deref();
        match self {
            Self::Coherence => category == Some("coherence"),
            Self::DeploymentRisk => {
                finding.severity == Severity::Critical
                    || (finding.is_blocking() && category == Some("security"))
            }
            _ => false,
        }
    }

    /// What reviewers wrote about this topic: findings by severity, and then the reviewers' summaries.
    pub fn remarks(self, envelopes: &[Review]) -> Vec<String> {
        let raising = |text: &str| -> Vec<String> {
            let sentences =
                text::sentences(text).into_iter().map(|range| text::one_line(&text[range]));
            sentences.filter(|sentence| self.is_raised_in(sentence)).collect()
        };
        let mut findings: Vec<&Finding> =
            envelopes.iter().flat_map(|envelope| &envelope.findings).collect();
        findings.sort();
        let mut remarks = Vec::new();
        for finding in findings {
            let author = format!("{} ({})", finding.reviewer, finding.id);
            let suggested = raising(finding.suggestion.as_deref().unwrap_or_default());
            if self.is_concerned_with(finding) || self.is_raised_in(&finding.summary) {
                remarks.push(attributed(&author, &finding.summary));
            }
            remarks.extend(
                suggested
                    .iter()
                    .map(|sentence| attributed(&format!("{author} suggests"), sentence)),
            );
        }
        for Review { reviewer, summary, .. } in envelopes {
            remarks.extend(raising(summary).iter().map(|sentence| attributed(reviewer, sentence)));
        }
        remarks
    }
}

pub fn attributed(author: &str, words: &str) -> String {
    format!("{author}: “{}”", text::one_line(words))
}
