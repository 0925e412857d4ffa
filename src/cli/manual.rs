//! The man page and shell completions, generated from the command line's definition.

use std::path::{Path, PathBuf};

use clap::{Arg, Command, ValueEnum};
use roff::{Roff, bold, roman};

use super::help::{self, EXIT_CODES, GROUPS};
use crate::base::{Error, Result, Warning, files};

const PROGRAM: &str = "git-oracle";
const DESCRIPTION: &str = "\
Answers a question from what the team has recorded, with a citation and a verbatim quote, or says that \
nobody has decided and queues it. A person answers once, and the answer is a commit on the branch \
oracle-knowledge. It also rules on an unattended run's tool calls, and folds a plan's reviews into one verdict.";
/// Git's bash completion calls this function. It replaces the two words `git oracle` with the single word
/// that the generated function expects.
const BASH_BRIDGE: &str = r#"
_git_oracle() {
    local skipped=${__git_cmd_idx:-1}
    local COMP_WORDS=(git-oracle "${COMP_WORDS[@]:skipped+1}") COMP_CWORD=$((COMP_CWORD - skipped))
    _git-oracle git-oracle "${COMP_WORDS[COMP_CWORD]}" "${COMP_WORDS[COMP_CWORD-1]}"
    COMPREPLY=("${COMPREPLY[@]/%/ }")
}
"#;

#[derive(Clone, Copy, ValueEnum)]
pub enum Shell {
    Bash,
    Zsh,
    Fish,
}

pub fn man_page(root: &Command) -> String {
    let mut page = Roff::new();
    let version = format!("{PROGRAM} {}", env!("CARGO_PKG_VERSION"));
    let about = root.get_about().unwrap_or_default();
    page.control("TH", ["GIT-ORACLE", "1", " ", &version, "Git Manual"]);
    page.control("SH", ["NAME"]).text([roman(format!("{PROGRAM} - {about}"))]);
    page.control("SH", ["SYNOPSIS"])
        .text([bold("git oracle"), roman(" [-C <DIR>] [--json] <COMMAND> [<ARGS>]")]);
    page.control("SH", ["DESCRIPTION"]).text([roman(DESCRIPTION)]);
    page.control("PP", []).text([roman(help::WHICH_WRITES.replace('\n', " "))]);
    add_arguments(page.control("SH", ["OPTIONS"]), root);
    for group in GROUPS {
        page.control("SH", [&*group.title.to_uppercase()]);
        for (path, command) in group.commands(root).into_iter().flat_map(help::leaves) {
            page.control("SS", [&*format!("git oracle {path}")]).text([roman(summary(command))]);
            page.control("PP", []).control("nf", []);
            help::examples(&path)
                .iter()
                .for_each(|line| _ = page.text([roman(format!("$ {line}"))]));
            add_arguments(page.control("fi", []), command);
        }
    }
    page.control("SH", ["EXIT STATUS"]).text([roman(EXIT_CODES)]);
    page.render()
}

fn add_arguments(page: &mut Roff, command: &Command) {
    for (form, meaning) in arguments(command) {
        page.control("TP", []).text([bold(form)]).text([roman(meaning)]);
    }
}

/// A command's summary, followed by the notes at the end of its help.
pub fn summary(command: &Command) -> String {
    let notes = command.get_after_help().map(|notes| format!(" {notes}")).unwrap_or_default();
    format!("{}.{}", command.get_about().unwrap_or_default(), notes.replace('\n', " "))
}

/// How each argument is written, and what it means.
pub fn arguments(command: &Command) -> Vec<(String, String)> {
    let described = |argument: &Arg| {
        let choices: Vec<String> = argument
            .get_possible_values()
            .iter()
            .filter(|choice| !choice.is_hide_set())
            .map(|choice| choice.get_name().to_owned())
            .collect();
        let name = argument
            .get_value_names()
            .and_then(<[_]>::first)
            .map_or(argument.get_id().as_str().to_uppercase(), ToString::to_string);
        let value = argument
            .get_action()
            .takes_values()
            .then(|| format!("<{}>", if choices.is_empty() { name } else { choices.join("|") }));
        let flags = [
            argument.get_short().map(|short| format!("-{short}")),
            argument.get_long().map(|long| format!("--{long}")),
        ];
        let form = format!(
            "{} {}",
            flags.into_iter().flatten().collect::<Vec<_>>().join(", "),
            value.unwrap_or_default()
        );
        let required = if argument.is_required_set() && !argument.is_positional() {
            " (required)"
        } else {
            ""
        };
        (form.trim().to_owned(), format!("{}{required}", argument.get_help().unwrap_or_default()))
    };
    command.get_arguments().filter(|argument| !argument.is_hide_set()).map(described).collect()
}

/// `man` looks in `share/man` beside each `bin` on the PATH.
pub fn man_path() -> Result<PathBuf> {
    let bin = std::env::current_exe().ok().and_then(|program| Some(program.parent()?.to_owned()));
    // What is under /usr/bin belongs to the system's package manager.
    let prefix = bin
        .as_deref()
        .filter(|bin| bin.ends_with("bin") && *bin != "/usr/bin")
        .and_then(Path::parent);
    let share = prefix
        .filter(|prefix| tempfile::tempfile_in(prefix).is_ok())
        .map(|prefix| prefix.join("share"));
    Ok(share.or_else(files::data_folder).ok_or_else(homeless)?.join("man/man1/git-oracle.1"))
}

/// A warning with a fix, if `man` is installed but does not find the page at `path`.
pub fn why_unfound(path: &Path) -> Option<Warning> {
    let found =
        std::process::Command::new("man").args(["-w", PROGRAM]).output().ok()?.status.success();
    let folder = path.ancestors().nth(2).filter(|_| !found)?.display();
    Some(
        Warning::new(format!("man does not look in {folder}"))
            .hint(format!("add `export MANPATH={folder}:$MANPATH` to your shell's profile")),
    )
}

impl Shell {
    pub fn of_user() -> Result<Self> {
        let path = PathBuf::from(std::env::var_os("SHELL").unwrap_or_default());
        let shell = path.file_stem().and_then(|name| Self::from_str(name.to_str()?, true).ok());
        shell.ok_or_else(|| {
            Error::usage("$SHELL is not bash, zsh or fish").hint("name one with --shell")
        })
    }

    pub fn completions(self, mut root: Command) -> String {
        let (shell, bridge) = match self {
            Self::Bash => (clap_complete::Shell::Bash, BASH_BRIDGE),
            Self::Zsh => (clap_complete::Shell::Zsh, ""),
            Self::Fish => (clap_complete::Shell::Fish, ""),
        };
        let mut script = Vec::new();
        // Given a name with a hyphen, the generator writes a bash script that knows no subcommand's flags.
        clap_complete::generate(shell, &mut root, "gitoracle", &mut script);
        String::from_utf8_lossy(&script).replace("gitoracle", PROGRAM) + bridge
    }

    /// Where to install the completions. Bash and fish search their folders without any configuration.
    pub fn completions_path(self) -> Result<PathBuf> {
        Ok(files::data_folder().ok_or_else(homeless)?.join(match self {
            Self::Bash => "bash-completion/completions/git-oracle",
            Self::Zsh => "zsh/site-functions/_git-oracle",
            Self::Fish => "fish/vendor_completions.d/git-oracle.fish",
        }))
    }
}

fn homeless() -> Error {
    Error::failure("there is no home folder to install it in")
        .hint("give --print, and save it yourself")
}
