//! Keeps the index up to date with the stores' decisions.

use std::collections::BTreeMap;

use super::partitions::partition_of;
use super::prepare::prepare_decision;
use super::tables::Index;
use crate::base::cache::Db;
use crate::base::git::Repo;
use crate::base::{Result, parallel, progress};
use crate::store::{Entry, Snapshot};

pub struct Indexer<'a> {
    pub db: &'a Db<'a>,
    pub index: Index<'a>,
    pub repo: &'a Repo,
}

impl Indexer<'_> {
    pub fn stores(&self, snapshots: &[&Snapshot]) -> Result<()> {
        let wanted: BTreeMap<String, i64> = snapshots
            .iter()
            .map(|snapshot| (partition_of(snapshot), snapshot.revision()))
            .collect();
        self.db.refresh("indexed stores", &wanted, |previous| {
            self.index.edit(|editor| {
                let previous = previous.unwrap_or_default();
                for partition in
                    previous.keys().filter(|partition| !wanted.contains_key(*partition))
                {
                    editor.clear(partition)?;
                }
                for snapshot in snapshots {
                    let partition = partition_of(snapshot);
                    let changed =
                        snapshot.changed_since(previous.get(&partition).copied().unwrap_or(0))?;
                    let bar = progress::bar("Indexing decisions", changed.len());
                    let file = |(id, entry): (String, Option<Entry>)| {
                        (
                            id,
                            entry.map_or(Ok(Vec::new()), |entry| {
                                prepare_decision(&partition, &entry)
                            }),
                        )
                    };
                    parallel::in_order(changed.into_iter(), file, |(id, documents)| {
                        bar.inc(1);
                        editor.remove(&partition, &id)?;
                        documents?.into_iter().try_for_each(|prepared| editor.add(prepared))
                    })?;
                }
                Ok(())
            })
        })
    }
}
