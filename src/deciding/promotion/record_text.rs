//! The text of a record that is written from a stored decision.

use serde_json::json;

use super::house_style::HouseStyle;
use crate::knowledge::StoredVersion;
use crate::sources::StoredAs;
use crate::store::records::{Note, RuleKind};

#[derive(Clone, Copy, PartialEq)]
pub enum Markup {
    Markdown,
    Rst,
    AsciiDoc,
}

pub struct RecordText<'a> {
    pub style: &'a HouseStyle,
    pub markup: Markup,
    pub stored: &'a StoredVersion,
    pub title: &'a str,
    pub status: Option<&'a str>,
    pub stored_as: StoredAs,
}

impl Markup {
    pub fn of(path: &str) -> Self {
        match path.rsplit('.').next() {
            Some("rst") => Self::Rst,
            Some("adoc" | "asciidoc") => Self::AsciiDoc,
            _ => Self::Markdown,
        }
    }
}

impl RecordText<'_> {
    pub fn render(&self) -> String {
        let decision = &self.stored.entry.decision;
        let version = &self.stored.version;
        let stamp = version.decided.first().cloned().unwrap_or_default();
        let mut front = Vec::new();
        let mut parts = vec![self.heading(self.title, 0)];
        let sample = self.style.text.to_lowercase();
        let has_heading = |name: &str| {
            sample.lines().any(|line| line.trim_matches(['#', '=', ' ', '\r']) == name)
        };
        if let Some(status) = self.status {
            let front_matter =
                sample.strip_prefix("---").and_then(|rest| rest.split("\n---").next());
            if front_matter.is_some_and(|keys| keys.contains("\nstatus:"))
                && self.markup == Markup::Markdown
            {
                front.extend([format!("status: {status}"), format!("date: {}", stamp.date)]);
            } else if has_heading("status") {
                parts.extend([self.heading("Status", 1), status.to_owned()]);
            } else {
                let bullet = if sample.contains("\n- status") || sample.contains("\n- **status") {
                    '-'
                } else {
                    '*'
                };
                parts.push(format!("{bullet} Status: {status}\n{bullet} Date: {}", stamp.date));
            }
        }
        front.extend(self.terms());

        let named = |long: &'static str, short| {
            if has_heading(&long.to_lowercase()) { long } else { short }
        };
        parts.push(self.heading(named("Context and Problem Statement", "Context"), 1));
        parts.extend(
            decision
                .wordings()
                .take(1)
                .chain(decision.notes(Note::Context))
                .map(|words| self.as_text(words)),
        );
        let who = stamp.who.split(" <").next().unwrap_or_default();
        parts.push(format!("{who} decided this on {}. {}", stamp.date, self.stored_as.sentence()));
        parts.extend(decision.source().map(|source| format!("It came from {source}")));

        parts.push(self.heading(named("Decision Outcome", "Decision"), 1));
        parts.extend(
            version
                .statement
                .position
                .iter()
                .chain(&self.stored.reason_of_pick())
                .map(|words| self.as_text(words)),
        );
        parts.extend(version.last_day().map(|day| format!("This holds until {day}.")));
        parts.extend(version.statement.overrules.iter().map(StoredAs::exception_to));
        let front = if front.is_empty() {
            String::new()
        } else {
            format!("---\n{}\n---\n\n", front.join("\n"))
        };
        format!("{front}{}\n", parts.join("\n\n"))
    }

    /// The scope and rules as front matter lines. Values are written as JSON, which is
    /// valid, safely quoted YAML.
    fn terms(&self) -> Vec<String> {
        let scope = &self.stored.version.statement.applies_to;
        let rules = self.stored.entry.decision.rules();
        let mut lines =
            Vec::from_iter((!scope.is_empty()).then(|| format!("paths: {}", json!(scope))));
        for (kind, key) in
            RuleKind::ALL.into_iter().zip(["forbid", "require_in_new_files", "protect_files"])
        {
            let mut own = rules.iter().filter(|rule| rule.kind == kind).peekable();
            lines.extend(own.peek().map(|_| format!("{key}:")));
            for rule in own {
                lines.push(format!("  - pattern: {}", json!(rule.pattern)));
                lines.extend(
                    (!rule.paths.is_empty()).then(|| format!("    paths: {}", json!(rule.paths))),
                );
            }
        }
        lines
    }

    fn heading(&self, name: &str, depth: usize) -> String {
        match self.markup {
            Markup::Markdown => format!("{} {name}", "#".repeat(depth + 1)),
            Markup::AsciiDoc => format!("{} {name}", "=".repeat(depth + 1)),
            Markup::Rst => {
                let mut marks: Vec<char> =
                    self.style.text.lines().filter_map(underline).chain(['=', '-']).collect();
                marks.dedup();
                format!("{name}\n{}", marks[depth].to_string().repeat(name.len().max(4)))
            }
        }
    }

    /// Escapes lines of a person's text that look like headings, since a heading would end the section.
    fn as_text(&self, words: &str) -> String {
        let line = |line: &str| match self.markup {
            _ if !line.starts_with(['#', '=']) && underline(line).is_none() => line.to_owned(),
            Markup::AsciiDoc => format!("{{empty}}{line}"),
            Markup::Markdown | Markup::Rst => format!("\\{line}"),
        };
        let mut is_code = false;
        let in_turn = |one: &str| {
            is_code ^= one.starts_with("```");
            if is_code || one.starts_with("```") { one.to_owned() } else { line(one) }
        };
        words.lines().map(in_turn).collect::<Vec<_>>().join("\n")
    }
}

fn underline(line: &str) -> Option<char> {
    let mark = line.chars().next().filter(|mark| "=-#*~^".contains(*mark))?;
    (line.len() >= 3 && line.trim_end().chars().all(|c| c == mark)).then_some(mark)
}
