//! The reminder shown before a commit: waiting questions, and the decisions that govern the staged files.

use std::cell::OnceCell;
use std::collections::{BTreeMap, BTreeSet};

use super::owners::{Owners, Whose};
use super::pending::{Waiting, waiting};
use crate::base::Result;
use crate::knowledge::{Contents, Item, ItemKind, Knowledge};
use crate::sharing::unsynced;
use crate::sources::covers;
use crate::store::{Entry, State};

const SHOWN: usize = 3;

#[derive(Debug, Default)]
pub struct Reminder {
    /// How many waiting questions belong to this user or have no owner.
    pub count: usize,
    /// The first few waiting questions: those about the staged paths, and then the oldest.
    pub waiting: Vec<Waiting>,
    pub about_staged: usize,
    /// The stored decisions and records whose scope covers a staged path.
    pub governing: Vec<Item>,
    pub unsynced: usize,
    pub is_strict: bool,
}

impl Reminder {
    pub fn blocks(&self) -> bool {
        self.is_strict && self.about_staged > 0
    }
}

pub fn remind(knowledge: &Knowledge) -> Result<Reminder> {
    let stores = &knowledge.stores;
    // List the staged paths lazily: most commits need no reminder, and should not wait for git.
    let listed = OnceCell::new();
    let staged_paths = || listed.get_or_init(|| stores.repo().staged_paths()).clone();
    let is_strict = stores.repo().config_bool("oracle.hook.strict")?;
    let mut reminder = stores.read(|snapshot| {
        let (mut count, mut oldest) = snapshot.waiting(SHOWN)?;
        let paths = snapshot.waiting_paths()?;
        let owners = if count > 0 { Owners::load(stores) } else { Owners::default() };
        let whose = |entry: &Entry| owners.whose(&owners.of(&entry.decision));
        if owners.has_rules() || snapshot.has_addressed_questions()? {
            oldest = snapshot.in_states(&State::OPEN)?;
            oldest.retain(|entry| entry.waits_for_a_person() && whose(entry) != Whose::Others);
            oldest.sort_by_cached_key(whose);
            count = oldest.len();
        }
        let staged = if paths.is_empty() { Vec::new() } else { staged_paths()? };
        let mut touched = BTreeMap::new();
        for path in paths.iter().filter(|path| staged.iter().any(|file| is_under(path, file))) {
            touched.extend(
                snapshot
                    .waiting_at(path)?
                    .into_iter()
                    .map(|entry| ((entry.created, entry.decision.id.clone()), entry)),
            );
        }
        touched.retain(|_, entry| whose(entry) != Whose::Others);
        let others = oldest.iter().filter(|entry| !touched.values().any(|other| other == *entry));
        let shown = touched.values().chain(others).take(SHOWN);
        let waiting =
            shown.map(|entry| waiting(snapshot, entry, &owners)).collect::<Result<_>>()?;
        Ok(Reminder {
            count,
            waiting,
            about_staged: touched.len(),
            unsynced: unsynced(snapshot)?,
            governing: Vec::new(),
            is_strict,
        })
    })?;
    reminder.governing = knowledge.read(|ladder| {
        let contents = Contents::of(ladder)?;
        if contents.has_scopes()? { governing(&contents, &staged_paths()?) } else { Ok(Vec::new()) }
    })?;
    Ok(reminder)
}

fn governing(contents: &Contents, staged: &[String]) -> Result<Vec<Item>> {
    let mut seen = BTreeSet::new();
    let mut items: BTreeMap<_, Item> = BTreeMap::new();
    for path in staged {
        for scope in contents.scopes_covering(path)? {
            if seen.insert(scope.stamp.clone()) {
                let limited = contents.limited_to(&scope)?.into_iter();
                let decisions = limited.filter(|item| item.kind <= ItemKind::Record);
                items.extend(decisions.map(|item| (item.citation.clone(), item)));
            }
        }
    }
    Ok(items.into_values().collect())
}

fn is_under(path: &str, file: &str) -> bool {
    path == "."
        || file.strip_prefix(path).is_some_and(|rest| rest.is_empty() || rest.starts_with('/'))
        || (path.contains('*') && covers(path, file))
}
