//! Git's hooks, run by git.

use std::fs;
use std::os::unix::fs::PermissionsExt;

use crate::harness::*;

fn hooked(repo: Repo) -> Repo {
    repo.ok("setup git");
    repo
}

fn commit(repo: &Repo, path: &str) -> Run {
    repo.write(path, repo.git("rev-parse HEAD"));
    repo.git(&format!("add {path}"));
    repo.try_git("commit -q -m Change")
}

/// The name, mode and content of each hook.
fn hooks(repo: &Repo) -> Vec<(String, u32, Vec<u8>)> {
    let files =
        fs::read_dir(repo.path.join(".git/hooks")).unwrap().map(|entry| entry.unwrap().path());
    let mut all: Vec<_> = files
        .map(|path| {
            (
                path.display().to_string(),
                path.metadata().unwrap().permissions().mode(),
                fs::read(path).unwrap(),
            )
        })
        .collect();
    all.sort();
    all
}

#[test]
fn pre_commit_is_silent_until_something_is_pending_and_puts_the_staged_paths_first() {
    let repo = hooked(Repo::new());
    assert_eq!(commit(&repo, "web/a.css").exits(0).stderr, "");
    for number in 0..5 {
        repo.ok(&format!("ask 'Which port does s{number} use?'"));
    }
    repo.ok("ask 'Which font?' --path web");
    let shown = commit(&repo, "web/a.css").exits(0).stderr;
    let lines: Vec<&str> = shown.lines().collect();
    assert_eq!(
        lines[..2],
        [
            "git oracle: 6 questions pending, 1 about what you are committing",
            "  q-font  Which font?"
        ]
    );
    assert!(lines.len() == 5 && lines[4].contains("git oracle answer q-font"), "{shown}");
}

#[test]
fn strict_blocks_only_a_commit_that_a_pending_question_is_about() {
    let repo = hooked(Repo::new());
    commit(&repo, "web/a.css").exits(0);
    repo.git("config oracle.hook.strict true");
    repo.ok("ask 'Which typeface?' --path web/a.css");
    commit(&repo, "website/a.css").exits(0);

    repo.write("web/a.css", "changed, and not staged");
    let index = fs::read(repo.path.join(".git/index")).unwrap();
    for line in ["commit -q -a -m Change", "commit -q -m Change web/a.css"] {
        repo.try_git(line).exits(1).complains("oracle.hook.strict");
        assert_eq!(fs::read(repo.path.join(".git/index")).unwrap(), index);
    }
    repo.write("AGENTS.md", "Inter is the typeface, as a rule.\n");
    repo.git("add AGENTS.md");
    repo.git("commit -q -m Guide");
    repo.ok("ask 'Which typeface?' --cite AGENTS.md --quote Inter");
    assert_eq!(commit(&repo, "web/a.css").exits(0).stderr, "");
}

#[test]
fn pre_commit_mentions_what_is_unsynced_and_survives_anything() {
    let repo = hooked(Repo::new().team().0);
    repo.ok("record 'Which font?' Inter");
    repo.git("remote set-url origin ../gone.git");
    commit(&repo, "a").exits(0).complains("1 change not synced");

    repo.git("config oracle.hook.strict true");
    repo.write(&format!(".git/refs/heads/{BRANCH}"), "garbage");
    assert_eq!(commit(&repo, "a").exits(0).stderr, "");
    let without_binary = std::env::var_os("PATH").unwrap();
    Run::of(
        repo.command("git")
            .args(["commit", "--allow-empty", "-m", "Change"])
            .env("PATH", without_binary),
    )
    .exits(0);
}

#[test]
fn setup_runs_beside_an_existing_hook_and_removal_restores_it() {
    let existing = [
        "#!/bin/sh\necho \"ran $(basename \"$0\")\" >&2\nexec false",
        "#!/usr/bin/env bash\nset -eu\necho 'ran pre-commit' >&2\nexit 1\n",
        "#!/usr/bin/awk -f\nBEGIN { print \"ran pre-commit\"; exit 1 }\n",
    ];
    for script in existing {
        let repo = Repo::with_question();
        repo.write_script(".git/hooks/pre-commit", script);
        let before = hooks(&repo);
        repo.run("setup git --dry-run").prints("Would install");
        assert_eq!(hooks(&repo), before);
        repo.ok("setup git");
        let once = hooks(&repo);
        repo.run("setup git").prints("Unchanged");
        assert_eq!(hooks(&repo), once);
        commit(&repo, "a").exits(1).complains("q-retention").complains("ran pre-commit");
        repo.ok("setup git --remove");
        assert_eq!(hooks(&repo), before);
    }
}

