//! Everything that differs between agents' clients. To add a client, add a file here and list it in
//! `CLIENTS`.

mod claude;
mod client;
mod codex;
mod copilot;
mod cursor;
mod files;
mod gemini;
#[cfg(test)]
mod plugin;
mod vscode;

use std::path::Path;

pub use claude::CLAUDE;
pub use client::{
    Client, ClosedDialog, Permission, Recalled, Response, SettingsContent, SetupOptions, filled,
    unwrapped,
};

pub static CLIENTS: [&Client; 5] =
    [&CLAUDE, &codex::CODEX, &gemini::GEMINI, &cursor::CURSOR, &copilot::COPILOT];

/// Finds a client by the name that `setup` and `hook` take.
pub fn named(name: &str) -> Option<&'static Client> {
    CLIENTS.into_iter().find(|client| client.name.eq_ignore_ascii_case(name))
}

/// The client that runs this command, if one does.
pub fn calling_client() -> Option<&'static Client> {
    CLIENTS.into_iter().find(|client| std::env::var_os(client.variable).is_some())
}

pub fn of_program(program: &Path) -> Option<&'static Client> {
    named(program.file_stem()?.to_str()?.trim_end_matches("-agent"))
}
