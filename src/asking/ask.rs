//! Answers one question with a verdict, and records the ask in the queue, a ledger and the log.

use super::delivery::deliver;
use super::query::{Query, checked_query};
use super::queue::{Queued, keep};
use crate::base::clock;
use crate::base::{Error, Result, Warnings};
use crate::gate::{IntentAllowance, NO_ANSWERS_LEFT, park_on};
use crate::knowledge::{Inquiry, Judgement, Knowledge, Outcome, Sources, Verdict, judge};
use crate::store::{Cited, LoggedAsk, Stores};

pub struct Consulted {
    pub verdict: Verdict,
    /// The built-in reader's assessment of each passage, one per line. Empty unless requested.
    pub explanation: Vec<String>,
    /// The error that kept an open question from being queued. It is also reported as a warning.
    pub unqueued: Option<Error>,
}

impl Consulted {
    fn of(judgement: Judgement, unqueued: Option<Error>) -> Self {
        Self { verdict: judgement.verdict, explanation: judgement.explanation, unqueued }
    }
}

/// Fails only if the query is malformed. Any other error becomes a warning, and a verdict is still returned.
pub fn ask(knowledge: &Knowledge, query: &Query) -> Result<Consulted> {
    ask_keeping(knowledge, query, |_| true)
}

/// Like `ask`, but a verdict that `is_kept` rejects leaves nothing in the queue, a ledger or the log.
pub fn ask_keeping(
    knowledge: &Knowledge,
    query: &Query,
    is_kept: fn(&Verdict) -> bool,
) -> Result<Consulted> {
    let stores = &knowledge.stores;
    let query = checked_query(stores, query)?;
    let mut is_retry = false;
    let (mut judgement, kept) = loop {
        let mut judgement = match judge_query(knowledge, &query) {
            Ok(judgement) => judgement,
            Err(error) => return unconsulted(&query, error, stores.warnings),
        };
        judgement.verdict.recommendation.clone_from(&query.recommendation);
        if !is_kept(&judgement.verdict) {
            return Ok(Consulted::of(judgement, None));
        }
        match keep(stores, &query, &judgement, is_retry) {
            // Someone answered the question while it was being judged.
            Ok(Queued::Overtaken) => is_retry = true,
            Ok(Queued::Done { queued }) => break (judgement, Ok(queued)),
            Err(error) => break (judgement, Err(error)),
        }
    };
    let mut unqueued = None;
    match kept {
        Ok(queued) => judgement.verdict.queued = queued,
        Err(error) if judgement.verdict.is_answer() => {
            stores.warnings.add(error.so("not recorded"))
        }
        Err(error) => stores.warnings.add(unqueued.insert(error.so("not queued")).clone()),
    }
    deliver(stores, &mut judgement.verdict);
    if !query.is_own {
        log(stores, &query, &judgement);
    }
    if let Some((run, name)) = query.run.as_ref().zip(judgement.verdict.queued.as_ref())
        && let Err(error) = park_on(stores, run, name)
    {
        stores.warnings.add(error);
    }
    Ok(Consulted::of(judgement, unqueued))
}

/// Tries the team's sources first, even if the caller quotes the run's intent.
fn judge_query(knowledge: &Knowledge, query: &Query) -> Result<Judgement> {
    let mut inquiry = query.inquiry();
    let Some(run) = &query.run else { return judge(knowledge, Sources::Team, &inquiry) };
    let claim_on_intent =
        inquiry.claim.take_if(|claim| matches!(claim.citation.target(), Cited::Intent(_)));
    let mut by_team = judge(knowledge, Sources::Team, &inquiry)?;
    if inquiry.claim.is_some() || !matches!(by_team.outcome, Outcome::Open { .. }) {
        return Ok(by_team);
    }
    inquiry.claim = claim_on_intent;
    match judge_by_intent(knowledge, run, &inquiry) {
        Ok(Ok(by_intent)) => return Ok(by_intent),
        Ok(Err(reason)) => by_team.verdict.reason = Some(reason),
        Err(error) => knowledge.stores.warnings.add(error),
    }
    Ok(by_team)
}

/// The inner error says why the run's intent gives no answer.
fn judge_by_intent(
    knowledge: &Knowledge,
    run: &str,
    inquiry: &Inquiry,
) -> Result<Result<Judgement, String>> {
    let allowance = match IntentAllowance::request(&knowledge.stores, run, inquiry)? {
        Ok(allowance) => allowance,
        Err(reason) => return Ok(Err(reason)),
    };
    let judgement = judge(knowledge, Sources::Intent(&allowance.intent), inquiry)?;
    let Some(evidence) = judgement.verdict.evidence.first() else {
        return Ok(Err(judgement.verdict.reason.unwrap_or_default()));
    };
    let is_spent = allowance.spend(&knowledge.stores, &evidence.quote)?;
    Ok(if is_spent { Ok(judgement) } else { Err(NO_ANSWERS_LEFT.to_owned()) })
}

/// Like `ask`, but returns INSUFFICIENT with a warning if `knowledge` failed to load.
pub fn consult(
    knowledge: &Result<Knowledge>,
    query: &Query,
    warnings: &Warnings,
) -> Result<Consulted> {
    knowledge.as_ref().map_or_else(
        |cause| unconsulted(query, cause.clone(), warnings),
        |knowledge| ask(knowledge, query),
    )
}

/// The verdict when nothing could be read at all.
fn unconsulted(query: &Query, cause: Error, warnings: &Warnings) -> Result<Consulted> {
    let Query { question, options, recommendation, .. } = query.checked(warnings)?;
    let question = Some(question);
    let reason = Some(cause.message.clone());
    let notice = Some(
        [format!("the team's store was not read: {cause}")]
            .into_iter()
            .chain(cause.hints.first().cloned())
            .collect::<Vec<_>>()
            .join("; "),
    );
    let verdict =
        Verdict { question, options, recommendation, reason, notice, ..Verdict::default() };
    warnings.add(cause.so("nothing was read or queued"));
    Ok(Consulted { verdict, explanation: Vec::new(), unqueued: None })
}

fn log(stores: &Stores, query: &Query, Judgement { verdict, outcome, .. }: &Judgement) {
    let readings = if let Outcome::Answer { readings, .. } = outcome { &readings[..] } else { &[] };
    let decisions = readings.iter().filter_map(|reading| {
        Some(reading.evidence.source.decision.as_ref()?.entry.decision.id.clone())
    });
    stores.own.log_ask(&LoggedAsk {
        day: clock::today(),
        question: query.question.clone(),
        cited: verdict.cited.clone(),
        decisions: decisions.collect(),
        is_claimed: verdict.unchecked.is_some(),
    });
}
