//! Keeps the index in step with the stores and the artifacts, reading only what changed.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

use super::artifacts::{ADR_DIR_FILE, Artifact, Locator, Revisions};
use super::filing::{file_artifact, file_decision};
use super::index::{Editor, Index};
use crate::cache::Db;
use crate::error::Result;
use crate::git::{Change, Oid, Repo};
use crate::parallel;
use crate::progress::Meter;
use crate::store::{Entry, Snapshot};

/// The artifacts as they bind, and those that the current branch has changed.
pub const BINDING: &str = "artifacts";
pub const BRANCH: &str = "branch";

pub fn shelf_of(snapshot: &Snapshot) -> String {
    format!("store {}", snapshot.store.key())
}

pub struct Shelver<'a> {
    pub db: &'a Db<'a>,
    pub index: Index<'a>,
    pub repo: &'a Repo,
}

#[derive(PartialEq, Serialize, Deserialize)]
struct Wanted {
    binding: Option<Oid>,
    head: Option<Oid>,
    globs: Vec<String>,
    /// Changes when a partial clone has fetched blobs that were missing.
    missing: Vec<Oid>,
}

/// What the artifacts' shelves were last filled from.
#[derive(Default, Serialize, Deserialize)]
struct Shelved {
    tree: Option<Oid>,
    /// Each `.adr-dir` file, and the folder that it names.
    adr_folders: BTreeMap<String, String>,
    missing: BTreeMap<String, Oid>,
}

