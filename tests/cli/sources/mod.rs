//! Committed documents as sources.

pub mod documents;
pub mod layouts;
pub mod reports;
pub mod supersession;
