//! Installs the oracle's git hooks alongside any existing hooks, and removes them without leaving a trace.

use std::path::{Path, PathBuf};
use std::{fs, io};

use schemars::JsonSchema;
use serde::Serialize;

use crate::base::files::{self, Installation};
use crate::base::git::Repo;
use crate::base::{Context, Result};

const START: &str = "# >>> git-oracle\n";
const END: &str = "# <<< git-oracle\n";
const MOVED: &str = "before-oracle";
const RUN_MOVED: &str =
    "if [ -x \"$0.before-oracle\" ]; then exec \"$0.before-oracle\" \"$@\"; fi\n";

struct Hook {
    name: &'static str,
    script: &'static str,
}

const IN_CLONES: &[Hook] = &[
    Hook { name: "pre-commit", script: include_str!("../../hooks/pre-commit") },
    Hook { name: "pre-push", script: include_str!("../../hooks/pre-push") },
];
const ON_SERVERS: &[Hook] =
    &[Hook { name: "pre-receive", script: include_str!("../../hooks/pre-receive") }];

#[derive(Debug, Clone, Serialize, JsonSchema)]
pub struct HookChange {
    pub hook: &'static str,
    pub path: PathBuf,
    pub outcome: Installation,
    /// The text that the user must add to `path`, if git-oracle does not edit that file itself.
    pub snippet: Option<String>,
}

pub fn set_up_git(repo: &Repo, is_removal: bool, is_dry_run: bool) -> Result<Vec<HookChange>> {
    let mut changes = Vec::new();
    let folder = repo.hooks_folder()?;
    let root = repo.work_tree();
    // A hook installed before a hook manager changed the hooks folder must still be found and removed.
    let own_folder = if folder.starts_with(repo.git_folder()) {
        folder.clone()
    } else {
        repo.git_folder().join("hooks")
    };
    for hook in if root.is_some() { IN_CLONES } else { ON_SERVERS } {
        let path = own_folder.join(hook.name);
        let change =
            |path, outcome, snippet| HookChange { hook: hook.name, path, outcome, snippet };
        if let Some((file, snippet)) =
            hook.managed_elsewhere(&folder, &own_folder, root).filter(|_| !is_removal)
        {
            let is_there = fs::read_to_string(&file).is_ok_and(|text| text.contains("git-oracle"));
            changes.push(if is_there {
                change(file, Installation::Unchanged, None)
            } else {
                change(file, Installation::Manual, Some(snippet))
            });
            continue;
        }
        let outcome = if is_removal {
            hook.remove(&path, is_dry_run)
        } else {
            hook.install(&path, is_dry_run)
        };
        let outcome = outcome.context(format_args!("change {}", path.display()))?;
        changes.push(change(path, outcome, None));
    }
    Ok(changes)
}

