//! `config.toml`: the settings that a team shares.
//!
//! The file comes with the clone, so no setting may name a program or grant a permission. A base named in the
//! file is not read until the user accepts it.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use toml_edit::{Array, DocumentMut, value};

pub const PATH: &str = "config.toml";

/// The version of a commit's stored format, which determines how hand edits in that commit are read.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub struct Format(pub i64);

impl Format {
    /// A store is upgraded to this format when this build first writes a question or decision to it.
    pub const NEWEST: Self = Self(3);

    /// The format named in a config.toml, even if the file has other errors. A code branch may have its own
    /// config.toml, which names no format.
    pub fn named_in(text: &str) -> Option<Self> {
        let lines = text.lines().take_while(|line| !line.starts_with('['));
        let (_, value) = lines
            .filter_map(|line| line.split_once('='))
            .find(|(key, _)| key.trim() == "format")?;
        value.trim_start().split(|c: char| !c.is_ascii_digit()).next()?.parse().ok().map(Self)
    }

    /// Formats 1 and 2 guessed the meaning of a typed reply from lists of words.
    pub(super) fn guesses(self) -> bool {
        self < Self(3)
    }
}

#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
pub struct Settings {
    pub format: i64,
    /// Whether answers bind only once they are merged upstream.
    pub review: bool,
    /// Globs of additional documents to read.
    pub sources: Vec<String>,
    /// The team's own status words that mark a document as in force.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub accepted_statuses: Vec<String>,
    /// The team's own status words that mark a document as not in force.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub dead_statuses: Vec<String>,
    /// The URLs of other repositories whose decisions also apply to this repository.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub bases: Vec<String>,
}

impl Default for Settings {
    fn default() -> Self {
        Self {
            format: Format::NEWEST.0,
            review: false,
            sources: Vec::new(),
            accepted_statuses: Vec::new(),
            dead_statuses: Vec::new(),
            bases: Vec::new(),
        }
    }
}

/// The settings that are lists.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum List {
    Sources,
    AcceptedStatuses,
    DeadStatuses,
    Bases,
}

impl List {
    const ALL: [Self; 4] = [Self::Sources, Self::AcceptedStatuses, Self::DeadStatuses, Self::Bases];

    pub fn key(self) -> &'static str {
        match self {
            Self::Sources => "sources",
            Self::AcceptedStatuses => "accepted_statuses",
            Self::DeadStatuses => "dead_statuses",
            Self::Bases => "bases",
        }
    }
}

impl Settings {
    pub fn list(&self, list: List) -> &Vec<String> {
        match list {
            List::Sources => &self.sources,
            List::AcceptedStatuses => &self.accepted_statuses,
            List::DeadStatuses => &self.dead_statuses,
            List::Bases => &self.bases,
        }
    }

    pub fn list_mut(&mut self, list: List) -> &mut Vec<String> {
        match list {
            List::Sources => &mut self.sources,
            List::AcceptedStatuses => &mut self.accepted_statuses,
            List::DeadStatuses => &mut self.dead_statuses,
            List::Bases => &mut self.bases,
        }
    }

    /// For a newer format, only the format number is read, because the other keys may have new meanings.
    pub fn parse(text: &str) -> Result<Self, String> {
        let document = document(text)?;
        let format = document.get("format").and_then(|item| item.as_integer());
        let mut settings = Self {
            format: format.filter(|&n| n >= 1).ok_or("`format` is missing or not a number")?,
            ..Self::default()
        };
        if Format(settings.format) > Format::NEWEST {
            return Ok(settings);
        }
        if let Some(item) = document.get("review") {
            settings.review = item.as_bool().ok_or("`review` is not true or false")?;
        }
        for list in List::ALL {
            let Some(item) = document.get(list.key()) else { continue };
            let items = item.as_array().and_then(|array| {
                array.iter().map(|item| item.as_str().map(str::to_owned)).collect()
            });
            *settings.list_mut(list) =
                items.ok_or_else(|| format!("`{}` is not a list of strings", list.key()))?;
        }
        Ok(settings)
    }

    /// Applies the difference between `before` and `after` to these settings.
    #[must_use]
    pub fn with_changes(mut self, before: &Self, after: &Self) -> Self {
        self.format = self.format.max(after.format);
        if before.review != after.review {
            self.review = after.review;
        }
        for list in List::ALL {
            let items = self.list_mut(list);
            let before = before.list(list);
            let after = after.list(list);
            items.retain(|item| after.contains(item) || !before.contains(item));
            items.extend(after.iter().filter(|item| !before.contains(item)).cloned());
            items.sort();
            items.dedup();
        }
        self
    }

    /// Writes these settings into the file's `previous` text, keeping comments and unknown keys.
    pub fn render(&self, previous: &str) -> String {
        let mut document = document(previous).unwrap_or_default();
        let before = Self::parse(previous).ok();
        if before.as_ref().is_none_or(|before| before.format != self.format) {
            document["format"] = value(self.format);
        }
        if before.as_ref().is_none_or(|before| before.review != self.review) {
            document["review"] = value(self.review);
        }
        for list in List::ALL {
            let is_new = |before: &Self| before.list(list) != self.list(list);
            if before.as_ref().map_or(list == List::Sources || !self.list(list).is_empty(), is_new)
            {
                document[list.key()] = value(self.list(list).iter().collect::<Array>());
            }
        }
        document.to_string()
    }
}

/// Whether the file turns review on. A mistake elsewhere in the file must not turn review off.
pub fn asks_for_review(text: &str) -> bool {
    let says_so =
        |line: &str| line.strip_prefix("review").is_some_and(|rest| !rest.contains("false"));
    Settings::parse(text)
        .map_or_else(|_| text.lines().map(str::trim).any(says_so), |settings| settings.review)
}

fn document(text: &str) -> Result<DocumentMut, String> {
    text.parse().map_err(|error: toml_edit::TomlError| {
        let before = error.span().and_then(|span| text.get(..span.start)).unwrap_or_default();
        format!("line {}: {}", before.matches('\n').count() + 1, error.message().trim())
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_change_keeps_comments_and_unknown_keys() {
        let before = "# ours\nformat = 3\nreview = false\ncolour = 'red'\n";
        let settings = Settings { review: true, ..Settings::default() };
        assert_eq!(settings.render(before), before.replace("false", "true"));
    }

    #[test]
    fn a_newer_format_is_recognised_whatever_else_changed() {
        assert_eq!(Settings::parse("format = 9\nreview = 'strict'").map(|s| s.format), Ok(9));
    }
}
