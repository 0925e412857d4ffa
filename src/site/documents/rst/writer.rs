//! The state of a conversion. Its methods are in the sibling files, and recurse as the markup nests.

use std::collections::{HashMap, VecDeque};

use super::lines::indent;
use crate::site::documents::html::letters;

#[derive(Default)]
pub struct Writer {
    pub html: String,
    pub depth: usize,
    /// Heading styles (the mark, and whether it is overlined) in order of appearance, which gives the level.
    pub styles: Vec<(char, bool)>,
    /// Link targets, keyed by the letters of their names. `anonymous` holds the unnamed targets in order.
    pub targets: HashMap<String, String>,
    pub anonymous: VecDeque<String>,
    /// Each substitution's directive and its argument.
    pub substitutions: HashMap<String, (String, String)>,
    /// The labels of the footnotes that are numbered automatically, and how many unnamed ones were used and defined.
    pub footnotes: Vec<String>,
    pub unnamed_uses: usize,
    pub unnamed_notes: usize,
}

impl Writer {
    /// Collects definitions before the conversion, because a definition may come after its use.
    pub fn collect_definitions(&mut self, lines: &[String]) {
        for (at, line) in lines.iter().enumerate() {
            let Some(head) =
                line.trim_start().strip_prefix(".. ").or(line.starts_with("__ ").then_some(line))
            else {
                continue;
            };
            let more = lines[at + 1..]
                .iter()
                .take_while(|next| indent(next) > indent(line))
                .map(|next| next.trim());
            let whole = Vec::from_iter(
                [head.trim()].into_iter().chain(more.filter(|next| !next.starts_with(':'))),
            )
            .join(" ");
            if let Some(url) = whole.strip_prefix("__:").or(whole.strip_prefix("__ ")) {
                self.anonymous.push_back(url.replace(' ', ""));
            } else if let Some(target) = whole.strip_prefix('_') {
                let quoted = target.strip_prefix('`').and_then(|rest| rest.split_once("`:"));
                if let Some((name, url)) =
                    quoted.or(target.split_once(": ")).filter(|(_, url)| !url.trim().is_empty())
                {
                    self.targets.insert(letters(name), url.replace(' ', ""));
                }
            } else if let Some((name, rest)) =
                whole.strip_prefix('|').and_then(|rest| rest.split_once("| "))
            {
                let (directive, argument) = rest.split_once("::").unwrap_or_default();
                self.substitutions.insert(
                    name.to_owned(),
                    (directive.trim().to_owned(), argument.trim().to_owned()),
                );
            } else if let Some((label, _)) =
                whole.strip_prefix("[#").and_then(|rest| rest.split_once(']'))
            {
                self.footnotes.push(label.to_owned());
            }
        }
    }

    /// A footnote's displayed name. `unnamed` is the number of unnamed footnotes before this one.
    pub fn footnote_name(&self, label: &str, unnamed: usize) -> String {
        let Some(name) = label.strip_prefix('#') else { return label.to_owned() };
        let mut places = self.footnotes.iter().enumerate().filter(|(_, known)| *known == name);
        places
            .nth(if name.is_empty() { unnamed } else { 0 })
            .map_or(name.to_owned(), |(at, _)| (at + 1).to_string())
    }
}
