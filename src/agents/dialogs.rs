//! The questions in each client's dialog, and the replies to them.

use std::collections::BTreeSet;

use serde_json::Value;

use crate::agents::clients::{CLIENTS, Client, ClosedDialog, filled};
use crate::asking::Query;
use crate::base::limits;
use crate::base::text;
use crate::deciding::DialogReply;
use crate::knowledge::english;
use crate::store::records::{Decision, Id, Note};

const RECOMMENDED: &str = "(recommended)";
/// The answers that clients report when the user picked no option.
const NO_PICK: &[&str] = &["[No preference]", "None of the above"];

/// One question in a call of a question tool.
pub struct DialogQuestion<'e> {
    pub raw: &'e Value,
    pub text: &'e str,
    pub labels: Vec<&'e str>,
    pub is_multiple: bool,
    /// The reply's key in the response, for clients that do not key replies by the question's text.
    key: String,
}

pub fn is_question(tool: &str) -> bool {
    CLIENTS.iter().any(|client| client.question_tools.contains(&tool))
}

pub fn questions_of<'e>(input: &'e Value, response: &'e Value) -> Vec<DialogQuestion<'e>> {
    if let Some(fields) = input["requestedSchema"]["properties"].as_object() {
        // Copilot's dialog is a form. If the form has only one field, its message is the question.
        let message = input["message"].as_str().filter(|_| fields.len() == 1);
        let field = |(name, raw)| DialogQuestion::new(raw, message, String::clone(name));
        return fields.iter().map(field).collect();
    }
    let listed = input["questions"].as_array().or(response["questions"].as_array());
    let all = listed.map_or(std::slice::from_ref(input), Vec::as_slice).iter().enumerate();
    let asked = all.map(|(index, raw)| {
        DialogQuestion::new(
            raw,
            None,
            raw["id"].as_str().map_or_else(|| index.to_string(), str::to_owned),
        )
    });
    asked.collect()
}

impl<'e> DialogQuestion<'e> {
    fn new(raw: &'e Value, text: Option<&'e str>, key: String) -> Self {
        let first =
            |value: &'e Value, keys: &[&str]| keys.iter().find_map(|key| value[key].as_str());
        let offered = if raw["items"].is_object() { &raw["items"] } else { raw };
        let options = ["options", "choices", "enum", "oneOf", "anyOf"]
            .iter()
            .find_map(|key| offered[key].as_array());
        let label =
            |option: &'e Value| option.as_str().or(first(option, &["label", "title", "const"]));
        let labels = match options {
            None if raw["type"] == "yesno" || raw["type"] == "boolean" => vec!["Yes", "No"],
            options => {
                options.into_iter().flatten().map(|one| label(one).unwrap_or_default()).collect()
            }
        };
        Self {
            raw,
            text: text.or(first(raw, &["question", "title", "description"])).unwrap_or_default(),
            labels,
            is_multiple: raw["multiSelect"] == true || raw["type"] == "array",
            key,
        }
    }

    /// Builds the query for this question. `context` has the fields that all of the call's questions share.
    pub fn query(&self, context: &Query) -> Query {
        let recommended = self.labels.iter().find(|label| unmarked(label).is_some());
        Query {
            question: self.text.to_owned(),
            options: self.options(),
            recommendation: recommended.map(|label| option_of(label)),
            context: self.context(),
            dialog: Some(self.id()),
            ..context.clone()
        }
    }

    /// Like `query`, but for a question that will be queued. Whoever answers it means to help this `asker` (a
    /// run or a session), so the answer is not filled in automatically for any other asker.
    pub fn query_for(&self, asker: &str, context: &Query) -> Query {
        Query { dialog: Some(self.id_for(asker)), ..self.query(context) }
    }

    fn id_for(&self, asker: &str) -> Id {
        Id::derive([self.id().as_str(), asker])
    }

    /// False if the question may be asking for consent, which no record can give in a person's place.
    pub fn is_general_choice(&self) -> bool {
        english::Question::new(self.text, &self.options()).is_general_choice()
    }

    /// Whether `decision` was made on this very dialog: the same words, options and descriptions.
    pub fn is_the_dialog_of(&self, decision: &Decision, asker: &str) -> bool {
        let Some(question) = &decision.question else { return false };
        let folded =
            |all: &[String]| all.iter().map(|one| text::fold(one)).collect::<BTreeSet<_>>();
        let says_the_same = match decision.notes(Note::Dialog).collect::<Vec<_>>()[..] {
            [] => self.descriptions().is_empty() && decision.notes(Note::Context).next().is_none(),
            ref dialogs => {
                [self.id(), self.id_for(asker)].iter().any(|id| dialogs.contains(&id.as_str()))
            }
        };
        says_the_same
            && text::fold(&question.text) == text::fold(self.text)
            && folded(&question.options) == folded(&self.options())
    }

