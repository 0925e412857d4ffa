//! `gate.toml`: the envelopes and the standing rulings. Pure parsing and editing.

mod pattern;
mod presets;
mod rule;

use std::collections::BTreeMap;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use toml_edit::{ArrayOfTables, DocumentMut, Item, Table, TableLike, value};

pub use pattern::CommandPattern;
pub use presets::for_languages;
pub use rule::{Family, Rule};

pub const PATH: &str = "gate.toml";
/// The default policy, used when the store has no gate.toml.
pub const STARTER: &str = include_str!("starter.toml");
const USUAL_ANSWERS: u32 = 20;

/// How a tool call is treated, from the most permissive tier to the least.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord, Serialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
pub enum CallTier {
    Allow,
    #[default]
    Ask,
    Deny,
}

#[derive(Debug, Clone, Default, Serialize, JsonSchema)]
pub struct Policy {
    pub envelopes: BTreeMap<String, Envelope>,
    pub rulings: Vec<StandingRuling>,
}

#[derive(Debug, Clone, Default, Serialize, JsonSchema)]
pub struct Envelope {
    /// The tier of a call that no rule matches.
    pub default: CallTier,
    pub presets: Vec<&'static str>,
    pub allow: Vec<Rule>,
    pub ask: Vec<Rule>,
    pub deny: Vec<Rule>,
    pub oracle_answers: u32,
    pub oracle_rulings: u32,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "UPPERCASE")]
pub enum RulingVerdict {
    Approve,
    Deny,
    Wait,
}

/// A person's ruling that applies to every call that matches a rule.
#[derive(Debug, Clone, PartialEq, Serialize, JsonSchema)]
pub struct StandingRuling {
    pub verdict: RulingVerdict,
    pub rule: Rule,
    /// When the ruling was made, and by whom.
    pub decided: Option<String>,
    pub guidance: Option<String>,
}

impl RulingVerdict {
    pub fn as_str(self) -> &'static str {
        match self {
            Self::Approve => "APPROVE",
            Self::Deny => "DENY",
            Self::Wait => "WAIT",
        }
    }
}

impl Policy {
    /// The error describes the problem. An unknown key is an error, since it may be a misspelt `deny`.
    pub fn parse(text: &str) -> Result<Self, String> {
        let document: DocumentMut = text.parse().map_err(|error: toml_edit::TomlError| {
            let line = error.span().map_or(1, |span| {
                1 + text.bytes().take(span.start).filter(|b| *b == b'\n').count()
            });
            format!("line {line}: {}", error.message())
        })?;
        check_keys(document.as_table(), &["envelope", "ruling"])?;
        let mut policy = Self::default();
        if let Some(envelopes) = document.get("envelope") {
            for (name, item) in envelopes.as_table_like().ok_or("`envelope` is not a table")?.iter()
            {
                let envelope = Envelope::read(item)
                    .map_err(|problem| format!("[envelope.{name}]: {problem}"))?;
                policy.envelopes.insert(name.to_owned(), envelope);
            }
        }
        if let Some(rulings) = document.get("ruling") {
            for table in
                rulings.as_array_of_tables().ok_or("`ruling` is not written as [[ruling]]")?
            {
                policy.rulings.push(
                    StandingRuling::read(table)
                        .map_err(|problem| format!("[[ruling]]: {problem}"))?,
                );
            }
        }
        Ok(policy)
    }
}

impl Envelope {
    fn read(item: &Item) -> Result<Self, String> {
        let table = item.as_table_like().ok_or("it is not a table")?;
        check_keys(
            table,
            &["default", "presets", "allow", "ask", "deny", "oracle_answers", "oracle_rulings"],
        )?;
        let rules =
            |key: &str| strings(table, key)?.into_iter().map(Rule::parse).collect::<Result<_, _>>();
        let budget = |key: &str, usual: u32| {
            let number = |item: &Item| item.as_integer()?.try_into().ok();
            table.get(key).map_or(Some(usual), number).ok_or(format!("`{key}` is not a count"))
        };
        Ok(Self {
            default: match string(table, "default")?.map(|tier| tier.to_lowercase()).as_deref() {
                Some("allow") => CallTier::Allow,
                Some("ask") | None => CallTier::Ask,
                Some("deny") => CallTier::Deny,
                Some(_) => return Err("`default` is not \"allow\", \"ask\" or \"deny\"".to_owned()),
            },
            presets: strings(table, "presets")?
                .into_iter()
                .map(presets::named)
                .collect::<Result<_, _>>()?,
            allow: rules("allow")?,
            ask: rules("ask")?,
            deny: rules("deny")?,
            oracle_answers: budget("oracle_answers", USUAL_ANSWERS)?,
            oracle_rulings: budget("oracle_rulings", 0)?,
        })
    }
}

