//! The command line. Each command parses its arguments, calls one operation and renders the result.
//!
//! This module may use every other module, and no other module uses it. Only this module prints or prompts.

mod answer;
mod args;
mod ask;
mod bridge;
mod browse;
mod check;
mod config;
mod console;
mod dialog;
mod envelope;
mod flags;
mod gate;
mod help;
mod hook;
mod init;
mod ledger;
mod lookup;
mod manual;
mod offer;
mod rights;
mod run;
mod setup;
mod setup_reader;
mod setup_search;
mod sharing;
mod site;
mod sources;
mod status;
mod synced;
mod synthesis_markdown;
mod synthesize;
mod teach;
mod upkeep;
mod verdict_text;
mod wait;
mod written;

#[cfg(test)]
mod reference;

use std::io::{self, IsTerminal};
use std::process::ExitCode;

use clap::{CommandFactory, FromArgMatches};

use crate::agents::mcp;
use crate::base::{Error, Result, progress};
use args::{Arguments, Command};
use console::{Console, Exit};

pub fn main() -> ExitCode {
    let console = |is_json| Console::new(is_json, || rights::of(&Arguments::command()));
    // Every commit waits for this hook, so skip building the parser, which takes a tenth of the hook's time.
    if std::env::args_os().skip(1).eq(["hook", "pre-commit"]) {
        let console = console(false);
        return console.finish(Ok(hook::pre_commit(&console)));
    }
    let matches = Arguments::command()
        .try_get_matches()
        .unwrap_or_else(|_| help::explain(Arguments::command()));
    let arguments = Arguments::from_arg_matches(&matches).unwrap_or_else(|error| error.exit());
    let mut levels = std::iter::successors(Some(&matches), |level| Some(level.subcommand()?.1));
    let wants_sync = levels.any(|flags| matches!(flags.try_get_one("sync"), Ok(Some(true))));
    let console = console(arguments.json);
    if io::stderr().is_terminal() && !matches!(arguments.command, Command::Hook(_) | Command::Mcp) {
        progress::enable();
    }
    let outcome = enter(&arguments).and_then(|()| match &arguments.command {
        // These need no sync around them: the personal store has no remote, and `wait` syncs while it waits.
        Command::Remember(_) | Command::Forget(_) | Command::Wait(_) => {
            dispatch(&console, &arguments.command)
        }
        Command::Ask(args) if wants_sync => args.run_synced(&console),
        command if wants_sync => synced::around(&console, || dispatch(&console, command)),
        command => dispatch(&console, command),
    });
    console.finish(outcome)
}

/// As with git, each `-C` is relative to the one before, and an empty one changes nothing.
fn enter(arguments: &Arguments) -> Result<()> {
    for folder in arguments.folders.iter().filter(|folder| !folder.is_empty()) {
        std::env::set_current_dir(folder).map_err(|error| {
            Error::failure(format!("cannot change to {}: {error}", folder.display()))
                .hint("check the path given to -C")
        })?;
    }
    Ok(())
}

fn dispatch(console: &Console, command: &Command) -> Result<Exit> {
    match command {
        Command::Ask(args) => args.run(console),
        Command::Lookup(args) => args.run(console),
        Command::CheckVerdict(args) => args.run(console),
        Command::Wait(args) => args.run(console),
        Command::Offer(args) => args.run(console),
        Command::Synthesize(args) => args.run(console),
        Command::Pending { mine } => browse::pending(console, *mine),
        Command::Bridge(args) => args.run(console),
        Command::Harvest(args) => args.run(console),
        Command::Audit(args) => args.run(console),
        Command::Relevant(args) => args.run(console),
        Command::Check(args) => args.run(console),
        Command::Site(args) => args.run(console),
        Command::Stats => upkeep::stats(console),
        Command::Inbox { sync } => dialog::inbox(console, *sync),
        Command::Answer(args) => args.run(console),
        Command::Capture(args) => args.run(console),
        Command::Discard(args) => args.run(console),
        Command::Teach(args) => args.run(console),
        Command::Record(args) => args.run(console),
        Command::Retire(args) => args.run(console),
        Command::Remember(args) => args.run(console),
        Command::Forget(args) => args.run(console),
        Command::Show(args) => args.run(console),
        Command::List(args) => args.run(console),
        Command::Log(args) => args.run(console),
        Command::Ledger(args) => args.run(console),
        Command::Status(args) => args.run(console),
        Command::Run(args) => args.run(console),
        Command::Gate(args) => args.run(console),
        Command::Approve(args) => args.run(console),
        Command::Deny(args) => args.run(console),
        Command::Envelope(args) => args.run(console),
        Command::Sync(args) => args.run(console),
        Command::Propose(args) => args.run(console),
        Command::Diff(args) => args.run(console),
        Command::Verify(args) => args.run(console),
        Command::Setup(args) => args.run(console, Arguments::command),
        Command::Hook(args) => args.run(console),
        Command::Mcp => mcp::serve().map(|()| Exit::Yes),
        Command::Init(args) => args.run(console),
        Command::Config(args) => args.run(console),
        Command::Import(args) => args.run(console),
    }
}
