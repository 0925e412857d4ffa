//! Which pages name a source, to overrule it or to hold notes about it.

use std::collections::BTreeSet;

use crate::base::{Result, text};
use crate::knowledge::english::Question;
use crate::knowledge::index::{Indexed, IndexedAs, links, partition_of};
use crate::knowledge::inquiry::Inquiry;
use crate::knowledge::ladder::{Ladder, Rung};
use crate::knowledge::source::Source;
use crate::sources::StoredAs;
use crate::store::Citation;
use crate::store::records::{Authority, Note};
use crate::store::{Entry, Marker};

/// Whether an answered decision of this repository overrules `source`. Only that decision's own text is
/// checked, not its standing, because the decision may itself rest on `source`.
pub fn is_overruled_outright(ladder: &Ladder, source: &Source) -> Result<bool> {
    for page in pages_naming(ladder, source)? {
        let IndexedAs::Decision { id, version: Some(version) } = &page.kind else { continue };
        let Some((rung, entry)) = ladder.entry_on(&page.partition, id)? else { continue };
        let Rung { marker, snapshot, .. } = &ladder.rungs[rung];
        let Some(statement) = entry.decision.versions.get(version).map(|v| &v.statement) else {
            continue;
        };
        if *marker == Marker::Own
            && statement.authority == Authority::Binding
            && !snapshot.awaits_review(&entry)
            && is_named_by(ladder, &statement.overrules, source)?
        {
            return Ok(true);
        }
    }
    Ok(false)
}

/// Whether a `Not for` line says that `source` does not settle this question.
pub fn is_ruled_out(ladder: &Ladder, source: &Source, inquiry: &Inquiry) -> Result<bool> {
    let mut holders: Vec<Entry> =
        source.decision.iter().map(|stored| stored.entry.clone()).collect();
    for page in pages_naming(ladder, source)? {
        if let IndexedAs::Decision { id, version: None } = &page.kind
            && let Some((_, entry)) = ladder.entry_on(&page.partition, id)?
            && is_named_by(
                ladder,
                &entry.decision.notes(Note::About).map(Citation::from).collect::<Vec<_>>(),
                source,
            )?
        {
            holders.push(entry);
        }
    }
    let is_verbatim = |wording: &str| text::fold(wording) == text::fold(&inquiry.question.text);
    // A `Not for` wording resembles the source's own question, so it must not rule out that question too.
    let is_its_own =
        source.decision.iter().any(|stored| stored.entry.decision.wordings().any(is_verbatim));
    let is_this_question = |wording: &str| {
        let ruled_out = Question::new(wording, &inquiry.options);
        is_verbatim(wording) || (!is_its_own && inquiry.question.is_same_as(&ruled_out).is_ok())
    };
    Ok(holders.iter().any(|entry| entry.decision.notes(Note::NotFor).any(is_this_question)))
}

pub fn pages_naming(ladder: &Ladder, source: &Source) -> Result<Vec<Indexed>> {
    // A record and the decision that it was written from can each be cited by the other's name.
    let mut names: Vec<String> = Vec::new();
    for source in [source].into_iter().chain(source.promoted_to()) {
        match &source.decision {
            Some(stored) => names.extend(stored.entry.names.iter().map(ToString::to_string)),
            None => names.extend([source.citation.to_string(), source.path().to_owned()]),
        }
    }
    names.extend(stored_as(source).map(|one| one.name.clone()));
    let keys: BTreeSet<String> = names.iter().map(|name| links::cites(name)).collect();
    let linking = keys.iter().map(|key| ladder.index.linking_to(key));
    Ok(linking.collect::<Result<Vec<_>>>()?.concat())
}

fn stored_as(source: &Source) -> Option<&StoredAs> {
    source.artifact()?.stored_as.as_ref()
}

pub fn is_named_by<'c>(
    ladder: &Ladder,
    citations: impl IntoIterator<Item = &'c Citation>,
    source: &Source,
) -> Result<bool> {
    let is_source = |document: &Indexed| match (&document.kind, &source.document.kind) {
        (IndexedAs::Decision { id, .. }, IndexedAs::Decision { id: ours, .. }) => {
            id == ours && document.partition == source.document.partition
        }
        (IndexedAs::Artifact { .. }, IndexedAs::Artifact { .. }) => {
            (&*document.path, document.base()) == (source.path(), source.document.base())
        }
        (IndexedAs::Decision { id, .. }, _) => {
            // One question has the same id in every store.
            stored_as(source).is_some_and(|one| one.decision == *id)
                && ladder
                    .store_beside(&source.document)
                    .is_some_and(|store| partition_of(store) == document.partition)
        }
        _ => source.promoted_to().is_some_and(|record| record.document.is_same_as(document)),
    };
    for citation in citations {
        // A short citation that has become ambiguous still names what it named.
        let is_short = source.base().is_none()
            && source.artifact().is_some_and(|a| a.citation.eq_ignore_ascii_case(citation));
        match ladder.documents(citation) {
            Err(error) if error.concerns_cache() => return Err(error),
            found if is_short || found.as_ref().is_ok_and(|found| found.iter().any(is_source)) => {
                return Ok(true);
            }
            _ => {}
        }
    }
    Ok(false)
}
