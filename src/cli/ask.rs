//! The `ask` and `check-verdict` commands.

use std::io::{self, BufRead, Read};

use clap::Args;
use serde::Serialize;
use serde_json::json;

use super::console::{Console, Exit, field, read_text};
use super::flags::WriteFlags;
use super::rights::Only;
use super::{dialog, synced, verdict_text};
use crate::agents::clients::calling_client;
use crate::asking::{self, Consulted, Query};
use crate::base::{Context, Error, Result, limits, text};
use crate::gate::RUN_VARIABLE;
use crate::knowledge::{Knowledge, Verdict};

#[derive(Args)]
pub struct AskArgs {
    /// The question: one thing to decide, in a sentence
    #[arg(required_unless_present = "batch")]
    question: Option<String>,
    #[command(flatten)]
    frame: QuestionFlags,
    /// The option that you recommend
    #[arg(short, long, value_name = "OPTION", allow_hyphen_values = true)]
    recommend: Option<String>,
    /// Why the question matters, for someone who knows nothing of your task
    #[arg(long, value_name = "TEXT", allow_hyphen_values = true)]
    context: Option<String>,
    /// Who should answer: @user, @group/team or an email address (repeatable) [default: from CODEOWNERS]
    #[arg(long, value_name = "OWNER")]
    to: Vec<String>,
    /// A word to list the decision under, such as `logging`
    #[arg(long)]
    topic: Option<String>,
    /// Propose that the answer apply only to paths that match this glob (repeatable)
    #[arg(long, value_name = "GLOB")]
    applies_to: Vec<String>,
    /// The name to give the question if it is queued
    #[arg(long)]
    slug: Option<String>,
    /// Who is asking [default: the agent that runs this, or else your git name]
    #[arg(long, value_name = "NAME")]
    asker: Option<String>,
    /// Record the question and its verdict in this change's ledger
    #[arg(long, value_name = "NAME")]
    change: Option<String>,
    /// Do not queue the question
    #[arg(long)]
    no_queue: bool,
    /// Exit 1 unless the verdict is a binding ANSWER
    #[arg(long)]
    exit_code: bool,
    /// Explain why each closely matching passage does or does not settle the question
    #[arg(long)]
    explain: bool,
    /// Read questions from stdin and write verdicts, as JSON Lines
    #[arg(long, conflicts_with_all = ["question", "options", "recommend", "slug", "cite", "interactive"])]
    batch: bool,
    /// If there is no binding answer, answer the question yourself in a dialog
    #[arg(short, long, conflicts_with = "no_queue", add = Only::PersonAtTerminal)]
    interactive: bool,
    #[command(flatten)]
    write: WriteFlags,
    /// A source from `lookup` that settles the question
    #[arg(long, value_name = "CITATION", requires = "quote", help_heading = "Your own reading")]
    cite: Option<String>,
    /// The exact words of that source that settle the question
    #[arg(
        long,
        value_name = "TEXT",
        requires = "cite",
        allow_hyphen_values = true,
        help_heading = "Your own reading"
    )]
    quote: Option<String>,
    /// The option that the quote supports
    #[arg(
        long,
        value_name = "OPTION",
        requires = "cite",
        allow_hyphen_values = true,
        help_heading = "Your own reading"
    )]
    choice: Option<String>,
}

#[derive(Args)]
pub struct QuestionFlags {
    /// A possible answer (repeatable)
    #[arg(short = 'o', long = "option", value_name = "TEXT", allow_hyphen_values = true)]
    options: Vec<String>,
    /// A path that you are working on (repeatable)
    #[arg(long = "path", value_name = "PATH")]
    paths: Vec<String>,
    /// The unattended run that is asking; the run's intent may answer the question
    #[arg(long, value_name = "ID", env = RUN_VARIABLE, hide_env_values = true)]
    run: Option<String>,
}

#[derive(Args)]
#[command(
    after_help = "The verdict may be text or JSON. Exits 1 if it is demoted to INSUFFICIENT."
)]
pub struct CheckVerdictArgs {
    /// The question that the verdict answers, since the text of an ANSWER does not include it
    #[arg(long)]
    question: Option<String>,
    #[command(flatten)]
    frame: QuestionFlags,
}

