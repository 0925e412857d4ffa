//! How a range of commits changes the decisions.

use schemars::JsonSchema;
use serde::Serialize;
use similar::{ChangeTag, TextDiff};

use crate::base::git::Oid;
use crate::base::text::{self, markdown};
use crate::base::{Error, Result};
use crate::store::records::{
    Authority, Consultation, Decision, DecisionStanding, Folder, Id, Note,
};
use crate::store::{RevisedDecision, State, Store, Stores, Tips};

#[derive(Debug, Clone, Default, Serialize, JsonSchema)]
pub struct Diff {
    pub decisions: Vec<Changed>,
    /// The other changed files, such as settings and gate rules. Decisions and ledger entries are not listed
    /// here.
    pub files: Vec<String>,
}

#[derive(Debug, Clone, Serialize, JsonSchema)]
pub struct Changed {
    #[serde(skip)]
    pub id: Id,
    pub kind: ChangedKind,
    pub name: String,
    pub question: Option<String>,
    /// The decision's position and terms before the change. Null if it had none.
    pub before: Option<String>,
    pub after: Option<String>,
    pub reason: Option<String>,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Serialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
pub enum ChangedKind {
    /// Edited or removed with plain git.
    Rewritten,
    Conflict,
    Added,
    Corrected,
    Retired,
    Asked,
    Discarded,
}

/// A sequence of words in a position that are all unchanged, all removed or all added.
pub enum WordRun {
    Same(String),
    Removed(String),
    Added(String),
}

/// With no range, shows the local changes that the team's branch lacks. A single revision is compared with
/// the local branch.
pub fn diff(stores: &Stores, range: Option<&str>) -> Result<Diff> {
    let store = stores.home()?;
    let tips = store.tips()?;
    let local = tips.local.or(tips.upstream).ok_or_else(|| store.absent());
    let (base, tip) = match range.map(|range| parse_range(store, range)).transpose()? {
        None => (tips.upstream, local?),
        Some((Some(base), Some(tip))) => (Some(base), tip),
        Some((base, tip)) => (base.or(tip), local?),
    };
    diff_between(stores, store, base, tip)
}

pub fn diff_between(stores: &Stores, store: &Store, base: Option<Oid>, tip: Oid) -> Result<Diff> {
    stores.cache.with(|db| {
        let snapshot = store.snapshot_at(db, Tips::between(base, Some(tip)))?;
        let mut decisions: Vec<Changed> = snapshot.revised()?.iter().filter_map(changed).collect();
        decisions.sort_by(|a, b| (a.kind, &a.name).cmp(&(b.kind, &b.name)));
        let paths = store
            .repo
            .diff(snapshot.common_tree()?, Some(store.repo.commit(tip)?.tree))?
            .into_iter()
            .map(|change| change.path);
        Ok(Diff {
            decisions,
            files: paths
                .filter(|path| Folder::of(path).is_none() && !Consultation::is_at(path))
                .collect(),
        })
    })
}

/// The two ends of `a..b` or `a...b`. A single revision is an end with no start.
pub fn parse_range(store: &Store, range: &str) -> Result<(Option<Oid>, Option<Oid>)> {
    let (start, end) =
        range.split_once("...").or_else(|| range.split_once("..")).unwrap_or(("", range));
    let resolve = |revision: &str| match revision.trim_start_matches('0') {
        // Hooks and forges use an all-zero id for a branch that did not exist.
        "" => Ok(None),
        _ => store.repo.resolve(revision).map(Some).ok_or_else(|| {
            Error::failure(format!("{revision} is not a commit in this clone"))
                .hint("fetch it, with its whole history")
        }),
    };
    Ok((resolve(start)?, resolve(end)?))
}

fn changed(RevisedDecision { before, after }: &RevisedDecision) -> Option<Changed> {
    let old = before.as_ref().and_then(|entry| stated(&entry.decision));
    let decision = &after.decision;
    let mut old = old;
    let mut new = stated(decision);
    let state = after.state();
    let [was_asked, is_asked] = [before.as_ref(), Some(after)]
        .map(|entry| entry.and_then(|entry| entry.decision.wordings().next()));
    if let (Some(was), Some(is)) = (was_asked, is_asked)
        && text::fold(was) != text::fold(is)
    {
        (old, new) = (
            old.map(|old| format!("{old} (to: {was})")),
            new.map(|new| format!("{new} (to: {is})")),
        );
    }
    let kind = match state {
        _ if old == new
            && before.as_ref().is_some_and(|before| {
                before.state() == state || state == State::Page && before.breach.is_none()
            }) =>
        {
            return None;
        }
        State::Held => {
            new = None;
            ChangedKind::Rewritten
        }
        State::Conflict => ChangedKind::Conflict,
        State::Pending => ChangedKind::Asked,
        State::Retired => ChangedKind::Retired,
        State::Empty if new.is_none() && before.is_none() => return None,
        State::Discarded | State::Empty if new.is_none() => ChangedKind::Discarded,
        _ if old.is_none() => ChangedKind::Added,
        _ => ChangedKind::Corrected,
    };
    let reason = match decision.standing() {
        _ if after.breach.is_some() => after.breach.as_ref().map(ToString::to_string),
        DecisionStanding::InForce(_, version) | DecisionStanding::Retired(version) => {
            version.reason.clone()
        }
        DecisionStanding::Discarded(closure) => Some(closure.reason.clone()),
        DecisionStanding::Pending | DecisionStanding::Conflict(_) => None,
    };
    let question = decision.question.as_ref().map(|question| question.text.clone());
    Some(Changed {
        id: decision.id.clone(),
        kind,
        name: decision.name().to_string(),
        question,
        before: old,
        after: new,
        reason,
    })
}

/// The decision's position, with every term that affects which questions it answers and how.
fn stated(decision: &Decision) -> Option<String> {
    let mut parts = Vec::new();
    for (_, version) in decision.heads() {
        let statement = &version.statement;
        parts.extend(statement.in_full());
        parts.extend((statement.authority == Authority::Advisory).then(|| "(advisory)".to_owned()));
        parts.extend(statement.applies_to.iter().map(|glob| format!("(applies to {glob})")));
        parts.extend(statement.rules.iter().map(|rule| format!("({rule})")));
        parts.extend(statement.confirms.iter().map(|status| format!("(with status {status})")));
        parts.extend(statement.until.iter().map(|day| format!("(until {day})")));
        parts.extend(statement.overrules.iter().map(|citation| format!("(overrules {citation})")));
    }
    if !parts.is_empty() || decision.versions.is_empty() {
        for note in [Note::About, Note::AlsoAsked, Note::NotFor] {
            parts.extend(
                decision
                    .notes(note)
                    .map(|value| format!("({}: {value})", note.key().to_lowercase())),
            );
        }
    }
    (!parts.is_empty()).then(|| parts.join(" "))
}

impl ChangedKind {
    pub fn label(self) -> &'static str {
        match self {
            Self::Rewritten => "Rewritten",
            Self::Conflict => "Conflict",
            Self::Added => "Added",
            Self::Corrected => "Corrected",
            Self::Retired => "Retired",
            Self::Asked => "Asked",
            Self::Discarded => "Discarded",
        }
    }
}

