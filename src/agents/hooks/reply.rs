//! A hook's reply, in a form that is the same for every client.

use serde_json::Value;

use super::event::Event;
use crate::agents::clients::{Permission, Response};
use crate::base::text;

/// Claude Code, Codex, Copilot and Cursor each cut a longer text short, or put it in a file.
const TEXT_LIMIT: usize = 10_000;

#[derive(Default)]
pub struct HookReply {
    /// The permission and its reason. The model sees the reason only on a denial.
    pub permission: Option<(Permission, String)>,
    pub updated_input: Option<Value>,
    pub for_model: Vec<String>,
    pub for_person: Vec<String>,
    /// At a stop: why the agent should go on.
    pub send_back: Vec<String>,
}

impl HookReply {
    pub fn deciding(permission: Permission, reason: String) -> Self {
        Self { permission: Some((permission, reason)), ..Self::default() }
    }

    /// The input of a call that starts a subagent, with the `for_model` text put before the subagent's task.
    pub fn before_prompt(&self, input: &Value) -> Option<Value> {
        let task = input["prompt"].as_str()?;
        let mut input = input.clone();
        input["prompt"] = format!("{}\n\nYour task:\n{task}", joined(&self.for_model)?).into();
        Some(input)
    }

    pub fn render(self, event: &Event) -> Option<Value> {
        let (permission, reason) = self.permission.unzip();
        (event.client.render)(Response {
            event: event.name.clone(),
            permission,
            reason: joined(reason.as_slice()),
            updated_input: self.updated_input,
            for_model: joined(&self.for_model),
            send_back: joined(&self.send_back),
            for_person: joined(&self.for_person),
        })
    }
}

fn joined(lines: &[String]) -> Option<String> {
    // Clients wrap a hook's text in a tag, so text from a record must not be able to close that tag.
    let text = text::inert(&lines.join("\n")).replace("</", "< /");
    (!text.is_empty()).then(|| text[..text.floor_char_boundary(TEXT_LIMIT)].into())
}
