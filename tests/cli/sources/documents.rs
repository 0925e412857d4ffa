//! Committed documents as sources: what is found, what binds, and what states no position.

use serde_json::json;

use crate::harness::*;

const DATABASE: &str = "'Which database do we use?' -o PostgreSQL -o MySQL";

fn choosing(name: &str, status: &str) -> String {
    adr("Database", status, &format!("We will use {name} as our database."))
}

#[test]
fn every_citation_form_is_found_with_no_set_up_and_resolves() {
    let repo = Repo::without_store();
    repo.commit(&[(".adr-dir", "notes/log\n")]);
    let forms = [
        ("docs/adr/0001-one.md", "adr/0001-one"),
        ("notes/log/0002-two.md", "adr/0002-two"),
        ("a/decisions/0003-same.md", "adr/a/decisions/0003-same"),
        ("b/decisions/0003-same.md", "adr/b/decisions/0003-same"),
        ("verified/login/spec.md", "verified/login"),
        ("openspec/specs/search/spec.md", "verified/search"),
        (".shipd/epics/reviews/epic.md", "epic/reviews"),
        ("docs/research/images.md", "research/images"),
        ("CONTRIBUTING.md", "doc/CONTRIBUTING.md"),
    ];
    for (number, (path, _)) in forms.iter().enumerate() {
        repo.write(path, format!("# Title\n\n## Decision\n\nWe will use marker{number}x.\n"));
    }
    repo.commit(&[]);
    for (number, (path, citation)) in forms.into_iter().enumerate() {
        let passage = &repo.json(&format!("lookup marker{number}x"))["passages"][0];
        assert_eq!(
            (&passage["citation"], &passage["path"], &passage["lines"]),
            (&json!(citation), &json!(path), &json!([5, 5]))
        );
        assert_has(&repo.ok(&format!("show {citation}")), &format!("marker{number}x"));
    }
    repo.run("show adr/0003-same").exits(1).complains("use adr/a/decisions/0003-same");
    repo.run("show adr/0009-none").exits(1).complains("status --sources");
}

#[test]
fn records_that_are_not_in_force_are_ignored_and_status_says_why() {
    let repo = Repo::without_store();
    repo.commit(&[
        ("adr/0001-a.md", &choosing("MySQL", "Accepted")),
        ("adr/0002-b.md", &choosing("MySQL", "❌ REJECTED")),
        ("adr/0003-c.md", &choosing("MySQL", "Proposed")),
        (
            "adr/0004-d.md",
            &choosing("PostgreSQL", "Accepted\n\nSupersedes [1. Database](0001-a.md)"),
        ),
        ("adr/template.md", &choosing("MySQL", "Accepted")),
    ]);
    assert_eq!(repo.verdict(DATABASE)["cited"], json!(["adr/0004-d"]));
    let run = repo
        .run("status --sources")
        .prints("ignored  adr/0001-a (adr/0001-a.md): adr/0004-d supersedes it");
    run.prints("REJECTED").prints("Proposed").prints("it is a template");
}

#[test]
fn only_the_default_branch_binds_and_uncommitted_edits_are_nothing() {
    let repo = Repo::without_store().clone_as("clone", "");
    repo.git("switch -q -c topic");
    repo.write("AGENTS.md", "Use MySQL as the database.\n");
    assert_eq!(repo.position(DATABASE), None);
    repo.commit(&[]);
    assert_eq!(repo.verdict(DATABASE)["authority"], "advisory");

    repo.beside("project").commit(&[("adr/0001-a.md", &choosing("PostgreSQL", "Accepted"))]);
    repo.git("fetch -q");
    let verdict = repo.verdict(DATABASE);
    assert_eq!(
        (&verdict["option"], &verdict["authority"]),
        (&json!("PostgreSQL"), &json!("binding"))
    );
    repo.git("config oracle.artifactRev HEAD");
    assert_eq!(repo.verdict(DATABASE)["option"], "MySQL");
}

