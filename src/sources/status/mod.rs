//! Whether a document is in force: its one declared status, and what that means.

mod declaration;
mod meaning;
mod notices;
mod value;

#[cfg(test)]
mod tests;

use std::collections::HashMap;

use serde::{Deserialize, Serialize};

use super::formats::plain;
use super::part::Part;
use super::status_words::is_status_key;
use super::words::{is_among, is_number, name_words};
use crate::base::text;
use value::{Declaration, DeclarationForm, declared};

pub use meaning::{Interpreter, Meaning, TeamWords};

#[derive(Debug, Clone, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Status {
    pub meaning: Meaning,
    /// In the document's own words.
    pub label: Option<String>,
    /// Whether the document has a status field or section. If so, its siblings should have one too.
    pub is_declared: bool,
}

impl Status {
    /// The status of a document that is not a record. Only its header is searched.
    pub fn of_header(part: &Part, reader: Interpreter) -> Self {
        Self::from(declaration::all(part, false, reader))
    }

    /// A record's status. `stem` is the file's stem, if the record has a file to itself.
    pub fn of_record(part: &Part, stem: &str, reader: Interpreter) -> Self {
        let found = declaration::all(part, true, reader);
        let is_blank = found.iter().any(Declaration::is_of_status);
        let status = Self::from(found.into_iter().chain(notices::in_file_name(stem, reader)));
        if is_blank { status.or(|| Self::unknown("left blank")) } else { status }
    }

    pub fn unknown(label: &str) -> Self {
        Self { meaning: Meaning::Unknown, label: Some(label.to_owned()), is_declared: true }
    }

    /// The status from front matter or a sidecar alone.
    pub fn of_attributes<'a>(
        attributes: impl Iterator<Item = (&'a str, &'a str)>,
        reader: Interpreter,
    ) -> Self {
        let values = attributes.filter(|(key, _)| is_status_key(key));
        Self::from(
            values.map(|(_, v)| declared(DeclarationForm::Field, v, &HashMap::new(), reader)),
        )
    }

    /// The status of one section, from a mark in its heading or a field at its top.
    pub fn of_section(part: &Part, reader: Interpreter) -> Self {
        let own = declaration::values(part, part.blocks).take(1);
        let own = own
            .map(|value| declared(DeclarationForm::Field, &value, &part.tree.link_targets, reader));
        Self::from(own.chain(
            part.blocks.first().and_then(|heading| notices::in_title(part, heading, reader)),
        ))
    }

    /// The status of a table row, from its cell in the status column.
    pub fn of_cell(part: &Part, cell: &str, reader: Interpreter) -> Self {
        Self::from([declared(DeclarationForm::Field, cell, &part.tree.link_targets, reader)])
    }

    /// The status of a list item, from a field in or under it, or from a mark in brackets.
    pub fn of_item(part: &Part, reader: Interpreter) -> Self {
        let own = declaration::values(part, part.blocks);
        let own = own
            .map(|value| declared(DeclarationForm::Field, &value, &part.tree.link_targets, reader));
        let item = part
            .blocks
            .first()
            .map(|item| part.raw(item))
            .filter(|raw| raw.contains(['(', '[', '（']));
        Self::from(own.chain(item.and_then(|raw| {
            notices::marked(notices::marks_in_item(&plain(raw)).into_iter(), reader)
        })))
    }

    /// What a folder or a heading says of the records under it.
    pub fn of_group(name: &str, reader: Interpreter) -> Self {
        let words = name_words(name);
        let is_noun = |word: &&String| {
            is_among(word, "adrs decisions records rfcs proposals standards entries")
        };
        let rest = words.iter().filter(|word| !is_noun(word) && !is_number(word));
        let rest: Vec<&str> = rest.map(String::as_str).collect();
        let meaning_of = |text: &str| match text {
            "archive" | "archives" | "archiv" | "attic" | "old" | "graveyard" => {
                Some(Meaning::Superseded)
            }
            "drafts" | "pending" | "open" | "in progress" => Some(Meaning::Open),
            "final" | "implemented" | "active" => Some(Meaning::InForce),
            _ => reader.banner(text),
        };
        // `obsolete_archive` says one thing twice.
        let if_all_dead = || {
            let each = rest.iter().map(|word| meaning_of(word).filter(|one| one.is_dead()));
            each.collect::<Option<Vec<_>>>()?.into_iter().reduce(Meaning::and)
        };
        let meaning = meaning_of(&rest.join(" ")).or_else(if_all_dead).unwrap_or_default();
        Self {
            meaning,
            label: (meaning != Meaning::Unstated).then(|| name.to_owned()),
            is_declared: false,
        }
    }

    fn from(found: impl IntoIterator<Item = Declaration>) -> Self {
        let mut found: Vec<_> =
            found.into_iter().filter(|d| d.meaning != Meaning::Unstated).collect();
        // Beside a field, a section that is not understood is only a comment on it.
        if found.iter().any(|declaration| declaration.form == DeclarationForm::Field) {
            found.retain(|d| d.form != DeclarationForm::Section || d.meaning != Meaning::Unknown);
        }
        let mut labels: Vec<&str> = found.iter().map(|declaration| &*declaration.label).collect();
        labels.dedup_by(|one, other| one.eq_ignore_ascii_case(other));
        let ending = found
            .iter()
            .find(|d| d.form == DeclarationForm::Ending && d.meaning == Meaning::Superseded);
        let all = || found.iter().fold(Meaning::Unstated, |all, one| all.and(one.meaning));
        Self {
            meaning: ending.map_or_else(all, |ending| ending.meaning),
            label: (!found.is_empty()).then(|| text::abridge(&labels.join("; "), 120)),
            is_declared: found.iter().any(Declaration::is_of_status),
        }
    }

    /// Returns this status, or `other` if this status is unstated.
    #[must_use]
    pub fn or(self, other: impl FnOnce() -> Self) -> Self {
        if self.meaning == Meaning::Unstated { other() } else { self }
    }
}
