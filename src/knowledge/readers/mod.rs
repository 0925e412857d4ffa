//! Whatever proposes that a passage settles a question. None is trusted: see [`super::evidence`].
//!
//! The third reader is the caller, who needs no code here.

pub mod builtin;
pub mod model;
