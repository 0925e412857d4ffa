//! A snapshot of all of a repository's sources, and the lookup of a source by its citation.

use std::collections::HashMap;

use super::embedding::Semantics;
use super::index::{
    BINDING, BRANCH, BaseDocuments, Index, Indexed, IndexedAs, Indexer, Revisions, challenges,
    documents, documents_of, documents_tip, links, partition_of,
};
use super::source::Source;
use super::taught;
use crate::base::cache::Db;
use crate::base::git::{Oid, Repo};
use crate::base::{Error, Result, text};
use crate::sources::{self, Passage, SourceConfig, TeamWords};
use crate::store::Cited;
use crate::store::records::Id;
use crate::store::{Citation, Entry, Marker, Snapshot, Stores, stores};

pub struct Ladder<'a> {
    pub repo: &'a Repo,
    /// The stores, nearest first.
    pub rungs: Vec<Rung<'a>>,

    pub revisions: Revisions,
    /// Whether the team may have a store that this clone has not fetched.
    pub lacks_store: bool,
    pub(super) db: &'a Db<'a>,
    pub index: Index<'a>,
    pub(super) semantics: &'a Semantics<'a>,
    pub(super) customs: StatusConventions,
    names_of_only_base: Vec<String>,
}

pub struct Rung<'a> {
    pub marker: Marker,
    pub snapshot: Snapshot<'a>,
    /// For a base, the commit at which its documents are read.
    pub(super) documents: Option<Oid>,
}

impl<'a> Ladder<'a> {
    /// Fails if this repository's own store cannot be read, since that store may overrule any other source.
    pub fn load(
        stores: &'a Stores,
        semantics: &'a Semantics<'a>,
        db: &'a Db,
        merged_into: Option<Oid>,
    ) -> Result<Self> {
        let repo = stores.repo();
        let warnings = stores.warnings;
        let mut rungs = Vec::new();
        for (marker, store) in stores.all() {
            let with_documents = |snapshot| {
                let documents = if marker.is_base() { documents_tip(&snapshot)? } else { None };
                Ok((snapshot, documents))
            };
            match store.snapshot(db).and_then(with_documents) {
                Ok((snapshot, None)) if marker.is_base() && !snapshot.exists() => {
                    let absent = Error::failure(format!(
                        "it has no branch {}, and no known default branch",
                        store.branch
                    ));
                    warnings.add(stores::skipped(&marker, absent));
                }
                Ok((snapshot, documents)) => rungs.push(Rung { marker, snapshot, documents }),
                Err(error) if marker == Marker::Own || error.concerns_cache() => return Err(error),
                Err(error) => warnings.add(stores::skipped(&marker, error)),
            }
        }
        let mut lacks_store = false;
        for rung in rungs.iter().filter(|rung| rung.marker == Marker::Own) {
            rung.snapshot.troubles()?.into_iter().for_each(|trouble| warnings.add(trouble));
            lacks_store = !rung.snapshot.exists() && stores.own.is_unfetched();
            if lacks_store {
                warnings.add(stores.own.absent());
            }
        }
        let index = Index::open(db)?;
        let indexer = Indexer { db, index, repo };
        indexer.stores(&rungs.iter().map(|rung| &rung.snapshot).collect::<Vec<_>>())?;
        let mut revisions = Revisions::find(repo, stores.own.remote.as_deref())?;
        if let Some(base) = merged_into.filter(|_| revisions.doubt.is_some()) {
            revisions =
                Revisions { name: base.short(), binding: Some(base), doubt: None, ..revisions };
        }
        let own = rungs.iter().find(|rung| rung.marker == Marker::Own);
        let mut config =
            own.map(|own| config_of(index, &own.snapshot)).transpose()?.unwrap_or_default();
        config.globs.splice(..0, repo.config_all("oracle.source"));
        config
            .globs
            .iter()
            .filter_map(|glob| sources::glob(glob).err())
            .for_each(|error| warnings.add(error));
        let bases = rungs.iter().filter_map(|rung| {
            Some(BaseDocuments { snapshot: &rung.snapshot, tip: rung.documents? })
        });
        indexer.bases(&bases.collect::<Vec<_>>(), |snapshot| config_of(index, snapshot))?;
        let missing = indexer.artifacts(&revisions, config)?;
        if let Some(own) = own {
            challenges::refresh(db, repo, &own.snapshot, revisions.binding)?;
        }
        if let Some(first) = missing.first() {
            let message = format!(
                "skipping {} that this partial clone lacks, such as {first}",
                text::count(missing.len(), "document")
            );
            warnings.add(
                Error::failure(message)
                    .hint(format!("check out {} once to fetch them", revisions.name)),
            );
        }
        let mut unreadable = index.linking_to(links::UNREADABLE)?;
        unreadable.retain(|document| document.base().is_none());
        if let Some((first, why)) =
            unreadable.first().and_then(|d| Some((d, d.artifact()?.caveat.as_ref()?)))
        {
            let others = format!(" and {}", text::count(unreadable.len() - 1, "other document"));
            let others = if unreadable.len() > 1 { &others } else { "" };
            let error =
                Error::failure(format!("skipping {}{others}: {}", first.path, why.reason()));
            warnings.add(error.hint("`git oracle status --sources` lists what is not read"));
        }
        Ok(Self {
            repo,
            rungs,
            revisions,
            lacks_store,
            db,
            index,
            semantics,
            customs: StatusConventions::default(),
            names_of_only_base: stores.names_of_only_base(),
        })
    }

