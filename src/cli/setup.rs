//! The `setup` command: git's hooks, an agent's settings, the models, the man page and completions.

use std::path::PathBuf;

use clap::{Args, ValueEnum};

use super::console::{Console, Exit, indented};
use super::flags::OrClient;
use super::manual::{self, Shell};
use super::setup_search::{self, SearchFlags};
use super::{rights, setup_reader};
use crate::agents::ALLOWED_TOOLS;
use crate::agents::clients::{CLIENTS, Client};
use crate::agents::{self, SetUp, SetupChange};
use crate::base::files::Installation;
use crate::base::{Error, Result};
use crate::knowledge::OfferedModel;
use crate::setup::{self, HookChange, ReaderRequest};

#[derive(Args)]
pub struct SetupArgs {
    /// What to set up. An agent gets the MCP server, hooks and a skill
    #[arg(ignore_case = true, value_parser = OrClient::<SetupTarget>::parser())]
    target: OrClient<SetupTarget>,
    /// With reader: claude, codex, gemini, ollama or a URL; omit it to test the current reader
    #[arg(value_name = "READER")]
    preset: Option<String>,
    /// Undo the setup, leaving the files as they were before
    #[arg(long)]
    remove: bool,
    /// Show what would change, without changing anything
    #[arg(long)]
    dry_run: bool,
    /// With an agent: send every tool call of a run to the gate
    #[arg(long, conflicts_with = "remove")]
    gate: bool,
    /// With an agent: do not download the search model
    #[arg(long)]
    no_search: bool,
    /// With search: english or multilingual. With reader: the model's name
    #[arg(long, conflicts_with = "remove")]
    model: Option<String>,
    /// With reader: set the reader for all your repositories
    #[arg(long)]
    global: bool,
    #[command(flatten)]
    search: SearchFlags,
    /// With completions: which shell [default: $SHELL]
    #[arg(long, ignore_case = true)]
    shell: Option<Shell>,
    /// With man or completions: print to stdout instead of installing
    #[arg(long, conflicts_with_all = ["remove", "dry_run"])]
    print: bool,
}

#[derive(Clone, Copy, PartialEq, ValueEnum)]
enum SetupTarget {
    /// The pre-commit and pre-push hooks, or pre-receive in a bare repository
    Git,

    /// The local model that finds passages by their meaning
    Search,
    /// Your own language model, for the questions that the built-in reader cannot answer
    Reader,
    /// The man page, which `git oracle --help` shows
    Man,
    /// Completions for your shell
    Completions,
}

impl SetupArgs {
    /// `commands` builds the definition of the whole command line, from which the manual is generated.
    pub fn run(&self, console: &Console, commands: fn() -> clap::Command) -> Result<Exit> {
        self.check_flags()?;
        let exit = self.set_up(console, commands)?;
        if self.target != OrClient::Own(SetupTarget::Man)
            && !self.remove
            && !self.dry_run
            && !self.print
        {
            install_manual(console, &commands());
        }
        Ok(exit)
    }

    fn set_up(&self, console: &Console, commands: fn() -> clap::Command) -> Result<Exit> {
        let client = match self.target {
            OrClient::Own(SetupTarget::Man) => {
                let exit =
                    self.install_own(console, manual::man_path, &manual::man_page(&commands()))?;
                let is_installed = !self.print && !self.remove && !self.dry_run;
                if is_installed && let Some(warning) = manual::why_unfound(&manual::man_path()?) {
                    console.warnings.add(warning);
                }
                return Ok(exit);
            }
            OrClient::Own(SetupTarget::Completions) => {
                let shell = self.shell.map_or_else(Shell::of_user, Ok)?;
                if matches!(shell, Shell::Zsh) && !self.print && !self.remove {
                    console.suggest("zsh finds it once its folder is in your fpath");
                }
                return self.install_own(
                    console,
                    || shell.completions_path(),
                    &shell.completions(commands()),
                );
            }
            OrClient::Own(SetupTarget::Git) => {
                let changes =
                    setup::set_up_git(console.stores()?.repo(), self.remove, self.dry_run)?;
                console.emit(&changes[..], |changes| {
                    changes.iter().flat_map(|change| self.hook_lines(change)).collect()
                })?;
                return Ok(Exit::Yes);
            }
            OrClient::Own(SetupTarget::Search) if self.remove => {
                return setup_search::remove(console, self.dry_run);
            }
            OrClient::Own(SetupTarget::Search) => {
                return self.search.install(console, self.offered()?, self.dry_run);
            }
            OrClient::Own(SetupTarget::Reader) => {
                let request = ReaderRequest {
                    preset: self.preset.as_deref(),
                    model: self.model.as_deref(),
                    is_global: self.global,
                    is_removal: self.remove,
                    is_dry_run: self.dry_run,
                };
                return setup_reader::run(console, &request);
            }
            OrClient::Client(client) => client,
        };
        let request = SetUp { is_removal: self.remove, is_dry_run: self.dry_run, gates: self.gate };
        let knowledge = console.knowledge()?;
        let allowed = rights::unprompted(&commands());
        let changes =
            agents::set_up_client(&knowledge, client, request, console.commands, &allowed)?;
        console.emit(&changes[..], |changes| {
            let mut lines: Vec<_> =
                changes.iter().flat_map(|change| self.file_lines(change)).collect();
            if !self.remove && changes.iter().all(|change| change.problem.is_none()) {
                lines.extend(self.allowed_lines(client, &allowed));
            }
            lines
        })?;
        let mut exit = Exit::Yes;
        for (path, problem) in
            changes.iter().filter_map(|change| Some((&change.path, change.problem.as_ref()?)))
        {
            console.error(
                &Error::refused(format!("{path} was left alone: {problem}"))
                    .hint("fix it, and run this again"),
            );
            exit = Exit::No;
        }
        if !self.remove && !self.no_search {
            setup_search::install_beside_agent(console, &knowledge, self.dry_run);
        }
        if exit == Exit::Yes && !self.remove && !self.dry_run {
            console.suggest("commit these files, and the whole team has them");
        }
        Ok(exit)
    }

