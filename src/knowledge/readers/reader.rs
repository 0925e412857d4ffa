//! The interface through which every reader proposes that a passage settles a question.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::base::Result;
use crate::knowledge::english::Backing;
use crate::knowledge::inquiry::{Claimed, Inquiry};
use crate::knowledge::source::Candidate;

pub enum Proposal {
    /// Proved word for word by the built-in reader. The candidate's passage is the proving sentence.
    Proved(Box<Candidate>, Backing),
    Claimed(Claimed),
}

pub trait Reader {
    /// An empty result means that the reader abstains.
    fn read(&self, inquiry: &Inquiry, passages: &[Candidate]) -> Result<Vec<Proposal>>;
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
pub enum ReadBy {
    Builtin,
    Caller,
    Model,
}
