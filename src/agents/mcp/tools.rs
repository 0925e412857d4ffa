//! Each tool's arguments, result and annotations, and the operation that it calls.

use std::path::PathBuf;
use std::time::Duration;

use rmcp::model::{CallToolResult, ContentBlock, Tool, ToolAnnotations};
use schemars::JsonSchema;
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};
use serde_json::{Map, Value};

use crate::agents::clients::Client;
use crate::agents::offering::Offer;
use crate::asking::{self, Query, Shown, Waited};
use crate::base::git::Repo;
use crate::base::model::Model;
use crate::base::{Context, Error, Result, Warning, Warnings, limits, schema};
use crate::deciding::{self, Waiting};
use crate::gate::current_run;
use crate::knowledge::{Knowledge, Shortlist, Verdict};
use crate::reviews::{self, Input, Synthesis};
use crate::sharing::Action;
use crate::sharing::{self, SyncRequest, Synced};

/// Shorter than the one-minute timeout that some clients put on a call.
const USUAL_WAIT: Duration = Duration::from_secs(45);

const FETCH_PATIENCE: Duration = Duration::from_secs(10);

/// What a tool works with: the freshly opened repository (or the error from opening it), and the warnings.
pub struct Opened<'w> {
    pub knowledge: Result<Knowledge<'w>>,
    warnings: &'w Warnings,
}

pub struct ToolResult<T> {
    pub value: Result<T>,
    warnings: Vec<Warning>,
}

#[derive(Deserialize, JsonSchema)]
pub struct LookupArguments {
    /// One decision, in a sentence.
    question: String,
    /// The choices.
    #[serde(default, deserialize_with = "asking::one_or_many")]
    options: Vec<String>,
    /// Where you are working.
    #[serde(default, alias = "path", deserialize_with = "asking::one_or_many")]
    paths: Vec<String>,
}

#[derive(Deserialize, JsonSchema)]
pub struct AskArguments {
    #[serde(flatten)]
    pub query: Query,
    /// False keeps an INSUFFICIENT question from being put to the user at once.
    pub interactive: Option<bool>,
}

#[derive(Serialize)]
pub struct AskResult {
    #[serde(flatten)]
    pub verdict: Verdict,
    /// What the user replied just now. Follow it, even if it was not kept as a decision.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub reply: Option<String>,
}

impl AskResult {
    /// Drops the verdict's suggested next step if a person has already replied.
    pub fn new(verdict: Verdict, reply: Option<String>) -> Self {
        let next = verdict.next.clone().filter(|_| reply.is_none());
        Self { verdict: Verdict { next, ..verdict }, reply }
    }
}

#[derive(Deserialize, JsonSchema)]
pub struct ShowArguments {
    /// Such as `[[slug]]` or `adr/0004-dns`.
    #[serde(alias = "cite")]
    citation: String,
}

#[derive(Serialize)]
pub struct OpenSources {
    sources: Vec<Shown>,
}

#[derive(Deserialize, JsonSchema)]
pub struct NoArguments {}

#[derive(Serialize)]
pub struct Pending {
    pending: Vec<Waiting>,
}

#[derive(Deserialize, JsonSchema)]
pub struct WaitArguments {
    /// A question (`q-…`) or a call (`c-…`).
    #[serde(alias = "slug", alias = "queued")]
    name: Option<String>,
    /// In place of `name`: a run, until it parks or ends.
    run: Option<String>,
    /// Seconds; 45 by default.
    timeout: Option<f64>,
}

#[derive(Deserialize, JsonSchema)]
pub struct SynthesizeArguments {
    /// Each reviewer's envelope: an object, or its YAML or JSON text.
    #[serde(default)]
    #[schemars(extend("items" = {"anyOf": [{"type": "object"}, {"type": "string"}]}))]
    envelopes: Vec<Value>,
    /// The panel, if it is not metis, momus and redteam-security, -scope and -assumptions.
    #[serde(default, deserialize_with = "asking::one_or_many")]
    reviewers: Vec<String>,
    /// The folder to check evidence against.
    plan_dir: Option<PathBuf>,
    task: Option<String>,
    /// Each `<id>,<id>…`: findings of a first call that are one problem.
    #[serde(default, deserialize_with = "id_groups")]
    merge: Vec<String>,
    /// Each `<finding id>=<citation of a binding decision>`.
    #[serde(default, deserialize_with = "asking::one_or_many")]
    waive: Vec<String>,
    /// The ledger to record it in; by default the topic branch's.
    change: Option<String>,
    /// The `<reviewer>_envelope` keys of an input document.
    #[serde(flatten)]
    #[schemars(skip)]
    document: Map<String, Value>,
}

/// Accepts a group as a comma-separated string or as a list of ids, since models write both.
fn id_groups<'de, D: serde::Deserializer<'de>>(deserializer: D) -> Result<Vec<String>, D::Error> {
    #[derive(Deserialize)]
    #[serde(untagged)]
    enum Groups {
        One(String),
        Texts(Vec<String>),
        Lists(Vec<Vec<String>>),
    }
    Ok(match Option::deserialize(deserializer)? {
        None => Vec::new(),
        Some(Groups::One(group)) => vec![group],
        Some(Groups::Texts(groups)) => groups,
        Some(Groups::Lists(groups)) => groups.iter().map(|ids| ids.join(",")).collect(),
    })
}

