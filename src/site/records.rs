//! Every decision and document, with the standing that `ask` gives it.

use std::collections::{BTreeSet, HashMap};
use std::ops::Range;

use serde::Serialize;
use similar::{ChangeTag, TextDiff};

use crate::base::git::Oid;
use crate::base::{Result, text};
use crate::knowledge::{
    Force, Ladder, Source, artifact_sources, decision_sources, force_in_its_scope, is_orphaned,
    overrulers_of, successors,
};
use crate::sharing::Project;
use crate::sources::{self, Caveat};
use crate::store::records::{Decision, Id, Stamp};
use crate::store::{Citation, Marker, State};

#[derive(Default)]
pub struct Collection {
    pub project: String,
    /// The newest first.
    pub records: Vec<Record>,
    /// The tree that documents were read in, and the address of its files on the forge.
    pub tree: Option<Oid>,
    pub forge: Option<String>,
}

#[derive(Clone, Copy, Default, PartialEq, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Standing {
    Binding,
    Advisory,
    Conflict,
    Waiting,
    #[default]
    Dead,
}

/// What a list shows of a record.
#[derive(Clone, Default, Serialize)]
pub struct Card {
    pub url: String,
    pub title: String,
    pub summary: String,
    pub standing: Standing,
    pub kind: String,
    pub who: String,
    pub date: String,
    pub scope: Vec<String>,
}

#[derive(Default)]
pub struct Record {
    pub card: Card,
    pub citation: Citation,
    /// Why it does not bind.
    pub reason: Option<String>,
    /// Why a person should look at it again.
    pub concern: Option<String>,
    pub until: Option<String>,
    /// Where it was decided.
    pub origin: Option<String>,
    /// What `[[…]]` may call a decision.
    pub names: Vec<String>,
    /// Of a document.
    pub path: Option<String>,
    pub source_url: Option<String>,
    pub is_prose: bool,
    pub markdown: String,
    /// The parts of `markdown` that no longer hold.
    pub ended: Vec<Range<usize>>,
    pub html: String,
    pub versions: Vec<Revision>,
    /// These two hold other records' addresses.
    pub replaced_by: Vec<String>,
    pub links: BTreeSet<String>,
}

