//! What becomes of a person's reply, and how it reaches whoever waits.

use std::process::Stdio;

use serde_json::json;

use crate::harness::*;

fn asked(question: &str) -> Repo {
    let repo = Repo::new();
    repo.ok(&format!("ask '{question}' --slug it --change work"));
    repo
}

#[test]
fn a_reply_binds_only_once_someone_says_that_it_lasts() {
    for (question, reply) in [
        ("How should rows be deleted?", "never hard-delete; soft-delete flags plus an audit log"),
        ("Why is the build red?", "ugh, it always fails after lunch"),
        ("Do migrations need a rollback?", "yes, and not just this once"),
        ("How often is a card charged?", "just once, at the end"),
    ] {
        let repo = asked(question);
        let run = repo.run(&format!("capture it '{reply}'")).prints("Left q-it pending");
        assert_eq!(repo.position(&quoted(question)), None);
        assert_eq!(repo.json("pending")[0]["suggestions"][0]["text"], reply);
        repo.run(run.stdout.rsplit_once("git oracle ").unwrap().1)
            .prints("Answered q-it (binding")
            .prints("Tier: include")
            .prints("git oracle retire q-it");
        assert_eq!(repo.position(&quoted(question)).as_deref(), Some(reply));
    }
}

#[test]
fn a_one_off_is_discarded_and_reaches_only_the_asker_and_the_ledger() {
    for (question, reply, flags) in [
        ("Which Node version?", "pin Node 22 in .nvmrc", "--tier exclude"),
        ("Do migrations need a rollback?", "ship this one without, just this once", ""),
    ] {
        let repo = asked(question);
        repo.run(&format!("capture it '{reply}' {flags}"))
            .prints("Discarded q-it\nTier: exclude\nReason: ")
            .prints("--tier include");
        repo.ok("teach");
        assert_eq!(
            (repo.files_in("wiki queue").len(), repo.position(&quoted(question))),
            (0, None)
        );
        repo.run("wait it").exits(0).prints(&format!("ONE-OFF\nReply: {reply}\n"));
        repo.run("ledger work").prints(reply).prints("discarded");
    }
}

#[test]
fn a_habit_is_kept_only_with_consent_and_then_as_advice() {
    for (question, reply) in [
        ("How should I merge branches?", "always squash-merge"),
        ("Should I run the unlock?", "stop asking and just run the unlock instead"),
    ] {
        let repo = asked(question);
        let run = repo
            .run(&format!("capture it '{reply}' --tier consent"))
            .prints("Discarded q-it\nTier: consent");
        assert_eq!(repo.position(&quoted(question)), None);
        repo.ok(run.stdout.rsplit_once("git oracle ").unwrap().1);
        assert_eq!(repo.verdict(&quoted(question))["authority"], "advisory");
    }
}

#[test]
fn a_reply_that_decides_nothing_leaves_it_pending() {
    let repo = Repo::with_question();
    repo.run("capture retention \"I'll find out\"").exits(0).prints("Left q-retention pending");
    assert_eq!((repo.pending().len(), repo.commits()), (1, 2));
}

#[test]
fn a_letter_or_a_number_means_that_option_and_a_dry_run_writes_nothing() {
    let repo = Repo::with_question();
    for reply in ["b", "2", "(B)", "option 2", "the second one"] {
        assert_eq!(
            repo.json(&format!("capture retention '{reply}' --tier include --dry-run"))["reply"],
            "90 days"
        );
    }
    assert_eq!(repo.commits(), 2);
    assert_eq!(repo.json("capture retention 7 --tier include --dry-run")["reply"], "7 days");
    assert_eq!(repo.json("answer retention b")["position"], "90 days");
    repo.ok("ask 'How many retries?' -o 2 -o 1 --slug retries");
    assert_eq!(repo.json("capture retries 1 --tier include")["written"]["position"], "1");
}

#[test]
fn wait_returns_the_answer_when_it_comes() {
    let repo = Repo::with_question();
    let waiter =
        repo.oracle("wait q-retention --timeout 120").stdout(Stdio::piped()).spawn().unwrap();
    repo.ok("answer retention '7 days'");
    Run::from(waiter.wait_with_output().unwrap())
        .exits(0)
        .prints("ANSWERED\nReply: 7 days\nCited: queue q-retention\n");
}

#[test]
fn a_timeout_is_no_answer_and_a_discard_is_a_no() {
    let repo = Repo::with_question();
    repo.run("wait retention --timeout 0.2").exits(3).prints("PENDING").complains("stays pending");
    assert_eq!((repo.pending().len(), repo.position(RETENTION)), (1, None));
    repo.ok("discard retention -m 'feature dropped'");
    let run = repo.run("wait retention --json").exits(1);
    let resolved: serde_json::Value = serde_json::from_str(&run.stdout).unwrap();
    assert_eq!(
        (&resolved["reply"], &resolved["reason"]),
        (&json!(null), &json!("feature dropped"))
    );
}
