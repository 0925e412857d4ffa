//! Puts an INSUFFICIENT question to the person, through the client's own form.
//!
//! Before 2026-07-28 the server sends a request of its own. Since then it returns the form, and the
//! client repeats the call with the reply.

use std::collections::HashMap;
use std::hash::{BuildHasher, RandomState};
use std::sync::{Mutex, MutexGuard, PoisonError};

use rmcp::RoleServer;
use rmcp::model::{
    CallToolRequestParams, CallToolResponse, CallToolResult, ElicitRequest, ElicitRequestParams,
    ElicitResult, ElicitationAction, InputRequest, InputRequiredResult,
};
use rmcp::service::RequestContext;
use serde::Deserialize;
use serde_json::{Value, json};

use super::tools::{self, AskArguments, AskResult, Opened, ToolResult};
use crate::asking;
use crate::base::Error;
use crate::base::Result;
use crate::deciding::Terms;
use crate::deciding::{self, Capture, Fate, Sorter};
use crate::gate::current_run;
use crate::knowledge::Verdict;
use crate::store::records::reply::{self, Refusal};

const FIELD: &str = "answer";
const KEEP_FIELD: &str = "record";

/// The verdicts whose forms are out, by a token that the client hands back. A reply to a form that
/// was never sent is nobody's.
#[derive(Default)]
pub struct Dialogs(Mutex<HashMap<String, Verdict>>);

impl Dialogs {
    pub async fn ask(
        &self,
        arguments: Value,
        request: &CallToolRequestParams,
        context: &RequestContext<RoleServer>,
    ) -> CallToolResponse {
        if let Some(verdict) =
            request.request_state.as_ref().and_then(|token| self.open().remove(token))
        {
            let response =
                request.input_responses.as_ref().and_then(|responses| responses.get(FIELD));
            return conclude(
                arguments,
                verdict,
                response.and_then(|response| serde_json::from_value(response.clone()).ok()),
            )
            .await;
        }
        let outcome = ToolResult::of(arguments.clone(), tools::ask).await;
        let has_forms = context
            .client_capabilities()
            .and_then(|client| client.elicitation)
            .is_some_and(|modes| modes.supports_form());
        // A reading that failed is the agent's to mend, and a run has nobody there.
        let is_wanted = AskArguments::deserialize(&arguments).is_ok_and(
            |AskArguments { query, interactive }| {
                interactive != Some(false)
                    && query.cite.is_none()
                    && query.run.or_else(current_run).is_none()
            },
        );
        let verdict = outcome
            .value
            .as_ref()
            .ok()
            .map(|result| result.verdict.clone())
            .filter(|verdict| has_forms && is_wanted && verdict.queued.is_some());
        let Some((form, verdict)) = verdict.and_then(|verdict| Some((form(&verdict)?, verdict)))
        else {
            return CallToolResult::from(outcome).into();
        };
        if context.protocol_version().is_none_or(|version| version.has_initialize()) {
            return conclude(arguments, verdict, context.peer.create_elicitation(form).await.ok())
                .await;
        }
        let token = format!("{:016x}", RandomState::new().hash_one(&verdict.queued));
        self.open().insert(token.clone(), verdict);
        let requests = [(FIELD.to_owned(), InputRequest::Elicitation(ElicitRequest::new(form)))];
        InputRequiredResult::new(Some(requests.into()), Some(token)).into()
    }

    fn open(&self) -> MutexGuard<'_, HashMap<String, Verdict>> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

fn form(verdict: &Verdict) -> Option<ElicitRequestParams> {
    let mut lines = vec![verdict.question.clone()?];
    for (option, number) in verdict.options.iter().zip(1..) {
        let mark = if verdict.recommendation.as_ref() == Some(option) {
            " (the agent recommends this)"
        } else {
            ""
        };
        lines.push(format!("{number}. {option}{mark}"));
    }
    lines.extend(
        verdict
            .conflicts
            .iter()
            .map(|side| format!("In conflict: {} says \"{}\"", side.citation, side.quote)),
    );
    lines.push("Your reply goes to the agent. It binds the team only if you also choose to record it; otherwise it stays beside the pending question as a suggestion, unless you add \"just this once\".".to_owned());
    let field = json!({"type": "string", "title": "Your answer", "description": "An option or its number, or your own words"});
    let keep =
        json!({"type": "boolean", "title": "Record it as the team's decision", "default": false});
    let schema = json!({"type": "object", "properties": {FIELD: field, KEEP_FIELD: keep}, "required": [FIELD]});
    serde_json::from_value(
        json!({"mode": "form", "message": lines.join("\n"), "requestedSchema": schema}),
    )
    .ok()
}

async fn conclude(
    arguments: Value,
    verdict: Verdict,
    response: Option<ElicitResult>,
) -> CallToolResponse {
    let accepted = response
        .filter(|response| response.action == ElicitationAction::Accept)
        .and_then(|response| response.content);
    let is_kept = accepted.as_ref().is_some_and(|content| content[KEEP_FIELD] == true);
    let reply = accepted
        .and_then(|content| content[FIELD].as_str().map(str::to_owned))
        .filter(|reply| !reply.trim().is_empty());
    let outcome = ToolResult::of(arguments, move |opened: &Opened, arguments: AskArguments| {
        let Some(reply) = reply else { return Ok(AskResult::new(verdict, None)) };
        Ok(capture(opened, &arguments, &verdict, &reply, is_kept).unwrap_or_else(|error| {
            opened.warn(error.so("the reply was not kept"));
            AskResult::new(verdict, Some(reply))
        }))
    });
    CallToolResult::from(outcome.await).into()
}

fn capture(
    opened: &Opened,
    AskArguments { query, .. }: &AskArguments,
    asked: &Verdict,
    reply: &str,
    is_kept: bool,
) -> Result<AskResult> {
    let (knowledge, name) = (opened.knowledge()?, asked.queued.as_deref().unwrap_or_default());
    // The form numbered this caller's options, and another's may have been queued.
    let reply = match reply::read(reply, &asked.options) {
        Ok(reply) => reply,
        Err(Refusal::Hedge) => {
            return Ok(AskResult::new(asked.clone(), Some(reply.to_owned())));
        }
        Err(why) => return Err(Error::refused(why.to_string())),
    };
    if is_kept {
        deciding::answer_with(knowledge, name, &reply, &Terms::default())?;
        let verdict = asking::ask(knowledge, &query.without_effects())?.verdict;
        return Ok(AskResult::new(verdict, Some(reply.in_full())));
    }
    let unsorted = Capture {
        reply: reply.in_full(),
        sorter: Sorter::Nobody,
        terms: Terms { is_literal: true, ..Terms::default() },
        ..Capture::default()
    };
    let captured = deciding::capture(knowledge, name, &unsorted)?;
    let verdict = match captured.outcome {
        Fate::Discarded => asked.clone().demoted(format!(
            "the reply holds this once, and is not recorded: {}",
            captured.reason
        )),
        _ => asked.clone(),
    };
    Ok(AskResult::new(verdict, Some(captured.reply)))
}