    fn check_flags(&self) -> Result<()> {
        let [search, reader, man, completions] =
            [SetupTarget::Search, SetupTarget::Reader, SetupTarget::Man, SetupTarget::Completions]
                .map(OrClient::Own);
        let agents = CLIENTS.map(OrClient::Client);
        let flags: [(&str, bool, &[OrClient<SetupTarget>]); 8] = [
            ("a reader's name", self.preset.is_some(), &[reader]),
            ("--gate", self.gate, &agents),
            ("--no-search", self.no_search, &agents),
            ("--model", self.model.is_some(), &[search, reader]),
            ("--global", self.global, &[reader]),
            ("--from", self.search.from.is_some(), &[search]),
            ("--shell", self.shell.is_some(), &[man, completions]),
            ("--print", self.print, &[man, completions]),
        ];
        let stray = flags
            .iter()
            .find(|(_, is_given, targets)| *is_given && !targets.contains(&self.target));
        let Some((flag, _, targets)) = stray else { return Ok(()) };
        let names = targets.iter().filter_map(|one| {
            Some(match one {
                OrClient::Own(own) => own.to_possible_value()?.get_name().to_owned(),
                OrClient::Client(client) => client.name.to_owned(),
            })
        });
        Err(Error::usage(format!(
            "{flag} goes with `setup {}`",
            names.collect::<Vec<_>>().join("|")
        ))
        .hint("`git oracle setup -h` lists the flags for each target"))
    }

    fn offered(&self) -> Result<Option<OfferedModel>> {
        let offered = |name: &String| {
            OfferedModel::from_str(name, true).map_err(|_| {
                Error::usage(format!("{name} is not a downloadable search model"))
                    .hint("use english or multilingual, or --from <folder> for another")
            })
        };
        self.model.as_ref().map(offered).transpose()
    }

    /// Installs, removes or prints a file in the user's folders that git-oracle owns entirely, such as the
    /// man page.
    fn install_own(
        &self,
        console: &Console,
        path: impl FnOnce() -> Result<PathBuf>,
        text: &str,
    ) -> Result<Exit> {
        if self.print {
            return console.print(&indented("", text));
        }
        let request = SetUp { is_removal: self.remove, is_dry_run: self.dry_run, gates: false };
        let change = request.own_file(&path()?, text)?;
        console.emit(&[change], |[change]| self.file_lines(change))
    }

    /// The line that reports `outcome`. `None` if the user must make the change by hand.
    fn done(&self, outcome: Installation, path: &str) -> Option<String> {
        Some(match (outcome, self.dry_run) {
            (Installation::Installed, false) => format!("Installed in {path}"),
            (Installation::Installed, true) => format!("Would install in {path}"),
            (Installation::Removed, false) => format!("Removed from {path}"),
            (Installation::Removed, true) => format!("Would remove from {path}"),
            (Installation::Unchanged, _) => format!("Unchanged: {path}"),
            (Installation::Manual, _) => return None,
        })
    }

    fn file_lines(&self, SetupChange { path, outcome, diff, .. }: &SetupChange) -> Vec<String> {
        self.done(*outcome, path)
            .into_iter()
            .chain(indented("", if self.dry_run { diff } else { "" }))
            .collect()
    }

    fn allowed_lines(&self, client: &Client, commands: &[String]) -> Vec<String> {
        let title = client.title;
        if !client.has_allow_rules {
            return vec![format!(
                "{title} may ask before it runs the oracle's commands and tools. You can allow them there."
            )];
        }
        let allowed = if self.dry_run { "Would allow" } else { "Allowed" };
        vec![
            format!("{allowed} without a prompt, since they only read or queue:"),
            format!("  git oracle {}", commands.join(", ")),
            format!("  the MCP tools {}", ALLOWED_TOOLS.join(", ")),
            format!("{title} applies this once you have opened it here and trusted the folder."),
        ]
    }

    fn hook_lines(&self, HookChange { hook, path, outcome, snippet }: &HookChange) -> Vec<String> {
        let path = path.display().to_string();
        let manual = || {
            format!(
                "The {hook} hook is managed elsewhere, and will not run the oracle until you add this to {path}:"
            )
        };
        let snippet = snippet.iter().flat_map(|snippet| {
            [vec![String::new()], indented("", snippet), vec![String::new()]].concat()
        });
        std::iter::once(self.done(*outcome, &path).unwrap_or_else(manual)).chain(snippet).collect()
    }
}

/// Git handles `git oracle --help` by showing the man page, and fails if there is none.
fn install_manual(console: &Console, commands: &clap::Command) {
    let request = SetUp { is_removal: false, is_dry_run: false, gates: false };
    let installed =
        manual::man_path().and_then(|path| request.own_file(&path, &manual::man_page(commands)));
    // The user did not ask for the man page, so ignore a failure such as a read-only home folder.
    if let Ok(change) = installed
        && change.outcome == Installation::Installed
    {
        console.suggest(&match manual::why_unfound(change.path.as_ref()) {
            Some(warning) => format!("for `git oracle --help` to work, {}", warning.hints.concat()),
            None => format!("`git oracle --help` now shows the manual, from {}", change.path),
        });
    }
}
