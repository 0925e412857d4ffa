//! What the rest of a tree says about a file: links to it, its sidecar, its package.
//!
//! A [`Layout`] is kept up to date from diffs, so a commit costs only what it changed.

use std::collections::{BTreeMap, BTreeSet};

use globset::{GlobSet, GlobSetBuilder};
use serde::{Deserialize, Serialize};

use super::context::{Code, FileContext};
use super::formats::DocumentFormat;
use super::imports;
use super::kinds::{self, OVERRIDE};
use super::name::{Name, is_index, is_series};
use super::place::{Foreign, Place, ancestors, foreign, names_decisions, resolve};
use super::scope::glob;
use super::status::TeamWords;
use super::taught::Taught;
use super::translations;
use super::words::is_among;
use crate::base::git::{Change, Oid, TreeChanges};
use crate::base::limits;

const MANIFESTS: &str = "package.json Cargo.toml go.mod pyproject.toml setup.py pom.xml \
    build.gradle build.gradle.kts composer.json Gemfile mix.exs pubspec.yaml Package.swift \
    project.json build.sbt deno.json";
const CODE: &str = "rs go py js jsx ts tsx java kt scala rb php cs c cc cpp h swift ex dart vue \
    svelte tf sql";
/// This Python file marks a folder of documentation, not of code.
const SPHINX_SETTINGS: &str = "conf.py";
/// As deep as Claude Code follows imports, and far enough for links to links.
const HOPS: usize = 5;

/// The target recorded for a link that leaves the tree. No real path in a tree has this spelling.
const OUTSIDE: &str = "..";

/// What a team's configuration adds.
#[derive(Debug, Clone, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct SourceConfig {
    pub globs: Vec<String>,
    pub words: TeamWords,
    /// What people have taught about each document, by its path.
    pub taught: BTreeMap<String, Taught>,
}

#[derive(Debug, Clone, Default, Serialize, Deserialize)]
pub struct Layout {
    /// Each `.adr-dir` file, and the folder that it names.
    adr_folders: BTreeMap<String, String>,
    manifests: BTreeSet<String>,
    sidecars: BTreeMap<String, Oid>,
    /// Each symbolic link, and the path that it leads to.
    links: BTreeMap<String, String>,
    /// The guides, and their blobs.
    guides: BTreeMap<String, Oid>,
    /// Each path that is imported, whether or not it exists, and the guides that import it.
    imports: BTreeMap<String, BTreeSet<String>>,
    /// Messages about guides that import or link to a file that the tree lacks.
    broken: BTreeSet<String>,
    /// The number of code files in each top-level folder.
    code_files: BTreeMap<String, usize>,
    /// The number of documents in each folder, grouped at most two levels deep.
    documents: BTreeMap<String, usize>,
    document_paths: BTreeSet<String>,
    /// Each translation, and its original.
    translations: BTreeMap<String, String>,
}

impl Layout {
    /// Applies a diff. `read` gives the text at a path of the new tree, and `blob` gives a blob's text.
    /// Returns the files and folders in which a [`FileContext`] may have changed.
    pub fn update(
        &mut self,
        TreeChanges { files, links }: &TreeChanges,
        read: impl Fn(&str) -> Option<String>,
        blob: impl Fn(Oid) -> Option<String>,
    ) -> BTreeSet<String> {
        let mut affected = BTreeSet::new();
        let mut imports_changed = !links.is_empty();
        let mut paths_changed = false;
        for change in files {
            imports_changed |= self.imports.contains_key(&change.path);
            let path = &change.path;
            let place = Place::new(&change.path);
            let growth = isize::from(change.new.is_some()) - isize::from(change.old.is_some());
            let extension = place.file.rsplit_once('.').map_or("", |(_, extension)| extension);
            if place.file == ".adr-dir" {
                let named =
                    change.new.and_then(&blob).and_then(|to| resolve(place.parent(), to.trim()));
                affected.extend(named.clone().into_iter().chain(set(
                    &mut self.adr_folders,
                    path,
                    named,
                )));
            } else if growth != 0 && (is_among(place.file, MANIFESTS) || extension == "csproj") {
                if growth > 0 {
                    self.manifests.insert(path.clone())
                } else {
                    self.manifests.remove(path)
                };
                affected.extend((!place.folders.is_empty()).then(|| place.parent().to_owned()));
            } else if is_among(extension, "yaml yml toml json") && may_be_sidecar(&place) {
                set(&mut self.sidecars, path, change.new);
                affected.insert(place.parent().to_owned());
            } else if is_among(extension, CODE)
                && !place.folders.is_empty()
                && place.file != SPHINX_SETTINGS
            {
                affected.extend(count(&mut self.code_files, place.folder(1), growth, Code::of));
            } else if DocumentFormat::of(path).is_some() {
                affected.extend(count(&mut self.documents, place.area(), growth, |documents| {
                    documents > limits::PROSE_FILES
                }));
                paths_changed |= match change.new {
                    Some(_) => self.document_paths.insert(path.clone()),
                    None => self.document_paths.remove(path),
                };
                if kinds::is_agent_guide(place.file) {
                    set(&mut self.guides, path, change.new);
                    imports_changed = true;
                    affected.extend(
                        place
                            .file
                            .eq_ignore_ascii_case(OVERRIDE)
                            .then(|| place.parent().to_owned()),
                    );
                }
            }
        }
        if paths_changed {
            affected.extend(self.find_translations());
        }
        if imports_changed {
            affected.extend(self.link_ends());
            for Change { path, new, .. } in links {
                let target = new.and_then(&blob);
                set(
                    &mut self.links,
                    path,
                    target.map(|to| {
                        resolve(Place::new(path).parent(), &to)
                            .filter(|_| !to.starts_with('/'))
                            .unwrap_or_else(|| OUTSIDE.to_owned())
                    }),
                );
            }
            let imports = self.follow_imports(&read);
            self.broken = self.broken_among(&imports, read);
            let before = std::mem::replace(&mut self.imports, imports);
            affected.extend(
                before.into_keys().chain(self.imports.keys().cloned()).chain(self.link_ends()),
            );
        }
        affected
    }

