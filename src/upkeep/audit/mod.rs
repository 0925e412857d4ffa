//! `audit`: finds decisions in force that may be out of date, each with a command that fixes the problem.

mod among_decisions;
mod finding;
mod pairs;

use std::collections::HashSet;

use crate::base::Result;
use crate::base::text::{self, shell_word};
use crate::knowledge::{
    Challenger, Force, Given, Inquiry, Knowledge, Ladder, Source, candidates_for, changed_sources,
    closest_document, decision_sources, force_in_its_scope, is_challenged, is_orphaned, opponents,
};
use crate::store::{Citation, Marker};
use among_decisions::{MOST_PAIRS, among};
use finding::Live;

pub use among_decisions::Pairs;
pub use finding::{AuditFinding, Staleness};

pub fn audit(knowledge: &Knowledge, pairs: Pairs) -> Result<Vec<AuditFinding>> {
    let (mut findings, mut live) = knowledge.read(|ladder| {
        let mut findings = Vec::new();
        let mut live = Vec::new();
        let has_bases = ladder.rungs.iter().any(|rung| rung.marker.is_base());
        for (rung, _) in
            ladder.rungs.iter().enumerate().filter(|(_, rung)| rung.marker == Marker::Own)
        {
            for source in decision_sources(ladder, rung, &[])? {
                findings.extend(exceptions_to_bases(ladder, &source)?);
                live.extend(examine(ladder, source, has_bases, &mut findings)?);
            }
        }
        Ok((findings, live))
    })?;
    live.sort_by_cached_key(|one| {
        one.source
            .decision
            .as_ref()
            .map(|stored| (stored.entry.decided, stored.entry.decision.id.clone()))
    });
    if pairs == Pairs::ListAll {
        let close = knowledge.read(|ladder| close_to_documents(ladder, &live, &findings))?;
        findings.extend(close);
    }
    findings.extend(among(knowledge, &live, pairs));
    // Close pairs stay in their order, the closest first.
    findings.sort_by_cached_key(|one| {
        (one.kind, !one.certain, (one.kind != Staleness::Close).then(|| one.citation.clone()))
    });
    let mut seen = HashSet::new();
    findings.retain(|finding| {
        seen.insert((finding.citation.clone(), finding.other.clone(), finding.kind as u8))
    });
    Ok(findings)
}

/// Each answer beside its closest binding document, for the caller to judge.
fn close_to_documents(
    ladder: &Ladder,
    live: &[Live],
    known: &[AuditFinding],
) -> Result<Vec<AuditFinding>> {
    let mut close = Vec::new();
    for Live { source, question, position, .. } in
        live.iter().filter(|one| !one.question.is_empty() && one.source.promoted_to().is_none())
    {
        if close.len() == MOST_PAIRS {
            break;
        }
        let given = Given { question, options: &[], position, scope: &source.scope() };
        let Some(found) = closest_document(ladder, given)? else { continue };
        let other = &found.source.citation;
        let is_known = |one: &AuditFinding| {
            one.citation == source.citation && one.other.as_ref() == Some(other)
        };
        if !known.iter().any(is_known) {
            let reason = format!(
                "it answers \"{}\" with \"{}\", and {other} says \"{}\"",
                text::abridge(question, 200),
                text::abridge(position, 300),
                text::abridge(&found.passage.quote, 300)
            );
            close.push(AuditFinding::new(Staleness::Close, source, Some(other), reason));
        }
    }
    Ok(close)
}

fn exceptions_to_bases(ladder: &Ladder, source: &Source) -> Result<Vec<AuditFinding>> {
    let overruled = source.decision.iter().flat_map(|stored| &stored.version.statement.overrules);
    let theirs: Vec<&Citation> = overruled.filter(|one| one.in_base().is_some()).collect();
    let ours = source.promoted_to().unwrap_or(source);
    if theirs.is_empty() || force_in_its_scope(ladder, ours)? != Force::Binding {
        return Ok(Vec::new());
    }
    let place = if ours.scope().is_empty() {
        "this repository".to_owned()
    } else {
        ours.scope().join(", ")
    };
    let finding = |theirs: &Citation| {
        let found = AuditFinding::new(
            Staleness::Exception,
            ours,
            Some(theirs),
            format!("it overrules {theirs} in {place}"),
        );
        let in_file =
            ours.artifact().map(|_| format!("to end it, change the status of {}", ours.path()));
        AuditFinding { mend: in_file.unwrap_or(found.mend.clone()), ..found }
    };
    Ok(theirs.into_iter().map(finding).collect())
}

