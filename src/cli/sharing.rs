//! The `sync`, `propose`, `diff` and `verify` commands.

use clap::{Args, ValueEnum};

use super::console::{Console, Exit, field};
use super::rights::Only;
use crate::base::Error;
use crate::base::Result;
use crate::base::text::{count, one_line};
use crate::sharing::{
    self, Action, Changed, OnRewrite, Proposed, SyncRequest, Synced, Verified, WordRun,
};

#[derive(Args)]
pub struct SyncArgs {
    /// The remote to read and write [default: the one that has the store]
    remote: Option<String>,
    /// Accept the remote's rewritten history, and drop from this clone what the rewrite removed
    #[arg(long, add = Only::Person)]
    accept_rewrite: bool,
    /// Restore what a rewrite of the remote's history removed
    #[arg(long, conflicts_with = "accept_rewrite", add = Only::Person)]
    restore: bool,
}

impl SyncArgs {
    pub fn run(&self, console: &Console) -> Result<Exit> {
        let on_rewrite = match (self.accept_rewrite, self.restore) {
            (true, _) => OnRewrite::Accept,
            (_, true) => OnRewrite::Restore,
            _ => OnRewrite::Refuse,
        };
        let synced = sharing::sync(
            &console.stores()?,
            &SyncRequest { remote: self.remote.clone(), on_rewrite, ..SyncRequest::default() },
        )?;
        console.emit(&synced, synced_lines)?;
        Ok(report_set_aside(console, &synced))
    }
}

#[derive(Args)]
pub struct ProposeArgs {
    /// The proposal's name; it is pushed as oracle-proposal/<NAME> [default: your own name]
    name: Option<String>,
    /// Include only this decision (repeatable)
    #[arg(long, value_name = "SLUG")]
    only: Vec<String>,
    /// Remove the proposed commits, both from the proposal and from this clone
    #[arg(long)]
    withdraw: bool,
}

impl ProposeArgs {
    pub fn run(&self, console: &Console) -> Result<Exit> {
        let name = self.name.clone();
        let only = self.only.clone();
        let action = if self.withdraw {
            Action::Withdraw { name, only }
        } else {
            Action::Propose { name, only }
        };
        let synced =
            sharing::sync(&console.stores()?, &SyncRequest { action, ..SyncRequest::default() })?;
        console.emit(&synced, |synced| {
            let mut lines: Vec<String> = synced
                .withdrawn
                .iter()
                .filter_map(|subject| field("Withdrew", Some(subject)))
                .collect();
            if let Some(proposed) = &synced.proposal {
                lines.push(proposed_line(proposed));
                lines.extend(pull_request_lines(proposed).into_iter().filter(|_| !self.withdraw));
            }
            lines
        })?;
        Ok(report_set_aside(console, &synced))
    }
}

pub fn synced_lines(synced: &Synced) -> Vec<String> {
    let Synced { remote, received, sent, .. } = synced;
    let mut lines = vec![match (received, sent) {
        (0, 0)
            if synced.proposal.is_some()
                || !synced.set_aside.is_empty()
                || !synced.held.is_empty() =>
        {
            format!("Nothing new on {remote}")
        }
        (0, 0) => format!("Up to date with {remote}"),
        _ => {
            format!("Synced with {remote}: received {} and sent {sent}", count(*received, "commit"))
        }
    }];
    if let Some(proposed) = &synced.proposal {
        lines.push(proposed_line(proposed));
        lines.extend(pull_request_lines(proposed).into_iter().filter(|_| proposed.needs_review));
    }
    for held in &synced.held {
        let name = &held.name;
        let commits = count(held.commits, "commit");
        lines.push(match held.closed {
            true => format!("Not delivered: {commits} of a proposal that was closed; run `git oracle propose {name}`, or add --withdraw"),
            false => format!("Not merged yet: {commits} of the proposal {name}; `git oracle propose {name}` updates it"),
        });
    }
    let waiting = [(synced.conflicts, "conflict"), (synced.pending, "question")];
    let waiting: Vec<String> = waiting
        .into_iter()
        .filter(|(number, _)| *number > 0)
        .map(|(number, noun)| count(number, noun))
        .collect();
    lines.extend(
        (!waiting.is_empty())
            .then(|| format!("Pending: {}; run `git oracle inbox`", waiting.join(" and "))),
    );
    lines
}

