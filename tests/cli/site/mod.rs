//! The static site.

pub mod agreement;
pub mod documents;
pub mod files;