impl StandingRuling {
    fn read(table: &Table) -> Result<Self, String> {
        check_keys(table, &["verdict", "rule", "decided", "guidance"])?;
        Ok(Self {
            verdict: match string(table, "verdict")?.map(|word| word.to_lowercase()).as_deref() {
                Some("approve") => RulingVerdict::Approve,
                Some("deny") => RulingVerdict::Deny,
                _ => return Err("`verdict` is not \"approve\" or \"deny\"".to_owned()),
            },
            rule: Rule::parse(&string(table, "rule")?.ok_or("it has no `rule`")?)?,
            decided: string(table, "decided")?,
            guidance: string(table, "guidance")?,
        })
    }

    fn table(&self) -> Table {
        let fields = [
            ("verdict", Some(self.verdict.as_str().to_lowercase())),
            ("rule", Some(self.rule.to_string())),
            ("decided", self.decided.clone()),
            ("guidance", self.guidance.clone()),
        ];
        fields.into_iter().filter_map(|(key, text)| Some((key, value(text?)))).collect()
    }
}

fn string(table: &dyn TableLike, key: &str) -> Result<Option<String>, String> {
    let text = |item: &Item| {
        item.as_str().map(str::to_owned).ok_or(format!("`{key}` is not text in quotes"))
    };
    table.get(key).map(text).transpose()
}

fn strings<'t>(table: &'t dyn TableLike, key: &str) -> Result<Vec<&'t str>, String> {
    let Some(item) = table.get(key) else { return Ok(Vec::new()) };
    let all = item.as_array().and_then(|list| list.iter().map(|one| one.as_str()).collect());
    all.ok_or_else(|| {
        format!(
            "`{key}` is not a list of {} in quotes",
            if key == "presets" { "names" } else { "rules" }
        )
    })
}

fn check_keys(table: &dyn TableLike, known: &[&str]) -> Result<(), String> {
    match table.iter().find(|(key, _)| !known.contains(key)) {
        Some((key, _)) => Err(format!("`{key}` is not one of {}", known.join(", "))),
        None => Ok(()),
    }
}

/// `text` with its standing rulings changed, and its layout and comments kept.
pub fn with_rulings(
    text: &str,
    is_dropped: impl Fn(&StandingRuling) -> bool,
    added: &[StandingRuling],
) -> Result<String, String> {
    Policy::parse(text)?;
    let mut document: DocumentMut =
        text.parse().map_err(|error: toml_edit::TomlError| error.to_string())?;
    if let Some(rulings) =
        document.entry("ruling").or_insert(ArrayOfTables::new().into()).as_array_of_tables_mut()
    {
        rulings.retain(|table| {
            StandingRuling::read(table).is_ok_and(|old| !is_dropped(&old) && !added.contains(&old))
        });
        rulings.extend(added.iter().map(StandingRuling::table));
    }
    Ok(document.to_string())
}

/// A three-way merge of gate.toml. `None` if a version is broken, or the sides changed the envelopes
/// differently.
pub fn merge(base: &str, ours: &str, theirs: &str) -> Option<String> {
    let base = if base.is_empty() { STARTER } else { base };
    let envelopes =
        |text| with_rulings(text, |_| true, &[]).ok().map(|text| text.trim().to_owned());
    let (kept, other) = match [base, ours, theirs].map(envelopes) {
        [base, ours_alone, theirs_alone] if ours_alone == base || ours_alone == theirs_alone => {
            (theirs, ours)
        }
        [base, _, theirs_alone] if theirs_alone == base => (ours, theirs),
        _ => return None,
    };
    let before = Policy::parse(base).ok()?.rulings;
    let mut after = Policy::parse(other).ok()?.rulings;
    let dropped: Vec<_> = before.iter().filter(|ruling| !after.contains(ruling)).collect();
    after.retain(|ruling| !before.contains(ruling));
    with_rulings(kept, |ruling| dropped.contains(&ruling), &after).ok()
}
