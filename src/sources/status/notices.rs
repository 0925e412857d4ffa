//! How people mark a record as ended without touching its status: a banner, a mark in its title,
//! a field that names its successor.

use super::meaning::{Interpreter, Meaning};
use super::value::{Declaration, DeclarationForm, badge, declared};
use crate::sources::fields::{Field, fields};
use crate::sources::formats::{Block, Piece, Shape, pieces, plain};
use crate::sources::name::is_series;
use crate::sources::part::{Part, is_aside};
use crate::sources::status_words::{StatusWord, significant};
use crate::sources::words::{is_among, is_number, name_words, words};

const UNFILLED: &str = "no none false null n na nil tbd not nothing xxxx nnnn";

/// Reads a field such as `Superseded by: 7` or `draft: true`, if it is filled in.
pub fn ending_field(
    part: &Part,
    block: &Block,
    field: &Field,
    is_record: bool,
    reader: Interpreter,
) -> Option<Declaration> {
    let key = name_words(&field.key).join(" ");
    let value = field.value.trim();
    let key_words: Vec<_> = significant(&key).iter().map(|term| term.meaning).collect();
    let has_agent = key_words.contains(&Some(StatusWord::Agent));
    let meaning = reader.banner(&key).or_else(|| has_agent.then(|| reader.meaning(&key)))?;

    let value_words = words(&plain(value));
    let first = value_words.first().map_or("", String::as_str);
    let is_yes = is_among(first, "true yes") || value.contains(['✅', '✓', '✔']);
    let is_filled = is_yes
        || !(first.is_empty() || is_among(first, UNFILLED) || value.starts_with(['{', '(', '<']));
    let names_another = value.contains(char::is_numeric) || value.contains("](");
    let counts = match meaning {
        // "Proposed: <date>" is history, and "Amended by: <person>" names no other record.
        Meaning::Open => is_yes,
        Meaning::Amended => names_another,
        Meaning::Superseded | Meaning::PartlySuperseded | Meaning::Rejected if has_agent => true,
        // `deprecated_at` may be a plan, and "Ersetzt: 7" names what this one replaces.
        _ if key_words.len() > 1 || key_words == [Some(StatusWord::Replace)] => false,
        // In a guide, "Deprecated: tabs" is as likely to be one of its rules.
        Meaning::Superseded | Meaning::Rejected => {
            is_yes || (is_record && (names_another || block.shape == Shape::Prose))
        }
        _ => false,
    };
    let statement = format!("{key} {value}").replace('\n', " ");
    (is_filled && counts)
        .then(|| declared(DeclarationForm::Ending, &statement, &part.tree.link_targets, reader))
}

/// A paragraph of the header that is a status and nothing else, or a badge that shows one.
pub fn banner(
    part: &Part,
    block: &Block,
    is_record: bool,
    reader: Interpreter,
) -> Option<Declaration> {
    let links = &part.tree.link_targets;
    let raw = if block.shape == Shape::Attribute { &block.cells[1] } else { part.raw(block) };
    if raw.contains("![") || raw.contains("<img") || raw.contains("image:") {
        let names_status = |target: &str| words(target).iter().any(|w| is_among(w, "status adr"));
        let status = pieces(raw, links).into_iter().find_map(|piece| match piece {
            Piece::Image { text, target } if is_record || names_status(&target) => {
                badge(&text, &target)
            }
            _ => None,
        });
        return status.map(|status| declared(DeclarationForm::Field, &status, links, reader));
    }
    let is_text = block.shape == Shape::Prose || block.level().is_some();
    let is_link = raw.starts_with('[') && !raw.starts_with("[!");
    if !is_text || block.depth > 0 || is_link {
        return None;
    }
    let label = plain(&raw[..raw.floor_char_boundary(400)]);
    let meaning = reader.banner(&label).or_else(|| about_itself(&label, reader))?;
    let is_of_itself = words(&label).iter().take(3).any(|word| word == "this");
    let is_shouted = label.split(':').next().is_some_and(|key| !key.contains(char::is_lowercase));
    let is_set_off = block.is_quoted || is_shouted;
    let counts = match fields(block, part.text).first().map(|field| significant(&field.key).len()) {
        // "Deprecated: tabs" labels something else, unless it is set off as a warning.
        Some(words @ 1..) if !is_of_itself => words == 1 && is_set_off && meaning.is_dead(),
        _ if matches!(meaning, Meaning::InForce | Meaning::Open) => {
            is_of_itself || label.split(' ').count() <= 6
        }
        _ => true,
    };
    (counts && (meaning.is_dead() || is_record)).then_some(Declaration {
        form: DeclarationForm::Notice,
        label,
        meaning,
    })
}

