//! The `check` command: checks a change against the decisions, or tries a rule on past commits.

use clap::{Args, ValueEnum};

use super::console::{Console, Exit};
use super::flags::RuleFlags;
use super::verdict_text;
use crate::base::text::shell_word;
use crate::base::{Error, Result};
use crate::deciding::{self, BrokenRule, ProposedRule};
use crate::knowledge::{Knowledge, sources_in_force};
use crate::store::Citation;
use crate::store::records::CheckRule;
use crate::upkeep::{self, ChangeEnds, Checked, RuleTrial};

#[derive(Args)]
#[command(
    after_help = "With --forbid, --require or --protect it checks no change, and shows how that rule would have done."
)]
pub struct CheckArgs {
    /// The commits to check, such as `main..HEAD` or `<commit>^!` [default: the work tree against HEAD]
    #[arg(conflicts_with = "rule")]
    range: Option<String>,
    /// Check the staged changes
    #[arg(long, conflicts_with_all = ["range", "rule"])]
    staged: bool,
    /// How to print the findings
    #[arg(long, value_enum, default_value = "text", conflicts_with = "rule")]
    format: ReportFormat,
    /// Check only the rules, without calling the reader model
    #[arg(long)]
    rules_only: bool,
    /// For each file with an error, queue a question that asks for an exception, with this reason
    #[arg(long, value_name = "WHY", conflicts_with_all = ["rule", "format"])]
    ask_exception: Option<String>,
    #[command(flatten)]
    rules: RuleFlags,
    /// Propose the rule for this decision; a person keeps or drops the rule in `inbox`
    #[arg(long, value_name = "CITATION", requires_all = ["rule", "catches", "passes"])]
    propose_for: Option<Citation>,
    /// An example line that breaks the proposed rule
    #[arg(long, value_name = "LINE", requires = "propose_for", allow_hyphen_values = true)]
    catches: Option<String>,
    /// An example line that the proposed rule allows
    #[arg(long, value_name = "LINE", requires = "propose_for", allow_hyphen_values = true)]
    passes: Option<String>,
    /// The document's words that the proposed rule enforces
    #[arg(long, value_name = "TEXT", requires = "propose_for", allow_hyphen_values = true)]
    rule_quote: Option<String>,
}

#[derive(Clone, Copy, PartialEq, ValueEnum)]
enum ReportFormat {
    Text,
    /// SARIF 2.1.0, for code scanning
    Sarif,
}

impl CheckArgs {
    pub fn run(&self, console: &Console) -> Result<Exit> {
        let mut knowledge = console.knowledge()?;
        let rules = self.rules.rules(self.rule_quote.as_deref());
        if !rules.is_empty() {
            return self.try_rules(console, &knowledge, &rules);
        }
        let repo = knowledge.stores.repo();
        let span = match &self.range {
            Some(range) => ChangeEnds::of_range(repo, range)?,
            None if self.staged => ChangeEnds::staged(repo)?,
            None => ChangeEnds::work_tree(repo)?,
        };
        knowledge.merged_into = span.base;
        if let Some(why) = &self.ask_exception {
            return ask_exception(console, &knowledge, &upkeep::check(&knowledge, &span)?, why);
        }
        let checked = upkeep::check_and_read(&knowledge, &span, !self.rules_only)?;
        let change =
            self.range.as_deref().map(shell_word).or(self.staged.then(|| "--staged".into()));
        match self.format {
            ReportFormat::Sarif => console.json_line(&checked.sarif())?,
            ReportFormat::Text => {
                console.emit(&checked, |checked| lines(checked, change.as_deref()))?
            }
        };
        Ok(if checked.failures() > 0 { Exit::No } else { Exit::Yes })
    }

    fn try_rules(
        &self,
        console: &Console,
        knowledge: &Knowledge,
        rules: &[CheckRule],
    ) -> Result<Exit> {
        let mut scope = Vec::new();
        if let (Some(citation), Some(catches), Some(passes)) =
            (&self.propose_for, &self.catches, &self.passes)
        {
            let [rule] = rules else {
                return Err(Error::usage("only one rule can be proposed at a time")
                    .hint("propose each rule in a separate command"));
            };
            let proposed = ProposedRule::propose(knowledge, citation, rule, [catches, passes])?;
            console.note(&format!(
                "Proposed for {}. It does nothing until a person keeps it in `git oracle inbox`.",
                proposed.citation
            ));
            scope = scope_of(knowledge, citation);
        }
        let trials = upkeep::try_rules(knowledge, rules, &scope)?;
        console.emit(&trials[..], |all| all.iter().flat_map(RuleTrial::lines).collect())
    }
}

/// The globs that a decision is limited to. Empty if there is no such decision.
pub fn scope_of(knowledge: &Knowledge, citation: &Citation) -> Vec<String> {
    let sources = knowledge.read(|ladder| sources_in_force(ladder, citation, &[]));
    sources.unwrap_or_default().first().map(|source| source.scope()).unwrap_or_default()
}

/// `change` is the argument that names the change in the suggested command: a range or `--staged`.
pub fn lines(checked: &Checked, change: Option<&str>) -> Vec<String> {
    let mut lines: Vec<String> =
        checked.findings.iter().flat_map(|finding| finding.lines()).collect();
    lines.extend((!lines.is_empty()).then(String::new));
    lines.push(Vec::from_iter([checked.summary()].into_iter().chain(checked.unjudged())).join(" "));
    if checked.failures() > 0 {
        let command = Vec::from_iter(["git oracle check"].into_iter().chain(change)).join(" ");
        lines.push(format!(
            "Fix each error, or ask its owners for an exception: {command} --ask-exception <why>"
        ));
    }
    lines
}

fn ask_exception(
    console: &Console,
    knowledge: &Knowledge,
    checked: &Checked,
    why: &str,
) -> Result<Exit> {
    let errors = checked.findings.iter().filter(|finding| finding.fails);
    let broken: Vec<BrokenRule> = errors
        .filter_map(|one| {
            Some(BrokenRule {
                citation: &one.citation,
                quote: &one.quote,
                rule: one.rule.as_ref()?,
                path: &one.path,
                text: one.text.as_deref(),
            })
        })
        .collect();
    if broken.is_empty() {
        return Err(Error::refused("this change breaks no binding rule, so it needs no exception")
            .hint("name the change as you did for the check, with --staged or its range"));
    }
    let verdicts = deciding::ask_exceptions(knowledge, &broken, why)?;
    console.emit(&verdicts[..], |all| {
        // Drop the first line, which is the verdict word, so that the output starts with the question.
        let lines = all.iter().map(|verdict| verdict_text::render(verdict).split_off(1));
        lines.collect::<Vec<_>>().join(&String::new())
    })
}