/// A verdict, with the fields that `--explain` and `--interactive` add.
#[derive(Serialize, schemars::JsonSchema)]
pub struct Reported<'v> {
    #[serde(flatten)]
    verdict: &'v Verdict,
    #[serde(skip_serializing_if = "Option::is_none")]
    explanation: Option<&'v [String]>,
    #[serde(skip_serializing_if = "Option::is_none")]
    reply: Option<String>,
}

impl QuestionFlags {
    pub fn query(&self, question: Option<&str>) -> Query {
        let options = self.options.clone();
        let paths = self.paths.clone();
        Query {
            question: question.unwrap_or_default().to_owned(),
            options,
            paths,
            run: self.run.clone(),
            ..Query::default()
        }
    }
}

impl AskArgs {
    /// Runs `ask --sync`. The syncs never prompt, and the verdict is printed even if they fail.
    pub fn run_synced(&self, console: &Console) -> Result<Exit> {
        synced::receive(console, true);
        self.run(console)
    }

    fn deliver(&self, console: &Console) {
        if self.write.sync
            && let Err(error) = synced::deliver(console, true)
        {
            console.warnings.add(error);
        }
    }

    pub fn run(&self, console: &Console) -> Result<Exit> {
        let knowledge = console.knowledge();
        if self.batch {
            return self.run_batch(console, &knowledge).inspect(|_| self.deliver(console));
        }
        let query = self.with_flags(Query {
            recommendation: self.recommend.clone(),
            slug: self.slug.clone(),
            cite: self.cite.clone(),
            quote: self.quote.clone(),
            choice: self.choice.clone(),
            ..self.frame.query(self.question.as_deref())
        });
        let mut consulted = asking::consult(&knowledge, &query, &console.warnings)?;
        let mut reply = None;
        if self.interactive && !consulted.verdict.is_binding() {
            reply = dialog::put_to_person(
                console,
                knowledge.as_ref().ok(),
                &query,
                &mut consulted.verdict,
            )?;
        }
        self.deliver(console);
        if self.write.sync
            && let Ok(knowledge) = console.knowledge()
        {
            asking::deliver(&knowledge.stores, &mut consulted.verdict);
        }
        let verdict = &consulted.verdict;
        console.emit(&self.reported(&consulted, reply), |reported| {
            verdict_text::render(verdict)
                .into_iter()
                .chain(field("Reply", reported.reply.as_ref()))
                .collect()
        })?;
        if !console.is_json {
            self.remark(console, &consulted);
        }
        Ok(self.exit(verdict))
    }

    /// Prints one result for each input line, so that a malformed line does not affect the others.
    fn run_batch(&self, console: &Console, knowledge: &Result<Knowledge>) -> Result<Exit> {
        let mut exit = Exit::Yes;
        let mut stdin = io::stdin().lock();
        for number in 1.. {
            let Some(line) = next_line(&mut stdin).context("read stdin")? else { break };
            let query = line.and_then(|line| parse_query(&line)).transpose();
            let Some(query) = query else { continue };
            match query.and_then(|query| {
                asking::consult(knowledge, &self.with_flags(query), &console.warnings)
            }) {
                Ok(consulted) => {
                    console.json_line(&self.reported(&consulted, None))?;
                    exit = exit.max(self.exit(&consulted.verdict));
                }
                Err(error) => {
                    console.json_line(&json!({"error": error.message, "line": number}))?;
                    console.error(&error.so(format_args!("line {number}")));
                    exit = Exit::Usage;
                }
            }
        }
        Ok(exit)
    }

    fn with_flags(&self, query: Query) -> Query {
        Query {
            paths: if query.paths.is_empty() { self.frame.paths.clone() } else { query.paths },
            context: query.context.or_else(|| self.context.clone()),
            to: if query.to.is_empty() { self.to.clone() } else { query.to },
            topic: query.topic.or_else(|| self.topic.clone()),
            applies_to: if query.applies_to.is_empty() {
                self.applies_to.clone()
            } else {
                query.applies_to
            },
            asker: query
                .asker
                .or_else(|| self.asker.clone())
                .or_else(|| Some(calling_client()?.title.to_owned())),
            change: query.change.or_else(|| self.change.clone()),
            run: query.run.or_else(|| self.frame.run.clone()),
            no_queue: query.no_queue || self.no_queue,
            explains: self.explain,
            reason: query.reason.or_else(|| self.write.reason.clone()),
            ..query
        }
    }

