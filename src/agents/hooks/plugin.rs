//! A plugin's hooks run in every folder. They say and write nothing where nothing has been decided.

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

/// Whether the repository has a team's store or a decision record. It is taken to have neither if
/// that cannot be told in time.
pub fn is_in_use(event: &Event) -> bool {
    let (sender, receiver) = mpsc::channel();
    let event = event.clone();
    // Where the folder is gone, the one that the client started this in will do.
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
    // With no cache the documents are slow to read, so that is done only at a start.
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
