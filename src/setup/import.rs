//! Imports a shipd wiki folder by merging it into the store, so a second import changes nothing.

use std::collections::{BTreeMap, BTreeSet};
use std::path::Path;

use schemars::JsonSchema;
use serde::Serialize;

use crate::base::git::Oid;
use crate::base::{Error, Result, Warning, files, input, text};
use crate::store::records::{self, Decision, Stamp, shipd};
use crate::store::{Stores, Transaction};

#[derive(Debug, Clone, Default, Serialize, JsonSchema)]
pub struct Imported {
    /// How many pages this import added or changed.
    pub pages: usize,
    pub questions: usize,
    /// How many other files are kept unchanged, under `imported/`.
    pub files: usize,
    pub commit: Option<Oid>,
}

pub fn import(stores: &Stores, folder: &Path, reason: Option<&str>) -> Result<Imported> {
    let reason = input::reason(reason)?;
    let mut files = read_wiki(folder)?;
    let text_of = |name: &str| {
        let text = files.get(name).map_or(Ok(String::new()), |bytes| text::decode(bytes));
        text.map_err(|why| Error::refused(format!("cannot import {name}: {why}")))
    };
    let index = text_of("index.md")?;
    let log = text_of("log.md")?;
    let queue = text_of("queue.md")?;
    let skipped = |what: &str, problem: &str| {
        stores
            .warnings
            .add(Warning::new(format!("{what} is only kept as a file under imported/: {problem}")));
    };
    // Import pages first, so that they keep their names and links to them still work.
    let mut decisions = Vec::new();
    files.retain(|path, bytes| {
        let is_page = records::Folder::of(path) == Some(records::Folder::Wiki);
        let text = is_page.then(|| text::decode(bytes));
        match text.map(|text| shipd::page(path, &text?, &index, &log)) {
            Some(Ok(page)) if decisions.iter().any(|other: &Decision| other.id == page.id) => {
                skipped(path, "another page has the same name");
            }
            Some(Ok(page)) => {
                decisions.push(page);
                return false;
            }
            Some(Err(problem)) => skipped(path, &problem),
            None => {}
        }
        true
    });
    for (line, block) in shipd::blocks(&queue, &log) {
        match block {
            Ok(decision) => decisions.push(decision),
            Err(problem) => skipped(&format!("the block at line {line} of queue.md"), &problem),
        }
    }
    let committed = stores.write(|transaction| {
        let mut imported = Imported { files: files.len(), ..Imported::default() };
        for decision in &decisions {
            let count =
                if decision.is_page { &mut imported.pages } else { &mut imported.questions };
            *count += usize::from(join_in(stores, transaction, decision.clone())?);
        }
        files.iter().for_each(|(path, bytes)| {
            transaction.put_file(&format!("imported/{path}"), bytes.clone())
        });
        let counts = format!(
            "{} and {}",
            text::count(imported.pages, "page"),
            text::count(imported.questions, "question")
        );
        transaction.describe("import", "shipd", reason.as_ref().unwrap_or(&counts));
        Ok(imported)
    })?;
    Ok(Imported { commit: committed.commit, ..committed.value })
}

/// Merges one decision into the store. Returns whether the store changed.
fn join_in(stores: &Stores, transaction: &mut Transaction, mut new: Decision) -> Result<bool> {
    let known = transaction.current(&new.id)?;
    new.versions
        .retain(|id, _| known.as_ref().is_none_or(|known| !known.versions.contains_key(id)));
    let today = transaction.stamp();
    for version in new.versions.values_mut() {
        let date = version.decided.first().map_or(&today.date, |stamp| &stamp.date).clone();
        if version.decided.iter().all(|stamp| stamp.who.is_empty()) {
            version.decided =
                BTreeSet::from([Stamp { date, who: format!("imported by {}", today.who) }]);
        }
    }
    let wanted = new.name();
    new.names = match &known {
        Some(known)
            if known.names.contains(&wanted) || transaction.free_name(&wanted)? != wanted =>
        {
            known.names.clone()
        }
        _ => BTreeSet::from([transaction.free_name(&wanted)?]),
    };
    if known.is_none() && new.name() != wanted {
        stores.warnings.add(Warning::new(format!(
            "{wanted} names another decision, so it is imported as {}",
            new.name()
        )));
    }
    let joined = known.clone().map_or_else(|| new.clone(), |known| known.join(&new));
    let is_changed = Some(&joined) != known.as_ref();
    if is_changed {
        transaction.put(joined);
    }
    Ok(is_changed)
}

/// Reads every file in the wiki, keyed by its path relative to `folder`.
fn read_wiki(folder: &Path) -> Result<BTreeMap<String, Vec<u8>>> {
    if !folder.join("queue.md").is_file() && !folder.join("wiki").is_dir() {
        return Err(Error::refused(format!(
            "{} is not a shipd wiki: it has neither queue.md nor wiki/",
            folder.display()
        ))
        .hint("name the folder that holds index.md, queue.md and wiki/"));
    }
    let mut files = BTreeMap::new();
    for file in files::under(folder)? {
        let parts =
            file.strip_prefix(folder).unwrap_or(&file).iter().map(|part| part.to_string_lossy());
        let path = parts.collect::<Vec<_>>().join("/");
        let bytes = files::read_named(&file)?;
        input::refuse_secret(&format!("file {path}"), &text::secrets::legible(&bytes))?;
        files.insert(path, bytes);
    }
    Ok(files)
}
