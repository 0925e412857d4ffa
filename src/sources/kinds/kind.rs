//! The input to a kind's recogniser, and its result.

use crate::sources::artifact::{Caveat, Genre};
use crate::sources::context::{Code, FileContext};
use crate::sources::formats::{DocumentFormat, Tree};
use crate::sources::place::Place;
use crate::sources::scope;
use crate::sources::status::Meaning;
use crate::sources::words::is_among;
use crate::store::Citation;

/// A file, as it is given to each kind's recogniser.
pub struct CandidateFile<'a> {
    pub place: Place<'a>,
    pub context: &'a FileContext,
    /// Empty in the first pass, which decides whether the file is worth reading.
    pub text: &'a str,
    pub tree: &'a Tree,
    /// The status that the file would have if it were a record.
    pub declared: Meaning,
}

/// The kind of source that a file was recognised as.
#[derive(Debug, Clone)]
pub struct SourceKind {
    /// The kind's name, for display.
    pub name: &'static str,
    pub citation: Citation,
    pub genre: Genre,
    pub status_in: StatusIn,
    /// The depth of the folder that holds the file's whole series.
    pub collection: Option<usize>,
    /// The globs that limit where the file applies.
    pub scope: Vec<String>,
    /// The depth of the package folder that the series belongs to.
    pub package: usize,
    /// How many folders deep a guide is. The deeper of two guides takes precedence.
    pub depth: usize,
    pub caveat: Option<Caveat>,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum StatusIn {
    /// Only in front matter, because the body is instructions, which may mention statuses.
    FrontMatter,
    Header,
    /// Anywhere that a record may declare its status.
    Record,
    /// Each entry has its own status.
    Entries,
}

impl SourceKind {
    pub fn new(
        name: &'static str,
        genre: Genre,
        status_in: StatusIn,
        file: &CandidateFile,
    ) -> Self {
        Self {
            name,
            citation: Citation::document(file.place.path),
            genre,
            status_in,
            collection: None,
            scope: Vec::new(),
            package: 0,
            depth: 0,
            caveat: None,
        }
    }

    /// Limits the scope to the folder made of the file's first `depth` folders.
    pub fn within(self, file: &CandidateFile, depth: usize) -> Self {
        Self { scope: scope::of_folder(file.place.folder(depth)), depth, ..self }
    }

    /// Marks the file as part of a series whose folder is `depth` deep. A series inside a package applies
    /// only to that package.
    pub fn in_series(self, file: &CandidateFile, depth: usize, is_named: bool) -> Self {
        let package = file.package_depth(depth - usize::from(is_named));
        let scope = scope::of_folder(file.place.folder(package));
        Self { collection: Some(depth), package, scope, ..self }
    }
}

impl CandidateFile<'_> {
    /// How many of the file's first `limit` folders make up the path of its package.
    pub fn package_depth(&self, limit: usize) -> usize {
        let Self { place, context, .. } = self;
        let depth = place.code_depth().min(limit);
        let has_manifest =
            |depth: &usize| context.packages.iter().any(|p| p == place.folder(*depth));
        let has_own_docs =
            place.folders.get(depth).is_some_and(|f| is_among(&f.to_lowercase(), "doc docs"));
        let is_top = depth == 1 && is_among(place.folders[0], "src source apps packages");
        let is_series_folder = || {
            place.name().is_numbered()
                && depth + usize::from(place.has_own_folder()) == place.folders.len()
        };
        match (1..=depth).rev().find(|depth| has_manifest(depth) || place.is_package(depth - 1)) {
            _ if is_top => 0,
            _ if has_own_docs => depth,
            Some(package) => package,
            // A folder that directly holds numbered records is a series, even with some sample code.
            None if context.code == Code::Little && is_series_folder() => 0,
            None if context.code == Code::None => 0,
            None => depth,
        }
    }

    pub fn is_document(&self) -> bool {
        DocumentFormat::of(self.place.file).is_some()
    }

    /// Whether the file is a document, a `.txt` file, or named by the configuration.
    pub fn is_text(&self) -> bool {
        self.is_document()
            || self.place.file.to_lowercase().ends_with(".txt")
            || !self.context.named_by.is_empty()
    }
}
