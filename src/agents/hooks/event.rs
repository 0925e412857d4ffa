//! Parses every client's hook payload into one `Event` type, which uses Claude Code's names for tools.

use std::path::PathBuf;

use serde::Deserialize;
use serde_json::Value;

use crate::agents::clients::Client;
use crate::agents::clients::{CLAUDE, CLIENTS, filled, unwrapped};
use crate::base::{Error, Result};
use crate::gate::patched_paths;

/// The most files to take from one shell command.
const FILES: usize = 8;

#[derive(Clone)]
pub struct Event {
    pub client: &'static Client,
    /// The client's own name for the event.
    pub name: String,
    pub moment: Moment,
    pub session: String,
    pub turn: String,
    pub transcript: Option<PathBuf>,
    /// The subagent that the event belongs to, if any. A subagent has a context of its own.
    pub agent: Option<String>,
    /// At a start: whether the agent is resuming an earlier context.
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
    /// The folder that has the client's project settings. The agent may since have left that folder.
    pub project: Option<PathBuf>,
}

#[derive(Clone, Copy, PartialEq)]
pub enum Moment {
    /// A session or a subagent starts. Some clients also send this event after a compaction.
    Start,
    /// The context is about to be compacted, and no `Start` event will follow.
    Compaction,
    Prompt,
    Before,
    After,
    /// The agent has written a message, which the `Stop` event will not include.
    Message,
    Stop,
    Unnamed,
    Other,
}

#[derive(Default, Deserialize)]
#[serde(default)]
struct Payload {
    hook_event_name: String,
    session_id: Option<String>,
    turn_id: Value,
    transcript_path: Value,
    agent_id: Option<String>,
    source: Value,
    prompt: Value,
    last_assistant_message: Option<String>,
    stop_hook_active: Option<bool>,
    cwd: Option<PathBuf>,
    permission_mode: Option<String>,
    tool_name: String,
    tool_input: Value,
    tool_response: Value,
    tool_use_id: Option<String>,
    mcp_context: Value,
    workspace_roots: Option<Vec<PathBuf>>,
}

impl Event {
    pub fn parse(hook_of: &'static Client, payload: &str) -> Result<Self> {
        let malformed = |error| Error::usage(format!("this is not a hook's payload: {error}"));
        let mut payload = Value::Object(serde_json::from_str(payload).map_err(malformed)?);
        let is_marked = |client: &&Client| client.marks.iter().any(|mark| !payload[mark].is_null());
        let guest = CLIENTS.into_iter().find(is_marked).filter(|_| *hook_of == CLAUDE);
        let client = guest.unwrap_or(hook_of);
        (client.adapt)(&mut payload);
        let payload: Payload = serde_json::from_value(payload).map_err(malformed)?;
        let root =
            payload.workspace_roots.iter().flatten().find(|root| root.is_absolute()).cloned();

        let folder = payload.cwd.clone().filter(|cwd| cwd.is_absolute()).or(root.clone());
        Ok(Self {
            client,
            moment: payload.moment(),
            tool: payload.tool(client),
            session: payload.session_id.unwrap_or_default(),
            turn: filled(&payload.turn_id).unwrap_or_default(),
            transcript: filled(&payload.transcript_path).map(PathBuf::from),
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

    /// The id of the agent's context. For a subagent this is its own id without the session's, since
    /// Copilot's events disagree about a subagent's session.
    pub fn context(&self) -> &str {
        self.agent.as_deref().unwrap_or(&self.session)
    }

    /// Whether the event's tool starts a subagent, in a client that has no event for a subagent's start.
    pub fn is_delegation(&self) -> bool {
        self.client.subagent_tool == Some(&self.tool)
    }

    /// The files that the event's tool reads or changes.
    pub fn files(&self) -> Vec<PathBuf> {
        let texts = [&self.input["command"], &self.input["input"], &self.input];
        let command = texts.into_iter().find_map(Value::as_str).unwrap_or_default();
        let named =
            ["file_path", "notebook_path", "path"].iter().find_map(|key| filled(&self.input[key]));
        match &*self.tool {
            "Bash" | "Shell" => self.files_named_in(command),
            "Read" | "Edit" | "MultiEdit" | "Write" | "NotebookEdit" => {
                let paths = named.as_deref().into_iter().chain(patched_paths(command));
                paths.map(|path| self.folder.join(path)).collect()
            }
            _ => Vec::new(),
        }
    }

    /// Some agents read files only through the shell, as in `cd src && sed -n 1,80p a.rs`.
    fn files_named_in(&self, command: &str) -> Vec<PathBuf> {
        let is_separator = |c: char| c.is_whitespace() || "'\";|&<>()".contains(c);
        let mut words = command.split(is_separator).filter(|word| !word.is_empty());
        let mut folder = self.folder.clone();
        let mut files = Vec::new();
        while let Some(word) = words.next().filter(|_| files.len() < FILES) {
            if word == "cd" {
                // The client may report the folder as it is after the command.
                let entered = words.next().map(|name| folder.join(name));
                folder = entered.filter(|entered| entered.is_dir()).unwrap_or(folder);
            } else {
                files.extend(Some(folder.join(word)).filter(|file| file.is_file()));
            }
        }
        files
    }

    /// What an edit puts into its file.
    pub fn written_text(&self) -> Option<&str> {
        let keys =
            ["new_string", "new_str", "content", "file_text", "new_source", "command", "input"];
        let text = keys.iter().find_map(|key| self.input[key].as_str()).or(self.input.as_str());
        text.filter(|_| !["Read", "Bash", "Shell"].contains(&&*self.tool))
    }

    /// Whether the project's settings for `client` have our hook for this event or, with `must_gate`, a hook
    /// that gates tool calls.
    pub fn has_hook_of(&self, client: &Client, must_gate: bool) -> bool {
        self.project.as_ref().is_some_and(|root| match must_gate {
            true => client.has_hooks_in(root, true),
            false => client.has_hook_for(root, &self.name),
        })
    }
}

impl Payload {
    fn moment(&self) -> Moment {
        match &*self.hook_event_name.to_lowercase() {
            "sessionstart" | "subagentstart" => Moment::Start,
            "precompact" => Moment::Compaction,
            "userpromptsubmit" | "beforeagent" | "beforesubmitprompt" => Moment::Prompt,
            "pretooluse" | "beforetool" => Moment::Before,
            "posttooluse" | "aftertool" => Moment::After,
            "afteragentresponse" => Moment::Message,
            // A subagent's question goes to the agent that started it.
            "stop" | "afteragent" if self.agent_id.is_none() => Moment::Stop,
            "" => Moment::Unnamed,
            _ => Moment::Other,
        }
    }

    fn tool(&self, client: &Client) -> String {
        let served =
            self.mcp_context["server_name"].as_str().zip(self.mcp_context["tool_name"].as_str());
        // Search every client's tool names, since clients borrow tools from each other.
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
