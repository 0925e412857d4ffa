//! The keys by which an item is known to have been said.

use crate::base::{Result, text};
use crate::knowledge::{Contents, Item, ItemKind};
use crate::store::records::Id;

/// What a key was made from.
pub struct Said<'k> {
    /// Of the line that was said.
    hash: &'k str,
    source: &'k str,
    pub citation: &'k str,
    /// The title of an entry in a log, where all entries have one citation.
    pub entry: Option<&'k str>,
}

/// It changes when the item does.
pub fn said_as(item: &Item) -> String {
    let source = item.decision.as_ref().map_or(&*item.path, Id::as_str);
    let entry = if item.is_entry() { &*item.title } else { "" };
    [Id::derive([item.line()]).as_str(), source, &item.citation, entry]
        .map(text::one_line)
        .join("\t")
}

impl<'k> Said<'k> {
    pub fn parse(key: &'k str) -> Option<Self> {
        let (hash, rest) = key.split_once('\t')?;
        let (source, rest) = rest.split_once('\t')?;
        let (citation, entry) = rest.split_once('\t')?;
        Some(Self { hash, source, citation, entry: (!entry.is_empty()).then_some(entry) })
    }

    /// `None` if it is no longer in force under that id or at that path. A citation may change: when a
    /// decision becomes a page, or another record takes the same file name.
    pub fn now(&self, contents: &Contents) -> Result<Option<Item>> {
        let mut all = contents.of_source(self.source)?;
        let is_whole_file = all.len() == 1;
        all.retain(|item| {
            item.is_in_force()
                && self.entry.is_none_or(|title| title == text::one_line(&item.title))
                && (is_whole_file
                    || item.kind == ItemKind::Decision
                    || *item.citation == *self.citation)
        });
        Ok(all.into_iter().next())
    }

    /// Whether it is a document that is no longer at its path.
    pub fn is_gone(&self, contents: &Contents) -> Result<bool> {
        Ok(self.source.contains(['/', '.']) && contents.of_source(self.source)?.is_empty())
    }

    pub fn reads_as(&self, item: &Item) -> bool {
        Id::derive([item.line()]).as_str() == self.hash
    }
}
