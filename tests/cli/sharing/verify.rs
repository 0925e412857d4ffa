//! `verify`, as CI runs it.

use crate::harness::*;

/// A queue answer, a corrected page and a ledger entry.
fn store() -> Repo {
    let repo = Repo::with_answer();
    repo.ok("record 'Which font?' Inter");
    repo.ok("teach font --position Lato -m rebrand");
    repo.ok("ask 'Which font?' --change work");
    repo
}

#[test]
fn each_fault_is_named_with_its_commit_and_file() {
    let repo = store();
    let clean = repo.tip();
    let ledger = repo.files_in("ledger").remove(0);
    let token = format!("Lato, with ghp_{}", "a1B2".repeat(9));
    type Edit<'a> = &'a dyn Fn(&Repo);
    let edits: [(&str, Edit, &str); 9] = [
        (
            "queue/retention.md",
            &|store| store.replace("queue/retention.md", "Answer: 30", "Answer: 7"),
            "was rewritten",
        ),
        ("queue/retention.md", &|store| drop(store.git("rm queue/retention.md")), "was deleted"),
        ("wiki/font.md", &|store| drop(store.git("rm wiki/font.md")), "was deleted"),
        (
            "wiki/font.md",
            &|store| store.replace("wiki/font.md", "Answer: Inter", "Answer: Arial"),
            "earlier version",
        ),
        (&ledger, &|store| store.replace(&ledger, "Lato", "Arial"), "ledger entry was edited"),
        (&ledger, &|store| drop(store.git(&format!("rm {ledger}"))), "ledger entry was deleted"),
        ("queue/new.md", &|store| store.write("queue/new.md", "junk"), "malformed"),
        (
            "wiki/font.md",
            &|store| store.replace("wiki/font.md", "Lato", "See [[nothing]]."),
            "[[nothing]] is dead",
        ),
        (
            "wiki/font.md",
            &|store| store.replace("wiki/font.md", "Lato", &token),
            "likely GitHub token",
        ),
    ];
    for (path, edit, message) in edits {
        repo.edit_store(edit);
        let faulty = repo.tip();
        for range in [String::new(), format!("{clean}..{BRANCH}")] {
            let run = repo
                .run(&format!("verify {range}"))
                .exits(1)
                .prints(&format!("{} {path}: ", &faulty[..10]))
                .prints(message);
            assert_lacks(&run.stdout, "a1B2");
        }
        repo.ok("ask 'Which port?'");
        repo.ok(&format!("verify {faulty}..{BRANCH}"));
        repo.git(&format!("branch -f {BRANCH} {clean}"));
    }
}

#[test]
fn an_honest_squash_and_a_page_edited_by_hand_pass() {
    let repo = store();
    repo.edit_store(|store| store.replace("wiki/font.md", "Lato", "Arial; see [[retention]]."));
    repo.ok("record 'Which manifest section?' '[[bin]]'");
    repo.ok("verify");
    let root = repo.git(&format!("rev-list --max-parents=0 {BRANCH}"));
    let squashed = repo.git(&format!("commit-tree -p {root} -m Squash {}", repo.tree()));
    repo.run(&format!("verify {root}..{squashed}")).exits(0).prints("Verified 1 commit");
}

#[test]
fn a_credential_counts_even_after_it_is_deleted() {
    let repo = store();
    repo.edit_store(|store| store.write("notes.txt", format!("AKIA{}", "Q7R2".repeat(4))));
    repo.edit_store(|store| drop(store.git("rm notes.txt")));
    repo.run("verify").exits(1).prints("notes.txt: it holds a likely AWS access key");

    let commit = repo.git(&format!(
        "commit-tree -p {BRANCH} -m Note -m AKIA{} {}",
        "Q7R2".repeat(4),
        repo.tree()
    ));
    repo.run(&format!("verify {BRANCH}..{commit}")).exits(1).prints("AWS access key");
}

#[test]
fn a_merge_that_drops_the_old_tips_answers_is_caught() {
    let repo = Repo::with_answer();
    let old = repo.tip();
    let parent = format!("{BRANCH}~");
    let merge = repo.git(&format!("commit-tree -p {parent} -p {old} -m Merge {parent}^{{tree}}"));
    repo.run(&format!("verify {old}..{merge}")).exits(1).prints("dropped by a merge");
}

#[test]
fn it_does_not_pass_on_history_that_it_cannot_see() {
    let repo = store();
    let checkout = repo.clone_as("ci", &format!("--depth=1 -b {BRANCH}"));
    checkout.run("verify").exits(1).complains("fetch-depth: 0");
    checkout
        .run(&format!("verify {}..HEAD", repo.git(&format!("rev-parse {BRANCH}~3"))))
        .exits(128)
        .complains("not a commit");
    Repo::without_store().run("verify").exits(1);
}
