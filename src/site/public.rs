//! Text that is safe to publish. A page's fields have this type, so no field can skip the screening.

use std::sync::LazyLock;

use regex::{Captures, Regex};
use serde::Serialize;

use crate::base::text::{self, secrets};

const HIDDEN_ADDRESS: &str = "[address hidden]";

/// Text with e-mail addresses and recognisable credentials hidden.
#[derive(Debug, Clone, Default, PartialEq, Eq, PartialOrd, Ord, Serialize)]
pub struct Public(String);

impl Public {
    pub fn new(text: &str) -> Self {
        static ADDRESS: LazyLock<Regex> = LazyLock::new(|| {
            Regex::new(r"[\w.+%'-]+(?:@|%40)(?:[\w-]+\.)+(\p{L}{2,})\b(:\w)?")
                .expect("the pattern is valid")
        });
        let masked = secrets::mask(text);
        if !masked.contains(['@', '%']) {
            return Self(masked);
        }
        let hidden = |found: &Captures| {
            let is_file = ["png", "jpg", "jpeg", "svg", "gif", "webp"].contains(&&found[1]);
            match (found[0].starts_with("git@") || is_file, found.get(2)) {
                (true, _) => found[0].to_owned(),
                (false, rest) => {
                    format!("{HIDDEN_ADDRESS}{}", rest.map_or("", |rest| rest.as_str()))
                }
            }
        };
        Self(ADDRESS.replace_all(&masked, hidden).into_owned())
    }

    /// Screens the text before shortening it, because screening would not recognise half an address.
    pub fn abridged(text: &str, width: usize) -> Self {
        Self(text::abridge(&Self::new(text), width))
    }

    /// The name in `Name <address>`. `None` if there is only an address.
    pub fn person(who: &str) -> Option<Self> {
        let name =
            Self::new(who.split('<').next().unwrap_or_default()).0.replace(HIDDEN_ADDRESS, "");
        let name = name.replace("()", "");
        name.contains(char::is_alphanumeric).then(|| Self(name.trim().to_owned()))
    }

    /// Returns `None` unless the URL is http(s) and contains nothing that must be hidden.
    pub fn url(url: &str) -> Option<Self> {
        let rest = url.strip_prefix("https://").or(url.strip_prefix("http://"))?;
        let has_user = rest.split(['/', '?', '#']).next()?.contains('@');
        Some(Self::new(url))
            .filter(|shown| shown.0 == url && !has_user && !url.contains(char::is_whitespace))
    }

    pub fn all(texts: impl IntoIterator<Item = impl AsRef<str>>) -> Vec<Self> {
        texts.into_iter().map(|text| Self::new(text.as_ref())).collect()
    }
}

impl std::ops::Deref for Public {
    type Target = str;

    fn deref(&self) -> &str {
        &self.0
    }
}

#[test]
fn addresses_are_hidden_and_what_only_looks_like_one_is_not() {
    assert_eq!(&*Public::new("Ask a.b+c@mail.example.invalid."), "Ask [address hidden].");
    for text in ["git@example.invalid:a/b.git", "logo@2x.png", "react@18.2.0", "@acme/web-team"] {
        assert_eq!(&*Public::new(text), text);
    }
    assert_eq!(
        [Public::person("A B <a@b.invalid>"), Public::person("a@b.invalid")],
        [Some(Public::new("A B")), None]
    );
    assert_eq!(Public::url("https://me:pass@example.invalid/"), None);
}
