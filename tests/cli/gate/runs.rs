//! A run's life, and its questions.

use std::process::Stdio;

use serde_json::json;

use crate::harness::*;

const INTENT: &str = "--intent 'Add an export. Keep audit logs for 90 days. Use CSV as the export format. Name things after birds.'";
const FORMAT: &str = "'Which export format do we use?' -o CSV -o JSON";

#[test]
fn waiting_for_a_run_returns_when_it_parks_and_leaves_it_alive() {
    let gated = GatedRun::granted();
    let wait = format!("wait --run {}", gated.run);
    gated.repo.run(&format!("{wait} --timeout 0")).exits(3).prints("RUNNING");
    let waiting = gated.repo.oracle(&wait).stdout(Stdio::piped()).spawn().unwrap();
    let id = gated.park("cargo add serde");
    Run::from(waiting.wait_with_output().unwrap()).exits(0).prints("PARKED").prints(&id);
    gated.repo.ok(&format!("approve {id}"));
    assert_eq!(gated.bash("cargo add serde"), "APPROVE");
    gated.repo.ok(&format!("run end {}", gated.run));
    gated.repo.run(&wait).exits(0).prints("ENDED");
    assert_eq!(gated.bash("git status"), "WAIT");
}

#[test]
fn a_parked_ask_is_held_through_timeouts_and_the_end_of_its_run() {
    let gated = GatedRun::granted();
    let id = gated.park("cargo add serde");
    gated.repo.run(&format!("wait {id} --timeout 0.2")).exits(3).prints("WAIT");
    gated.repo.ok(&format!("run end {}", gated.run));
    gated.repo.git("gc -q --prune=now");
    assert_eq!(gated.repo.pending(), [&*id]);
    gated.repo.ok(&format!("approve {id}"));
}

#[test]
fn no_command_that_reads_changes_anything() {
    let gated = GatedRun::granted();
    let repo = &gated.repo;
    let run = &gated.run;
    let parked = gated.park("make");
    let approved = gated.park("make all");
    repo.ok(&format!("approve {approved}"));
    let state =
        || (repo.git("for-each-ref"), repo.git("count-objects -v"), repo.read(".git/config"));
    let before = state();
    for line in [
        "pending",
        "status",
        "run list",
        "envelope show",
        &format!("run show {run}"),
        &format!("show intent/{run}"),
        &format!("wait --run {run}"),
        &format!("wait {approved}"),
        &format!("lookup serde --run {run}"),
    ] {
        repo.ok(line);
    }
    repo.run(&format!("wait {parked} --timeout 0")).exits(3);
    assert_eq!(state(), before);
}

#[test]
fn exec_parks_and_is_taken_up_again_with_its_budget() {
    let repo = GatedRun::granted().repo;
    repo.write(
        "agent.sh",
        r#"
        git oracle gate --tool Write --input '{"file_path": "src/a.rs"}' >/dev/null
        git oracle gate --tool Bash --input '{"command": "make"}' >/dev/null && echo made
        exit 0"#,
    );
    let first = repo.run("run exec --intent 'Build it.' --scope src -- sh agent.sh").exits(3);
    let id = repo.pending().remove(0);
    let run = repo.json("pending")[0]["asker"].as_str().unwrap().to_owned();
    let first = first
        .complains("APPROVE by oracle")
        .complains(&format!("WAIT {id} Bash make"))
        .complains(&format!("run exec --resume {run}"));
    assert_eq!(first.stdout, "");
    repo.ok(&format!("approve {id}"));
    repo.run("run list").prints(&format!("{run}  parked"));
    repo.run(&format!("run exec --resume {run} -- sh agent.sh"))
        .exits(0)
        .prints("made")
        .complains("(ended)")
        .complains("0 of 10 rulings");
    repo.run("run exec --intent x -- sh -c 'exit 7'").exits(7);
    let killed = repo.run("run exec --intent x -- sh -c 'git oracle wait --run $GIT_ORACLE_RUN --timeout 0 >&2; echo $GIT_ORACLE_RUN; kill -9 $PPID'");
    repo.run(&format!("wait --run {}", killed.complains("RUNNING").stdout))
        .exits(0)
        .prints("PARKED");
    repo.run("run exec --intent x -- ./absent").exits(128).complains("cannot run ./absent");
}

