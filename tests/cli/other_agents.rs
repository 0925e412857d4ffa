//! The hooks of Codex, Gemini CLI, Copilot and Cursor, as payloads. `tests/clients/` runs the first three.

use serde_json::{Value, json};

use crate::gate::Gated;
use crate::harness::*;

const LOGS: &str = "How long do we keep audit logs?";
const RULE: &str = "Always keep audit logs for 90 days.";

fn send(repo: &Repo, client: &str, run: &str, mut payload: Value) -> Value {
    payload["cwd"] = json!(repo.path);
    let mut hook = repo.oracle(&format!("hook {client}"));
    let printed = Run::fed(hook.env("GIT_ORACLE_RUN", run), payload.to_string()).exits(0).stdout;
    serde_json::from_str(&printed).unwrap_or_default()
}

/// A hook's name, its event before a dialog on `LOGS`, and where its reply has the reason for a denial.
fn dialogs() -> [(&'static str, Value, &'static str); 4] {
    let options = json!([{"label": "30 days"}, {"label": "90 days"}, {"label": "7 days"}]);
    let questions = json!({"questions": [{"id": "logs", "question": LOGS, "options": options}]});
    let form = json!({"message": LOGS, "requestedSchema": {"properties": {"time": {"enum": ["30 days", "90 days", "7 days"]}}}});
    let event = |name, tool, input: &Value| json!({"hook_event_name": name, "tool_name": tool, "tool_input": input, "timestamp": "now"});
    [
        (
            "codex",
            event("PreToolUse", "request_user_input", &questions),
            "/hookSpecificOutput/permissionDecisionReason",
        ),
        (
            "gemini",
            event(
                "BeforeTool",
                "ask_user",
                &json!({"questions": [{"question": LOGS, "options": options}]}),
            ),
            "/reason",
        ),
        ("copilot", event("PreToolUse", "AskUserQuestion", &form), "/permissionDecisionReason"),
        ("claude", event("PreToolUse", "AskUserQuestion", &form), "/permissionDecisionReason"),
    ]
}

#[test]
fn a_settled_question_is_turned_back_with_its_answer_and_an_open_one_goes_through() {
    let (settled, open) = (Repo::with_answer(), Repo::new());
    for (client, event, reason) in dialogs() {
        assert_eq!(send(&open, client, "", event.clone()), Value::Null);
        let reply = send(&settled, client, "", event);
        assert_has(
            reply.pointer(reason).unwrap().as_str().unwrap(),
            "with \"30 days\", from queue q-retention",
        );
        assert_has(&reply.to_string(), "\"deny\"");
    }
}

#[test]
fn a_reply_is_kept_from_each_clients_dialog() {
    let response = |client, pick: Option<&str>| match client {
        "codex" => {
            let answers = pick
                .map_or(json!(["None of the above", format!("user_note: {RULE}")]), |pick| {
                    json!([pick])
                });
            json!(json!({"answers": {"logs": {"answers": answers}}}).to_string())
        }
        "gemini" => {
            json!({"llmContent": json!({"answers": {"0": pick.unwrap_or(RULE)}}).to_string()})
        }
        _ => json!({"text_result_for_llm": format!("User responded: {}", pick.unwrap_or(RULE))}),
    };
    for (client, mut event, _) in dialogs() {
        event["hook_event_name"] =
            if client == "gemini" { "AfterTool" } else { "PostToolUse" }.into();
        let repo = Repo::with_question();
        event["tool_response"] = response(client, Some("90 days"));
        send(&repo, client, "", event.clone());
        assert_eq!(repo.json("pending")[0]["suggestions"][0]["text"], "90 days", "{client}");
        event["tool_response"] = response(client, None);
        send(&repo, client, "", event);
        assert_eq!(repo.json("pending")[0]["suggestions"][1]["text"], RULE, "{client}");
    }
}

fn gated() -> Gated {
    let gated = Gated::granted();
    gated.repo.git("config oracle.gate.wait 0");
    gated
}

#[test]
fn a_servers_tool_is_known_by_each_clients_name_for_it() {
    let repo = Repo::new();
    let envelope = "[envelope.default]\ndefault = 'ask'\nallow = ['mcp__oracle__ask', 'mcp__docs']\ndeny = ['mcp__git-hub__merge']\n";
    repo.pipe("envelope set -", envelope).exits(0);
    repo.git("config oracle.gate.wait 0");
    let run = repo.ok("run start --intent 'Add export.'");
    for (client, tool, said) in [
        ("cursor", "MCP:ask", "approved"),
        ("cursor", "MCP:merge", "denied"),
        ("cursor", "MCP:search", "holds"),
        ("copilot", "oracle-ask", "approved"),
        ("copilot", "docs-search", "approved"),
        ("copilot", "git-hub-merge", "denied"),
        ("copilot", "other-ask", "holds"),
    ] {
        let event = json!({"hook_event_name": "preToolUse", "tool_name": tool, "tool_input": "{}"});
        assert_has(
            &send(&repo, client, run.trim(), event).to_string(),
            &format!("git oracle {said}"),
        );
    }
}

#[test]
fn a_patch_is_judged_by_every_file_that_it_touches() {
    let Gated { repo, run, .. } = &gated();
    let is_denied = |body: &str| {
        let patch = format!("*** Begin Patch\n{body}\n*** End Patch");
        let event = json!({"hook_event_name": "PreToolUse", "tool_name": "apply_patch", "tool_input": {"command": patch}});
        !send(repo, "codex", run, event).is_null()
    };
    assert!(!is_denied("*** Add File: src/a.rs\n+x"));
    for body in [
        "*** Update File: src/a.rs\n*** Move to: b.rs",
        "*** Add File: src/a.rs\n+x\n  *** Delete File: .codex/hooks.json",
        "",
    ] {
        assert!(is_denied(body), "{body}");
    }
}

#[cfg(unix)]
#[test]
fn cursors_own_hook_fails_closed_in_a_run_and_claudes_stands_down_beside_it() {
    let Gated { repo, run, .. } = &gated();
    let event = json!({"hook_event_name": "preToolUse", "cursor_version": "3", "workspace_roots": [repo.path], "tool_name": "Shell", "tool_input": {"command": "make"}});
    assert_eq!(send(repo, "claude", run, event.clone())["permission"], "deny");
    repo.ok("setup cursor --gate");
    assert_eq!(send(repo, "claude", run, event.clone()), Value::Null);
    assert_eq!(send(repo, "cursor", run, event.clone())["permission"], "deny");
    assert_eq!(send(repo, "cursor", "", event)["permission"], "allow");

    let settings: Value = serde_json::from_str(&repo.read(".cursor/hooks.json")).unwrap();
    let hook = &settings["hooks"]["preToolUse"][0];
    assert_eq!((&settings["version"], &hook["failClosed"]), (&json!(1), &json!(true)));
    let without_binary = |run: &str| {
        let mut shell = repo.command("/bin/sh");
        Run::of(
            shell
                .args(["-c", hook["command"].as_str().unwrap()])
                .env("PATH", "/nowhere")
                .env("GIT_ORACLE_RUN", run),
        )
    };
    without_binary("").exits(0).prints("allow");
    without_binary(run).exits(2);
}
