//! Whether a source is in force for the asker, judged by its status, its scope and what other sources say of
//! it.

mod documents;
mod force;
mod moves;
mod naming;
mod opposites;
mod overruling;
mod overtaking;
mod promotion;
mod rests_on;
mod scopes;

pub use documents::{force_in_scope, successors};
pub use force::{
    all_sources, artifact_sources, cited_sources, decision_sources, entry_sources, keeps_its_rank,
    merged_sources, source_of,
};
pub use moves::{following_moves, is_orphaned};
pub use opposites::{Given, seem_opposite};
pub use overruling::{
    exceptions_to, exclusion, force_at, force_in_its_scope, overrulers_of, seen_at,
    sources_in_force, unchanged_sources, varies_by_path,
};
pub use overtaking::{challenged_by_reading, is_challenged, present_challengers};
pub use promotion::{records_answering, records_of};
pub use rests_on::{ChangedSource, changed_sources, split_pin};
pub use scopes::{is_within, places_in, scopes_overlap};
