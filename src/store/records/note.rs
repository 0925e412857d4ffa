//! The notes that a decision carries beside its versions, and how each is spelled in the store.

use schemars::JsonSchema;
use serde::Serialize;

use super::fields;
use crate::base::text;
use crate::store::citation::Citation;

/// The known keys of `Decision::notes`.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Note {
    /// Another wording of the question.
    AlsoAsked,
    /// A question that this decision does not answer.
    NotFor,
    /// The source that this page's `Not for` lines and versions are about.
    About,
    /// Where the asker was working.
    Path,
    SeeAlso,
    /// A source that disagreed with another when the question was queued.
    Conflict,
    Suggested,
    /// A person's typed reply that does not decide the question.
    Remark,
    /// `<hash> <citation>` of a passage on the same subject that already existed when the decision was made.
    Beside,
    /// Why the question matters, in the asker's words.
    Context,
    /// A hash of the agent's dialog that asked the question: its text, its options and their descriptions.
    Dialog,
    /// The topic that the decision is listed under. A topic does not limit where the decision applies.
    Topic,
    /// A glob that the asker proposes to limit the answer to.
    ProposedScope,
    /// The topic branch on which the question was asked.
    Branch,
    /// A path that the asker had changed. Recorded if the asker named no path.
    Touched,
    /// The person that the asker wants to answer the question.
    To,
    /// `<times> <date> <mark>`: how often one clone repeated the question, added by that clone's sync.
    AskedAgain,
    /// The URL of the question's issue on the forge.
    Issue,
    /// The state of the question's issue when its comments were last read.
    Heard,
    /// The URL of a forge comment that has already been acted on.
    Comment,
    /// `new` or `old`: a notice that has been posted.
    Announced,
    /// The decision that took over the answers of this duplicate, which is retired.
    FoldedInto,
    /// `<citation> | <glob>…`: what a "Yes" to this question overrules, and where.
    ExceptionTo,
    /// Where the decision was made: a URL, a commit, or an agent's session.
    Source,
    /// `<version> <path>`: a version, and the document that was written to replace it.
    PromotedTo,
}

/// A possible answer that nobody has confirmed. It is never evidence.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, JsonSchema)]
pub struct Mention {
    pub text: String,
    /// The source that `text` is quoted from.
    pub citation: Option<Citation>,
    pub option: Option<String>,
}

impl Note {
    pub(super) const ALL: [Self; 25] = [
        Self::PromotedTo,
        Self::Source,
        Self::ExceptionTo,
        Self::FoldedInto,
        Self::AlsoAsked,
        Self::NotFor,
        Self::About,
        Self::Path,
        Self::SeeAlso,
        Self::Suggested,
        Self::Conflict,
        Self::Remark,
        Self::Beside,
        Self::Context,
        Self::Dialog,
        Self::Topic,
        Self::ProposedScope,
        Self::Branch,
        Self::Touched,
        Self::To,
        Self::AskedAgain,
        Self::Issue,
        Self::Heard,
        Self::Comment,
        Self::Announced,
    ];

    pub fn key(self) -> &'static str {
        match self {
            Self::AlsoAsked => "Also asked",
            Self::NotFor => "Not for",
            Self::About => "About",
            Self::Path => "Path",
            Self::SeeAlso => "See also",
            Self::Suggested => "Suggested",
            Self::Remark => "Remark",
            Self::Beside => "Beside",
            Self::Context => "Context",
            Self::Dialog => "Dialog",
            Self::Topic => "Topic",
            Self::ProposedScope => "Proposed for",
            Self::Branch => "Branch",
            Self::Touched => "Touched",
            Self::To => "To",
            Self::AskedAgain => "Asked again",
            Self::Issue => "Issue",
            Self::Heard => "Heard",
            Self::Comment => "Forge comment",
            Self::Announced => "Announced",
            Self::Conflict => "Conflict",
            Self::ExceptionTo => "Exception to",
            Self::Source => "Source",
            Self::PromotedTo => "Promoted to",
            Self::FoldedInto => "Duplicate of",
        }
    }
}

impl Mention {
    pub fn render(&self) -> String {
        let text = Some(text::one_line(&self.text));
        fields::join_list(&[text, self.citation.as_deref().map(str::to_owned), self.option.clone()])
    }

    pub(super) fn parse(value: &str) -> Self {
        let mut parts = fields::split_list(value).into_iter();
        let mut next = || parts.next().flatten();
        Self {
            text: next().unwrap_or_default(),
            citation: next().map(Citation::verbatim),
            option: next(),
        }
    }
}
