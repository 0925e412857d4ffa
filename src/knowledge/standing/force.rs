//! The sources that a citation, a decision or a partition holds, each with its force for this asker.

use std::rc::Rc;

use super::documents::{document_source, force_in_scope};
use super::moves::places_since;
use super::overtaking::newer_challengers;
use super::promotion::{promotion, without_record};
use super::rests_on::{split_pin, withdrawn_source};
use crate::base::Result;
use crate::base::git::Oid;
use crate::knowledge::index::{Indexed, IndexedAs, partition_of};
use crate::knowledge::ladder::Ladder;
use crate::knowledge::source::{Force, Source, StoredVersion};
use crate::sources;
use crate::store::Citation;
use crate::store::records::{Authority, Id, Statement, Version};
use crate::store::{Entry, Marker, State};

/// Every source that a citation names, those that bind first.
pub fn cited_sources(
    ladder: &Ladder,
    citation: &Citation,
    paths: &[String],
) -> Result<Vec<Source>> {
    all_sources(ladder, ladder.documents(citation)?, paths)
}

/// One source for each version of an entry that is in force or in conflict.
pub fn entry_sources(
    ladder: &Ladder,
    rung: usize,
    entry: &Entry,
    paths: &[String],
) -> Result<Vec<Source>> {
    let partition = partition_of(&ladder.rungs[rung].snapshot);
    all_sources(ladder, ladder.index.by_key(&partition, entry.decision.id.as_str())?, paths)
}

pub fn artifact_sources(ladder: &Ladder, paths: &[String]) -> Result<Vec<Source>> {
    let each = ladder.document_partitions().into_iter().map(|one| ladder.index.in_partition(&one));
    all_sources(ladder, each.collect::<Result<Vec<_>>>()?.concat(), paths)
}

pub fn decision_sources(ladder: &Ladder, rung: usize, paths: &[String]) -> Result<Vec<Source>> {
    all_sources(
        ladder,
        ladder.index.in_partition(&partition_of(&ladder.rungs[rung].snapshot))?,
        paths,
    )
}

pub fn all_sources(
    ladder: &Ladder,
    documents: Vec<Indexed>,
    paths: &[String],
) -> Result<Vec<Source>> {
    documents
        .into_iter()
        .filter_map(|document| source_of(ladder, document, paths).transpose())
        .collect()
}

/// `None` for a page that only holds notes about an artifact.
pub fn source_of(ladder: &Ladder, document: Indexed, paths: &[String]) -> Result<Option<Source>> {
    match &document.kind {
        IndexedAs::Artifact { .. } => document_source(ladder, document, paths),
        IndexedAs::Decision { id, version } => {
            let Some((rung, entry)) = ladder.entry_on(&document.partition, id)? else {
                return Ok(None);
            };
            let Some(version_id) = version.clone() else { return Ok(None) };
            version_source(ladder, (rung, entry, version_id), document, paths)
        }
    }
}

/// The versions of a decision that the team has merged, where this clone has changes that await review.
pub fn merged_sources(ladder: &Ladder, rung: usize, mut entry: Entry) -> Result<Vec<Source>> {
    let unmerged = std::mem::take(&mut entry.unpublished);
    entry.decision.versions.retain(|id, _| !unmerged.contains(id));
    let mut sources = Vec::new();
    for version_id in entry.decision.head_ids() {
        let (path, blob) = entry.files.first_key_value().unzip();
        let document = Indexed {
            partition: partition_of(&ladder.rungs[rung].snapshot),
            path: path.cloned().unwrap_or_default(),
            blob: blob.copied().unwrap_or(Oid::NONE),
            kind: IndexedAs::Decision {
                id: entry.decision.id.clone(),
                version: Some(version_id.clone()),
            },
        };
        sources.extend(version_source(ladder, (rung, entry.clone(), version_id), document, &[])?);
    }
    Ok(sources)
}

