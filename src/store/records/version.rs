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

/// The suffix of an `Until` line whose date was taken from the position's text.
const AS_STATED: &str = " (as the words say)";

#[derive(Debug, Clone, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Version {
    pub statement: Statement,
    pub supersedes: BTreeSet<Id>,
    /// Who decided, and when. There are several stamps if people gave the same answer independently.
    pub decided: BTreeSet<Stamp>,
    /// Why the version was written, like a commit message. The reason is not part of the id.
    pub reason: Option<String>,
}

/// What a version says. Two versions with the same statement do not conflict.
#[derive(Debug, Clone, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Statement {
    /// `None` retires the decision.
    pub position: Option<String>,
    pub authority: Authority,
    /// Globs of the paths that the statement is limited to.
    pub applies_to: BTreeSet<String>,
    /// Citations of the sources that the statement overrules.
    pub overrules: BTreeSet<Citation>,
    /// `<citation> <blob>` of each artifact that the statement was taken from.
    pub rests_on: BTreeSet<String>,
    /// The last day on which the statement is binding, or `never`.
    pub until: Option<String>,
    /// The reason given with a picked option. It may narrow the option, so it is always shown with the
    /// option.
    pub why: Option<String>,
    /// On a page about a document: the document's status when a person confirmed that the document is
    /// binding.
    pub confirms: Option<String>,
    /// The rules that `check` enforces on a change.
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

    /// The end date that formats 1 and 2 read from the position's text. In format 3, a version that has an
    /// end date always has an `Until` line.
    pub fn end_in_words(&self) -> Option<String> {
        let decided = self.decided.first().and_then(|stamp| clock::parse_day(&stamp.date));
        format2::end_in(self.statement.position.as_deref()?, decided).map(|day| day.to_string())
    }

    /// The version's last day, if that day has passed.
    pub fn ended(&self) -> Option<String> {
        self.last_day().filter(|day| *day < clock::today())
    }

    /// Derived from the content, so hand edits are detected and clones that made the same version agree on
    /// its id. Differences in white space are ignored, because formatters change it.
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

    /// Whether the version was made with plain git. The only sign is a missing reason: the tool's corrections
    /// have one.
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

    /// Reads one of the fields that [`Self::render_details`] writes. Returns false for any other field.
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
                // The line only repeats a date from the position, so drop it if an edit removed that date.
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
    /// The position, followed by the reason given with the pick.
    pub fn in_full(&self) -> Option<String> {
        let position = self.position.as_ref()?;
        Some(self.why.as_ref().map_or(position.clone(), |why| format!("{position} ({why})")))
    }

    fn stated_end(&self) -> Option<String> {
        expiry::stated_in(self.position.as_deref()?).ok().flatten()
    }

    /// Sets a new statement's end date. If there is none but format 2 would find one in the text, as in
    /// "until March", the `Until` line is set to `never`.
    pub fn set_end(&mut self, day: Option<String>) {
        let any_day = Some(time::OffsetDateTime::UNIX_EPOCH.date());
        let words = self.position.as_deref().unwrap_or_default();
        let never = || format2::end_in(words, any_day).map(|_| expiry::NEVER.to_owned());
        self.until = day.filter(|day| day != expiry::NEVER).or_else(never);
    }

    /// Whether two statements agree. Rules are not compared, because they are merged.
    pub fn says_the_same_as(&self, other: &Self) -> bool {
        let folded = |statement: &Self| statement.position.as_deref().map(text::fold);
        folded(self) == folded(other)
            && self.confirms == other.confirms
            && (self.authority, &self.applies_to, &self.overrules, &self.until)
                == (other.authority, &other.applies_to, &other.overrules, &other.until)
    }
}

impl Authority {
    /// An unknown value is read as advisory, since its author evidently did not mean "binding".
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
    /// The id on the version's `Version:` line. A version written by hand has no seal.
    pub seal: Option<Id>,
    /// Whether this version is the text at the top of a page.
    pub is_body: bool,
    /// Whether this version is the text at the top of a page, and was edited so that it is no longer an
    /// answer.
    pub is_undecided: bool,
    /// The position exactly as in the file, and its first and last line.
    pub quote: String,
    pub lines: [usize; 2],
}

impl VersionInFile {
    /// Whether the version is unchanged since it was sealed.
    pub fn is_intact(&self) -> bool {
        self.seal.as_ref() == Some(&self.version.id())
    }
}
