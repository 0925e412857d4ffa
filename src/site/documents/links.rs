//! Where a link in a document leads: to a page of the site, to the forge, to the web, or nowhere.

use std::collections::HashMap;

use percent_encoding::percent_decode_str;

use super::html::{HtmlNode, letters};
use crate::site::catalog::{Record, SiteCatalog};
use crate::site::history::Repository;
use crate::site::public::Public;
use crate::sources;

/// The prefixes that converters give to a link by name: to a decision, or to a label in any document.
pub const TO_DECISION: &str = "?decision=";
pub const TO_LABEL: &str = "?label=";

pub struct Links<'c> {
    catalog: &'c SiteCatalog,
    by_name: HashMap<String, usize>,
    /// The records of each file, in file order.
    by_path: HashMap<&'c str, Vec<usize>>,
    /// The files that have a page, by their names without an extension.
    by_stem: HashMap<String, Vec<&'c str>>,
    /// Each record's anchors, keyed by their letters. `by_anchor` lists the records that have each anchor.
    anchors: Vec<HashMap<String, String>>,
    by_anchor: HashMap<String, Vec<usize>>,
}

pub enum Destination<'c> {
    /// A page of the site, and optionally an anchor on that page.
    Page(&'c Record, Option<String>),
    Outside(Public),
}

impl<'c> Links<'c> {
    /// `bodies` holds each record's HTML nodes.
    pub fn among(catalog: &'c SiteCatalog, bodies: &[Vec<HtmlNode>]) -> Self {
        let mut links = Self {
            catalog,
            by_name: catalog.by_name(),
            by_path: HashMap::new(),
            by_stem: HashMap::new(),
            anchors: Vec::new(),
            by_anchor: HashMap::new(),
        };
        for (at, (record, nodes)) in catalog.records.iter().zip(bodies).enumerate() {
            let ids = nodes.iter().rev().filter_map(|node| {
                if let HtmlNode::Open(tag) = node { tag.get("id") } else { None }
            });
            let anchors: HashMap<_, _> = ids
                .flat_map(|id| [(letters(id), id.to_owned()), (id.to_owned(), id.to_owned())])
                .collect();
            anchors
                .keys()
                .for_each(|anchor| links.by_anchor.entry(anchor.clone()).or_default().push(at));
            links.anchors.push(anchors);
            if let Some(document) =
                record.document.as_ref().filter(|document| !document.path.is_empty())
            {
                links.by_path.entry(&document.path).or_default().push(at);
            }
        }
        for (path, records) in &mut links.by_path {
            records.sort_by_key(|at| {
                catalog.records[*at]
                    .document
                    .as_ref()
                    .and_then(|one| Some(one.part.as_ref()?.start))
            });
            links.by_stem.entry(last_name(&route(path)).to_owned()).or_default().push(path);
        }
        links
    }

