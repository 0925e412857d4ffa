//! What the oracle needs to know about a client, the program that runs an agent (such as Claude Code).

use std::path::{Path, PathBuf};
use std::time::Duration;

use serde_json::Value;

use crate::agents::settings::{self, GATING, HOOK, SettingsAddition};

pub struct Client {
    /// The client's name as an argument of `setup` and `hook`.
    pub name: &'static str,
    pub title: &'static str,
    pub hooks_file: &'static str,
    /// What `setup` writes, by path.
    pub files: fn(&SetupOptions) -> Vec<(&'static str, SettingsContent)>,
    /// Whether a project's settings can let an agent run single commands and tools without a prompt.
    pub has_allow_rules: bool,
    /// Finds the folder that has the client's project settings. The agent may since have left that folder.
    pub project: fn() -> Option<PathBuf>,
    /// The environment variable that the client sets for the commands that it runs.
    pub variable: &'static str,
    /// Whether the client loads the document at this path into the agent's context by itself.
    pub loads: fn(&str) -> bool,
    /// For a client that also runs Claude Code's hooks: the payload fields that identify it to those hooks.
    pub marks: &'static [&'static str],
    /// Each tool name that the gate's rules use, with this client's names for that tool.
    pub tools: &'static [(&'static str, &'static [&'static str])],
    /// The tools with which the agent asks the user a question.
    pub question_tools: &'static [&'static str],
    /// Converts a hook's payload to Claude Code's format.
    pub adapt: fn(&mut Value),
    /// The tool that starts a subagent with a `prompt`. Set only if the client has no event for a subagent's
    /// start, and its payloads do not name the subagent.
    pub subagent_tool: Option<&'static str>,
    /// The text that a compaction adds to the transcript. Set only if no event reports compactions.
    pub compaction_mark: Option<&'static str>,
    /// Whether the client blocks a tool call when the hook prints no reply.
    pub needs_reply: bool,
    /// Whether a hook can fill in answers, or change the dialog.
    pub edits_dialogs: bool,
    /// How long a hook may hold a call for a ruling.
    pub longest_wait: Duration,
    /// Whether a person would see the client's permission prompt, given its permission mode.
    pub is_attended: fn(Option<&str>) -> bool,
    /// Converts a tool's input to the form that the gate's rules expect. Returns the folder that the call
    /// runs in, if the input names one.
    pub place_call: fn(tool: &str, input: &mut Value) -> Option<String>,
    /// What a person picked or typed, and the note beside it.
    pub reply_in: fn(&ClosedDialog) -> Option<ReplyAndNote>,
    pub render: fn(Response) -> Option<Value>,
    /// The folders that hold its transcripts, given the home folder.
    pub transcripts: fn(&Path) -> Vec<PathBuf>,
    /// Parses one record of a transcript. Returns nothing for a record in another client's format.
    pub recall: fn(&Value) -> Vec<Recalled>,
}

type ReplyAndNote = (String, Option<String>);

/// Defaults that suit most clients. Each client must fill in the names and paths that are empty here.
pub const USUAL: Client = Client {
    name: "",
    title: "",
    hooks_file: "",
    files: |_| Vec::new(),
    has_allow_rules: false,
    project: work_tree,
    variable: "",
    loads: |_| false,
    marks: &[],
    tools: &[],
    question_tools: &[],
    adapt: |_| (),
    subagent_tool: None,
    compaction_mark: None,
    needs_reply: false,
    edits_dialogs: false,
    // A hook times out after ten minutes.
    longest_wait: Duration::from_secs(480),
    is_attended: |_| false,
    place_call: |_, _| None,
    reply_in: |_| None,
    render: |_| None,
    transcripts: |_| Vec::new(),
    recall: |_| Vec::new(),
};

/// What `setup` was asked for.
pub struct SetupOptions {
    pub client: &'static Client,
    pub is_plugin: bool,
    pub gates: bool,
    /// The commands that the client should prompt a person for, such as `answer` and `envelope set`.
    pub persons_commands: Vec<String>,
    /// The commands that the client should run without a prompt, such as `lookup`.
    pub allowed_commands: Vec<String>,
}

pub enum SettingsContent {
    /// The full text of a file that belongs entirely to git-oracle.
    Whole(String),
    Json {
        entries: Vec<SettingsAddition>,
        allows_comments: bool,
    },
    /// The `[mcp_servers.oracle]` table in a TOML file.
    TomlServer,
}

impl Client {
    pub fn has_hooks_in(&self, root: &Path, must_gate: bool) -> bool {
        let text = std::fs::read_to_string(root.join(self.hooks_file)).unwrap_or_default();
        text.replace("\\\"", "\"").contains(if must_gate { GATING } else { HOOK })
    }