fn version_source(
    ladder: &Ladder,
    (rung, entry, version_id): (usize, Entry, Id),
    document: Indexed,
    paths: &[String],
) -> Result<Option<Source>> {
    let Some(mut version) = entry.decision.versions.get(&version_id).cloned() else {
        return Ok(None);
    };
    let mut record = None;
    let mut is_reworded = false;
    let as_record = match promotion(ladder, rung, &entry.decision, &version_id)? {
        Some(promoted) => {
            (record, is_reworded) = (Some(promoted.record), promoted.is_reworded);
            version.statement.overrules = promoted.overrules;
            promoted.force
        }
        None => without_record(ladder, rung, &entry.decision, &version_id)?,
    };
    if let base @ Marker::Base(_) = &ladder.rungs[rung].marker {
        cite_from_here(&mut version.statement, base);
    }
    let own = version.statement.applies_to.iter();
    let scope: Vec<String> = own
        .map(|glob| places_since(ladder, glob, entry.created))
        .collect::<Result<Vec<_>>>()?
        .concat();
    let scope = record.as_ref().map_or(scope, Source::scope);
    let mut stored = StoredVersion {
        force_as_decided: force_as_decided(ladder, rung, &entry, &version)?.and(as_record),
        record: record.map(Rc::new),
        is_reworded,
        challengers: Vec::new(),
        rung,
        scope: scope.clone(),
        marker: ladder.rungs[rung].marker.clone(),
        entry,
        version_id,
        version,
    };
    if stored.force_as_decided.is_citable() {
        stored.challengers = newer_challengers(ladder, &stored, paths)?;
    }
    Ok(Some(Source {
        citation: ladder.cite_decision(rung, &stored.entry)?,
        force: stored.force_in_scope().and(force_in_scope(&scope, paths)),
        status: Some(stored.entry.state().as_str().to_owned()),
        date: stored.version.decided.first().map(|stamp| stamp.date.clone()),
        is_doubtful: false,
        changed_by: Vec::new(),
        scope,
        decision: Some(stored),
        document,
    }))
}

/// Rewrites a base's citations as seen from this repository: its `adr/0004` means the base's own record.
fn cite_from_here(statement: &mut Statement, base: &Marker) {
    statement.overrules = statement.overrules.iter().map(|one| one.written_in(base)).collect();
    let pin = |(citation, blob): (Citation, Option<Oid>)| {
        let citation = citation.written_in(base);
        blob.map_or(citation.to_string(), |blob| format!("{citation} {blob}"))
    };
    statement.rests_on = statement.rests_on.iter().map(|one| pin(split_pin(one))).collect();
}

/// Whether a source binds in `paths`, or would bind if it were not overtaken. A newer document must not
/// revive a source that the answer has overruled or outranks.
pub fn keeps_its_rank(source: &Source, paths: &[String]) -> bool {
    match &source.decision {
        Some(stored) => {
            stored.force_as_decided == Force::Binding
                && force_in_scope(&stored.scope, paths) == Force::Binding
        }
        None => source.force == Force::Binding,
    }
}

/// A version's force, ignoring its scope and newer documents.
fn force_as_decided(
    ladder: &Ladder,
    rung: usize,
    entry: &Entry,
    version: &Version,
) -> Result<Force> {
    let prose = version.statement.position.as_deref().filter(|_| entry.decision.question.is_none());
    Ok(if let Some(breach) = &entry.breach {
        if entry.is_withdrawn() {
            Force::Void(breach.to_string())
        } else {
            Force::Unsettled(breach.to_string())
        }
    } else if entry.state() == State::Conflict {
        Force::Unsettled("it has versions that conflict".to_owned())
    } else if let Some(label) = prose.and_then(sources::void_status) {
        Force::Void(format!("its status is \"{label}\""))
    } else if let Some(citation) = withdrawn_source(ladder, &version.statement)? {
        Force::Void(format!("it quotes {citation}, which no longer says so"))
    } else if ladder.rungs[rung].marker == Marker::Personal {
        Force::Advisory("it is a personal note".to_owned())
    } else if let Some(day) = version.ended() {
        Force::Advisory(format!("it ended on {day}"))
    } else if version.statement.authority == Authority::Advisory {
        Force::Advisory("it was recorded as advisory".to_owned())
    } else if ladder.rungs[rung].snapshot.awaits_review(entry) {
        Force::Advisory("it has not been merged yet".to_owned())
    } else {
        Force::Binding
    })
}
