//! Where each unpublished commit goes: to the team's branch, or to a proposal for review.
//!
//! A proposed commit belongs to its proposal until the proposal is merged or withdrawn. So does any later
//! commit that touches the same decision. A sync therefore never publishes such a commit without review.

use std::collections::{BTreeMap, BTreeSet};

use super::diff::diff_between;
use super::exchange::Exchange;
use super::forge;
use super::integrate::{Dropped, OnRewrite, RebasedBranch};
use super::report::{Proposed, Synced, Unmerged};
use crate::base::git::{Identity, Oid};
use crate::base::{Error, Result, Warning, text};
use crate::store::records::{Id, Note, Slug};
use crate::store::{Entry, Operation, PROPOSALS};

pub(super) struct Proposals<'a> {
    exchange: &'a Exchange<'a>,
    line: RebasedBranch,
    /// For each commit in `line`, the proposal that the commit belongs to.
    owners: Vec<Option<String>>,
    rolling: Option<String>,
    recorded: BTreeMap<String, Oid>,
    on_remote: BTreeMap<String, Oid>,
    /// The proposals with an edit that cannot be taken in, which a push would overwrite.
    unreadable: BTreeMap<String, Error>,
}

impl<'a> Exchange<'a> {
    pub fn proposals(&'a self, mut line: RebasedBranch) -> Result<Proposals<'a>> {
        let store = self.store;
        let rolling = self.rolling_name()?;
        let mut recorded = store.proposed()?;
        let on_remote = store.proposals_on(&self.push_remote)?;
        let mut unreadable = BTreeMap::new();
        for (name, pushed) in &mut recorded {
            if let Some(&now) = on_remote.get(name).filter(|now| *now != pushed) {
                match self.adopt(&mut line, name, Some(*pushed), now)? {
                    Ok(()) => *pushed = now,
                    Err(error) => drop(unreadable.insert(name.clone(), error)),
                }
            }
        }
        // A rolling proposal that was closed must not take its commits along into the next one.
        if let Some((name, tip)) = rolling
            .as_ref()
            .filter(|name| !on_remote.contains_key(*name))
            .and_then(|name| recorded.remove_entry(name))
        {
            let lock = store.repo.lock()?;
            let closed = format!("closed-{}", tip.short());
            store.set_proposed(&lock, &closed, Some(tip))?;
            store.set_proposed(&lock, &name, None)?;
            recorded.insert(closed, tip);
        }
        let mut keys = Vec::new();
        for (name, &tip) in &recorded {
            keys.push((
                name,
                store
                    .repo
                    .commits_between(line.upstream, tip)?
                    .iter()
                    .map(Operation::key_of)
                    .collect::<BTreeSet<_>>(),
            ));
        }
        keys.sort_by_key(|(name, _)| Some(*name) == rolling.as_ref());
        let mut holders: BTreeMap<&Id, String> = BTreeMap::new();
        let mut owners = Vec::new();
        for operation in &line.operations {
            let own = keys
                .iter()
                .find(|(_, keys)| keys.contains(&operation.key()))
                .map(|(name, _)| (*name).clone());
            let inherited = operation.ids().filter_map(|id| holders.get(id).cloned());
            let owner =
                own.into_iter().chain(inherited).min_by_key(|name| Some(name) == rolling.as_ref());
            holders.extend(operation.ids().filter_map(|id| Some((id, owner.clone()?))));
            owners.push(owner);
        }
        Ok(Proposals { exchange: self, line, owners, rolling, recorded, on_remote, unreadable })
    }

    fn rolling_name(&self) -> Result<Option<String>> {
        let repo = &self.store.repo;
        // Add a short hash of the identity, since two people may have the same name.
        let with_mark = |identity: Identity| {
            format!(
                "{} {}",
                text::abridge(&identity.name(), 40),
                &Id::derive([identity.author().to_lowercase()]).as_str()[..4]
            )
        };
        let person = repo.identity()?.map(with_mark);
        let name = repo.config("oracle.proposal").or(person);
        Ok(name
            .map(|name| Slug::typed("proposal's name", &name))
            .transpose()?
            .map(|slug| slug.to_string()))
    }
}

impl Proposals<'_> {
    /// Pushes the commits that belong to no proposal to the team's branch.
    pub fn publish(self, synced: &mut Synced) -> Result<Result<()>> {
        let Exchange { store, transport, remote, .. } = self.exchange;
        let outgoing = self.owned_by(&[None]);
        if let Some((tip, sent)) =
            self.exchange.outgoing(self.line.upstream, &outgoing, &mut synced.set_aside)?
        {
            if let Err(error) = transport.push(remote, &store.branch, tip) {
                return Ok(Err(error));
            }
            store.note_push(&store.repo.lock()?, remote, &store.branch, Some(tip))?;
            self.exchange.integrate(OnRewrite::Refuse)?;
            synced.sent = sent;
        }
        self.tidy(None, synced).map(Ok)
    }

