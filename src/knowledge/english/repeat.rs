//! What an earlier answer means for a question that is asked again.

use super::backing::Backing;
use super::lexicon::{self, Class};
use super::literals::literal_missing;
use super::options::opening_polarity;
use super::proof::{divide, limit_in, prove};
use super::question::Question;
use super::stance;
use super::surroundings::Surroundings;
use super::wording::{are_alike, telling, trimmed};
use super::words::{Word, words};
use crate::base::text;

/// Words that a reply may contain besides the chosen option, as in "Let's go with it".
const ASSENT: &[&str] =
    &["it", "them", "they", "let", "go", "stick", "just", "fine", "ok", "ahead"];

/// What `answer`, which was given to `old`, means for `new`. The error says why it does not apply.
pub fn read_answer(new: &Question, old: &Question, answer: &str) -> Result<Backing, String> {
    new.is_same_as(old)?;
    Ok(match (new.option_backed_by(answer), polarity(new, answer)) {
        (Some(index), _) => Backing::of_option(new, index),
        (None, Some(polarity)) if new.options.is_empty() => {
            Backing::of_polarity(new, polarity, &[])
        }
        (None, _) => {
            let unproved = |_| own_words(new, answer).after(opening_polarity(&words(answer)));
            prove(new, answer, &Surroundings::default()).unwrap_or_else(unproved)
        }
    })
}

/// Like `read_answer`, for a wording that a person linked to the answer. A "yes" or "no" backs no option
/// here, because it answered a different wording.
pub fn read_linked_answer(
    new: &Question,
    linked: &Question,
    answer: &str,
) -> Result<Backing, String> {
    if text::fold(&new.text) != text::fold(&linked.text) {
        new.is_same_as(linked)?;
    }
    let option = new.option_backed_by(answer).filter(|_| !new.options.are_yes_and_no());
    Ok(option.map_or_else(|| own_words(new, answer), |index| Backing::of_option(new, index)))
}

fn own_words(question: &Question, answer: &str) -> Backing {
    let affirmed = stance::affirmed(answer);
    let is_news = |word: &&Word| !word.is_among(&question.topic) && word.class == Class::Content;
    Backing::of_words(affirmed.iter().filter(is_news))
}

/// The yes or no that `answer` gives, if it adds no condition or other content.
fn polarity(question: &Question, answer: &str) -> Option<bool> {
    let said = words(answer);
    let polarity = opening_polarity(&said)?;
    let rest = &said[1..];
    let only_agrees =
        |word: &Word| word.reads(ASSENT) || word.is(&["."]) || word.is_among(&question.topic);
    let (stated, remark) = divide(rest.to_vec());
    let is_plain = match polarity {
        true => telling(&stated).iter().all(only_agrees) && limit_in(&remark).is_none(),
        false => !narrows(rest),
    };
    is_plain.then_some(polarity)
}

/// Whether what follows a "no" narrows it: " for drafts", ", unless it is urgent".
fn narrows(rest: &[Word]) -> bool {
    let first = rest.iter().find(|word| word.class != Class::Mark);
    rest.iter()
        .any(|word| word.is_reservation() || word.reads(lexicon::CAVEATS) || word.is(&["yes"]))
        || first.is_some_and(|word| word.class == Class::Preposition)
}

impl Question {
    /// The option that a reply picks. Besides the option, the reply may contain only words of assent, and a
    /// reason or a rejected option.
    pub fn option_backed_by(&self, answer: &str) -> Option<usize> {
        let options = &self.options;
        let repeated = options.only(|choice| text::fold(&choice.text) == text::fold(answer));
        let all = words(answer);
        if let (None, Some(polarity)) = (repeated, polarity(self, answer)) {
            let is_choice = self.words.iter().any(|word| word.is(&["or"]));
            return Backing::of_polarity(self, polarity, &all).option.filter(|_| !is_choice);
        }
        let ends = |&at: &usize| {
            all[at].is(&["because", "instead-of"])
                || all[at].is(&["not", "never"]) && all[at - 1].is(&[","])
        };
        let (stated, remark) = all.split_at((1..all.len()).find(ends).unwrap_or(all.len()));
        let essence = |words: &[Word]| {
            let mut words = telling(&trimmed(words.to_vec(), &["."]));
            if let [_, .., link, kind] = &words[..]
                && link.is(&["as"])
                && !kind.has_stem_of(lexicon::ROLES)
            {
                words.pop();
            }
            words.retain(|word| {
                let is_given = word.is_among(&self.topic) && !word.is_among(options.words());
                !is_given
                    && !word.reads(ASSENT)
                    && !word.is(&["in", "on", "as", "with", "for", "use", "."])
            });
            words
        };
        let opening = essence(stated);
        let picked = options.only(|choice| {
            choice.polarity.is_none()
                && !opening.is_empty()
                && are_alike(&essence(&choice.words), &opening)
        });
        let has_object = remark.is_empty() || remark.iter().any(Word::is_meaningful);
        let stands = |&picked: &usize| {
            has_object
                && limit_in(remark).is_none()
                && literal_missing(&options.0[picked].text, answer).is_none()
        };
        repeated.or(picked.filter(stands))
    }
}
