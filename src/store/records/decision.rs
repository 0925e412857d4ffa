//! A decision, with its question and all its versions, and how two copies of a decision are joined.

use std::collections::{BTreeMap, BTreeSet};

use serde::{Deserialize, Serialize};

use super::check_rule::CheckRule;
use super::name::{Id, Slug};
use super::note::{Mention, Note};
use super::version::{Stamp, Version};
use crate::base::text;

#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct Decision {
    pub id: Id,
    /// Never empty. Clones that asked the same question may have named it differently.
    pub names: BTreeSet<Slug>,
    /// `None` for a page of free prose.
    pub question: Option<StoredQuestion>,
    /// Whether the decision has moved from the queue to the wiki.
    pub is_page: bool,
    /// All other fields, as keys and values. Unknown keys are preserved.
    pub notes: BTreeSet<(String, String)>,
    pub closure: Option<Closure>,
    pub versions: BTreeMap<Id, Version>,
}

#[derive(Debug, Clone, Default, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub struct StoredQuestion {
    pub asked: Stamp,
    pub text: String,
    pub options: Vec<String>,
    pub recommendation: Option<String>,
}

/// Why a question left the queue without an answer.
#[derive(Debug, Clone, Default, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub struct Closure {
    pub closed: Stamp,
    pub reason: String,
    /// The person's reply, kept for whoever is waiting on the question. It is never evidence.
    pub reply: Option<String>,
    /// The decision that this question duplicates.
    pub folded_into: Option<Id>,
}

