//! A rule's life: tried, proposed, kept, changed, excepted and retired.

use crate::harness::*;
use crate::upkeep::check::{NONE, RECORD, found, with_rule};

const GUIDE: &str = "# Rules\n\n- Never call print in the server.\n- Never import pickle.\n";

fn with_breach() -> Repo {
    let repo = with_rule();
    repo.write("src/a.py", "print(1)\n");
    repo
}

fn declaring(front_matter: &str, status: &str) -> String {
    format!("---\n{front_matter}\n---\n{}", adr("Logs", status, "We never call print."))
}

#[test]
fn a_bad_pattern_is_a_usage_error_and_writes_nothing() {
    let repo = with_rule();
    repo.commit(&[("AGENTS.md", GUIDE)]);
    let before = repo.tip();
    for command in
        ["record 'Which font?' Lato", "teach logging -m x", "teach AGENTS.md -m x", "check"]
    {
        for pattern in ["print(", "(?<!a)b", "", r"\w{900}{900}"] {
            repo.run(&format!("{command} --forbid '{pattern}'")).exits(2);
        }
    }
    assert_eq!(repo.tip(), before);
}

#[test]
fn a_rule_is_tried_on_the_tree_and_the_history_before_it_is_kept() {
    let repo = Repo::new();
    repo.commit(&[("src/a.py", "print(1)\nprint(2)\n")]);
    repo.commit(&[("src/b.py", "log(1)\n"), ("c.py", "print(3)\n")]);
    let tried = repo.ok(r"check --forbid 'print\(' --rule-paths src");
    for part in [
        "matches 2 lines in the 2 files",
        "src/a.py:1: print(1)",
        "stopped 1 of the last 2 commits",
    ] {
        assert_has(&tried, part);
        assert_has(&repo.run(RECORD).stderr, part);
    }
}

#[test]
fn a_rule_is_versioned_shared_and_retired_with_its_decision() {
    let (repo, second, _origin) = with_rule().team();
    second.write("src/a.py", "print(1)\nx  = 2\n");
    repo.ok("teach logging --forbid '  =' -m 'no padding' --sync");
    second.ok("sync");
    assert_eq!(found(&second, ""), ["src/a.py:1", "src/a.py:2"]);
    second.run("list").prints("Forbids added lines: `   = `");
    second
        .run("teach logging --position 'With any logger.' -m wider")
        .complains("still enforces its rules");
    second.run("teach logging --drop-rule other -m x").exits(1);
    second.ok("teach logging --drop-rule '  =' -m 'too strict'");
    assert_eq!(found(&second, ""), ["src/a.py:1"]);
    second.ok("verify");
    second.ok("teach logging --advisory -m 'a habit'");
    second.run("check").exits(0).prints("src/a.py:1: warning");
    second.ok("retire logging -m gone");
    assert_eq!(found(&second, ""), NONE);
}

#[test]
fn a_rule_under_review_only_warns() {
    let (repo, _second, _origin) = Repo::new().team();
    repo.ok("config review true --sync");
    repo.ok(RECORD);
    repo.write("src/a.py", "print(1)\n");
    repo.run("check").exits(0).prints("Advisory: it has not been merged yet");
}

#[test]
fn a_merged_rule_holds_until_its_change_is_merged() {
    for change in
        ["teach logging --forbid eval", r"teach logging --drop-rule '\bprint\('", "retire logging"]
    {
        let (repo, _second, _origin) = with_breach().team();
        repo.ok("config review true --sync");
        repo.ok(&format!("{change} -m x"));
        assert_eq!(found(&repo, ""), ["src/a.py:1"], "{change}");
        repo.run("check").exits(1);
    }
}

#[test]
fn two_peoples_rules_are_merged() {
    for name in ["logging", "adr/1-logs"] {
        let repo = Repo::new();
        repo.commit(&[("adr/1-logs.md", &adr("Logs", "Accepted", "We never call print."))]);
        repo.ok("record 'Which font?' Lato --slug logging");
        repo.ok(&format!("teach {name} --forbid kept --forbid dropped -m first"));
        let (repo, second, _origin) = repo.team();
        repo.ok(&format!("teach {name} --forbid ours --drop-rule dropped -m a"));
        second.ok(&format!("teach {name} --forbid theirs -m b"));
        converge(&[&repo, &second]);
        repo.write("a.py", "kept\ndropped\nours\ntheirs\nlater\n");
        assert_eq!(found(&repo, ""), ["a.py:1", "a.py:3", "a.py:4"], "{name}");
        repo.run("check").prints("3 errors");
        assert_eq!(repo.pending(), NONE);
        repo.ok(&format!("teach {name} --forbid later -m c"));
        assert_eq!(found(&repo, "").len(), 4, "{name}");
    }
}

