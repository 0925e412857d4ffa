//! The bridge, which uses a forge's issues as an inbox. It is the only module that talks to a forge.
//!
//! It may use `upkeep` and every module below that. Each pass (one run of the bridge) works out what to do
//! from the store and the issues alone, so a pass can be killed at any point and run again.

mod check;
mod collect;
mod commands;
mod decide;
mod finding;
mod lease;
mod markup;
mod notices;
mod outcomes;
mod pass;
mod pulls;
mod replies;
mod reviews;
mod thread;
mod tracker;

use crate::base::{Error, Result};
use crate::store::Stores;
pub use check::check;
pub use pass::{Bridged, bridge};
pub use pulls::comment_on_pulls;
pub use reviews::{ReviewComment, merged_reviews};
pub use tracker::{Requirement, RequirementState};

fn remote_of<'s>(stores: &'s Stores) -> Result<&'s str> {
    stores.own.remote.as_deref().ok_or_else(|| {
        Error::refused("this repository has no remote")
            .hint("add one with `git remote add origin <url>`")
    })
}
