//! Utilities that any module may use: errors, text, git, the cache and the model client.
//!
//! This module knows nothing about decisions, and imports no other top-level module.

pub mod cache;
pub mod clock;
mod error;
pub mod files;
#[cfg(test)]
pub mod fuzz;
pub mod git;
pub mod http;
pub mod input;
pub mod json;
pub mod limits;
pub mod model;
pub mod parallel;
pub mod paths;
pub mod process;
pub mod progress;
pub mod schema;
pub mod text;
mod warning;
pub mod webhook;
pub mod yaml;

pub use error::{Context, Error, Kind, Result};
pub use warning::{Warning, Warnings};
