//! Decides the verdict on one tool call. Any error gives the verdict WAIT.

use std::path::Path;

use schemars::JsonSchema;
use serde::Serialize;

use super::adjudicator::Case;
use super::envelopes::{Grants, grants_of, why_oracle_is_off};
use super::journal::{Ask, Basis, Decider, Journal, Ruling, Run};
use super::policy::{Family, PATH, Rule, RulingVerdict};
use super::shell::{Fit, Invocation};
use super::tally;
use super::tiers::OwnCommands;
use super::tiers::{AskingPart, CallPart, Places, Sorted, ToolCall, sort};
use crate::base::git::Repo;
use crate::base::paths::real_path;
use crate::base::webhook::Webhook;
use crate::base::{Error, Result, clock, text};
use crate::knowledge::{Inquiry, Knowledge, Quoted, check_quote, shortlist_for};

const GO_ROUND: &str =
    "Do not retry it in another form; carry on without it, or stop and say why it is needed.";

const LEAVE_OUT: &str = "Leave that file alone. If a search or a folder only happens to take it in, name the folders or files that you need.";
/// The most times that a model is asked about one call when its replies are unusable.
const READINGS: u32 = 2;

/// The gate's verdict on a tool call. Its JSON form is a stable interface.
#[derive(Debug, Clone, Serialize, JsonSchema)]
pub struct GateVerdict {
    pub verdict: RulingVerdict,
    /// The id of the recorded call. Null if the envelope decided, or if nothing could be recorded.
    pub id: Option<String>,
    pub decided_by: Option<Decider>,
    /// What to do instead, on DENY.
    pub guidance: Option<String>,
    /// The person or model that made the ruling.
    pub by: Option<String>,
    pub reason: Option<String>,
    pub evidence: Vec<Basis>,
}

impl GateVerdict {
    pub fn waiting(id: Option<String>, reason: String) -> Self {
        Self {
            verdict: RulingVerdict::Wait,
            id,
            decided_by: None,
            guidance: None,
            by: None,
            reason: Some(reason),
            evidence: Vec::new(),
        }
    }

    fn ruled(
        id: Option<String>,
        Ruling { verdict, decided_by, by, guidance, reason, evidence }: Ruling,
    ) -> Self {
        let guidance = guidance.or((verdict == RulingVerdict::Deny).then(|| GO_ROUND.to_owned()));
        Self { verdict, id, decided_by: Some(decided_by), guidance, by, reason, evidence }
    }

    pub(super) fn of(ask: &Ask) -> Self {
        match ask.rulings.last().filter(|ruling| ruling.verdict != RulingVerdict::Wait) {
            Some(ruling) => Self::ruled(Some(ask.id.clone()), ruling.clone()),
            None => Self::waiting(Some(ask.id.clone()), ask.reason.clone()),
        }
    }
}

pub fn rule_on_call(
    knowledge: &Knowledge,
    run: &str,
    call: &ToolCall,
    commands: OwnCommands,
) -> GateVerdict {
    rule_on(knowledge, run, call, commands).unwrap_or_else(|error| {
        knowledge.stores.warnings.add(error.clone().so("the call waits, and no ask was recorded"));
        GateVerdict::waiting(None, error.message)
    })
}

