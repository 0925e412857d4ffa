//! The `--sync` flag: syncs with the remote before and after a write.

use super::console::{Console, Exit};
use super::sharing::{report_set_aside, synced_lines};
use crate::base::Result;
use crate::sharing::{self, Action, SyncRequest};

/// The first sync lets the write see the team's latest decisions. The second sync pushes the write.
pub fn around(console: &Console, write: impl FnOnce() -> Result<Exit>) -> Result<Exit> {
    receive(console, false);
    let exit = write()?;
    deliver(console, false).map_err(|error| error.so("it is committed here"))?;
    Ok(exit)
}

/// Errors are ignored here: `deliver` will fail for the same reason, and reports the error.
pub fn receive(console: &Console, is_unattended: bool) {
    let request = SyncRequest { action: Action::Receive, is_unattended, ..SyncRequest::default() };
    let _ = console.stores().and_then(|stores| sharing::sync(&stores, &request));
}

pub fn deliver(console: &Console, is_unattended: bool) -> Result<()> {
    let synced = sharing::sync(
        &console.stores()?,
        &SyncRequest { is_unattended, ..SyncRequest::default() },
    )?;
    synced_lines(&synced).iter().for_each(|line| console.note(line));
    report_set_aside(console, &synced);
    Ok(())
}
