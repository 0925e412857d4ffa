//! The decisions and documents that govern the files of a change, and the consultations behind it.
//!
//! Decisions that apply everywhere are left out, since they would be listed for every change.

use std::collections::{BTreeSet, HashMap};

use schemars::JsonSchema;
use serde::Serialize;

use super::check::fork_point;
use crate::asking::{self, LedgerEntry, Listed};
use crate::base::git::Oid;
use crate::base::text::{self, markdown::code};
use crate::base::{Error, Kind, Result};
use crate::knowledge::{Knowledge, Revisions};
use crate::sources;
use crate::store::records::{Authority, Note};
use crate::store::{Entry, Marker, State};

const SHOWN: usize = 40;

#[derive(Debug, Default, Serialize, JsonSchema)]
pub struct Relevant {
    pub decisions: Vec<Governing>,
    pub consultations: Vec<LedgerEntry>,
}

#[derive(Debug, Serialize, JsonSchema)]
pub struct Governing {
    #[serde(flatten)]
    pub listed: Listed,
    /// The changed files that are in the decision's scope, or that its question was asked about.
    pub files: Vec<String>,
}

/// `range` is `<base>..<tip>`, or a base alone. The default is what this branch adds to the default branch,
/// including uncommitted work.
pub fn relevant(
    knowledge: &Knowledge,
    range: Option<&str>,
    change: Option<&str>,
) -> Result<Relevant> {
    let stores = &knowledge.stores;
    let repo = knowledge.stores.repo();
    let (base, tip) = range.map_or(("", ""), |range| {
        range.split_once("...").or(range.split_once("..")).unwrap_or((range, ""))
    });
    let resolve = |name: &str| {
        repo.resolve(name).ok_or_else(|| {
            Error::usage(format!("{name} is not a commit")).hint("write the range like main..HEAD")
        })
    };
    let base = match base {
        "" => Revisions::find(repo, stores.own.remote.as_deref())?
            .trunk(repo)
            .map_or_else(|| resolve("HEAD"), Ok)?,
        name => resolve(name)?,
    };
    let branch = if ["", "HEAD"].contains(&tip) {
        asking::current_change(stores)
    } else {
        Some(tip.trim_start_matches("origin/").to_owned())
    };
    let has_own_work = range.is_none() && repo.work_tree().is_some();
    let uncommitted = if has_own_work { repo.changed_paths(true)? } else { Vec::new() };
    relevant_between(
        knowledge,
        base,
        resolve(if tip.is_empty() { "HEAD" } else { tip })?,
        uncommitted,
        change.or(branch.as_deref()),
    )
}

pub fn relevant_between(
    knowledge: &Knowledge,
    base: Oid,
    tip: Oid,
    uncommitted: Vec<String>,
    change: Option<&str>,
) -> Result<Relevant> {
    let stores = &knowledge.stores;
    let repo = knowledge.stores.repo();
    let fork = repo.commit(fork_point(repo, base, tip)?)?;
    let changed: BTreeSet<String> = repo
        .diff(Some(fork.tree), Some(repo.commit(tip)?.tree))?
        .into_iter()
        .map(|file| file.path)
        .chain(uncommitted)
        .collect();
    let asked_at: HashMap<_, _> = stores.read(|snapshot| {
        let entries = snapshot.in_states(&[State::Answered, State::Page])?;
        let paths = |entry: &Entry| {
            entry.decision.notes(Note::Path).map(|path| format!("/{path}")).collect::<Vec<_>>()
        };
        entries
            .iter()
            .filter(|entry| !paths(entry).is_empty())
            .map(|entry| Ok((snapshot.citation(&entry.decision)?, paths(entry))))
            .collect()
    })?;
    let mut decisions = Vec::new();
    // The report is posted for the whole team, so leave out personal notes and other stores' decisions.
    for listed in asking::list(knowledge, &[], &[])?
        .into_iter()
        .filter(|one| one.citation.marker().is_none_or(|marker| marker == Marker::Own))
        // A change is not governed by text that the change itself adds.
        .filter(|one| !one.is_only_on_branch)
    {
        let Some(scope) = Some(&listed.applies_to)
            .filter(|own| !own.is_empty())
            .or(asked_at.get(&listed.citation))
        else {
            continue;
        };
        let tests: Vec<_> = scope
            .iter()
            .filter(|glob| !glob.starts_with('!'))
            .map(|glob| sources::coverage(glob))
            .collect();
        let has_exceptions = tests.len() < scope.len();
        let governs = |file: &&String| {
            if has_exceptions {
                sources::is_in_scope(scope, file)
            } else {
                tests.iter().any(|covers| covers(file))
            }
        };
        let files: Vec<String> = changed.iter().filter(governs).cloned().collect();
        drop(tests);
        decisions.extend((!files.is_empty()).then_some(Governing { listed, files }));
    }
    let consultations = match change.map(|change| asking::ledger(stores, change)) {
        Some(Err(error)) if error.kind == Kind::Failure => return Err(error),
        found => found.and_then(Result::ok).unwrap_or_default(),
    };
    Ok(Relevant { decisions, consultations })
}

impl Relevant {
    /// The report as Markdown. Empty if nothing applies.
    pub fn markdown(&self) -> String {
        let short = |words: &str| code(&text::abridge(&text::secrets::mask(words), 300));
        let decision = |Governing { listed, files }: &Governing| {
            let advisory = if listed.authority == Authority::Advisory { " (advisory)" } else { "" };
            let asked = listed
                .question
                .iter()
                .chain(&listed.title)
                .map(|question| short(question) + " ")
                .collect::<String>();
            // For a document, the position is only its first deciding passage, so mark it as an excerpt.
            let opening = if listed.path.is_some() { " […]" } else { "" };
            let more = if files.len() > 1 {
                format!(" and {} more", files.len() - 1)
            } else {
                String::new()
            };
            format!(
                "- {}{advisory}: {asked}{}{opening}\n  - For {}{more}\n",
                code(&listed.citation),
                short(&listed.position),
                code(&files[0])
            )
        };
        let consultation = |entry: &LedgerEntry| {
            let said = [
                entry.answer.as_deref(),
                entry.cited.first().map(|citation| &**citation),
                entry.note.as_deref(),
            ];
            let said: Vec<String> = said.into_iter().flatten().map(short).collect();
            format!(
                "- {} {}: {}\n",
                entry.name,
                short(&entry.question),
                if said.is_empty() { "not answered yet".to_owned() } else { said.join(", ") }
            )
        };
        let section = |title: &str, lines: Vec<String>| {
            let more = if lines.len() > SHOWN {
                format!("- and {} more\n", lines.len() - SHOWN)
            } else {
                String::new()
            };
            (!lines.is_empty()).then(|| {
                format!("### {title}\n\n{}{more}", lines[..lines.len().min(SHOWN)].concat())
            })
        };
        let sections = [
            section(
                "Decisions that govern this change",
                self.decisions.iter().map(decision).collect(),
            ),
            section("What it asked", self.consultations.iter().map(consultation).collect()),
        ];
        sections.into_iter().flatten().collect::<Vec<_>>().join("\n")
    }
}
