//! Past answers, from the transcripts of three clients.

use serde_json::{Value, json};
use sha2::{Digest, Sha256};

use crate::harness::*;

const FONT: &str = "Which font do we use for headings?";

fn claude(folder: &str, id: &str, question: &str, reply: &str) -> Value {
    json!({
        "type": "user", "cwd": folder,
        "message": {"content": [{"type": "tool_result", "tool_use_id": id}]},
        "toolUseResult": {"questions": [{"question": question, "options": []}], "answers": {question: reply}},
    })
}

fn with_transcripts() -> Repo {
    let repo = Repo::with_answer();
    let home = repo.beside("home");
    let here = repo.git("rev-parse --show-toplevel");
    let lines = |records: &[Value]| {
        records.iter().map(|record| format!("{record}\r\n")).collect::<String>()
    };
    let session = lines(&[
        claude(&here, "1", FONT, "Inter"),
        claude(&here, "1", FONT, "Inter"),
        claude("/elsewhere", "2", "Which port do we use?", "8080"),
        claude(
            &here,
            "3",
            "Which token do we use?",
            &format!("ghp_{}", "aB3dE6gH9jK2mN5pQ8sT1vW4yZ7cF0iL3oRx"),
        ),
        claude(&here, "4", "How long do we keep audit logs?", "30 days"),
        claude(&here, "5", "Do we shard orders?", "not sure"),
        claude(&here, "6", "Which queue do we use?", "NATS"),
    ]);
    home.write(".claude/projects/p/s.jsonl", session + "{\"cut sho");
    let asked = json!({"questions": [{"id": "font", "question": FONT}]}).to_string();
    let answered = json!({"answers": {"font": {"answers": ["Inter"]}}}).to_string();
    home.write(".codex/sessions/2026/01/01/rollout-1.jsonl", lines(&[
        json!({"type": "session_meta", "payload": {"cwd": here}}),
        json!({"payload": {"type": "function_call", "name": "request_user_input", "call_id": "7", "arguments": asked}}),
        json!({"payload": {"type": "function_call_output", "call_id": "7", "output": answered}}),
    ]));
    let hash: String = Sha256::digest(&here).iter().map(|byte| format!("{byte:02x}")).collect();
    let output = json!({"answers": {"0": "Lato"}}).to_string();
    let call = json!({"id": "8", "name": "ask_user", "args": {"questions": [{"question": FONT}]}, "result": [{"functionResponse": {"response": {"output": output}}}]});
    home.write(
        ".gemini/tmp/p/chats/session-1.json",
        json!({"projectHash": hash, "messages": [{"toolCalls": [call]}]}).to_string(),
    );
    repo
}

#[test]
fn only_this_repositorys_new_decisions_are_offered_and_only_once() {
    let repo = with_transcripts();
    let tip = repo.tip();
    repo.run("harvest --dry-run")
        .complains("skipped 1 line")
        .complains("1 answer with a likely credential");
    let expected = json!([
        {"question": FONT, "reply": "Inter", "count": 3, "other_replies": ["Lato"]},
        {"question": "Which queue do we use?", "reply": "NATS", "count": 1, "other_replies": []},
    ]);
    assert_eq!(
        [repo.json("harvest --dry-run"), repo.json("harvest"), repo.json("harvest")],
        [expected.clone(), expected, json!([])]
    );
    assert_eq!((repo.tip(), repo.position(&quoted(FONT))), (tip, None));
}

#[test]
fn what_the_person_accepts_binds() {
    let repo = with_transcripts();
    let mut terminal = Terminal::run(&repo, "harvest");
    terminal.sees(FONT).on("Choice:", "y\r").sees("NATS").on("Choice:", "n\r");
    assert_has(&terminal.rest(), "0 answers left");
    assert_eq!(repo.position(&quoted(FONT)).as_deref(), Some("Inter"));
    assert_lacks(&repo.history(), "NATS");
}
