//! What a reviewer types into a proposal's files.

use serde_json::Value;

use super::{ROLLING, merge, proposals};
use crate::harness::*;

const REVIEWER: &str = "Rita Reviewer <rita@example.invalid>";
const QUEUED: &str = "queue/retention.md";
const PAGE: &str = "wiki/retention.md";
const MERGES: [&str; 3] = ["merge", "squash", "rebase"];

/// A team whose first member proposes a question that upstream lacks, with its answer at `path`.
fn with_proposed_answer(path: &str) -> (Repo, Repo, Repo) {
    with_proposed(path, "'30 days'")
}

fn with_proposed(path: &str, answer: &str) -> (Repo, Repo, Repo) {
    let repo = Repo::new();
    repo.ok("config review true");
    let (first, second, origin) = repo.team();
    first.git("config oracle.proposal first");
    first.ok("record 'Which font?' Inter");
    first.ok(&format!("ask {RETENTION} --slug retention"));
    first.ok(&format!("answer retention {answer}"));
    if path == PAGE {
        first.ok("teach");
    }
    first.ok("sync");
    (first, second, origin)
}

/// Edits a file of the proposal, commits with `flags` and pushes.
fn review(origin: &Repo, path: &str, [old, new]: [&str; 2], flags: &str) {
    let reviewer = origin.beside("reviewer");
    if !reviewer.path.join(".git").exists() {
        origin.clone_as(
            "reviewer",
            "-c user.name='Rita Reviewer' -c user.email=rita@example.invalid",
        );
    }
    reviewer.git("fetch -q");
    reviewer.git(&format!("checkout -q -B {ROLLING} origin/{ROLLING}"));
    reviewer.replace(path, old, new);
    reviewer.git(&format!("commit -q -a {flags}"));
    reviewer.git("push -q --force");
}

/// After a merge: the proposal is gone, and both clones are sound. Returns their one verdict.
#[track_caller]
fn settled(first: &Repo, second: &Repo, origin: &Repo, question: &str) -> Value {
    assert_eq!(first.run("sync").exits(0).stderr, "");
    assert_eq!((first.tip(), proposals(origin)), (origin.tip(), String::new()));
    second.ok("sync");
    second.ok("verify");
    assert_eq!(second.position("'Which font?'").as_deref(), Some("Inter"));
    assert_eq!(first.verdict(question), second.verdict(question));
    second.verdict(question)
}

#[test]
fn a_reviewers_edit_of_an_answer_is_their_correction_however_it_is_made_and_merged() {
    let edits =
        [(QUEUED, ["Answer: 30 days", "Answer: 90 days"]), (PAGE, ["\n30 days\n", "\n90 days\n"])];
    for (path, edit) in edits {
        for flags in ["-m Review", "--amend --no-edit"] {
            for how in MERGES {
                let (first, second, origin) = with_proposed_answer(path);
                review(&origin, path, edit, flags);
                assert_eq!(first.run("sync").exits(0).stderr, "");
                first.ok(&format!("verify origin/{BRANCH}..origin/{ROLLING}"));
                let proposed = origin.git(&format!("rev-parse {ROLLING}"));
                first.ok("sync");
                assert_eq!(origin.git(&format!("rev-parse {ROLLING}")), proposed);
                assert_eq!(first.verdict(RETENTION)["authority"], "advisory");

                merge(&origin, ROLLING, how);
                let verdict = settled(&first, &second, &origin, RETENTION);
                assert_eq!(
                    [&verdict["position"], &verdict["authority"], &verdict["decided_by"]],
                    ["90 days", "binding", REVIEWER],
                    "{path} {flags} {how}"
                );
            }
        }
    }
}

#[test]
fn an_edit_of_a_picks_reason_is_kept_and_another_pick_does_not_inherit_it() {
    for (path, how) in [(QUEUED, "merge"), (QUEUED, "squash"), (PAGE, "rebase")] {
        let other_pick =
            if path == QUEUED { ["Answer: 30", "Answer: 90"] } else { ["\n30", "\n90"] };
        for (edit, position, why) in [
            (["too dear", "a bit dear"], "30 days", Value::from("because disks are a bit dear")),
            (other_pick, "90 days", Value::Null),
        ] {
            let (first, second, origin) = with_proposed(path, "'#1 because disks are too dear'");
            review(&origin, path, edit, "-m Review");
            first.ok("sync");
            merge(&origin, ROLLING, how);
            let verdict = settled(&first, &second, &origin, RETENTION);
            assert_eq!(
                (&verdict["position"], &verdict["decided_because"]),
                (&position.into(), &why)
            );
            first.ok("teach retention --until 2099-01-01 -m extend");
            assert_eq!(first.verdict(RETENTION)["decided_because"], why, "{path} {how}");
        }
    }
}

