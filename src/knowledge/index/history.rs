//! Whether a passage came into force on the default branch after a given time.

use std::collections::HashMap;
use std::path::Path;

use super::tables::Indexed;
use crate::base::git::{Change, Oid, Repo};
use crate::base::{Result, clock, text};
use crate::sources::{Document, FileContext, Meaning, Passage, SourceFile, TeamWords};

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Age {
    Older,
    Newer,
    /// A shallow clone lacks the commits of that time.
    Unknown,
}

pub struct History<'a> {
    repo: &'a Repo,
    tip: Oid,
    /// The branch's commits with their times, newest first.
    commits: Vec<(i64, Oid)>,
    /// The branch's tree before `commits`, as [`Repo::tree_before`] returns it.
    first_tree: Option<Option<Oid>>,
    /// For each past tree, the files in it that the tip no longer has.
    removed: HashMap<Oid, Vec<Change>>,
}

impl<'a> History<'a> {
    /// Loads enough history to date passages against `oldest` or any later time.
    pub fn since(repo: &'a Repo, tip: Oid, oldest: i64) -> Result<Self> {
        Ok(Self {
            repo,
            tip,
            commits: repo.first_parents_since(tip, oldest)?,
            first_tree: repo.tree_before(tip, oldest)?,
            removed: HashMap::new(),
        })
    }

    pub fn age(&mut self, document: &Indexed, passage: &Passage, time: i64) -> Result<Age> {
        let tree = match self.commits.iter().find(|(committed, _)| *committed < time) {
            Some((_, commit)) => self.repo.commit(*commit)?.tree,
            None => match self.first_tree {
                Some(Some(tree)) => tree,
                Some(None) => return Ok(Age::Newer),
                None => return Ok(stated_age(document, time)),
            },
        };
        let earlier_copies = match self.repo.find(tree, &document.path)? {
            Some(blob) if blob == document.blob => return Ok(Age::Older),
            Some(blob) => vec![blob],
            None => self.moved_since(tree, &document.path)?,
        };
        for blob in earlier_copies {
            if self.repo.text(blob)?.is_ok_and(|then| decided(&document.path, &then, passage)) {
                return Ok(Age::Older);
            }
        }
        Ok(Age::Newer)
    }

    /// The files of `tree` that may have been moved to `path`.
    fn moved_since(&mut self, tree: Oid, path: &str) -> Result<Vec<Oid>> {
        if !self.removed.contains_key(&tree) {
            let mut changes = self.repo.diff(Some(tree), Some(self.repo.commit(self.tip)?.tree))?;
            changes.retain(|change| change.new.is_none());
            self.removed.insert(tree, changes);
        }
        let is_alike =
            |change: &&Change| Path::new(&change.path).extension() == Path::new(path).extension();
        Ok(self.removed[&tree].iter().filter(is_alike).filter_map(|change| change.old).collect())
    }
}

/// A record that is dated after `time` is newer. An earlier date proves nothing, as the text may have
/// changed.
fn stated_age(document: &Indexed, time: i64) -> Age {
    let stated = document.artifact().and_then(|artifact| clock::parse_day(artifact.date.as_ref()?));
    let is_later = stated.is_some_and(|day| day.to_string() > clock::date_of(time));
    if is_later { Age::Newer } else { Age::Unknown }
}

/// Whether a file's earlier text already had the passage as a decision, not just as a proposal.
fn decided(path: &str, earlier: &str, passage: &Passage) -> bool {
    let Some(place) = text::locate(earlier, passage.own_text()).next() else { return false };
    let file = SourceFile { path, context: &FileContext::default(), words: &TeamWords::default() };
    let proposes_it = |Document { artifact, .. }: &Document| {
        artifact.status.meaning == Meaning::Open
            && artifact.entry.as_ref().is_none_or(|entry| entry.contains(&place.start))
    };
    !file.read(earlier, None).is_ok_and(|documents| documents.iter().any(proposes_it))
}
