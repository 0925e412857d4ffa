//! Every decision and document that has a page, with the standing that the commands give it.

use std::cmp::Reverse;
use std::collections::{BTreeMap, BTreeSet, HashMap};

use serde::Serialize;

use super::card::{Card, SUMMARY_WIDTH, Standing};
use super::governed::Governed;
use super::history::Repository;
use super::public::Public;
use super::versions::{self, RETIRED, ShownVersion};
use crate::asking;
use crate::base::git::Oid;
use crate::base::{Result, clock};
use crate::knowledge::{
    Ladder, Source, artifact_sources, decision_sources, exceptions_to, is_within, successors,
};
use crate::sharing::Logged;
use crate::sources::{self, Caveat};
use crate::store::records::Id;
use crate::store::{Citation, Entry, Marker, State};

#[derive(Default)]
pub struct SiteCatalog {
    pub repository: Repository,
    /// The newest first.
    pub records: Vec<Record>,
    pub governed: Governed,
    /// Maps each former page address to the current address, or to `None` for a closed question.
    pub moved: BTreeMap<String, Option<String>>,
}

/// A record's page can show only the fields that are serialized here.
#[derive(Default, Serialize)]
pub struct Record {
    pub card: Card,
    pub cite_as: Public,
    /// Why the record is not binding.
    pub reason: Option<Public>,
    /// A stored decision's exact words. A decision in conflict has several positions.
    pub positions: Vec<Public>,
    pub why: Option<Public>,
    pub until: Option<Public>,
    pub rules: Vec<Public>,
    /// Where the decision was made. `origin_url` is set too if that place is a link.
    pub origin: Option<Public>,
    pub origin_url: Option<Public>,
    pub path: Option<Public>,
    pub source_url: Option<Public>,
    pub versions: Vec<ShownVersion>,
    pub has_ended_parts: bool,
    /// This field and the next three hold the addresses of other pages.
    #[serde(skip)]
    pub replaced_by: Vec<String>,
    #[serde(skip)]
    pub exceptions: Vec<String>,
    #[serde(skip)]
    pub links: BTreeSet<String>,
    #[serde(skip)]
    pub disputed_in: Vec<String>,
    /// The record's citation, and the names by which a `[[…]]` link may refer to it.
    #[serde(skip)]
    pub names: Vec<String>,
    #[serde(skip)]
    pub is_prose: bool,
    #[serde(skip)]
    pub document: Option<MarkupDocument>,
    /// The document's HTML, filled in by rendering.
    #[serde(skip)]
    pub html: String,
    #[serde(skip)]
    pub words: String,
    /// The sort key: the time of the last change, then that change's position in the store's log.
    #[serde(skip)]
    changed: (i64, Reverse<usize>),
}

/// Markup that is to be rendered.
pub struct MarkupDocument {
    pub path: String,
    /// The whole file, the part of it that is this record, and the parts that no longer hold.
    pub file: String,
    pub part: Option<std::ops::Range<usize>>,
    pub ended: Vec<std::ops::Range<usize>>,
}

impl SiteCatalog {
    pub fn read(ladder: &Ladder, remote: Option<&str>, log: &[Logged]) -> Result<Self> {
        let repository = Repository::read(ladder.repo, ladder.revisions.binding, remote)?;
        let mut sources = artifact_sources(ladder, &[])?;
        sources.retain(has_a_page);
        let places: HashMap<Oid, usize> =
            log.iter().enumerate().map(|(place, one)| (one.commit, place)).collect();
        let mut catalog = Self { repository, ..Self::default() };
        for (number, rung) in
            ladder.rungs.iter().enumerate().filter(|(_, rung)| rung.marker == Marker::Own)
        {
            sources.extend(decision_sources(ladder, number, &[])?);
            for entry in
                rung.snapshot.in_states(&[State::Retired, State::Discarded, State::Empty])?
            {
                let id = &entry.decision.id;
                let decision = &entry.decision;
                let now = match decision.folded_into() {
                    Some(other) => Some(decision_url(&other)),
                    None if entry.state() == State::Retired
                        && decision.taught_document().is_none() =>
                    {
                        let record = of_entry(&entry, &rung.snapshot.citation(decision)?, &places);
                        catalog
                            .records
                            .push(Record { reason: Some(Public::new("it was retired")), ..record });
                        Some(decision_url(id))
                    }
                    None => None,
                };
                catalog
                    .moved
                    .extend([question_url(id), decision_url(id)].map(|url| (url, now.clone())));
            }
        }
        let urls = Urls::of(&sources);
        let mut seen = BTreeSet::new();
        sources.retain(|source| seen.insert(urls.of_source(source)));
        for source in &sources {
            let record = match &source.decision {
                Some(stored) => catalog.stored(ladder, source, &stored.entry, &places),
                None => catalog.committed(ladder, source, urls.of_source(source))?,
            };
            catalog.records.push(with_standing(ladder, source, &urls, record)?);
        }
        let pages: Vec<_> = sources.iter().map(|source| (source, urls.of_source(source))).collect();
        catalog.governed = Governed::resolve(ladder, &pages, &catalog.repository)?;
        catalog.records.sort_by_cached_key(|record| {
            Reverse((record.card.date.clone(), record.changed, record.cite_as.clone()))
        });
        Ok(catalog)
    }

