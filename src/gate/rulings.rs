//! A person's ruling on a waiting call. Such a ruling uses no budget, and a timeout never replaces it.

use std::time::Duration;

use schemars::JsonSchema;
use serde::Serialize;

use super::calls::{GateVerdict, places_of, rules_that_allow};
use super::envelopes::{broken, edit_policy, grants_of};
use super::journal::{Ask, Decider, Journal, Ruling};
use super::policy::{self, Rule, RulingVerdict, StandingRuling};
use super::runs::journals;
use super::tiers::OwnCommands;
use super::tiers::{Sorted, permits, restricts, sort};
use crate::base::git::{Oid, Repo};
use crate::base::{Error, Result, clock, input, text};
use crate::store::Stores;
use crate::store::records::Id;

const USUAL_PATIENCE: Duration = Duration::from_secs(10);

pub struct PersonsRuling {
    pub verdict: RulingVerdict,
    pub guidance: Option<String>,
    pub reason: Option<String>,
    /// Whether to make a standing ruling, which also applies to later calls.
    pub always: bool,
    /// The rules for the standing ruling, instead of the rules derived from the call.
    pub patterns: Vec<String>,
    pub commands: OwnCommands,
}

#[derive(Debug, Serialize, JsonSchema)]
pub struct Ruled {
    #[serde(flatten)]
    pub gated: GateVerdict,
    pub run: String,
    /// The rules of the standing rulings that were made.
    pub standing: Vec<Rule>,
    /// The commit on the store's branch that saved the standing rulings. Null if none was made.
    pub commit: Option<Oid>,
}

pub fn rule_as_person(stores: &Stores, id: &str, request: &PersonsRuling) -> Result<Ruled> {
    let identity = stores.repo().identity()?.ok_or_else(Error::no_identity)?;
    let ruling = Ruling {
        by: Some(identity.author()),
        guidance: request
            .guidance
            .as_deref()
            .map(|line| input::line("guidance", line))
            .transpose()?,
        reason: input::reason(request.reason.as_deref())?,
        ..Ruling::new(request.verdict, Decider::Person)
    };
    let ask = find_ask(stores, id)?.ok_or_else(|| no_such_ask(stores, id))?;
    // Repeating an earlier verdict with `--always` only makes it standing, so it is not a second ruling.
    let is_repeat = request.always && ask.verdict() == request.verdict;
    if !is_repeat {
        require_open(&ask)?;
    }
    let standing = if request.always { rules_for(stores, &ask, request)? } else { Vec::new() };
    let commit =
        request.always.then(|| make_standing(stores, &standing, &ruling)).transpose()?.flatten();
    let ask = Journal::update(stores.repo(), &ask.run, |journal| {
        let mut ask = journal.ask(&ask.id)?.ok_or_else(|| no_such_ask(stores, id))?;
        if !is_repeat {
            require_open(&ask)?;
            ask.rulings.push(ruling);
            journal.put_ask(&ask)?;
        }
        Ok(ask)
    })?;
    Ok(Ruled { gated: GateVerdict::of(&ask), run: ask.run, standing, commit })
}

/// Records that a person let a waiting call run at their client's own prompt.
pub fn note_approval_at_prompt(stores: &Stores, id: &str) -> Result<()> {
    let Some(Ask { run, .. }) = find_ask(stores, id)? else { return Ok(()) };
    let by = stores.repo().identity()?.map(|identity| identity.author());
    let ruling = Ruling {
        by,
        reason: Some("at the client's own prompt".to_owned()),
        ..Ruling::new(RulingVerdict::Approve, Decider::Person)
    };
    Journal::update(stores.repo(), &run, |journal| {
        let Some(mut ask) =
            journal.ask(id)?.filter(|ask| ask.verdict() != RulingVerdict::Deny && !ask.is_released)
        else {
            return Ok(());
        };
        ask.rulings.extend((ask.verdict() == RulingVerdict::Wait).then_some(ruling));
        journal.put_ask(&Ask { is_released: true, ..ask })
    })
}

/// How long a hook waits for a ruling on an unattended call.
pub fn gate_patience(repo: &Repo) -> Result<Duration> {
    Ok(input::seconds("oracle.gate.wait", |key| repo.config(key))?.unwrap_or(USUAL_PATIENCE))
}

/// The waiting calls of all runs, oldest first. A call keeps waiting after its run has ended.
pub fn waiting_calls(stores: &Stores) -> Result<Vec<Ask>> {
    let mut asks = Vec::new();
    for journal in journals(stores)? {
        for id in &journal.run.waiting {
            asks.extend(journal.ask(id)?);
        }
    }
    asks.sort_by_key(|ask| (ask.asked.clone(), ask.number));
    Ok(asks)
}

