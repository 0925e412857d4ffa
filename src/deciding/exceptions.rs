//! Exceptions to rules. An exception is asked as a question, and granted as a narrower decision that
//! overrules the rule's decision.

use std::collections::{BTreeMap, BTreeSet};

use crate::asking::{Query, deliver, queue_anyway};
use crate::base::text::markdown::code;
use crate::base::{Error, Result, limits, text};
use crate::knowledge::{Knowledge, Verdict};
use crate::store::Citation;
use crate::store::records::{
    CheckRule, Decision, DecisionStanding, Exception, RuleKind, Statement,
};

/// The most files in one exception, so that a person can read them all in the question.
const FILES: usize = 12;
const EXAMPLE_WIDTH: usize = 160;

/// A rule that a file breaks.
pub struct BrokenRule<'b> {
    pub citation: &'b Citation,
    pub quote: &'b str,
    pub rule: &'b CheckRule,
    pub path: &'b str,
    /// The added line, with any credential masked.
    pub text: Option<&'b str>,
}

/// Queues one question for each decision whose rules are broken, addressed to the files' owners.
pub fn ask_exceptions(
    knowledge: &Knowledge,
    broken: &[BrokenRule],
    why: &str,
) -> Result<Vec<Verdict>> {
    if why.trim().is_empty() {
        return Err(Error::usage("an exception needs a reason")
            .hint("say why the rule should not hold here"));
    }
    let mut by_decision: BTreeMap<&Citation, Vec<&BrokenRule>> = BTreeMap::new();
    broken.iter().for_each(|one| by_decision.entry(one.citation).or_default().push(one));
    let queries = by_decision.into_values().map(|own| query(knowledge, &own, why));
    let ask = |query: Query| {
        let mut verdict = Verdict {
            question: Some(query.question.clone()),
            options: query.options.clone(),
            ..Verdict::default()
        };
        match refusal(knowledge, &query)? {
            Some(refusal) => verdict.add_notice(refusal),
            None => verdict.queued = Some(queue_anyway(&knowledge.stores, &query)?),
        }
        deliver(&knowledge.stores, &mut verdict);
        Ok(verdict)
    };
    queries.collect::<Result<Vec<_>>>()?.into_iter().map(ask).collect()
}

fn query(knowledge: &Knowledge, broken: &[&BrokenRule], why: &str) -> Result<Query> {
    let paths: BTreeSet<&str> = broken.iter().map(|one| one.path).collect();
    let citation = knowledge.stores.lasting(broken[0].citation);
    if paths.len() > FILES {
        return Err(Error::refused(format!("{} files break {citation}, and one exception takes at most {FILES}", paths.len()))
            .hint(format!("a person can decide it for a folder: `git oracle record <question> <position> --applies-to <glob> --overrules {}`", text::shell_word(&citation))));
    }
    let deed = |one: &&BrokenRule| match one.rule.kind {
        RuleKind::Forbid => format!("add lines that match {}", code(&one.rule.pattern)),
        RuleKind::Require => format!("lack {}", code(&one.rule.pattern)),
        RuleKind::Protect => format!("change though {} is protected", code(&one.rule.pattern)),
    };
    let deeds = Vec::from_iter(broken.iter().map(deed).collect::<BTreeSet<_>>()).join(" and ");
    let files = Vec::from_iter(paths.iter().map(|path| code(path))).join(", ");
    let root = knowledge.stores.repo().work_tree();
    let from_root = |path: &&str| {
        root.map_or(path.to_string(), |root| root.join(path).to_string_lossy().into())
    };
    let example = broken.iter().find_map(|one| one.text);
    let example = example
        .map(|line| format!(" The change adds {}.", code(&text::abridge(line, EXAMPLE_WIDTH))));
    let example = example.unwrap_or_default();
    // Omit a base's quote: the question is published, and the base may be more private than this repository.
    let quote =
        format!(" The decision says: \"{}\"", text::abridge(broken[0].quote, limits::LINE_BYTES));
    let quote = if citation.in_base().is_some() { "" } else { &quote };
    let context = format!("{}.{example}{quote}", why.trim().trim_end_matches('.'));
    Ok(Query {
        question: format!("May {files} {deeds}, as an exception to {citation}?"),
        options: vec![Exception::GRANTED.to_owned(), Exception::REFUSED.to_owned()],
        paths: paths.iter().map(from_root).collect(),
        context: Some(context),
        slug: paths
            .first()
            .map(|path| format!("exception {}", path.rsplit('/').next().unwrap_or(path))),
        exception: Some(Exception {
            scope: paths.iter().map(|path| format!("/{}", globset::escape(path))).collect(),
            citation,
        }),
        ..Query::default()
    })
}

/// A person's earlier answer to this exact question. It must be a refusal, since the rule is still broken.
fn refusal(knowledge: &Knowledge, query: &Query) -> Result<Option<String>> {
    knowledge.stores.read(|snapshot| {
        for entry in snapshot.by_wording(&query.question)? {
            if let DecisionStanding::InForce(_, version) = entry.decision.standing()
                && version.ended().is_none()
            {
                let answer = version.statement.in_full().unwrap_or_default();
                let citation = snapshot.citation(&entry.decision)?;
                return Ok(Some(format!(
                    "{citation} has answered this already: {}",
                    text::abridge(&answer, 200)
                )));
            }
        }
        Ok(None)
    })
}

/// Limits the answer to an exception request to the requested files, unless it has its own scope. Only the
/// option "Yes" grants the exception, since the program cannot tell what other words allow.
pub(super) fn settle(decision: &Decision, statement: &mut Statement) {
    let Some(Exception { citation, scope }) = Exception::asked_in(decision) else { return };
    if statement.applies_to.is_empty() {
        statement.applies_to.extend(scope);
    }
    let is = |option| statement.position.as_deref().map(text::fold) == Some(text::fold(option));
    if is(Exception::GRANTED) {
        statement.overrules.insert(citation);
    } else if is(Exception::REFUSED) {
        statement.overrules.remove(&citation);
    }
}