#[test]
fn a_conflict_leaves_standing_the_rules_that_both_sides_have() {
    let (repo, second, _origin) = with_breach().team();
    repo.ok("teach logging --position 'With structlog.' --forbid logging -m a");
    second.ok("teach logging --position 'With loguru.' -m b");
    converge(&[&repo, &second]);
    repo.write("src/b.py", "import logging\n");
    repo.run("check").prints("src/a.py:1: error").prints("1 error and 1 warning");
}

#[test]
fn only_a_person_weakens_a_rule() {
    let repo = Repo::new();
    repo.ok("record 'Which HTTP client do we use?' 'We use httpx, never requests.' --slug http --forbid requests --forbid eval");
    repo.commit(&[("AGENTS.md", "Use the shared HTTP client in `net.py`.\n")]);
    repo.run("teach http --forbid requests --rule-paths lib -m too").complains("still holds");
    repo.write("a.py", "import requests\n");
    repo.write("lib/b.py", "import requests\n");
    repo.run("check").prints("2 errors");

    let name = repo.json("check --ask-exception old")[0]["queued"].take();
    repo.ok(&format!("answer {name} yes"));
    repo.write("a.py", "import requests\neval(x)\n");
    assert_eq!(found(&repo, ""), ["a.py:2"]);
}

#[test]
fn a_branch_may_mend_the_protected_file_that_it_added_or_put_one_back() {
    let repo = Repo::new();
    repo.commit(&[("db/1.sql", "a\n")]);
    repo.ok("record 'May migrations be edited?' Never --protect 'db/**'");
    repo.git("checkout -qb work");
    repo.commit(&[("db/2.sql", "b\n")]);
    repo.write("db/1.sql", "c\n");
    repo.write("db/2.sql", "d\n");
    assert_eq!(found(&repo, ""), ["db/1.sql:1"]);
    repo.git("commit -qam Edit");
    repo.git("checkout -q main -- db/1.sql");
    assert_eq!(found(&repo, "--staged"), NONE);
}

#[test]
fn a_record_declares_rules_that_hold_while_it_is_in_force() {
    let listed = "forbid:\n  - pattern: 'print\\('\n    paths: [src/**]\n  - '('";
    for (front_matter, status, expected) in [
        (r"forbid: 'print\('", "Accepted", &["src/a.py:1", "tool.py:1"][..]),
        (listed, "Accepted", &["src/a.py:1"]),
        (r"forbid: 'print\('", "Proposed", &[]),
        ("requires: [adr-2]", "Accepted", &[]),
    ] {
        let repo = Repo::without_store();
        repo.commit(&[("adr/1-logs.md", &declaring(front_matter, status))]);
        for path in ["src/a.py", "tool.py", "adr/2-next.md"] {
            repo.write(path, "print(1)\n");
        }
        assert_eq!(found(&repo, ""), expected, "{front_matter} {status}");
        assert_eq!(
            repo.run("check").stdout.contains("not a usable regular"),
            front_matter == listed
        );
    }
}

#[test]
fn a_branch_cannot_weaken_its_rule() {
    let repo = Repo::without_store();
    repo.commit(&[("adr/1-logs.md", &declaring(r"forbid: 'print\('", "Accepted"))]);
    let base = repo.git("rev-parse HEAD");
    repo.git("checkout -qb work");
    let successor = adr("Prints", "Accepted. Supersedes [1](1-logs.md)", "We print.");
    repo.commit(&[
        ("adr/1-logs.md", &declaring("x: y", "Rejected")),
        ("adr/2-prints.md", &successor),
        ("a.py", "print(1)\n"),
    ]);
    assert_eq!(found(&repo, "main..HEAD"), ["a.py:1"]);
    repo.run("check main..HEAD").prints("\"We never call print.\"");

    // A CI job's clone may not know its default branch.
    let job = repo.clone_as("job", "--single-branch --branch work");
    assert_eq!(found(&job, &format!("{base}..HEAD")), ["a.py:1"]);
}

