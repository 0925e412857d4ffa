//! What a night's work meets under the preset: files judged by what is done to them, and ways to go on.

use serde_json::json;

use crate::harness::*;

fn project() -> GatedRun {
    let repo = Repo::new();
    let files = [
        "Cargo.toml",
        "web/package.json",
        "pyproject.toml",
        "src/a.rs",
        "src/old/b.rs",
        "src/ui/AGENTS.md",
        "docs/a.md",
        ".env.example",
        ".github/workflows/ci.yml",
    ];
    files
        .iter()
        .chain(&[".env", ".env.local", "src/api/.env"])
        .for_each(|file| repo.write(file, "x\n"));
    repo.commit(&[(".gitignore", ".env\n.env.local\n")]);
    repo.git("config oracle.gate.enabled true");
    repo.run("envelope init")
        .exits(0)
        .prints("for Rust, Node, Python\n")
        .complains("allow its code");
    GatedRun::again(repo, "--scope 'src/**' --scope AGENTS.md --scope .github")
}

#[test]
fn the_table_of_a_nights_calls() {
    let project = project();
    let mut wrong = Vec::new();
    for row in
        include_str!("../../eval/shell/preset.txt").lines().filter(|line| !line.starts_with('#'))
    {
        let (verdict, line) = row.split_once(' ').unwrap();
        let gated = project.call("Bash", json!({"command": line.replace('⏎', "\n")}));
        wrong.extend(
            (gated["verdict"] != verdict)
                .then(|| format!("{row}: {} {}", gated["verdict"], gated["reason"])),
        );
    }
    assert!(wrong.is_empty(), "{}", wrong.join("\n"));
    for (glob, verdict) in
        [("*.rs", "APPROVE"), ("", "APPROVE"), (".env*", "DENY"), ("**/*.{local,md}", "DENY")]
    {
        assert_eq!(
            project.call("Grep", json!({"pattern": "x", "glob": glob}))["verdict"],
            verdict,
            "{glob}"
        );
    }
    project.repo.git("add -f .env");
    assert_eq!(
        ["git grep x", "git grep x -- src", "git show", "git diff --cached", "git status -v"]
            .map(|line| project.bash(line)),
        ["DENY", "APPROVE", "APPROVE", "DENY", "DENY"]
    );
}

#[test]
fn a_denied_file_that_only_history_holds_is_not_printed() {
    let project = project();
    let repo = &project.repo;
    repo.git("add -f .env");
    repo.git("commit -qm leak");
    let blob = repo.git("rev-parse HEAD:.env");
    repo.git("rm -q .env");
    repo.git("commit -qm mend");
    repo.commit(&[("src/a.rs", "y\n")]);
    for line in [
        "git log -p",
        "git log -p --graph -2",
        "git log -sp",
        "git show --no-patch -p HEAD~2",
        "git show HEAD~2",
        "git diff HEAD~2",
        "git grep x HEAD~2",
        "git diff $(git merge-base a b)",
    ] {
        assert_eq!(project.bash(line), "DENY", "{line}");
    }
    assert_eq!(project.bash(&format!("git cat-file -p {}", blob.trim())), "WAIT");
    for line in [
        "git log -p -1",
        "git log -p -- src",
        "git log --stat",
        "git show",
        "git diff HEAD~3",
        "git grep x HEAD~2 -- src",
        "git cat-file -p HEAD",
    ] {
        assert_eq!(project.bash(line), "APPROVE", "{line}");
    }
}

#[test]
fn a_stashed_secret_and_a_remotes_password_are_not_printed() {
    let project = project();
    let lines = ["git stash show -p", "git remote -v", "git config remote.origin.url"];
    project.repo.git("remote add origin https://example.invalid/a.git");
    assert_eq!(lines.map(|line| project.bash(line)), ["APPROVE"; 3]);
    project.repo.git("remote set-url origin https://me:made-up@example.invalid/a.git");
    project.repo.git("stash -q --all");
    assert_eq!(lines.map(|line| project.bash(line)), ["DENY"; 3]);
}

#[test]
fn a_denial_covers_short_spellings_and_a_rule_may_name_any_variable() {
    let envelope = "[envelope.default]\npresets = ['node']\nallow = ['Bash(N=1 deploy)']\ndeny = ['Bash(npm test *)', 'Bash(yarn install *)']";
    let gated = GatedRun::start(Repo::new(), envelope, "");
    assert_eq!(["npm t", "npm -s run test", "yarn"].map(|line| gated.bash(line)), ["DENY"; 3]);
    assert_eq!(
        ["npm i", "N=1 deploy", "N=2 deploy"].map(|line| gated.bash(line)),
        ["APPROVE", "APPROVE", "WAIT"]
    );
}

