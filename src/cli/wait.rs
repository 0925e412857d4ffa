//! The `wait` command: waits for a reply to a question, a ruling on a tool call, or a run to park or end.

use std::time::Duration;

use clap::Args;

use super::console::{Console, Exit, field};
use super::{gate, run};
use crate::asking::{self, Resolution, Resolved, Waited};
use crate::base::{Result, Warning};
use crate::store::records::Authority;

#[derive(Args)]
#[command(after_help = "\
Exits 0 on a reply or an approval, and when a run parks or ends; 1 if the question was dropped or
the call denied; and 3 if the time ran out, which changes nothing.")]
pub struct WaitArgs {
    /// A question's name, with or without `q-`, or a tool call's id
    #[arg(required_unless_present = "run")]
    name: Option<String>,
    /// Wait until this run ends or parks (needs a person's reply or ruling)
    #[arg(long, value_name = "ID", conflicts_with = "name")]
    run: Option<String>,
    /// Give up after this long [default: never]
    #[arg(long, value_name = "SECONDS", value_parser = seconds)]
    timeout: Option<Duration>,
    /// Send the question to the remote, and check the remote for the reply
    #[arg(long)]
    sync: bool,
}

fn seconds(text: &str) -> Result<Duration, String> {
    let number = text.trim_end_matches('s').parse().ok();
    number
        .and_then(|number| Duration::try_from_secs_f64(number).ok())
        .ok_or_else(|| "give a number of seconds, such as 30".to_owned())
}

impl WaitArgs {
    pub fn run(&self, console: &Console) -> Result<Exit> {
        let waited = asking::wait_for(
            &console.knowledge()?,
            self.name.as_deref(),
            self.run.as_deref(),
            self.timeout,
            self.sync,
        )?;
        let is_over = waited.is_over();
        let resolved = match waited {
            Waited::Question(resolved) => resolved,
            Waited::Call(gated) => return gate::emit(console, &gated),
            Waited::Run(report) => {
                let word = run::state_name(report.state).to_uppercase();
                console.emit(&report, |report| [vec![word], run::report_lines(report)].concat())?;
                return Ok(if is_over { Exit::Yes } else { Exit::Waiting });
            }
        };
        console.emit(&resolved, resolved_lines)?;
        Ok(match resolved.state {
            Resolution::Answered | Resolution::OneOff => Exit::Yes,
            Resolution::Discarded => Exit::No,
            Resolution::Pending => {
                let waiting = Warning::new(format!("nobody has replied to {} yet", resolved.name));
                console.report(
                    "timed out",
                    waiting.hint("it stays pending; wait again, or park this work"),
                );
                Exit::Waiting
            }
        })
    }
}

fn resolved_lines(resolved: &Resolved) -> Vec<String> {
    let word = match resolved.state {
        Resolution::Answered => "ANSWERED",
        Resolution::OneOff => "ONE-OFF",
        Resolution::Discarded => "DISCARDED",
        Resolution::Pending => "PENDING",
    };
    let fields = [
        field("Reply", resolved.reply.as_ref()),
        field("Authority", (resolved.authority == Some(Authority::Advisory)).then_some("advisory")),
        field("Cited", resolved.citation.as_ref()),
        field("By", resolved.by.as_ref()),
        field("Reason", resolved.reason.as_ref()),
    ];
    std::iter::once(word.to_owned()).chain(fields.into_iter().flatten()).collect()
}
