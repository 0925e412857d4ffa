//! Keeps the index up to date with the documents of the bases.

use std::collections::BTreeMap;

use super::decisions::Indexer;
use super::partitions::documents_of;
use super::revisions::Revisions;
use crate::base::Result;
use crate::base::git::{MIRRORED_DOCUMENTS, Oid};
use crate::sources::SourceConfig;
use crate::store::Snapshot;

/// A base, and the commit at which its documents are read.
pub struct BaseDocuments<'a> {
    pub snapshot: &'a Snapshot<'a>,
    pub tip: Oid,
}

/// The tip of a base's default branch. `None` if the base has only a store, or its default branch is unknown.
pub fn documents_tip(snapshot: &Snapshot) -> Result<Option<Oid>> {
    let base = snapshot.store;
    let tip = match base.repo.read_ref(MIRRORED_DOCUMENTS)? {
        Some(tip) => Some(tip),
        None => Some(Revisions::find(&base.repo, base.remote.as_deref())?)
            .filter(|found| found.doubt.is_none())
            .and_then(|found| found.binding),
    };
    // The base's default branch may be the store's own branch, which has no documents.
    Ok(tip.filter(|tip| Some(*tip) != snapshot.tips.local))
}

impl Indexer<'_> {
    /// Reindexes every changed base in full, with the `config` from that base's own store.
    pub fn bases(
        &self,
        bases: &[BaseDocuments],
        config: impl Fn(&Snapshot) -> Result<SourceConfig>,
    ) -> Result<()> {
        let state = |base: &BaseDocuments| (base.tip, base.snapshot.revision());
        let wanted: BTreeMap<String, (Oid, i64)> =
            bases.iter().map(|base| (documents_of(base.snapshot), state(base))).collect();
        self.db.refresh("indexed bases", &wanted, |previous| {
            let previous = previous.unwrap_or_default();
            let is_stale = |partition: &String| previous.get(partition) != wanted.get(partition);
            let changed = bases.iter().filter(|base| is_stale(&documents_of(base.snapshot)));
            let changed = changed
                .map(|base| Ok((base, config(base.snapshot)?)))
                .collect::<Result<Vec<_>>>()?;
            self.index.edit(|editor| {
                previous
                    .keys()
                    .filter(|old| is_stale(old))
                    .try_for_each(|old| editor.clear(old))?;
                changed.iter().try_for_each(|(BaseDocuments { snapshot, tip }, config)| {
                    let theirs = Indexer { repo: &snapshot.store.repo, ..*self };
                    theirs.whole_tree(editor, &documents_of(snapshot), *tip, config)
                })
            })
        })
    }
}
