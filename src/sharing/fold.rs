//! Merges (folds) duplicate questions: two clones that asked the same question may have given it two ids.
//!
//! The result does not depend on who syncs, or in which order.

use std::collections::BTreeSet;

use crate::base::{Result, text};
use crate::knowledge::english;
use crate::store::records::{Closure, Decision, Id, Note, Version};
use crate::store::{Entry, Rebuild, State, Transaction};

/// Folds each decision that the replayed commits touch with its duplicate among the decisions just
/// `received`.
pub fn duplicates(rebuild: &mut Rebuild, received: &BTreeSet<Id>) -> Result<()> {
    let ours: BTreeSet<Id> =
        rebuild.kept.iter().flat_map(|operation| operation.ids().cloned()).collect();
    for id in ours.iter().filter(|_| !received.is_empty()) {
        rebuild.extend(|transaction| {
            let Some(ours) = transaction.snapshot.get(id)?.filter(is_foldable) else {
                return Ok(());
            };
            for other in received.iter().filter(|other| *other != id) {
                if let Some(theirs) = transaction.snapshot.get(other)?.filter(|theirs| {
                    is_foldable(theirs) && are_twins(&ours.decision, &theirs.decision)
                }) {
                    let mut pair = [ours.decision, theirs.decision];
                    pair.sort_by_key(|decision| {
                        (
                            decision.versions.is_empty(),
                            decision.question.clone(),
                            decision.id.clone(),
                        )
                    });
                    let [kept, duplicate] = pair;
                    fold(transaction, kept, duplicate);
                    break;
                }
            }
            Ok(())
        })?;
    }
    Ok(())
}

/// A decision with its own limits, rules or overruled sources was meant to be separate, so it is not folded.
fn is_foldable(entry: &Entry) -> bool {
    let decision = &entry.decision;
    matches!(entry.state(), State::Pending | State::Answered | State::Page | State::Conflict)
        && decision.notes(Note::NotFor).chain(decision.notes(Note::Conflict)).next().is_none()
        && decision.heads().iter().all(|(_, head)| {
            let own = &head.statement;
            own.overrules.is_empty() && own.applies_to.is_empty() && own.rules.is_empty()
        })
}

/// Folding is permanent, so the wording must match. If both questions have options, they must share at least
/// one.
fn are_twins(one: &Decision, other: &Decision) -> bool {
    let (Some(one), Some(other)) = (&one.question, &other.question) else { return false };
    let is_shared = |ours: &String| other.options.iter().any(|o| text::fold(o) == text::fold(ours));
    text::fold(&one.text) == text::fold(&other.text)
        && english::literal_between(&one.text, &other.text).is_none()
        && (one.options.is_empty() || other.options.is_empty() || one.options.iter().any(is_shared))
}

/// Adds the duplicate's answers to `kept`. Answers that differ become a conflict.
fn fold(transaction: &mut Transaction, mut kept: Decision, mut duplicate: Decision) {
    let reason = format!("the same question as q-{}", kept.name());
    transaction.describe("fold", &format!("q-{}", duplicate.name()), &reason);
    duplicate.notes(Note::Path).for_each(|path| kept.note(Note::Path, path));
    let closed =
        duplicate.question.as_ref().map(|question| question.asked.clone()).unwrap_or_default();
    if duplicate.versions.is_empty() {
        duplicate.closure =
            Some(Closure { closed, reason, reply: None, folded_into: Some(kept.id.clone()) });
    } else {
        // Skip the retirement left by an earlier fold, which retired the duplicate and not its answers.
        for version in duplicate.versions.values().filter(|version| !marks_a_fold(version)) {
            kept.add(version.clone());
        }
        duplicate.add(Version {
            supersedes: duplicate.head_ids(),
            reason: Some(reason),
            ..Version::default()
        });
        duplicate.note(Note::FoldedInto, kept.id.as_str());
        duplicate.is_page = true;
    }
    transaction.put(kept);
    transaction.put(duplicate);
}

/// Whether the version is a retirement made by a fold. A person's retirement records who decided it.
fn marks_a_fold(version: &Version) -> bool {
    version.statement.position.is_none() && version.decided.is_empty()
}
