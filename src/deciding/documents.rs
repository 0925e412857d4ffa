//! Scoping or confirming a committed document, or giving it a rule, without editing it.
//!
//! Each such change is a version of the store's page about that document, so it is synced, reviewed and
//! retired like any decision.

use super::correct::{inherited, notes_about, supersede};
use super::staging::put_first_version;
use super::terms::{Terms, checked_terms};
use super::written::Written;
use crate::base::{Error, Result, Warning, text};
use crate::knowledge::{
    Force, Knowledge, Source, cited_sources, force_in_its_scope, passage_saying,
};
use crate::store::records::{Authority, CheckRule, Statement};
use crate::store::{Citation, Cited};

/// The glob that widens a document's scope to the whole repository.
const EVERYWHERE: &str = "**";

/// Whether `name` cites a document. The store is checked too, since a decision's name may contain a dot.
pub fn is_document(knowledge: &Knowledge, name: &Citation) -> Result<bool> {
    Ok(matches!(name.target(), Cited::Document(_))
        && knowledge.stores.read(|snapshot| Ok(snapshot.named(name)?.is_empty()))?)
}

/// Applies `terms` to a document. Binding authority confirms the document, and unset terms stay unchanged.
pub fn teach_document(knowledge: &Knowledge, name: &Citation, terms: &Terms) -> Result<Written> {
    let terms = checked_terms(knowledge, terms)?;
    if terms.until.is_some()
        || terms.topic.is_some()
        || terms.source.is_some()
        || !terms.overrules.is_empty()
    {
        return Err(only_terms(name));
    }
    let (source, _) = live_document(knowledge, name)?;
    check_quotes(knowledge, name, &terms.rules)?;
    let status = source.artifact().map(|artifact| artifact.status.as_confirmed());
    let committed = knowledge.stores.write(|transaction| {
        let page = notes_about(transaction, &Citation::document(source.path()))?;
        let is_retired = page.heads().iter().all(|(_, head)| head.statement.position.is_none());
        let mut statement = if is_retired { Statement::default() } else { inherited(&page) };
        terms.check_dropped(&statement)?;
        terms.apply(&mut statement);
        if terms.applies_to.as_ref().is_some_and(Vec::is_empty) {
            statement.applies_to.insert(EVERYWHERE.to_owned());
        }
        if let Some(authority) = terms.authority {
            statement.confirms = status.clone().filter(|_| authority == Authority::Binding);
        }
        let position = described(&statement);
        let reason = terms.reason.as_deref().unwrap_or(&position);
        statement.position = Some(position.clone());
        let written = match transaction.snapshot.get(&page.id)? {
            Some(entry) => supersede(transaction, "teach", entry, statement, reason)?,
            None => put_first_version(transaction, page, statement, Some(reason))?,
        };
        transaction.describe("teach", &source.citation, reason);
        Ok(written)
    });
    let written = Written::from(committed?);
    terms.warn_of_twin_rules(knowledge, &written);
    let (source, force) = live_document(knowledge, name)?;
    let is_confirmed = terms.authority == Some(Authority::Binding) && !written.awaits_review;
    if let Some(why) = force.reason().filter(|_| is_confirmed) {
        let warning = Warning::new(format!("{} still does not bind: {why}", source.citation));
        knowledge.stores.warnings.add(warning);
    }
    if let Some(why) =
        force.reason().filter(|_| !terms.rules.is_empty() && terms.authority.is_none())
    {
        let citation = text::shell_word(&source.citation);
        let warning = Warning::new(format!("its rules only warn, since {why}"));
        knowledge.stores.warnings.add(warning.hint(format!(
            "to make them fail a check, run `git oracle teach {citation} --confirm`"
        )));
    }
    Ok(Written { citation: source.citation, authority: force.authority(), ..written })
}

/// Checks that each rule's quote is in the document. A decision log requires a quote, to identify the entry.
pub(super) fn check_quotes(
    knowledge: &Knowledge,
    name: &Citation,
    rules: &[CheckRule],
) -> Result<()> {
    knowledge.read(|ladder| {
        let sources = cited_sources(ladder, name, &[])?;
        let is_log = sources.iter().filter_map(Source::artifact).any(|one| one.entry.is_some());
        for rule in rules {
            let says = |source| {
                Ok(passage_saying(ladder, source, rule.quote.as_deref().unwrap_or_default())?
                    .is_some())
            };
            let problem = match rule.quote {
                None if is_log => "has several decisions, so a rule must quote one",
                Some(_)
                    if !sources.iter().map(says).collect::<Result<Vec<_>>>()?.contains(&true) =>
                {
                    "does not have the quoted words"
                }
                _ => continue,
            };
            return Err(Error::refused(format!("{name} {problem}"))
                .hint("give --rule-quote a part of one paragraph that states the rule; a question, an example or a comment does not"));
        }
        Ok(())
    })
}

fn in_a_base(citation: &Citation) -> Error {
    Error::refused(format!("{citation} is in a base, and only that repository can change it")).hint(
        format!(
            "for an exception here, run `git oracle record <question> <position> --overrules {}`",
            text::shell_word(citation)
        ),
    )
}

/// The error for any `teach` request that a document does not support.
pub fn only_terms(name: &Citation) -> Error {
    let name = text::shell_word(name);
    Error::usage(format!(
        "{name} is a document, which `teach` can only scope or confirm, or give a rule"
    ))
    .hint("edit it and commit that")
    .hint(format!("or run `git oracle record <question> <position> --overrules {name}`"))
}

/// The document and its force within its own scope. For a decision log, the first entry that is not void.
fn live_document(knowledge: &Knowledge, name: &Citation) -> Result<(Source, Force)> {
    knowledge.read(|ladder| {
        let sources = cited_sources(ladder, name, &[])?;
        if let Some(theirs) = sources.first().filter(|source| source.base().is_some()) {
            return Err(in_a_base(&theirs.citation));
        }
        if let Some(other) = sources.iter().find(|other| other.path() != sources[0].path()) {
            return Err(Error::refused(format!("{name} names more than one file")).hint(format!(
                "name each by its path, such as {}",
                Citation::document(other.path())
            )));
        }
        let mut reason = "it states no position".to_owned();
        for source in sources {
            match force_in_its_scope(ladder, &source)? {
                Force::Void(why) => reason = why,
                force => return Ok((source, force)),
            }
        }
        Err(Error::refused(format!("{name} is not in force: {reason}"))
            .hint("change the document itself, or decide anew with `git oracle record`"))
    })
}

/// Describes the terms in a sentence, for people who read or review the page. Rules are left out, so that
/// rules added by two people do not conflict.
fn described(statement: &Statement) -> String {
    let globs = Vec::from_iter(statement.applies_to.iter().map(|glob| format!("`{glob}`")));
    let parts = [
        statement.confirms.as_ref().map(|_| "is confirmed".to_owned()),
        (statement.authority == Authority::Advisory).then(|| "is advisory".to_owned()),
        (!globs.is_empty()).then(|| format!("applies to {}", globs.join(", "))),
    ];
    let said = Vec::from_iter(parts.into_iter().flatten()).join(" and ");
    format!("The document {}.", if said.is_empty() { "stands as it is written" } else { &said })
}
