//! The `envelope` command: sets, shows and accepts gate.toml, which holds the rules for a run's tool calls.

use std::path::PathBuf;

use clap::Subcommand;

use super::console::{Console, Exit, field, indented, read_file};
use super::flags::WriteFlags;
use super::rights::OpenToAgents;
use super::written;
use crate::base::{Result, text};
use crate::gate::policy::PATH;
use crate::gate::{self, Installed, PolicyReport};

#[derive(Subcommand)]
pub enum EnvelopeArgs {
    /// Install a gate.toml that allows builds, tests and commits for this repository's languages
    Init {
        /// Replace the team's existing gate.toml
        #[arg(long)]
        force: bool,
        #[command(flatten)]
        write: WriteFlags,
    },
    /// Install a gate.toml for the team, and accept it yourself
    Set {
        /// The file, or - for stdin
        file: PathBuf,
        #[command(flatten)]
        write: WriteFlags,
    },
    /// Print gate.toml, or the default rules that apply if there is none
    #[command(add = OpenToAgents)]
    Show,
    /// Accept the current gate.toml, after a teammate has changed it
    Trust,
    /// Withdraw a standing ruling: an approval or denial that also covers later calls
    Revoke {
        /// The standing ruling's rule, such as "Bash(cargo add serde)"
        rule: String,
        #[command(flatten)]
        write: WriteFlags,
    },
}

impl EnvelopeArgs {
    pub fn run(&self, console: &Console) -> Result<Exit> {
        let stores = console.stores()?;
        let told = |done: String| {
            move |installed: &Installed| {
                vec![if installed.commit.is_some() { done } else { format!("Unchanged: {PATH}") }]
            }
        };
        match self {
            Self::Init { force, write } => {
                let (installed, languages) =
                    gate::init_policy(&stores, *force, write.reason.as_deref())?;
                let languages = if languages.is_empty() {
                    "local commits alone".to_owned()
                } else {
                    languages.join(", ")
                };
                console.emit(&installed, told(format!("Installed {PATH} for {languages}")))?;
                console.note("note: to allow a project's build and tests is to allow its code, which a run can edit");
                console.suggest("`git oracle envelope show` prints it; `git config oracle.gate.enabled true` lets a run write inside its --scope");
                Ok(Exit::Yes)
            }
            Self::Set { file, write } => console.emit(
                &gate::set_policy(&stores, &read_file(file)?, write.reason.as_deref())?,
                told(format!("Installed {PATH}; runs that start from now on use it")),
            ),
            Self::Revoke { rule, write } => console.emit(
                &gate::revoke_ruling(&stores, rule, write.reason.as_deref())?,
                told(format!("Revoked {}", text::one_line(rule))),
            ),
            Self::Trust => console.emit(&gate::trust_policy(&stores)?, |report| {
                [vec![format!("Accepted {PATH} as it stands")], changes(report)].concat()
            }),
            Self::Show => {
                let report = gate::policy_report(&stores)?;
                console.emit(&report, |report| indented("", &report.text))?;
                remarks(&report)
                    .iter()
                    .filter(|_| !console.is_json)
                    .for_each(|line| console.note(line));
                Ok(Exit::Yes)
            }
        }
    }
}

fn changes(report: &PolicyReport) -> Vec<String> {
    report.trusted_text.iter().flat_map(|earlier| written::diff(earlier, &report.text)).collect()
}

fn remarks(report: &PolicyReport) -> Vec<String> {
    let mut lines = Vec::from_iter(field(
        "warning: it is broken, so every call waits",
        report.problem.as_ref(),
    ));
    lines.extend((!report.installed).then(|| {
        "note: this is the starter; `git oracle envelope init` installs one that builds and tests"
            .to_owned()
    }));
    if !report.trusted {
        lines.push("warning: this version is not trusted, so only its denials apply".to_owned());
        lines.extend(changes(report));
        lines.push("hint: accept it with `git oracle envelope trust`".to_owned());
    }
    lines
}
