//! Groups the replies to each question, even when the question was asked several times in different words.

use std::collections::{BTreeMap, BTreeSet, HashMap};

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::base::text;
use crate::knowledge::english::{self, Question};

#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(default)]
pub struct Harvested {
    pub question: String,
    /// The reply that was given most often, in the person's own words.
    pub reply: String,
    pub count: usize,
    pub other_replies: Vec<String>,
    /// The message from which a model extracted the reply. If this is present, the model wrote the question.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub message: Option<String>,
    /// The login of the reply's author, if the reply is from a review comment.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub said_by: Option<String>,
    /// The comment's URL, or the session's client and date.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub source: Option<String>,
    /// The folder of the file that the review comment was on, as a glob.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub applies_to: Vec<String>,
}

#[derive(Default)]
pub struct Groups {
    all: Vec<HarvestGroup>,
    by_wording: HashMap<String, usize>,
    /// Questions can be the same only if they have the same search terms, so only those are compared.
    by_terms: HashMap<BTreeSet<String>, Vec<usize>>,
    added: usize,
}

#[derive(Default)]
struct HarvestGroup {
    wordings: Vec<String>,
    /// For each normalised reply: how often it was given, its latest position in the order, and its latest
    /// form.
    replies: BTreeMap<String, (usize, usize, Harvested)>,
}

impl Groups {
    /// Adds a reply. Replies must be added oldest first.
    pub fn add(&mut self, one: Harvested) {
        let index = self
            .by_wording
            .get(&one.question)
            .copied()
            .unwrap_or_else(|| self.place(&one.question));
        self.added += 1;
        let known = self.all[index].replies.entry(text::fold(&one.reply)).or_default();
        *known = (known.0 + 1, self.added, one);
    }

    fn place(&mut self, wording: &str) -> usize {
        let asked = Question::new(wording, &[]);
        let alike =
            self.by_terms.entry(english::search_terms(wording).into_iter().collect()).or_default();
        let is_same = |index: &usize| {
            asked.is_same_as(&Question::new(&self.all[*index].wordings[0], &[])).is_ok()
        };
        let index = alike.iter().copied().find(is_same).unwrap_or(self.all.len());
        if index == self.all.len() {
            alike.push(index);
            self.all.push(HarvestGroup::default());
        }
        self.all[index].wordings.push(wording.to_owned());
        self.by_wording.insert(wording.to_owned(), index);
        index
    }

    /// How many replies have been added.
    pub fn replies(&self) -> usize {
        self.added
    }

    /// One wording of each question, newest first.
    pub fn questions(&self) -> impl Iterator<Item = &String> {
        self.all.iter().rev().map(|group| &group.wordings[0])
    }

    /// Each group's wordings and its most frequent reply. In a tie, the latest reply wins.
    pub fn finish(self) -> impl Iterator<Item = (Vec<String>, Harvested)> {
        self.all.into_iter().filter_map(|HarvestGroup { wordings, replies }| {
            let mut replies = Vec::from_iter(replies.into_values());
            let count = replies.iter().map(|(times, ..)| times).sum();
            replies.sort_by_key(|(times, last, _)| (*times, *last));
            let (.., leading) = replies.pop()?;
            let other_replies = replies.into_iter().rev().map(|(.., other)| other.reply).collect();
            let question = wordings[0].clone();
            Some((wordings, Harvested { question, count, other_replies, ..leading }))
        })
    }
}
