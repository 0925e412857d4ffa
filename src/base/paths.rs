//! Paths and globs, interpreted as git does. Nothing here needs a repository.

use std::path::{Path, PathBuf};

/// Resolves symbolic links where possible. Unlike `canonicalize`, this adds no `\\?\` prefix on Windows.
pub fn real_path(path: &Path) -> PathBuf {
    resolved(path).unwrap_or_else(|| path.to_owned())
}

/// Resolves symbolic links, even if the path does not exist. `None` if there are too many links.
pub fn resolved(path: &Path) -> Option<PathBuf> {
    gix::path::realpath(path).ok()
}

pub fn escape_glob(text: &str) -> String {
    text.chars().flat_map(|c| "*?[\\".contains(c).then_some('\\').into_iter().chain([c])).collect()
}

/// Git's own globs, in which only `**` crosses a `/`.
pub fn wildmatch(pattern: &str, text: &str) -> bool {
    gix::glob::wildmatch(
        pattern.into(),
        text.into(),
        gix::glob::wildmatch::Mode::NO_MATCH_SLASH_LITERAL,
    )
}

/// Like [`wildmatch`], but brackets also match literally, as in `app/[id]`.
pub fn matches_path(pattern: &str, path: &str) -> bool {
    let escaped = || pattern.replace(r"\[", "[").replace('[', r"\[");
    wildmatch(pattern, path) || (path.contains('[') && wildmatch(&escaped(), path))
}

pub fn expand_home(path: &str) -> PathBuf {
    let expanded = path.strip_prefix("~/").and_then(|rest| Some(std::env::home_dir()?.join(rest)));
    expanded.unwrap_or_else(|| PathBuf::from(path))
}
