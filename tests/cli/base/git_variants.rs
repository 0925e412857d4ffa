//! Git as it is deployed: other ref and hash formats, CI's clones, and repositories that users share.

use std::os::unix::fs::MetadataExt;

use serde_json::json;

use crate::harness::*;

#[test]
fn a_team_works_on_reftable_and_on_sha_256() {
    for (hash, refs) in [("sha1", "reftable"), ("sha256", "files"), ("sha256", "reftable")] {
        let repo = Repo::empty_folder();
        if !repo.knows_reftable() {
            return;
        }
        repo.git(&format!("config --global init.defaultObjectFormat {hash}"));
        repo.git(&format!("config --global init.defaultRefFormat {refs}"));
        repo.git("init -q");
        repo.commit(&[("AGENTS.md", RABBIT)]);
        repo.ok("init");
        repo.ok(&format!("ask {RETENTION} --slug retention"));
        let (first, second, origin) = repo.team();
        let answers =
            in_parallel(4, |days| second.run(&format!("answer retention '{days} weeks'")).code);
        assert_eq!(answers.iter().filter(|code| **code == 0).count(), 1);
        converge(&[&second, &first]);
        assert!(first.position(RETENTION).is_some() && first.position(BROKER).is_some());

        let other = first.beside("other");
        let reader = origin.clone_as("reader", "");
        other.git("init -q");
        other.git(&format!("config oracle.base {}", origin.url()));
        other.ok("sync");
        assert_eq!(other.verdict(RETENTION)["cited"], json!(["queue q-retention (base)"]));

        origin.git(&format!("branch -f {BRANCH} {BRANCH}~"));
        reader.git("fetch -q");
        reader.run(&format!("ask {RETENTION}")).prints("ANSWER").complains("was rewritten");
        first.git(&format!("worktree add -q ../checkout {BRANCH}"));
        first.run("teach").exits(1).complains("is checked out at");
    }
}

#[test]
fn a_clone_without_the_store_says_so_and_fetches_it_when_a_session_starts() {
    let (_, _, origin) = Repo::with_answer().team();
    origin.git("config uploadpack.allowFilter true");
    for (name, flags) in [
        ("a", "--depth 1"),
        ("b", "--single-branch"),
        ("c", "--filter=blob:none"),
        ("d", "--filter=tree:0"),
    ] {
        let clone = origin.clone_as(name, flags);
        clone
            .run(&format!("ask {RETENTION}"))
            .prints("Queued: none")
            .prints("Notice: the team's store")
            .prints("git oracle sync");
        let start = json!({"hook_event_name": "SessionStart"}).to_string();
        clone.pipe("hook claude", &start).exits(0);
        assert_eq!(clone.position(RETENTION), None);
        clone.pipe("hook claude --fetch", &start).exits(0);
        let verdict = clone.verdict(RETENTION);
        assert_eq!(
            (&verdict["position"], &verdict["notice"]),
            (&json!("30 days"), &json!(null)),
            "{flags}"
        );
    }
}

#[test]
fn a_safe_directory_counts_however_git_is_told_of_it() {
    let repo = Repo::with_answer();
    // Only root can give a folder away, and git minds that since 2.35.2.
    if Run::of(repo.command("chown").args(["-R", "12345", "."])).code != 0
        || repo.try_git("status").code == 0
    {
        return;
    }
    repo.run("list").exits(128).complains("dubious ownership");
    if repo.try_git("-c safe.directory=* status").code == 0 {
        repo.try_git("-c safe.directory=* oracle list").exits(0).prints("30 days");
        let given = [
            ("GIT_CONFIG_COUNT", "1"),
            ("GIT_CONFIG_KEY_0", "safe.directory"),
            ("GIT_CONFIG_VALUE_0", "*"),
        ];
        Run::of(repo.oracle("teach").envs(given)).exits(0);
    }
}

#[test]
fn in_a_shared_repository_the_group_can_use_all_that_is_written() {
    let repo = Repo::empty_folder();
    repo.git("init -q --shared=group");
    let script = format!(
        "umask 077; git oracle init && git oracle ask {RETENTION} && git oracle run start --intent Work"
    );
    Run::of(repo.command("sh").args(["-c", &script])).exits(0);
    let written =
        Run::of(repo.command("find").args([".git/objects", ".git/refs", ".git/oracle"])).stdout;
    assert_has(&written, "cache-");
    for path in written.lines() {
        let mode = repo.path.join(path).metadata().unwrap().mode();
        assert_eq!(mode >> 3 & 0o7, mode >> 6 & 0o7, "{path}");
    }
}

