//! Lists the files that a recursive command (a sweep) would visit, as they are on disk now.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

use ignore::WalkBuilder;
use ignore::overrides::OverrideBuilder;

use super::credentials::is_settings;
use super::part::{CallPart, family_of, files};
use super::paths::{MOST_PATHS, PathTarget, Places};
use super::rule_files::is_agents_rule;
use crate::base::git;
use crate::base::paths::real_path;
use crate::gate::policy::{Envelope, Family};
use crate::gate::shell::{Access, FolderChange, Reach, Sweep, is_listed};

/// A folder with more entries than this is treated as having unknown contents.
const MOST_ENTRIES: usize = 300_000;

/// The parts for a sweep. A sweep that writes gives a part for each file. Any other sweep gives its folders,
/// and the files that a `deny` or `ask` rule covers.
pub fn swept(
    tool: &str,
    start: &Path,
    sweep: &Sweep,
    access: Access,
    route: &[FolderChange],
    places: &Places,
) -> Vec<CallPart> {
    let mut targets: BTreeSet<_> =
        sweep.folders.iter().flat_map(|folder| places.targets(start, route, folder)).collect();
    let writes = family_of(access) == Some(Family::Write);
    if writes || !places.watched.is_empty() {
        let is_watched = |file: &Path| {
            places.is_watched_in_passing(file)
                // A search would have to read every source file, so it looks into settings alone.
                || (sweep.reach == Reach::New || is_settings(file)) && places.has_local_credential(file)
                || sweep.follows_links && places.is_watched_in_passing(&real_path(file))
        };
        let inside = inside(&targets, sweep, |file| writes || is_watched(file));
        let is_only_searched = |target: &PathTarget| {
            target.real.is_dir()
                && !sweep.globs.is_empty()
                && places.relative(&target.real).is_some()
        };
        targets.retain(|target| !(writes && target.as_ref().is_some_and(is_only_searched)));
        targets.extend(inside);
    }
    files(tool, if writes { Access::Change } else { access }, targets)
}

/// Whether a report or a build product can safely overwrite the path: it is a temporary file, or git ignores
/// it and it is new or in a build folder.
pub fn is_disposable(PathTarget { real, .. }: &PathTarget, places: &Places) -> bool {
    let Some(path) = places.relative(real) else { return places.is_scratch(real) };
    let is_built =
        path.split('/').any(|name| is_listed("target dist build bin out coverage htmlcov", name));
    let is_ignored = |path: &str| {
        git::names_from(places.root_of(real), ["check-ignore", "-q", "--", path]).is_ok()
    };
    (is_built || !real.exists())
        && !is_agents_rule(Path::new(&path))
        && !places.is_watched(real)
        && (is_ignored(&path) || !real.exists() && is_ignored(&format!("{path}/")))
}

/// `whole`, plus the files in its folders that a `deny` or `ask` rule covers. For a change, also the files
/// that hold rules for agents or CI.
pub fn with_contents(
    mut whole: BTreeSet<Option<PathTarget>>,
    access: Access,
    places: &Places,
) -> BTreeSet<Option<PathTarget>> {
    let mut contents = BTreeSet::new();
    if !places.watched.is_empty() {
        contents = inside(&whole, &Sweep::of(Vec::new(), Reach::Everything), |file| {
            places.is_watched_in_passing(file)
        });
    }
    if access == Access::Change {
        let is_rule = |file: &Path| is_agents_rule(places.within_worktree(file));
        contents.extend(inside(&whole, &Sweep::of(Vec::new(), Reach::Unignored), is_rule));
        contents.extend(
            whole.iter().flatten().filter_map(|folder| nested_git_folder(&folder.real)).map(Some),
        );
    }
    whole.extend(contents);
    whole
}

/// The files in `folders` that an `Edit` rule denies or asks about. A formatter that is given the folder may rewrite them.
pub fn protected_inside(
    folders: &BTreeSet<Option<PathTarget>>,
    envelope: &Envelope,
    places: &Places,
) -> BTreeSet<Option<PathTarget>> {
    let rules =
        envelope.deny.iter().chain(&envelope.ask).filter(|rule| rule.family() == Family::Write);
    let globs: Vec<&str> = rules.filter_map(|rule| rule.specifier.as_deref()).collect();
    if globs.is_empty() {
        return BTreeSet::new();
    }
    inside(folders, &Sweep::of(Vec::new(), Reach::Everything), |file| {
        globs.iter().any(|glob| places.restricts(glob, file))
    })
}

/// The `.git` of a repository inside `folder`. The outer repository cannot restore that history.
fn nested_git_folder(folder: &Path) -> Option<PathTarget> {
    let entries = WalkBuilder::new(folder).standard_filters(false).build().flatten();
    let found = entries.take(MOST_ENTRIES).find(|entry| entry.file_name() == ".git")?;
    Some(PathTarget { real: real_path(found.path()), named: found.into_path() })
}

fn inside(
    folders: &BTreeSet<Option<PathTarget>>,
    sweep: &Sweep,
    is_kept: impl Fn(&Path) -> bool,
) -> BTreeSet<Option<PathTarget>> {
    let mut found = BTreeSet::new();
    for folder in folders.iter().flatten().filter(|folder| folder.real.is_dir()) {
        match files_under(&folder.real, sweep) {
            Some(all) => {
                let kept: Vec<_> = all.into_iter().filter(|file| is_kept(file)).collect();
                found.extend((kept.len() > MOST_PATHS).then_some(None));
                found.extend(
                    kept.into_iter()
                        .take(MOST_PATHS)
                        .map(|named| Some(PathTarget { real: real_path(&named), named })),
                );
            }
            None => drop(found.insert(None)),
        }
    }
    found
}

/// `None` if the files cannot all be listed.
fn files_under(folder: &Path, sweep: &Sweep) -> Option<Vec<PathBuf>> {
    if matches!(sweep.reach, Reach::Tracked | Reach::New) {
        return git::files_under(folder, sweep.reach == Reach::Tracked).ok();
    }
    let mut globs = OverrideBuilder::new(folder);
    for glob in &sweep.globs {
        // A glob with a folder is relative to where the program runs, so only its last component is reliable.
        let name = glob.trim_start_matches("**/").trim_start_matches("!**/");
        let anywhere = match name.trim_end_matches('/').rsplit_once('/') {
            Some(_) if glob.starts_with('!') => continue,
            Some((_, name)) => name,
            None => glob,
        };
        globs.case_insensitive(!glob.starts_with('!')).ok()?.add(anywhere).ok()?;
    }
    let globs = globs.build().ok()?;
    let mut walk = WalkBuilder::new(folder);
    walk.standard_filters(sweep.reach != Reach::Everything).hidden(sweep.reach == Reach::Visible);
    walk.overrides(globs.clone()).follow_links(sweep.follows_links);
    let mut files = Vec::new();
    for (count, entry) in
        walk.filter_entry(|entry| entry.file_name() != ".git").build().flatten().enumerate()
    {
        (count < MOST_ENTRIES).then_some(())?;
        let is_folder = entry.file_type().is_some_and(|kind| kind.is_dir());
        // An action on a folder whose name matches applies to everything in the folder.
        let is_named = is_folder
            && sweep.reach == Reach::Everything
            && globs.matched(entry.path(), false).is_whitelist()
            && !sweep.globs.iter().any(|glob| glob == "*");
        if is_named {
            files.extend(files_under(entry.path(), &Sweep { globs: Vec::new(), ..sweep.clone() })?);
        }
        files.extend((!is_folder || is_named).then(|| entry.into_path()));
    }
    Some(files)
}
