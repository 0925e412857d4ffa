//! Coding agents' hooks, settings and MCP tools.

#[cfg(unix)]
pub mod briefings;
pub mod check_hooks;
pub mod claude_hooks;
#[cfg(unix)]
pub mod consent;
#[cfg(unix)]
pub mod corrections;
#[cfg(unix)]
pub mod harvest;
pub mod mcp;
pub mod other_hooks;
pub mod setup;
