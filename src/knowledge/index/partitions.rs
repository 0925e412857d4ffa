//! The parts of the index: one for each store, two for this repository's documents, and one for each base's.

use crate::store::Snapshot;

/// The artifacts as they bind, and those that the current branch has changed.
pub const BINDING: &str = "artifacts";

pub const BRANCH: &str = "branch";

pub fn partition_of(snapshot: &Snapshot) -> String {
    format!("store {}", snapshot.store.key())
}

const OF_BASE: &str = "documents of ";

pub fn documents_of(base: &Snapshot) -> String {
    format!("{OF_BASE}{}", base.store.key())
}

pub fn holds_base_documents(partition: &str) -> bool {
    partition.starts_with(OF_BASE)
}

/// A run's intent is never indexed, and only bears this name.
pub const INTENT: &str = "intent";
