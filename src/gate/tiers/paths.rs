//! Where a path leads, and which patterns cover it.

use std::collections::BTreeSet;
use std::path::{Component, Path, PathBuf};

use time::OffsetDateTime;
use time::format_description::well_known::Rfc3339;

use super::credentials::{holds_local_credential, holds_no_credential, is_sample};
use super::own_commands::OwnCommands;
use crate::base::paths::{escape_glob, matches_path, resolved, wildmatch};
use crate::gate::shell::{Certainty, FolderChange, ShellWord, is_listed};

/// A word that may expand to more paths than this is treated as unknown.
pub const MOST_PATHS: usize = 2000;

/// The starter's denials that also match many files with no secret in them.
const OFTEN_HARMLESS: &str = ".npmrc .envrc *.pem *.key *.p12 *.pfx credentials.json id_rsa id_dsa id_ecdsa id_ed25519 *.jks *.env .env-* .htpasswd .ssh \
    secrets.yml secrets.yaml secrets.json terraform.tfvars";

/// The folders that rules are relative to, and the paths that the gate protects.
pub struct Places {
    pub root: PathBuf,
    /// The agent's other worktrees, in which a path is judged as the same path under `root`.
    pub worktrees: Vec<PathBuf>,
    pub run_started: String,
    pub home: Option<PathBuf>,
    /// The git folder, the hooks and this program, wherever they are.
    pub guarded: Vec<PathBuf>,
    /// The path patterns of the rules that deny or ask.
    pub watched: Vec<String>,
    /// With presets, a file's content also counts in deciding whether it holds a credential.
    pub uses_presets: bool,
    pub branch: String,
    pub commands: OwnCommands,
}

#[derive(Debug, Clone, PartialEq, Eq, PartialOrd, Ord)]
pub struct PathTarget {
    /// The path with `..` removed, but with symlinks unresolved.
    pub named: PathBuf,
    pub real: PathBuf,
}

impl Places {
    /// Every file that `path` may refer to after the `cd`s in `route`. `None` stands for an unknown file.
    pub fn targets(
        &self,
        folder: &Path,
        route: &[FolderChange],
        path: &ShellWord,
    ) -> BTreeSet<Option<PathTarget>> {
        let from_all = |folders: &BTreeSet<Option<PathBuf>>,
                        path: &ShellWord|
         -> BTreeSet<Option<PathTarget>> {
            let from = |folder: &Option<PathBuf>| {
                folder.as_ref().and_then(|folder| self.expand(folder, path))
            };
            let found = folders.iter().flat_map(|folder| {
                from(folder).map_or(vec![None], |paths| {
                    paths.iter().flat_map(|path| readings(path)).collect()
                })
            });
            found
                .enumerate()
                .take(MOST_PATHS + 1)
                .map(|(count, target)| target.filter(|_| count < MOST_PATHS))
                .collect()
        };
        let mut folders = BTreeSet::from([Some(folder.to_owned())]);
        for step in route.iter().filter(|_| !path.is_at_home && !Path::new(&path.text).has_root()) {
            let targets = from_all(&folders, &step.folder);
            if step.is_sure {
                folders.clear();
            }
            for target in targets {
                folders.extend(
                    target.map_or([None, None], |target| [Some(target.named), Some(target.real)]),
                );
            }
        }
        from_all(&folders, path)
    }

    fn expand(&self, folder: &Path, path: &ShellWord) -> Option<Vec<PathBuf>> {
        let (folder, rest) = match path.text.strip_prefix('~').filter(|_| path.is_at_home) {
            Some(rest) => (self.home.as_deref()?, rest.trim_start_matches('/')),
            None => (folder, &*path.text),
        };
        match path.certainty {
            Certainty::Fixed => Some(vec![folder.join(rest)]),
            Certainty::Glob => matches(folder, rest),
            Certainty::Unknown => None,
        }
    }

