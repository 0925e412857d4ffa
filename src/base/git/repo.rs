//! Opening a repository, and its configuration.

use std::collections::HashMap;
use std::path::{Path, PathBuf};
use std::process::Command;
use std::sync::{Arc, Mutex};

use gix::bstr::ByteSlice;

use super::binary;
use crate::base::error::{Context, Result};
use crate::base::paths::real_path;

#[derive(Clone)]
pub struct Repo {
    pub(super) gix: gix::Repository,
    /// Whether this is the repository that `GIT_DIR` and related variables refer to.
    pub(super) is_current: bool,
    /// Set if the refs are in the reftable format, which gix cannot read.
    pub(super) reftable: Option<Arc<Mutex<Replies>>>,
}

impl Repo {
    /// The repository that `git` would use in the current folder.
    pub fn discover() -> Result<Self> {
        let here = std::env::current_dir().context("find the current folder")?;
        let discover = |trust| {
            gix::ThreadSafeRepository::discover_with_environment_overrides_opts(
                &here,
                Default::default(),
                move |options, _| trusting(options, trust),
            )
        };
        let opened = match discover(false) {
            Err(_) => binary::accepts(None).map(|()| discover(true))?,
            opened => opened,
        };
        Ok(Self::new(opened.context("open the repository")?.into(), true))
    }

    /// Opens the repository at `path`, ignoring `GIT_DIR`.
    pub fn open(path: &Path) -> Result<Self> {
        let open = |trust| gix::open_opts(path, trusting(gix::open::Options::default(), trust));
        let opened = open(false)
            .or_else(|error| binary::accepts(Some(path)).map_or(Err(error), |()| open(true)));
        Ok(Self::new(opened.context(format_args!("open {}", path.display()))?, false))
    }

    /// Opens a bare mirror that this tool created and only reads. Skips the user's config, because loading it
    /// would take most of the time.
    pub fn open_mirror(path: &Path) -> Result<Self> {
        let options = gix::open::Options::isolated()
            .open_path_as_is(true)
            .with_enforced_trust(gix::sec::Trust::Full);
        Ok(Self::new(
            gix::open_opts(path, options).context(format_args!("open {}", path.display()))?,
            false,
        ))
    }

    /// Opens the bare repository at `path`, after creating it if there is none.
    pub fn open_or_create(path: &Path) -> Result<Self> {
        let is_vacant = |path: &Path| {
            path.read_dir().map_or(!path.exists(), |mut files| files.next().is_none())
        };
        if is_vacant(path) {
            let attempt = format!("create {}", path.display());
            let parent = path.parent().unwrap_or(path);
            std::fs::create_dir_all(parent).context(&attempt)?;
            // Create it in a temporary folder and rename, so that no other process sees a half-made
            // repository.
            let staging = tempfile::tempdir_in(parent).context(&attempt)?;
            gix::init_bare(staging.path()).context(&attempt)?;
            if let Err(error) = std::fs::rename(staging.path(), path)
                && is_vacant(path)
            {
                return Err(error).context(&attempt);
            }
        }
        Self::open(path)
    }

    fn new(mut gix: gix::Repository, is_current: bool) -> Self {
        // Replaying history reads each tree twice: as a commit's, then as its child's parent's.
        gix.object_cache_size_if_unset(4 * 1024 * 1024);
        // Without this, each object in a pack is rebuilt from the start of its chain of deltas.
        gix.objects.set_pack_cache(|| {
            Box::new(gix::odb::pack::cache::lru::MemoryCappedHashmap::new(24 * 1024 * 1024))
        });
        let has_reftable = gix
            .config_snapshot()
            .string("extensions.refStorage")
            .is_some_and(|storage| storage != "files");
        Self { gix, is_current, reftable: has_reftable.then(Default::default) }
    }

    /// A function that reopens the repository, so that another thread can read its objects.
    pub fn opener(&self) -> impl Fn() -> Result<Self> + Sync + use<> {
        let folder = self.gix.git_dir().to_owned();
        let objects = self.gix.objects.store_ref().path().to_owned();
        let is_current = self.is_current;
        move || {
            let mut gix =
                gix::open_opts(&folder, trusting(Default::default(), true).open_path_as_is(true))
                    .context("open the repository")?;
            read_objects_at(&mut gix, &objects)?;
            Ok(Self::new(gix, is_current))
        }
    }

    pub fn work_tree(&self) -> Option<&Path> {
        self.gix.workdir()
    }

    /// The root of the main work tree, even from a linked worktree. For a bare repository, the repository
    /// itself.
    pub fn main_root(&self) -> PathBuf {
        let common = real_path(self.gix.common_dir());
        match (common.parent(), self.work_tree()) {
            (Some(root), _) if common.ends_with(".git") => root.to_owned(),
            (_, Some(root)) => real_path(root),
            _ => common,
        }
    }

    /// The current folder, relative to the root of the work tree.
    pub fn prefix(&self) -> PathBuf {
        self.gix.prefix().ok().flatten().map(Path::to_owned).unwrap_or_default()
    }

