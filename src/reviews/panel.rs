//! Collects exactly one envelope from each reviewer, or reports which envelope is invalid and where.

use std::collections::BTreeMap;

use super::documents::{self, Misreading};
use super::review::{self, Grade, Keyword, Review};
use crate::base::yaml::{Flaw, Node, Value};
use crate::base::{Error, Result, limits, text};

const USUAL_REVIEWERS: [&str; 5] =
    ["metis", "momus", "redteam-security", "redteam-scope", "redteam-assumptions"];

/// A text that may hold envelopes.
pub struct Input {
    /// The input's name in error messages.
    pub name: String,
    pub text: String,
    /// Whether the file was only found in a named folder, and so may be unrelated to the reviews.
    pub is_incidental: bool,
}

pub struct Panel {
    reviewers: Vec<String>,
    /// Each reviewer's envelope, with the input and line where it was found.
    received: BTreeMap<String, (Review, String)>,
    /// `plan_dir` and `task`, each with the name of the input that gave it.
    context: BTreeMap<&'static str, (String, String)>,
}

impl Panel {
    /// With no names, the panel is `USUAL_REVIEWERS`.
    pub fn new(names: &[String]) -> Result<Self> {
        limits::check_count("reviewers", names.len(), limits::REVIEWERS)?;
        let mut reviewers: Vec<String> = names.iter().map(|name| usual_form(name)).collect();
        if reviewers.iter().any(|name| letters(name).is_empty()) {
            return Err(Error::usage("a reviewer's name is empty").hint("write `--reviewers a,b`"));
        }
        reviewers.sort_by_cached_key(|name| {
            (
                USUAL_REVIEWERS.iter().position(|usual| usual == name).unwrap_or(usize::MAX),
                letters(name),
            )
        });
        reviewers.dedup_by_key(|name| letters(name));
        if reviewers.is_empty() {
            reviewers = USUAL_REVIEWERS.map(str::to_owned).to_vec();
        }
        Ok(Self { reviewers, received: BTreeMap::new(), context: BTreeMap::new() })
    }

    pub fn read(&mut self, input: &Input) -> Result<()> {
        let documents = self.documents(input, &input.text, 1, None)?;
        if documents.is_empty() && (!input.is_incidental || self.named_by(input).is_some()) {
            let problem =
                if input.text.trim().is_empty() { "it is empty" } else { "it holds no review" };
            return Err(self.malformed(input, None, Flaw { line: 1, problem: problem.to_owned() }));
        }
        documents.iter().flat_map(Node::items).try_for_each(|node| self.read_document(input, node))
    }

    /// The value of `plan_dir` or `task`, and the name of the input that gave the value.
    pub fn context(&self, key: &str) -> Option<&(String, String)> {
        self.context.get(key)
    }

    /// The envelopes in the panel's order, regardless of input order. Fails if any is missing.
    pub fn envelopes(&self) -> Result<Vec<Review>> {
        if let Some(missing) = self.missing() {
            return Err(Error::usage(format!("there is no review from {missing}")).hint(
                "run each reviewer that is missing, or name the panel with `--reviewers a,b`",
            ));
        }
        Ok(self
            .reviewers
            .iter()
            .filter_map(|name| Some(self.received.get(name)?.0.clone()))
            .collect())
    }

    fn read_document(&mut self, input: &Input, node: &Node) -> Result<()> {
        let slots = self.slots_in(node);
        let is_envelope =
            ["reviewer", "verdict", "findings"].iter().any(|key| node.get(key).is_some());
        if is_envelope || (slots.is_empty() && node.get("plan_dir").or(node.get("task")).is_none())
        {
            return self.receive(input, node, None);
        }
        for key in ["plan_dir", "task"] {
            let given = review::optional(node, key).or_else(|flaw| match key {
                "task" => Ok(None),
                _ => Err(Error::usage(format!(
                    "{}, line {}: {}",
                    input.name, flaw.line, flaw.problem
                ))),
            });
            let Some(value) = given? else { continue };
            let (known, first) =
                self.context.entry(key).or_insert((value.clone(), input.name.clone()));
            if *known != value {
                return Err(Error::usage(format!("{first} and {} differ on `{key}`", input.name))
                    .hint("give the reviews of one plan at a time"));
            }
        }
        for (slot, value) in slots.iter().map(|(slot, value)| (slot.as_str(), *value)) {
            // An orchestrator may paste in a reviewer's whole reply.
            let pasted = match &value.value {
                Value::Text(reply) => self.documents(input, reply, value.line + 1, Some(slot))?,
                _ => value.items().to_vec(),
            };
            if pasted.is_empty() {
                return Err(self.malformed(input, Some(slot), value.flaw("it is empty")));
            }
            pasted.iter().try_for_each(|node| self.receive(input, node, Some(slot)))?;
        }
        Ok(())
    }

