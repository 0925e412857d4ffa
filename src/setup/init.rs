//! Creating the store.

use schemars::JsonSchema;
use serde::Serialize;

use super::config::{ConfigChange, configure};
use crate::base::git::Oid;
use crate::base::{Result, input};
use crate::knowledge::Knowledge;

#[derive(Debug, Clone, Serialize, JsonSchema)]
pub struct Initialised {
    pub branch: String,
    /// False if the store already existed.
    pub created: bool,
    pub commit: Option<Oid>,
}

pub fn init(knowledge: &Knowledge, review: bool, reason: Option<&str>) -> Result<Initialised> {
    let stores = &knowledge.stores;
    let store = &stores.own;
    let reason = input::reason(reason)?;
    let branch = store.branch.clone();
    if stores.cache.with(|db| Ok(store.snapshot(db)?.exists()))? {
        let commit = if review {
            configure(knowledge, &ConfigChange::Review(true), reason.as_deref())?
        } else {
            None
        };
        return Ok(Initialised { branch, created: false, commit });
    }
    let identity = store.repo.identity_or_stand_in()?;
    let committed = store.transact(&stores.cache, &identity, stores.attendance, |transaction| {
        if !transaction.snapshot.exists() {
            transaction.lay_out(review);
            transaction.describe(
                "init",
                "store",
                reason.as_deref().unwrap_or("start recording decisions"),
            );
        }
        Ok(())
    })?;
    Ok(Initialised { branch, created: committed.commit.is_some(), commit: committed.commit })
}
