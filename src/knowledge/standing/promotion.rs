//! A stored decision that has become a merged record stands and falls with that record.
//!
//! It stays in the store, so that its question and its citation still lead there.

use super::documents::artifact_source;
use crate::base::{Result, text};
use crate::knowledge::index::{BINDING, documents_of, links};
use crate::knowledge::ladder::{Ladder, Rung};
use crate::knowledge::source::{Force, Source};
use crate::store::Marker;
use crate::store::records::Id;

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
        if record.artifact().and_then(|own| own.stored_as.as_ref()?.version.as_ref())
            != Some(version)
        {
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