#[test]
fn a_search_passes_over_a_credential_file_only_if_it_holds_none() {
    let project = project();
    project.repo.write("web/.npmrc", "save-exact=true\n//a.invalid/:_authToken=${TOKEN}\n");
    assert_eq!(project.bash("grep -r x web"), "APPROVE");
    project.repo.write("web/.npmrc", "//a.invalid/:_authToken=made-up\n");
    assert_eq!(project.bash("grep -r x web"), "DENY");

    project.repo.write("api/.envrc", "use flake\nexport PORT=8080\nexport A=\"$HOME\"\n");
    assert_eq!(project.bash("grep -r x api"), "APPROVE");
    project.repo.write("api/.envrc", "export ANY_NAME=made-up\n");
    assert_eq!(project.bash("grep -r x api"), "DENY");
}

#[test]
fn a_glob_is_judged_by_the_folder_that_its_pattern_leads_to() {
    let project = project();
    let glob =
        |pattern| project.call("Glob", serde_json::json!({"pattern": pattern}))["verdict"].take();
    assert_eq!(["**/*.rs", "src/*.{rs,md}", "Cargo.toml"].map(glob), ["APPROVE"; 3]);
    assert_eq!(["../../**/*.pem", "/etc/*", "*/../../*"].map(glob), ["WAIT"; 3]);
}

#[test]
fn a_local_change_to_a_tracked_credential_file_is_not_committed() {
    let project = project();
    project.repo.commit(&[(".envrc", "use flake\n")]);
    let lines = ["git add -A", "git add -u", "git commit -am x", "git commit -m x ."];
    assert_eq!(lines.map(|line| project.bash(line)), ["APPROVE"; 4]);
    project.repo.write(".envrc", "export A=made-up\n");
    assert_eq!(lines.map(|line| project.bash(line)), ["DENY"; 4]);
    assert_eq!(project.bash("git add src && git commit -m 'Fix it.'"), "APPROVE");
}

#[test]
fn an_uncommitted_credential_needs_a_person_whatever_its_file_is_called() {
    let project = project();
    let lines = ["cat web/.any", "grep -r x web", "git add -A"];
    project.repo.write("web/.any", "export BUCKET=madeup123456\nexport S3_KEY=$OTHER\n");
    assert_eq!(lines.map(|line| project.bash(line)), ["APPROVE"; 3]);
    project.repo.write("web/.any", "export S3_KEY=madeup123456\n");
    assert_eq!(lines.map(|line| project.bash(line)), ["WAIT"; 3]);
    project.repo.commit(&[]);
    assert_eq!(lines.map(|line| project.bash(line)), ["APPROVE"; 3]);
}

#[test]
#[cfg(unix)]
fn another_programs_temporary_file_is_not_removed_nor_its_credential_read() {
    let project = project();
    let file = tempfile::Builder::new().suffix(".json").tempfile_in("/tmp").unwrap();
    let verdicts = || {
        ["cat", "rm"].map(|program| project.bash(&format!("{program} {}", file.path().display())))
    };
    let hour = std::time::Duration::from_secs(3600);
    file.as_file().set_modified(std::time::SystemTime::now() + hour).unwrap();
    assert_eq!(verdicts(), ["APPROVE"; 2]);
    std::fs::write(file.path(), "{\n\"token\": \"madeup123456\"\n}").unwrap();
    file.as_file().set_modified(std::time::SystemTime::now() - hour).unwrap();
    assert_eq!(verdicts(), ["WAIT"; 2]);
}

#[test]
fn removing_a_folder_with_a_repository_in_it_needs_a_person() {
    let project = project();
    project.repo.write("src/vendor/lib/a", "");
    assert_eq!(project.bash("rm -rf src/vendor"), "APPROVE");
    project.repo.git("init -q src/vendor/lib");
    assert_eq!(project.bash("rm -rf src/vendor"), "WAIT");
}

