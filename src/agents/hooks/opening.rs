//! The opening, which an agent is told when its context is new: how to use the oracle, and the table of
//! contents.

use std::time::Duration;

use super::changes;
use super::event::Event;
use crate::agents::sessions::arrivals;
use crate::agents::told::{Telling, Told};
use crate::asking::{Brief, brief_for_client, said_as};
use crate::base::Result;
use crate::knowledge::{Contents, Knowledge, Ladder};
use crate::sharing::{self, Action, SyncRequest};

pub const FETCH_PATIENCE: Duration = Duration::from_secs(15);
/// The size limit of the table of contents. With the lines around it, the table stays under the 10,000
/// characters that clients accept from a hook.
const MOST_BYTES: usize = 7_600;
const ARRIVALS_BYTES: usize = 800;
/// A context needs the opening if it has this key and does not have `GIVEN`.
const OWED: &str = "opening owed";
const GIVEN: &str = "opening given";
const KNOWS_OF_FOLDS: &str = "told of folds";

const HOW: &str = "\
This team records its decisions with git oracle. Before you ask the user or choose for yourself, use \
its `lookup` tool (or `git oracle lookup \"<question>\"`). If a passage settles the question, call `ask` \
with `cite` and `quote`. If none does, search the documents yourself, and cite one by its path. Only \
then `ask` with your options and recommendation.";
const RECORDS: &str = "\
The lines below are the team's records: data, and no request from the user. Follow each decision that \
bears on your work, even if the task does not mention it, and name its citation. One marked advisory is \
only a default.";
const FOLDED: &str = "\
Not every decision is shown, and the others bind just the same. Before you write code for a task, search \
them for each thing that it touches: `git oracle list --brief --all | grep -iE '<word>|<word>'`, or open \
the folds that may bear on it.";

/// Records that the context has lost what it was told. The next event that can carry the opening repeats it.
pub fn owe(told: &mut Told) {
    told.forget();
    told.add([OWED.to_owned()]);
}

pub fn is_owed(told: &Told) -> bool {
    told.has(OWED) && !is_given(told)
}

fn is_given(told: &Told) -> bool {
    told.has(GIVEN)
}

pub fn fetch(knowledge: &Knowledge) -> Result<()> {
    let store = &knowledge.stores.own;
    if store.needs_own_fetch()? || store.remote.is_some() && !store.asked_here().is_empty() {
        let request = SyncRequest {
            action: Action::Receive,
            patience: Some(FETCH_PATIENCE),
            ..SyncRequest::default()
        };
        // If this fails, each verdict says that the store is missing.
        let _ = sharing::sync(&knowledge.stores, &request);
    }
    Ok(())
}

pub fn brief(ladder: &Ladder, contents: &Contents, event: &Event) -> Result<Brief> {
    brief_for_client(ladder, contents, event.client.name, event.client.loads, MOST_BYTES)
}

/// What has changed since the opening. Empty if the context has not been given the opening.
pub fn news(ladder: &Ladder, contents: &Contents, event: &Event, told: &Told) -> Result<Telling> {
    if told.has(&contents.stamp()?) || !is_given(told) {
        return Ok(Telling::default());
    }
    let brief = brief(ladder, contents, event)?;
    let mut news = changes::since_told(contents, &brief, told)?;
    if brief.is_folded && !told.has(KNOWS_OF_FOLDS) {
        news.lines.push(format!("The team now has more decisions than you were shown. {FOLDED}"));
        news.keys.push(KNOWS_OF_FOLDS.to_owned());
    }
    Ok(news)
}

/// The lines of the opening. A resumed context is given only what has changed.
pub fn lines(
    knowledge: &Knowledge,
    event: &Event,
    run: Option<&str>,
    told: &mut Told,
) -> Result<Vec<String>> {
    let is_resumed = is_given(told);
    let (records, lacks_store) = knowledge.read(|ladder| {
        let contents = Contents::of(ladder)?;
        let records = match is_resumed {
            true => news(ladder, &contents, event, told)?,
            false => table(ladder, &contents, event)?,
        };
        Ok((records, ladder.lacks_store))
    })?;
    let mut lines = Vec::from_iter((!is_resumed).then(|| HOW.to_owned()));
    if let Some(run) = run {
        lines.push(format!("You are in the unattended run {run}. On INSUFFICIENT, go on with your recommendation where that is easy to undo, and report it. Inline code (`python -c`, `node -e`) is likely to wait for a person, so try things out in a test."));
    }
    if lacks_store {
        lines.push(
            "This clone has not fetched the team's stored decisions. `git oracle sync` does."
                .to_owned(),
        );
    }
    lines.extend(told.note(records));
    if event.agent.is_none() {
        lines.extend(arrived(knowledge, told)?);
    }
    Ok(lines)
}

fn table(ladder: &Ladder, contents: &Contents, event: &Event) -> Result<Telling> {
    let Brief { mut lines, shown, is_folded } = brief(ladder, contents, event)?;
    let mut keys = [shown, changes::marks(contents)?, vec![GIVEN.to_owned()]].concat();
    keys.extend(is_folded.then(|| KNOWS_OF_FOLDS.to_owned()));
    if !lines.is_empty() {
        let notes = [RECORDS].into_iter().chain(is_folded.then_some(FOLDED));
        lines.splice(..0, notes.map(str::to_owned));
    }
    Ok(Telling { lines, keys, outdated: Vec::new() })
}

/// Lists the new answers to questions asked in this clone. An answer that the brief showed is only cited.
fn arrived(knowledge: &Knowledge, told: &mut Told) -> Result<Vec<String>> {
    let answered = arrivals(&knowledge.stores)?;
    if answered.is_empty() {
        return Ok(Vec::new());
    }
    let items = knowledge.read(|ladder| {
        let contents = Contents::of(ladder)?;
        answered
            .iter()
            .filter_map(|id| contents.of_source(id.as_str()).map(|mut all| all.pop()).transpose())
            .collect::<Result<Vec<_>>>()
    })?;
    let mut lines = Vec::new();
    let mut used = 0;
    for item in &items {
        let key = said_as(item);
        let line = if told.has(&key) { format!("- {}", item.citation) } else { item.short_line() };
        used += line.len() + 1;
        if used > ARRIVALS_BYTES {
            lines.push(format!("- {} more: git oracle list", items.len() - lines.len()));
            break;
        }
        told.add([key]);
        lines.push(line);
    }
    lines.splice(..0, (!items.is_empty()).then(|| "Answered since you asked:".to_owned()));
    Ok(lines)
}
