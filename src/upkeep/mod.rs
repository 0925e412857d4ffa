//! Upkeep: what has gone stale, what governs a change and whether it keeps to that, and how the oracle is used.
//!
//! It may use asking and everything below that, and writes nothing.

mod audit;
mod check;
mod relevant;
mod stats;

pub use audit::{AuditFinding, Pairs, Staleness, audit};
pub use check::{
    Breach, ChangeEnds, Checked, RuleTrial, check, check_and_read, has_rules, may_break_rules,
    try_rules,
};
pub use relevant::{Relevant, relevant, relevant_between};
pub use stats::{Stats, stats};
