//! Whether a source is in force, for this asker, and with what authority.

use std::rc::Rc;

use super::artifacts::{self, Artifact};
use super::filing;
use super::index::{Indexed, Kind};
use super::shelving::{self, BINDING, BRANCH};
use super::{Ladder, Marker};
use crate::document::{self, Genre, Passage, Reference, Standing, Status};
use crate::english::Question;
use crate::error::{Error, Result};
use crate::git::Oid;
use crate::records::{Authority, Id, Version};
use crate::store::{Entry, State};

/// An artifact, or one unsuperseded version of a decision.
#[derive(Debug)]
pub struct Source {
    pub citation: String,
    pub force: Force,
    /// In the source's own words.
    pub status: Option<String>,
    pub date: Option<String>,
    /// Whether some of it may have been superseded.
    pub is_doubtful: bool,
    pub decision: Option<Held>,
    pub(super) document: Indexed,
}

/// A source's place in a store.
#[derive(Debug)]
pub struct Held {
    pub rung: usize,
    pub marker: Marker,
    pub entry: Entry,
    pub version_id: Id,
    pub version: Version,
}

/// Each but the first says why.
#[derive(Debug, Clone, PartialEq, Eq)]
pub enum Force {
    Binding,
    Advisory(String),
    /// In conflict with another version of itself, or held. It stands in the way of other sources.
    Unsettled(String),
    Void(String),
}

/// A passage, with the source that it is from.
#[derive(Debug, Clone)]
pub struct Candidate {
    pub source: Rc<Source>,
    pub passage: Passage,
}

impl Source {
    pub fn path(&self) -> &str {
        &self.document.path
    }

    pub fn blob(&self) -> Oid {
        self.document.blob
    }

    pub fn artifact(&self) -> Option<&Artifact> {
        match &self.document.kind {
            Kind::Artifact { artifact, .. } => Some(artifact),
            Kind::Decision { .. } => None,
        }
    }

    /// The globs that it is limited to.
    pub fn scope(&self) -> Vec<String> {
        match &self.decision {
            Some(held) => held.version.ruling.applies_to.iter().cloned().collect(),
            None => self.artifact().map(Artifact::scope).unwrap_or_default(),
        }
    }

    /// A guide or a spec holds many rules, and to overrule one is not to overrule them all.
    pub fn is_one_decision(&self) -> bool {
        self.artifact().is_none_or(|artifact| artifact.genre == Genre::Adr)
    }

    pub fn is_only_on_branch(&self) -> bool {
        self.document.shelf == BRANCH
    }

    pub fn is_personal(&self) -> bool {
        self.decision.as_ref().is_some_and(|held| held.marker == Marker::Personal)
    }

    /// Whether both are the same file or the same decision, in whichever version.
    pub fn is_same_as(&self, other: &Self) -> bool {
        match (&self.decision, &other.decision) {
            (Some(one), Some(two)) => {
                (one.rung, &one.entry.decision.id) == (two.rung, &two.entry.decision.id)
            }
            (None, None) => self.path() == other.path(),
            _ => false,
        }
    }

    /// The question that it answers, unless it is prose.
    pub fn question(&self) -> Option<Question> {
        let question = self.decision.as_ref()?.entry.decision.question.as_ref()?;
        Some(Question::new(&question.text, &question.options))
    }

    pub fn portable_citation(&self) -> String {
        super::portable(&self.citation)
    }
}

impl Candidate {
    pub fn with_headings(&self) -> String {
        format!("{} . {}", self.passage.headings.join(" . "), self.passage.quote)
    }
}

impl Force {
    pub fn is_citable(&self) -> bool {
        matches!(self, Self::Binding | Self::Advisory(_))
    }

    pub fn reason(&self) -> Option<&str> {
        match self {
            Self::Binding => None,
            Self::Advisory(reason) | Self::Unsettled(reason) | Self::Void(reason) => Some(reason),
        }
    }

