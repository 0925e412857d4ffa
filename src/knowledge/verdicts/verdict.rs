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

/// Advice for an agent: search misses a source that is worded differently, but the agent's own reading does
/// not.
pub const READ_FIRST: &str = "before you ask a person, look for yourself: `git oracle list --brief` is the \
    table of contents, and `git grep` searches the files. Cite what you find with `--cite <path> --quote <text>`";

#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(default)]
pub struct Verdict {
    pub verdict: VerdictWord,
    /// The answer, in the source's own words.
    pub position: Option<String>,
    /// The caller's option that the position backs.
    pub option: Option<String>,
    pub authority: Option<Authority>,
    pub read_by: Option<ReadBy>,
    pub model: Option<String>,
    /// The part of the answer that is only the reader's claim. Null if the built-in reader proved the answer.
    pub unchecked: Option<String>,
    /// Why the answer is advisory, or why the verdict is INSUFFICIENT.
    pub reason: Option<String>,
    pub cited: Vec<Citation>,
    pub evidence: Vec<Quoted>,
    pub conflicts: Vec<Quoted>,
    /// The first passages of `lookup`'s shortlist. They are suggested reading, not evidence.
    pub related: Vec<Quoted>,
    pub question: Option<String>,
    pub options: Vec<String>,
    pub recommendation: Option<String>,
    pub queued: Option<String>,
    /// Who decided the position. Null for a document, which has only the date that it states, in
    /// `decided_on`.
    pub decided_by: Option<String>,
    pub decided_on: Option<String>,
    /// The reason that the person gave with the option that they chose.
    pub decided_because: Option<String>,
    /// Where the decision was made: a URL, a commit, or an agent's session.
    pub source: Option<String>,
    /// Whether the queued question has reached the team's remote.
    pub delivered: Option<bool>,
    /// How to deliver the queued question, if there is a remote that the question has not reached.
    pub delivery: Option<String>,
    /// What the asker must know beside the verdict, such as that the team's store was not read.
    pub notice: Option<String>,
    /// What to try before asking a person. Set if there are sources that the verdict does not show.
    pub next: Option<String>,
}

#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "UPPERCASE")]
pub enum VerdictWord {
    Answer,
    #[default]
    Insufficient,
}

/// A verbatim quote, with everything needed to find it in its source and to understand it alone.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(default)]
pub struct Quoted {
    pub citation: Citation,
    pub quote: String,
    pub path: String,
    pub lines: [usize; 2],
    pub blob: String,
    /// The question that was asked, if the quote is a recorded answer.
    pub question: Option<String>,
    /// The reason that was given with the answer, if the quote is a chosen option.
    pub decided_because: Option<String>,
    /// Where the decision was made, if the quote is from a stored decision that records this.
    pub source: Option<String>,
    pub headings: Vec<String>,
    pub lead_in: Option<String>,
    pub role: Option<Role>,
    pub status: Option<String>,
    pub date: Option<String>,
    /// Whether the quote is binding or advisory. Null if the quote cannot be cited.
    pub authority: Option<Authority>,
}

/// The passages that are worth reading for a question. A passage is not evidence until a reader cites it.
#[derive(Debug, Serialize, JsonSchema)]
pub struct Shortlist {
    pub passages: Vec<Quoted>,
    pub read_on: Vec<NearSection>,
    pub not_in_force: Vec<NotInForce>,
}

impl Quoted {
    /// The quote as its author wrote it, without the escapes that the store added.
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
    /// Fills in who decided `source`, when, where and why.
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

    /// Turns the verdict into INSUFFICIENT for the same question, with this reason.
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
