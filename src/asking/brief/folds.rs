//! Fits a section of the brief into its byte budget. Items that do not fit are grouped by folder or topic
//! into *folds*, each shown as a count and the command that lists its items.

use std::cmp::Reverse;
use std::collections::{BTreeMap, BTreeSet};

use crate::base::text;
use crate::knowledge::{Item, ItemKind};
use crate::sources;

/// With more folders than this, items are grouped by top-level folder only.
const FOLDERS: usize = 16;
const NO_TOPIC: &str = "general";

pub struct Folding<'a> {
    pub items: Vec<&'a Item>,
    /// The word for one item in a count, such as "decision".
    pub noun: &'static str,
    /// The `--path` flags, to repeat in the command that lists a fold.
    pub flags: &'a str,
}

struct Fold<'a> {
    name: String,
    items: Vec<&'a Item>,
}

/// The size of `lines` in bytes, including line endings.
pub fn size(lines: &[String]) -> usize {
    lines.iter().map(|line| line.len() + 1).sum()
}

pub fn command(fold: &str, flags: &str) -> String {
    format!("git oracle list --brief{flags} --fold {}", text::shell_word(fold))
}

pub fn holds(fold: &str, item: &Item) -> bool {
    [true, false].into_iter().any(|is_wide| name_of(item, is_wide) == fold)
        || item.topic.as_deref() == Some(fold)
}

/// The name of an item's fold. A decision is grouped by the folder of its scope, or else by its topic, and a
/// document by its own folder. A wide fold covers a whole top-level folder.
pub fn name_of(item: &Item, is_wide: bool) -> String {
    let by_folder = |folder: &str| {
        let names: Vec<&str> = folder.split('/').take(if is_wide { 1 } else { 2 }).collect();
        match folder {
            "" => "./".to_owned(),
            _ if is_wide => format!("{}/**", names[0]),
            _ => format!("{}/", names.join("/")),
        }
    };
    let parent = item.path.rsplit_once('/').map_or("", |(folder, _)| folder);
    match item.kind {
        ItemKind::Decision => match item.scope.first() {
            Some(glob) => by_folder(parent_of_files(sources::fixed_folder(glob), glob)),
            None => item.topic.clone().unwrap_or(NO_TOPIC.to_owned()),
        },
        ItemKind::Record | ItemKind::Guide if let Some((_, base)) = item.citation.in_base() => {
            base.name().replace(' ', ":")
        }
        ItemKind::Record => format!("records:{}", by_folder(parent)),
        ItemKind::Guide => format!("guides:{}", by_folder(parent)),
        ItemKind::Prose => "documents:other".to_owned(),
        ItemKind::Dead => "records:dead".to_owned(),
        ItemKind::Unmerged => "documents:unmerged".to_owned(),
    }
}

/// Drops the file name from `fixed`, since a glob with no wildcard may name a file.
fn parent_of_files<'g>(fixed: &'g str, glob: &str) -> &'g str {
    match fixed.rsplit_once('/') {
        Some((parent, name)) if glob.ends_with(name) && name.contains('.') => parent,
        _ => fixed,
    }
}

impl<'a> Folding<'a> {
    /// One line for each item, or `None` if the lines do not all fit in `room` bytes.
    pub fn whole(&self, line: fn(&Item) -> String, room: usize) -> Option<Vec<String>> {
        let mut used = 0;
        let fits = |line: String| {
            used += line.len() + 1;
            (used <= room).then_some(line)
        };
        self.items.iter().map(|item| line(item)).map(fits).collect()
    }

    /// The bytes needed for the shortest form of the section: one line that counts all the items.
    pub fn least_size(&self) -> usize {
        if self.items.is_empty() { 0 } else { self.overflow(self.items.len()).len() + 1 }
    }

    /// Returns the section's lines, and the items that got their own line. The other items are only counted.
    pub fn folded(&self, line: fn(&Item) -> String, room: usize) -> (Vec<String>, Vec<&'a Item>) {
        let mut folds = self.folds();
        let mut fold_lines: Vec<String> = folds.iter().map(|fold| self.line_of(fold, 0)).collect();
        let mut overflow = 0;
        while size(&fold_lines) + if overflow > 0 { self.least_size() } else { 0 } > room
            && let Some(smallest) = folds.pop()
        {
            fold_lines.pop();
            overflow += smallest.items.len();
        }
        let overflow_line = (overflow > 0).then(|| self.overflow(overflow));
        let mut left = room.saturating_sub(size(&fold_lines) + size(overflow_line.as_slice()));

        let mut shown: Vec<&Item> = Vec::new();
        let mut lines = Vec::new();
        for (fold, fold_line) in folds.iter().zip(&mut fold_lines) {
            // Reserve room for the word "more" in the fold's count line.
            left = left.saturating_sub(" more".len());
            let fitting =
                fold.items.iter().map(|item| (*item, line(item))).take_while(|(_, line)| {
                    left.checked_sub(line.len() + 1).map(|rest| left = rest).is_some()
                });
            let (items, item_lines): (Vec<_>, Vec<_>) = fitting.unzip();
            *fold_line = self.line_of(fold, items.len());
            shown.extend(items);
            lines.extend(item_lines);
        }
        lines.extend(fold_lines.into_iter().filter(|line| !line.is_empty()).chain(overflow_line));
        (lines, shown)
    }

    /// Folds of unscoped items come first, since working on a file will not bring those items up later. With
    /// `--path`, scoped items come first instead. Within each group, larger folds come first.
    fn folds(&self) -> Vec<Fold<'a>> {
        let narrow: BTreeSet<String> = self.items.iter().map(|item| name_of(item, false)).collect();
        let is_wide = narrow.iter().filter(|name| name.ends_with('/')).count() > FOLDERS;
        let mut by_name: BTreeMap<String, Vec<&Item>> = BTreeMap::new();
        for item in &self.items {
            by_name.entry(name_of(item, is_wide)).or_default().push(item);
        }
        let mut folds: Vec<Fold> =
            by_name.into_iter().map(|(name, items)| Fold { name, items }).collect();
        let is_for_paths = !self.flags.is_empty();
        let comes_later = |fold: &Fold| fold.items[0].scope.is_empty() == is_for_paths;
        folds.sort_by_key(|fold| (comes_later(fold), Reverse(fold.items.len())));
        folds
    }

    /// The line that counts a fold's hidden items. Empty if all of its items are `shown`.
    fn line_of(&self, fold: &Fold, shown: usize) -> String {
        let count = match fold.items.len() - shown {
            0 => return String::new(),
            left if shown > 0 => text::count(left, &format!("more {}", self.noun)),
            left => text::count(left, self.noun),
        };
        text::one_line(&format!("- {count}: {}", command(&fold.name, self.flags)))
    }

    fn overflow(&self, count: usize) -> String {
        let count = text::count(count, &format!("other {}", self.noun));
        format!("- {count}: git oracle list --brief{} --all", self.flags)
    }
}
