//! The brief: a table of contents of what a team has decided, in a few kilobytes, with one source per line.

mod folds;
mod said;

use std::collections::HashSet;

use serde::{Deserialize, Serialize};

use super::list::SearchWords;
use crate::base::{Error, Result, text};
use crate::knowledge::{Contents, Item, ItemKind, Knowledge, Ladder, scopes_overlap};
use crate::sources;
use crate::store::{Marker, State};
use folds::{Folding, size};
pub use said::{ItemChange, Said, said_as};

const BUDGET: usize = 6_000;
/// The most bytes reserved for documents' names when the stored decisions have to be folded.
const FOR_DOCUMENTS: usize = 1_000;
const FOLLOWED_RECORDS: usize = 1_000;
const PENDING_SHOWN: usize = 3;
const NAMES_BYTES: usize = 300;

/// The arguments of `list --brief`. Setting `words`, `fold` or `is_whole` removes the size limit.
#[derive(Default)]
pub struct BriefRequest {
    pub paths: Vec<String>,
    pub words: Vec<String>,
    pub fold: Option<String>,
    pub is_whole: bool,
}

#[derive(Default, Serialize, Deserialize)]
pub struct Brief {
    pub lines: Vec<String>,
    /// The [`said_as`] keys of the items that the brief shows, and of unscoped records that it only counts.
    pub shown: Vec<String>,
    /// Whether some stored decisions are only counted in folds, and not shown.
    pub is_folded: bool,
}

pub fn brief(knowledge: &Knowledge, request: &BriefRequest) -> Result<Vec<String>> {
    let repo = knowledge.stores.repo();
    let paths = repo.paths_from_root(&request.paths)?;
    let is_folder = |path: &&String| repo.work_tree().is_some_and(|root| root.join(path).is_dir());
    knowledge.read(|ladder| {
        let mut items = Contents::of(ladder)?.all()?;
        let (folders, files): (Vec<&String>, Vec<&String>) = paths.iter().partition(is_folder);
        let folders: Vec<_> = folders.into_iter().map(|path| sources::of_folder(path)).collect();
        items.retain(|item| {
            paths.is_empty()
                || files.iter().any(|path| item.applies_to(path))
                || folders.iter().any(|folder| scopes_overlap(folder, &item.scope))
        });
        if request.fold.is_none() && request.words.is_empty() && !request.is_whole {
            let flags =
                request.paths.iter().map(|path| format!(" --path {}", text::shell_word(path)));
            let lines = lay_out(ladder, &items, &flags.collect::<String>(), BUDGET)?.lines;
            return Ok(if lines.is_empty() {
                vec!["Nothing has been decided yet.".into()]
            } else {
                lines
            });
        }
        if let Some(fold) = &request.fold {
            items.retain(|item| folds::holds(fold, item));
            if items.is_empty() {
                return Err(Error::refused(format!("there is no fold named {fold}"))
                    .hint("`git oracle list --brief` names the folds"));
            }
        }
        let wanted = SearchWords::new(&request.words);
        items.retain(|item| wanted.are_all_in(&item.line()));
        Ok(unfolded(&items))
    })
}

/// The brief for an agent's client, without the guides that the client `loads` itself. The brief may grow to
/// `most` bytes if that avoids folding any stored decision.
pub fn brief_for_client(
    ladder: &Ladder,
    contents: &Contents,
    client: &str,
    loads: fn(&str) -> bool,
    most: usize,
) -> Result<Brief> {
    let is_its_own = |item: &Item| item.kind == ItemKind::Guide && loads(&item.path);
    let mut lacking: Vec<String> = contents.kept(&format!("guides of {client}"), || {
        Ok(contents.all()?.into_iter().filter(is_its_own).map(|item| item.path).collect())
    })?;
    lacking.retain(|path| !ladder.is_checked_out(path));
    contents.kept(&format!("brief for {client} without {lacking:?}"), || {
        let mut items = contents.all()?;
        items.retain(|item| !is_its_own(item) || lacking.contains(&item.path));
        let usual = lay_out(ladder, &items, "", BUDGET)?;
        let longer = usual.is_folded.then(|| lay_out(ladder, &items, "", most)).transpose()?;
        Ok(longer.filter(|longer| !longer.is_folded).unwrap_or(usual))
    })
}

fn heading(kind: ItemKind) -> &'static str {
    match kind {
        ItemKind::Decision => "Stored decisions in force:",
        ItemKind::Record => {
            "Decision records in force, in short (read one with `git oracle show <citation>` before you rely on it):"
        }
        ItemKind::Guide => "Guides and design documents:",
        ItemKind::Prose => "Other documentation, which is advisory:",
        ItemKind::Dead => "Records that are NOT in force:",
        ItemKind::Unmerged => {
            "Text that is not known to be on the default branch, and so not decided, is in:"
        }
    }
}

/// Lists every item. Items not in force are marked on their own line, since `grep` drops the headings.
fn unfolded(items: &[Item]) -> Vec<String> {
    let mut sorted: Vec<&Item> = items.iter().collect();
    sorted.sort_by_key(|item| item.kind);
    let mut lines = Vec::new();
    for section in sorted.chunk_by(|a, b| a.kind == b.kind) {
        lines.push(heading(section[0].kind).to_owned());
        lines.extend(section.iter().map(|item| match item.kind {
            ItemKind::Dead | ItemKind::Unmerged => format!("{} [not in force]", item.line()),
            _ => item.line(),
        }));
    }
    lines
}

