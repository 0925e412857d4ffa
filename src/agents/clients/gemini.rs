//! Gemini CLI.

use serde_json::{Value, json};

use super::client::{
    Client, ClosedDialog, Permission, Recalled, Response, SettingsContent, SetupOptions, USUAL,
    filled, is_named, present, prose_in, rename, unwrapped, work_tree,
};
use super::files::{Events, HOOK_SECONDS, grouped, jsonc, server, skill};
use crate::base::model::KEY_VARIABLE;

const EVENTS: Events = Events {
    before_tool: "BeforeTool",
    after_tool: "AfterTool",
    question_tools: "ask_user",
    file_tools: "read_file|write_file|replace|run_shell_command",
    others: &["BeforeAgent", "AfterAgent"],
};

pub static GEMINI: Client = Client {
    name: "gemini",
    title: "Gemini CLI",
    hooks_file: ".gemini/settings.json",
    files,
    // A project's `tools.allowed` replaces the user's own list, and listing one command denies all others.
    has_allow_rules: false,
    project: || std::env::var_os("GEMINI_PROJECT_DIR").map(Into::into).or_else(work_tree),
    variable: "GEMINI_CLI",
    loads: |path| is_named(path, &["GEMINI.md"]),
    tools: &[
        ("Bash", &["run_shell_command"]),
        ("Read", &["read_file"]),
        ("Glob", &["list_directory"]),
        ("Grep", &["grep_search", "search_file_content"]),
        ("Write", &["write_file"]),
        ("Edit", &["replace"]),
        ("TodoWrite", &["write_todos", "update_topic"]),
        ("Skill", &["activate_skill"]),
    ],
    question_tools: &["ask_user"],
    adapt,
    subagent_tool: Some("invoke_agent"),
    // `PreCompress` cannot be used: it fires before every request, whether or not anything is compressed.
    compaction_mark: Some(r#""content":[{"text":"Got it. Thanks for the additional context!"}]"#),
    place_call,
    reply_in,
    render,
    transcripts: |home| {
        vec![
            std::env::var_os("GEMINI_CLI_HOME")
                .map_or(home.to_owned(), Into::into)
                .join(".gemini/tmp"),
        ]
    },
    recall,
    ..USUAL
};

fn files(wanted: &SetupOptions) -> Vec<(&'static str, SettingsContent)> {
    let mut server = server();
    // Gemini CLI hides variables whose names look secret from a server, unless the server's `env` lists them.
    server.value["env"] = json!({KEY_VARIABLE: format!("${KEY_VARIABLE}")});
    let hooks = wanted.hooks(&EVENTS, |mut hook| {
        hook["timeout"] = (HOOK_SECONDS * 1000).into();
        grouped(hook)
    });
    vec![
        (GEMINI.hooks_file, jsonc([server].into_iter().chain(hooks))),
        (".gemini/skills/git-oracle/SKILL.md", skill()),
    ]
}

fn adapt(payload: &mut Value) {
    rename(payload, "prompt_response", "last_assistant_message");
    // Under `-p`, the first prompt begins with the output of the start hook.
    let wrapped = payload["prompt"].as_str().filter(|text| text.starts_with("<hook_context>"));
    if let Some((_, typed)) = wrapped.and_then(|text| text.split_once("</hook_context>")) {
        payload["prompt"] = typed.into();
    }
}

/// Gemini CLI uses `dir_path` both for a shell's working folder and for the folder that a tool reads.
fn place_call(tool: &str, input: &mut Value) -> Option<String> {
    let folder = input["dir_path"].as_str()?.to_owned();
    if tool == "Bash" {
        return Some(folder);
    }
    input["path"] = folder.into();
    None
}

fn reply_in(
    &ClosedDialog { key, response, .. }: &ClosedDialog,
) -> Option<(String, Option<String>)> {
    Some((filled(&unwrapped(response["llmContent"].clone())["answers"][key])?, None))
}

fn recall(record: &Value) -> Vec<Recalled> {
    let calls = record["toolCalls"]
        .as_array()
        .into_iter()
        .flatten()
        .filter(|call| call["name"] == "ask_user");
    let exchange = |call: &Value| {
        let id = filled(&call["id"]).unwrap_or_default();
        let output = &call["result"][0]["functionResponse"]["response"]["output"];
        [
            Recalled::Call(id.clone(), call["args"].clone()),
            Recalled::Response(id, json!({"llmContent": output})),
        ]
    };
    let prose = match record["type"].as_str() {
        _ if record["kind"] == "subagent" => Some(Recalled::Delegated),
        Some("user") => typed_in(record).map(Recalled::Person),
        Some("gemini") => prose_in(&record["content"]).map(Recalled::Agent),
        _ => None,
    };
    filled(&record["projectHash"])
        .map(Recalled::Folder)
        .into_iter()
        .chain(prose)
        .chain(calls.flat_map(exchange))
        .collect()
}

/// Extracts what the user typed. Gemini CLI also stores other text as user messages: a `!command` with its
/// output, the files named with `@`, and its own notes.
fn typed_in(message: &Value) -> Option<String> {
    const OWN_OPENINGS: [&str; 5] = [
        "I ran the following shell command",
        "This is the Gemini CLI",
        "Here is the user's editor context",
        "Here is a summary of changes in the user's editor",
        "System:",
    ];
    let text = prose_in(&message["displayContent"]).or_else(|| prose_in(&message["content"]))?;
    let typed = text.split("--- Content from referenced").next()?.trim();
    let is_own = OWN_OPENINGS.iter().any(|opening| typed.starts_with(opening));
    (!is_own).then(|| typed.to_owned())
}

fn render(response: Response) -> Option<Value> {
    let fields =
        json!({"additionalContext": response.for_model, "tool_input": response.updated_input});
    let specific = response.specific(present(fields));
    present(json!({
        "decision": response.permission.or(response.send_back.as_ref().map(|_| Permission::Deny)),
        "reason": response.reason.or(response.send_back),
        "hookSpecificOutput": specific,
        "systemMessage": response.for_person,
    }))
}