#[derive(Debug, Clone, PartialEq, Eq)]
pub enum DecisionStanding<'d> {
    Pending,
    Discarded(&'d Closure),
    InForce(&'d Id, &'d Version),
    Retired(&'d Version),
    /// Several versions that disagree, none of which is superseded.
    Conflict(Vec<(&'d Id, &'d Version)>),
}

impl Decision {
    pub fn new(id: Id, name: Slug, question: Option<StoredQuestion>) -> Self {
        Self {
            id,
            names: BTreeSet::from([name]),
            is_page: question.is_none(),
            question,
            notes: BTreeSet::new(),
            closure: None,
            versions: BTreeMap::new(),
        }
    }

    /// Combines two copies of one decision. Commutative, associative and idempotent, because every
    /// part is a union or a maximum.
    #[must_use]
    pub fn join(mut self, other: &Self) -> Self {
        self.names.extend(other.names.iter().cloned());
        self.notes.extend(other.notes.iter().cloned());
        self.is_page |= other.is_page;
        self.question = earliest(self.question, other.question.clone());
        self.closure = earliest(self.closure, other.closure.clone());
        for version in other.versions.values() {
            self.add(version.clone());
        }
        self.drop_what_an_answer_beats();
        self
    }

    /// Applies the difference between `before` and `after` to this copy. Unlike [`Self::join`], this copies
    /// only what changed, and can remove a note.
    #[must_use]
    pub fn with_changes(mut self, before: &Self, after: &Self) -> Self {
        let mut added = after.clone();
        added.versions.retain(|id, version| before.versions.get(id) != Some(version));
        added.notes.retain(|note| !before.notes.contains(note));
        added.names.retain(|name| !before.names.contains(name));
        added.closure = added.closure.filter(|closure| Some(closure) != before.closure.as_ref());
        added.is_page &= !(self.versions.is_empty() && added.versions.is_empty());
        added.question = None;
        if self.question == before.question {
            self.question.clone_from(&after.question);
        }
        self.notes.retain(|note| after.notes.contains(note) || !before.notes.contains(note));
        let unchanged = self.clone();
        let mut joined = self.join(&added).with_reasons_of(&unchanged);
        for (id, version) in &after.versions {
            let is_edited = before.versions.get(id).is_some_and(|old| old.reason != version.reason);
            if let Some(known) = joined.versions.get_mut(id).filter(|_| is_edited) {
                known.reason.clone_from(&version.reason);
            }
        }
        joined
    }

    /// Takes each version's reason from `published`. A reason can be edited without creating a new version,
    /// and the published copy has the later edit.
    #[must_use]
    pub fn with_reasons_of(mut self, published: &Self) -> Self {
        for (id, version) in &mut self.versions {
            let reason = published.versions.get(id).and_then(|theirs| theirs.reason.clone());
            version.reason = reason.or(version.reason.take());
        }
        self
    }

    /// The reasons given by everyone who picked the option in force.
    pub fn why(&self) -> Option<String> {
        let heads = self.heads();
        let all: Vec<&str> =
            heads.iter().filter_map(|(_, head)| head.statement.why.as_deref()).collect();
        (!all.is_empty()).then(|| all.join("; "))
    }

    /// The rules of the unsuperseded versions, merged as git merges lines: a rule in any of these versions is
    /// kept, unless another of them removed it after they diverged.
    pub fn rules(&self) -> BTreeSet<CheckRule> {
        let heads = self.heads();
        let mut rules: BTreeSet<CheckRule> =
            heads.iter().flat_map(|(_, head)| head.statement.rules.clone()).collect();
        if heads.len() > 1 && !rules.is_empty() {
            let pasts: Vec<_> = heads.iter().map(|(id, _)| self.superseded_by(id)).collect();
            let mut history = self.newest_first().into_iter();
            let parting = history.find(|(id, _)| pasts.iter().all(|past| past.contains(id)));
            for old in parting.iter().flat_map(|(_, version)| &version.statement.rules) {
                if heads.iter().any(|(_, head)| !head.statement.rules.contains(old)) {
                    rules.remove(old);
                }
            }
        }
        rules
    }

    /// The versions that `id` supersedes, directly or through other versions.
    fn superseded_by<'d>(&'d self, id: &'d Id) -> BTreeSet<&'d Id> {
        let mut past = BTreeSet::new();
        let mut next = vec![id];
        while let Some(id) = next.pop() {
            let older = self.versions.get(id).into_iter().flat_map(|one| &one.supersedes);
            next.extend(older.filter(|older| past.insert(*older)));
        }
        past
    }

    /// The decision that this decision duplicates, if any.
    pub fn folded_into(&self) -> Option<Id> {
        match self.standing() {
            DecisionStanding::Discarded(closure) => closure.folded_into.clone(),
            DecisionStanding::Retired(_) => self.notes(Note::FoldedInto).find_map(Id::parse),
            _ => None,
        }
    }

    pub fn add(&mut self, version: Version) -> Id {
        let id = version.id();
        let known = self.versions.entry(id.clone());
        known.and_modify(|known| known.absorb(&version)).or_insert(version);
        self.drop_what_an_answer_beats();
        id
    }

    fn drop_what_an_answer_beats(&mut self) {
        if !self.versions.is_empty() {
            self.closure = None;
            let is_spent = |key: &str| {
                [
                    Note::Suggested,
                    Note::Conflict,
                    Note::Remark,
                    Note::Touched,
                    Note::ProposedScope,
                    Note::Heard,
                    Note::Announced,
                ]
                .map(Note::key)
                .contains(&key)
            };
            self.notes.retain(|(key, _)| !is_spent(key));
        }
    }

    /// The versions that nothing supersedes.
    pub fn heads(&self) -> Vec<(&Id, &Version)> {
        let superseded: BTreeSet<&Id> =
            self.versions.values().flat_map(|version| &version.supersedes).collect();
        self.versions.iter().filter(|(id, _)| !superseded.contains(id)).collect()
    }

    pub fn head_ids(&self) -> BTreeSet<Id> {
        self.heads().into_iter().map(|(id, _)| id.clone()).collect()
    }

    pub fn standing(&self) -> DecisionStanding<'_> {
        let heads = self.heads();
        let Some(&(id, first)) = heads.first() else {
            return self
                .closure
                .as_ref()
                .map_or(DecisionStanding::Pending, DecisionStanding::Discarded);
        };
        if !heads[1..].iter().all(|(_, other)| other.statement.says_the_same_as(&first.statement)) {
            DecisionStanding::Conflict(heads)
        } else if first.statement.position.is_some() {
            DecisionStanding::InForce(id, first)
        } else {
            DecisionStanding::Retired(first)
        }
    }

    /// All versions, ordered so that a version comes before the versions that it supersedes.
    pub fn newest_first(&self) -> Vec<(&Id, &Version)> {
        let mut rest: Vec<_> = self.versions.iter().collect();
        let mut ordered = Vec::new();
        while !rest.is_empty() {
            let superseded: BTreeSet<&Id> = rest.iter().flat_map(|(_, v)| &v.supersedes).collect();
            // A version's id hashes the ids it supersedes, so there is no cycle and `newest` is never empty.
            let (older, newest): (Vec<_>, Vec<_>) =
                rest.into_iter().partition(|(id, _)| superseded.contains(id));
            ordered.extend(newest);
            rest = older;
        }
        ordered
    }

    pub fn name(&self) -> Slug {
        self.names.first().cloned().unwrap_or_else(|| Slug::from(&self.id))
    }

    pub fn folder(&self) -> Folder {
        match (self.is_page, &self.closure) {
            (true, _) => Folder::Wiki,
            (false, Some(_)) => Folder::Closed,
            (false, None) => Folder::Queue,
        }
    }

    /// The path of the decision's file. If decisions share a name, each file name also includes the id.
    pub fn path(&self, shares_name: bool) -> String {
        let id = self.id.as_str();
        let stem =
            if shares_name { format!("{}.{id}", self.name()) } else { self.name().to_string() };
        match self.folder() {
            Folder::Queue => format!("queue/{stem}.md"),
            Folder::Wiki => format!("wiki/{stem}.md"),
            Folder::Closed => format!("closed/{}/{id}.md", &id[..2]),
        }
    }

    pub fn notes(&self, note: Note) -> impl Iterator<Item = &str> {
        self.notes.iter().filter(move |(key, _)| key == note.key()).map(|(_, value)| &**value)
    }

    pub fn note(&mut self, note: Note, value: &str) {
        self.notes.insert((note.key().to_owned(), value.to_owned()));
    }

    /// The document that this page scopes or confirms. Such a page answers no question itself.
    pub fn taught_document(&self) -> Option<&str> {
        let about = self.notes(Note::About).next().filter(|_| self.question.is_none());
        about?.strip_prefix("doc/")
    }

    /// The `Suggested` or the `Conflict` notes.
    pub fn mentions(&self, note: Note) -> Vec<Mention> {
        self.notes(note).map(Mention::parse).collect()
    }

    /// The paths that the asker named, or else the paths that the asker had changed.
    pub fn paths(&self) -> Vec<String> {
        let note = if self.notes(Note::Path).next().is_some() { Note::Path } else { Note::Touched };
        self.notes(note).map(str::to_owned).collect()
    }

    /// How often the question was asked, counting only the repeats recorded on the branch.
    pub fn times_asked(&self) -> u64 {
        let again = self
            .notes(Note::AskedAgain)
            .filter_map(|note| note.split(' ').next()?.parse::<u32>().ok());
        1 + again.map(u64::from).sum::<u64>()
    }

    /// Where the decision was made, if known.
    pub fn source(&self) -> Option<String> {
        self.notes(Note::Source).map(str::to_owned).reduce(|all, next| format!("{all}, {next}"))
    }

    pub fn set_note(&mut self, note: Note, value: &str) {
        self.notes.retain(|(key, _)| key != note.key());
        self.note(note, value);
    }

    /// The last day of the version in force, if that day has passed.
    pub fn ended(&self) -> Option<String> {
        if let DecisionStanding::InForce(_, version) = self.standing() {
            version.ended()
        } else {
            None
        }
    }

    pub fn options(&self) -> &[String] {
        self.question.as_ref().map_or(&[], |question| &question.options)
    }

    /// The question's text and its other wordings.
    pub fn wordings(&self) -> impl Iterator<Item = &str> {
        self.question.iter().map(|question| &*question.text).chain(self.notes(Note::AlsoAsked))
    }
}

