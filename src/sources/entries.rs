//! The entries of a decision log: its sections, or the rows and items that have a status.

use std::ops::Range;

use super::fields::fields;
use super::formats::{Block, Shape, plain};
use super::name::{Name, is_series};
use super::part::Part;
use super::sections::{self, Section};
use super::status::{Interpreter, Meaning, Status};
use super::status_words::is_status_key;
use super::words::words;
use crate::base::text;

/// A run of a log's blocks.
pub struct LogEntry {
    pub blocks: Range<usize>,
    /// The entry's heading or opening words. `None` for the text between entries.
    pub title: Option<String>,
    pub status: Status,
}

/// The series ("d") of each heading or row with an id such as `D-12`, unless it links to another record.
pub fn entry_series(log: &Part) -> Vec<String> {
    let series = |(index, block): (usize, &Block)| {
        let (name, length) = match block.shape {
            Shape::Heading(_) if Some(index) != log.title => (block.heading(), 2),
            Shape::Row if block.cells.len() > 2 => (&*block.cells[0], 1),
            _ => return None,
        };
        let series = Name::parse(&plain(name)).series.filter(|series| is_series(series))?;
        let mut own = log.blocks[index..].iter().take(length);
        (!own.any(|block| is_pointer(log.raw(block)))).then_some(series)
    };
    log.blocks.iter().enumerate().filter_map(series).collect()
}

/// Splits a log into entries. The result is empty if the log is only a list of rules.
pub fn split(log: &Part, reader: Interpreter) -> Vec<LogEntry> {
    let level = entry_level(log, reader);
    let opens = |index: &usize| {
        Some(*index) != log.title
            && log.blocks[*index].level().is_some_and(|own| Some(own) <= level)
    };
    let mut starts: Vec<usize> = (0..log.blocks.len()).filter(|i| *i == 0 || opens(i)).collect();
    // An entry may have its own sections at the level of its heading.
    starts.retain(|&index| index == 0 || !is_part_of_entry(&log.blocks[index]));
    let ends = starts.iter().copied().skip(1).chain([log.blocks.len()]);
    let mut entries = Vec::new();
    for (&start, end) in starts.iter().zip(ends) {
        let first = &log.blocks[start];
        let is_entry = opens(&start) && first.level() == level;
        let mut section = LogEntry { blocks: start..end, title: None, status: Status::default() };
        let part = log.slice(start..end);
        let inner = marked_runs(&part, reader);
        if is_entry && (inner.is_empty() || has_id(first)) {
            section.title = Some(first.heading().to_owned());
            section.status = Status::of_record(&part, "", reader);
            entries.push(section);
            continue;
        }
        let mut done = start;
        for LogEntry { blocks, title, status } in inner {
            entries.extend(between(done..start + blocks.start));
            entries.push(LogEntry {
                blocks: start + blocks.start..start + blocks.end,
                title,
                status,
            });
            done = start + blocks.end;
        }
        entries.extend(between(done..end));
    }
    for entry in &mut entries {
        let first = &log.blocks[entry.blocks.start];
        let groups = first.headings.iter().skip(usize::from(log.title.is_some()));
        let group =
            groups.map(|heading| Status::of_group(heading, reader)).rfind(|s| s.label.is_some());
        if let Some(group) =
            group.filter(|g| g.meaning.is_dead() || entry.status.meaning == Meaning::Unstated)
        {
            entry.status = group;
        }
    }
    if entries.iter().all(|entry| entry.title.is_none()) {
        entries.clear();
    }
    entries
}

fn between(blocks: Range<usize>) -> Option<LogEntry> {
    (!blocks.is_empty()).then(|| LogEntry { blocks, title: None, status: Status::default() })
}

/// The heading level with the most headings that look like entries, or else the top level.
fn entry_level(log: &Part, reader: Interpreter) -> Option<usize> {
    let mut votes = std::collections::BTreeMap::new();
    for (index, block) in
        log.blocks.iter().enumerate().filter(|(index, _)| Some(*index) != log.title)
    {
        let Some(level) = block.level().filter(|_| !block.is_label() && !is_part_of_entry(block))
        else {
            continue;
        };
        let is_own = |next: &&Block| next.level().is_none() || is_part_of_entry(next);
        let own = log.blocks[index + 1..].iter().take_while(is_own).count();
        let part = log.slice(index..index + own + 1);
        let is_entry = (has_id(block) && own > 0)
            || Status::of_record(&part, "", reader).is_declared
                && marked_runs(&part, reader).len() < 2;
        *votes.entry(level).or_insert(0) += usize::from(is_entry);
    }
    votes.into_iter().rev().max_by_key(|(_, votes)| *votes).map(|(level, _)| level)
}

fn has_id(heading: &Block) -> bool {
    Name::parse(heading.heading()).is_numbered()
}

/// Whether a heading names a section within an entry: "Context" or "Decision", but not "Decision 12: queues"
/// or "Open questions".
fn is_part_of_entry(heading: &Block) -> bool {
    let is_bare = !has_id(heading) && !heading.heading().trim_end_matches(':').contains(':')
        || is_status_key(heading.heading().split(':').next().unwrap_or_default());
    let section = sections::named(heading.heading(), true).filter(|_| is_bare);
    let is_group = matches!(section, Some(Section::Discarded | Section::Undecided))
        || words(heading.heading()).last().is_some_and(|word| word == "decisions");
    section.is_some() && !is_group
}

/// The rows of tables that have a status column, and the items of lists in which any has a status.
pub fn marked_runs(part: &Part, reader: Interpreter) -> Vec<LogEntry> {
    let mut runs = Vec::<LogEntry>::new();
    let mut column = None;
    for (index, block) in part.blocks.iter().enumerate() {
        let title =
            || Some(text::abridge(&plain(block.cells.first().map_or(part.raw(block), |c| c)), 80));
        match block.shape {
            Shape::Header => {
                let is_pair = block.cells.len() == 2
                    && is_status_key(&plain(&block.cells[0]))
                    && reader.banner(&plain(&block.cells[1])).is_some();
                column = block
                    .cells
                    .iter()
                    .position(|cell| is_status_key(&plain(cell)))
                    .filter(|_| !is_pair);
            }
            Shape::Row if block.lead_in.is_some() => {
                let Some(cell) = column.and_then(|column| block.cells.get(column)) else {
                    continue;
                };
                // A row that links to a record is only an index. The record states its own status.
                let is_index = block.cells.iter().take(2).any(|cell| is_pointer(cell));
                let title = title().filter(|_| !is_index);
                runs.push(LogEntry {
                    blocks: index..index + 1,
                    title,
                    status: Status::of_cell(part, cell, reader),
                });
            }
            Shape::Prose if block.depth == 1 => {
                let length =
                    part.blocks[index + 1..].iter().take_while(|next| next.depth > 1).count();
                let item = part.slice(index..index + length + 1);
                let is_field = fields(block, part.text).first().is_some_and(|field| {
                    is_status_key(&field.key)
                        && part.raw(block).find(&*field.key).is_some_and(|at| at < 8)
                });
                let status = Status::of_item(&item, reader);
                if !is_field && status.meaning != Meaning::Unstated {
                    runs.push(LogEntry {
                        blocks: index..index + length + 1,
                        title: title(),
                        status,
                    });
                }
            }
            _ => {}
        }
    }
    runs
}

/// Whether the text links to another document.
fn is_pointer(raw: &str) -> bool {
    [".md)", ".md#", ".rst>", ".adoc[", ".mdx)"].iter().any(|end| raw.contains(end))
        && raw.len() < 400
}
