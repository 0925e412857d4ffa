//! The store's gate.toml. It is read without the cache, since the gate runs before every tool call.

use super::policy::{self, PATH};
use crate::base::git::Oid;
use crate::base::{Error, Result};
use crate::store::Store;

/// The local gate.toml merged with upstream's. `None` if there is no such file.
pub fn policy_text(store: &Store) -> Result<Option<String>> {
    let tips = store.tips()?;
    let (Some(local), Some(upstream)) = (tips.local, tips.upstream) else {
        return policy_at(store, tips.local.or(tips.upstream));
    };
    let ours = policy_at(store, Some(local))?;
    let theirs = policy_at(store, Some(upstream))?;
    if ours == theirs {
        return Ok(ours);
    }
    let base = policy_at(store, store.repo.merge_base(local, upstream).unwrap_or(None))?;
    Ok(match (ours, theirs) {
        (ours, theirs) if theirs == base => ours,
        (Some(ours), Some(theirs)) if Some(&ours) != base.as_ref() => {
            policy::merge(&base.unwrap_or_default(), &ours, &theirs).or(Some(theirs))
        }
        (_, theirs) => theirs,
    })
}

fn policy_at(store: &Store, commit: Option<Oid>) -> Result<Option<String>> {
    let Some(commit) = commit else { return Ok(None) };
    let text =
        store.repo.find(store.repo.commit(commit)?.tree, PATH)?.map(|blob| store.repo.text(blob));
    text.transpose()?
        .transpose()
        .map_err(|problem| Error::failure(format!("cannot read {PATH}: {problem}")))
}
