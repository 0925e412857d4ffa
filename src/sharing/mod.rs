//! Sharing: exchanging the branch through a remote, reviewing it and checking its history.
//!
//! It uses the gate to merge and lint gate.toml, and `knowledge` to recognise duplicate answers.

mod adopt;
pub mod carry;
mod diff;
mod edits;
mod exchange;
mod faults;
mod fold;
mod forge;
mod hooks;
mod integrate;
mod log;
mod losses;
mod proposals;
mod report;
mod sync;
mod verify;

pub use diff::{Changed, ChangedKind, Diff, WordRun, diff};
pub use forge::{BRIDGE_WORKFLOW, Forge, ForgeProject, job_setting};
pub use hooks::{
    RefUpdate, check_push, is_about_store, screen_push, start_auto_sync, start_in_background,
    unsynced, update_between,
};
pub use integrate::OnRewrite;
pub use log::{Logged, log};
pub use report::{Proposed, Synced};
pub use sync::{Action, SyncRequest, sync, transport_for};
pub use verify::{Verified, verify};
