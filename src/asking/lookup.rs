//! Finds the passages that a caller should read for a question, and places for further reading.

use super::query::{Query, checked_query};
use crate::base::Result;
use crate::gate::intent_passages;
use crate::knowledge::{
    Candidate, Knowledge, Matching, Quoted, Ranking, Shortlist, not_in_force, places_to_read_on,
    shortlist_of,
};

/// A document that the caller `has_loaded` is not quoted, though it may be listed as further reading.
pub fn lookup(
    knowledge: &Knowledge,
    query: &Query,
    has_loaded: fn(&str) -> bool,
) -> Result<Shortlist> {
    let stores = &knowledge.stores;
    let inquiry = checked_query(stores, query)?.inquiry();
    let mut shortlist = knowledge.read(|ladder| {
        let is_unseen = |Candidate { source, .. }: &Candidate| {
            source.artifact().is_none()
                || !has_loaded(source.path())
                || !ladder.is_checked_out(&source.shown_path())
        };
        let ranking = Ranking::of(ladder, &inquiry, Matching::WordsAndMeaning)?;
        let shown = shortlist_of(ladder, &inquiry, &ranking, is_unseen)?;
        Ok(Shortlist {
            passages: shown.iter().map(Quoted::from).collect(),
            read_on: places_to_read_on(ladder, &inquiry, &ranking, &shown)?,
            not_in_force: not_in_force(ladder, &inquiry, &ranking)?,
        })
    })?;
    if let Some(run) = query.run.as_ref().filter(|run| !run.is_empty()) {
        let of_intent = intent_passages(knowledge, run).map_err(|error| stores.warnings.add(error));
        shortlist.passages.extend(of_intent.unwrap_or_default());
    }
    Ok(shortlist)
}
