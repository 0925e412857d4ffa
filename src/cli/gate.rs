//! The `gate`, `approve` and `deny` commands.

use std::io;

use clap::Args;
use serde_json::Value;

use super::console::{Console, Exit, field, indented, read_text};
use super::flags::WriteFlags;
use crate::base::{Context, Error, Result, text};
use crate::gate::policy::RulingVerdict;
use crate::gate::{
    self, Basis, Decider, GateVerdict, PersonsRuling, RUN_VARIABLE, Ruled, ToolCall,
};

#[derive(Args)]
#[command(after_help = "Exits 0 on APPROVE, 1 on DENY and 3 on WAIT.")]
pub struct GateArgs {
    /// The run that makes the call
    #[arg(long, value_name = "ID", env = RUN_VARIABLE, hide_env_values = true)]
    run: String,
    /// The tool, as Claude Code names it: Bash, Write, Edit, Read, mcp__server__tool…
    #[arg(long, value_name = "NAME")]
    tool: String,
    /// The tool's input as a JSON object, or - for stdin
    #[arg(long, value_name = "JSON|-", default_value = "{}")]
    input: String,
}

impl GateArgs {
    pub fn run(&self, console: &Console) -> Result<Exit> {
        let json = if self.input == "-" {
            read_text(io::stdin(), "the input")?
        } else {
            self.input.clone()
        };
        let input = serde_json::from_str(&json).map(Value::Object).map_err(|error| {
            Error::usage(format!("the input is not a JSON object: {error}"))
                .hint(r#"write it like {"command": "git status"}"#)
        })?;
        let gated = console.knowledge().and_then(|knowledge| {
            let folder = std::env::current_dir().context("find the current folder")?;
            Ok(gate::rule_on_call(
                &knowledge,
                &self.run,
                &ToolCall { tool: text::abridge(&self.tool, 200), input, folder },
                console.commands,
            ))
        });
        let gated = gated.unwrap_or_else(|error| {
            console.warnings.add(error.clone());
            GateVerdict::waiting(None, error.message)
        });
        emit(console, &gated)
    }
}

pub fn emit(console: &Console, gated: &GateVerdict) -> Result<Exit> {
    console.emit(gated, |gated| {
        let decider = gated.decided_by.map(|decider| decider_name(decider, gated.by.as_deref()));
        let fields = [
            field("Id", gated.id.as_ref()),
            field("Decided-by", decider),
            field("Reason", gated.reason.as_ref()),
        ];
        let rest = gated
            .evidence
            .iter()
            .map(|basis| Some(evidence_line(basis)))
            .chain([field("Guidance", gated.guidance.as_ref())]);
        std::iter::once(gated.verdict.as_str().to_owned())
            .chain(fields.into_iter().chain(rest).flatten())
            .collect()
    })?;
    if let (RulingVerdict::Wait, Some(id)) = (gated.verdict, &gated.id) {
        console.suggest(&format!("a person rules with `git oracle approve {id}` or `git oracle deny {id}`; then make the same call again"));
    }
    Ok(match gated.verdict {
        RulingVerdict::Approve => Exit::Yes,
        RulingVerdict::Deny => Exit::No,
        RulingVerdict::Wait => Exit::Waiting,
    })
}

pub fn decider_name(decider: Decider, by: Option<&str>) -> String {
    let kind = match decider {
        Decider::Envelope => "envelope",
        Decider::Oracle => "oracle",
        Decider::Person => "person",
    };
    by.map_or(kind.to_owned(), |by| format!("{kind} ({})", text::one_line(by)))
}

pub fn evidence_line(Basis { citation, quote }: &Basis) -> String {
    text::one_line(&format!("Evidence: {citation} — \"{quote}\""))
}

/// Shows the whole tool call, so that nobody approves or denies something that they have not seen.
pub fn call_lines(call: &ToolCall) -> Vec<String> {
    let mut lines = Vec::from_iter(field("Tool", Some(&call.tool)));
    lines.extend(field("In", Some(call.folder.to_string_lossy())));
    for (key, value) in call.input.as_object().into_iter().flatten() {
        lines.push(format!("{}:", text::one_line(key)));
        lines.extend(indented(
            "  | ",
            &value.as_str().map_or_else(|| value.to_string(), str::to_owned),
        ));
    }
    lines
}

#[derive(Args)]
pub struct ApproveArgs {
    /// The tool call's id, as `pending` lists it
    id: String,
    /// Apply the same ruling to later calls, as a standing ruling in gate.toml
    #[arg(long)]
    always: bool,
    /// Apply the same ruling to later calls that match this rule, such as "Bash(cargo add *)" (repeatable)
    #[arg(long, value_name = "RULE")]
    pattern: Vec<String>,
    #[command(flatten)]
    write: WriteFlags,
}

#[derive(Args)]
pub struct DenyArgs {
    #[command(flatten)]
    ruling: ApproveArgs,
    /// What the agent should do instead, in a sentence
    #[arg(long, value_name = "TEXT", allow_hyphen_values = true)]
    guidance: Option<String>,
}

impl ApproveArgs {
    pub fn run(&self, console: &Console) -> Result<Exit> {
        self.rule(console, RulingVerdict::Approve, None)
    }

    fn rule(
        &self,
        console: &Console,
        verdict: RulingVerdict,
        guidance: Option<String>,
    ) -> Result<Exit> {
        let ruling = PersonsRuling {
            verdict,
            guidance,
            reason: self.write.reason.clone(),
            always: self.always || !self.pattern.is_empty(),
            patterns: self.pattern.clone(),
            commands: console.commands,
        };
        console.emit(&gate::rule_as_person(&console.stores()?, &self.id, &ruling)?, ruled_lines)
    }
}

impl DenyArgs {
    pub fn run(&self, console: &Console) -> Result<Exit> {
        self.ruling.rule(console, RulingVerdict::Deny, self.guidance.clone())
    }
}

pub fn ruled_lines(Ruled { gated, run, standing, .. }: &Ruled) -> Vec<String> {
    let id = gated.id.as_deref().unwrap_or_default();
    let first = match gated.verdict {
        RulingVerdict::Approve if standing.is_empty() => {
            format!("Approved {id}; {run} may make that call once")
        }
        RulingVerdict::Approve => format!("Approved {id} for {run}"),
        _ => format!("Denied {id} for {run}"),
    };
    std::iter::once(first)
        .chain(standing.iter().filter_map(|rule| field("Standing", Some(rule.to_string()))))
        .collect()
}
