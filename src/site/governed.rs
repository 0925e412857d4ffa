//! What `list --path` gives for each folder and file. Paths covered by the same scopes share one query.

use std::collections::{BTreeMap, BTreeSet, HashMap};

use rayon::prelude::*;

use super::card::Standing;
use super::history::Repository;
use crate::asking::authority_at;
use crate::base::Result;
use crate::knowledge::{Ladder, Source, varies_by_path};
use crate::sources::{fixed_folder, scope_coverage};

#[derive(Default)]
pub struct Governed {
    /// The standing of each source that applies at the root, by page address.
    pub everywhere: BTreeMap<String, Standing>,
    /// The first area is the root's.
    pub areas: Vec<Area>,
    /// The area of each folder, and of each file whose area is not its folder's.
    pub folders: BTreeMap<String, usize>,
    pub files: BTreeMap<String, usize>,
}

/// The paths that one set of scopes covers.
pub struct Area {
    /// The area's first path.
    pub path: String,
    /// The standings that differ from the root's. `None` marks a source that does not apply here.
    pub differences: BTreeMap<String, Option<Standing>>,
}

impl Governed {
    /// `pages` are the sources with their addresses.
    pub fn resolve(
        ladder: &Ladder,
        pages: &[(&Source, String)],
        repository: &Repository,
    ) -> Result<Self> {
        let mut governed = Self::default();
        let mut scoped: BTreeMap<Vec<String>, Vec<&(&Source, String)>> = BTreeMap::new();
        let mut varying = Vec::new();
        for page @ (source, url) in pages {
            let at_root = authority_at(ladder, source, ".")?;
            governed.everywhere.extend(at_root.map(|authority| (url.clone(), authority.into())));
            if !source.scope().is_empty() {
                scoped.entry(source.scope()).or_default().push(page);
            }
            if varies_by_path(ladder, source)? && (source.scope().is_empty() || at_root.is_some()) {
                varying.push(page);
            }
        }
        let in_scope: Vec<_> = scoped.values().collect();
        let coverages: Vec<_> = scoped.keys().map(|scope| scope_coverage(scope)).collect();
        let covered = |path: &str| {
            (
                path.to_owned(),
                Vec::from_iter((0..coverages.len()).filter(|at| coverages[*at](path))),
            )
        };

        // A folder that a scope names is shown even before it has a file.
        let named = scoped.keys().flatten().filter(|glob| glob.contains('*'));
        let named = named.map(|glob| format!("{}/", fixed_folder(glob.trim_start_matches('!'))));
        let mut folders = BTreeSet::new();
        for path in repository.files.keys().cloned().chain(named) {
            folders.extend(
                path.match_indices('/')
                    .filter(|(end, _)| *end > 0)
                    .map(|(end, _)| path[..end].to_owned()),
            );
        }
        let paths: Vec<&str> = ["."]
            .into_iter()
            .chain(folders.iter().chain(repository.files.keys()).map(String::as_str))
            .collect();
        let mut known = HashMap::new();
        for (path, scopes_here) in paths.into_par_iter().map(covered).collect::<Vec<_>>() {
            let area = match known.get(&scopes_here) {
                Some(area) => *area,
                None => {
                    let asked = scopes_here.iter().flat_map(|at| in_scope[*at]).chain(&varying);
                    governed.add_area(ladder, &path, asked.copied())?;
                    known.insert(scopes_here, governed.areas.len() - 1);
                    governed.areas.len() - 1
                }
            };
            let folder = path.rsplit_once('/').map_or(".", |(folder, _)| folder);
            if path == "." || folders.contains(&path) {
                governed.folders.insert(path, area);
            } else if governed.folders.get(folder) != Some(&area) {
                governed.files.insert(path, area);
            }
        }
        Ok(governed)
    }

    fn add_area<'p>(
        &mut self,
        ladder: &Ladder,
        path: &str,
        pages: impl Iterator<Item = &'p (&'p Source, String)>,
    ) -> Result<()> {
        let mut differences = BTreeMap::new();
        for (source, url) in pages {
            let here = authority_at(ladder, source, path)?.map(Standing::from);
            if here.as_ref() != self.everywhere.get(url) {
                differences.insert(url.clone(), here);
            }
        }
        self.areas.push(Area { path: path.to_owned(), differences });
        Ok(())
    }
}
