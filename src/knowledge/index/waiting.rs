//! Finds the open questions that may be rewordings of a given question, without reading them all.

use std::collections::BTreeSet;

use crate::base::Result;
use crate::knowledge::english::Question;
use crate::store::records::Id;
use crate::store::{Entry, Snapshot, State};

const SCHEMA: &str = "
    -- revision 1
    CREATE TABLE asked (store, form, key, PRIMARY KEY (store, form, key)) WITHOUT ROWID;
    CREATE INDEX asked_by_key ON asked (store, key);
";
/// A word that is in this many questions or more is ignored, unless every word of the question is that
/// common.
const COMMON: usize = 200;

/// The open questions that contain every required word of `question`, oldest first.
pub fn open_like(snapshot: &Snapshot, question: &Question) -> Result<Vec<Entry>> {
    refresh(snapshot)?;
    let holders = |forms: &Vec<String>, limit: i64| -> Result<BTreeSet<String>> {
        let sql = "SELECT key FROM asked WHERE store = ? AND form = ? LIMIT ?";
        let rows =
            forms.iter().map(|form| snapshot.db.rows(sql, (snapshot.store.key(), form, limit)));
        Ok(rows.collect::<Result<Vec<_>>>()?.into_iter().flatten().map(|(key,)| key).collect())
    };
    let words = question.required_forms();
    let mut sets =
        words.iter().map(|forms| holders(forms, COMMON as i64)).collect::<Result<Vec<_>>>()?;
    sets.retain(|keys| keys.len() < COMMON);
    if sets.is_empty() {
        sets = words.iter().map(|forms| holders(forms, i64::MAX)).collect::<Result<_>>()?;
    }
    let mut found = Vec::new();
    for id in sets
        .into_iter()
        .reduce(|all, keys| &all & &keys)
        .iter()
        .flatten()
        .filter_map(|key| Id::parse(key))
    {
        found.extend(snapshot.get(&id)?);
    }
    found.sort_by_cached_key(|entry| (entry.created, entry.decision.name()));
    Ok(found)
}

fn refresh(snapshot: &Snapshot) -> Result<()> {
    let db = snapshot.db;
    let store = snapshot.store.key();
    db.define("open questions", SCHEMA)?;
    db.refresh(&format!("open questions of {store}"), &snapshot.revision(), |previous| {
        let changed = match previous {
            Some(revision) => snapshot.changed_since(revision)?,
            None => snapshot
                .in_states(&State::OPEN)?
                .into_iter()
                .map(|entry| (entry.decision.id.to_string(), Some(entry)))
                .collect(),
        };
        for (key, entry) in changed {
            db.run(
                "DELETE FROM asked INDEXED BY asked_by_key WHERE store = ? AND key = ?",
                (store, &key),
            )?;
            let question = entry
                .filter(|entry| State::OPEN.contains(&entry.state()))
                .and_then(|entry| entry.decision.question);
            for form in
                question.iter().flat_map(|old| Question::new(&old.text, &old.options).forms())
            {
                db.run("INSERT INTO asked VALUES (?, ?, ?)", (store, form, &key))?;
            }
        }
        Ok(())
    })
}
