//! Reading commits, trees and blobs.

use std::fmt;
use std::str::FromStr;

use gix::bstr::ByteSlice;
use gix::diff::tree::recorder;
use gix::objs::TreeRefIter;
use gix::objs::tree::EntryMode;
use serde::de::Error as _;
use serde::{Deserialize, Serialize};

use super::repo::Repo;
use crate::base::error::{Context, Error, Result};
use crate::base::{limits, text};

#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash, schemars::JsonSchema)]
#[schemars(with = "String")]
pub struct Oid(pub(super) gix::ObjectId);

#[derive(Debug, Clone)]
pub struct Commit {
    pub id: Oid,
    pub tree: Oid,
    pub parents: Vec<Oid>,
    /// `Name <email>`
    pub author: String,
    /// When the commit was authored, in seconds since 1970.
    pub time: i64,
    /// Who last amended or rebased the commit.
    pub committer: String,
    pub commit_time: i64,
    pub subject: String,
    pub message: String,
    pub is_signed: bool,
}

/// A regular file that differs between two trees.
#[derive(Debug, Clone)]
pub struct Change {
    pub path: String,
    pub old: Option<Oid>,
    pub new: Option<Oid>,
}

/// The differences between two trees. A symbolic link's blob holds its target path.
#[derive(Debug, Default)]
pub struct TreeChanges {
    pub files: Vec<Change>,
    pub links: Vec<Change>,
}

impl Repo {
    pub fn commit(&self, id: Oid) -> Result<Commit> {
        let object = self.object(id)?;
        let attempt = || format!("read commit {id}");
        let commit = object.try_to_commit_ref().context(attempt())?;
        let author = commit.author().context(attempt())?;
        let committer = commit.committer().unwrap_or(author);
        let subject = commit.message.lines().next().unwrap_or_default();
        Ok(Commit {
            id,
            tree: Oid(commit.tree()),
            parents: commit.parents().map(Oid).collect(),
            committer: text::one_line(&format!("{} <{}>", committer.name, committer.email)),
            commit_time: committer.seconds(),
            author: text::one_line(&format!("{} <{}>", author.name, author.email)),
            time: author.seconds(),
            subject: text::one_line(&subject.to_str_lossy()),
            message: commit.message.to_str_lossy().into_owned(),
            is_signed: commit.extra_headers.iter().any(|(name, _)| name.starts_with(b"gpgsig")),
        })
    }

    /// The id that `text` has as a blob, whether or not it is stored.
    pub fn hash(&self, text: &str) -> Result<Oid> {
        let id =
            gix::objs::compute_hash(self.gix.object_hash(), gix::objs::Kind::Blob, text.as_bytes());
        id.map(Oid).context("hash a text")
    }

    pub fn has_object(&self, id: Oid) -> bool {
        self.is_of_our_hash(id) && self.gix.has_object(id.0)
    }

    pub fn blob(&self, id: Oid) -> Result<Vec<u8>> {
        Ok(self.object(id)?.detach().data)
    }

    /// A blob as text, or why it cannot be read as a document.
    pub fn text(&self, id: Oid) -> Result<Result<String, String>> {
        if !self.is_of_our_hash(id) {
            return Err(self.missing(id));
        }
        let header = self.gix.try_find_header(id.0).context(format_args!("read object {id}"))?;
        let size = header.ok_or_else(|| self.missing(id))?.size();
        if size > limits::FILE_BYTES {
            return Ok(Err(format!(
                "it is {size} bytes long; the limit is {}",
                limits::FILE_BYTES
            )));
        }
        Ok(text::decode(&self.blob(id)?))
    }

    /// Like [`Self::text`], but fails if the blob cannot be read as text. Error messages call the blob
    /// `name`.
    pub fn required_text(&self, id: Oid, name: &str) -> Result<String> {
        self.text(id)?.map_err(|why| Error::refused(format!("cannot read {name}: {why}")))
    }

