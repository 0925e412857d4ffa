//! Finds the stores that a repository reads: personal, its own, inherited and base.

use std::cell::OnceCell;
use std::path::{Path, PathBuf};

use super::bases::{Base, ending};
use super::branch::Store;
use super::citation::{Citation, Marker};
use super::records::{Note, Stamp};
use super::snapshot::Snapshot;
use super::transaction::{Committed, Transaction};
use crate::base::cache::Cache;
use crate::base::git::SharedFolder;
use crate::base::git::{Attendance, LocalFile, Repo};
use crate::base::paths::expand_home;
use crate::base::{Error, Result, Warnings, files, text};

/// A repository's stores, with the cache that they are read through.
pub struct Stores<'w> {
    pub own: Store,
    pub cache: Cache,
    pub warnings: &'w Warnings,
    /// Whether a person's writes may prompt for a passphrase.
    pub attendance: Attendance,
    pub acting_for: Option<Commenter>,
    /// Opened lazily, because a hook or a gated call seldom reads the other stores.
    others: OnceCell<Others>,
    work_in_hand: OnceCell<Vec<String>>,
    _shared: SharedFolder,
}

/// A person whose forge comment is being recorded on their behalf.
pub struct Commenter {
    pub name: String,
    pub email: String,
    /// The comment's URL. It is stored in the same commit, so that the comment is acted on only once.
    pub comment: String,
}

struct Others {
    personal: Option<Store>,
    /// The inherited stores, nearest first, followed by the bases.
    outer: Vec<(Marker, Store)>,
    /// The location of the base, if there is just one. Its marker has no name.
    only_base: Option<String>,
}

impl Others {
    fn open(own: &Store, warnings: &Warnings) -> Self {
        let repo = &own.repo;
        let open = |marker: &Marker, path: &Path| {
            let key = path.display().to_string();
            let store = Repo::open(path).and_then(|repo| Store::new(repo, key));
            store.map_err(|error| warnings.add(skipped(marker, error))).ok()
        };
        let personal = personal_path(Some(repo)).filter(|path| path.exists());
        let personal = personal.and_then(|path| open(&Marker::Personal, &path));

        let mut outer = Vec::new();
        let root = repo.main_root();
        for folder in root.ancestors().skip(1).filter(|folder| folder.join(".git").exists()) {
            let marker = Marker::Inherited(folder.display().to_string());
            let store = open(&marker, folder).filter(|store| !store.repo.is_same_as(repo));
            outer.extend(store.map(|store| (marker, store)));
        }
        let bases = Base::all_of(own);
        let only_base =
            bases.first().filter(|_| bases.len() == 1).map(|base| base.location.clone());
        for base in bases {
            match base.obstacle().map_or_else(|| base.open(own), Err) {
                Err(error) => warnings.add(skipped(&base.marker, error)),
                // Skip a base that is this repository, as happens when the base is set in the global config.
                Ok(store) if !base.is_mirrored() && store.repo.is_same_as(repo) => {}
                Ok(store) => outer.push((base.marker, store)),
            }
        }
        Self { personal, outer, only_base }
    }
}

impl<'w> Stores<'w> {
    /// Opens the stores of the repository that contains the current folder.
    pub fn open(warnings: &'w Warnings, attendance: Attendance) -> Result<Self> {
        Self::of(Repo::discover()?, warnings, attendance)
    }

    pub fn of(repo: Repo, warnings: &'w Warnings, attendance: Attendance) -> Result<Self> {
        let cache = Cache::at(repo.local_file(LocalFile::Cache));
        let others = OnceCell::new();
        Ok(Self {
            _shared: repo.shared_folder(),
            acting_for: None,
            work_in_hand: OnceCell::new(),
            own: Store::new(repo, "")?,
            cache,
            warnings,
            attendance,
            others,
        })
    }

    pub fn repo(&self) -> &Repo {
        &self.own.repo
    }

    /// The names that the only base could be given if there were several bases, shortest first.
    pub fn names_of_only_base(&self) -> Vec<String> {
        let others = self.others.get_or_init(|| Others::open(&self.own, self.warnings));
        others
            .only_base
            .iter()
            .flat_map(|location| (1..=3).map(|count| ending(location, count)))
            .collect()
    }

    /// A citation in its stored form. The base is named, so that the citation stays valid if more bases are
    /// added.
    pub fn lasting(&self, citation: &Citation) -> Citation {
        match (citation.in_base(), self.names_of_only_base().into_iter().next()) {
            (Some((own, _)), Some(name)) => own.in_store(&Marker::Base(name)),
            _ => citation.portable(),
        }
    }

