//! Keeps the index up to date with the committed documents, reading only what changed.

use std::collections::{BTreeMap, BTreeSet};

use serde::{Deserialize, Serialize};

use super::decisions::Indexer;
use super::partitions::{BINDING, BRANCH};
use super::prepare::{Content, prepare_source};
use super::revisions::Revisions;
use super::tables::Editor;
use crate::base::cache::Db;
use crate::base::git::{Oid, TreeChanges};
use crate::base::{Error, Result, parallel, progress};
use crate::sources::{FileContext, FileContexts, Genre, Layout, SourceConfig, SourceFile};

const LAST_INDEXED: &str = "last indexed";
const MISSING: &str = "missing artifacts";

#[derive(PartialEq, Serialize, Deserialize)]
struct IndexTarget {
    binding: Option<Oid>,
    head: Option<Oid>,
    config: SourceConfig,
    /// The blobs that a partial clone lacked, and has fetched since.
    arrived: Vec<Oid>,
}

/// The inputs from which the index was last filled.
#[derive(Default, Serialize, Deserialize)]
struct LastIndexed {
    tree: Option<Oid>,
    layout: Layout,
    config: SourceConfig,
    branch: FileBlobs,
}

/// Each file's blob and context, by path. The blob is `None` if the file was deleted.
type FileBlobs = BTreeMap<String, (Option<Oid>, FileContext)>;
/// By path: a blob that this clone lacks, and whether the path alone shows that the file is a source.
type Missing = BTreeMap<String, (Oid, bool)>;

/// The broken links and imports in guides, as of the last indexing.
pub fn broken_links(db: &Db) -> Result<BTreeSet<String>> {
    Ok(db.note::<LastIndexed>(LAST_INDEXED)?.unwrap_or_default().layout.into_broken())
}

