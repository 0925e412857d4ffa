//! The result of writing a decision, and the consultations that the write affects.

use schemars::JsonSchema;
use serde::Serialize;

use crate::base::git::Oid;
use crate::base::{Result, text};
use crate::knowledge::english;
use crate::store::Citation;
use crate::store::records::{
    Authority, CheckRule, Consultation, Decision, DecisionStanding, Id, Statement,
};
use crate::store::{Committed, Snapshot};

#[derive(Debug, Clone, Serialize, JsonSchema)]
pub struct Written {
    /// The decision's name, as other commands accept it.
    pub name: String,
    pub id: Id,
    pub citation: Citation,
    /// The position now in force, or null if there is none.
    pub position: Option<String>,
    /// The reason that was given with the chosen option.
    pub reason: Option<String>,
    /// Whether the position differs from what was typed, as when "2" picked an option.
    #[serde(skip)]
    pub differs_from_typed: bool,
    pub authority: Option<Authority>,
    /// Whether the decision is advisory for now, and will bind once it is merged.
    pub awaits_review: bool,
    pub applies_to: Vec<String>,
    pub overrules: Vec<Citation>,
    pub rules: Vec<CheckRule>,
    /// The last day on which the decision binds, from `--until` or from "until" and a full date in its text.
    pub until: Option<String>,
    /// The positions that this write took out of force.
    pub replaced: Vec<String>,
    /// The consultations whose changes may now be wrong because of this write.
    pub affected: Vec<Affected>,
    /// The commit that was made. Null if the store already had this content.
    pub commit: Option<Oid>,
}

#[derive(Debug, Clone, Serialize, JsonSchema)]
pub struct Affected {
    pub change: String,
    pub entry: String,
    pub reason: String,
}

impl Written {
    pub(super) fn typed_as(self, typed: &str) -> Self {
        Self { differs_from_typed: self.position.as_deref() != Some(typed), ..self }
    }

    /// `decision` is the state about to be written, and `snapshot` is the store before the write.
    pub(super) fn of(snapshot: &Snapshot, decision: &Decision) -> Result<Self> {
        let statement = match decision.standing() {
            DecisionStanding::InForce(_, version) => version.statement.clone(),
            _ => Statement::default(),
        };
        let before = snapshot.get(&decision.id)?;
        let is_merged = |id: &Id| {
            before.as_ref().is_some_and(|entry| {
                entry.decision.versions.contains_key(id) && !entry.unpublished.contains(id)
            })
        };
        let awaits_review = snapshot.is_under_review
            && statement.position.is_some()
            && statement.authority == Authority::Binding
            && !decision.head_ids().iter().any(is_merged);
        let before = before.map(|entry| entry.decision);
        let old_heads = before
            .iter()
            .flat_map(Decision::heads)
            .filter(|(id, _)| !decision.head_ids().contains(id));
        let replaced: Vec<String> =
            old_heads.filter_map(|(_, version)| version.statement.position.clone()).collect();
        let label = snapshot.label(decision)?;
        let is_first_answer = before.is_some_and(|before| before.versions.is_empty());
        let is_changed = replaced.iter().any(|old| Some(old) != statement.position.as_ref());
        let consultations = snapshot.consultations_of(&decision.id)?;
        let concern = |consultation: &Consultation| match &statement.position {
            _ if consultations
                .iter()
                .any(|later| later != consultation && later.is_one_off_for(consultation)) =>
            {
                None
            }
            Some(answer) if consultation.is_one_off() => {
                let told = consultation
                    .answer
                    .as_ref()
                    .filter(|told| is_first_answer && text::fold(told) != text::fold(answer));
                told.map(|told| format!("it was told \"{}\"", text::abridge(told, 60)))
            }
            Some(answer) if is_first_answer => parked_elsewhere(consultation, answer),
            _ => is_changed.then(|| "it relied on the old position".to_owned()),
        };
        let affected = consultations.iter().filter_map(|consultation| {
            let change = consultation.change.to_string();
            let entry = format!("Q{}", consultation.number);
            Some(Affected { change, entry, reason: concern(consultation)? })
        });
        Ok(Self {
            name: if decision.is_page { label } else { format!("q-{label}") },
            id: decision.id.clone(),
            citation: snapshot.citation(decision)?,
            affected: affected.collect(),
            authority: statement.position.as_ref().map(|_| {
                if awaits_review || decision.ended().is_some() {
                    Authority::Advisory
                } else {
                    statement.authority
                }
            }),
            awaits_review,
            position: statement.position,
            reason: statement.why,
            differs_from_typed: false,
            applies_to: statement.applies_to.into_iter().collect(),
            overrules: statement.overrules.into_iter().collect(),
            rules: decision.rules().into_iter().collect(),
            until: decision.heads().first().and_then(|(_, head)| head.last_day()),
            replaced,
            commit: None,
        })
    }
}

/// An unattended change proceeds on its own recommendation. Returns a reason if `answer` does not back that.
fn parked_elsewhere(Consultation { question, .. }: &Consultation, answer: &str) -> Option<String> {
    let recommendation = question.recommendation.as_ref()?;
    let mut options = question.options.clone();
    if !options.contains(recommendation) {
        options.push(recommendation.clone());
    }
    let backed = english::Question::new(&question.text, &options).option_backed_by(answer);
    let agrees =
        backed.is_some_and(|index| text::fold(&options[index]) == text::fold(recommendation));
    (!agrees).then(|| format!("it parked on \"{recommendation}\""))
}

impl From<Committed<Written>> for Written {
    fn from(Committed { value, commit }: Committed<Written>) -> Self {
        Self { commit, ..value }
    }
}

impl Committed<Vec<Written>> {
    pub(super) fn each(self) -> Vec<Written> {
        self.value.into_iter().map(|written| Written { commit: self.commit, ..written }).collect()
    }
}
