//! Tiers, asks, grants, budgets and standing rulings.

use serde_json::{Value, json};

use crate::harness::*;

#[test]
fn the_envelope_decides_at_once_and_writes_nothing() {
    let gated = GatedRun::granted();
    let refs = gated.repo.git("for-each-ref");
    for (tool, input, verdict) in [
        ("Read", json!({"file_path": "README.md"}), "APPROVE"),
        ("Bash", json!({"command": "cd src && git status 2>/dev/null"}), "APPROVE"),
        ("WebFetch", json!({"url": "https://Docs.Example.invalid:443/a"}), "APPROVE"),
        ("mcp__docs__search", json!({}), "APPROVE"),
        ("mcp__docs__delete", json!({}), "DENY"),
        ("Grep", json!({"pattern": "x", "path": "api/.env"}), "DENY"),
        ("Monitor", json!({"command": "git push --force"}), "DENY"),
    ] {
        let ruling = gated.call(tool, input);
        assert_eq!(
            [&ruling["verdict"], &ruling["id"], &ruling["decided_by"]],
            [&json!(verdict), &Value::Null, &json!("envelope")],
            "{tool}"
        );
        assert_eq!(ruling["guidance"].is_string(), verdict == "DENY");
    }
    assert_eq!(gated.repo.git("for-each-ref"), refs);
    for (tool, input) in [
        ("WebFetch", json!({"url": "https://docs.example.invalid@other.invalid/"})),
        ("mcp__docsearch__find", json!({})),
        ("Bash", json!({"command": "cd .. && git status"})),
        ("Bash", json!({})),
        ("PowerShell", json!({"command": "git status"})),
    ] {
        assert_eq!(gated.call(tool, input)["verdict"], "WAIT", "{tool}");
    }
}

#[test]
fn an_approval_releases_exactly_that_call_once() {
    let gated = GatedRun::granted();
    let command = "cargo add serde\ncargo add 'the rest'";
    let repo = &gated.repo;
    let id = gated.park(command);
    let reworded = gated.call("Bash", json!({"description": "Again", "command": command}));
    assert_eq!((reworded["id"].as_str(), repo.pending()), (Some(&*id), vec![id.clone()]));
    assert_eq!(repo.json("pending")[0]["kind"], "call");
    repo.run("pending").prints("| cargo add serde\n    | cargo add 'the rest'");

    repo.ok(&format!("approve {id}"));
    repo.run(&format!("deny {id}")).exits(1).complains("already ruled APPROVE by First Tester");
    repo.run(&format!("wait {id}")).exits(0).prints("APPROVE");
    assert_eq!(gated.bash("cargo add serde"), "WAIT");
    assert_eq!(GatedRun::again(repo.clone(), "").bash(command), "WAIT");
    let verdicts = in_parallel(8, |_| gated.bash(command));
    assert_eq!(verdicts.iter().filter(|verdict| **verdict == "APPROVE").count(), 1);
    assert_ne!(gated.park(command), id);
    assert_eq!(gated.report()["oracle_rulings"]["spent"], 0);
    assert_lacks(&repo.history(), "the rest");
}

#[test]
fn a_denial_stays_and_carries_its_guidance() {
    let gated = GatedRun::granted();
    let id = gated.park("cargo add left-pad");
    gated.repo.ok(&format!("deny {id} --guidance 'Use format! instead.'"));
    for _ in 0..2 {
        let ruling = gated.call("Bash", json!({"command": "cargo add left-pad"}));
        assert_eq!(
            [&ruling["verdict"], &ruling["decided_by"], &ruling["guidance"]],
            ["DENY", "person", "Use format! instead."]
        );
    }
    gated
        .repo
        .run(&format!("run show {}", gated.run))
        .prints(&format!("DENY by person ({AUTHOR})"));
    gated.repo.run("approve c-0000000000").exits(1).complains("there is no call");
}

#[test]
fn the_oracle_needs_both_grants() {
    let without_budget = ENVELOPE.replace("oracle_rulings = 10", "");
    for (envelope, enabled, verdict) in
        [(ENVELOPE, true, "APPROVE"), (ENVELOPE, false, "WAIT"), (&without_budget, true, "WAIT")]
    {
        let repo = Repo::new();
        repo.git(&format!("config oracle.gate.enabled {enabled}"));
        let gated = GatedRun::start(repo, envelope, "--scope src");
        assert_eq!(gated.write("src/a.rs"), verdict);
        let again = gated.repo.run(&format!(
            r#"gate --run {} --tool Edit --input '{{"file_path": "src/a"}}'"#,
            gated.run
        ));
        assert_eq!(again.stderr.contains("the oracle does not rule: "), verdict == "WAIT");
        assert_eq!(gated.report()["oracle_off"].is_null(), verdict == "APPROVE");
    }
}

