//! Rules that an agent proposes. They stay in this clone, and do nothing until a person keeps one.

use std::fs;
use std::path::PathBuf;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::correct::{Correction, correct};
use super::documents::{check_quotes, is_document, teach_document};
use super::terms::Terms;
use super::written::Written;
use crate::base::git::{LocalFile, Repo};
use crate::base::{Context, Error, Result, clock, files, input, text};
use crate::knowledge::{Knowledge, sources_in_force};
use crate::sources;
use crate::store::records::{CheckRule, Id, RuleKind};
use crate::store::{Citation, Marker};

#[derive(Debug, Clone, Serialize, Deserialize, JsonSchema)]
pub struct ProposedRule {
    pub citation: Citation,
    pub rule: CheckRule,
    /// An example line that breaks the rule; `passes` is one that does not. For `protect`, both are paths.
    pub catches: String,
    pub passes: String,
    pub day: String,
}

impl ProposedRule {
    /// Saves a proposed rule, if it catches `catches`, allows `passes`, and its decision is in force.
    pub fn propose(
        knowledge: &Knowledge,
        citation: &Citation,
        rule: &CheckRule,
        [catches, passes]: [&str; 2],
    ) -> Result<Self> {
        let rule = sources::checked_rule(rule)?;
        for (example, should_break) in [(catches, true), (passes, false)] {
            input::line("example", example)?;
            let breaks = match rule.kind {
                RuleKind::Forbid => sources::compile(&rule.pattern)?.is_match(example),
                RuleKind::Require => !sources::compile(&rule.pattern)?.is_match(example),
                RuleKind::Protect => sources::covers(&rule.pattern, example),
            };
            if breaks != should_break {
                let verb = if should_break { "does not catch" } else { "does not pass" };
                return Err(Error::refused(format!(
                    "the rule {verb} {}",
                    text::markdown::code(example)
                ))
                .hint("fix the pattern or the example; nothing was proposed"));
            }
        }
        let source =
            knowledge.read(|ladder| Ok(sources_in_force(ladder, citation, &[])?.remove(0)))?;
        if source.citation.marker().is_some_and(|marker| marker != Marker::Own) {
            return Err(Error::refused(format!("{citation} is not in this repository's store"))
                .hint("propose the rule in the repository that has the decision"));
        }
        check_quotes(knowledge, citation, std::slice::from_ref(&rule))?;
        let [catches, passes] = [catches, passes].map(text::clean);
        let proposed =
            Self { citation: source.citation, rule, catches, passes, day: clock::today() };
        let attempt = "keep the proposed rule in this clone";
        let bytes = serde_json::to_vec(&proposed).context(attempt)?;
        files::write(&proposed.path(knowledge.stores.repo()), &bytes, files::PLAIN)
            .context(attempt)?;
        Ok(proposed)
    }

    /// All proposed rules in this clone, oldest first.
    pub fn all(repo: &Repo) -> Vec<Self> {
        let files = fs::read_dir(folder(repo)).into_iter().flatten().flatten();
        let load = |file: fs::DirEntry| serde_json::from_slice(&fs::read(file.path()).ok()?).ok();
        let mut all: Vec<Self> = files.filter_map(load).collect();
        all.sort_by(|a, b| (&a.day, &a.citation, &a.rule).cmp(&(&b.day, &b.citation, &b.rule)));
        all
    }

    /// Adds the rule to its decision, in the name of the person who keeps it.
    pub fn keep(&self, knowledge: &Knowledge) -> Result<Written> {
        let reason = Some("kept a proposed rule".to_owned());
        let terms = Terms { rules: vec![self.rule.clone()], reason, ..Terms::default() };
        let written = match is_document(knowledge, &self.citation)? {
            true => teach_document(knowledge, &self.citation, &terms)?,
            false => correct(knowledge, &self.citation, &Correction { position: None, terms })?,
        };
        self.forget(knowledge.stores.repo()).map(|()| written)
    }

    pub fn forget(&self, repo: &Repo) -> Result<()> {
        files::remove(&self.path(repo)).context("drop the proposed rule")
    }

    fn path(&self, repo: &Repo) -> PathBuf {
        folder(repo).join(format!("{}.json", Id::derive([&*self.citation, &self.rule.to_string()])))
    }
}

fn folder(repo: &Repo) -> PathBuf {
    repo.local_file(LocalFile::ProposedRules)
}
