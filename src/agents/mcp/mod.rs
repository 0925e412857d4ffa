//! The MCP server, on stdio. It has no tool that lets an agent decide in a person's name.

mod elicitation;
mod forms;
mod offering;
mod stdio;
mod tools;

use std::time::{Duration, Instant};

use rmcp::model::{
    CallToolRequestParams, CallToolResponse, CallToolResult, Implementation, ListToolsResult,
    PaginatedRequestParams, ServerCapabilities, ServerConfig,
};
use rmcp::service::{RequestContext, ServerInitializeError};
use rmcp::{ErrorData, RoleServer, ServerHandler, ServiceExt};
use serde_json::Value;

use crate::agents::clients::CLIENTS;
use crate::agents::offering::Offered;
use crate::asking::Waited;
use crate::base::{Context, Result};
use crate::knowledge::Verdict;
use forms::Forms;
use tools::{ToolResult, WaitArguments};

const INSTRUCTIONS: &str = "\
The team's recorded decisions. Before you ask the user or choose a library, format or convention \
yourself, call `lookup` and read the passages. If one settles the question, call `ask` with `cite` \
and `quote`; if none does, call `ask` with your options and recommendation. Never guess at a decision.";
const POLL: Duration = Duration::from_millis(200);
const FETCH_INTERVAL: Duration = Duration::from_secs(3);

#[derive(Default)]
struct McpServer {
    questions: Forms<Verdict>,
    offers: Forms<Offered>,
}

/// Returns when the client closes stdin.
pub fn serve() -> Result<()> {
    let runtime = tokio::runtime::Builder::new_current_thread()
        .enable_time()
        .build()
        .context("start the server")?;
    let served = runtime.block_on(async {
        match McpServer::default().serve(stdio::Stdio::open()).await {
            Err(ServerInitializeError::ConnectionClosed(_)) => Ok(()),
            started => {
                started.context("greet the MCP client")?.waiting().await.map(drop).context("serve")
            }
        }
    });
    // Do not wait for tool calls that are still running.
    runtime.shutdown_background();
    served
}

impl ServerHandler for McpServer {
    fn get_info(&self) -> ServerConfig {
        ServerConfig::new(ServerCapabilities::builder().enable_tools().build())
            .with_server_info(Implementation::new(
                env!("CARGO_PKG_NAME"),
                env!("CARGO_PKG_VERSION"),
            ))
            .with_instructions(INSTRUCTIONS)
    }

    async fn list_tools(
        &self,
        _: Option<PaginatedRequestParams>,
        _: RequestContext<RoleServer>,
    ) -> Result<ListToolsResult, ErrorData> {
        Ok(ListToolsResult::with_all_items(tools::all()))
    }

    async fn call_tool(
        &self,
        request: CallToolRequestParams,
        context: RequestContext<RoleServer>,
    ) -> Result<CallToolResponse, ErrorData> {
        let arguments = request.arguments.clone().unwrap_or_default();
        if let Err(error) = tools::check_arguments(&request.name, &arguments) {
            return Ok(CallToolResult::from(ToolResult::from(error)).into());
        }
        let mut arguments = Value::Object(arguments);
        if request.name == "ask" && arguments["asker"].is_null() {
            let named = context.client_info().map(|client| client.name.clone());
            arguments["asker"] = named.unwrap_or_else(|| "an agent".to_owned()).into();
        }
        let name = context.client_info().map(|client| client.name.to_lowercase());
        let client = name.and_then(|name| CLIENTS.into_iter().find(|one| name.contains(one.name)));
        let result: CallToolResult = match &*request.name {
            "ask" => {
                return Ok(elicitation::ask(&self.questions, arguments, &request, &context).await);
            }
            "offer" => {
                return Ok(
                    offering::offer(&self.offers, arguments, client, &request, &context).await
                );
            }
            "wait" => wait(arguments, &context).await.into(),
            "lookup" => {
                let lookup =
                    move |opened: &tools::Opened, wanted| tools::lookup(opened, wanted, client);
                ToolResult::of(arguments, lookup).await.into()
            }
            "show" => ToolResult::of(arguments, tools::show).await.into(),
            "pending" => ToolResult::of(arguments, tools::pending).await.into(),
            "sync" => ToolResult::of(arguments, tools::sync).await.into(),
            "synthesize" => ToolResult::of(arguments, tools::synthesize).await.into(),
            other => {
                return Err(ErrorData::invalid_params(format!("there is no tool {other}"), None));
            }
        };
        Ok(result.into())
    }
}

/// Polls instead of blocking, so that a cancelled request stops promptly.
async fn wait(arguments: Value, context: &RequestContext<RoleServer>) -> ToolResult<Waited> {
    let start = Instant::now();
    let patience = WaitArguments::patience(&arguments);
    let mut next_fetch = start;
    loop {
        let fetches = next_fetch <= Instant::now();
        let outcome = ToolResult::of(arguments.clone(), move |opened, wanted| {
            tools::look(opened, wanted, fetches)
        })
        .await;
        if fetches {
            next_fetch = Instant::now() + FETCH_INTERVAL;
        }
        let is_waiting = outcome.value.as_ref().is_ok_and(|waited| !waited.is_over());
        if !is_waiting || start.elapsed() >= patience || context.ct.is_cancelled() {
            return outcome;
        }
        tokio::time::sleep(POLL).await;
    }
}
