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

/// The sort of text that a document is, which determines how its sections are interpreted.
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
    /// The name of the document's kind, for display.
    pub kind: String,
    pub citation: Citation,
    pub genre: Genre,
    pub title: Option<String>,
    pub date: Option<String>,
    pub status: Status,
    pub caveat: Option<Caveat>,
    /// Whether a person has confirmed that the document is binding.
    pub is_confirmed: bool,
    /// The globs that limit where the document applies, unless `named_paths` takes precedence.
    pub scope: Vec<String>,
    pub named_paths: Vec<NamedPath>,
    pub rules: Vec<DocumentRule>,
    /// How many folders deep a guide is. The deeper of two guides takes precedence.
    pub depth: usize,
    /// The folder under which the document is counted.
    pub folder: String,
    /// For a log entry, its byte range in the log.
    pub entry: Option<Range<usize>>,
    /// The byte ranges of sections and rows that have their own dead status.
    pub ended: Vec<Range<usize>>,
    /// The folder or log of the sibling records. If they declare a status, this record should too.
    pub siblings: Option<String>,
    /// Only records have `identity` and `references`.
    pub identity: Option<RecordName>,
    pub references: Vec<Reference>,
    /// The stored decision that the document was written from.
    pub stored_as: Option<StoredAs>,
}

/// What keeps a document from binding, whatever its status.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub enum Caveat {
    Advisory(String),
    /// A proposal with no sign that anyone accepted it.
    Unaccepted,
    /// A document of no recognised kind.
    Prose {
        is_likely_source: bool,
    },
    Ignored(String),
    /// A mere list of records. The records themselves are the sources.
    Index,
    /// The document is in a folder for records that are not in force.
    PutAway(String),
    /// Ignored unless the configuration names its folder.
    LeftOut(String),
    /// The named folder has too many documents to read by default.
    Crowded(String),
    Unreadable(String),
}

pub struct Document {
    pub artifact: Artifact,
    pub passages: Vec<Passage>,
}

impl Genre {
    /// Whether documents of this genre form a series, in which a later record may replace an earlier one.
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

    /// Whether the record's own status or folder makes it dead. Supersession by a later record is not checked
    /// here.
    pub fn is_dead_record(&self) -> bool {
        let is_put_away = matches!(self.caveat, Some(Caveat::PutAway(_)));
        self.genre.is_record()
            && (is_put_away || !self.is_ignored() && self.status.meaning.is_dead())
    }

    /// The globs that limit where the document applies. `exists` tells whether the tree has a path.
    pub fn scope_in(&self, exists: impl Fn(&str) -> bool) -> Vec<String> {
        // Paths that the oracle wrote are certainly paths, so deleting one must not widen the scope.
        named_paths::scope(&self.named_paths, &self.scope, |path| {
            self.stored_as.is_some() || exists(path)
        })
    }

    /// Whether this record comes before its sibling `other`, by the numbers or dates in their names.
    pub fn precedes(&self, other: &Self) -> bool {
        let order = |one: &Self| {
            let identity = one.identity.as_ref()?;
            let dated = identity.names.first().filter(|name| name.starts_with(char::is_numeric));
            (identity.number.is_some() || dated.is_some())
                .then(|| (identity.number, dated.cloned()))
        };
        self.siblings == other.siblings && order(self).zip(order(other)).is_some_and(|(a, b)| a < b)
    }

    /// Whether this document's kind suggests that the other files in its folder are of that kind too.
    pub fn speaks_for_folder(&self, path: &str) -> bool {
        let folder = path.rsplit('/').nth(1).unwrap_or_default();
        self.genre.is_record() || Name::parse(stem_of(path)).is_numbered() || is_telling(folder)
    }

    /// Whether two records with the same folder and number are revisions of one record, rather than
    /// translations or unrelated records.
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
