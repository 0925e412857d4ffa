//! A caller's question, and the validation that it passes before it is judged or stored.

use schemars::JsonSchema;
use serde::Deserialize;

use crate::base::{Error, Kind, Result, Warnings, input, limits, text};
use crate::knowledge::{Claimed, Inquiry};
use crate::sources::{self, codeowners};
use crate::store::Stores;
use crate::store::records::{Exception, Id, Slug};

/// The fields are named as in the verdict's JSON.
#[derive(Debug, Clone, Default, Deserialize, JsonSchema)]
pub struct Query {
    /// One decision, in a sentence.
    pub question: String,
    /// The choices.
    #[serde(default, deserialize_with = "one_or_many")]
    pub options: Vec<String>,
    /// The option that you would choose.
    #[serde(alias = "recommend")]
    pub recommendation: Option<String>,
    /// The paths that you are working on.
    #[serde(default, alias = "path", deserialize_with = "one_or_many")]
    pub paths: Vec<String>,
    /// Why it matters, for someone who knows nothing of your task.
    pub context: Option<String>,
    /// Whom to ask, such as `@user`; by default the paths' code owners.
    #[serde(default, deserialize_with = "one_or_many")]
    pub to: Vec<String>,
    /// A word to list the decision under, such as `logging`.
    pub topic: Option<String>,
    /// Globs that you propose to limit the answer to; omit for the whole repository.
    #[serde(default, deserialize_with = "one_or_many")]
    pub applies_to: Vec<String>,
    /// A name for the queued question.
    pub slug: Option<String>,
    pub asker: Option<String>,
    /// The change whose ledger records this ask.
    pub change: Option<String>,
    /// The citation of a passage that settles the question.
    pub cite: Option<String>,
    /// That passage's deciding words, verbatim.
    pub quote: Option<String>,
    /// The option that the quote supports.
    pub choice: Option<String>,
    /// The unattended run that is asking; its intent may answer.
    pub run: Option<String>,
    #[serde(default)]
    pub no_queue: bool,
    /// Why you ask; used in the commit subject.
    pub reason: Option<String>,
    /// The hash of the agent's dialog in which the question was asked.
    #[serde(skip)]
    pub dialog: Option<Id>,
    #[serde(skip)]
    pub exception: Option<Exception>,
    #[serde(skip)]
    pub explains: bool,
    /// Whether the oracle itself is asking. `stats` does not count such asks.
    #[serde(skip)]
    pub is_own: bool,
}

impl Query {
    pub fn checked(&self, warnings: &Warnings) -> Result<Self> {
        let line = |what: &str, raw: &String| input::asked(what, raw, limits::LINE_BYTES, warnings);
        let optional = |what: &str, raw: &Option<String>| {
            raw.as_ref().filter(|raw| !raw.trim().is_empty()).map(|raw| line(what, raw)).transpose()
        };
        let question = input::asked("question", &self.question, limits::QUESTION_BYTES, warnings)?;
        limits::check_count("options", self.options.len(), limits::OPTIONS)?;
        let mut options = Vec::new();
        for option in &self.options {
            let option = line("option", option)?;
            if !options.contains(&option) {
                options.push(option);
            }
        }
        if self.cite.is_some() != self.quote.is_some()
            || (self.choice.is_some() && self.cite.is_none())
        {
            return Err(Error::new(Kind::Usage, "a reading needs both `cite` and `quote`")
                .hint("take both from one passage that `git oracle lookup` gives"));
        }
        limits::check_size(
            "quote",
            self.quote.as_deref().unwrap_or_default(),
            limits::ANSWER_BYTES,
        )?;
        let name = |what: &str, raw: &Option<String>| -> Result<Option<String>> {
            optional(what, raw)?.map(|raw| Ok(Slug::typed(what, &raw)?.to_string())).transpose()
        };
        limits::check_count("owners", self.to.len(), limits::OPTIONS)?;
        limits::check_count("globs", self.applies_to.len(), limits::PATHS)?;
        let context = self.context.as_ref().filter(|raw| !raw.trim().is_empty());
        Ok(Self {
            question,
            options,
            context: context
                .map(|raw| input::asked("context", raw, limits::QUESTION_BYTES, warnings))
                .transpose()?,
            to: self.to.iter().map(|raw| owner(raw)).collect::<Result<_>>()?,
            recommendation: optional("recommendation", &self.recommendation)?,
            topic: name("topic", &self.topic)?,
            applies_to: self
                .applies_to
                .iter()
                .map(|glob| sources::checked_glob(glob))
                .collect::<Result<_>>()?,
            slug: name("slug", &self.slug)?,
            asker: optional("asker", &self.asker)?,
            change: name("change", &self.change)?,
            cite: self.cite.as_deref().map(|citation| text::abridge(citation, limits::LINE_BYTES)),
            choice: optional("choice", &self.choice)?,
            run: optional("run", &self.run)?,
            reason: optional("reason", &self.reason)?,
            ..self.clone()
        })
    }

    /// A copy of the query for internal use, which writes nothing to the queue, a ledger or the log.
    pub fn without_effects(&self) -> Self {
        let (change, cite, quote, choice, run) = Default::default();
        Self { no_queue: true, is_own: true, change, cite, quote, choice, run, ..self.clone() }
    }

    pub fn inquiry(&self) -> Inquiry {
        let claim = self.cite.clone().zip(self.quote.clone()).map(|(citation, quote)| Claimed {
            citation: citation.as_str().into(),
            quote,
            choice: self.choice.clone(),
        });
        Inquiry {
            claim,
            explains: self.explains,
            ..Inquiry::new(&self.question, &self.options, &self.paths)
        }
    }
}

fn owner(raw: &str) -> Result<String> {
    let typed = input::line("owner", raw)?;
    let owner = if typed.contains('@') { typed } else { format!("@{typed}") };
    let error = || {
        Error::usage(format!("{raw:?} names no owner"))
            .hint("write @user, @group/team or an address")
    };
    Some(owner).filter(|owner| codeowners::is_owner(owner)).ok_or_else(error)
}

pub fn one_or_many<'de, D: serde::Deserializer<'de>>(
    deserializer: D,
) -> Result<Vec<String>, D::Error> {
    #[derive(Deserialize)]
    #[serde(untagged, expecting = "expected a string or a list of strings")]
    enum Strings {
        Many(Vec<String>),
        One(Option<String>),
    }
    Ok(match Strings::deserialize(deserializer)? {
        Strings::Many(many) => many,
        Strings::One(one) => one.into_iter().collect(),
    })
}

pub fn checked_query(stores: &Stores, query: &Query) -> Result<Query> {
    let paths = stores.repo().paths_from_root(&query.paths)?;
    Ok(Query { paths, ..query.checked(stores.warnings)? })
}
