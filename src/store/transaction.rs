//! The one way to change the store: lock, stage, write objects, and move the ref last.

use std::collections::BTreeMap;
use std::sync::LazyLock;

use regex_lite::Regex;

use super::branch::{Store, Tips};
use super::entry::State;
use super::records::{self, Decision, Format, Id, Note, Settings, Slug, Stamp, settings};
use super::snapshot::Snapshot;
use crate::base::cache::{Cache, Db};
use crate::base::git::{Attendance, Identity, Oid, WriteLock};
use crate::base::{Error, Result, limits, text};

/// A write is retried because plain git may move the ref, or `git gc` may remove an object's folder
/// mid-write.
const ATTEMPTS: usize = 8;
const SUBJECT_WIDTH: usize = 200;

/// One operation's changes, staged in memory. If it stages nothing, no commit is made.
pub struct Transaction<'a> {
    pub snapshot: &'a Snapshot<'a>,
    identity: &'a Identity,
    decisions: BTreeMap<Id, Decision>,
    files: BTreeMap<String, Option<Vec<u8>>>,
    subject: String,
}

#[must_use]
pub struct Committed<T> {
    pub value: T,
    pub commit: Option<Oid>,
}

/// A transaction that is ready to be written.
pub(super) struct Staged {
    pub parent: Option<Oid>,
    pub files: BTreeMap<String, Option<Vec<u8>>>,
    pub subject: String,
}

impl Store {
    /// Runs `operation` and atomically commits what it staged. After a race, `operation` runs again on the
    /// new state, so it must have no side effects outside its transaction.
    pub fn transact<T>(
        &self,
        cache: &Cache,
        identity: &Identity,
        attendance: Attendance,
        operation: impl Fn(&mut Transaction) -> Result<T>,
    ) -> Result<Committed<T>> {
        let lock = self.repo.lock()?;
        let mut trouble = Error::failure(format!("{} keeps moving", self.branch))
            .hint("another program is writing to the branch; try again");
        for _ in 0..ATTEMPTS {
            let tips = self.tips()?;
            let (value, staged, accepted) = cache.with(|db| {
                let (snapshot, accepted) = self.snapshot_for_writing(db, &tips)?;
                let mut transaction = Transaction::new(&snapshot, identity);
                let value = operation(&mut transaction)?;
                Ok((value, transaction.finish()?, accepted))
            })?;
            if staged.files.is_empty() {
                return Ok(Committed { value, commit: None });
            }
            self.refuse_if_checked_out()?;
            let tree = match self.write_tree(&staged) {
                Ok(Some(tree)) => tree,
                Ok(None) => return Ok(Committed { value, commit: None }),
                Err(error) => {
                    trouble = error;
                    continue;
                }
            };
            let Staged { parent, subject, .. } = staged;
            let commit = self.repo.write_commit(tree, parent, &subject, identity, attendance)?;
            if lock.swap_ref(&self.local_ref(), tips.local, commit)? {
                // The write is valid even if this fails, and the next write records the accepted tip again.
                let _ = self.accept(&lock, accepted);
                self.repo.keep_up();
                return Ok(Committed { value, commit: Some(commit) });
            }
        }
        Err(trouble)
    }

    /// The snapshot that a write builds on. If the local branch is strictly behind, upstream's tip is used,
    /// so that history stays linear. Also returns upstream's tip if it can be accepted.
    fn snapshot_for_writing<'a>(
        &'a self,
        db: &'a Db,
        tips: &Tips,
    ) -> Result<(Snapshot<'a>, Option<Oid>)> {
        let snapshot = Snapshot::at(self, db, tips.clone())?;
        if !snapshot.breached_upstream()?.is_empty() {
            return Ok((snapshot, None));
        }
        if let (0, 1..) = snapshot.ahead_and_behind() {
            let caught_up = Tips { local: tips.upstream, ..tips.clone() };
            return Ok((Snapshot::at(self, db, caught_up)?, tips.upstream));
        }
        Ok((snapshot, tips.upstream))
    }

    /// Writes the staged files as a tree. `None` if the tree equals the parent's.
    pub(super) fn write_tree(&self, staged: &Staged) -> Result<Option<Oid>> {
        let base = staged.parent.map(|id| self.repo.commit(id)).transpose()?.map(|c| c.tree);
        let tree = self.repo.write_tree(base, &staged.files)?;
        Ok((Some(tree) != base).then_some(tree))
    }

    /// Moves the local branch from `old` to `new`. Returns false if the branch was not at `old`.
    pub fn advance(&self, lock: &WriteLock, old: Option<Oid>, new: Oid) -> Result<bool> {
        if old == Some(new) {
            return Ok(true);
        }
        self.refuse_if_checked_out()?;
        lock.swap_ref(&self.local_ref(), old, new)
    }

    /// Refuses if a work tree has the branch checked out: that work tree would show our commit as staged
    /// deletions, and its next commit would undo ours.
    pub(super) fn refuse_if_checked_out(&self) -> Result<()> {
        let Some(path) = self.repo.checkout_of(&self.local_ref())? else { return Ok(()) };
        Err(Error::refused(format!("{} is checked out at {}", self.branch, path.display()))
            .hint("switch that work tree to another branch, then try again"))
    }
}

