//! The built-in reader, which needs no model. It proposes only what [`crate::knowledge::english`] can prove.

use std::ops::Range;

use super::qualifiers::{qualifier_after, reversing_label};
use super::reader::{Proposal, Reader};
use crate::base::{Result, text};
use crate::knowledge::english::{self, Backing, Question, Surroundings};
use crate::knowledge::inquiry::Inquiry;
use crate::knowledge::source::Candidate;
use crate::sources::{Genre, Passage, Role, plain};

const EXPLAINED: usize = 8;

pub struct Builtin;

/// A sentence prepared for reading: without markup, and preceded by its list's lead-in.
struct Sentence {
    /// The sentence's byte range in its passage.
    range: Range<usize>,
    passage: Passage,
    text: String,
    /// Why the built-in reader skips the sentence, whatever it says.
    flaw: Option<&'static str>,
}

impl Reader for Builtin {
    fn read(&self, inquiry: &Inquiry, passages: &[Candidate]) -> Result<Vec<Proposal>> {
        let proposals = passages.iter().flat_map(|candidate| {
            let attempts = attempts(inquiry, candidate).into_iter();
            attempts.filter_map(|(passage, result)| Some(proved(candidate, passage, result.ok()?)))
        });
        Ok(proposals.collect())
    }
}

fn proved(Candidate { source, .. }: &Candidate, passage: Passage, backing: Backing) -> Proposal {
    Proposal::Proved(Box::new(Candidate { source: source.clone(), passage }), backing)
}

/// The reader's result for each sentence, or one result for the whole of a stored answer.
fn attempts(inquiry: &Inquiry, candidate: &Candidate) -> Vec<(Passage, Result<Backing, String>)> {
    let Inquiry { question, options, .. } = inquiry;
    let signed = |passage: Passage, result: Result<Backing, String>| match result {
        Ok(Backing { option: Some(index), .. })
            if english::has_other_sign(&options[index], &passage.quote) =>
        {
            (passage, Err("its number has another sign".to_owned()))
        }
        result => (passage, result),
    };
    if let Some(result) = read_earlier_answer(inquiry, candidate) {
        return vec![signed(candidate.passage.clone(), result)];
    }
    let Passage { headings, lead_in, .. } = &candidate.passage;
    let above: Vec<&str> = headings.iter().chain(lead_in).map(String::as_str).collect();
    let read = |Sentence { range, passage, text, flaw }| {
        let leaning = || english::leaning(question, &text, &above, 1.0);
        let result = match flaw {
            Some(flaw) => Err(flaw.to_owned()),
            None => english::prove(question, &text, &surroundings(candidate, range))
                .or_else(|why| leaning().ok_or(why)),
        };
        signed(passage, result)
    };
    sentences(candidate).into_iter().map(read).collect()
}

/// Explains why the reader answered or abstained, in one line for each of the first passages.
pub fn explain(inquiry: &Inquiry, passages: &[Candidate]) -> Vec<String> {
    let line = |(index, candidate): (usize, &Candidate)| {
        let nearness = |(passage, result): &(Passage, Result<Backing, String>)| {
            f64::from(result.is_ok()) + inquiry.question.share_in(&passage.quote)
        };
        let attempts = attempts(inquiry, candidate).into_iter().rev();
        let (passage, result) = attempts.max_by(|a, b| nearness(a).total_cmp(&nearness(b)))?;
        let verdict = match result {
            Ok(Backing { is_partial: true, .. }) => "it says more than the question".to_owned(),
            Ok(Backing { option: Some(at), .. }) => format!("backs \"{}\"", inquiry.options[at]),
            Ok(_) => "settles it".to_owned(),
            Err(objection) => Some(objection).filter(|_| index < EXPLAINED)?,
        };
        let quote = text::abridge(&passage.quote, 60);
        Some(format!("{}:{} \"{quote}\": {verdict}", candidate.source.citation, passage.lines[0]))
    };
    let topic = format!("meaningful words: {}", inquiry.question.topic_words().join(", "));
    std::iter::once(topic).chain(passages.iter().enumerate().filter_map(line)).collect()
}

/// Whether a document has most of the question's words and seems to contradict `backing`. This proves
/// nothing, but a later record that overrides an earlier one looks like this.
pub fn may_differ(inquiry: &Inquiry, candidate: &Candidate, backing: &Backing) -> bool {
    let above: Vec<&str> = candidate.passage.headings.iter().map(String::as_str).collect();
    let differs = |sentence: &Sentence| {
        english::leaning(&inquiry.question, &sentence.text, &above, 0.6)
            .is_some_and(|other| !other.agrees_with(backing))
    };
    candidate.passage.role == Role::Decision
        && candidate.source.question().is_none()
        && sentences(candidate).iter().any(differs)
}

/// The sentences of a document that repeat a recorded `answer` with another value.
pub fn rivals(inquiry: &Inquiry, candidate: &Candidate, answer: &str) -> Vec<Proposal> {
    let rival = |Sentence { passage, text, flaw, .. }| {
        let backing = english::other_value(&inquiry.question, answer, &text)?;
        flaw.is_none().then(|| proved(candidate, passage, backing))
    };
    sentences(candidate).into_iter().filter_map(rival).collect()
}