fn earliest<T: Ord>(one: Option<T>, other: Option<T>) -> Option<T> {
    one.into_iter().chain(other).min()
}

impl StoredQuestion {
    /// Candidate ids for this question, in order; the first unused id is taken. The ids derive from the text
    /// and options, so clones that ask the same question get the same id and their entries are joined.
    pub fn ids(&self) -> impl Iterator<Item = Id> {
        let options: BTreeSet<String> = self.options.iter().map(|o| text::fold(o)).collect();
        let parts: Vec<String> = std::iter::once(text::fold(&self.text)).chain(options).collect();
        (0_u64..).map(move |round| Id::derive([round.to_string()].iter().chain(&parts)))
    }
}

/// The folders that hold decisions.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Folder {
    Queue,
    Wiki,
    Closed,
}

impl Folder {
    /// `None` for a file that is not a decision, such as one that another tool put on the branch.
    pub fn of(path: &str) -> Option<Self> {
        let (folder, rest) = path.split_once('/')?;
        let (_, extension) = rest.rsplit_once('.')?;
        match folder {
            _ if !extension.eq_ignore_ascii_case("md") => None,
            "queue" => Some(Self::Queue),
            "wiki" => Some(Self::Wiki),
            "closed" => Some(Self::Closed),
            _ => None,
        }
    }
}
