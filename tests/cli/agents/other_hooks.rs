//! The hooks of Codex, Gemini CLI, Copilot and Cursor, as payloads. `tests/clients/` runs the first three.

use serde_json::{Value, json};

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
    let settled = Repo::with_answer();
    let open = Repo::new();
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

fn gated() -> GatedRun {
    let gated = GatedRun::granted();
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
        ("copilot", "mcp_oracle_ask", "approved"),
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
    let GatedRun { repo, run, .. } = &gated();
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

#[test]
fn vs_code_finds_the_reply_where_it_looks_and_its_tools_are_known() {
    let GatedRun { repo, run, .. } = &gated();
    let start = json!({"hookEventName": "SessionStart", "timestamp": "now", "source": "new"});
    let opening = send(repo, "copilot", "", start);
    assert_has(opening["additionalContext"].as_str().unwrap(), "This team records");
    assert_eq!(opening["hookSpecificOutput"]["additionalContext"], opening["additionalContext"]);

    let replacing =
        |paths: [&str; 2]| json!({"replacements": paths.map(|path| json!({"filePath": path}))});
    for (tool, input, decision) in [
        ("run_in_terminal", json!({"command": "git status"}), "allow"),
        ("run_in_terminal", json!({"command": "git push --force"}), "deny"),
        ("read_file", json!({"filePath": "README.md"}), "allow"),
        ("create_file", json!({"filePath": "src/a.rs"}), "allow"),
        ("create_file", json!({"filePath": "a.rs"}), "deny"),
        ("editFiles", json!({"files": ["src/a.rs", "src/b.rs"]}), "allow"),
        ("editFiles", json!({"files": ["src/a.rs", "b.rs"]}), "deny"),
        ("editFiles", json!({"files": ["src/a\n/../../b.rs"]}), "deny"),
        ("multi_replace_string_in_file", replacing(["src/a.rs", "src/b.rs"]), "allow"),
        ("multi_replace_string_in_file", replacing(["src/a.rs", "b.rs"]), "deny"),
    ] {
        let event = json!({"hook_event_name": "PreToolUse", "timestamp": "now", "tool_name": tool, "tool_input": input});
        for hook in ["copilot", "claude"] {
            let reply = send(repo, hook, run, event.clone());
            assert_eq!(reply["hookSpecificOutput"]["permissionDecision"], decision, "{event}");
            assert_eq!(reply["permissionDecision"], decision);
        }
    }
}

#[test]
fn cursor_is_told_at_an_edit_and_sent_back_once_for_what_it_said_in_this_turn() {
    let repo = Repo::with_answer();
    repo.ok("record 'Which font?' Lato --applies-to '*.css'");
    let cursor = |name: &str, turn: &str, mut event: Value| {
        event["hook_event_name"] = name.into();
        event["conversation_id"] = "c1".into();
        event["generation_id"] = turn.into();
        send(&repo, "cursor", "", event)
    };
    let edit = json!({"tool_name": "Write", "tool_input": {"file_path": repo.path.join("a.css")}});
    assert_has(cursor("postToolUse", "g1", edit)["additional_context"].as_str().unwrap(), "Lato");

    assert_eq!(cursor("afterAgentResponse", "g1", json!({"text": LOGS})), Value::Null);
    let stop =
        |turn, status, loops| cursor("stop", turn, json!({"status": status, "loop_count": loops}));
    assert_eq!(stop("g1", "aborted", 0), Value::Null);
    assert_eq!(stop("g1", "completed", 1), Value::Null);
    assert_eq!(stop("g2", "completed", 0), Value::Null);
    assert_has(stop("g1", "completed", 0)["followup_message"].as_str().unwrap(), "30 days");
    assert_eq!(stop("g1", "completed", 0), Value::Null);
}

#[test]
fn copilots_stop_waits_for_a_transcript_that_is_not_written_yet() {
    let repo = Repo::with_answer();
    let transcript = repo.path.join("events.jsonl");
    let stop = json!({"hook_event_name": "Stop", "transcript_path": transcript});
    let message = json!({"type": "assistant.message", "data": {"content": LOGS}});
    let reply = std::thread::scope(|scope| {
        let hook = scope.spawn(|| send(&repo, "copilot", "", stop));
        std::thread::sleep(std::time::Duration::from_millis(200));
        std::fs::write(&transcript, message.to_string()).unwrap();
        hook.join().unwrap()
    });
    assert_has(reply["reason"].as_str().unwrap(), "30 days");
}

#[test]
fn geminis_subagent_gets_the_decisions_whether_or_not_its_start_is_gated() {
    let repo = Repo::with_answer();
    let event = json!({"hook_event_name": "BeforeTool", "tool_name": "invoke_agent", "tool_input": {"prompt": "Tidy up."}});
    let decision = |rules: &str| {
        repo.pipe("envelope set -", format!("[envelope.default]\n{rules}\n")).exits(0);
        let run = repo.ok("run start --intent Work");
        let reply = send(&repo, "gemini", run.trim(), event.clone());
        let prompt = reply["hookSpecificOutput"]["tool_input"]["prompt"].as_str().unwrap_or("");
        let is_told = prompt.contains("30 days") && prompt.ends_with("Tidy up.");
        assert_eq!(is_told, reply["decision"] != "deny", "{reply}");
        reply["decision"].clone()
    };
    repo.ok("setup gemini");
    assert_eq!(decision("deny = ['invoke_agent']"), Value::Null);
    repo.ok("setup gemini --gate");
    assert_eq!(decision("deny = ['invoke_agent']"), "deny");
    assert_eq!(decision("allow = ['invoke_agent']"), "allow");
}

/// What the plugin's hooks print in a short session.
fn plugins_session(repo: &Repo) -> String {
    let events = [
        json!({"hook_event_name": "SessionStart"}),
        json!({"hook_event_name": "UserPromptSubmit", "prompt": "Go."}),
        json!({"hook_event_name": "PostToolUse", "tool_name": "Read", "tool_input": {"file_path": "a"}}),
        json!({"hook_event_name": "PostToolUse", "tool_name": "AskUserQuestion", "tool_response": {"questions": [{"question": LOGS}], "answers": {LOGS: RULE}}}),
        json!({"hook_event_name": "Stop", "last_assistant_message": LOGS}),
    ];
    let printed = events.map(|event| {
        let mut hook = repo.oracle("hook claude --plugin --fetch");
        let run = Run::fed(hook.env("CLAUDE_PROJECT_DIR", &repo.path), event.to_string()).exits(0);
        run.stdout + &run.stderr
    });
    printed.concat()
}

#[test]
fn a_plugin_leaves_no_trace_until_there_is_a_decision_record() {
    let repo = Repo::without_store();
    let outside = repo.beside("outside");
    assert_eq!(plugins_session(&outside), "");
    assert_eq!(outside.path.read_dir().unwrap().count(), 0);

    repo.commit(&[("CONTRIBUTING.md", "# Contributing\n\n## Tests\n\nRun them.\n")]);
    assert_eq!(plugins_session(&repo), "");
    assert!(!repo.path.join(".git/oracle").exists());
    assert_eq!(repo.git("status --porcelain") + &repo.git("branch --list oracle*"), "");

    repo.commit(&[("docs/adr/0001-broker.md", &adr("Events", "Accepted", "We use NATS."))]);
    assert_has(&plugins_session(&repo), "adr/0001-broker");
}

#[test]
fn a_plugin_stands_down_for_each_event_that_the_project_has_a_hook_for() {
    let repo = Repo::with_answer();
    repo.ok("setup claude");
    assert_eq!(plugins_session(&repo), "");
    let settings = repo.read(".claude/settings.json").replace("\"Stop\"", "\"SessionEnd\"");
    repo.write(".claude/settings.json", &settings);
    let printed = plugins_session(&repo);
    assert_has(&printed, "\"block\"");
    assert_lacks(&printed, "This team records");
}

#[cfg(unix)]
#[test]
fn cursors_own_hook_fails_closed_in_a_run_and_claudes_stands_down_beside_it() {
    let GatedRun { repo, run, .. } = &gated();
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
