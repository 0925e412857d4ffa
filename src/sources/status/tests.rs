//! Statuses as teams write them.

use Meaning::*;

use super::meaning::Meaning;
use super::*;
use crate::sources::formats;

fn of(path: &str, text: &str) -> Meaning {
    let tree = formats::parse(path, text).unwrap();
    let reader = Interpreter::USUAL;
    Status::of_record(&Part::whole(text, &tree), "", reader).meaning
}

/// Reports every case that is wrong, and not only the first.
fn assert_all(cases: impl IntoIterator<Item = (&'static str, String, Meaning)>) {
    let wrong = cases.into_iter().filter_map(|(path, text, expected)| {
        let found = of(path, &text);
        (found != expected).then(|| format!("{text:?} is {found:?}, not {expected:?}"))
    });
    let wrong: Vec<String> = wrong.collect();
    assert!(wrong.is_empty(), "{}", wrong.join("\n"));
}

#[test]
fn a_status_is_found_wherever_it_is_declared() {
    let forms = [
        ("a.md", "---\nstatus: {} # proposed | accepted | rejected\n---\n# Title\n"),
        ("a.md", "+++\nstatus = \"{}\"\n+++\n# Title\n"),
        ("a.adoc", "= Title\n:status: {}\n\n* Status: {status}\n"),
        ("a.adoc", "= Title\n:adr-state: {}\n\n== Status\n\n{adr-state}\n"),
        ("a.md", "# Title\n\n## Status\n\n{}\n"),
        ("a.md", "# Title\n\n## 2. Status\n\n**{}**\n"),
        ("a.md", "# Title\n\n## Status: {}\n"),
        ("a.md", "# Title\n\n## Statut\n\n2024-03-01 {}\n"),
        ("a.md", "# Title\n\n## 상태\n\n{}\n"),
        ("a.md", "# Title\n\n## Status\n\n- [ ] Draft\n- [x] {}\n- [ ] Deprecated\n"),
        ("a.md", "# Title\n\n## Decision\n\nUse it.\n\n## Status\n\n{}\n"),
        ("a.md", "# Title\n\n## Decision\n\nUse it.\n\nStatus: {}\n"),
        ("a.md", "# Title\n\n* Status: {}\n* Date: 2024-01-01\n"),
        ("a.md", "# Title\n\n- Status:\n  - {}\n"),
        ("a.md", "# Title\n\n> **Status:** {}\n"),
        ("a.md", "# Title\n\n**Status**\n\n{}\n"),
        ("a.md", "# Title\n\nStatus\n: {}\n"),
        ("a.md", "---\ntitle: Title\n---\n## Queues\n\n- Status: {}\n\n## Decision\n"),
        ("a.md", "# Records\n\n## ADR 7: Queues\n\n- Status: {}\n\n## Decision\n"),
        ("a.md", "---\nstage: {}\n---\n# Title\n"),
        ("a.md", "# Title\n\n【ステータス】{}\n"),
        ("a.md", "# Title\n\n<dl><dt>Status</dt><dd>{}</dd></dl>\n"),
        ("a.mdx", "# Title\n\n<Badge status=\"{}\" />\n"),
        ("a.md", "# Title\n\n**Date**: 2024-01-02 | **Status**: {} | **Owner**: Ops\n"),
        ("a.md", "# Title\n\n```\nDate: 2024-01-02\nStatus: {}\n```\n"),
        ("a.md", "Title\n=====\n\nSTATUS: {}\n"),
        ("a.md", "# Title\n\n| Status | {} |\n|---|---|\n"),
        ("a.md", "# Title\n\n| Status | {} |\n|---|---|\n| Date | May |\n"),
        ("a.md", "# Title\n\n| | |\n|---|---|\n| Status | {} |\n| Tickets | TBD |\n"),
        ("a.md", "# Title\n\n| Date | Status | Owner |\n|---|---|---|\n| May | {} | Ops |\n"),
        ("a.md", "# Title\n\n<table><tr><th>Status</th><td>{}</td></tr></table>\n"),
        ("a.rst", "Title\n#####\n\n:Author: Ops\n:Status: {}\n"),
        ("a.rst", "PEP: 1\nAuthor: Ops,\n  Dev\nStatus: {}\n\nAbstract\n========\n"),
        ("a.rst", "Title\n#####\n\nStatus\n^^^^^^\n\n{}\n"),
        ("a.rst", "Title\n#####\n\nStatus\n    {}\n"),
        ("a.rst", "Title\n#####\n\n.. list-table::\n\n   * - Status\n     - {}\n"),
        ("a.adoc", "= Title\n:adr_status: {}\n"),
        ("a.adoc", "= Title\n\nStatus:: {}\n"),
        ("a.adoc", "= Title\n\n[cols=\"1h,1\"]\n|===\n| Status\n| {}\n|===\n"),
        ("a.adoc", "= Title\n\n== Context\n\nText.\n\n== Status\n\n{}\n"),
    ];
    let values = [
        ("✅ Accepted", InForce),
        ("REJECTED", Rejected),
        ("Under Review", Open),
        ("Marinating", Unknown),
    ];
    assert_all(forms.into_iter().flat_map(|(path, form)| {
        values.map(|(value, meaning)| (path, form.replace("{}", value), meaning))
    }));
}

#[test]
fn a_value_means_what_it_opens_with_and_only_a_clean_acceptance_is_in_force() {
    let values: [(Meaning, &[&str]); 8] = [
        (
            InForce,
            &[
                "Approved by the board on 3 May 2024",
                "accepted; supersedes ADR-0001",
                "Accepted.\n\nNot implemented yet.",
                "Accepted (pending implementation)",
                "Partially implemented",
                "Implemented (Swift 5.5)",
                "Draft → Accepted",
                "Proposed 2024-01-05\n\nAccepted 2024-02-01",
                "Accepted 2024-02-01\n\nProposed 2024-01-05",
                "~~Proposed~~ Accepted",
                "Accepted. The first draft was rejected, and the hook was retired as well.",
                "Accepted\n\nSupersedes [3. Draft rejected orders](0003-x.md)",
                "Akzeptiert, ersetzt ADR-0001",
                "Acceptée",
                "Aceptado",
                "Принято",
                "已接受",
                "承認済み",
                "승인됨",
                "已接受，取代 ADR-0001",
                "![](https://badges.invalid/badge/status-accepted-green)",
            ],
        ),
        (
            Amended,
            &[
                "Accepted\n\nAmended by ADR-0004, and the first wording is\nsuperseded for one layer.",
                "amended-in-part by [7](0007.md)",
            ],
        ),
        (
            PartlySuperseded,
            &[
                "Partly superseded by ADR-0007",
                "Superseded by 7 (in part)",
                "Accepted; superseded by 7 for mobile",
                "Teilweise ersetzt durch ADR-7",
            ],
        ),
        (
            Superseded,
            &[
                "Superseded by [7. Partial indexes](0007-x.md)",
                "Accepted\n\nSuperseded by ADR-0007",
                "Accepted, later deprecated",
                "Accepted\n\n**Update 2024:** this decision has been reversed.",
                "Ersetzt durch ADR-0002",
                "Remplacé par ADR-0002",
                "已被 ADR-0002 取代",
                "廃止",
                "This ADR has been superseded by 7",
            ],
        ),
        (
            Rejected,
            &[
                "Withdrawn",
                "Abgelehnt",
                "已拒绝",
                "却下",
                "不採用",
                "거부됨",
                "Accepted → Rejected",
                "[![Badge](https://badges.invalid/badge/ADR/rejected/red/)](README.md)",
            ],
        ),
        (
            Open,
            &[
                "PROPOSED Partially Implemented",
                "Draft, implemented",
                "Work in progress",
                "In progress",
                "Not accepted",
                "Not yet approved",
                "To be accepted",
                "Active review",
                "Final comment period",
                "Ready for review",
                "{proposed | rejected | accepted}",
                "未承認",
                "待批准",
                "Proposed (March 2024)",
            ],
        ),
        (
            Unknown,
            &[
                "Accepted in principle",
                "Accepted, but only just",
                "~~Accepted~~",
                "",
                "- [ ] Accepted",
                "Conditionally approved",
                "Accepted?",
                "Approved, pending legal sign-off",
                "Final answer soon",
                "❌",
                "承認待ち",
                "Samþykkt",
            ],
        ),
        (
            Contradictory,
            &[
                "Accepted / Rejected",
                "Accepted (no longer in force)",
                "Accepted\n\nThis decision no longer applies.",
                "Proposed\n\nAccepted",
            ],
        ),
    ];
    assert_all(values.into_iter().flat_map(|(meaning, values)| {
        values
            .iter()
            .map(move |value| ("a.md", format!("# Title\n\n## Status\n\n{value}\n"), meaning))
    }));
}

#[test]
fn nothing_else_in_a_document_changes_its_status() {
    let others = [
        "- [Summary](#summary)\n- [Proposal](#proposal)\n- [Rejected](#rejected)",
        "Proposal\n--------\n\nText.",
        "| Reviewed | Draft |\n|---|---|\n| Tickets | TBD |",
        "Superseded by: n/a\n\nBuild status: rejected",
        "## Related\n\n| ADR | Status |\n|---|---|\n| 2 | Rejected |",
        "## Rejected ideas\n\nThis proposal was rejected because it is slow.",
        "## Options\n\n### Polling\n\nStatus: Rejected\n\n#### Status\n\nRejected",
        "## Decision\n\nThe draft status is rejected by the API.\n\n```\nstatus: draft\n```",
        "## Context\n\n### Current status: no queue\n\nIf this decision is superseded by another, say so.",
    ];
    assert_all(
        others.map(|other| ("a.md", format!("# Title\n\nStatus: Accepted\n\n{other}\n"), InForce)),
    );
}

#[test]
fn a_notice_ends_a_record_with_no_status_and_casts_doubt_on_one_that_says_accepted() {
    let notices = [
        "# Title\n\n> **Warning:** superseded by [7](0007-x.md)\n",
        "# [DEPRECATED] Title\n",
        "# Title\n\n> [!NOTE]\n> This RFC has been discontinued, because it was slow.\n",
        "# Title\n\n## Summary\n\n> This RFC has been discontinued, because it was slow.\n",
        "# Title\n\n## Summary\n\n*Note:* this RFC has been superseded by RFC 7.\n",
    ];
    assert_all(notices.into_iter().flat_map(|notice| {
        [
            ("a.md", notice.to_owned(), Superseded),
            ("a.md", format!("---\nstatus: accepted\n---\n{notice}"), Contradictory),
        ]
    }));
}

#[test]
fn a_field_ends_a_record_only_if_it_is_filled_in() {
    let table =
        |rows: &str| format!("|Field|Value|\n|--|--|\n|Created|Proposed (2024-01-05)|\n{rows}");
    let headers = [
        (table("|Changed|Accepted (2024-01-06)|\n|Superseded||\n"), InForce),
        (table("|Changed|Accepted|\n| Superseded by | - |\n"), InForce),
        (table("|Changed|Accepted|\n|Superseded|0007|\n"), Superseded),
        (table("|Changed||\n|Superseded||\n"), Open),
        ("---\ndraft: false\ndeprecated: no\nsuperseded_by: null\n---\n".to_owned(), Unstated),
        ("---\nstatus: accepted\nsuperseded-by: ADR-7\n---\n".to_owned(), Superseded),
        ("---\ndraft: true\n---\n".to_owned(), Open),
        ("**Superseded:** n/a\n".to_owned(), Unstated),
        ("**Superseded:**\nsee the next record\n".to_owned(), Superseded),
    ];
    assert_all(headers.map(|(header, meaning)| {
        ("a.md", header + "\n# Title\n\n## Decision\n\nUse it.\n", meaning)
    }));
}

#[test]
fn a_status_in_an_unknown_language_is_not_taken_for_none() {
    assert_eq!(
        of("a.md", "# Foleni\n\n## Hali\n\nImekataliwa\n\n## Uamuzi\n\nTunatumia NATS.\n"),
        Unknown
    );
}

#[test]
fn a_short_first_section_is_no_status() {
    for (first, rest) in [
        ("## Overview\n\nWhy locks fail.", "## Plan\n\nOne lock a row."),
        ("## Owner\n\nPlatform team", "## Plan\n\nThe rows are locked one at a time."),
        ("## Muhtasari\n\nKwa nini foleni.", "## Uamuzi\n\nTunatumia NATS."),
    ] {
        assert_eq!(of("a.md", &format!("# Locks\n\n{first}\n\n{rest}\n")), Unstated, "{first}");
    }
}

#[test]
fn a_teams_own_words_prevail() {
    let team = TeamWords {
        accepted: vec!["Provisional".into(), "🟢".into()],
        dead: vec!["on ice".into()],
    };
    let reader = Interpreter { team: &team, plans_work: false };
    let meanings =
        ["provisional (2024-01-05)", "On Ice", "Provisional; superseded by 7", "ice", "🟢"];
    assert_eq!(
        meanings.map(|value| reader.meaning(value)),
        [InForce, Rejected, Superseded, Unknown, InForce]
    );
}
