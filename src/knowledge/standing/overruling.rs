//! How a person sets a source aside: by a decision that overrules it, or by a `Not for` line.

use super::documents::{artifact_source, force_among_revisions};
use super::force::{all_sources, cited_sources, keeps_its_rank, source_of};
use super::naming::{is_named_by, is_ruled_out, pages_naming};
use super::overtaking::is_challenged;
use super::rests_on::split_pin;
use super::scopes::{is_within, places_in};
use crate::base::{Error, Result};
use crate::knowledge::english::Question;
use crate::knowledge::inquiry::Inquiry;
use crate::knowledge::ladder::Ladder;
use crate::knowledge::source::{Candidate, Force, Source};
use crate::store::Citation;
use crate::store::Marker;

/// The force of a source that was looked up for `paths`, counting the decisions that overrule it.
pub fn force_at(ladder: &Ladder, source: &Source, paths: &[String]) -> Result<Force> {
    Ok(once_overruled(source, source.force.clone(), &overrulers_of(ladder, source, paths)?))
}

/// Like `force_at`, for a teammate who works within the source's scope. An exception for only some of its
/// paths leaves the source in force.
pub fn force_in_its_scope(ladder: &Ladder, source: &Source) -> Result<Force> {
    let scope = source.scope();
    let force = match &source.decision {
        Some(stored) => stored.force_in_scope(),
        None if scope.is_empty() => source.force.clone(),
        None => match artifact_source(ladder, source.document.clone())? {
            Some(unscoped) => force_among_revisions(ladder, &unscoped)?,
            None => source.force.clone(),
        },
    };
    let places = places_in(&scope);
    let binds = force == Force::Binding || keeps_its_rank(source, &places);
    let mut overrulers = overrulers_at_rank(ladder, source, binds, &places)?;
    overrulers.retain(|other| !other.is_personal() && is_within(&scope, &other.scope()));
    Ok(once_overruled(source, force, &overrulers))
}

/// The source, with the force that it has for someone who works in `paths`.
pub fn seen_at(ladder: &Ladder, source: &Source, paths: &[String]) -> Result<Option<Source>> {
    source_of(ladder, source.document.clone(), paths)
}

/// False if the source's force is certainly the same at every path.
pub fn varies_by_path(ladder: &Ladder, source: &Source) -> Result<bool> {
    Ok(!source.scope.is_empty()
        || is_challenged(ladder, source)?
        || !pages_naming(ladder, source)?.is_empty())
}

fn once_overruled(source: &Source, force: Force, overrulers: &[Source]) -> Force {
    match overrulers.first().filter(|_| source.is_one_decision()) {
        Some(other) => force.and(Force::Void(format!("{} overrules it", other.citation))),
        None => force,
    }
}

/// The decisions in force that overrule a source.
pub fn overrulers_of(ladder: &Ladder, source: &Source, paths: &[String]) -> Result<Vec<Source>> {
    overrulers_at_rank(ladder, source, keeps_its_rank(source, paths), paths)
}

/// If `binds` is true, only a binding decision can overrule the source.
fn overrulers_at_rank(
    ladder: &Ladder,
    source: &Source,
    binds: bool,
    paths: &[String],
) -> Result<Vec<Source>> {
    let mut overrulers = Vec::new();
    for other in all_sources(ladder, pages_naming(ladder, source)?, paths)? {
        let outranks = keeps_its_rank(&other, paths) || (other.force.is_citable() && !binds);
        if outranks && overrules(ladder, &other, source)? {
            overrulers.push(other);
        }
    }
    Ok(overrulers)
}

/// The binding decisions that overrule a source, each within its own scope.
pub fn exceptions_to(ladder: &Ladder, source: &Source) -> Result<Vec<Source>> {
    let mut exceptions = Vec::new();
    for other in all_sources(ladder, pages_naming(ladder, source)?, &[])? {
        let binds =
            other.decision.as_ref().is_some_and(|one| one.force_as_decided == Force::Binding);
        if binds && overrules(ladder, &other, source)? {
            exceptions.push(other);
        }
    }
    Ok(exceptions)
}

fn overrules(ladder: &Ladder, decision: &Source, source: &Source) -> Result<bool> {
    let Some(stored) = &decision.decision else { return Ok(false) };
    // An outer store's `adr/0004` is a record of its own repository, not of this one.
    let may_overrule = stored.marker == Marker::Own
        || source.base().is_some_and(|base| base == stored.marker)
        || source.decision.as_ref().is_some_and(|theirs| stored.rung <= theirs.rung);
    Ok(may_overrule
        && !decision.is_same_as(source)
        && is_named_by(ladder, &stored.version.statement.overrules, source)?)
}

/// Why a person has ruled this passage out for this question, if they have.
pub fn exclusion(
    ladder: &Ladder,
    candidate: &Candidate,
    inquiry: &Inquiry,
) -> Result<Option<String>> {
    let Candidate { source, passage } = candidate;

    for overruler in overrulers_of(ladder, source, &inquiry.paths)? {
        let text = format!("{} {}", passage.lead_in.as_deref().unwrap_or_default(), passage.quote);
        let bears_on = |question: Question| {
            question.is_touched_by(&text) || inquiry.question.is_same_as(&question).is_ok()
        };
        if source.is_one_decision() || overruler.question().is_none_or(bears_on) {
            return Ok(Some(format!("{} overrules it", overruler.citation)));
        }
    }
    let is_ruled_out = is_ruled_out(ladder, source, inquiry)?;
    Ok(is_ruled_out.then(|| "a person has said that it does not settle this question".to_owned()))
}

/// The sources that a citation names and that can be cited. Fails with the reason if there is none.
pub fn sources_in_force(
    ladder: &Ladder,
    citation: &Citation,
    paths: &[String],
) -> Result<Vec<Source>> {
    let mut in_force = Vec::new();
    let mut refusal = None;
    for source in cited_sources(ladder, citation, paths)? {
        match force_at(ladder, &source, paths)? {
            Force::Binding | Force::Advisory(_) => in_force.push(source),
            Force::Unsettled(reason) | Force::Void(reason) => refusal = refusal.or(Some(reason)),
        }
    }
    if in_force.is_empty() {
        let reason = refusal.unwrap_or_else(|| "it states no position".to_owned());
        return Err(Error::refused(format!("{citation} cannot be cited: {reason}")));
    }
    Ok(in_force)
}

/// The citations of the sources that a decision rests on, leaving out any that have changed or are not in
/// force.
pub fn unchanged_sources(
    ladder: &Ladder,
    source: &Source,
    paths: &[String],
) -> Result<Vec<Citation>> {
    let mut firm = Vec::new();
    for pin in source.decision.iter().flat_map(|stored| &stored.version.statement.rests_on) {
        let (citation, then) = split_pin(pin);
        let now = match sources_in_force(ladder, &citation, paths) {
            Err(error) if error.concerns_cache() => return Err(error),
            found => found.unwrap_or_default(),
        };
        let unchanged = now.into_iter().find(|now| then.is_none_or(|then| then == now.blob()));
        firm.extend(unchanged.map(|now| now.citation));
    }
    Ok(firm)
}