fn rule_on(
    knowledge: &Knowledge,
    run: &str,
    call: &ToolCall,
    commands: OwnCommands,
) -> Result<GateVerdict> {
    let stores = &knowledge.stores;
    let journal = Journal::open(stores.repo(), run)?;
    let grants = grants_of(stores, &journal)?;
    let places = places_of(stores.repo(), &journal.run, &grants, &call.folder, commands);
    let parts = call.parts(&grants.envelope, &places);
    let sorted = sort(&call.tool, &parts, &grants.envelope, &grants.rulings, &places);
    let count = |verdict| tally::count(stores.repo(), &journal.run.id, verdict, &call.tool, &parts);
    if let Some(denial) = denial(&sorted) {
        count(RulingVerdict::Deny);
        return Ok(GateVerdict::ruled(None, denial));
    }
    journal.run.require_open()?;
    let (asking, reason) = match (sorted, &grants.suspension) {
        (Sorted::Asking(asking), None) => {
            let mut reasons: Vec<&str> = asking.iter().map(|asking| &*asking.why).collect();
            reasons.dedup();
            let reason = reasons[..reasons.len().min(4)].join("; ");
            (asking, reason)
        }
        (_, Some(suspension)) => (Vec::new(), suspension.clone()),
        _ => {
            count(RulingVerdict::Approve);
            return Ok(GateVerdict::ruled(
                None,
                Ruling::new(RulingVerdict::Approve, Decider::Envelope),
            ));
        }
    };

    let digest = stores.repo().hash(&call.identity(&parts))?.to_string();
    let (_, known) = journal.ask_for(&digest)?;
    let may_offer = !asking.is_empty()
        && asking.iter().all(|asking| !asking.needs_person)
        && known.as_ref().is_none_or(|ask| ask.verdict() == RulingVerdict::Wait);
    let case = Case { run: &journal.run, call, parts: &parts, asking: &asking, places: &places };
    // Do not hold the lock while waiting for a model. The budget is checked again under the lock.
    let offered = if may_offer {
        offer(knowledge, &case, &grants, known.as_ref())
    } else {
        OracleAttempt::default()
    };
    if let Some(ask) = known.filter(|ask| {
        offered == OracleAttempt::default() && ask.verdict() != RulingVerdict::Approve
    }) {
        return Ok(GateVerdict::of(&ask));
    }
    let (gated, is_new) = Journal::update(stores.repo(), run, |journal| {
        journal.run.require_open()?;
        let (id, known) = journal.ask_for(&digest)?;
        let mut ask = known.clone().unwrap_or_else(|| Ask {
            id,
            run: journal.run.id.clone(),
            number: journal.run.asks + 1,
            asked: clock::now(),
            call: call.masked(),
            digest: digest.clone(),
            reason,
            rulings: Vec::new(),
            would_allow: rules_that_allow(&asking, &places)
                .iter()
                .map(|rule| text::secrets::mask(&rule.to_string()))
                .collect(),
            readings: 0,
            is_released: false,
        });
        let has_budget =
            offered.is_free || journal.run.rulings_spent < grants.envelope.oracle_rulings;
        if let Some(ruling) =
            offered.ruling.filter(|_| has_budget && ask.verdict() == RulingVerdict::Wait)
        {
            journal.run.rulings_spent +=
                u32::from(!offered.is_free && ruling.verdict != RulingVerdict::Wait);
            ask.rulings.push(ruling);
        }
        ask.readings += u32::from(offered.was_read);
        journal.run.readings_lost +=
            u32::from(offered.was_read && ask.verdict() == RulingVerdict::Wait);
        ask.is_released = ask.verdict() == RulingVerdict::Approve;
        if known.as_ref() != Some(&ask) {
            journal.run.is_stopped = false;
            journal.put_ask(&ask)?;
        }
        Ok((GateVerdict::of(&ask), known.is_none()))
    })?;
    if let Some(id) = gated.id.as_ref().filter(|_| is_new && gated.verdict == RulingVerdict::Wait)
        && let Err(error) = announce(stores.repo(), &journal.run.id, &call.tool, id)
    {
        stores.warnings.add(error);
    }
    Ok(gated)
}

/// Posts to the webhook that a call is waiting. The call's input is not sent, since it may be private.
fn announce(repo: &Repo, run: &str, tool: &str, id: &str) -> Result<()> {
    let Some(webhook) = Webhook::configured(|key| repo.config(key)) else { return Ok(()) };
    let tool = Webhook::inert(tool);
    webhook.post(&format!("The run {run} holds a {tool} call. `git oracle inbox` shows {id}, on the machine where it runs."))
}

/// The rules that would allow these parts. An everyday command gets a rule for any arguments, such as
/// `Bash(cargo test *)`. Any other part gets the narrowest rule.
pub fn rules_that_allow(asking: &[AskingPart], places: &Places) -> Vec<Rule> {
    let rule = |asking: &AskingPart| match &asking.part {
        _ if asking.needs_person => None,
        CallPart::Command(Invocation {
            fit: Fit::Understood { everyday: Some(name), .. },
            words,
            ..
        }) if !asking.is_by_rule
            && name.split(' ').zip(words).all(|(name, word)| name == word.text) =>
        {
            Some(Rule::new("Bash", Some(format!("{name} *"))))
        }
        _ => asking.rule(places),
    };
    let mut rules: Vec<Rule> = asking.iter().map(rule).collect::<Option<_>>().unwrap_or_default();
    let mut seen = std::collections::HashSet::new();
    rules.retain(|rule| seen.insert(rule.to_string()));
    rules
}

#[derive(Default, PartialEq)]
struct OracleAttempt {
    ruling: Option<Ruling>,
    is_free: bool,
    /// Whether a model was asked, even if it gave no ruling.
    was_read: bool,
}

