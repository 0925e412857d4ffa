//! Writing blobs, trees and commits, and making them durable.

use std::collections::BTreeMap;
use std::fs::File;
use std::time::Duration;

use gix::actor::Signature;
use gix::objs::tree::{Editor, EntryKind};

use super::binary::{self, Attendance};
use super::lock;
use super::objects::{Commit, Oid};
use super::repo::Repo;
use crate::base::error::{Context, Error, Result};
use crate::base::text;

const PLACEHOLDER_EMAIL: &str = "git-oracle@localhost";
const SIGNER_PATIENCE: Duration = Duration::from_secs(10);

#[derive(Debug, Clone)]
pub struct Identity {
    author: Signature,
    committer: Signature,
}

impl Identity {
    /// A stand-in identity for when git has no user configured. Forges may reject commits that use it.
    pub fn placeholder() -> Self {
        let signature = Signature {
            name: "git-oracle".into(),
            email: PLACEHOLDER_EMAIL.into(),
            time: gix::date::Time::now_utc(),
        };
        Self { author: signature.clone(), committer: signature }
    }

    /// This identity with another person as the author. The committer is unchanged.
    pub fn acting_for(self, name: &str, email: &str) -> Self {
        let plain = |text: &str| text::one_line(text).replace(['<', '>'], "").into();
        Self { author: Signature { name: plain(name), email: plain(email), ..self.author }, ..self }
    }

    /// `Name <email>`
    pub fn author(&self) -> String {
        text::one_line(&format!("{} <{}>", self.author.name, self.author.email))
    }

    pub fn name(&self) -> String {
        self.author.name.to_string()
    }

    /// Seconds since 1970. Like git, this honours `GIT_AUTHOR_DATE`.
    pub fn time(&self) -> i64 {
        self.author.time.seconds
    }
}

impl Repo {
    pub fn identity(&self) -> Result<Option<Identity>> {
        let (Some(author), Some(committer)) = (self.gix.author(), self.gix.committer()) else {
            return Ok(None);
        };
        let owned = |signature: gix::Result<gix::actor::SignatureRef>| -> Result<Signature> {
            let attempt = "read your git identity";
            let mut signature = signature.context(attempt)?.trim().to_owned().context(attempt)?;
            // Git also strips these characters, which would break the commit's header.
            for part in [&mut signature.name, &mut signature.email] {
                part.retain(|byte| !b"<>\n".contains(byte));
            }
            Ok(signature)
        };
        let author = owned(author)?;
        let committer = owned(committer)?;
        let is_named = !author.name.is_empty() && !committer.name.is_empty();
        Ok(is_named.then_some(Identity { author, committer }))
    }

    /// `identity` as the committer, with the author of `commit` unless that is only a stand-in.
    pub fn as_author_of(&self, commit: Oid, identity: Identity) -> Result<Identity> {
        let object = self.object(commit)?;
        let attempt = format!("read commit {commit}");
        let author = object
            .try_to_commit_ref()
            .context(&attempt)?
            .author()
            .context(&attempt)?
            .to_owned()
            .context(&attempt)?;
        let author = if author.email == PLACEHOLDER_EMAIL {
            Signature { time: author.time, ..identity.author }
        } else {
            author
        };
        Ok(Identity { author, ..identity })
    }

    /// False if a server may reject the commit: its author is the stand-in, or signing is on and it is
    /// unsigned.
    pub fn is_fit_to_push(&self, commit: &Commit) -> Result<bool> {
        Ok(!commit.author.contains(PLACEHOLDER_EMAIL)
            && (commit.is_signed || !self.config_bool("commit.gpgSign")?))
    }

    /// Applies `edits` (`None` deletes) to `base`, and returns the new tree once it is on disk.
    pub fn write_tree(
        &self,
        base: Option<Oid>,
        edits: &BTreeMap<String, Option<Vec<u8>>>,
    ) -> Result<Oid> {
        let attempt = "write to the object database";
        let root = match base {
            Some(id) => self.object(id)?.into_tree().decode().context(attempt)?.into(),
            None => gix::objs::Tree::empty(),
        };
        let mut editor = Editor::new(root, &self.gix.objects, self.gix.object_hash());
        let mut written = Vec::new();
        for (path, content) in edits {
            match content {
                Some(content) => {
                    let blob =
                        despite_gc(|| self.gix.write_blob(content)).context(attempt)?.detach();
                    written.push(Oid(blob));
                    editor.upsert(path.split('/'), EntryKind::Blob, blob)
                }
                None => editor.remove(path.split('/')),
            }
            .context(attempt)?;
        }
        let tree = editor.write(|tree| {
            let id = despite_gc(|| self.gix.write_object(tree))?.detach();
            written.push(Oid(id));
            gix::Result::Ok(id)
        });
        let tree = Oid(tree.context(attempt)?);
        self.make_durable(&written)?;
        Ok(tree)
    }