#[test]
fn go_runs_the_projects_program_only_for_its_help() {
    let gated = GatedRun::start(Repo::new(), "[envelope.default]\npresets = ['go']", "");
    assert_eq!(["go run .", "go run ./cmd"].map(|line| gated.bash(line)), ["WAIT"; 2]);
    assert_eq!(["go run . -h", "go run ./cmd --help"].map(|line| gated.bash(line)), ["APPROVE"; 2]);
}

#[test]
fn a_token_in_untracked_code_is_neither_printed_nor_staged() {
    let project = project();
    let lines = ["cat src/local_settings.py", "git add -A"];
    project.repo.write("src/local_settings.py", "TOKEN = read_token_v2()\n");
    assert_eq!(lines.map(|line| project.bash(line)), ["APPROVE"; 2]);
    project
        .repo
        .write("src/local_settings.py", format!("TOKEN = 'ghp_{}'\n", "a1B2c3D4e".repeat(4)));
    assert_eq!(lines.map(|line| project.bash(line)), ["WAIT"; 2]);
}

#[test]
fn a_formatter_given_a_folder_respects_a_denial_inside_it() {
    let envelope = "[envelope.default]\npresets = ['python']\nallow = ['Edit(src/**)']\ndeny = ['Edit(src/a/made.py)']";
    let gated = GatedRun::start(Repo::new(), envelope, "");
    ["src/a/made.py", "src/b/own.py"].iter().for_each(|path| gated.repo.write(path, ""));
    assert_eq!(
        ["black src", "black 'src/a/*.py'", "black src/b"].map(|line| gated.bash(line)),
        ["DENY", "DENY", "APPROVE"]
    );
}

#[test]
fn a_rule_beside_a_preset_keeps_its_meaning() {
    let envelope = "[envelope.default]\npresets = ['Read', 'python']\n\
        allow = ['Bash(pytest *)', 'Bash(deploy *)', 'Bash(cat /etc/hosts)']";
    let gated = GatedRun::start(Repo::new(), envelope, "");
    for line in [
        "pytest --basetemp=x --junitxml=a.xml",
        "SLOW=1 pytest",
        "deploy $TOKEN | head",
        "cat /etc/hosts",
    ] {
        assert_eq!(gated.bash(line), "APPROVE", "{line}");
    }
    for line in
        ["SLOW=1 mypy", "deploy $(echo $TOKEN)", "head /etc/hosts", "deploy /etc", "cargo test"]
    {
        assert_eq!(gated.bash(line), "WAIT", "{line}");
    }
    assert_has(
        gated.call("Bash", json!({"command": "mypy --install-types"}))["reason"].as_str().unwrap(),
        "the option --install-types",
    );
    gated
        .repo
        .pipe("envelope set -", "[envelope.default]\npresets = ['ruby']")
        .exits(2)
        .complains("is not one of read, files");
}

#[test]
fn an_agents_worktree_is_judged_as_the_main_one() {
    let project = project();
    project.repo.git("worktree add -q .claude/worktrees/one");
    project.repo.git("worktree add -q ../a-persons");
    let write = |path| project.write(&format!(".claude/worktrees/one/{path}"));
    assert_eq!(
        ["src/a.rs", "docs/a.md", "src/.claude/a", ".git", "src/.env"].map(write),
        ["APPROVE", "WAIT", "WAIT", "WAIT", "DENY"]
    );
    assert_eq!(project.bash("git -C .claude/worktrees/one add -A"), "APPROVE");
    project.repo.write(".claude/worktrees/one/.pypirc", "made-up");
    assert_eq!(project.bash("git -C .claude/worktrees/one add -A"), "DENY");
    assert_eq!(project.bash("cd .claude/worktrees/one && cargo test && touch src/b.rs"), "APPROVE");
    assert_eq!(
        [project.write(".claude/worktrees/none/src/a.rs"), project.write("../a-persons/src/a.rs")],
        ["WAIT"; 2]
    );
}

#[test]
fn only_the_runs_own_stash_is_popped() {
    let project = project();
    assert_eq!(project.bash("git stash && cargo test; git stash pop"), "APPROVE");
    for (date, verdict) in [("2001-01-01T00:00:00Z", "WAIT"), ("2090-01-01T00:00:00Z", "APPROVE")] {
        project.repo.write("src/a.rs", date);
        let mut stash = project.repo.command("git");
        assert!(
            stash.args(["stash", "-q"]).env("GIT_COMMITTER_DATE", date).status().unwrap().success()
        );
        assert_eq!(project.bash(&format!("git stash pop # {date}")), verdict);
    }
    assert_eq!(project.bash("git stash pop; git stash pop"), "WAIT");
}

