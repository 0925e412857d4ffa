//! A change's consultations.

use crate::harness::*;

#[test]
fn each_consultation_is_numbered_and_the_ledger_is_markdown() {
    let repo = Repo::with_answer();
    repo.ok(&format!("ask {RETENTION} --change export"));
    repo.ok("ask 'Which <b>font</b>, @team?' --change export --slug font");
    let expected = "\
## Decisions consulted for export

### Q1: How long do we keep audit logs?

- Options: 30 days | 90 days | 7 days
- Verdict: ANSWER
- Answered by: the oracle
- Answer: 30 days
- Cited: `queue q-retention`

### Q2: Which \\<b>font\\</b>, @<!---->team?

- Verdict: INSUFFICIENT
- Queued: `q-font`
- Note: still pending
";
    assert_eq!(repo.ok("ledger export"), expected);
    repo.run("ledger exprot").exits(1).complains("did you mean export?");
}

#[test]
fn a_ledger_is_never_evidence_and_its_files_never_change() {
    let repo = Repo::with_answer();
    repo.ok(&format!("ask {RETENTION} --change export"));
    let ledger = || repo.git(&format!("rev-parse {BRANCH}:ledger"));
    let before = ledger();
    repo.ok("retire retention -m gone");
    assert_eq!((repo.position(RETENTION), ledger()), (None, before));
    repo.run("ledger export").prints("is no longer in force");
}

#[test]
fn teach_prints_an_entry_corrects_its_decision_and_lists_who_relied_on_it() {
    let repo = Repo::with_answer();
    for change in ["export", "billing"] {
        repo.ok(&format!("ask {RETENTION} --change {change}"));
    }
    repo.run("teach export Q1").exits(0).prints("Q1: How long do we keep audit logs?");
    let run = repo
        .run("teach export q1 --position '7 days' -m cost")
        .prints("Answer: 30 days")
        .prints("+ 7 days");
    run.prints("Review: billing Q1: it relied on the old position").prints("Review: export Q1");
    assert_eq!(repo.position(RETENTION).as_deref(), Some("7 days"));
    repo.run("teach export Q2").exits(1).complains("has no Q2");
}

#[test]
fn correcting_an_entry_that_cited_an_artifact_overrules_it() {
    let repo = Repo::new();
    repo.commit(&[("AGENTS.md", "Keep audit logs for 90 days.\n")]);
    repo.ok(&format!("ask {RETENTION} --change export"));
    repo.run("teach export Q1 --position '7 days' -m cost").prints("Overrules: doc/AGENTS.md");
    assert_eq!(repo.verdict(RETENTION)["option"], "7 days");
}

#[test]
fn an_answer_lists_the_changes_that_parked_on_another_recommendation() {
    let repo = Repo::new();
    for (change, recommendation) in [("export", "30 days"), ("billing", "90 days")] {
        repo.ok(&format!(
            "ask {RETENTION} -r '{recommendation}' --change {change} --slug retention"
        ));
    }
    let answered = repo
        .run("answer retention 'Keep them for 90d.'")
        .prints("Review: export Q1: it parked on \"30 days\"");
    assert_lacks(&answered.stdout, "billing");
}

#[test]
fn a_one_off_stays_in_the_ledger_when_the_question_is_decided_later() {
    let repo = Repo::new();
    repo.ok(&format!("ask {RETENTION} --slug retention --change export"));
    repo.ok("capture retention 'a week, just this once'");
    repo.run("answer retention '90 days'")
        .prints("Review: export Q1: it was told \"a week, just this once\"");
    let ledger = repo.json("ledger export");
    assert_eq!(
        (column(&ledger, "name"), column(&ledger, "answer")),
        (vec!["Q1".to_owned()], vec!["a week, just this once".to_owned()])
    );
}

#[test]
fn racing_consultations_each_get_a_number() {
    let repo = Repo::with_answer();
    in_parallel(6, |_| repo.ok(&format!("ask {RETENTION} --change export")));
    assert_eq!(column(&repo.json("ledger export"), "name"), ["Q1", "Q2", "Q3", "Q4", "Q5", "Q6"]);
}
