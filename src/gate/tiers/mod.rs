//! Finds a tool call's tier: splits the call into parts, finds what each touches, and matches the rules.

mod call;
mod credentials;
mod guard;
mod held_by_git;
mod matching;
mod own_commands;
mod part;
mod paths;
mod rule_files;
mod shell_parts;
mod sorting;
mod sweeping;

#[cfg(test)]
mod properties;

pub use call::{ToolCall, patched_paths};
pub use matching::{permits, restricts};
pub use own_commands::{OwnCommand, OwnCommands};
pub use part::CallPart;
pub use paths::Places;
pub use sorting::{AskingPart, Sorted, sort};
