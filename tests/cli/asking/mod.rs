//! Asking, listing and ledgers.

pub mod ask;
#[cfg(unix)]
pub mod brief;
pub mod ledgers;
