//! A stored decision that has been promoted to a merged record is in force only as long as that record is.
//!
//! The decision stays in the store, so that its question and its citation still lead to the record.

use std::collections::BTreeSet;

use super::documents::artifact_source;
use crate::base::{Result, text};
use crate::knowledge::index::{BINDING, documents_of, links};
use crate::knowledge::ladder::{Ladder, Rung};
use crate::knowledge::source::{Force, Source};
use crate::sources::{Passage, StoredAs};
use crate::store::records::{Decision, Exception, Id, Note, Version};
use crate::store::{Citation, Marker};

/// The merged records that were written from any version of a decision.
pub fn records_of(ladder: &Ladder, rung: usize, decision: &Id) -> Result<Vec<Source>> {
    let mut records = ladder.index.linking_to(&links::stored_as(decision))?;
    let Rung { marker, snapshot, .. } = &ladder.rungs[rung];
    records.retain(|record| match marker {
        Marker::Own => record.partition == BINDING && ladder.revisions.doubt.is_none(),
        _ => record.partition == documents_of(snapshot),
    });
    records.into_iter().filter_map(|record| artifact_source(ladder, record).transpose()).collect()
}

/// The records in force that were promoted from this rung's answer to exactly this question.
pub fn records_answering(ladder: &Ladder, rung: usize, question: &str) -> Result<Vec<Source>> {
    let mut records = Vec::new();
    for entry in ladder.rungs[rung].snapshot.by_wording(question)? {
        records.extend(records_of(ladder, rung, &entry.decision.id)?);
    }
    records.retain(|record| record.force.is_citable());
    Ok(records)
}

/// A merged record that has taken a version's place.
pub struct Promotion {
    pub record: Source,
    /// The force that the version has, given the record's own force.
    pub force: Force,
    /// Whether the record now says more than the version, or something else. The version then answers
    /// nothing.
    pub is_reworded: bool,
    /// The sources that the version overrules and that the record still names.
    pub overrules: BTreeSet<Citation>,
}

pub fn promotion(
    ladder: &Ladder,
    rung: usize,
    decision: &Decision,
    version: &Id,
) -> Result<Option<Promotion>> {
    let Some(Version { statement, .. }) = decision.versions.get(version) else { return Ok(None) };
    let mut all = Vec::new();
    for record in records_of(ladder, rung, &decision.id)? {
        let stored_as = record.artifact().and_then(|own| own.stored_as.as_ref());
        if !stored_as.is_some_and(|one| one.takes_the_place_of(version)) {
            continue;
        }
        let whole = ladder.text_of(&record)?;
        let has = |words: &str| text::locate(&whole, words).next().is_some();
        let exceptions = statement.overrules.iter().map(StoredAs::exception_to);
        let written: String = statement
            .position
            .clone()
            .into_iter()
            .chain(decision.why())
            .chain(exceptions)
            .map(|part| letters(&part))
            .collect();
        let is_new = |passage: &Passage| {
            passage.role.states_a_position() && !written.contains(&letters(passage.own_text()))
        };
        let passages = ladder.passages(&record)?;
        let is_reworded =
            !statement.position.as_deref().is_some_and(has) || passages.iter().any(is_new);
        let because = |why: &str| format!("it has become {}, and {why}", record.citation);
        let force = match &record.force {
            Force::Binding if record.is_doubtful => {
                Force::Advisory(because("that has been amended"))
            }
            Force::Binding => Force::Binding,
            Force::Advisory(why) => Force::Advisory(because(why)),
            Force::Unsettled(why) | Force::Void(why) => Force::Void(because(why)),
        };
        // The title and the context of a requested exception name the source whatever the answer is.
        let decides = |words: &str| {
            let mut deciding = passages.iter().filter(|passage| passage.role.states_a_position());
            deciding.any(|passage| text::locate(passage.own_text(), words).next().is_some())
        };
        let is_granted = Exception::asked_in(decision).is_none()
            || statement.position.as_deref().is_some_and(decides);
        let overrules = statement
            .overrules
            .iter()
            .filter(|other| is_granted && decides(other))
            .cloned()
            .collect();
        all.push(Promotion { record, force, is_reworded, overrules });
    }
    // Someone may have started another record from a copy of this one.
    Ok(all.into_iter().min_by_key(|one| one.is_reworded))
}

/// Only the letters and digits, which a formatter does not change.
fn letters(words: &str) -> String {
    words.chars().filter(|c| c.is_alphanumeric()).collect()
}

/// The force of a version that has no record. It is void if a record was merged and the team then deleted it.
pub fn without_record(
    ladder: &Ladder,
    rung: usize,
    decision: &Decision,
    version: &Id,
) -> Result<Force> {
    let Rung { marker, snapshot, documents } = &ladder.rungs[rung];
    let tip = if *marker == Marker::Own { ladder.revisions.binding } else { *documents };
    let paths =
        decision.notes(Note::PromotedTo).filter_map(|note| note.strip_prefix(version.as_str()));
    for (path, tip) in paths.map(str::trim).filter_map(|path| Some((path, tip?))) {
        // A record is often renumbered before it is merged, so it is looked for by the sentence that names the version.
        let folder = path.rsplit_once('/').map_or("", |(folder, _)| folder);
        let sentence = format!("({}/{version})", decision.id);
        let subject = format!("merged {sentence} in {}", snapshot.store.key());
        let look = |_| {
            ladder.db.set_note(
                &subject,
                &(snapshot.store.repo.has_ever_held(tip, folder, &sentence) == Ok(true)),
            )
        };
        ladder.db.refresh(&format!("{subject} as of"), &tip, look)?;
        if ladder.db.note(&subject)? == Some(true) {
            return Ok(Force::Void(format!(
                "it became a record, first named {path}, which is gone or no longer names it"
            )));
        }
    }
    Ok(Force::Binding)
}
