//! All that a file's reading depends on, besides its own path and text.

use serde::{Deserialize, Serialize};

use super::taught::Taught;
use crate::base::git::Oid;

#[derive(Debug, Clone, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct FileContext {
    /// The configured globs that match it.
    pub named_by: Vec<String>,
    pub taught: Option<Taught>,
    /// The paths at which symbolic links show it.
    pub linked_as: Vec<String>,
    pub imported_by: Vec<String>,
    /// The folder above it that an `.adr-dir` names.
    pub adr_folder: Option<String>,
    pub sidecar: Option<(String, Oid)>,
    /// The folders above it that have a manifest, the nearest first.
    pub packages: Vec<String>,
    /// In its top-level folder.
    pub code: Code,
    pub is_overridden: bool,
    /// The document that it repeats in another language.
    pub translation_of: Option<String>,
    /// Whether it is among so many documents that they are a product, and not documentation.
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