#[test]
fn gits_push_leaves_the_tracking_ref_to_us() {
    let (first, _, _) = Repo::with_question().team();
    first.ok("answer retention '30 days' --sync");
    assert_eq!(first.git(&format!("rev-parse origin/{BRANCH}")), first.tip());
    assert_lacks(&first.try_git(&format!("reflog show origin/{BRANCH}")).stdout, "by push");
}

#[test]
fn a_page_may_rest_on_a_blob_of_another_hash() {
    let repo = Repo::empty_folder();
    repo.git("init -q --object-format=sha256");
    repo.commit(&[("AGENTS.md", "Be kind.")]);
    repo.ok("init");
    repo.edit_store(|store| {
        store.write(
            "wiki/kind.md",
            format!("Be brief.\n\nRests on: doc/AGENTS.md {}\n", "1".repeat(40)),
        )
    });
    assert_eq!(repo.json("status")["stale"][0]["rests_on"], "doc/AGENTS.md");
}

const TABS: &str = "'Do we indent with tabs or spaces?' -o tabs -o spaces";

fn commit_rule(repo: &Repo, choice: &str) {
    repo.commit(&[("AGENTS.md", &format!("Indent with {choice}.\n"))]);
}

/// The option that binds, if one does.
fn binding(repo: &Repo) -> Option<String> {
    let verdict = repo.verdict(TABS);
    verdict["option"].as_str().filter(|_| verdict["authority"] == "binding").map(str::to_owned)
}

/// A remote whose default branch, `develop`, says tabs. Its branches `work` and `main` say spaces.
fn origin_with_a_pushed_rule() -> (Repo, Repo) {
    let repo = Repo::new();
    repo.git("branch -m develop");
    repo.git("branch work");
    commit_rule(&repo, "tabs");
    repo.git("switch -q work");
    commit_rule(&repo, "spaces");
    repo.git("branch main");
    repo.git("switch -q develop");
    let origin = repo.publish();
    origin.git("symbolic-ref HEAD refs/heads/develop");
    origin.git("config uploadpack.allowFilter true");
    (repo, origin)
}

#[test]
fn no_document_binds_until_a_sync_has_found_the_default_branch() {
    let (_, origin) = origin_with_a_pushed_rule();
    let mut clones = Vec::new();
    for flags in [
        "--depth 1 -b work",
        "--single-branch -b work",
        "--depth 1 -b main",
        "--filter=blob:none --single-branch -b work",
        "--filter=tree:0 --depth 1 -b work",
    ] {
        clones.push(origin.clone_as(&format!("clone{}", clones.len()), flags));
    }
    for fetched in ["--depth 1 origin work", "origin +refs/heads/work:refs/pull/1"] {
        let job = origin.beside(&format!("clone{}", clones.len()));
        job.git("init -q");
        job.git(&format!("remote add origin {}", origin.url()));
        job.git(&format!("fetch -q {fetched}"));
        job.git("checkout -q --detach FETCH_HEAD");
        clones.push(job);
    }
    for clone in clones {
        let verdict = clone.verdict(TABS);
        assert_eq!(verdict["authority"], "advisory", "{:?}", clone.path);
        assert_has(verdict["reason"].as_str().unwrap(), "git oracle sync");
        clone.run("status").prints("every document is advisory");
        let work = || ["rev-list HEAD", "status --porcelain --branch"].map(|line| clone.git(line));
        let before = work();
        assert_eq!(clone.run("sync").exits(0).stderr, "");
        assert_eq!(binding(&clone).as_deref(), Some("tabs"), "{:?}", clone.path);
        assert_eq!(work(), before);
        if clone.git("rev-parse --is-shallow-repository") == "true" {
            assert_eq!(clone.git("rev-list --count origin/develop"), "1");
        }
    }
}

#[test]
fn a_session_start_finds_it_too_and_later_syncs_follow_it() {
    let (repo, origin) = origin_with_a_pushed_rule();
    let clone = origin.clone_as("agent", "--depth 1 -b work");
    let start = json!({"hook_event_name": "SessionStart"}).to_string();
    clone.pipe("hook claude --fetch", &start).exits(0);
    assert_eq!(binding(&clone).as_deref(), Some("tabs"));
    commit_rule(&repo, "spaces");
    repo.git("push -q origin develop");
    clone.ok("sync");
    assert_eq!(binding(&clone).as_deref(), Some("spaces"));
}

