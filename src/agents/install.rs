//! Installs the oracle in a project's settings for one client, and takes it out again.

use std::path::Path;
use std::{fs, io};

use schemars::JsonSchema;
use serde::Serialize;

use super::clients::{CLAUDE, SetupOptions};
use super::clients::{Client, SettingsContent};
use super::settings;
use crate::base::files::{self, Installation};
use crate::base::git::Repo;
use crate::base::paths::real_path;
use crate::base::{Context, Error, Result, Warning};
use crate::gate::{OwnCommand, OwnCommands};
use crate::knowledge::Knowledge;
use crate::setup::init;

#[derive(Clone, Copy)]
pub struct SetUp {
    pub is_removal: bool,
    pub is_dry_run: bool,
    /// Whether every tool call of a run goes to the gate.
    pub gates: bool,
}

#[derive(Debug, Serialize, JsonSchema)]
pub struct SetupChange {
    pub path: String,
    pub outcome: Installation,
    /// Why the file was left alone.
    pub problem: Option<String>,
    /// A unified diff.
    pub diff: String,
}

/// Installs or removes a client's settings. Installing also creates the store if the team has none, so that
/// replies can be saved.
pub fn set_up_client(
    knowledge: &Knowledge,
    client: &'static Client,
    request: SetUp,
    commands: OwnCommands,
    allowed_commands: &[String],
) -> Result<Vec<SetupChange>> {
    let stores = &knowledge.stores;
    let bare = || {
        Error::refused("a bare repository has no project settings").hint("run this in a work tree")
    };
    let root = real_path(stores.repo().work_tree().ok_or_else(bare)?);
    let files = (client.files)(&SetupOptions {
        client,
        is_plugin: false,
        gates: request.gates || client.has_hooks_in(&root, true),
        persons_commands: commands().iter().flat_map(OwnCommand::persons_forms).collect(),
        allowed_commands: allowed_commands.to_vec(),
    });
    let changes = files
        .iter()
        .map(|(path, content)| request.apply(&root, path, content))
        .collect::<Result<_>>()?;
    let store = stores.home()?;
    let is_for_real = !request.is_removal && !request.is_dry_run;
    let ignored = stores.repo().ignored_among(&Vec::from_iter(files.iter().map(|(path, _)| *path)));
    if is_for_real && !ignored.is_empty() {
        let warning = Warning::new(format!(
            "git ignores {}, so teammates will not get it",
            ignored.join(", ")
        ));
        stores.warnings.add(warning.hint("commit it with `git add --force`"));
    }
    let tips = store.tips()?;
    if is_for_real && tips.local.or(tips.upstream).is_none() {
        let created =
            if store.is_unfetched() { Err(store.absent()) } else { init(knowledge, false, None) };
        stores.warnings.add(created.map_or_else(Warning::from, |created| {
            Warning::new(format!(
                "there was no store, so one was created on the branch {}",
                created.branch
            ))
        }));
    }
    Ok(changes)
}

pub fn is_gated(repo: &Repo, client: &Client) -> bool {
    let gates =
        |client: &Client| repo.work_tree().is_some_and(|root| client.has_hooks_in(root, true));
    gates(client) || !client.marks.is_empty() && gates(&CLAUDE)
}

impl SetUp {
    /// Installs or removes a file outside any project.
    pub fn own_file(self, path: &Path, text: &str) -> Result<SetupChange> {
        let folder = real_path(path.parent().unwrap_or(path));
        let name = path.file_name().unwrap_or_default();
        let change =
            self.apply(&folder, &name.to_string_lossy(), &SettingsContent::Whole(text.to_owned()))?;
        Ok(SetupChange { path: path.display().to_string(), diff: String::new(), ..change })
    }

    fn apply(self, root: &Path, name: &str, content: &SettingsContent) -> Result<SetupChange> {
        let path = real_path(&root.join(name));
        let attempt = format!("change {name}");
        let change =
            |outcome, problem, diff| SetupChange { path: name.to_owned(), outcome, problem, diff };
        let edited = match files::read(&path).context(&attempt)?.map(String::from_utf8).transpose()
        {
            // Do not follow a symlink out of the work tree or into `.git`: it may have come with the clone.
            _ if !path.starts_with(root) || path.starts_with(root.join(".git")) => {
                Err("it is a link that leads out of the work tree".to_owned())
            }
            Err(_) => Err("it is not UTF-8".to_owned()),
            Ok(None) if self.is_removal => {
                return Ok(change(Installation::Unchanged, None, String::new()));
            }
            Ok(old) => self
                .edited(old.as_deref().unwrap_or_default(), content)
                .map(|new| (old.unwrap_or_default(), new)),
        };
        let (old, new) = match edited {
            Ok((old, new)) if old == new => {
                return Ok(change(Installation::Unchanged, None, String::new()));
            }
            Ok(texts) => texts,
            Err(problem) => return Ok(change(Installation::Manual, Some(problem), String::new())),
        };
        match (self.is_dry_run, new.is_empty()) {
            (true, _) => {}
            (false, true) => remove_with_empty_folders(&path, root).context(&attempt)?,
            (false, false) => {
                files::write(&path, new.as_bytes(), files::PLAIN).context(&attempt)?
            }
        }
        let diff = similar::TextDiff::from_lines(&old, &new)
            .unified_diff()
            .header(&format!("a/{name}"), &format!("b/{name}"))
            .to_string();
        Ok(change(
            if self.is_removal { Installation::Removed } else { Installation::Installed },
            None,
            diff,
        ))
    }

    /// The file's new text, keeping the file's byte order mark and line endings.
    fn edited(self, old: &str, content: &SettingsContent) -> Result<String, String> {
        let (mark, text) = old.split_at(if old.starts_with('\u{feff}') { 3 } else { 0 });
        let plain = text.replace("\r\n", "\n");
        let new = match content {
            SettingsContent::Whole(_) if self.is_removal => String::new(),
            SettingsContent::Whole(ours) => ours.clone(),
            SettingsContent::Json { entries, allows_comments } => {
                settings::edit_json(&plain, entries, *allows_comments, self.is_removal)?
            }
            SettingsContent::TomlServer => settings::edit_toml_server(&plain, self.is_removal)?,
        };
        Ok(match new {
            new if new == plain => old.to_owned(),
            new if new.is_empty() => new,
            new if text.contains("\r\n") => mark.to_owned() + &new.replace('\n', "\r\n"),
            new => mark.to_owned() + &new,
        })
    }
}

fn remove_with_empty_folders(path: &Path, root: &Path) -> io::Result<()> {
    fs::remove_file(path)?;
    // This stops at the first folder that holds something else.
    let _ =
        path.ancestors().skip(1).take_while(|folder| *folder != root).try_for_each(fs::remove_dir);
    Ok(())
}