#[derive(Serialize)]
pub struct Revision {
    who: String,
    date: String,
    reason: Option<String>,
    /// Its words against those of the version before it, each run marked `ins`, `del` or `span`.
    changes: Vec<(&'static str, String)>,
}

pub fn collect(ladder: &Ladder, remote: Option<&str>) -> Result<Collection> {
    let (repo, mut records) = (ladder.repo, Vec::new());
    let project = remote
        .and_then(|name| Project::at(&repo.config(&format!("remote.{name}.url"))?))
        .filter(|project| project.host.contains('.'));
    let on_forge = |revision: &str| {
        let Project { host, path } = project.as_ref()?;
        let route = if host.contains("github") {
            "blob"
        } else if host.contains("gitlab") {
            "-/blob"
        } else {
            "src"
        };
        Some(format!("https://{host}/{path}/{route}/{revision}"))
    };
    let tip = ladder.revisions.binding.map(|id| repo.commit(id)).transpose()?;
    let forge = tip.as_ref().and_then(|tip| on_forge(&tip.id.to_string()));
    for source in artifact_sources(ladder, &[])?
        .iter()
        .filter(|source| !source.is_only_on_branch() && source.base().is_none())
    {
        records.extend(document(ladder, source)?.map(|record| Record {
            source_url: forge.as_ref().map(|base| format!("{base}/{}", source.path())),
            ..record
        }));
    }
    for (number, rung) in
        ladder.rungs.iter().enumerate().filter(|(_, rung)| rung.marker == Marker::Own)
    {
        let (store, mut seen) = (on_forge(&repo.knowledge_branch()), BTreeSet::new());
        for source in decision_sources(ladder, number, &[])? {
            let record =
                decision(ladder, &source)?.filter(|record| seen.insert(record.card.url.clone()));
            records.extend(record.map(|record| Record {
                source_url: store.as_ref().map(|base| format!("{base}/{}", source.path())),
                ..record
            }));
        }
        for entry in rung
            .snapshot
            .in_states(&[State::Retired])?
            .iter()
            .filter(|entry| entry.decision.folded_into().is_none())
            .filter(|entry| entry.decision.taught_document().is_none())
        {
            let record = of_versions(&entry.decision, rung.snapshot.citation(&entry.decision)?);
            records.push(Record { reason: Some("it was retired".to_owned()), ..record });
        }
    }
    records.sort_by(|a, b| (&b.card.date, &b.card.url).cmp(&(&a.card.date, &a.card.url)));
    let folder = repo.main_root().file_name().map(|name| name.to_string_lossy().into_owned());
    let name =
        project.as_ref().and_then(|project| project.path.rsplit('/').next()).map(str::to_owned);
    Ok(Collection {
        project: name.or(folder).unwrap_or_default(),
        records,
        tree: tip.map(|tip| tip.tree),
        forge,
    })
}

impl Collection {
    pub fn by_url(&self) -> HashMap<&str, &Record> {
        self.records.iter().map(|record| (&*record.card.url, record)).collect()
    }
}

fn decision_url(decision: &Decision) -> String {
    format!("d-{}.html", decision.id)
}

fn url_of(source: &Source) -> String {
    let entry = source.artifact().and_then(|artifact| {
        artifact.entry.as_ref().map(|range| format!("{:?} {}", artifact.title, range.start))
    });
    match &source.decision {
        Some(stored) => decision_url(&stored.entry.decision),
        None => format!("d-{}.html", Id::derive([source.path(), &entry.unwrap_or_default()])),
    }
}

/// `None` for a template, an index or the like.
fn document(ladder: &Ladder, source: &Source) -> Result<Option<Record>> {
    let Some(artifact) = source.artifact().filter(|artifact| {
        !artifact.is_ignored() || matches!(artifact.caveat, Some(Caveat::PutAway(_)))
    }) else {
        return Ok(None);
    };
    let whole = ladder.text_of(source)?;
    let (start, text) = artifact
        .entry
        .as_ref()
        .and_then(|range| Some((range.start, whole.get(range.clone())?)))
        .unwrap_or((0, &whole));
    let converted = sources::as_markdown(source.path(), text);
    let ended = artifact
        .ended
        .iter()
        .filter(|_| converted.is_none())
        .map(|range| range.start.saturating_sub(start)..range.end.saturating_sub(start));
    let card = Card {
        url: url_of(source),
        title: artifact.title.clone().unwrap_or_else(|| source.path().to_owned()),
        summary: ladder
            .lead(source)?
            .map(|lead| text::abridge(&sources::plain(&lead.quote).replace('`', ""), 220))
            .unwrap_or_default(),
        kind: artifact.kind.clone(),
        date: source.date.clone().unwrap_or_default(),
        ..Card::default()
    };
    let record = Record {
        card,
        citation: source.citation.clone(),
        path: Some(source.path().to_owned()),
        is_prose: source.is_prose(),
        ended: ended.collect(),
        markdown: converted.unwrap_or_else(|| text.to_owned()),
        replaced_by: successors(ladder, source)?.iter().map(url_of).collect(),
        ..Record::default()
    };
    with_standing(ladder, source, record).map(Some)
}

fn decision(ladder: &Ladder, source: &Source) -> Result<Option<Record>> {
    let Some(stored) = &source.decision else { return Ok(None) };
    let decision = &stored.entry.decision;
    let mut record = with_standing(
        ladder,
        source,
        Record {
            until: stored.version.last_day(),
            origin: decision.source(),
            ..of_versions(decision, source.citation.clone())
        },
    )?;
    if let Some(newer) =
        source.challengers().first().filter(|_| record.card.standing != Standing::Dead)
    {
        record.concern = Some(newer.reason());
        record.links.insert(url_of(&newer.found.source));
    }
    if stored.version.ended().is_some() && record.card.standing == Standing::Advisory {
        record.concern.clone_from(&record.reason);
    } else if record.card.standing != Standing::Dead && is_orphaned(ladder, &stored.scope)? {
        record.concern = Some("no file is left where it applies".to_owned());
    }
    Ok(Some(record))
}

fn with_standing(ladder: &Ladder, source: &Source, mut record: Record) -> Result<Record> {
    let force = force_in_its_scope(ladder, source)?;
    record.reason = force.reason().map(str::to_owned);
    record.card.scope = source.scope();
    record.card.standing = match force {
        Force::Binding => Standing::Binding,
        Force::Advisory(_) => Standing::Advisory,
        Force::Unsettled(_) => Standing::Conflict,
        Force::Void(_) => Standing::Dead,
    };
    record.concern = record.reason.clone().filter(|_| record.card.standing == Standing::Conflict);
    for other in overrulers_of(ladder, source, &source.scope())?
        .iter()
        .filter(|other| other.citation.marker() == Some(Marker::Own))
    {
        record.replaced_by.push(url_of(other));
    }
    Ok(record)
}

/// As a dead record: whether it stands is not in its versions alone.
fn of_versions(decision: &Decision, citation: Citation) -> Record {
    let (mut versions, mut last) = (Vec::new(), "");
    for (_, version) in decision.newest_first().into_iter().rev() {
        let Stamp { date, who } = version.decided.first().cloned().unwrap_or_default();
        let position = version.statement.position.as_deref().unwrap_or_default();
        let mut changes: Vec<(&str, String)> = Vec::new();
        for change in
            TextDiff::from_words(if versions.is_empty() { position } else { last }, position)
                .iter_all_changes()
        {
            let tag = match change.tag() {
                ChangeTag::Insert => "ins",
                ChangeTag::Delete => "del",
                ChangeTag::Equal => "span",
            };
            match changes.last_mut().filter(|(open, _)| *open == tag) {
                Some((_, words)) => words.push_str(change.value()),
                None => changes.push((tag, change.value().to_owned())),
            }
        }
        // An address is for git, and a site may be public.
        let who = who.split(" <").next().unwrap_or_default().to_owned();
        versions.push(Revision { who, date, reason: version.reason.clone(), changes });
        last = if position.is_empty() { last } else { position };
    }
    versions.reverse();
    let heads: Vec<String> =
        decision.heads().into_iter().filter_map(|(_, head)| head.statement.in_full()).collect();
    let markdown = if heads.len() > 1 && heads.iter().any(|head| *head != heads[0]) {
        heads.join("\n\n---\n\n")
    } else {
        heads.first().map_or(last, String::as_str).to_owned()
    };
    let heading = markdown.lines().find_map(|line| line.strip_prefix("# "));
    let card = Card {
        url: decision_url(decision),
        title: decision
            .wordings()
            .next()
            .or(heading)
            .map_or_else(|| decision.name().to_string(), str::to_owned),
        summary: text::abridge(&markdown, 220),
        kind: "answer".to_owned(),
        who: versions.first().map(|newest| newest.who.clone()).unwrap_or_default(),
        date: versions.first().map(|newest| newest.date.clone()).unwrap_or_default(),
        ..Card::default()
    };
    Record {
        card,
        citation,
        names: decision.names.iter().map(ToString::to_string).collect(),
        markdown,
        versions,
        ..Record::default()
    }
}