#[test]
fn finding_it_cuts_no_history_off_and_needs_no_store() {
    let repo = Repo::without_store();
    commit_rule(&repo, "tabs");
    repo.commit(&[]);
    repo.git("switch -qc work");
    commit_rule(&repo, "spaces");
    // The remote is a work tree, whose HEAD says nothing about its default branch.
    let clone = repo.clone_as("agent", "--depth 3");
    clone.run("sync").complains("git oracle init");
    assert_eq!(binding(&clone).as_deref(), Some("tabs"));
    assert_eq!(clone.git("rev-list --count HEAD"), "3");

    let sandbox = repo.clone_as("sandbox", "--depth 1 -b work");
    sandbox.git("remote remove origin");
    assert_eq!(binding(&sandbox), None);

    let other = repo.publish().clone_as("other", "--depth 1 -b work");
    other.run("sync").exits(0).complains("git oracle init");
    assert_eq!(binding(&other).as_deref(), Some("tabs"));
}

#[test]
fn the_branch_that_a_cloned_work_tree_is_on_is_not_taken_for_its_default() {
    let repo = Repo::new();
    commit_rule(&repo, "tabs");
    repo.git("switch -qc work");
    commit_rule(&repo, "spaces");
    assert_eq!(binding(&repo.clone_as("whole", "")).as_deref(), Some("tabs"));
    assert_eq!(binding(&repo.clone_as("shallow", "--depth 1 -b work")), None);

    let nested = repo.clone_as("outer", "--single-branch -b work").clone_as("nested", "");
    nested.run("sync");
    assert_eq!(binding(&nested), None);

    repo.git("branch -m main develop");
    let unsure = repo.clone_as("unsure", "");
    unsure.run("sync").complains("oracle.artifactRev");
    assert_eq!(binding(&unsure), None);

    repo.git("branch -D develop");
    assert_eq!(binding(&repo.clone_as("only", "")).as_deref(), Some("spaces"));
}

#[test]
fn a_shallow_clone_of_the_default_branch_binds_but_not_a_commit_on_top() {
    let (_, origin) = origin_with_a_pushed_rule();
    for (name, flags) in [("plain", "--depth 1"), ("named", "--depth 1 -b develop")] {
        let clone = origin.clone_as(name, flags);
        commit_rule(&clone, "spaces");
        // With `-b`, some versions of git do not record the remote's default branch.
        if clone.try_git("symbolic-ref refs/remotes/origin/HEAD").code != 0 {
            assert_eq!(binding(&clone), None);
            clone.ok("sync");
        }
        assert_eq!(binding(&clone).as_deref(), Some("tabs"));
    }
}

#[test]
fn a_sync_sees_that_the_default_branch_has_changed_or_that_there_is_none() {
    let (_, origin) = origin_with_a_pushed_rule();
    let clone = origin.clone_as("clone", "");
    origin.git("symbolic-ref HEAD refs/heads/work");
    assert_eq!(binding(&clone).as_deref(), Some("tabs"));
    clone.ok("sync");
    assert_eq!(binding(&clone).as_deref(), Some("spaces"));
    assert_eq!(clone.git("symbolic-ref refs/remotes/origin/HEAD"), "refs/remotes/origin/develop");

    origin.git("branch -D main");
    origin.git(&format!("symbolic-ref HEAD refs/heads/{BRANCH}"));
    let agent = origin.clone_as("agent", "--depth 1 -b work");
    agent.run("sync").exits(0).complains("oracle.artifactRev");
    assert_eq!(binding(&agent), None);
}

#[test]
fn the_only_branch_of_a_clone_whose_remote_was_removed_does_not_bind() {
    let repo = Repo::new();
    repo.git("switch -qc agent");
    commit_rule(&repo, "tabs");
    let clone = repo.clone_as("sandbox", "--single-branch -b agent");
    clone.git("remote remove origin");
    assert_eq!(binding(&clone), None);
}

#[test]
fn with_no_remote_the_main_branch_binds_or_else_the_only_one() {
    let repo = Repo::new();
    commit_rule(&repo, "tabs");
    repo.git("branch -m develop");
    assert_eq!(binding(&repo).as_deref(), Some("tabs"));
    repo.git("switch -qc work");
    commit_rule(&repo, "spaces");
    assert_eq!(binding(&repo), None);
    assert_has(repo.verdict(TABS)["reason"].as_str().unwrap(), "oracle.artifactRev");
    repo.git("branch -m develop main");
    assert_eq!(binding(&repo).as_deref(), Some("tabs"));
    repo.git("remote add origin ../unused.git");
    assert_eq!(binding(&repo).as_deref(), Some("tabs"));
}
