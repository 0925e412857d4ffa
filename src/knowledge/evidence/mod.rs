//! The evidence check, which every reader's proposal must pass.

mod check;
mod closeness;
mod dead_text;
mod doubts;
mod quote;

pub use check::{ClaimContext, Proof, examine, examine_all};
pub use closeness::is_close;
pub use quote::{Reading, check_quote, deciding_words};
