//! Y-statements, which have the form "In the context of A, facing B, we decided for C and neglected D, to
//! achieve E, accepting F."
//!
//! Teams write it as one sentence, or with its parts as labels, items or headings. Each part
//! becomes blocks of its own, so that what was neglected is never taken for what was decided.

use std::ops::Range;

use super::frames::Frame;
use super::inline::plain;
use super::tree::{Block, Builder, LEAD_IN_WIDTH, Shape, YClause};
use crate::base::text;

/// The words that open each clause, and whether they count even in the middle of a phrase. A phrase must be
/// listed before any shorter phrase that it starts with.
const OPENINGS: &[(&str, YClause, bool)] = &[
    ("in the context", YClause::Context, false),
    ("in context of", YClause::Context, false),
    ("facing", YClause::Context, false),
    ("and facing", YClause::Context, true),
    ("we decided against", YClause::Neglected, true),
    ("we decided", YClause::Decided, true),
    ("we have decided", YClause::Decided, true),
    ("i decided", YClause::Decided, true),
    ("we chose", YClause::Decided, true),
    ("and neglected", YClause::Neglected, true),
    ("we neglected", YClause::Neglected, true),
    ("neglected", YClause::Neglected, false),
    ("neglecting", YClause::Neglected, true),
    ("and decided against", YClause::Neglected, true),
    ("and against", YClause::Neglected, true),
    ("and rejected", YClause::Neglected, true),
    ("and discarded", YClause::Neglected, true),
    ("and not", YClause::Neglected, false),
    ("against", YClause::Neglected, false),
    ("instead of", YClause::Neglected, false),
    ("rather than", YClause::Neglected, false),
    ("to achieve", YClause::Consequence, true),
    ("in order to", YClause::Consequence, false),
    ("achieving", YClause::Consequence, false),
    ("accepting", YClause::Consequence, false),
    ("and accepting", YClause::Consequence, true),
];
const MARKUP: [char; 7] = ['*', '_', '>', '|', ' ', '\t', '"'];
/// A longer line is no label.
const LABEL_BYTES: usize = 40;

/// Where a part starts in a block.
struct Opening {
    at: usize,
    words: &'static str,
    clause: YClause,
}

pub fn mark(out: &mut Builder) {
    let text = out.text;
    if !["ecided", "ECIDED", "e chose"].iter().any(|sign| text.contains(sign)) {
        return;
    }
    let blocks = out.take_blocks();
    let mut rest = &blocks[..];
    while !rest.is_empty() {
        let run = run_at(rest, text);
        let (these, after) = rest.split_at(run.len().max(1));
        if is_statement(these, &run, text) {
            divide(out, these, &run);
        } else {
            these.iter().for_each(|block| out.keep(block.clone()));
        }
        rest = after;
    }
}

/// The range of the "we decided" clause, in a quote that may include a Y-statement's other clauses.
pub fn decided_clause(text: &str, quote: Range<usize>) -> Option<Range<usize>> {
    let openings = openings(&text[quote.clone()]);
    let first = openings.iter().position(|opening| opening.clause == YClause::Decided)?;
    let next = openings[first..].iter().find(|opening| opening.clause == YClause::Neglected);
    let start = quote.start + openings[first].at;
    let end = next.map_or(quote.end, |next| quote.start + next.at);
    Some(start..start + text[start..end].trim_end().len())
}

/// The clause openings in each leading block, for as long as the blocks continue one statement.
fn run_at(blocks: &[Block], text: &str) -> Vec<Vec<Opening>> {
    let mut run = Vec::new();
    let mut opener: Option<&Block> = None;
    for block in blocks {
        let mut own = openings_of(block, text);
        let goes_on = own.first().is_some_and(|first| first.at == 0);
        let is_under = opener.is_some_and(|opener| {
            block.level().is_none() && (is_label(opener, text) || block.depth > opener.depth)
        });
        // An item under a label belongs to that label's clause, unless it names what was neglected.
        let is_item = opener.is_some_and(|opener| block.depth > opener.depth);
        if is_under && is_item && !ends_in_colon(block, text) {
            own.retain(|opening| {
                let is_plain =
                    opening.words.starts_with("and ") || opening.words.contains("neglect");
                opening.clause == YClause::Neglected && (opening.at > 0 || is_plain)
            });
        }
        if !goes_on && !is_under && (!run.is_empty() || own.is_empty()) {
            break;
        }
        if !own.is_empty() && (!is_item || ends_in_colon(block, text)) {
            opener = Some(block);
        }
        run.push(own);
    }
    run
}

fn openings_of(block: &Block, text: &str) -> Vec<Opening> {
    let raw = &text[block.range.clone()];
    let is_context = |raw: &str| raw.to_ascii_lowercase().starts_with("context");
    match block.shape {
        Shape::Heading(_) if block.is_label() && is_context(block.heading()) => {
            vec![Opening { at: 0, words: "context", clause: YClause::Context }]
        }
        Shape::Prose => openings(raw),
        Shape::Heading(_) if raw.len() > LABEL_BYTES => Vec::new(),
        Shape::Heading(_) | Shape::Row | Shape::Field => {
            openings(raw).into_iter().take_while(|opening| opening.at == 0).collect()
        }
        _ => Vec::new(),
    }
}

