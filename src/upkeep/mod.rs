//! Upkeep: auditing for stale decisions, finding and checking the decisions that govern a
//! change, and usage statistics.
//!
//! This module may use `asking` and every layer below `asking`. It writes nothing.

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
