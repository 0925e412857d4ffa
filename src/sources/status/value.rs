//! A status as one place in a document gives it: its words without markup, and their meaning.

use std::collections::HashMap;

use super::meaning::{Interpreter, Meaning};
use crate::sources::formats::{Piece, pieces};
use crate::sources::status_words::{StatusWord, VOCABULARY};
use crate::sources::words::words;

/// A status value is never longer than this.
const VALUE_BYTES: usize = 8 * 1024;
const VALUE_LINES: usize = 100;

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum DeclarationForm {
    Field,
    Section,
    /// A field such as `Superseded by`, which is filled in while the status is left as it was.
    Ending,
    /// A banner, a mark in the title or the like, which people add to a record that has ended.
    Notice,
}

/// The status as one place in a document declares it.
pub struct Declaration {
    pub form: DeclarationForm,
    /// Without markup.
    pub label: String,
    pub meaning: Meaning,
}

impl Declaration {
    pub fn is_of_status(&self) -> bool {
        matches!(self.form, DeclarationForm::Field | DeclarationForm::Section)
    }
}

pub fn declared(
    form: DeclarationForm,
    value: &str,
    link_targets: &HashMap<String, String>,
    reader: Interpreter,
) -> Declaration {
    let mut label = Vec::new();
    let mut spoken = Vec::new();
    for statement in unwrapped(&value[..value.floor_char_boundary(VALUE_BYTES)]) {
        let mut shown = String::new();
        let mut said = String::new();
        for piece in pieces(&statement, link_targets) {
            match piece {
                // Ignore the link text, because another record's title may contain any word.
                Piece::Link { text, .. } if said.contains(char::is_alphabetic) => {
                    (shown, said) = (shown + &text, said + " 0 ");
                }
                Piece::Text(text) | Piece::Link { text, .. } => {
                    (shown, said) = (shown + &text, said + &text)
                }
                Piece::Image { text, target } => {
                    let text = badge(&text, &target).unwrap_or_else(|| "a badge".to_owned());
                    (shown, said) = (shown + &text, said + &text);
                }
            }
        }
        label.extend(Some(shown.trim().trim_matches('*').to_owned()).filter(|s| !s.is_empty()));
        spoken.push(said);
    }
    let label = label.join("; ");
    let meaning = match reader.meaning(&spoken.join("\n")) {
        // A symbol such as ❌ does state a status, though not in words.
        Meaning::Unstated if !label.trim_matches(['-', '—', '–', ' ']).is_empty() => {
            Meaning::Unknown
        }
        meaning => meaning,
    };
    Declaration { form, label, meaning }
}

/// Joins wrapped lines. A line continues the line above if it starts in lower case, or if that line is
/// unfinished.
fn unwrapped(value: &str) -> Vec<String> {
    let mut statements: Vec<String> = Vec::new();
    for line in value.lines().take(VALUE_LINES).map(str::trim) {
        let is_open = |last: &str| {
            last.matches("<!--").count() > last.matches("-->").count()
                || last.matches('[').count() > last.matches(']').count()
                || last.ends_with(" by")
                || (line.starts_with(char::is_lowercase) && last.contains(' '))
                || line.starts_with("by ")
        };
        match statements.last_mut() {
            Some(last) if is_open(last) => last.extend([" ", line]),
            _ => statements.push(line.to_owned()),
        }
    }
    statements
}

/// The status among the words of a badge's address, or else of its description.
pub fn badge(description: &str, address: &str) -> Option<String> {
    let path = address.split_once("://").and_then(|(_, rest)| rest.split_once('/'));
    let address = path.map_or(address, |(_, path)| path).replace("%20", " ");
    let names_status = words(&format!("{description} {address}")).iter().any(|w| w == "status");
    let status = |text: &str| {
        let terms = VOCABULARY.terms(&words(text));
        let at = terms
            .iter()
            .position(|t| t.meaning.is_some_and(StatusWord::is_status) && t.text != "rfc")?;
        Some(match terms[..at].last() {
            Some(before)
                if matches!(before.meaning, Some(StatusWord::Not | StatusWord::Partly)) =>
            {
                format!("{} {}", before.text, terms[at].text)
            }
            _ => terms[at].text.clone(),
        })
    };
    (address.contains("badge") || names_status)
        .then(|| status(&address).or_else(|| status(description)))?
}