    fn reported<'v>(&self, consulted: &'v Consulted, reply: Option<String>) -> Reported<'v> {
        Reported {
            verdict: &consulted.verdict,
            explanation: self.explain.then_some(&consulted.explanation),
            reply,
        }
    }

    /// The verdict's format on stdout is fixed, so explanations and hints go to stderr.
    fn remark(&self, console: &Console, Consulted { verdict, explanation, .. }: &Consulted) {
        if self.explain {
            explanation.iter().for_each(|line| console.note(&text::one_line(line)));
        }
        let is_notable = self.explain
            || self.cite.is_some()
            || verdict.is_answer()
            || !verdict.conflicts.is_empty();
        if let Some(line) = field("note", verdict.reason.as_ref().filter(|_| is_notable)) {
            console.note(&line);
        }
        field("unchecked", verdict.unchecked.as_ref()).iter().for_each(|line| console.note(line));
        if let Some(line) = field("hint", verdict.next.as_ref().filter(|_| !self.interactive)) {
            console.note(&line);
        }
        if let Some(name) = verdict.queued.as_ref().filter(|_| !self.interactive) {
            console.suggest(&format!(
                "settle it in `git oracle inbox`, or wait with `git oracle wait {name}`"
            ));
        }
    }

    fn exit(&self, verdict: &Verdict) -> Exit {
        if self.exit_code && !verdict.is_binding() { Exit::No } else { Exit::Yes }
    }
}

/// A line that is too long becomes an error, and the rest of it is skipped without being held in memory.
fn next_line(input: &mut impl BufRead) -> io::Result<Option<Result<Vec<u8>>>> {
    let mut line = Vec::new();
    if input.take(limits::FILE_BYTES).read_until(b'\n', &mut line)? == 0 {
        return Ok(None);
    }
    if line.len() as u64 == limits::FILE_BYTES && !line.ends_with(b"\n") {
        input.skip_until(b'\n')?;
        return Ok(Some(Err(limits::too_long("the line"))));
    }
    Ok(Some(Ok(line)))
}

/// `None` for a blank line.
fn parse_query(line: &[u8]) -> Result<Option<Query>> {
    let malformed = |problem: String| {
        Error::usage(problem)
            .hint(r#"write one object a line, in UTF-8: {"question": "…", "options": ["…"]}"#)
    };
    let line = text::decode(line).map_err(malformed)?;
    match line.trim() {
        "" => Ok(None),
        line if line.starts_with('{') => {
            serde_json::from_str(line).map_err(|error| malformed(error.to_string()))
        }
        _ => Err(malformed("it is not a JSON object".to_owned())),
    }
}

impl CheckVerdictArgs {
    pub fn run(&self, console: &Console) -> Result<Exit> {
        let input = read_text(io::stdin(), "the verdict")?;
        let is_json = input.trim_start().starts_with('{');
        let claimed = if is_json { parse_json(&input)? } else { verdict_text::parse(&input)? };
        let was_answer = claimed.is_answer();
        let verdict = asking::check_verdict(
            &console.knowledge()?,
            claimed,
            &self.frame.query(self.question.as_deref()),
        )?;
        if is_json {
            console.json_line(&verdict)?;
        } else {
            console.emit(&verdict, verdict_text::render)?;
        }
        let demotion = verdict.reason.as_ref().filter(|_| was_answer && !verdict.is_answer());
        let Some(line) = field("demoted", demotion) else { return Ok(Exit::Yes) };
        console.note(&line);
        Ok(Exit::No)
    }
}

fn parse_json(input: &str) -> Result<Verdict> {
    let malformed = |problem: String| {
        Error::usage(format!("this is not a verdict: {problem}"))
            .hint("pipe in one object as `git oracle ask --json` prints it")
    };
    let value: serde_json::Value =
        serde_json::from_str(input).map_err(|error| malformed(error.to_string()))?;
    if value.get("verdict").is_none() {
        return Err(malformed("it has no `verdict`".to_owned()));
    }
    serde_json::from_value(value).map_err(|error| malformed(error.to_string()))
}
