//! What a hook has to say, whatever the client.

use serde_json::Value;

use super::event::Event;
use crate::agents::clients::{Permission, Response};
use crate::base::text;

/// Claude Code cuts a longer string short.
const TEXT_LIMIT: usize = 10_000;

#[derive(Default)]
pub struct Reply {
    /// With its reason, which the model sees only on a denial.
    pub permission: Option<(Permission, String)>,
    pub updated_input: Option<Value>,
    pub for_model: Vec<String>,
    pub for_person: Vec<String>,
    /// At a stop: why the agent should go on.
    pub send_back: Vec<String>,
}

impl Reply {
    pub fn deciding(permission: Permission, reason: String) -> Self {
        Self { permission: Some((permission, reason)), ..Self::default() }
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
    // Clients wrap a hook's text in a tag, which a record's words must not close.
    let text = text::inert(&lines.join("\n")).replace("</", "< /");
    (!text.is_empty()).then(|| text[..text.floor_char_boundary(TEXT_LIMIT)].into())
}
