use proptest::prelude::*;
use proptest::test_runner::RngSeed;
use serde_json::{Value, json};

use super::panel::Panel;
use super::*;

fn synthesis(envelopes: &[Value]) -> Synthesis {
    let names: Vec<String> =
        envelopes.iter().map(|e| e["reviewer"].as_str().unwrap().into()).collect();
    let mut panel = Panel::new(&names).unwrap();
    panel
        .read(&Input {
            name: "test".into(),
            text: json!(envelopes).to_string(),
            is_incidental: false,
        })
        .unwrap();
    Reviews::new(panel.envelopes().unwrap(), None).synthesis()
}

fn envelope(number: usize, verdict: &str, confidence: &str, findings: Value) -> Value {
    json!({"reviewer": format!("r{number}"), "verdict": verdict, "confidence": confidence, "summary": "Read.", "findings": findings})
}

/// Every way to give each of five reviewers one of `words`.
fn combinations<'w>(words: &[&'w str]) -> Vec<Vec<&'w str>> {
    let combination = |number: usize| {
        (0..5).map(|place| words[number / words.len().pow(place) % words.len()]).collect()
    };
    (0..words.len().pow(5)).map(combination).collect()
}

#[test]
fn the_verdict_is_the_worst_and_far_verdicts_disagree() {
    let grades = ["SAFE", "CAUTION", "RISKY", "BLOCK"];
    for verdicts in combinations(&grades) {
        let envelopes: Vec<_> =
            (0..5).map(|n| envelope(n, verdicts[n], "HIGH", json!([]))).collect();
        let steps: Vec<usize> =
            verdicts.iter().map(|v| grades.iter().position(|g| g == v).unwrap()).collect();
        let result = synthesis(&envelopes);
        assert_eq!(result.verdict.word(), grades[*steps.iter().max().unwrap()]);
        for (number, step) in steps.iter().enumerate() {
            let is_named = result.disagreements.concat().contains(&format!("r{number}"));
            assert_eq!(
                is_named,
                steps.iter().any(|other| other.abs_diff(*step) >= 2),
                "{verdicts:?}"
            );
        }
    }
}

#[test]
fn confidence_falls_with_each_unsure_reviewer() {
    for levels in combinations(&["HIGH", "MEDIUM", "LOW"]) {
        let envelopes: Vec<_> = (0..5).map(|n| envelope(n, "SAFE", levels[n], json!([]))).collect();
        let unsure = levels.iter().filter(|level| **level == "LOW").count();
        assert_eq!(
            synthesis(&envelopes).confidence.word(),
            ["HIGH", "MEDIUM", "LOW"][unsure.min(2)]
        );
    }
}

fn is_merged(one: &Value, other: &Value) -> bool {
    let result = synthesis(&[
        envelope(0, "RISKY", "HIGH", json!([one])),
        envelope(1, "RISKY", "HIGH", json!([other])),
    ]);
    result.blocking_issues.len() + result.non_blocking_issues.len() == 1
}

#[test]
fn labelled_pairs_are_never_falsely_merged() {
    for line in include_str!("../../tests/eval/findings/traps.jsonl").lines() {
        let pair: Value = serde_json::from_str(line).unwrap();
        assert!(pair["same"] == true || !is_merged(&pair["a"], &pair["b"]), "{line}");
    }
}

#[test]
fn only_identical_findings_merge_by_themselves() {
    let finding = |summary, lines| json!({"severity": "MAJOR", "summary": summary, "evidence": {"plan_file": "a.md", "line_range": lines}});
    for (summary, lines, expected) in [
        ("the limit of  -1 is accepted", "3", true),
        ("The limit of -1 is accepted.", "9", false),
        ("The limit of 1 is accepted.", "3", false),
        ("A limit of -1 gets accepted.", "3", false),
    ] {
        assert_eq!(
            is_merged(&finding("The limit of -1 is accepted.", "2-4"), &finding(summary, lines)),
            expected,
            "{summary}"
        );
    }
}

fn findings() -> impl Strategy<Value = Vec<Value>> {
    let summaries = [
        "The import has no rollback step.",
        "No rollback step for the import",
        "This is unclear.",
        "Tokens are logged.",
    ];
    let finding = (0..4_usize, 0..3_usize, any::<bool>(), 1..4_u8).prop_map(move |(summary, severity, blocks, line)| {
        let severity = ["CRITICAL", "MAJOR", "MINOR"][severity];
        let evidence = json!({"plan_file": "plan.md", "line_range": line});
        json!({"severity": severity, "summary": summaries[summary], "blocks_emission": blocks, "evidence": evidence})
    });
    prop::collection::vec(finding, 0..5)
}

proptest! {
    #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), failure_persistence: None, cases: 128, ..ProptestConfig::default() })]

    #[test]
    fn order_does_not_matter(
        (given, shuffled) in prop::collection::vec(findings(), 1..5)
            .prop_map(|all| Vec::from_iter(all.into_iter().enumerate()))
            .prop_flat_map(|all| (Just(all.clone()), Just(all).prop_shuffle()))
    ) {
        let forward: Vec<_> = given.iter().map(|(n, findings)| envelope(*n, "RISKY", "LOW", json!(findings))).collect();
        let backward = |(n, findings): &(usize, Vec<Value>)| envelope(*n, "RISKY", "LOW", findings.iter().rev().cloned().collect());
        prop_assert_eq!(synthesis(&forward), synthesis(&shuffled.iter().map(backward).collect::<Vec<_>>()));
    }

    #[test]
    fn every_finding_comes_out_and_no_other(given in prop::collection::vec(findings(), 1..5)) {
        let envelopes: Vec<_> = given.iter().enumerate().map(|(n, findings)| envelope(n, "RISKY", "LOW", json!(findings))).collect();
        let result = synthesis(&envelopes);
        let mut put_in = std::collections::BTreeSet::new();
        for (n, findings) in given.iter().enumerate() {
            put_in.extend(findings.iter().map(|f| json!([format!("r{n}"), f["severity"], f["summary"], f["blocks_emission"], f["evidence"]["line_range"].to_string()]).to_string()));
        }
        let mut came_out = Vec::new();
        for issue in result.blocking_issues.iter().chain(&result.non_blocking_issues) {
            for f in &issue.findings {
                prop_assert!(issue.severity <= f.severity && issue.source_reviewers.contains(&f.reviewer));
                prop_assert!(issue.evidence.all().contains(&f.evidence[0]));
                prop_assert!(!f.is_blocking() || result.blocking_issues.contains(issue));
                came_out.push(json!([f.reviewer, f.severity, f.summary, f.blocks_emission, f.evidence[0].line_range]).to_string());
            }
        }
        came_out.sort();
        prop_assert_eq!(came_out, Vec::from_iter(put_in));
        prop_assert!(result.blocking_issues.is_sorted_by_key(|issue| issue.severity));
    }
}

#[test]
fn fuzzed_reviews_are_read_or_refused_with_a_cause() {
    crate::base::fuzz::run(&["reviews"], &[], |text| {
        let input = Input { name: "a.yaml".into(), text: text.into(), is_incidental: false };
        assert!(
            Panel::new(&[])
                .unwrap()
                .read(&input)
                .err()
                .is_none_or(|error| !error.message.is_empty())
        );
    });
}
