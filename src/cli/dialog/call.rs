//! Asks a person to approve or deny a waiting tool call. Enter alone never approves the call.

use super::inbox::{Dialog, InboxStep};
use crate::base::Result;
use crate::cli::gate::{call_lines, ruled_lines};
use crate::deciding::Waiting;
use crate::gate::policy::RulingVerdict;
use crate::gate::{self, PersonsRuling, ToolCall};

impl Dialog<'_> {
    pub(super) fn put_call(&self, waiting: &Waiting, call: &ToolCall) -> Result<InboxStep> {
        let prompt = self.prompt;
        prompt.verbatim(&call_lines(call))?;
        prompt.hang("Why it asks: ", waiting.reason.as_deref().unwrap_or_default())?;
        prompt.aside("y approve once · n deny · always · never · s skip · q quit")?;
        let (verdict, always) = loop {
            match &*prompt.line("Ruling")?.to_lowercase() {
                "y" | "yes" => break (RulingVerdict::Approve, false),
                "always" => break (RulingVerdict::Approve, true),
                "n" | "no" => break (RulingVerdict::Deny, false),
                "never" => break (RulingVerdict::Deny, true),
                "s" => return Ok(InboxStep::Next(None)),
                "q" => return Ok(InboxStep::Quit),
                _ => {}
            }
        };
        let guidance = (verdict == RulingVerdict::Deny)
            .then(|| prompt.line("What should it do instead?"))
            .transpose()?;
        let ruling = PersonsRuling {
            commands: self.console.commands,
            verdict,
            guidance: guidance.filter(|line| !line.is_empty()),
            reason: None,
            patterns: Vec::new(),
            always,
        };
        prompt.verbatim(&ruled_lines(&gate::rule_as_person(
            &self.knowledge.stores,
            &waiting.name,
            &ruling,
        )?))?;
        Ok(InboxStep::Next(None))
    }
}
