//! The sentence by which a record says which stored decision it was written from.

use std::sync::LazyLock;

use regex_lite::Regex;
use serde::{Deserialize, Serialize};

use crate::store::Citation;
use crate::store::records::Id;

#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct StoredAs {
    pub name: String,
    pub decision: Id,
    pub version: Id,
    /// Whether the record lacks some of the version's terms, and so does not replace the version.
    pub is_copy: bool,
}

impl StoredAs {
    /// The sentence has no markup, so it is the same in every format.
    pub fn sentence(&self) -> String {
        let Self { name, decision, version, is_copy } = self;
        let mark = if *is_copy { "/copy" } else { "" };
        format!("It was first recorded with git-oracle as {name} ({decision}/{version}{mark}).")
    }

    /// The sentence for a source that the decision overrules.
    pub fn exception_to(other: &Citation) -> String {
        format!("This is an exception to {other}.")
    }

    pub fn takes_the_place_of(&self, version: &Id) -> bool {
        !self.is_copy && self.version == *version
    }

    /// Finds the sentence in `text`, even if a formatter has wrapped the line.
    pub fn named_in(text: &str) -> Option<Self> {
        static SENTENCE: LazyLock<Option<Regex>> = LazyLock::new(|| {
            Regex::new(r"^git-oracle\s+as\s+(\S+)\s+\((\w+)/(\w+)(/copy)?\)").ok()
        });
        let found = text
            .match_indices("git-oracle")
            .find_map(|(at, _)| SENTENCE.as_ref()?.captures(&text[at..]))?;
        Some(Self {
            name: found[1].to_owned(),
            decision: Id::parse(&found[2])?,
            version: Id::parse(&found[3])?,
            is_copy: found.get(4).is_some(),
        })
    }
}