    /// The root of the innermost worktree that contains `path`, or else the run's root.
    pub fn root_of(&self, path: &Path) -> &Path {
        let around = self.worktrees.iter().filter(|root| path.starts_with(root));
        around.max_by_key(|root| root.components().count()).unwrap_or(&self.root)
    }

    /// `path` relative to its worktree's root, or unchanged if it is in no worktree.
    pub fn within_worktree<'p>(&self, path: &'p Path) -> &'p Path {
        path.strip_prefix(self.root_of(path)).unwrap_or(path)
    }

    /// `path` relative to its worktree's root. `None` if it is in no worktree.
    pub fn relative(&self, path: &Path) -> Option<String> {
        path.strip_prefix(self.root_of(path)).ok().map(slashed)
    }

    pub fn shown(&self, path: &Path) -> String {
        path.strip_prefix(&self.root)
            .ok()
            .map(slashed)
            .filter(|path| !path.is_empty())
            .unwrap_or_else(|| slashed(path))
    }

    /// Matches the pattern of a `deny` or `ask` rule. Case is ignored, and `.env` also covers `.env.local`,
    /// but not a sample such as `.env.example`.
    pub fn restricts(&self, pattern: &str, path: &Path) -> bool {
        let name = path.file_name().unwrap_or_default().to_string_lossy();
        let is_template =
            || name.split(['.', '-']).any(|word| is_listed("example sample template dist", word));
        let is_for_settings = ["*.env", ".env-*"].contains(&pattern) && self.uses_presets;
        self.covers(pattern, path, true) && !(is_for_settings && is_template())
            || pattern.ends_with(".env")
                && !is_for_settings
                && self.covers(&format!("{pattern}.*"), path, true)
                && !is_template()
    }

    /// Whether a `deny` or `ask` rule covers `path`.
    pub fn is_watched(&self, path: &Path) -> bool {
        self.watchers(path).next().is_some()
    }

    /// Under the presets, whether `path` is an uncommitted file with a credential in it.
    pub fn has_local_credential(&self, path: &Path) -> bool {
        let (root, inside) = match (path.parent(), path.file_name()) {
            _ if self.relative(path).is_some() => (self.root_of(path), self.within_worktree(path)),
            (Some(folder), Some(name)) if self.is_scratch(path) => (folder, Path::new(name)),
            _ => return false,
        };
        self.uses_presets && holds_local_credential(root, inside)
    }

    /// Under the presets, whether `path` is a temporary file that was there before the run, and so is not the run's.
    pub fn is_someone_elses_scratch(&self, path: &Path) -> bool {
        let modified =
            || path.metadata().and_then(|file| file.modified()).ok().map(OffsetDateTime::from);
        let started = OffsetDateTime::parse(&self.run_started, &Rfc3339).ok();
        self.uses_presets
            && self.is_scratch(path)
            && modified().zip(started).is_some_and(|(modified, started)| modified < started)
    }

    /// Like `is_watched`, for a file that a search or a patch only happens to include. Harmless files may be
    /// exempt.
    pub fn is_watched_in_passing(&self, path: &Path) -> bool {
        self.watchers(path).any(|pattern| {
            !(self.uses_presets
                && is_listed(OFTEN_HARMLESS, pattern)
                && (is_sample(self.within_worktree(path)) || holds_no_credential(path)))
        })
    }

    /// The patterns that cover `path`. A sweep calls this for every file, so a cheap substring test comes
    /// first.
    fn watchers(&self, path: &Path) -> impl Iterator<Item = &String> {
        let lower = path.to_string_lossy().to_lowercase();
        let may_match = move |pattern: &str| {
            pattern.contains(['[', '\\'])
                || pattern
                    .to_lowercase()
                    .split(['/', '*', '?', '~'])
                    .all(|piece| piece == "." || lower.contains(piece))
        };
        self.watched
            .iter()
            .filter(move |pattern| may_match(pattern) && self.restricts(pattern, path))
    }

    /// Whether `path` is a file directly in the temporary folder.
    pub fn is_scratch(&self, path: &Path) -> bool {
        [std::env::temp_dir(), "/tmp".into()]
            .iter()
            .any(|folder| path.parent() == resolved(folder).as_deref())
            && !path.is_dir()
    }

    /// Matches a pattern as in a gitignore file, with `//` for the file system's root and `~/` for the home
    /// folder.
    pub fn covers(&self, pattern: &str, path: &Path, ignores_case: bool) -> bool {
        let own = self.root_of(path);
        self.covers_from(own, pattern, path, ignores_case)
            || own != self.root && self.covers_from(&self.root, pattern, path, ignores_case)
    }

    fn covers_from(&self, root: &Path, pattern: &str, path: &Path, ignores_case: bool) -> bool {
        let relative = || path.strip_prefix(root).ok().map(slashed);
        let pattern = pattern.trim_end_matches('/');
        let (path, pattern) = match (pattern.strip_prefix("//"), pattern.strip_prefix("~/")) {
            (Some(rest), _) => {
                (Some(slashed(path).trim_start_matches('/').to_owned()), rest.to_owned())
            }
            (_, Some(rest)) => (
                self.home.as_ref().and_then(|home| path.strip_prefix(home).ok()).map(slashed),
                rest.to_owned(),
            ),
            _ if pattern.contains('/') => {
                (relative(), pattern.trim_start_matches("./").trim_start_matches('/').to_owned())
            }
            _ => (relative(), format!("**/{pattern}")),
        };
        let Some(path) = path else { return false };
        let (path, pattern) = if ignores_case {
            (path.to_lowercase(), pattern.to_lowercase())
        } else {
            (path, pattern)
        };
        let folder = pattern.strip_suffix("/**").unwrap_or(&pattern);
        let mut ends = path.match_indices('/').map(|(end, _)| end).chain([path.len()]);
        ends.any(|end| matches_path(folder, &path[..end]))
    }

    /// The pattern that covers exactly this path.
    pub fn pattern_for(&self, path: &Path) -> String {
        let anchored = self.relative(path).map_or_else(
            || format!("//{}", slashed(path).trim_start_matches('/')),
            |path| format!("/{path}"),
        );
        escape_glob(&anchored)
    }
}

