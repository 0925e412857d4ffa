//! One question in, one verdict out.

use super::query::{Query, checked_query};
use super::queue::{Queued, keep};
use crate::base::clock;
use crate::base::text;
use crate::base::{Error, Result, Warnings};
use crate::gate::{self, park_on};
use crate::knowledge::{Judgement, Knowledge, Outcome, Verdict, judge};
use crate::sharing::carry;
use crate::store::Asked;
use crate::store::Cited;
use crate::store::{ProposedAnswer, Stores};

pub struct Consulted {
    pub verdict: Verdict,
    /// What the built-in reader made of each passage, a line each, if that was asked for.
    pub explanation: Vec<String>,
    /// Why the question is open and in no queue. It is among the warnings too.
    pub unqueued: Option<Error>,
}

/// Fails only if the query is malformed. Any other trouble is a warning beside INSUFFICIENT.
pub fn ask(knowledge: &Knowledge, query: &Query) -> Result<Consulted> {
    ask_keeping(knowledge, query, |_| true)
}

/// The same, but a verdict that `is_filed` turns away leaves nothing in the queue or a ledger.
pub fn ask_keeping(
    knowledge: &Knowledge,
    query: &Query,
    is_kept: fn(&Verdict) -> bool,
) -> Result<Consulted> {
    let stores = &knowledge.stores;
    let query = checked_query(stores, query)?;
    let (mut is_retry, mut unqueued) = (false, None);
    loop {
        let mut judgement = match judge_in_run(knowledge, &query) {
            Ok(judgement) => judgement,
            Err(error) => return unconsulted(&query, error, stores.warnings),
        };
        judgement.verdict.recommendation.clone_from(&query.recommendation);
        let queued = match is_kept(&judgement.verdict) {
            true => keep(stores, &query, &judgement, is_retry),
            false => Ok(Queued::Done { queued: None }),
        };
        match queued {
            Ok(Queued::Overtaken) => {
                is_retry = true;
                continue;
            }
            Ok(Queued::Done { queued }) => {
                judgement.verdict.queued = queued;
                note_delivery(stores, &mut judgement.verdict);
            }
            Err(error) if judgement.verdict.is_answer() => {
                stores.warnings.add(error.so("not recorded"))
            }
            Err(error) => stores.warnings.add(unqueued.insert(error.so("not queued")).clone()),
        }
        if !query.is_own && is_kept(&judgement.verdict) {
            log(stores, &query, &judgement);
        }
        if let Some((run, name)) = query.run.as_ref().zip(judgement.verdict.queued.as_ref())
            && let Err(error) = park_on(stores, run, name)
        {
            stores.warnings.add(error);
        }
        return Ok(Consulted {
            verdict: judgement.verdict,
            explanation: judgement.explanation,
            unqueued,
        });
    }
}

/// The team's records come first, whatever the caller has read in the run's intent.
fn judge_in_run(knowledge: &Knowledge, query: &Query) -> Result<Judgement> {
    let mut inquiry = query.inquiry();
    let Some(run) = &query.run else { return judge(knowledge, &inquiry) };
    let in_intent =
        inquiry.claim.take_if(|claim| matches!(claim.citation.target(), Cited::Intent(_)));
    let mut judgement = judge(knowledge, &inquiry)?;
    if inquiry.claim.is_none() && matches!(judgement.outcome, Outcome::Open { .. }) {
        inquiry.claim = in_intent;
        if let Err(error) = gate::answer_from_intent(knowledge, run, &inquiry, &mut judgement) {
            knowledge.stores.warnings.add(error);
        }
    }
    Ok(judgement)
}

/// Asks `knowledge`, or ends in a verdict all the same if there is none.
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
    let (question, reason) = (Some(question), Some(cause.message.clone()));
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
    stores.own.log_ask(&Asked {
        day: clock::today(),
        question: query.question.clone(),
        cited: verdict.cited.clone(),
        decisions: decisions.collect(),
        is_claimed: verdict.unchecked.is_some(),
    });
}

/// Says where a queued question has got to. If it must travel with the work, it is put there.
pub fn note_delivery(stores: &Stores, verdict: &mut Verdict) {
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
