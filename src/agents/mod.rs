//! What coding agents' clients talk to: their hooks and the MCP server, and how both are installed.
//!
//! This module is a front end: it parses a request, calls one operation and renders the result. It may use
//! every other module except the command line.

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
