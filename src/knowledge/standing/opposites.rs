//! Finds answers that pick opposite options for what may be the same question. Word matching cannot prove
//! that the questions are the same, so both answers keep their authority, and people are warned.

use std::collections::BTreeSet;

use super::scopes::scopes_overlap;
use crate::base::text;
use crate::knowledge::english::Answer;
use crate::knowledge::source::{Source, StoredVersion};
use crate::store::Cited;
use crate::store::records::Note;

/// An answer that has been recorded, or is about to be.
#[derive(Clone, Copy)]
pub struct Given<'a> {
    pub question: &'a str,
    pub options: &'a [String],
    pub position: &'a str,
    pub scope: &'a [String],
}

impl<'a> Given<'a> {
    /// `None` for a page of prose.
    fn of(stored: &'a StoredVersion) -> Option<Self> {
        let question = stored.entry.decision.question.as_ref()?;
        Some(Self {
            question: &question.text,
            options: &question.options,
            position: stored.version.statement.position.as_deref()?,
            scope: &stored.scope,
        })
    }

    pub fn seems_opposite_of(self, other: &Source) -> bool {
        let Some(stored) = other.decision.as_ref().filter(|stored| stored.binds_in_scope()) else {
            return false;
        };
        let Some(theirs) = Given::of(stored) else { return false };
        let is_opposite_among = |options: &[String]| {
            let answer = |given: Given| Answer::new(given.question, options, given.position);
            answer(self).seems_opposite_of(&answer(theirs), self.offered() == theirs.offered())
        };
        self.shares_an_option_with(theirs)
            && [self.options, theirs.options]
                .into_iter()
                .all(|options| options.is_empty() || is_opposite_among(options))
            && scopes_overlap(self.scope, theirs.scope)
            && !rules_out(stored, self.question)
    }

    fn offered(self) -> BTreeSet<String> {
        self.options.iter().map(|option| text::fold(option)).collect()
    }

    /// A quick test that avoids parsing most pairs. A decision that was recorded without options is compared
    /// using the other decision's options.
    fn shares_an_option_with(self, other: Given) -> bool {
        let shares = |one: Given, option: &String| match one.options {
            [] => text::fold(one.position).contains(&text::fold(option)),
            own => own.iter().any(|own| text::fold(own) == text::fold(option)),
        };
        other.options.iter().any(|option| shares(self, option))
            || self.options.iter().any(|option| shares(other, option))
    }
}

/// Whether two binding answers of one store seem opposite, and no person has told them apart.
pub fn seem_opposite(one: &Source, other: &Source) -> bool {
    let (Some(ours), Some(theirs)) = (&one.decision, &other.decision) else { return false };
    ours.rung == theirs.rung
        && !one.is_same_as(other)
        && ours.binds_in_scope()
        && Given::of(ours).is_some_and(|given| given.seems_opposite_of(other))
        && Given::of(theirs).is_some_and(|given| !rules_out(ours, given.question))
        && !overrules(ours, theirs)
        && !overrules(theirs, ours)
}

fn rules_out(stored: &StoredVersion, question: &str) -> bool {
    let mut wordings = stored.entry.decision.notes(Note::NotFor);
    wordings.any(|wording| text::fold(wording) == text::fold(question))
}

fn overrules(one: &StoredVersion, other: &StoredVersion) -> bool {
    one.version.statement.overrules.iter().any(|citation| match citation.target() {
        Cited::Decision { name, .. } => {
            other.entry.names.iter().any(|known| known.as_str() == name)
        }
        _ => false,
    })
}
