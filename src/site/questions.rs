//! What the site shows of a waiting question. Replies that were not kept, and text from other stores, are
//! left out.

use serde::Serialize;

use super::card::{Card, SUMMARY_WIDTH, Standing};
use super::catalog::{SiteCatalog, question_url};
use super::public::Public;
use crate::base::text::shell_word;
use crate::deciding::{Side, Waiting};
use crate::sources::plain;

#[derive(Serialize)]
pub struct ShownQuestion {
    pub card: Card,
    /// Why the question is in conflict, or has been reopened.
    reason: Option<Public>,
    pub context: Option<Public>,
    asker: Option<Public>,
    times: u64,
    /// How many of the question's owners are known only by an e-mail address.
    unnamed_owners: usize,
    recommendation: Option<Public>,
    /// Each option, with the command that picks it.
    options: Vec<(Public, Option<Public>)>,
    sides: Vec<ShownSide>,
    ended_answer: Option<Public>,
    decision_url: Option<String>,
    is_in_review: bool,
    issue: Option<Public>,
}

#[derive(Serialize)]
struct ShownSide {
    /// `None` for a retirement.
    position: Option<Public>,
    people: Vec<Public>,
    date: Public,
    /// The page that states this side, if it comes from another source.
    source: Option<Card>,
}

/// Builds the questions to show. Also notes on each record the conflicts in which it is a side.
pub fn shown(waiting: &[Waiting], catalog: &mut SiteCatalog) -> Vec<ShownQuestion> {
    let by_name = catalog.by_name();
    let mut questions = Vec::new();
    for one in waiting {
        let url = question_url(&one.id);
        catalog.moved.remove(&url);
        let decided = by_name.get(&format!("queue {}", one.name)).filter(|_| one.is_decided);
        let mut side = |Side { position, source, .. }: &Side| {
            let Some(record) = by_name.get(source).map(|at| &mut catalog.records[*at]) else {
                // A version's source is its date and decider. Any other source is in a store with no pages.
                let (date, who) = source
                    .split_once(' ')
                    .filter(|(date, _)| date.starts_with(char::is_numeric))?;
                return Some(ShownSide {
                    position: position.as_deref().map(Public::new),
                    people: Vec::from_iter(Public::person(who)),
                    date: Public::new(date),
                    source: None,
                });
            };
            record.disputed_in.push(url.clone());
            let words = |position: &String| {
                Public::new(&if record.document.is_some() {
                    plain(position)
                } else {
                    position.clone()
                })
            };
            Some(ShownSide {
                position: position.as_ref().map(words),
                people: record.card.people.clone(),
                date: record.card.date.clone(),
                source: Some(record.card.clone()),
            })
        };
        let sides = one.sides.iter().filter_map(&mut side).collect();
        let with_command = |option: &String| {
            let command = format!(
                "git oracle answer --literal -- {} {}",
                shell_word(&one.name),
                shell_word(option)
            );
            (
                Public::new(option),
                Some(Public::new(&command)).filter(|shown| **shown == command && !one.is_decided),
            )
        };
        let people: Vec<Public> =
            one.owners.iter().filter_map(|owner| Public::person(owner)).collect();
        questions.push(ShownQuestion {
            reason: one.reason.as_deref().map(Public::new),
            context: one.context.as_deref().map(Public::new),
            asker: one.asker.as_deref().and_then(Public::person),
            times: one.times_asked,
            unnamed_owners: one.owners.len() - people.len(),
            recommendation: one.recommendation.as_deref().map(Public::new),
            options: one.options.iter().map(with_command).collect(),
            sides,
            ended_answer: one.earlier.as_deref().filter(|_| one.is_decided).map(Public::new),
            decision_url: decided.map(|at| catalog.records[*at].card.url.clone()),
            is_in_review: !one.proposed.is_empty(),
            issue: one.issue.as_deref().and_then(Public::url),
            card: Card {
                url,
                title: Public::new(one.question.as_deref().unwrap_or(&one.name)),
                summary: Public::abridged(&one.options.join(" · "), SUMMARY_WIDTH),
                standing: Standing::Waiting,
                kind: Public::new("question"),
                people,
                date: Public::new(one.asked.as_deref().unwrap_or_default()),
                scope: Public::all(&one.paths),
            },
        });
    }
    questions
}
