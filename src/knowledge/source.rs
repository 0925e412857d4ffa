//! A source, its force (how far it binds), and a passage of a source.

use std::rc::Rc;

use super::english::{Challenge, Question};
use super::index::{BRANCH, INTENT, Indexed, IndexedAs, passages_of};
use crate::base::git::Oid;
use crate::base::text;
use crate::sources::{Artifact, DocumentRule, Genre, Passage};
use crate::store::Citation;
use crate::store::records::{Authority, DecisionStanding, Id, Version};
use crate::store::{Entry, Marker};

/// A committed document (an artifact), or a version of a decision that is not superseded.
#[derive(Debug, Clone)]
pub struct Source {
    pub citation: Citation,
    pub force: Force,
    /// The status, in the source's own words.
    pub status: Option<String>,
    pub date: Option<String>,
    /// Whether part of the source may have been superseded.
    pub is_doubtful: bool,
    /// The records in force that amend this source or replace a part of it.
    pub(super) changed_by: Vec<Indexed>,
    pub(super) scope: Vec<String>,
    pub decision: Option<StoredVersion>,
    pub(super) document: Indexed,
}

/// One version of a stored decision, with its store and its standing.
#[derive(Debug, Clone)]
pub struct StoredVersion {
    pub rung: usize,
    pub marker: Marker,
    pub entry: Entry,
    pub version_id: Id,
    pub version: Version,
    /// The globs that the version is limited to, plus globs for the places that their files have moved to.
    pub scope: Vec<String>,
    /// The version's force within its scope, ignoring newer documents.
    pub(super) force_as_decided: Force,
    /// The merged record that has replaced this version.
    pub(super) record: Option<Rc<Source>>,
    /// Whether `record` has been edited to say more than this version, or something different.
    pub(super) is_reworded: bool,
    /// The newer passages on the same subject, strongest first.
    pub(super) challengers: Vec<Challenger>,
}

/// A binding passage of a document that is on an answer's subject, and is not detected as agreeing with it.
#[derive(Debug, Clone)]
pub struct Challenger {
    pub found: Candidate,
    pub challenge: Challenge,
    /// False if a shallow clone lacks the history that shows whether the passage is newer than the answer.
    pub is_surely_newer: bool,
}

/// How far a source binds. Every variant except `Binding` holds the reason.
#[derive(Debug, Clone, PartialEq, Eq)]
pub enum Force {
    Binding,
    Advisory(String),
    /// The source is held, or conflicts with another version of itself. It blocks answers from other sources.
    Unsettled(String),
    Void(String),
}

/// A passage, with the source that it is from.
#[derive(Debug, Clone)]
pub struct Candidate {
    pub source: Rc<Source>,
    pub passage: Passage,
}

impl Source {
    pub fn path(&self) -> &str {
        &self.document.path
    }

    /// Where a stored decision was made, if that was recorded.
    pub fn origin(&self) -> Option<String> {
        self.decision.as_ref()?.entry.decision.source()
    }

    /// The merged record that has taken a stored decision's place.
    pub fn promoted_to(&self) -> Option<&Self> {
        self.decision.as_ref()?.record.as_deref()
    }

    /// The base that the source comes from, if any.
    pub fn base(&self) -> Option<Marker> {
        self.citation.in_base().map(|(_, marker)| marker)
    }

    /// The source's path, followed by its base's marker if it is a document of a base.
    pub fn shown_path(&self) -> String {
        let base = self.base().filter(|_| self.artifact().is_some());
        format!("{}{}", self.path(), base.unwrap_or(Marker::Own))
    }

    pub fn blob(&self) -> Oid {
        self.document.blob
    }

    pub fn artifact(&self) -> Option<&Artifact> {
        self.document.artifact()
    }

    /// The globs that the source is limited to.
    pub fn scope(&self) -> Vec<String> {
        self.scope.clone()
    }

