//! Converts the files of a shipd wiki to decisions.

use std::collections::BTreeSet;

use super::decision::Decision;
use super::version::Stamp;
use super::{Format, StoredFile, parse};
use crate::base::text;

/// A page, with its summary from `index.md` and its date from `log.md`.
pub fn page(path: &str, text: &str, index: &str, log: &str) -> Result<Decision, String> {
    let mut decision = sealed(parse(path, text, Format::NEWEST)?, log);
    if decision.versions.is_empty() {
        return Err("it is empty".to_owned());
    }
    let link = format!("[[{}]]", decision.name());
    let summary =
        index.lines().find_map(|line| line.trim_start_matches(['-', '*', ' ']).strip_prefix(&link));
    let summary =
        text::one_line(summary.unwrap_or_default().trim_start_matches([' ', '—', '–', '-', ':']));
    decision.notes.extend((!summary.is_empty()).then(|| ("Summary".to_owned(), summary)));
    Ok(decision)
}

/// Each block of `queue.md` with the number of its first line, or what is wrong with it.
pub fn blocks(queue: &str, log: &str) -> Vec<(usize, Result<Decision, String>)> {
    let mut blocks: Vec<(usize, String)> = Vec::new();
    for (number, line) in (1..).zip(queue.lines()) {
        if line.starts_with("## ") {
            blocks.push((number, String::new()));
        }
        if let Some((_, block)) = blocks.last_mut() {
            block.push_str(line);
            block.push('\n');
        }
    }
    let parse =
        |block: &str| parse("queue/block.md", block, Format::NEWEST).map(|file| sealed(file, log));
    blocks.into_iter().map(|(number, block)| (number, parse(&block))).collect()
}

/// shipd does not say who decided, so a version's stamp has at most a date.
fn sealed(StoredFile { mut decision, versions, .. }: StoredFile, log: &str) -> Decision {
    let name = decision.name();
    let is_name = |word: &str| word.strip_prefix("q-").unwrap_or(word) == name.as_str();
    let date = log.lines().rev().find_map(|line| {
        let (date, rest) = line.strip_prefix("## [")?.split_once(']')?;
        rest.split(|c: char| !c.is_alphanumeric() && c != '-')
            .any(is_name)
            .then(|| text::one_line(date))
    });
    for mut version in versions.into_iter().map(|written| written.version) {
        if let Some(date) =
            date.clone().filter(|date| version.decided.is_empty() && !date.contains(' '))
        {
            version.decided = BTreeSet::from([Stamp { date, who: String::new() }]);
        }
        decision.add(version);
    }
    decision
}