    /// Updates the person's rolling proposal: the default proposal, to which each sync adds new commits.
    pub fn roll(self, synced: &mut Synced) -> Result<Result<()>> {
        let is_started = self.rolling.as_ref().is_some_and(|name| {
            self.on_remote.contains_key(name) && !self.recorded.contains_key(name)
        });
        if self.line.operations.is_empty() && !is_started {
            return self.tidy(None, synced).map(Ok);
        }
        let name = self.name(None)?;
        let proposals = self.with_additions_to(&name)?;
        proposals.push(&name, &proposals.owned_by(&[None, Some(&name)]), synced)
    }

    pub fn propose(
        self,
        name: Option<&str>,
        only: &[String],
        synced: &mut Synced,
    ) -> Result<Result<()>> {
        let name = self.name(name)?;
        if self.on_remote.contains_key(&name)
            && !self.recorded.contains_key(&name)
            && Some(&name) != self.rolling.as_ref()
        {
            return Err(Error::refused(format!(
                "{PROPOSALS}{name} was not pushed from this clone"
            ))
            .hint("choose another name"));
        }
        let proposals = self.with_additions_to(&name)?;
        let mut outgoing = proposals.owned_by(&[None, Some(&name), proposals.rolling.as_ref()]);
        if !only.is_empty() {
            let mut ids = proposals.ids(only)?;
            ids.extend(
                proposals
                    .owned_by(&[Some(&name)])
                    .iter()
                    .flat_map(|operation| operation.ids().cloned())
                    .filter(|_| Some(&name) != proposals.rolling.as_ref()),
            );
            outgoing = outgoing
                .into_iter()
                .filter_map(|operation| operation.restricted_to(&ids))
                .collect();
        }
        if outgoing.is_empty() {
            return Err(Error::refused("there is nothing to propose")
                .hint("`git oracle diff` shows what the team's branch lacks"));
        }
        proposals.push(&name, &outgoing, synced)
    }

    /// Drops the commits from the proposal and from this clone, so that no sync brings them back.
    pub fn withdraw(
        self,
        name: Option<&str>,
        only: &[String],
        synced: &mut Synced,
    ) -> Result<Result<()>> {
        let name = self.name(name)?;
        let mut dropped = self.owned_by(&[Some(&name)]);
        if !only.is_empty() {
            // Pushing the remaining commits would overwrite the reviewer's edits.
            if let Some(error) = self.unreadable.get(&name) {
                return Err(error.clone());
            }
            let ids = self.ids(only)?;
            dropped.retain(|operation| operation.ids().any(|id| ids.contains(id)));
        }
        if dropped.is_empty() && synced.withdrawn.is_empty() {
            let known = self
                .recorded
                .keys()
                .map(|name| format!("for {name}, run `git oracle propose --withdraw {name}`"));
            return Err(known.fold(
                Error::refused(format!("the proposal {name} holds nothing to withdraw")),
                Error::hint,
            ));
        }
        self.drop_from(&name, dropped, synced)
    }