#[test]
fn the_scope_is_applied_to_where_a_path_leads() {
    let gated = GatedRun::granted();
    let repo = &gated.repo;
    repo.write("src/lib.rs", "");
    let ruling = gated.call("Edit", json!({"file_path": repo.path.join("src/new/a.rs")}));
    assert_eq!(
        (&ruling["decided_by"], &ruling["evidence"][0]["quote"]),
        (&json!("oracle"), &json!("--scope src/**"))
    );
    assert_eq!(gated.bash("git status > src/status.txt"), "APPROVE");
    assert_eq!(gated.bash("make > src/log.txt"), "WAIT");
    let long = format!("src/{}../a.rs", "../src/".repeat(3000));
    for path in
        ["src/../a.rs", "srcs/a.rs", "vendor/src/a.rs", "../src/a.rs", "src/.git/config", &long]
    {
        assert_eq!(gated.write(path), "WAIT", "{path}");
    }
    #[cfg(unix)]
    for (link, target) in [("out", ".."), ("dangling", "../nowhere")] {
        std::os::unix::fs::symlink(target, repo.path.join("src").join(link)).unwrap();
        assert_eq!(gated.write(&format!("src/{link}/a.rs")), "WAIT");
    }
}

#[test]
fn racing_calls_get_exactly_the_budget() {
    let gated = GatedRun::granted();
    gated
        .repo
        .ok(&format!("approve {} --pattern 'Edit(docs/**)'", gated.park("git status > docs/a")));
    let verdicts = in_parallel(32, |number| gated.write(&format!("docs/{number}.rs")));
    assert_eq!(verdicts.iter().filter(|verdict| **verdict == "APPROVE").count(), 10);
    assert_eq!(gated.repo.pending().len(), 22);
    gated
        .repo
        .run(&format!("run exec --resume {} -- git --version", gated.run))
        .complains("10 of 10 rulings");
    assert_eq!([gated.write("docs/more.rs"), gated.write("src/more.rs")], ["WAIT", "APPROVE"]);
    gated.repo.git("fsck --strict");
}

#[test]
fn nothing_approves_speaking_for_a_person_or_changing_the_gate() {
    let repo = Repo::new();
    repo.git("config oracle.gate.enabled true");
    repo.git("config core.hooksPath tools/hooks");
    let gated = GatedRun::start(
        repo,
        "[envelope.default]\ndefault = 'allow'\noracle_rulings = 99\n",
        "--scope .",
    );
    assert_eq!(
        [gated.bash("make && git commit -m 'Use git oracle'"), gated.write("a.rs")],
        ["APPROVE", "APPROVE"]
    );
    for command in [
        "git oracle answer a b",
        "uv run git oracle approve c-1",
        "python3 -c \"import os; os.system('git oracle teach')\"",
        "git oracle envelope trust",
        "git oracle run start --intent more",
        "git -c alias.x='oracle answer' x",
        "git config oracle.reader.command yes",
        "git update-ref -d refs/heads/x",
        "git worktree add ../k oracle-knowledge",
        "GIT_ORACLE_RUN= claude",
        "sed -i s/a/b/ .claude/settings.json",
        "python3 fix.py --out=.git/config",
        "rm -r .",
    ] {
        gated
            .repo
            .run(&format!("approve --always {}", gated.park(command)))
            .exits(1)
            .complains("no standing ruling");
    }
    for path in [
        ".git/config",
        ".Claude/settings.local.json",
        ".mcp.json",
        "tools/hooks/pre-push",
        "~/.gitconfig",
    ] {
        assert_eq!(gated.write(path), "WAIT", "{path}");
    }
}

#[test]
fn a_teammates_envelope_only_denies_until_it_is_trusted() {
    let (first, second, _) = GatedRun::granted().repo.team();
    second.git("config oracle.gate.enabled true");
    let gated = GatedRun::again(second.clone(), "--scope src");
    assert_eq!(
        [gated.bash("git status"), gated.write("src/a.rs"), gated.bash("git push --force")],
        ["WAIT", "WAIT", "DENY"]
    );
    second.ok("envelope trust");
    assert_eq!([gated.bash("git status -s"), gated.write("src/a.rs")], ["APPROVE", "APPROVE"]);

    let running = GatedRun::again(second.clone(), "");
    first
        .pipe("envelope set - --sync", ENVELOPE.replace("\"Read\",", "\"Read\", \"Bash\","))
        .exits(0);
    second.git("fetch -q");
    second.run("envelope show").prints("\"Bash\",").complains("not trusted").complains("+ allow");
    second.run("status").prints("you have not accepted");
    assert_eq!([running.bash("git status"), running.bash("make")], ["APPROVE", "WAIT"]);
    second.ok(&format!("approve --always {}", running.park("make")));
    assert_eq!(GatedRun::again(second.clone(), "").bash("make"), "WAIT");

    first.edit_store(|store| drop(store.git("rm -q gate.toml")));
    assert_eq!(GatedRun::again(first, "").bash("ls"), "WAIT");
}

#[test]
fn the_starter_applies_with_no_store_and_can_be_installed() {
    let gated = GatedRun::again(Repo::without_store(), "");
    assert_eq!(
        [gated.bash("git log | head"), gated.bash("make"), gated.bash("git push -f")],
        ["APPROVE", "WAIT", "DENY"]
    );
    gated.repo.ok("init");
    gated
        .repo
        .pipe("envelope set -", gated.repo.ok("envelope show").replace('\n', "\r\n"))
        .exits(0);
    assert_eq!(GatedRun::again(gated.repo, "").bash("git log"), "APPROVE");
}

