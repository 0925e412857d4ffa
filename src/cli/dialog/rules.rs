//! Shows a person which past commits a rule would have stopped, before the rule is saved.

use super::inbox::Dialog;
use super::prompt::Prompt;
use crate::base::{Error, Kind, Result};
use crate::cli::check::scope_of;
use crate::cli::console::Console;
use crate::cli::written;
use crate::deciding::{ProposedRule, Terms};
use crate::knowledge::{Knowledge, deciding_text};
use crate::upkeep::{self, RuleTrial};

/// Tries the rules in `terms` on recent commits before they are written. At a terminal, the person must
/// confirm a rule that would have stopped a commit. `decision` names the decision being corrected, if any.
pub fn try_before_keeping(
    console: &Console,
    knowledge: &Knowledge,
    terms: &Terms,
    decision: Option<&str>,
) -> Result<()> {
    if terms.rules.is_empty() {
        return Ok(());
    }
    let inherited = || decision.map(|name| scope_of(knowledge, &name.into())).unwrap_or_default();
    let trials = upkeep::try_rules(
        knowledge,
        &terms.rules,
        &terms.applies_to.clone().unwrap_or_else(inherited),
    )?;
    trials.iter().flat_map(RuleTrial::lines).for_each(|line| console.note(&line));
    if let Ok(prompt) = Prompt::open("")
        && trials.iter().any(|trial| trial.stopped > 0)
    {
        prompt.aside("Keep it? y yes · n no")?;
        if prompt.choose("yn")? == 'n' {
            return Err(Error::refused("nothing was written")
                .hint("try another pattern with `git oracle check --forbid <regex>`"));
        }
    }
    Ok(())
}

impl Dialog<'_> {
    /// Offers each proposed rule; Enter alone keeps nothing. Returns whether the person wants to continue.
    pub(super) fn offer_rules(&self) -> Result<bool> {
        let all = ProposedRule::all(self.knowledge.stores.repo());
        for (number, proposed) in (1..).zip(&all) {
            self.prompt.say("")?;
            self.prompt.aside(&format!(
                "[{number}/{}] a rule that was proposed on {}",
                all.len(),
                proposed.day
            ))?;
            match self.offer_rule(proposed) {
                Err(error) if matches!(error.kind, Kind::Refused | Kind::Usage) => {
                    self.console.error(&error)
                }
                Ok(true) => {}
                ended => return ended,
            }
        }
        Ok(true)
    }

    fn offer_rule(&self, proposed: &ProposedRule) -> Result<bool> {
        let Self { prompt, knowledge, .. } = self;
        let ProposedRule { citation, rule, catches, passes, .. } = proposed;
        prompt.title(&format!("Should `check` enforce this rule for {citation}?"))?;
        match knowledge.read(|ladder| deciding_text(ladder, citation, rule)) {
            Ok(words) => prompt.hang("Decision: ", &words)?,
            Err(error) => self.console.report("warning", error),
        }
        let trials = upkeep::try_rules(
            knowledge,
            std::slice::from_ref(rule),
            &scope_of(knowledge, citation),
        )?;
        prompt.verbatim(&trials.iter().flat_map(RuleTrial::lines).collect::<Vec<_>>())?;
        prompt.verbatim(&[format!("  Catches: {catches}"), format!("  Passes: {passes}")])?;
        prompt.aside("y keep for the team · n drop · Enter later · q quit")?;
        match prompt.choose("yn\nq")? {
            'y' => {
                prompt.verbatim(&written::lines("Added a rule to", &proposed.keep(knowledge)?))?
            }
            'n' => proposed.forget(knowledge.stores.repo())?,
            key => return Ok(key != 'q'),
        }
        Ok(true)
    }
}