    /// The file or folder at `path` under `tree`.
    pub fn find(&self, tree: Oid, path: &str) -> Result<Option<Oid>> {
        let mut current = tree;
        for name in path.split('/') {
            let object = self.object(current)?;
            if !object.kind.is_tree() {
                return Ok(None);
            }
            let mut entries = TreeRefIter::from_bytes(&object.data, self.gix.object_hash());
            let found = entries.find(|entry| entry.as_ref().map_or(true, |e| e.filename == name));
            match found.transpose().context(format_args!("read tree {current}"))? {
                Some(entry) => current = Oid(entry.oid.to_owned()),
                None => return Ok(None),
            }
        }
        Ok(Some(current))
    }

    /// The regular files that differ. `None` stands for the empty tree.
    pub fn diff(&self, old: Option<Oid>, new: Option<Oid>) -> Result<Vec<Change>> {
        self.changes(old, new).map(|changes| changes.files)
    }

    /// The file at `path` under `tree`, or all the files under `path` if it is a folder. An empty path is the
    /// root.
    pub fn files_at(&self, tree: Oid, path: &str) -> Result<Vec<Change>> {
        if path.is_empty() {
            return self.diff(None, Some(tree));
        }
        let Some(id) = self.find(tree, path)? else { return Ok(Vec::new()) };
        if !self
            .gix
            .try_find_header(id.0)
            .is_ok_and(|found| found.is_some_and(|h| h.kind().is_tree()))
        {
            return Ok(vec![Change { path: path.to_owned(), old: None, new: Some(id) }]);
        }
        let inside = self.diff(None, Some(id))?.into_iter();
        Ok(inside.map(|file| Change { path: format!("{path}/{}", file.path), ..file }).collect())
    }

    pub fn changes(&self, old: Option<Oid>, new: Option<Oid>) -> Result<TreeChanges> {
        if old == new {
            return Ok(TreeChanges::default());
        }
        let data = |tree: Option<Oid>| tree.map_or(Ok(Vec::new()), |id| self.blob(id));
        let old = data(old)?;
        let new = data(new)?;
        let hash = self.gix.object_hash();
        let mut recorder = gix::diff::tree::Recorder::default();
        gix::diff::tree(
            TreeRefIter::from_bytes(&old, hash),
            TreeRefIter::from_bytes(&new, hash),
            gix::diff::tree::State::default(),
            &self.gix.objects,
            &mut recorder,
        )
        .context("compare two trees")
        .map_err(|error| self.with_fetch_hint(error))?;
        let those =
            |is_wanted| recorder.records.iter().filter_map(|r| change(r, is_wanted)).collect();
        Ok(TreeChanges { files: those(EntryMode::is_blob), links: those(EntryMode::is_link) })
    }

    pub fn merge_base(&self, one: Oid, other: Oid) -> Result<Option<Oid>> {
        let base = self.gix.merge_base(one.0, other.0).context("find a merge base")?;
        Ok(base.map(|id| Oid(id.detach())))
    }

    pub fn is_ancestor(&self, ancestor: Oid, descendant: Oid) -> Result<bool> {
        Ok(ancestor == descendant || self.merge_base(ancestor, descendant)? == Some(ancestor))
    }

    /// The commits reachable from `tip` but not from `base`, through every parent, oldest first.
    pub fn commits_between(&self, base: Option<Oid>, tip: Oid) -> Result<Vec<Commit>> {
        let attempt = "walk the history";
        let walk =
            self.gix.rev_walk([tip.0]).with_hidden(base.map(|id| id.0)).all().context(attempt)?;
        let mut commits = walk
            .map(|info| self.commit(Oid(info.context(attempt)?.id)))
            .collect::<Result<Vec<_>>>()?;
        commits.reverse();
        Ok(commits)
    }

