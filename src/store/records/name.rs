//! Ids, which identify a record uniquely, and slugs, which are readable names that may collide.

use std::fmt;

use serde::{Deserialize, Serialize};
use sha2::{Digest, Sha256};

use crate::base::{Error, Result, input};

const SLUG_LENGTH: usize = 64;

/// Ten characters of Crockford's base 32, derived from what they identify.
#[derive(
    Debug, Clone, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize, schemars::JsonSchema,
)]
pub struct Id(String);

impl Id {
    pub fn derive(parts: impl IntoIterator<Item = impl AsRef<str>>) -> Self {
        const DIGITS: &[u8; 32] = b"0123456789abcdefghjkmnpqrstvwxyz";
        let mut hasher = Sha256::new();
        for part in parts {
            hasher.update(format!("{}:{}", part.as_ref().len(), part.as_ref()));
        }
        let digest = hasher.finalize();
        Self(digest[..10].iter().map(|byte| char::from(DIGITS[usize::from(byte % 32)])).collect())
    }

    /// The id of a page of free prose. A higher `round` is used only if the ids of earlier rounds are taken.
    pub fn of_page(name: &Slug, round: u64) -> Self {
        Self::derive(["page", name.as_str(), &round.to_string()])
    }

    pub fn parse(text: &str) -> Option<Self> {
        let fits =
            (4..=32).contains(&text.len()) && text.chars().all(|c| c.is_ascii_alphanumeric());
        fits.then(|| Self(text.to_ascii_lowercase()))
    }

    pub fn as_str(&self) -> &str {
        &self.0
    }
}

/// Lower-case ASCII words joined by hyphens: a safe file name on every system.
#[derive(Debug, Clone, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub struct Slug(String);

impl Slug {
    /// Makes a slug from a name that a caller chose. `what` describes the name in error messages.
    pub fn typed(what: &str, raw: &str) -> Result<Self> {
        let raw = input::line(what, raw)?;
        Self::from_text(&raw).ok_or_else(|| {
            Error::usage(format!("the {what} {raw:?} has no letter or digit"))
                .hint("write it like log-format")
        })
    }

    /// Transliterates any script. `None` if the text has no letter or digit.
    pub fn from_text(text: &str) -> Option<Self> {
        let ascii = deunicode::deunicode_with_tofu(text, " ").to_ascii_lowercase();
        let mut slug = String::new();
        for word in ascii.split(|c: char| !c.is_ascii_alphanumeric()).filter(|w| !w.is_empty()) {
            if slug.is_empty() {
                slug.extend(word.chars().take(SLUG_LENGTH));
            } else if slug.len() + word.len() < SLUG_LENGTH {
                slug = format!("{slug}-{word}");
            } else {
                break;
            }
        }
        if is_windows_device(&slug) {
            slug.push_str("-1");
        }
        (!slug.is_empty()).then_some(Self(slug))
    }

    /// This slug, then `<slug>-2`, `<slug>-3` and so on.
    pub fn alternatives(&self) -> impl Iterator<Item = Self> {
        let stem = self.0[..self.0.len().min(SLUG_LENGTH - 8)].trim_end_matches('-');
        std::iter::once(self.clone()).chain((2..).map(move |n| Self(format!("{stem}-{n}"))))
    }

    pub fn as_str(&self) -> &str {
        &self.0
    }
}

impl From<&Id> for Slug {
    fn from(id: &Id) -> Self {
        Self(id.0.clone())
    }
}

fn is_windows_device(name: &str) -> bool {
    matches!(name, "con" | "prn" | "aux" | "nul")
        || matches!(name.as_bytes(), [b'c', b'o', b'm', n] | [b'l', b'p', b't', n] if n.is_ascii_digit())
}

impl fmt::Display for Id {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.0)
    }
}

impl fmt::Display for Slug {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.0)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn slugs_are_safe_file_names() {
        let slug = |text: &str| Slug::from_text(text).map(|slug| slug.0);
        assert_eq!(slug("../Größe: A|B?").as_deref(), Some("grosse-a-b"));
        assert_eq!(slug("Какая база?").as_deref(), Some("kakaia-baza"));
        assert_eq!(slug("CON").as_deref(), Some("con-1"));
        assert_eq!(slug("lpt9").as_deref(), Some("lpt9-1"));
        assert_eq!(slug(&"x".repeat(500)).map(|slug| slug.len()), Some(SLUG_LENGTH));
        assert_eq!(slug("???"), None);
    }

    #[test]
    fn parts_of_an_id_do_not_run_together() {
        assert_ne!(Id::derive(["ab", "c"]), Id::derive(["a", "bc"]));
    }
}
