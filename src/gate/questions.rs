//! Answers a run's questions from its intent. The intent is stored in the repository, so answering needs no
//! parent process.

use super::envelopes::grants_of;
use super::journal::{Answered, Journal};
use crate::base::Result;
use crate::knowledge::{Inquiry, Intent, Knowledge, Quoted, passages_of_intent};
use crate::store::Stores;

pub const NO_ANSWERS_LEFT: &str =
    "no recorded decision settles it, and the run has had all its answers from the intent";

/// Permission for a run to have one question answered from its intent.
pub struct IntentAllowance {
    pub intent: Intent,
    run: String,
    question: String,
    /// The total number of answers that the run's envelope allows.
    budget: u32,
}

impl IntentAllowance {
    /// The inner error says why the intent may not be used, and becomes the verdict's reason.
    pub fn request(stores: &Stores, run: &str, inquiry: &Inquiry) -> Result<Result<Self, String>> {
        let journal = Journal::open(stores.repo(), run)?;
        journal.run.require_open()?;
        let intent = intent_of(&journal)?;
        let grants = grants_of(stores, &journal)?;
        if let Some(claim) =
            inquiry.claim.as_ref().filter(|claim| claim.citation != intent.citation)
        {
            return Ok(Err(format!("{} is not this run's intent", claim.citation)));
        } else if let Some(suspension) = &grants.suspension {
            return Ok(Err(format!("no recorded decision settles it, and {suspension}")));
        }
        let allowance = Self {
            intent,
            run: run.to_owned(),
            question: inquiry.question.text.clone(),
            budget: grants.envelope.oracle_answers,
        };
        Ok(if allowance.has_room(&journal)? {
            Ok(allowance)
        } else {
            Err(NO_ANSWERS_LEFT.to_owned())
        })
    }

    /// Counts the answer against the budget. False if another ask has used up the budget meanwhile.
    pub fn spend(&self, stores: &Stores, quote: &str) -> Result<bool> {
        Journal::update(stores.repo(), &self.run, |journal| {
            let has_room = self.has_room(journal)?;
            if has_room && !journal.has_answered(&self.question)? {
                journal.run.answers_spent += 1;
                journal.put_answer(&Answered {
                    question: self.question.clone(),
                    quote: quote.to_owned(),
                })?;
            }
            Ok(has_room)
        })
    }

    /// A question that was answered before costs nothing.
    fn has_room(&self, journal: &Journal) -> Result<bool> {
        Ok(journal.has_answered(&self.question)? || journal.run.answers_spent < self.budget)
    }
}

/// Parks the run until a person has replied to the question `name`.
pub fn park_on(stores: &Stores, run: &str, name: &str) -> Result<()> {
    let id = stores.read(|snapshot| Ok(snapshot.resolve(name)?.decision.id))?;
    Journal::update(stores.repo(), run, |journal| {
        if journal.run.ended.is_none() && journal.run.questions.insert(id) {
            journal.describe("ask", name);
        }
        Ok(())
    })
}

pub fn intent_passages(knowledge: &Knowledge, run: &str) -> Result<Vec<Quoted>> {
    let intent = intent_of(&Journal::open(knowledge.stores.repo(), run)?)?;
    knowledge
        .read(|ladder| Ok(passages_of_intent(ladder, &intent)?.iter().map(Quoted::from).collect()))
}

fn intent_of(journal: &Journal) -> Result<Intent> {
    Ok(Intent { citation: journal.run.citation(), blob: journal.intent_blob()? })
}
