//! The store: the knowledge branch, what is in force on it, and the one way to change it.
//!
//! This module depends only on `base`. [`records`] defines the stored format, and other modules reach the
//! store through [`Stores`].

mod bases;
mod branch;
mod catalog;
mod citation;
mod entry;
mod ledgers;
mod names;
mod operation;
mod rebuild;
pub mod records;
mod replay;
mod snapshot;
pub mod stores;
mod tally;
mod transaction;
mod write_once;

pub use crate::base::git::PROPOSALS;
pub use bases::Base;
pub use branch::{Store, Tips};
pub use citation::{Citation, Cited, Marker};
pub use entry::{Entry, ProposedAnswer, State, VersionPlace, WriteOnceBreach};
pub use operation::{Operation, RevisedDecision};
pub use rebuild::Rebuild;
pub use snapshot::Snapshot;
pub use stores::{Commenter, Stores, personal_path};
pub use tally::LoggedAsk;
pub use transaction::{Committed, Transaction};
