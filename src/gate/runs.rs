//! A run's life cycle: start, park, resume and end. Reading a run never changes it.

use std::fs::{self, File};
use std::path::PathBuf;
use std::time::{Duration, SystemTime};

use schemars::JsonSchema;
use serde::Serialize;

use super::calls::places_of;
use super::envelopes::{PolicyReport, check_policy, grants_of, policy_report, why_oracle_is_off};
use super::journal::{Answered, Ask, Decider, Journal, Ruling, Run};
use super::policy::{PATH, RulingVerdict};
use super::tally::{self, Tally};
use super::tiers::{OwnCommands, Sorted, sort};
use crate::base::git::{LocalFile, Repo};
use crate::base::paths::real_path;
use crate::base::{Context, Error, Result, clock, input, limits};
use crate::sources;
use crate::store::records::Id;
use crate::store::{State, Stores};

/// This many questions suggest a vague intent. Tool calls are not counted: the envelope decides which calls
/// need a ruling, and a better intent would not avoid them.
const QUESTIONS_OF_A_VAGUE_INTENT: usize = 5;

pub struct NewRun {
    pub intent: String,
    pub envelope: Option<String>,
    pub scope: Vec<String>,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
pub enum RunState {
    Running,
    /// A call or question is waiting for a person, or the run's command exited with work left to do.
    Parked,
    Ended,
}

#[derive(Debug, Serialize, JsonSchema)]
pub struct RunReport {
    pub id: String,
    pub state: RunState,
    pub intent: String,
    pub envelope: String,
    pub scope: Vec<String>,
    pub started: String,
    pub ended: Option<String>,
    pub oracle_rulings: Budget,
    pub oracle_answers: Budget,
    /// Why the oracle cannot rule on calls in this run. Null if it can.
    pub oracle_off: Option<String>,
    /// The ids of the calls and questions that are waiting for a person.
    pub waiting: Vec<String>,
    pub calls: Vec<Ask>,
    /// Counts of the calls that the rules allowed or denied without asking anyone.
    pub settled: Vec<Tally>,
    /// The questions that were answered from the intent.
    pub answers: Vec<Answered>,
    /// How many questions the run queued for a person.
    pub questions_queued: usize,
    /// Whether the run asked so many questions that its intent is probably too vague.
    pub vague_intent: bool,
}

#[derive(Debug, Serialize, JsonSchema)]
pub struct Budget {
    pub spent: u32,
    pub limit: u32,
}

pub fn start_run(stores: &Stores, new: &NewRun) -> Result<RunReport> {
    let repo = stores.repo();
    let policy = policy_report(stores)?;
    let intent = input::position("intent", &new.intent)?;
    let envelope = new.envelope.clone().unwrap_or_else(|| "default".to_owned());
    check_policy(stores);
    require_envelope(&policy, &envelope)?;
    let moment = format!("{:?} {}", SystemTime::now(), std::process::id());
    let run = Run {
        id: format!("r-{}", Id::derive([&moment, &intent])),
        intent,
        envelope,
        is_trusted: policy.trusted,
        scope: scope_of(repo, &new.scope)?,
        root: repo.work_tree().map_or_else(|| repo.main_root(), real_path),
        started: clock::now(),
        ..Run::default()
    };
    Journal::create(repo, run.clone(), &policy.text)?;
    run_report(stores, &run.id)
}

fn require_envelope(policy: &PolicyReport, envelope: &str) -> Result<()> {
    if policy.problem.is_none() && !policy.policy.envelopes.contains_key(envelope) {
        let known: Vec<&str> = policy.policy.envelopes.keys().map(String::as_str).collect();
        return Err(Error::usage(format!("{PATH} has no envelope {envelope:?}"))
            .hint(format!("give --envelope one of: {}", known.join(", "))));
    }
    Ok(())
}

fn scope_of(repo: &Repo, typed: &[String]) -> Result<Vec<String>> {
    limits::check_count("scopes", typed.len(), limits::PATHS)?;
    let scope = |raw: &String| match repo.path_from_root(raw)? {
        root if root.is_empty() => Ok("**".to_owned()),
        glob if glob.contains('{') && glob.contains(',') => {
            Err(Error::usage(format!("the scope {glob} has braces"))
                .hint("give --scope once for each choice"))
        }
        glob => sources::checked_glob(&glob),
    };
    typed.iter().map(scope).collect()
}

/// Updates the run to the currently accepted gate.toml, and adds to its scope. Waiting calls that the rules
/// now allow are approved.
pub fn widen_run(
    stores: &Stores,
    id: &str,
    envelope: Option<&str>,
    scope: &[String],
    commands: OwnCommands,
) -> Result<RunReport> {
    let repo = stores.repo();
    let policy = policy_report(stores)?;
    let scope = scope_of(repo, scope)?;
    check_policy(stores);
    Journal::update(repo, id, |journal| {
        let before = journal.run.clone();
        journal.run.scope.extend(scope.into_iter().filter(|glob| !before.scope.contains(glob)));
        journal.run.envelope = envelope.unwrap_or(&before.envelope).to_owned();
        let is_usable =
            policy.trusted && policy.policy.envelopes.contains_key(&journal.run.envelope);
        envelope.map_or(Ok(()), |name| require_envelope(&policy, name))?;
        let is_renewed = is_usable && journal.policy_text()? != policy.text;
        if is_renewed {
            journal.run.is_trusted = true;
            journal.put_policy(&policy.text);
        }
        if is_renewed || journal.run != before {
            journal.describe("widen", &before.id);
        }
        Ok(())
    })?;
    Journal::update(repo, id, |journal| {
        let grants = grants_of(stores, journal)?;
        for id in journal.run.waiting.clone().iter().filter(|_| grants.suspension.is_none()) {
            let Some(mut ask) = journal.ask(id)? else { continue };
            let places = places_of(repo, &journal.run, &grants, &ask.call.folder, commands);
            if let Sorted::Allowed = sort(
                &ask.call.tool,
                &ask.call.parts(&grants.envelope, &places),
                &grants.envelope,
                &grants.rulings,
                &places,
            ) {
                ask.rulings.push(Ruling::new(RulingVerdict::Approve, Decider::Envelope));
                journal.put_ask(&Ask { is_released: true, ..ask })?;
            }
        }
        Ok(())
    })?;
    run_report(stores, id)
}

/// Reopens a parked or ended run. Its budgets are not reset.
pub fn resume_run(stores: &Stores, id: &str) -> Result<RunReport> {
    change_run(stores, id, "resume", |run| (run.ended, run.is_stopped) = (None, false))
}

/// Ends the run. Waiting calls and questions remain for a person to settle.
pub fn end_run(stores: &Stores, id: &str) -> Result<RunReport> {
    change_run(stores, id, "end", |run| run.ended = run.ended.take().or(Some(clock::now())))
}

/// Returns a locked file, which `run exec` holds while its command runs. If `run exec` is killed, the file
/// remains but is unlocked, which shows that the run has stopped.
pub fn attend_run(stores: &Stores, id: &str) -> Result<File> {
    let attempt = "mark the run as running";
    let file = tempfile::NamedTempFile::new_in(stores.repo().local_folder()).context(attempt)?;
    file.as_file().lock().context(attempt)?;
    file.persist(attendance_file(stores.repo(), id)).context(attempt)
}

fn attendance_file(repo: &Repo, id: &str) -> PathBuf {
    repo.local_file(LocalFile::RunLock(id))
}

fn is_abandoned(stores: &Stores, id: &str) -> bool {
    File::open(attendance_file(stores.repo(), id)).is_ok_and(|file| file.try_lock_shared().is_ok())
}

/// Called when the run's command has exited. Parks the run if anything is waiting or an approval is unused,
/// and otherwise ends it.
pub fn leave_run(stores: &Stores, id: &str) -> Result<RunReport> {
    // A failure is harmless: a leftover file only makes the run appear parked.
    let _ = fs::remove_file(attendance_file(stores.repo(), id));
    let report = run_report(stores, id)?;
    let has_approval =
        report.calls.iter().any(|ask| ask.verdict() == RulingVerdict::Approve && !ask.is_released);
    match has_approval || !report.waiting.is_empty() {
        true => change_run(stores, id, "park", |run| run.is_stopped = true),
        false => end_run(stores, id),
    }
}

pub fn run_report(stores: &Stores, id: &str) -> Result<RunReport> {
    report_of(stores, &Journal::open(stores.repo(), id)?)
}

pub fn has_run(repo: &Repo, id: &str) -> bool {
    Journal::open(repo, id).is_ok()
}

/// Newest first.
pub fn runs(stores: &Stores) -> Result<Vec<RunReport>> {
    let mut runs = journals(stores)?
        .iter()
        .map(|journal| report_of(stores, journal))
        .collect::<Result<Vec<_>>>()?;
    runs.sort_by(|a, b| b.started.cmp(&a.started));
    Ok(runs)
}

/// Waits until the run ends or parks. A parked run makes no progress until a person acts.
pub fn wait_for_run(stores: &Stores, id: &str, timeout: Option<Duration>) -> Result<RunReport> {
    clock::poll(timeout, || run_report(stores, id), |report| report.state != RunState::Running)
}

pub fn journals<'s>(stores: &'s Stores) -> Result<Vec<Journal<'s>>> {
    let all = Journal::all(stores.repo())?.into_iter();
    Ok(all.filter_map(|journal| journal.map_err(|error| stores.warnings.add(error)).ok()).collect())
}

