//! An answer is written once, and history proves it.

use crate::harness::*;

const FILE: &str = "queue/retention.md";

#[track_caller]
fn assert_is_refused_naming(repo: &Repo, commit: &str) {
    for line in [
        "answer retention '7 days'",
        "discard retention -m no",
        "capture retention '7 days' --tier include",
    ] {
        repo.run(line)
            .exits(1)
            .complains(&commit[..10])
            .complains(AUTHOR)
            .complains("git oracle teach retention");
    }
}

#[test]
fn a_second_answer_is_refused() {
    let repo = Repo::with_answer();
    assert_is_refused_naming(&repo, &repo.tip());
}

#[test]
fn resetting_the_block_to_pending_does_not_reopen_it() {
    let repo = Repo::with_answer();
    let answered = repo.tip();
    repo.edit_store(|store| drop(store.git(&format!("checkout HEAD~ -- {FILE}"))));
    assert_is_refused_naming(&repo, &answered);
    assert_eq!(repo.position(RETENTION), None);
}

#[test]
fn deleting_and_adding_the_block_again_does_not_reopen_it_even_with_no_cache() {
    let repo = Repo::with_answer();
    let answered = repo.tip();
    repo.edit_store(|store| drop(store.git(&format!("rm {FILE}"))));
    repo.edit_store(|store| drop(store.git(&format!("checkout HEAD~2 -- {FILE}"))));
    assert_is_refused_naming(&repo, &answered);
    assert_is_refused_naming(&repo.clone_as("clone", ""), &answered);
}

#[test]
fn an_answer_edited_by_hand_is_not_cited_until_a_person_settles_it() {
    let repo = Repo::with_answer();
    repo.edit_store(|store| store.replace(FILE, "Answer: 30 days", "Answer: 7 days"));
    assert_eq!(repo.position(RETENTION), None);
    assert_eq!(
        repo.position(&format!("{RETENTION} --cite 'queue q-retention' --quote '7 days'")),
        None
    );
    repo.run("status").prints("edited by hand by Second Tester");
    assert_eq!(column(&repo.json("pending"), "kind"), ["conflict"]);

    repo.ok("teach retention --position '90 days' -m 'agreed at last'");
    assert_eq!(repo.position(RETENTION).as_deref(), Some("90 days"));
}

#[test]
fn a_first_answer_may_be_typed_into_the_file() {
    let repo = Repo::with_question();
    repo.edit_store(|store| store.replace(FILE, "Answer: pending", "Answer: 7 days"));
    assert_eq!(repo.position(RETENTION).as_deref(), Some("7 days"));
    repo.run("answer retention other").exits(1).complains("Second Tester");
}

#[test]
fn a_page_edited_by_hand_is_a_correction_by_its_author() {
    let repo = Repo::with_answer();
    repo.ok("teach");
    repo.edit_store(|store| store.replace("wiki/retention.md", "\n30 days\n", "\n7 days\n"));
    assert_eq!(repo.position(RETENTION).as_deref(), Some("7 days"));
    repo.run("show retention")
        .prints("Second Tester")
        .prints("## Earlier version\n\n- Answer: 30 days");
}

#[test]
fn so_is_a_new_title_and_an_edit_back_to_the_old_text() {
    let repo = Repo::with_answer();
    repo.ok("teach");
    repo.edit_store(|store| store.replace("wiki/retention.md", "audit", "access"));
    repo.run(&format!("diff {BRANCH}~"))
        .prints("Corrected retention")
        .prints("[-audit-] {+access+}");
    repo.run("show retention").prints("Second Tester");
    for (old, new) in [("\n30 days\n", "\n7 days\n"), ("\n7 days\n", "\n30 days\n")] {
        repo.edit_store(|store| store.replace("wiki/retention.md", old, new));
        assert_eq!(
            repo.position("'How long do we keep access logs?'").as_deref(),
            Some(new.trim())
        );
    }
}

#[test]
fn other_line_ends_are_no_edit() {
    let repo = Repo::with_answer();
    repo.edit_store(|store| {
        store.write(FILE, format!("\u{feff}{}", store.read(FILE).replace('\n', "\r\n")))
    });
    assert_eq!(repo.position(RETENTION).as_deref(), Some("30 days"));
}
