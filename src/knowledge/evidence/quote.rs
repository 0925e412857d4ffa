//! Checks a quote: it must be in its source, in a passage that states a position, in force and in scope.
//!
//! The cited blob is read from git, not from the index, so a damaged cache cannot forge a quote.

use std::collections::hash_map::{Entry, HashMap};
use std::ops::Range;
use std::rc::Rc;
use std::sync::LazyLock;

use regex_lite::Regex;

use crate::base::{Error, Result, text};
use crate::knowledge::english;
use crate::knowledge::index::{Indexed, IndexedAs, passages_of, read_artifact};
use crate::knowledge::inquiry::Inquiry;
use crate::knowledge::ladder::Ladder;
use crate::knowledge::readers::{qualifier_after, reversing_label};
use crate::knowledge::search::candidates_for;
use crate::knowledge::source::{Candidate, Force, Source};
use crate::knowledge::standing::{all_sources, exclusion, sources_in_force};
use crate::sources::{Caveat, Passage, Role, decided_clause, is_lead_in, plain};
use crate::store::Citation;
use crate::store::records::without_escapes;

/// A quote that has passed the check.
#[derive(Debug, Clone)]
pub struct Reading {
    /// The source, with the quote as its passage.
    pub evidence: Candidate,
    /// The complete sentences that the quote is from, so that a "never" cannot be cut off.
    pub position: String,
    /// The passage that contains the quote, preceded by its headings.
    pub(super) context: String,
    /// The doubt that the quote's words raise about the reader's claim, if any.
    pub doubt: Option<String>,
}

impl Reading {
    /// Sets the doubt. A reading with a doubt is advisory, whatever the force of its source.
    pub fn doubted(mut self, doubt: Option<String>) -> Self {
        if let Some(doubt) = &doubt {
            let source = Rc::make_mut(&mut self.evidence.source);
            source.force = Force::Advisory(doubt.clone());
        }
        Self { doubt, ..self }
    }
}

/// Fails with the reason, unless the quote is in the cited source and that source is in force and in scope.
/// Conflicts are not checked here.
pub fn check_quote(
    ladder: &Ladder,
    citation: &Citation,
    quote: &str,
    inquiry: &Inquiry,
) -> Result<Reading> {
    let reading = find_quote(ladder, citation, quote, inquiry)?;
    match reading.evidence.passage.role {
        role if role.states_a_position() => Ok(reading),
        role => Err(Error::refused(format!("{citation} cannot be cited: {}", no_position(role)))),
    }
}

/// Like `check_quote`, but also accepts a quote from context, an example or a rejected option.
pub(super) fn find_quote(
    ladder: &Ladder,
    citation: &Citation,
    quote: &str,
    inquiry: &Inquiry,
) -> Result<Reading> {
    let mut refusal = None;
    let documents = holding(ladder, ladder.documents(citation)?, quote)?;
    for source in all_sources(ladder, documents, &inquiry.paths)? {
        match check_in(ladder, &Rc::new(even_if_crowded(source)), quote, None, inquiry)? {
            Some(Ok(reading)) => return Ok(reading),
            Some(Err(reason)) => drop(refusal.get_or_insert(reason)),
            None => {}
        }
    }
    Err(Error::refused(refusal.unwrap_or_else(|| format!("the quote is not in {citation}"))))
}

pub(super) fn no_position(role: Role) -> String {
    format!("the quote is from {}, which states no position", role.describe())
}

/// Allows an advisory quote from a folder that is too large to index, where a reader may still find a
/// passage.
fn even_if_crowded(source: Source) -> Source {
    match source.artifact().and_then(|artifact| artifact.caveat.as_ref()) {
        Some(Caveat::Crowded(_)) => {
            Source { force: Force::Advisory("it is general documentation".to_owned()), ..source }
        }
        _ => source,
    }
}

/// Drops the entries of a log in which the quote does not start. Other documents are kept.
fn holding(ladder: &Ladder, documents: Vec<Indexed>, quote: &str) -> Result<Vec<Indexed>> {
    let mut files = HashMap::new();
    let mut kept = Vec::new();
    for document in documents {
        if let Some(span) = document.artifact().and_then(|artifact| artifact.entry.as_ref()) {
            if let Entry::Vacant(slot) = files.entry(document.blob) {
                let text =
                    ladder.repo_of(&document).required_text(document.blob, &document.path)?;
                let starts = Vec::from_iter(text::locate(&text, bare(quote)).map(|at| at.start));
                slot.insert((text, starts));
            }
            let (text, starts) = &files[&document.blob];
            let has_it = match &starts[..] {
                [] => has_unmarked(text.get(span.clone()).unwrap_or_default(), bare(quote)),
                starts => starts.iter().any(|start| span.contains(start)),
            };
            if !has_it {
                continue;
            }
        }
        kept.push(document);
    }
    Ok(kept)
}

