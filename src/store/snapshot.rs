//! The store at one moment: the local branch joined with upstream, and look-ups in it.

use super::branch::{Store, Tips, format_at};
use super::catalog::{self, Catalog, TipRelation};
use super::entry::{Entry, Malformed, State};
use super::records::{Format, Id, Settings, StoredQuestion, settings};
use crate::base::cache::{Db, unpack};
use crate::base::clock;
use crate::base::git::Oid;
use crate::base::{Error, Result};
use crate::store::citation::Citation;

pub struct Snapshot<'a> {
    pub store: &'a Store,
    pub tips: Tips,
    pub settings: Settings,
    /// Whether a version is binding only after it is merged upstream.
    pub is_under_review: bool,

    settings_problem: Option<Malformed>,
    pub db: &'a Db<'a>,
    pub(super) shape: TipRelation,
}

impl<'a> Snapshot<'a> {
    pub(super) fn at(store: &'a Store, db: &'a Db<'a>, tips: Tips) -> Result<Self> {
        // Read the settings first, because a newer format may change the meaning of every other file.
        let local = tips.local.map(|tip| read_settings(store, tip)).transpose()?;
        let upstream = tips.upstream.map(|tip| read_settings(store, tip)).transpose()?;

        let catalog = Catalog { store, db };
        let shape = catalog.refresh(&tips)?;
        let wants_review =
            |read: &Option<SettingsFile>| read.as_ref().is_some_and(|file| file.wants_review);
        let is_under_review =
            wants_review(&upstream) || (wants_review(&local) && store.remote.is_some());
        let newest = match (local, upstream) {
            (Some(local), Some(upstream)) if shape.behind > 0 => {
                let fork = catalog.tree_at(shape.fork)?;
                let base = fork.map(|tree| store.repo.find(tree, settings::PATH)).transpose()?;
                Some(if base == Some(upstream.blob) { local } else { upstream })
            }
            (local, upstream) => local.or(upstream),
        };
        let (settings, settings_problem) = match newest.map(|file| file.parsed).transpose() {
            Ok(settings) => (settings.unwrap_or_default(), None),
            Err(problem) => {
                (Settings::default(), Some(Malformed { path: settings::PATH.to_owned(), problem }))
            }
        };
        Ok(Self { store, tips, settings, is_under_review, settings_problem, db, shape })
    }

    pub fn exists(&self) -> bool {
        self.tip().is_some()
    }

    pub fn require(&self) -> Result<()> {
        if self.exists() { Ok(()) } else { Err(self.store.absent()) }
    }

    /// The commit that a write builds on.
    pub fn tip(&self) -> Option<Oid> {
        self.tips.local.or(self.tips.upstream)
    }

    /// The number of commits that only the local branch has, and that only upstream has.
    pub fn ahead_and_behind(&self) -> (usize, usize) {
        (usize::try_from(self.shape.length - self.shape.fork).unwrap_or(0), self.shape.behind)
    }

    /// Whether review is on and the entry's current versions have not yet been merged upstream.
    pub fn awaits_review(&self, entry: &Entry) -> bool {
        self.is_under_review && entry.decision.head_ids().is_subset(&entry.unpublished)
    }

    /// The text of a file that is not a decision.
    pub fn file(&self, path: &str) -> Result<Option<String>> {
        let text = self.blob_at(path)?.map(|blob| self.store.repo.required_text(blob, path));
        text.transpose()
            .map_err(|error| error.hint(format!("fix it on {} with plain git", self.store.branch)))
    }

    pub fn blob_at(&self, path: &str) -> Result<Option<Oid>> {
        let repo = &self.store.repo;
        self.tip().map_or(Ok(None), |tip| repo.find(repo.commit(tip)?.tree, path))
    }

    /// The format of the commit that a write builds on.
    pub fn format(&self) -> Result<Format> {
        let repo = &self.store.repo;
        self.tip().map_or(Ok(Format::NEWEST), |tip| format_at(repo, repo.commit(tip)?.tree))
    }

    /// The entry according to the local branch alone, ignoring upstream.
    pub fn on_local_branch(&self, id: &Id) -> Result<Option<Entry>> {
        Ok(Catalog { store: self.store, db: self.db }
            .item_at(id.as_str(), self.shape.length)?
            .into_entry())
    }

    pub fn get(&self, id: &Id) -> Result<Option<Entry>> {
        let sql = "SELECT item FROM entries WHERE store = ? AND key = ? AND item NOT NULL";
        self.db.item(sql, (self.store.key(), id.as_str()))
    }

    /// The entries in any of `states`, oldest first.
    pub fn in_states(&self, states: &[State]) -> Result<Vec<Entry>> {
        let mut entries: Vec<Entry> = Vec::new();
        for state in states {
            entries.extend(self.items_in(state.as_str())?);
        }
        entries.sort_by_cached_key(|entry| (entry.created, entry.decision.name()));
        Ok(entries)
    }

