//! The writers' lock, and the only way in which this tool moves a ref.
//!
//! gix's ref transaction can lose a commit when `git pack-refs` runs concurrently, and never syncs to disk.
//! If killed, it leaves `packed-refs.lock` behind, which stops `git gc`. So this module writes the loose ref
//! itself, following git's `<ref>.lock` protocol and taking no other git lock.

use std::fs::{self, File};
use std::io::{self, ErrorKind, Write};
use std::path::{Path, PathBuf};
use std::sync::mpsc;
use std::thread;
use std::time::{Duration, Instant};

use super::local_files::LocalFile;
use super::objects::Oid;
use super::refs;
use super::repo::Repo;
use crate::base::error::{Context, Error, Result};

const WRITER_PATIENCE: Duration = Duration::from_secs(60);
const REF_LOCK_PATIENCE: Duration = Duration::from_secs(3);

/// Held for the duration of a write. The operating system releases the lock if its holder dies.
pub struct WriteLock<'r> {
    repo: &'r Repo,
    _file: File,
}

impl Repo {
    pub fn lock(&self) -> Result<WriteLock<'_>> {
        let lock = WriteLock { repo: self, _file: self.lock_file(LocalFile::WriterLock)? };
        lock.clear_leftovers().context("clean up after an interrupted write")?;
        Ok(lock)
    }

    /// Held for the duration of a sync. Writers do not take this lock, so they never wait for the network.
    pub fn lock_for_sync(&self) -> Result<File> {
        self.lock_file(LocalFile::SyncLock)
    }

    pub fn lock_for_bridge(&self) -> Result<File> {
        self.lock_file(LocalFile::BridgeLock)
    }

    fn lock_file(&self, lock: LocalFile) -> Result<File> {
        let folder = self.local_folder();
        let path = self.local_file(lock);
        let file = fs::create_dir_all(&folder)
            .and_then(|()| File::options().create(true).append(true).open(&path))
            .context(format_args!("write in {}", self.gix.common_dir().display()))
            .map_err(|error| error.hint("the repository is read-only for this user or sandbox"))?;
        [&folder, &path].into_iter().for_each(|path| self.sharing().apply(path));
        let (sender, receiver) = mpsc::channel();
        thread::spawn(move || sender.send(file.lock().map(|()| file)));
        let locked = receiver.recv_timeout(WRITER_PATIENCE).map_err(|_| {
            Error::failure("another git oracle command has been writing for a minute")
                .hint("it may be waiting for a passphrase; finish or stop it, then try again")
        })?;
        locked.context("take the writers' lock")
    }
}

impl WriteLock<'_> {
    /// Durably moves the full ref `name` from `old` to `new`. Returns false if the ref was not at `old`.
    pub fn swap_ref(&self, name: &str, old: Option<Oid>, new: Oid) -> Result<bool> {
        refs::full_name(name)?;
        if let Some(reftable) = self.repo.reftable() {
            return reftable.swap(name, old, new);
        }
        if old.is_none()
            && let Some(other) = self.repo.clashing_ref(name)?
        {
            return Err(Error::refused(format!("cannot create {name}, because {other} exists"))
                .hint("choose another name with `git config oracle.branch <name>`"));
        }
        let target = self.repo.gix.common_dir().join(name);
        let attempt = format!("update {name}");
        let claim = self.write_claim(name, new).context(&attempt)?;
        let sharing = self.repo.sharing();
        sharing.apply(&claim);
        let outcome = take_ref_lock(&claim, &target).and_then(|ref_lock| {
            let moved = self.repo.read_ref(name).and_then(|current| {
                if current != old {
                    return Ok(false);
                }
                fs::rename(&ref_lock, &target).context(&attempt).map(|()| true)
            });
            if moved != Ok(true) {
                fs::remove_file(&ref_lock).context(&attempt)?;
            }
            moved
        });
        // If this removal fails, the next writer removes the claim.
        let _ = fs::remove_file(&claim);
        if outcome == Ok(true) {
            sync_folder_of(&target);
            target.ancestors().take(name.matches('/').count()).for_each(|path| sharing.apply(path));
        }
        outcome
    }

    /// Sets or deletes a ref that only this tool writes, or that only mirrors a remote.
    pub fn set_ref(&self, name: &str, new: Option<Oid>) -> Result<()> {
        match (self.repo.read_ref(name)?, new) {
            (old, new) if old == new => Ok(()),
            (old, Some(new)) => self.swap_ref(name, old, new).map(drop),
            (_, None) => {
                self.repo.query(&["update-ref", "-d", name], &format!("delete {name}")).map(drop)
            }
        }
    }

    /// Writes the ref's next content to our claim file, which then atomically becomes `<ref>.lock`. While the
    /// claim exists, a lock file with the same content is known to be ours.
    fn write_claim(&self, name: &str, new: Oid) -> io::Result<PathBuf> {
        let claim = self.repo.local_file(LocalFile::Claim);
        fs::write(self.repo.local_file(LocalFile::ClaimedRef), name)?;
        let mut file = File::create_new(&claim)?;
        file.write_all(format!("{new}\n").as_bytes())?;
        file.sync_all()?;
        Ok(claim)
    }

    /// Removes the ref lock of a writer that was killed while it held one.
    fn clear_leftovers(&self) -> io::Result<()> {
        let claim = self.repo.local_file(LocalFile::Claim);
        let Ok(claimed) = fs::read(&claim) else { return Ok(()) };
        if let Ok(name) = fs::read_to_string(self.repo.local_file(LocalFile::ClaimedRef)) {
            let ref_lock = lock_path(&self.repo.gix.common_dir().join(name));
            if !claimed.is_empty() && fs::read(&ref_lock).is_ok_and(|held| held == claimed) {
                fs::remove_file(ref_lock)?;
            }
        }
        fs::remove_file(claim)
    }
}

fn take_ref_lock(claim: &Path, target: &Path) -> Result<PathBuf> {
    let ref_lock = lock_path(target);
    let deadline = Instant::now() + REF_LOCK_PATIENCE;
    loop {
        // `git pack-refs` removes a folder when it has emptied it.
        let made = target.parent().map_or(Ok(()), fs::create_dir_all);
        let error = match made.and_then(|()| link_or_copy(claim, &ref_lock)) {
            Ok(()) => return Ok(ref_lock),
            Err(error) => error,
        };
        if !matches!(error.kind(), ErrorKind::AlreadyExists | ErrorKind::NotFound) {
            return Err(error).context(format_args!("create {}", ref_lock.display()));
        }
        if Instant::now() >= deadline {
            return Err(Error::failure(format!("{} is held by git", ref_lock.display()))
                .hint("if no git command is running, delete that file and try again"));
        }
        thread::sleep(Duration::from_millis(2));
    }
}

fn link_or_copy(claim: &Path, ref_lock: &Path) -> io::Result<()> {
    match fs::hard_link(claim, ref_lock) {
        Err(error) if !matches!(error.kind(), ErrorKind::AlreadyExists | ErrorKind::NotFound) => {
            // FAT and some network file systems have no hard links.
            let mut file = File::create_new(ref_lock)?;
            file.write_all(&fs::read(claim)?)?;
            file.sync_all()
        }
        result => result,
    }
}

fn lock_path(target: &Path) -> PathBuf {
    target.with_added_extension("lock")
}

/// Makes a rename durable, where the system lets a folder be synced.
pub fn sync_folder_of(file: &Path) {
    if let Some(Ok(folder)) = file.parent().map(File::open) {
        let _ = folder.sync_all();
    }
}
