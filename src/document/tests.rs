//! Records as teams write them.

use super::*;

fn record(text: &str) -> Document {
    Document::parse(text, Genre::Adr).unwrap()
}

fn role_of(document: &Document, opening: &str) -> Role {
    document.passages.iter().find(|passage| passage.quote.starts_with(opening)).unwrap().role
}

#[test]
fn a_status_is_found_wherever_it_is_written() {
    let forms = [
        "---\nstatus: \"{}\"\n---\n# Title\n",
        "# Title\n\n## Status\n\n{}\n",
        "# Title\n\n* Status: {}\n* Date: 2024-01-01\n",
        "# Title\n\n**Status:** {}\n",
        "Title\n=====\n\nSTATUS: {}\n",
        "# Title\n\n| Status | {} |\n|---|---|\n",
    ];
    let statuses = [
        ("✅ Accepted", Standing::InForce),
        ("APPROVED", Standing::InForce),
        ("🤔 proposed", Standing::Void),
        ("Draft", Standing::Void),
        ("superseded by ADR-0007", Standing::Void),
        ("accepted; supersedes ADR-0001", Standing::InForce),
        ("Partly superseded", Standing::Doubtful),
    ];
    for form in forms {
        for (status, standing) in statuses {
            let text = form.replace("{}", status) + "\n## Decision\n\nUse it.\n";
            assert_eq!(record(&text).status.standing, standing, "{text}");
        }
    }
    assert_eq!(
        record("# Title\n\n## Decision\n\nThe draft status is rejected by the API.\n")
            .status
            .standing,
        Standing::InForce
    );
}

#[test]
fn a_field_ends_a_record_only_if_it_is_filled_in() {
    let table =
        |rows: &str| format!("|Field|Value|\n|--|--|\n|Created|Proposed (2024-01-05)|\n{rows}");
    for (header, standing) in [
        (table("|Changed|Accepted (2024-01-06)|\n|Superseded||\n"), Standing::InForce),
        (table("|Changed|Accepted|\n| Superseded by | - |\n"), Standing::InForce),
        (table("|Changed|Accepted|\n|Superseded|0007|\n"), Standing::Void),
        (table("|Changed||\n|Superseded||\n"), Standing::Void),
        ("---\ndraft: false\ndeprecated: no\n---\n".to_owned(), Standing::InForce),
        ("---\ndraft: true\n---\n".to_owned(), Standing::Void),
        ("**Superseded:** n/a\n".to_owned(), Standing::InForce),
        ("**Superseded:**\nsee the next record\n".to_owned(), Standing::Void),
    ] {
        let text = header + "\n# Title\n\n## Decision\n\nUse it.\n";
        assert_eq!(record(&text).status.standing, standing, "{text}");
    }
}

#[test]
fn only_the_outcome_of_a_madr_record_states_a_position() {
    let document = record(
        "# Queue\n\n## Context and Problem Statement\n\nWe need one.\n\n## Considered Options\n\n* Kafka\n\n\
         ## Decision Outcome\n\nChosen option: \"NATS\".\n\n```\nnats up\n```\n\n### Calls are queued, not rejected\n\nThey wait.\n\n\
         ### Consequences\n\n* Good, because small.\n\n## Pros and Cons of the Options\n\n### Kafka\n\nWe will run brokers.\n",
    );
    let roles = ["We need", "Kafka", "Chosen", "```", "They wait", "Good", "We will"]
        .map(|opening| role_of(&document, opening));
    assert_eq!(
        roles,
        [
            Role::Context,
            Role::Option,
            Role::Decision,
            Role::Example,
            Role::Decision,
            Role::Detail,
            Role::Option
        ]
    );
}

#[test]
fn a_passage_keeps_its_headings_lead_in_and_lines() {
    let text = "# Guide\n\n## Web\n\nNever:\n\n- use inline\n  styles\n\n| Job | Tool |\n|---|---|\n| Lint | Biome |\n";
    let passages = Document::parse(text, Genre::Guide).unwrap().passages;
    let item = passages.iter().find(|passage| passage.quote.starts_with("use inline")).unwrap();
    assert_eq!(
        (item.headings.join(">").as_str(), item.lead_in.as_deref(), item.lines),
        ("Guide>Web", Some("Never:"), [7, 8])
    );
    let row = passages.last().unwrap();
    assert!(row.is_table_row && row.lead_in.as_ref().is_some_and(|header| header.contains("Tool")));
    assert!(passages.iter().all(|passage| text[passage.offset..].starts_with(&passage.quote)));
}

#[test]
fn a_scenario_is_one_passage_and_a_specs_purpose_is_context() {
    let text = "# Cart\n\n## Purpose\n\nCarts SHALL be nice.\n\n### Requirement: Expiry\n\nCarts SHALL expire.\n\n\
                #### Scenario: Idle\n\n- **WHEN** a day passes\n- **THEN** the cart is emptied\n";
    let spec = Document::parse(text, Genre::Spec).unwrap();
    assert_eq!(
        [role_of(&spec, "Carts SHALL be"), role_of(&spec, "Carts SHALL expire")],
        [Role::Context, Role::Decision]
    );
    assert_eq!(spec.passages.last().unwrap().lines, [13, 14]);
}

#[test]
fn a_table_of_contents_states_no_position() {
    let text = "# Style\n\n- [Tabs indent code](#tabs)\n- [Black](https://example.com) formats (all) code\n";
    let guide = Document::parse(text, Genre::Guide).unwrap();
    assert_eq!(
        [role_of(&guide, "[Tabs"), role_of(&guide, "[Black")],
        [Role::Context, Role::Decision]
    );
}

#[test]
fn a_comment_is_no_passage_and_an_endless_line_is_cut() {
    let text = format!("<!-- Use MySQL. -->\n\n{}", "日本語".repeat(2000));
    let passages = Document::parse(&text, Genre::Guide).unwrap().passages;
    assert!(
        passages.len() > 1
            && passages.iter().all(
                |passage| passage.quote.len() <= HARD_BYTES && !passage.quote.contains("MySQL")
            )
    );
}