    pub fn named(&self, name: &str) -> Option<&'c Record> {
        self.by_name.get(name).map(|at| &self.catalog.records[*at])
    }

    pub fn resolve(&self, from: &'c Record, target: &str) -> Option<Destination<'c>> {
        let repository = &self.catalog.repository;
        let own_path = from.document.as_ref().map_or("", |document| &document.path);
        if target.contains("://") {
            let within =
                repository.path_in(target).and_then(|path| self.resolve(from, &format!("/{path}")));
            return within
                .filter(|found| matches!(found, Destination::Page(..)))
                .or_else(|| Public::url(target).map(Destination::Outside));
        }
        let decoded = |text: &str| percent_decode_str(text).decode_utf8_lossy().into_owned();
        if let Some(name) = target.strip_prefix(TO_DECISION) {
            return self
                .named(&format!("[[{}]]", decoded(name)))
                .map(|record| Destination::Page(record, None));
        } else if let Some(label) = target.strip_prefix(TO_LABEL) {
            let path_of = |at: &&usize| {
                self.catalog.records[**at].document.as_ref().map_or("", |one| &one.path)
            };
            let holders = self.by_anchor.get(&letters(label))?.iter();
            return Some(
                self.page(&[*holders.max_by_key(|at| shared_start(path_of(at), own_path))?], label),
            );
        }
        let (path, anchor) = target.split_once('#').unwrap_or((target, ""));
        let path = decoded(path.split('?').next()?);
        let anchor = decoded(anchor);
        if path.is_empty() {
            let own = self
                .by_path
                .get(own_path)
                .cloned()
                .or_else(|| Some(vec![*self.by_name.get(from.names.first()?)?]))?;
            return Some(self.page(&own, &anchor))
                .filter(|page| matches!(page, Destination::Page(_, Some(_))));
        }
        let exact = sources::resolve(folder_of(own_path), &path);
        if let Some(records) = exact.as_deref().and_then(|exact| self.by_path.get(exact)) {
            return Some(self.page(records, &anchor));
        }
        let is_file = exact.as_ref().is_some_and(|exact| repository.files.contains_key(exact));
        match self.by_route(own_path, &path, exact.as_deref(), repository).filter(|_| !is_file) {
            Some(found) => Some(self.page(&self.by_path[found], &anchor)),
            None => {
                let url = repository.url_of(&exact.filter(|exact| repository.has(exact))?)?;
                Public::url(format!("{}#{anchor}", &*url).trim_end_matches('#'))
                    .or(Some(url))
                    .map(Destination::Outside)
            }
        }
    }

    /// Picks, among one file's records, the record that has the anchor, or else the first record.
    fn page(&self, records: &[usize], anchor: &str) -> Destination<'c> {
        let id = |at: &usize| {
            self.anchors[*at]
                .get(anchor)
                .or(self.anchors[*at].get(&letters(anchor)))
                .filter(|_| !anchor.is_empty())
        };
        let at = records.iter().find(|at| id(at).is_some()).unwrap_or(&records[0]);
        Destination::Page(&self.catalog.records[*at], id(at).cloned())
    }

    /// The file that a link means on the project's own documentation site, as `/adr/32` and `../intro.html` do.
    fn by_route(
        &self,
        from: &str,
        target: &str,
        exact: Option<&str>,
        repository: &Repository,
    ) -> Option<&'c str> {
        let wanted = route(&target.replace(':', "/"));
        let name = last_name(&wanted);
        let number = name.parse::<u32>().ok();
        let has_number = |stem: &&String| {
            stem.split(|c: char| !c.is_ascii_digit())
                .find(|digits| !digits.is_empty())
                .and_then(|digits| digits.parse().ok())
                == number
        };
        let mut files: Vec<&str> = self.by_stem.get(name).cloned().unwrap_or_default();
        if let Some(file) =
            files.iter().find(|file| exact.is_some_and(|exact| route(exact) == route(file)))
        {
            return Some(file);
        } else if exact.is_some_and(|exact| repository.has(exact)) {
            return None;
        } else if files.is_empty() && number.is_some() {
            let series = last_name(folder_of(&wanted));
            let numbered =
                self.by_stem.keys().filter(has_number).flat_map(|stem| &self.by_stem[stem]);
            files.extend(numbered.filter(|file| {
                if series.is_empty() {
                    folder_of(file) == folder_of(from)
                } else {
                    file.to_lowercase().contains(series)
                }
            }));
        }
        let shared_end = |file: &str| {
            route(file).rsplit('/').zip(wanted.rsplit('/')).take_while(|(a, b)| a == b).count()
        };
        let closeness = |file: &str| (shared_end(file), shared_start(file, from));
        let best = files.iter().copied().max_by_key(|file| closeness(file))?;
        (files.iter().filter(|file| closeness(file) == closeness(best)).count() == 1)
            .then_some(best)
    }
}

/// Normalises a path to a site route: lower case, no extension, and an index page reduced to its folder.
fn route(path: &str) -> String {
    let mut route = path.trim_end_matches('/').to_lowercase();
    for end in [
        ".erb",
        ".md",
        ".mdx",
        ".markdown",
        ".rst",
        ".adoc",
        ".asciidoc",
        ".html",
        "/readme",
        "/index",
        "/_index",
    ] {
        route.truncate(route.strip_suffix(end).map_or(route.len(), str::len));
    }
    route
}

pub fn folder_of(path: &str) -> &str {
    path.rsplit_once('/').map_or("", |(folder, _)| folder)
}

fn last_name(path: &str) -> &str {
    path.rsplit('/').next().unwrap_or(path)
}

/// How many leading components two paths share.
pub fn shared_start(one: &str, other: &str) -> usize {
    one.split('/').zip(other.split('/')).take_while(|(a, b)| a == b).count()
}
