//! One item of the table of contents: a source, summarised in one line.

use serde::{Deserialize, Serialize};

use crate::base::{Result, text};
use crate::knowledge::ladder::Ladder;
use crate::knowledge::source::{Force, Source, StoredVersion};
use crate::knowledge::standing::{force_in_its_scope, overrulers_of, places_in, successors};
use crate::sources::{self, Artifact, Caveat, Genre, Passage, Role, plain};
use crate::store::Citation;
use crate::store::records::{Decision, Id, Note};

const TITLE_WIDTH: usize = 100;
/// A longer opening passage is omitted rather than cut, since its end may reverse its start.
const LEAD_BYTES: usize = 280;
const MORE: &str = "[…]";
/// An answer with more words than this is clear without its question's options.
const TERSE_WORDS: usize = 6;
const RULES: usize = 40;
const HEADINGS_WIDTH: usize = 300;
/// A longer decision is cut short where room is scarce.
const DECISION_WIDTH: usize = 600;

#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub enum ItemKind {
    /// A decision in a store.
    Decision,
    /// A decision record, such as an ADR.
    Record,
    /// A guide, a spec or a design document.
    Guide,
    /// Any other documentation.
    Prose,
    /// A record that is proposed, rejected, superseded or overruled.
    Dead,
    /// A document that may exist only on the current branch. None of its text is kept.
    Unmerged,
}

#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct Item {
    pub kind: ItemKind,
    pub citation: Citation,
    pub decision: Option<Id>,
    /// A document's path. Empty for a stored decision.
    pub path: String,
    pub is_advisory: bool,
    pub scope: Vec<String>,
    pub topic: Option<String>,
    pub overrules: Vec<Citation>,
    /// Why the source is not in force or is in doubt, or which record amends it.
    pub remark: Option<String>,
    /// A decision's question, or a document's title.
    pub title: String,
    /// A decision's position, a record's first deciding passage, or a guide's headings. For a guide that is
    /// limited to some paths, its rules.
    pub text: String,
    /// A hash of a record in force. Unlike `text`, it changes whenever any of the record's words change.
    pub edition: String,
}

impl Item {
    /// `None` for a file that is not a source, such as a template, and for a decision that is not in force.
    pub(super) fn of(ladder: &Ladder, source: &Source) -> Result<Option<Self>> {
        let force = force_in_its_scope(ladder, source)?;
        let item = Self {
            kind: ItemKind::Decision,
            citation: source.citation.clone(),
            decision: source.decision.as_ref().map(|stored| stored.entry.decision.id.clone()),
            path: String::new(),
            is_advisory: matches!(force, Force::Advisory(_)),
            scope: source.scope(),
            topic: None,
            overrules: Vec::new(),
            remark: None,
            title: String::new(),
            text: String::new(),
            edition: String::new(),
        };
        match (&source.decision, source.artifact()) {
            // The record that this decision was promoted to is listed instead.
            (Some(_), _) if source.promoted_to().is_some() => Ok(None),
            (Some(stored), _) => {
                let is_unmerged = ladder.rungs[stored.rung].snapshot.awaits_review(&stored.entry);
                let remark = is_unmerged.then(|| "not merged yet".to_owned());
                Ok(force.is_citable().then(|| Self { remark, ..item }.of_decision(stored)))
            }
            (_, Some(artifact)) => item.of_document(ladder, source, artifact, &force),
            (None, None) => Ok(None),
        }
    }

    fn of_decision(self, stored: &StoredVersion) -> Self {
        let decision = &stored.entry.decision;
        let statement = &stored.version.statement;
        let position = statement.position.clone().unwrap_or_default();
        let why = stored.reason_of_pick().or_else(|| options_meant(decision, &position));
        let ended = stored.version.ended().map(|day| format!("ended on {day}"));
        Self {
            topic: decision.notes(Note::Topic).next().map(str::to_owned),
            overrules: statement.overrules.iter().cloned().collect(),
            remark: self
                .remark
                .clone()
                .or(ended)
                .or_else(|| stored.challengers.first().map(|newer| newer.reason())),
            title: decision.question.as_ref().map(|asked| asked.text.clone()).unwrap_or_default(),
            text: why.map_or(position.clone(), |why| format!("{position} ({why})")),
            ..self
        }
    }