    pub fn count(&self, state: State) -> Result<usize> {
        let sql = "SELECT count(*) FROM entries WHERE store = ? AND state = ?";
        let count: Option<u32> = self.db.value(sql, (self.store.key(), state.as_str()))?;
        Ok(count.unwrap_or(0) as usize)
    }

    /// The number of entries that wait for a person, and up to `limit` of the oldest in each open state.
    pub fn waiting(&self, limit: usize) -> Result<(usize, Vec<Entry>)> {
        let sql = "SELECT item FROM entries e INDEXED BY entries_by_state WHERE store = ?1 AND state = ?2
               AND NOT EXISTS (SELECT 1 FROM handles WHERE store = ?1 AND handle = ?3 AND key = e.key)
               ORDER BY created LIMIT ?4";
        let mut count = 0;
        let mut oldest = Vec::new();
        for state in State::OPEN.into_iter().rev() {
            let all = self.count(state)?;
            count += all;
            if all > 0 {
                oldest.extend(self.db.items(
                    sql,
                    (self.store.key(), state.as_str(), catalog::ATTENDED, limit as i64),
                )?);
            }
        }
        Ok((count - self.count_by_handle(catalog::ATTENDED)?, oldest))
    }

    /// The decisions in force whose last day has passed.
    pub fn expired(&self) -> Result<Vec<Entry>> {
        let sql = "SELECT item FROM handles CROSS JOIN entries USING (store, key)
                   WHERE store = ? AND handle > '%' AND handle < '%' || ?";
        self.db.items(sql, (self.store.key(), clock::today()))
    }

    pub fn undelivered(&self) -> Result<Vec<Entry>> {
        self.by_handle(catalog::UNDELIVERED)
    }

    pub fn count_undelivered(&self) -> Result<usize> {
        self.count_by_handle(catalog::UNDELIVERED)
    }

    pub fn has_addressed_questions(&self) -> Result<bool> {
        Ok(self.count_by_handle(catalog::ADDRESSED)? > 0)
    }

    pub fn asked_on(&self, branch: &str) -> Result<Vec<Entry>> {
        self.by_handle(&catalog::branch_handle(branch))
    }

    fn count_by_handle(&self, handle: &str) -> Result<usize> {
        let sql = "SELECT count(*) FROM handles WHERE store = ? AND handle = ?";
        Ok(self.db.value::<u32>(sql, (self.store.key(), handle))?.unwrap_or(0) as usize)
    }

    pub fn resting_on_others(&self) -> Result<Vec<Entry>> {
        self.by_handle(catalog::RESTING)
    }

    /// The questions that were queued because sources disagreed.
    pub fn queued_over_conflicts(&self) -> Result<Vec<Entry>> {
        let sql = "SELECT item FROM entries WHERE store = ?1 AND key IN
                   (SELECT key FROM handles WHERE store = ?1 AND handle GLOB '!conflict *')";
        self.db.items(sql, [self.store.key()])
    }

    pub fn oldest(&self, state: State) -> Result<Option<Entry>> {
        let sql = "SELECT item FROM entries WHERE store = ? AND state = ? ORDER BY created";
        self.db.item(sql, (self.store.key(), state.as_str()))
    }

    /// The paths at which the waiting questions were asked.
    pub fn waiting_paths(&self) -> Result<Vec<String>> {
        let sql =
            "SELECT DISTINCT substr(handle, 2) FROM handles WHERE store = ? AND handle GLOB '@*'";
        Ok(self.db.rows(sql, [self.store.key()])?.into_iter().map(|(path,)| path).collect())
    }

    pub fn waiting_at(&self, path: &str) -> Result<Vec<Entry>> {
        self.by_handle(&catalog::path_handle(path))
    }

    pub fn malformed(&self) -> Result<Vec<Malformed>> {
        let mut files: Vec<Malformed> = self.items_in(catalog::MALFORMED)?;
        files.extend(self.settings_problem.clone());
        Ok(files)
    }

    /// Problems found on the branch, each with a hint on how to fix it. The rest of the store remains usable.
    pub fn troubles(&self) -> Result<Vec<Error>> {
        let Store { branch, remote, .. } = self.store;
        let upstream = format!("{}/{branch}", remote.as_deref().unwrap_or_default());
        let mut troubles = Vec::new();
        for Malformed { path, problem } in self.malformed()? {
            let message = format!("skipping {path} on {branch}: {problem}");
            troubles.push(Error::failure(message).hint("fix the file with plain git"));
        }
        if let Some(tip) = self.tips.rewritten {
            let message = format!("{upstream} was rewritten; reading it as it was before");
            troubles.push(match self.store.is_store(tip) { Ok(false) => Error::refused(message).hint("it now holds something else; put the store back with `git oracle sync --restore`"), _ => Error::rewritten(message) });
        }
        for entry in self.breached_upstream()? {
            let name = self.label(&entry.decision)?;
            let breach = entry.upstream_breach;
            let message = |breach| format!("keeping q-{name} as it was: on {upstream}, {breach}");
            let hint =
                "`git oracle sync` sets it aside, and `git oracle sync --restore` puts it back";
            troubles.extend(breach.map(|breach| Error::refused(message(breach)).hint(hint)));
        }
        Ok(troubles)
    }

