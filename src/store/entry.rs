//! A decision together with what history says about it.

use std::collections::{BTreeMap, BTreeSet};
use std::fmt;

use serde::{Deserialize, Serialize};

use super::records::Note;
use super::records::{Decision, DecisionStanding, Id, Slug};
use crate::base::clock::date_of;
use crate::base::git::{Commit, Oid};

#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct Entry {
    /// Includes every valid version found in history, even if the files no longer contain it.
    pub decision: Decision,
    /// The decision's files on the local branch. A manual merge can leave more than one.
    pub files: BTreeMap<String, Oid>,
    /// Whether the decision has no file, either locally or upstream.
    pub is_deleted: bool,
    /// Where each unsuperseded version was last seen intact.
    pub places: BTreeMap<Id, VersionPlace>,
    /// Every name that the decision has had. These names are never reused for another decision.
    pub names: BTreeSet<Slug>,
    /// The commit that first answered the question.
    pub answered: Option<Authorship>,
    /// Set while a version from history has been edited or removed in the files.
    pub breach: Option<WriteOnceBreach>,
    /// Set if the answer was edited or removed upstream, but is intact locally.
    pub upstream_breach: Option<WriteOnceBreach>,
    /// The versions that upstream does not have.
    pub unpublished: BTreeSet<Id>,
    /// Answers from unmerged proposals, while the question is pending. They are never evidence.
    pub proposed: Vec<ProposedAnswer>,
    /// Whether the decision exists upstream or on a proposal.
    pub is_delivered: bool,
    /// When the decision first appeared, in seconds since 1970.
    pub created: i64,
    /// When the versions in force were last changed.
    pub decided: i64,
    /// The commits that changed the decision, oldest first.
    pub commits: Vec<Oid>,
}

#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct VersionPlace {
    pub path: String,
    pub blob: Oid,
    pub lines: [usize; 2],
    pub quote: String,
}

#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize, schemars::JsonSchema)]
pub struct ProposedAnswer {
    pub position: String,
    pub by: String,
}

/// Who did something, when, and in which commit.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct Authorship {
    pub commit: Oid,
    pub author: String,
    pub time: i64,
}

#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub enum WriteOnceBreach {
    Edited(Authorship),
    Removed(Authorship),
}

#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct Malformed {
    pub path: String,
    pub problem: String,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize)]
#[serde(rename_all = "kebab-case")]
pub enum State {
    Pending,
    /// In force, and still in the queue.
    Answered,
    /// In force, on a page.
    Page,
    Conflict,
    /// The answer was edited or removed with plain git, and is not cited until a person resolves that.
    Held,
    Retired,
    Discarded,
    /// An unanswered question whose file was deleted, or a page that states no position.
    Empty,
}

impl Entry {
    /// Whether the entry needs a person. False once an agent has found a cited answer, or an answer is in
    /// review.
    pub fn waits_for_a_person(&self) -> bool {
        State::OPEN.contains(&self.state())
            && self.proposed.is_empty()
            && self.decision.mentions(Note::Suggested).iter().all(|one| one.citation.is_none())
    }

    /// Whether the answer was removed and not replaced, for example by a revert.
    pub fn is_withdrawn(&self) -> bool {
        matches!(self.breach, Some(WriteOnceBreach::Removed(_)))
    }

    pub fn state(&self) -> State {
        if self.breach.is_some() {
            return State::Held;
        }
        match self.decision.standing() {
            DecisionStanding::Pending if self.is_deleted || self.decision.is_page => State::Empty,
            DecisionStanding::Pending => State::Pending,
            DecisionStanding::Discarded(_) => State::Discarded,
            DecisionStanding::InForce(..) if self.decision.is_page => State::Page,
            DecisionStanding::InForce(..) => State::Answered,
            DecisionStanding::Retired(_) => State::Retired,
            DecisionStanding::Conflict(_) => State::Conflict,
        }
    }
}

impl State {
    /// The states that only a person can resolve.
    pub const OPEN: [Self; 3] = [Self::Pending, Self::Conflict, Self::Held];

    pub fn as_str(self) -> &'static str {
        match self {
            Self::Pending => "pending",
            Self::Answered => "answered",
            Self::Page => "page",
            Self::Conflict => "conflict",
            Self::Held => "held",
            Self::Retired => "retired",
            Self::Discarded => "discarded",
            Self::Empty => "empty",
        }
    }
}

impl WriteOnceBreach {
    pub fn act(&self) -> &Authorship {
        let (Self::Edited(act) | Self::Removed(act)) = self;
        act
    }
}

impl From<&Commit> for Authorship {
    fn from(commit: &Commit) -> Self {
        Self { commit: commit.id, author: commit.author.clone(), time: commit.time }
    }
}

impl fmt::Display for Authorship {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "by {} on {} in commit {}", self.author, date_of(self.time), self.commit.short())
    }
}

impl fmt::Display for WriteOnceBreach {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Edited(act) => write!(f, "its answer was edited by hand {act}"),
            Self::Removed(act) => write!(f, "its answer was removed {act}"),
        }
    }
}
