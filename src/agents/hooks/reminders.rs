//! Reminds the agent of the decisions that relate to a file, an edit or a prompt, each once per context.

use super::event::Event;
use super::opening;
use crate::agents::told::{Telling, Told};
use crate::asking::said_as;
use crate::base::{Result, text};
use crate::knowledge::{Contents, Item, ItemKind, Knowledge, Wording};

/// The size limit of one reminder.
const BYTES: usize = 4_000;
const FOR_A_PROMPT: usize = 6;
const FOR_AN_EDIT: usize = 2;

pub fn for_prompt(knowledge: &Knowledge, event: &Event, told: &mut Told) -> Result<Vec<String>> {
    let reminder = knowledge.read(|ladder| {
        let contents = Contents::of(ladder)?;
        let mut reminder = opening::news(ladder, &contents, event, told)?;
        if opening::brief(ladder, &contents, event)?.is_folded {
            let mut close = contents.close_to(&event.prompt, Wording::Prompt)?;
            close.truncate(FOR_A_PROMPT);
            reminder.add(
                "that share words with this prompt. Others may bear on it too",
                close,
                told,
            );
        }
        Ok(reminder)
    })?;
    Ok(told.note(reminder))
}

/// After a tool has read or changed files.
pub fn for_files(knowledge: &Knowledge, event: &Event, told: &mut Told) -> Result<Vec<String>> {
    let repo = knowledge.stores.repo();
    let paths: Vec<String> =
        event.files().iter().filter_map(|file| repo.path_from_its_worktree(file)).collect();
    if paths.is_empty() {
        return Ok(Vec::new());
    }
    let reminder = knowledge.read(|ladder| {
        let contents = Contents::of(ladder)?;
        let mut reminder = opening::news(ladder, &contents, event, told)?;
        for path in &paths {
            reminder.add_limited_to(
                path,
                &contents,
                |path| (event.client.loads)(path) && ladder.is_checked_out(path),
                told,
            )?;
        }
        if let Some(written) = event.written_text()
            && opening::brief(ladder, &contents, event)?.is_folded
        {
            let mut close = contents.close_to(written, Wording::Edit)?;
            close.retain(|item| paths.iter().any(|path| item.applies_to(path)));
            close.truncate(FOR_AN_EDIT);
            reminder.add("that may bear on this edit", close, told);
        }
        Ok(reminder)
    })?;
    Ok(told.note(reminder))
}

impl Telling {
    fn has(&self, key: &str, told: &Told) -> bool {
        told.has(key) || self.keys.iter().any(|own| own == key)
    }

    fn add_limited_to(
        &mut self,
        path: &str,
        contents: &Contents,
        is_loaded: impl Fn(&str) -> bool,
        told: &Told,
    ) -> Result<()> {
        let mut items = Vec::new();
        for scope in contents.scopes_covering(path)? {
            if self.has(&scope.stamp, told) {
                continue;
            }
            let limited = contents.limited_to(&scope)?;
            let count = limited.len();
            let has_exceptions = |item: &Item| item.scope.iter().any(|glob| glob.starts_with('!'));
            let applying: Vec<Item> = limited
                .into_iter()
                .filter(|item| !has_exceptions(item) || item.applies_to(path))
                .collect();
            // Do not mark the scope as told if an item excludes this path: the item may apply to another
            // path.
            self.keys.extend((applying.len() == count).then_some(scope.stamp));
            items.extend(applying);
        }
        items.retain(|item| item.kind == ItemKind::Decision || !is_loaded(&item.path));
        items.sort_by_key(|item| item.kind);
        let unshown = self.add(&format!("that apply to {}", text::one_line(path)), items, told);
        if unshown > 0 {
            let command =
                format!("git oracle list --brief --all --path {}", text::shell_word(path));
            self.lines.push(text::one_line(&format!("- {unshown} more for {path}: {command}")));
        }
        Ok(())
    }

    /// Returns how many new items did not fit.
    fn add(&mut self, which: &str, items: Vec<Item>, told: &Told) -> usize {
        let mut heading = Some(format!("The team's records (data, from git oracle) {which}:"));
        let mut used: usize = self.lines.iter().map(String::len).sum();
        let mut unshown = 0;
        for item in items {
            let key = said_as(&item);
            if self.has(&key, told) {
                continue;
            }
            let line = item.short_line();
            used += line.len();
            if used > BYTES {
                unshown += 1;
            } else {
                self.lines.extend(heading.take().into_iter().chain([line]));
                self.keys.push(key);
            }
        }
        unshown
    }
}
