//! Which other records a record says that it replaces.

use serde::{Deserialize, Serialize};

use super::roles::normalised;
use super::status::date_in;

pub(super) const PARTLY: &[&str] =
    &["partly", "partially", "part", "parts", "portion", "section", "amended", "amends"];
pub(super) const REPLACING: &[&str] =
    &["supersedes", "supercedes", "replaces", "obsoletes", "overrides", "amends"];

/// Another record in the same folder.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct Reference {
    /// As [`Reference::target_of`] gives it.
    pub target: String,
    pub is_partial: bool,
}

impl Reference {
    /// How other records refer to this file: by its number, or else by its name.
    pub fn target_of(path: &str) -> String {
        let name = path.rsplit('/').next().unwrap_or(path).to_lowercase();
        let stem = name.rsplit_once('.').map_or(&*name, |(stem, _)| stem);
        let numbered = stem.trim_start_matches("adr").trim_start_matches(['-', '_', ' ']);
        let digits: String = numbered.chars().take_while(char::is_ascii_digit).collect();
        // Records named by date share their digits with their neighbours.
        let is_dated = digits.len() >= 8 || date_in(numbered).is_some();
        digits.parse::<u32>().ok().filter(|_| !is_dated).map_or(stem.to_owned(), |n| n.to_string())
    }
}

/// The records that a block says this one replaces. In the body, it must say "this" one does.
pub(super) fn superseded_records(raw: &str, is_header: bool) -> Vec<Reference> {
    let lower = raw.to_lowercase();
    let mut references = Vec::new();
    for verb in REPLACING {
        for (start, _) in lower.match_indices(verb) {
            let before =
                normalised(lower[..start].rsplit(['.', '\n', ';']).next().unwrap_or_default());
            let before: Vec<&str> = before.split(' ').collect();
            let is_ours = before == [""] || before.contains(&"this") || before.contains(&"it");
            if !(is_header || is_ours) || before.contains(&"not") {
                continue;
            }
            let rest = &lower[start + verb.len()..];
            let ends = [". ", ";", "\n\n"].into_iter().chain(is_header.then_some("\n"));
            let in_link =
                |end: usize| rest[..end].matches('[').count() > rest[..end].matches(']').count();
            let end = ends
                .flat_map(|end| rest.match_indices(end))
                .map(|(i, _)| i)
                .filter(|&i| !in_link(i))
                .min();
            let object = &rest[..end.unwrap_or(rest.len())];
            let is_partial = *verb == "amends"
                || before
                    .iter()
                    .copied()
                    .chain(normalised(object).split(' '))
                    .any(|w| PARTLY.contains(&w))
                || object.trim_start().starts_with("the ") && object.contains(" of ");
            let targets = targets(object, is_header);
            references.extend(targets.into_iter().map(|target| Reference { target, is_partial }));
        }
    }
    references
}

fn targets(object: &str, allows_bare_numbers: bool) -> Vec<String> {
    let pieces = || {
        object
            .split(|c: char| c.is_whitespace() || "()[]<>,\"'`:".contains(c))
            .filter(|p| !p.is_empty())
    };
    let files = pieces().filter(|piece| !piece.starts_with("//")).filter_map(|piece| {
        let path = piece.split('#').next()?.trim_end_matches('.');
        path.ends_with(".md").then(|| Reference::target_of(path))
    });
    let files: Vec<String> = files.collect();
    if !files.is_empty() {
        return files;
    }
    let (mut numbers, mut expects_number) = (Vec::new(), allows_bare_numbers);
    for piece in pieces() {
        let number = piece.trim_start_matches("adr").trim_matches(['-', '_', '#', '.', 's']);
        let is_number =
            number.starts_with(|c: char| c.is_ascii_digit()) && date_in(number).is_none();
        if is_number && (expects_number || piece.starts_with("adr")) {
            numbers.push(Reference::target_of(&format!("{number}.md")));
        }
        expects_number = piece.starts_with("adr")
            || piece == "decision"
            || (expects_number && (is_number || piece == "and"));
    }
    numbers
}
