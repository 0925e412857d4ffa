//! A quotable piece of a document, and its role in that document.

use std::ops::Range;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::formats::plain;
use super::sections::{self, Section};
use super::status::{Interpreter, Meaning};

#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
pub enum Role {
    /// Text in a place where the document states its position.
    #[default]
    Decision,
    /// Text that may state a position, such as consequences or design notes. Deciding that takes judgement.
    Detail,
    Context,
    Option,
    Example,
}

#[derive(Debug, Clone, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Passage {
    /// Exactly as in the file.
    pub quote: String,
    pub lines: [usize; 2],
    /// Where the quote starts in the text, in bytes.
    pub offset: usize,
    /// The length of the passage's own text. The rest of the quote is the list or sample that it introduces.
    pub own_bytes: usize,
    pub headings: Vec<String>,
    /// The text that introduces the passage's list, or its table's header.
    pub lead_in: Option<String>,
    pub role: Role,
    /// Why the passage is advisory, even if its document is binding.
    pub caveat: Option<String>,
    /// Whether this is the first passage with its role under its heading.
    pub opens_section: bool,
    pub is_table_row: bool,
    pub is_code: bool,
    /// Whether the passage's section has its own dead status.
    pub is_ended: bool,
}

/// Whether a text ends with a colon, as "The layout will be:" does.
pub fn is_lead_in(text: &str) -> bool {
    text.trim_end().trim_end_matches(['*', '_']).ends_with([':', '：'])
}

impl Role {
    pub fn states_a_position(self) -> bool {
        matches!(self, Self::Decision | Self::Detail)
    }

    pub fn describe(self) -> &'static str {
        match self {
            Self::Decision => "a decision",
            Self::Detail => "a detail",
            Self::Context => "context",
            Self::Option => "an option that was considered",
            Self::Example => "an example",
        }
    }
}

impl Passage {
    pub fn own_text(&self) -> &str {
        self.quote.get(..self.own_bytes).unwrap_or(&self.quote)
    }

    /// The quote without markup, preceded by its headings and lead-in.
    pub fn in_context(&self) -> String {
        let above =
            self.headings.iter().chain(&self.lead_in).map(|text| text.trim_end_matches(['.', ':']));
        above.chain([&*plain(&self.quote)]).collect::<Vec<_>>().join(". ")
    }

    /// For an option: whether the record says that it was rejected. Being listed is not enough, since the
    /// options considered include the chosen one. `sentence` is the quoted sentence.
    pub fn has_surely_lost(&self, sentence: &str) -> bool {
        let weighs = |heading: &String| {
            matches!(sections::opening(heading), Some(Section::Discarded | Section::Options))
                || sections::enumerates_choices(heading)
        };
        let mut above = self.headings.iter().filter(|heading| weighs(heading)).peekable();
        // "Chosen approach: …" may close a list of alternatives.
        let label = sentence.split(':').next().unwrap_or_default();
        let is_chosen =
            |words: &str| words.len() < 40 && sections::opening(words) == Some(Section::Decision);
        let has_won = is_chosen(label) || self.lead_in.as_deref().is_some_and(is_chosen);
        let is_accepted = |cell: &str| Interpreter::USUAL.meaning(cell) == Meaning::InForce;
        let is_chosen_row = self.is_table_row
            && self.quote.split('|').any(|cell| is_chosen(cell.trim()) || is_accepted(cell.trim()));
        self.is_ended
            || !is_chosen_row && above.peek().is_none()
            || !has_won && above.any(|heading| sections::holds_only_losers(heading))
    }

    /// For a context passage: whether only a heading such as "Decision drivers" makes it context, so that it
    /// may still state a rule.
    pub fn may_hold_a_rule(&self) -> bool {
        let is_context = |heading: &String| sections::opening(heading) == Some(Section::Context);
        self.headings.iter().skip(1).any(is_context)
            && !self.headings.iter().any(|heading| sections::is_background(heading))
    }

    /// Whether the passage is under a heading such as "Open questions" or "Future work".
    pub fn is_undecided(&self) -> bool {
        let mut above = self.headings.iter().chain(&self.lead_in);
        above.any(|heading| sections::opening(heading) == Some(Section::Undecided))
    }

    /// Whether the text at `offset` in its file is struck through.
    pub fn is_struck_at(&self, offset: usize) -> bool {
        let (before, after) =
            self.quote.split_at_checked(offset.saturating_sub(self.offset)).unwrap_or_default();
        let is_open =
            |tag: &str| before.rfind(&format!("<{tag}>")) > before.rfind(&format!("</{tag}>"));
        let is_in_role = before
            .rsplit_once("line-through]#")
            .is_some_and(|(_, inside)| !inside.trim_start_matches('#').contains('#'));
        ["del", "s", "strike"].into_iter().any(is_open)
            || is_in_role
            || (after.starts_with(['<', '[']) && plain(after).is_empty())
            || before.matches("~~").count() % 2 == 1 && after.contains("~~")
            || after.starts_with("~~") && plain(after).trim().is_empty()
    }

    /// Whether all of `range` in its file is in a table's column of alternatives.
    pub fn is_in_discarded_column(&self, range: &Range<usize>) -> bool {
        let column =
            |at: usize| Some(self.quote.get(..at.checked_sub(self.offset)?)?.matches('|').count());
        let header = self.lead_in.as_deref().filter(|_| self.is_table_row).unwrap_or_default();
        let own = column(range.start).filter(|first| Some(*first) == column(range.end));
        let name = own.and_then(|column| header.split('|').nth(column));
        name.and_then(sections::opening) == Some(Section::Discarded)
    }

    /// The part of the quote in `range`, as a passage of its own.
    pub fn excerpt(&self, range: Range<usize>) -> Self {
        let first = self.lines[0] + self.quote[..range.start].matches('\n').count();
        let quote = self.quote[range.clone()].to_owned();
        Self {
            lines: [first, first + quote.matches('\n').count()],
            offset: self.offset + range.start,
            own_bytes: quote.len(),
            quote,
            ..self.clone()
        }
    }
}
