//! The stores in `testrepos/`, and this project's own decisions.

use serde_json::{Value, json};

use crate::harness::*;

#[test]
fn the_three_example_verdicts_line_for_line() {
    let repo = Repo::from_fixture("examples");
    let decided = "Decided: 2026-12-25 Test User <t@example.invalid>\n";
    let position =
        "Every store event appends one dated line to log.md; entries are never rewritten in place.";
    assert_eq!(
        repo.ok("ask 'How does the store record its events?'"),
        format!(
            "ANSWER\n{position}\nCited: [[logging-conventions]]\nCited: verified/shipd-wiki\nEvidence: [[logging-conventions]] — \"{position}\"\n{decided}"
        )
    );
    assert_eq!(
        repo.ok("ask 'How should a change branch be merged?'").split("Decided: ").next().unwrap(),
        "ANSWER\nalways squash-merge with imperative one-line subjects\nAuthority: advisory\nCited: queue q-merge-style\n\
         Evidence: queue q-merge-style — \"advisory: always squash-merge with imperative one-line subjects\"\n"
    );
    let question = "Which retention window should the queue enforce for answered entries?";
    let options = "-o 'keep forever' -o 'prune after 90 days' -o 'prune after one release'";
    let printed = repo.ok(&format!(
        "ask '{question}' {options} -r 'prune after one release' --slug answered-queue-retention"
    ));
    assert_eq!(
        printed.split("Related: ").next().unwrap(),
        format!(
            "INSUFFICIENT\nQuestion: {question}\nOptions: keep forever | prune after 90 days | prune after one release\n\
             Recommendation: prune after one release\nQueued: q-answered-queue-retention\n"
        )
    );
    assert_has(&repo.stored("queue/answered-queue-retention.md"), "\n- Answer: pending");
}

/// `testrepos/format-1/` is as a release wrote it. It must never be regenerated.
#[test]
fn a_store_of_format_1_opens_whole() {
    let repo = Repo::from_fixture("format-1");
    let status = repo.json("status");
    assert_eq!([&status["problems"], &status["conflicts"], &status["stale"]], [&json!([]); 3]);
    assert_eq!(
        column(&repo.json("list"), "citation"),
        [
            "[[headings]]",
            "[[indentation]]",
            "[[retention]]",
            "queue q-merging",
            "doc/AGENTS.md",
            "adr/0001-font"
        ]
    );
    assert_eq!(repo.pending(), ["q-port", "q-typeface"]);
    assert_eq!(repo.json("pending")[1]["suggestions"][0]["citation"], "adr/0001-font");
    assert_eq!(repo.json("config sources"), json!(["handbook/*.md"]));
    for (question, position) in [
        (RETENTION, Some("90 days")),
        ("'How long should audit logs be stored?'", None),
        ("'How should branches be merged?'", Some("pending\n- Answer: on a second line")),
        ("'What do we use for indentation?' --path web/a.ts", Some("spaces")),
        ("'Which queue do we use?'", None),
        ("'Which font do we use?'", None),
    ] {
        assert_eq!(repo.position(question).as_deref(), position, "{question}");
    }
    repo.run("wait rollback").exits(0).prints("Reply: not this once");
    repo.run("ledger export").prints("### Q2").prints("corrected to: 90 days");

    // Today's build renders each record, and derives each id, as that one did.
    for (name, path) in [
        ("retention", "wiki/retention.md"),
        ("merging", "queue/merging.md"),
        ("queue", "wiki/queue.md"),
    ] {
        assert_eq!(
            repo.json(&format!("show {name}"))[0]["text"].as_str().unwrap().trim_end(),
            repo.stored(path)
        );
    }
    let fresh = Repo::new();
    fresh.ok("ask 'Which port does the proxy use?'");
    assert_eq!(fresh.json("pending")[0]["id"], repo.json("pending")[0]["id"]);
}

#[test]
fn the_readmes_question_is_answered_from_this_projects_own_records() {
    let repo = Repo::without_store();
    copy_folder(&fixture("../docs/decisions"), &repo.path.join("docs/decisions"));
    repo.commit(&[]);
    let command = include_str!("../../../README.md")
        .lines()
        .find_map(|line| line.strip_prefix("cargo run --release -- "));
    repo.run(command.unwrap()).exits(0).prints("Option: SQLite\nCited: adr/0002-search-index\n");
}

