//! The flags that several commands share.

use clap::builder::{PossibleValue, PossibleValuesParser, TypedValueParser};
use clap::{ArgGroup, Args, ValueEnum};

use crate::agents::clients::{self, CLIENTS, Client};
use crate::deciding::Terms;
use crate::store::Citation;
use crate::store::records::{Authority, CheckRule, RuleKind};

// What every write takes.
#[derive(Args)]
pub struct WriteFlags {
    /// Why, for the commit's subject
    #[arg(short = 'm', long, value_name = "REASON", allow_hyphen_values = true)]
    pub reason: Option<String>,
    /// Sync before and after
    #[arg(long)]
    pub sync: bool,
}

// What every write of a decision takes.
#[derive(Args)]
pub struct DecisionFlags {
    /// Make it a recommended default, which does not bind
    #[arg(long)]
    pub advisory: bool,
    /// Limit it to paths that match (repeatable)
    #[arg(long, value_name = "GLOB")]
    pub applies_to: Vec<String>,
    /// A word to list it under, such as `logging`
    #[arg(long)]
    pub topic: Option<String>,
    /// Where it was decided: a URL or a commit
    #[arg(long, value_name = "URL|COMMIT")]
    pub source: Option<String>,
    /// The last day on which it binds, or `never`
    #[arg(long, value_name = "DATE")]
    pub until: Option<String>,
    /// Let it prevail over another source (repeatable)
    #[arg(long, value_name = "CITATION")]
    pub overrules: Vec<Citation>,
    /// Take the words as they stand, even "2", "not sure" or "until 2027-03-31"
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

// The rules that `check` holds a change to.
#[derive(Args)]
#[command(group(ArgGroup::new("rule").multiple(true)))]
pub struct RuleFlags {
    /// A pattern that no added line may match (repeatable)
    #[arg(long, value_name = "REGEX", group = "rule", allow_hyphen_values = true)]
    forbid: Vec<String>,
    /// A pattern that each new file must have (repeatable)
    #[arg(long, value_name = "REGEX", group = "rule", allow_hyphen_values = true)]
    require: Vec<String>,
    /// Existing files that must not be changed, moved or deleted (repeatable)
    #[arg(long, value_name = "GLOB", group = "rule")]
    protect: Vec<String>,
    /// Limit these rules to some of the decision's paths; `!glob` leaves paths out (repeatable)
    #[arg(long, value_name = "GLOB", requires = "rule")]
    rule_paths: Vec<String>,
}

impl RuleFlags {
    /// `quote` is the words of a document that they enforce.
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

/// One of a command's own targets, or an agent's client.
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