    pub fn by_url(&self) -> HashMap<&str, &Record> {
        self.records.iter().map(|record| (&*record.card.url, record)).collect()
    }

    /// Maps each citation and name to its index in `records`.
    pub fn by_name(&self) -> HashMap<String, usize> {
        let named = self.records.iter().enumerate();
        named
            .flat_map(|(at, record)| record.names.iter().map(move |name| (name.clone(), at)))
            .collect()
    }

    fn stored(
        &mut self,
        ladder: &Ladder,
        source: &Source,
        entry: &Entry,
        places: &HashMap<Oid, usize>,
    ) -> Record {
        let record = of_entry(entry, &source.citation, places);
        if entry.answered.as_ref().map(|answer| &answer.commit) != entry.commits.first() {
            self.moved.insert(question_url(&entry.decision.id), Some(record.card.url.clone()));
        }
        let origin = source.origin();
        Record {
            until: source
                .decision
                .as_ref()
                .and_then(|stored| stored.version.last_day())
                .as_deref()
                .map(Public::new),
            origin_url: origin.as_deref().and_then(Public::url),
            origin: origin.as_deref().map(Public::new),
            source_url: self.repository.url_at(&ladder.repo.knowledge_branch(), source.path()),
            ..record
        }
    }

    fn committed(&mut self, ladder: &Ladder, source: &Source, url: String) -> Result<Record> {
        let path = source.path();
        let artifact = source.artifact().cloned().unwrap_or_default();
        let file = ladder.text_of(source)?;
        let added = self.repository.additions.get(path);
        for earlier in
            added.iter().flat_map(|added| &added.earlier_paths).filter(|_| artifact.entry.is_none())
        {
            self.moved.insert(document_url(earlier, ""), Some(url.clone()));
        }
        let own_text = artifact.entry.clone().and_then(|range| file.get(range)).unwrap_or(&file);
        let mut people = sources::named_authors(path, own_text);
        people.extend(added.filter(|_| people.is_empty()).map(|added| added.author.clone()));
        let lead = ladder.lead(source)?.map(|lead| sources::plain(&lead.quote).replace('`', ""));
        let card = Card {
            url,
            title: Public::new(&artifact.title.as_deref().unwrap_or(path).replace('`', "")),
            summary: Public::abridged(&lead.unwrap_or_default(), SUMMARY_WIDTH),
            kind: Public::new(&artifact.kind),
            people: people.iter().filter_map(|who| Public::person(who)).collect(),
            date: Public::new(
                &source
                    .date
                    .clone()
                    .or(added.map(|added| clock::date_of(added.time)))
                    .unwrap_or_default(),
            ),
            ..Card::default()
        };
        Ok(Record {
            card,
            cite_as: Public::new(&source.citation),
            names: vec![source.citation.to_string()],
            path: Some(Public::new(path)),
            source_url: self.repository.url_of(path),
            is_prose: source.is_prose(),
            has_ended_parts: !artifact.ended.is_empty(),
            changed: (added.map_or(0, |added| added.time), Reverse(0)),
            document: Some(MarkupDocument {
                path: path.to_owned(),
                file,
                part: artifact.entry,
                ended: artifact.ended,
            }),
            ..Record::default()
        })
    }
}

/// Templates, indexes and the like get no page, nor does a source that only this branch or a base has.
fn has_a_page(source: &Source) -> bool {
    let is_shown = |artifact: &sources::Artifact| {
        !artifact.is_ignored() || matches!(artifact.caveat, Some(Caveat::PutAway(_)))
    };
    !source.is_only_on_branch()
        && source.base().is_none()
        && source.artifact().is_some_and(is_shown)
}

fn with_standing(
    ladder: &Ladder,
    source: &Source,
    urls: &Urls,
    mut record: Record,
) -> Result<Record> {
    let force = asking::force_as_listed(ladder, source)?;
    record.card.standing = Standing::from(&force);
    record.card.scope = Public::all(source.scope());
    record.reason = force.reason().map(|reason| Public::new(&in_plain_words(reason)));
    record.rules = Public::all(source.rules().iter().map(|one| one.rule.to_string()));
    let newer =
        source.challengers().iter().filter(|newer| source.is_overtaken() && newer.prevails());
    let later = successors(ladder, source)?;
    let later =
        later.iter().chain(source.promoted_to()).chain(newer.map(|newer| &*newer.found.source));
    record.replaced_by.extend(later.map(|other| urls.of_source(other)));
    for other in exceptions_to(ladder, source)?
        .iter()
        .filter(|other| other.citation.marker() == Some(Marker::Own))
    {
        let replaces_it = source.is_one_decision() && is_within(&source.scope(), &other.scope());
        if replaces_it { &mut record.replaced_by } else { &mut record.exceptions }
            .push(urls.of_source(other));
    }
    record.replaced_by.dedup();
    Ok(record)
}

