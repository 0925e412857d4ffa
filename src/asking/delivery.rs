//! The last step of an ask: how its queued question will reach a person.

use crate::base::text;
use crate::knowledge::Verdict;
use crate::sharing::carry;
use crate::store::{ProposedAnswer, Stores};

/// Notes in the verdict whether the queued question has reached the remote. A clone that cannot
/// push writes the question to a file in the work tree, so that it travels with the commits.
pub fn deliver(stores: &Stores, verdict: &mut Verdict) {
    let (Some(name), Ok(home)) = (&verdict.queued, stores.home()) else { return };
    let entry = stores.read(|snapshot| snapshot.resolve(name)).ok();
    let is_delivered = entry.as_ref().is_some_and(|entry| entry.is_delivered);
    if let Some(entry) = entry.as_ref().filter(|_| !is_delivered && carry::is_on(home))
        && let Err(error) = carry::write(stores.repo(), &entry.decision)
    {
        stores.warnings.add(error);
    }
    verdict.delivered = Some(is_delivered);
    verdict.delivery = (!is_delivered && (home.remote.is_some() || carry::is_on(home)))
        .then(|| carry::what_delivers(home));
    if let Some(ProposedAnswer { position, by }) = entry.and_then(|mut entry| entry.proposed.pop())
    {
        verdict.add_notice(format!(
            "{by} has proposed \"{}\", which is not merged yet",
            text::abridge(&position, 200)
        ));
    }
}