fn change_run(
    stores: &Stores,
    id: &str,
    operation: &str,
    change: impl FnOnce(&mut Run),
) -> Result<RunReport> {
    Journal::update(stores.repo(), id, |journal| {
        let before = journal.run.clone();
        change(&mut journal.run);
        if journal.run != before {
            journal.describe(operation, &before.id);
        }
        Ok(())
    })?;
    run_report(stores, id)
}

fn report_of(stores: &Stores, journal: &Journal) -> Result<RunReport> {
    let run = journal.run.clone();
    let grants = grants_of(stores, journal)?;
    let answers = journal.answers()?;
    let waiting = [Vec::from_iter(run.waiting.clone()), open_questions(stores, &run)?].concat();
    let oracle_off = why_oracle_is_off(stores.repo(), run.rulings_spent, &grants);
    Ok(RunReport {
        state: match &run.ended {
            Some(_) => RunState::Ended,
            None if run.is_stopped || !waiting.is_empty() || is_abandoned(stores, &run.id) => {
                RunState::Parked
            }
            None => RunState::Running,
        },
        oracle_rulings: Budget { spent: run.rulings_spent, limit: grants.envelope.oracle_rulings },
        oracle_answers: Budget { spent: run.answers_spent, limit: grants.envelope.oracle_answers },
        vague_intent: answers.len() + run.questions.len() >= QUESTIONS_OF_A_VAGUE_INTENT,
        questions_queued: run.questions.len(),
        calls: journal.asks()?,
        settled: tally::of_run(stores.repo(), &run.id),
        id: run.id,
        intent: run.intent,
        envelope: run.envelope,
        scope: run.scope,
        started: run.started,
        ended: run.ended,
        oracle_off,
        waiting,
        answers,
    })
}

fn open_questions(stores: &Stores, run: &Run) -> Result<Vec<String>> {
    if run.questions.is_empty() {
        return Ok(Vec::new());
    }
    stores.read(|snapshot| {
        let mut names = Vec::new();
        for id in &run.questions {
            let entry = snapshot.get(id)?.map(|entry| snapshot.unfolded(entry)).transpose()?;
            if let Some(entry) = entry.filter(|entry| {
                matches!(entry.state(), State::Pending | State::Conflict | State::Held)
            }) {
                names.push(format!("q-{}", snapshot.label(&entry.decision)?));
            }
        }
        Ok(names)
    })
}