impl Shelver<'_> {
    pub fn stores(&self, snapshots: &[&Snapshot]) -> Result<()> {
        let wanted: BTreeMap<String, i64> =
            snapshots.iter().map(|snapshot| (shelf_of(snapshot), snapshot.revision())).collect();
        self.db.refresh("indexed stores", &wanted, |previous| {
            self.index.edit(|editor| {
                let previous = previous.unwrap_or_default();
                for shelf in previous.keys().filter(|shelf| !wanted.contains_key(*shelf)) {
                    editor.clear(shelf)?;
                }
                for snapshot in snapshots {
                    let shelf = shelf_of(snapshot);
                    let changed =
                        snapshot.changed_since(previous.get(&shelf).copied().unwrap_or(0))?;
                    let mut meter = Meter::new("Indexing decisions", changed.len());
                    let file = |(id, entry): (String, Option<Entry>)| {
                        (id, entry.map_or(Ok(Vec::new()), |entry| file_decision(&shelf, &entry)))
                    };
                    parallel::in_order(changed.into_iter(), file, |(id, filings)| {
                        meter.advance();
                        editor.remove(&shelf, &id)?;
                        filings?.into_iter().try_for_each(|filing| editor.add(filing))
                    })?;
                }
                Ok(())
            })
        })
    }

    /// Returns the paths whose content is not in this clone.
    pub fn artifacts(&self, revisions: &Revisions, globs: Vec<String>) -> Result<Vec<String>> {
        const NOTE: &str = "shelved artifacts";
        let shelved = || Ok(self.db.note::<Shelved>(NOTE)?.unwrap_or_default());
        let missing = shelved()?.missing.into_values().filter(|&blob| self.repo.has_object(blob));
        let wanted = Wanted {
            binding: revisions.binding,
            head: revisions.head,
            globs,
            missing: missing.collect(),
        };
        self.db.refresh("indexed artifacts", &wanted, |previous| {
            let same_globs = previous.is_some_and(|previous| previous.globs == wanted.globs);
            self.db.set_note(
                NOTE,
                &self
                    .index
                    .edit(|editor| self.reshelve(editor, &wanted, shelved()?, same_globs))?,
            )
        })?;
        shelved().map(|shelved: Shelved| shelved.missing.into_keys().collect())
    }

    fn reshelve(
        &self,
        editor: &mut Editor,
        wanted: &Wanted,
        mut shelved: Shelved,
        same_globs: bool,
    ) -> Result<Shelved> {
        let tree_of =
            |commit: Option<Oid>| commit.map(|id| self.repo.commit(id).map(|c| c.tree)).transpose();
        let tree = tree_of(wanted.binding)?;
        // The old tree may have been pruned since.
        let changes = self.repo.diff(shelved.tree, tree).ok().filter(|changes| {
            same_globs && shelved.missing.is_empty() && !changes.iter().any(is_adr_dir_file)
        });
        let changes = match changes {
            Some(changes) => changes,
            None => {
                let files = self.repo.diff(None, tree)?;
                shelved.adr_folders = self.adr_folders(&files);
                editor.clear(BINDING)?;
                files
            }
        };
        shelved.tree = tree;
        shelved.missing.clear();
        let locator = Locator::new(&wanted.globs, shelved.adr_folders.values().cloned().collect());
        self.shelve(editor, BINDING, changes, &locator, &mut shelved)?;

        // Only what the branch itself changed: the rest of its tree is the same, or out of date.
        let mut on_branch = Vec::new();
        if let (Some(binding), Some(head)) = (wanted.binding, wanted.head) {
            let base = self.repo.merge_base(binding, head).unwrap_or(None).unwrap_or(binding);
            on_branch = self.repo.diff(tree_of(Some(base))?, tree_of(Some(head))?)?;
        }
        on_branch.retain(|change| locator.locate(&change.path).is_some());
        let mut wanted: BTreeMap<String, Change> = BTreeMap::new();
        for change in on_branch {
            if !self
                .index
                .by_key(BINDING, &change.path)?
                .iter()
                .any(|binding| Some(binding.blob) == change.new)
            {
                wanted.insert(change.path.clone(), change);
            }
        }
        for old in self.index.on_shelf(BRANCH)? {
            match wanted.get(&old.path).filter(|change| same_globs && change.new == Some(old.blob))
            {
                Some(_) => drop(wanted.remove(&old.path)),
                None => editor.remove(BRANCH, &old.path)?,
            }
        }
        self.shelve(editor, BRANCH, wanted.into_values().collect(), &locator, &mut shelved)?;
        Ok(shelved)
    }

    fn adr_folders(&self, files: &[Change]) -> BTreeMap<String, String> {
        let folder = |file: &Change| {
            let named = self.repo.text(file.new?).ok()?.ok()?.trim().replace('\\', "/");
            let parent = file.path.strip_suffix(ADR_DIR_FILE)?;
            let named = named.trim_start_matches("./").trim_matches('/');
            Some((file.path.clone(), format!("{parent}{named}")))
        };
        files.iter().filter(|file| is_adr_dir_file(file)).filter_map(folder).collect()
    }

    fn shelve(
        &self,
        editor: &mut Editor,
        shelf: &str,
        changes: Vec<Change>,
        locator: &Locator,
        shelved: &mut Shelved,
    ) -> Result<()> {
        let located: Vec<_> = changes
            .into_iter()
            .filter_map(|change| Some((locator.locate(&change.path)?, change)))
            .collect();
        let mut meter = Meter::new("Indexing documents", located.len());
        let mut read = |path: &String, artifact: &Artifact, blob| match &artifact.ignored {
            Some(reason) => Ok(Err(reason.clone())),
            None if self.repo.has_object(blob) => self.repo.text(blob),
            None => {
                shelved.missing.insert(path.clone(), blob);
                Ok(Err("its content is not in this clone".to_owned()))
            }
        };
        let texts = located.into_iter().map(|(artifact, Change { path, new, .. })| {
            let text = new.map(|blob| (blob, read(&path, &artifact, blob)));
            (path, artifact, text)
        });
        let file = |(path, artifact, text): (String, Artifact, Option<(Oid, Result<_>)>)| {
            let filing =
                text.map(|(blob, text)| file_artifact(shelf, &path, blob, artifact, text?));
            (path, filing)
        };
        parallel::in_order(texts, file, |(path, filing)| {
            meter.advance();
            editor.remove(shelf, &path)?;
            filing.map_or(Ok(()), |filing| editor.add(filing?))
        })
    }
}

fn is_adr_dir_file(change: &Change) -> bool {
    change.path.rsplit('/').next() == Some(ADR_DIR_FILE)
}
