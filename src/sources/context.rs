//! Everything that affects how a file is read, besides its own path and text.

use serde::{Deserialize, Serialize};

use super::taught::Taught;
use crate::base::git::Oid;

#[derive(Debug, Clone, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct FileContext {
    /// The configured globs that match the file.
    pub named_by: Vec<String>,
    pub taught: Option<Taught>,
    /// The paths at which the file also appears through symbolic links.
    pub linked_as: Vec<String>,
    pub imported_by: Vec<String>,
    /// The folder above the file that an `.adr-dir` names.
    pub adr_folder: Option<String>,
    pub sidecar: Option<(String, Oid)>,
    /// The folders above the file that have a package manifest, nearest first.
    pub packages: Vec<String>,
    /// How much code the file's top-level folder holds.
    pub code: Code,
    pub is_overridden: bool,
    /// The original document, if this file is a translation.
    pub translation_of: Option<String>,
    /// Whether the file is among so many documents that they are the product, not its documentation.
    pub is_crowded: bool,
}

/// How much code a folder holds.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize)]
pub enum Code {
    #[default]
    None,
    /// No more than the samples that go with some records.
    Little,
    Much,
}

impl Code {
    pub fn of(files: usize) -> Self {
        match files {
            0 => Self::None,
            1..=50 => Self::Little,
            _ => Self::Much,
        }
    }
}

impl FileContext {
    pub fn is_confirmed(&self) -> bool {
        self.taught.as_ref().is_some_and(|taught| taught.confirmed.is_some())
    }
}
