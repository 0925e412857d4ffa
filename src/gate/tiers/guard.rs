//! What no rule can approve: running a command reserved for people, and changing the gate or its hooks.

use std::path::Path;

use super::own_commands::speaks_for_a_person;
use super::part::CallPart;
use super::paths::{PathTarget, Places};
use crate::gate::shell::{self, Access, GitCall, Invocation, ShellWord, is_listed};

const SPEAKS: &str = "it may speak for a person through git oracle";
const RECONFIGURES: &str = "it may change the gate's settings or hooks";

const GUARDED_NAMES: &str = ".git .gitconfig .agents .claude .claude.json .codex .gemini .cursor .copilot .mcp.json gate.toml .husky .githooks \
    lefthook.yml lefthook.yaml .lefthook.yml lefthook-local.yml .pre-commit-config.yaml git-oracle.exe";
/// The sections of git's config that cannot run a program or move the store.
const HARMLESS_SECTIONS: &str =
    "user color advice push pull fetch init log status column format rebase";

/// Why only a person may approve this part. `None` if there is no such objection.
pub fn objection(part: &CallPart, places: &Places) -> Option<String> {
    let why =
        match part {
            CallPart::Unclear(why) => why,
            CallPart::File { access: Access::Write | Access::Change, target: None, .. } => {
                "it could be any file"
            }
            CallPart::File {
                access: Access::Write | Access::Change, target: Some(target), ..
            } if is_guarded(target, places) || holds_guarded(target, places) => RECONFIGURES,
            CallPart::File { access: Access::Mention, target: Some(target), .. }
                if is_guarded(target, places) =>
            {
                RECONFIGURES
            }
            CallPart::File { access: Access::Read, target: Some(target), .. }
                if places.has_local_credential(&target.real) =>
            {
                "it is not committed, and seems to hold a credential"
            }
            CallPart::File { access: Access::Change, target: Some(target), .. }
                if places.is_someone_elses_scratch(&target.real) =>
            {
                "it was there before the run, and may be another program's"
            }
            CallPart::Command(command) => command_objection(command, places)?,
            _ => return None,
        };
    Some(why.to_owned())
}

fn is_guarded(PathTarget { named, real }: &PathTarget, places: &Places) -> bool {
    let has_guarded_name = |path: &Path| {
        // Check only the path below the root, since the work tree itself may be under `.claude/`.
        let parts = places.within_worktree(path).iter();
        let names: Vec<String> = parts
            .map(|name| name.to_string_lossy().trim_end_matches(['.', ' ']).to_lowercase())
            .collect();
        names.iter().any(|name| is_listed(GUARDED_NAMES, name))
            || names.windows(2).any(|pair| {
                pair == [".config", "git"]
                    || pair[0] == ".github" && is_listed("hooks mcp.json skills", &pair[1])
            })
    };
    has_guarded_name(named)
        || has_guarded_name(real)
        || places.guarded.iter().any(|guarded| real.starts_with(guarded))
}

/// Whether the target contains a guarded path. Moving or removing a folder changes everything in it.
fn holds_guarded(target: &PathTarget, places: &Places) -> bool {
    places
        .guarded
        .iter()
        .chain([&places.root])
        .chain(&places.worktrees)
        .any(|guarded| guarded.starts_with(&target.real))
}

fn command_objection(
    Invocation { environment, words, is_neutral, .. }: &Invocation,
    places: &Places,
) -> Option<&'static str> {
    let name = words.first().map(shell::program_name).unwrap_or_default();
    let sets_variables = is_listed("export unset declare typeset readonly local env", &name);
    let mut variables = environment.iter().chain(words.iter().filter(|_| sets_variables));
    let is_ours = |word: &ShellWord| {
        ["GIT_ORACLE", "GIT_CONFIG", "GIT_DIR", "GIT_COMMON_DIR"]
            .iter()
            .any(|name| word.text.contains(name))
    };
    if variables.any(is_ours) {
        return Some(RECONFIGURES);
    }
    if let Some(git) = GitCall::of(words) {
        return git_objection(&git, places);
    }
    if *is_neutral || shell::only_reads(words) {
        return None;
    }
    // Any program may run its arguments as a command, and an interpreter may run a quoted string.
    let mut wrapped = (1..words.len()).filter_map(|start| GitCall::of(&words[start..]));
    let quotes_us = |word: &ShellWord| {
        let letters: String =
            word.text.to_lowercase().chars().filter(char::is_ascii_alphanumeric).collect();
        word.text.contains([' ', '(']) && letters.contains("gitoracle")
    };
    wrapped
        .find_map(|git| git_objection(&git, places).filter(|_| !git.arguments.is_empty()))
        .or(words.iter().any(quotes_us).then_some(SPEAKS))
}

fn git_objection(git: &GitCall, places: &Places) -> Option<&'static str> {
    let GitCall { options, subcommand, arguments } = git;
    let mut settings = options.windows(2).filter(|pair| pair[0].text == "-c").map(|pair| &pair[1]);
    let has = |options: &str| arguments.iter().any(|word| is_listed(options, &word.text));
    let is_unusual = |word: &ShellWord| {
        !word.is_fixed()
            || word.text.starts_with("--config-env")
            || word.text.starts_with("--exec-path")
    };
    if !subcommand.is_fixed()
        || options.iter().any(is_unusual)
        || !settings.all(is_harmless_setting)
    {
        return Some(RECONFIGURES);
    }
    let names_store = |word: &ShellWord| {
        let may_be_ours = word.text.contains(&places.branch)
            || word.text.contains("refs/oracle")
            || (word.text.contains(':') && word.text.contains('*'));
        may_be_ours && !word.text.contains(' ')
    };
    let is_objectionable = match &*subcommand.text.to_lowercase() {
        "oracle" => return speaks_for_a_person(arguments, places.commands).then_some(SPEAKS),
        "config" => {
            let mut operands = arguments
                .iter()
                .filter(|word| !word.is_option() && !is_listed("set unset", &word.text));
            let is_read = match arguments.iter().find(|word| {
                !is_listed(
                    "--global --local --system --show-origin --show-scope --bool",
                    &word.text,
                )
            }) {
                Some(first) => {
                    is_listed("get list --get --get-all --get-regexp --list -l", &first.text)
                        || (arguments.last() == Some(first)
                            && first.text.contains('.')
                            && arguments.iter().filter(|word| *word == first).count() == 1)
                }
                None => true,
            };
            !arguments.iter().all(ShellWord::is_fixed)
                || !(is_read
                    || (operands.next().is_some_and(is_harmless_setting)
                        && !has("-e --edit -f --file --rename-section")))
        }
        "update-ref" | "symbolic-ref" | "fast-import" | "replace" => true,
        _ => !git.only_reads() && arguments.iter().any(names_store),
    };
    is_objectionable.then_some(RECONFIGURES)
}

fn is_harmless_setting(setting: &ShellWord) -> bool {
    let setting = setting.text.to_lowercase();
    is_listed("core.pager=cat core.quotepath=false core.quotepath=off", &setting)
        || setting.split_once('.').is_some_and(|(section, _)| is_listed(HARMLESS_SECTIONS, section))
}
