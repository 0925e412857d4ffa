//! Cursor.

use std::time::Duration;

use serde_json::{Value, json};

use super::claude::{self, CLAUDE};
use super::client::{Client, Response, USUAL, is_named, present};
use super::files::{BLOCK, Content, GATING, HOOK_SECONDS, Wanted, jsonc, server, skill, version};
use crate::agents::settings::{Addition, Slot};

pub static CURSOR: Client = Client {
    name: "cursor",
    title: "Cursor",
    hooks_file: ".cursor/hooks.json",
    files,
    project: CLAUDE.project,
    variable: "CURSOR_AGENT",
    loads: |path| is_named(path, &["AGENTS.md"]) || path.starts_with(".cursor/rules/"),
    marks: &["cursor_version", "conversation_id"],
    needs_reply: true,
    // Under Claude Code's settings a hook has one minute.
    longest_wait: Duration::from_secs(30),
    place_call: |_, input| {
        Some(input["working_directory"].as_str().or(input["cwd"].as_str())?.to_owned())
    },
    reply_in: claude::reply_in,
    render,
    ..USUAL
};

fn files(wanted: &Wanted) -> Vec<(&'static str, Content)> {
    let ours = wanted.command();
    let hook = |event, value| Addition { slot: Slot::Hook(event), value };
    let mut hooks = vec![
        version(),
        hook("sessionStart", json!({"command": format!("{ours} --fetch || true")})),
    ];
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

fn render(response: Response) -> Option<Value> {
    present(json!({
        "permission": response.permission,
        "user_message": response.reason,
        "agent_message": response.reason,
        "additional_context": response.for_model,
    }))
}
