//! Checks a position before it is written, for sources that are close to it or that contradict it.

use super::terms::Terms;
use super::written::Written;
use crate::base::{Error, Result, Warning, text};
use crate::knowledge::{Bearing, Candidate, Given, Knowledge, Neighbour, Source, neighbours};
use crate::store::records::{Authority, Decision, Exception, Note};
use crate::store::{Citation, Transaction};
use crate::store::{Marker, Stores};

const SHOWN: usize = 3;

/// The passages on the same matter that existed when a position was written.
#[derive(Default)]
pub struct PassagesSeen(Vec<String>);

/// Refuses a binding position that contradicts a source without overruling it, and warns about close sources.
/// `own` is the decision being written, if it already exists.
pub fn check(
    knowledge: &Knowledge,
    question: &str,
    own: Option<&Decision>,
    position: &str,
    terms: &Terms,
) -> Result<PassagesSeen> {
    let scope = terms.applies_to.as_deref().unwrap_or_default();
    let near = near_in(knowledge, question, own, position, scope)?;
    // Settling a conflict overrules the losing sides automatically, so they need no `--overrules`.
    let sides: Vec<Citation> = own
        .iter()
        .flat_map(|own| own.mentions(Note::Conflict))
        .filter_map(|side| side.citation)
        .chain(own.and_then(Exception::asked_in).map(|asked| asked.citation))
        .collect();
    let stands = |one: &&Neighbour| {
        ![&terms.overrules, &sides].iter().any(|named| is_among(named, &one.found.source))
    };
    if let Some(against) = near
        .iter()
        .filter(stands)
        .find(|one| one.bearing == Bearing::Against && terms.authority != Some(Authority::Advisory))
    {
        return Err(refusal(against));
    }
    let mut shown: Vec<&Neighbour> = Vec::new();
    for one in near.iter().filter(stands) {
        if shown.len() < SHOWN && !shown.iter().any(|other| overlap(&one.found, &other.found)) {
            shown.push(one);
        }
    }
    for one in shown {
        let source = &one.found.source;
        let warning = match source.question().filter(|_| one.bearing == Bearing::MayBeAgainst) {
            Some(theirs) => {
                let citation = text::shell_word(&source.citation);
                Warning::new(format!(
                    "this may go against {}, the answer to \"{}\"",
                    quoted(one),
                    text::abridge(&theirs.text, 200)
                ))
                .hint(format!(
                    "if it is the same question, run `git oracle retire {citation} -m <reason>`"
                ))
                .hint(format!(
                    "if not, run `git oracle teach {citation} --not-for {}`",
                    text::shell_word(question)
                ))
            }
            None => Warning::new(format!("close to this: {}", quoted(one))),
        };
        knowledge.stores.warnings.add(warning);
    }
    Ok(PassagesSeen::of(&near))
}

/// A correction may contradict this repository's sources, but must explicitly overrule a base's source.
pub fn check_against_bases(near: &[Neighbour], overruled: &[Citation]) -> Result<()> {
    let is_against = |one: &&Neighbour| {
        let source = &one.found.source;
        one.bearing == Bearing::Against && source.base().is_some() && !is_among(overruled, source)
    };
    near.iter().find(is_against).map_or(Ok(()), |against| Err(refusal(against)))
}

/// `record` does not show a queued conflict's sides, so a losing side in a base needs explicit `--overrules`.
pub fn check_sides_in_bases(
    stores: &Stores,
    losing: &[Citation],
    overruled: &[Citation],
) -> Result<()> {
    let unnamed = losing
        .iter()
        .find(|side| side.in_base().is_some() && !overruled.contains(&stores.lasting(side)));
    unnamed.map_or(Ok(()), |side| {
        Err(Error::refused(format!("nothing was written, since this goes against {side}"))
            .hint(format!("to prevail over it, add `--overrules {}`", text::shell_word(side))))
    })
}

