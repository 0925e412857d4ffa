//! The `run` command: starts an unattended run, wraps a command in a run, and reports on runs.

use std::ffi::OsString;
use std::io::{self, IsTerminal};
use std::process::Command;

use clap::{Args, Subcommand};

use super::console::{Console, Exit, field};
use super::gate::{decider_name, evidence_line};
use super::rights::OpenToAgents;
use crate::agents::{self};
use crate::base::text::{self, count};
use crate::base::{Error, Result};
use crate::gate::policy::RulingVerdict;
use crate::gate::{self, Ask, NewRun, RUN_VARIABLE, RunReport, RunState};
use crate::gate::{RunSession, SESSION_VARIABLE};

#[derive(Subcommand)]
pub enum RunArgs {
    /// Start a run, and print its id
    #[command(mut_arg("intent", |arg| arg.required(true)))]
    Start(RunFlags),
    /// Run a command inside a run, then report the rulings and what waits for a person
    #[command(
        after_help = "Exits as the command did, or with 3 if that was 0 and the run is parked."
    )]
    Exec {
        #[command(flatten)]
        outset: RunFlags,
        /// Resume this run with the current gate.toml and any extra --scope; its budgets are not reset
        #[arg(
            long,
            alias = "run",
            value_name = "ID",
            required_unless_present = "intent",
            conflicts_with = "intent"
        )]
        resume: Option<String>,
        /// The command to run, with GIT_ORACLE_RUN set to the run's id
        #[arg(last = true, required = true)]
        command: Vec<OsString>,
    },
    /// List the runs, newest first
    #[command(add = OpenToAgents)]
    List,
    /// Show a run's rulings, its budgets and what it waits for
    #[command(add = OpenToAgents)]
    Show(Which),
    /// Update a run to the current gate.toml, switch its envelope, or add to its scope
    Widen {
        #[command(flatten)]
        which: Which,
        /// Switch to this envelope, a named set of rules for tool calls in gate.toml
        #[arg(long, value_name = "NAME")]
        envelope: Option<String>,
        /// Additional paths where the oracle may approve writes (repeatable)
        #[arg(long, value_name = "GLOB")]
        scope: Vec<String>,
    },
    /// End a run; its questions and calls that wait for a person stay pending
    End(Which),
}

#[derive(Args)]
pub struct RunFlags {
    /// What the run is for; the more this text decides, the fewer questions need a person
    #[arg(long, value_name = "TEXT", allow_hyphen_values = true)]
    intent: Option<String>,
    /// The run's envelope, a named set of rules for tool calls in gate.toml [default: default]
    #[arg(long, value_name = "NAME")]
    envelope: Option<String>,
    /// Paths where the oracle may approve writes (repeatable)
    #[arg(long, value_name = "GLOB")]
    scope: Vec<String>,
}

#[derive(Args)]
pub struct Which {
    /// The run's id
    #[arg(env = RUN_VARIABLE, hide_env_values = true)]
    id: String,
}

impl RunFlags {
    fn new_run(&self) -> NewRun {
        NewRun {
            intent: self.intent.clone().unwrap_or_default(),
            envelope: self.envelope.clone(),
            scope: self.scope.clone(),
        }
    }
}

impl RunArgs {
    pub fn run(&self, console: &Console) -> Result<Exit> {
        let stores = console.stores()?;
        match self {
            Self::Start(outset) => console
                .emit(&gate::start_run(&stores, &outset.new_run())?, |run| vec![run.id.clone()]),
            Self::Exec { outset, resume, command } => {
                let run = resume.as_ref().map_or_else(
                    || gate::start_run(&stores, &outset.new_run()),
                    |id| {
                        gate::widen_run(
                            &stores,
                            id,
                            outset.envelope.as_deref(),
                            &outset.scope,
                            console.commands,
                        )
                        .and_then(|_| gate::resume_run(&stores, id))
                    },
                )?;
                if let Some(client) = agents::clients::of_program(command[0].as_ref())
                    .filter(|client| !agents::is_gated(stores.repo(), client))
                {
                    let name = client.name;
                    let ungated = Error::refused(format!(
                        "this project's settings send none of {name}'s calls to the gate"
                    ));
                    console
                        .warnings
                        .add(ungated.hint(format!("run `git oracle setup {name} --gate`")));
                }
                let _attending = gate::attend_run(&stores, &run.id)?;
                exec(console, &run.id, command)
            }
            Self::List => {
                console.emit_found(&gate::runs(&stores)?[..], "no run has been started", |runs| {
                    let line = |run: &RunReport| {
                        format!(
                            "{}  {:<7}  {}  {}",
                            run.id,
                            state_name(run.state),
                            run.started,
                            text::abridge(&run.intent, 60)
                        )
                    };
                    runs.iter().map(line).collect()
                })
            }
            Self::Show(which) => console.emit(&gate::run_report(&stores, &which.id)?, report_lines),
            Self::Widen { which, envelope, scope } => console.emit(
                &gate::widen_run(&stores, &which.id, envelope.as_deref(), scope, console.commands)?,
                report_lines,
            ),
            Self::End(which) => console.emit(&gate::end_run(&stores, &which.id)?, report_lines),
        }
    }
}