    fn of_document(
        mut self,
        ladder: &Ladder,
        source: &Source,
        artifact: &Artifact,
        force: &Force,
    ) -> Result<Option<Self>> {
        let is_put_away = matches!(artifact.caveat, Some(Caveat::PutAway(_)));
        if artifact.is_ignored() && !is_put_away {
            return Ok(None);
        }
        self.path = source.shown_path();
        if source.is_only_on_branch() || ladder.revisions.doubt.is_some() && source.base().is_none()
        {
            return Ok((!source.is_prose()).then_some(Self { kind: ItemKind::Unmerged, ..self }));
        }
        self.title = text::abridge(artifact.title.as_deref().unwrap_or_default(), TITLE_WIDTH);
        if !force.is_citable() {
            if !artifact.genre.is_record() {
                return Ok(None);
            }
            let reason = force.reason().unwrap_or_default();
            let is_by_status = artifact.status.meaning.is_dead();
            let why = artifact.status.label.as_deref().filter(|_| is_by_status).unwrap_or(reason);
            let successor = successors(ladder, source)?.into_iter().next();
            let replaced = successor.map(|later| format!("superseded by {}", later.citation));
            self.remark = Some(replaced.unwrap_or_else(|| text::abridge(why, 60)));
            return Ok(Some(Self { kind: ItemKind::Dead, ..self }));
        }
        if artifact.genre.is_record() {
            self.kind = ItemKind::Record;
            let passages = ladder.passages(source)?;
            self.edition = match self.is_entry() {
                true => Id::derive(passages.iter().map(|one| &one.quote)).to_string(),
                false => source.blob().to_string(),
            };
            let amendments = source.changed_by.iter().map(|later| ladder.name_of(later));
            let amendments = amendments.collect::<Result<Vec<_>>>()?;
            if !amendments.is_empty() {
                // Omit the record's text, which may be exactly what was amended.
                self.remark = Some(format!("amended by {}", amendments.join(", ")));
                return Ok(Some(self));
            }
            self.text = decision_of(&passages, artifact);
        } else if artifact.genre == Genre::Prose && !sources::is_telling(source.path()) {
            self.kind = ItemKind::Prose;
        } else {
            self.kind = ItemKind::Guide;
            let overrulers = overrulers_of(ladder, source, &places_in(&self.scope))?;
            let names: Vec<&str> = overrulers.iter().map(|other| &*other.citation).collect();
            self.remark =
                (!names.is_empty()).then(|| format!("overruled in part by {}", names.join(", ")));
            // A scoped guide is shown only once the agent reaches one of its paths, so there is room for its
            // rules.
            let summarize =
                if self.scope.is_empty() || !names.is_empty() { headings_of } else { rules_of };
            self.text = summarize(&ladder.passages(source)?, artifact);
        }
        Ok(Some(self))
    }

    pub fn is_in_force(&self) -> bool {
        matches!(self.kind, ItemKind::Decision | ItemKind::Record | ItemKind::Guide)
    }

    /// Whether the item is a record that may share its file, and so its citation, with other records.
    pub fn is_entry(&self) -> bool {
        matches!(self.kind, ItemKind::Record | ItemKind::Dead) && self.citation.adr_name().is_none()
    }

    pub fn applies_to(&self, path: &str) -> bool {
        sources::is_in_scope(&self.scope, path)
    }

    /// The item's full line, with nothing cut.
    pub fn line(&self) -> String {
        match self.kind {
            ItemKind::Decision => self.line_with(&self.title, &self.text),
            _ => self.line_with(self.own_title(), &self.text),
        }
    }

    /// A hash that changes whenever an agent that was shown the item must be shown it again.
    pub fn fingerprint(&self) -> String {
        Id::derive([&self.line(), &self.edition]).to_string()
    }

    /// The line, with a long decision cut short.
    pub fn short_line(&self) -> String {
        if self.title.len() + self.text.len() <= DECISION_WIDTH {
            return self.line();
        }
        let more =
            format!("[cut; read it with `git oracle show {}`]", text::shell_word(&self.citation));
        let title = text::abridge(&self.title, DECISION_WIDTH / 3);
        let position = text::abridge(&self.text, DECISION_WIDTH - title.chars().count());
        let is_whole = title == self.title && position == text::one_line(&self.text);
        if is_whole { self.line() } else { self.line_with(&title, &format!("{position} {more}")) }
    }

    /// A document's citation and title.
    pub fn title_line(&self) -> String {
        self.line_with(self.own_title(), "")
    }

    /// A document's citation, and its title only if the citation has too few words to tell what it is.
    pub fn name_line(&self) -> String {
        let name = self.citation.rsplit('/').next().unwrap_or_default();
        let words = name.split(|c: char| !c.is_alphabetic()).filter(|word| word.len() > 2).count();
        if words < 2 || self.is_entry() { self.title_line() } else { self.line_with("", "") }
    }

