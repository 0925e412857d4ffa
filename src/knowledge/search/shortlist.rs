//! The few passages that a caller or a model is shown, each with the text around it.

use std::ops::Range;
use std::rc::Rc;

use super::hits::Matching;
use super::ranking::closest_to;
use crate::base::{Result, text};
use crate::knowledge::inquiry::Inquiry;
use crate::knowledge::ladder::Ladder;
use crate::knowledge::source::Candidate;
use crate::knowledge::standing::exclusion;
use crate::sources::Passage;
use crate::store::State;

const PASSAGES: usize = 8;
/// More would bury the question that they are shown for.
const RELATED: usize = 4;
/// Of them, how many general documentation may take from recognised sources.
const PROSE_PASSAGES: usize = 3;
const BYTES: usize = 6 * 1024;
/// No single passage takes more of the shortlist than this.
const PASSAGE_BYTES: usize = 2 * 1024;

/// The top of a shortlist, as it is shown beside a question that is open.
pub fn related(shortlist: &[Candidate]) -> impl Iterator<Item = &Candidate> {
    shortlist.iter().take(RELATED)
}

/// Closest first, and general documentation last.
pub fn shortlist_for(ladder: &Ladder, inquiry: &Inquiry) -> Result<Vec<Candidate>> {
    let (mut kept, mut waiting) = (Vec::<Candidate>::new(), Vec::new());
    for candidate in closest_to(ladder, inquiry, Matching::WordsAndMeaning)? {
        let prose = kept.iter().filter(|other| other.source.is_prose()).count();
        if candidate.source.is_prose() && prose >= PROSE_PASSAGES {
            waiting.push(candidate);
        } else {
            offer(ladder, &mut kept, &candidate, inquiry)?;
        }
    }
    waiting.iter().try_for_each(|candidate| offer(ladder, &mut kept, candidate, inquiry))?;
    kept.sort_by_key(|candidate| candidate.source.is_prose());
    Ok(kept)
}

/// Adds it, unless it is shown already or does not fit.
fn offer(
    ladder: &Ladder,
    kept: &mut Vec<Candidate>,
    candidate: &Candidate,
    inquiry: &Inquiry,
) -> Result<()> {
    let Candidate { source, passage } = candidate;
    let passage = passage.excerpt(0..opening_length(&passage.quote));
    let is_held =
        source.decision.as_ref().is_some_and(|stored| stored.entry.state() == State::Held);
    let shown = Candidate { source: source.clone(), passage };
    if is_held || kept.iter().any(|other| contains(other, &shown)) {
        return Ok(());
    }
    // A list takes the place of its own items.
    let mut others = kept.clone();
    let place = others.iter().position(|other| contains(&shown, other));
    others.retain(|other| !contains(&shown, other));
    let taken: usize = others.iter().map(|other| other.passage.quote.len()).sum();
    if others.len() < PASSAGES && taken + shown.passage.quote.len() <= BYTES {
        let room = (BYTES - taken) / (PASSAGES - others.len());
        let shown = with_neighbours(ladder, shown, room.min(BYTES / PASSAGES), &others, inquiry)?;
        others.insert(place.unwrap_or(others.len()), shown);
        *kept = others;
    }
    Ok(())
}

/// The words of a question are often in one paragraph and its answer in the next. So a passage
/// takes in those beside it in its section, as far as they state a position and fit in `room`.
fn with_neighbours(
    ladder: &Ladder,
    mut shown: Candidate,
    room: usize,
    others: &[Candidate],
    inquiry: &Inquiry,
) -> Result<Candidate> {
    let Candidate { source, passage } = &shown;
    if source.artifact().is_none() || passage.is_table_row || passage.quote.len() >= room {
        return Ok(shown);
    }
    let Ok(Ok(text)) = ladder.repo.text(source.blob()) else { return Ok(shown) };
    let mut around = ladder.passages(source)?;
    around.retain(|other| {
        other.headings == passage.headings
            && other.caveat == passage.caveat
            && other.role.states_a_position()
            && !other.is_table_row
    });
    let mut range = span(passage);
    let mut is_growing = true;
    while std::mem::take(&mut is_growing) {
        let after = around.iter().find(|other| other.offset >= range.end);
        let before = around.iter().rfind(|other| other.offset < range.start);
        for next in [after, before].into_iter().flatten() {
            let own = span(next);
            let gap = own.end.min(range.end)..own.start.max(range.start);
            let joined = own.start.min(range.start)..own.end.max(range.end);
            let next = Candidate { source: source.clone(), passage: next.clone() };
            if joined.len() <= room
                && !text.get(gap).is_some_and(|between| between.contains(char::is_alphabetic))
                && !others.iter().any(|other| contains(other, &next))
                && exclusion(ladder, &next, inquiry)?.is_none()
            {
                (range, is_growing) = (joined, true);
            }
        }
    }
    if let Some((above, quote)) = text.get(..range.start).zip(text.get(range.clone())) {
        let first = above.matches('\n').count() + 1;
        shown.passage = Passage {
            quote: quote.to_owned(),
            lines: [first, first + quote.matches('\n').count()],
            offset: range.start,
            own_bytes: range.len(),
            ..passage.clone()
        };
    }
    Ok(shown)
}

fn span(passage: &Passage) -> Range<usize> {
    passage.offset..passage.offset + passage.quote.len()
}

fn contains(outer: &Candidate, inner: &Candidate) -> bool {
    let (around, within) = (span(&outer.passage), span(&inner.passage));
    // An advisory passage has a copy of its source to itself.
    let is_same_document = outer.source.artifact().is_some()
        && outer.source.is_same_as(&inner.source)
        && outer.source.blob() == inner.source.blob();
    (is_same_document || Rc::ptr_eq(&outer.source, &inner.source))
        && around.start <= within.start
        && within.end <= around.end
}

/// The length of a quote, or of as many of its sentences as fit.
fn opening_length(quote: &str) -> usize {
    if quote.len() <= PASSAGE_BYTES {
        return quote.len();
    }
    let ends = text::sentences(quote).into_iter().map(|sentence| sentence.end);
    ends.take_while(|&end| end <= PASSAGE_BYTES)
        .last()
        .unwrap_or(quote.floor_char_boundary(PASSAGE_BYTES))
}
