//! A hook never decides or consents for a person: what it fills in, and what becomes of what it hears.

use serde_json::{Value, json};

use crate::agents::claude_hooks::{ask, send};
use crate::harness::*;

const STORAGE: &str = "Where do we keep uploads?";
const PLACES: [(&str, &str); 2] = [("S3", "One bucket a region"), ("Disk", "Under /srv")];

fn dialog(question: &str, options: &[(&str, &str)]) -> Value {
    let option = |(label, said): &(&str, &str)| json!({"label": label, "description": said});
    json!({"question": question, "header": "Choice", "options": Vec::from_iter(options.iter().map(option))})
}

fn overhear(repo: &Repo, dialog: &Value, reply: &str) -> Value {
    let answers = json!({"answers": {dialog["question"].as_str().unwrap(): reply}});
    let event = json!({"hook_event_name": "PostToolUse", "tool_name": "AskUserQuestion", "tool_input": {"questions": [dialog]}, "tool_response": answers});
    send(repo, &[], event)
}

/// A repository in which a person replied in this dialog, and then kept the reply by `key`.
fn kept_by(key: char, dialog: &Value, reply: &str) -> Repo {
    let repo = Repo::new();
    overhear(&repo, dialog, reply);
    assert_has(&Terminal::run(&repo, "inbox").on("Choice:", &format!("{key}\r")).rest(), "binding");
    repo
}

fn decided_in(dialog: &Value, reply: &str) -> Repo {
    kept_by('f', dialog, reply)
}

/// A repository in which a person answered this question from the queue.
fn answered(question: &str, [one, other]: [&str; 2], reply: &str) -> Repo {
    let repo = Repo::new();
    repo.ok(&format!("ask '{question}' -o '{one}' -o '{other}' --slug asked"));
    repo.ok(&format!("answer asked '{reply}'"));
    repo
}

#[track_caller]
fn assert_asks_with_the_decision_shown(repo: &Repo, dialog: Value) {
    let output = ask(repo, &[dialog]);
    let specific = &output["hookSpecificOutput"];
    assert_eq!(specific["updatedInput"]["answers"], Value::Null, "{output}");
    assert!(specific["permissionDecision"] != "allow" && specific["permissionDecision"] != "deny");
    assert_has(output["systemMessage"].as_str().unwrap(), ", from ");
}

#[test]
fn what_a_hook_hears_stays_out_of_the_store_until_a_person_keeps_it() {
    let (first, second, _) = Repo::new().team();
    first.git("switch -qc uploads");
    let tip = first.tip();
    let said = "Always S3, never the disk";
    assert_has(&overhear(&first, &dialog(STORAGE, &PLACES), said).to_string(), "this clone only");
    overhear(&first, &dialog("Shall I go on?", &[("Yes", ""), ("No", "")]), "Yes");
    first.ok("sync");
    assert_eq!((first.tip(), first.pending()), (tip.clone(), vec![]));

    let passed = Terminal::run(&first, "inbox").on("Choice:", "\r").on("Choice:", "\r").rest();
    assert_has(&passed, "Left in this clone: 2 answers");
    assert_eq!(first.tip(), tip);

    let mut terminal = Terminal::run(&first, "inbox");
    terminal.sees("Shall I go on?").on("Choice:", "n\r").sees(said).on("Choice:", "y\r");
    assert_lacks(&terminal.rest(), "Left in this clone");
    converge(&[&first, &second]);
    assert_eq!(second.position(&quoted(STORAGE)).as_deref(), Some(said));
    assert_lacks(&second.history(), "Shall I go on");
}

#[test]
fn an_unkept_reply_lapses() {
    let repo = Repo::new();
    overhear(&repo, &dialog(STORAGE, &PLACES), "S3");
    let folder = repo.path.join(".git/oracle/overheard");
    let file = folder.read_dir().unwrap().next().unwrap().unwrap().path();
    let mut heard: Value = serde_json::from_slice(&std::fs::read(&file).unwrap()).unwrap();
    heard["day"] = "2020-01-01".into();
    std::fs::write(&file, heard.to_string()).unwrap();
    assert_eq!(Terminal::run(&repo, "inbox").rest().trim(), "Nothing is pending.");
    assert!(!file.exists());
}

#[test]
fn only_the_very_dialog_that_was_decided_is_filled_in() {
    let repo = decided_in(&dialog(STORAGE, &PLACES), "S3");
    let reordered = dialog(STORAGE, &[PLACES[1], ("S3 (Recommended)", PLACES[0].1)]);
    assert_eq!(
        ask(&repo, &[reordered])["hookSpecificOutput"]["updatedInput"]["answers"],
        json!({STORAGE: "S3 (Recommended)"})
    );
    for other in [
        dialog(STORAGE, &[("S3", "A public bucket"), PLACES[1]]),
        dialog(STORAGE, &[("S3", ""), ("Disk", "")]),
        dialog(STORAGE, &[PLACES[0], PLACES[1], ("NFS", "Shared")]),
        dialog("Where should we keep uploads?", &PLACES),
    ] {
        assert_asks_with_the_decision_shown(&repo, other);
    }
}

