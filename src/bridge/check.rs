//! `bridge --check`: whether the bridge's CI job would work, and what it lacks.

use super::lease::Lease;
use super::tracker::{Requirement, Tracker, TrackerAddress};
use crate::base::Result;
use crate::base::git::{Extent, Oid};
use crate::knowledge::Revisions;
use crate::sharing::{self, BRIDGE_WORKFLOW, Forge, SyncRequest};
use crate::store::{Store, Stores};

pub fn check(stores: &Stores) -> Result<Vec<Requirement>> {
    let store = &stores.own;
    let remote = super::remote_of(stores)?;
    let tracker = Tracker::new(TrackerAddress::find(store)?);
    let transport = sharing::transport_for(stores, store, &SyncRequest::default())?;
    transport.fetch(remote, &["*".to_owned()], Extent::Code)?;
    let published = store.tracking()?;
    let is_reviewed = published.map_or(Ok(false), |tip| store.wants_review(tip))?;
    let mut all = tracker.requirements(&store.branch, is_reviewed)?;
    all.push(Requirement::tried("git may push from this clone", Lease::try_out(transport, remote)));
    all.extend(jobs(store, tracker.forge, published)?);
    Ok(all)
}

/// Checks the CI job files as they are on the remote.
fn jobs(store: &Store, forge: Forge, published: Option<Oid>) -> Result<Vec<Requirement>> {
    let repo = &store.repo;
    let text_at = |commit: Option<Oid>, path: &str| {
        let blob = commit.map(|commit| repo.find(repo.commit(commit)?.tree, path)).transpose()?;
        blob.flatten().map(|blob| repo.required_text(blob, path)).transpose()
    };
    let job = text_at(published, &forge.job_path(BRIDGE_WORKFLOW))?;
    let init = format!("git oracle init --ci {} --source <URL>", forge.name());
    let is_pinned = job.as_deref().and_then(|job| sharing::job_setting(job, "revision")).is_some();
    let mut all = vec![Requirement::new(
        format!("{} has the job, with a pinned git-oracle", store.branch),
        Some(is_pinned),
        &format!("run `{init}`, and then `git oracle sync`"),
    )];
    if forge != Forge::Gitlab {
        let default = Revisions::find(repo, store.remote.as_deref())?.binding;
        let path = format!("{}/{BRIDGE_WORKFLOW}", forge.workflow_folder(repo, default)?);
        let copy = text_at(default, &path)?;
        let revision = |job: &Option<String>| sharing::job_setting(job.as_deref()?, "revision");
        all.push(Requirement::new(
            format!("the default branch has {path}, with the same git-oracle"),
            Some(copy.is_some() && revision(&copy) == revision(&job)),
            &format!("run `{init}`, and commit and push the files that it writes"),
        ));
    }
    Ok(all)
}
