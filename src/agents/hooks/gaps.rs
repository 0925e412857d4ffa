//! What some clients leave out of a payload, worked out from earlier events and the transcript.

use std::fs::File;
use std::io::{BufRead, BufReader, Seek, SeekFrom};

use super::event::{Event, Moment};
use crate::agents::sessions::{memorise, recall};
use crate::base::Result;
use crate::base::git::Repo;

/// The event with its subagent filled in and, at a stop, the agent's last message.
pub fn filled_in(repo: &Repo, event: &Event) -> Result<Event> {
    let mut event = event.clone();
    if event.client.subagent_tool.is_some() {
        event.agent = subagent(repo, &event)?;
    }
    let key = format!("last message in {}", event.session);
    match event.moment {
        Moment::Message => memorise(repo, &key, &(&event.turn, &event.last_message))?,
        Moment::Stop if event.last_message.is_empty() => {
            let said =
                recall::<(String, String)>(repo, &key).filter(|(turn, _)| *turn == event.turn);
            event.last_message = said.map(|(_, message)| message).unwrap_or_default();
        }
        _ => {}
    }
    Ok(event)
}

/// Tool calls between the `Before` and `After` events of a delegation belong to the subagent.
fn subagent(repo: &Repo, event: &Event) -> Result<Option<String>> {
    let key = format!("subagent of {}", event.session);
    let was_at_work = recall(repo, &key) == Some(true);
    let is_at_work = match event.moment {
        Moment::Before => event.is_delegation(),
        Moment::After => was_at_work && !event.is_delegation(),
        _ => false,
    };
    if is_at_work != was_at_work {
        memorise(repo, &key, &is_at_work)?;
    }
    Ok(is_at_work.then_some(key))
}

/// Whether the transcript has recorded a compaction since this was last called.
pub fn was_compacted(repo: &Repo, event: &Event) -> bool {
    let is_found = || {
        let mark = event.client.compaction_mark.filter(|_| event.agent.is_none())?;
        let path = event.transcript.as_ref()?;
        let key = format!("bytes read of {}", path.display());
        let mut read: u64 = recall(repo, &key).unwrap_or_default();
        let mut transcript = BufReader::new(File::open(path).ok()?);
        transcript.seek(SeekFrom::Start(read)).ok()?;
        let mut line = String::new();
        let mut is_found = false;
        // A line that is still being written is left for the next call.
        while transcript.read_line(&mut line).is_ok() && line.ends_with('\n') {
            is_found |= line.contains(mark);
            read += line.len() as u64;
            line.clear();
        }
        memorise(repo, &key, &read).ok().map(|()| is_found)
    };
    is_found() == Some(true)
}
