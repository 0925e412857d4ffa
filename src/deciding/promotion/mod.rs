//! Promotion: writes stored decisions as decision records in the work tree. Once a record is merged, the
//! stored decision redirects to the record.

mod house_style;
mod record_text;

use std::collections::BTreeMap;
use std::fs;
use std::path::Path;

use schemars::JsonSchema;
use serde::Serialize;

use crate::base::{Context, Error, Result, files, text};
use crate::knowledge::{
    Force, Knowledge, Ladder, Source, StoredVersion, cited_sources, decision_sources,
    force_in_its_scope, records_of,
};
use crate::sources::{self, FileContext, Meaning, SourceFile, StoredAs, TeamWords};
use crate::store::records::{Authority, Id, Note};
use crate::store::{Citation, Marker};
use house_style::HouseStyle;
use record_text::{Markup, RecordText};

/// A status that is not known to mean "accepted" makes a record advisory.
const ADVISORY: &str = "Advisory";
const TITLE_WIDTH: usize = 120;

#[derive(Debug, Serialize, JsonSchema)]
pub struct Promoted {
    pub citation: Citation,
    /// The record's path from the repository root. Null if the record cannot be written.
    pub path: Option<String>,
    /// Whether the file was written now. False if it already existed or cannot be written.
    pub is_new: bool,
    /// A remark about the record, or the reason why it was not written.
    pub remark: Option<String>,
}

/// Promotes the named decision, or else all decisions in force. `folder` is as the user typed it.
pub fn promote(
    knowledge: &Knowledge,
    name: Option<&str>,
    folder: Option<&str>,
) -> Result<Vec<Promoted>> {
    let repo = knowledge.stores.repo();
    let root = repo
        .work_tree()
        .ok_or_else(|| Error::usage("this repository has no work tree to write a record in"))?;
    let folder = folder.map(|typed| repo.path_from_root(typed)).transpose()?;
    let planned = knowledge.read(|ladder| {
        let mut style = HouseStyle::of(ladder, folder.as_deref())?;
        let in_folder = survey(root, &mut style);
        let mut planned = Vec::new();
        for source in chosen(ladder, name)? {
            let Some(stored) = &source.decision else { continue };
            let merged = records_of(ladder, stored.rung, &stored.entry.decision.id)?;
            let merged = merged.iter().filter_map(|one| {
                Some((one.artifact()?.stored_as.clone()?, one.path().to_owned()))
            });
            let mut known: Vec<_> = merged
                .chain(in_folder.get(&stored.entry.decision.id).into_iter().flatten().cloned())
                .collect();
            known.retain(|(_, path)| root.join(path).exists() || source.promoted_to().is_some());
            let is_current = |(written, _): &&(StoredAs, String)| {
                stored.entry.decision.head_ids().contains(&written.version)
            };
            let outcome = match (known.iter().find(is_current), known.first()) {
                (Some((_, path)), _) => {
                    Ok(RecordDraft { path: path.clone(), ..RecordDraft::default() })
                }
                (None, Some((_, path))) => Err(format!(
                    "{path} has an earlier version of it; delete that, and run this again"
                )),
                (None, None) => plan(ladder, &mut style, root, &source, stored)?,
            };
            planned.push((source.citation.clone(), stored.entry.decision.id.clone(), outcome));
        }
        Ok(planned)
    })?;
    let drafts: Vec<_> =
        planned.iter().filter_map(|(_, id, outcome)| Some((id, outcome.as_ref().ok()?))).collect();
    note_paths(knowledge, &drafts)?;
    for (_, RecordDraft { path, text, .. }) in drafts {
        if let Some(text) = text {
            files::write(&root.join(path), text.as_bytes(), files::PLAIN)
                .context(format_args!("write {path}"))?;
        }
    }
    let promoted = |(citation, _, outcome)| match outcome {
        Ok(RecordDraft { path, text, remark, .. }) => {
            Promoted { citation, path: Some(path), is_new: text.is_some(), remark }
        }
        Err(why) => Promoted { citation, path: None, is_new: false, remark: Some(why) },
    };
    Ok(planned.into_iter().map(promoted).collect())
}

/// Notes each record's path on its decision. Otherwise deleting the record would make the
/// decision bind again.
fn note_paths(knowledge: &Knowledge, drafts: &[(&Id, &RecordDraft)]) -> Result<()> {
    let written = knowledge.stores.write(|transaction| {
        for (id, RecordDraft { path, replaces, .. }) in drafts {
            if let Some(version) = replaces
                && let Some(mut decision) = transaction.current(id)?
            {
                decision.note(Note::PromotedTo, &format!("{version} {path}"));
                transaction.put(decision);
            }
        }
        transaction.describe("teach", "wiki", "note the records that were written");
        Ok(())
    });
    written.map(drop)
}

/// The decisions to promote, oldest first, so that the records are numbered in date order.
fn chosen(ladder: &Ladder, name: Option<&str>) -> Result<Vec<Source>> {
    let Some(name) = name else {
        let own = ladder.rungs.iter().position(|rung| rung.marker == Marker::Own);
        let mut all = own.map_or(Ok(Vec::new()), |own| decision_sources(ladder, own, &[]))?;
        all.sort_by_key(|source| {
            (source.decision.as_ref().map(|stored| stored.entry.decided), source.citation.clone())
        });
        all.dedup_by(|one, other| one.is_same_as(other));
        return Ok(all);
    };
    let mut sources = cited_sources(ladder, &name.into(), &[])?;
    sources.retain(|source| source.citation.marker() == Some(Marker::Own));
    sources.truncate(1);
    match sources.is_empty() {
        true => Err(Error::refused(format!("{name} is not a decision of this repository's store"))
            .hint("`git oracle list` shows them")),
        false => Ok(sources),
    }
}