    /// Reads the store that writes go to. `work` may be run more than once.
    pub fn read<T>(&self, work: impl Fn(&Snapshot) -> Result<T>) -> Result<T> {
        let store = self.home()?;
        self.cache.with(|db| {
            let snapshot = store.snapshot(db)?;
            snapshot.troubles()?.into_iter().for_each(|trouble| self.warnings.add(trouble));
            work(&snapshot)
        })
    }

    /// Commits something that a person decided, to a store that exists.
    pub fn write<T>(
        &self,
        operation: impl Fn(&mut Transaction) -> Result<T>,
    ) -> Result<Committed<T>> {
        let store = self.home()?;
        let identity = store.repo.identity()?.ok_or_else(Error::no_identity)?;
        let identity = self
            .acting_for
            .iter()
            .fold(identity, |own, person| own.acting_for(&person.name, &person.email));
        store.transact(&self.cache, &identity, self.attendance, |transaction| {
            transaction.snapshot.require()?;
            let value = operation(transaction)?;
            if let Some(person) = &self.acting_for {
                transaction.note_on_all(Note::Comment, &person.comment);
            }
            Ok(value)
        })
    }

    /// Fails if any write would fail now, regardless of its content.
    pub fn check_writable(&self) -> Result<()> {
        self.write(|_| Ok(())).and_then(|_| self.home()?.refuse_if_checked_out())
    }

    /// Commits a change that is not a person's decision, such as a new question. Never prompts.
    pub fn write_as_agent<T>(
        &self,
        operation: impl Fn(&mut Transaction) -> Result<T>,
    ) -> Result<T> {
        let store = self.home()?;
        let identity = store.repo.identity_or_stand_in()?;
        Ok(store.transact(&self.cache, &identity, Attendance::Nobody, operation)?.value)
    }

    /// Who is asking, and when.
    pub fn asker(&self, transaction: &Transaction, name: Option<&String>) -> Stamp {
        Stamp { who: self.asker_name(name), ..transaction.stamp() }
    }

    /// The asker's name. Defaults to git's user, and then to "an agent".
    pub fn asker_name(&self, name: Option<&String>) -> String {
        let user = || Some(text::one_line(&self.repo().identity().ok()??.name()));
        name.cloned().or_else(user).unwrap_or_else(|| "an agent".to_owned())
    }

    /// The changed files, or else the current folder if that is not the root.
    pub fn work_in_hand(&self) -> &[String] {
        self.work_in_hand.get_or_init(|| {
            let mut paths = self.repo().changed_paths(false).unwrap_or_default();
            if paths.is_empty() {
                paths.extend(self.repo().path_from_root("."));
            }
            paths
                .iter()
                .filter(|path| !path.is_empty())
                .map(|path| text::one_line(&text::secrets::mask(path)))
                .collect()
        })
    }

    fn others(&self) -> &Others {
        self.others.get_or_init(|| Others::open(&self.own, self.warnings))
    }

    /// All the stores, in ladder order: personal, own, inherited, base.
    pub fn all(&self) -> impl Iterator<Item = (Marker, &Store)> {
        let personal = self.others().personal.iter().map(|store| (Marker::Personal, store));
        let outer = self.others().outer.iter().map(|(marker, store)| (marker.clone(), store));
        personal.chain([(Marker::Own, &self.own)]).chain(outer)
    }

    /// The store that writes go to: this repository's, or else that of the nearest enclosing repository.
    pub fn home(&self) -> Result<&Store> {
        let exists =
            |store: &Store| store.tips().map(|tips| tips.local.or(tips.upstream).is_some());
        if exists(&self.own)? {
            return Ok(&self.own);
        }
        let inherited = self.others().outer.iter().filter(|(marker, _)| !marker.is_base());
        Ok(inherited
            .map(|(_, store)| store)
            .find(|store| exists(store) == Ok(true))
            .unwrap_or(&self.own))
    }
}

pub fn skipped(marker: &Marker, error: Error) -> Error {
    error.so(format_args!("skipping the store{marker}"))
}

/// The personal store's path: `oracle.personal`, or else a folder in the user's application data.
pub fn personal_path(repo: Option<&Repo>) -> Option<PathBuf> {
    let configured = repo
        .map_or_else(|| Repo::global_config("oracle.personal"), |r| r.config("oracle.personal"));
    if let Some(path) = configured {
        return Some(repo.map(Repo::main_root).unwrap_or_default().join(expand_home(&path)));
    }
    Some(files::data_folder()?.join("git-oracle").join("personal.git"))
}
