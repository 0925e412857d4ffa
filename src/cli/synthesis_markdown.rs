//! Renders a plan's verdict as a Markdown comment for its pull request.

use crate::base::text::{markdown, secrets};
use crate::reviews::Clarification;
use crate::reviews::{Evidence, Issue, Keyword, NOT_ASSESSED, Synthesis};

pub fn lines(synthesis: &Synthesis) -> Vec<String> {
    let Synthesis { verdict, confidence, .. } = synthesis;
    let mut lines = vec![
        format!("## Plan review: {} ({} confidence)", verdict.word(), confidence.word()),
        String::new(),
        literal(&synthesis.summary),
    ];
    let mut section = |title: &str, body: Vec<String>| {
        if !body.is_empty() {
            lines.extend(
                [String::new(), format!("### {title}"), String::new()].into_iter().chain(body),
            );
        }
    };
    section("Blocking issues", synthesis.blocking_issues.iter().flat_map(issue_lines).collect());
    section("Other findings", synthesis.non_blocking_issues.iter().flat_map(issue_lines).collect());
    let same_place =
        |ids: &Vec<String>| format!("- If these are one problem, pass `--merge {}`", ids.join(","));
    section("At the same place", synthesis.same_place.iter().map(same_place).collect());
    section("Questions", synthesis.clarifying_questions.iter().map(question_line).collect());
    section(
        "Disagreements",
        synthesis
            .disagreements
            .iter()
            .map(|line| format!("- Far apart: {}", literal(line)))
            .collect(),
    );
    let topics = [
        ("Release coherence", synthesis.release_coherence.clone()),
        ("Deployment risk", synthesis.deployment_risk.clone()),
        ("Migration cost", synthesis.migration_cost.clone()),
        ("Blast radius", synthesis.blast_radius.clone()),
        ("Breaking changes", synthesis.breaking_changes.join(" ")),
        ("Monitoring", synthesis.monitoring_recommendations.join(" ")),
    ];
    let topic = |(title, text): (&str, String)| match &*text {
        NOT_ASSESSED => format!(
            "- **{title}:** {NOT_ASSESSED}; no reviewer's words were found on it, so it is unknown"
        ),
        _ => format!("- **{title}:** {}", literal(&text)),
    };
    let wording = synthesis.model.as_ref().map(|model| format!("- Worded by {}", literal(model)));
    section("Assessment", topics.into_iter().map(topic).chain(wording).collect());
    let reviews = synthesis.reviews.iter().map(|review| {
        let name = literal(&review.reviewer);
        let summary = literal(&review.summary);
        format!(
            "- **{}** from {name} ({} confidence): {summary}",
            review.verdict.word(),
            review.confidence.word()
        )
    });
    section("Reviews", reviews.collect());
    lines
}

fn question_line(
    Clarification { question, reviewers, answer, cited, queued }: &Clarification,
) -> String {
    let state = match (answer.as_ref().zip(cited.as_ref()), queued) {
        (Some((answer, cited)), _) => {
            format!("“{}”, by {}", literal(answer), markdown::code(cited))
        }
        (None, Some(name)) => format!("queued as {}", markdown::code(name)),
        (None, None) => "open".to_owned(),
    };
    format!("- From {}: {} ({state})", literal(&reviewers.join(", ")), literal(question))
}

fn issue_lines(issue: &Issue) -> Vec<String> {
    let Issue { severity, source_reviewers, summary, id, .. } = issue;
    let mut details = Vec::new();
    for finding in &issue.findings {
        let reviewer = literal(&finding.reviewer);
        let is_reworded = finding.summary != *summary;
        details
            .extend(is_reworded.then(|| format!("From {reviewer}: {}", literal(&finding.summary))));
        details.extend(
            finding
                .suggestion
                .iter()
                .map(|text| format!("Suggested by {reviewer}: {}", literal(text))),
        );
    }
    details.extend(issue.evidence.all().iter().map(evidence_line));
    details.extend(issue.waiver.iter().map(|waiver| {
        format!("**Waived** by {}: “{}”", markdown::code(&waiver.citation), literal(&waiver.quote))
    }));
    let title = format!(
        "- **{}** `{id}` ({}): {}",
        severity.word(),
        literal(&source_reviewers.join(", ")),
        literal(summary)
    );
    std::iter::once(title).chain(details.into_iter().map(|line| format!("  - {line}"))).collect()
}

fn evidence_line(Evidence { plan_file, line_range, excerpt, problem, .. }: &Evidence) -> String {
    let parts = [
        plan_file.as_deref().map(markdown::code),
        line_range.as_ref().map(|range| format!("lines {}", literal(range))),
        excerpt.as_ref().map(|excerpt| format!("“{}”", literal(excerpt))),
        problem.as_ref().map(|problem| format!("**not verified:** {problem}")),
    ];
    format!("Evidence: {}", parts.into_iter().flatten().collect::<Vec<_>>().join(", "))
}

/// Masks credentials: a security reviewer may quote one that it found, and the comment is public.
fn literal(text: &str) -> String {
    markdown::literal(&secrets::mask(text))
}
