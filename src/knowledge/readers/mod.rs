//! Readers propose that a passage settles a question. No reader is trusted: all go through the evidence
//! check.

pub mod builtin;
mod model;
mod qualifiers;
mod reader;
mod trial;

pub use builtin::Builtin;
pub use model::ModelReader;
pub use qualifiers::{qualifier_after, reversing_label};
pub use reader::{Proposal, ReadBy, Reader};