    fn options(&self) -> Vec<String> {
        self.labels.iter().map(|label| option_of(label)).collect()
    }

    fn id(&self) -> Id {
        let options: BTreeSet<String> = self.options().iter().map(|one| text::fold(one)).collect();
        let header = filled(&self.raw["header"]).map(|header| text::fold(&header));
        Id::derive(
            [text::fold(self.text)]
                .into_iter()
                .chain(header)
                .chain(options)
                .chain(self.descriptions()),
        )
    }

    /// The options' descriptions and previews, as a set, so that the order of the options does not matter.
    fn descriptions(&self) -> BTreeSet<String> {
        let mut all = BTreeSet::new();
        for option in self.raw["options"].as_array().into_iter().flatten() {
            let label = text::fold(&option_of(option["label"].as_str().unwrap_or_default()));
            let said =
                ["description", "preview"].into_iter().filter_map(|key| filled(&option[key]));
            all.extend(
                said.filter(|said| text::fold(said) != label)
                    .map(|said| format!("{label}: {said}")),
            );
        }
        // The field of a form has one description for all its options.
        all.extend(filled(&self.raw["description"]).filter(|said| said != self.text));
        all
    }

    /// What the dialog says beside its question: a header, and what each option would mean.
    fn context(&self) -> Option<String> {
        let described = |option: &Value| {
            Some(format!(
                "{}: {}",
                option_of(option["label"].as_str()?),
                filled(&option["description"])?
            ))
        };
        let options = self.raw["options"].as_array().into_iter().flatten().filter_map(described);
        let parts: Vec<String> = filled(&self.raw["header"]).into_iter().chain(options).collect();
        (!parts.is_empty()).then(|| text::abridge(&parts.join(" · "), limits::LINE_BYTES))
    }

    /// The question with `advice` added to one option's description. That option moves to the top, unless the
    /// question may ask for consent. Its label is unchanged, since the agent matches the reply against it.
    pub fn with_advice(&self, index: usize, advice: &str) -> Value {
        let mut question = self.raw.clone();
        if let Some(options) = question["options"].as_array_mut() {
            let description = options[index]["description"].as_str().unwrap_or_default();
            options[index]["description"] = format!("{advice} {description}").trim_end().into();
            if self.is_general_choice() {
                options[..=index].rotate_right(1);
            }
        }
        question
    }

    /// The person's reply to this question, if any. `count` is the number of questions in the dialog.
    pub fn reply_in(&self, client: &Client, response: &Value, count: usize) -> Option<DialogReply> {
        let dialog = ClosedDialog {
            question: self.raw,
            text: self.text,
            key: &self.key,
            is_alone: count == 1,
            response,
        };
        let (answer, note) = (client.reply_in)(&dialog)
            .filter(|(answer, _)| !NO_PICK.iter().any(|no| no.eq_ignore_ascii_case(answer)))?;
        // Several picks are joined by commas, perhaps in quotes, with whatever was typed.
        let mut labels: Vec<&str> = self
            .labels
            .iter()
            .map(|label| label.trim())
            .filter(|label| !label.is_empty())
            .collect();
        labels.sort_by_key(|label| std::cmp::Reverse(label.len()));
        let mut picked = Vec::new();
        let mut rest = format!(", {answer}, ");
        for label in labels.into_iter().filter(|label| self.is_multiple || **label == answer) {
            let forms = [format!(", {label},"), format!(",{label},"), format!(", \"{label}\",")];
            if let Some(form) = forms.iter().find(|form| rest.contains(*form)) {
                picked.push(option_of(label));
                rest = rest.replacen(form, ",", 1);
            }
        }
        let typed: Vec<String> =
            filled(&rest.trim_matches([',', ' ']).into()).into_iter().chain(note).collect();
        let some = |text: String| Some(text).filter(|text| !text.is_empty());
        Some(DialogReply { picked: some(picked.join(", ")), typed: some(typed.join(". ")) })
    }
}

/// The label without its "(recommended)" suffix. `None` if the label has no such suffix.
fn unmarked(label: &str) -> Option<&str> {
    let (option, end) = label.split_at_checked(label.len().checked_sub(RECOMMENDED.len())?)?;
    end.eq_ignore_ascii_case(RECOMMENDED).then_some(option)
}

fn option_of(label: &str) -> String {
    text::one_line(unmarked(label).unwrap_or(label))
}
