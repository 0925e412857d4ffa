//! The sentence by which a record says which stored decision it was written from.

use std::sync::LazyLock;

use regex_lite::Regex;
use serde::{Deserialize, Serialize};

use crate::store::records::Id;

#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct StoredAs {
    pub name: String,
    pub decision: Id,
    /// The version that it takes the place of. `None` if it is only a copy, since it lacks some of the terms.
    pub version: Option<Id>,
}

impl StoredAs {
    /// It has no markup, and so is the same in each format.
    pub fn sentence(&self) -> String {
        let version = self.version.as_ref().map_or("copy", Id::as_str);
        format!(
            "It was first recorded with git-oracle as {} ({}/{version}).",
            self.name, self.decision
        )
    }

    /// A formatter may have wrapped the line.
    pub fn named_in(text: &str) -> Option<Self> {
        static SENTENCE: LazyLock<Option<Regex>> =
            LazyLock::new(|| Regex::new(r"^git-oracle\s+as\s+(\S+)\s+\((\w+)/(\w+)\)").ok());
        let found = text
            .match_indices("git-oracle")
            .find_map(|(at, _)| SENTENCE.as_ref()?.captures(&text[at..]))?;
        Some(Self {
            name: found[1].to_owned(),
            decision: Id::parse(&found[2])?,
            version: Id::parse(&found[3]),
        })
    }
}
