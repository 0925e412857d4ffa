//! Asks a remote for its default branch, and fetches just enough of that branch to read its files.

use super::default_branch::USUAL_NAMES;
use super::objects::Oid;
use super::transport::{Extent, Transport};
use crate::base::Result;

impl Transport<'_> {
    /// Does nothing if the remote has no default branch.
    pub fn follow_default_branch(&self, remote: &str) -> Result<()> {
        let repo = self.repo;
        let Some((branch, tip)) = self.ask_default_branch(remote)? else { return Ok(()) };
        let tracking = format!("refs/remotes/{remote}/{branch}");
        let known = repo.read_ref(&tracking)?;
        repo.learn_default(remote, &branch)?;
        // If the user's own `git fetch` updates the branch, do not update it here.
        if known.is_some() && repo.fetches(remote, &branch) {
            return Ok(());
        }
        if repo.has_object(tip) {
            // A shallow fetch of a commit that is already here would cut off its history.
            repo.lock()?.set_ref(&tracking, Some(tip))?;
        } else {
            let is_shallow = !repo.shallow_boundary()?.is_empty();
            let extent = if is_shallow && known.is_none() { Extent::CodeTip } else { Extent::Code };
            self.fetch(remote, &[branch], extent)?;
        }
        let mut revisions = vec!["--max-count=1".to_owned(), tracking];
        revisions.extend(repo.read_ref("HEAD")?.map(|head| format!("^{head}^{{tree}}")));
        self.fetch_missing(remote, &revisions)
    }

    fn ask_default_branch(&self, remote: &str) -> Result<Option<(String, Oid)>> {
        let usual = USUAL_NAMES.map(|name| format!("refs/heads/{name}"));
        let url = self.repo.resolved_url(remote)?;
        let is_checkout = self.repo.is_checkout(&url);
        let branches = if is_checkout { &["refs/heads/*".to_owned()][..] } else { &usual[..] };
        let listed = self.list(remote, &[&["HEAD".to_owned()], branches].concat())?;
        let rows = || listed.lines().filter_map(|line| line.split_once('\t'));
        let tip_of = |wanted: &str| {
            rows().filter(|(_, name)| *name == wanted).find_map(|(id, _)| id.parse::<Oid>().ok())
        };
        let named = rows()
            .filter(|(_, name)| *name == "HEAD")
            .find_map(|(target, _)| target.strip_prefix("ref: refs/heads/"))
            .filter(|branch| self.repo.holds_code(branch))
            .zip(tip_of("HEAD"));
        let by_name =
            USUAL_NAMES.iter().zip(&usual).find_map(|(&n, full)| Some((n, tip_of(full)?)));
        let branches = rows().filter_map(|(_, name)| name.strip_prefix("refs/heads/"));
        let has_one_branch = branches.filter(|branch| self.repo.holds_code(branch)).count() == 1;
        let found = match is_checkout {
            true => by_name.or(named.filter(|_| has_one_branch && self.repo.is_original(&url))),
            false => named.or(by_name),
        };
        Ok(found.map(|(branch, tip)| (branch.to_owned(), tip)))
    }
}