    fn may_mean(&self, cited: &Marker, store: &Marker) -> bool {
        cited.may_mean(store)
            || store.is_base()
                && matches!(cited, Marker::Base(name) if self.names_of_only_base.contains(name))
    }

    /// Finds a decision by name in the store that `marker` names. An unmarked name means the nearest store
    /// that has such a decision.
    pub fn entry(&self, name: &str, marker: &Marker) -> Result<(usize, Entry)> {
        let is_meant = |rung: &Rung| self.may_mean(marker, &rung.marker);
        let meant = self.rungs.iter().enumerate().filter(|(_, rung)| is_meant(rung));
        let others = self.rungs.iter().enumerate().filter(|_| *marker == Marker::Own);
        for (index, rung) in meant.clone().chain(others) {
            if !rung.snapshot.named(name)?.is_empty() {
                return Ok((index, rung.snapshot.resolve(name)?));
            }
        }
        match meant.into_iter().next() {
            Some((index, rung)) => Ok((index, rung.snapshot.resolve(name)?)),
            None => Err(Error::refused(format!("there is no store{marker}"))),
        }
    }

    /// The whole file that a source is in, from the repository that holds it.
    pub fn text_of(&self, source: &Source) -> Result<String> {
        let store = source.decision.as_ref().map(|stored| self.rungs[stored.rung].snapshot.store);
        let repo = store.map_or(self.repo_of(&source.document), |store| &store.repo);
        repo.required_text(source.blob(), source.path())
    }

    /// The repository that has a document.
    pub(super) fn repo_of(&self, document: &Indexed) -> &Repo {
        self.base_of(document).map_or(self.repo, |base| &base.snapshot.store.repo)
    }