    pub fn rules(&self) -> Vec<DocumentRule> {
        let stored =
            self.decision.iter().flat_map(|stored| match stored.entry.decision.standing() {
                DecisionStanding::InForce(..) => stored.entry.decision.rules(),
                _ => stored.version.statement.rules.clone(),
            });
        let stored = stored.map(|rule| DocumentRule { rule, added_by: None, reason: None });
        stored.chain(self.artifact().into_iter().flat_map(|one| one.rules.clone())).collect()
    }

    /// A copy of the source without its challengers, so that no newer document counts against it.
    pub(super) fn as_decided(&self) -> Self {
        let mut source = self.clone();
        source.decision.iter_mut().for_each(|stored| stored.challengers.clear());
        source
    }

    /// False for a guide, a spec or a log. These hold many rules, so overruling one must not overrule them
    /// all.
    pub fn is_one_decision(&self) -> bool {
        self.artifact()
            .is_none_or(|artifact| artifact.genre == Genre::Adr && artifact.entry.is_none())
    }

    pub fn is_only_on_branch(&self) -> bool {
        self.document.partition == BRANCH
    }

    /// Whether the source is general documentation, of no recognised kind.
    pub fn is_prose(&self) -> bool {
        self.document.is_prose()
    }

    pub fn is_personal(&self) -> bool {
        self.decision.as_ref().is_some_and(|stored| stored.marker == Marker::Personal)
    }

    /// Whether both are the same file or the same decision, in whichever version.
    pub fn is_same_as(&self, other: &Self) -> bool {
        match (&self.decision, &other.decision) {
            (Some(one), Some(two)) => {
                (one.rung, &one.entry.decision.id) == (two.rung, &two.entry.decision.id)
            }
            (None, None) => self.document.is_same_as(&other.document),
            _ => false,
        }
    }

    /// The question that a stored decision answers. `None` for a page of prose or a document.
    pub fn question(&self) -> Option<Question> {
        let question = self.decision.as_ref()?.entry.decision.question.as_ref()?;
        Some(Question::new(&question.text, &question.options))
    }

    /// The newer passages that overtake this answer or put it in doubt, strongest first.
    pub fn challengers(&self) -> &[Challenger] {
        self.decision.as_ref().map_or(&[], |stored| &stored.challengers)
    }

    pub fn is_overtaken(&self) -> bool {
        self.decision.as_ref().is_some_and(|stored| stored.overtaken_by().is_some())
    }

    /// Whether `other` is a newer record on this answer's subject, and so takes precedence.
    pub fn yields_to(&self, other: &Self) -> bool {
        let is_it = |newer: &Challenger| newer.prevails() && newer.found.source.is_same_as(other);
        self.challengers().iter().any(is_it)
    }

    pub fn portable_citation(&self) -> Citation {
        self.citation.portable()
    }

    /// The value of a `Rests on` line that names this source as it is now.
    pub fn pinned_citation(&self) -> String {
        format!("{} {}", self.portable_citation(), self.blob())
    }

    /// A binding source that is not in the index, such as a run's intent.
    pub(super) fn standalone(citation: &Citation, blob: Oid) -> Rc<Self> {
        let artifact = Box::new(Artifact { citation: citation.to_owned(), ..Artifact::default() });
        let kind = IndexedAs::Artifact { artifact, vocabulary: String::new() };
        Rc::new(Self {
            citation: citation.to_owned(),
            force: Force::Binding,
            status: None,
            date: None,
            is_doubtful: false,
            changed_by: Vec::new(),
            scope: Vec::new(),
            decision: None,
            document: Indexed {
                partition: INTENT.to_owned(),
                path: "intent.md".to_owned(),
                blob,
                kind,
            },
        })
    }

    pub fn is_intent(&self) -> bool {
        self.document.partition == INTENT
    }
}

impl StoredVersion {
    /// The reason that was given with the chosen option.
    pub fn reason_of_pick(&self) -> Option<String> {
        match self.entry.decision.standing() {
            DecisionStanding::InForce(..) => self.entry.decision.why(),
            _ => self.version.statement.why.clone(),
        }
    }

    pub fn first_passage(&self) -> Option<Passage> {
        let place = self.entry.places.get(&self.version_id)?;
        passages_of(&self.entry.decision, place).into_iter().next()
    }

