//! The settings that people have given this repository's documents with `teach`, where these are in force.
//!
//! The settings are applied when each file is read, so all later code sees the document in the same way.

use std::collections::{BTreeMap, BTreeSet};

use super::index::{Index, IndexedAs, links, partition_of};
use crate::base::Result;
use crate::sources::{DocumentRule, Taught};
use crate::store::records::{Authority, Decision, DecisionStanding};
use crate::store::{Entry, Snapshot};

/// The taught settings, by document path. The index must be up to date with the store.
pub fn in_store(index: Index, snapshot: &Snapshot) -> Result<BTreeMap<String, Taught>> {
    let partition = partition_of(snapshot);
    let mut all = BTreeMap::new();
    for page in index.linking_to(links::TEACHES)? {
        if let IndexedAs::Decision { id, .. } = &page.kind
            && page.partition == partition
            && let Some(entry) = snapshot.get(id)?
            && let Some(path) = entry.decision.taught_document().map(str::to_owned)
        {
            all.extend(of(entry, snapshot).map(|taught| (path, taught)));
        }
    }
    Ok(all)
}

fn of(entry: Entry, snapshot: &Snapshot) -> Option<Taught> {
    if entry.is_withdrawn() {
        return None;
    }
    let mut decision = entry.decision;
    if snapshot.is_under_review {
        // The merged version holds until its correction is merged too.
        decision.versions.retain(|id, _| !entry.unpublished.contains(id));
    }
    let name = decision.name();
    let unsettled = |scope: BTreeSet<String>, why: &str| Taught {
        scope: scope.into_iter().collect(),
        confirmed: None,
        rules: rules_in(&decision),
        doubt: Some(format!("[[{name}]], which is about it, {why}")),
    };
    match decision.standing() {
        DecisionStanding::InForce(_, version) if entry.breach.is_some() => {
            Some(unsettled(version.statement.applies_to.clone(), "was edited by hand"))
        }
        DecisionStanding::InForce(_, version) => Some(Taught {
            scope: version.statement.applies_to.iter().cloned().collect(),
            rules: rules_in(&decision),
            confirmed: version.statement.confirms.clone(),
            doubt: (version.statement.authority == Authority::Advisory)
                .then(|| format!("[[{name}]] makes it advisory")),
        }),
        DecisionStanding::Conflict(_) => {
            Some(unsettled(BTreeSet::new(), "has versions that conflict"))
        }
        _ => None,
    }
}

/// The page's rules, each with the person who first added it and their reason.
fn rules_in(page: &Decision) -> Vec<DocumentRule> {
    let history = page.newest_first();
    let credited = page.rules().into_iter().map(|rule| {
        let first =
            history.iter().map(|(_, one)| one).rfind(|one| one.statement.rules.contains(&rule));
        // A write with no reason stores the page's own text as its reason, so ignore such a reason.
        let reasoned = first.filter(|one| one.reason != one.statement.position);
        DocumentRule {
            rule,
            added_by: first.and_then(|one| Some(one.decided.first()?.who.clone())),
            reason: reasoned.and_then(|one| one.reason.clone()),
        }
    });
    credited.collect()
}
