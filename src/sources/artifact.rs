//! What is known of a document once it has been read.

use std::ops::Range;

use serde::{Deserialize, Serialize};

use super::check_rules::DocumentRule;
use super::name::{Name, stem_of};
use super::named_paths::{self, NamedPath};
use super::passage::Passage;
use super::status::Status;
use super::stored_as::StoredAs;
use super::supersession::{RecordName, Reference};
use super::words::{is_among, name_words};
use crate::base::limits;
use crate::store::Citation;

/// What sort of text it is, which decides how its sections are read.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Genre {
    Adr,
    Proposal,
    Spec,
    Epic,
    Research,
    #[default]
    Guide,
    Prose,
}

/// A committed document, or one entry of a decision log.
#[derive(Debug, Clone, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(default)]
pub struct Artifact {
    /// What it is read as, for people.
    pub kind: String,
    pub citation: Citation,
    pub genre: Genre,
    pub title: Option<String>,
    pub date: Option<String>,
    pub status: Status,
    pub caveat: Option<Caveat>,
    /// Whether a person has said that it binds.
    pub is_confirmed: bool,
    /// The globs that it is limited to, unless it names paths of its own.
    pub scope: Vec<String>,
    pub named_paths: Vec<NamedPath>,
    pub rules: Vec<DocumentRule>,
    /// How many folders deep a guide is. The deeper of two prevails.
    pub depth: usize,
    /// The folder that it is counted under.
    pub folder: String,
    /// Where an entry is in its log, in bytes.
    pub entry: Option<Range<usize>>,
    /// The sections and rows that have a dead status of their own, in bytes.
    pub ended: Vec<Range<usize>>,
    /// The folder or the log whose records it should be like in having a status.
    pub siblings: Option<String>,
    /// Only records have these two.
    pub identity: Option<RecordName>,
    pub references: Vec<Reference>,
    /// The stored decision that it was written from.
    pub stored_as: Option<StoredAs>,
}

/// What keeps a document from binding, whatever its status.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub enum Caveat {
    Advisory(String),
    /// It is a proposal, and nothing shows that anyone accepted it.
    Unaccepted,
    /// It is of no recognised kind.
    Prose {
        is_likely_source: bool,
    },
    Ignored(String),
    /// It only lists records, which speak for themselves.
    Index,
    /// It is in a folder for those that are dead.
    PutAway(String),
    /// Ignored unless the configuration names its folder.
    LeftOut(String),
    /// This folder has too many documents to read unasked.
    Crowded(String),
    Unreadable(String),
}

pub struct Document {
    pub artifact: Artifact,
    pub passages: Vec<Passage>,
}

impl Genre {
    /// Whether it is one of a series, in which a later one may replace it.
    pub fn is_record(self) -> bool {
        matches!(self, Self::Adr | Self::Proposal)
    }
}

impl Caveat {
    pub fn reason(&self) -> String {
        match self {
            Self::Advisory(why)
            | Self::Ignored(why)
            | Self::LeftOut(why)
            | Self::Unreadable(why) => why.clone(),
            Self::Unaccepted => "it is a proposal with no status".to_owned(),
            Self::Prose { .. } => {
                "it is general documentation, which `config sources` does not name".to_owned()
            }
            Self::Index => "it is an index".to_owned(),
            Self::PutAway(folder) => format!("it is in a folder named {folder}"),
            Self::Crowded(folder) => {
                format!("{folder}/ has over {} documents", limits::PROSE_FILES)
            }
        }
    }

    pub fn silences(&self) -> bool {
        !matches!(self, Self::Advisory(_) | Self::Unaccepted | Self::Prose { .. })
    }
}

impl Artifact {
    pub fn is_ignored(&self) -> bool {
        self.caveat.as_ref().is_some_and(Caveat::silences)
    }

    /// By its own status or its folder. A later record may end one too.
    pub fn is_dead_record(&self) -> bool {
        let is_put_away = matches!(self.caveat, Some(Caveat::PutAway(_)));
        self.genre.is_record()
            && (is_put_away || !self.is_ignored() && self.status.meaning.is_dead())
    }

    /// The globs that it is limited to, in a tree that has the paths for which `exists` holds.
    pub fn scope_in(&self, exists: impl Fn(&str) -> bool) -> Vec<String> {
        // What the oracle wrote there is surely a path, and its loss must not widen the record.
        named_paths::scope(&self.named_paths, &self.scope, |path| {
            self.stored_as.is_some() || exists(path)
        })
    }

    /// By the numbers or the dates in the names of two records that are side by side.
    pub fn precedes(&self, other: &Self) -> bool {
        let order = |one: &Self| {
            let identity = one.identity.as_ref()?;
            let dated = identity.names.first().filter(|name| name.starts_with(char::is_numeric));
            (identity.number.is_some() || dated.is_some())
                .then(|| (identity.number, dated.cloned()))
        };
        self.siblings == other.siblings && order(self).zip(order(other)).is_some_and(|(a, b)| a < b)
    }

    /// Whether what it is goes for the files beside it too.
    pub fn speaks_for_folder(&self, path: &str) -> bool {
        let folder = path.rsplit('/').nth(1).unwrap_or_default();
        self.genre.is_record() || Name::parse(stem_of(path)).is_numbered() || is_telling(folder)
    }

    /// Of two records in one folder with one number: whether they are versions of the same, and
    /// not translations or two that took the same number.
    pub fn is_revision_of(&self, path: &str, other: &Self, other_path: &str) -> bool {
        let names = [path, other_path].map(|path| Name::parse(stem_of(path)));
        let titles = [self, other].map(|one| Name::parse(one.title.as_deref().unwrap_or_default()));
        let [name, other_name] = names.each_ref().map(Name::unrevised);
        let [title, other_title] = titles.each_ref().map(Name::unrevised);
        let has_same_title = !title.0.is_empty() && title.0 == other_title.0;
        !names.iter().any(Name::is_translation)
            && (has_same_title || ((name.1 || other_name.1) && name.0 == other_name.0))
    }
}

/// Whether a name suggests that decisions are kept under it.
pub fn is_telling(name: &str) -> bool {
    const NAMES: &str = "decision decisions design designs architecture standards policy policies \
        principles guidelines conventions rules spec specs specifications requirements";
    name_words(name).iter().any(|word| is_among(word, NAMES))
}
