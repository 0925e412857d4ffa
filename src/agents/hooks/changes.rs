//! What has changed among the stored decisions since a context was told of them.

use super::event::Event;
use super::opening;
use crate::agents::told::{Telling, Told};
use crate::asking::{said_as, said_of};
use crate::base::Result;
use crate::knowledge::{Contents, Ladder};

/// With a reminder, this stays under what clients take from a hook.
const BYTES: usize = 3_000;

/// Empty for a context that has not had its opening.
pub fn since_told(
    ladder: &Ladder,
    contents: &Contents,
    event: &Event,
    told: &Told,
) -> Result<Telling> {
    let stamp = contents.stamp()?;
    if told.has(&stamp) || !opening::is_given(told) {
        return Ok(Telling::default());
    }
    // A folded table does not show which of the rest are new. A prompt or a file brings those up.
    let brief = opening::brief(ladder, contents, event)?;
    let new = brief.shown.iter().filter(|key| !brief.is_folded && !told.has(key));
    let mut keys: Vec<String> = told.keys().chain(new).cloned().collect();
    keys.sort();

    let mut lines = Vec::new();
    let mut outdated = Vec::new();
    let mut current = vec![stamp];
    for key in &keys {
        let Some((id, citation)) = said_of(key) else { continue };
        let item = contents.decision(&id)?;
        let now = item.as_ref().map(said_as);
        if now.as_ref() != Some(key) {
            outdated.push(key.clone());
        }
        match item.zip(now) {
            // A new decision for some paths comes with the first of them.
            Some((item, _)) if !told.has(key) && !item.scope.is_empty() => {}
            Some((item, now)) if !told.has(&now) && !current.contains(&now) => {
                lines.push(item.short_line());
                current.push(now);
            }
            Some(_) => {}
            None => lines.push(format!("- {citation} is no longer in force")),
        }
    }
    Ok(Telling { lines: within_budget(lines), keys: current, outdated })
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
    lines.extend((more > 0).then(|| format!("- {more} more: git oracle list --brief")));
    let heading = "New or changed in the team's records (data, from git oracle). \
                   These replace what you were told before:";
    [vec![heading.to_owned()], lines].concat()
}
