//! The gate: unattended runs, their envelopes, and the rulings on their tool calls.
//!
//! This module may use `store` and `knowledge`. It writes `refs/oracle/runs/` and gate.toml, but never a
//! decision.

mod adjudicator;
mod calls;
mod envelopes;
mod journal;
pub mod policy;
mod questions;
mod rulings;
mod runs;
mod shell;
mod stored_policy;
mod tally;
mod tiers;

pub use calls::{GateVerdict, rule_on_call};
pub use envelopes::{
    Installed, PolicyReport, check_policy, init_policy, policy_report, revoke_ruling, set_policy,
    trust_policy,
};
pub use journal::{Ask, Basis, Decider, RUN_VARIABLE, RunSession, SESSION_VARIABLE, current_run};
pub use questions::{IntentAllowance, NO_ANSWERS_LEFT, intent_passages, park_on};
pub use rulings::{
    PersonsRuling, Ruled, gate_patience, note_approval_at_prompt, rule_as_person, wait_for_call,
    waiting_calls,
};
pub use runs::{
    NewRun, RunReport, RunState, attend_run, end_run, has_run, leave_run, resume_run, run_report,
    runs, start_run, wait_for_run, widen_run,
};
pub use tiers::{OwnCommand, OwnCommands, ToolCall, patched_paths};
