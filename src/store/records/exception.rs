//! A request for an exception to a rule. Answering "Yes" creates a narrower decision that overrules the
//! source.

use super::decision::Decision;
use super::fields::{parse_list, render_list};
use super::note::Note;
use crate::store::citation::Citation;

#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Exception {
    /// The source of the rule that the exception would overrule.
    pub citation: Citation,
    /// One glob for each file.
    pub scope: Vec<String>,
}

impl Exception {
    pub const GRANTED: &str = "Yes";
    pub const REFUSED: &str = "No";

    pub fn asked_in(decision: &Decision) -> Option<Self> {
        let mut parts = parse_list(decision.notes(Note::ExceptionTo).next()?).into_iter();
        let citation = Citation::verbatim(parts.next()?);
        Some(Self { citation, scope: parts.collect() }).filter(|asked| !asked.scope.is_empty())
    }

    /// The value of an `Exception to` line.
    pub fn render(&self) -> String {
        render_list(&[&[self.citation.to_string()], &self.scope[..]].concat())
    }
}