    fn base_of(&self, document: &Indexed) -> Option<&Rung<'a>> {
        let partition = document.base()?;
        self.rungs.iter().find(|rung| documents_of(&rung.snapshot) == partition)
    }

    /// The store of the repository that holds `document`.
    pub(super) fn store_beside(&self, document: &Indexed) -> Option<&Snapshot<'a>> {
        let own = || self.rungs.iter().find(|rung| rung.marker == Marker::Own);
        self.base_of(document).or_else(own).map(|rung| &rung.snapshot)
    }

    /// The partitions that have documents, this repository's first.
    pub(super) fn document_partitions(&self) -> Vec<String> {
        let bases = self.rungs.iter().filter(|rung| rung.documents.is_some());
        let own = [BINDING, BRANCH].map(str::to_owned);
        own.into_iter().chain(bases.map(|rung| documents_of(&rung.snapshot))).collect()
    }

    /// Whether a file is the same at HEAD as on the default branch. An agent's client loads only the files
    /// that are checked out.
    pub fn is_checked_out(&self, path: &str) -> bool {
        let Revisions { binding, head, .. } = self.revisions;
        let blob =
            |commit: Option<_>| self.repo.find(self.repo.commit(commit?).ok()?.tree, path).ok()?;
        Citation::from(path).in_base().is_none() && (binding == head || blob(binding) == blob(head))
    }

    /// The broken links and imports in guides.
    pub fn broken_links(&self) -> Result<Vec<String>> {
        documents::broken_links(self.db).map(Vec::from_iter)
    }

    /// The path of every document, whether read or ignored, on the default branch or the current one.
    pub fn document_paths(&self) -> Result<Vec<String>> {
        Ok([self.index.keys_in_partition(BINDING)?, self.index.keys_in_partition(BRANCH)?].concat())
    }

    /// A document's first deciding passage.
    pub fn lead(&self, source: &Source) -> Result<Option<Passage>> {
        self.index.id_of(&source.document)?.map_or(Ok(None), |id| self.index.lead_passage(id))
    }

    /// A document's passages, as they are stored in the index.
    pub fn passages(&self, source: &Source) -> Result<Vec<Passage>> {
        self.index.id_of(&source.document)?.map_or(Ok(Vec::new()), |id| self.index.passages(id))
    }

    /// Every document that a citation names, binding ones first. Fails if there is none.
    pub(super) fn documents(&self, citation: &Citation) -> Result<Vec<Indexed>> {
        match citation.target() {
            Cited::Decision { name, marker } => {
                let (rung, entry) = self.entry(name, &marker)?;
                let partition = partition_of(&self.rungs[rung].snapshot);
                let documents = self.index.by_key(&partition, entry.decision.id.as_str())?;
                if documents.is_empty() {
                    let state = entry.state().as_str();
                    return Err(Error::refused(format!(
                        "{citation} is {state}, and states no position"
                    )));
                }
                Ok(documents)
            }
            Cited::Document(_) | Cited::Intent(_) => self.cited_documents(citation),
        }
    }

    /// A citation without a marker means this repository's documents, or else the first base that has a
    /// match.
    fn cited_documents(&self, citation: &Citation) -> Result<Vec<Indexed>> {
        let (name, marker) = citation.in_base().unwrap_or((citation.clone(), Marker::Own));
        let mut found =
            if marker == Marker::Own { self.artifacts(&name, None)? } else { Vec::new() };
        for base in self.rungs.iter().filter(|rung| rung.documents.is_some()) {
            if found.is_empty() && (marker == Marker::Own || self.may_mean(&marker, &base.marker)) {
                found = self.artifacts(&name, Some(&documents_of(&base.snapshot)))?;
            }
        }
        if found.is_empty() {
            return Err(Error::refused(format!("no committed document is cited as {citation}"))
                .hint("`git oracle status --sources` lists the citations"));
        }
        Ok(found)
    }

    /// The documents cited as `name` in this repository, or in the partition `base` if that is given.
    fn artifacts(&self, name: &Citation, base: Option<&str>) -> Result<Vec<Indexed>> {
        let there = |mut all: Vec<Indexed>| {
            all.retain(|document| document.base() == base);
            all
        };
        let partitions = base.map_or(vec![BINDING, BRANCH], |base| vec![base]);
        let mut found = there(self.index.by_name(name)?);
        if let Some(qualified) = name.adr_name().filter(|rest| rest.contains('/')) {
            let stem = qualified.rsplit('/').next().unwrap_or(qualified);
            found = there(self.index.by_name(&Citation::adr(stem))?);
            found.retain(|document| qualified_citation(document).eq_ignore_ascii_case(name));
        }
        // Any document can be cited by its path, or by the path of a symbolic link to it.
        let index_file = format!("{}/README.md", bare_path(name).trim_end_matches('/'));
        let from_here = self.repo.path_from_root(bare_path(name)).ok();
        let paths = [
            Some(&**name),
            name.document_path(),
            Some(bare_path(name)),
            Some(&index_file),
            from_here.as_deref(),
        ];
        for path in paths.into_iter().flatten() {
            if found.is_empty() {
                let each = partitions.iter().map(|partition| self.index.by_key(partition, path));
                found = each.collect::<Result<Vec<_>>>()?.concat();
            }
            if found.is_empty() {
                found = there(self.index.linking_to(&links::shown_at(path))?);
            }
        }
        // An ignored record, such as a sample, does not make a real record's name ambiguous.
        let is_read = |document: &Indexed| document.artifact().is_some_and(|a| !a.is_ignored());
        if name.adr_name().is_some() && found.iter().any(is_read) {
            found.retain(is_read);
        }
        let mut choices: Vec<Citation> =
            found.iter().map(|d| self.cite_artifact(d)).collect::<Result<_>>()?;
        choices.sort();
        choices.dedup();
        if choices.len() > 1 {
            let error = Error::refused(format!("{name} names {} records", choices.len()));
            return Err(choices
                .iter()
                .fold(error, |error, choice| error.hint(format!("use {choice}"))));
        }
        Ok(found)
    }

    /// A record whose file name another record shares is cited by its path.
    pub(super) fn cite_artifact(&self, document: &Indexed) -> Result<Citation> {
        let IndexedAs::Artifact { artifact, .. } = &document.kind else {
            return Ok(Citation::default());
        };
        let is_shared = artifact.citation.adr_name().is_some()
            && self.index.is_name_shared(&artifact.citation, &document.path)?
            && self.index.by_name(&artifact.citation)?.iter().any(|other| {
                other.base() == document.base()
                    && qualified_citation(other) != qualified_citation(document)
                    && other.artifact().is_some_and(|artifact| !artifact.is_ignored())
            });
        let citation =
            if is_shared { qualified_citation(document) } else { artifact.citation.clone() };
        Ok(self.base_of(document).map_or(citation.clone(), |base| citation.in_store(&base.marker)))
    }

    pub fn cite_decision(&self, rung: usize, entry: &Entry) -> Result<Citation> {
        let Rung { marker, snapshot, .. } = &self.rungs[rung];
        Ok(snapshot.citation(&entry.decision)?.in_store(marker))
    }

    pub(super) fn entry_on(&self, partition: &str, id: &Id) -> Result<Option<(usize, Entry)>> {
        let Some(rung) = self.rungs.iter().position(|r| partition_of(&r.snapshot) == partition)
        else {
            return Ok(None);
        };
        Ok(self.rungs[rung].snapshot.get(id)?.map(|entry| (rung, entry)))
    }

    /// A document's citation, with the entry's title if the document is one entry of a log.
    pub(super) fn name_of(&self, document: &Indexed) -> Result<String> {
        let citation = self.cite_artifact(document)?;
        let entry =
            document.artifact().filter(|a| a.entry.is_some()).and_then(|a| a.title.as_ref());
        Ok(entry.map_or(citation.to_string(), |title| format!("\"{title}\" in {citation}")))
    }
}

