//! A stored decision becomes one of the repository's own records.

use serde_json::json;

use crate::harness::*;
use crate::upkeep::check::found;

const ZONE: &str = "'Which time zone do we store?'";

fn with_decision(files: &[(&str, &str)], flags: &str) -> Repo {
    let repo = Repo::new();
    repo.commit(&[files, &[("db/a.sql", "")]].concat());
    repo.ok(&format!("record {ZONE} 'UTC, always.' --slug time-zone {flags}"));
    repo
}

fn promote(repo: &Repo) -> String {
    let path = repo.json("teach time-zone --promote")[0]["path"].as_str().unwrap().to_owned();
    repo.commit(&[]);
    path
}

#[test]
fn a_record_follows_its_folders_names_and_layout() {
    let madr = "---\nstatus: accepted\n---\n# Fonts\n\n## Decision Outcome\n\nWe use Lato.\n";
    let rst = "0009 Fonts\n##########\n\nStatus\n******\n\nAccepted\n\nDecision\n********\n\nWe use Lato.\n";
    let adoc = "= ADR-041 - Fonts\n\n== Decision\n\nWe use Lato.\n\n== Status\n\nAccepted\n";
    let bare = "# Fonts\n\n## Decision\n\nWe use Lato.\n";
    for (sample, text, path, opening) in [
        (
            "README.md",
            "",
            "docs/decisions/0001-time-zone.md",
            "# 1. Which time zone do we store?\n\n## Status\n\nAccepted",
        ),
        ("arch/adr/007-fonts.md", madr, "arch/adr/008-time-zone.md", "---\nstatus: accepted\n"),
        (
            "docs/decisions/0009-fonts.rst",
            rst,
            "docs/decisions/0010-time-zone.rst",
            "0010 Which time zone do we store?\n####",
        ),
        ("adrs/041_use_lato.adoc", adoc, "adrs/042_time_zone.adoc", "= ADR-042 - Which"),
        (
            "adr/ADR-9-fonts.md",
            bare,
            "adr/ADR-10-time-zone.md",
            "# Which time zone do we store?\n\n## Context",
        ),
    ] {
        let repo = with_decision(&[(sample, text)], "");
        assert_eq!(promote(&repo), path);
        assert!(repo.read(path).starts_with(opening), "{}", repo.read(path));
        let verdict = repo.verdict(ZONE);
        assert_eq!(
            [&verdict["evidence"][0]["path"], &verdict["authority"]],
            [path, "binding"],
            "{verdict}"
        );
        assert_eq!(repo.json("show time-zone")[0]["path"], path);
        assert_eq!(
            (repo.json("audit"), &repo.json("teach --promote")[0]["is_new"]),
            (json!([]), &json!(false))
        );
    }
}

#[test]
fn the_store_decides_until_the_record_is_merged_and_the_record_after_that() {
    let repo = with_decision(&[], "");
    repo.git("checkout -qb work");
    let path = promote(&repo);
    assert_eq!(repo.verdict(ZONE)["cited"], json!(["[[time-zone]]"]));
    repo.git("checkout -q main");
    repo.git("merge -q work");
    assert_eq!(column(&repo.json("list"), "citation"), ["adr/0001-time-zone"]);
    repo.run("teach time-zone --position Local -m x").exits(1).complains(&path);
    for (old, new) in [
        ("UTC, always.", "The user's own zone."),
        ("UTC, always.", "CET. It was: UTC, always."),
        ("UTC, always.", "UTC, always.\n\n## Update\n\nWe moved to CET."),
        ("Accepted", "Rejected"),
    ] {
        repo.replace(&path, old, new);
        repo.commit(&[]);
        assert_ne!(repo.position(ZONE).as_deref(), Some("UTC, always."), "{new}");
        repo.git("reset -q --hard HEAD~");
    }
}

#[test]
fn its_paths_rules_and_exceptions_go_with_it_and_outlast_the_store() {
    let repo = with_decision(&[], r"--applies-to 'db/**' --forbid '\bLOCAL\b'");
    repo.ok("record 'May reports use local time?' Yes --applies-to 'db/reports/**' --overrules time-zone");
    promote(&repo);
    ["db/a.sql", "db/reports/b.sql", "c.sql"].iter().for_each(|path| repo.write(path, "LOCAL\n"));
    assert_eq!(found(&repo, ""), ["db/a.sql:1"]);
    assert_eq!(repo.position(&format!("{ZONE} --path db/reports/b.sql")), None);
    repo.git(&format!("branch -D {BRANCH}"));
    assert_eq!(found(&repo, ""), ["db/a.sql:1", "db/reports/b.sql:1"]);
}

#[test]
fn no_record_binds_more_than_its_decision() {
    let repo = with_decision(&[], "--until 2090-01-01");
    repo.ok("record 'Which font?' Lato --advisory");
    repo.ok("record 'Which port?' 8080 --applies-to 'nowhere/yet/**'");
    repo.ok("record 'Which broker?' 'NATS\n\n## Status\n\nRejected'");
    repo.ok("ask 'Which size?'");
    assert_eq!(repo.json("teach --promote").as_array().unwrap().len(), 4);
    repo.commit(&[]);
    assert_eq!(repo.verdict(ZONE)["authority"], "binding");
    repo.git(&format!("branch -D {BRANCH}"));
    let listed = repo.json("list --path db/a.sql");
    let binding = listed.as_array().unwrap().iter().filter(|one| one["authority"] == "binding");
    assert_eq!(
        Vec::from_iter(binding.map(|one| one["position"].as_str().unwrap())),
        ["NATS"],
        "{listed}"
    );
}

