//! The parts of the index: one for each store, two for this repository's documents, and one for each base's.

use crate::store::Snapshot;

/// The partitions for the default branch's documents, and for documents that the current branch has changed.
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

/// The partition name for a run's intent. An intent is never actually indexed.
pub const INTENT: &str = "intent";
