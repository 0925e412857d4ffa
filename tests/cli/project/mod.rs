//! This project's own imports and docs.

pub mod imports;
pub mod links;
pub mod tutorial;
