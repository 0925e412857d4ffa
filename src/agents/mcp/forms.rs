//! Puts a form to the person, through the client.
//!
//! Before 2026-07-28 the server sends a request of its own. Since then it returns the form, and the
//! client repeats the call with the reply.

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

/// What each form that is out is about, by a token that the client hands back. A reply to a form that
/// was never sent is nobody's.
pub struct Forms<T>(Mutex<HashMap<String, T>>);

pub enum Sent<T> {
    /// With the fields, if the person accepted the form.
    Answered(T, Option<Value>),
    /// The client is to repeat the call.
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

    /// If this call is the repeat that brings a form's reply.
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
