//! Markers on the command definitions that say who may run each command. A command with no marker is for
//! people only.
//!
//! Both the gate's rules and the clients' permission settings are derived from these markers.

use clap::builder::{ArgExt, CommandExt};
use clap::{Arg, Command};

use super::help;
use crate::gate::OwnCommand;

#[derive(Debug, Clone)]
pub struct OpenToAgents;

/// Marks a command that is open to agents and only reads or queues, so a client may run it without a prompt.
#[derive(Debug, Clone)]
pub struct Unprompted;

/// Marks a flag that only a person may pass, on a command that is otherwise open to agents.
#[derive(Debug, Clone, PartialEq)]
pub enum Only {
    Person,
    PersonAtTerminal,
}

impl CommandExt for OpenToAgents {}
impl CommandExt for Unprompted {}
impl ArgExt for Only {}

pub fn unprompted(root: &Command) -> Vec<String> {
    let marked = root.get_subcommands().filter(|command| command.get::<Unprompted>().is_some());
    marked.map(|command| command.get_name().to_owned()).collect()
}

pub fn of(root: &Command) -> Vec<OwnCommand> {
    let spellings = |flag: &Arg| {
        let short = flag.get_short().map(|short| format!("-{short}"));
        flag.get_long().map(|long| format!("--{long}")).into_iter().chain(short)
    };
    let described = |(path, command): (String, &Command)| {
        let marked = || command.get_arguments().filter(|flag| flag.get::<Only>().is_some());
        OwnCommand {
            path,
            is_open_to_agents: command.get::<OpenToAgents>().is_some(),
            persons_flags: marked().flat_map(spellings).collect(),
            flags_need_terminal: marked().all(|flag| flag.get() == Some(&Only::PersonAtTerminal)),
        }
    };
    root.get_subcommands().flat_map(help::leaves).map(described).collect()
}
