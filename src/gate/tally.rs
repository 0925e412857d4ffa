//! Counts a run's calls that needed no ruling. Only tool and program names are kept, in a file local to this
//! clone.

use std::collections::BTreeMap;
use std::fs::{self, File};
use std::io::Write;
use std::path::PathBuf;

use schemars::JsonSchema;
use serde::Serialize;

use super::policy::RulingVerdict;
use super::shell::{is_listed, program_name};
use super::tiers::CallPart;
use crate::base::git::{LocalFile, Repo};

#[derive(Debug, Serialize, JsonSchema)]
pub struct Tally {
    pub verdict: String,
    /// A tool, or a program with its subcommand.
    pub what: String,
    pub count: usize,
}

fn path(repo: &Repo, run: &str) -> PathBuf {
    repo.local_file(LocalFile::RunCalls(run))
}

pub fn count(repo: &Repo, run: &str, verdict: RulingVerdict, tool: &str, parts: &[CallPart]) {
    let name = |part: &CallPart| {
        let CallPart::Command(command) = part else { return None };
        let program = program_name(command.words.first().filter(|_| !command.is_neutral)?);
        let has_subcommands = is_listed("git cargo go npm npx pnpm yarn make", &program);
        let subcommand = command
            .words
            .get(1)
            .filter(|word| has_subcommands && word.text.bytes().all(|b| b.is_ascii_lowercase()));
        Some(subcommand.map_or(program.clone(), |word| format!("{program} {}", word.text)))
    };
    let what = parts.iter().find_map(name).unwrap_or_else(|| tool.to_owned());
    let line = format!("{} {}\n", verdict.as_str(), what.escape_debug());
    // Ignore a failed write: an incomplete summary is no reason to block a call.
    let _ = File::options()
        .create(true)
        .append(true)
        .open(path(repo, run))
        .and_then(|mut file| file.write_all(line.as_bytes()));
}

/// The run's counts, most frequent first.
pub fn of_run(repo: &Repo, run: &str) -> Vec<Tally> {
    let text = fs::read_to_string(path(repo, run)).unwrap_or_default();
    let mut counts = BTreeMap::new();
    text.lines()
        .filter_map(|line| line.split_once(' '))
        .for_each(|key| *counts.entry(key).or_default() += 1);
    let mut all: Vec<_> = counts
        .into_iter()
        .map(|((verdict, what), count)| Tally { verdict: verdict.into(), what: what.into(), count })
        .collect();
    all.sort_by_key(|tally| std::cmp::Reverse(tally.count));
    all
}
