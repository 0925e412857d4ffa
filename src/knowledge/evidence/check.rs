//! The one check that every proposal passes, whichever reader makes it.

use std::rc::Rc;

use super::closeness::{is_close, lacks_name};
use super::quote::{Reading, check_in, find_quote, no_position};
use crate::base::{Error, Kind, Result, text};
use crate::knowledge::english::{self, Backing, Objection};
use crate::knowledge::inquiry::{Claimed, Inquiry};
use crate::knowledge::ladder::Ladder;
use crate::knowledge::readers::Proposal;
use crate::knowledge::source::{Candidate, Force, Source};
use crate::sources::{Genre, Passage, Role, is_lead_in, plain};

const PAST: [&str; 5] = ["historically", "previously", "originally", "until now", "in the past"];
const UPDATES: [&str; 6] = ["update", "updates", "amendment", "amendments", "addendum", "edit"];

/// What a claim is examined beside.
#[derive(Default, Clone, Copy)]
pub struct Beside<'a> {
    /// What the built-in reader has proved.
    pub proofs: &'a [Proof],
    /// The source that is meant, if no citation leads to it.
    pub intent: Option<&'a Rc<Source>>,
}

/// Passes a quote that is real and does not plainly deny its option. Where its words raise a doubt,
/// the reading is advisory. It does not look for conflicts.
pub fn examine(
    ladder: &Ladder,
    proposal: &Proposal,
    inquiry: &Inquiry,
    beside: Beside,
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

/// Those that pass.
pub fn examine_all(
    ladder: &Ladder,
    proposals: &[Proposal],
    inquiry: &Inquiry,
) -> Result<Vec<Proof>> {
    let examined = proposals.iter().map(|one| examine(ladder, one, inquiry, Beside::default()));
    Ok(examined.collect::<Result<Vec<_>>>()?.into_iter().flatten().collect())
}

fn reading_of(ladder: &Ladder, candidate: &Candidate, inquiry: &Inquiry) -> Result<Reading> {
    let Candidate { source, passage } = candidate;
    match source.force {
        // It cannot be cited, but stands in the way of others.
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
    beside: Beside,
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
            // The rest of its sentence may hide what the quoted words say.
            let quoted = [&passage.quote, &claimed.quote].map(|words| plain(words));
            let doubt =
                || quoted.iter().find_map(|words| objection(words)).map(Objection::into_doubt);
            objection(&reading.position).or_else(doubt)
        }),
    };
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
        None if PAST.iter().any(|cue| text::fold(&reading.position).starts_with(cue)) => {
            Some("tells how things were".to_owned())
        }
        None if let Some(line) = later_update(ladder, &reading.evidence)? => {
            Some(format!("is above an update of its record, at line {line}, so read that too"))
        }
        None if is_proved || challenges_an_answer => None,
        None => doubt_by_words(ladder, &reading, inquiry, choice)?,
    };
    let reading = reading.doubted(doubt.map(|why| format!("the quote {why}")));
    let option = choice.or(backed.filter(|_| is_proved));
    let backing = option.map(|index| Backing::of_option(&inquiry.question, index));
    Ok(Proof { backing: backing.unwrap_or_default(), reading, is_claimed: true })
}

/// Whether its own document shows that a passage is not what was decided.
fn is_dead_text(
    ladder: &Ladder,
    Reading { evidence: Candidate { source, passage }, position, .. }: &Reading,
    inquiry: &Inquiry,
    choice: Option<usize>,
) -> Result<bool> {
    if passage.role.states_a_position() || passage.role == Role::Example {
        return Ok(false);
    }
    // The reason why an option lost can back a "no".
    if passage.is_undecided() || is_no(inquiry, choice) {
        return Ok(passage.is_undecided());
    }
    let decision = ladder.lead(source)?.filter(|_| source.is_one_decision());
    let decided = text::fold(&decision.as_ref().map(|lead| plain(&lead.quote)).unwrap_or_default());
    // The reason for a choice often names the option that lost.
    let decided = decided
        .split(" because ")
        .next()
        .and_then(|all| all.split(". ").next())
        .unwrap_or_default();
    let is_named = |index: usize| {
        !inquiry.question.is_polar(index) && decided.contains(&text::fold(&inquiry.options[index]))
    };
    let has_other_winner =
        choice.is_some_and(|own| !is_named(own)) && (0..inquiry.options.len()).any(is_named);
    let is_title =
        passage.headings.last().is_some_and(|heading| heading.contains(&plain(&passage.quote)));
    // The reason why one option lost often names the winner.
    let heads = |index: usize| {
        let heading = passage.headings.last().map(|last| text::fold(last)).unwrap_or_default();
        heading.contains(&text::fold(&inquiry.options[index]))
    };
    let is_about_a_rival =
        choice.is_some_and(|own| !heads(own)) && (0..inquiry.options.len()).any(heads);
    Ok(match passage.role {
        Role::Option => passage.has_surely_lost(position) && !is_about_a_rival || has_other_winner,
        // A record's context is how things were before its decision.
        _ => decision.is_some() && !is_title,
    })
}

