//! Applies `core.sharedRepository`, which gix and SQLite ignore, so that users can write each other's files.

use std::path::{Path, PathBuf};

use super::repo::Repo;

#[derive(Clone, Copy, PartialEq)]
pub enum Sharing {
    Umask,
    AtLeast(u32),
    Exactly(u32),
}

/// When dropped, applies the shared permissions to everything in `.git/oracle/`.
pub struct SharedFolder(Sharing, PathBuf);

impl Repo {
    pub(super) fn sharing(&self) -> Sharing {
        const KEY: &str = "core.sharedRepository";
        let value = self.config(KEY).unwrap_or_default().to_lowercase();
        match (&*value, u32::from_str_radix(&value, 8)) {
            ("group", _) | (_, Ok(1)) => Sharing::AtLeast(0o660),
            ("all" | "world" | "everybody", _) | (_, Ok(2)) => Sharing::AtLeast(0o664),
            (_, Ok(mode @ 0o600..)) => Sharing::Exactly(mode & 0o666),
            _ if self.config_bool(KEY) == Ok(true) => Sharing::AtLeast(0o660),
            _ => Sharing::Umask,
        }
    }

    pub fn shared_folder(&self) -> SharedFolder {
        SharedFolder(self.sharing(), self.local_folder())
    }
}

impl Sharing {
    /// Sets shared permissions as git does. Errors are ignored: another user's file is already shared.
    #[cfg(unix)]
    pub fn apply(self, path: &Path) {
        use std::os::unix::fs::PermissionsExt;
        let (kept, mut added) = match self {
            Self::Umask => return,
            Self::AtLeast(mode) => (!0, mode),
            Self::Exactly(mode) => (!0o777, mode),
        };
        let Some(file) = path.symlink_metadata().ok().filter(|file| !file.is_symlink()) else {
            return;
        };
        let mode = file.permissions().mode();
        if mode & 0o200 == 0 {
            added &= !0o222;
        }
        if file.is_dir() {
            added |= (added & 0o444) >> 2 | 0o2000;
        }
        let _ = std::fs::set_permissions(path, PermissionsExt::from_mode(mode & kept | added));
    }

    #[cfg(not(unix))]
    pub fn apply(self, _: &Path) {}

    fn apply_under(self, folder: &Path) {
        self.apply(folder);
        for entry in folder.read_dir().into_iter().flatten().flatten() {
            match entry.file_type() {
                Ok(kind) if kind.is_dir() => self.apply_under(&entry.path()),
                _ => self.apply(&entry.path()),
            }
        }
    }
}

impl Drop for SharedFolder {
    fn drop(&mut self) {
        if self.0 != Sharing::Umask {
            self.0.apply_under(&self.1);
        }
    }
}
