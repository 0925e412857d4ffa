//! Where a document declares its status: a field, a row or a section.

use super::meaning::{Interpreter, Meaning};
use super::notices;
use super::value::{Declaration, DeclarationForm, declared};
use crate::sources::fields::fields;
use crate::sources::formats::{Block, Shape, plain};
use crate::sources::part::{Part, is_aside};
use crate::sources::sections;
use crate::sources::status_words::{is_bare_status, is_status_key};
use crate::sources::words::{is_among, name_words, words};

/// A status section's blocks beyond this number are about something else.
const SECTION_BLOCKS: usize = 12;
/// These keys give the status only if no key is called "status".
const OTHER_KEYS: &str = "state stage lifecycle maturity";

/// Every declaration of the status in `part`. With `is_record`, a declaration may be below the header.
pub fn all(part: &Part, is_record: bool, reader: Interpreter) -> Vec<Declaration> {
    let read = |form, value: &str| {
        declared(
            form,
            attribute_named_by(part, value).unwrap_or(value),
            &part.tree.link_targets,
            reader,
        )
    };
    let mut found = Vec::new();
    let mut by_other_key = Vec::new();
    let mut section_end = 0;
    for (index, block) in part.header(is_record) {
        // A status under "Links" or "Related" belongs to another record.
        if block.headings.len() > part.depth()
            && words(block.heading()).iter().any(|word| is_among(word, "links related"))
        {
            continue;
        }
        if block.level().is_some() && is_status_key(block.heading()) {
            let body = section_body(part, index);
            section_end = index + 1 + body.len();
            found.push(read(DeclarationForm::Section, &statements(part, body, reader)));
            continue;
        }
        let before = found.len();
        for field in part.fields_at(index) {
            let key = &field.key;
            let value = &field.value;
            if is_status_key(key) || (block.shape == Shape::Attribute && is_prefixed_key(key)) {
                found.push(read(DeclarationForm::Field, value));
            } else if let Some(ending) =
                notices::ending_field(part, block, &field, is_record, reader)
            {
                found.push(ending);
            } else if is_among(&key.to_lowercase(), OTHER_KEYS) || is_bare_status(&plain(value)) {
                by_other_key.push(read(DeclarationForm::Field, value));
            }
        }
        if Some(index) == part.title {
            found.extend(notices::in_title(part, block, reader));
        } else if index >= section_end && found.len() == before {
            found.extend(notices::banner(part, block, is_record, reader));
        }
    }
    let is_stated = |declaration: &Declaration| declaration.meaning != Meaning::Unstated;
    if is_record {
        if !found.iter().any(|one| one.is_of_status() && is_stated(one)) {
            by_other_key.retain(is_stated);
            // If the status field is blank, a status section only explains the possible statuses.
            let has_field = found.iter().any(|one| one.form == DeclarationForm::Field);
            let elsewhere = || {
                only_one_in_body(part, reader)
                    .filter(|_| !has_field)
                    .or_else(|| foreign_section(part))
            };
            found.extend(
                by_other_key.pop().or_else(|| Some(read(DeclarationForm::Field, &elsewhere()?))),
            );
        }
        found.extend(notices::in_body(part, found.iter().any(is_stated), reader));
    }
    found
}

/// In AsciiDoc, `Status: {status}` stands for the value that `:status:` sets.
fn attribute_named_by<'a>(part: &Part<'a>, value: &str) -> Option<&'a str> {
    let name = value.trim().trim_matches(['*', '_']).strip_prefix('{')?.strip_suffix('}')?;
    let mut attributes = part.tree.blocks.iter().filter(|block| block.shape == Shape::Attribute);
    attributes.find_map(|block| match &block.cells[..] {
        [key, value] if key.eq_ignore_ascii_case(name) => Some(&**value),
        _ => None,
    })
}

/// The values of the status fields in these blocks.
pub fn values<'p>(part: &'p Part, blocks: &'p [Block]) -> impl Iterator<Item = String> + 'p {
    let may_hold_one = |block: &&Block| {
        let raw = part.raw(block);
        matches!(block.shape, Shape::Prose | Shape::Field | Shape::Row)
            && (raw.contains([':', '：', '|']) || raw.starts_with("**"))
    };
    let fields = blocks.iter().filter(may_hold_one).flat_map(|block| fields(block, part.text));
    fields.filter(|field| is_status_key(&field.key)).map(|field| field.value)
}