#[test]
fn setup_does_not_turn_on_a_disabled_hook_and_installs_for_all_worktrees() {
    let repo = Repo::with_question();
    repo.write(".git/hooks/pre-commit", "#!/bin/sh\nexit 1\n");
    repo.git("worktree add -q ../linked");
    let linked = hooked(repo.beside("linked"));
    for checkout in [&repo, &linked] {
        commit(checkout, "a").exits(0).complains("q-retention");
    }
}

#[test]
fn setup_never_edits_a_shared_folder_and_prints_what_to_add() {
    let repo = Repo::with_question();
    let shared = repo.beside("shared-hooks");
    repo.git(&format!("config --global core.hooksPath {}", shared.path.display()));
    let printed = repo.ok("setup git");
    assert_eq!(fs::read_dir(&shared.path).unwrap().count(), 0);
    shared.write_script(
        "pre-commit",
        &format!("#!/bin/sh\n{}\n", printed.split("\n\n").nth(1).unwrap()),
    );
    commit(&repo, "a").exits(0).complains("q-retention");
}

#[test]
fn pre_push_verifies_the_branch_and_leaves_the_refs_for_the_rest_of_the_hook() {
    let (repo, _, origin) = Repo::with_answer().team();
    repo.write_script(".git/hooks/pre-push", "#!/bin/sh\ncat >&2\n");
    repo.ok("setup git");
    repo.edit_store(|store| store.replace("queue/retention.md", "Answer: 30", "Answer: 7"));
    repo.try_git(&format!("push origin {BRANCH}"))
        .exits(1)
        .complains("queue/retention.md: the answer to q-retention was rewritten");
    repo.try_git(&format!("push --force origin {BRANCH}~2:{BRANCH}"))
        .exits(1)
        .complains("history was rewritten");
    commit(&repo, "a").exits(0);
    repo.try_git("push origin main").exits(0).complains("refs/heads/main ");
    assert_eq!(origin.commits(), 3);
}

#[test]
fn pushing_every_branch_delivers_the_code_and_does_not_skip_review() {
    let (repo, second, origin) = Repo::with_question().team();
    repo.ok("setup git");
    second.ok("config review true --sync");
    commit(&repo, "a").exits(0);
    repo.try_git("push --all origin").exits(1).complains("fetch first");
    assert_eq!(origin.git("rev-parse main"), repo.git("rev-parse main"));

    repo.ok("answer retention '30 days' --sync");
    repo.try_git("push --all origin").exits(1).complains("is under review");
}

#[test]
fn pre_receive_verifies_on_the_server() {
    let (repo, _, origin) = Repo::with_question().team();
    origin.run("setup git").prints("pre-receive");
    repo.ok("answer retention '30 days' --sync");
    let accepted = origin.tip();
    repo.edit_store(|store| store.replace("queue/retention.md", "Answer: 30", "Answer: 7"));
    for (refspec, complaint) in [
        (BRANCH.to_owned(), "was rewritten"),
        (format!("+{BRANCH}~2:{BRANCH}"), "history was rewritten"),
        (format!(":{BRANCH}"), "would delete"),
    ] {
        repo.try_git(&format!("push origin {refspec}")).exits(1).complains(complaint);
    }
    assert_eq!((origin.tip(), origin.position(RETENTION)), (accepted, Some("30 days".to_owned())));
    origin.git("config oracle.allowRewrite true");
    repo.git(&format!("push -q origin +{BRANCH}~2:{BRANCH}"));
}

#[test]
fn auto_sync_rides_on_a_push_of_code_and_never_fails_it() {
    let (repo, _, origin) = Repo::with_question().team();
    repo.ok("setup git");
    repo.git("config oracle.autoSync true");
    repo.ok("answer retention '30 days'");
    commit(&repo, "a").exits(0);
    repo.git("push -q origin main");
    origin.run("wait retention --timeout 120").exits(0);

    repo.git("config oracle.remote gone");
    commit(&repo, "a").exits(0);
    repo.git("push -q origin main");
}

#[test]
fn a_global_auto_sync_does_not_publish_a_store_for_the_first_time() {
    let repo = Repo::without_store();
    repo.publish();
    repo.ok("init");
    repo.ok("setup git");
    repo.git("config --global oracle.autoSync true");
    commit(&repo, "a").exits(0);
    repo.git("push -q origin main");
    assert!(!repo.path.join(".git/oracle/auto-sync.log").exists());
}