/// A store's settings for reading the documents of its repository.
fn config_of(index: Index, snapshot: &Snapshot) -> Result<SourceConfig> {
    let settings = snapshot.settings.clone();
    let words = TeamWords { accepted: settings.accepted_statuses, dead: settings.dead_statuses };
    Ok(SourceConfig { globs: settings.sources, words, taught: taught::in_store(index, snapshot)? })
}

/// The file in a location such as `./docs/a.md:12-14`, which is how `grep` and `lookup` print locations.
fn bare_path(place: &str) -> &str {
    let is_lines = |lines: &str| lines.chars().all(|c| c.is_ascii_digit() || c == '-');
    let file = place.rsplit_once(':').filter(|(_, lines)| is_lines(lines));
    file.map_or(place, |(file, _)| file).trim_start_matches("./")
}

fn qualified_citation(document: &Indexed) -> Citation {
    let IndexedAs::Artifact { artifact, .. } = &document.kind else { return Citation::default() };
    let stem = artifact.citation.adr_name().unwrap_or(&artifact.citation);
    let end = document.path.rfind(stem).map_or(document.path.len(), |start| start + stem.len());
    Citation::adr(&document.path[..end])
}

/// For each folder or log, whether its records are expected to have a status.
pub type StatusConventions = std::cell::RefCell<HashMap<String, bool>>;
