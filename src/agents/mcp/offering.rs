//! The `offer` tool. If the client supports forms, the person can record their words as a decision at once.

use rmcp::RoleServer;
use rmcp::model::{CallToolRequestParams, CallToolResponse, CallToolResult, ElicitRequestParams};
use rmcp::service::RequestContext;
use serde::Serialize;
use serde_json::{Value, json};

use super::forms::{self, Forms, Sent};
use super::tools::{Opened, ToolResult};
use crate::agents::clients::Client;
use crate::agents::offering::{self, Offer, Offered};
use crate::base::text::abridge;
use crate::gate::current_run;
use crate::store::Citation;
use crate::store::records::Authority;

const KEEP_FIELD: &str = "record";
const MESSAGE_WIDTH: usize = 600;

#[derive(Serialize)]
struct OfferResult {
    #[serde(flatten)]
    offered: Offered,
    /// The new decision's citation. Null while the offer waits in `git oracle inbox`.
    recorded: Option<Citation>,
}

pub async fn offer(
    forms: &Forms<Offered>,
    arguments: Value,
    client: Option<&'static Client>,
    request: &CallToolRequestParams,
    context: &RequestContext<RoleServer>,
) -> CallToolResponse {
    if let Some((offered, reply)) = forms.returned(request) {
        return conclude(offered, reply).await;
    }
    let work =
        move |opened: &Opened, offer: Offer| offering::offer(opened.knowledge()?, &offer, client);
    let outcome = ToolResult::of(arguments, work).await;
    let Ok(offered) = outcome.value.clone() else { return CallToolResult::from(outcome).into() };
    match form(&offered).filter(|_| forms::are_supported(context) && current_run().is_none()) {
        None => conclude(offered, None).await,
        Some(form) => match forms.send(form, offered, context).await {
            Sent::Answered(offered, reply) => conclude(offered, reply).await,
            Sent::Returned(response) => response,
        },
    }
}

fn form(
    Offered { question, words, applies_to, verified, suggestion, .. }: &Offered,
) -> Option<ElicitRequestParams> {
    let mut lines = vec![
        "Record this as the team's decision?".to_owned(),
        format!("Question, in the agent's words: {question}"),
        format!(
            "{}: \"{words}\"",
            if *verified { "You said" } else { "The agent says that you said" }
        ),
    ];
    let whole = suggestion.message.iter().filter(|whole| *whole != words);
    lines.extend(whole.map(|whole| format!("In the message: {}", abridge(whole, MESSAGE_WIDTH))));
    lines
        .extend((!applies_to.is_empty()).then(|| format!("Applies to: {}", applies_to.join(", "))));
    lines.push("If you do not, it waits in `git oracle inbox`, and binds nobody.".to_owned());
    let keep =
        json!({"type": "boolean", "title": "Record it as the team's decision", "default": false});
    forms::form(&lines, json!({"type": "object", "properties": {KEEP_FIELD: keep}}))
}

async fn conclude(offered: Offered, reply: Option<Value>) -> CallToolResponse {
    let outcome = ToolResult::of(Value::Null, move |opened: &Opened, ()| {
        let mut recorded = None;
        if reply.is_some_and(|reply| reply[KEEP_FIELD] == true) {
            let knowledge = opened.knowledge()?;
            match offered.suggestion.keep(knowledge, Authority::Binding, false) {
                Ok(written) => {
                    offered.suggestion.forget(knowledge.stores.repo())?;
                    recorded = Some(written.citation);
                }
                Err(error) => opened.warn(error.so("it waits in `git oracle inbox`")),
            }
        }
        Ok(OfferResult { offered, recorded })
    });
    CallToolResult::from(outcome.await).into()
}