    /// The `paths` that git ignores. Paths are relative to the root of the work tree.
    pub fn ignored_among(&self, paths: &[&str]) -> Vec<String> {
        let mut command = self.git();
        command
            .current_dir(self.work_tree().unwrap_or(Path::new(".")))
            .args(["check-ignore", "--"])
            .args(paths);
        // `git check-ignore` fails if no path is ignored.
        let listed = binary::query(command, "find the ignored files").unwrap_or_default();
        listed.lines().map(str::to_owned).collect()
    }

    pub fn is_same_as(&self, other: &Self) -> bool {
        real_path(self.gix.common_dir()) == real_path(other.gix.common_dir())
    }

    /// A setting's value outside any repository.
    pub fn global_config(key: &str) -> Option<String> {
        let options = gix::open::Options::default().cli_overrides(command_line_config());
        let value = gix::config(None, &options).ok()?.string(key)?.to_str_lossy().into_owned();
        (!value.is_empty()).then_some(value)
    }

    pub fn config(&self, key: &str) -> Option<String> {
        let value = self.gix.config_snapshot().string(key)?;
        (!value.is_empty()).then(|| value.to_str_lossy().into_owned())
    }

    /// Rereads a setting from this repository's config file, to see changes made since it was opened.
    pub fn current_config(&self, key: &str) -> Option<String> {
        let path = self.gix.common_dir().join("config");
        let file =
            gix::config::File::from_path_no_includes(path, gix::config::Source::Local).ok()?;
        Some(file.string(key)?.to_str_lossy().into_owned())
    }

    /// Sets `key` in this repository's own config.
    pub fn set_config(&self, key: &str, value: &str) -> Result<()> {
        configure(Some(self), key, Some(value))
    }

    /// Whether `key` is set in this repository's own config, rather than in the user's or the system's.
    pub fn sets_locally(&self, key: &str) -> bool {
        let is_local = |meta: &gix::config::file::Metadata| {
            meta.source.kind() == gix::config::source::Kind::Repository
        };
        self.gix.config_snapshot().plumbing().string_filter(key, is_local).is_some()
    }

    pub fn config_all(&self, key: &str) -> Vec<String> {
        let values = self.gix.config_snapshot().plumbing().strings(key).unwrap_or_default();
        values.iter().map(|value| value.to_str_lossy().into_owned()).collect()
    }

    pub fn config_bool(&self, key: &str) -> Result<bool> {
        let value = self.gix.config_snapshot().try_boolean(key);
        Ok(value.context(format_args!("read git config {key}"))?.unwrap_or(false))
    }

    pub fn remotes(&self) -> Vec<String> {
        self.gix.remote_names().iter().map(|name| name.to_string()).collect()
    }

    pub(super) fn git(&self) -> Command {
        let mut command = Command::new("git");
        command.env_remove("GIT_INDEX_FILE");
        if !self.is_current {
            binary::leave_repository(&mut command);
            command.arg("--git-dir").arg(self.gix.git_dir());
        }
        command
    }

    /// Runs a command that is local and never prompts.
    pub(super) fn query(&self, arguments: &[&str], attempt: &str) -> Result<String> {
        let mut command = self.git();
        command.args(arguments);
        binary::query(command, attempt)
    }
}

pub(super) fn read_objects_at(gix: &mut gix::Repository, folder: &Path) -> Result<()> {
    let objects = gix::odb::at(folder, gix.object_hash()).context("open the object database")?;
    gix.objects = gix::odb::memory::Proxy::new(objects, gix.object_hash()).with_write_passthrough();
    Ok(())
}

/// gix supports only some ways to declare a `safe.directory`. If gix refuses a repository, callers ask git,
/// and retry with `is_vouched_for` if git accepts it.
fn trusting(options: gix::open::Options, is_vouched_for: bool) -> gix::open::Options {
    let options = options.cli_overrides(command_line_config());
    if is_vouched_for {
        options.with_enforced_trust(gix::sec::Trust::Full)
    } else {
        options.bail_if_untrusted(true)
    }
}

/// Cached replies to git's ref queries, keyed by arguments, with the list of reftables that they are valid
/// for.
#[derive(Default)]
pub(super) struct Replies {
    pub tables: Vec<u8>,
    pub by_arguments: HashMap<String, Option<String>>,
}

/// The settings of `git -c key=value oracle …`, which gix does not read by itself.
fn command_line_config() -> Vec<String> {
    let quoted = std::env::var("GIT_CONFIG_PARAMETERS").unwrap_or_default();
    shlex::split(&quoted).unwrap_or_default()
}

/// Sets or unsets `key` in a repository's own config, or in the user's global config if `repo` is `None`.
pub fn configure(repo: Option<&Repo>, key: &str, value: Option<&str>) -> Result<()> {
    const NOT_SET: i32 = 5;
    let attempt = format!("set git config {key}");
    let mut command = repo.map_or_else(|| Command::new("git"), Repo::git);
    command.args(["config", if repo.is_some() { "--local" } else { "--global" }]);
    command.arg(if value.is_some() { "--replace-all" } else { "--unset-all" }).arg(key).args(value);
    match command.output().context(&attempt)? {
        output if value.is_none() && output.status.code() == Some(NOT_SET) => Ok(()),
        output => binary::stdout_of(output, &attempt).map(drop),
    }
}
