//! The checks and syncs that git's hooks run on the stores.

use std::collections::BTreeSet;
use std::fs::File;
use std::path::PathBuf;
use std::process::{Child, Command, Stdio};

use super::faults::{Fault, FaultKind};
use super::verify::{Verified, audit_into, forced};
use crate::base::git::{LocalFile, Oid, Repo, SYNCING};
use crate::base::{Context, Error, Result, process};
use crate::store::Snapshot;
use crate::store::{Operation, PROPOSALS, Stores};

/// One ref of a push. `None` is a ref that does not exist.
pub struct RefUpdate {
    pub name: String,
    pub old: Option<Oid>,
    pub new: Option<Oid>,
}

impl RefUpdate {
    /// Git uses an all-zero id for a ref that does not exist.
    pub fn new(name: &str, old: &str, new: &str) -> Self {
        let [old, new] =
            [old, new].map(|hex| hex.parse().ok().filter(|_| hex.contains(|c| c != '0')));
        Self { name: name.to_owned(), old, new }
    }
}

pub fn update_between(repo: &Repo, name: &str, old: &str, new: &str) -> RefUpdate {
    RefUpdate { name: name.to_owned(), old: repo.resolve(old), new: repo.resolve(new) }
}

pub fn is_about_store(stores: &Stores, update: &RefUpdate) -> bool {
    update.name == stores.own.local_ref()
        || update.name.starts_with(&format!("refs/heads/{PROPOSALS}"))
}

/// Rejects a plain push of the store's branch where `sync` is needed. If the branch is behind the remote and
/// is pushed along with other refs, git is left to reject only that branch.
pub fn screen_push(stores: &Stores, updates: &mut Vec<RefUpdate>) -> Result<()> {
    let store = &stores.own;
    let Some(index) = updates.iter().position(|update| update.name == store.local_ref()) else {
        return Ok(());
    };
    let RefUpdate { old: Some(old), new: Some(new), .. } = updates[index] else {
        return Ok(());
    };
    let problem = match store.repo.has_object(old) {
        false if updates.len() > 1 => {
            updates.remove(index);
            return Ok(());
        }
        false => "has commits on the remote that this clone lacks",
        true if store.repo.is_ancestor(old, new)? && store.wants_review(old)? => {
            "is under review, and this push would skip that"
        }
        true => return Ok(()),
    };
    Err(Error::refused(format!("{} {problem}", store.branch))
        .hint("push your code by itself, and run `git oracle sync`"))
}

/// Verifies what a push brings to the store's branch or to a proposal.
pub fn check_push(stores: &Stores, updates: &[RefUpdate]) -> Result<Verified> {
    let store = &stores.own;
    let mut verified = Verified::default();
    let may_rewrite = store.repo.config_bool("oracle.allowRewrite")?;
    for update in updates.iter().filter(|update| is_about_store(stores, update)) {
        let is_branch = update.name == store.local_ref();
        match (update.old, update.new) {
            (_, Some(new)) if !is_branch => {
                let tips = store.tips()?;
                audit_into(stores, store, tips.upstream.or(tips.local), new, &mut verified)?;
            }
            (Some(old), Some(new)) if !store.repo.is_ancestor(old, new)? => {
                // Restoring the store over code that was pushed there by mistake does not count as a rewrite.
                let is_repair =
                    store.repo.has_object(old) && !store.is_store(old)? && store.is_store(new)?;
                verified.faults.extend((!may_rewrite && !is_repair).then(|| forced(old, new)))
            }
            (old, Some(new)) => audit_into(stores, store, old, new, &mut verified)?,
            (Some(old), None) if is_branch && !may_rewrite => {
                let message = format!("this would delete {}", store.branch);
                verified.faults.push(Fault {
                    kind: FaultKind::Rewritten,
                    commit: old,
                    path: None,
                    message,
                });
            }
            (_, None) => {}
        }
    }
    // An undecided reply need not block the push, since its question stays pending.
    verified.faults.retain(|fault| fault.kind != FaultKind::Undecided);
    Ok(verified)
}

/// Starts a background sync if `oracle.autoSync` is on. Returns the child process and its error log.
///
/// Publishing a store for the first time needs the setting in this repository's config, not the global one.
pub fn start_auto_sync(stores: &Stores) -> Result<Option<(Child, PathBuf)>> {
    const KEY: &str = "oracle.autoSync";
    let repo = stores.repo();
    let tips = stores.home()?.tips()?;
    let is_wanted = repo.config_bool(KEY)?
        && (tips.upstream.is_some() || (tips.local.is_some() && repo.sets_locally(KEY)));
    if !is_wanted || std::env::var_os(SYNCING).is_some() {
        return Ok(None);
    }
    let log = repo.local_file(LocalFile::AutoSyncLog);
    let file = std::fs::create_dir_all(repo.local_folder())
        .and_then(|()| File::create(&log))
        .context("start a sync")?;
    Ok(Some((start_in_background(&["sync"], file.into())?, log)))
}

pub fn start_in_background(arguments: &[&str], stderr: Stdio) -> Result<Child> {
    let attempt = format!("start `git oracle {}`", arguments.join(" "));
    let mut command = Command::new(std::env::current_exe().context(&attempt)?);
    command.args(arguments).stdin(Stdio::null()).stdout(Stdio::null()).stderr(stderr);
    process::leave_terminal(&mut command);
    command.spawn().context(&attempt)
}

/// The number of commits that have been pushed neither to the team's branch nor to a proposal.
pub fn unsynced(snapshot: &Snapshot) -> Result<usize> {
    let Snapshot { store, tips, .. } = snapshot;
    let Some(local) =
        tips.local.filter(|&local| store.remote.is_some() && Some(local) != tips.upstream)
    else {
        return Ok(0);
    };
    let proposals = store.proposed()?;
    let mut proposed = BTreeSet::new();
    if proposals.is_empty() {
        return Ok(snapshot.ahead_and_behind().0);
    }
    for tip in proposals.into_values() {
        proposed
            .extend(store.repo.commits_between(tips.upstream, tip)?.iter().map(Operation::key_of));
    }
    Ok(store
        .repo
        .commits_between(tips.upstream, local)?
        .iter()
        .filter(|commit| !proposed.contains(&Operation::key_of(commit)))
        .count())
}
