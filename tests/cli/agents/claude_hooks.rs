//! Claude Code's events, as payloads. `tests/clients/` runs the client itself.

use serde_json::{Value, json};

use crate::harness::*;
use crate::knowledge::evidence::repo_with_record;

const LOGS: &str = "How long do we keep audit logs?";

fn question(text: &str, labels: &[&str]) -> Value {
    let options: Vec<Value> =
        labels.iter().map(|label| json!({"label": label, "description": ""})).collect();
    json!({"question": text, "header": "Choice", "multiSelect": false, "options": options})
}

fn logs() -> Value {
    question(LOGS, &["7 days (Recommended)", "30 days", "90 days"])
}

fn mascot() -> Value {
    question("Which mascot suits the newsletter?", &["Otter", "Heron"])
}

pub fn send(repo: &Repo, variables: &[(&str, &str)], mut payload: Value) -> Value {
    if payload["session_id"].is_null() {
        payload["session_id"] = "s1".into();
    }
    payload["cwd"] = json!(repo.path);
    let run =
        Run::fed(repo.oracle("hook claude").envs(variables.iter().copied()), payload.to_string())
            .exits(0);
    assert_eq!(run.stderr, "");
    if run.stdout.is_empty() { Value::Null } else { serde_json::from_str(&run.stdout).unwrap() }
}

pub fn ask(repo: &Repo, questions: &[Value]) -> Value {
    send(
        repo,
        &[],
        json!({"hook_event_name": "PreToolUse", "tool_name": "AskUserQuestion", "tool_input": {"questions": questions}}),
    )
}

/// The event after a dialog on `LOGS`. `response` holds its further fields.
pub fn reply(repo: &Repo, answer: &str, mut response: Value) -> Value {
    response["answers"] = json!({LOGS: answer});
    send(
        repo,
        &[],
        json!({"hook_event_name": "PostToolUse", "tool_name": "AskUserQuestion", "tool_input": {"questions": [logs()]}, "tool_response": response}),
    )
}

fn text(value: &Value) -> &str {
    value.as_str().unwrap_or_else(|| panic!("{value} is not text"))
}

#[test]
fn a_binding_answer_answers_the_question_and_is_not_captured_again() {
    let repo = Repo::with_answer();
    let tip = repo.tip();
    let output = ask(&repo, &[logs()]);
    assert_eq!(output["hookSpecificOutput"]["permissionDecision"], "allow");
    assert_eq!(
        output["hookSpecificOutput"]["updatedInput"],
        json!({"questions": [logs()], "answers": {LOGS: "30 days"}})
    );
    assert_has(text(&output["systemMessage"]), "queue q-retention");
    assert_eq!((reply(&repo, "30 days", json!({})), repo.tip()), (Value::Null, tip));

    repo.git("switch -qc feature/export");
    ask(&repo, &[logs()]);
    reply(&repo, "30 days", json!({}));
    assert_eq!(column(&repo.json("ledger feature/export"), "answer"), ["30 days"]);
}

#[test]
fn advice_and_multiple_choice_reach_the_person_with_that_option_first() {
    let repo = Repo::with_question();
    repo.ok("answer retention '90 days' --advisory");
    let output = &ask(&repo, &[logs()])["hookSpecificOutput"];
    let options = &output["updatedInput"]["questions"][0]["options"];
    assert_eq!(
        (text(&output["permissionDecision"]), &output["updatedInput"]["answers"]),
        ("ask", &Value::Null)
    );
    assert_eq!(column(options, "label"), ["90 days", "7 days (Recommended)", "30 days"]);
    assert_eq!(options[0]["description"], "Advisory, from queue q-retention: \"90 days\"");

    let mut several = logs();
    several["multiSelect"] = true.into();
    assert_eq!(
        ask(&Repo::with_answer(), &[several])["hookSpecificOutput"]["permissionDecision"],
        "ask"
    );
}

