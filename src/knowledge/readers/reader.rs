//! The seam at which any reader proposes that a passage settles a question.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::base::Result;
use crate::knowledge::english::Backing;
use crate::knowledge::inquiry::{Claimed, Inquiry};
use crate::knowledge::source::Candidate;

pub enum Proposal {
    /// Shown word for word to be about the question. Its passage is the sentence.
    Proved(Box<Candidate>, Backing),
    Claimed(Claimed),
}

pub trait Reader {
    /// To propose nothing is to abstain.
    fn read(&self, inquiry: &Inquiry, passages: &[Candidate]) -> Result<Vec<Proposal>>;
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
pub enum ReadBy {
    Builtin,
    Caller,
    Model,
}
