//! The building blocks of the settings that `setup` writes for each client.
//!
//! The settings are committed, so each hook must succeed quietly where git-oracle is missing or too old. A
//! failing hook blocks the tool call only inside a run.

use serde_json::{Value, json};

use super::client::{Response, SettingsContent, SetupOptions};
use crate::agents::settings::{GATING, HOOK, SettingsAddition, Slot};

/// Blocks a tool call. It prints a reason, since Codex and Gemini CLI do not block a call without one.
pub const BLOCK: &str = "{ echo 'git oracle cannot rule on this call' >&2; exit 2; }";
/// The hook timeout. It is long because the gate may wait for a person, and a timeout lets the call through.
pub const HOOK_SECONDS: u32 = 600;

// These two are quoted for a shell, so they must have no apostrophe.
const ABSENT_FOR_PERSON: &str = "This project records decisions with git-oracle. To install it, run \
`cargo install --path .` in a clone of git-oracle.";
const ABSENT_FOR_MODEL: &str = "This team records its decisions on a branch, which a search of the work \
tree does not reach, and `git oracle` cannot be run here. Before you write code, read the git-oracle \
skill: its last part says how to find the decisions with plain git.";

/// A client's names for the events that our hooks take, and matchers for its tools.
pub struct Events {
    pub before_tool: &'static str,
    pub after_tool: &'static str,
    pub question_tools: &'static str,
    pub file_tools: &'static str,
    /// The other events to hook, such as a prompt, a stop and a subagent's start.
    pub others: &'static [&'static str],
}

pub fn jsonc(entries: impl IntoIterator<Item = SettingsAddition>) -> SettingsContent {
    SettingsContent::Json { entries: Vec::from_iter(entries), allows_comments: true }
}

pub fn skill() -> SettingsContent {
    SettingsContent::Whole(include_str!("../SKILL.md").replace("\r\n", "\n"))
}

pub fn server() -> SettingsAddition {
    SettingsAddition {
        slot: Slot::Key(&["mcpServers", "oracle"]),
        value: json!({"command": "git", "args": ["oracle", "mcp"]}),
    }
}

pub fn version() -> SettingsAddition {
    SettingsAddition { slot: Slot::Version, value: 1.into() }
}

pub fn grouped(hook: Value) -> Value {
    json!({"hooks": [hook]})
}

impl SetupOptions {
    pub fn command(&self) -> String {
        format!("{HOOK} {}{}", self.client.name, if self.is_plugin { " --plugin" } else { "" })
    }

    /// The hook command for a session's start. If git-oracle is missing, the command prints a notice, except
    /// in a plugin, whose hooks run in every repository.
    pub fn start_command(&self) -> String {
        let notice = (self.client.render)(Response {
            event: "SessionStart".to_owned(),
            for_model: Some(ABSENT_FOR_MODEL.to_owned()),
            for_person: Some(ABSENT_FOR_PERSON.to_owned()),
            ..Response::default()
        });
        match notice.filter(|_| !self.is_plugin) {
            Some(notice) => format!("{} --fetch || echo '{notice}'", self.command()),
            None => format!("{} --fetch || true", self.command()),
        }
    }

    /// The hook entries for `events`. `shape` converts one hook to the client's format for an entry.
    pub fn hooks(&self, events: &Events, shape: impl Fn(Value) -> Value) -> Vec<SettingsAddition> {
        let ours = self.command();
        let quiet = format!("{ours} || true");
        let hook = |event, matcher: Option<&str>, command: String| {
            let mut value = shape(json!({"command": command, "type": "command"}));
            matcher.into_iter().for_each(|matcher| value["matcher"] = matcher.into());
            SettingsAddition { slot: Slot::Hook(event), value }
        };
        let watched = [Some(events.question_tools), self.client.subagent_tool];
        let watched = watched.into_iter().flatten().collect::<Vec<_>>().join("|");
        let with_files = format!("{watched}|{}", events.file_tools);
        let (before, after, first) = match self.gates {
            true => ("*", "*", format!("{ours} || {GATING} || {BLOCK}")),
            false => (&*watched, &*with_files, quiet.clone()),
        };
        let mut hooks = vec![
            hook("SessionStart", None, self.start_command()),
            hook(events.before_tool, Some(before), first),
            hook(events.after_tool, Some(after), quiet.clone()),
        ];
        hooks.extend(events.others.iter().map(|event| hook(event, None, quiet.clone())));
        hooks
    }
}
