//! Dialogs, help and terminal output.

#[cfg(unix)]
pub mod dialogs;
pub mod help_and_output;
