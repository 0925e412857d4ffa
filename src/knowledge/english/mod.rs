//! As much English as it takes to prove that a sentence settles a question, or to decline.
//!
//! A proof accounts for every word on both sides, and only the few in [`wording`] may be left out.
//! So a word that no list knows makes the reader abstain. So does one in a heading.

mod backing;
mod comparison;
mod contradiction;
mod lexicon;
mod literals;
mod options;
mod probe;
mod proof;
mod quantity;
mod question;
mod repeat;
mod spellings;
mod stance;
mod subject;
mod surroundings;
mod wording;
mod words;

#[cfg(test)]
mod tests;

pub use backing::Backing;
pub use comparison::{Answer, Challenge, Excerpt};
pub use contradiction::{
    Objection, agree, contradicts, disagree, has_amount, leaning, objection, other_amount,
    other_value, qualifies, restates, sets_aside_part_of, sets_something_aside,
};
pub use literals::{has_other_sign, literal_between};
pub use probe::Probe;
pub use proof::prove;
pub use question::Question;
pub use repeat::{read_answer, read_linked_answer};
pub use surroundings::Surroundings;
pub use words::{has_reservation, is_negated, is_negative_heading, key_words, search_terms};