#[test]
fn a_pick_with_words_beside_it_is_not_filled_in() {
    let asked = dialog(STORAGE, &[("S3", ""), ("Disk", "")]);
    for (reply, expected) in [("2", json!({STORAGE: "Disk"})), ("2, just in staging", Value::Null)]
    {
        let repo = answered(STORAGE, ["S3", "Disk"], reply);
        let output = ask(&repo, std::slice::from_ref(&asked));
        assert_eq!(output["hookSpecificOutput"]["updatedInput"]["answers"], expected);
        assert_eq!(output.to_string().contains("just in staging"), expected.is_null());
    }
}

#[test]
fn the_answer_to_a_dialog_that_timed_out_is_filled_in_only_for_its_session() {
    let repo = Repo::new();
    let call = |name, session| json!({"hook_event_name": name, "session_id": session, "tool_name": "AskUserQuestion", "tool_input": {"questions": [dialog(STORAGE, &PLACES)]}});
    let mut away = call("PostToolUse", "one");
    away["tool_response"] = json!({"answers": {}, "afkTimeoutMs": 60_000});
    send(&repo, &[], away);
    repo.ok(&format!("answer {} S3", repo.pending()[0]));
    let filled = |session| {
        send(&repo, &[], call("PreToolUse", session))["hookSpecificOutput"]["updatedInput"]["answers"].take()
    };
    assert_eq!([filled("one"), filled("two")], [json!({STORAGE: "S3"}), Value::Null]);
}

#[test]
fn a_second_enter_does_not_confirm_the_next_suggestion() {
    let repo = Repo::new();
    for name in ["font", "port"] {
        repo.ok(&format!("ask 'Which {name}?' --slug {name}"));
        repo.ok(&format!("capture {name} 'Ugh, that again'"));
    }
    Terminal::run(&repo, "inbox").on("Answer:", "\r").sees("[2/2]").on("Answer:", "\rq\r").rest();
    assert_eq!(repo.pending().len(), 1);
}

#[test]
fn a_kept_reply_is_not_filled_in_unless_the_person_asked_for_that() {
    let asked = dialog("How do we update a branch?", &[("Force push", ""), ("Rebase", "")]);
    assert_asks_with_the_decision_shown(&kept_by('y', &asked, "Force push"), asked);
}

#[test]
fn a_decision_that_a_newer_record_puts_in_doubt_is_not_filled_in() {
    let asked = dialog(STORAGE, &PLACES);
    let repo = decided_in(&asked, "S3");
    repo.set_clock(1_000_000_000);
    repo.commit(&[(
        "docs/adr/0001-disk.md",
        &adr("Costs", "Accepted", "We replace S3 with Disk."),
    )]);
    assert_has(&ask(&repo, std::slice::from_ref(&asked)).to_string(), "adr/0001-disk");
    assert_asks_with_the_decision_shown(&repo, asked);
}

#[test]
fn a_yes_or_a_no_is_never_filled_in_whatever_it_is_called() {
    for (question, [one, other]) in [
        ("Do migrations need a rollback?", ["Yes", "No"]),
        ("Should I drop the staging tables?", ["Drop", "Keep"]),
        ("Drop or keep the backup?", ["Drop", "Keep"]),
        ("How should I go on?", ["Proceed", "Cancel"]),
        ("What should I do with the changes?", ["Discard", "Stash"]),
        ("How do we proceed?", ["Migrate", "Wait"]),
        ("Which way for the release?", ["Go ahead", "Hold off"]),
        ("What do we do about the backup?", ["Erase", "Keep"]),
        ("Ready to deploy?", ["Deploy", "Wait"]),
        ("What happens to these files?", ["Delete", "Keep"]),
        ("Tabellen löschen?", ["Ja", "Nein"]),
    ] {
        let asked = dialog(question, &[(other, ""), (one, "")]);
        let repo = answered(question, [other, one], one);
        let shown = &ask(&repo, std::slice::from_ref(&asked))["hookSpecificOutput"]["updatedInput"];
        assert_eq!(column(&shown["questions"][0]["options"], "label"), [other, one]);
        assert_asks_with_the_decision_shown(&repo, asked);
    }
}

#[test]
fn an_earlier_yes_is_not_handed_to_the_agent_to_cite() {
    let yes_or_no = [("Yes", ""), ("No", "")];
    let repo = answered("Should I delete the build logs?", ["Yes", "No"], "Yes");
    assert_eq!(ask(&repo, &[dialog("Should I delete the audit logs?", &yes_or_no)]), Value::Null);
}
