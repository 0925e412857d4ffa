//! A pull request's status, and one comment with its findings and the decisions that govern it.

use super::markup;
use super::tracker::{Tracker, TrackerAddress};
use crate::base::Result;
use crate::knowledge::Knowledge;
use crate::sharing::{self, Action, SyncRequest};
use crate::upkeep::{self, ChangeEnds};

const MARK: &str = "relevant";

/// Comments on pull request `number`, or on all open ones. Returns the numbers of those whose comment
/// changed.
pub fn comment_on_pulls(knowledge: &Knowledge, number: Option<u64>) -> Result<Vec<u64>> {
    let stores = &knowledge.stores;
    let store = &knowledge.stores.own;
    let remote = super::remote_of(stores)?;
    let tracker = Tracker::new(TrackerAddress::find(store)?);
    let request = SyncRequest { action: Action::Receive, ..SyncRequest::default() };
    sharing::sync(stores, &request)?;
    let transport = sharing::transport_for(stores, store, &request)?;
    let mut changed = Vec::new();
    let pulls = match number {
        Some(number) => vec![tracker.pull(number)?],
        None => tracker.open_pulls()?,
    };
    for pull in pulls.into_iter().filter(|pull| pull.base != store.branch) {
        let tips = transport
            .fetch_ref(remote, &format!("refs/heads/{}", pull.base))?
            .zip(transport.fetch_ref(remote, &pull.tip)?);
        let Some((base, tip)) = tips else { continue };
        let checked = upkeep::check_and_read(
            knowledge,
            &ChangeEnds::between(stores.repo(), base, tip)?,
            true,
        )?;
        let relevant =
            upkeep::relevant_between(knowledge, base, tip, Vec::new(), Some(&pull.branch))?;
        let markdown = format!("{}\n{}", checked.markdown(), relevant.markdown()).trim().to_owned();
        if checked.rules > 0
            && let Err(error) = tracker.put_status(tip, checked.failures() == 0, &checked.summary())
        {
            let hint = "the job needs permission to write statuses; `git oracle init --ci` writes one that has it";
            stores.warnings.add(
                error.so(format_args!("pull request {} has no status", pull.number)).hint(hint),
            );
        }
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
                "No recorded decision governs this change any more, and it breaks no rule."
            } else {
                &markdown
            },
        );
        if ours.as_ref().map_or(!markdown.is_empty(), |old| old.body.trim_end() != body) {
            tracker.put_pull_comment(pull.number, ours.map(|old| old.id), &body)?;
            changed.push(pull.number);
        }
    }
    Ok(changed)
}