#[test]
fn standing_rulings_are_commits_under_the_grants_and_the_budget() {
    let gated = GatedRun::granted();
    let repo = &gated.repo;
    let command = "git status && FOO='a b' /usr/bin/make '*'";
    repo.run(&format!("approve --always {}", gated.park(command)))
        .prints("Standing: Bash('FOO=a b' make '*')");
    assert_has(&repo.stored("gate.toml"), "# Ours.");
    assert_eq!([gated.bash(command), gated.bash(command)], ["APPROVE", "APPROVE"]);
    assert_eq!(gated.report()["oracle_rulings"]["spent"], 1);
    let next = GatedRun::again(repo.clone(), "");
    assert_eq!(
        [
            next.bash("FOO='a b' make \\*"),
            next.bash("FOO='a b' make all"),
            next.bash("FOO='a b' make *")
        ],
        ["APPROVE", "WAIT", "WAIT"]
    );
    repo.git("config oracle.gate.enabled false");
    assert_eq!(next.bash(command), "WAIT");
    repo.git("config oracle.gate.enabled true");
    repo.ok(&format!("envelope revoke {}", quoted("Bash('FOO=a b' make '*')")));
    assert_eq!(next.bash(command), "WAIT");

    repo.ok(&format!("deny --always {} --guidance 'Use std.'", gated.park("cargo add left-pad")));
    assert_eq!(
        next.call("Bash", json!({"command": "cd src; cargo add left-pad"}))["guidance"],
        "Use std."
    );
    repo.ok("verify");
}

#[test]
fn a_standing_ruling_on_another_tool_is_for_that_input() {
    let gated = GatedRun::granted();
    let query = |sql: &str| gated.call("mcp__db__query", json!({"sql": sql}));
    gated
        .repo
        .ok(&format!("approve --always {}", query("select * from a/b")["id"].as_str().unwrap()));
    let verdicts = ["select * from a/b", "select * from a/b", "select 1; drop x from a/b"]
        .map(|sql| query(sql)["verdict"].take());
    assert_eq!(verdicts, ["APPROVE", "APPROVE", "WAIT"]);
}

#[test]
fn standing_rulings_from_two_clones_both_survive() {
    let (first, second, _) = GatedRun::granted().repo.team();
    second.ok("envelope trust");
    for (clone, name) in [(&first, "one"), (&second, "two")] {
        clone.ok(&format!("deny --always {}", GatedRun::again(clone.clone(), "").park(name)));
    }
    converge(&[&first, &second]);
    let gated = GatedRun::again(second, "");
    assert_eq!([gated.bash("one"), gated.bash("two")], ["DENY", "DENY"]);
    assert_eq!(first.files_in(".").len(), 3);
}

#[test]
fn a_broken_policy_or_any_other_trouble_is_wait() {
    let gated = GatedRun::granted();
    let repo = &gated.repo;
    for (text, complaint) in [
        ("[envelope.default]\nallow = [\n", "line "),
        ("[envelope.default]\ndenny = []", "`denny` is not one of"),
        ("[envelope.default]\ndeny = ['Bash(a && b)']", "not one simple command"),
        ("[envelope.default]\noracle_rulings = -1", "not a count"),
    ] {
        repo.pipe("envelope set -", text).exits(2).complains(complaint);
    }
    repo.run("run start --intent x --envelope other").exits(2).complains("one of: default");
    repo.run(&format!("gate --run {} --tool Bash --input '[]'", gated.run)).exits(2);
    repo.run("gate --run r-0000000000 --tool Read").exits(3).prints("WAIT").complains("no run");
    repo.beside("elsewhere").run(&format!("gate --run {} --tool Read", gated.run)).exits(3);

    repo.edit_store(|store| store.write("gate.toml", "[envelope.default\n"));
    assert_eq!([gated.bash("git status"), gated.bash("git push --force")], ["WAIT", "DENY"]);
    assert_eq!(GatedRun::again(repo.clone(), "").bash("git status"), "WAIT");
    repo.run("envelope trust").exits(1).complains("broken");
    repo.run("verify").exits(1).prints("gate.toml");
}

#[test]
fn a_credential_in_a_call_is_never_stored() {
    let gated = GatedRun::granted();
    let token = |last: char| format!("ghp_{}{last}", "aB3dE6gH9jK2mN5pQ8sT1vW4yZ7cF0iL3oR");
    let id = gated.park(&format!("deploy {}", token('x')));
    assert_ne!(gated.park(&format!("deploy {}", token('y'))), id);
    gated.repo.run(&format!("approve --always {id}")).exits(1).complains("credential");
    gated.repo.ok(&format!("approve {id}"));
    assert_eq!(gated.bash(&format!("deploy {}", token('x'))), "APPROVE");
    assert_lacks(&gated.repo.git("log -p --all"), "aB3dE6");
}