/// `None` if no ask has this `id`. Waiting does not use up an approval, and a timeout leaves the ask
/// unchanged.
pub fn wait_for_call(
    stores: &Stores,
    id: &str,
    timeout: Option<Duration>,
) -> Result<Option<GateVerdict>> {
    let Some(ask) = find_ask(stores, id)?.filter(|ask| ask.id == id.trim()) else {
        return Ok(None);
    };
    let now =
        || Ok(Journal::open(stores.repo(), &ask.run)?.ask(&ask.id)?.as_ref().map(GateVerdict::of));
    clock::poll(timeout, now, |gated| {
        gated.as_ref().is_none_or(|gated| gated.verdict != RulingVerdict::Wait)
    })
}

fn find_ask(stores: &Stores, id: &str) -> Result<Option<Ask>> {
    let Some(id) = Id::parse(id.trim().trim_start_matches("c-")) else { return Ok(None) };
    journals(stores)?
        .iter()
        .find_map(|journal| journal.ask(&format!("c-{id}")).transpose())
        .transpose()
}

fn no_such_ask(stores: &Stores, id: &str) -> Error {
    let known: Vec<String> =
        waiting_calls(stores).into_iter().flatten().map(|ask| ask.id).collect();
    let hint = text::closest(id, &known)
        .map_or("`git oracle pending` shows the calls that wait".to_owned(), |known| {
            format!("did you mean {known}?")
        });
    Error::refused(format!("there is no call {}", text::abridge(id, 40))).hint(hint)
}

/// The rules for a standing ruling, which cover each part of the call that is in the ask tier.
fn rules_for(stores: &Stores, ask: &Ask, request: &PersonsRuling) -> Result<Vec<Rule>> {
    let journal = Journal::open(stores.repo(), &ask.run)?;
    let grants = grants_of(stores, &journal)?;
    let places =
        places_of(stores.repo(), &journal.run, &grants, &ask.call.folder, request.commands);
    let refusal = |why: &str| {
        Error::refused(format!("no standing ruling can cover {}: {why}", ask.id))
            .hint("rule on this call alone, without --always")
    };
    let parts = ask.call.parts(&grants.envelope, &places);
    if stores.repo().hash(&ask.call.identity(&parts))?.to_string() != ask.digest {
        return Err(refusal("it holds a credential, or its paths lead elsewhere now"));
    }
    let Sorted::Asking(asking) = sort(&ask.call.tool, &parts, &grants.envelope, &[], &places)
    else {
        return Err(refusal(&ask.reason));
    };
    let is_approval = request.verdict == RulingVerdict::Approve;
    if let Some(asking) = asking.iter().find(|asking| asking.needs_person && is_approval) {
        return Err(refusal(&asking.why));
    }
    let mut rules = request
        .patterns
        .iter()
        .map(|pattern| Rule::parse(pattern).map_err(Error::usage))
        .collect::<Result<Vec<_>>>()?;
    let covers = |rule: &Rule, part| {
        if is_approval { permits(rule, part, &places) } else { restricts(rule, part, &places) }
    };
    if let Some(idle) =
        rules.iter().find(|rule| !asking.iter().any(|asking| covers(rule, &asking.part)))
    {
        return Err(Error::usage(format!("{idle} covers nothing that {} asks for", ask.id))
            .hint(format!("`git oracle run show {}` suggests rules", ask.run)));
    } else if rules.is_empty() && is_approval {
        rules = rules_that_allow(&asking, &places);
    }
    for asking in &asking {
        if rules.iter().any(|rule| covers(rule, &asking.part)) {
            continue;
        }
        match asking.rule(&places) {
            Some(rule) => rules.push(rule),
            None => return Err(refusal("some of it is only known when it runs")),
        }
    }
    Ok(rules)
}

fn make_standing(stores: &Stores, rules: &[Rule], ruling: &Ruling) -> Result<Option<Oid>> {
    let installed = edit_policy(stores, false, |transaction, old| {
        let standing = |rule: &Rule| StandingRuling {
            verdict: ruling.verdict,
            rule: rule.clone(),
            decided: Some(transaction.stamp().to_string()),
            guidance: ruling.guidance.clone(),
        };
        let added: Vec<_> = rules.iter().map(standing).collect();
        let target = rules.iter().map(Rule::to_string).collect::<Vec<_>>().join(", ");
        transaction.describe(
            &ruling.verdict.as_str().to_lowercase(),
            &target,
            ruling.reason.as_deref().unwrap_or("a standing ruling"),
        );
        policy::with_rulings(&old.text, |earlier| rules.contains(&earlier.rule), &added)
            .map_err(broken)
    });
    Ok(installed?.commit)
}

/// Fails if the call already has a final ruling. Only a denial by the oracle can be overturned.
fn require_open(ask: &Ask) -> Result<()> {
    match ask.rulings.last() {
        Some(last)
            if last.decided_by == Decider::Person || last.verdict == RulingVerdict::Approve =>
        {
            let who = last.by.as_deref().unwrap_or("the oracle");
            Err(Error::refused(format!(
                "{} was already ruled {} by {who}",
                ask.id,
                last.verdict.as_str()
            ))
            .hint(format!("`git oracle run show {}` lists the rulings", ask.run)))
        }
        _ => Ok(()),
    }
}
