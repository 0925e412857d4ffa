//! Reads refs, never from a stale cache.

use std::collections::BTreeMap;
use std::path::PathBuf;

use gix::bstr::ByteSlice;
use gix::refs::Target;

use super::objects::Oid;
use super::repo::Repo;
use crate::base::error::{Context, Error, Result};

/// The prefix of proposal branch names.
pub const PROPOSALS: &str = "oracle-proposal/";

/// The depth to which git follows symbolic refs.
const SYMBOLIC_DEPTH: usize = 5;

impl Repo {
    pub fn knowledge_branch(&self) -> String {
        let configured = self.config("oracle.branch");
        let branch = configured.as_deref().unwrap_or("oracle-knowledge");
        branch.strip_prefix("refs/heads/").unwrap_or(branch).to_owned()
    }

    pub fn is_detached(&self) -> bool {
        self.target_of("HEAD").is_none()
    }

    pub(super) fn target_of(&self, symbolic: &str) -> Option<String> {
        if let Some(reftable) = self.reftable() {
            return reftable.target_of(symbolic);
        }
        Some(self.gix.refs.try_find_loose(symbolic).ok()??.target.try_name()?.as_bstr().to_string())
    }

    /// What the full ref `name` points to.
    ///
    /// gix caches packed-refs by modification time, so it can miss a ref that `git pack-refs` has just
    /// packed. To avoid that, this reads the loose ref first and then reopens packed-refs.
    pub fn read_ref(&self, name: &str) -> Result<Option<Oid>> {
        let mut name = full_name(name)?;
        if let Some(reftable) = self.reftable() {
            return reftable.read(&name.to_string());
        }

        for _ in 0..SYMBOLIC_DEPTH {
            let attempt = format!("read {name}");
            let loose = self.gix.refs.try_find_loose(name.as_bstr()).context(&attempt)?;
            match loose.filter(|found| found.name == name).map(|found| found.target) {
                Some(Target::Object(id)) => return Ok(Some(Oid(id))),
                Some(Target::Symbolic(next)) => name = next,
                None => {
                    let Some(packed) = self.gix.refs.open_packed_buffer().context(&attempt)? else {
                        return Ok(None);
                    };
                    let found = packed.try_find(name.as_bstr()).context(&attempt)?;
                    return Ok(found.map(|found| Oid(found.target())));
                }
            }
        }
        Err(Error::failure(format!("{name} is a loop of symbolic refs")))
    }

    /// The refs whose names start with `prefix`, keyed by the rest of the name.
    pub fn refs_under(&self, prefix: &str) -> Result<BTreeMap<String, Oid>> {
        if let Some(reftable) = self.reftable() {
            return reftable.under(prefix);
        }

        let references = self.gix.references().context("list the refs")?;
        let found = references.prefixed(prefix).context("list the refs")?.flatten();
        let named = |found: gix::Reference| {
            Some((
                found.name().as_bstr().to_string().strip_prefix(prefix)?.to_owned(),
                Oid(found.try_id()?.detach()),
            ))
        };
        Ok(found.filter_map(named).collect())
    }

    /// What the full ref `name` pointed to before each forced update that its reflog shows.
    pub fn replaced_by_force(&self, name: &str) -> Vec<Oid> {
        if let Some(reftable) = self.reftable() {
            return reftable.replaced_by_force(name);
        }

        let log = std::fs::read(self.gix.common_dir().join("logs").join(name)).unwrap_or_default();
        let forced = log.lines().filter(|line| line.ends_with(b"forced-update"));
        forced.filter_map(|line| line.split_str(" ").next()?.to_str().ok()?.parse().ok()).collect()
    }

    pub fn clear_reflog(&self, name: &str) -> Result<()> {
        if self.query(&["reflog", "exists", name], "find a reflog").is_err() {
            return Ok(());
        }
        self.query(&["reflog", "expire", "--expire=all", name], "clear a reflog").map(drop)
    }

    /// The commit that a revision such as `main~2` names.
    pub fn resolve(&self, revision: &str) -> Option<Oid> {
        if let Some(reftable) = self.reftable() {
            return reftable.resolve(revision);
        }

        let id = self.gix.rev_parse_single(format!("{revision}^{{commit}}").as_str()).ok()?;
        Some(Oid(id.detach()))
    }

    /// A work tree that has the full ref `name` checked out.
    pub fn checkout_of(&self, name: &str) -> Result<Option<PathBuf>> {
        if let Some(reftable) = self.reftable() {
            return reftable.checkout_of(name);
        }

        let worktrees = self.gix.worktrees_including_main().context("list the worktrees")?;
        // Skip a worktree that cannot be opened, since nobody can commit in it.
        Ok(worktrees.flatten().find_map(|worktree| {
            let head = worktree.head_name().ok()??;
            (head.as_bstr() == name).then_some(worktree.workdir()?.to_owned())
        }))
    }

    /// An existing ref that prevents `name` from being created: `a/b` blocks `a`, and `a` blocks `a/b`.
    pub(super) fn clashing_ref(&self, name: &str) -> Result<Option<String>> {
        let references = self.gix.references().context("list the refs")?;
        let inside = |outer: &str, inner: &str| {
            inner.strip_prefix(outer).is_some_and(|rest| rest.starts_with('/'))
        };
        let mut names = references.all().context("list the refs")?.flatten();
        Ok(names.find_map(|reference| {
            let other = reference.name().as_bstr().to_string();
            (inside(name, &other) || inside(&other, name)).then_some(other)
        }))
    }
}

pub fn full_name(name: &str) -> Result<gix::refs::FullName> {
    name.try_into().map_err(|_| {
        Error::failure(format!("{name:?} is not a valid ref name"))
            .hint("check git config oracle.branch and oracle.remote")
    })
}
