//! Tries a rule on the current tree and on recent commits, before the rule is kept.

use std::collections::BTreeSet;

use schemars::JsonSchema;
use serde::Serialize;

use super::change::CheckedChange;
use super::patterns::breaches;
use super::report::Breach;
use super::scopes::Scopes;
use crate::base::Result;
use crate::base::git::{FileContent, NewerSide, Oid};
use crate::base::text::{abridge, count};
use crate::knowledge::{Knowledge, Rulebook};
use crate::sources;
use crate::store::records::{CheckRule, RuleKind};

const COMMITS: usize = 100;
const EXAMPLES: usize = 3;
const EXAMPLE_WIDTH: usize = 140;

#[derive(Debug, Serialize, JsonSchema)]
pub struct RuleTrial {
    pub rule: CheckRule,
    /// How many files in HEAD the rule applies to.
    pub files: usize,
    /// How many lines in HEAD the rule forbids, or how many files lack what it requires. These already exist,
    /// so `check` does not report them.
    pub in_tree: usize,
    pub tree_examples: Vec<String>,
    /// How many recent commits the rule was tried on. `stopped` is how many of them break the rule.
    pub commits: usize,
    pub stopped: usize,
    pub history_examples: Vec<String>,
}

/// Tries `rules` as if they belonged to a decision with this `scope`.
pub fn try_rules(
    knowledge: &Knowledge,
    rules: &[CheckRule],
    scope: &[String],
) -> Result<Vec<RuleTrial>> {
    let rules: Vec<CheckRule> = rules.iter().map(sources::checked_rule).collect::<Result<_>>()?;
    let book = knowledge.read(Rulebook::of)?.with_only(&rules, scope);
    let repo = knowledge.stores.repo();
    let mut trials: Vec<RuleTrial> = rules.into_iter().map(RuleTrial::new).collect();
    let Some(head) = repo.read_ref("HEAD")? else { return Ok(trials) };

    let mut files = repo.code_changes(None, NewerSide::Commit(head))?;
    // A partial clone lacks the files that were never checked out.
    files.retain(|file| !matches!(file.new, Some(FileContent::Blob(id)) if !repo.has_object(id)));
    let tree = CheckedChange::of(repo, files)?;
    let found = breaches(&book, &tree)?;
    for trial in &mut trials {
        let rule = &trial.rule;
        let scopes = Scopes::default();
        let applies = |path: &str| {
            scopes.includes(scope, path)
                && scopes.includes(&rule.paths, path)
                && (rule.kind != RuleKind::Protect || scopes.covers(&rule.pattern, path))
        };
        let files = tree.files.iter().filter(|file| applies(&file.path)).count();
        drop(scopes);
        let own: Vec<&Breach> = found.iter().filter(|one| trial.found(one)).collect();
        let mut seen = BTreeSet::new();
        let spread = own.iter().filter(|one| seen.insert(&one.path)).take(EXAMPLES);
        trial.tree_examples = spread.map(|one| example(None, one)).collect();
        (trial.files, trial.in_tree) = (files, own.len());
    }

    let mut commit = repo.commit(head)?;
    for _ in 0..COMMITS {
        // The history of a shallow or a partial clone ends early.
        let Some(Ok(parent)) = commit.parents.first().map(|parent| repo.commit(*parent)) else {
            break;
        };
        let change = CheckedChange::between(repo, Some(parent.id), NewerSide::Commit(commit.id));
        let Ok(found) = change.and_then(|change| breaches(&book, &change)) else { break };
        for trial in &mut trials {
            trial.commits += 1;
            let first = found.iter().find(|one| trial.found(one));
            trial.stopped += usize::from(first.is_some());
            let shown = first.filter(|_| trial.history_examples.len() < EXAMPLES);
            trial.history_examples.extend(shown.map(|one| example(Some(commit.id), one)));
        }
        commit = parent;
    }
    Ok(trials)
}

fn example(commit: Option<Oid>, Breach { path, line, text, .. }: &Breach) -> String {
    let commit = commit.map(|id| id.short() + " ").unwrap_or_default();
    let text = text.as_ref().map(|text| format!(":{line}: {text}")).unwrap_or_default();
    abridge(&format!("{commit}{path}{text}"), path.len() + EXAMPLE_WIDTH)
}

impl RuleTrial {
    fn new(rule: CheckRule) -> Self {
        let (tree_examples, history_examples) = Default::default();
        Self { rule, files: 0, in_tree: 0, tree_examples, commits: 0, stopped: 0, history_examples }
    }

    fn found(&self, breach: &Breach) -> bool {
        breach.rule.as_ref() == Some(&self.rule)
    }

    pub fn lines(&self) -> Vec<String> {
        let files = count(self.files, "file");
        let today = match self.rule.kind {
            _ if self.files == 0 => "it applies to no file; a glob starts at the root".to_owned(),
            RuleKind::Forbid => format!(
                "it matches {} in the {files} that it applies to",
                count(self.in_tree, "line")
            ),
            RuleKind::Require => {
                format!("it is missing from {} of the {files} that it applies to", self.in_tree)
            }
            RuleKind::Protect => format!("it protects {files}"),
        };
        let remark = if self.in_tree > 0 { ". What exists is never a finding" } else { "" };
        let set_in = |example: &String| format!("    {example}");
        let mut lines = vec![self.rule.to_string(), format!("  Today {today}{remark}.")];
        lines.extend(self.tree_examples.iter().map(set_in));
        lines.push(format!(
            "  It would have stopped {} of the last {}.",
            self.stopped,
            count(self.commits, "commit")
        ));
        lines.extend(self.history_examples.iter().map(set_in));
        lines
    }
}
