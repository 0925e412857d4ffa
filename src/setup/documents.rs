//! Reports which committed documents are read, how each is treated, and which are ignored.

use std::collections::BTreeMap;

use schemars::JsonSchema;
use serde::Serialize;

use crate::base::{Error, Result, Warning, text};
use crate::knowledge::{
    Force, Knowledge, Ladder, Source, artifact_sources, force_in_its_scope, overrulers_of,
};
use crate::sources::{Artifact, Caveat, Genre, Meaning};
use crate::store::records::Authority;
use crate::store::{Base, Citation};

/// A document, or an entry of a decision log.
#[derive(Debug, Clone, Serialize, JsonSchema)]
pub struct SourceReport {
    pub citation: Citation,
    pub path: String,
    pub status: Option<String>,
    /// The document's authority for a question that gives no path. Null if the document is ignored.
    pub authority: Option<Authority>,
    /// Why the document is advisory or ignored.
    pub reason: Option<String>,
    /// The kind of document that it is read as, such as `ADR`, `decision log` or `prose`.
    pub kind: String,
    /// The folder that the document is counted under in the summary.
    pub folder: String,
    /// For an entry of a decision log, the entry's heading or id.
    pub entry: Option<String>,
    /// The document's standing for a question about a path that the document applies to.
    pub standing: SourceStanding,
    pub applies_to: Vec<String>,
    /// A glob to add to the `sources` setting, if the document looks like a source of decisions but is not
    /// binding without that setting.
    pub take_in: Option<String>,
    #[serde(skip)]
    genre: Genre,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Serialize, JsonSchema)]
#[serde(rename_all = "kebab-case")]
pub enum SourceStanding {
    InForce,
    /// Rejected, superseded, overruled, proposed or a draft.
    Dead,
    /// Advisory, because the document's status is not recognised.
    NotUnderstood,
    /// Advisory for any other reason.
    Advisory,
    /// Two revisions of the document are both accepted.
    Conflict,
    /// A template, an index, a sample or the like.
    Ignored,
    Unreadable,
}

/// The documents of one kind in one folder.
pub struct FolderReport<'r> {
    pub folder: &'r str,
    pub kind: &'r str,
    pub counts: BTreeMap<SourceStanding, usize>,
}

impl SourceReport {
    pub fn is_prose(&self) -> bool {
        self.genre == Genre::Prose
    }
}

/// Every document that was found, with the reason for any that is ignored.
pub fn documents(knowledge: &Knowledge) -> Result<Vec<SourceReport>> {
    knowledge.read(|ladder| {
        for broken in ladder.broken_links()? {
            knowledge
                .stores
                .warnings
                .add(Error::failure(broken).hint("commit it, or correct the path"));
        }
        let bases = Base::all_of(&knowledge.stores.own);
        for path in ladder.revisions.binding.iter().flat_map(|tip| ladder.repo.submodules_at(*tip))
        {
            if bases.iter().all(|base| base.path != ladder.repo.main_root().join(&path)) {
                let hint = format!(
                    "to read its decisions, run `git config --add oracle.base {}`",
                    text::shell_word(&path)
                );
                knowledge
                    .stores
                    .warnings
                    .add(Warning::new(format!("skipping the submodule {path}")).hint(hint));
            }
        }
        let sources = artifact_sources(ladder, &[])?;
        let reports = sources.iter().filter_map(|s| Some(report(ladder, s, s.artifact()?)));
        reports.collect()
    })
}

/// Guides and general documentation are counted by top-level folder, because they span so many folders.
pub fn by_folder(reports: &[SourceReport]) -> Vec<FolderReport<'_>> {
    let mut folders: BTreeMap<_, BTreeMap<SourceStanding, usize>> = BTreeMap::new();
    for report in reports {
        let top = report
            .folder
            .split('/')
            .next()
            .filter(|_| matches!(report.genre, Genre::Prose | Genre::Guide));
        let key = (report.is_prose(), top.unwrap_or(&report.folder), &*report.kind);
        *folders.entry(key).or_default().entry(report.standing).or_default() += 1;
    }
    folders
        .into_iter()
        .map(|((_, folder, kind), counts)| FolderReport { folder, kind, counts })
        .collect()
}

fn report(ladder: &Ladder, source: &Source, artifact: &Artifact) -> Result<SourceReport> {
    let overruler =
        overrulers_of(ladder, source, &[])?.into_iter().find(|_| source.is_one_decision());
    let overruled = overruler.map(|other| format!("{} overrules it", other.citation));
    let is_understood =
        !matches!(artifact.status.meaning, Meaning::Unknown | Meaning::Contradictory);
    let standing = match (&artifact.caveat, force_in_its_scope(ladder, source)?) {
        (Some(Caveat::Unreadable(_)), _) => SourceStanding::Unreadable,
        (Some(Caveat::Ignored(_) | Caveat::Index | Caveat::LeftOut(_) | Caveat::Crowded(_)), _) => {
            SourceStanding::Ignored
        }
        (_, Force::Void(_)) | (Some(Caveat::PutAway(_)), _) => SourceStanding::Dead,
        _ if overruled.is_some() => SourceStanding::Dead,
        (_, Force::Binding) => SourceStanding::InForce,
        (_, Force::Unsettled(_)) => SourceStanding::Conflict,
        (None, Force::Advisory(_)) if !is_understood => SourceStanding::NotUnderstood,
        (_, Force::Advisory(_)) => SourceStanding::Advisory,
    };
    Ok(SourceReport {
        citation: source.citation.clone(),
        path: source.shown_path(),
        status: source.status.clone(),
        authority: source.force.authority().filter(|_| overruled.is_none()),
        reason: overruled.or_else(|| source.force.reason().map(str::to_owned)),
        kind: artifact.kind.clone(),
        genre: artifact.genre,
        folder: source.base().map_or(artifact.folder.clone(), |base| {
            format!("({}) {}", base.name(), artifact.folder)
        }),
        entry: artifact.entry.as_ref().and(artifact.title.clone()),
        standing,
        applies_to: source.scope(),
        take_in: take_in(source.path(), artifact)
            .filter(|_| standing != SourceStanding::Dead && source.base().is_none()),
    })
}

fn take_in(path: &str, artifact: &Artifact) -> Option<String> {
    let is_likely = match artifact.caveat.as_ref()? {
        Caveat::Prose { is_likely_source } => *is_likely_source,
        Caveat::LeftOut(_) => artifact.genre.is_record(),
        Caveat::Crowded(area) => {
            return Some(format!("{}/**/*.{}", globset::escape(area), path.rsplit('.').next()?));
        }
        _ => false,
    };
    let glob = match path.rsplit_once('/').zip(path.rsplit_once('.')) {
        Some(((folder, _), (_, extension))) if artifact.speaks_for_folder(path) => {
            format!("{}/*.{extension}", globset::escape(folder))
        }
        _ => globset::escape(path),
    };
    is_likely.then_some(glob)
}