/// Both meanings of a path. The OS follows the symlink in `link/..`, but many programs just remove both
/// parts.
fn readings(path: &Path) -> [Option<PathTarget>; 2] {
    let named = without_dots(path);
    // Paths under `/proc` and `/dev` differ from process to process.
    if named.starts_with("/proc") || named.starts_with("/dev") {
        return [None, None];
    }
    [path, &named].map(|path| Some(PathTarget { named: named.clone(), real: resolved(path)? }))
}

fn slashed(path: &Path) -> String {
    path.to_string_lossy().replace(std::path::MAIN_SEPARATOR, "/")
}

fn without_dots(path: &Path) -> PathBuf {
    let mut plain = PathBuf::new();
    for component in path.components() {
        match component {
            Component::ParentDir => drop(plain.pop()),
            other => plain.push(other),
        }
    }
    plain
}

/// The files that a glob matches now, plus the glob itself, which the shell passes on if nothing matches.
fn matches(folder: &Path, glob: &str) -> Option<Vec<PathBuf>> {
    let mut paths = vec![folder.to_owned()];
    for component in Path::new(glob).components() {
        let part = component.as_os_str().to_string_lossy();
        if !part.contains(['*', '?', '[']) {
            paths.iter_mut().for_each(|path| path.push(component));
            continue;
        }
        let entries = paths.iter().filter_map(|path| path.read_dir().ok()).flatten().flatten();
        let is_match = |name: &str| {
            wildmatch(&part, name) && (part.starts_with('.') || !name.starts_with('.'))
        };
        let matches = entries.filter(|entry| is_match(&entry.file_name().to_string_lossy()));
        paths = matches.map(|entry| entry.path()).take(MOST_PATHS).collect();
        (paths.len() < MOST_PATHS).then_some(())?;
    }
    paths.push(folder.join(glob));
    Some(paths)
}
