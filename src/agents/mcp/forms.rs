//! Shows a form to the person through the client (MCP elicitation).
//!
//! In protocol versions before 2026-07-28, the server sends a request of its own. From that version on, the
//! server returns the form, and the client repeats the call with the reply.

use std::collections::HashMap;
use std::hash::{BuildHasher, RandomState};
use std::sync::{Mutex, MutexGuard, PoisonError};

use rmcp::RoleServer;
use rmcp::model::{
    CallToolRequestParams, CallToolResponse, ElicitRequest, ElicitRequestParams, ElicitResult,
    ElicitationAction, InputRequest, InputRequiredResult,
};
use rmcp::service::RequestContext;
use serde_json::{Value, json};

const KEY: &str = "answer";

/// The subject of each form that awaits a reply, keyed by a token that the client sends back. A reply with an
/// unknown token is ignored.
pub struct Forms<T>(Mutex<HashMap<String, T>>);

pub enum Sent<T> {
    /// The form's subject, and the form's fields if the person accepted it.
    Answered(T, Option<Value>),
    /// The response that carries the form. The client will repeat the call with the reply.
    Returned(CallToolResponse),
}

impl<T> Default for Forms<T> {
    fn default() -> Self {
        Self(Mutex::default())
    }
}

impl<T> Forms<T> {
    pub async fn send(
        &self,
        form: ElicitRequestParams,
        subject: T,
        context: &RequestContext<RoleServer>,
    ) -> Sent<T> {
        if context.protocol_version().is_none_or(|version| version.has_initialize()) {
            return Sent::Answered(
                subject,
                accepted(context.peer.create_elicitation(form).await.ok()),
            );
        }
        let token = format!("{:016x}", RandomState::new().hash_one(KEY));
        self.open().insert(token.clone(), subject);
        let requests = [(KEY.to_owned(), InputRequest::Elicitation(ElicitRequest::new(form)))];
        Sent::Returned(InputRequiredResult::new(Some(requests.into()), Some(token)).into())
    }

    /// The form's subject and fields, if `request` is the repeated call that brings a form's reply.
    pub fn returned(&self, request: &CallToolRequestParams) -> Option<(T, Option<Value>)> {
        let subject = self.open().remove(request.request_state.as_ref()?)?;
        let response = request.input_responses.as_ref().and_then(|responses| responses.get(KEY));
        Some((subject, accepted(response.and_then(|one| serde_json::from_value(one.clone()).ok()))))
    }

    fn open(&self) -> MutexGuard<'_, HashMap<String, T>> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

pub fn are_supported(context: &RequestContext<RoleServer>) -> bool {
    let modes = context.client_capabilities().and_then(|client| client.elicitation);
    modes.is_some_and(|modes| modes.supports_form())
}

pub fn form(lines: &[String], schema: Value) -> Option<ElicitRequestParams> {
    serde_json::from_value(
        json!({"mode": "form", "message": lines.join("\n"), "requestedSchema": schema}),
    )
    .ok()
}

fn accepted(response: Option<ElicitResult>) -> Option<Value> {
    response.filter(|response| response.action == ElicitationAction::Accept)?.content
}
