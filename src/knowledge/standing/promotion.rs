//! A stored decision that has become a merged record stands and falls with that record.
//!
//! It stays in the store, so that its question and its citation still lead there.

use super::documents::artifact_source;
use crate::base::{Result, text};
use crate::knowledge::index::{BINDING, documents_of, links};
use crate::knowledge::ladder::{Ladder, Rung};
use crate::knowledge::source::{Force, Source};
use crate::store::Marker;
use crate::store::records::{Decision, Id, Note};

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

/// The record that has taken a version's place, and the force that this leaves to the version.
pub fn promotion(
    ladder: &Ladder,
    rung: usize,
    [decision, version]: [&Id; 2],
    position: &str,
) -> Result<Option<(Source, Force)>> {
    let mut reworded = None;
    // Someone may have started another record from a copy of this one.
    for record in records_of(ladder, rung, decision)? {
        let stored_as = record.artifact().and_then(|own| own.stored_as.as_ref());
        if !stored_as.is_some_and(|one| one.takes_the_place_of(version)) {
            continue;
        }
        let because = |why: &str| format!("it has become {}, and {why}", record.citation);
        if text::locate(&ladder.text_of(&record)?, position).next().is_none() {
            let force = Force::Void(because("is worded otherwise there"));
            reworded.get_or_insert((record, force));
            continue;
        }
        let force = match &record.force {
            Force::Binding if record.is_doubtful => {
                Force::Advisory(because("that has been amended"))
            }
            Force::Binding => Force::Binding,
            Force::Advisory(why) => Force::Advisory(because(why)),
            Force::Unsettled(why) | Force::Void(why) => Force::Void(because(why)),
        };
        return Ok(Some((record, force)));
    }
    Ok(reworded)
}

/// The force that is left to a version that has no record. If it had one that was merged, the team has deleted it.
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
        let subject = format!("merged {path} in {}", snapshot.store.key());
        let look = |_| {
            ladder.db.set_note(
                &subject,
                &snapshot.store.repo.last_change(tip, path).ok().flatten().is_some(),
            )
        };
        ladder.db.refresh(&format!("{subject} as of"), &tip, look)?;
        if ladder.db.note(&subject)? == Some(true) {
            return Ok(Force::Void(format!(
                "it became {path}, which is gone or no longer names it"
            )));
        }
    }
    Ok(Force::Binding)
}
