//! GitHub Copilot.

use std::time::Duration;

use super::claude;
use super::client::{Client, Dialog, USUAL, filled};
use super::files::{Content, HOOK_SECONDS, Wanted, jsonc, server, skill, version};

pub static COPILOT: Client = Client {
    name: "copilot",
    title: "GitHub Copilot",
    hooks_file: ".github/hooks/git-oracle.json",
    files,
    project: || Some(std::env::var_os("COPILOT_PROJECT_DIR")?.into()),
    variable: "COPILOT_CLI",
    loads: |path| path == "AGENTS.md" || path == ".github/copilot-instructions.md",
    marks: &["timestamp"],
    tools: &[("Read", &["view"]), ("Write", &["create"]), ("TodoWrite", &["report_intent"])],
    question_tools: &["ask_user"],
    omits_event_names: true,
    // Under Claude Code's settings a hook has half a minute.
    longest_wait: Duration::from_secs(10),
    reply_in,
    render: |response| claude::decision(&response),
    ..USUAL
};

fn files(wanted: &Wanted) -> Vec<(&'static str, Content)> {
    let hooks = wanted.hooks(&claude::EVENTS, |mut hook| {
        hook["timeoutSec"] = HOOK_SECONDS.into();
        hook
    });
    vec![
        (".github/mcp.json", jsonc([server()])),
        (COPILOT.hooks_file, jsonc([version()].into_iter().chain(hooks))),
        (".github/skills/git-oracle/SKILL.md", skill()),
    ]
}

/// Several replies come as one text, which cannot be taken apart safely.
fn reply_in(
    &Dialog { question, key, is_alone, response, .. }: &Dialog,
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
