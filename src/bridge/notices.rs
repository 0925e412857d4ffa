//! Messages to a chat's webhook, in the form that Slack and Mattermost both take.

use crate::base::webhook::Webhook;
use crate::base::{Result, clock, text};
use crate::store::records::{Decision, Note};
use crate::store::{State, Stores};

const REMINDER_DAYS: i64 = 7;
const LISTED: usize = 20;

/// Announces each new question once, and once more after it has waited a week. Returns how many were posted.
pub fn post(stores: &Stores, webhook: &Webhook) -> Result<usize> {
    let mut posted = 0;
    for (kind, title) in
        [("old", "Still waiting after a week"), ("new", "New, and waiting for a person")]
    {
        let has =
            |decision: &Decision, kind| decision.notes(Note::Announced).any(|note| note == kind);
        let is_old = |decision: &Decision| {
            decision
                .question
                .iter()
                .any(|one| clock::days_since(&one.asked.date) >= Some(REMINDER_DAYS))
        };
        let mut due = stores.read(|snapshot| snapshot.in_states(&[State::Pending]))?;
        due.retain(|entry| {
            let decision = &entry.decision;
            entry.proposed.is_empty()
                && !has(decision, kind)
                && (kind == "new" || has(decision, "new") && is_old(decision))
        });
        if due.is_empty() {
            continue;
        }
        let line = |decision: &Decision| {
            let question =
                Webhook::inert(&text::abridge(decision.wordings().next().unwrap_or_default(), 200));
            format!(
                "\n• {question} {}",
                Webhook::inert(decision.notes(Note::Issue).last().unwrap_or_default())
            )
        };
        let lines: String = due.iter().take(LISTED).map(|entry| line(&entry.decision)).collect();
        let more = if due.len() > LISTED {
            format!("\n• and {} more", due.len() - LISTED)
        } else {
            String::new()
        };
        webhook.post(&format!("{title}:{lines}{more}"))?;
        stores.write_as_agent(|transaction| {
            for entry in &due {
                if let Some(mut decision) =
                    transaction.current(&entry.decision.id)?.filter(|now| now.versions.is_empty())
                {
                    decision.note(Note::Announced, kind);
                    // A question that is already a week old when first posted needs no reminder straight
                    // afterwards.
                    if is_old(&decision) {
                        decision.note(Note::Announced, "old");
                    }
                    transaction.put(decision);
                }
            }
            transaction.describe("announce", &text::count(due.len(), "question"), kind);
            Ok(())
        })?;
        posted += due.len();
    }
    Ok(posted)
}
