//! The CI jobs that a forge runs for the store: `verify`, `bridge` and `site`.

mod jobs;
mod pin;

use std::collections::BTreeMap;

use crate::base::git::Oid;
use crate::base::{Context, Error, Result, files};
use crate::knowledge::Revisions;
use crate::sharing::{self, BRIDGE_WORKFLOW, Forge, SyncRequest};
use crate::store::Stores;
use jobs::{Jobs, PAGES_WORKFLOW};
use pin::Pin;

pub struct AddedJobs {
    /// `None` if the jobs on the store's branch were already up to date.
    pub commit: Option<Oid>,
    pub pin: Pin,
    pub has_pages: bool,
    /// The files written to the work tree, which the user must commit to the default branch.
    pub to_commit: Vec<String>,
    /// The files that could not be written to the work tree, each as its path on the store's branch and its
    /// destination.
    pub to_copy: Vec<(String, String)>,
}

/// `source` is the git URL of git-oracle. With `None`, the jobs keep their current URL. An existing Pages job
/// is always kept.
pub fn add_jobs(
    stores: &Stores,
    forge: Forge,
    source: Option<&str>,
    wants_pages: bool,
) -> Result<AddedJobs> {
    if wants_pages && forge == Forge::Gitea {
        return Err(Error::usage("Gitea has no Pages")
            .hint("publish what `git oracle site --out <dir>` writes"));
    }
    let stored = |name: &str| stores.read(|snapshot| snapshot.file(&forge.job_path(name)));
    let old_pin = Pin::in_job(&stored(BRIDGE_WORKFLOW)?.unwrap_or_default());
    let pin = upgraded(stores, old_pin, source)?;
    let has_pages =
        wants_pages || stored(PAGES_WORKFLOW)?.is_some_and(|jobs| jobs.contains("pages:\n"));
    let jobs = Jobs { forge, branch: &stores.own.branch, pin: &pin, has_pages };
    let copies = jobs.for_default_branch();
    let written_before: BTreeMap<&str, Option<String>> =
        copies.iter().map(|(name, _)| Ok((*name, stored(name)?))).collect::<Result<_>>()?;
    let committed = stores.write(|transaction| {
        for (path, text) in jobs.for_store() {
            if transaction.snapshot.file(&path)?.as_ref() != Some(&text) {
                transaction.put_file(&path, text);
            }
        }
        transaction.describe("init", "ci", "write the forge's jobs");
        Ok(())
    })?;

    let repo = stores.repo();
    let Revisions { binding, head, .. } = Revisions::find(repo, stores.own.remote.as_deref())?;
    let folder = forge.workflow_folder(repo, binding.or(head))?;
    let at = |commit: Option<Oid>, path: &str| {
        let blob = commit.map(|commit| repo.find(repo.commit(commit)?.tree, path)).transpose()?;
        blob.flatten().map(|blob| repo.blob(blob)).transpose()
    };
    let mut to_commit = Vec::new();
    let mut to_copy = Vec::new();
    for (name, text) in copies {
        let path = format!("{folder}/{name}");
        if at(binding, &path)?.as_deref() == Some(text.as_bytes()) {
            continue;
        }
        let file = repo.work_tree().map(|root| root.join(&path));
        let present = file
            .as_deref()
            .map(files::read)
            .transpose()
            .context(format_args!("read {path}"))?
            .flatten();
        // Overwrite only a file whose content is known, so that an uncommitted edit is not lost.
        let known = [
            None,
            at(head, &path)?,
            written_before[name].clone().map(Vec::from),
            Some(text.clone().into()),
        ];
        match file.filter(|_| known.contains(&present)) {
            Some(file) => {
                files::write(&file, text.as_bytes(), files::PLAIN)
                    .context(format_args!("write {path}"))?;
                to_commit.push(path);
            }
            None => to_copy.push((forge.job_path(name), path)),
        }
    }
    Ok(AddedJobs { commit: committed.commit, pin, has_pages, to_commit, to_copy })
}

/// Pins the source's newest version. If the source is unreachable, this warns and keeps the old pin or leaves
/// the version unpinned. It fails instead if a new URL would replace a working pin.
fn upgraded(stores: &Stores, old: Pin, source: Option<&str>) -> Result<Pin> {
    let source = source.unwrap_or(&old.source).to_owned();
    pin::check_source(&source)?;
    if source.is_empty() {
        return Ok(Pin::default());
    }
    let transport = sharing::transport_for(stores, &stores.own, &SyncRequest::default())?;
    Pin::newest(&transport, &source).or_else(|error| match old.revision.is_empty() {
        true => {
            stores.warnings.add(error.so("no version of git-oracle is pinned"));
            Ok(Pin { source, ..Pin::default() })
        }
        false if source == old.source => {
            stores.warnings.add(error.so("the jobs keep their version of git-oracle"));
            Ok(old)
        }
        false => {
            Err(error.so("the jobs keep their source").hint("check the URL, and run this again"))
        }
    })
}