    /// Writes a commit, signed if `commit.gpgSign` says so, and returns it once it is on disk.
    pub fn write_commit(
        &self,
        tree: Oid,
        parent: Option<Oid>,
        subject: &str,
        identity: &Identity,
        attendance: Attendance,
    ) -> Result<Oid> {
        let id = if self.config_bool("commit.gpgSign")? {
            self.write_signed_commit(tree, parent, subject, identity, attendance)?
        } else {
            self.write_unsigned_commit(tree, parent, subject, identity)?
        };
        self.make_durable(&[id]).map(|()| id)
    }

    /// Writes a commit that is never pushed, and so needs neither a signature nor an identity.
    pub fn write_local_commit(&self, tree: Oid, parent: Option<Oid>, subject: &str) -> Result<Oid> {
        let identity = self.identity()?.unwrap_or_else(Identity::placeholder);
        let id = self.write_unsigned_commit(tree, parent, subject, &identity)?;
        self.make_durable(&[id]).map(|()| id)
    }

    fn write_unsigned_commit(
        &self,
        tree: Oid,
        parent: Option<Oid>,
        subject: &str,
        identity: &Identity,
    ) -> Result<Oid> {
        let commit = gix::objs::Commit {
            tree: tree.0,
            parents: parent.iter().map(|id| id.0).collect(),
            author: identity.author.clone(),
            committer: identity.committer.clone(),
            encoding: None,
            message: format!("{subject}\n").into(),
            extra_headers: Vec::new(),
        };
        Ok(Oid(despite_gc(|| self.gix.write_object(&commit)).context("write a commit")?.detach()))
    }

    fn write_signed_commit(
        &self,
        tree: Oid,
        parent: Option<Oid>,
        subject: &str,
        identity: &Identity,
        attendance: Attendance,
    ) -> Result<Oid> {
        let mut command = self.git();
        command.args(["commit-tree", "-S", "-m", subject]).arg(tree.to_string());
        if let Some(parent) = parent {
            command.arg("-p").arg(parent.to_string());
        }
        for (role, who) in [("AUTHOR", &identity.author), ("COMMITTER", &identity.committer)] {
            command.env(format!("GIT_{role}_NAME"), who.name.to_string());
            command.env(format!("GIT_{role}_EMAIL"), who.email.to_string());
            command.env(format!("GIT_{role}_DATE"), format!("@{}", who.time));
        }
        let hint = |error: Error| {
            error.hint("commit.gpgSign is on; check that `git commit -S` works without a prompt")
        };
        binary::run(command, "", "sign the commit", attendance, SIGNER_PATIENCE)
            .map_err(hint)?
            .parse()
    }

    /// Syncs new objects to disk, which neither gix nor git does for loose objects, so that a crash cannot
    /// leave a ref pointing to a lost object. The syncs run in parallel, so that one flush can serve them
    /// all.
    fn make_durable(&self, objects: &[Oid]) -> Result<()> {
        let folder = self.gix.objects.store_ref().path();
        let sharing = self.sharing();
        let sync = |id: &Oid| {
            let hex = id.to_string();
            let path = folder.join(&hex[..2]).join(&hex[2..]);
            // The file is missing if the object is already packed, and Windows will not sync a read-only
            // file.
            let synced = File::open(&path).map_or(Ok(()), |file| file.sync_all());
            lock::sync_folder_of(&path);
            path.ancestors().take(2).for_each(|path| sharing.apply(path));
            if cfg!(windows) { Ok(()) } else { synced }
        };
        std::thread::scope(|scope| {
            let threads: Vec<_> = objects
                .chunks(objects.len().div_ceil(8).max(1))
                .map(|share| scope.spawn(|| share.iter().try_for_each(sync)))
                .collect();
            threads.into_iter().try_for_each(|thread| {
                thread.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic))
            })
        })
        .context("sync new objects to disk")
    }

    /// The user's identity, or a stand-in if there is no remote that could reject a made-up author.
    pub fn identity_or_stand_in(&self) -> Result<Identity> {
        let stand_in = || self.remotes().is_empty().then(Identity::placeholder);
        self.identity()?.or_else(stand_in).ok_or_else(Error::no_identity)
    }
}

/// Retries a write, because `git gc` may remove the empty folder that was just created for the object.
fn despite_gc<T, E>(write: impl Fn() -> Result<T, E>) -> Result<T, E> {
    write().or_else(|_| write()).or_else(|_| write())
}
