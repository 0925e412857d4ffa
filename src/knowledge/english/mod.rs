//! Just enough English parsing to prove that a sentence settles a question, or else to abstain.
//!
//! A proof accounts for every word of the question and the sentence, except the few fillers in [`wording`].
//! So an unexplained word, in the sentence or in a heading, makes the reader abstain.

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
