//! Waits for an answer to a question, a ruling on a call, or the end of a run. A timeout changes nothing.

use std::time::{Duration, Instant};

use schemars::JsonSchema;
use serde::Serialize;

use crate::base::clock::poll;
use crate::base::{Error, Result};
use crate::gate::policy::RulingVerdict;
use crate::gate::{GateVerdict, RunReport, RunState, wait_for_call, wait_for_run};
use crate::knowledge::{Force, Knowledge, cited_sources, force_in_its_scope};
use crate::sharing::carry;
use crate::sharing::{SyncRequest, sync};
use crate::store::Citation;
use crate::store::records::{Authority, DecisionStanding};
use crate::store::{Entry, Snapshot, State, Stores};

const SYNC_INTERVAL: Duration = Duration::from_secs(3);

#[derive(Debug, Clone, Serialize, JsonSchema)]
pub struct Resolved {
    pub name: String,
    pub state: Resolution,
    pub reply: Option<String>,
    pub by: Option<String>,
    /// Null unless the reply was kept as a decision.
    pub citation: Option<Citation>,
    pub authority: Option<Authority>,
    pub reason: Option<String>,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, JsonSchema)]
#[serde(rename_all = "kebab-case")]
pub enum Resolution {
    Answered,
    /// The reply applies only to the asker, and only on this occasion.
    OneOff,
    Discarded,
    Pending,
}

impl Resolved {
    fn bare(name: String, state: Resolution, reason: Option<&str>) -> Self {
        Self {
            name,
            state,
            reply: None,
            by: None,
            citation: None,
            authority: None,
            reason: reason.map(str::to_owned),
        }
    }
}

/// The result of `wait`: the state of a question, a call or a run.
#[derive(Debug, Serialize, JsonSchema)]
#[serde(untagged)]
pub enum Waited {
    Question(Resolved),
    Call(GateVerdict),
    Run(Box<RunReport>),
}

impl Waited {
    /// Whether the awaited event happened. False if the wait timed out.
    pub fn is_over(&self) -> bool {
        match self {
            Self::Question(resolved) => resolved.state != Resolution::Pending,
            Self::Call(gated) => gated.verdict != RulingVerdict::Wait,
            Self::Run(report) => report.state != RunState::Running,
        }
    }
}

/// Waits for the question or call that `name` identifies, or else for `run`.
pub fn wait_for(
    knowledge: &Knowledge,
    name: Option<&str>,
    run: Option<&str>,
    timeout: Option<Duration>,
    syncs: bool,
) -> Result<Waited> {
    let stores = &knowledge.stores;
    match (name, run) {
        (Some(name), _) => match wait_for_call(stores, name, timeout)? {
            Some(gated) => Ok(Waited::Call(gated)),
            None => {
                let resolved = wait_for_reply(stores, name, timeout, syncs)?;
                with_standing(knowledge, resolved).map(Waited::Question)
            }
        },
        (None, Some(run)) => Ok(Waited::Run(Box::new(wait_for_run(stores, run, timeout)?))),
        (None, None) => {
            Err(Error::usage("there is nothing to wait for").hint("give a `name` or a `run`"))
        }
    }
}

fn wait_for_reply(
    stores: &Stores,
    name: &str,
    timeout: Option<Duration>,
    syncs: bool,
) -> Result<Resolved> {
    let deadline = timeout.and_then(|timeout| Instant::now().checked_add(timeout));
    let mut next_sync = syncs.then(|| sync_while_waiting(stores, deadline));
    let carried = carry::named(stores.repo(), name);
    // Track the question by id, since a sync may bring in another question with the same name.
    let (id, label) = stores.read(|snapshot| {
        if let Some(carried) = &carried {
            return Ok((carried.id.clone(), carried.name().to_string()));
        }
        let decision = snapshot.resolve(name)?.decision;
        Ok((decision.id.clone(), snapshot.label(&decision)?))
    })?;
    let look = || {
        if next_sync.is_some_and(|next| next <= Instant::now()) {
            next_sync = Some(sync_while_waiting(stores, deadline));
        }
        stores.read(|snapshot| {
            let entry = match snapshot.get(&id)? {
                Some(entry) => entry,
                None if carried.is_some() => {
                    return Ok(Resolved::bare(
                        format!("q-{label}"),
                        Resolution::Pending,
                        Some("it has not been collected yet"),
                    ));
                }
                None => snapshot.resolve(name)?,
            };
            resolution(snapshot, format!("q-{label}"), &snapshot.unfolded(entry)?)
        })
    };
    let left = deadline.map(|deadline| deadline.saturating_duration_since(Instant::now()));
    poll(left, look, |resolved| resolved.state != Resolution::Pending)
}

/// Fills in the authority that the answer has within its own scope, as other commands report it.
fn with_standing(knowledge: &Knowledge, resolved: Resolved) -> Result<Resolved> {
    let Some(citation) = &resolved.citation else { return Ok(resolved) };
    let force = knowledge.read(|ladder| {
        let source = cited_sources(ladder, citation, &[])?.into_iter().next();
        source.map(|source| force_in_its_scope(ladder, &source)).transpose()
    })?;
    let why_void = force.as_ref().filter(|force| !force.is_citable()).and_then(Force::reason);
    Ok(Resolved {
        authority: force.as_ref().and_then(Force::authority),
        reason: why_void.map(str::to_owned).or(resolved.reason.clone()),
        ..resolved
    })
}

/// Syncs, and returns when to sync next. A failed sync is only a warning, so the wait continues.
fn sync_while_waiting(stores: &Stores, deadline: Option<Instant>) -> Instant {
    let patience = deadline
        .map(|deadline| deadline.saturating_duration_since(Instant::now()).max(SYNC_INTERVAL));
    if let Err(error) =
        sync(stores, &SyncRequest { is_unattended: true, patience, ..SyncRequest::default() })
    {
        stores.warnings.add(error);
    }
    Instant::now() + SYNC_INTERVAL
}

fn resolution(snapshot: &Snapshot, name: String, entry: &Entry) -> Result<Resolved> {
    let bare = |state, reason: Option<&str>| Resolved::bare(name.clone(), state, reason);
    Ok(match (entry.state(), entry.decision.standing()) {
        (State::Answered | State::Page, DecisionStanding::InForce(_, version)) => Resolved {
            reply: version.statement.position.clone(),
            by: version.decided.first().map(|stamp| stamp.who.clone()),
            citation: Some(snapshot.citation(&entry.decision)?),
            ..bare(Resolution::Answered, entry.decision.why().or(version.reason.clone()).as_deref())
        },
        (State::Discarded, DecisionStanding::Discarded(closure)) => {
            let state =
                if closure.reply.is_some() { Resolution::OneOff } else { Resolution::Discarded };
            Resolved {
                reply: closure.reply.clone(),
                by: Some(closure.closed.who.clone()),
                ..bare(state, Some(&closure.reason))
            }
        }
        (State::Retired, _) => bare(Resolution::Discarded, Some("its answer was retired")),
        (State::Empty, _) => bare(Resolution::Discarded, Some("its file was deleted")),
        (State::Conflict, _) => bare(Resolution::Pending, Some("its answers conflict")),
        (State::Held, _) => {
            bare(Resolution::Pending, entry.breach.as_ref().map(ToString::to_string).as_deref())
        }
        _ => bare(Resolution::Pending, None),
    })
}
