//! Git as it is deployed, the cache, and bad input.

pub mod bad_input;
pub mod cache;
pub mod git_variants;
pub mod identity;
pub mod odd_repositories;