    /// Returns the files that have gained, lost or changed their original.
    fn find_translations(&mut self) -> Vec<String> {
        let now = translations::originals(&self.document_paths);
        let before = std::mem::replace(&mut self.translations, now);
        let all = before.keys().chain(self.translations.keys());
        all.filter(|path| before.get(*path) != self.translations.get(*path)).cloned().collect()
    }

    /// Resolves the symbolic links in `path`.
    fn real_path(&self, path: &str) -> String {
        let mut path = path.to_owned();
        for _ in 0..HOPS {
            let link = |prefix| self.links.get_key_value::<str>(prefix);
            let found = std::iter::once(&*path).chain(ancestors(&path)).find_map(link);
            let Some((link, target)) = found else { break };
            path = format!("{target}{}", &path[link.len()..]);
        }
        path
    }

    fn link_ends(&self) -> Vec<String> {
        self.links.keys().map(|link| self.real_path(link)).collect()
    }

    fn follow_imports(
        &self,
        read: impl Fn(&str) -> Option<String>,
    ) -> BTreeMap<String, BTreeSet<String>> {
        let linked = self.links.keys().filter(|link| kinds::is_agent_guide(Place::new(link).file));
        let mut imported: BTreeMap<String, BTreeSet<String>> = BTreeMap::new();
        for guide in self.guides.keys().chain(linked).filter(|guide| !self.is_overridden(guide)) {
            let mut files = vec![self.real_path(guide)];
            // A guide that is a link changes when its target does.
            imported.entry(files[0].clone()).or_default();
            for _ in 0..HOPS {
                let targets = files.iter().flat_map(|file| {
                    let names = read(file).map(|text| imports::in_guide(&text)).unwrap_or_default();
                    names.into_iter().filter_map(|name| resolve(Place::new(file).parent(), &name))
                });
                let targets: Vec<String> = targets.map(|path| self.real_path(&path)).collect();
                files = targets;
                files
                    .retain(|file| imported.entry(file.clone()).or_default().insert(guide.clone()));
            }
        }
        imported
    }

    fn broken_among(
        &self,
        imports: &BTreeMap<String, BTreeSet<String>>,
        read: impl Fn(&str) -> Option<String>,
    ) -> BTreeSet<String> {
        let links = self.links.keys().filter(|link| kinds::is_agent_guide(Place::new(link).file));
        let links = links.filter(|link| read(&self.real_path(link)).is_none());
        // "@ops" is as likely to be a team as a file.
        let absent = imports
            .iter()
            .filter(|(path, _)| DocumentFormat::of(path).is_some() && read(path).is_none());
        let absent = absent.filter_map(|(path, guides)| {
            Some(format!("{} imports {path}, which is not a committed document", guides.first()?))
        });
        links
            .map(|link| format!("{link} is a link to no committed document"))
            .chain(absent)
            .collect()
    }

    pub fn into_broken(self) -> BTreeSet<String> {
        self.broken
    }

    fn is_overridden(&self, path: &str) -> bool {
        let place = Place::new(path);
        place.file == "AGENTS.md" && self.guides.contains_key(&path.replace(place.file, OVERRIDE))
    }