impl<'a> Transaction<'a> {
    pub(super) fn new(snapshot: &'a Snapshot<'a>, identity: &'a Identity) -> Self {
        let (decisions, files) = Default::default();
        Self { snapshot, identity, decisions, files, subject: String::new() }
    }

    /// Sets the commit's subject. The message has no body, so no text can become a trailer.
    pub fn describe(&mut self, operation: &str, target: &str, reason: &str) {
        let subject = text::abridge(&format!("{operation} {target}: {reason}"), SUBJECT_WIDTH);
        self.subject = defused(&subject);
    }

    pub(super) fn set_subject(&mut self, subject: &str) {
        subject.clone_into(&mut self.subject);
    }

    pub fn is_described(&self) -> bool {
        !self.subject.is_empty()
    }

    /// A stamp with today's date and the commit's author.
    pub fn stamp(&self) -> Stamp {
        Stamp::new(self.identity.time(), &self.identity.author())
    }

    pub fn put(&mut self, decision: Decision) {
        self.decisions.insert(decision.id.clone(), decision);
    }

    pub(super) fn note_on_all(&mut self, note: Note, value: &str) {
        self.decisions.values_mut().for_each(|decision| decision.note(note, value));
    }

    /// A decision, including any changes staged in this transaction.
    pub fn current(&self, id: &Id) -> Result<Option<Decision>> {
        match self.decisions.get(id) {
            Some(staged) => Ok(Some(staged.clone())),
            None => Ok(self.snapshot.get(id)?.map(|entry| entry.decision)),
        }
    }

    /// Stages a file that is not a decision.
    pub fn put_file(&mut self, path: &str, content: impl Into<Vec<u8>>) {
        self.files.insert(path.to_owned(), Some(content.into()));
    }

    pub(super) fn remove_file(&mut self, path: &str) {
        self.files.insert(path.to_owned(), None);
    }

    /// `wanted`, or else its first numbered alternative that has never been used.
    pub fn free_name(&self, wanted: &Slug) -> Result<Slug> {
        for name in wanted.alternatives() {
            let is_staged = self.decisions.values().any(|staged| staged.names.contains(&name));
            if !is_staged && !self.snapshot.is_taken(&name)? {
                return Ok(name);
            }
        }
        Err(Error::failure("every name is taken"))
    }

    /// The first of `candidates` that no decision has.
    pub fn free_id(&self, candidates: impl Iterator<Item = Id>) -> Result<Id> {
        for id in candidates {
            if !self.decisions.contains_key(&id) && self.snapshot.get(&id)?.is_none() {
                return Ok(id);
            }
        }
        Err(Error::failure("every id is taken"))
    }

    pub(super) fn finish(mut self) -> Result<Staged> {
        if !self.decisions.is_empty() {
            self.raise_format()?;
        }
        let decisions = std::mem::take(&mut self.decisions);
        let mut staged_names: BTreeMap<Slug, usize> = BTreeMap::new();
        for decision in decisions.values() {
            *staged_names.entry(decision.name()).or_default() += 1;
            for path in self.snapshot.get(&decision.id)?.into_iter().flat_map(|e| e.files) {
                self.files.entry(path.0).or_insert(None);
            }
        }
        let malformed = self.snapshot.malformed()?;
        for decision in decisions.values() {
            let is_shared = self.move_namesakes_aside(decision, &decisions)?
                || staged_names[&decision.name()] > 1
                || malformed.iter().any(|file| file.path == decision.path(false));
            let path = decision.path(is_shared);
            let content = records::render(decision);
            if content.len() as u64 > limits::FILE_BYTES {
                let limit = limits::FILE_BYTES;
                return Err(Error::refused(format!("{path} would be over {limit} bytes long"))
                    .hint("retire it, and record what still holds as a new decision"));
            }
            self.put_file(&path, content);
        }
        Ok(Staged { parent: self.snapshot.tip(), files: self.files, subject: self.subject })
    }

