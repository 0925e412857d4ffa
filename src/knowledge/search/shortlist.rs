//! The few passages that a caller or a model is shown, each with the text around it.

use std::ops::Range;
use std::rc::Rc;

use super::hits::Matching;
use super::ranking::Ranking;
use crate::base::{Result, text};
use crate::knowledge::inquiry::Inquiry;
use crate::knowledge::ladder::Ladder;
use crate::knowledge::source::Candidate;
use crate::knowledge::standing::exclusion;
use crate::sources::Passage;
use crate::store::State;

const PASSAGES: usize = 8;
/// How many passages are shown beside an open question. More would bury the question.
const RELATED: usize = 4;
/// The size limit for the passages and their headings. With further reading, `lookup` prints under 5 KB.
const BYTES: usize = 4_100;
/// No single passage takes more of the shortlist than this.
const PASSAGE_BYTES: usize = 1_000;
/// The room reserved for a document's date, authority and line numbers.
const STANDING_BYTES: usize = 35;
/// A passage grows to this size with the text around it.
const GROWN_BYTES: usize = 600;
/// A short record is shown with its consequences, which often hold its rules.
const GROWN_RECORD_BYTES: usize = 1_000;
/// Below this share of the best score, a match is too weak to show.
const WEAK: f64 = 0.6;

/// The top of a shortlist, as it is shown beside a question that is open.
pub fn related(shortlist: &[Candidate]) -> impl Iterator<Item = &Candidate> {
    shortlist.iter().take(RELATED)
}

pub fn shortlist_for(ladder: &Ladder, inquiry: &Inquiry) -> Result<Vec<Candidate>> {
    let ranking = Ranking::of(ladder, inquiry, Matching::WordsAndMeaning)?;
    shortlist_of(ladder, inquiry, &ranking, |_| true)
}

/// The closest passages that pass `is_wanted`, leaving out those that score far below the best.
pub fn shortlist_of(
    ladder: &Ladder,
    inquiry: &Inquiry,
    ranking: &Ranking,
    is_wanted: impl Fn(&Candidate) -> bool,
) -> Result<Vec<Candidate>> {
    let mut candidates = ranking.in_force(ladder, inquiry)?;
    let best = candidates.iter().filter_map(|one| ranking.score_of(one)).fold(0.0, f64::max);
    // A source that may bind comes first, even if general documentation scores higher.
    let recognised = candidates.iter().position(|one| !one.source.is_prose());
    let first = recognised.map(|index| candidates.remove(index));
    candidates.retain(|one| ranking.score_of(one).is_none_or(|score| score >= WEAK * best));
    candidates.splice(..0, first);
    // An answer is not shown without the newer passage that may reverse it.
    if let Some(at) =
        candidates.iter().take(RELATED).position(|one| !one.source.challengers().is_empty())
    {
        let newer = candidates[at].source.challengers()[0].found.clone();
        candidates.insert(at + 1, newer);
    }
    candidates.retain(is_wanted);
    let mut kept = Vec::new();
    for candidate in &candidates {
        offer(ladder, &mut kept, candidate, inquiry)?;
    }
    Ok(kept)
}

/// An upper bound on the bytes that the passages take when printed, grouped by document.
fn size(shown: &[Candidate]) -> usize {
    let bytes = |(index, Candidate { source, passage }): (usize, &Candidate)| {
        let is_first = shown[..index].iter().all(|other| other.source.blob() != source.blob());
        let header = source.citation.len()
            + source.shown_path().len()
            + source.origin().map_or(0, |origin| origin.len() + 11)
            + source.status.as_ref().map_or(0, String::len)
            + STANDING_BYTES;
        let reason = source.decision.as_ref().and_then(|stored| stored.reason_of_pick());
        let quote = match passage.is_table_row {
            true => text::one_line(&passage.quote).len(),
            false => passage.quote.len() + 4 * passage.quote.lines().count(),
        };
        let trail = trail(&passage.headings, passage.lead_in.as_deref(), is_first).len();
        quote
            + trail
            + reason.map_or(0, |reason| reason.len() + 8)
            + if is_first { header } else { 20 }
    };
    shown.iter().enumerate().map(bytes).sum()
}

/// A passage's headings and lead-in as one line. `with_title` lets a document's title be shown only once.
pub fn trail(headings: &[String], lead_in: Option<&str>, with_title: bool) -> String {
    let headings = &headings[usize::from(!with_title && headings.len() > 1)..];
    let all: Vec<&str> = headings.iter().map(String::as_str).chain(lead_in).collect();
    text::one_line(&all.join(" > "))
}

/// Adds `candidate` to `kept`, unless it is already shown or does not fit.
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
    let is_full = others.len() == PASSAGES;
    let place = place.unwrap_or(others.len());
    others.insert(place, shown);
    let free = BYTES.checked_sub(size(&others)).filter(|_| !is_full);
    // The first passage is shown even if its headings exceed the size limit.
    if let Some(free) = free.or(kept.is_empty().then_some(0)) {
        let shown = others.remove(place);
        let most = if shown.source.is_one_decision() { GROWN_RECORD_BYTES } else { GROWN_BYTES };
        let room = (shown.passage.quote.len() + free).min(most);
        others.insert(place, with_neighbours(ladder, shown, room, &others, inquiry)?);
        *kept = others;
    }
    Ok(())
}

/// A question's words are often in one paragraph and its answer in the next. So a passage is extended with
/// its neighbours in the same section or ADR, if they state a position and fit in `room`.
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
    let Ok(Ok(text)) = ladder.repo_of(&source.document).text(source.blob()) else {
        return Ok(shown);
    };
    let mut around = ladder.passages(source)?;
    around.retain(|other| {
        (other.headings == passage.headings || source.is_one_decision())
            && other.caveat == passage.caveat
            && other.role.states_a_position()
            && !other.is_table_row
    });
    let is_text = |line: &str| line.contains(char::is_alphabetic) && !line.starts_with('#');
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
                && !text.get(gap).is_some_and(|between| between.lines().any(is_text))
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
    let around = span(&outer.passage);
    let within = span(&inner.passage);
    // An advisory passage has its own copy of the source, so comparing pointers is not enough.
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
