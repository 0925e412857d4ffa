//! Unattended runs and their calls.

pub mod calls;
pub mod model;
pub mod presets;
pub mod runs;
#[cfg(unix)]
pub mod shell;