/// Fits the sections into `budget` bytes. `flags` are repeated in each command that lists a fold.
fn lay_out(ladder: &Ladder, items: &[Item], flags: &str, budget: usize) -> Result<Brief> {
    let of_kind = |kind| items.iter().filter(|item| item.kind == kind).collect::<Vec<_>>();
    let folding = |kind, noun| Folding { items: of_kind(kind), noun, flags };
    let decisions = folding(ItemKind::Decision, "decision");
    let documents = [folding(ItemKind::Record, "record"), folding(ItemKind::Guide, "document")];
    let mut closing: Vec<String> = [ItemKind::Prose, ItemKind::Dead, ItemKind::Unmerged]
        .into_iter()
        .filter_map(|kind| one_line_of(&of_kind(kind), flags))
        .collect();
    closing.extend(pending(ladder)?);

    let kinds = [ItemKind::Decision, ItemKind::Record, ItemKind::Guide];
    let headings: Vec<String> = kinds.map(|kind| heading(kind).to_owned()).into();
    let room = budget.saturating_sub(size(&closing) + size(&headings));
    let least: usize = documents.iter().map(Folding::least_size).sum();
    let whole = [Item::line, Item::short_line]
        .into_iter()
        .find_map(|line| decisions.whole(line, room.saturating_sub(least)));
    let is_folded = whole.is_none();
    let (stored, mut shown) = match whole {
        Some(lines) => (lines, decisions.items.clone()),
        None => {
            let names = documents.iter().filter_map(|all| all.whole(Item::name_line, usize::MAX));
            let for_documents = names.map(|lines| size(&lines)).sum::<usize>().min(FOR_DOCUMENTS);
            decisions.folded(Item::short_line, room.saturating_sub(for_documents.max(least)))
        }
    };
    let [records, guides] = richest(&documents, room.saturating_sub(size(&stored)));
    // A folded record counts as shown, since the agent may open the fold and must be told if the record ends.
    shown.extend(
        documents[0].items.iter().filter(|item| item.scope.is_empty()).take(FOLLOWED_RECORDS),
    );

    // A scoped document counts as shown only if its whole short line is printed. Otherwise the agent is told
    // again on first reaching one of the document's paths.
    let printed: HashSet<&String> = records.iter().chain(&guides).collect();
    let limited = documents.iter().flat_map(|all| &all.items).filter(|item| !item.scope.is_empty());
    shown.extend(limited.filter(|item| printed.contains(&item.short_line())));

    let mut lines = Vec::new();
    for (heading, section) in headings.into_iter().zip([stored, records, guides]) {
        lines.extend((!section.is_empty()).then_some(heading).into_iter().chain(section));
    }
    lines.extend(closing);
    Ok(Brief { lines, shown: shown.into_iter().map(said_as).collect(), is_folded })
}

/// The lines for records and for guides, in as much detail as fits. Naming every item takes priority.
fn richest([records, guides]: &[Folding; 2], room: usize) -> [Vec<String>; 2] {
    type Line = fn(&Item) -> String;
    let named = |all: &Folding, room| {
        all.whole(Item::name_line, room).unwrap_or_else(|| all.folded(Item::name_line, room).0)
    };
    let first = named(records, room.saturating_sub(guides.least_size()));
    let second = named(guides, room.saturating_sub(size(&first)));
    let mut sections = [first, second];
    let details: [(usize, &Folding, Line); 3] =
        [(0, records, Item::title_line), (1, guides, Item::short_line), (0, records, Item::line)];
    for (index, all, line) in details {
        if let Some(lines) = all.whole(line, room.saturating_sub(size(&sections[1 - index]))) {
            sections[index] = lines;
        }
    }
    sections
}

/// Summarises a section of items that are not decisions in one line, with as many names as fit.
fn one_line_of(items: &[&Item], flags: &str) -> Option<String> {
    let kind = items.first()?.kind;
    let command = folds::command(&folds::name_of(items[0], true), flags);
    let mut names: Vec<String> = Vec::new();
    for item in items.iter().filter(|_| kind != ItemKind::Prose) {
        let why = item.remark.as_ref().map(|why| format!(" ({why})")).unwrap_or_default();
        let title = if item.is_entry() { format!(" \"{}\"", item.title) } else { String::new() };
        let name = text::one_line(&format!("{}{title}{why}", item.citation));
        if size(&names) + name.len() > NAMES_BYTES {
            break;
        }
        names.push(name);
    }
    let unnamed = items.len() - names.len();
    names.dedup();
    match unnamed {
        0 => {}
        all if names.is_empty() => names.push(format!("{}: {command}", text::count(all, "file"))),
        more => names.push(format!("and {more} more: {command}")),
    }
    Some(format!("{} {}", heading(kind), names.join(", ")))
}

fn pending(ladder: &Ladder) -> Result<Vec<String>> {
    let own = ladder.rungs.iter().find(|rung| rung.marker == Marker::Own);
    let Some(snapshot) = own.map(|rung| &rung.snapshot) else { return Ok(Vec::new()) };
    let open = snapshot.in_states(&State::OPEN)?;
    let mut lines = Vec::new();
    for entry in open.iter().rev().take(PENDING_SHOWN) {
        let question = text::abridge(entry.decision.wordings().next().unwrap_or_default(), 100);
        let name = snapshot.label(&entry.decision)?;
        let state =
            if entry.state() == State::Conflict { "its answers conflict" } else { "pending" };
        lines.push(format!("- q-{name} ({state}, not decided): {question:?}"));
    }
    let more = open.len() - lines.len();
    lines.extend((more > 0).then(|| format!("- {more} more: git oracle pending")));
    let count = text::count(open.len(), "question");
    lines.splice(..0, (!open.is_empty()).then(|| format!("Waiting for a person: {count}.")));
    Ok(lines)
}