impl Hook {
    /// The part of the script from the start marker to the end marker, inclusive.
    fn block(&self) -> &'static str {
        &self.script[self.script.find(START).unwrap_or(0)..]
    }

    /// If the hook is managed elsewhere, returns the file that the user should edit and the text to add. A
    /// hook manager would overwrite our edit, and a shared folder or a symlink's target is not this
    /// repository's.
    fn managed_elsewhere(
        &self,
        folder: &Path,
        own_folder: &Path,
        root: Option<&Path>,
    ) -> Option<(PathBuf, String)> {
        let name = self.name;
        let path = folder.join(self.name);
        let in_root = |names: &[&str]| {
            names.iter().filter_map(|name| Some(root?.join(name))).find(|file| file.exists())
        };
        let is_made_by = |marker: &str| {
            fs::read_to_string(folder.join("pre-commit")).is_ok_and(|text| text.contains(marker))
        };
        if let Some(file) =
            in_root(&["lefthook.yml", "lefthook.yaml", ".lefthook.yml", ".lefthook.yaml"])
        {
            let stdin = if name == "pre-push" { "\n      use_stdin: true" } else { "" };
            Some((
                file,
                format!(
                    "{name}:\n  jobs:\n    - name: oracle\n      run: git-oracle hook {name}{stdin}\n"
                ),
            ))
        } else if let Some(file) =
            in_root(&[".pre-commit-config.yaml"]).filter(|_| is_made_by("pre-commit.com"))
        {
            let settings = "language: system\n      pass_filenames: false\n      always_run: true\n      verbose: true";
            Some((
                file,
                format!(
                    "- repo: local\n  hooks:\n    - id: oracle-{name}\n      name: git oracle\n      entry: git-oracle hook {name}\n      stages: [{name}]\n      {settings}\n"
                ),
            ))
        } else if folder.ends_with(".husky/_") {
            Some((folder.parent()?.join(name), self.block().to_owned()))
        } else {
            (folder != own_folder || path.is_symlink()).then(|| (path, self.block().to_owned()))
        }
    }

    /// In an existing shell script the block goes first, so that `exec` cannot skip it and `$0` is unchanged.
    /// Any other existing hook is renamed, and runs after the oracle's hook.
    fn install(&self, path: &Path, is_dry_run: bool) -> io::Result<Installation> {
        let old = files::read(path)?;
        let text = old.clone().unwrap_or_default();
        let new = match (
            &old,
            split_at_block(&text),
            shebang_length(&text).filter(|_| is_executable(path)),
        ) {
            (None, ..) => self.script.into(),
            (_, Some((head, tail)), _) => [head, self.block().as_bytes(), tail].concat(),
            (_, None, Some(length)) => {
                [&text[..length], self.block().as_bytes(), &text[length..]].concat()
            }
            (_, None, None) => {
                if !is_dry_run {
                    move_aside(path)?;
                }
                [self.script, RUN_MOVED].concat().into()
            }
        };
        if old.as_ref() == Some(&new) {
            return Ok(Installation::Unchanged);
        }
        if !is_dry_run {
            files::write(path, &new, files::EXECUTABLE)?;
        }
        Ok(Installation::Installed)
    }

    fn remove(&self, path: &Path, is_dry_run: bool) -> io::Result<Installation> {
        let text = files::read(path)?.filter(|_| !path.is_symlink()).unwrap_or_default();
        let Some((head, tail)) = split_at_block(&text) else { return Ok(Installation::Unchanged) };
        let is_ours = self
            .script
            .as_bytes()
            .strip_prefix(head)
            .is_some_and(|rest| rest.starts_with(START.as_bytes()));
        let moved = path.with_extension(MOVED);
        match tail {
            _ if is_dry_run => {}
            [] if is_ours => fs::remove_file(path)?,
            _ if is_ours && tail == RUN_MOVED.as_bytes() && moved.exists() => {
                fs::rename(moved, path)?
            }
            _ => files::write(path, &[head, tail].concat(), files::EXECUTABLE)?,
        }
        Ok(Installation::Removed)
    }
}

/// The text before the oracle's block, and the text after it.
fn split_at_block(text: &[u8]) -> Option<(&[u8], &[u8])> {
    let find =
        |marker: &str| text.windows(marker.len()).position(|window| window == marker.as_bytes());
    let start = find(START)?;
    let end = find(END)?;
    (start < end).then(|| (&text[..start], &text[end + END.len()..]))
}

/// The length of the shebang line, if it names a shell that can run the oracle's block.
fn shebang_length(text: &[u8]) -> Option<usize> {
    let length = text.iter().position(|&byte| byte == b'\n')? + 1;
    let mut words = str::from_utf8(&text[..length - 1]).ok()?.strip_prefix("#!")?.split([' ', '/']);
    words.any(|word| ["sh", "bash", "dash", "ksh", "zsh"].contains(&word)).then_some(length)
}

fn move_aside(path: &Path) -> io::Result<()> {
    let aside = path.with_extension(MOVED);
    if aside.exists() {
        return Err(io::Error::other(format!(
            "{} is in the way; move it and try again",
            aside.display()
        )));
    }
    fs::rename(path, aside)
}

/// Git skips a hook that is not executable. Adding the block to such a hook would enable it.
fn is_executable(path: &Path) -> bool {
    #[cfg(unix)]
    return path
        .metadata()
        .is_ok_and(|file| std::os::unix::fs::MetadataExt::mode(&file) & 0o111 != 0);
    #[cfg(not(unix))]
    return path.exists();
}
