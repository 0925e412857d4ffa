//! Reads and changes the settings that everyone who uses a store shares.

use crate::base::git::Oid;
use crate::base::text::shell_word;
use crate::base::{Error, Result, input};
use crate::knowledge::Knowledge;
use crate::sources;
use crate::store::records::{List, Settings, settings};
use crate::store::{Base, Stores};

#[derive(Debug, Clone)]
pub enum ConfigChange {
    Review(bool),
    List(List, Edit, Vec<String>),
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Edit {
    Replace,
    Add,
    Remove,
}

pub fn shared_settings(stores: &Stores) -> Result<Settings> {
    stores.read(|snapshot| snapshot.require().map(|()| snapshot.settings.clone()))
}

/// Returns the new commit, or `None` if the setting already had that value.
pub fn configure(
    knowledge: &Knowledge,
    setting: &ConfigChange,
    reason: Option<&str>,
) -> Result<Option<Oid>> {
    let stores = &knowledge.stores;
    let reason = input::reason(reason)?;
    let committed = stores.write(|transaction| {
        let mut settings = transaction.snapshot.settings.clone();
        let mut dropped = Vec::new();
        let (key, value) = match setting {
            ConfigChange::Review(review) => {
                settings.review = *review;
                ("review", review.to_string())
            }
            ConfigChange::List(list, edit, items) => {
                dropped = apply(&mut settings, *list, *edit, items)?;
                (list.key(), format!("[{}]", settings.list(*list).join(", ")))
            }
        };
        let previous = transaction.snapshot.file(settings::PATH)?.unwrap_or_default();
        if let Err(problem) = Settings::parse(&previous) {
            stores
                .warnings
                .add(Error::failure(format!("writing {} afresh: {problem}", settings::PATH)));
        }
        transaction.put_file(settings::PATH, settings.render(&previous));
        transaction.describe("config", key, reason.as_ref().unwrap_or(&format!("set to {value}")));
        Ok(dropped)
    })?;
    if let ConfigChange::List(list, edit, items) = setting {
        if !committed.value.is_empty() {
            let quoted: Vec<String> = committed.value.iter().map(|item| shell_word(item)).collect();
            let key = list.key();
            let dropped = quoted.join(" ");
            let warning = Error::failure(format!("this replaced {key}, and dropped {dropped}"));
            stores.warnings.add(
                warning
                    .hint(format!("to keep them, run `git oracle config {key} --add {dropped}`")),
            );
        }
        if *list == List::Bases {
            Base::all_of(&stores.own)
                .iter()
                .filter_map(Base::obstacle)
                .for_each(|why| stores.warnings.add(why.so("a base is not read yet")));
        }
        if *list == List::Sources && *edit != Edit::Remove {
            warn_of_idle_globs(knowledge, items)?;
        }
    }
    Ok(committed.commit)
}

fn warn_of_idle_globs(knowledge: &Knowledge, globs: &[String]) -> Result<()> {
    let paths = knowledge.read(|ladder| ladder.document_paths())?;
    for pattern in globs {
        let matcher = sources::glob(pattern)?.compile_matcher();
        if !paths.iter().any(|path| matcher.is_match(path)) {
            let warning = Error::failure(format!("{pattern} matches no committed file"));
            knowledge.stores.warnings.add(
                warning.hint("a glob starts at the root, and a folder is written docs/**/*.md"),
            );
        }
    }
    Ok(())
}

/// Returns the items that `Edit::Replace` dropped from the list.
fn apply(settings: &mut Settings, list: List, edit: Edit, items: &[String]) -> Result<Vec<String>> {
    let checked = |item: &String| match list {
        List::Sources => sources::checked_glob(item),
        List::AcceptedStatuses | List::DeadStatuses => input::line("status", item),
        List::Bases => input::line("base", item),
    };
    let items: Vec<String> = items.iter().map(checked).collect::<Result<_>>()?;
    let key = list.key();
    let current = settings.list_mut(list);
    if let Some(absent) = items.iter().find(|item| edit == Edit::Remove && !current.contains(item))
    {
        let error = Error::refused(format!("{absent} is not among the {key}"));
        return Err(error.hint(format!("`git oracle config {key}` lists them")));
    }
    let mut dropped = if edit == Edit::Replace { std::mem::take(current) } else { Vec::new() };
    dropped.retain(|item| !items.contains(item));
    for item in items {
        match edit {
            Edit::Remove => current.retain(|other| *other != item),
            _ if current.contains(&item) => {}
            _ => current.push(item),
        }
    }
    Ok(dropped)
}