    fn sidecar(&self, place: &Place) -> Option<(String, Oid)> {
        let folder = &place.path[..place.path.len() - place.file.len()];
        let starting = |start: String| {
            self.sidecars
                .range(start.clone()..)
                .take_while(move |(path, _)| path.starts_with(&start))
        };
        let own = starting(format!("{folder}{}.", place.stem)).next();
        // A metadata file for a whole series does not give the status of the series' overview.
        let is_of_folder = place.folders.last().is_some_and(|name| {
            Name::parse(name).is_numbered()
                || (is_index(place.stem) && !names_decisions(name) && !kinds::names_proposals(name))
        });
        let is_folders = |(path, _): &(&String, _)| {
            !path[folder.len()..].contains('/') && describes_its_folder(Place::new(path).stem)
        };
        let shared = || starting(folder.to_owned()).find(is_folders);
        own.or_else(|| is_of_folder.then(shared).flatten())
            .map(|(path, blob)| (path.clone(), *blob))
    }
}

/// Gives each file its [`FileContext`].
pub struct FileContexts<'a> {
    layout: &'a Layout,
    taught: &'a BTreeMap<String, Taught>,
    patterns: Vec<&'a String>,
    globs: GlobSet,
    /// Maps each resolved link target to the symbolic links that lead to it.
    links: BTreeMap<String, Vec<&'a String>>,
    packages: BTreeSet<&'a str>,
}

impl<'a> FileContexts<'a> {
    /// A glob that does not parse is left out; [`glob`] reports it where it is set.
    pub fn new(layout: &'a Layout, config: &'a SourceConfig) -> Self {
        let mut globs = GlobSetBuilder::new();
        let mut patterns = Vec::new();
        for pattern in &config.globs {
            if let Ok(glob) = glob(pattern) {
                globs.add(glob);
                patterns.push(pattern);
            }
        }
        let mut links: BTreeMap<String, Vec<&String>> = BTreeMap::new();
        layout
            .links
            .keys()
            .for_each(|link| links.entry(layout.real_path(link)).or_default().push(link));
        let packages = layout.manifests.iter().map(|path| Place::new(path).parent()).collect();
        let globs = globs.build().unwrap_or_default();
        Self { layout, taught: &config.taught, patterns, globs, links, packages }
    }

    /// The context for `path`, or `None` if the file cannot be a source, as is true of most files.
    pub fn of(&self, path: &str) -> Option<FileContext> {
        let layout = self.layout;
        let imported_by = Vec::from_iter(layout.imports.get(path).into_iter().flatten().cloned());
        let named_by: Vec<String> =
            self.globs.matches(path).iter().map(|&i| self.patterns[i].clone()).collect();
        if named_by.is_empty() && !kinds::may_be_source(path) {
            return None;
        }
        let place = Place::new(path);
        let linked_as = std::iter::once(path).chain(ancestors(path)).flat_map(|end| {
            let links = self.links.get(end).filter(|_| !end.is_empty()).into_iter().flatten();
            links.map(move |link| format!("{link}{}", &path[end.len()..]))
        });
        let is_above = |folder: &&String| ancestors(path).any(|above| above == *folder);
        let packages =
            ancestors(path).filter(|folder| !folder.is_empty() && self.packages.contains(folder));
        let code_files = place.folders.first().and_then(|top| layout.code_files.get(*top));
        Some(FileContext {
            named_by,
            taught: self.taught.get(path).cloned(),
            linked_as: linked_as.collect(),
            imported_by,
            adr_folder: layout.adr_folders.values().find(is_above).cloned(),
            sidecar: layout.sidecar(&place),
            packages: packages.map(str::to_owned).collect(),
            code: Code::of(code_files.copied().unwrap_or(0)),
            is_overridden: layout.is_overridden(path),
            translation_of: layout.translations.get(path).cloned(),
            is_crowded: layout
                .documents
                .get(place.area())
                .is_some_and(|n| *n > limits::PROSE_FILES),
        })
    }
}

/// Whether a file holds its folder's metadata, as `kep.yaml` and `metadata.yaml` do.
fn describes_its_folder(stem: &str) -> bool {
    is_series(stem) || is_among(stem, "metadata meta proposal status info")
}

fn may_be_sidecar(place: &Place) -> bool {
    (describes_its_folder(place.stem)
        || Name::parse(place.stem).is_numbered()
        || place.folders.iter().any(|folder| names_decisions(folder)))
        && !place.folders.iter().any(|folder| foreign(folder) == Some(Foreign::Sample))
}

/// Sets or removes a key, and returns the previous value.
fn set<T>(map: &mut BTreeMap<String, T>, key: &str, value: Option<T>) -> Option<T> {
    match value {
        Some(value) => map.insert(key.to_owned(), value),
        None => map.remove(key),
    }
}

/// Adjusts a folder's count. Returns the folder if the count has moved to a different `class`.
fn count<T: PartialEq>(
    counts: &mut BTreeMap<String, usize>,
    folder: &str,
    growth: isize,
    class: impl Fn(usize) -> T,
) -> Option<String> {
    let before = counts.get(folder).copied().unwrap_or(0);
    let after = before.saturating_add_signed(growth);
    set(counts, folder, (after > 0).then_some(after));
    (class(before) != class(after)).then(|| folder.to_owned())
}
