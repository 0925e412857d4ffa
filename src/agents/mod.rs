//! What coding agents' clients talk to: their hooks and the MCP server, and how both are installed.
//!
//! A front end: it parses, calls one operation and renders. It may use everything but the command line.

pub mod clients;
mod dialogs;
pub mod harvest;
pub mod hooks;
mod install;
pub mod mcp;
pub mod offering;
mod sessions;
mod settings;
mod told;
mod transcripts;

pub use install::{SetUp, SetupChange, is_gated, set_up_client};
pub use settings::ALLOWED_TOOLS;
