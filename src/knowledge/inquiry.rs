//! A question with its options and paths: the input of every reader.

use serde::{Deserialize, Serialize};

use super::english::{self, Question};
use crate::base::text;
use crate::store::Citation;

pub struct Inquiry {
    pub question: Question,
    pub options: Vec<String>,
    /// The paths that the asker is working in, relative to the root of the repository.
    pub paths: Vec<String>,
    /// Whether to skip the check that a quote is close to the question.
    pub takes_any_subject: bool,
    /// The quote that the caller proposes as the answer.
    pub claim: Option<Claimed>,
    /// Whether the built-in reader should explain its result for each passage.
    pub explains: bool,
}

impl Inquiry {
    pub fn new(question: &str, options: &[String], paths: &[String]) -> Self {
        Self {
            question: Question::new(question, options),
            options: options.to_vec(),
            paths: paths.to_vec(),
            takes_any_subject: false,
            claim: None,
            explains: false,
        }
    }

    /// The question and its options as one text, for the search model.
    pub(super) fn text(&self) -> String {
        let named = self.options.iter().filter(|option| !english::search_terms(option).is_empty());
        format!("{} {}", self.question.text, named.cloned().collect::<Vec<_>>().join(", "))
    }

    /// The index of the option that equals `text`, or else of one that differs only in case and spacing.
    pub fn option_named(&self, text: &str) -> Option<usize> {
        let position =
            |form: fn(&str) -> String| self.options.iter().position(|o| form(o) == form(text));
        position(text::one_line).or_else(|| position(text::fold))
    }
}

/// A reader's claim that a quote settles the question.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct Claimed {
    pub citation: Citation,
    pub quote: String,
    /// The option that the quote is said to back.
    pub choice: Option<String>,
}