    /// The weaker of the two.
    fn and(self, other: Self) -> Self {
        let weakness = |force: &Self| match force {
            Self::Binding => 0,
            Self::Advisory(_) => 1,
            Self::Unsettled(_) => 2,
            Self::Void(_) => 3,
        };
        if weakness(&other) > weakness(&self) { other } else { self }
    }
}

impl Ladder<'_> {
    /// Every source that a citation names, those that bind first.
    pub fn sources(&self, citation: &str, paths: &[String]) -> Result<Vec<Source>> {
        self.all_sources(self.documents(citation)?, paths)
    }

    /// Those of them that can be cited. Refused, with the reason, if there is none.
    pub fn in_force(&self, citation: &str, paths: &[String]) -> Result<Vec<Source>> {
        let (mut in_force, mut refusal) = (Vec::new(), None);
        for source in self.sources(citation, paths)? {
            let overruler =
                self.overrulers(&source, paths)?.into_iter().find(|_| source.is_one_decision());
            let overruled = overruler.map(|other| format!("{} overrules it", other.citation));
            match source
                .force
                .reason()
                .filter(|_| !source.force.is_citable())
                .map(str::to_owned)
                .or(overruled)
            {
                Some(reason) => refusal = refusal.or(Some(reason)),
                None => in_force.push(source),
            }
        }
        if in_force.is_empty() {
            let reason = refusal.unwrap_or_else(|| "it states no position".to_owned());
            return Err(Error::refused(format!("{citation} cannot be cited: {reason}")));
        }
        Ok(in_force)
    }

    /// One for each version of an entry that is in force or in conflict.
    pub fn sources_of(&self, rung: usize, entry: &Entry, paths: &[String]) -> Result<Vec<Source>> {
        let shelf = shelving::shelf_of(&self.rungs[rung].snapshot);
        self.all_sources(self.index.by_key(&shelf, entry.decision.id.as_str())?, paths)
    }

    pub fn artifact_sources(&self, paths: &[String]) -> Result<Vec<Source>> {
        self.all_sources(
            [self.index.on_shelf(BINDING)?, self.index.on_shelf(BRANCH)?].concat(),
            paths,
        )
    }

    pub fn decision_sources(&self, rung: usize, paths: &[String]) -> Result<Vec<Source>> {
        self.all_sources(
            self.index.on_shelf(&shelving::shelf_of(&self.rungs[rung].snapshot))?,
            paths,
        )
    }

    pub(super) fn all_sources(
        &self,
        documents: Vec<Indexed>,
        paths: &[String],
    ) -> Result<Vec<Source>> {
        documents
            .into_iter()
            .filter_map(|document| self.source(document, paths).transpose())
            .collect()
    }

    /// `None` for a page that only holds notes about an artifact.
    pub(super) fn source(&self, document: Indexed, paths: &[String]) -> Result<Option<Source>> {
        match &document.kind {
            Kind::Artifact { artifact, status, .. } => {
                let (force, is_doubtful) = self.force_of_artifact(&document, artifact, status)?;

                Ok(Some(Source {
                    citation: self.cite_artifact(&document)?,
                    force: force.and(force_in_scope(&artifact.scope(), paths)),
                    status: status.label.clone(),
                    date: status.date.clone(),
                    is_doubtful,
                    decision: None,
                    document,
                }))
            }
            Kind::Decision { id, version } => {
                let Some((rung, entry)) = self.entry_on(&document.shelf, id)? else {
                    return Ok(None);
                };
                let Some((version_id, version)) =
                    version.as_ref().and_then(|id| entry.decision.versions.get_key_value(id))
                else {
                    return Ok(None);
                };
                let (version_id, version) = (version_id.clone(), version.clone());
                let held = Held {
                    rung,
                    marker: self.rungs[rung].marker.clone(),
                    entry,
                    version_id,
                    version,
                };
                let scope: Vec<String> = held.version.ruling.applies_to.iter().cloned().collect();
                Ok(Some(Source {
                    citation: self.cite_decision(rung, &held.entry)?,
                    force: self.force_of_decision(&held)?.and(force_in_scope(&scope, paths)),
                    status: Some(held.entry.state().as_str().to_owned()),
                    date: held.version.decided.first().map(|stamp| stamp.date.clone()),
                    is_doubtful: false,
                    decision: Some(held),
                    document,
                }))
            }
        }
    }

    pub(super) fn entry_on(&self, shelf: &str, id: &Id) -> Result<Option<(usize, Entry)>> {
        let Some(rung) = self.rungs.iter().position(|r| shelving::shelf_of(&r.snapshot) == shelf)
        else {
            return Ok(None);
        };
        Ok(self.rungs[rung].snapshot.get(id)?.map(|entry| (rung, entry)))
    }

    fn force_of_artifact(
        &self,
        document: &Indexed,
        artifact: &Artifact,
        status: &Status,
    ) -> Result<(Force, bool)> {
        let mut is_doubtful = status.standing == Standing::Doubtful;
        if let Some(reason) = &artifact.ignored {
            return Ok((Force::Void(reason.clone()), false));
        }
        if status.standing == Standing::Void {
            let label = status.label.as_deref().unwrap_or_default();
            return Ok((Force::Void(format!("its status is \"{label}\"")), false));
        }
        let target = Reference::target_of(&document.path);
        for later in self.index.linking_to(&filing::supersession(&document.path, &target))? {
            let Kind::Artifact { status: theirs, .. } = &later.kind else { continue };
            // A record that was itself superseded later still ended this one. A proposal did not.
            let took_effect = theirs.standing != Standing::Void || theirs.has_been_superseded();
            if later.path == document.path
                || !took_effect
                || (later.shelf == BRANCH && document.shelf != BRANCH)
            {
                continue;
            }
            if theirs
                .supersedes
                .iter()
                .any(|reference| reference.target == target && !reference.is_partial)
            {
                return Ok((
                    Force::Void(format!("{} supersedes it", self.cite_artifact(&later)?)),
                    false,
                ));
            }
            is_doubtful = true;
        }
        let force = match &*document.shelf {
            BRANCH => Force::Advisory(format!(
                "it is on this branch, and not on {}",
                self.artifact_revision
            )),
            _ => Force::Binding,
        };
        Ok((force, is_doubtful))
    }

    /// Leaves its scope aside.
    pub fn force_of_decision(&self, held: &Held) -> Result<Force> {
        let Held { entry, version, .. } = held;
        let prose =
            version.ruling.position.as_deref().filter(|_| entry.decision.question.is_none());
        Ok(if let Some(breach) = &entry.breach {
            Force::Unsettled(breach.to_string())
        } else if entry.state() == State::Conflict {
            Force::Unsettled("it has versions that conflict".to_owned())
        } else if let Some(label) = prose.and_then(document::void_status) {
            Force::Void(format!("its status is \"{label}\""))
        } else if let Some(citation) = self.lost_ground(&version.ruling)? {
            Force::Void(format!("it quotes {citation}, which no longer says so"))
        } else if held.marker == Marker::Personal {
            Force::Advisory("it is a personal note".to_owned())
        } else if version.ruling.authority == Authority::Advisory {
            Force::Advisory("it was recorded as advisory".to_owned())
        } else if self.rungs[held.rung].snapshot.awaits_review(entry) {
            Force::Advisory("it has not been merged yet".to_owned())
        } else {
            Force::Binding
        })
    }
}

/// A source that is limited to paths binds only an asker who is known to be working in them.
fn force_in_scope(scope: &[String], paths: &[String]) -> Force {
    let is_inside = |path: &&String| scope.iter().any(|pattern| artifacts::covers(pattern, path));
    let limit = || format!("it applies only to {}", scope.join(", "));
    match paths.iter().filter(is_inside).count() {
        _ if scope.is_empty() => Force::Binding,
        _ if paths.is_empty() => {
            Force::Advisory(format!("{}, and no --path says where you are working", limit()))
        }
        0 => Force::Void(limit()),
        inside if inside < paths.len() => Force::Advisory(limit()),
        _ => Force::Binding,
    }
}