fn is_among(citations: &[Citation], source: &Source) -> bool {
    // With a single base, its sources' citations omit the base's name, while a stored citation includes it.
    let unnamed = |cited: &Citation| {
        cited.in_base().map(|(own, _)| own.in_store(&Marker::Base(String::new())))
    };
    let is_cited = |one: &Source| {
        citations
            .iter()
            .any(|cited| *cited == one.citation || unnamed(cited).as_ref() == Some(&one.citation))
    };
    [source].into_iter().chain(source.promoted_to()).any(is_cited)
}

fn quoted(one: &Neighbour) -> String {
    format!("{} — \"{}\"", one.found.source.citation, text::abridge(&one.found.passage.quote, 200))
}

fn refusal(against: &Neighbour) -> Error {
    let source = &against.found.source;
    let citation = text::shell_word(&source.citation);
    let change = match source.decision {
        _ if source.base().is_some() => "or have it changed in the base".to_owned(),
        Some(_) => format!(
            "to correct that, run `git oracle teach {citation} --position <text> -m <reason>`"
        ),
        None => format!("or change {} itself", source.path()),
    };
    Error::refused(format!("nothing was written, since this goes against {}", quoted(against)))
        .hint(format!("to prevail over it, add `--overrules {citation}`"))
        .hint(change)
        .hint(format!(
            "if it is about something else, run `git oracle teach {citation} --not-for <question>`"
        ))
}

/// Whether one quote contains the other, as when search finds both a sentence and its whole passage.
fn overlap(one: &Candidate, other: &Candidate) -> bool {
    let [ours, theirs] = [one, other].map(|found| &found.passage.quote);
    one.source.is_same_as(&other.source) && (ours.contains(theirs) || theirs.contains(ours))
}

/// The passages that are close to a position, in any part of the repository.
pub fn near(
    knowledge: &Knowledge,
    question: &str,
    own: Option<&Decision>,
    position: &str,
) -> Result<Vec<Neighbour>> {
    near_in(knowledge, question, own, position, &[])
}

fn near_in(
    knowledge: &Knowledge,
    question: &str,
    own: Option<&Decision>,
    position: &str,
    scope: &[String],
) -> Result<Vec<Neighbour>> {
    let given = Given { question, options: own.map_or(&[], Decision::options), position, scope };
    let mut near = knowledge.read(|ladder| neighbours(ladder, given))?;
    near.retain(|one| {
        one.found.source.decision.as_ref().is_none_or(|stored| {
            stored.marker.is_base() || own.is_none_or(|own| own.id != stored.entry.decision.id)
        })
    });
    Ok(near)
}

impl PassagesSeen {
    pub fn of(near: &[Neighbour]) -> Self {
        Self(
            near.iter()
                .filter(|one| one.bearing == Bearing::SameMatter)
                .map(|one| one.found.mark())
                .collect(),
        )
    }

    /// Notes these passages on a decision that the transaction has staged.
    pub fn note(&self, transaction: &mut Transaction, written: &Written) -> Result<()> {
        if let Some(mut decision) = transaction.current(&written.id)?.filter(|_| !self.0.is_empty())
        {
            self.0.iter().for_each(|mark| decision.note(Note::Beside, mark));
            transaction.put(decision);
        }
        Ok(())
    }
}

/// The sources that `answer` to a pending question is found to contradict, each with its quote.
pub fn goes_against(
    knowledge: &Knowledge,
    name: &str,
    answer: &str,
) -> Result<Vec<(Citation, String)>> {
    let asked = knowledge.stores.read(|snapshot| snapshot.resolve(name))?.decision;
    let mut near =
        near(knowledge, asked.wordings().next().unwrap_or_default(), Some(&asked), answer)?;
    near.retain(|one| one.bearing == Bearing::Against);
    near.dedup_by(|one, other| overlap(&one.found, &other.found));
    Ok(near
        .into_iter()
        .map(|one| (one.found.source.citation.clone(), one.found.passage.quote))
        .collect())
}
