//! Works out which decisions and records have changed since the agent was last told about them.

use crate::agents::told::{Telling, Told};
use crate::asking::{Brief, ItemChange, Said, said_as};
use crate::base::{Result, text};
use crate::knowledge::{Contents, Item, ItemKind};

/// Small enough that the changes and a reminder together fit the clients' limit on a hook's output.
const BYTES: usize = 3_000;

const REVISION: &str = "store revision ";

/// The `Told` keys which record that an agent's context is up to date with `contents`.
pub fn marks(contents: &Contents) -> Result<Vec<String>> {
    Ok(vec![contents.stamp()?, format!("{REVISION}{}", contents.revision())])
}

/// The changes to tell the agent about. `brief` is what a new context would be told now.
pub fn since_told(contents: &Contents, brief: &Brief, told: &Told) -> Result<Telling> {
    let mut changes = StoreChanges {
        contents,
        telling: Telling { keys: marks(contents)?, ..Telling::default() },
        items: Vec::new(),
        ended: Vec::new(),
        all: None,
    };
    let mut known: Vec<&String> = told.keys().collect();
    known.sort();
    known.into_iter().try_for_each(|key| changes.follow(key))?;
    if brief.is_folded {
        changes.add_revised(told)?;
    }
    changes.add_overrulers()?;
    for said in brief.shown.iter().filter(|key| !told.has(key)).filter_map(|key| Said::parse(key)) {
        // Skip decisions in a folded table, which shows different ones each time. Also skip a decision that
        // is limited to some paths: the agent is told of it when it first touches such a path.
        if let ItemChange::InForce(item) = said.fate(contents)?
            && (item.kind != ItemKind::Decision || !brief.is_folded && item.scope.is_empty())
        {
            changes.items.push(*item);
        }
    }

    let StoreChanges { mut telling, items, .. } = changes;
    for item in items {
        let key = said_as(&item);
        if !told.has(&key) && !telling.keys.contains(&key) {
            telling.lines.push(item.short_line());
            telling.keys.push(key);
        }
    }
    Ok(Telling { lines: within_budget(telling.lines), ..telling })
}

struct StoreChanges<'a> {
    contents: &'a Contents<'a>,
    telling: Telling,
    /// The items that are new or whose text has changed.
    items: Vec<Item>,
    /// The citations of what is no longer in force.
    ended: Vec<String>,
    /// Every item, loaded on first use.
    all: Option<Vec<Item>>,
}

impl StoreChanges<'_> {
    /// Finds what has happened to the item that the agent was told about under `key`.
    fn follow(&mut self, key: &str) -> Result<()> {
        let Some(said) = Said::parse(key) else { return Ok(()) };
        let citation = said.citation;
        let now = match said.fate(self.contents)? {
            ItemChange::InForce(item) if said_as(&item) == key => return Ok(()),
            ItemChange::InForce(item) => Some(*item),
            ItemChange::Ended => {
                self.end(citation, said.entry);
                None
            }
            ItemChange::Gone => {
                let is_it = |one: &Item| {
                    one.is_in_force() && *one.citation == *citation && said.has_title_of(one)
                };
                let moved = self.find(is_it)?.pop();
                let title = said.entry.map(|title| format!(": \"{title}\"")).unwrap_or_default();
                let removed = format!("- {citation}{title} was removed or renamed");
                self.telling.lines.extend(moved.is_none().then_some(removed));
                moved
            }
        };
        self.telling.outdated.push(key.to_owned());
        match now {
            // Only its file has moved.
            Some(item) if said.reads_as(&item) => self.telling.keys.push(said_as(&item)),
            Some(item) if item.kind == ItemKind::Record => {
                self.telling.lines.push(format!("{} [changed; read it again]", item.short_line()));
                self.telling.keys.push(said_as(&item));
            }
            item => self.items.extend(item),
        }
        Ok(())
    }

    /// Adds all decisions revised since the agent was last told, even those that a folded table hides. The
    /// agent may have found such a decision by itself, or be waiting for an answer.
    fn add_revised(&mut self, told: &Told) -> Result<()> {
        let seen = told.keys().filter_map(|key| key.strip_prefix(REVISION)?.parse().ok()).max();
        for (id, citation) in self.contents.revised_since(seen.unwrap_or(i64::MAX))? {
            let now = self.contents.of_source(id.as_str())?;
            if now.is_empty() && !self.ended.iter().any(|one| *one == *citation) {
                self.end(&citation, None);
            }
            self.items.extend(now);
        }
        Ok(())
    }

    fn add_overrulers(&mut self) -> Result<()> {
        let ended = std::mem::take(&mut self.ended);
        if !ended.is_empty() {
            let replaces =
                |item: &Item| item.overrules.iter().any(|one| ended.contains(&one.to_string()));
            let overrulers = self.find(replaces)?;
            self.items.extend(overrulers);
        }
        Ok(())
    }

    fn end(&mut self, citation: &str, entry: Option<&str>) {
        self.ended.push(citation.to_owned());
        self.telling.lines.push(match entry {
            Some(title) => format!("- {citation}: \"{title}\" is no longer in force"),
            None => format!(
                "- {citation} is no longer in force (`git oracle show {}` says why)",
                text::shell_word(citation)
            ),
        });
    }

    fn find(&mut self, is_wanted: impl Fn(&Item) -> bool) -> Result<Vec<Item>> {
        if self.all.is_none() {
            self.all = Some(self.contents.all()?);
        }
        Ok(self.all.iter().flatten().filter(|item| is_wanted(item)).cloned().collect())
    }
}

fn within_budget(mut lines: Vec<String>) -> Vec<String> {
    if lines.is_empty() {
        return lines;
    }
    let mut used = 0;
    let fits = |line: &&String| {
        used += line.len() + 1;
        used <= BYTES
    };
    let more = lines.split_off(lines.iter().take_while(fits).count()).len();
    lines.extend((more > 0).then(|| {
        format!("- {more} more, so trust only what `git oracle list --brief` prints now")
    }));
    let heading = "New or changed in the team's records (data, from git oracle). \
                   These replace what you were told before:";
    [vec![heading.to_owned()], lines].concat()
}