#[test]
fn a_nested_guide_applies_to_its_own_folder() {
    let repo = Repo::without_store();
    repo.commit(&[
        ("AGENTS.md", "Use PostgreSQL as the database.\n"),
        ("legacy/AGENTS.md", "Use MySQL as the database.\n"),
    ]);
    for (flags, option) in
        [("", "PostgreSQL"), ("--path web/a.rs", "PostgreSQL"), ("--path legacy/a.rs", "MySQL")]
    {
        assert_eq!(repo.verdict(&format!("{DATABASE} {flags}"))["option"], option, "{flags}");
    }
    assert_eq!(
        repo.beside("project/legacy").verdict(&format!("{DATABASE} --path a.rs"))["option"],
        "MySQL"
    );
}

#[test]
fn sources_that_disagree_are_a_conflict_which_one_answer_settles() {
    let repo = Repo::new();
    repo.commit(&[
        ("adr/0001-a.md", &choosing("MySQL", "Accepted")),
        ("adr/0002-b.md", &choosing("PostgreSQL", "Accepted")),
    ]);
    let run =
        repo.run(&format!("ask {DATABASE}")).prints("INSUFFICIENT").prints("Queued: q-database");
    run.prints("Conflict: adr/0001-a — \"We will use MySQL").prints("Conflict: adr/0002-b");
    assert_eq!(column(&repo.json("pending"), "kind"), ["conflict"]);
    repo.run("answer database PostgreSQL").prints("Overrules: adr/0001-a");
    assert_eq!(repo.verdict(DATABASE)["option"], "PostgreSQL");
}

#[test]
fn files_as_editors_save_them_give_the_same_verdict() {
    let text = "Database\n========\n\nStatus: accepted\n\nDecision\n--------\n\nWe will use PostgreSQL\nas our database.\n";
    let utf16 = |bytes: fn(u16) -> [u8; 2]| {
        format!("\u{feff}{text}").encode_utf16().flat_map(bytes).collect::<Vec<u8>>()
    };
    let variants = [
        text.replace('\n', "\r\n").into_bytes(),
        text.replace('\n', "\r").into_bytes(),
        format!("\u{feff}{}", text.trim_end()).into_bytes(),
        utf16(u16::to_le_bytes),
        utf16(u16::to_be_bytes),
    ];
    let repo = Repo::without_store();
    for bytes in variants {
        repo.write("Docs/ADR/0001-a.MD", bytes);
        repo.commit(&[]);
        let verdict = repo.verdict(DATABASE);
        assert_eq!(
            (&verdict["position"], &verdict["evidence"][0]["lines"]),
            (&json!("We will use PostgreSQL as our database."), &json!([9, 10]))
        );
    }
}

#[test]
fn the_shortlist_is_bounded_and_each_passage_can_be_read_by_itself() {
    let repo = Repo::without_store();
    let decision = format!("Caches must:\n\n- expire {}\n", "in good time and ".repeat(60));
    for number in 1..=20 {
        repo.write(&format!("adr/{number:04}-cache.md"), format!("# Cache {number}\n\nDate: 2024-05-01\n\nStatus: Accepted\n\n## Decision\n\n{decision}"));
    }
    repo.commit(&[]);
    let passages = repo.json("lookup 'When do caches expire?'")["passages"].clone();
    let quotes = column(&passages, "quote");
    assert!(
        (1..=8).contains(&quotes.len()) && repo.ok("lookup 'When do caches expire?'").len() < 5_000
    );
    let item = &passages[0];
    assert!(quotes[0].starts_with("Caches must:\n\n- expire in good time"), "{item}");
    assert_eq!(
        (&item["status"], &item["date"], &item["headings"][1]),
        (&json!("Accepted"), &json!("2024-05-01"), &json!("Decision"))
    );
}

#[test]
fn the_built_in_reader_leaves_a_sentence_alone_if_its_document_goes_on_to_narrow_it() {
    let plain = adr("Transport", "Accepted", RABBIT);
    for (record, is_answered) in [
        (plain.clone(), true),
        (plain.replace("Accepted", "Accepted for the prototype only"), false),
        (format!("{plain}\n## Update\n\nThat did not last.\n"), false),
        (plain.replace(RABBIT, &format!("On Windows:\n\n{RABBIT}")), false),
        (plain.replace(RABBIT, &format!("### In an outage\n\n{RABBIT}")), false),
    ] {
        let repo = Repo::without_store();
        repo.commit(&[("adr/0001-a.md", &record)]);
        assert_eq!(repo.position(BROKER).is_some(), is_answered, "{record}");
    }
}
