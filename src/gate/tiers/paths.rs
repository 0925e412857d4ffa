//! Where a path leads, and which patterns cover it.

use std::collections::BTreeSet;
use std::path::{Component, Path, PathBuf};

use super::own_commands::OwnCommands;
use crate::base::paths::{escape_glob, matches_path, resolved, wildmatch};
use crate::gate::shell::is_listed;
use crate::gate::shell::{Certainty, ShellWord, Step};

/// What may mean more paths than this is taken as unknown.
pub const MOST_PATHS: usize = 2000;

/// The folders that rules are relative to, and what belongs to the gate itself.
pub struct Places {
    pub root: PathBuf,
    pub home: Option<PathBuf>,
    /// The git folder, the hooks and this program, wherever they are.
    pub guarded: Vec<PathBuf>,
    /// The paths of the rules that deny or ask.
    pub watched: Vec<String>,
    pub branch: String,
    pub commands: OwnCommands,
}

#[derive(Debug, Clone, PartialEq, Eq, PartialOrd, Ord)]
pub struct Target {
    /// Without `..`, and with its links as they are.
    pub named: PathBuf,
    pub real: PathBuf,
}

impl Places {
    /// Everything that `path` may mean after the `cd`s of `route`. `None` stands for what is not known.
    pub fn targets(
        &self,
        folder: &Path,
        route: &[Step],
        path: &ShellWord,
    ) -> BTreeSet<Option<Target>> {
        let from_all =
            |folders: &BTreeSet<Option<PathBuf>>, path: &ShellWord| -> BTreeSet<Option<Target>> {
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

    /// From the root, if it is inside.
    pub fn relative(&self, path: &Path) -> Option<String> {
        path.strip_prefix(&self.root).ok().map(slashed)
    }

    pub fn shown(&self, path: &Path) -> String {
        self.relative(path).filter(|path| !path.is_empty()).unwrap_or_else(|| slashed(path))
    }

    /// For a rule that restricts: in any letter case, and `.env` is `.env.local` too, though not its sample.
    pub fn restricts(&self, pattern: &str, path: &Path) -> bool {
        let is_sample = || {
            path.extension().is_some_and(|end| {
                is_listed("example sample template dist", &end.to_string_lossy())
            })
        };
        self.covers(pattern, path, true)
            || pattern.ends_with(".env")
                && self.covers(&format!("{pattern}.*"), path, true)
                && !is_sample()
    }

    /// Whether a rule that restricts covers it. A sweep asks this of every file, so most are told by a glance.
    pub fn is_watched(&self, path: &Path) -> bool {
        let lower = path.to_string_lossy().to_lowercase();
        let may_match = |pattern: &str| {
            pattern.contains(['[', '\\'])
                || pattern
                    .to_lowercase()
                    .split(['/', '*', '?', '~'])
                    .all(|piece| piece == "." || lower.contains(piece))
        };
        self.watched.iter().any(|pattern| may_match(pattern) && self.restricts(pattern, path))
    }

    /// A file that lies directly in the temporary folder.
    pub fn is_scratch(&self, path: &Path) -> bool {
        [std::env::temp_dir(), "/tmp".into()]
            .iter()
            .any(|folder| path.parent() == resolved(folder).as_deref())
            && !path.is_dir()
    }

    /// As in a gitignore file, with `//` for the file system's root and `~/` for the home folder.
    pub fn covers(&self, pattern: &str, path: &Path, ignores_case: bool) -> bool {
        let pattern = pattern.trim_end_matches('/');
        let (path, pattern) = match (pattern.strip_prefix("//"), pattern.strip_prefix("~/")) {
            (Some(rest), _) => {
                (Some(slashed(path).trim_start_matches('/').to_owned()), rest.to_owned())
            }
            (_, Some(rest)) => (
                self.home.as_ref().and_then(|home| path.strip_prefix(home).ok()).map(slashed),
                rest.to_owned(),
            ),
            _ if pattern.contains('/') => (
                self.relative(path),
                pattern.trim_start_matches("./").trim_start_matches('/').to_owned(),
            ),
            _ => (self.relative(path), format!("**/{pattern}")),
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

    /// The pattern that covers this path, and no file beside it.
    pub fn pattern_for(&self, path: &Path) -> String {
        let anchored = self.relative(path).map_or_else(
            || format!("//{}", slashed(path).trim_start_matches('/')),
            |path| format!("/{path}"),
        );
        escape_glob(&anchored)
    }
}

/// The system takes `link/..` from where the link leads, and many programs do not.
fn readings(path: &Path) -> [Option<Target>; 2] {
    let named = without_dots(path);
    // These mean something else to each process.
    if named.starts_with("/proc") || named.starts_with("/dev") {
        return [None, None];
    }
    [path, &named].map(|path| Some(Target { named: named.clone(), real: resolved(path)? }))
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

/// The files that a glob matches now, and the glob itself, which the shell leaves if there are none.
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