/// Marks the folder's file names as taken, and returns the files that were promoted from stored decisions.
fn survey(root: &Path, style: &mut HouseStyle) -> BTreeMap<Id, Vec<(StoredAs, String)>> {
    let mut written: BTreeMap<Id, Vec<_>> = BTreeMap::new();
    for entry in fs::read_dir(root.join(&style.folder)).into_iter().flatten().flatten() {
        let name = entry.file_name().to_string_lossy().into_owned();
        let inner = if entry.path().is_dir() { &*style.ending } else { "" };
        let path = joined(&style.folder, &format!("{name}{inner}"));
        let named =
            fs::read_to_string(root.join(&path)).ok().and_then(|text| StoredAs::named_in(&text));
        if let Some(stored_as) = named {
            written.entry(stored_as.decision.clone()).or_default().push((stored_as, path));
        }
        style.taken.push(name);
    }
    written
}

fn joined(folder: &str, name: &str) -> String {
    if folder.is_empty() { name.to_owned() } else { format!("{folder}/{name}") }
}

/// Drafts a decision's record. The inner error says why the record cannot be written.
fn plan(
    ladder: &Ladder,
    style: &mut HouseStyle,
    root: &Path,
    source: &Source,
    stored: &StoredVersion,
) -> Result<Result<RecordDraft, String>> {
    let decision = &stored.entry.decision;
    let statement = &stored.version.statement;
    let mut attempt = |name: &str, title: &str| {
        let drafted = draft(style, root, stored, name, &text::abridge(title, TITLE_WIDTH));
        drafted.inspect_err(|_| drop(style.taken.pop()))
    };
    Ok(match force_in_its_scope(ladder, source)? {
        Force::Unsettled(why) | Force::Void(why) => Err(why),
        Force::Advisory(why) if statement.authority == Authority::Binding => Err(why),
        _ => {
            let name = decision.name();
            let position = statement.position.as_deref().unwrap_or_default();
            let title = decision
                .wordings()
                .next()
                .map_or_else(|| sources::summary(position), str::to_owned);
            // Retry with neutral wording: a name such as "readme" or a title such as "Deprecated: …" would
            // change how the record is read.
            attempt(name.as_str(), &title)
                .or_else(|_| {
                    attempt(&format!("decision-on-{name}"), &format!("Decision on \"{title}\""))
                })
                .or_else(|_| attempt("team-decision", "A decision of the team"))
        }
    })
}

#[derive(Default)]
struct RecordDraft {
    path: String,
    /// `None` if the file already exists.
    text: Option<String>,
    /// The stored version that the record will replace.
    replaces: Option<Id>,
    remark: Option<String>,
}

/// Renders a record and parses it back, since the record's status will become the decision's. The error says
/// why the record is unsuitable.
fn draft(
    style: &mut HouseStyle,
    root: &Path,
    stored: &StoredVersion,
    name: &str,
    title: &str,
) -> Result<RecordDraft, String> {
    let decision = &stored.entry.decision;
    let statement = &stored.version.statement;
    let (stem, title) =
        style.next(name, title, stored.version.decided.first().map_or("", |stamp| &stamp.date));
    let mut path = joined(&style.folder, &format!("{stem}{}", style.ending));
    let mut remark = None;
    if Markup::of(&path) != Markup::Markdown
        && !(statement.applies_to.is_empty() && decision.rules().is_empty())
    {
        path = joined(&style.folder, &format!("{stem}.md"));
        remark = Some(
            "it is in Markdown, since only front matter can hold its paths and rules".to_owned(),
        );
    }
    if root.join(&path).exists() {
        return Err(format!("{path} exists"));
    }
    let render = |status: Option<&str>, is_copy| {
        let stored_as = StoredAs {
            name: decision.name().to_string(),
            decision: decision.id.clone(),
            version: stored.version_id.clone(),
            is_copy,
        };
        RecordText { style, markup: Markup::of(&path), stored, title: &title, status, stored_as }
            .render()
    };
    let mut text = render(style.accepted.as_deref(), false);
    let file =
        SourceFile { path: &path, context: &FileContext::default(), words: &TeamWords::default() };
    let read =
        file.read(&text, None)?.into_iter().next().map(|one| one.artifact).unwrap_or_default();
    let is_in_force = matches!(read.status.meaning, Meaning::InForce | Meaning::Unstated);
    if !is_in_force || read.caveat.is_some() || read.entry.is_some() || !read.genre.is_record() {
        return Err(format!(
            "{path} would not be read as a decision record in force; name another folder with --folder"
        ));
    }
    // A path that is missing from the tree is not read as scope, so the record could apply everywhere.
    let has_its_scope =
        read.scope_in(|path| root.join(path).exists()).len() == statement.applies_to.len();
    let lacks = match stored.version.last_day() {
        Some(_) => Some("a record has no end date"),
        None => (!has_its_scope).then_some("a record cannot name its paths"),
    };
    if lacks.is_some() || statement.authority == Authority::Advisory {
        if style.accepted.is_none() {
            return Err("it must be marked as advisory, and these records have no status; name another folder with --folder".to_owned());
        }
        text = render(Some(ADVISORY), lacks.is_some());
    }
    let copy = lacks.map(|why| {
        format!("it is an advisory copy, and the stored decision still binds, since {why}")
    });
    let replaces = lacks.is_none().then(|| stored.version_id.clone());
    Ok(RecordDraft { path, text: Some(text), replaces, remark: copy.or(remark) })
}
