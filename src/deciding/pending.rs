//! Lists what is waiting for a person: questions, conflicts and tool calls.

use std::cmp::Reverse;

use schemars::JsonSchema;
use serde::Serialize;

use super::owners::{Owners, Whose};
use crate::base::Result;
use crate::gate::{Ask, ToolCall, waiting_calls};
use crate::knowledge::{Inquiry, Knowledge, Quoted, related, shortlist_for};
use crate::store::ProposedAnswer;
use crate::store::records::{Mention, Note, Version};
use crate::store::{Entry, Snapshot, State, Stores};

#[derive(Debug, Clone, Default, Serialize, JsonSchema)]
pub struct Waiting {
    pub name: String,
    pub kind: WaitingKind,
    pub id: String,
    /// The question's text. Null for a tool call, and for a page of free prose.
    pub question: Option<String>,
    pub options: Vec<String>,
    pub recommendation: Option<String>,
    pub asked: Option<String>,
    pub asker: Option<String>,
    pub paths: Vec<String>,
    /// The topic that the asker proposes to list the answer under.
    pub topic: Option<String>,
    /// The globs that the asker proposes to limit the answer to.
    pub proposed_applies_to: Vec<String>,
    /// Why the question matters, in the askers' words.
    pub context: Option<String>,
    pub branches: Vec<String>,
    pub times_asked: u64,
    /// Who should answer: the people named with `--to`, or else the owners from CODEOWNERS.
    pub owners: Vec<String>,
    /// The URL of the question's issue on the forge.
    pub issue: Option<String>,
    /// Why the question is a conflict or is open again, or why a tool call needs approval.
    pub reason: Option<String>,
    /// The positions that are in conflict.
    pub sides: Vec<Side>,
    /// Suggested answers from a caller or a model, which no person has confirmed.
    pub suggestions: Vec<Mention>,
    /// The answers that wait for review in a pull request.
    pub proposed: Vec<ProposedAnswer>,
    /// The position that has expired, or an earlier reply to the same question that was not kept.
    pub earlier: Option<String>,
    /// Text that people typed into the question's file and that is not an answer.
    pub remarks: Vec<String>,
    /// For a tool call: the tool, its input and its folder. `asker` is then the run that made the call.
    #[serde(flatten)]
    pub call: Option<ToolCall>,
    /// Whether the question was ever answered. If so, `teach` settles it and `answer` does not.
    #[serde(skip)]
    pub is_decided: bool,
}

#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord, Serialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
pub enum WaitingKind {
    Call,
    Conflict,
    #[default]
    Question,
}

#[derive(Debug, Clone, Serialize, JsonSchema)]
pub struct Side {
    /// Null if this side retires the decision.
    pub position: Option<String>,
    /// A citation, or who decided and when.
    pub source: String,
    pub option: Option<String>,
}

/// Everything that waits for a person. Tool calls come first, since each one is holding up a run.
pub fn pending(stores: &Stores) -> Result<Vec<Waiting>> {
    let calls = waiting_calls(stores)?.into_iter().map(waiting_call);
    Ok(calls.chain(pending_questions(stores)?).collect())
}

/// Tool calls first, then the user's questions, unowned questions and other people's. Within each group,
/// questions with a proposed answer go last; otherwise conflicts and the most asked go first.
pub fn pending_for_user(stores: &Stores) -> Result<Vec<(Whose, Waiting)>> {
    let owners = Owners::load(stores);
    let mut all: Vec<_> =
        pending(stores)?.into_iter().map(|one| (owners.whose(&one.owners), one)).collect();
    all.sort_by_key(|(whose, one)| {
        (one.call.is_none(), *whose, !one.proposed.is_empty(), one.kind, Reverse(one.times_asked))
    });
    Ok(all)
}

/// The open questions: conflicts first, then oldest first.
pub fn pending_questions(stores: &Stores) -> Result<Vec<Waiting>> {
    stores.read(|snapshot| {
        if !snapshot.exists() {
            stores.warnings.add(snapshot.store.absent());
        }
        let entries = [snapshot.in_states(&State::OPEN)?, snapshot.expired()?].concat();
        let owners = Owners::load(stores);
        let repeats = snapshot.store.asked_here();
        let mut all = Vec::new();
        for entry in &entries {
            let mut one = waiting(snapshot, entry, &owners)?;
            one.times_asked += repeats.get(&entry.decision.id).unwrap_or(&0);
            all.push(one);
        }
        all.sort_by_key(|item| (item.kind, item.asked.clone()));
        Ok(all)
    })
}