/// Chooses a quote for a source that is cited without one: a record's decision, or the rule of a guide that
/// is closest to the inquiry. The quote has yet to pass [`check_quote`].
pub fn deciding_words(
    ladder: &Ladder,
    citation: &Citation,
    inquiry: &Inquiry,
) -> Result<(Source, String)> {
    let wanted = english::search_terms(&inquiry.question.text);
    let mut sources = sources_in_force(ladder, citation, &inquiry.paths)?;
    if sources.iter().any(|source| source.artifact().is_some_and(|a| a.entry.is_some())) {
        let closest = candidates_for(ladder, inquiry)?;
        sources.sort_by_key(|source| {
            closest.iter().position(|other| other.source.is_same_as(source)).unwrap_or(usize::MAX)
        });
        sources.truncate(1);
    }
    for source in sources {
        let Some((_, _, mut passages)) = citable_text(ladder, &source)? else { continue };
        let closeness = |passage: &Passage| {
            let terms = english::search_terms(&passage.quote);
            wanted.iter().filter(|term| terms.contains(term)).count()
        };
        passages.retain(|p| {
            p.role.states_a_position() && (source.is_one_decision() || closeness(p) > 0)
        });
        let best = passages.iter().rev().max_by_key(|p| (p.role == Role::Decision, closeness(p)));
        if let Some(passage) = best {
            return Ok((source, passage.quote.clone()));
        }
    }
    Err(Error::refused(format!("{citation} states no position on it")))
}

/// Checks a quote against one source. `None` if the quote is not in the source, or not at `line`.
pub fn check_in(
    ladder: &Ladder,
    source: &Rc<Source>,
    quote: &str,
    line: Option<usize>,
    inquiry: &Inquiry,
) -> Result<Option<Result<Reading, String>>> {
    let refuse = |reason: &str| format!("{} cannot be cited: {reason}", source.citation);
    let Some((text, first_line, passages)) = citable_text(ladder, source)? else {
        return Ok(source.force.reason().map(|reason| Err(refuse(reason))));
    };
    let quote = bare(quote);
    let quote =
        quote.strip_prefix("Answer: ").filter(|_| source.decision.is_some()).unwrap_or(quote);
    let mut refusal = None;
    // Hold back weaker matches, since the same words may appear again further down, where they bind.
    let mut weaker = Vec::new();
    let span = source.artifact().and_then(|artifact| artifact.entry.clone());
    let is_own =
        |range: &Range<usize>| span.as_ref().is_none_or(|span| span.contains(&range.start));
    // An answer is shown without the store's escapes, so it may be quoted without them.
    let shown =
        source.decision.as_ref().map(|_| without_escapes(&text)).filter(|shown| *shown != text);
    let found =
        text::locate(&text, quote).chain(shown.iter().flat_map(|shown| text::locate(shown, quote)));
    let mut found: Vec<Range<usize>> = found.filter(is_own).take(32).collect();
    if found.is_empty() {
        found.extend(without_markup(&passages, quote).or_else(|| below_lead_in(&passages, quote)));
    }
    for range in found {
        // If a whole Y-statement is quoted, take the clause that decides, not the options that it rejects.
        let is_position =
            passage_at(&passages, &text, &range).is_ok_and(|one| one.role.states_a_position());
        let clause = decided_clause(&text, range.clone()).filter(|_| !is_position);
        let range = clause.unwrap_or(range);
        let start_line = first_line + text[..range.start].matches('\n').count();
        if line.is_some_and(|line| line != start_line) {
            continue;
        }
        let reason = match (source.force.is_citable(), passage_at(&passages, &text, &range)) {
            (false, _) => source.force.reason().unwrap_or_default().to_owned(),
            (true, Err(reason)) => reason,
            (true, Ok(passage)) if passage.is_struck_at(range.start) => {
                "the quote is struck through".to_owned()
            }
            (true, Ok(_)) if span.as_ref().is_some_and(|span| range.end > span.end) => {
                "the quote runs on into another entry".to_owned()
            }
            (true, Ok(passage)) if passage.is_in_discarded_column(&range) => {
                "the quote is from a column of alternatives, which states no position".to_owned()
            }
            (true, Ok(passage)) => {
                let source = as_amended(ladder, source, inquiry)?;
                let whole = Candidate::new(source, passage);
                match exclusion(ladder, &whole, inquiry)? {
                    Some(reason) => reason,
                    None if whole.passage.caveat.is_some()
                        || !whole.passage.role.states_a_position() =>
                    {
                        weaker.push(reading(whole, &text, range, start_line));
                        continue;
                    }
                    None => return Ok(Some(Ok(reading(whole, &text, range, start_line)))),
                }
            }
        };
        refusal.get_or_insert(refuse(&reason));
    }
    let strongest =
        weaker.into_iter().min_by_key(|one| !one.evidence.passage.role.states_a_position());
    Ok(strongest.map(Ok).or(refusal.map(Err)))
}

