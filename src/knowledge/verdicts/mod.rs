//! Combines checked readings into one verdict.

mod claims;
mod further_reading;
mod intent;
mod judge;
mod neighbours;
mod notices;
mod precedence;
mod proving;
mod verdict;

pub use claims::judge_claim;
pub use intent::{Intent, passages_of_intent};
pub use judge::{Judgement, Sources, judge};
pub use neighbours::{Bearing, Neighbour, closest_document, neighbours, opponents};
pub use precedence::Outcome;
pub use proving::{artifact_stating, read_builtin};
pub use verdict::{Quoted, READ_FIRST, Shortlist, Verdict, VerdictWord};
