//! Fetch, replay what is unpublished on top, push, and try again if someone else pushed first.

use std::collections::BTreeMap;
use std::time::Duration;

use super::carry;
use super::exchange::Exchange;
use super::integrate::{OnRewrite, RebasedBranch};
use super::report::Synced;
use crate::base::git::{Attendance, Extent, Oid, Transport};
use crate::base::{Error, Result, input, text};
use crate::store::records::{Id, Note, Stamp};
use crate::store::{Base, PROPOSALS, State, Store, Stores};

/// When pushes race, one wins each round, so this many clones can sync at the same moment.
const ATTEMPTS: usize = 32;
const PATIENCE: Duration = Duration::from_secs(60);

#[derive(Debug, Clone, Default)]
pub struct SyncRequest {
    /// The remote to fetch from and push to, instead of the configured remotes.
    pub remote: Option<String>,
    pub action: Action,
    pub on_rewrite: OnRewrite,
    /// Whether git must not prompt, even at a terminal.
    pub is_unattended: bool,
    /// Whether questions stay out of the work tree even if the push is refused.
    pub never_carries: bool,
    /// How long each unattended fetch or push may take, if less than usual.
    pub patience: Option<Duration>,
}

#[derive(Debug, Clone, Default, PartialEq, Eq)]
pub enum Action {
    #[default]
    Sync,
    /// Push nothing.
    Receive,
    /// Push a proposal: with no name, the person's rolling proposal. `only` limits it to those decisions.
    Propose {
        name: Option<String>,
        only: Vec<String>,
    },
    Withdraw {
        name: Option<String>,
        only: Vec<String>,
    },
    /// Withdraws the changes that forge comments made to one decision, and keeps its question.
    Reject {
        name: String,
        decision: Id,
    },
}

pub fn sync(stores: &Stores, request: &SyncRequest) -> Result<Synced> {
    let own = &stores.own;
    let _only_one = own.repo.lock_for_sync()?;
    let mut bases = BTreeMap::new();
    refresh_bases(stores, request, &mut bases)?;
    let lacked_default_branch = own.lacks_default_branch()?;
    // This repository's own store may just not be fetched yet, so try it before an enclosing repository's.
    let mut synced = exchange_with_remote(stores, own, request)?;
    // The fetched settings may name a new base store.
    refresh_bases(stores, request, &mut bases)?;
    let has_base = bases.into_values().any(|is_fetched| is_fetched);
    let home = stores.home()?;
    if synced.is_none() && home.key() != own.key() {
        synced = exchange_with_remote(stores, home, request)?;
    }
    if let Err(error) = transport_for(stores, home, request)?.maintain() {
        stores.warnings.add(error);
    }
    match synced {
        Some(synced) => Ok(synced),
        None if has_base => Ok(Synced { remote: "the base store".to_owned(), ..Synced::default() }),
        None if home.remote.is_none() => {
            Err(Error::refused("nothing was delivered: this repository has no remote")
                .hint("add one with `git remote add origin <url>`"))
        }
        None => {
            let absent = format!("neither this clone nor its remote has the branch {}", own.branch);
            let absent = Error::refused(absent).hint("create the store with `git oracle init`");
            // A team with documents but no store syncs to fetch the default branch, which makes them binding.
            if !lacked_default_branch || own.lacks_default_branch()? {
                return Err(absent);
            }
            stores.warnings.add(absent);
            Ok(Synced { remote: own.remote.clone().unwrap_or_default(), ..Synced::default() })
        }
    }
}

/// `None` if there is no remote, or no store on either side.
fn exchange_with_remote(
    stores: &Stores,
    store: &Store,
    request: &SyncRequest,
) -> Result<Option<Synced>> {
    let store = with_remote(stores, store, request)?;
    let (Some(remote), Some(push_remote)) =
        (&store.remote, request.remote.clone().or(store.push_remote()))
    else {
        return Ok(None);
    };
    if let Some(name) =
        [remote, &push_remote].into_iter().find(|name| !store.repo.remotes().contains(name))
    {
        let message = format!(
            "nothing was delivered: there is no remote named {}",
            text::secrets::mask(name)
        );
        return Err(Error::refused(message).hint("`git remote -v` lists the remotes"));
    }
    Exchange {
        stores,
        store: &store,
        transport: transport_for(stores, &store, request)?,
        remote,
        push_remote,
    }
    .run(request)
}

/// The store with its remote chosen. In a fork that has not yet fetched the branch, `upstream` is tried
/// first.
fn with_remote(stores: &Stores, store: &Store, request: &SyncRequest) -> Result<Store> {
    let upstream = "upstream".to_owned();
    let is_open = request.remote.is_none()
        && store.repo.config("oracle.remote").is_none()
        && store.tips()?.upstream.is_none();
    if is_open && store.repo.remotes().contains(&upstream) {
        transport_for(stores, store, request)?.fetch(
            &upstream,
            &[format!("{}*", store.branch)],
            Extent::New,
        )?;
    }
    let mut store = Store::new(store.repo.clone(), store.key())?;
    store.remote = request.remote.clone().or(store.remote);
    Ok(store)
}