fn openings(raw: &str) -> Vec<Opening> {
    let mut found: Vec<Opening> = Vec::new();
    // Where the last phrase ended, and where the markup before the next word starts.
    let mut done = 0;
    let mut gap = 0;
    for (at, c) in raw.char_indices().filter(|(_, c)| !MARKUP.contains(c)) {
        let before = raw[..gap].chars().next_back();
        let starts_phrase = before.is_none_or(|before| "\n,;.:—".contains(before));
        let opens = |(words, _, is_anywhere): &&(&str, YClause, bool)| {
            (starts_phrase || *is_anywhere) && starts_with_words(&raw[at..], words)
        };
        if at >= done
            && (starts_phrase || at > gap)
            && let Some((words, clause, _)) = OPENINGS.iter().find(opens)
        {
            let start = if gap == 0 { 0 } else { raw[..at].trim_end_matches(['*', '_']).len() };
            found.push(Opening { at: start, words, clause: *clause });
            done = at + words.len();
        }
        gap = at + c.len_utf8();
    }
    found
}

/// Ignores case, line breaks and emphasis.
fn starts_with_words(text: &str, words: &str) -> bool {
    let mut rest = text;
    words.split(' ').all(|word| {
        let Some((first, after)) = rest.split_at_checked(word.len()) else { return false };
        let is_same = first.eq_ignore_ascii_case(word)
            && !after.starts_with(|c: char| c.is_alphanumeric() || c == '-');
        if is_same {
            rest = after.trim_start_matches(|c: char| c.is_whitespace() || "*_>".contains(c));
        }
        is_same
    })
}

fn ends_in_colon(block: &Block, text: &str) -> bool {
    text[block.range.clone()].trim_end_matches(MARKUP).ends_with(':')
}

/// Whether the block is a label, which the following blocks complete.
fn is_label(block: &Block, text: &str) -> bool {
    let raw = &text[block.range.clone()];
    block.level().is_some()
        || ends_in_colon(block, text)
        || (raw.len() <= LABEL_BYTES && !raw.trim_end_matches(MARKUP).ends_with('.'))
}

/// Whether the blocks form a Y-statement. "We decided" is common in prose, so other clauses are required.
fn is_statement(blocks: &[Block], run: &[Vec<Opening>], text: &str) -> bool {
    let all = || run.iter().flatten();
    let has = |word: &str| all().any(|opening| opening.words.contains(word));
    let decides = |opening: &Opening| opening.clause == YClause::Decided;
    let is_labelled = blocks
        .iter()
        .zip(run)
        .any(|(block, own)| own.last().is_some_and(decides) && is_label(block, text));
    let marks = [
        is_labelled,
        has("context"),
        has("facing"),
        has("and against"),
        has("achiev"),
        has("accepting"),
    ];
    all().any(decides) && (has("neglect") || marks.iter().filter(|mark| **mark).count() >= 2)
}

fn divide(out: &mut Builder, blocks: &[Block], run: &[Vec<Opening>]) {
    let text = out.text;
    let mut clause = None;
    let mut subject = None;
    // A label such as "Context:" heads a section, which a later part ends.
    let mut label_depth = None;
    let mut is_label_over = false;
    for (block, own) in blocks.iter().zip(run) {
        if block.level().is_some() {
            label_depth = block.is_label().then(|| block.headings.len() - 1);
            is_label_over = false;
        }
        let parts = parts(block, own, clause);
        // A clause that opens in the middle of an item does not carry over to the next item.
        let is_aside = block.depth > 0 && own.iter().all(|opening| opening.at > 0);
        for (range, own_clause) in parts {
            is_label_over |= block.level().is_none() && own_clause != clause;
            if !is_aside || clause.is_none() || ends_in_colon(block, text) {
                clause = own_clause;
            }
            let raw = text[range.clone()].trim_end();
            let mut part = Block {
                range: range.start..range.start + raw.len(),
                clause: own_clause,
                ..block.clone()
            };
            if let Some(depth) = label_depth.filter(|_| is_label_over) {
                part.headings.truncate(depth);
            }
            part.frame.take_if(|frame| {
                matches!(frame, Frame::Named(name) if openings(name).iter().any(|o| o.at == 0))
            });
            match own_clause.filter(|_| block.shape == Shape::Prose && block.depth == 0) {
                Some(YClause::Context) if subject.is_none() && !is_label(block, text) => {
                    subject = Some(subject_of(raw));
                }
                Some(YClause::Decided) => part.lead_in = subject.take(),
                _ => {}
            }
            out.keep(part);
        }
    }
}

/// Splits a block into ranges, each with its clause. `clause` is the clause in effect at the block's start.
fn parts(
    block: &Block,
    openings: &[Opening],
    mut clause: Option<YClause>,
) -> Vec<(Range<usize>, Option<YClause>)> {
    let mut parts = Vec::new();
    let mut start = block.range.start;
    for opening in openings {
        let is_decided = clause.is_some_and(|clause| clause != YClause::Context);
        let counts = match opening.clause {
            YClause::Decided => true,
            YClause::Context => !is_decided || opening.at == 0,
            YClause::Neglected => is_decided,
            // Within a sentence, the aim may stay with the decision.
            YClause::Consequence => {
                clause == Some(YClause::Neglected) || (is_decided && opening.at == 0)
            }
        };
        if counts && clause != Some(opening.clause) {
            let end = block.range.start + opening.at;
            parts.extend((start < end).then_some((start..end, clause)));
            start = end;
            clause = Some(opening.clause);
        }
    }
    parts.push((start..block.range.end, clause));
    parts
}

/// The statement's subject, which "We decided for C" lacks: the context without the "facing" part, which may
/// mislead.
fn subject_of(context: &str) -> String {
    let concern = openings(context).into_iter().find(|o| o.at > 0 && o.words.ends_with("facing"));
    text::abridge(&plain(&context[..concern.map_or(context.len(), |o| o.at)]), LEAD_IN_WIDTH)
}