#[test]
fn a_build_product_may_go_where_git_ignores_it() {
    let project = project();
    project.repo.commit(&[(".gitignore", ".env\n.env.local\ndist/\n*.db\n")]);
    project.repo.write("a.db", "a person's");
    assert_eq!(
        ["dist", "a.db", "docs"].map(|out| project.bash(&format!("tsc --outDir {out}"))),
        ["APPROVE", "WAIT", "WAIT"]
    );
}

#[test]
fn edits_in_the_scope_cost_no_ruling() {
    let project = project();
    assert!((0..55).all(|number| project.write(&format!("src/{number}.rs")) == "APPROVE"));
    assert_eq!(project.report()["oracle_rulings"]["spent"], 0);
}

#[test]
fn only_a_rule_that_names_an_agents_guide_lets_it_be_written() {
    let gated = GatedRun::start(
        Repo::new(),
        "[envelope.default]\nallow = ['Edit(**)', 'Edit(docs/AGENTS.md)']",
        "",
    );
    assert_eq!(
        ["a.md", "docs/AGENTS.md", "CLAUDE.md"].map(|path| gated.write(path)),
        ["APPROVE", "APPROVE", "WAIT"]
    );
    gated.repo.run("envelope init").exits(1).complains("--force");
}

#[test]
fn a_person_approves_a_pattern_or_widens_the_run() {
    let gated = GatedRun::granted();
    let repo = &gated.repo;
    let run = &gated.run;
    repo.run(&format!("approve --always {}", gated.park("cargo test export")))
        .prints("Bash(cargo test *)");
    let id = gated.park("cargo add serde");
    repo.run(&format!("approve {id} --pattern 'Bash(npm *)'")).exits(2).complains("covers nothing");
    repo.ok(&format!("approve {id} --pattern 'Bash(cargo add *)'"));
    assert_eq!(
        ["cargo test import", "cargo add csv", "git status"].map(|line| gated.bash(line)),
        ["APPROVE"; 3]
    );

    gated.park("cargo build");
    assert_eq!(gated.write("docs/a.md"), "WAIT");
    repo.run(&format!("run show {run}"))
        .prints("Ran: 1 × git status")
        .prints("Would pass with: Bash(cargo build *)")
        .prints("Edit(/docs/a.md)");
    repo.commit(&[("Cargo.toml", "")]);
    repo.ok("envelope init --force");
    repo.run(&format!("run exec --resume {run} --scope docs -- sh -c 'git oracle gate --tool Write --input \"$0\"' '{}'", json!({"file_path": "docs/a.md", "content": "x"}))).exits(3).prints("APPROVE");
    assert_eq!(repo.pending(), [""; 0]);
}

#[test]
fn the_webhook_hears_of_a_held_call_once_and_without_its_text() {
    let gated = GatedRun::granted();
    let (url, server) = serve(vec![("200 OK", String::new())]);
    gated.repo.git(&format!("config oracle.webhook {url}"));
    let id = gated.park("deploy private-name");
    let posted = server.join().unwrap().concat();
    assert_has(&posted, &id);
    assert_lacks(&posted, "private-name");
    let again = gated.repo.run(&format!(
        r#"gate --run {} --tool Bash --input '{{"command": "deploy private-name"}}'"#,
        gated.run
    ));
    assert_lacks(&again.stderr, "webhook");
}

#[test]
fn a_question_in_an_unattended_run_is_queued() {
    for (session, label, decision) in
        [("", "Yes", "deny"), ("print", "Yes (Recommended)", "deny"), ("print", "Yes", "defer")]
    {
        let gated = GatedRun::granted();
        let questions = json!([{"question": "Should exports be gzipped?", "options": [{"label": label}, {"label": "No"}]}]);
        let event = json!({"hook_event_name": "PreToolUse", "tool_name": "AskUserQuestion", "tool_input": {"questions": questions}});
        let mut hook = gated.repo.oracle("hook claude");
        Run::fed(
            hook.env("GIT_ORACLE_RUN", &gated.run).env("GIT_ORACLE_SESSION", session),
            event.to_string(),
        )
        .prints(&format!(r#""permissionDecision":"{decision}""#));
        assert_eq!((gated.repo.pending().len(), &gated.report()["state"]), (1, &json!("parked")));
    }
}
