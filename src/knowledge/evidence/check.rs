//! The one check that every proposal passes, whichever reader makes it.

use std::rc::Rc;

use super::dead_text::is_dead_text;
use super::doubts::{doubt_by_words, doubt_of_age, doubt_of_section};
use super::quote::{Reading, check_in, find_quote, no_position};
use crate::base::{Error, Kind, Result, text};
use crate::knowledge::english::{self, Backing, Objection};
use crate::knowledge::inquiry::{Claimed, Inquiry};
use crate::knowledge::ladder::Ladder;
use crate::knowledge::readers::Proposal;
use crate::knowledge::source::{Candidate, Force, Source};
use crate::sources::plain;

/// What else is known when a claim is examined.
#[derive(Default, Clone, Copy)]
pub struct ClaimContext<'a> {
    /// What the built-in reader has proved.
    pub proofs: &'a [Proof],
    /// The quoted source, if it is a run's intent, which cannot be looked up by its citation.
    pub intent: Option<&'a Rc<Source>>,
}

/// Accepts a quote that is in its source and does not plainly deny its option. If the quote's words raise a
/// doubt, the reading is advisory. Conflicts are not checked here.
pub fn examine(
    ladder: &Ladder,
    proposal: &Proposal,
    inquiry: &Inquiry,
    beside: ClaimContext,
) -> Result<Result<Proof, String>> {
    let proof = match proposal {
        Proposal::Proved(candidate, backing) => reading_of(ladder, candidate, inquiry)
            .map(|reading| Proof { reading, backing: backing.clone(), is_claimed: false }),
        Proposal::Claimed(claimed) => proof_of(ladder, claimed, inquiry, beside),
    };
    match proof {
        Err(error) if error.kind == Kind::Refused => Ok(Err(error.message)),
        proof => proof.map(Ok),
    }
}

/// The proofs of the proposals that pass the check.
pub fn examine_all(
    ladder: &Ladder,
    proposals: &[Proposal],
    inquiry: &Inquiry,
) -> Result<Vec<Proof>> {
    let examined =
        proposals.iter().map(|one| examine(ladder, one, inquiry, ClaimContext::default()));
    Ok(examined.collect::<Result<Vec<_>>>()?.into_iter().flatten().collect())
}

fn reading_of(ladder: &Ladder, candidate: &Candidate, inquiry: &Inquiry) -> Result<Reading> {
    let Candidate { source, passage } = candidate;
    match source.force {
        // An unsettled source cannot be cited, but still blocks answers from other sources.
        Force::Unsettled(_) => Ok(Reading {
            evidence: candidate.clone(),
            position: String::new(),
            context: String::new(),
            doubt: None,
        }),
        _ => quoted_in(ladder, source, &passage.quote, Some(passage.lines[0]), inquiry),
    }
}

fn quoted_in(
    ladder: &Ladder,
    source: &Rc<Source>,
    quote: &str,
    line: Option<usize>,
    inquiry: &Inquiry,
) -> Result<Reading> {
    let absent = || Err(format!("the quote is not in {}", source.citation));
    check_in(ladder, source, quote, line, inquiry)?.unwrap_or_else(absent).map_err(Error::refused)
}

fn proof_of(
    ladder: &Ladder,
    claimed: &Claimed,
    inquiry: &Inquiry,
    beside: ClaimContext,
) -> Result<Proof> {
    let reading = match beside.intent {
        Some(source) => quoted_in(ladder, source, &claimed.quote, None, inquiry)?,
        None => find_quote(ladder, &claimed.citation, &claimed.quote, inquiry)?,
    };
    let Candidate { source, passage } = &reading.evidence;
    let refuse = |why: String| Err(Error::refused(format!("{} {why}", source.citation)));
    let named = |choice: &String| {
        let stranger = || Error::refused(format!("\"{choice}\" is not one of the options"));
        inquiry.option_named(choice).ok_or_else(stranger)
    };
    let choice = claimed.choice.as_ref().map(named).transpose()?;
    if is_dead_text(ladder, &reading, inquiry, choice)? {
        return refuse(format!("cannot be cited: {}", no_position(passage.role)));
    }
    let in_source = || {
        let proofs = beside.proofs.iter();
        proofs.filter(|proof| !proof.backing.is_partial && proof.source().is_same_as(source))
    };
    let backed = in_source().find_map(|proof| proof.backing.option);
    let is_proved = in_source().any(|proof| {
        let [first, last] = proof.reading.evidence.passage.lines;
        first <= passage.lines[1] && passage.lines[0] <= last
    });
    let objection = match choice.zip(backed) {
        Some((choice, backed)) => (choice != backed).then(|| {
            let [backed, choice] = [backed, choice].map(|index| &inquiry.options[index]);
            Objection::Denial(format!("backs \"{backed}\", not \"{choice}\""))
        }),
        None => choice.and_then(|choice| {
            let old = source.question();
            let objection =
                |said: &str| english::objection(&inquiry.question, old.as_ref(), said, choice);
            // Check the quoted words alone too, since the rest of the sentence may hide what they say.
            let quoted = [&passage.quote, &claimed.quote].map(|words| plain(words));
            let of_quote = || quoted.iter().find_map(|words| objection(words));
            // An "unless" in the rest of the sentence may allow what the quoted words deny.
            let is_reserved = english::has_reservation(&reading.position);
            let softened = |one: Objection| if is_reserved { one.into_doubt() } else { one };
            objection(&reading.position).or_else(|| of_quote().map(softened))
        }),
    };
    // "It runs after X" names only option X, but may still be about the chosen option, named nearby.
    let is_named_nearby =
        choice.filter(|&index| !inquiry.question.is_polar(index)).is_some_and(|index| {
            let names =
                |words: &str| text::fold(words).contains(&text::fold(&inquiry.options[index]));
            source.artifact().is_some() && names(&reading.context) && !names(&reading.position)
        });
    let objection = objection.map(|one| if is_named_nearby { one.into_doubt() } else { one });
    // A passage that challenges the answer to this question is about this question.
    let mut challengers = beside.proofs.iter().flat_map(|proof| proof.source().challengers());
    let challenges_an_answer = challengers.any(|newer| {
        newer.found.source.is_same_as(source)
            && newer.found.passage.lines[0] <= passage.lines[1]
            && passage.lines[0] <= newer.found.passage.lines[1]
    });
    let doubt = match objection {
        Some(Objection::Denial(why)) => return refuse(why),
        Some(Objection::Doubt(why)) => Some(why),
        None if !passage.role.states_a_position() => {
            Some(format!("is from {}", passage.role.describe()))
        }
        None if let Some(why) = doubt_of_age(ladder, &reading)? => Some(why),
        None if let Some(why) = doubt_of_section(&reading) => Some(why),
        None if is_proved || challenges_an_answer => None,
        None => doubt_by_words(ladder, &reading, inquiry, choice)?,
    };
    let reading = reading.doubted(doubt.map(|why| format!("the quote {why}")));
    let option = choice.or(backed.filter(|_| is_proved));
    let backing = option.map(|index| Backing::of_option(&inquiry.question, index));
    Ok(Proof { backing: backing.unwrap_or_default(), reading, is_claimed: true })
}

#[derive(Clone)]
pub struct Proof {
    pub reading: Reading,
    pub backing: Backing,
    /// Whether the proof is a caller's or a model's claim, for which only the backed option is known.
    pub is_claimed: bool,
}

impl Proof {
    pub fn source(&self) -> &Source {
        &self.reading.evidence.source
    }
}
