//! Support for Claude Code. The other clients follow parts of its hook protocol.

use serde_json::{Value, json};

use super::client::{
    Client, ClosedDialog, Recalled, Response, SettingsContent, SetupOptions, USUAL, filled,
    is_named, present, prose_in,
};
use super::files::{Events, grouped, server, skill};
use crate::agents::settings::{ALLOWED_TOOLS, GATING, SettingsAddition, Slot};
use crate::gate::RunSession;

pub const EVENTS: Events = Events {
    before_tool: "PreToolUse",
    after_tool: "PostToolUse",
    question_tools: "AskUserQuestion",
    file_tools: "Read|Edit|MultiEdit|Write|NotebookEdit|Bash",
    others: &["SubagentStart", "UserPromptSubmit", "Stop"],
};

const ASK: &[&str] = &["permissions", "ask"];
const ALLOW: &[&str] = &["permissions", "allow"];

pub static CLAUDE: Client = Client {
    name: "claude",
    title: "Claude Code",
    hooks_file: ".claude/settings.json",
    files,
    has_allow_rules: true,
    project: || Some(std::env::var_os("CLAUDE_PROJECT_DIR")?.into()),
    variable: "CLAUDECODE",
    loads: |path| is_named(path, &["CLAUDE.md"]) || path.starts_with(".claude/rules/"),
    question_tools: &["AskUserQuestion"],
    edits_dialogs: true,
    is_attended,
    reply_in,
    render,
    transcripts: |home| {
        vec![
            std::env::var_os("CLAUDE_CONFIG_DIR")
                .map_or(home.join(".claude"), Into::into)
                .join("projects"),
        ]
    },
    recall,
    ..USUAL
};

fn files(wanted: &SetupOptions) -> Vec<(&'static str, SettingsContent)> {
    let mut settings = wanted.hooks(&EVENTS, |mut hook| {
        if hook["command"].as_str().is_some_and(|command| command.contains(GATING)) {
            hook["onFailure"] = "block".into();
        }
        grouped(hook)
    });
    let rule = |list, rule: String| SettingsAddition { slot: Slot::Item(list), value: rule.into() };
    for (list, commands) in [(ASK, &wanted.persons_commands), (ALLOW, &wanted.allowed_commands)] {
        for program in ["git oracle", "git-oracle"] {
            let for_command = |command| rule(list, format!("Bash({program} {command} *)"));
            settings.extend(commands.iter().map(for_command));
        }
    }
    settings.extend(ALLOWED_TOOLS.map(|tool| rule(ALLOW, format!("mcp__oracle__{tool}"))));
    let json = |entries| SettingsContent::Json { entries, allows_comments: false };
    vec![
        (".mcp.json", json(vec![server()])),
        (CLAUDE.hooks_file, json(settings)),
        (".claude/skills/git-oracle/SKILL.md", skill()),
    ]
}

fn is_attended(permission_mode: Option<&str>) -> bool {
    RunSession::current() == Some(RunSession::Attended)
        && !matches!(permission_mode, Some("bypassPermissions" | "dontAsk"))
}

pub fn reply_in(
    &ClosedDialog { text, is_alone, response, .. }: &ClosedDialog,
) -> Option<(String, Option<String>)> {
    let annotation = &response["annotations"][text];
    let is_marked = |mark: &Value| match mark {
        Value::Array(questions) => questions.iter().any(|question| question == text),
        mark => !matches!(mark, Value::Null | Value::Bool(false)),
    };
    let answer =
        filled(&response["answers"][text]).or(filled(&response["response"]).filter(|_| is_alone))?;
    let is_unanswered = is_marked(&annotation["unanswered"]) || is_marked(&response["unanswered"]);
    (!is_unanswered).then(|| (answer, filled(&annotation["notes"])))
}

/// The transcript line with a dialog's answers also repeats the questions, so the call is not needed.
fn recall(line: &Value) -> Vec<Recalled> {
    let result = &line["toolUseResult"];
    let block = &line["message"]["content"][0];
    let is_reply = result["questions"].is_array()
        && block["is_error"] != true
        && result["afkTimeoutMs"].is_null();
    let id = block["tool_use_id"].as_str().unwrap_or_default();
    let folder = filled(&line["cwd"]).map(Recalled::Folder);
    let reply = is_reply.then(|| Recalled::Response(id.to_owned(), result.clone()));
    folder.into_iter().chain(reply).chain(prose(line)).collect()
}

fn prose(line: &Value) -> Option<Recalled> {
    let content = &line["message"]["content"];
    if ["isSidechain", "isMeta", "isCompactSummary"].iter().any(|mark| line[mark] == true) {
        return None;
    }
    // What the user types when rejecting a tool call is stored in that call's result.
    let refusal = || {
        let result = content[0]["content"]
            .as_str()
            .filter(|text| text.starts_with("The user doesn't want"))?;
        Some(result.split_once("the user said:")?.1.trim().to_owned())
    };
    let arguments = || {
        let command = content.as_str().filter(|text| text.starts_with("<command-"))?;
        Some(command.split_once("<command-args>")?.1.split_once("</command-args>")?.0.to_owned())
    };
    match line["type"].as_str()? {
        "assistant" => prose_in(content).map(Recalled::Agent),
        "user" => prose_in(content)
            .filter(|text| !text.starts_with("[Request interrupted"))
            .or_else(refusal)
            .or_else(arguments)
            .map(Recalled::Person),
        // A prompt that the user typed while the agent was working.
        "attachment" if line["attachment"]["type"] == "queued_command" => {
            prose_in(&line["attachment"]["prompt"]).map(Recalled::Person)
        }
        _ => None,
    }
}

pub fn render(response: Response) -> Option<Value> {
    let specific = response.specific(decision(&response));
    present(
        json!({"hookSpecificOutput": specific, "systemMessage": response.for_person, "decision": response.send_back.as_ref().map(|_| "block"), "reason": response.send_back}),
    )
}

pub fn decision(response: &Response) -> Option<Value> {
    present(json!({
        "permissionDecision": response.permission,
        "permissionDecisionReason": response.reason,
        "updatedInput": response.updated_input,
        "additionalContext": response.for_model,
    }))
}
