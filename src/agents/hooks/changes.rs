//! What has changed among the decisions and records since a context was told of them.

use crate::agents::told::{Telling, Told};
use crate::asking::{Brief, Said, said_as};
use crate::base::{Result, text};
use crate::knowledge::{Contents, Item, ItemKind};

/// With a reminder, this stays under what clients take from a hook.
const BYTES: usize = 3_000;

const REVISION: &str = "store revision ";

/// The keys by which a context is known to be up to date.
pub fn marks(contents: &Contents) -> Result<Vec<String>> {
    Ok(vec![contents.stamp()?, format!("{REVISION}{}", contents.revision())])
}

/// `brief` is what a new context would be told now.
pub fn since_told(contents: &Contents, brief: &Brief, told: &Told) -> Result<Telling> {
    let mut telling = Telling { keys: marks(contents)?, ..Telling::default() };
    let mut known: Vec<&String> = told.keys().collect();
    known.sort();
    let mut items = Vec::new();
    let mut ended = Vec::new();
    let mut ended_entries = Vec::new();
    let mut gone = Vec::new();
    let mut all: Option<Vec<Item>> = None;
    for key in known {
        let Some(said) = Said::parse(key) else { continue };
        let mut item = said.now(contents)?;
        if item.as_ref().map(said_as).as_ref() == Some(key) {
            continue;
        }
        telling.outdated.push(key.clone());
        if item.is_none() && said.is_gone(contents)? {
            let all = match &all {
                Some(all) => all,
                None => all.insert(contents.all()?),
            };
            item = all
                .iter()
                .find(|one| one.is_in_force() && *one.citation == *said.citation)
                .cloned();
            gone.extend(item.is_none().then_some(said.citation));
        } else if let Some(title) = said.entry.filter(|_| item.is_none()) {
            ended_entries.push(format!("- {}: \"{title}\" is no longer in force", said.citation));
        } else {
            ended.extend(item.is_none().then_some(said.citation));
        }
        match item {
            // Only its file has moved.
            Some(item) if said.reads_as(&item) => telling.keys.push(said_as(&item)),
            item => items.extend(item),
        }
    }
    // The agent may have found a folded decision by itself, or be waiting for an answer.
    let seen = told.keys().filter_map(|key| key.strip_prefix(REVISION)?.parse().ok()).max();
    let revised = contents.revised_since(seen.filter(|_| brief.is_folded).unwrap_or(i64::MAX))?;
    for (id, citation) in &revised {
        let now = contents.of_source(id.as_str())?;
        ended.extend((now.is_empty() && !ended.contains(&&**citation)).then_some(&**citation));
        items.extend(now);
    }
    if !ended.is_empty() {
        let replaces = |item: &Item| item.overrules.iter().any(|one| ended.contains(&&**one));
        items.extend(contents.all()?.into_iter().filter(replaces));
    }
    for said in brief.shown.iter().filter(|key| !told.has(key)).filter_map(|key| Said::parse(key)) {
        // A folded table shows other decisions each time. One for some paths comes with the first of them.
        let is_due = |item: &Item| {
            item.kind != ItemKind::Decision || !brief.is_folded && item.scope.is_empty()
        };
        items.extend(said.now(contents)?.filter(is_due));
    }

    let withdrawn = |citation: &&str| {
        let name = text::shell_word(citation);
        format!("- {citation} is no longer in force (`git oracle show {name}` says why)")
    };
    let mut lines: Vec<String> = ended.iter().map(withdrawn).collect();
    lines.extend(ended_entries);
    lines.extend(gone.iter().map(|citation| format!("- {citation} was removed or renamed")));
    for item in items {
        let key = said_as(&item);
        if !told.has(&key) && !telling.keys.contains(&key) {
            lines.push(item.short_line());
            telling.keys.push(key);
        }
    }
    Ok(Telling { lines: within_budget(lines), ..telling })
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
