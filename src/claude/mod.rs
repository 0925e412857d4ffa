//! Claude Code's hooks: one event in, and at most one reply out. Cursor runs these hooks too.

mod gating;
mod questions;
mod session;

use std::path::PathBuf;

use serde::Deserialize;
use serde_json::{Value, json};

use crate::error::{Error, Result, Warnings};
use crate::git::Attendance;
use crate::model;
use crate::ops::Oracle;
use crate::ops::gate::current_run;

/// The client cuts a longer string short.
const TEXT_LIMIT: usize = 10_000;

#[derive(Default, Deserialize)]
#[serde(default)]
struct Event {
    hook_event_name: String,
    session_id: Option<String>,
    cwd: Option<PathBuf>,
    permission_mode: Option<String>,
    tool_name: String,
    tool_input: Value,
    tool_response: Value,
    tool_use_id: Option<String>,
    cursor_version: Option<Value>,
    conversation_id: Option<Value>,
    workspace_roots: Option<Vec<PathBuf>>,
}

#[derive(Clone, Copy, PartialEq)]
enum Permission {
    Allow,
    Ask,
    Deny,
}

#[derive(Default)]
struct Reply {
    /// With its reason, which the model sees only on a denial.
    permission: Option<(Permission, String)>,
    updated_input: Option<Value>,
    for_model: Vec<String>,
    for_person: Vec<String>,
}

/// `None` is no opinion. Inside a run, the caller must turn an error into a denial.
pub fn respond(payload: &str, warnings: &Warnings) -> Result<Option<Value>> {
    let event: Event = serde_json::from_str(payload)
        .map_err(|error| Error::usage(format!("this is not a hook's payload: {error}")))?;
    let (run, is_question) = (current_run(), event.tool_name == "AskUserQuestion");
    let open = || {
        // Where the folder is gone, the one that the client started this in will do.
        let _ = std::env::set_current_dir(event.folder());
        Oracle::open(warnings, Attendance::Nobody)
    };
    let reply = match (&*event.hook_event_name.to_lowercase(), run) {
        ("pretooluse", Some(run)) if !is_question => gating::before(open(), &run, &event, warnings),
        ("posttooluse", Some(_)) if !is_question => gating::after(&open()?, &event)?,
        // An agent that is the oracle's own reader needs no advice from it.
        _ if model::is_reader() => return Ok(None),
        ("pretooluse", run) if is_question => questions::before(&open()?, run, &event)?,
        ("posttooluse", run) if is_question => questions::after(&open()?, run, &event, warnings),
        ("sessionstart", run) => session::start(&open()?, run.as_deref())?,
        ("", Some(_)) => return Err(Error::usage("the hook's payload names no event")),
        _ => return Ok(None),
    };
    Ok(if event.is_from_cursor() {
        reply.for_cursor()
    } else {
        reply.for_claude(&event.hook_event_name)
    })
}

impl Event {
    fn is_from_cursor(&self) -> bool {
        self.cursor_version.is_some() || self.conversation_id.is_some()
    }

    fn folder(&self) -> PathBuf {
        let named = self
            .cwd
            .iter()
            .chain(self.workspace_roots.iter().flatten())
            .find(|folder| folder.is_absolute());
        named.cloned().or_else(|| std::env::current_dir().ok()).unwrap_or_default()
    }
}

impl Reply {
    fn deciding(permission: Permission, reason: String) -> Self {
        Self { permission: Some((permission, reason)), ..Self::default() }
    }

    fn for_claude(self, event: &str) -> Option<Value> {
        let specific = object([
            (
                "permissionDecision",
                self.permission.as_ref().map(|(permission, _)| permission.word()),
            ),
            ("permissionDecisionReason", self.permission.and_then(|(_, reason)| joined(&[reason]))),
            ("updatedInput", self.updated_input),
            ("additionalContext", joined(&self.for_model)),
        ]);
        let named = specific.map(|mut specific| {
            specific["hookEventName"] = event.into();
            specific
        });
        object([("hookSpecificOutput", named), ("systemMessage", joined(&self.for_person))])
    }

    fn for_cursor(self) -> Option<Value> {
        let reason =
            self.permission.as_ref().and_then(|(_, reason)| joined(std::slice::from_ref(reason)));
        object([
            ("permission", self.permission.map(|(permission, _)| permission.word())),
            ("user_message", reason.clone()),
            ("agent_message", reason),
            ("additional_context", joined(&self.for_model)),
        ])
    }
}

impl Permission {
    fn word(self) -> Value {
        json!(match self {
            Self::Allow => "allow",
            Self::Ask => "ask",
            Self::Deny => "deny",
        })
    }
}

/// Of the fields that have a value. `None` if none has.
fn object<const N: usize>(fields: [(&str, Option<Value>); N]) -> Option<Value> {
    let present: serde_json::Map<_, _> =
        fields.into_iter().filter_map(|(key, value)| Some((key.to_owned(), value?))).collect();
    (!present.is_empty()).then(|| present.into())
}

fn joined(lines: &[String]) -> Option<Value> {
    let text = crate::text::inert(&lines.join("\n"));
    (!text.is_empty()).then(|| text[..text.floor_char_boundary(TEXT_LIMIT)].into())
}
