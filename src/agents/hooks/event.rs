//! Each client's payload as one kind of event, with tools under Claude Code's names.

use std::path::PathBuf;

use serde::Deserialize;
use serde_json::Map;
use serde_json::Value;

use crate::agents::clients::Client;
use crate::agents::clients::{CLAUDE, CLIENTS, filled, unwrapped};
use crate::base::{Error, Result};
use crate::gate::patched_paths;

/// Of a shell command.
const FILES: usize = 8;

pub struct Event {
    pub client: &'static Client,
    /// As the client calls it.
    pub name: String,
    pub moment: Moment,
    pub session: String,
    /// The subagent that it is of, which has a context of its own.
    pub agent: Option<String>,
    /// At a start: whether the context is one that the agent had before.
    pub is_resumed: bool,
    pub prompt: String,
    /// At a stop: what the agent said last, and whether a hook has sent it back already.
    pub last_message: String,
    pub is_sent_back: bool,
    pub folder: PathBuf,
    pub permission_mode: Option<String>,
    pub tool: String,
    pub input: Value,
    pub response: Value,
    pub call_id: Option<String>,
    /// Where the client's settings are. The agent may have moved from there.
    pub project: Option<PathBuf>,
}

#[derive(Clone, Copy, PartialEq)]
pub enum Moment {
    /// Of a session or a subagent, and in some clients after a compaction.
    Start,
    /// The context is about to be compacted, and no start will say so afterwards.
    Compaction,
    Prompt,
    Before,
    After,
    Stop,
    Unnamed,
    Other,
}

#[derive(Default, Deserialize)]
#[serde(default)]
struct Payload {
    hook_event_name: String,
    #[serde(alias = "sessionId")]
    session_id: Option<String>,
    agent_id: Option<String>,
    source: Value,
    prompt: Value,
    #[serde(alias = "prompt_response")]
    last_assistant_message: Option<String>,
    stop_hook_active: Option<bool>,
    cwd: Option<PathBuf>,
    permission_mode: Option<String>,
    #[serde(alias = "toolName")]
    tool_name: String,
    #[serde(alias = "toolArgs")]
    tool_input: Value,
    #[serde(alias = "tool_result", alias = "toolResult")]
    tool_response: Value,
    tool_use_id: Option<String>,

    mcp_context: Value,

    workspace_roots: Option<Vec<PathBuf>>,
    #[serde(flatten)]
    others: Map<String, Value>,
}

impl Event {
    pub fn parse(hook_of: &'static Client, payload: &str) -> Result<Self> {
        let payload: Payload = serde_json::from_str(payload)
            .map_err(|error| Error::usage(format!("this is not a hook's payload: {error}")))?;
        let guest =
            CLIENTS.into_iter().find(|client| *hook_of == CLAUDE && payload.is_marked_by(client));
        let client = guest.unwrap_or(hook_of);
        let root =
            payload.workspace_roots.iter().flatten().find(|root| root.is_absolute()).cloned();

        let folder = payload.cwd.clone().filter(|cwd| cwd.is_absolute()).or(root.clone());
        Ok(Self {
            client,
            moment: payload.moment(client),
            tool: payload.tool(client),
            session: payload
                .session_id
                .clone()
                .or_else(|| filled(payload.others.get("conversation_id")?))
                .unwrap_or_default(),
            agent: payload.agent_id,
            is_resumed: payload.source == "resume",
            prompt: filled(&payload.prompt).unwrap_or_default(),
            last_message: payload.last_assistant_message.unwrap_or_default(),
            is_sent_back: payload.stop_hook_active == Some(true),
            name: payload.hook_event_name,
            folder: folder.or_else(|| std::env::current_dir().ok()).unwrap_or_default(),
            permission_mode: payload.permission_mode,
            input: unwrapped(payload.tool_input),
            response: unwrapped(payload.tool_response),
            call_id: payload.tool_use_id,
            project: (client.project)().or(root),
        })
    }

    pub fn context(&self) -> String {
        format!("{} {}", self.session, self.agent.as_deref().unwrap_or_default())
    }

    /// The files that its tool reads or changes, as the agent wrote their paths.
    pub fn files(&self) -> Vec<String> {
        let command = self.input["command"].as_str().or(self.input.as_str()).unwrap_or_default();
        let named =
            ["file_path", "notebook_path", "path"].iter().find_map(|key| filled(&self.input[key]));
        match &*self.tool {
            // Some agents read files only through the shell, as in `sed -n 1,80p src/a.rs`.
            "Bash" => {
                let words = command.split(|c: char| c.is_whitespace() || "'\";|&<>".contains(c));
                let files =
                    words.filter(|word| !word.is_empty() && self.folder.join(word).is_file());
                files.take(FILES).map(str::to_owned).collect()
            }
            "Read" | "Edit" | "MultiEdit" | "Write" | "NotebookEdit" => {
                named.into_iter().chain(patched_paths(command).map(str::to_owned)).collect()
            }
            _ => Vec::new(),
        }
    }

    /// What an edit puts into its file.
    pub fn written_text(&self) -> Option<&str> {
        let keys = ["new_string", "new_str", "content", "file_text", "new_source", "command"];
        let text = keys.iter().find_map(|key| self.input[key].as_str()).or(self.input.as_str());
        text.filter(|_| !["Read", "Bash"].contains(&&*self.tool))
    }

    /// Whether the project has a hook for this in the client's own settings.
    pub fn has_own_hook(&self, must_gate: bool) -> bool {
        self.project.as_ref().is_some_and(|root| self.client.has_hooks_in(root, must_gate))
    }
}

impl Payload {
    fn is_marked_by(&self, client: &Client) -> bool {
        client.marks.iter().any(|mark| self.others.get(*mark).is_some_and(|value| !value.is_null()))
    }

    fn moment(&self, client: &Client) -> Moment {
        match &*self.hook_event_name.to_lowercase() {
            "sessionstart" | "subagentstart" => Moment::Start,
            "precompact" | "precompress" => Moment::Compaction,
            "userpromptsubmit" | "beforeagent" | "beforesubmitprompt" => Moment::Prompt,
            "stop" | "afteragent" => Moment::Stop,
            "pretooluse" | "beforetool" => Moment::Before,
            "posttooluse" | "aftertool" => Moment::After,

            "" if !client.omits_event_names || !self.is_marked_by(client) => Moment::Unnamed,
            "" if self.tool_name.is_empty() => Moment::Start,
            "" if self.tool_response.is_null() => Moment::Before,
            "" => Moment::After,
            _ => Moment::Other,
        }
    }

    fn tool(&self, client: &Client) -> String {
        let served =
            self.mcp_context["server_name"].as_str().zip(self.mcp_context["tool_name"].as_str());
        // Clients borrow tools from each other.
        let known = CLIENTS
            .iter()
            .flat_map(|client| client.tools)
            .find(|(_, theirs)| theirs.contains(&&*self.tool_name));
        match (served, known) {
            (Some((server, tool)), _) => format!("mcp__{server}__{tool}"),
            (None, Some((name, _))) if *client != CLAUDE => (*name).to_owned(),
            _ => self.tool_name.clone(),
        }
    }
}
