//! Asking: turning a question into a verdict, and recording the ask in the queue and in a ledger.
//!
//! This module may use `knowledge`, `gate` (for a run's intent) and `sharing`. It never makes a decision.

mod ask;
mod brief;
mod check;
mod delivery;
mod ledger;
mod list;
mod lookup;
mod query;
mod queue;
mod show;
mod wait;

pub use ask::{Consulted, ask, ask_keeping, consult};
pub use brief::{Brief, BriefRequest, ItemChange, Said, brief, brief_for_client, said_as};
pub use check::check_verdict;
pub use delivery::deliver;
pub use ledger::{LedgerEntry, current_change, ledger, ledger_entry};
pub use list::{Listed, authority_at, force_as_listed, list};
pub use lookup::lookup;
pub use query::{Query, one_or_many};
pub use queue::{name_for, queue_anyway, same_question};
pub use show::{Shown, show};
pub use wait::{Resolution, Resolved, Waited, wait_for};
