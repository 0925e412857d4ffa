//! As much English as it takes to prove that a sentence settles a question, or to decline.
//!
//! Everything here is pure, and works by conditions that can be stated, never by a score.

mod claim;
mod complaint;
mod contradiction;
mod lexicon;
mod likeness;
mod options;
mod proof;
mod quantity;
mod question;
mod repeat;
mod roles;
mod rubric;
mod sentences;
mod signs;
mod spellings;
mod words;

#[cfg(test)]
mod tests;

pub use complaint::Complaint;
pub use contradiction::{option_against, other_amount, other_value, qualifies, turns_down};
pub use likeness::is_same_question;
pub use proof::{Finding, Objection, Setting, doubt, prove};
pub use question::Question;
pub use repeat::{read_answer, read_linked_answer, restates};
pub use rubric::{Sorting, Tier, indecision_cue, is_plain_rule, one_off_cue, sort_reply};
pub use sentences::sentences;
pub use signs::has_other_sign;
pub use words::{is_negated, is_negative_heading, key_words, search_terms};