/// `testrepos/format-1-gate/` is as a release wrote it, but for its root. It must never be regenerated.
#[test]
fn a_run_and_a_gate_file_of_format_1_open_whole() {
    let repo = Repo::from_fixture("format-1-gate");
    let run = "r-235tewvzz6";
    let journal = repo.beside("journal");
    journal.git("init -q");
    copy_folder(&fixture("format-1-gate/run"), &journal.path);
    journal.commit(&[]);
    repo.git(&format!("fetch -q ../journal main:refs/oracle/runs/{run}"));

    let report = repo.json(&format!("run show {run}"));
    assert_eq!(column(&report["calls"], "tool"), ["Write", "Bash", "Bash"]);
    assert_eq!(
        (&report["oracle_rulings"]["spent"], &report["answers"][0]["quote"]),
        (&json!(1), &json!("Use CSV as the export format."))
    );
    repo.ok(&format!("approve {}", repo.pending()[0]));
    repo.run(&format!(
        r#"gate --run {run} --tool Bash --input '{{"command": "cargo add left-pad"}}'"#
    ))
    .exits(1)
    .prints("Use std.");
}

/// Imports a store's whole history as a release wrote it, edits by hand included. Returns it with what
/// that release printed for it, by command. Neither file may ever be regenerated.
fn frozen_history(name: &str) -> (Repo, serde_json::Map<String, Value>) {
    let repo = Repo::empty_folder();
    let frozen = |file| std::fs::read(fixture(name).join(file)).unwrap();
    repo.git("init -q --object-format=sha1");
    Run::fed(repo.command("git").arg("fast-import"), frozen("store.txt")).exits(0);
    (repo, serde_json::from_slice(&frozen("printed.json")).unwrap())
}

/// Later releases may add fields.
#[track_caller]
fn assert_keeps(then: &Value, now: &Value) {
    match then {
        Value::Object(fields) => {
            fields.iter().for_each(|(key, then)| assert_keeps(then, &now[key]))
        }
        Value::Array(items) => {
            assert_eq!(items.len(), now.as_array().unwrap().len(), "{now}");
            (0..).zip(items).for_each(|(index, then)| assert_keeps(then, &now[index]));
        }
        _ => assert_eq!(then, now),
    }
}

/// It was written by the release at 8c64e6f.
#[test]
fn a_history_of_format_1_reads_as_its_release_read_it() {
    let (repo, printed) = frozen_history("format-1-history");
    printed.iter().for_each(|(line, then)| assert_keeps(then, &repo.json(line)));
    assert_eq!(repo.run("verify").exits(0).stderr, "");
}

/// It was written by the release at dad64f5, which guessed at the meaning of typed replies.
#[test]
fn a_history_of_format_2_keeps_its_meaning_before_and_after_it_is_raised() {
    let (repo, printed) = frozen_history("format-2-history");
    let assert_unchanged =
        || printed.iter().for_each(|(line, then)| assert_keeps(then, &repo.json(line)));
    assert_unchanged();

    repo.ok("ask 'Which port do we use?' --slug port");
    repo.ok("discard port -m 'not needed'");
    assert_eq!(repo.json("config format"), 3);
    repo.edit_store(|store| {
        for file in ["zone", "region", "broker"].map(|name| format!("queue/{name}.md")) {
            store.replace(&file, "- Question:", "- Branch: tidy\n- Question:");
        }
    });
    assert_unchanged();
    repo.ok("verify");
}

#[test]
fn a_reply_that_was_typed_in_format_2_keeps_its_meaning_if_it_is_merged_later() {
    let repo = Repo::new();
    repo.ok("ask 'Which font do we use?' -o Inter -o Lato --slug font");
    repo.edit_store(|store| store.replace("config.toml", "format = 3", "format = 2"));
    repo.edit_store(|store| {
        store.git("switch -qc typed");
        store.replace("queue/font.md", "Answer: pending", "Answer: Inter for now");
        store.git("commit -qam typed");
        store.git(&format!("switch -q {BRANCH}"));
        store.replace("config.toml", "format = 2", "format = 3");
        store.git("commit -qam raise");
        store.git("merge -q --no-ff -m merge typed");
        store.write("notes.txt", "");
    });
    assert_eq!(repo.json("show font")[0]["authority"], "advisory");
}

#[test]
fn an_end_that_format_2_guessed_wrongly_is_gone() {
    let (repo, _) = frozen_history("format-2-history");
    assert_eq!(repo.json("teach links")[0]["until"], Value::Null);
    assert_eq!(repo.json("teach freeze")[0]["until"], "2027-03-31");
}
