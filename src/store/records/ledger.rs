//! A file in `ledger/`, which records one consultation as it happened. It is never evidence.

use std::collections::BTreeSet;

use serde::{Deserialize, Serialize};

use super::decision::StoredQuestion;
use super::fields::{self, FieldLines, parse_list, render_list};
use super::name::{Id, Slug};
use super::version::{Authority, Stamp};
use crate::store::citation::Citation;

#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct Consultation {
    pub change: Slug,
    /// The `n` of `Q<n>`. Clones may give one number to different consultations.
    pub number: u32,
    pub question: StoredQuestion,
    /// `ANSWER`, `INSUFFICIENT`, the verdict on a plan, or `ONE-OFF` for a one-off reply to an `INSUFFICIENT`
    /// ask.
    pub verdict: String,
    pub answered_by: Option<String>,
    pub answer: Option<String>,
    pub authority: Option<Authority>,
    pub cited: Vec<Citation>,
    /// Each decision that was cited, with the version that was in force.
    pub relied_on: BTreeSet<(Id, Id)>,
    /// The pending question that this consultation is waiting for.
    pub queued: Option<Id>,
}

impl Consultation {
    const ONE_OFF: &str = "ONE-OFF";

    /// The follow-up entry, with the same number, that records a person's one-off reply.
    #[must_use]
    pub fn with_one_off(self, who: String, reply: &str) -> Self {
        Self {
            verdict: Self::ONE_OFF.to_owned(),
            answered_by: Some(who),
            answer: Some(reply.to_owned()),
            ..self
        }
    }

    pub fn is_one_off(&self) -> bool {
        self.verdict == Self::ONE_OFF
    }

    pub fn is_one_off_for(&self, asked: &Self) -> bool {
        self.is_one_off()
            && (&self.change, self.number, &self.queued)
                == (&asked.change, asked.number, &asked.queued)
    }
    pub fn new(change: Slug, number: u32, question: StoredQuestion, verdict: &str) -> Self {
        Self {
            change,
            number,
            question,
            verdict: verdict.to_owned(),
            answered_by: None,
            answer: None,
            authority: None,
            cited: Vec::new(),
            relied_on: BTreeSet::new(),
            queued: None,
        }
    }

    pub fn is_at(path: &str) -> bool {
        path.starts_with("ledger/") && path.ends_with(".md") && path.matches('/').count() == 2
    }

    /// Derived from the content, so that two clones never write different things to one path.
    pub fn id(&self) -> Id {
        Id::derive([self.change.as_str(), &self.render()])
    }

    pub fn path(&self) -> String {
        format!("ledger/{}/q{}-{}.md", self.change, self.number, self.id())
    }

    /// The decisions that this consultation relied on or is waiting for.
    pub fn decisions(&self) -> impl Iterator<Item = &Id> {
        self.relied_on.iter().map(|(decision, _)| decision).chain(&self.queued)
    }

    pub fn render(&self) -> String {
        let StoredQuestion { asked, text, options, recommendation } = &self.question;

        let mut out = FieldLines::default();
        out.line(format_args!("## Q{}", self.number));
        out.field("Asked", asked);
        out.field("Question", text);
        out.field("Options", render_list(options));
        out.field("Recommendation", fields::join_list(std::slice::from_ref(recommendation)));
        out.field("Verdict", &self.verdict);
        out.each("Answered by", &self.answered_by);
        if let Some(answer) = &self.answer {
            out.text("Position", answer);
        }
        out.each("Authority", self.authority);
        out.each("Cited", &self.cited);
        out.each("Relied on", self.relied_on.iter().map(|(id, version)| format!("{id} {version}")));
        out.each("Queued", &self.queued);
        out.0
    }

    /// The error describes what is wrong with the file.
    pub fn parse(path: &str, text: &str) -> Result<Self, String> {
        let change = path.split('/').nth(1).and_then(Slug::from_text);
        let change = change.ok_or("its folder's name has no letter or digit")?;
        let lines = fields::numbered(text.trim_start());
        let ((_, heading), rest) = lines.split_first().ok_or("it is empty")?;
        let number = heading.trim().strip_prefix("## Q").and_then(|number| number.parse().ok());
        let number = number.ok_or("it does not open with a `## Q<n>` line")?;
        let mut entry = Self::new(change, number, StoredQuestion::default(), "");
        for field in fields::read(rest)? {
            let value = field.line_value();
            match field.key.to_lowercase().as_str() {
                "asked" => entry.question.asked = Stamp::parse(&value),
                "question" => entry.question.text = value,
                "options" => entry.question.options = parse_list(&value),
                "recommendation" => entry.question.recommendation = fields::list_item(&value),
                "verdict" => entry.verdict = value,
                "answered by" => entry.answered_by = Some(value),
                "position" => entry.answer = Some(field.text_value()),
                "authority" => entry.authority = Some(Authority::parse(&value)),
                "cited" => entry.cited.push(Citation::verbatim(value)),
                "relied on" => {
                    let ids =
                        value.split_once(' ').and_then(|(a, b)| Id::parse(a).zip(Id::parse(b)));
                    entry.relied_on.extend(ids);
                }
                "queued" => entry.queued = Some(field.id()?),
                _ => {}
            }
        }
        if entry.question.text.is_empty() || entry.verdict.is_empty() {
            return Err("it lacks a `- Question:` or a `- Verdict:` line".to_owned());
        }
        Ok(entry)
    }
}