pub fn report_set_aside(console: &Console, Synced { set_aside, .. }: &Synced) -> Exit {
    for fault in set_aside {
        console.error(
            &Error::refused(format!("not delivered, though the rest is: {fault}"))
                .hint(fault.kind.remedy()),
        );
    }
    if set_aside.is_empty() { Exit::Yes } else { Exit::No }
}

fn proposed_line(Proposed { commits, branch, remote, .. }: &Proposed) -> String {
    format!("Proposed {} on {remote} as {branch}", count(*commits, "commit"))
}

fn pull_request_lines(Proposed { url, branch, base, .. }: &Proposed) -> Vec<String> {
    match url {
        Some(url) => vec!["Open a pull request:".to_owned(), format!("  {url}")],
        None => vec![format!(
            "Open a pull request from {branch} into {base}; `git oracle diff --format markdown` describes it"
        )],
    }
}

#[derive(Args)]
pub struct DiffArgs {
    /// A range such as `origin/oracle-knowledge..origin/oracle-proposal/<name>` [default: what the team's branch lacks]
    range: Option<String>,
    #[arg(long, default_value = "text", ignore_case = true)]
    format: DiffFormat,
}

#[derive(Clone, Copy, ValueEnum)]
enum DiffFormat {
    /// For a terminal, with changes marked as in `git diff --word-diff`
    Text,
    /// For a pull request
    Markdown,
}

impl DiffArgs {
    pub fn run(&self, console: &Console) -> Result<Exit> {
        console.emit_found(
            &sharing::diff(&console.stores()?, self.range.as_deref())?,
            "no decision has changed",
            |diff: &sharing::Diff| match self.format {
                DiffFormat::Markdown => diff.markdown().lines().map(str::to_owned).collect(),
                DiffFormat::Text => {
                    let files =
                        diff.files.iter().map(|path| vec![format!("Changed {}", one_line(path))]);
                    diff.decisions
                        .iter()
                        .map(changed_lines)
                        .chain(files)
                        .collect::<Vec<_>>()
                        .join(&String::new())
                }
            },
        )
    }
}

fn changed_lines(changed: &Changed) -> Vec<String> {
    let marked = |span| match span {
        WordRun::Same(text) => text,
        WordRun::Removed(text) => format!("[-{text}-]"),
        WordRun::Added(text) => format!("{{+{text}+}}"),
    };
    let words = changed.spans().into_iter().map(marked).collect::<Vec<_>>().join(" ");
    let details = [
        field("Question", changed.question.as_ref()),
        field("Position", Some(words).filter(|words| !words.is_empty())),
        field("Reason", changed.reason.as_ref()),
    ];
    let title = format!("{} {}", changed.kind.label(), changed.name);
    std::iter::once(title)
        .chain(details.into_iter().flatten().map(|line| format!("  {line}")))
        .collect()
}

#[derive(Args)]
#[command(after_help = "\
Exits 1 on a rewritten or deleted answer, an edited ledger entry, a malformed record, a dead link or a \
credential, and on history that this clone does not have.")]
pub struct VerifyArgs {
    /// The commits to check: `<base>..<tip>`, or one commit and all its history [default: the whole store]
    range: Option<String>,
}

impl VerifyArgs {
    pub fn run(&self, console: &Console) -> Result<Exit> {
        let verified = sharing::verify(&console.stores()?, self.range.as_deref())?;
        console.emit(&verified, |Verified { commits, faults }| match faults.len() {
            0 => vec![format!("Verified {}", count(*commits, "commit"))],
            _ => faults.iter().map(|fault| one_line(&fault.to_string())).collect(),
        })?;
        Ok(verdict_on(console, &verified))
    }
}

pub fn verdict_on(console: &Console, Verified { faults, .. }: &Verified) -> Exit {
    let remedies: std::collections::BTreeSet<&str> =
        faults.iter().map(|fault| fault.kind.remedy()).collect();
    remedies.iter().for_each(|remedy| console.note(&format!("hint: {remedy}")));
    if faults.is_empty() { Exit::Yes } else { Exit::No }
}