#[test]
fn close_passages_are_shown_once() {
    let repo = repo_with_record();
    let paraphrase = |text| question(text, &["PostgreSQL", "MongoDB"]);
    let first = &ask(&repo, &[paraphrase("What holds a customer's purchases?"), mascot()])["hookSpecificOutput"];
    assert_eq!(first["permissionDecision"], "deny");
    for part in
        [crate::knowledge::evidence::QUOTE, "PostgreSQL --option=MongoDB --cite '<citation>'"]
    {
        assert_has(text(&first["permissionDecisionReason"]), part);
    }
    assert_eq!(
        ask(&repo, &[paraphrase("Then what should hold purchases?"), mascot()]),
        Value::Null
    );
    assert_eq!(ask(&repo, &[paraphrase("What holds a customer's purchases?")]), Value::Null);
    assert_eq!(repo.pending(), [""; 0]);
}

#[test]
fn a_question_is_read_once() {
    let repo = repo_with_record();
    repo.git("switch -qc export");
    script(&repo, "garbage", "garbage");
    let asked = question("Where does the ledger data end up?", &["PostgreSQL", "MySQL"]);
    let payload = json!({"hook_event_name": "PostToolUse", "tool_name": "AskUserQuestion", "tool_input": {"questions": [asked]}, "tool_response": {"response": "MySQL"}});
    send(&repo, &[], payload);
    assert_eq!(calls(&repo), 2, "one reading, and its one correction");
}

#[test]
fn of_several_questions_none_is_lost_or_guessed() {
    let output = &ask(&Repo::with_answer(), &[logs(), mascot()])["hookSpecificOutput"];
    assert_eq!(
        (text(&output["permissionDecision"]), &output["updatedInput"]),
        ("ask", &json!({"questions": [mascot()]}))
    );
    assert_has(text(&output["additionalContext"]), "with \"30 days\", from queue q-retention");
}

#[test]
fn a_reply_to_a_pending_question_is_only_a_suggestion() {
    let notes = |text: &str| json!({"annotations": {LOGS: {"notes": text}}});
    let rule = "Always keep audit logs for 90 days.";
    for (answer, response, suggested) in [
        ("7 days (Recommended)", json!({}), Some("7 days")),
        (rule, json!({}), Some(rule)),
        ("", json!({"response": rule}), Some(rule)),
        ("90 days", notes("the auditors ask for it"), Some("90 days. the auditors ask for it")),
        ("90 days", notes("just this once"), None),
        ("I don't know", json!({}), None),
        ("[No preference]", json!({}), None),
        (rule, json!({"annotations": {LOGS: {"unanswered": "dismissed"}}}), None),
        (rule, json!({"afkTimeoutMs": 60000}), None),
    ] {
        let repo = Repo::with_question();
        reply(&repo, answer, response.clone());
        assert_eq!((repo.position(RETENTION), repo.pending().len()), (None, 1));
        let waiting = repo.json("pending");
        assert_eq!(waiting[0]["suggestions"][0]["text"].as_str(), suggested, "{answer} {response}");
    }
    let away = Repo::new();
    reply(&away, rule, json!({"afkTimeoutMs": 60000}));
    assert_eq!(away.pending().len(), 1);
    assert_has(
        text(&reply(&Repo::with_answer(), "90 days", json!({}))["systemMessage"]),
        "queue q-retention decides this",
    );
    assert_has(
        text(&reply(&Repo::without_store(), "90 days", json!({}))["systemMessage"]),
        "no knowledge store",
    );
}

#[test]
fn a_session_starts_with_the_answers_that_have_arrived() {
    let repo = Repo::with_question();
    let start = || {
        text(&send(&repo, &[], json!({"hook_event_name": "SessionStart"}))["hookSpecificOutput"]["additionalContext"]).to_owned()
    };
    assert_has(&start(), "Waiting for a person: 1 question.");
    repo.ok("answer retention '30 days'");
    repo.ok("teach");
    let opening = start();
    assert_has(&opening, &format!("- [[retention]]: {LOGS} 30 days"));
    assert_has(&opening, "Answered since you asked:\n- [[retention]]");
    assert_lacks(&start(), "Answered since");
}