    pub fn has_hook_for(&self, root: &Path, event: &str) -> bool {
        let text = std::fs::read_to_string(root.join(self.hooks_file)).unwrap_or_default();
        settings::has_hook(&text, event)
    }
}

impl PartialEq for Client {
    fn eq(&self, other: &Self) -> bool {
        self.name == other.name
    }
}

/// A piece of a transcript.
pub enum Recalled {
    /// Where the session worked, or the SHA-256 of that path.
    Folder(String),
    /// A call of a question tool, with its id and input. The `Response` with that id has the result.
    Call(String, Value),
    Response(String, Value),
    Agent(String),
    /// What the user has typed.
    Person(String),
    /// The session belongs to a subagent.
    Delegated,
}

/// The text of a message, which is a string or a list of parts, without the client's own notes.
pub fn prose_in(content: &Value) -> Option<String> {
    let parts = content.as_array().into_iter().flatten().filter(|part| part["thought"] != true);
    let texts = content.as_str().into_iter().chain(parts.filter_map(|part| part["text"].as_str()));
    let own: Vec<&str> = texts.map(after_notes).filter(|text| !text.is_empty()).collect();
    (!own.is_empty()).then(|| own.join("\n"))
}

/// Strips the note that a client put before a message: an element such as `<system-reminder>` or `<skill>`.
/// Other tags are kept, since a person may start a message with `<Button>` or `<b>no</b>`.
fn after_notes(text: &str) -> &str {
    let text = text.trim();
    let name = text.strip_prefix('<').and_then(|rest| rest.split(['>', ' ', '\n']).next());
    let name =
        name.filter(|name| name.contains(['-', '_']) || ["skill", "INSTRUCTIONS"].contains(name));
    match name.and_then(|name| text.rsplit_once(&format!("</{name}>"))) {
        Some((_, rest)) if rest.trim_start().starts_with('<') => "",
        Some((_, rest)) => rest.trim(),
        None => text,
    }
}

/// One question of a dialog that has closed.
pub struct ClosedDialog<'e> {
    pub question: &'e Value,
    pub text: &'e str,
    /// The reply's key in the response, for clients that do not key replies by the question's text.
    pub key: &'e str,
    pub is_alone: bool,
    pub response: &'e Value,
}

#[derive(Clone, Copy, PartialEq, serde::Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Permission {
    Allow,
    /// Use only when a person would see the prompt. Other clients treat `ask` as a failure, and run the call.
    Ask,
    Deny,
    /// Only for `claude -p`, which stops, and makes the call again when it is resumed.
    Defer,
}

/// A hook's reply, before it is rendered in the client's format.
#[derive(Default)]
pub struct Response {
    pub event: String,
    pub permission: Option<Permission>,
    pub reason: Option<String>,
    pub updated_input: Option<Value>,
    pub for_model: Option<String>,
    pub for_person: Option<String>,
    /// At a stop: why the agent should go on.
    pub send_back: Option<String>,
}

impl Response {
    /// Adds the event's name to `fields`, as `hookSpecificOutput` requires.
    pub fn specific(&self, fields: Option<Value>) -> Option<Value> {
        let mut fields = fields?;
        fields["hookEventName"] = self.event.clone().into();
        Some(fields)
    }
}

/// The top of the work tree that the hook was started in.
pub fn work_tree() -> Option<PathBuf> {
    let folder = std::env::current_dir().ok()?;
    Some(folder.ancestors().find(|top| top.join(".git").exists()).unwrap_or(&folder).to_owned())
}

/// Gives a field another name, unless that name is taken.
pub fn rename(object: &mut Value, from: &str, to: &str) {
    if let Some(fields) = object.as_object_mut().filter(|fields| !fields.contains_key(to))
        && let Some(value) = fields.remove(from)
    {
        fields.insert(to.to_owned(), value);
    }
}

pub fn is_named(path: &str, names: &[&str]) -> bool {
    names.contains(&path.rsplit('/').next().unwrap_or(path))
}

/// An object without its nulls. `None` if that leaves nothing.
pub fn present(mut object: Value) -> Option<Value> {
    let fields = object.as_object_mut()?;
    fields.retain(|_, value| !value.is_null());
    (!fields.is_empty()).then_some(object)
}

pub fn filled(value: &Value) -> Option<String> {
    value.as_str().map(str::trim).filter(|text| !text.is_empty()).map(str::to_owned)
}

/// Parses a string that contains a JSON object, since several clients send objects that way.
pub fn unwrapped(value: Value) -> Value {
    let inner = value.as_str().and_then(|json| serde_json::from_str::<Value>(json).ok());
    inner.filter(Value::is_object).unwrap_or(value)
}
