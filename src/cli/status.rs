//! The `status` command.

use clap::Args;

use super::console::{Console, Exit, field};
use super::{sources, written};
use crate::base::Result;
use crate::base::text::{count, one_line};
use crate::setup::{self, Search, Stale, Trouble};

#[derive(Args)]
pub struct StatusArgs {
    /// List the documents that are read and how each is treated, and likely sources that are left out
    #[arg(long)]
    sources: bool,
}

impl StatusArgs {
    pub fn run(&self, console: &Console) -> Result<Exit> {
        let knowledge = console.knowledge()?;
        if self.sources {
            return sources::run(&knowledge, console);
        }
        console.emit(&setup::status(&knowledge)?, status_lines)
    }
}

fn status_lines(status: &setup::StatusReport) -> Vec<String> {
    let mut lines = match &status.branch {
        Some(branch) => store_lines(branch, status),
        None => vec!["Store: none; `git oracle init` creates one".to_owned()],
    };
    for other in &status.other_stores {
        lines.extend(field(
            "Also reading",
            Some(format!("{}, with {}", other.store, count(other.decisions, "decision"))),
        ));
    }
    let setup::StatusReport { artifacts, ignored_artifacts, artifact_revision, .. } = status;
    let documents = format!(
        "{artifacts} read and {ignored_artifacts} ignored, judged by their state on {artifact_revision}"
    );
    lines.extend(field("Documents", Some(documents)));
    lines.extend(field("Search", Some(search_line(status.search.as_ref()))));
    let calls = format!("{} waiting; run `git oracle inbox`", count(status.waiting_calls, "call"));
    lines.extend(field("Gate", Some(calls).filter(|_| status.waiting_calls > 0)));
    lines.extend(field("Model", status.model.as_ref()));
    let troubles = status.conflicts.iter().map(|one| trouble_lines("Conflict", one));
    let troubles = troubles.chain(status.stale.iter().map(stale_lines));
    for block in troubles.chain(status.problems.iter().map(|one| trouble_lines("Problem", one))) {
        lines.push(String::new());
        lines.extend(block);
    }
    lines
}

fn search_line(search: Option<&Search>) -> String {
    match search {
        None => "by words alone; `git oracle setup search` adds search by meaning".to_owned(),
        Some(Search { model, backlog: 0 }) => format!("by words and meaning, with {model}"),
        Some(Search { model, backlog }) => format!(
            "by words and meaning, with {model}; {} to embed, which `git oracle setup search` does at once",
            count(*backlog, "passage")
        ),
    }
}

fn store_lines(branch: &str, status: &setup::StatusReport) -> Vec<String> {
    let setup::StatusReport { ahead, behind, .. } = status;
    let review = if status.review { ", under review" } else { "" };
    let remote =
        status.remote.as_ref().map(|remote| format!("{remote}; {ahead} ahead and {behind} behind"));
    let undrained = format!(
        " and {} in the queue; `git oracle teach` drains it",
        count(status.answered, "answer")
    );
    let decisions = count(status.pages, "page") + if status.answered > 0 { &undrained } else { "" };
    let pending = match &status.pending_since {
        Some(date) => format!(
            "{}, the oldest from {date}; run `git oracle inbox`",
            count(status.pending, "question")
        ),
        None if status.pending > 0 => {
            format!("{}; run `git oracle inbox`", count(status.pending, "question"))
        }
        None => "none".to_owned(),
    };
    let consulted = format!(
        "{} in the ledgers; {} answered without a person",
        count(status.consultations, "question"),
        status.consultations_answered
    );
    let fields = [
        field("Store", Some(format!("{branch}{review}"))),
        field("Remote", remote),
        field("Decisions", Some(decisions)),
        field("Pending", Some(pending)),
        field(
            "Expired",
            (status.expired > 0).then(|| {
                format!(
                    "{}; run `git oracle inbox`, and `git oracle audit` for what else is stale",
                    count(status.expired, "decision")
                )
            }),
        ),
        field(
            "Delivered",
            match &status.delivery {
                Some(how) => Some(format!("all but {}; {how}", status.undelivered)),
                None => (status.pending > 0).then(|| "all".to_owned()),
            },
        ),
        field(
            "Longest wait",
            status.pending_days.filter(|days| *days > 0).map(|days| count(days as usize, "day")),
        ),
        field("Consulted", Some(consulted).filter(|_| status.consultations > 0)),
    ];
    fields.into_iter().flatten().collect()
}

fn trouble_lines(label: &str, Trouble { message, hints }: &Trouble) -> Vec<String> {
    field(label, Some(message))
        .into_iter()
        .chain(hints.iter().map(|hint| format!("  {}", one_line(hint))))
        .collect()
}

fn stale_lines(Stale { name, rests_on, in_force, before, after }: &Stale) -> Vec<String> {
    let fate = if after.is_some() { "has changed" } else { "is gone or no longer in force" };
    let effect = if *in_force { "" } else { ", so it is not cited" };
    let mut lines = Vec::from_iter(field(
        "Stale",
        Some(format!("{name} rests on {rests_on}, which {fate}{effect}")),
    ));
    if let Some(before) = before {
        lines.extend(
            written::diff(before, after.as_deref().unwrap_or_default())
                .iter()
                .map(|line| format!("  {line}")),
        );
    }
    lines.push(
        "  confirm or correct it with `git oracle teach <slug> --edit -m <reason>`, or retire it"
            .to_owned(),
    );
    lines
}