fn section_body<'a>(part: &Part<'a>, heading: usize) -> &'a [Block] {
    let after = &part.blocks[heading + 1..];
    let is_inside = |block: &&Block| block.level().is_none() || is_bare_status(block.heading());
    &after[..after.iter().take_while(is_inside).count()]
}

/// The text of a status section, without unticked checkboxes or other fields such as `Date: …`.
fn statements(part: &Part, body: &[Block], reader: Interpreter) -> String {
    let statement = |block: &Block| match block.shape {
        Shape::Task { is_done: false } | Shape::Header | Shape::Attribute => None,
        Shape::Row => Some(block.cells.join(" ")),
        _ => {
            let is_other_field = |line: &&str| {
                let (key, _) = line.split_once([':', '：']).unwrap_or_default();
                (1..=30).contains(&key.len())
                    && !key.contains(['(', '[', '<', '`'])
                    && matches!(reader.meaning(&plain(key)), Meaning::Unknown)
            };
            let lines = part.raw(block).lines().filter(|line| !is_other_field(line));
            Some(lines.collect::<Vec<_>>().join("\n"))
        }
    };
    body.iter().take(SECTION_BLOCKS).filter_map(statement).collect::<Vec<_>>().join("\n\n")
}

/// A record's only `Status:` line or section is its status, wherever it is.
fn only_one_in_body(part: &Part, reader: Interpreter) -> Option<String> {
    // Under any other heading, a line gives the status of that section's subject.
    let is_in_own_section = |block: &Block| {
        block.headings.len() == part.depth() + 1
            && (sections::opening(block.heading()).is_some()
                || is_among(&block.heading().to_lowercase(), "overview introduction"))
    };
    let value = |(index, block): (usize, &Block)| {
        let value = match block.shape {
            Shape::Heading(_)
                if is_status_key(block.heading()) && block.headings.len() <= part.depth() + 2 =>
            {
                statements(part, section_body(part, index), reader)
            }
            _ => values(part, std::slice::from_ref(block))
                .next()
                .filter(|_| is_in_own_section(block))?,
        };
        (!is_aside(block)).then_some(value)
    };
    let mut values = part.blocks.iter().enumerate().filter_map(value);
    values.next().filter(|_| values.next().is_none())
}

/// Guesses the status in an unknown language: a first section of a word or two is most likely the status. An
/// English document would have headed that section "Status".
fn foreign_section(part: &Part) -> Option<String> {
    let is_section =
        |(index, block): &(usize, &Block)| block.level().is_some() && Some(*index) != part.title;
    let mut headings = part.blocks.iter().enumerate().filter(is_section);
    let (first, heading) = headings.next()?;
    let [value, next] = part.blocks.get(first + 1..first + 3)? else { return None };
    let is_short = |text: &str| {
        let is_sentence = text.ends_with(['.', '!', '?', ':']);
        text.split_whitespace().count() <= if is_sentence { 1 } else { 4 }
            && text.chars().count() <= 40
    };
    let is_foreign = sections::opening(heading.heading()).is_none()
        && headings.all(|(_, block)| sections::opening(block.heading()).is_none());
    (is_foreign
        && value.shape == Shape::Prose
        && next.level().is_some()
        && is_short(part.raw(value))
        && !is_english(&part.text[part.span()]))
    .then(|| part.raw(value).to_owned())
}

/// Detects English by common words, which make up a fifth of English prose and are rarely borrowed.
fn is_english(text: &str) -> bool {
    const COMMON: &str = "the and are that this with will be it not our each use should must";
    let words = words(text);
    25 * words.iter().filter(|word| is_among(word, COMMON)).count() > words.len()
}

/// Whether a key is like `sdd_status`, which is prefixed with the name of its series.
fn is_prefixed_key(key: &str) -> bool {
    matches!(&name_words(key)[..], [series, status] if series.len() == 3 && status == "status")
}