/// Finds a notice such as "This RFC has been superseded by…" anywhere in the body. If the document also
/// declares a status, the sentence must be set off as a notice, or name a successor.
pub fn in_body(part: &Part, is_declared: bool, reader: Interpreter) -> Option<Declaration> {
    let may_be_one = |block: &&Block| {
        let raw = part.raw(block);
        block.shape != Shape::Code
            && block.depth == 0
            && raw[..raw.floor_char_boundary(40)].contains("his ")
    };
    part.blocks.iter().filter(may_be_one).filter(|block| !is_aside(block)).find_map(|block| {
        let label = plain(part.raw(block)).split(". ").next()?.to_owned();
        let meaning = about_itself(&label, reader)?;
        let is_unmistakable = !is_declared || block.is_quoted;
        let counts = match meaning {
            Meaning::Superseded | Meaning::PartlySuperseded => {
                is_unmistakable || label.contains(" by ")
            }
            Meaning::Rejected => is_unmistakable,
            _ => false,
        };
        counts.then_some(Declaration { form: DeclarationForm::Notice, label, meaning })
    })
}

/// The status that a sentence gives its own document: "Note: this RFC was approved, but later withdrawn".
fn about_itself(sentence: &str, reader: Interpreter) -> Option<Meaning> {
    let before_its_reason = || about_itself_alone(sentence.split_once(',')?.0, reader);
    about_itself_alone(sentence, reader).or_else(before_its_reason)
}

fn about_itself_alone(sentence: &str, reader: Interpreter) -> Option<Meaning> {
    let words = words(sentence);
    let this = words.iter().take(4).position(|word| word == "this")?;
    let [noun, verb, rest @ ..] = words.get(this + 1..)? else { return None };
    // "This APE is superseded by APE 18" shows what its series is called.
    let is_of_series = rest.windows(3).any(|w| w[0] == "by" && w[1] == *noun && is_number(&w[2]));
    let is_own =
        is_series(noun) || is_of_series || is_among(noun, "document proposal guide spec page");
    let is_supposed = significant(&words[..this].join(" "))
        .iter()
        .any(|term| term.meaning == Some(StatusWord::Condition));
    let terms = significant(&rest.join(" "));
    let since = terms.iter().skip_while(|term| {
        matches!(term.meaning, Some(StatusWord::Accepted | StatusWord::Built))
            || is_among(&term.text, "previously originally never")
    });
    let since: Vec<&str> = since.map(|term| &*term.text).collect();
    reader
        .banner(&since.join(" "))
        .filter(|_| is_own && !is_supposed && is_among(verb, "is was has"))
}

const MARKS_IN_AN_ITEM: usize = 32;

/// Reads a status in a title: "[DRAFT] Queues", "Queues (superseded by 7)", "Rejected: queues" or
/// "~~Queues~~".
pub fn in_title(part: &Part, title: &Block, reader: Interpreter) -> Option<Declaration> {
    let raw = part.raw(title);
    let shown = title.heading();
    let last =
        [" - ", " — ", " – "].into_iter().filter_map(|dash| Some(shown.rsplit_once(dash)?.1));
    let edges = shown.split_once(':').map(|(first, _)| first).into_iter().chain(last);
    let is_struck = raw.contains("~~") && 2 * shown.len() < raw.replace("~~", "").len();
    let struck = || Declaration {
        form: DeclarationForm::Notice,
        label: "struck out".to_owned(),
        meaning: Meaning::Rejected,
    };
    // In a title, "Request for comment" is the type of document, not its status.
    let is_mark = |mark: &&str| !mark.to_lowercase().contains("request for comment");
    marked(bracketed(shown).chain(edges).filter(is_mark), reader).or_else(|| is_struck.then(struck))
}

/// Reads a status in a file name: `DRAFT-queues` or `0007-queues.rejected`, but not `0008-remove-deprecated`.
pub fn in_file_name(stem: &str, reader: Interpreter) -> Option<Declaration> {
    let is_shouted =
        |word: &&str| !word.contains(char::is_lowercase) && stem.contains(char::is_lowercase);
    let shouted = stem.split(['-', '_', ' ', '.']).filter(is_shouted);
    marked(shouted.chain(stem.split('.').skip(1)).chain(bracketed(stem)), reader)
}

/// The first of `marks` that is a status.
pub fn marked<'t>(
    mut marks: impl Iterator<Item = &'t str>,
    reader: Interpreter,
) -> Option<Declaration> {
    marks.find_map(|mark| {
        Some(Declaration {
            form: DeclarationForm::Notice,
            meaning: reader.banner(mark)?,
            label: mark.to_owned(),
        })
    })
}

pub fn bracketed(text: &str) -> impl Iterator<Item = &str> {
    text.split(['[', '(', '（', '【'])
        .skip(1)
        .filter_map(|rest| rest.split([']', ')', '）', '】']).next())
}

/// The possible status marks in a list item. A word in code, or in square brackets inside a sentence, is only
/// a mention.
pub fn marks_in_item(text: &str) -> Vec<&str> {
    let is_mentioned = |mark: &&str| {
        let (before, after) = text.split_once(&format!("[{mark}]")).unwrap_or_default();
        before.matches('`').count() % 2 == 1
            || before.trim_end().ends_with(char::is_alphabetic)
                && !mark.contains(' ')
                && after.trim_start().starts_with(char::is_lowercase)
    };
    bracketed(text).take(MARKS_IN_AN_ITEM).filter(|mark| !is_mentioned(mark)).collect()
}