pub fn all() -> Vec<Tool> {
    let repo = Repo::discover().ok();
    let has_model = Model::configured(|key| {
        repo.as_ref().map_or_else(|| Repo::global_config(key), |repo| repo.config(key))
    })
    .is_ok_and(|model| model.is_some());
    described(has_model)
}

fn described(has_model: bool) -> Vec<Tool> {
    let reads = || {
        ToolAnnotations::new().read_only(true).destructive(false).idempotent(true).open_world(false)
    };
    let adds = || {
        ToolAnnotations::new()
            .read_only(false)
            .destructive(false)
            .idempotent(false)
            .open_world(has_model)
    };
    vec![
        tool::<LookupArguments>("lookup", "Find the team's recorded passages on a question. Call this before asking the user. If none settles it, search the documents yourself. Cite one with `ask`, by citation or path.").annotate(reads()),
        tool::<AskArguments>("ask", "Get a cited ANSWER, or INSUFFICIENT and the question queued for a person. Give `cite` and `quote` to have your reading of a passage checked.").annotate(adds()),
        tool::<ShowArguments>("show", "Read the whole source behind a citation.").annotate(reads()),
        tool::<NoArguments>("pending", "List the questions and tool calls that wait for a person.").annotate(reads()),
        tool::<WaitArguments>("wait", "Wait for a person's reply or ruling, fetching the team's answers meanwhile. A timeout leaves it pending.").annotate(reads().open_world(true)),
        tool::<SynthesizeArguments>("synthesize", "Fold a plan's reviews into one verdict: SAFE, CAUTION, RISKY or BLOCK.").annotate(adds()),
        tool::<NoArguments>("sync", "Fetch the team's decisions, and deliver the queued questions.").annotate(adds().idempotent(true).open_world(true)),
        tool::<Offer>("offer", "When the user corrects you or answers in a way meant to last, offer their exact words as a team decision. Only they can keep it.").annotate(adds().open_world(false)),
    ]
}

/// Describes a tool. The result's schema is left out: it would use more of an agent's context than all the
/// rest.
fn tool<A: JsonSchema>(name: &'static str, description: &'static str) -> Tool {
    let mut input = schema::of_input::<A>();
    input.entry("properties").or_insert(Map::new().into());
    Tool::new(name, description, input)
}

/// Rejects unknown arguments, so that a misspelt `quote` or `paths` is not silently ignored.
pub fn check_arguments(name: &str, arguments: &Map<String, Value>) -> Result<()> {
    let Some(tool) = described(false).into_iter().find(|tool| tool.name == name) else {
        return Ok(());
    };
    let properties = tool.input_schema.get("properties").and_then(Value::as_object);
    let known: Vec<&str> = properties.into_iter().flatten().map(|(key, _)| key.as_str()).collect();
    let is_known = |key: &str| match (name, key) {
        ("lookup" | "ask" | "offer", "path") | ("ask", "recommend") | ("show", "cite") => true,
        ("wait", "slug" | "queued") => true,
        ("synthesize", key) if key.to_lowercase().ends_with("_envelope") => true,
        // Gemini CLI adds `wait_for_previous` to every tool's arguments, and passes it on to the server.
        _ => key == "wait_for_previous" || known.contains(&key),
    };
    match arguments.keys().find(|key| !is_known(key)) {
        Some(key) => Err(Error::usage(format!("{name} has no argument {key}")).hint(format!(
            "it takes {}",
            if known.is_empty() { "none".to_owned() } else { known.join(", ") }
        ))),
        None => Ok(()),
    }
}

impl<T: Send + 'static> ToolResult<T> {
    /// Runs `work` on a separate thread. The repository is reopened for each call, to see other processes'
    /// changes.
    pub async fn of<A: DeserializeOwned>(
        arguments: Value,
        work: impl FnOnce(&Opened, A) -> Result<T> + Send + 'static,
    ) -> Self {
        let task = tokio::task::spawn_blocking(move || {
            let warnings = Warnings::default();
            let arguments = serde_json::from_value(arguments).map_err(|error| {
                Error::usage(format!("the arguments do not fit the tool: {error}"))
            });
            let opened =
                Opened { knowledge: Knowledge::open_for_agent(&warnings), warnings: &warnings };
            Self {
                value: arguments.and_then(|arguments| work(&opened, arguments)),
                warnings: warnings.take(),
            }
        });
        task.await
            .context("finish the call")
            .unwrap_or_else(|error| Self { value: Err(error), warnings: Vec::new() })
    }
}

impl From<Error> for ToolResult<()> {
    fn from(error: Error) -> Self {
        Self { value: Err(error), warnings: Vec::new() }
    }
}

