//! One version of a decision.

use std::collections::BTreeSet;
use std::fmt;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::check_rule::{CheckRule, RuleKind};
use super::fields::{FieldLines, StoredField};
use super::name::Id;
use super::{expiry, format2};
use crate::base::clock::{self, date_of};
use crate::base::text;
use crate::store::citation::Citation;

/// Follows a day on an `Until` line that was read from the position.
const AS_STATED: &str = " (as the words say)";

#[derive(Debug, Clone, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Version {
    pub statement: Statement,
    pub supersedes: BTreeSet<Id>,
    /// More than one where people gave the same answer independently.
    pub decided: BTreeSet<Stamp>,
    /// Why it was written, as a commit message says. It is no part of the id.
    pub reason: Option<String>,
}

/// What a version says. Two versions with the same statement do not conflict.
#[derive(Debug, Clone, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Statement {
    /// `None` retires the decision.
    pub position: Option<String>,
    pub authority: Authority,
    /// Globs of the paths that it is limited to.
    pub applies_to: BTreeSet<String>,
    /// Citations of the sources that it overrules.
    pub overrules: BTreeSet<Citation>,
    /// `<citation> <blob>` of each artifact that it was taken from.
    pub rests_on: BTreeSet<String>,
    /// The last day on which it binds, or `never`.
    pub until: Option<String>,
    /// What was said beside a picked option. It may narrow the option, so it is shown wherever that is.
    pub why: Option<String>,
    /// On a page about a document: the status that it had when a person said that it binds.
    pub confirms: Option<String>,
    /// What `check` holds a change to.
    pub rules: BTreeSet<CheckRule>,
}

#[derive(
    Debug, Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize, JsonSchema,
)]
#[serde(rename_all = "lowercase")]
pub enum Authority {
    #[default]
    Binding,
    Advisory,
}

/// A day and a person or agent.
#[derive(Debug, Clone, Default, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub struct Stamp {
    pub date: String,
    pub who: String,
}

impl Version {
    pub fn last_day(&self) -> Option<String> {
        let line = self.statement.until.clone();
        line.or_else(|| self.end_in_words()).filter(|day| day != expiry::NEVER)
    }

    /// The end that formats 1 and 2 read in its position. A version of format 3 has an `Until` line
    /// wherever there is one.
    pub fn end_in_words(&self) -> Option<String> {
        let decided = self.decided.first().and_then(|stamp| clock::parse_day(&stamp.date));
        format2::end_in(self.statement.position.as_deref()?, decided).map(|day| day.to_string())
    }

    /// The day on which it ended, if that is over.
    pub fn ended(&self) -> Option<String> {
        self.last_day().filter(|day| *day < clock::today())
    }

    /// Derived from the content, so an edit by hand shows, and clones that made the same version
    /// agree on its id. White space is left out: formatters change it, and it decides nothing.
    pub fn id(&self) -> Id {
        let Statement {
            position,
            authority,
            applies_to,
            overrules,
            rests_on,
            until,
            why,
            confirms,
            rules,
        } = &self.statement;
        let mut parts = vec![match position {
            Some(position) => format!("{authority} {}", text::one_line(position)),
            None => "retired".to_owned(),
        }];
        parts.extend(applies_to.iter().map(|glob| format!("applies-to {glob}")));
        parts.extend(overrules.iter().map(|citation| format!("overrules {citation}")));
        parts.extend(rests_on.iter().map(|source| format!("rests-on {source}")));
        parts.extend(self.supersedes.iter().map(|id| format!("supersedes {id}")));
        parts.extend(until.iter().map(|day| format!("until {day}")));
        parts.extend(why.iter().map(|why| format!("why {}", text::one_line(why))));
        parts.extend(confirms.iter().map(|status| format!("confirms {status}")));
        parts.extend(rules.iter().map(|rule| format!("rule {rule}")));
        Id::derive(parts)
    }

    /// The format marks a correction made with plain git only by this: the tool's own always give a reason.
    pub fn is_edit_by_hand(&self) -> bool {
        self.reason.is_none()
    }

    /// Joins two copies of one version.
    pub(super) fn absorb(&mut self, other: &Self) {
        self.decided.extend(other.decided.iter().cloned());
        self.reason = self.reason.clone().max(other.reason.clone());
        self.statement.position =
            self.statement.position.clone().max(other.statement.position.clone());
    }

    /// Writes all but the position and its authority.
    pub(super) fn render_details(&self, out: &mut FieldLines) {
        out.each("Reason for pick", &self.statement.why);
        out.each("Applies to", &self.statement.applies_to);
        self.statement.rules.iter().for_each(|rule| out.field(rule.kind.key(), rule.value()));
        out.each("Overrules", &self.statement.overrules);
        out.each("Rests on", &self.statement.rests_on);
        let Statement { until, .. } = &self.statement;
        let mark = if *until == self.statement.stated_end() { AS_STATED } else { "" };
        out.each("Until", until.iter().map(|day| format!("{day}{mark}")));
        out.each("Confirmed with status", &self.statement.confirms);
        out.each("Decided", &self.decided);
        out.each("Reason", &self.reason);
        out.field("Version", self.id());
        out.each("Supersedes", &self.supersedes);
    }