#[test]
fn an_edit_of_a_versions_reason_is_not_undone() {
    for how in MERGES {
        let (first, second, origin) = with_proposed(QUEUED, "'30 days' -m 'by the lawyers'");
        review(&origin, QUEUED, ["the lawyers", "legal"], "-m Review");
        first.ok("sync");
        merge(&origin, ROLLING, how);
        settled(&first, &second, &origin, RETENTION);
        assert_has(&first.ok("show retention"), "Reason: by legal");
    }
}

#[test]
fn so_is_an_edit_of_its_terms_its_question_or_its_options() {
    let reworded = RETENTION.replace("audit", "access");
    let scoped = format!("{RETENTION} --path web/app.js");
    let edits = [
        (["- Decided:", "- Applies to: web/**\n- Decided:"], scoped.as_str()),
        (["keep audit logs?", "keep access logs?"], &reworded),
        (["| 7 days", "| 7 days | a year"], RETENTION),
    ];
    for (edit, question) in edits {
        for (path, how) in [(QUEUED, "rebase"), (PAGE, "squash")] {
            let (first, second, origin) = with_proposed_answer(path);
            review(&origin, path, edit, "-m Review");
            first.ok("sync");
            merge(&origin, ROLLING, how);
            let verdict = settled(&first, &second, &origin, question);
            assert_eq!(
                [&verdict["position"], &verdict["authority"], &verdict["decided_by"]],
                ["30 days", "binding", REVIEWER],
                "{edit:?} {path} {how}"
            );
            assert_has(&origin.stored(path), edit[1]);
        }
    }
}

#[test]
fn an_edit_that_is_merged_before_the_author_syncs_is_what_binds() {
    let reworded = RETENTION.replace("audit logs", "metrics");
    let edits = [
        (["Answer: 30 days", "Answer: 90 days"], RETENTION, "90 days"),
        (["keep audit logs?", "keep metrics?"], &reworded, "30 days"),
    ];
    for (edit, question, position) in edits {
        for (how, is_deleted) in
            [("merge", false), ("squash", false), ("squash", true), ("rebase", false)]
        {
            let (first, second, origin) = with_proposed_answer(QUEUED);
            review(&origin, QUEUED, edit, "-m Review");
            merge(&origin, ROLLING, how);
            if is_deleted {
                origin.git(&format!("branch -D {ROLLING}"));
            }
            second.ok("sync");
            if how == "rebase" {
                // History now shows a published answer that was edited, so the author mends it.
                assert_eq!(second.position(question), None);
                first.run("sync").exits(0).prints("Proposed 1 commit");
                merge(&origin, ROLLING, how);
            } else {
                assert_eq!(second.position(question).as_deref(), Some(position));
            }
            let verdict = settled(&first, &second, &origin, question);
            assert_eq!(
                [&verdict["position"], &verdict["authority"]],
                [position, "binding"],
                "{edit:?} {how} {is_deleted}"
            );
        }
    }
}

#[test]
fn a_merged_hedge_does_not_bind_and_neither_does_an_edit_where_history_is_cut_off() {
    let (first, second, origin) = with_proposed_answer(QUEUED);
    review(&origin, QUEUED, ["Answer: 30 days", "Answer: not sure"], "-m Review");
    merge(&origin, ROLLING, "squash");
    for clone in [&first, &second] {
        clone.ok("sync");
        assert_eq!(clone.position(RETENTION), None);
        assert_eq!(clone.pending(), ["q-retention"]);
    }

    let repo = Repo::with_answer();
    repo.edit_store(|store| store.replace(QUEUED, "Answer: 30 days", "Answer: 7 days"));
    assert_eq!(repo.clone_as("shallow", "--depth 1 --no-single-branch").position(RETENTION), None);
}

#[test]
fn what_the_author_does_meanwhile_is_kept_beside_two_rounds_of_review() {
    let (first, second, origin) = with_proposed_answer(QUEUED);
    review(&origin, QUEUED, ["Answer: 30 days", "Answer: 7 days"], "-m Review");
    first.ok(&format!("ask {RETENTION} --change work"));
    first.ok("record 'Which port?' 80 --sync");
    review(&origin, QUEUED, ["Answer: 7 days", "Answer: 90 days"], "-m Again");
    first.ok("teach");
    assert_eq!(first.run("sync").exits(0).stderr, "");
    merge(&origin, ROLLING, "rebase");
    assert_eq!(settled(&first, &second, &origin, RETENTION)["position"], "90 days");
    assert_eq!(second.position("'Which port?'").as_deref(), Some("80"));
    assert_eq!(origin.files_in("ledger").len(), 1);
}

#[test]
fn the_authors_correction_and_the_reviewers_are_a_conflict() {
    let (first, _, origin) = with_proposed_answer(QUEUED);
    review(&origin, QUEUED, ["Answer: 30 days", "Answer: 90 days"], "-m Review");
    first.ok("teach retention --position '7 days' -m cost");
    first.run("sync").exits(0).prints("1 conflict");
    let mut sides = column(&first.json("pending")[0]["sides"], "position");
    sides.sort();
    assert_eq!(sides, ["7 days", "90 days"]);
}