#[test]
fn a_name_or_a_title_that_means_something_in_a_record_ends_no_decision() {
    let repo = Repo::new();
    repo.commit(&[("a.py", "")]);
    let questions = [
        "What goes in the README?",
        "Do we add an index?",
        "Which PR template do we use?",
        "Deprecated: keep the v1 API?",
    ];
    for (index, question) in questions.iter().enumerate() {
        repo.ok(&format!("record '{question}' 'We take number {index}.'"));
    }
    repo.ok("teach --promote");
    repo.commit(&[]);
    for question in questions {
        let verdict = repo.verdict(&quoted(question));
        assert!(
            verdict["authority"] == "binding"
                && column(&verdict["evidence"], "citation")[0].starts_with("adr/"),
            "{verdict}"
        );
    }
}

#[test]
fn a_deleted_record_does_not_bring_its_decision_back_until_a_person_does() {
    let repo = with_decision(&[], "");
    let path = promote(&repo);
    repo.run("retire time-zone -m x").exits(1).complains(&path);
    repo.git(&format!("rm -q {path}"));
    repo.commit(&[]);
    assert_eq!(repo.position(ZONE), None);
    repo.ok("teach time-zone --confirm -m back");
    assert_eq!(repo.position(ZONE).as_deref(), Some("UTC, always."));
}

#[test]
fn a_record_of_a_version_that_was_corrected_before_the_merge_does_not_bind() {
    let repo = with_decision(&[], "");
    repo.ok("teach time-zone --promote");
    repo.run("teach time-zone --position CET -m moved").complains("0001-time-zone.md");
    repo.run("teach --promote").exits(1).prints("has an earlier version");
    repo.commit(&[]);
    assert_eq!(column(&repo.json("list"), "position"), ["CET"]);
    repo.git("rm -q docs/decisions/0001-time-zone.md");
    promote(&repo);
    assert_eq!(repo.verdict(ZONE)["cited"], json!(["adr/0002-time-zone", "[[time-zone]]"]));
    assert_eq!(repo.position(ZONE).as_deref(), Some("CET"));
}

#[test]
fn a_reworded_record_keeps_its_question_and_its_exception_while_it_names_that() {
    let repo = Repo::new();
    repo.commit(&[(
        "adr/1-zone.md",
        &format!("---\nforbid: LOCAL\n---\n{}", adr("Zone", "Accepted", "We store UTC.")),
    )]);
    repo.ok(&format!("record {ZONE} 'Local time.' --slug time-zone --overrules adr/1-zone"));
    let path = promote(&repo);
    for (old, new, findings) in
        [("Local time.", "Wall time.", 0), ("This is an exception to adr/1-zone.", "", 1)]
    {
        repo.replace(&path, old, new);
        repo.commit(&[]);
        repo.write("a.sql", format!("LOCAL {old}\n"));
        assert_eq!(found(&repo, "").len(), findings, "{old}");
        if findings == 0 {
            assert_has(
                repo.verdict(ZONE)["notice"].as_str().unwrap(),
                "adr/2-time-zone was written to answer this",
            );
        }
    }
}

#[test]
fn a_record_that_was_renumbered_before_its_merge_still_ends_its_decision() {
    let repo = with_decision(&[], "");
    let path = repo.json("teach time-zone --promote")[0]["path"].as_str().unwrap().to_owned();
    let renumbered = path.replace("0001", "0002");
    std::fs::rename(repo.path.join(path), repo.path.join(&renumbered)).unwrap();
    repo.commit(&[]);
    assert_eq!(repo.json("stats")["team"]["decisions"], 1);
    std::fs::remove_file(repo.path.join(renumbered)).unwrap();
    repo.commit(&[]);
    assert_eq!(repo.json("stats")["team"]["decisions"], 0);
    assert_eq!(repo.verdict(ZONE)["verdict"], "INSUFFICIENT");
}

#[test]
fn a_record_keeps_its_scope_when_its_file_is_gone() {
    let repo = with_decision(&[("old.sql", "")], "--applies-to /old.sql --forbid TIMESTAMP");
    promote(&repo);
    repo.git("rm -q old.sql");
    repo.commit(&[]);
    assert_eq!(repo.json("list --path db"), json!([]));
    assert_eq!(column(&repo.json("list --path old.sql"), "citation"), ["adr/0001-time-zone"]);
}

#[test]
fn a_promoted_rule_follows_its_folder() {
    let repo =
        with_decision(&[("db/b.sql", "select 1;\n")], "--applies-to 'db/**' --forbid localtime");
    promote(&repo);
    repo.run("check").exits(0);
    repo.git("mv db store");
    repo.commit(&[]);
    repo.write("web/a.sql", "localtime\n");
    repo.run("check").exits(0);
    repo.write("store/c.sql", "localtime\n");
    repo.run("check").exits(1).prints("store/c.sql:1");
    assert_has(&repo.ok("list --brief --path store"), "UTC");
}