    pub fn overtaken_by(&self) -> Option<&Challenger> {
        self.challengers.first().filter(|newer| newer.challenge.is_certain())
    }

    /// The version's force for someone who works within its scope.
    pub(super) fn force_in_scope(&self) -> Force {
        if let Some(record) = self.record.as_ref().filter(|_| self.is_reworded) {
            return Force::Void(format!(
                "it has become {}, and is worded otherwise there",
                record.citation
            ));
        }
        let newer = self.overtaken_by().map(Challenger::reason);
        self.force_as_decided.clone().and(newer.map_or(Force::Binding, Force::Advisory))
    }

    pub(super) fn binds_in_scope(&self) -> bool {
        self.force_in_scope() == Force::Binding
    }
}

impl Challenger {
    /// Whether the challenger takes precedence over the answer. Only a newer record does: a record is
    /// accepted deliberately, and a sentence in a guide is not.
    pub fn prevails(&self) -> bool {
        self.is_surely_newer
            && self.found.source.artifact().is_some_and(|artifact| artifact.genre.is_record())
    }

    /// A message that explains how the challenger affects the answer.
    pub fn reason(&self) -> String {
        let effect = match self.challenge {
            _ if !self.is_surely_newer => {
                "may decide otherwise, and this clone lacks the history that tells which is newer \
                 (`git fetch --unshallow` brings it)"
            }
            Challenge::Reverses if self.prevails() => "is newer, and decides otherwise",
            Challenge::Reverses | Challenge::Concerns => {
                "has changed on this matter since it was decided, so it needs another look"
            }
            Challenge::MayReverse => "is newer, and may decide otherwise",
            Challenge::MayConcern => "is newer, and may be on the same matter",
        };
        format!("{} {effect}", self.found.source.citation)
    }
}

impl Candidate {
    /// The candidate's source gets the force of this passage, which may be weaker than the document's.
    pub fn new(source: Rc<Source>, passage: Passage) -> Self {
        let source = match passage.caveat {
            Some(_) => {
                Rc::new(Source { force: source.force.at(&passage), ..Source::clone(&source) })
            }
            None => source,
        };
        Self { source, passage }
    }

    /// Whether this very passage binds.
    pub fn binds(&self) -> bool {
        self.source.force == Force::Binding
    }

    /// The value of a `Beside` line for this passage. It stays the same until the passage changes.
    pub fn mark(&self) -> String {
        format!("{} {}", self.fingerprint(), self.source.portable_citation())
    }

    /// Whether a `Beside` value names this passage, even if its document has been renamed.
    pub fn has_mark(&self, mark: &str) -> bool {
        mark.split(' ').next() == Some(self.fingerprint().as_str())
    }

    fn fingerprint(&self) -> Id {
        Id::derive([text::fold(&self.passage.quote)])
    }

    pub fn with_headings(&self) -> String {
        format!("{} . {}", self.passage.headings.join(" . "), self.passage.quote)
    }
}

impl Force {
    pub fn is_citable(&self) -> bool {
        matches!(self, Self::Binding | Self::Advisory(_))
    }

    pub fn reason(&self) -> Option<&str> {
        match self {
            Self::Binding => None,
            Self::Advisory(reason) | Self::Unsettled(reason) | Self::Void(reason) => Some(reason),
        }
    }

    /// The force of one passage, in a source that has this force.
    pub fn at(&self, passage: &Passage) -> Self {
        passage.caveat.clone().map_or(Self::Binding, Self::Advisory).and(self.clone())
    }

    /// The weaker of two forces.
    pub(super) fn and(self, other: Self) -> Self {
        let weakness = |force: &Self| match force {
            Self::Binding => 0,
            Self::Advisory(_) => 1,
            Self::Unsettled(_) => 2,
            Self::Void(_) => 3,
        };
        if weakness(&other) > weakness(&self) { other } else { self }
    }

    pub fn authority(&self) -> Option<Authority> {
        match self {
            Self::Binding => Some(Authority::Binding),
            Self::Advisory(_) => Some(Authority::Advisory),
            Self::Unsettled(_) | Self::Void(_) => None,
        }
    }
}