    /// Drops a decision's commits from the proposal, starting at the first commit made from a forge comment.
    pub fn reject(self, name: &str, id: &Id, synced: &mut Synced) -> Result<Result<()>> {
        let comments = |entry: &Entry| entry.decision.notes(Note::Comment).count();
        let is_before = |operation: &Operation| {
            let revised = operation.revision_of(id);
            revised
                .is_none_or(|one| comments(&one.after) == one.before.as_ref().map_or(0, comments))
        };
        let own = self.owned_by(&[Some(&name.to_owned())]).into_iter().skip_while(is_before);
        let dropped: Vec<Operation> = own.filter(|one| one.revision_of(id).is_some()).collect();
        if dropped.is_empty() && synced.withdrawn.is_empty() {
            return Ok(Ok(()));
        }
        self.drop_from(name, dropped, synced)
    }

    fn drop_from(
        self,
        name: &str,
        dropped: Vec<Operation>,
        synced: &mut Synced,
    ) -> Result<Result<()>> {
        let commits: BTreeSet<Oid> = dropped.iter().map(|operation| operation.commit.id).collect();
        synced.withdrawn.extend(dropped.into_iter().map(|operation| operation.commit.subject));
        let line =
            self.exchange.integrate_with(OnRewrite::Refuse, Dropped::Forget, |mut all| {
                all.retain(|operation| !commits.contains(&operation.commit.id));
                Ok(all)
            })?;
        let rest = self.exchange.proposals(line.unwrap_or(self.line))?;
        rest.push(name, &rest.owned_by(&[Some(&name.to_owned())]), synced)
    }

    /// Takes in a proposal that this person's other clone has started. Fails if the proposal's edits are
    /// unreadable.
    fn with_additions_to(mut self, name: &str) -> Result<Self> {
        if let Some(error) = self.unreadable.remove(name) {
            return Err(error);
        }
        match self.on_remote.get(name).filter(|_| !self.recorded.contains_key(name)) {
            Some(&now) => {
                self.exchange.adopt(&mut self.line, name, None, now)??;
                self.exchange.proposals(self.line)
            }
            None => Ok(self),
        }
    }

    /// Sets the proposal's branch to `outgoing` on top of upstream, or deletes the branch if nothing is left.
    fn push(&self, name: &str, outgoing: &[Operation], synced: &mut Synced) -> Result<Result<()>> {
        let Exchange { store, transport, push_remote, stores, remote } = self.exchange;
        let upstream = self.line.upstream.ok_or_else(|| {
            Error::refused(format!(
                "{remote} has no {} for a proposal to be merged into",
                store.branch
            ))
            .hint(format!("someone who may push there must first run `git oracle sync {remote}`"))
        })?;
        let built = self.exchange.outgoing(Some(upstream), outgoing, &mut synced.set_aside)?;
        let branch = format!("{PROPOSALS}{name}");
        let old = self.on_remote.get(name).copied();
        let mut new = built.map(|(tip, _)| tip);
        if let (Some(theirs), Some(ours)) = (old, new)
            && store.repo.commit(theirs)?.tree == store.repo.commit(ours)?.tree
            && store.repo.is_ancestor(upstream, theirs)?
        {
            new = old;
        }
        let is_withdrawal = !synced.withdrawn.is_empty();
        if let (Some(old), None) = (old, new)
            && !is_withdrawal
            && !self.may_delete(name, old)?
        {
            return self.tidy(Some((name, outgoing)), synced).map(Ok);
        }
        if new != old
            && let Err(error) = transport.replace(push_remote, &branch, old, new)
        {
            return Ok(Err(error));
        }
        let lock = store.repo.lock()?;
        store.note_push(&lock, push_remote, &branch, new)?;
        store.set_proposed(&lock, name, new)?;
        drop(lock);
        if let Some(tip) = new {
            let diff = diff_between(stores, store, Some(upstream), tip)?;
            let title = diff.title();
            let description = diff.markdown();
            let mut proposed = Proposed {
                name: name.to_owned(),
                remote: push_remote.clone(),
                base: store.branch.clone(),
                commits: built.map_or(0, |(_, commits)| commits),
                needs_review: diff.needs_review(),
                url: None,
                branch,
                title,
                description,
            };
            proposed.url = forge::pull_request_url(&store.repo, remote, &proposed);
            synced.proposal = Some(proposed);
        }
        self.tidy(Some((name, outgoing)), synced).map(Ok)
    }

