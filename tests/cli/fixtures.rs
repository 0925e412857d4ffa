//! The stores in `testrepos/`, and this project's own decisions.

use crate::harness::*;

#[test]
fn the_three_example_verdicts_line_for_line() {
    let repo = Repo::from_fixture("examples");
    let position =
        "Every store event appends one dated line to log.md; entries are never rewritten in place.";
    assert_eq!(
        repo.ok("ask 'How does the store record its events?'"),
        format!(
            "ANSWER\n{position}\nCited: [[logging-conventions]]\nCited: verified/shipd-wiki\nEvidence: [[logging-conventions]] — \"{position}\"\n"
        )
    );
    assert_eq!(
        repo.ok("ask 'How should a change branch be merged?'"),
        "ANSWER\nalways squash-merge with imperative one-line subjects\nAuthority: advisory\nCited: queue q-merge-style\n\
         Evidence: queue q-merge-style — \"advisory: always squash-merge with imperative one-line subjects\"\n"
    );
    let question = "Which retention window should the queue enforce for answered entries?";
    let options = "-o 'keep forever' -o 'prune after 90 days' -o 'prune after one release'";
    assert_eq!(
        repo.ok(&format!("ask '{question}' {options} -r 'prune after one release' --slug answered-queue-retention")),
        format!(
            "INSUFFICIENT\nQuestion: {question}\nOptions: keep forever | prune after 90 days | prune after one release\n\
             Recommendation: prune after one release\nQueued: q-answered-queue-retention\n"
        )
    );
    assert_has(&repo.stored("queue/answered-queue-retention.md"), "\n- Answer: pending");
}

#[test]
fn the_readmes_question_is_answered_from_this_projects_own_records() {
    let repo = Repo::without_store();
    let root = std::path::Path::new(env!("CARGO_MANIFEST_DIR"));
    copy_folder(&root.join("docs/decisions"), &repo.path.join("docs/decisions"));
    repo.commit(&[]);
    let readme = std::fs::read_to_string(root.join("README.md")).unwrap().replace('\r', "");
    let (command, rest) =
        readme.split_once("$ cargo run --release -- ").unwrap().1.split_once('\n').unwrap();
    assert_eq!(repo.ok(command), rest.split_once("```").unwrap().0);
}
