//! The keys by which an item is known to have been said.

use crate::base::{Result, text};
use crate::knowledge::{Contents, Item, ItemKind};
use crate::store::records::Id;

/// What a key was made from.
pub struct Said<'k> {
    source: &'k str,
    pub citation: &'k str,
}

/// It changes when the item does.
pub fn said_as(item: &Item) -> String {
    let source = item.decision.as_ref().map_or(&*item.path, Id::as_str);
    let parts = [Id::derive([item.line()]).as_str(), source, &item.citation].map(text::one_line);
    parts.join("\t")
}

impl<'k> Said<'k> {
    pub fn parse(key: &'k str) -> Option<Self> {
        let (source, citation) = key.split_once('\t')?.1.split_once('\t')?;
        Some(Self { source, citation })
    }

    /// `None` if it is no longer in force. A decision's citation changes when it becomes a page.
    pub fn now(&self, contents: &Contents) -> Result<Option<Item>> {
        let is_it = |item: &Item| {
            item.kind == ItemKind::Decision
                || item.is_in_force() && *item.citation == *self.citation
        };
        Ok(contents.of_source(self.source)?.into_iter().find(is_it))
    }
}
