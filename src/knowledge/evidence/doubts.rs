//! Doubts that a quote's words raise about a reader's claim. A doubt makes an answer advisory, but never
//! rejects it.

use super::closeness::{is_close, lacks_name};
use super::dead_text::is_no;
use super::quote::Reading;
use crate::base::{Result, text};
use crate::knowledge::english;
use crate::knowledge::inquiry::Inquiry;
use crate::knowledge::ladder::Ladder;
use crate::knowledge::source::Candidate;
use crate::sources::{Genre, Passage, Role, is_lead_in, plain};

const WEIGHING: [&str; 7] = [
    "we considered",
    "were considered",
    "was considered",
    "one alternative",
    "rejected",
    "decided against",
    "ruled out",
];
const OLD: [&str; 3] = ["from", "before", "was"];
const PAST: [&str; 5] = ["historically", "previously", "originally", "until now", "in the past"];
const UPDATES: [&str; 6] = ["update", "updates", "amendment", "amendments", "addendum", "edit"];

/// Why a quote may no longer hold, though its source is in force.
pub fn doubt_of_age(ladder: &Ladder, reading: &Reading) -> Result<Option<String>> {
    if PAST.iter().any(|cue| text::fold(&reading.position).starts_with(cue)) {
        return Ok(Some("tells how things were".to_owned()));
    }
    let passage = &reading.evidence.passage;
    let shows_the_old = |lead_in: &String| {
        OLD.contains(
            &text::fold(lead_in).trim_end_matches(':').rsplit(' ').next().unwrap_or_default(),
        )
    };
    if passage.is_code && passage.lead_in.iter().any(shows_the_old) {
        return Ok(Some("may be the code from before the change".to_owned()));
    }
    let line = later_update(ladder, &reading.evidence)?;
    Ok(line.map(|line| {
        format!("is from a record that has an update at line {line}, so read that too")
    }))
}

/// The line of an "Update:" or similar note in a record. Some teams add these at the top, others at the end.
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
    let own = ladder.passages(source)?;
    let is_around =
        |one: &&Passage| one.lines[0] <= passage.lines[0] && passage.lines[0] <= one.lines[1];
    let is_in_update = passage
        .headings
        .iter()
        .chain(own.iter().filter(is_around).map(|one| &one.quote))
        .any(|words| announces(words));
    let is_update = |later: &Passage| {
        let mut headings = later.headings.iter().filter(|one| !passage.headings.contains(one));
        (later.lines[0] > passage.lines[1] || !is_in_update && later.lines[1] < passage.lines[0])
            && (announces(&later.quote) || headings.any(|heading| announces(heading)))
    };
    Ok(own.into_iter().find(is_update).map(|later| later.lines[0]))
}

/// Doubts a quote under a negative heading. A proposal's sections have any names, and some list rejected
/// ideas.
pub fn doubt_of_section(reading: &Reading) -> Option<String> {
    let Candidate { source, passage } = &reading.evidence;
    let record = source.artifact().filter(|one| one.genre.is_record())?;
    let mut sections = passage.headings.iter().filter(|one| Some(*one) != record.title.as_ref());
    let is_decision = passage.role == Role::Decision && record.genre == Genre::Adr;
    let heading = sections.find(|one| !is_decision && english::is_negative_heading(one))?;
    Some(format!("stands under \"{heading}\", so it may not hold"))
}

/// Why a quote that does not contradict `choice` may still not support it.
pub fn doubt_by_words(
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
    let of_choice = match option {
        Some(option) => doubt_of_option(ladder, reading, inquiry, option)?,
        None if choice.is_some_and(|index| inquiry.question.is_yes(index)) => {
            doubt_of_yes(reading, inquiry)
        }
        None => None,
    };
    if of_choice.is_some() {
        return Ok(of_choice);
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

fn doubt_of_yes(reading: &Reading, inquiry: &Inquiry) -> Option<String> {
    let [said, asked] =
        [&reading.context, &inquiry.question.text].map(|words| words.to_lowercase());
    if let Some(cue) = WEIGHING.iter().find(|cue| said.contains(**cue) && !asked.contains(**cue)) {
        return Some(format!("may be about an option that lost, since its passage says \"{cue}\""));
    }
    // Each cell of a row is a phrase of its own.
    let phrases = reading.position.replace('|', ",");
    (!english::sets_something_aside(&asked)
        && english::sets_aside_part_of(&inquiry.question, &phrases))
    .then(|| "has a \"no\" that may be about this".to_owned())
}

fn doubt_of_option(
    ladder: &Ladder,
    reading: &Reading,
    inquiry: &Inquiry,
    option: &str,
) -> Result<Option<String>> {
    let is_verdict =
        |cell: &str| cell.split_whitespace().count() <= 2 && english::sets_something_aside(cell);
    let are_amounts = inquiry.options.iter().all(|one| one.starts_with(char::is_numeric));
    let whole = ladder.text_of(&reading.evidence.source)?;
    let is_weighed =
        |other: &String| other != option && text::fold(&whole).contains(&text::fold(other));
    Ok(if reading.evidence.passage.is_table_row && reading.position.split('|').any(is_verdict) {
        Some(format!("is from a row that may turn \"{option}\" down"))
    } else if are_amounts && !english::has_amount(&reading.context) {
        Some("names no amount".to_owned())
    } else if lacks_name(&whole, option) {
        Some(format!("is from a source that never mentions \"{option}\""))
    } else {
        // "Chosen option: (3)" could be cited for any of the options that its record weighs.
        (lacks_name(&reading.context, option) && inquiry.options.iter().any(is_weighed))
            .then(|| format!("does not name \"{option}\", and its source has other options"))
    })
}
