//! Deciding: the questions that wait for a person, and the ways to answer, record or correct a decision.
//!
//! Only this module creates new positions. It may use `asking` and every layer below `asking`.

mod answer;
mod capture;
mod correct;
mod dissent;
mod documents;
mod drain;
mod exceptions;
mod overheard;
mod owners;
mod pages;
mod pending;
mod personal;
mod promotion;
mod proposed_rules;
mod record;
mod reminder;
mod replies;
mod staging;
mod suggestion;
mod terms;
mod written;

pub use answer::{
    answer, answer_with, discard, discard_all, join, link, link_to_source, pending_for, use_once,
};
pub use capture::{Capture, CaptureOutcome, Captured, ReplyTier, Sorter, capture};
pub use correct::{Correction, correct, correct_entry, refuse_if_promoted, retire, rule_out};
pub use dissent::goes_against;
pub use documents::{is_document, only_terms, teach_document};
pub use drain::drain;
pub use exceptions::{BrokenRule, ask_exceptions};
pub use overheard::{LAPSE_DAYS, Overheard, offer};
pub use owners::{Owners, Whose};
pub use pages::{edit, record_pages};
pub use pending::{
    Side, Waiting, WaitingKind, pending, pending_for_user, pending_questions, related_to, waiting,
};
pub use personal::Personal;
pub use promotion::{Promoted, promote};
pub use proposed_rules::ProposedRule;
pub use record::{record, record_statement};
pub use reminder::{Reminder, remind};
pub use replies::{DialogReply, Kept, keep_reply};
pub use suggestion::once_in;
pub use terms::Terms;
pub use written::Written;
