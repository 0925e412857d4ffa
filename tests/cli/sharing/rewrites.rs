//! A remote that denies what it once held.

use crate::harness::*;

/// Both clones have synced the answer "30 days".
fn team() -> (Repo, Repo, Repo) {
    let (first, second, origin) = Repo::with_answer().team();
    second.ok("sync");
    (first, second, origin)
}

#[track_caller]
fn assert_is_not_adopted(clone: &Repo, problem: &str) {
    clone.git("fetch -q --prune");
    assert_eq!(clone.position(RETENTION).as_deref(), Some("30 days"));
    clone
        .run("sync")
        .exits(1)
        .complains(problem)
        .complains("--accept-rewrite")
        .complains("--restore");
    assert_eq!(clone.position(RETENTION).as_deref(), Some("30 days"));
}

#[test]
fn a_forced_push_is_not_adopted_and_can_be_undone_without_another() {
    let (first, second, origin) = team();
    origin.git(&format!("branch -f {BRANCH} {BRANCH}~"));
    origin.clone_as("third", "").ok("record 'Which font?' Inter --sync");
    assert_is_not_adopted(&second, "forced push");
    second.run("status").prints("was rewritten");
    second.run("verify").exits(1).prints("history was rewritten");

    origin.git("config receive.denyNonFastForwards true");
    second.ok("sync --restore");
    first.ok("sync --accept-rewrite");
    converge(&[&first, &second]);
    assert!(first.position(RETENTION).is_some() && first.position("'Which font?'").is_some());
}

#[test]
fn a_clone_that_has_only_ever_fetched_notices_too() {
    let (_, _, origin) = team();
    let reader = origin.clone_as("reader", "");
    origin.git(&format!("branch -f {BRANCH} {BRANCH}~"));
    assert_is_not_adopted(&reader, "forced push");
    reader.ok("sync --accept-rewrite");
    assert_lacks(
        &reader.run(&format!("ask {RETENTION}")).prints("Queued: q-retention").stderr,
        "warning",
    );
}

#[test]
fn a_deleted_branch_is_not_quietly_published_again() {
    let (first, _, origin) = team();
    origin.git(&format!("branch -D {BRANCH}"));
    assert_is_not_adopted(&first, "was deleted");
    first.ok("sync --restore");
    assert_eq!(origin.tip(), first.tip());
}

#[test]
fn a_rewritten_answer_is_set_aside_and_stops_nothing_else() {
    let (first, second, _) = team();
    first.edit_store(|store| {
        store.replace("queue/retention.md", "Answer: 30 days", "Answer: 7 days")
    });
    first.ok("record 'Which font?' Inter");
    first.git(&format!("push -q origin {BRANCH}"));
    second.git("fetch -q");
    assert_eq!(second.position(RETENTION).as_deref(), Some("30 days"));
    second
        .run("sync")
        .exits(0)
        .complains("q-retention is set aside")
        .complains("edited by hand by Second Tester");
    assert_eq!(
        (second.position(RETENTION), second.position("'Which font?'")),
        (None, Some("Inter".into()))
    );
    second.ok("sync --restore");
    converge(&[&first, &second]);
    assert_eq!(first.position(RETENTION).as_deref(), Some("30 days"));
}

#[test]
fn code_that_is_pushed_over_the_store_costs_no_clone_anything() {
    let (first, second, origin) = team();
    second.ok("record 'Which font?' Inter");
    first.commit(&[("config.toml", "title = 'A site'\n"), ("wiki/home.md", "Welcome.")]);
    first.git(&format!("push -q -f origin main:{BRANCH}"));
    let late = origin.clone_as("late", "");
    let ours = || second.git("for-each-ref refs/heads refs/oracle");
    let before = ours();
    for line in ["sync", "sync --accept-rewrite"] {
        second.run(line).exits(1).complains("not a knowledge store").complains("--restore");
        assert_eq!(ours(), before);
    }
    late.run("sync").exits(1).complains("not a knowledge store");
    assert_eq!(second.position(RETENTION).as_deref(), Some("30 days"));
    second.ok("setup git");
    second.ok("sync --restore");
    converge(&[&first, &second, &late]);
    assert!(late.position(RETENTION).is_some() && late.position("'Which font?'").is_some());
}

#[test]
fn a_reverted_correction_or_retirement_does_not_bring_the_old_position_back() {
    for line in ["teach retention --position '7 days' -m cost", "retire retention -m gone"] {
        let (first, second, _) = team();
        first.ok("teach");
        first.ok(&format!("{line} --sync"));
        second.ok("sync");
        first.edit_store(|store| drop(store.git("revert --no-commit HEAD")));
        first.run("verify").exits(1).prints("was deleted");
        first.git(&format!("push -q origin {BRANCH}"));
        second.run("sync").exits(0).complains("q-retention is set aside");
        assert_ne!(second.position(RETENTION).as_deref(), Some("30 days"));
    }
}

#[test]
fn a_secret_that_was_removed_on_purpose_is_not_published_again() {
    let (first, second, origin) = team();
    let clean = first.tip();
    first.ok("record 'Where is the vault?' 'Behind open-sesame.' --sync");
    second.ok("sync");
    second.ok("ask 'Where is the vault?' --change work");
    second.ok("teach vault --advisory -m softer");
    second.ok("record 'Which font?' Inter");

    first.git(&format!("push -q --force origin {clean}:refs/heads/{BRANCH}"));
    first.ok("sync --accept-rewrite");
    second.run("sync").exits(1);
    second
        .run("sync --accept-rewrite")
        .exits(0)
        .complains("left out \"correct vault: softer\"")
        .complains("left out ledger/work");
    converge(&[&first, &second]);
    assert!(first.position("'Which font?'").is_some());
    assert_has(&second.git("log --all -p"), "open-sesame");
    for repo in [&first, &second, &origin] {
        for kept in repo.git("for-each-ref --format=%(refname) refs/oracle/replaced").lines() {
            repo.git(&format!("update-ref -d {kept}"));
        }
        assert_lacks(&repo.git("log --all --reflog -p"), "open-sesame");
    }
}