/// Adds the findings for one decision, alone and against documents and bases. Returns it if still in force.
fn examine(
    ladder: &Ladder,
    source: Source,
    has_bases: bool,
    findings: &mut Vec<AuditFinding>,
) -> Result<Option<Live>> {
    let Some(stored) = &source.decision else { return Ok(None) };
    let mut find = |kind, other: Option<&Citation>, reason: String| {
        findings.push(AuditFinding::new(kind, &source, other, reason))
    };
    for changed in changed_sources(ladder, &stored.version.statement)? {
        find(
            Staleness::Overtaken,
            Some(&changed.citation),
            format!("it rests on {}, which has changed", changed.citation),
        );
    }
    match force_in_its_scope(ladder, &source)? {
        Force::Unsettled(why) => {
            find(Staleness::Contradicted, None, why);
            return Ok(None);
        }
        Force::Void(_) => {
            if has_bases {
                findings.extend(edited_record_against_base(ladder, &source)?);
            }
            return Ok(None);
        }
        _ => {}
    }
    if let Some(day) = stored.version.ended() {
        find(Staleness::Expired, None, format!("it ended on {day}"));
        return Ok(None);
    } else if is_orphaned(ladder, &stored.scope)? {
        find(Staleness::Orphaned, None, format!("no file is left in {}", stored.scope.join(", ")));
        return Ok(None);
    }
    let decision = &stored.entry.decision;
    let position = stored.version.statement.position.clone().unwrap_or_default();
    let question = decision.wordings().next().unwrap_or_default().to_owned();
    let newer = source.challengers().first();
    let is_reversed = newer.is_some_and(|newer| newer.challenge.is_certain() && replaces(newer));
    let given = Given {
        question: &question,
        options: decision.options(),
        position: &position,
        scope: &stored.scope,
    };
    // The index has already compared every answer with this repository's documents, so few need a search.
    if (has_bases || is_challenged(ladder, &source)?)
        && !is_reversed
        && !question.is_empty()
        && let Some((citation, quote)) = opposing_source(ladder, given)?
    {
        find(
            Staleness::Contradicted,
            Some(&citation),
            format!("{citation} says \"{}\"", text::abridge(&quote, 200)),
        );
    } else if let Some(newer) = newer {
        findings.push(overtaken(&source, newer));
    }
    let passage = stored.first_passage().unwrap_or_default();
    Ok(Some(Live { source, question, position, passage }))
}

/// Whether `newer` is a record that decides differently and takes precedence, making the answer obsolete.
fn replaces(newer: &Challenger) -> bool {
    newer.prevails() && newer.challenge.backs_another_answer()
}

/// Once a promoted record is edited, the stored answer no longer speaks for it, so its own text is compared.
fn edited_record_against_base(ladder: &Ladder, source: &Source) -> Result<Option<AuditFinding>> {
    let (Some(record), Some(question)) = (source.promoted_to(), source.question()) else {
        return Ok(None);
    };
    let binds = force_in_its_scope(ladder, record)? == Force::Binding;
    let Some(lead) = ladder.lead(record)?.filter(|_| binds) else { return Ok(None) };
    let given = Given {
        question: &question.text,
        options: &[],
        position: lead.own_text(),
        scope: &record.scope(),
    };
    let opposed = opponents(ladder, given)?.into_iter().find(|one| one.source.base().is_some());
    Ok(opposed.map(|found| {
        let theirs = &found.source.citation;
        let reason = format!("{theirs} says \"{}\"", text::abridge(&found.passage.quote, 200));
        AuditFinding::new(Staleness::Contradicted, source, Some(theirs), reason)
    }))
}

fn overtaken(source: &Source, newer: &Challenger) -> AuditFinding {
    let citation = &newer.found.source.citation;
    let quote = text::abridge(&newer.found.passage.quote, 200);
    let reason = match newer.is_surely_newer {
        true => format!("{citation} has come to say \"{quote}\""),
        false => format!("{}; it says \"{quote}\"", newer.reason()),
    };
    let mut finding = AuditFinding::new(Staleness::Overtaken, source, Some(citation), reason);
    finding.certain = newer.challenge.is_certain();
    if replaces(newer) {
        finding.mend = format!("git oracle retire {} -m <reason>", shell_word(&source.citation));
    }
    finding
}

fn opposing_source(ladder: &Ladder, given: Given) -> Result<Option<(Citation, String)>> {
    let inquiry = Inquiry::new(given.question, given.options, &[]);
    let is_outside_the_store =
        |source: &Source| source.artifact().is_some() || source.base().is_some();
    if candidates_for(ladder, &inquiry)?.iter().all(|one| !is_outside_the_store(&one.source)) {
        return Ok(None);
    }
    let opposed =
        opponents(ladder, given)?.into_iter().find(|one| is_outside_the_store(&one.source));
    Ok(opposed.map(|one| (one.source.citation.clone(), one.passage.quote)))
}
