//! A stored decision's versions, each with what it changed.

use serde::Serialize;
use similar::{ChangeTag, TextDiff};

use super::public::Public;
use crate::store::records::{Decision, Statement, Version};

#[derive(Serialize)]
pub struct ShownVersion {
    pub action: &'static str,
    pub people: Vec<Public>,
    pub date: Public,
    reason: Option<Public>,
    /// The position before and after, as runs of words that are each marked as changed or not.
    before: Vec<(bool, Public)>,
    after: Vec<(bool, Public)>,
    /// Each term that changed, with its old and its new value.
    terms: Vec<(&'static str, Public, Public)>,
}

pub const RETIRED: &str = "Retired";

/// The newest first.
pub fn of(decision: &Decision) -> Vec<ShownVersion> {
    let shown = |(_, version): (_, &Version)| {
        let earlier = version.supersedes.iter().find_map(|id| decision.versions.get(id));
        let old = earlier.map(|earlier| &earlier.statement);
        let new = &version.statement;
        let (before, after) = match (old.and_then(|old| old.position.as_ref()), &new.position) {
            (_, None) => (Vec::new(), Vec::new()),
            (Some(old), Some(new)) if old != new => {
                changed_words(&Public::new(old), &Public::new(new))
            }
            (_, Some(new)) => (Vec::new(), vec![(false, Public::new(new))]),
        };
        let terms = old.filter(|old| old.position.is_some() && new.position.is_some()).map(|old| {
            let changed =
                terms_of(old).into_iter().zip(terms_of(new)).filter(|(old, new)| old != new);
            changed
                .map(|((name, old), (_, new))| (name, Public::new(&old), Public::new(&new)))
                .collect()
        });
        ShownVersion {
            action: match (earlier, &new.position) {
                (_, None) => RETIRED,
                (None, _) => "Decided",
                _ if version.supersedes.len() > 1 => "Settled",
                _ => "Corrected",
            },
            people: version.decided.iter().filter_map(|stamp| Public::person(&stamp.who)).collect(),
            date: Public::new(version.decided.first().map_or("", |stamp| &stamp.date)),
            reason: version.reason.as_deref().map(Public::new),
            before,
            after,
            terms: terms.unwrap_or_default(),
        }
    };
    decision.newest_first().into_iter().map(shown).collect()
}

fn terms_of(statement: &Statement) -> [(&'static str, String); 6] {
    fn listed(all: impl IntoIterator<Item = impl ToString>, none: &str) -> String {
        let all: Vec<String> = all.into_iter().map(|one| one.to_string()).collect();
        if all.is_empty() { none.to_owned() } else { all.join(", ") }
    }
    [
        ("Authority", statement.authority.to_string()),
        ("Applies to", listed(&statement.applies_to, "the whole repository")),
        ("Until", listed(&statement.until, "no end date")),
        ("Overrules", listed(&statement.overrules, "nothing")),
        ("Rules", listed(&statement.rules, "none")),
        ("Why", listed(&statement.why, "no reason")),
    ]
}

type Runs = Vec<(bool, Public)>;

fn changed_words(old: &str, new: &str) -> (Runs, Runs) {
    let diff = TextDiff::from_words(old, new);
    let without = |other_side: ChangeTag| {
        let mut runs: Vec<(bool, String)> = Vec::new();
        for change in diff.iter_all_changes().filter(|change| change.tag() != other_side) {
            let is_changed = change.tag() != ChangeTag::Equal;
            match runs.last_mut().filter(|(open, _)| *open == is_changed) {
                Some((_, words)) => words.push_str(change.value()),
                None => runs.push((is_changed, change.value().to_owned())),
            }
        }
        runs.into_iter().map(|(is_changed, words)| (is_changed, Public::new(&words))).collect()
    };
    (without(ChangeTag::Insert), without(ChangeTag::Delete))
}
