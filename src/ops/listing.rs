//! The decisions in force, and the history that led to them.

use std::collections::BTreeSet;

use schemars::JsonSchema;
use serde::Serialize;

use super::{Oracle, input};
use crate::error::Result;
use crate::git::{Commit, Oid};
use crate::knowledge::{Force, Ladder, Source};
use crate::records::{Authority, date_of};
use crate::store::Snapshot;

#[derive(Debug, Clone, Serialize, JsonSchema)]
pub struct Listed {
    pub citation: String,
    /// Null for a page of free prose.
    pub question: Option<String>,
    pub position: String,
    pub authority: Authority,
    pub applies_to: Vec<String>,
    /// When and by whom.
    pub decided: Option<String>,
}

#[derive(Debug, Clone, Serialize, JsonSchema)]
pub struct Logged {
    pub commit: Oid,
    pub date: String,
    pub author: String,
    pub subject: String,
}

impl Oracle<'_> {
    /// What the stores hold in force for someone working in `paths`, in the order of the ladder.
    pub fn list(&self, paths: &[String]) -> Result<Vec<Listed>> {
        let paths = input::repository_paths(self.repo(), paths)?;
        self.read(|ladder| {
            let mut all = Vec::new();
            for rung in 0..ladder.rungs.len() {
                let mut sources = ladder.decision_sources(rung, &paths)?;
                sources.sort_by(|a, b| a.citation.cmp(&b.citation));
                for source in sources {
                    all.extend(listed(ladder, source, &paths)?);
                }
            }
            Ok(all)
        })
    }

    /// The newest `limit` commits of the store, or of one decision.
    pub fn log(&self, name: Option<&str>, limit: usize) -> Result<Vec<Logged>> {
        self.read_store(|snapshot| {
            snapshot.require()?;
            let commits = match name {
                Some(name) => {
                    let ids = snapshot.resolve(name)?.commits.into_iter().rev().take(limit);
                    ids.map(|id| snapshot.store.repo.commit(id)).collect::<Result<_>>()?
                }
                None => history(snapshot, limit)?,
            };
            let logged = |Commit { id, author, time, subject, .. }| Logged {
                commit: id,
                date: date_of(time),
                author,
                subject,
            };
            Ok(commits.into_iter().map(logged).collect())
        })
    }
}

fn listed(ladder: &Ladder, source: Source, paths: &[String]) -> Result<Option<Listed>> {
    let is_overruled = ladder
        .overrulers(&source, paths)?
        .iter()
        .any(|other| !paths.is_empty() || other.scope().is_empty());
    let (Some(held), Some(authority), false) =
        (&source.decision, source.force.authority(), is_overruled)
    else {
        return Ok(None);
    };
    let ruling = &held.version.ruling;
    // With no path given, a scoped decision is listed with the authority that it has in its scope.
    let is_only_scoped = paths.is_empty()
        && !ruling.applies_to.is_empty()
        && ladder.force_of_decision(held)? == Force::Binding;
    Ok(Some(Listed {
        question: held.entry.decision.question.as_ref().map(|question| question.text.clone()),
        position: ruling.position.clone().unwrap_or_default(),
        authority: if is_only_scoped { Authority::Binding } else { authority },
        applies_to: source.scope(),
        decided: held.version.decided.first().map(ToString::to_string),
        citation: source.citation,
    }))
}

/// What only the local branch has, and then upstream's history.
fn history(snapshot: &Snapshot, limit: usize) -> Result<Vec<Commit>> {
    let repo = &snapshot.store.repo;
    let shallow: BTreeSet<Oid> = repo.shallow_boundary()?.into_iter().collect();
    let (ahead, _) = snapshot.ahead_and_behind();
    let mut commits = Vec::new();
    for (mut next, count) in
        [(snapshot.tips.local, ahead.min(limit)), (snapshot.tips.upstream, limit)]
    {
        while let Some(id) = next.filter(|_| commits.len() < count) {
            let commit = repo.commit(id)?;
            next = commit.parents.first().copied().filter(|_| !shallow.contains(&id));
            commits.push(commit);
        }
    }
    Ok(commits)
}
