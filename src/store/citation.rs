//! The forms in which a source is cited.

use std::fmt;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

/// A source's name, as it is printed and typed.
#[derive(
    Debug, Clone, Default, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize, JsonSchema,
)]
#[serde(transparent)]
#[schemars(inline, description = "")]
pub struct Citation(String);

/// What a citation names.
pub enum Cited<'c> {
    /// `[[slug]]`, `queue q-slug` or a bare name, in the store that the marker names.
    Decision { name: &'c str, marker: Marker },
    /// `adr/…`, `verified/…`, `epic/…`, `research/…`, `doc/…`, or a file's path. A document in a base ends
    /// with that base's marker.
    Document(&'c str),
    /// The intent of this run.
    Intent(&'c str),
}

/// Which store a decision is in.
#[derive(Debug, Clone, PartialEq, Eq)]
pub enum Marker {
    Personal,
    Own,
    /// Holds the root of the enclosing repository. Empty means the nearest store that has the cited name.
    Inherited(String),
    /// Holds the base's name. Empty means the only base, or the first base that has the cited source.
    Base(String),
}

impl Citation {
    /// Keeps the text exactly as written in a record, because a version's id depends on every character.
    pub fn verbatim(text: String) -> Self {
        Self(text)
    }

    pub fn page(name: &str) -> Self {
        Self(format!("[[{name}]]"))
    }

    pub fn queued(name: &str) -> Self {
        Self(format!("queue q-{name}"))
    }

    /// `name` is the stem of the ADR's file, or its path if several ADRs share a stem.
    pub fn adr(name: &str) -> Self {
        Self(format!("adr/{name}"))
    }

    pub fn document(path: &str) -> Self {
        Self(format!("doc/{path}"))
    }

    pub fn intent(run: &str) -> Self {
        Self(format!("intent/{run}"))
    }

    #[must_use]
    pub fn in_store(&self, marker: &Marker) -> Self {
        Self(format!("{self}{marker}"))
    }

    pub fn adr_name(&self) -> Option<&str> {
        self.0.strip_prefix("adr/")
    }

    pub fn document_path(&self) -> Option<&str> {
        self.0.strip_prefix("doc/")
    }

    /// The store of a decision, or the base of a document.
    pub fn marker(&self) -> Option<Marker> {
        match self.target() {
            Cited::Decision { marker, .. } => Some(marker),
            Cited::Document(_) => self.in_base().map(|(_, marker)| marker),
            Cited::Intent(_) => None,
        }
    }

    /// Splits a citation of a base's source into the citation used inside that base and the base's marker.
    pub fn in_base(&self) -> Option<(Self, Marker)> {
        let (name, marker) = self.0.strip_suffix(')')?.rsplit_once(" (")?;
        let base =
            marker.strip_prefix("base").filter(|rest| rest.is_empty() || rest.starts_with(' '))?;
        Some((Self(name.to_owned()), Marker::Base(base.trim().to_owned())))
    }

    /// Converts a citation found in a base's decision to the form that this repository would use.
    #[must_use]
    pub fn written_in(&self, base: &Marker) -> Self {
        if self.marker().is_none_or(|marker| marker == Marker::Own) {
            self.in_store(base)
        } else {
            self.clone()
        }
    }

    pub fn target(&self) -> Cited<'_> {
        let text = &*self.0;
        let marked = text.strip_suffix(')').and_then(|text| text.split_once(" ("));
        let (name, marker) = match marked {
            Some((name, "personal")) => (name, Marker::Personal),
            Some((name, _)) if let Some((own, base)) = self.in_base() => match own.target() {
                Cited::Decision { .. } => (name, base),
                _ => return Cited::Document(text),
            },
            Some((name, marker)) if marker.starts_with("inherited") => {
                (name, Marker::Inherited(marker["inherited".len()..].trim().to_owned()))
            }
            _ if text.contains('/')
                || (text.contains('.') && !text.starts_with("[[") && !text.ends_with('.')) =>
            {
                return text.strip_prefix("intent/").map_or(Cited::Document(text), Cited::Intent);
            }
            _ => (text, Marker::Own),
        };
        Cited::Decision { name, marker }
    }

    /// The citation without the path of an inherited store, which is valid only on this machine.
    #[must_use]
    pub fn portable(&self) -> Self {
        match self.target() {
            Cited::Decision { name, marker: Marker::Inherited(_) } => {
                Self(name.to_owned()).in_store(&Marker::Inherited(String::new()))
            }
            _ => self.clone(),
        }
    }
}

impl From<&str> for Citation {
    fn from(typed: &str) -> Self {
        Self(typed.trim().trim_matches('`').to_owned())
    }
}

impl std::ops::Deref for Citation {
    type Target = str;

    fn deref(&self) -> &str {
        &self.0
    }
}

impl AsRef<str> for Citation {
    fn as_ref(&self) -> &str {
        &self.0
    }
}

impl fmt::Display for Citation {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(&self.0)
    }
}

impl Marker {
    /// The marker's text, such as `personal`. Empty for the repository's own store.
    pub fn name(&self) -> String {
        match self {
            Self::Personal => "personal".to_owned(),
            Self::Own => String::new(),
            Self::Inherited(root) => format!("inherited {root}").trim_end().to_owned(),
            Self::Base(name) => format!("base {name}").trim_end().to_owned(),
        }
    }

    pub fn is_base(&self) -> bool {
        matches!(self, Self::Base(_))
    }

    /// Whether a citation with this marker may refer to the store whose marker is `other`.
    pub fn may_mean(&self, other: &Self) -> bool {
        match (self, other) {
            (Self::Inherited(root), Self::Inherited(_)) if root.is_empty() => true,
            (Self::Base(one), Self::Base(_)) if one.is_empty() => true,
            _ => self == other,
        }
    }
}

impl fmt::Display for Marker {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        if *self == Self::Own { Ok(()) } else { write!(f, " ({})", self.name()) }
    }
}