    /// Upgrades an older store to the newest format. A hand edit that the two formats read differently is
    /// rewritten as explicit fields, so that it keeps its meaning when its file next changes.
    fn raise_format(&mut self) -> Result<()> {
        let snapshot = self.snapshot;
        let old_format = snapshot.format()?;
        if old_format >= Format::NEWEST {
            return Ok(());
        }
        let text = match self.files.get(settings::PATH) {
            Some(staged) => staged.as_deref().and_then(|bytes| text::decode(bytes).ok()),
            None => snapshot.file(settings::PATH).ok().flatten(),
        };
        // If config.toml is broken, the store keeps its format until a person fixes the file.
        let Some((text, old)) =
            text.and_then(|text| Some(text.clone()).zip(Settings::parse(&text).ok()))
        else {
            return Ok(());
        };
        self.put_file(settings::PATH, Settings { format: Format::NEWEST.0, ..old }.render(&text));
        let states = [State::Pending, State::Answered, State::Page, State::Discarded];
        for entry in snapshot.in_states(&states)? {
            for (path, &blob) in &entry.files {
                let Ok(file) = snapshot.store.repo.text(blob)? else { continue };
                if records::parse(path, &file, old_format)
                    != records::parse(path, &file, Format::NEWEST)
                {
                    self.decisions
                        .entry(entry.decision.id.clone())
                        .or_insert(entry.decision.clone());
                }
            }
        }
        Ok(())
    }

    /// If two clones gave the same name to different decisions, both file names get their id, whichever came
    /// first. Returns whether another decision shares `decision`'s name.
    fn move_namesakes_aside(
        &mut self,
        decision: &Decision,
        staged: &BTreeMap<Id, Decision>,
    ) -> Result<bool> {
        let mut namesakes = self.snapshot.by_handle(decision.name().as_str())?;
        namesakes.retain(|other| {
            other.decision.id != decision.id
                && other.decision.name() == decision.name()
                && !other.is_deleted
        });
        for other in namesakes.iter().filter(|other| !staged.contains_key(&other.decision.id)) {
            let plain = other.decision.path(false);
            let qualified = other.decision.path(true);
            // After proposals merge, both files may exist, each with versions that the other lacks.
            if let Some(&blob) =
                other.files.get(&plain).filter(|_| !other.files.contains_key(&qualified))
            {
                self.files.insert(plain, None);
                self.put_file(&qualified, self.snapshot.store.repo.blob(blob)?);
            }
        }
        Ok(!namesakes.is_empty())
    }

    /// Stages the files that a new store starts with.
    pub fn lay_out(&mut self, review: bool) {
        self.put_file(settings::PATH, Settings { review, ..Settings::default() }.render(""));
        self.put_file("README.md", include_str!("branch-readme.md").replace("\r\n", "\n"));
    }
}

/// Stops a forge from acting on "@name", "closes #1" or "[skip ci]" in a commit message, by inserting an
/// invisible word joiner into each.
fn defused(subject: &str) -> String {
    static SIGN: LazyLock<Option<Regex>> = LazyLock::new(|| {
        let reference = r"(?:[#!]|\bgh-|/issues/|/pulls?/|/merge_requests/)\d";
        Regex::new(&format!(r"(?i)@\w|{reference}|\[(?:skip|ci|no|actions)[ _-]|no_ci")).ok()
    });
    let parted = |found: &regex_lite::Captures| {
        let (sign, last) = found[0].split_at(found[0].len() - 1);
        format!("{sign}\u{2060}{last}")
    };
    SIGN.as_ref().map_or(subject.into(), |sign| sign.replace_all(subject, parted).into_owned())
}

#[test]
fn a_subject_gives_a_forge_no_order() {
    for order in ["[skip ci]", "[CI SKIP]", "@alice", "closes #1", "fixes GH-2", "/issues/3", "!4"]
    {
        let subject = defused(&format!("ask q-x: {order}?"));
        assert!(!subject.contains(order) && subject.replace('\u{2060}', "").contains(order));
    }
    assert_eq!(defused("correct [[c]]: C# is [no] fun!"), "correct [[c]]: C# is [no] fun!");
}