fn bash(event: &str, command: &str) -> Value {
    json!({"hook_event_name": event, "tool_name": "Bash", "tool_input": {"command": command}, "tool_use_id": "t1", "permission_mode": "default"})
}

#[test]
fn each_verdict_becomes_what_the_client_honours() {
    let gated = GatedRun::granted();
    let repo = &gated.repo;
    let run = ("GIT_ORACLE_RUN", &*gated.run);
    repo.git("config oracle.gate.wait 0");
    let decide = |attended, command| {
        send(repo, &[run, ("GIT_ORACLE_SESSION", attended)], bash("PreToolUse", command))
            ["hookSpecificOutput"]
            .take()
    };
    assert_eq!(decide("", "git status")["permissionDecision"], "allow");
    assert_eq!(decide("attended", "git push --force")["permissionDecision"], "deny");
    let parked = decide("", "make");
    let id = repo.pending().remove(0);
    assert_eq!(parked["permissionDecision"], "deny");
    assert_has(text(&parked["permissionDecisionReason"]), &id);

    assert_eq!(decide("attended", "make")["permissionDecision"], "ask");
    send(repo, &[run], bash("PostToolUse", "make"));
    repo.run(&format!("run show {}", gated.run)).prints("at the client's own prompt");
    assert_eq!((repo.pending().len(), gated.bash("make")), (0, json!("WAIT")));

    repo.git("config oracle.gate.wait 120");
    std::thread::scope(|scope| {
        let held = scope.spawn(|| decide("", "make all"));
        while repo.pending().len() < 2 {}
        let waiting = repo.json("pending");
        let call = waiting
            .as_array()
            .unwrap()
            .iter()
            .find(|call| call["input"]["command"] == "make all")
            .unwrap();
        repo.ok(&format!("approve {}", text(&call["name"])));
        assert_eq!(held.join().unwrap()["permissionDecision"], "allow");
    });
}

#[test]
fn our_own_trouble_is_never_an_allow_in_a_run_and_nothing_outside_one() {
    let repo = Repo::new();
    let mut unattended = bash("PreToolUse", "ls");
    unattended["permission_mode"] = "bypassPermissions".into();
    for folder in [&repo, &repo.beside("elsewhere")] {
        assert_eq!(
            send(folder, &[("GIT_ORACLE_RUN", "r-0000000000")], unattended.clone())["hookSpecificOutput"]
                ["permissionDecision"],
            "deny"
        );
        assert_eq!(send(folder, &[], unattended.clone()), Value::Null);
    }
    for payload in ["", "{", "{}", "[1]"] {
        Run::fed(repo.oracle("hook claude").env("GIT_ORACLE_RUN", "r-0000000000"), payload)
            .exits(2);
        assert_eq!(repo.pipe("hook claude", payload).exits(0).stdout, "");
    }
}

#[test]
fn cursor_gets_replies_in_its_own_form() {
    let gated = GatedRun::granted();
    gated.repo.git("config oracle.gate.wait 0");
    let shell = |command| json!({"hook_event_name": "preToolUse", "conversation_id": "c", "cursor_version": "3", "tool_name": "Shell", "tool_input": {"command": command}});
    assert_eq!(send(&gated.repo, &[], shell("make")), Value::Null);
    for (command, permission) in [("git status", "allow"), ("make", "deny")] {
        assert_eq!(
            send(&gated.repo, &[("GIT_ORACLE_RUN", &gated.run)], shell(command))["permission"],
            permission
        );
    }
    let start =
        send(&gated.repo, &[], json!({"hook_event_name": "sessionStart", "cursor_version": "3"}));
    assert_has(text(&start["additional_context"]), "lookup");
}
