//! `check` where the work is: in an agent's turn, and before a commit.

use serde_json::json;

use crate::agents::briefings::{edit, prompt, start, stop, told};
use crate::harness::*;
use crate::upkeep::check::with_rule;

#[test]
fn an_agent_is_told_after_its_edit_and_sent_back_once() {
    let repo = with_rule();
    told(&repo, start("startup"));
    repo.write("src/a.py", "log(1)\n");
    assert_lacks(&told(&repo, edit(&repo, "src/a.py", "log(1)")), "error");
    assert_eq!(told(&repo, stop("Done.")), "");

    repo.write("src/a.py", "log(1)\nprint(2)\n");
    assert_has(&told(&repo, edit(&repo, "src/a.py", "print(2)")), "src/a.py:2: error: [[logging]]");
    assert_eq!(told(&repo, edit(&repo, "src/a.py", "print(2)")), "");
    told(&repo, start("compact"));
    assert_eq!(told(&repo, json!({"hook_event_name": "Stop", "stop_hook_active": true})), "");
    assert_has(&told(&repo, stop("Done.")), "src/a.py:2: error: [[logging]]");
    assert_eq!(told(&repo, stop("Done.")), "");
}

#[test]
fn an_agent_answers_for_its_own_commits_and_not_for_what_it_found() {
    let repo = with_rule();
    repo.write("src/users.py", "print(1)\n");
    told(&repo, start("startup"));
    repo.write("src/later.py", "print(2)\n");
    told(&repo, prompt("Add a report."));
    std::fs::rename(repo.path.join("src/old.py"), repo.path.join("src/moved.py")).unwrap();
    for path in ["src/users.py", "src/moved.py"] {
        assert_lacks(&told(&repo, edit(&repo, path, "x = 1")), "error");
    }
    repo.commit(&[("src/own.py", "print(3)\n")]);
    let reason = told(&repo, stop("Done."));
    assert_eq!(
        (reason.matches(": error: ").count(), reason.contains("src/own.py:1")),
        (1, true),
        "{reason}"
    );
}

#[test]
fn an_amended_commit_is_the_agents_own_and_another_branch_is_not() {
    for (command, is_own) in [
        ("commit -qa --amend --no-edit", true),
        ("checkout -qf old", false),
        ("merge -q --no-ff --no-edit old", false),
    ] {
        let repo = with_rule();
        repo.git("checkout -qb old");
        repo.commit(&[("src/theirs.py", "print(1)\n")]);
        repo.git("checkout -q main");
        repo.commit(&[("src/a.py", "")]);
        told(&repo, prompt("Go on."));
        repo.write("src/a.py", if is_own { "print(2)\n" } else { "" });
        repo.git(command);
        assert_eq!(told(&repo, stop("Done.")).contains(": error: "), is_own, "{command}");
    }
}

#[test]
fn an_edit_in_another_worktree_is_checked_there() {
    let repo = with_rule();
    told(&repo, start("startup"));
    repo.git("worktree add -q ../other -b other");
    repo.write("../other/src/a.py", "print(1)\n");
    assert_has(&told(&repo, edit(&repo, "../other/src/a.py", "print(1)")), "src/a.py:1: error");
    assert_has(&told(&repo, stop("Done.")), "src/a.py:1: error");
}

#[test]
fn a_second_line_like_one_that_was_there_is_the_agents_own() {
    let repo = with_rule();
    repo.write("src/a.py", "print(1)\n");
    told(&repo, prompt("Go on."));
    repo.write("src/a.py", "print(1)\nx = 2\nprint(1)\n");
    let reason = told(&repo, stop("Done."));
    assert!(reason.contains("src/a.py:3") && !reason.contains("src/a.py:1"), "{reason}");
}

#[cfg(unix)]
#[test]
fn a_finding_stops_a_commit_and_a_broken_oracle_does_not() {
    let repo = with_rule();
    repo.ok("setup git");
    repo.replace("src/old.py", "return 1", "print(2)");
    repo.try_git("commit -qam Print")
        .exits(1)
        .complains("src/old.py:5: error: [[logging]]")
        .complains("check --staged --ask-exception");
    repo.git("commit -qm Unstaged --allow-empty");

    repo.git("config oracle.artifactRev nowhere");
    repo.run("check").exits(128);
    repo.git("commit -qam Print");
}