/// The oracle's own messages go to stderr, because stdout belongs to the wrapped command.
fn exec(console: &Console, id: &str, command: &[OsString]) -> Result<Exit> {
    console.flush_warnings();
    console.note(&format!("git oracle: in run {id}"));
    let session = session_of(command).map(|session| (SESSION_VARIABLE, session.as_str()));
    let status =
        Command::new(&command[0]).args(&command[1..]).env(RUN_VARIABLE, id).envs(session).status();
    // Open the stores again, because the settings may have changed while the command ran.
    let report = gate::leave_run(&console.stores()?, id)?;
    let status = status.map_err(|error| {
        Error::failure(format!("cannot run {}: {error}", command[0].display()))
            .hint("check the command after `--`")
    })?;
    if console.is_json {
        console.json_line(&report)?;
    } else {
        report_lines(&report).iter().for_each(|line| console.note(line));
    }
    Ok(match status.code().map(u8::try_from) {
        Some(Ok(0)) if report.state == RunState::Parked => Exit::Waiting,
        Some(Ok(code)) => Exit::Inherited(code),
        _ => Exit::Failure,
    })
}

/// The kind of Claude Code session that `command` starts. `None` if the user has set the session variable,
/// the command is not Claude Code, or the kind cannot be told.
fn session_of(command: &[OsString]) -> Option<RunSession> {
    agents::clients::of_program(command[0].as_ref())
        .filter(|client| client.edits_dialogs && std::env::var_os(SESSION_VARIABLE).is_none())?;
    match command.iter().any(|word| word == "-p" || word == "--print") {
        true => Some(RunSession::Print),
        false => (io::stdin().is_terminal() && io::stdout().is_terminal())
            .then_some(RunSession::Attended),
    }
}

pub fn state_name(state: RunState) -> &'static str {
    match state {
        RunState::Running => "running",
        RunState::Parked => "parked",
        RunState::Ended => "ended",
    }
}

pub fn report_lines(run: &RunReport) -> Vec<String> {
    let RunReport { id, oracle_rulings: rulings, oracle_answers: answers, .. } = run;
    let fields = [
        field("Run", Some(format!("{id} ({})", state_name(run.state)))),
        field("Intent", Some(&run.intent)),
        field("Envelope", Some(&run.envelope)),
        field("Scope", Some(run.scope.join(", ")).filter(|scope| !scope.is_empty())),
        field(
            "Budget",
            Some(format!(
                "{} of {} rulings and {} of {} answers spent",
                rulings.spent, rulings.limit, answers.spent, answers.limit
            )),
        ),
        field("The oracle does not rule", run.oracle_off.as_ref()),
    ];
    let mut lines: Vec<String> = fields.into_iter().flatten().collect();
    for (label, verdict) in [("Ran", RulingVerdict::Approve), ("Denied", RulingVerdict::Deny)] {
        let settled = run.settled.iter().filter(|tally| tally.verdict == verdict.as_str());
        let settled: Vec<_> =
            settled.map(|tally| format!("{} × {}", tally.count, tally.what)).collect();
        lines.extend(field(label, (!settled.is_empty()).then(|| settled.join(", "))));
    }
    lines.extend(run.calls.iter().flat_map(ask_lines));
    for answered in &run.answers {
        lines.push(text::one_line(&format!("ANSWER {}", answered.question)));
        lines.push(format!("  Evidence: intent/{id} — \"{}\"", text::one_line(&answered.quote)));
    }
    if run.vague_intent {
        let asked = count(run.answers.len() + run.questions_queued, "question");
        lines.push(format!(
            "It has asked {asked}, so its intent is probably too vague; say more in the next one."
        ));
    }
    if !run.waiting.is_empty() {
        lines.push(format!("Waiting for a person: {}", run.waiting.join(", ")));
        lines.push(
            "Settle that in `git oracle inbox`, or with `git oracle approve`, `deny` and `answer`."
                .to_owned(),
        );
    }
    lines.extend(
        (run.state == RunState::Parked)
            .then(|| format!("Carry on with `git oracle run exec --resume {id} -- <command>`.")),
    );
    lines
}

fn ask_lines(ask: &Ask) -> Vec<String> {
    let mut details = Vec::from_iter(field(
        "Reason",
        Some(&ask.reason).filter(|_| ask.verdict() == RulingVerdict::Wait),
    ));
    let is_held = ask.verdict() == RulingVerdict::Wait && !ask.would_allow.is_empty();
    details.extend(field("Would pass with", is_held.then(|| ask.would_allow.join(", "))));
    for ruling in &ask.rulings {
        details.push(format!(
            "{} by {}",
            ruling.verdict.as_str(),
            decider_name(ruling.decided_by, ruling.by.as_deref())
        ));
        details.extend(ruling.evidence.iter().map(evidence_line));
        details.extend(
            [field("Reason", ruling.reason.as_ref()), field("Guidance", ruling.guidance.as_ref())]
                .into_iter()
                .flatten(),
        );
    }
    let title = format!("{} {} {}", ask.verdict().as_str(), ask.id, ask.call.title());
    std::iter::once(title).chain(details.into_iter().map(|line| format!("  {line}"))).collect()
}