impl Changed {
    /// The change, word by word.
    pub fn spans(&self) -> Vec<WordRun> {
        let [before, after] = [&self.before, &self.after]
            .map(|text| text::one_line(text.as_deref().unwrap_or_default()));
        let [before, after] =
            [&before, &after].map(|text| text.split_whitespace().collect::<Vec<_>>());
        let diff = TextDiff::from_slices(&before, &after);
        let words: Vec<_> = diff.iter_all_changes().collect();
        let span = |run: &[similar::Change<&str>]| {
            let text = run.iter().map(|word| word.value()).collect::<Vec<_>>().join(" ");
            match run[0].tag() {
                ChangeTag::Equal => WordRun::Same(text),
                ChangeTag::Delete => WordRun::Removed(text),
                ChangeTag::Insert => WordRun::Added(text),
            }
        };
        words.chunk_by(|a, b| a.tag() == b.tag()).map(span).collect()
    }
}

impl Diff {
    fn decided(&self) -> impl Iterator<Item = &Changed> {
        self.decisions.iter().filter(|changed| changed.kind < ChangedKind::Asked)
    }

    pub fn needs_review(&self) -> bool {
        self.decided().next().is_some() || !self.files.is_empty()
    }

    pub fn title(&self) -> String {
        match self.decided().collect::<Vec<_>>()[..] {
            [] if self.files.is_empty() => "Queue questions".to_owned(),
            [] => text::abridge(&format!("Change {}", self.files.join(", ")), 72),
            [one] => text::abridge(
                &format!("{}: {}", one.kind.label(), one.question.as_ref().unwrap_or(&one.name)),
                72,
            ),
            ref several => format!("Record {}", text::count(several.len(), "decision")),
        }
    }

    /// A pull request's description.
    pub fn markdown(&self) -> String {
        let mut blocks = Vec::new();
        for changed in &self.decisions {
            let subject = markdown::literal(changed.question.as_ref().unwrap_or(&changed.name));
            blocks.push(format!("### {}: {subject}", changed.kind.label()));
            let marked = |span| match span {
                WordRun::Added(text) if changed.before.is_some() => {
                    format!("<ins>{}</ins>", markdown::literal(&text))
                }
                WordRun::Removed(text) => format!("<del>{}</del>", markdown::literal(&text)),
                WordRun::Same(text) | WordRun::Added(text) => markdown::literal(&text),
            };
            let words = changed.spans().into_iter().map(marked).collect::<Vec<_>>().join(" ");
            let position = (!words.is_empty()).then(|| format!("- Position: {words}"));
            let reason = changed
                .reason
                .as_ref()
                .map(|reason| format!("- Reason: {}", markdown::literal(reason)));
            let name = format!("- Name: {}", markdown::code(&changed.name));
            blocks.push(
                position.into_iter().chain(reason).chain([name]).collect::<Vec<_>>().join("\n"),
            );
        }
        blocks
            .extend(self.files.iter().map(|path| format!("### Changed: {}", markdown::code(path))));
        blocks.join("\n\n")
    }
}