    /// Reports the other proposals that still hold commits, and deletes the proposals that were merged.
    fn tidy(&self, pushed: Option<(&str, &[Operation])>, synced: &mut Synced) -> Result<()> {
        let Exchange { store, transport, push_remote, stores, .. } = self.exchange;
        let has_moved = |operation: &&Operation| {
            pushed.is_some_and(|(_, outgoing)| {
                outgoing.iter().any(|sent| sent.key() == operation.key())
            })
        };
        for (name, &tip) in self
            .recorded
            .iter()
            .filter(|(name, _)| Some(name.as_str()) != pushed.map(|(name, _)| name))
        {
            if let Some(error) = self.unreadable.get(name) {
                stores.warnings.add(error.clone());
                continue;
            }
            let commits = self
                .owned_by(&[Some(name)])
                .iter()
                .filter(|operation| !has_moved(operation))
                .count();
            if commits > 0 {
                synced.held.push(Unmerged {
                    name: name.clone(),
                    commits,
                    closed: !self.on_remote.contains_key(name),
                });
                continue;
            }
            if self.on_remote.get(name) == Some(&tip) && self.may_delete(name, tip)? {
                let branch = format!("{PROPOSALS}{name}");
                match transport.replace(push_remote, &branch, Some(tip), None) {
                    Ok(()) => store.note_push(&store.repo.lock()?, push_remote, &branch, None)?,
                    Err(error) => stores
                        .warnings
                        .add(error.so(format!("{branch} is no longer needed, but stays"))),
                }
            }
            store.set_proposed(&store.repo.lock()?, name, None)?;
        }
        Ok(())
    }

    /// Whether everything in a proposal is also upstream or in another proposal. Warns if not.
    fn may_delete(&self, name: &str, tip: Oid) -> Result<bool> {
        let Exchange { store, stores, .. } = self.exchange;
        let mut others = store.proposed()?;
        others.remove(name);
        let others: Vec<Oid> = others.into_values().collect();
        let lost = self.exchange.only_on(tip, self.line.upstream, &others)?;
        if !lost.is_empty() {
            let message =
                format!("{PROPOSALS}{name} stays, since {} is not merged", lost.join(", "));
            stores.warnings.add(Warning::new(message).hint("merge that branch, or delete it"));
        }
        Ok(lost.is_empty())
    }

    fn owned_by(&self, owners: &[Option<&String>]) -> Vec<Operation> {
        let all = self.line.operations.iter().zip(&self.owners);
        all.filter(|(_, owner)| owners.contains(&owner.as_ref()))
            .map(|(operation, _)| operation.clone())
            .collect()
    }

    fn name(&self, given: Option<&str>) -> Result<String> {
        match given {
            Some(name) => {
                Ok(Slug::typed("proposal's name", name.trim_start_matches(PROPOSALS))?.to_string())
            }
            None => self.rolling.clone().ok_or_else(Error::no_identity),
        }
    }

    fn ids(&self, names: &[String]) -> Result<BTreeSet<Id>> {
        let Exchange { stores, store, .. } = self.exchange;
        stores.cache.with(|db| {
            let snapshot = store.snapshot(db)?;
            names.iter().map(|name| Ok(snapshot.resolve(name)?.decision.id)).collect()
        })
    }
}
