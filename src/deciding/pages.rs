//! Pages that a person writes by hand. If any part is invalid, nothing is recorded.

use std::collections::BTreeSet;
use std::fs;
use std::path::{Path, PathBuf};

use super::correct::{decided, inherited, needs_reason, side_of_taught, supersede};
use super::record::put_decision;
use super::staging::put_first_version;
use super::terms::{Terms, checked_terms, overrulable};
use super::written::Written;
use crate::asking::name_for;
use crate::base::{Context, Error, Result, files, input, text};
use crate::knowledge::{Knowledge, Ladder, Source, cited_sources, split_pin};
use crate::sources;
use crate::store::Citation;
use crate::store::records::{Decision, Draft, Id, Slug, Statement};
use crate::store::{Entry, Transaction};

/// Records a Markdown file, or every Markdown file in a folder. A page that already exists is corrected.
pub fn record_pages(knowledge: &Knowledge, path: &Path, terms: &Terms) -> Result<Vec<Written>> {
    let terms = checked_terms(knowledge, terms)?;
    let mut drafts = read_drafts(path)?;
    let names: BTreeSet<Slug> = drafts.iter().map(|(_, draft)| draft.decision.name()).collect();
    for (file, draft) in &mut drafts {
        terms.apply(&mut draft.statement);
        draft.statement = with_references_checked(knowledge, &draft.statement, &names)
            .map_err(|error| refusal(file, error))?;
    }
    let committed = knowledge.stores.write(|transaction| {
        let put =
            |(_, draft): &(PathBuf, Draft)| put_draft(transaction, draft, terms.reason.as_deref());
        let pages = drafts.iter().map(put).collect::<Result<Vec<_>>>()?;
        pages.iter().try_for_each(|page| terms.add_notes(transaction, &page.id))?;
        let target = match &pages[..] {
            [page] => page.name.clone(),
            _ => text::count(pages.len(), "page"),
        };
        transaction.describe(
            "record",
            &target,
            terms.reason.as_deref().unwrap_or("written by hand"),
        );
        Ok(pages)
    });
    Ok(committed?.each())
}

/// Corrects a decision in git's editor. If that fails, the error says where the text is kept.
pub fn edit(knowledge: &Knowledge, name: &str, terms: &Terms) -> Result<Written> {
    let stores = &knowledge.stores;
    let terms = checked_terms(knowledge, terms)?;
    let reason = terms.reason.as_deref().ok_or_else(needs_reason)?;
    let before = stores.read(|snapshot| snapshot.unfolded(snapshot.resolve(name)?))?;
    side_of_taught(&before.decision, None)?;
    let mut statement = inherited(decided(&before, name)?);
    let sides =
        before.decision.heads().into_iter().filter_map(|(_, head)| head.statement.position.clone());
    statement.position =
        statement.position.or_else(|| Some(sides.collect::<Vec<_>>().join("\n\n")));
    terms.apply(&mut statement);

    let folder = stores.repo().local_folder();
    let slug = before.decision.name();
    let attempt = format!("write a draft in {}", folder.display());
    let file =
        tempfile::Builder::new().prefix(&format!("{slug}.")).suffix(".md").tempfile_in(&folder);
    let (_, file) = file.context(&attempt)?.keep().context(&attempt)?;
    fs::write(&file, Draft::render(&statement)).context(&attempt)?;
    let written = stores.repo().edit(&file).and_then(|()| {
        let draft = Draft::parse_body(&slug, &read_page(&file)?)
            .map_err(|problem| Error::refused(format!("nothing was written, since {problem}")))?;
        let why = statement.why.clone().filter(|_| draft.statement.position == statement.position);
        let edited = Statement { why, ..draft.statement.clone() };
        let statement = with_references_checked(knowledge, &edited, &BTreeSet::new())?;
        stores.write(|transaction| {
            let mut entry = transaction.snapshot.resolve(before.decision.id.as_str())?;
            if entry.decision.head_ids() != before.decision.head_ids() {
                return Err(Error::refused(format!(
                    "{name} was corrected while you were editing it"
                )));
            }
            entry.decision.notes.extend(draft.decision.notes.iter().cloned());
            supersede(transaction, "correct", entry, statement.clone(), reason)
        })
    });
    let written =
        written.map_err(|error| error.hint(format!("your text is kept in {}", file.display())))?;
    // The correction is committed, so failing to remove the draft is harmless.
    let _ = fs::remove_file(&file);
    Ok(written.into())
}

