//! Reports on the health of the store and of the other sources of decisions.

use schemars::JsonSchema;
use serde::Serialize;

use super::search::{Search, search_status};
use crate::base::clock::days_since;
use crate::base::model::Model;
use crate::base::{Result, Warning};
use crate::deciding::Owners;
use crate::deciding::{Waiting, WaitingKind, waiting};
use crate::gate::{check_policy, waiting_calls};
use crate::knowledge::VerdictWord;
use crate::knowledge::{
    ChangedSource, Knowledge, Ladder, artifact_sources, changed_sources, entry_sources,
};
use crate::sharing::carry;
use crate::store::{Marker, Snapshot, State};

#[derive(Debug, Clone, Default, Serialize, JsonSchema)]
pub struct StatusReport {
    /// The store's branch. Null if there is no store.
    pub branch: Option<String>,
    pub remote: Option<String>,
    pub review: bool,
    /// How many local commits the remote lacks. `behind` counts the commits that only the remote has.
    pub ahead: usize,
    pub behind: usize,
    pub pages: usize,
    /// How many answers are still in the queue, and not yet turned into pages by `teach`.
    pub answered: usize,
    pub pending: usize,
    /// How many decisions are past their last day.
    pub expired: usize,
    /// How many pending questions only this clone has. `delivery` says what will send them to the remote.
    pub undelivered: usize,
    pub delivery: Option<String>,
    /// The day on which the oldest pending question was asked.
    pub pending_since: Option<String>,
    /// How many days the oldest pending question has waited.
    pub pending_days: Option<i64>,
    /// How many questions the ledgers record. `consultations_answered` counts those that needed no person.
    pub consultations: usize,
    pub consultations_answered: usize,
    /// How many tool calls wait for a person.
    pub waiting_calls: usize,
    pub conflicts: Vec<Trouble>,
    pub stale: Vec<Stale>,
    /// Malformed files, rewritten history, stores that were skipped and the like.
    pub problems: Vec<Trouble>,
    pub other_stores: Vec<OtherStore>,
    pub artifacts: usize,
    pub ignored_artifacts: usize,
    pub artifact_revision: String,
    /// Null if there is no search model, and passages are found by their words alone.
    pub search: Option<Search>,
    pub model: Option<String>,
}

#[derive(Debug, Clone, Serialize, JsonSchema)]
pub struct Trouble {
    pub message: String,
    pub hints: Vec<String>,
}

/// A decision that depends on a source that has since changed.
#[derive(Debug, Clone, Serialize, JsonSchema)]
pub struct Stale {
    pub name: String,
    pub rests_on: String,
    /// Whether the decision can still be cited. False if it only quoted text that is no longer in the source.
    pub in_force: bool,
    pub before: Option<String>,
    /// The source's current text. Null if the source is gone or no longer in force.
    pub after: Option<String>,
}

#[derive(Debug, Clone, Serialize, JsonSchema)]
pub struct OtherStore {
    pub store: String,
    pub decisions: usize,
}

pub fn status(knowledge: &Knowledge) -> Result<StatusReport> {
    let stores = &knowledge.stores;
    let home = stores.home()?;
    let mut status = knowledge.read(|ladder| {
        let mut status = StatusReport {
            artifact_revision: ladder.revisions.name.clone(),
            ..StatusReport::default()
        };
        for (index, rung) in
            ladder.rungs.iter().enumerate().filter(|(_, rung)| rung.snapshot.exists())
        {
            if rung.snapshot.store.key() == home.key() {
                describe_store(&mut status, &rung.snapshot)?;
                status.stale = stale(ladder, index)?;
            }
            if rung.marker != Marker::Own {
                let decisions =
                    rung.snapshot.count(State::Page)? + rung.snapshot.count(State::Answered)?;
                let store = rung.marker.name();
                status.other_stores.push(OtherStore { store, decisions });
            }
        }
        let artifacts = artifact_sources(ladder, &[])?;
        status.artifacts = artifacts.iter().filter(|source| source.force.is_citable()).count();
        if let Some(doubt) = ladder.revisions.doubt.filter(|_| status.artifacts > 0) {
            stores.warnings.add(Warning::new(format!("every document is advisory: {doubt}")));
        }
        status.ignored_artifacts = artifacts.len() - status.artifacts;
        Ok(status)
    })?;

    status.pending_days = status.pending_since.as_deref().and_then(days_since);
    status.waiting_calls = waiting_calls(stores)?.len();
    status.search = search_status(knowledge)?;
    check_policy(stores);
    match knowledge.model() {
        Ok(model) => {
            status.model = model.as_ref().map(Model::name);
            model
                .and_then(|model| model.trouble())
                .into_iter()
                .for_each(|e| stores.warnings.add(e));
        }
        Err(error) => stores.warnings.add(error),
    }
    let problems = stores.warnings.take().into_iter();
    status.problems =
        problems.map(|error| Trouble { message: error.message, hints: error.hints }).collect();
    Ok(status)
}

fn describe_store(status: &mut StatusReport, snapshot: &Snapshot) -> Result<()> {
    status.branch = Some(snapshot.store.branch.clone());
    status.remote = snapshot.store.remote.clone();
    status.review = snapshot.settings.review;
    (status.ahead, status.behind) = snapshot.ahead_and_behind();
    status.pages = snapshot.count(State::Page)?;
    status.answered = snapshot.count(State::Answered)?;
    let count = |word: VerdictWord| snapshot.count_consultations(word.as_str());
    status.consultations_answered = count(VerdictWord::Answer)?;
    status.consultations = status.consultations_answered + count(VerdictWord::Insufficient)?;

    let mut disputed = snapshot.queued_over_conflicts()?;
    disputed.retain(|entry| entry.state() == State::Pending);
    status.pending = snapshot.count(State::Pending)? - disputed.len();
    status.expired = snapshot.expired()?.len();
    status.undelivered = snapshot.count_undelivered()?;
    status.delivery = (status.undelivered > 0).then(|| carry::what_delivers(snapshot.store));
    let oldest = snapshot.oldest(State::Pending)?.and_then(|entry| entry.decision.question);
    status.pending_since = oldest
        .map(|question| question.asked.date)
        .filter(|date| !date.is_empty() && status.pending > 0);
    for entry in snapshot.in_states(&[State::Conflict, State::Held])?.iter().chain(&disputed) {
        let Waiting { name, kind, reason, .. } = waiting(snapshot, entry, &Owners::default())?;
        if kind == WaitingKind::Question {
            status.pending += 1;
            continue;
        }
        status.conflicts.push(Trouble {
            message: format!("{name}: {}", reason.unwrap_or_default()),
            hints: vec![format!(
                "settle it with `git oracle teach {name} --position <text> -m <reason>`"
            )],
        });
    }
    Ok(())
}

fn stale(ladder: &Ladder, rung: usize) -> Result<Vec<Stale>> {
    let mut stale = Vec::new();
    let mut sources = Vec::new();
    for entry in ladder.rungs[rung].snapshot.resting_on_others()? {
        sources.extend(entry_sources(ladder, rung, &entry, &[])?);
    }
    for source in sources {
        let Some(stored) = &source.decision else { continue };
        for ChangedSource { citation, before, after } in
            changed_sources(ladder, &stored.version.statement)?
        {
            let in_force = source.force.is_citable();
            stale.push(Stale {
                name: source.citation.to_string(),
                rests_on: citation.to_string(),
                in_force,
                before,
                after,
            });
        }
    }
    Ok(stale)
}