#[test]
fn a_guides_rule_lapses_with_its_words_and_an_exception_lifts_only_that_rule() {
    let repo = Repo::new();
    repo.commit(&[("AGENTS.md", GUIDE)]);
    repo.run("teach AGENTS.md --forbid print --rule-quote 'Never shout'").exits(1);
    repo.ok("teach AGENTS.md --forbid print --rule-quote 'Never call print' -m noise");
    repo.ok("teach AGENTS.md --forbid 'import pickle' -m unsafe");
    assert_eq!(repo.git("status --short"), "");
    repo.write("a.py", "print(1)\n");
    let name = repo.json("check --ask-exception 'a script'")[0]["queued"].take();
    repo.ok(&format!("answer {name} yes"));
    repo.write("a.py", "print(1)\nimport pickle\n");
    repo.write("b.py", "print(1)\n");
    assert_eq!(found(&repo, ""), ["a.py:2", "b.py:1"]);
    repo.run("check").prints("\"Never import pickle.\"").prints("rule added by First Tester");

    repo.write("AGENTS.md", "# Rules\n\n- Never import pickle.\n");
    repo.git("commit -qm Allow AGENTS.md");
    assert_eq!(found(&repo, ""), ["a.py:2"]);
    repo.run("check").prints("no longer says \"Never call print\"");
    repo.git("mv AGENTS.md CLAUDE.md");
    repo.git("commit -qm Move");
    repo.run("check")
        .prints("Not judged: the rules of AGENTS.md, which the default branch does not have");
}

#[test]
fn only_a_persons_yes_grants_an_exception_and_only_for_its_files() {
    for (reply, is_granted) in [
        ("yes", true),
        ("1, because it is a CLI", true),
        ("no", false),
        ("Fine for tests only", false),
    ] {
        let repo = with_breach();
        repo.commit(&[("CODEOWNERS", "src/ @server\n")]);
        repo.write("src/a.py", "print(2)\n");
        repo.run("check -C src --ask-exception 'it is a CLI'").prints("Queued: q-exception-a-py");
        repo.ok("check --ask-exception again");
        let pending = repo.json("pending");
        assert_eq!(
            (pending.as_array().unwrap().len(), &pending[0]["owners"][0]),
            (1, &"@server".into())
        );
        assert_eq!(found(&repo, ""), ["src/a.py:1"]);

        repo.ok(&format!("answer exception-a-py '{reply}'"));
        assert_eq!(found(&repo, "").is_empty(), is_granted, "{reply}");
        if is_granted {
            repo.write("src/deep/a.py", "print(1)\n");
            assert_eq!(found(&repo, ""), ["src/deep/a.py:1"]);
            repo.ok("teach exception-a-py --position No -m 'not after all'");
            assert_eq!(found(&repo, "").len(), 2);
        } else {
            repo.run("check --ask-exception please").prints("has answered this already");
            assert_eq!(repo.pending(), NONE);
        }
    }
}

#[test]
fn a_narrower_decision_that_overrules_is_an_exception() {
    let repo = with_breach();
    repo.write("src/cli/b.py", "print(1)\n");
    let record = "record 'May the CLI print?' 'It may.' --slug cli --applies-to 'src/cli/**' --overrules logging";
    repo.ok(&format!("{record} --advisory"));
    assert_eq!(found(&repo, "").len(), 2);
    repo.ok("teach cli --binding -m agreed");
    assert_eq!(found(&repo, ""), ["src/a.py:1"]);
}

#[cfg(unix)]
#[test]
fn a_proposed_rule_does_nothing_until_a_person_keeps_it() {
    let repo = Repo::new();
    repo.commit(&[("adr/1-logs.md", &adr("Logs", "Accepted", "We never call print."))]);
    repo.write("a.py", "print(1)\n");
    let propose = |pattern| {
        format!(
            "check --forbid '{pattern}' --propose-for adr/1-logs --catches 'print(1)' --passes 'pprint(1)'"
        )
    };
    repo.run(&propose("print")).exits(1).complains("does not pass `pprint(1)`");
    repo.run(&propose("echo")).exits(1).complains("does not catch `print(1)`");
    let before = repo.tip();
    repo.ok(&propose(r"\bprint"));
    repo.run("pending").complains("1 proposed rule");
    Terminal::run(&repo, "inbox")
        .sees("We never call print.")
        .sees("It would have stopped 0")
        .on("Choice:", "\r")
        .rest();
    assert_eq!((found(&repo, "").len(), repo.tip()), (0, before));
    Terminal::run(&repo, "inbox").on("Choice:", "y\r").rest();
    assert_eq!(found(&repo, ""), ["a.py:1"]);
    assert_eq!(repo.run("pending").stderr, "nothing is pending\n");
}