impl Indexer<'_> {
    /// Updates the index of documents, and returns the paths of sources whose content is not in this clone.
    pub fn artifacts(&self, revisions: &Revisions, config: SourceConfig) -> Result<Vec<String>> {
        let mut missing: Missing = self.db.note(MISSING)?.unwrap_or_default();
        let arrived = missing.values().map(|(blob, _)| *blob).filter(|&b| self.repo.has_object(b));
        let Revisions { binding, head, .. } = *revisions;
        let wanted = IndexTarget { binding, head, config, arrived: arrived.collect() };
        self.db.refresh("indexed artifacts", &wanted, |previous| {
            let is_current = previous.is_some_and(|IndexTarget { config, .. }| {
                config.globs == wanted.config.globs && config.words == wanted.config.words
            }) && wanted.arrived.is_empty();
            let indexed = self.db.note(LAST_INDEXED)?.filter(|_| is_current);
            let indexed =
                self.index.edit(|editor| self.reindex(editor, &wanted, indexed, &mut missing))?;
            self.db.set_note(LAST_INDEXED, &indexed)?;
            self.db.set_note(MISSING, &missing)
        })?;
        Ok(missing
            .into_iter()
            .filter(|(_, (_, is_source))| *is_source)
            .map(|(path, _)| path)
            .collect())
    }

    fn reindex(
        &self,
        editor: &mut Editor,
        wanted: &IndexTarget,
        indexed: Option<LastIndexed>,
        missing: &mut Missing,
    ) -> Result<LastIndexed> {
        let tree = self.tree_of(wanted.binding)?;
        // The old tree may have been pruned since.
        let resumed = indexed.and_then(|old| Some((self.repo.changes(old.tree, tree).ok()?, old)));
        let (changes, old) = match resumed {
            Some(resumed) => resumed,
            None => {
                [BINDING, BRANCH].into_iter().try_for_each(|partition| editor.clear(partition))?;
                missing.clear();
                (self.repo.changes(None, tree)?, LastIndexed::default())
            }
        };
        let (layout, mut affected) = self.laid_out(&old.layout, &changes, tree);
        let taught = [&old.config.taught, &wanted.config.taught];
        let is_retaught = |path: &&String| taught[0].get(*path) != taught[1].get(*path);
        affected.extend(taught.iter().flat_map(|all| all.keys()).filter(is_retaught).cloned());
        let before = FileContexts::new(&old.layout, &old.config);
        let settings = FileContexts::new(&layout, &wanted.config);
        let mut files =
            with_settings(&settings, changes.files.into_iter().map(|c| (c.path, c.new)));
        if let Some(tree) = tree.filter(|_| old.tree.is_some()) {
            for place in affected {
                let there = self.repo.files_at(tree, &place)?.into_iter().map(|c| (c.path, c.new));
                let there = with_settings(&settings, there).into_iter();
                files
                    .extend(there.filter(|(path, (_, now))| before.of(path).as_ref() != Some(now)));
            }
        }
        self.index_files(editor, BINDING, files, &wanted.config, missing)?;

        let branch = self.on_branch(wanted, &layout)?;
        let gone = old.branch.keys().filter(|path| !branch.contains_key(*path));
        let mut files: FileBlobs = gone.map(|path| (path.clone(), Default::default())).collect();
        files.extend(
            branch.clone().into_iter().filter(|(path, now)| old.branch.get(path) != Some(now)),
        );
        self.index_files(editor, BRANCH, files, &wanted.config, missing)?;
        Ok(LastIndexed { tree, layout, config: wanted.config.clone(), branch })
    }

    /// Indexes every document of a commit into an empty partition.
    pub(super) fn whole_tree(
        &self,
        editor: &mut Editor,
        partition: &str,
        tip: Oid,
        config: &SourceConfig,
    ) -> Result<()> {
        let tree = self.tree_of(Some(tip))?;
        let changes = self.repo.changes(None, tree)?;
        let (layout, _) = self.laid_out(&Layout::default(), &changes, tree);
        let files = changes.files.into_iter().map(|file| (file.path, file.new));
        let files = with_settings(&FileContexts::new(&layout, config), files);
        self.index_files(editor, partition, files, config, &mut Missing::new())
    }

    /// The files that the current branch itself changed. Its other files match the default branch, or are
    /// stale.
    fn on_branch(&self, wanted: &IndexTarget, layout: &Layout) -> Result<FileBlobs> {
        let (Some(binding), Some(head)) = (wanted.binding, wanted.head) else {
            return Ok(FileBlobs::new());
        };
        let base = self.repo.merge_base(binding, head).unwrap_or(None).unwrap_or(binding);
        if base == head {
            return Ok(FileBlobs::new());
        }
        let tree = self.tree_of(Some(head))?;
        let changes = self.repo.changes(self.tree_of(Some(base))?, tree)?;
        let (layout, _) = self.laid_out(layout, &changes, tree);
        let changed =
            changes.files.into_iter().filter(|c| c.new.is_some()).map(|c| (c.path, c.new));
        let mut files = FileBlobs::new();
        for (path, file) in with_settings(&FileContexts::new(&layout, &wanted.config), changed) {
            if !self
                .index
                .by_key(BINDING, &path)?
                .iter()
                .any(|binding| Some(binding.blob) == file.0)
            {
                files.insert(path, file);
            }
        }
        Ok(files)
    }

    /// The layout after `changes`, and the paths where unchanged files may now have to be read differently.
    fn laid_out(
        &self,
        before: &Layout,
        changes: &TreeChanges,
        tree: Option<Oid>,
    ) -> (Layout, Vec<String>) {
        let text = |blob| self.repo.text(blob).ok()?.ok();
        let mut layout = before.clone();
        let affected =
            layout.update(changes, |path| text(self.repo.find(tree?, path).ok()??), text);
        (layout, affected.into_iter().collect())
    }

    fn tree_of(&self, commit: Option<Oid>) -> Result<Option<Oid>> {
        commit.map(|id| self.repo.commit(id).map(|commit| commit.tree)).transpose()
    }

    fn index_files(
        &self,
        editor: &mut Editor,
        partition: &str,
        files: FileBlobs,
        SourceConfig { words, .. }: &SourceConfig,
        missing: &mut Missing,
    ) -> Result<()> {
        let bar = progress::bar("Indexing documents", files.len());
        let mut fetch = |file: &SourceFile, blob: Oid| -> Result<Option<Content>> {
            let Some(unread) = file.unread() else { return Ok(None) };
            let sidecar = file.context.sidecar.as_ref();
            let mut blobs = std::iter::once(blob).chain(sidecar.map(|(_, blob)| *blob));
            let text = if unread.is_ignored() && !unread.is_dead_record() {
                None
            } else if let Some(lacking) = blobs.find(|&blob| !self.repo.has_object(blob)) {
                missing.insert(file.path.to_owned(), (lacking, unread.genre != Genre::Prose));
                return Ok(Some(Content::lacking(blob, unread)));
            } else {
                let beside = sidecar.map(|(path, blob)| {
                    Ok::<_, Error>(
                        self.repo.text(*blob)?.map_err(|why| format!("of {path}, {why}")),
                    )
                });
                let beside = beside.transpose()?.transpose();
                Some(self.repo.text(blob)?.and_then(|text| Ok((text, beside?))))
            };
            missing.remove(file.path);
            Ok(Some(Content { blob, unread, text }))
        };
        let contents = files.into_iter().map(|(path, (blob, context))| {
            let content = blob.map_or(Ok(None), |b| {
                fetch(&SourceFile { path: &path, context: &context, words }, b)
            });
            (path, context, content)
        });
        let file = |(path, context, content): (String, FileContext, Result<Option<Content>>)| {
            let file = SourceFile { path: &path, context: &context, words };
            let documents = content
                .and_then(|c| c.map_or(Ok(Vec::new()), |c| prepare_source(partition, &file, c)));
            (path, documents)
        };
        parallel::in_order(contents, file, |(path, documents)| {
            bar.inc(1);
            editor.remove(partition, &path)?;
            documents?.into_iter().try_for_each(|prepared| editor.add(prepared))
        })
    }
}

fn with_settings(
    settings: &FileContexts,
    files: impl Iterator<Item = (String, Option<Oid>)>,
) -> FileBlobs {
    files
        .filter_map(|(path, blob)| settings.of(&path).map(|context| (path, (blob, context))))
        .collect()
}
