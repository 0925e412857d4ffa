//! Whether a question is one that was asked before, and what the earlier answer means for it.

use super::claim::{Stance, claims};
use super::lexicon::{self, Class};
use super::options::opening_polarity;
use super::proof::{Finding, Objection};
use super::question::{Form, Mood, Part, Question};
use super::sentences::sentences;
use super::words::{Word, words};
use crate::text;

/// Fails with how they differ.
pub fn is_same_question(new: &Question, old: &Question) -> Result<(), String> {
    let shared = shared_options(new, old);
    let has_subject =
        |question: &Question| question.topic.iter().any(|w| w.class == Class::Content);
    let both_have_options = !new.options.is_empty() && !old.options.is_empty();
    if text::fold(&new.text) == text::fold(&old.text) {
        // "Which one should I use?" is all in its options.
        let is_vague = !has_subject(new) && both_have_options && shared < new.options.len().min(2);
        return if is_vague { Err("it offers other options".to_owned()) } else { Ok(()) };
    }
    let options_agree = shared >= 2 && !new.options.are_yes_and_no();
    if !forms_agree(new.form, old.form, options_agree) {
        return Err("it asks another kind of question".to_owned());
    }
    if !has_subject(new) && !options_agree {
        return Err("it has too few words to tell".to_owned());
    }
    let is_known = |word: &Word| old.mentions(word) || word.is_among(old.options.words());
    let spells_the_same = !new.alternatives.is_empty() && new.alternatives.iter().all(is_known);
    if (new.form == Form::Choice || old.form == Form::Choice)
        && both_have_options
        && !options_agree
        && !spells_the_same
    {
        return Err("it chooses among other things".to_owned());
    }
    let likeness = match shared {
        _ if options_agree || spells_the_same => Likeness::SameOptions,
        0 if both_have_options => Likeness::OtherOptions,
        _ => Likeness::Unknown,
    };
    compare_topics(new, old, likeness)?;
    if negations(new) != negations(old) {
        return Err("one of the two is negated".to_owned());
    }
    if reverses(new.words(), old.words()) {
        return Err("it has the same things the other way round".to_owned());
    }
    Ok(())
}

/// What two questions' options say about them.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Likeness {
    SameOptions,
    Unknown,
    OtherOptions,
}

/// A general word may come or go. One word put in the place of another makes another question.
fn compare_topics(new: &Question, old: &Question, likeness: Likeness) -> Result<(), String> {
    let (added, lost) = (unexplained(new, old), unexplained(old, new));
    let is_noun = |word: &&Word| word.has_stem_of(lexicon::GENERAL_NOUNS);
    let swaps_nouns = added.iter().any(|(word, part)| *part == Part::Body && is_noun(word))
        && lost.iter().any(|(word, part)| *part == Part::Body && is_noun(word));
    let is_category = |(word, _): &(&Word, Part)| word.class == Class::Category;
    let swaps_categories = added.iter().any(is_category) && lost.iter().any(is_category);
    let is_idle = |(word, part): &&(&Word, Part)| match likeness {
        Likeness::OtherOptions => false,
        Likeness::Unknown => is_dispensable(word) && !swaps_categories,
        Likeness::SameOptions if is_noun(word) => !swaps_nouns,
        Likeness::SameOptions => {
            let is_measure = *part == Part::Focus && word.has_stem_of(lexicon::DIMENSIONS);
            is_dispensable(word)
                || word.is_general()
                || is_measure
                || (*part == Part::Focus && new.options.measure().is_none())
        }
    };
    let is_chatter = |(word, part): &&(&Word, Part)| {
        *part == Part::Narration && likeness == Likeness::SameOptions && !narrows(new, word, old)
    };
    if let Some((word, _)) = added.iter().find(|word| !is_idle(word) && !is_chatter(word)) {
        return Err(format!("it does not account for \"{}\"", word.text));
    }
    match lost.iter().find(|word| !is_idle(word)) {
        Some((word, _)) => Err(format!("it is limited to \"{}\"", word.text)),
        None => Ok(()),
    }
}

/// Whether `word` picks out a kind of something that `old` asks about in general.
fn narrows(new: &Question, word: &Word, old: &Question) -> bool {
    let words: Vec<&Word> = new.words().collect();
    let is_verb =
        word.text.ends_with("ing") && words.first().is_some_and(|first| first.matches(word));
    !is_verb
        && words.windows(2).any(|pair| {
            pair[0].matches(word) && pair[1].is_specific() && pair[1].is_among(&old.topic)
        })
}

/// What `answer`, given to `old`, says to `new`. Fails with why it says nothing.
pub fn read_answer(new: &Question, old: &Question, answer: &str) -> Result<Finding, Objection> {
    if let Err(difference) = is_same_question(new, old) {
        return about_one_option(new, old, answer).ok_or(Objection::new(difference));
    }
    let chosen = old.options.backed_by_text(answer, &old.topic);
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
    Finding { option: None, value: value.map(|(word, _)| word.stem).collect() }
}