/// An amended record is advisory on the subjects that its amendments mention, and binds on the rest.
fn as_amended(ladder: &Ladder, source: &Rc<Source>, inquiry: &Inquiry) -> Result<Rc<Source>> {
    let asked = english::search_terms(&inquiry.question.text);
    let speaks_of_it = |later: &&Indexed| match &later.kind {
        IndexedAs::Artifact { vocabulary, .. } => {
            2 * asked.iter().filter(|term| vocabulary.split(' ').any(|t| t == *term)).count()
                >= asked.len()
        }
        IndexedAs::Decision { .. } => false,
    };
    let Some(later) = source.changed_by.iter().find(speaks_of_it) else {
        return Ok(source.clone());
    };
    let why = format!("{} amends it, and speaks of this too", ladder.name_of(later)?);
    Ok(Rc::new(Source {
        force: source.force.clone().and(Force::Advisory(why)),
        ..Source::clone(source)
    }))
}

/// A source's quotable text, the number of its first line, and its passages. For a decision, only the
/// position in force is quotable: not the question, the options or earlier versions.
fn citable_text(ladder: &Ladder, source: &Source) -> Result<Option<(String, usize, Vec<Passage>)>> {
    if let Some(artifact) = source.artifact() {
        let read = read_artifact(
            ladder.repo_of(&source.document),
            source.path(),
            source.blob(),
            artifact,
        )?;
        return Ok(read.ok().map(|(text, passages)| (text, 1, passages)));
    }
    let Some(stored) = &source.decision else { return Ok(None) };
    let Some(place) = stored.entry.places.get(&stored.version_id) else { return Ok(None) };
    let file = text::one_line(&ladder.text_of(source)?);
    // Check line by line: in an answer that was typed into its file, a field may come between two lines.
    let is_in_blob = place.quote.lines().all(|line| file.contains(&text::one_line(line)));
    let passages = passages_of(&stored.entry.decision, place);
    Ok(is_in_blob.then(|| (place.quote.clone(), place.lines[0], passages)))
}

/// The fewest sentences that contain `quote` when markup is ignored, since a verdict prints them without it.
fn without_markup(passages: &[Passage], quote: &str) -> Option<Range<usize>> {
    let has_it = |raw: &str| has_unmarked(raw, quote);
    let passage = passages.iter().find(|passage| has_it(passage.own_text()))?;
    let own = passage.own_text();
    let sentences = text::sentences(own);
    let end = sentences.iter().map(|one| one.end).find(|&end| has_it(&own[..end]))?;
    let start = sentences
        .iter()
        .map(|one| one.start)
        .rfind(|&start| start < end && has_it(&own[start..end]))?;
    Some(passage.offset + start..passage.offset + end)
}

fn has_unmarked(raw: &str, quote: &str) -> bool {
    // A link's target in any format, and the marks of emphasis, code and links.
    static MARKUP: LazyLock<Option<Regex>> = LazyLock::new(|| {
        Regex::new(r"\]\([^)]*\)|\]\[[^\]]*\]|\s*<[^<>\s]+>`_+|:\w+:`|[*_`\[\]]").ok()
    });
    MARKUP.as_ref().is_some_and(|markup| {
        text::locate(&markup.replace_all(raw, ""), &markup.replace_all(quote, "")).next().is_some()
    })
}

/// Finds a quote that joins a lead-in to the code block below it, leaving out the fence between them.
fn below_lead_in(passages: &[Passage], quote: &str) -> Option<Range<usize>> {
    let letters =
        |words: &str| text::fold(&plain(words)).replace(|c: char| !c.is_alphanumeric(), "");
    let splits = quote.match_indices(':').take(8).map(|(at, _)| quote.split_at(at));
    splits.into_iter().find_map(|(opening, code)| {
        let opening = letters(opening);
        let code = code.trim_start_matches(':').trim();
        let is_below = |passage: &&Passage| {
            passage.is_code && passage.lead_in.iter().any(|own| letters(own).ends_with(&opening))
        };
        passages.iter().filter(is_below).find_map(|passage| {
            let range = text::locate(&passage.quote, code).next()?;
            Some(passage.offset + range.start..passage.offset + range.end)
        })
    })
}

