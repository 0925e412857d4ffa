//! Turns answered queue entries into pages.

use std::collections::BTreeMap;

use super::written::Written;
use crate::base::{Error, Result, input, text};
use crate::knowledge::{Inquiry, Knowledge, Ladder, candidates_for};
use crate::store::records::{Id, Note};
use crate::store::{Entry, Snapshot, State};

const LINKS: usize = 3;

/// Turns the entry that `only` names, or else every answered entry, into a page. The answers are unchanged.
pub fn drain(
    knowledge: &Knowledge,
    only: Option<&str>,
    reason: Option<&str>,
) -> Result<Vec<Written>> {
    let stores = &knowledge.stores;
    let reason = input::reason(reason)?;
    let entries = stores.read(|snapshot| drainable(snapshot, only))?;
    let related: BTreeMap<Id, Vec<Id>> = knowledge.read(|ladder| {
        entries
            .iter()
            .map(|entry| Ok((entry.decision.id.clone(), neighbours(ladder, entry)?)))
            .collect()
    })?;
    let committed = stores.write(|transaction| {
        let snapshot = transaction.snapshot;
        let mut pages = Vec::new();
        for Entry { mut decision, .. } in drainable(snapshot, only)? {
            for id in related.get(&decision.id).into_iter().flatten() {
                // Skip decisions from other stores, since a link to them would be dead.
                if let Some(other) =
                    snapshot.get(id)?.filter(|other| other.decision.is_page || only.is_none())
                {
                    decision
                        .note(Note::SeeAlso, &format!("[[{}]]", snapshot.label(&other.decision)?));
                }
            }
            decision.is_page = true;
            pages.push(Written::of(snapshot, &decision)?);
            transaction.put(decision);
        }
        let target = match &pages[..] {
            [page] => page.name.clone(),
            _ => text::count(pages.len(), "page"),
        };
        transaction.describe(
            "teach",
            &target,
            reason.as_deref().unwrap_or("drain the answered queue"),
        );
        Ok(pages)
    });
    Ok(committed?.each())
}

fn drainable(snapshot: &Snapshot, only: Option<&str>) -> Result<Vec<Entry>> {
    snapshot.require()?;
    let Some(name) = only else { return snapshot.in_states(&[State::Answered]) };
    let entry = snapshot.resolve(name)?;
    let error = Error::refused(format!(
        "{name} is not an answered queue entry ({})",
        entry.state().as_str()
    ));
    match entry.state() {
        State::Answered => Ok(vec![entry]),
        State::Pending | State::Discarded => {
            Err(error.hint(format!("answer it with `git oracle answer {name} <text>`")))
        }
        _ => Err(error.hint(format!(
            "to correct it, run `git oracle teach {name} --position <text> -m <reason>`"
        ))),
    }
}

/// The decisions in force that share much of this entry's subject.
fn neighbours(ladder: &Ladder, entry: &Entry) -> Result<Vec<Id>> {
    let inquiry = Inquiry::new(entry.decision.wordings().next().unwrap_or_default(), &[], &[]);
    let mut found = Vec::new();
    for candidate in candidates_for(ladder, &inquiry)? {
        let Some(stored) =
            candidate.source.decision.as_ref().filter(|_| candidate.source.force.is_citable())
        else {
            continue;
        };
        let id = &stored.entry.decision.id;
        if *id != entry.decision.id
            && found.len() < LINKS
            && !found.contains(id)
            && inquiry.question.shares_subject_with(&candidate.with_headings())
        {
            found.push(id.clone());
        }
    }
    Ok(found)
}
