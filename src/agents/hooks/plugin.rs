//! A plugin's hooks run in every folder, so they must print and write nothing in a project with no decisions.

use std::sync::mpsc;
use std::thread;

use super::PATIENCE;
use super::event::{Event, Moment};
use crate::agents::sessions::{memorise, recall};
use crate::base::cache::Cache;
use crate::base::git::Attendance;
use crate::base::{Result, Warnings};
use crate::knowledge::{Contents, ItemKind, Knowledge};
use crate::store::{Marker, Stores};

/// Whether the repository has a team's store or a decision record. False if finding out takes too long.
pub fn is_in_use(event: &Event) -> bool {
    let (sender, receiver) = mpsc::channel();
    let event = event.clone();
    // If the event's folder no longer exists, stay in the folder where the client started the hook.
    let _ = std::env::set_current_dir(&event.folder);
    thread::spawn(move || sender.send(has_decisions(&event) == Ok(true)));
    receiver.recv_timeout(PATIENCE) == Ok(true)
}

fn has_decisions(event: &Event) -> Result<bool> {
    const HAS_RECORDS: &str = "has decision records";
    let warnings = Warnings::default();
    let mut stores = Stores::open(&warnings, Attendance::Nobody)?;
    for (_, store) in stores.all().filter(|(marker, _)| *marker != Marker::Personal) {
        let tips = store.tips()?;
        if tips.local.or(tips.upstream).is_some() {
            return Ok(true);
        }
    }
    let had_records = recall(stores.repo(), HAS_RECORDS) == Some(true);
    // Without a cache the documents are slow to read, so they are read only at a `Start` event.
    if event.moment != Moment::Start {
        return Ok(had_records);
    }
    if !had_records {
        stores.cache = Cache::in_memory();
    }
    let knowledge = Knowledge::of(stores);
    let items = knowledge.read(|ladder| Contents::of(ladder)?.all())?;
    let has_records =
        items.iter().any(|item| matches!(item.kind, ItemKind::Record | ItemKind::Dead));
    if has_records != had_records {
        memorise(knowledge.stores.repo(), HAS_RECORDS, &has_records)?;
    }
    Ok(has_records)
}
