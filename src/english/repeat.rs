//! What an earlier answer means for a question that is asked again.

use super::claim::{Stance, claims};
use super::lexicon::Class;
use super::likeness::{Difference, is_same_question};
use super::options::opening_polarity;
use super::proof::{Finding, Objection};
use super::question::{Form, Mood, Question};
use super::roles::reverses;
use super::sentences::sentences;
use super::words::{Word, words};
use crate::text;

/// What `answer`, given to `old`, says to `new`. Fails with why it says nothing.
pub fn read_answer(new: &Question, old: &Question, answer: &str) -> Result<Finding, Objection> {
    if let Err(difference) = is_same_question(new, old) {
        return about_one_option(new, old, answer).ok_or(Objection::new(difference));
    }
    let chosen = old.options.backed_by_text(answer, &old.topic);
    // What need not be done may still be right to do, and what should be done may not be required.
    match (old.form, new.form, polarity(old, answer, chosen)) {
        (Form::Polar(Mood::Must), Form::Polar(Mood::Should), Some(false))
        | (Form::Polar(Mood::Should), Form::Polar(Mood::Must), Some(true)) => {
            return Err(Objection::new("one asks what is required, and the other what is advised"));
        }
        _ => {}
    }
    if let Form::Polar(_) = new.form
        && let Some(polarity) = polarity(old, answer, chosen)
        && (new.options.is_empty() || new.options.saying(polarity).is_some())
    {
        return Ok(Finding::of_polarity(new, polarity));
    }
    Ok(finding_in(new, old, answer))
}

/// The same for a wording that a person linked to the answer. Its "yes" was said to other words.
pub fn read_linked_answer(
    new: &Question,
    linked: &Question,
    answer: &str,
) -> Result<Finding, Objection> {
    if text::fold(&new.text) != text::fold(&linked.text) {
        is_same_question(new, linked).map_err(Objection::new)?;
    }
    let finding = finding_in(new, linked, answer);
    Ok(Finding { option: finding.option.filter(|_| !new.options.are_yes_and_no()), ..finding })
}

/// Whether a reply says nothing that `passage` does not: each of its words is there, on the same
/// side of any negation.
pub fn restates(reply: &str, passage: &str) -> bool {
    let marked = |text: &str| -> Vec<(Word, bool)> {
        let all = sentences(text).into_iter().flat_map(|range| claims(&text[range]));
        let words =
            all.flat_map(|claim| claim.words).filter(|(word, _)| word.class == Class::Content);
        words.map(|(word, stance)| (word, stance == Stance::Denied)).collect()
    };
    let (said, written) = (marked(reply), marked(passage));
    let is_written = |(word, is_denied): &(Word, bool)| {
        written.iter().any(|(other, also)| also == is_denied && word.matches(other))
    };
    !said.is_empty() && said.iter().all(is_written)
}

fn finding_in(new: &Question, old: &Question, answer: &str) -> Finding {
    let chosen = old.options.backed_by_text(answer, &old.topic);
    let through_old = || new.options.backed_by_text(old.options.text(chosen?), &new.topic);
    if let Some(index) = new.options.backed_by_text(answer, &new.topic).or_else(through_old) {
        return Finding::of_option(new, index);
    }
    let stated = claims(answer).into_iter().flat_map(|claim| claim.words);
    let value = stated.filter(|(word, stance)| {
        *stance == Stance::Affirmed && word.class == Class::Content && !new.mentions(word)
    });
    Finding::new(None, value.map(|(word, _)| word.stem).collect())
}

/// "May we use B?", where the old question chose among A and B.
fn about_one_option(new: &Question, old: &Question, answer: &str) -> Option<Finding> {
    let Form::Polar(mood) = new.form else { return None };
    let chooses = !matches!(old.form, Form::Other) && !old.options.are_yes_and_no();
    if !chooses || new.is_negated() || old.is_negated() || reverses(new.words(), old.words()) {
        return None;
    }
    let is_named = |&index: &usize| {
        let own = old
            .options
            .words_of(index)
            .filter(|word| old.options.tells_apart(word) && !word.is_among(&old.topic));
        own.clone().filter(|word| new.mentions(word)).count() * 2 > own.count()
    };
    let mut named = (0..old.options.len()).filter(is_named);
    let asked = named.next().filter(|_| named.next().is_none())?;
    Difference::between(new, old)
        .leaving_out(old.options.words_of(asked))
        .check_for_one_option()
        .ok()?;
    // An answer that was none of the options says no to one only by turning it down in so many words.
    let is_chosen = match old.options.backed_by_text(answer, &old.topic) {
        Some(chosen) => chosen == asked,
        None => Some(false).filter(|_| old.options.is_turned_down_by(asked, answer, &old.topic))?,
    };
    // Under a limit of 10, it is not wrong to ask for 5.
    let is_bound = mood == Mood::May && old.options.measure().is_some() && !is_chosen;
    let finding = Finding::of_polarity(new, is_chosen);
    (!is_bound && (finding.option.is_some() || new.options.is_empty())).then_some(finding)
}

/// Whether an answer to a yes-or-no question is a plain yes or no.
fn polarity(old: &Question, answer: &str, chosen: Option<usize>) -> Option<bool> {
    let first = sentences(answer).into_iter().next().map(|range| words(&answer[range]))?;
    let is_qualified = first.iter().any(|word| word.is(&["unless", "except", "if", "but", "only"]));
    let opening = opening_polarity(&first).filter(|_| !is_qualified);
    opening.or_else(|| old.options.polarity(chosen?))
}