/// "May we use B?", where the old question chose among A and B.
fn about_one_option(new: &Question, old: &Question, answer: &str) -> Option<Finding> {
    let Form::Polar(mood) = new.form else { return None };
    if matches!(old.form, Form::Polar(_) | Form::Other) || negations(new) + negations(old) > 0 {
        return None;
    }
    let is_idle = |word: &Word| is_dispensable(word) || word.is_general();
    let added: Vec<&Word> = unexplained(new, old)
        .into_iter()
        .map(|(word, _)| word)
        .filter(|word| !is_idle(word) || old.options.tells_apart(word))
        .collect();
    let spelled =
        new.topic.iter().filter(|word| old.options.tells_apart(word) && !word.is_among(&old.topic));
    let named: Vec<&Word> = added.into_iter().chain(spelled).collect();
    let is_named = |&index: &usize| {
        let option = old.options.words_of(index);
        let own = option.clone().filter(|w| old.options.tells_apart(w) && !w.is_among(&old.topic));
        named.iter().all(|word| word.is_among(option.clone()))
            && own.clone().filter(|word| new.mentions(word)).count() * 2 > own.count()
    };
    let mut asked = (0..old.options.len()).filter(is_named);
    let (asked, chosen) = (
        asked.next().filter(|_| asked.next().is_none())?,
        old.options.backed_by_text(answer, &old.topic)?,
    );
    // The option stands in for the kind of thing that was asked for, unless it is an amount.
    let is_implied = |part: Part| part == Part::Focus && old.options.measure().is_none();
    let keeps_subject =
        unexplained(old, new).into_iter().all(|(word, part)| is_idle(word) || is_implied(part));
    // Under a limit of 10, it is not wrong to ask for 5.
    let is_bound = mood == Mood::May && old.options.measure().is_some() && asked != chosen;
    let finding = Finding::of_polarity(new, asked == chosen);
    let has_option = finding.option.is_some() || new.options.is_empty();
    (keeps_subject
        && !named.is_empty()
        && !is_bound
        && has_option
        && !reverses(new.words(), old.words()))
    .then_some(finding)
}

/// Whether an answer to a yes-or-no question is a plain yes or no.
fn polarity(old: &Question, answer: &str, chosen: Option<usize>) -> Option<bool> {
    let first = sentences(answer).into_iter().next().map(|range| words(&answer[range]))?;
    let is_qualified = first.iter().any(|word| word.is(&["unless", "except", "if", "but", "only"]));
    let opening = opening_polarity(&first).filter(|_| !is_qualified);
    opening.or_else(|| old.options.polarity(chosen?))
}

fn forms_agree(one: Form, other: Form, options_agree: bool) -> bool {
    match (one, other) {
        (Form::Other, _) | (_, Form::Other) => false,
        _ if one == other => true,
        (Form::Polar(one), Form::Polar(other)) => {
            options_agree || (one != Mood::May && other != Mood::May)
        }
        _ => options_agree,
    }
}

/// The topic words of `one` that `other` lacks.
fn unexplained<'q>(one: &'q Question, other: &Question) -> Vec<(&'q Word, Part)> {
    one.topic
        .iter()
        .zip(one.parts.iter().copied())
        .filter(|(word, _)| !other.mentions(word))
        .collect()
}

fn is_dispensable(word: &Word) -> bool {
    word.class == Class::Category
        || word.has_stem_of(&["write", "set", "add", "handle", "represent"])
}

fn negations(question: &Question) -> usize {
    let is_negation =
        |word: &&Word| word.class == Class::Negator || word.is(&["without", "except", "unless"]);
    question.words().filter(is_negation).filter(|_| question.form != Form::Choice).count()
}

/// How many of `new`'s options each stand for one of `old`'s.
fn shared_options(new: &Question, old: &Question) -> usize {
    let has_twin = |&index: &usize| {
        let option = new.options.text(index);
        old.options.backed_by_text(option, &old.topic).is_some()
            || new.options.polarity(index).is_some_and(|p| old.options.saying(p).is_some())
    };
    (0..new.options.len()).filter(has_twin).count()
}

/// Whether the same words stand in opposite roles: "from A to B" and "from B to A", or
/// "A calls B" and "B calls A".
pub(super) fn reverses<'w>(
    one: impl Iterator<Item = &'w Word>,
    other: impl Iterator<Item = &'w Word>,
) -> bool {
    let (one, other) = (roles(one), roles(other));
    let position = |word: &Word| other.iter().position(|(twin, _)| word.matches(twin));
    let pairs: Vec<(usize, usize)> =
        (0..one.len()).filter_map(|index| Some((index, position(one[index].0)?))).collect();
    let role = |side: &[(&Word, Role<'w>)], index: usize| side[index].1;
    pairs.iter().any(|&(a, a_there)| {
        pairs.iter().any(|&(b, b_there)| {
            let (role_a, role_b) = (role(&one, a), role(&one, b));
            let trade_roles = role_a == role(&other, b_there) && role_b == role(&other, a_there);
            let around_pivot = pairs
                .iter()
                .any(|&(p, p_there)| a < p && p < b && b_there < p_there && p_there < a_there);
            let is_alternatives =
                role_b == Role::Alternative || role(&other, a_there) == Role::Alternative;
            a < b
                && !is_alternatives
                && trade_roles
                && (role_a != role_b || (role_a == Role::Plain && around_pivot))
        })
    })
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Role<'w> {
    Plain,
    Alternative,
    /// In a phrase that this word opens.
    After(&'w str),
}

fn roles<'w>(words: impl Iterator<Item = &'w Word>) -> Vec<(&'w Word, Role<'w>)> {
    let (mut role, mut roles) = (Role::Plain, Vec::new());
    for word in words {
        match word.class {
            Class::Preposition => role = Role::After(&word.text),
            _ if matches!(&*word.text, "before" | "after" | "than" | "instead-of") => {
                role = Role::After(&word.text)
            }
            _ if word.is(&["or", "and", "versus"]) => role = Role::Alternative,
            Class::Auxiliary | Class::Mark => role = Role::Plain,
            Class::Content => roles.push((word, role)),
            _ => {}
        }
    }
    roles
}