    /// The envelopes stored under keys that name their reviewers, at any depth.
    fn slots_in<'n>(&self, node: &'n Node) -> Vec<(String, &'n Node)> {
        let slots = |(key, value): &'n (String, Node)| match key.strip_suffix("_envelope") {
            Some(name) => vec![(name.to_owned(), value)],
            None if value.get("verdict").is_some() => vec![(
                self.member(key).or(self.member(&format!("redteam{key}"))).unwrap_or(key).clone(),
                value,
            )],
            None => self.slots_in(value),
        };
        node.entries().iter().flat_map(slots).collect()
    }

    /// Adds one envelope. `slot` is the reviewer named by the key that the envelope is under.
    fn receive(&mut self, input: &Input, node: &Node, slot: Option<&str>) -> Result<()> {
        let signed =
            review::optional(node, "reviewer").map_err(|flaw| self.malformed(input, slot, flaw))?;
        let is_validators = matches!(review::optional(node, "verdict"), Ok(Some(word)) if ["PASS", "FAIL"].contains(&&*word.to_uppercase()));
        let Some(name) = slot.or(signed.as_deref()) else {
            if input.is_incidental && is_validators && self.named_by(input).is_none() {
                return Ok(());
            }
            return Err(self.malformed(input, None, node.flaw("`reviewer` is missing")));
        };
        if let Some(other) = signed.as_ref().filter(|signed| letters(signed) != letters(name)) {
            let signature = node.get("reviewer").unwrap_or(node);
            return Err(self.malformed(
                input,
                slot,
                signature.flaw(format!("its `reviewer` is {other}")),
            ));
        }
        let place = format!("{}, line {}", input.name, node.line);
        let Some(reviewer) = self.member(name).cloned() else {
            // The folder may also hold the previous iteration's verdict, or a validator's result.
            let is_review = review::optional(node, "verdict")
                .ok()
                .flatten()
                .is_some_and(|word| Grade::from_word(&word).is_ok());
            if input.is_incidental && (letters(name) == "oracle" || !is_review) {
                return Ok(());
            }
            return Err(Error::usage(format!(
                "{place}: {name} is not on the panel ({})",
                self.reviewers.join(", ")
            ))
            .hint("name the whole panel with `--reviewers a,b`"));
        };
        let envelope = Review::read(node, &reviewer)
            .map_err(|flaw| self.malformed(input, Some(name), flaw))?;
        match self.received.insert(reviewer.clone(), (envelope, place.clone())) {
            Some((_, first)) => Err(Error::usage(format!(
                "{place}: a duplicate review from {reviewer}; the first is at {first}"
            ))
            .hint("keep the one that is current")),
            None => Ok(()),
        }
    }

    fn documents(
        &self,
        input: &Input,
        text: &str,
        line: usize,
        slot: Option<&str>,
    ) -> Result<Vec<Node>> {
        documents::find(text, line).map_err(|Misreading { flaw, reviewer }| {
            self.malformed(input, slot.or(reviewer.as_deref()), flaw)
        })
    }

    fn malformed(
        &self,
        input: &Input,
        reviewer: Option<&str>,
        Flaw { line, problem }: Flaw,
    ) -> Error {
        let named =
            reviewer.map(|name| self.member(name).cloned().unwrap_or_else(|| usual_form(name)));
        let whose = match (named.or_else(|| self.named_by(input).cloned()), self.missing()) {
            (Some(reviewer), _) => format!("the review from {reviewer}"),
            (None, Some(missing)) => format!("a review, perhaps from {missing},"),
            (None, None) => "a review".to_owned(),
        };
        Error::usage(format!("{}, line {line}: {whose} cannot be used: {problem}", input.name))
            .hint("fix it, or run that reviewer again; there is no verdict without it")
    }

    fn member(&self, name: &str) -> Option<&String> {
        self.reviewers.iter().find(|reviewer| letters(reviewer) == letters(name))
    }

    /// The reviewer that a file is named after.
    fn named_by(&self, input: &Input) -> Option<&String> {
        let file = input.name.rsplit(['/', '\\']).next().unwrap_or_default();
        let words = format!("-{}-", usual_form(&file.replace('.', "-")));
        self.reviewers.iter().find(|reviewer| words.contains(&format!("-{reviewer}-")))
    }

    fn missing(&self) -> Option<String> {
        let names = self.reviewers.iter().filter(|name| !self.received.contains_key(*name));
        Some(names.cloned().collect::<Vec<_>>().join(", ")).filter(|names| !names.is_empty())
    }
}

fn usual_form(name: &str) -> String {
    text::abridge(name, 100).to_lowercase().replace(['_', ' '], "-")
}

/// Normalises a name for comparison, so that "Red-Team Scope" and `redteam_scope` are one reviewer.
fn letters(name: &str) -> String {
    usual_form(name).chars().filter(|c| c.is_alphanumeric()).collect()
}
