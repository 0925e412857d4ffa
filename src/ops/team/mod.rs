//! A team on one branch: exchanging it through a remote, reviewing it and checking it.

mod adopt;
mod diff;
mod fold;
mod forge;
mod hooks;
mod integrate;
mod proposals;
mod setup;
mod sync;
mod verify;

pub use diff::{Changed, Diff, Span};
pub use hooks::{RefUpdate, Reminder, start_in_background};
pub use integrate::OnRewrite;
pub use proposals::Proposed;
pub use setup::{HookChange, HookOutcome};
pub use sync::{Errand, Request, Synced};
pub use verify::Verified;