#[test]
fn a_reviewers_hedge_opens_the_question_again_with_the_answer_as_a_suggestion() {
    for (path, edit) in [
        (QUEUED, ["Answer: 30 days", "Answer: not sure"]),
        (QUEUED, ["Answer: 30 days", "Answer: pending"]),
        (PAGE, ["\n30 days\n", "\nnot sure\n"]),
    ] {
        let (first, second, origin) = with_proposed_answer(path);
        review(&origin, path, edit, "-m Review");
        first.run("sync").exits(0).complains("q-retention is left out");
        let proposed = origin.git(&format!("show {ROLLING}:{QUEUED}"));
        assert_has(&proposed, "Suggested: 30 days");
        assert_has(&proposed, edit[1].trim().trim_start_matches("Answer: "));
        assert_eq!(first.position(RETENTION), None);
        first.ok("answer retention '7 days' --sync");
        merge(&origin, ROLLING, "rebase");
        assert_eq!(settled(&first, &second, &origin, RETENTION)["position"], "7 days");
    }
}

#[test]
fn an_edit_that_cannot_be_read_changes_nothing_until_it_is_mended() {
    let (first, second, origin) = with_proposed_answer(QUEUED);
    review(&origin, QUEUED, ["- Answer: 30 days", "make it 90"], "-m Review");
    first.ok("record 'Which port?' 80");
    let tips = || (first.tip(), origin.git(&format!("rev-parse {ROLLING}")));
    let before = tips();
    for command in ["sync", "propose", "propose --withdraw --only font"] {
        first.run(command).exits(1).complains(QUEUED).complains("left as it is");
        assert_eq!(tips(), before);
    }
    review(&origin, QUEUED, ["make it 90", "- Answer: 90 days"], "-m Mend");
    first.ok("sync");
    merge(&origin, ROLLING, "rebase");
    assert_eq!(settled(&first, &second, &origin, RETENTION)["position"], "90 days");
    assert_eq!(origin.files_in("queue"), [QUEUED]);
}

#[test]
fn commits_that_a_reviewer_takes_out_keep_a_ref_and_withdrawn_ones_do_not() {
    let (first, _, origin) = with_proposed_answer(QUEUED);
    let kept = || first.git("for-each-ref --format=%(objectname) refs/oracle/replaced");
    first.ok("propose --withdraw --only font");
    assert_eq!(kept(), "");
    let before = first.tip();
    origin.git(&format!("branch -f {ROLLING} {ROLLING}~"));
    first
        .run("sync")
        .exits(0)
        .complains("q-retention is left out")
        .complains("refs/oracle/replaced");
    assert_eq!((kept(), first.pending()), (before, vec!["q-retention".to_owned()]));
}

#[test]
fn a_proposal_is_not_deleted_while_it_alone_holds_a_decision() {
    let (first, _, origin) = with_proposed_answer(QUEUED);
    first.git(&format!("branch -f {BRANCH} origin/{BRANCH}"));
    first.run("sync").exits(0).complains("stays, since").complains("q-retention");
    assert_eq!(proposals(&origin), ROLLING);
}

#[test]
fn an_edit_is_kept_where_upstream_has_the_question_or_an_earlier_answer() {
    for is_answered in [false, true] {
        let (first, second, origin) = super::under_review();
        first.ok("record 'Which font?' Inter");
        first.ok("answer retention '7 days' --sync");
        let mut path = QUEUED;
        let mut edit = ["Answer: 7 days", "Answer: 90 days"];
        if is_answered {
            merge(&origin, ROLLING, "merge");
            first.ok("teach retention --position '30 days' -m cost --sync");
            (path, edit) = (PAGE, ["\n30 days\n", "\n90 days\n"]);
        }
        review(&origin, path, edit, "-m Review");
        first.ok("sync");
        merge(&origin, ROLLING, "squash");
        let verdict = settled(&first, &second, &origin, RETENTION);
        assert_eq!([&verdict["position"], &verdict["decided_by"]], ["90 days", REVIEWER]);
    }
}

#[test]
fn a_line_that_looks_like_a_field_is_an_edit_of_the_answer_too() {
    let (first, _, origin) = with_proposed_answer(QUEUED);
    let added = "Answer: 30 days\n- Exception: payment logs stay for 7 years";
    review(&origin, QUEUED, ["Answer: 30 days", added], "-m review");
    first.ok("sync");
    let verdict = first.verdict(RETENTION);
    assert_has(verdict["position"].as_str().unwrap(), "Exception: payment logs stay for 7 years");
    assert_has(&verdict.to_string(), "Rita Reviewer");
}
