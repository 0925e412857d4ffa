//! Puts an INSUFFICIENT question to the person, through the client's own form.

use rmcp::RoleServer;
use rmcp::model::{CallToolRequestParams, CallToolResponse, CallToolResult, ElicitRequestParams};
use rmcp::service::RequestContext;
use serde::Deserialize;
use serde_json::{Value, json};

use super::forms::{self, Forms, Sent};
use super::tools::{self, AskArguments, AskResult, Opened, ToolResult};
use crate::asking;
use crate::base::Error;
use crate::base::Result;
use crate::deciding::Terms;
use crate::deciding::{self, Capture, CaptureOutcome, Sorter};
use crate::gate::current_run;
use crate::knowledge::Verdict;
use crate::store::records::reply::{self, Refusal};

const FIELD: &str = "answer";
const KEEP_FIELD: &str = "record";

pub async fn ask(
    forms: &Forms<Verdict>,
    arguments: Value,
    request: &CallToolRequestParams,
    context: &RequestContext<RoleServer>,
) -> CallToolResponse {
    if let Some((verdict, reply)) = forms.returned(request) {
        return conclude(arguments, verdict, reply).await;
    }
    let outcome = ToolResult::of(arguments.clone(), tools::ask).await;
    // Show no form for a failed citation, which the agent should fix, or in a run, where nobody is present.
    let is_wanted =
        AskArguments::deserialize(&arguments).is_ok_and(|AskArguments { query, interactive }| {
            interactive != Some(false)
                && query.cite.is_none()
                && query.run.or_else(current_run).is_none()
        });
    let verdict =
        outcome.value.as_ref().ok().map(|result| result.verdict.clone()).filter(|verdict| {
            forms::are_supported(context) && is_wanted && verdict.queued.is_some()
        });
    let Some((form, verdict)) = verdict.and_then(|verdict| Some((form(&verdict)?, verdict))) else {
        return CallToolResult::from(outcome).into();
    };
    match forms.send(form, verdict, context).await {
        Sent::Answered(verdict, reply) => conclude(arguments, verdict, reply).await,
        Sent::Returned(response) => response,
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
    forms::form(&lines, schema)
}

async fn conclude(arguments: Value, verdict: Verdict, accepted: Option<Value>) -> CallToolResponse {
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
    let knowledge = opened.knowledge()?;
    let name = asked.queued.as_deref().unwrap_or_default();
    // Resolve option numbers against this caller's options: the queued question may have another caller's.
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
        CaptureOutcome::Discarded => asked.clone().demoted(format!(
            "the reply holds this once, and is not recorded: {}",
            captured.reason
        )),
        _ => asked.clone(),
    };
    Ok(AskResult::new(verdict, Some(captured.reply)))
}
