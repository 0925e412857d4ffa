//! GitHub Copilot: its CLI, and VS Code, which loads the same hooks.

use std::fs::File;
use std::io::{Read, Seek, SeekFrom};
use std::thread;
use std::time::Duration;

use serde_json::{Value, json};

use super::client::{
    Client, ClosedDialog, Response, SettingsContent, SetupOptions, USUAL, filled, present, rename,
    work_tree,
};
use super::files::{Events, HOOK_SECONDS, jsonc, server, skill, version};
use super::{claude, vscode};

const EVENTS: Events = Events {
    others: &["SubagentStart", "UserPromptSubmit", "PreCompact", "Stop"],
    ..claude::EVENTS
};
const TRANSCRIPT_TAIL_BYTES: u64 = 256 * 1024;

pub static COPILOT: Client = Client {
    name: "copilot",
    title: "GitHub Copilot",
    hooks_file: ".github/hooks/git-oracle.json",
    files,
    // A hook could approve calls, but that would override the user's own `--deny-tool`.
    has_allow_rules: false,
    project: || std::env::var_os("COPILOT_PROJECT_DIR").map(Into::into).or_else(work_tree),
    variable: "COPILOT_CLI",
    loads: |path| {
        ["AGENTS.md", "CLAUDE.md", "GEMINI.md", ".github/copilot-instructions.md"].contains(&path)
            || path.starts_with(".github/instructions/")
    },
    marks: &["timestamp"],
    tools: &[("Read", &["view"]), ("Write", &["create"]), ("TodoWrite", &["report_intent"])],
    question_tools: &["ask_user"],
    adapt,
    // When Copilot runs a hook from Claude Code's settings, the hook times out after 30 seconds.
    longest_wait: Duration::from_secs(10),
    reply_in,
    render,
    ..USUAL
};

fn files(wanted: &SetupOptions) -> Vec<(&'static str, SettingsContent)> {
    let hooks = wanted.hooks(&EVENTS, |mut hook| {
        hook["timeoutSec"] = HOOK_SECONDS.into();
        hook
    });
    vec![
        (".github/mcp.json", jsonc([server()])),
        (COPILOT.hooks_file, jsonc([version()].into_iter().chain(hooks))),
        (".github/skills/git-oracle/SKILL.md", skill()),
    ]
}

fn adapt(payload: &mut Value) {
    for (theirs, ours) in [
        ("hookEventName", "hook_event_name"),
        ("sessionId", "session_id"),
        ("toolName", "tool_name"),
        ("toolArgs", "tool_input"),
        ("tool_result", "tool_response"),
        ("toolResult", "tool_response"),
    ] {
        rename(payload, theirs, ours);
    }
    let has = |field: &str| !payload[field].is_null();
    if !has("hook_event_name") && has("timestamp") {
        let name = match (has("agentName"), has("tool_name"), has("tool_response")) {
            (_, true, true) => "PostToolUse",
            (_, true, false) => "PreToolUse",
            (true, ..) => "SubagentStart",
            (false, ..) => "SessionStart",
        };
        payload["hook_event_name"] = name.into();
    }
    if payload["agent_id"].is_string() {
        // A subagent's prompt begins with the output of its start hook, which is not part of the task.
        if let Some((_, task)) = payload["prompt"].as_str().and_then(|all| all.split_once("\n\n")) {
            payload["prompt"] = task.into();
        }
    } else if payload["hook_event_name"] == "Stop" && payload["stop_hook_active"] != true {
        let said = payload["transcript_path"].as_str().and_then(last_message);
        payload["last_assistant_message"] = said.into();
    }
    vscode::adapt_call(payload);
}

/// Polls for the agent's last message. Copilot writes the transcript in the background, so the message or
/// even the file may not exist yet.
fn last_message(transcript: &str) -> Option<String> {
    for _ in 0..40 {
        if let Some(message) = tail(transcript).and_then(|tail| closing_message(&tail)) {
            return Some(message);
        }
        thread::sleep(Duration::from_millis(50));
    }
    None
}

fn tail(path: &str) -> Option<String> {
    let mut file = File::open(path).ok()?;
    let start = file.metadata().ok()?.len().saturating_sub(TRANSCRIPT_TAIL_BYTES);
    file.seek(SeekFrom::Start(start)).ok()?;
    let mut bytes = Vec::new();
    file.read_to_end(&mut bytes).ok()?;
    Some(String::from_utf8_lossy(&bytes).into_owned())
}

/// The main agent's last message, if that ends a turn.
fn closing_message(transcript: &str) -> Option<String> {
    let records = transcript.lines().rev().filter_map(|line| serde_json::from_str(line).ok());
    let last = records
        .filter(|record: &Value| record["agentId"].is_null())
        .find(|record| record["type"] == "assistant.message" || record["type"] == "user.message")?;
    let ends_turn =
        last["type"] == "assistant.message" && last["data"]["toolRequests"][0].is_null();
    ends_turn.then(|| filled(&last["data"]["content"]).unwrap_or_default())
}

/// The CLI reads the fields at the top, and VS Code those under `hookSpecificOutput`.
fn render(response: Response) -> Option<Value> {
    let mut fields = match &response.send_back {
        Some(reason) => json!({"decision": "block", "reason": reason}),
        None => claude::decision(&response)?,
    };
    fields["hookSpecificOutput"] = response.specific(Some(fields.clone())).into();
    fields["systemMessage"] = response.for_person.into();
    present(fields)
}

/// Accepts only a dialog with one question: several replies arrive as one text that cannot be split safely.
fn reply_in(
    &ClosedDialog { question, key, is_alone, response, .. }: &ClosedDialog,
) -> Option<(String, Option<String>)> {
    let told =
        filled(&response["text_result_for_llm"]).or(filled(&response["textResultForLlm"]))?;
    let reply = ["User responded: ", "User selected: "]
        .iter()
        .find_map(|start| told.strip_prefix(start))?;
    let reply = reply.strip_prefix(&format!("{key}=")).unwrap_or(reply);
    let titled =
        question["oneOf"].as_array().into_iter().flatten().find(|one| one["const"] == reply);
    let label = match (reply, question["type"] == "boolean") {
        ("true", true) => "Yes",
        ("false", true) => "No",
        _ => titled.and_then(|one| one["title"].as_str()).unwrap_or(reply),
    };
    is_alone.then(|| (label.to_owned(), None))
}
