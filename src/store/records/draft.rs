//! A page as a person drafts it: a position and a few `Key: value` lines, with no record section.

use super::decision::{Decision, StoredQuestion};
use super::fields::FieldLines;
use super::name::Slug;
use super::version::Statement;
use super::{Format, expiry, page, parse};
use crate::base::text;

#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Draft {
    /// The page's name and notes, and its question if the title is a question.
    pub decision: Decision,
    pub statement: Statement,
}

impl Draft {
    /// The error describes what is wrong with the text.
    pub fn parse(name: &Slug, text: &str) -> Result<Self, String> {
        let title = text.trim_start().lines().next().and_then(|line| line.strip_prefix("# "));
        let question = title.map(text::one_line).filter(|title| title.ends_with(['?', '？', '؟']));
        let body = match &question {
            Some(_) if !page::has_record(text) => {
                text.trim_start().split_once('\n').map_or("", |(_, rest)| rest)
            }
            _ => text,
        };
        let mut draft = Self::parse_body(name, body)?;
        if let (None, Some(text)) = (&draft.decision.question, question) {
            draft.decision.question = Some(StoredQuestion { text, ..StoredQuestion::default() });
        }
        Ok(draft)
    }

    /// Like [`Self::parse`], but treats a title as part of the position, even if the title is a question.
    pub fn parse_body(name: &Slug, text: &str) -> Result<Self, String> {
        let file = parse(&format!("wiki/{name}.md"), text, Format::NEWEST)?;
        let body = file.versions.into_iter().find(|written| written.is_body);
        let statement = body.ok_or("it states no position")?.version.statement;
        Ok(Self { decision: file.decision, statement })
    }

    /// The text that [`Self::parse_body`] reads back as `statement`.
    pub fn render(statement: &Statement) -> String {
        let mut out = FieldLines::default();
        page::render_body(statement, &mut out);
        let lists = [
            ("Applies to", &statement.applies_to),
            ("Overrules", &statement.overrules.iter().map(ToString::to_string).collect()),
            ("Rests on", &statement.rests_on),
        ];
        for (key, values) in lists {
            values.iter().for_each(|value| out.line(format_args!("\n{key}: {value}")));
        }
        statement.rules.iter().for_each(|rule| out.line(format_args!("\n{rule}")));
        if let Some(day) = statement.until.as_ref().filter(|day| *day != expiry::NEVER) {
            out.line(format_args!("\nUntil: {day}"));
        }
        out.0
    }
}