    pub fn breached_upstream(&self) -> Result<Vec<Entry>> {
        self.by_handle(catalog::BREACHED_UPSTREAM)
    }

    /// The entries that have exactly this question as one of their wordings.
    pub fn by_wording(&self, question: &str) -> Result<Vec<Entry>> {
        self.by_handle(&catalog::wording_handle(question))
    }

    /// The pending questions that were queued because `citation` disagreed with another source.
    pub fn queued_over(&self, citation: &Citation) -> Result<Vec<StoredQuestion>> {
        let entries = self.by_handle(&catalog::conflict_handle(citation))?;
        Ok(entries.into_iter().filter_map(|entry| entry.decision.question).collect())
    }

    /// A number to pass to [`Self::changed_since`] later.
    pub fn revision(&self) -> i64 {
        self.shape.revision
    }

    /// The ids that changed after `revision`, each with its entry, or with `None` if the entry no longer
    /// exists.
    pub fn changed_since(&self, revision: i64) -> Result<Vec<(String, Option<Entry>)>> {
        let sql = "SELECT key, item FROM entries INDEXED BY entries_by_revision
                   WHERE store = ? AND revision > ? AND state != ? AND state NOT LIKE ? || '%'";
        let parameters = (self.store.key(), revision, catalog::MALFORMED, catalog::CONSULTATION);
        let rows: Vec<(String, Option<Vec<u8>>)> = self.db.rows(sql, parameters)?;
        let decode = |(key, item): (String, Option<Vec<u8>>)| {
            Ok((key, item.as_deref().map(unpack).transpose()?))
        };
        rows.into_iter().map(decode).collect()
    }

    fn items_in<T: serde::de::DeserializeOwned>(&self, state: &str) -> Result<Vec<T>> {
        let sql = "SELECT item FROM entries INDEXED BY entries_by_state
                   WHERE store = ? AND state = ? ORDER BY key";
        self.db.items(sql, (self.store.key(), state))
    }

    pub(super) fn by_handle(&self, handle: &str) -> Result<Vec<Entry>> {
        let sql = "SELECT item FROM handles CROSS JOIN entries USING (store, key)
                   WHERE store = ? AND handle = ? AND state != ? ORDER BY key";
        self.db.items(sql, (self.store.key(), handle, catalog::MALFORMED))
    }
}

impl Store {
    /// Whether the settings at `tip` ask for changes to come as proposals.
    pub fn wants_review(&self, tip: Oid) -> Result<bool> {
        Ok(read_settings(self, tip)?.wants_review)
    }

    /// The bases named in the store's local or upstream settings. Reads no history.
    pub(super) fn named_bases(&self) -> Result<Vec<String>> {
        let local = self.repo.read_ref(&self.local_ref())?;
        let upstream = self.tracking()?;
        let mut named = Vec::new();
        for tip in local.into_iter().chain(upstream.filter(|tip| Some(*tip) != local)) {
            named.extend(read_settings(self, tip)?.parsed.unwrap_or_default().bases);
        }
        Ok(named)
    }

    /// The store's current state. The snapshot is empty if the branch does not exist.
    pub fn snapshot<'a>(&'a self, db: &'a Db) -> Result<Snapshot<'a>> {
        Snapshot::at(self, db, self.tips()?)
    }

    /// The store as it would be with these tips.
    pub fn snapshot_at<'a>(&'a self, db: &'a Db, tips: Tips) -> Result<Snapshot<'a>> {
        Snapshot::at(self, db, tips)
    }
}

struct SettingsFile {
    blob: Option<Oid>,
    parsed: Result<Settings, String>,
    wants_review: bool,
}

fn read_settings(store: &Store, tip: Oid) -> Result<SettingsFile> {
    let repo = &store.repo;
    let branch = &store.branch;
    let tree = repo.commit(tip)?.tree;
    let blob = repo.find(tree, settings::PATH)?;
    let text = blob.map(|blob| repo.text(blob)).transpose()?;
    let wants_review = text.iter().flatten().any(|text| settings::asks_for_review(text));
    let parsed = match text {
        Some(text) => text.and_then(|text| Settings::parse(&text)),
        None if repo.find(tree, "queue")?.or(repo.find(tree, "wiki")?).is_some() => {
            Err("it is missing".to_owned())
        }
        None => {
            return Err(Error::refused(format!(
                "the branch {branch} is not a knowledge store: it has no {}",
                settings::PATH
            ))
            .hint("if code was pushed over the store, run `git oracle sync --restore` in a clone that has it").hint("otherwise name another branch with `git config oracle.branch <name>`"));
        }
    };
    match parsed {
        Ok(Settings { format, .. }) if format > Format::NEWEST.0 => Err(Error::failure(format!(
            "the store on {branch} has format {format}, and this git-oracle reads format {}",
            Format::NEWEST.0
        ))
        .hint("upgrade git-oracle")),
        parsed => Ok(SettingsFile { blob, parsed, wants_review }),
    }
}
