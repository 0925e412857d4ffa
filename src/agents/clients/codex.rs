//! Codex.

use std::collections::BTreeMap;

use serde_json::{Value, json};

use super::claude;
use super::client::{
    Client, ClosedDialog, Permission, Recalled, Response, SettingsContent, SetupOptions, USUAL,
    filled, prose_in, unwrapped,
};
use super::files::{Events, grouped, jsonc, skill};

const EVENTS: Events = Events {
    question_tools: "request_user_input.*",
    file_tools: "apply_patch|Bash",
    ..claude::EVENTS
};

pub static CODEX: Client = Client {
    name: "codex",
    title: "Codex",
    hooks_file: ".codex/hooks.json",
    files,
    has_allow_rules: true,
    variable: "CODEX_THREAD_ID",
    loads: |path| ["AGENTS.md", "AGENTS.override.md"].contains(&path),
    tools: &[("Edit", &["apply_patch"]), ("TodoWrite", &["update_plan"])],
    question_tools: &["request_user_input", "request_user_input_async"],
    reply_in,
    render,
    transcripts: |home| {
        let root = std::env::var_os("CODEX_HOME").map_or(home.join(".codex"), Into::into);
        vec![root.join("sessions"), root.join("archived_sessions")]
    },
    recall,
    ..USUAL
};

fn files(wanted: &SetupOptions) -> Vec<(&'static str, SettingsContent)> {
    let prompted = rules(&wanted.persons_commands, "prompt", "It speaks for a person.");
    // Allowed commands run outside the sandbox. Inside it `.git` is read-only, so no question could be
    // queued.
    let allowed = rules(&wanted.allowed_commands, "allow", "It only reads or queues.");
    vec![
        (".codex/config.toml", SettingsContent::TomlServer),
        (CODEX.hooks_file, jsonc(wanted.hooks(&EVENTS, grouped))),
        (".codex/rules/git-oracle.rules", SettingsContent::Whole(prompted + &allowed)),
        (".agents/skills/git-oracle/SKILL.md", skill()),
    ]
}

/// Writes Codex's prefix rules. Commands that differ only in their last word share one rule.
fn rules(commands: &[String], decision: &str, why: &str) -> String {
    let mut patterns: BTreeMap<Vec<&str>, Vec<&str>> = BTreeMap::new();
    for program in [&["git", "oracle"][..], &["git-oracle"]] {
        for command in commands {
            let mut words: Vec<&str> = program.iter().copied().chain(command.split(' ')).collect();
            let last = words.pop();
            patterns.entry(words).or_default().extend(last);
        }
    }
    let rule = |(start, ends): (Vec<&str>, Vec<&str>)| {
        let pattern: Value = start.into_iter().map(Value::from).chain([json!(ends)]).collect();
        let pattern = pattern.to_string().replace(',', ", ");
        format!(
            "prefix_rule(\n    pattern = {pattern},\n    decision = \"{decision}\",\n    justification = \"{why}\",\n)\n"
        )
    };
    patterns.into_iter().map(rule).collect()
}

fn reply_in(
    &ClosedDialog { question, key, response, .. }: &ClosedDialog,
) -> Option<(String, Option<String>)> {
    let parts = response["answers"][key]["answers"].as_array()?.iter().filter_map(filled);
    let (notes, mut picks): (Vec<_>, Vec<_>) =
        parts.partition(|part| part.starts_with("user_note:"));
    let note = notes.first().and_then(|note| filled(&note["user_note:".len()..].into()));
    picks.retain(|pick| !pick.eq_ignore_ascii_case("None of the above"));
    let has_reply = !picks.is_empty() || note.is_some();
    (has_reply && question["isSecret"] != true).then(|| (picks.join(", "), note))
}

fn recall(line: &Value) -> Vec<Recalled> {
    let payload = &line["payload"];
    let id = filled(&payload["call_id"]).unwrap_or_default();
    let inner = |key: &str| unwrapped(payload[key].clone());
    Vec::from_iter(match payload["type"].as_str() {
        _ if line["type"] == "session_meta" && !payload["source"]["subagent"].is_null() => {
            Some(Recalled::Delegated)
        }
        _ if line["type"] == "session_meta" => filled(&payload["cwd"]).map(Recalled::Folder),
        Some("function_call") if payload["name"] == "request_user_input" => {
            Some(Recalled::Call(id, inner("arguments")))
        }
        Some("function_call_output") => Some(Recalled::Response(id, inner("output"))),
        Some("user_message") => typed_in(&payload["message"]).map(Recalled::Person),
        Some("agent_message") => prose_in(&payload["message"]).map(Recalled::Agent),
        Some("message") if payload["role"] == "assistant" => {
            prose_in(&payload["content"]).map(Recalled::Agent)
        }
        Some("message") if payload["role"] == "user" => {
            typed_in(&payload["content"]).map(Recalled::Person)
        }
        _ => None,
    })
}

/// Extracts what the user typed. An editor puts its selection and attached files above the request, and Codex
/// also stores `AGENTS.md` and a compaction's summary as user messages.
fn typed_in(content: &Value) -> Option<String> {
    const OWN_OPENINGS: [&str; 4] = [
        "# AGENTS.md instructions",
        "# Context from my IDE",
        "# Files mentioned by the user",
        "Another language model started",
    ];
    let text = prose_in(content)?;
    match text.rsplit_once("## My request for Codex:") {
        Some((_, request)) => Some(request.trim().to_owned()),
        None => (!OWN_OPENINGS.iter().any(|opening| text.starts_with(opening))).then_some(text),
    }
}

/// Codex has no plain "allow", so only a denial is sent. Codex's own approvals apply to all other calls.
fn render(response: Response) -> Option<Value> {
    claude::render(match response.permission {
        Some(Permission::Deny) => response,
        _ => Response { permission: None, reason: None, ..response },
    })
}