    /// Takes in one of the fields that [`Self::render_details`] writes. False for any other.
    pub(super) fn read_detail(
        &mut self,
        field: &StoredField,
        seal: &mut Option<Id>,
    ) -> Result<bool, String> {
        let value = field.line_value();
        match field.key.to_lowercase().as_str() {
            "applies to" => drop(self.statement.applies_to.insert(value)),
            "overrules" => drop(self.statement.overrules.insert(Citation::verbatim(value))),
            "rests on" => drop(self.statement.rests_on.insert(value)),
            "decided" => drop(self.decided.insert(Stamp::parse(&value))),
            "until" => {
                let day = expiry::typed_day(value.trim_end_matches(AS_STATED))
                    .map_err(|why| format!("line {}: {why}", field.lines[0]))?;
                // An edit has taken the date out of the words that this line only repeats.
                let is_stale = value.ends_with(AS_STATED) && self.statement.stated_end().is_none();
                self.statement.until = (!is_stale).then_some(day);
            }
            "reason for pick" => self.statement.why = Some(value).filter(|why| !why.is_empty()),
            "confirmed with status" => self.statement.confirms = Some(value),
            "reason" => self.reason = Some(value),
            "version" => *seal = Some(field.id()?),
            "supersedes" => drop(self.supersedes.insert(field.id()?)),
            "authority" => self.statement.authority = Authority::parse(&value),
            key if let Some(kind) = RuleKind::of_key(key) => {
                // A formatter may have wrapped the line.
                let unwrapped = Vec::from_iter(field.raw.lines().map(str::trim)).join(" ");
                self.statement.rules.insert(CheckRule::parse(kind, &unwrapped));
            }
            _ => return Ok(false),
        }
        Ok(true)
    }
}

impl Statement {
    /// The position, with what was said beside it.
    pub fn in_full(&self) -> Option<String> {
        let position = self.position.as_ref()?;
        Some(self.why.as_ref().map_or(position.clone(), |why| format!("{position} ({why})")))
    }

    fn stated_end(&self) -> Option<String> {
        expiry::stated_in(self.position.as_deref()?).ok().flatten()
    }

    /// Gives a new statement its end, if it has one. Where there is none but format 2 would read one
    /// in its words, as in "until March", the `Until` line says `never`.
    pub fn set_end(&mut self, day: Option<String>) {
        let any_day = Some(time::OffsetDateTime::UNIX_EPOCH.date());
        let words = self.position.as_deref().unwrap_or_default();
        let never = || format2::end_in(words, any_day).map(|_| expiry::NEVER.to_owned());
        self.until = day.filter(|day| day != expiry::NEVER).or_else(never);
    }

    /// Their rules may differ, since those are merged.
    pub fn says_the_same_as(&self, other: &Self) -> bool {
        let folded = |statement: &Self| statement.position.as_deref().map(text::fold);
        folded(self) == folded(other)
            && self.confirms == other.confirms
            && (self.authority, &self.applies_to, &self.overrules, &self.until)
                == (other.authority, &other.applies_to, &other.overrules, &other.until)
    }
}

impl Authority {
    /// Whoever writes something unknown here did not mean "binding".
    pub(super) fn parse(text: &str) -> Self {
        if text::fold(text) == "binding" { Self::Binding } else { Self::Advisory }
    }
}

impl Stamp {
    pub fn new(time: i64, who: &str) -> Self {
        Self { date: date_of(time), who: who.to_owned() }
    }

    pub fn parse(text: &str) -> Self {
        let (date, who) = text.split_once(' ').unwrap_or((text, ""));
        Self { date: date.to_owned(), who: who.to_owned() }
    }
}

impl fmt::Display for Stamp {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(format!("{} {}", self.date, self.who).trim())
    }
}

impl fmt::Display for Authority {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Self::Binding => "binding",
            Self::Advisory => "advisory",
        })
    }
}

/// A version as it stands in a file.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct VersionInFile {
    pub version: Version,
    /// The id on its `Version:` line. A version written by hand has none.
    pub seal: Option<Id>,
    /// Whether it is the text at the top of a page.
    pub is_body: bool,
    /// Whether it is the text at the top of a page, edited into something that is no answer.
    pub is_undecided: bool,
    /// The position exactly as in the file, and its first and last line.
    pub quote: String,
    pub lines: [usize; 2],
}

impl VersionInFile {
    /// Whether it reads as it did when it was sealed.
    pub fn is_intact(&self) -> bool {
        self.seal.as_ref() == Some(&self.version.id())
    }
}
