//! Asks git which files a command would take from history or from the stash.

use std::collections::BTreeSet;
use std::path::Path;

use super::paths::{PathTarget, Places};
use crate::base::git::names_from;
use crate::base::paths::real_path;
use crate::gate::shell::Held;

/// A user name in a URL is treated as a token if it has at least this many characters.
const TOKEN_LENGTH: usize = 20;

/// All the files of a stash, or otherwise the files that a `deny` or `ask` rule covers. `None` is an unknown
/// file.
pub fn files(
    held: &Held,
    folders: &BTreeSet<Option<PathTarget>>,
    places: &Places,
) -> BTreeSet<Option<PathTarget>> {
    let is_stash = *held == Held::Stash;
    let mut found = BTreeSet::new();
    for folder in folders.iter().filter(|_| is_stash || !places.watched.is_empty()) {
        let Some((folder, names)) =
            folder.as_ref().and_then(|folder| Some((folder, names(held, &folder.real, places)?)))
        else {
            found.insert(None);
            continue;
        };
        let paths = names.iter().map(|name| places.root_of(&folder.real).join(name));
        let kept = paths.filter(|path| {
            is_stash || places.is_watched_in_passing(path) || places.has_local_credential(path)
        });
        found.extend(kept.map(|named| Some(PathTarget { real: real_path(&named), named })));
    }
    found
}

/// The paths of the files, relative to the work tree's root.
fn names(held: &Held, folder: &Path, places: &Places) -> Option<Vec<String>> {
    let git = |first: &[&str], rest: &[String]| {
        names_from(folder, first.iter().copied().chain(rest.iter().map(String::as_str))).ok()
    };
    const NAMES: [&str; 4] = ["--name-status", "-z", "--format=", "--no-relative"];
    match held {
        Held::Patched { arguments, paths } => {
            let exact = arguments.as_ref().and_then(|arguments| arguments.split_first());
            exact
                .and_then(|(subcommand, rest)| git(&[&[&**subcommand], &NAMES[..]].concat(), rest))
                .or_else(|| {
                    git(&[&["log", "--all", "--reflog", "-m"], &NAMES[..], &["--"]].concat(), paths)
                })
        }
        // A word that is not a revision is a path, which has already been checked in the work tree.
        Held::Revision { name, paths } => Some(
            git(
                &[
                    "ls-tree",
                    "-r",
                    "-z",
                    "--name-only",
                    if name.ends_with("^3") { "--full-tree" } else { "--full-name" },
                    name,
                    "--",
                ],
                &folders_of(paths),
            )
            .unwrap_or_default(),
        ),
        Held::Object(id) => {
            git(&["cat-file", "-e", &format!("{id}^{{blob}}")], &[]).is_none().then(Vec::new)
        }
        Held::RemoteUrls => {
            let urls =
                git(&["config", "-z", "--get-regexp", r"^remote\..*url$"], &[]).unwrap_or_default();
            let has_credential = |url: &String| {
                let user = url
                    .split_once("://")
                    .and_then(|(_, rest)| rest.split('/').next()?.rsplit_once('@'));
                user.is_some_and(|(user, _)| user.contains(':') || user.len() >= TOKEN_LENGTH)
            };
            Some(Vec::from_iter(urls.iter().any(has_credential).then(|| ".git/config".to_owned())))
        }
        Held::Stash => {
            let Some(made) = git(
                &[
                    "log",
                    "-1",
                    "--date=format-local:%Y-%m-%dT%H:%M:%SZ",
                    "--format=%cd",
                    "refs/stash",
                    "--",
                ],
                &[],
            ) else {
                return Some(Vec::new());
            };
            match made.first()?.cmp(&places.run_started) {
                std::cmp::Ordering::Greater => Some(Vec::new()),
                std::cmp::Ordering::Equal => git(
                    &[
                        "diff",
                        "--name-only",
                        "--no-renames",
                        "--no-relative",
                        "-z",
                        "stash^",
                        "stash",
                    ],
                    &[],
                ),
                // The stash is older than the run, so treat it as a person's.
                std::cmp::Ordering::Less => None,
            }
        }
    }
}

/// The paths to pass to `ls-tree`. It does not support wildcards, so with a wildcard everything is listed.
fn folders_of(paths: &[String]) -> Vec<String> {
    let is_plain = paths.iter().all(|path| !path.contains(['*', '?', '[', ':']));
    if is_plain { paths.to_vec() } else { Vec::new() }
}