    /// The commit in `boundary` at which the first-parent history of `tip` is cut off, if any.
    pub fn first_parents_reach(&self, tip: Oid, boundary: &[Oid]) -> Result<Option<Oid>> {
        let mut next = Some(tip).filter(|_| !boundary.is_empty());
        while let Some(id) = next {
            next = self.commit(id)?.parents.first().copied();
            if next.is_some() && boundary.contains(&id) {
                return Ok(Some(id));
            }
        }
        Ok(None)
    }

    pub(super) fn object(&self, id: Oid) -> Result<gix::Object<'_>> {
        if !self.is_of_our_hash(id) {
            return Err(self.missing(id));
        }

        let object = self.gix.try_find_object(id.0).context(format_args!("read object {id}"))?;
        object.ok_or_else(|| self.missing(id))
    }

    /// A record may name a blob from a repository with another hash algorithm, which would make gix panic.
    fn is_of_our_hash(&self, id: Oid) -> bool {
        id.0.kind() == self.gix.object_hash()
    }

    fn missing(&self, id: Oid) -> Error {
        self.with_fetch_hint(Error::failure(format!("object {id} is not in this clone")))
    }

    /// Adds a hint for a missing object. Git would fetch it on demand in a partial clone, but our reads stay
    /// offline.
    fn with_fetch_hint(&self, error: Error) -> Error {
        match self.promisor() {
            Some(_) => {
                error.hint("this is a partial clone; fetch the store whole with `git oracle sync`")
            }
            None => error.hint("check the repository with `git fsck`"),
        }
    }

    /// The commits at which a shallow clone's history stops.
    pub fn shallow_boundary(&self) -> Result<Vec<Oid>> {
        let commits = self.gix.shallow_commits().context("read the shallow file")?;
        Ok(commits.iter().flat_map(|commits| commits.iter().copied().map(Oid)).collect())
    }
}

fn change(record: &recorder::Change, is_wanted: fn(&EntryMode) -> bool) -> Option<Change> {
    let file = |mode, id: &gix::ObjectId| is_wanted(mode).then_some(Oid(*id));
    let (path, old, new) = match record {
        recorder::Change::Addition { entry_mode, oid, path, .. } => {
            (path, None, file(entry_mode, oid))
        }
        recorder::Change::Deletion { entry_mode, oid, path, .. } => {
            (path, file(entry_mode, oid), None)
        }
        recorder::Change::Modification {
            previous_entry_mode,
            previous_oid,
            entry_mode,
            oid,
            path,
        } => (path, file(previous_entry_mode, previous_oid), file(entry_mode, oid)),
    };
    (old != new).then(|| Change { path: path.to_str_lossy().into_owned(), old, new })
}

impl Oid {
    /// The all-zero id, which names no object.
    pub const NONE: Self = Self(gix::ObjectId::Sha1([0; 20]));

    pub fn short(self) -> String {
        self.0.to_hex_with_len(10).to_string()
    }
}

impl fmt::Display for Oid {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.0.fmt(f)
    }
}

impl FromStr for Oid {
    type Err = Error;

    fn from_str(hex: &str) -> Result<Self> {
        let id = gix::ObjectId::from_hex(hex.as_bytes());
        id.map(Self).map_err(|_| Error::failure(format!("{hex:?} is not an object id")))
    }
}

/// As hex in JSON, and as bytes in the cache.
impl Serialize for Oid {
    fn serialize<S: serde::Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        if serializer.is_human_readable() {
            serializer.collect_str(self)
        } else {
            serializer.serialize_bytes(self.0.as_bytes())
        }
    }
}

impl<'de> Deserialize<'de> for Oid {
    fn deserialize<D: serde::Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        match deserializer.is_human_readable() {
            true => String::deserialize(deserializer)?.parse().map_err(D::Error::custom),
            false => gix::ObjectId::try_from(<&[u8]>::deserialize(deserializer)?)
                .map(Self)
                .map_err(D::Error::custom),
        }
    }
}
