//! What reviewers need to know, and what the team has decided about it.

use schemars::JsonSchema;
use serde::Serialize;

use super::review::Review;
use crate::asking::{self, Query};
use crate::base::{Result, text};
use crate::knowledge::Knowledge;
use crate::store::Citation;

#[derive(Debug, Clone, Default, PartialEq, Serialize, JsonSchema)]
pub struct Clarification {
    pub question: String,
    pub reviewers: Vec<String>,
    /// The answer from a binding decision. Null if no binding decision answers the question.
    pub answer: Option<String>,
    pub cited: Option<Citation>,
    pub queued: Option<String>,
}

/// The reviewers' questions, without duplicates.
pub fn gather(envelopes: &[Review]) -> Vec<Clarification> {
    let mut all: Vec<Clarification> = Vec::new();
    for Review { reviewer, questions, .. } in envelopes {
        for question in questions {
            match all.iter_mut().find(|known| text::fold(&known.question) == text::fold(question)) {
                Some(known) => known.reviewers.push(reviewer.clone()),
                None => all.push(Clarification {
                    question: question.clone(),
                    reviewers: vec![reviewer.clone()],
                    ..Default::default()
                }),
            }
        }
    }
    all
}

impl Clarification {
    /// Asks the oracle this question. `asking` holds the settings shared by all of a plan's questions.
    pub fn consult(&mut self, knowledge: &Knowledge, asking: &Query) -> Result<()> {
        let query = Query {
            question: self.question.clone(),
            asker: Some(self.reviewers.join(", ")),
            ..asking.clone()
        };
        let verdict = asking::ask(knowledge, &query)?.verdict;
        if verdict.is_binding() {
            (self.answer, self.cited) = (verdict.position, verdict.cited.into_iter().next());
        }
        self.queued = verdict.queued;
        Ok(())
    }
}