    /// The title, or nothing if the citation already contains it, as `adr/0004-use-postgres` does.
    fn own_title(&self) -> &str {
        let letters = |text: &str| {
            text.to_lowercase().chars().filter(|c| c.is_alphabetic()).collect::<String>()
        };
        if letters(&self.citation).contains(&letters(&self.title)) { "" } else { &self.title }
    }

    fn line_with(&self, title: &str, text: &str) -> String {
        let overruled: Vec<&str> = self.overrules.iter().map(|other| &**other).collect();
        let marks = [
            self.is_advisory.then(|| "advisory".to_owned()),
            (!self.scope.is_empty()).then(|| format!("in {}", self.scope.join(", "))),
            self.topic.as_ref().map(|topic| format!("on {topic}")),
            (!overruled.is_empty()).then(|| format!("overrules {}", overruled.join(", "))),
            self.remark.clone(),
        ];
        let marks: Vec<String> = marks.into_iter().flatten().collect();
        let marks =
            if marks.is_empty() { String::new() } else { format!(" ({})", marks.join("; ")) };
        let words: Vec<&str> = [title, text].into_iter().filter(|part| !part.is_empty()).collect();
        let words = words.join(if title.ends_with('?') { " " } else { " — " });
        let colon = if words.is_empty() { "" } else { ":" };
        text::one_line(&format!("- {}{marks}{colon} {words}", self.citation))
    }
}

/// "Both" and "go with your recommendation" mean nothing without the options.
fn options_meant(decision: &Decision, position: &str) -> Option<String> {
    let question = decision.question.as_ref().filter(|asked| !asked.options.is_empty())?;
    let folded = text::fold(position);
    let names_one = question.options.iter().any(|option| folded.contains(&text::fold(option)));
    let recommended = question.recommendation.iter().map(|one| format!("; recommended: {one}"));
    (!names_one && position.split_whitespace().count() <= TERSE_WORDS).then(|| {
        format!(
            "the options were: {}{}",
            question.options.join(" | "),
            String::from_iter(recommended)
        )
    })
}

/// The top-level headings below a document's title.
fn headings_of(passages: &[Passage], artifact: &Artifact) -> String {
    let outermost = |passage| headings_over(passage, artifact).into_iter().next();
    let mut headings: Vec<String> = passages.iter().filter_map(outermost).collect();
    headings.dedup();
    text::abridge(&headings.join("; "), HEADINGS_WIDTH)
}

/// A passage's headings, without the title. They are kept because one such as "Never" reverses the passage.
fn headings_over(passage: &Passage, artifact: &Artifact) -> Vec<String> {
    let is_title = |heading: &String| Some(heading) == artifact.title.as_ref();
    passage.headings.iter().filter(|heading| !is_title(heading)).cloned().collect()
}

/// As many whole passages of a record's decision as fit, with a mark if the record says more.
fn decision_of(passages: &[Passage], artifact: &Artifact) -> String {
    // A table row at the top of a record holds metadata, not the decision.
    let is_decision = |one: &Passage| one.role == Role::Decision && one.caveat.is_none();
    let Some(first) = passages.iter().position(|one| is_decision(one) && !one.is_table_row) else {
        return String::new();
    };
    let mut headings = headings_over(&passages[first], artifact);
    // "Decision" and "Decision Outcome" add nothing.
    headings.retain(|heading| !heading.to_lowercase().contains("decision"));
    let mut said: String = headings.iter().map(|heading| format!("{heading}: ")).collect();
    let mut rest = passages[first..].iter().peekable();
    let mut end = 0;
    while let Some(next) = rest.peek() {
        // Skip list items that an earlier passage already includes.
        if next.offset >= end {
            let words = text::one_line(&plain(&next.quote));
            if next.headings != passages[first].headings
                || !is_decision(next)
                || said.len() + words.len() > LEAD_BYTES
            {
                break;
            }
            said += &format!("{words} ");
            end = next.offset + next.quote.len();
        }
        rest.next();
    }
    let says_more = rest.any(|one| one.role == Role::Decision || one.caveat.is_some());
    match (end, says_more) {
        (0, _) => MORE.to_owned(),
        (_, true) => said + MORE,
        (_, false) => said.trim_end().to_owned(),
    }
}

fn rules_of(passages: &[Passage], artifact: &Artifact) -> String {
    let mut section = Vec::new();
    let mut parts = Vec::new();
    for passage in passages.iter().take(RULES) {
        let headings = headings_over(passage, artifact);
        if headings != section {
            let name = if headings.is_empty() { &passage.headings } else { &headings };
            parts.push(format!("[{}]", name.join(" > ")));
            section = headings;
        }
        parts.push(plain(passage.own_text()));
    }
    text::abridge(&parts.join(" "), 2 * DECISION_WIDTH)
}
