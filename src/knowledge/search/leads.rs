//! Search results beyond the shortlist: sections for further reading, and records that are not in force.

use std::cmp::Reverse;
use std::collections::BTreeSet;
use std::fmt;
use std::rc::Rc;

use schemars::JsonSchema;
use serde::Serialize;

use super::ranking::{Ranked, Ranking};
use crate::base::{Result, text};
use crate::knowledge::english::search_terms;
use crate::knowledge::index::Indexed;
use crate::knowledge::inquiry::Inquiry;
use crate::knowledge::ladder::Ladder;
use crate::knowledge::source::{Candidate, Force};
use crate::knowledge::standing::{force_in_its_scope, source_of, successors};
use crate::store::Citation;

const PLACES: usize = 12;
const PLACES_IN_A_DOCUMENT: usize = 2;
const HEADING_WIDTH: usize = 40;
/// Below these shares of the best score, a section or a record that is not in force is not worth showing.
const WEAK_PLACE: f64 = 0.45;
const WEAK_RECORD: f64 = 0.65;
const RECORDS: usize = 2;
/// How many of the best documents are looked at.
const DOCUMENTS: usize = 14;

/// A section that is close to the question, but is not among the passages shown.
#[derive(Debug, Clone, Serialize, JsonSchema)]
pub struct NearSection {
    pub path: String,
    pub lines: [usize; 2],
    pub heading: Option<String>,
}

/// A record on the question's subject that is proposed, rejected, superseded or overruled.
#[derive(Debug, Clone, Serialize, JsonSchema)]
pub struct NotInForce {
    pub citation: Citation,
    /// Why the record is not in force: its status, or what ended it.
    pub reason: String,
    pub successors: Vec<Citation>,
}

/// Sections for further reading: each document's best section first, and then each document's second best.
pub fn places_to_read_on(
    ladder: &Ladder,
    inquiry: &Inquiry,
    ranking: &Ranking,
    shown: &[Candidate],
) -> Result<Vec<NearSection>> {
    let mut places: Vec<(usize, NearSection)> = Vec::new();
    for best in best_of_each_document(ranking, WEAK_PLACE) {
        let source = source_of(ladder, Indexed::clone(&best.document), &inquiry.paths)?;
        let Some(source) = source.filter(|one| one.artifact().is_some() && one.force.is_citable())
        else {
            continue;
        };
        if matches!(force_in_its_scope(ladder, &source)?, Force::Void(_)) {
            continue;
        }
        let is_shown = |lines: [usize; 2]| {
            let mut own = shown.iter().filter(|one| one.source.blob() == source.blob());
            own.any(|one| one.passage.lines[0] <= lines[0] && lines[1] <= one.passage.lines[1])
        };
        let passages = ladder.index.passages(best.id)?;
        let sections: Vec<_> = passages.chunk_by(|a, b| a.headings == b.headings).collect();
        let mut seen = BTreeSet::new();
        let section_of = |hit: &Ranked| {
            let section = sections
                .iter()
                .find(|all| all.iter().any(|one| one.offset == hit.passage.offset))?;
            let lines = [section[0].lines[0], section.iter().map(|one| one.lines[1]).max()?];
            let heading =
                hit.passage.headings.last().map(|last| text::abridge(last, HEADING_WIDTH));
            let is_new = section.iter().any(|one| !is_shown(one.lines)) && seen.insert(lines);
            is_new.then(|| NearSection { path: source.shown_path(), lines, heading })
        };
        let own = ranking.0.iter().filter(|hit| hit.id == best.id).filter_map(section_of);
        places.extend(own.take(PLACES_IN_A_DOCUMENT).enumerate());
    }
    places.sort_by_key(|(rank, _)| *rank);
    Ok(places.into_iter().take(PLACES).map(|(_, place)| place).collect())
}

pub fn not_in_force(
    ladder: &Ladder,
    inquiry: &Inquiry,
    ranking: &Ranking,
) -> Result<Vec<NotInForce>> {
    let asked = BTreeSet::from_iter(search_terms(&inquiry.text()));
    let mut found = Vec::new();
    let mut closest: Vec<&Ranked> = best_of_each_document(ranking, WEAK_RECORD).collect();
    // Records whose titles match the question come before records that only mention its subject.
    closest.sort_by_cached_key(|hit| {
        let title = hit.document.artifact().and_then(|artifact| artifact.title.as_deref());
        Reverse(
            search_terms(title.unwrap_or_default())
                .iter()
                .filter(|term| asked.contains(*term))
                .count(),
        )
    });
    for best in closest {
        // A design document with a declared status, such as draft or rejected, counts as a record in any
        // folder.
        let is_record = best.document.artifact().is_some_and(|artifact| {
            artifact.genre.is_record() || artifact.status.is_declared && !artifact.is_ignored()
        });
        if !is_record || found.len() == RECORDS {
            continue;
        }
        let Some(source) = source_of(ladder, Indexed::clone(&best.document), &[])?.map(Rc::new)
        else {
            continue;
        };
        let Force::Void(reason) = force_in_its_scope(ladder, &source)? else { continue };
        // If nothing else is found, even the best hit may share only one word with the question.
        let said = search_terms(&format!("{} {}", source.citation, best.passage.in_context()));
        if asked.iter().filter(|term| said.contains(term)).count() >= asked.len().min(2) {
            let successors =
                successors(ladder, &source)?.into_iter().map(|one| one.citation).collect();
            found.push(NotInForce { citation: source.citation.clone(), reason, successors });
        }
    }
    Ok(found)
}

fn best_of_each_document(ranking: &Ranking, least: f64) -> impl Iterator<Item = &Ranked> {
    let least = least * ranking.best_score();
    let mut seen = BTreeSet::new();
    let strong = ranking.0.iter().take_while(move |hit| hit.score >= least);
    strong.filter(move |hit| seen.insert((&hit.document.path, hit.document.base()))).take(DOCUMENTS)
}

impl fmt::Display for NotInForce {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{} is not in force: {}", self.citation, text::abridge(&self.reason, 80))?;
        let mut unnamed = self.successors.iter().filter(|one| !self.reason.contains(&***one));
        unnamed.next().map_or(Ok(()), |successor| write!(f, ", and {successor} replaces it"))
    }
}
