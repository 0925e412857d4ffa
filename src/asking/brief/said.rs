//! Keys that record which items an agent has been told about, so that later changes can be detected.

use crate::base::{Result, text};
use crate::knowledge::{Contents, Item, ItemKind};
use crate::store::records::Id;

/// The parts of a key made by [`said_as`].
pub struct Said<'k> {
    fingerprint: &'k str,
    source: &'k str,
    pub citation: &'k str,
    /// The title of an entry in a decision log. All entries of a log share one citation.
    pub entry: Option<&'k str>,
}

/// What has happened to an item since the agent was told about it.
pub enum ItemChange {
    InForce(Box<Item>),
    Ended,
    /// The document is no longer at its path, or the log no longer has an entry with this title.
    Gone,
}

/// The key that records an item as told to an agent. The key changes when the item does.
pub fn said_as(item: &Item) -> String {
    let source = item.decision.as_ref().map_or(&*item.path, Id::as_str);
    let entry = if item.is_entry() { &*item.title } else { "" };
    [&item.fingerprint(), source, &item.citation, entry].map(text::one_line).join("\t")
}

impl<'k> Said<'k> {
    pub fn parse(key: &'k str) -> Option<Self> {
        let (fingerprint, rest) = key.split_once('\t')?;
        let (source, rest) = rest.split_once('\t')?;
        let (citation, entry) = rest.split_once('\t')?;
        Some(Self { fingerprint, source, citation, entry: (!entry.is_empty()).then_some(entry) })
    }

    /// Looks up the item's current state by id or path. Its citation is unreliable: that changes when a
    /// decision becomes a page, or when another record takes the same file name.
    pub fn fate(&self, contents: &Contents) -> Result<ItemChange> {
        let mut all = contents.of_source(self.source)?;
        let is_whole_file = all.len() == 1;
        all.retain(|item| self.has_title_of(item));
        let is_gone = all.is_empty() && self.source.contains(['/', '.']);
        let is_it = |item: &Item| {
            let has_citation = item.kind == ItemKind::Decision || *item.citation == *self.citation;
            item.is_in_force() && (is_whole_file || has_citation)
        };
        Ok(match all.into_iter().find(is_it) {
            Some(item) => ItemChange::InForce(Box::new(item)),
            None if is_gone => ItemChange::Gone,
            None => ItemChange::Ended,
        })
    }

    pub fn has_title_of(&self, item: &Item) -> bool {
        self.entry.is_none_or(|title| title == text::one_line(&item.title))
    }

    pub fn reads_as(&self, item: &Item) -> bool {
        item.fingerprint() == self.fingerprint
    }
}
