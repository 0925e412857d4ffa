//! Maps names to decisions and back. A name that two decisions share is ambiguous, and is rejected.

use super::catalog;
use super::entry::Entry;
use super::records::{Decision, Id, Slug};
use super::snapshot::Snapshot;
use crate::base::{Error, Result, text};
use crate::store::citation::Citation;

impl Snapshot<'_> {
    /// Every entry that `name` could mean: a slug with or without `q-`, `<slug>.<id>`, or an id.
    pub fn named(&self, name: &str) -> Result<Vec<Entry>> {
        let name = bare_name(name);
        let (slug, id) = name.split_once('.').map_or((&*name, None), |(slug, id)| (slug, Some(id)));
        for slug in slug.strip_prefix("q-").into_iter().chain([slug]) {
            let mut entries = self.by_handle(slug)?;
            entries.retain(|entry| id.is_none_or(|id| entry.decision.id.as_str() == id));
            if entries.iter().any(|entry| !entry.is_deleted || entry.answered.is_some()) {
                entries.retain(|entry| !entry.is_deleted || entry.answered.is_some());
            }
            if !entries.is_empty() {
                return Ok(entries);
            }
        }
        Ok(Id::parse(&name).map(|id| self.get(&id)).transpose()?.flatten().into_iter().collect())
    }

    /// The entry that `name` refers to. Fails if the name is unknown or ambiguous.
    pub fn resolve(&self, name: &str) -> Result<Entry> {
        self.require()?;
        let mut entries = self.named(name)?;
        if entries.len() <= 1 {
            return entries.pop().map_or_else(|| Err(self.unknown(name)?), Ok);
        }
        let error = Error::refused(format!("{name} names {} decisions", entries.len()));
        Err(entries.iter().fold(error, |error, Entry { decision, .. }| {
            let about = decision.wordings().next().unwrap_or("a page");
            error.hint(format!("use q-{}.{} for: {about}", decision.name(), decision.id))
        }))
    }

    /// If `entry` was marked as a duplicate, the decision that it duplicates. Otherwise `entry` itself.
    pub fn unfolded(&self, mut entry: Entry) -> Result<Entry> {
        // The loop is bounded because hand-written files could form a cycle of duplicates.
        for _ in 0..8 {
            match entry.decision.folded_into().map(|id| self.get(&id)).transpose()?.flatten() {
                Some(target) => entry = target,
                None => break,
            }
        }
        Ok(entry)
    }

    /// The shortest name that identifies this decision uniquely, without `q-`.
    pub fn label(&self, decision: &Decision) -> Result<String> {
        let name = decision.name();
        let sql = "SELECT item FROM handles CROSS JOIN entries USING (store, key)
           WHERE store = ? AND handle = ? AND handles.key != ? AND state != ?";
        let namesakes: Vec<Entry> = self.db.items(
            sql,
            (self.store.key(), name.as_str(), decision.id.as_str(), catalog::MALFORMED),
        )?;
        let is_shared = namesakes.iter().any(|other| !other.is_deleted || other.answered.is_some());
        Ok(if is_shared { format!("{name}.{}", decision.id) } else { name.to_string() })
    }

    /// `[[slug]]` for a page, and `queue q-slug` for anything else.
    pub fn citation(&self, decision: &Decision) -> Result<Citation> {
        let label = self.label(decision)?;
        Ok(if decision.is_page { Citation::page(&label) } else { Citation::queued(&label) })
    }

    pub fn is_taken(&self, name: &Slug) -> Result<bool> {
        let sql = "SELECT 1 FROM handles WHERE store = ? AND handle = ?";
        Ok(self.db.value::<i64>(sql, (self.store.key(), name.as_str()))?.is_some())
    }

    fn unknown(&self, name: &str) -> Result<Error> {
        let bare = bare_name(name);
        let slug = bare.strip_prefix("q-").unwrap_or(&bare);
        let file = format!("/{slug}.md");
        if let Some(bad) = self.malformed()?.iter().find(|bad| bad.path.ends_with(&file)) {
            return Ok(Error::refused(format!("{} is malformed: {}", bad.path, bad.problem))
                .hint(format!("fix the file on the {} branch", self.store.branch)));
        }
        // Slugs begin with a letter or a digit; other handles do not.
        let sql = "SELECT handle FROM handles WHERE store = ? AND handle GLOB '[a-z0-9]*'";
        let names: Vec<(String,)> = self.db.rows(sql, [self.store.key()])?;
        let names: Vec<String> = names.into_iter().map(|(name,)| name).collect();
        let closest = text::closest(slug, &names);
        Ok(Error::refused(format!("no question or page is named {name}")).hint(match closest {
            Some(known) => format!("did you mean {known}?"),
            None => "`git oracle pending` and `git oracle list` show the names".to_owned(),
        }))
    }
}

/// Strips citation syntax (`queue …`, `[[…]]`) from a name that a person pasted.
fn bare_name(name: &str) -> String {
    let name = name.trim().to_lowercase();
    let name = name.strip_prefix("queue ").unwrap_or(&name);
    name.trim_matches(['[', ']', ' ']).to_owned()
}