/// Checks a page's links, citations, globs and rules, and pins each cited document to its current content.
fn with_references_checked(
    knowledge: &Knowledge,
    statement: &Statement,
    siblings: &BTreeSet<Slug>,
) -> Result<Statement> {
    let position = statement.position.as_deref().unwrap_or_default();
    input::refuse_secret("page", position)?;
    let references = sources::references(position);
    let pinned = statement.rests_on.iter().map(|pin| split_pin(pin).0);
    let rests_on = knowledge.read(|ladder| {
        for link in &references.links {
            if !Slug::from_text(link).is_some_and(|name| siblings.contains(&name)) {
                shared_source(ladder, &link.as_str().into())
                    .map_err(|error| broken(&format!("the link [[{link}]] is dead"), error))?;
            }
        }
        let pin = |citation: Citation| {
            let source = shared_source(ladder, &citation);
            Ok(source
                .map_err(|error| broken(&format!("{citation} does not resolve"), error))?
                .pinned_citation())
        };
        pinned.clone().chain(references.citations.iter().cloned()).map(pin).collect()
    })?;
    Ok(Statement {
        applies_to: statement
            .applies_to
            .iter()
            .map(|glob| sources::checked_glob(glob))
            .collect::<Result<_>>()?,
        rules: statement.rules.iter().map(sources::checked_rule).collect::<Result<_>>()?,
        overrules: overrulable(knowledge, &statement.overrules)?,
        rests_on,
        ..statement.clone()
    })
}

/// A source that a teammate's clone can resolve too.
fn shared_source(ladder: &Ladder, citation: &Citation) -> Result<Source> {
    let shared =
        cited_sources(ladder, citation, &[])?.into_iter().find(|source| !source.is_personal());
    shared.ok_or_else(|| Error::refused("the team has no such source"))
}

fn broken(what: &str, cause: Error) -> Error {
    if cause.concerns_cache() { cause } else { cause.so(what) }
}

fn refusal(file: &Path, error: Error) -> Error {
    Error {
        message: format!("nothing was recorded; in {}, {}", file.display(), error.message),
        ..error
    }
}

fn put_draft(
    transaction: &mut Transaction,
    Draft { decision, statement }: &Draft,
    reason: Option<&str>,
) -> Result<Written> {
    let name = decision.name();
    let snapshot = transaction.snapshot;
    if snapshot.named(name.as_str())?.iter().any(|entry| entry.answered.is_some()) {
        let mut entry: Entry = snapshot.resolve(name.as_str())?;
        let wording = |decision: &Decision| decision.wordings().next().map(text::fold);
        if entry.decision.question.is_some()
            && decision.question.is_some()
            && wording(&entry.decision) != wording(decision)
        {
            return Err(Error::refused(format!("{name} already names another decision"))
                .hint("rename the file"));
        }
        let is_unchanged =
            entry.decision.heads().iter().all(|(_, head)| head.statement == *statement);
        let reason = reason.or(is_unchanged.then_some("")).ok_or_else(|| Error {
            message: format!("[[{name}]] exists, and a correction needs a reason"),
            ..needs_reason()
        })?;
        entry.decision.notes.extend(decision.notes.iter().cloned());
        return supersede(transaction, "record", entry, statement.clone(), reason);
    }
    let written = match &decision.question {
        Some(question) => put_decision(transaction, &name, question, statement.clone(), reason)?,
        None => {
            let id = transaction.free_id((0..).map(|round| Id::of_page(&name, round)))?;
            let page = Decision::new(id, transaction.free_name(&name)?, None);
            put_first_version(transaction, page, statement.clone(), reason)?
        }
    };
    // Refuse to rename the page, since other pages in the batch may link to it by its file name.
    if written.name != name.as_str()
        && snapshot.is_taken(&name)?
        && snapshot.named(name.as_str())? != snapshot.named(&written.name)?
    {
        return Err(
            Error::refused(format!("{name} already names a question")).hint("rename the file")
        );
    }
    if let Some(mut staged) = transaction.current(&written.id)? {
        staged.notes.extend(decision.notes.iter().cloned());
        transaction.put(staged);
    }
    Ok(written)
}

fn read_drafts(path: &Path) -> Result<Vec<(PathBuf, Draft)>> {
    let mut files = if path.is_dir() { files::under(path)? } else { vec![path.to_owned()] };
    files.retain(|file| {
        file == path || file.extension().is_some_and(|e| e.eq_ignore_ascii_case("md"))
    });
    let mut drafts: Vec<(PathBuf, Draft)> = Vec::new();
    for file in files {
        let draft = read_page(&file).and_then(|text| {
            let name = name_for(Some(&file.file_stem().unwrap_or_default().to_string_lossy()), "")?;
            if let Some((other, _)) = drafts.iter().find(|(_, other)| other.decision.name() == name)
            {
                return Err(Error::refused(format!(
                    "the name {name} is also that of {}",
                    other.display()
                ))
                .hint("rename one"));
            }
            if let Some(status) = sources::void_status(&text) {
                return Err(Error::refused(format!(
                    "its status is \"{status}\", so it decides nothing"
                ))
                .hint("record it once it is accepted"));
            }
            Draft::parse(&name, &text).map_err(Error::refused)
        });
        drafts.push((file.clone(), draft.map_err(|error| refusal(&file, error))?));
    }
    if drafts.is_empty() {
        return Err(Error::refused(format!("{} holds no Markdown file", path.display()))
            .hint("name a .md file, or a folder of them"));
    }
    Ok(drafts)
}

fn read_page(file: &Path) -> Result<String> {
    let text = text::decode(&files::read_named(file)?).map_err(Error::refused)?;
    input::refuse_secret("page", &text).map(|()| text)
}
