//! Which issues belong to which question.

use std::collections::BTreeMap;

use super::markup;
use super::tracker::{ForgeIssue, Tracker};
use crate::base::{Result, clock};
use crate::store::records::{Decision, Id, Note};
use crate::store::{Entry, State, Stores};

/// How long the bridge keeps looking for corrections, and for comments on closed issues.
const RECENT_DAYS: u32 = 30;

/// Each question's issues, oldest first. There are several only where two passes have raced.
pub type Issues = BTreeMap<Id, Vec<ForgeIssue>>;

/// Finds the open issues, the issues of pending questions, and the closed issues that may need an update.
pub fn find(stores: &Stores, tracker: &Tracker) -> Result<Issues> {
    let entries = stores.read(|snapshot| snapshot.changed_since(0))?;
    let entries: Vec<Entry> = entries.into_iter().filter_map(|(_, entry)| entry).collect();
    let by_address: BTreeMap<&str, &Id> = entries
        .iter()
        .flat_map(|Entry { decision, .. }| {
            decision.notes(Note::Issue).map(|url| (url, &decision.id))
        })
        .collect();
    let take_in = |issues: &mut Issues, issue: ForgeIssue| -> Result<()> {
        // An issue that the store has noted counts regardless of its author and its current text.
        let id = match (by_address.get(&*issue.url), markup::question_in(&issue.body)) {
            (Some(&id), _) => id.clone(),
            (None, Some(id)) if tracker.is_trusted(&issue.author)? => id,
            _ => return Ok(()),
        };
        let all = issues.entry(id).or_default();
        all.push(issue);
        all.sort_by_key(|issue| issue.number);
        all.dedup_by_key(|issue| issue.number);
        Ok(())
    };
    let mut issues = Issues::new();
    tracker.open_issues()?.into_iter().try_for_each(|issue| take_in(&mut issues, issue))?;

    let recent = clock::days_ago(RECENT_DAYS);
    let pending: Vec<&Decision> = entries
        .iter()
        .filter(|entry| entry.state() == State::Pending)
        .map(|entry| &entry.decision)
        .collect();
    // A pass may have died before it noted an issue, which someone has closed since.
    let unnoted =
        pending.iter().filter(|one| !issues.contains_key(&one.id) && noted(one).is_none());
    let ages = unnoted.filter_map(|one| clock::days_since(&one.question.as_ref()?.asked.date));
    let days = ages.max().map_or(0, |days| days.clamp(0, 3650) as u32 + 1).max(RECENT_DAYS);
    for issue in tracker.closed_since(&clock::days_ago(days))? {
        let is_pending = |id: Id| pending.iter().any(|one| one.id == id);
        if may_have_news(&issue) || markup::question_in(&issue.body).is_some_and(is_pending) {
            take_in(&mut issues, issue)?;
        }
    }
    // Fetch noted issues that the lists missed: an issue may have been closed long ago, or have lost its
    // label.
    for entry in &entries {
        let has_changed =
            entry.decision.versions.len() > 1 && clock::date_of(entry.decided) >= recent;
        let is_fresh = entry
            .answered
            .as_ref()
            .is_some_and(|act| clock::date_of(act.time) >= clock::days_ago(1));
        if (entry.state() == State::Pending || has_changed || is_fresh)
            && let Some(number) = noted(&entry.decision)
            && !issues
                .get(&entry.decision.id)
                .is_some_and(|all| all.iter().any(|one| one.number == number))
            && let Some(issue) = tracker.issue(number)?
        {
            take_in(&mut issues, issue)?;
        }
    }
    Ok(issues)
}

fn noted(decision: &Decision) -> Option<u64> {
    decision.notes(Note::Issue).filter_map(|url| url.rsplit('/').next()?.parse().ok()).max()
}

/// Whether the issue changed after it was closed, or closed so recently that a last comment may be unread.
fn may_have_news(closed: &ForgeIssue) -> bool {
    closed.updated != closed.closed || closed.closed >= clock::days_ago(1)
}