/// Removes terminal advice, such as a command to run, from the end of a reason.
fn in_plain_words(reason: &str) -> String {
    let ends = ["; run `", "; name that branch", ", which `config sources`", " (`git "];
    ends.iter().fold(reason, |reason, end| reason.split(end).next().unwrap_or(reason)).to_owned()
}

/// Builds the record as not in force, because its versions alone do not determine its standing.
fn of_entry(entry: &Entry, citation: &Citation, places: &HashMap<Oid, usize>) -> Record {
    let decision = &entry.decision;
    let versions = versions::of(decision);
    let mut stated: Vec<_> = decision
        .heads()
        .into_iter()
        .filter(|(_, head)| head.statement.position.is_some())
        .collect();
    if stated.is_empty() {
        stated.extend(
            decision.newest_first().into_iter().find(|(_, old)| old.statement.position.is_some()),
        );
    }
    let mut positions: Vec<&str> =
        stated.iter().filter_map(|(_, version)| version.statement.position.as_deref()).collect();
    positions.dedup();
    let whole = positions.join("\n\n");
    let heading = whole.lines().find_map(|line| line.strip_prefix("# "));
    let mut people = Vec::new();
    for person in versions
        .iter()
        .rev()
        .filter(|version| version.action != RETIRED)
        .flat_map(|version| &version.people)
    {
        people.extend((!people.contains(person)).then(|| person.clone()));
    }
    // A page that someone wrote by hand, with a title and no question, is a Markdown document.
    let is_markdown = decision.question.is_none() && heading.is_some() && positions.len() == 1;
    let summary = if is_markdown { sources::summary(&whole) } else { whole.clone() };
    let card = Card {
        url: decision_url(&decision.id),
        title: Public::new(
            decision.wordings().next().or(heading).unwrap_or(decision.name().as_str()),
        ),
        summary: Public::abridged(&summary, SUMMARY_WIDTH),
        kind: Public::new("answer"),
        people,
        date: versions.first().map(|newest| newest.date.clone()).unwrap_or_default(),
        scope: Public::all(
            stated.iter().take(1).flat_map(|(_, version)| &version.statement.applies_to),
        ),
        ..Card::default()
    };
    let commit = entry
        .answered
        .as_ref()
        .filter(|_| versions.len() == 1)
        .map(|answer| &answer.commit)
        .or(entry.commits.last());
    let names = decision
        .names
        .iter()
        .flat_map(|name| [Citation::page(name.as_str()), Citation::queued(name.as_str())]);
    Record {
        card,
        cite_as: Public::new(citation),
        names: names.chain([citation.clone()]).map(|name| name.to_string()).collect(),
        why: decision.why().as_deref().map(Public::new),
        positions: if is_markdown { Vec::new() } else { Public::all(positions) },
        document: is_markdown.then(|| MarkupDocument {
            path: String::new(),
            file: whole.clone(),
            part: None,
            ended: Vec::new(),
        }),
        versions,
        changed: (
            entry.decided,
            Reverse(commit.and_then(|commit| places.get(commit)).copied().unwrap_or_default()),
        ),
        ..Record::default()
    }
}

pub fn decision_url(id: &Id) -> String {
    format!("d-{id}.html")
}

pub fn question_url(id: impl std::fmt::Display) -> String {
    format!("q-{id}.html")
}

fn document_url(path: &str, entry: &str) -> String {
    decision_url(&Id::derive([path, entry]))
}

/// Page addresses. A log entry's address comes from its title, so it survives new entries above it.
struct Urls(HashMap<(String, usize), String>);

impl Urls {
    fn of(sources: &[Source]) -> Self {
        let mut entries: Vec<_> = sources
            .iter()
            .filter_map(|source| {
                Some((
                    source.path(),
                    source.artifact()?.entry.as_ref()?.start,
                    &source.artifact()?.title,
                ))
            })
            .collect();
        entries.sort();
        let mut twins: HashMap<_, usize> = HashMap::new();
        let url = |(path, start, title): (_, _, _)| {
            let number = twins.entry((path, title)).and_modify(|number| *number += 1).or_default();
            ((str::to_owned(path), start), document_url(path, &format!("{title:?} {number}")))
        };
        Self(entries.into_iter().map(url).collect())
    }

    fn of_source(&self, source: &Source) -> String {
        let entry = source.artifact().and_then(|artifact| artifact.entry.as_ref());
        match (
            &source.decision,
            entry.and_then(|entry| self.0.get(&(source.path().to_owned(), entry.start))),
        ) {
            (Some(stored), _) => decision_url(&stored.entry.decision.id),
            (None, Some(url)) => url.clone(),
            (None, None) => document_url(source.path(), ""),
        }
    }
}