impl<T: Serialize> From<ToolResult<T>> for CallToolResult {
    fn from(ToolResult { value, warnings }: ToolResult<T>) -> Self {
        let block = |label: &str, message: String, hints: Vec<String>| {
            ContentBlock::text(format!("{label}: {}", [vec![message], hints].concat().join("; ")))
        };
        let mut result =
            match value.and_then(|value| serde_json::to_value(value).context("write the result")) {
                Ok(value) => Self::structured(value),
                Err(error) => Self::error(vec![block("error", error.message, error.hints)]),
            };
        result.content.extend(
            warnings.into_iter().map(|warning| block("warning", warning.message, warning.hints)),
        );
        result
    }
}

impl<'w> Opened<'w> {
    pub fn knowledge(&self) -> Result<&Knowledge<'w>> {
        self.knowledge.as_ref().map_err(Clone::clone)
    }

    fn change(&self, named: Option<String>) -> Option<String> {
        named.or_else(|| asking::current_change(&self.knowledge().ok()?.stores))
    }

    pub fn warn(&self, warning: Error) {
        self.warnings.add(warning);
    }
}

pub fn lookup(
    opened: &Opened,
    LookupArguments { question, options, paths }: LookupArguments,
    client: Option<&Client>,
) -> Result<Shortlist> {
    asking::lookup(
        opened.knowledge()?,
        &Query { question, options, paths, run: current_run(), ..Query::default() },
        client.map_or(|_| false, |client| client.loads),
    )
}

pub fn ask(opened: &Opened, AskArguments { query, .. }: AskArguments) -> Result<AskResult> {
    let query = Query {
        change: opened.change(query.change.clone()),
        run: query.run.clone().or_else(current_run),
        ..query
    };
    Ok(AskResult::new(asking::consult(&opened.knowledge, &query, opened.warnings)?.verdict, None))
}

pub fn show(opened: &Opened, ShowArguments { citation }: ShowArguments) -> Result<OpenSources> {
    Ok(OpenSources { sources: asking::show(opened.knowledge()?, &citation.as_str().into())? })
}

pub fn pending(opened: &Opened, _: NoArguments) -> Result<Pending> {
    Ok(Pending { pending: deciding::pending(&opened.knowledge()?.stores)? })
}

pub fn sync(opened: &Opened, _: NoArguments) -> Result<Synced> {
    let request = SyncRequest { patience: Some(USUAL_WAIT), ..SyncRequest::default() };
    sharing::sync(&opened.knowledge()?.stores, &request)
}

impl WaitArguments {
    pub fn patience(arguments: &Value) -> Duration {
        let timeout = Self::deserialize(arguments).ok().and_then(|arguments| arguments.timeout);
        timeout.map_or(USUAL_WAIT, |seconds| {
            Duration::try_from_secs_f64(seconds.max(0.0)).unwrap_or(Duration::MAX)
        })
    }
}

/// Checks once whether the wait is over. With `fetches` it fetches first, since a person may have replied on
/// the forge or in another clone.
pub fn look(
    opened: &Opened,
    WaitArguments { name, run, .. }: WaitArguments,
    fetches: bool,
) -> Result<Waited> {
    let stores = &opened.knowledge()?.stores;
    if fetches
        && stores.own.remote.is_some()
        && name.as_ref().is_some_and(|name| !name.starts_with("c-"))
    {
        let request = SyncRequest {
            action: Action::Receive,
            patience: Some(FETCH_PATIENCE),
            ..SyncRequest::default()
        };
        sharing::sync(stores, &request).err().into_iter().for_each(|error| opened.warn(error));
    }
    asking::wait_for(
        opened.knowledge()?,
        name.as_deref(),
        run.as_deref(),
        Some(Duration::ZERO),
        false,
    )
}

pub fn synthesize(opened: &Opened, arguments: SynthesizeArguments) -> Result<Synthesis> {
    let SynthesizeArguments {
        envelopes,
        reviewers,
        plan_dir,
        task,
        merge,
        waive,
        change,
        mut document,
    } = arguments;
    document.retain(|key, _| key.to_lowercase().ends_with("_envelope"));
    let listed =
        envelopes.into_iter().zip(1..).map(|(value, number)| (format!("envelope {number}"), value));
    let input = |(name, value): (String, Value)| {
        let text =
            value.as_str().map_or_else(|| format!("{value:#}"), |text| text.replace("\r\n", "\n"));
        limits::check_size(&name, &text, limits::FILE_BYTES as usize).map(|()| Input {
            name,
            text,
            is_incidental: false,
        })
    };
    let inputs = listed
        .chain((!document.is_empty()).then(|| ("the arguments".to_owned(), document.into())))
        .map(input)
        .collect::<Result<_>>()?;
    let request = reviews::SynthesisRequest {
        inputs,
        reviewers,
        plan_dir,
        task,
        merges: merge,
        waivers: waive,
        change: opened.change(change),
        ..Default::default()
    };
    reviews::synthesize(&request, &opened.knowledge, opened.warnings)
}