/// The quote without a list bullet that the caller may have copied with it.
fn bare(quote: &str) -> &str {
    quote.trim().trim_start_matches("- ")
}

/// The passage that a quote starts in, with the weakest role and first caveat of all the passages it
/// overlaps.
fn passage_at(passages: &[Passage], text: &str, quote: &Range<usize>) -> Result<Passage, String> {
    let overlaps = |p: &&Passage| p.offset < quote.end && quote.start < p.offset + p.own_bytes;
    let mut all: Vec<Passage> = passages.iter().filter(overlaps).cloned().collect();
    if all.is_empty() {
        all.extend(heading_at(passages, text, quote));
    }
    let first = all.first().ok_or("the quote is not in a passage that states a position")?;
    let has_role = |role: &Role| all.iter().any(|passage| passage.role == *role);
    let weak_role = [Role::Context, Role::Option, Role::Example].into_iter().find(has_role);
    let caveat =
        all.iter().find_map(|passage| passage.caveat.clone().or_else(|| warning_in(passage)));
    Ok(Passage { role: weak_role.unwrap_or(first.role), caveat, ..first.clone() })
}

/// A code block may show the wrong way beside the right one, under a comment such as "// Don't".
fn warning_in(passage: &Passage) -> Option<String> {
    let is_comment =
        |line: &&str| ["//", "#", "--", "/*", "<!--"].iter().any(|mark| line.starts_with(mark));
    let mut comments =
        passage.quote.lines().map(str::trim).filter(|line| passage.is_code && is_comment(line));
    let warning = comments.find(|comment| english::is_negative_heading(comment))?;
    Some(format!("its code block says \"{}\"", text::abridge(warning, 60)))
}

/// A quoted heading as an advisory passage: it may be a rule ("Never log tokens"), or only name a subject.
fn heading_at(passages: &[Passage], text: &str, quote: &Range<usize>) -> Option<Passage> {
    let said = plain(&text[quote.clone()]);
    let below = passages.iter().find(|passage| passage.offset >= quote.end)?;
    below.headings.iter().any(|heading| heading.contains(said.trim_matches(['#', ' ']))).then(
        || Passage {
            quote: text[quote.clone()].to_owned(),
            offset: quote.start,
            own_bytes: quote.len(),
            lead_in: None,
            caveat: Some("it is only a heading".to_owned()),
            ..below.clone()
        },
    )
}

fn reading(whole: Candidate, text: &str, range: Range<usize>, line: usize) -> Reading {
    let Candidate { source, passage } = whole;
    let answer = source.decision.as_ref().filter(|stored| stored.entry.decision.question.is_some());
    let position =
        answer.and_then(|stored| stored.version.statement.position.clone()).unwrap_or_else(|| {
            let own = text::sentences(passage.own_text()).into_iter();
            let sentences =
                own.map(|sentence| passage.offset + sentence.start..passage.offset + sentence.end);
            let touched = sentences
                .filter(|sentence| sentence.start < range.end && range.start < sentence.end);
            let span = touched
                .fold(range.clone(), |all, one| all.start.min(one.start)..all.end.max(one.end));
            let continues_lead_in = span.start <= passage.offset || passage.is_code;
            let lead_in = passage
                .lead_in
                .as_deref()
                .filter(|lead_in| lead_in.ends_with(':') && continues_lead_in);
            let qualified = qualifier_after(&passage, span.end - passage.offset)
                .map_or(span.end, |end| passage.offset + end);
            // A lead-in means nothing without what it introduces.
            let end = match is_lead_in(&text[span.start..qualified]) {
                true => qualified.max(passage.offset + passage.quote.len()),
                false => qualified,
            };
            let sentences = text::one_line(&match passage.is_code {
                true => text[range.clone()].to_owned(),
                // The text after "::" is code, so `<type>` there must not be stripped as markup.
                false if text[span.start..qualified].ends_with("::") => {
                    format!("{} {}", plain(&text[span.start..qualified - 1]), &text[qualified..end])
                }
                false => plain(&text[span.start..end]),
            });
            let label = reversing_label(&passage).filter(|_| !english::is_negated(&sentences));
            let label = label.map(|label| format!("{}:", label.trim_end_matches(':')));
            lead_in
                .map(str::to_owned)
                .or(label)
                .map_or(sentences.clone(), |lead_in| format!("{lead_in} {sentences}"))
        });
    let quote = text[range.clone()].to_owned();
    let context = passage.in_context();
    let lines = [line, line + quote.matches('\n').count()];
    let passage = Passage { own_bytes: quote.len(), offset: range.start, lines, quote, ..passage };
    Reading { evidence: Candidate { source, passage }, position, context, doubt: None }
}
