//! File helpers, such as for the user's files that `setup` reads and replaces.

use std::fs;
use std::io::{self, Write};
use std::path::{Path, PathBuf};

use schemars::JsonSchema;
use serde::Serialize;

use super::error::{Context, Error, Result};
use super::limits;

pub const PLAIN: u32 = 0o644;
pub const EXECUTABLE: u32 = 0o755;

/// Where the user's applications keep their data.
pub fn data_folder() -> Option<PathBuf> {
    let variable =
        |name| std::env::var_os(name).filter(|value| !value.is_empty()).map(PathBuf::from);
    let named = variable("XDG_DATA_HOME").or_else(|| variable("LOCALAPPDATA"));
    named.or_else(|| Some(std::env::home_dir()?.join(".local").join("share")))
}

/// `None` if there is no such file.
pub fn read(path: &Path) -> io::Result<Option<Vec<u8>>> {
    match fs::read(path) {
        Err(error) if error.kind() == io::ErrorKind::NotFound => Ok(None),
        read => read.map(Some),
    }
}

/// Removes a file. A missing file is not an error.
pub fn remove(path: &Path) -> io::Result<()> {
    match fs::remove_file(path) {
        Err(error) if error.kind() == io::ErrorKind::NotFound => Ok(()),
        removed => removed,
    }
}

/// Writes a file atomically. On Unix, an existing file keeps its mode and a new file gets `mode`.
pub fn write(
    path: &Path,
    content: &[u8],
    #[cfg_attr(not(unix), expect(unused))] mode: u32,
) -> io::Result<()> {
    let folder = path.parent().unwrap_or(path);
    fs::create_dir_all(folder)?;
    let mut file = tempfile::NamedTempFile::new_in(folder)?;
    file.write_all(content)?;
    #[cfg(unix)]
    {
        let usual = std::os::unix::fs::PermissionsExt::from_mode(mode);
        file.as_file().set_permissions(path.metadata().map_or(usual, |old| old.permissions()))?;
    }
    file.persist(path).map(drop).map_err(|error| error.error)
}

/// Reads a file that the user named. Refuses a file over the size limit.
pub fn read_named(file: &Path) -> Result<Vec<u8>> {
    let attempt = format!("read {}", file.display());
    let size = fs::metadata(file)
        .context(&attempt)
        .map_err(|error| Error::refused(error.message).hint("check the path"))?
        .len();
    if size > limits::FILE_BYTES {
        let message =
            format!("{} is {size} bytes long; the limit is {}", file.display(), limits::FILE_BYTES);
        return Err(Error::refused(message).hint("split it, or move it away"));
    }
    fs::read(file).context(&attempt)
}

/// The regular files under `folder` at any depth, sorted. Symbolic links and `.git` are skipped.
pub fn under(folder: &Path) -> Result<Vec<PathBuf>> {
    let attempt = format!("list {}", folder.display());
    let mut files = Vec::new();
    for entry in fs::read_dir(folder).context(&attempt)? {
        let entry = entry.context(&attempt)?;
        let kind = entry.file_type().context(&attempt)?;
        if entry.file_name().eq_ignore_ascii_case(".git") {
            continue;
        } else if kind.is_dir() {
            files.extend(under(&entry.path())?);
        } else if kind.is_file() {
            files.push(entry.path());
        }
    }
    files.sort();
    Ok(files)
}

/// What `setup` did with a file.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
pub enum Installation {
    Installed,
    Removed,
    Unchanged,
    /// The user must make the change by hand.
    Manual,
}
