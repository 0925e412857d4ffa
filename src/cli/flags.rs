//! The flags that several commands share.

use clap::builder::{PossibleValue, PossibleValuesParser, TypedValueParser};
use clap::{ArgGroup, Args, ValueEnum};

use crate::agents::clients::{self, CLIENTS, Client};
use crate::deciding::Terms;
use crate::store::Citation;
use crate::store::records::{Authority, CheckRule, RuleKind};

// The flags of every command that writes to the store.
#[derive(Args)]
pub struct WriteFlags {
    /// The reason, which goes in the commit's subject
    #[arg(short = 'm', long, value_name = "REASON", allow_hyphen_values = true)]
    pub reason: Option<String>,
    /// Sync with the remote before and after
    #[arg(long)]
    pub sync: bool,
}

// The flags of every command that writes a decision.
#[derive(Args)]
pub struct DecisionFlags {
    /// Make the decision a recommended default, which is not binding
    #[arg(long)]
    pub advisory: bool,
    /// Limit the decision to paths that match this glob (repeatable)
    #[arg(long, value_name = "GLOB")]
    pub applies_to: Vec<String>,
    /// A word to list the decision under, such as `logging`
    #[arg(long)]
    pub topic: Option<String>,
    /// Where the decision was made: a URL or a commit
    #[arg(long, value_name = "URL|COMMIT")]
    pub source: Option<String>,
    /// The last day on which the decision is binding, or `never`
    #[arg(long, value_name = "DATE")]
    pub until: Option<String>,
    /// Make the decision take precedence over this source (repeatable)
    #[arg(long, value_name = "CITATION")]
    pub overrules: Vec<Citation>,
    /// Record the text exactly as typed, even "2", "not sure" or "until 2027-03-31"
    #[arg(long)]
    pub literal: bool,
    #[command(flatten)]
    pub rules: RuleFlags,
    #[command(flatten)]
    pub write: WriteFlags,
}

impl DecisionFlags {
    pub fn terms(&self) -> Terms {
        Terms {
            why: None,
            rules: self.rules.rules(None),
            dropped_rules: Vec::new(),
            authority: self.advisory.then_some(Authority::Advisory),
            applies_to: Some(self.applies_to.clone()).filter(|globs| !globs.is_empty()),
            overrules: self.overrules.clone(),
            is_literal: self.literal,
            topic: self.topic.clone(),
            source: self.source.clone(),
            until: self.until.clone(),
            reason: self.write.reason.clone(),
        }
    }
}

// The flags that define the rules that `check` enforces.
#[derive(Args)]
#[command(group(ArgGroup::new("rule").multiple(true)))]
pub struct RuleFlags {
    /// A pattern that no added line may match (repeatable)
    #[arg(long, value_name = "REGEX", group = "rule", allow_hyphen_values = true)]
    forbid: Vec<String>,
    /// A pattern that each new file must contain (repeatable)
    #[arg(long, value_name = "REGEX", group = "rule", allow_hyphen_values = true)]
    require: Vec<String>,
    /// Existing files that must not be changed, moved or deleted (repeatable)
    #[arg(long, value_name = "GLOB", group = "rule")]
    protect: Vec<String>,
    /// Limit these rules to some of the decision's paths; `!glob` excludes paths (repeatable)
    #[arg(long, value_name = "GLOB", requires = "rule")]
    rule_paths: Vec<String>,
}

impl RuleFlags {
    /// `quote` is the text of the document that the rules enforce.
    pub fn rules(&self, quote: Option<&str>) -> Vec<CheckRule> {
        let patterns = RuleKind::ALL.into_iter().zip([&self.forbid, &self.require, &self.protect]);
        let each = patterns
            .flat_map(|(kind, all)| all.iter().map(move |pattern| CheckRule::new(kind, pattern)));
        each.map(|rule| CheckRule {
            paths: self.rule_paths.clone(),
            quote: quote.map(Into::into),
            ..rule
        })
        .collect()
    }
}

/// An argument that names either one of the command's own targets (such as `git`) or a coding agent's client.
#[derive(Clone, Copy, PartialEq)]
pub enum OrClient<T> {
    Own(T),
    Client(&'static Client),
}

impl<T: ValueEnum + Send + Sync + 'static> OrClient<T> {
    pub fn parser() -> impl TypedValueParser<Value = Self> {
        let own = T::value_variants().iter().filter_map(T::to_possible_value);
        let clients = CLIENTS.map(|client| PossibleValue::new(client.name).help(client.title));
        PossibleValuesParser::new(own.chain(clients)).try_map(|name| match clients::named(&name) {
            Some(client) => Ok(Self::Client(client)),
            None => T::from_str(&name, true).map(Self::Own),
        })
    }
}