/// The line at which a record goes on with "Update:" or the like, below the passage.
fn later_update(
    ladder: &Ladder,
    Candidate { source, passage }: &Candidate,
) -> Result<Option<usize>> {
    if !source.artifact().is_some_and(|artifact| artifact.genre == Genre::Adr) {
        return Ok(None);
    }
    // "Update the client" is an instruction. A label has nothing but a date after its first word.
    let announces = |words: &str| {
        let label = plain(words).split([':', '\n']).next().unwrap_or_default().to_lowercase();
        let mut words = label.split(|c: char| !c.is_alphanumeric()).filter(|word| !word.is_empty());
        words.next().is_some_and(|first| UPDATES.contains(&first))
            && words.next_back().is_none_or(|last| last.starts_with(|c: char| c.is_ascii_digit()))
    };
    let is_update = |later: &Passage| {
        let mut headings = later.headings.iter().filter(|one| !passage.headings.contains(one));
        later.lines[0] > passage.lines[1]
            && (announces(&later.quote) || headings.any(|heading| announces(heading)))
    };
    Ok(ladder.passages(source)?.into_iter().find(is_update).map(|later| later.lines[0]))
}

fn is_no(inquiry: &Inquiry, choice: Option<usize>) -> bool {
    choice.is_some_and(|index| inquiry.question.is_polar(index) && !inquiry.question.is_yes(index))
}

/// Why a quote that says nothing against `choice` may still not be for it.
fn doubt_by_words(
    ladder: &Ladder,
    reading: &Reading,
    inquiry: &Inquiry,
    choice: Option<usize>,
) -> Result<Option<String>> {
    if !is_close(ladder, reading, inquiry, choice)? {
        return Ok(Some("is not close to the question".to_owned()));
    }
    let named = choice.filter(|&index| !inquiry.question.is_polar(index));
    let option = named.map(|index| &inquiry.options[index]);
    if let Some(option) = option {
        let whole = ladder.text_of(&reading.evidence.source)?;
        if lacks_name(&whole, option) {
            return Ok(Some(format!("is from a source that never mentions \"{option}\"")));
        }
        // "Chosen option: (3)" could be cited for any of the options that its record weighs.
        let is_weighed =
            |other: &String| other != option && text::fold(&whole).contains(&text::fold(other));
        if lacks_name(&reading.context, option) && inquiry.options.iter().any(is_weighed) {
            return Ok(Some(format!(
                "does not name \"{option}\", and its source has other options"
            )));
        }
    }
    let passage = &reading.evidence.passage;
    let warning = passage
        .lead_in
        .as_ref()
        .filter(|lead_in| !passage.is_table_row && english::is_negative_heading(lead_in));
    if let Some(warning) =
        warning.filter(|_| (choice.is_some() || passage.is_code) && !is_no(inquiry, choice))
    {
        return Ok(Some(format!("stands under \"{warning}\"")));
    }
    let quote = &passage.quote;
    let names_option = option.is_some_and(|option| text::fold(quote).contains(&text::fold(option)));
    let is_bare_lead_in = !reading.evidence.passage.is_code
        && is_lead_in(quote)
        && text::sentences(quote).len() == 1
        && !names_option;
    Ok(is_bare_lead_in.then(|| "only leads in to what follows it, so quote that too".to_owned()))
}

#[derive(Clone)]
pub struct Proof {
    pub reading: Reading,
    pub backing: Backing,
    /// Whether it is another reader's, of which only the option is known.
    pub is_claimed: bool,
}

impl Proof {
    pub fn source(&self) -> &Source {
        &self.reading.evidence.source
    }
}
