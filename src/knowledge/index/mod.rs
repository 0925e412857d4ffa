//! The search index: every passage of every source, kept up to date with git by reading only what changed.

mod bases;
pub mod challenges;
mod decisions;
pub mod documents;
mod history;
pub mod links;
mod partitions;
mod postings;
mod prepare;
mod revisions;
mod scoring;
mod tables;
mod waiting;

pub use bases::{BaseDocuments, documents_tip};
pub use decisions::Indexer;
pub use partitions::{BINDING, BRANCH, INTENT, documents_of, partition_of};
pub use prepare::{passages_of, read_artifact};
pub use revisions::Revisions;
pub use scoring::{Scorer, Scores};
pub use tables::{Gist, Hit, Index, Indexed, IndexedAs, TIES};
pub use waiting::open_like;