/// Fetches each base store that is not in `tried`, and records there whether the fetch worked. A failed fetch
/// does not stop the sync.
fn refresh_bases(
    stores: &Stores,
    request: &SyncRequest,
    tried: &mut BTreeMap<String, bool>,
) -> Result<()> {
    let own = &stores.own;
    // A hook or a `wait` must be quick, and only needs the team's own answers.
    let is_hurried = request.action == Action::Receive && request.patience.is_some();
    for base in Base::all_of(own) {
        if tried.contains_key(&base.location) {
            continue;
        }
        let mut is_fetched = false;
        if !base.is_accepted {
            base.obstacle()
                .into_iter()
                .for_each(|why| stores.warnings.add(why.so("a base was not fetched")));
        } else if base.is_mirrored() && !(is_hurried && base.path.exists()) {
            let is_forced = request.on_rewrite == OnRewrite::Accept;
            let mirrored = transport_for(stores, own, request)?.mirror(
                &base.location,
                &own.branch,
                &base.path,
                is_forced,
            );
            let hint = format!(
                "check {}; if its store was rewritten on purpose, run `git oracle sync --accept-rewrite`",
                text::secrets::mask(&base.location)
            );
            is_fetched = mirrored.map_err(|error| stores.warnings.add(error.hint(hint))).is_ok();
        }
        tried.insert(base.location, is_fetched);
    }
    Ok(())
}

pub fn transport_for<'s>(
    stores: &Stores,
    store: &'s Store,
    request: &SyncRequest,
) -> Result<Transport<'s>> {
    let configured =
        input::seconds("oracle.syncTimeout", |key| store.repo.config(key))?.unwrap_or(PATIENCE);
    Ok(Transport {
        repo: &store.repo,
        attendance: if request.is_unattended { Attendance::Nobody } else { stores.attendance },
        patience: request.patience.map_or(configured, |patience| patience.min(configured)),
    })
}

