//! Plain contradictions between a source and what someone says that it says.
//!
//! None of this proves that a reading is right: a quote may well back an option without naming it.

use super::lexicon::Class;
use super::proof::Finding;
use super::question::Question;
use super::words::{Word, words};

const SHARED_WORDS: usize = 3;
const VALUE_WORDS: usize = 3;

/// The option that `quote` backs in place of `choice`.
pub fn option_against(question: &Question, quote: &str, choice: Option<usize>) -> Option<usize> {
    let backed = question.options.backed_by_text(quote, &question.topic)?;
    let is_named_whole = question.options.words_of(backed).all(|word| word.is_among(&words(quote)));
    choice.filter(|_| is_named_whole && !question.options.are_yes_and_no()).map(|_| backed)
}

/// Whether `quote` names the option only to say no to it.
pub fn turns_down(question: &Question, quote: &str, choice: usize) -> bool {
    let (options, said) = (&question.options, words(quote));
    let is_plain = options.polarity(choice).is_none()
        && options.words_of(choice).all(|word| word.quantity.is_none());
    let negates_once =
        said.iter().filter(|word| word.class == Class::Negator || word.is(&["without"])).count()
            == 1;
    let is_option = |word: &Word| word.is_among(options.words_of(choice));
    let mut negated = said.iter().skip_while(|word| word.class != Class::Negator);
    let follows_negation = negated
        .find(|word| is_option(word) || word.is_specific() && !question.mentions(word))
        .is_some_and(is_option);
    is_plain
        && negates_once
        && follows_negation
        && options.is_turned_down_by(choice, quote, &question.topic)
}

/// An amount in `claim` where `source` has only others of its kind.
pub fn other_amount(claim: &str, source: &str) -> Option<String> {
    let said = words(source);
    let differs = |word: &Word| {
        !word.is_bare_number()
            && !word.is_among(&said)
            && said
                .iter()
                .any(|other| other.measure().is_some() && other.measure() == word.measure())
    };
    words(claim).into_iter().find(differs).map(|word| word.text)
}

/// What `sentence` says, if it is `answer` over again with another value in one place.
pub fn other_value(question: &Question, answer: &str, sentence: &str) -> Option<Finding> {
    let [ours, theirs] = [answer, sentence].map(|text| {
        words(text)
            .into_iter()
            .filter(|word| {
                word.is_meaningful()
                    || word.class == Class::Preposition
                    || word.class == Class::Negator
            })
            .collect::<Vec<_>>()
    });
    let head = ours.iter().zip(&theirs).take_while(|(a, b)| a.matches(b)).count();
    let tail = ours[head..]
        .iter()
        .rev()
        .zip(theirs[head..].iter().rev())
        .take_while(|(a, b)| a.matches(b))
        .count();
    let [ours, theirs] = [&ours, &theirs].map(|all| &all[head..all.len() - tail]);
    let is_value = |value: &[Word]| {
        (1..=VALUE_WORDS).contains(&value.len())
            && value.iter().all(|word| word.is_meaningful() && !question.mentions(word))
    };
    (head + tail >= SHARED_WORDS && is_value(ours) && is_value(theirs))
        .then(|| Finding::new(None, theirs.iter().map(|word| word.stem.clone()).collect()))
}

/// Whether a sentence takes back or narrows the one before it.
pub fn qualifies(sentence: &str) -> bool {
    let said = words(sentence);
    let points_back = said.first().is_some_and(|first| {
        first.is(&["(", "this", "that", "but", "however", "except", "unless", "only", "not"])
            || ["update", "note", "edit"].contains(&&*first.text)
    });
    let is_limit = |word: &Word| {
        word.is(&["only", "except", "unless", "not"])
            || ["deprecated", "superseded", "obsolete", "outdated", "withdrawn", "reverted"]
                .contains(&&*word.text)
    };
    points_back && said.iter().take(8).any(is_limit)
}
