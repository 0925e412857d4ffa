//! What the oracle needs to know of a client.

use std::path::{Path, PathBuf};
use std::time::Duration;

use serde_json::Value;

use crate::agents::settings::{self, GATING, HOOK, SettingsAddition};

pub struct Client {
    /// As `setup` and `hook` take it.
    pub name: &'static str,
    pub title: &'static str,
    pub hooks_file: &'static str,
    /// What `setup` writes, by path.
    pub files: fn(&SetupOptions) -> Vec<(&'static str, SettingsContent)>,
    /// Whether a project's settings can let an agent run single commands and tools without a prompt.
    pub has_allow_rules: bool,
    /// Where its settings are. The agent may have moved from there.
    pub project: fn() -> Option<PathBuf>,
    /// The variable that it sets for the commands that it runs.
    pub variable: &'static str,
    /// Whether it reads the document at this path by itself.
    pub loads: fn(&str) -> bool,
    /// If it also runs Claude Code's hooks: the fields by which its payloads show there.
    pub marks: &'static [&'static str],
    /// Its names for tools, by the names that rules know.
    pub tools: &'static [(&'static str, &'static [&'static str])],
    /// The tools that put a question to its user.
    pub question_tools: &'static [&'static str],
    /// Brings a hook's payload to the form that Claude Code's have.
    pub adapt: fn(&mut Value),
    /// The tool that starts a subagent with a `prompt`, if no event does and no payload names the subagent.
    pub subagent_tool: Option<&'static str>,
    /// What its transcript gains at a compaction, if no event tells of one.
    pub compaction_mark: Option<&'static str>,
    /// Whether a hook that says nothing blocks the call.
    pub needs_reply: bool,
    /// Whether a hook can fill in answers, or change the dialog.
    pub edits_dialogs: bool,
    /// How long a hook may hold a call for a ruling.
    pub longest_wait: Duration,
    /// Whether it would show a prompt to someone, given its permission mode.
    pub is_attended: fn(Option<&str>) -> bool,
    /// Given a tool's input, brings it to the form that rules know and takes out the folder that it names.
    pub place_call: fn(tool: &str, input: &mut Value) -> Option<String>,
    /// What a person picked or typed, and the note beside it.
    pub reply_in: fn(&ClosedDialog) -> Option<ReplyAndNote>,
    pub render: fn(Response) -> Option<Value>,
    /// The folders that hold its transcripts, given the home folder.
    pub transcripts: fn(&Path) -> Vec<PathBuf>,
    /// What one record of a transcript tells, if it is of this client.
    pub recall: fn(&Value) -> Vec<Recalled>,
}

type ReplyAndNote = (String, Option<String>);

/// What holds for most clients. The fields that are empty here must be given.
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
    // A hook has ten minutes.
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
    /// What a client should prompt for, such as `answer` and `envelope set`.
    pub persons_commands: Vec<String>,
    /// What it should run without a prompt, such as `lookup`.
    pub allowed_commands: Vec<String>,
}

pub enum SettingsContent {
    /// A file that is all ours.
    Whole(String),
    Json {
        entries: Vec<SettingsAddition>,
        allows_comments: bool,
    },
    /// `[mcp_servers.oracle]`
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
    /// A call of a question tool, by its id, and what it returned.
    Call(String, Value),
    Response(String, Value),
    Agent(String),
    /// What the user has typed.
    Person(String),
    /// The session is a subagent's.
    Delegated,
}

/// The text of a message, which is a string or a list of parts, without the client's own notes.
pub fn prose_in(content: &Value) -> Option<String> {
    let parts = content.as_array().into_iter().flatten().filter(|part| part["thought"] != true);
    let texts = content.as_str().into_iter().chain(parts.filter_map(|part| part["text"].as_str()));
    let own: Vec<&str> = texts.map(after_notes).filter(|text| !text.is_empty()).collect();
    (!own.is_empty()).then(|| own.join("\n"))
}

/// A note is an element such as `<system-reminder>…</system-reminder>`, or a `<skill>`. A person may
/// open a message with `<Button>` or `<b>no</b>`.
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
    /// What its reply is filed under, if not its text.
    pub key: &'e str,
    pub is_alone: bool,
    pub response: &'e Value,
}

#[derive(Clone, Copy, PartialEq, serde::Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Permission {
    Allow,
    /// Only where a call is attended. Other clients take it for a failure, and run the call.
    Ask,
    Deny,
    /// Only for `claude -p`, which stops, and makes the call again when it is resumed.
    Defer,
}

/// What a hook has to say.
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
    /// Under `hookSpecificOutput`, fields go with the event's name.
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

/// Several clients send an object as text.
pub fn unwrapped(value: Value) -> Value {
    let inner = value.as_str().and_then(|json| serde_json::from_str::<Value>(json).ok());
    inner.filter(Value::is_object).unwrap_or(value)
}
