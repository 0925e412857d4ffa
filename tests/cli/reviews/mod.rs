//! Plan reviews.

pub mod synthesize;
