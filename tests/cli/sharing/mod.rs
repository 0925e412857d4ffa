//! Clones that exchange the store.

#[cfg(unix)]
pub mod git_hooks;
pub mod proposals;
pub mod rewrites;
#[cfg(unix)]
pub mod simulation;
pub mod sync;
pub mod verify;
