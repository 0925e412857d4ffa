//! `check`: tests a change against the team's decisions.
//!
//! ```text
//! range → change (files, moves) → added lines → patterns, and a reader → findings
//! ```

mod added;
mod change;
mod patterns;
mod reading;
mod report;
mod scopes;
mod trial;

use std::collections::BTreeSet;

use crate::base::git::{NewerSide, Oid};
use crate::base::{Error, Result, text};
use crate::knowledge::{Knowledge, Revisions, Rulebook};
use change::CheckedChange;
pub use change::{ChangeEnds, fork_point};
pub use report::{Breach, Checked};
pub use trial::{RuleTrial, try_rules};

/// Checks a change against the rules only, which is fast enough for a hook.
pub fn check(knowledge: &Knowledge, span: &ChangeEnds) -> Result<Checked> {
    by_rules(knowledge, span, &knowledge.read(Rulebook::of)?)
}

/// Checks a change against the rules, and with the user's model if there is one and `may_read` is set. The
/// result also lists what was not judged.
pub fn check_and_read(knowledge: &Knowledge, span: &ChangeEnds, may_read: bool) -> Result<Checked> {
    let book = knowledge.read(Rulebook::of)?;
    let mut checked = by_rules(knowledge, span, &book)?;
    let model = knowledge.model().map_err(|error| knowledge.stores.warnings.add(error));
    match model.ok().flatten().filter(|_| may_read) {
        _ if checked.files == 0 => {}
        Some(model) => reading::read(knowledge, &model, span, &mut checked)?,
        None if book.without_rule > 0 => {
            let unread = text::count(book.without_rule, "decision");
            checked
                .not_judged
                .push(format!("{unread} with no rule, which only a reader can check"));
        }
        None => {}
    }
    Ok(checked)
}

/// Whether any rule is in force. Without one, a hook need not ask git what has changed.
pub fn has_rules(knowledge: &Knowledge) -> Result<bool> {
    knowledge.read(|ladder| Ok(!Rulebook::of(ladder)?.rules.is_empty()))
}

/// Whether these work tree files may break a rule. This runs no git command, so it does not detect moves.
pub fn may_break_rules(knowledge: &Knowledge, paths: &[String]) -> Result<bool> {
    let book = knowledge.read(Rulebook::of)?;
    let repo = knowledge.stores.repo();
    if book.rules.is_empty() {
        return Ok(false);
    }
    let files = paths.iter().map(|path| repo.uncommitted_change(path)).collect::<Result<_>>()?;
    Ok(!patterns::breaches(&book, &CheckedChange::of(repo, files)?)?.is_empty())
}

fn by_rules(knowledge: &Knowledge, span: &ChangeEnds, book: &Rulebook) -> Result<Checked> {
    let repo = knowledge.stores.repo();
    if span.revised == NewerSide::WorkTree && repo.work_tree().is_none() {
        return Err(Error::usage("this repository has no work tree")
            .hint("name a range, as in `git oracle check main..topic`"));
    }
    let change = CheckedChange::between(repo, span.parents.first().copied(), span.revised)?;
    let mut findings = patterns::breaches(book, &change)?;
    let mut not_judged = book.lapsed.clone();
    not_judged.extend(change.unread());
    // A breach is not new if it came from another merge parent, or existed where the branch started.
    let is_uncommitted = !findings.is_empty() && !matches!(span.revised, NewerSide::Commit(_));
    let first = span.parents.first().filter(|_| is_uncommitted);
    let start = first.map(|first| start_of_branch(knowledge, *first)).transpose()?.flatten();
    let start = start.filter(|start| !span.parents.contains(start));
    for parent in span.parents.iter().skip(1).chain(&start) {
        if findings.is_empty() {
            break;
        }
        let against = CheckedChange::between(repo, Some(*parent), span.revised)?;
        let new: BTreeSet<_> =
            patterns::breaches(book, &against)?.iter().map(Breach::identity).collect();
        findings.retain(|finding| new.contains(&finding.identity()));
    }
    Ok(Checked {
        findings,
        files: change.files.len(),
        rules: book.rules.len(),
        reader: None,
        not_judged,
    })
}

/// Where `tip` diverged from the default branch. Comparing with that commit lets a branch undo its own
/// change, or fix a file that it added.
fn start_of_branch(knowledge: &Knowledge, tip: Oid) -> Result<Option<Oid>> {
    let repo = knowledge.stores.repo();
    match Revisions::find(repo, knowledge.stores.own.remote.as_deref())? {
        Revisions { binding: Some(team), doubt: None, .. } => repo.merge_base(team, tip),
        _ => Ok(None),
    }
}
