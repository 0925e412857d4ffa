//! Cursor.

use std::time::Duration;

use serde_json::{Value, json};

use super::claude::{self, CLAUDE};
use super::client::{
    Client, Response, SettingsContent, SetupOptions, USUAL, is_named, present, rename,
};
use super::files::{BLOCK, HOOK_SECONDS, jsonc, server, skill, version};
use crate::agents::settings::{GATING, SettingsAddition, Slot};

pub static CURSOR: Client = Client {
    name: "cursor",
    title: "Cursor",
    hooks_file: ".cursor/hooks.json",
    files,
    project: CLAUDE.project,
    variable: "CURSOR_AGENT",
    loads: |path| is_named(path, &["AGENTS.md"]) || path.starts_with(".cursor/rules/"),
    marks: &["cursor_version", "conversation_id"],
    adapt,
    needs_reply: true,
    // When Cursor runs a hook from Claude Code's settings, the hook times out after one minute.
    longest_wait: Duration::from_secs(30),
    place_call: |_, input| {
        Some(input["working_directory"].as_str().or(input["cwd"].as_str())?.to_owned())
    },
    reply_in: claude::reply_in,
    render,
    ..USUAL
};

fn files(wanted: &SetupOptions) -> Vec<(&'static str, SettingsContent)> {
    let ours = wanted.command();
    let quiet = format!("{ours} || true");
    let hook = |event, value| SettingsAddition { slot: Slot::Hook(event), value };
    let mut hooks = vec![
        version(),
        // Cursor sends this hook's output with every request, so the output survives a compaction.
        hook("sessionStart", json!({"command": wanted.start_command()})),
        hook("postToolUse", json!({"command": quiet, "matcher": "Read|Write|Shell"})),
    ];
    let others = ["beforeSubmitPrompt", "afterAgentResponse", "stop"];
    hooks.extend(others.map(|event| hook(event, json!({"command": quiet}))));
    if wanted.gates {
        let command =
            format!("{ours} || {{ {GATING} && echo '{{\"permission\": \"allow\"}}'; }} || {BLOCK}");
        let value = json!({"command": command, "failClosed": true, "timeout": HOOK_SECONDS});
        hooks.push(hook("preToolUse", value));
    }
    vec![
        (".cursor/mcp.json", jsonc([server()])),
        (CURSOR.hooks_file, jsonc(hooks)),
        (".cursor/skills/git-oracle/SKILL.md", skill()),
    ]
}

fn adapt(payload: &mut Value) {
    rename(payload, "conversation_id", "session_id");
    rename(payload, "generation_id", "turn_id");
    rename(payload, "text", "last_assistant_message");
    if payload["hook_event_name"] == "stop" {
        // An agent is sent back to work at most once, and never if the user stopped it.
        let is_first = payload["status"] == "completed" && payload["loop_count"].as_u64() < Some(1);
        payload["stop_hook_active"] = (!is_first).into();
    }
}

fn render(response: Response) -> Option<Value> {
    let adds_to_prompt = response.event == "beforeSubmitPrompt" && response.for_model.is_some();
    present(json!({
        "continue": adds_to_prompt.then_some(true),
        "followup_message": response.send_back,
        "permission": response.permission,
        "user_message": response.reason,
        "agent_message": response.reason,
        "additional_context": response.for_model,
    }))
}