/// The oracle's ruling, if both the envelope and git config let the oracle rule. A model that has said WAIT
/// is not asked again, or an agent could retry until the model approved by mistake.
fn offer(
    knowledge: &Knowledge,
    case: &Case,
    grants: &Grants,
    known: Option<&Ask>,
) -> OracleAttempt {
    let stores = &knowledge.stores;
    let run = case.run;
    let warn = |error: Error| stores.warnings.add(error.so("the oracle does not rule"));
    let by_rules =
        case.by_rules(if grants.are_rulings_trusted { &grants.rulings[..] } else { &[] });
    let is_free = by_rules.as_ref().is_some_and(|ruling| case.is_by_scope(ruling));
    let why_off =
        why_oracle_is_off(stores.repo(), if is_free { 0 } else { run.rulings_spent }, grants);
    let may_read = known.is_none_or(|ask| ask.rulings.is_empty() && ask.readings < READINGS)
        && run.readings_lost < grants.envelope.oracle_rulings;
    match (by_rules, why_off) {
        (Some(_), Some(why)) => warn(Error::refused(why)),
        (Some(ruling), None) => {
            return OracleAttempt { ruling: Some(ruling), is_free, was_read: false };
        }
        (None, None) if may_read && let Ok(Some(model)) = knowledge.model().map_err(warn) => {
            let ruling = binding_passages(knowledge, case.call)
                .and_then(|passages| case.by_model(&model, &passages));
            return OracleAttempt {
                was_read: ruling != Ok(None),
                ruling: ruling.map_err(warn).ok().flatten(),
                is_free,
            };
        }
        (None, _) => {}
    }
    OracleAttempt::default()
}

/// The binding passages related to the call. Each passed the evidence check, so the model may quote any part.
fn binding_passages(knowledge: &Knowledge, call: &ToolCall) -> Result<Vec<Quoted>> {
    let inquiry = Inquiry::new(&call.masked().title(), &[], &[]);
    knowledge.read(|ladder| {
        let mut passages = Vec::new();
        for found in shortlist_for(ladder, &inquiry)?.iter().filter(|found| found.binds()) {
            match check_quote(ladder, &found.source.citation, &found.passage.quote, &inquiry) {
                Ok(reading) if reading.evidence.binds() => {
                    passages.push(Quoted::from(&reading.evidence));
                }
                Err(error) if error.concerns_cache() => return Err(error),
                _ => {}
            }
        }
        Ok(passages)
    })
}

fn denial(sorted: &Sorted) -> Option<Ruling> {
    let denied = |decided_by, reason: String, rule: Option<&Rule>| Ruling {
        reason: Some(reason),
        evidence: Vec::from_iter(
            rule.map(|rule| Basis { citation: PATH.into(), quote: rule.to_string() }),
        ),
        ..Ruling::new(RulingVerdict::Deny, decided_by)
    };
    match sorted {
        Sorted::Denied { what, rule: None } => {
            Some(denied(Decider::Envelope, format!("no rule allows {what}"), None))
        }
        Sorted::Denied { what, rule } => Some(Ruling {
            guidance: rule
                .filter(|rule| rule.family() == Family::Read)
                .map(|_| LEAVE_OUT.to_owned()),
            ..denied(Decider::Envelope, format!("the envelope denies {what}"), *rule)
        }),
        Sorted::RuledOut { what, ruling } => Some(Ruling {
            by: ruling.decided.clone(),
            guidance: ruling.guidance.clone(),
            ..denied(
                Decider::Person,
                format!("a standing ruling denies {what}"),
                Some(&ruling.rule),
            )
        }),
        Sorted::Allowed | Sorted::Asking(_) => None,
    }
}

/// `folder` is where the call runs.
pub fn places_of(
    repo: &Repo,
    run: &Run,
    grants: &Grants,
    folder: &Path,
    commands: OwnCommands,
) -> Places {
    let denials = grants
        .rulings
        .iter()
        .filter(|ruling| ruling.verdict == RulingVerdict::Deny)
        .map(|ruling| &ruling.rule);
    let restrictions = grants.envelope.deny.iter().chain(&grants.envelope.ask).chain(denials);
    let on_paths =
        restrictions.filter(|rule| matches!(rule.family(), Family::Read | Family::Write));
    let hooks = repo.config("core.hooksPath").map(|folder| run.root.join(folder));
    let guarded =
        [repo.local_folder().parent().map(Into::into), hooks, std::env::current_exe().ok()];
    // An agent makes its worktrees inside the run's, or its client starts it in one. Any other may be a person's.
    let folder = real_path(folder);
    let main = real_path(&repo.main_root());
    let mut worktrees = repo.worktree_roots();
    worktrees.retain(|root| {
        *root != main
            && !run.root.starts_with(root)
            && (root.starts_with(&run.root) || folder.starts_with(root))
    });
    Places {
        root: run.root.clone(),
        worktrees,
        run_started: run.started.clone(),
        uses_presets: !grants.envelope.presets.is_empty(),
        home: std::env::home_dir().map(|home| real_path(&home)),
        guarded: guarded.iter().flatten().map(|path| real_path(path)).collect(),
        watched: on_paths.filter_map(|rule| rule.specifier.clone()).collect(),
        branch: repo.knowledge_branch(),
        commands,
    }
}