/// `None` unless the candidate is the answer to a question, or has been linked to this one.
fn read_earlier_answer(
    inquiry: &Inquiry,
    candidate: &Candidate,
) -> Option<Result<Backing, String>> {
    let stored = candidate.source.decision.as_ref()?;
    let decision = &stored.entry.decision;
    let answer = stored.version.statement.position.as_deref().unwrap_or_default();
    let options = decision.question.as_ref().map_or(&[][..], |question| &question.options);
    let mut results = decision.wordings().enumerate().map(|(index, wording)| {
        let old = Question::new(wording, options);
        match (index, &decision.question) {
            (0, Some(_)) => english::read_answer(&inquiry.question, &old, answer),
            _ => english::read_linked_answer(&inquiry.question, &old, answer),
        }
    });
    match results.next()? {
        Ok(backing) => Some(Ok(backing)),
        Err(objection) => {
            let found = results.find(Result::is_ok);
            found.or(decision.question.is_some().then_some(Err(objection)))
        }
    }
}

fn sentences(candidate: &Candidate) -> Vec<Sentence> {
    let passage = &candidate.passage;
    let own = candidate.passage.own_text();
    // A table row or a WHEN/GIVEN scenario holds only as a whole, so it is not split into sentences.
    let is_whole = passage.is_table_row || own.starts_with("**WHEN") || own.starts_with("**GIVEN");
    let ranges = if is_whole { Vec::from_iter(Some(0..own.len())) } else { text::sentences(own) };
    // A lead-in such as "Never:" starts each list item's sentence. A parent item only gives the subject.
    let mut start =
        passage.lead_in.as_deref().filter(|l| !passage.is_table_row && !l.ends_with('.'));
    let sentence = |range: Range<usize>| {
        let text = format!("{} {}", start.take().unwrap_or_default(), plain(&own[range.clone()]));
        Sentence {
            flaw: flaw(candidate, &text, range.end),
            passage: passage.excerpt(range.clone()),
            text,
            range,
        }
    };
    ranges.into_iter().map(sentence).collect()
}

/// The headings and text around the sentence at `range` in a passage.
fn surroundings(
    Candidate { source, passage }: &Candidate,
    range: Range<usize>,
) -> Surroundings<'_> {
    let artifact = source.artifact();
    let own = passage.own_text();
    let is_title = |&(depth, heading): &(usize, &String)| match artifact {
        // A record's section is known to be its decision, whatever it is called.
        Some(record) if record.genre == Genre::Adr && depth < 2 => true,
        Some(artifact) => {
            artifact.title.as_ref() == Some(heading) || heading.starts_with("Requirement:")
        }
        None => depth == 0,
    };
    let (titles, labels): (Vec<_>, Vec<_>) =
        passage.headings.iter().enumerate().partition(is_title);
    let labels = labels.into_iter().map(|(_, label)| label).chain(&passage.lead_in);
    Surroundings {
        titles: titles.into_iter().map(|(_, title)| title.as_str()).collect(),
        labels: labels.map(String::as_str).collect(),
        before: own[..range.start].trim(),
        after: own[range.end..].trim(),
        opens_section: passage.opens_section && range.start == 0,
    }
}

/// The text elsewhere in a document (`passages`) that may narrow or withdraw the passage that was read.
pub fn caveat_around(
    Candidate { source, passage }: &Candidate,
    passages: &[Passage],
) -> Option<String> {
    const SEQUELS: [&str; 6] = ["update", "amend", "addend", "scope", "exception", "revers"];
    let is_sequel =
        |heading: &&String| SEQUELS.iter().any(|word| heading.to_lowercase().starts_with(word));
    let mut sections = passages
        .iter()
        .filter(|_| source.is_one_decision())
        .flat_map(|p| p.headings.iter().skip(1));
    let earlier = passages.iter().rfind(|other| other.offset + other.own_bytes <= passage.offset);
    let lead =
        earlier.filter(|other| other.headings == passage.headings && passage.lead_in.is_none());
    let lead = lead.map(|other| plain(other.own_text())).filter(|text| text.ends_with(':'));
    lead.or_else(|| sections.find(is_sequel).cloned()).map(|text| text::abridge(&text, 60))
}

fn flaw(
    Candidate { source, passage }: &Candidate,
    sentence: &str,
    end: usize,
) -> Option<&'static str> {
    let header = passage.lead_in.as_deref().filter(|_| passage.is_table_row);
    let is_reversed =
        reversing_label(passage).is_some() || header.is_some_and(english::is_negative_heading);
    if passage.role != Role::Decision {
        Some("it is not where its document states decisions")
    } else if source.is_prose() {
        Some("it is general documentation, which takes a reader with judgement")
    } else if source.is_doubtful || source.status.as_deref().is_some_and(english::has_reservation) {
        Some("its record may no longer hold in full")
    } else if is_reversed && !english::is_negated(sentence) {
        Some("its heading may reverse it")
    } else if qualifier_after(passage, end).is_some() {
        Some("the next sentence qualifies it")
    } else {
        None
    }
}