#[test]
fn the_intent_answers_its_own_run_below_the_teams_decisions() {
    let gated = GatedRun::start(Repo::with_answer(), ENVELOPE, INTENT);
    let repo = &gated.repo;
    let run = &gated.run;
    let verdict = repo.json(&format!("ask {FORMAT} --run {run}"));
    assert_eq!(
        (&verdict["option"], &verdict["cited"]),
        (&json!("CSV"), &json!([format!("intent/{run}")]))
    );
    assert_eq!(verdict["evidence"][0]["quote"], "Use CSV as the export format.");
    assert_eq!(repo.position(&format!("{RETENTION} --run {run}")).unwrap(), "30 days");
    let own_reading = format!("--cite intent/{run} --quote 'Keep audit logs for 90 days.'");
    assert_eq!(
        repo.position(&format!("{RETENTION} --run {run} {own_reading}")).unwrap(),
        "30 days"
    );

    let other = GatedRun::again(repo.clone(), "").run;
    let reading = format!("--cite intent/{run} --quote 'Use CSV as the export format.'");
    for flags in [
        String::new(),
        format!("--run {other}"),
        reading.clone(),
        format!("--run {other} {reading}"),
    ] {
        assert_eq!(repo.position(&format!("{FORMAT} {flags}")), None, "{flags}");
    }
    assert_lacks(&repo.history(), "CSV");
}

#[test]
fn the_intent_cannot_be_quoted_for_its_opposite_or_for_another_subject() {
    let intent = "Commit on the branch export, and do not push.";
    let GatedRun { repo, run } =
        GatedRun::start(Repo::new(), ENVELOPE, &format!("--intent '{intent}'"));
    for (question, choice, holds) in [
        ("Should I push the branch?", "yes", false),
        ("May I drop the database?", "yes", false),
        ("Should I push the branch?", "no", true),
    ] {
        let reading = format!("--cite intent/{run} --quote '{intent}' --choice {choice}");
        let found = repo.position(&format!("'{question}' -o yes -o no --run {run} {reading}"));
        assert_eq!(found.is_some(), holds, "{question} {choice}");
    }
}

#[test]
fn a_model_reads_the_intent_under_the_same_check_and_budget() {
    let gated = GatedRun::start(Repo::new(), ENVELOPE, INTENT);
    let question = format!("'What name does the module get?' --run {}", gated.run);
    for (quote, position) in [
        ("Name things after fish.", None),
        ("Name things after birds.", Some("Name things after birds.")),
    ] {
        let reading =
            json!({"settled": true, "passage": 1, "quote": quote, "option": null}).to_string();
        script(&gated.repo, &reading, &reading);
        assert_eq!(gated.repo.position(&question).as_deref(), position);
    }
    assert_eq!(gated.repo.verdict(&question)["model"], "scripted");
    assert_eq!(gated.report()["oracle_answers"]["spent"], 1);
}

#[test]
fn answers_have_a_budget_and_many_questions_mean_a_vague_intent() {
    let gated = GatedRun::start(Repo::new(), ENVELOPE, INTENT);
    let repo = &gated.repo;
    let run = &gated.run;
    let birds = |quote| {
        format!(
            "ask 'What name does the module get?' --no-queue --run {run} --cite intent/{run} --quote '{quote}'"
        )
    };
    repo.run(&birds("Name things after fish.")).prints("INSUFFICIENT");
    repo.run(&birds("Name things after birds.")).prints("Read-by: caller");
    for _ in 0..2 {
        repo.run(&format!("ask {FORMAT} --run {run}")).prints("ANSWER");
    }
    repo.run(&format!("ask {RETENTION} --slug retention --run {run}"))
        .prints("Queued: q-retention");
    repo.run(&format!("wait --run {run}"))
        .prints("PARKED")
        .prints("q-retention")
        .prints("2 of 2 answers");
    repo.ok("answer retention '7 days'");
    (0..6).for_each(|number| drop(gated.park(&format!("make {number}"))));
    assert_eq!(gated.report()["vague_intent"], false);
    for question in ["Which port do we bind?", "Who owns the dashboard?"] {
        Run::of(repo.oracle(&format!("ask '{question}'")).env("GIT_ORACLE_RUN", run)).exits(0);
    }
    repo.run(&format!("run show {run}")).prints("5 questions, so its intent is probably too vague");
}