/// The team's passages that are related to a waiting question.
pub fn related_to(knowledge: &Knowledge, waiting: &Waiting) -> Result<Vec<Quoted>> {
    let inquiry = Inquiry::new(
        waiting.question.as_deref().unwrap_or_default(),
        &waiting.options,
        &waiting.paths,
    );
    knowledge.read(|ladder| {
        let mut shortlist = shortlist_for(ladder, &inquiry)?;
        shortlist.retain(|found| !found.source.is_personal() && found.source.force.is_citable());
        Ok(related(&shortlist).map(Quoted::from).collect())
    })
}

pub fn waiting(snapshot: &Snapshot, entry: &Entry, owners: &Owners) -> Result<Waiting> {
    let decision = &entry.decision;
    let question = entry.decision.question.as_ref();
    let versions = decision.heads().into_iter().map(|(_, version)| Side {
        position: version.statement.position.clone(),
        source: source_of(version),
        option: None,
    });
    let sources =
        decision.mentions(Note::Conflict).into_iter().map(|Mention { text, citation, option }| {
            Side { position: Some(text), source: citation.unwrap_or_default().to_string(), option }
        });
    let ended = decision.ended();
    let is_open_again = entry.is_withdrawn() || ended.is_some() && entry.breach.is_none();
    let sides: Vec<Side> = versions.filter(|_| !is_open_again).chain(sources).collect();
    let reason = match (entry.state(), &entry.breach) {
        (_, Some(breach)) => Some(breach.to_string()),
        _ if let Some(day) = &ended => Some(format!("its answer ended on {day}")),
        (State::Conflict, _) => Some("it was decided in more than one way".to_owned()),
        _ => (!sides.is_empty()).then(|| "its sources disagree".to_owned()),
    };
    let discarded = snapshot
        .by_wording(decision.wordings().next().unwrap_or_default())?
        .into_iter()
        .filter_map(|twin| twin.decision.closure);
    let earlier = match ended {
        Some(_) => decision.heads().first().and_then(|(_, head)| head.statement.position.clone()),
        None => discarded.max().and_then(|closure| closure.reply),
    };
    Ok(Waiting {
        name: format!("q-{}", snapshot.label(decision)?),
        kind: if reason.is_some() && !is_open_again {
            WaitingKind::Conflict
        } else {
            WaitingKind::Question
        },
        id: decision.id.to_string(),
        question: question.map(|question| question.text.clone()),
        options: question.map(|question| question.options.clone()).unwrap_or_default(),
        recommendation: question.and_then(|question| question.recommendation.clone()),
        asked: question.map(|question| question.asked.date.clone()).filter(|date| !date.is_empty()),
        asker: question.map(|question| question.asked.who.clone()).filter(|who| !who.is_empty()),
        paths: decision.paths(),
        topic: decision.notes(Note::Topic).next().map(str::to_owned),
        proposed_applies_to: decision.notes(Note::ProposedScope).map(str::to_owned).collect(),
        context: Some(decision.notes(Note::Context).collect::<Vec<_>>().join("\n"))
            .filter(|all| !all.is_empty()),
        branches: decision.notes(Note::Branch).map(str::to_owned).collect(),
        times_asked: decision.times_asked(),
        owners: owners.of(decision),
        issue: decision.notes(Note::Issue).last().map(str::to_owned),
        reason,
        sides,
        suggestions: decision.mentions(Note::Suggested),
        earlier,
        proposed: entry.proposed.clone(),
        remarks: decision.notes(Note::Remark).map(str::to_owned).collect(),
        call: None,
        is_decided: entry.answered.is_some(),
    })
}

fn waiting_call(Ask { id, run, asked, call, reason, .. }: Ask) -> Waiting {
    Waiting {
        name: id.clone(),
        kind: WaitingKind::Call,
        id,
        asked: Some(asked),
        asker: Some(run),
        reason: Some(reason),
        call: Some(call),
        times_asked: 1,
        ..Waiting::default()
    }
}

/// Describes who decided a version, when, and for which paths.
fn source_of(version: &Version) -> String {
    let stamp = version.decided.first().map(ToString::to_string).unwrap_or_default();
    let globs = Vec::from_iter(version.statement.applies_to.iter().map(String::as_str));
    if globs.is_empty() { stamp } else { format!("{stamp}, for {}", globs.join(", ")) }
}