impl Exchange<'_> {
    fn run(&self, request: &SyncRequest) -> Result<Option<Synced>> {
        if request.action == Action::Sync
            && let Err(error) = self.share_repeats()
        {
            self.stores.warnings.add(error.so("repeats are not counted"));
        }
        let start = self.store.tips()?.local;
        self.remember_upstream()?;
        self.fetch().map_err(|error| {
            error
                .so("nothing was delivered")
                .hint("your changes are safe in this clone; run `git oracle sync` later")
        })?;
        if let Err(error) = self.follow_default_branch(&request.action) {
            self.stores.warnings.add(error);
        }
        self.mend_wrong_push(request.on_rewrite)?;
        let mut synced = Synced { remote: self.remote.to_owned(), ..Synced::default() };
        for attempt in 1.. {
            let Some(line) = self.integrate(request.on_rewrite)? else { return Ok(None) };
            synced.received = line.upstream.map_or(Ok(0), |tip| {
                self.store.repo.commits_between(start, tip).map(|new| new.len())
            })?;
            let seen = self.remote_state()?;
            match self.deliver(line, &request.action, &mut synced)? {
                Ok(()) => {
                    if request.action == Action::Sync {
                        carry::note_push(self.store, false);
                    }
                    break;
                }
                Err(_)
                    if attempt < ATTEMPTS
                        && self.fetch().is_ok()
                        && self.remote_state()? != seen => {}
                Err(error) => return Err(self.undelivered(error, request)),
            }
        }
        (synced.pending, synced.conflicts) = self.stores.cache.with(|db| {
            let snapshot = self.store.snapshot(db)?;
            snapshot.troubles()?.into_iter().for_each(|trouble| self.stores.warnings.add(trouble));
            let held = snapshot.in_states(&[State::Held])?;
            let open_again = held.iter().filter(|entry| entry.is_withdrawn()).count();
            Ok((
                snapshot.count(State::Pending)? + open_again,
                snapshot.count(State::Conflict)? + held.len() - open_again,
            ))
        })?;
        Ok(Some(synced))
    }

    /// Fetches the remote's default branch, which a clone may lack. Documents are binding as they are on that
    /// branch.
    fn follow_default_branch(&self, action: &Action) -> Result<()> {
        let Self { store, remote, .. } = self;
        let own = &self.stores.own;
        let is_read = store.key() == own.key()
            && store.repo.work_tree().is_some()
            && store.repo.config("oracle.artifactRev").is_none()
            && store.repo.team_remotes(own.remote.as_deref()).iter().any(|name| name == remote);
        if !is_read || *action != Action::Sync && !store.needs_own_fetch()? {
            return Ok(());
        }
        self.transport.follow_default_branch(remote)?;
        if store.lacks_default_branch()? {
            let message = format!("documents are advisory, since {remote} has no default branch");
            return Err(Error::refused(message)
                .hint("name the one that binds with `git config oracle.artifactRev <branch>`"));
        }
        Ok(())
    }

    /// Commits to the branch how many times this clone has repeated each pending question.
    fn share_repeats(&self) -> Result<()> {
        let mut repeats = self.store.asked_here();
        repeats.retain(|_, times| *times > 0);
        let Some(identity) = self.store.repo.identity()?.filter(|_| !repeats.is_empty()) else {
            return Ok(());
        };
        let _ = self.store.transact(
            &self.stores.cache,
            &identity,
            self.transport.attendance,
            |transaction| {
                let Stamp { date, who } = transaction.stamp();
                // Make each clone's line unique, or a merge would collapse two equal lines into one.
                let mark =
                    Id::derive([who, transaction.snapshot.tip().unwrap_or(Oid::NONE).to_string()]);
                for (id, times) in &repeats {
                    if let Some(mut entry) = transaction
                        .snapshot
                        .get(id)?
                        .filter(|entry| entry.state() == State::Pending)
                    {
                        entry.decision.note(
                            Note::AskedAgain,
                            &format!("{times} {date} {}", &mark.as_str()[..4]),
                        );
                        transaction.put(entry.decision);
                    }
                }
                transaction.describe("ask", "again", "count the repeats");
                Ok(())
            },
        )?;
        repeats.keys().for_each(|id| self.store.clear_repeats(id));
        Ok(())
    }

    /// Records the upstream tip that this clone has seen, before a fetch can replace or delete it.
    fn remember_upstream(&self) -> Result<()> {
        let lock = self.store.repo.lock()?;
        let tips = self.store.tips()?;
        match (tips.rewritten, self.store.accepted()?, tips.local.zip(tips.upstream)) {
            (None, Some(_), _) => Ok(()),
            _ if tips.upstream.is_some_and(|tip| self.store.is_store(tip) == Ok(false)) => Ok(()),
            (None, None, Some((local, upstream))) => self
                .store
                .accept(&lock, self.store.repo.merge_base(local, upstream)?.or(tips.upstream)),
            _ => self.store.accept(&lock, tips.upstream),
        }
    }

    /// Fetches by pattern, since fetching by name fails if the remote has no such branch.
    fn fetch(&self) -> Result<()> {
        let repo = &self.store.repo;
        let patterns = [format!("{PROPOSALS}*"), format!("{}*", self.store.branch)];
        self.transport.fetch(self.remote, &patterns, Extent::New)?;
        self.store.note_fetch();
        if let Some(tip) = self.store.tracking()? {
            if repo.first_parents_reach(tip, &repo.shallow_boundary()?)?.is_some() {
                self.transport.fetch(self.remote, &patterns, Extent::WholeHistory)?;
            }
            self.transport.fetch_missing(self.remote, &[tip.to_string()])?;
        }
        if self.push_remote != self.remote {
            self.transport.fetch(&self.push_remote, &patterns[..1], Extent::New)?;
        }
        Ok(())
    }

    fn remote_state(&self) -> Result<(Option<Oid>, Vec<Oid>)> {
        Ok((
            self.store.tracking()?,
            self.store.proposals_on(&self.push_remote)?.into_values().collect(),
        ))
    }

    /// The inner error is a failed push, which may be due to a race.
    fn deliver(
        &self,
        line: RebasedBranch,
        action: &Action,
        synced: &mut Synced,
    ) -> Result<Result<()>> {
        let is_reviewed = line.upstream.map_or(Ok(false), |tip| self.store.wants_review(tip))?
            || self.push_remote != self.remote;
        let proposals = self.proposals(line)?;
        match action {
            Action::Receive => Ok(Ok(())),
            Action::Propose { name, only } => proposals.propose(name.as_deref(), only, synced),
            Action::Withdraw { name, only } => proposals.withdraw(name.as_deref(), only, synced),
            Action::Reject { name, decision } => proposals.reject(name, decision, synced),
            Action::Sync if is_reviewed => proposals.roll(synced),
            Action::Sync => proposals.publish(synced),
        }
    }

    fn undelivered(&self, cause: Error, request: &SyncRequest) -> Error {
        let branch = &self.store.branch;
        let mut error = Error::refused(format!("not delivered: {}", cause.message))
            .hint("your changes are safe in this clone");
        if request.action == Action::Sync && !request.never_carries {
            carry::note_push(self.store, self.transport.attendance == Attendance::Nobody);
            match carry::write_undelivered(self.stores, self.store) {
                Ok(true) => {
                    return error.hint(format!(
                        "to deliver the questions, {}",
                        carry::what_delivers(self.store)
                    ));
                }
                Ok(false) => {}
                Err(trouble) => self.stores.warnings.add(trouble),
            }
            error = error.hint("if the branch is protected, run `git oracle propose`");
        }
        error.hint("if you may only write to a fork, run `git config oracle.pushRemote <remote>`").hint(format!(
            "if you cannot push at all, hand the file from `git bundle create oracle.bundle {branch}` to someone who can"
        ))
    }
}
