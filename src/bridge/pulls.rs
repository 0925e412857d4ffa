//! One comment on a pull request, with the decisions that govern it, kept up to date.

use super::markup;
use super::tracker::{Target, Tracker};
use crate::base::Result;
use crate::knowledge::Knowledge;
use crate::sharing::{self, Action, SyncRequest};
use crate::upkeep;

const MARK: &str = "relevant";

/// On that one, or else on all that are open. Returns those whose comment has changed.
pub fn comment_on_pulls(knowledge: &Knowledge, number: Option<u64>) -> Result<Vec<u64>> {
    let (stores, store) = (&knowledge.stores, &knowledge.stores.own);
    let remote = super::remote_of(stores)?;
    let (tracker, request) = (
        Tracker::new(Target::find(store)?),
        SyncRequest { action: Action::Receive, ..SyncRequest::default() },
    );
    sharing::sync(stores, &request)?;
    let (transport, mut changed) = (sharing::transport_for(stores, store, &request)?, Vec::new());
    let pulls = match number {
        Some(number) => vec![tracker.pull(number)?],
        None => tracker.open_pulls()?,
    };
    for pull in pulls.into_iter().filter(|pull| pull.base != store.branch) {
        let tips = transport
            .fetch_ref(remote, &format!("refs/heads/{}", pull.base))?
            .zip(transport.fetch_ref(remote, &pull.tip)?);
        let Some((base, tip)) = tips else { continue };
        let markdown =
            upkeep::relevant_between(knowledge, base, tip, Vec::new(), Some(&pull.branch))?
                .markdown();
        let mut ours = None;
        for comment in tracker.pull_comments(pull.number)? {
            if ours.is_none()
                && markup::mark_of(&comment.body) == Some(MARK)
                && tracker.is_trusted(&comment.author)?
            {
                ours = Some(comment);
            }
        }
        let body = markup::marked(
            MARK,
            if markdown.is_empty() {
                "No recorded decision governs this change any more."
            } else {
                markdown.trim_end()
            },
        );
        if ours.as_ref().map_or(!markdown.is_empty(), |old| old.body.trim_end() != body) {
            tracker.put_pull_comment(pull.number, ours.map(|old| old.id), &body)?;
            changed.push(pull.number);
        }
    }
    Ok(changed)
}
