//! A lock that allows one pass at a time across all machines: a ref on the remote, which only its holder
//! moves.
//!
//! The holder renews the lease as it works, so a lease that stops changing belongs to a pass that has died.

use std::cell::Cell;
use std::fs::File;
use std::path::PathBuf;
use std::time::{Duration, Instant, SystemTime};

use crate::base::git::{LocalFile, Oid, Transport};
use crate::base::{Error, Result};

const NAME: &str = "refs/oracle/bridge";
const RENEWAL: Duration = Duration::from_secs(4);
/// When an unrenewed lease expires. Longer than the renewal interval plus the timeout of one request.
const LIFE: Duration = Duration::from_secs(25);
const POLL: Duration = Duration::from_millis(500);

pub struct Lease<'a> {
    transport: Transport<'a>,
    remote: &'a str,
    /// `None` if the remote rejects the ref. Passes may then race, and a duplicate issue is closed
    /// afterwards.
    held: Cell<Option<(Oid, Instant)>>,
    _only_one_here: File,
}

impl<'a> Lease<'a> {
    pub fn take(transport: Transport<'a>, remote: &'a str) -> Result<Self> {
        let lease = Self {
            _only_one_here: transport.repo.lock_for_bridge()?,
            transport,
            remote,
            held: Cell::new(None),
        };
        let left_here = std::fs::read_to_string(lease.memo()).unwrap_or_default();
        let mut seen = lease.transport.peek(remote, NAME)?;
        let mut since = Instant::now();
        loop {
            let is_free = seen.is_none_or(|other| left_here.contains(&other.to_string()))
                || since.elapsed() > LIFE;
            if is_free && lease.renew(seen).is_ok() {
                return Ok(lease);
            }
            std::thread::sleep(POLL);
            match lease.transport.peek(remote, NAME)? {
                now if now != seen => (seen, since) = (now, Instant::now()),
                // Another pass may have taken and released the lease meanwhile, so try once more.
                _ if is_free
                    && (lease.renew(seen).is_ok()
                        || lease.transport.peek(remote, NAME)? == seen) =>
                {
                    return Ok(lease);
                }
                _ => {}
            }
        }
    }

    /// Tests that a lease could be taken, by pushing a ref next to the lease's ref and deleting it again.
    pub fn try_out(transport: Transport, remote: &str) -> Result<()> {
        let repo = transport.repo;
        let name = format!("{NAME}-check");
        let tree = repo.write_tree(None, &Default::default())?;
        let commit = repo.write_local_commit(tree, None, "bridge: check")?;
        transport.replace_ref(remote, &name, transport.peek(remote, &name)?, Some(commit))?;
        transport.replace_ref(remote, &name, Some(commit), None)
    }

    /// Renews the lease if a renewal is due. Call this before each write to the forge.
    pub fn keep(&self) -> Result<()> {
        match self.held.get() {
            Some((ours, since)) if since.elapsed() > RENEWAL => {
                self.renew(Some(ours)).map_err(|error| {
                    Error::refused(format!("another pass may have taken over: {error}"))
                        .hint("nothing is lost; run `git oracle bridge` again")
                })
            }
            _ => Ok(()),
        }
    }

    fn renew(&self, old: Option<Oid>) -> Result<()> {
        let repo = self.transport.repo;
        let subject = format!("bridge: held by {} at {:?}", std::process::id(), SystemTime::now());
        let new =
            repo.write_local_commit(repo.write_tree(None, &Default::default())?, None, &subject)?;
        // The memo lets the next pass in this clone recognise a killed pass's lease, and take it without
        // waiting.
        let ours = self.held.get().map(|(ours, _)| ours).or(old.filter(|old| {
            std::fs::read_to_string(self.memo()).is_ok_and(|memo| memo.contains(&old.to_string()))
        }));
        let _ = std::fs::write(self.memo(), format!("{new} {}", ours.unwrap_or(new)));
        self.transport.replace_ref(self.remote, NAME, old, Some(new))?;
        self.held.set(Some((new, Instant::now())));
        Ok(())
    }

    fn memo(&self) -> PathBuf {
        self.transport.repo.local_file(LocalFile::BridgeLease)
    }
}

impl Drop for Lease<'_> {
    fn drop(&mut self) {
        if let Some((ours, _)) = self.held.get() {
            // If the deletion fails, the lease expires by itself.
            let _ = self.transport.replace_ref(self.remote, NAME, Some(ours), None);
        }
    }
}
