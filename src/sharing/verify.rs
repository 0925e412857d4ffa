//! Checks the store's history, for CI and for a person.

use schemars::JsonSchema;
use serde::Serialize;

use super::diff::parse_range;
use super::faults::{Fault, FaultKind, audit};
use crate::base::Result;
use crate::base::git::Oid;
use crate::store::{Store, Stores};

#[derive(Debug, Clone, Default, Serialize, JsonSchema)]
pub struct Verified {
    pub commits: usize,
    pub faults: Vec<Fault>,
}

/// With no range, verifies the whole local branch and the fetched upstream branch.
pub fn verify(stores: &Stores, range: Option<&str>) -> Result<Verified> {
    let store = stores.home()?;
    let mut verified = Verified::default();
    let tips = store.tips()?;
    let local = tips.local.or(tips.upstream).ok_or_else(|| store.absent());
    if let Some((base, tip)) = range.map(|range| parse_range(store, range)).transpose()? {
        audit_into(stores, store, base, tip.map_or(local, Ok)?, &mut verified)?;
        return Ok(verified);
    }
    let local = local?;
    audit_into(stores, store, None, local, &mut verified)?;
    if let Some(upstream) = tips.upstream {
        audit_into(stores, store, Some(local), upstream, &mut verified)?;
    }
    verified.faults.extend(tips.upstream.zip(tips.rewritten).map(|(old, new)| forced(old, new)));
    Ok(verified)
}

pub fn audit_into(
    stores: &Stores,
    store: &Store,
    base: Option<Oid>,
    tip: Oid,
    verified: &mut Verified,
) -> Result<()> {
    let (faults, commits) = stores.cache.with(|db| audit(store, db, base, tip))?;
    verified.faults.extend(faults);
    verified.commits += commits;
    Ok(())
}

pub fn forced(old: Oid, new: Oid) -> Fault {
    let message = format!("history was rewritten: it no longer holds {}", old.short());
    Fault { kind: FaultKind::Rewritten, commit: new, path: None, message }
}
