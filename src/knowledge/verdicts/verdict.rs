//! The verdict, as every front end reports it. Its JSON form is a contract.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::knowledge::readers::ReadBy;
use crate::knowledge::search::{NearSection, NotInForce};
use crate::knowledge::source::Candidate;
use crate::knowledge::source::Source;
use crate::sources::Role;
use crate::store::Citation;
use crate::store::records::Authority;
use crate::store::records::without_escapes;

/// Search misses what is worded otherwise, and an agent's own reading does not.
pub const READ_FIRST: &str = "before you ask a person, look for yourself: `git oracle list --brief` is the \
    table of contents, and `git grep` searches the files. Cite what you find with `--cite <path> --quote <text>`";

#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(default)]
pub struct Verdict {
    pub verdict: VerdictWord,
    /// In the source's words.
    pub position: Option<String>,
    /// The caller's option that the position backs.
    pub option: Option<String>,
    pub authority: Option<Authority>,
    pub read_by: Option<ReadBy>,
    pub model: Option<String>,
    /// What rests on the reader alone, unless that is the built-in one.
    pub unchecked: Option<String>,
    /// Why it is advisory, or insufficient.
    pub reason: Option<String>,
    pub cited: Vec<Citation>,
    pub evidence: Vec<Quoted>,
    pub conflicts: Vec<Quoted>,
    /// The top of `lookup`'s shortlist. They are not evidence.
    pub related: Vec<Quoted>,
    pub question: Option<String>,
    pub options: Vec<String>,
    pub recommendation: Option<String>,
    pub queued: Option<String>,
    /// Who decided the position, and when. A document has only the date that it gives itself.
    pub decided_by: Option<String>,
    pub decided_on: Option<String>,
    /// What they said beside the option that they picked.
    pub decided_because: Option<String>,
    /// Where it was decided: a URL, a commit, or an agent's session.
    pub source: Option<String>,
    /// Whether the queued question has reached the team's remote.
    pub delivered: Option<bool>,
    /// What delivers it, if it has not and there is a remote.
    pub delivery: Option<String>,
    /// What the asker must know beside the verdict, such as that the team's store was not read.
    pub notice: Option<String>,
    /// What to try before a person is asked, where there are sources that the verdict does not show.
    pub next: Option<String>,
}

#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "UPPERCASE")]
pub enum VerdictWord {
    Answer,
    #[default]
    Insufficient,
}

/// A verbatim quote, with all that it takes to find it and to read it by itself.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(default)]
pub struct Quoted {
    pub citation: Citation,
    pub quote: String,
    pub path: String,
    pub lines: [usize; 2],
    pub blob: String,
    /// What was asked, if the quote is a recorded answer.
    pub question: Option<String>,
    /// What was said beside it, if the quote is a picked option.
    pub decided_because: Option<String>,
    /// Where it was decided, if it is a stored decision that says so.
    pub source: Option<String>,
    pub headings: Vec<String>,
    pub lead_in: Option<String>,
    pub role: Option<Role>,
    pub status: Option<String>,
    pub date: Option<String>,
    /// Null if it cannot be cited.
    pub authority: Option<Authority>,
}

/// The passages that are worth reading for a question. None is evidence until a reader cites it.
#[derive(Debug, Serialize, JsonSchema)]
pub struct Shortlist {
    pub passages: Vec<Quoted>,
    pub read_on: Vec<NearSection>,
    pub not_in_force: Vec<NotInForce>,
}

impl Quoted {
    /// The quote as its author wrote it, where the store has had to escape a line.
    pub fn legible(&self) -> String {
        if self.question.is_some() { without_escapes(&self.quote) } else { self.quote.clone() }
    }
}

impl VerdictWord {
    pub fn as_str(self) -> &'static str {
        match self {
            Self::Answer => "ANSWER",
            Self::Insufficient => "INSUFFICIENT",
        }
    }
}

impl Verdict {
    /// Says who decided `source`, and when.
    pub fn credit(&mut self, source: &Source) {
        let stamp = source.decision.as_ref().and_then(|stored| stored.version.decided.first());
        self.decided_by = stamp.map(|stamp| stamp.who.clone()).filter(|who| !who.is_empty());
        self.decided_because = reason_of_pick(source);
        self.source = source.origin();
        self.decided_on = source.date.clone().filter(|date| !date.is_empty());
    }

    pub fn add_notice(&mut self, notice: impl std::fmt::Display) {
        let earlier = self.notice.take().map(|earlier| earlier + "; ").unwrap_or_default();
        self.notice = Some(format!("{earlier}{notice}"));
    }

    pub fn is_answer(&self) -> bool {
        self.verdict == VerdictWord::Answer
    }

    /// INSUFFICIENT, for the same question.
    pub fn demoted(self, reason: impl Into<String>) -> Self {
        let Self { question, options, recommendation, .. } = self;
        Self { reason: Some(reason.into()), question, options, recommendation, ..Self::default() }
    }

    pub fn is_binding(&self) -> bool {
        self.is_answer() && self.authority == Some(Authority::Binding)
    }
}

fn reason_of_pick(source: &Source) -> Option<String> {
    source.decision.as_ref()?.reason_of_pick()
}

impl From<&Candidate> for Quoted {
    fn from(Candidate { source, passage }: &Candidate) -> Self {
        Self {
            citation: source.citation.clone(),
            quote: passage.quote.clone(),
            path: source.shown_path(),
            lines: passage.lines,
            blob: source.blob().to_string(),
            question: source.question().map(|question| question.text),
            decided_because: reason_of_pick(source),
            source: source.origin(),
            headings: passage.headings.clone(),
            lead_in: passage.lead_in.clone(),
            role: Some(passage.role),
            status: source.status.clone(),
            date: source.date.clone(),
            authority: source.force.authority(),
        }
    }
}
