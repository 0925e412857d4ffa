//! A sentence settles a question if it is that question with the answer filled in, and no more.

use std::ops::Range;

use super::backing::Backing;
use super::lexicon::{self, Class};
use super::literals::literal_missing;
use super::quantity::Measure;
use super::question::{Mood, Question, QuestionForm};
use super::surroundings::Surroundings;
use super::wording::{are_alike, speaks_of_use, telling, trimmed, with_front_last};
use super::words::{Word, words};

/// A longer answer needs a caller or a model to read it, unless it is one of the options.
const VALUE_WORDS: usize = 3;
const OPTION_WORDS: usize = 8;
const QUANTIFIERS: &[&str] = &["all", "every", "each", "any"];

/// The answer that `sentence` proves, or else the reason why it proves nothing.
pub fn prove(
    question: &Question,
    sentence: &str,
    surroundings: &Surroundings,
) -> Result<Backing, String> {
    let (whole, remark) = divide(words(sentence));
    // A rule for "all logs" answers a question about "logs", but not the other way round.
    let mut said = whole.clone();
    said.retain(|word| !word.is(QUANTIFIERS) || question.mentions(word));
    let backing = match &question.form {
        QuestionForm::Other => None,
        QuestionForm::Polar(mood) if question.is_yes_or_no() => {
            yes_or_no(question, *mood, &whole, &said, surroundings)
        }
        _ => filled_in(question, &said).or_else(|| under_heading(question, &said, surroundings)),
    };
    let backing = backing.ok_or_else(|| shortfall(question, &said))?;
    let option = backing.option.map_or("", |index| &question.options.0[index].text);
    if let Some(literal) = literal_missing(&format!("{} {option}", question.text), sentence) {
        return Err(format!("it does not say {literal} to the letter"));
    } else if let Some(word) = limit_in(&remark) {
        return Err(format!("it goes on with \"{}\"", word.text));
    }
    match surroundings.narrowing(question, &whole) {
        Some(word) => Err(format!("the \"{word}\" around it may narrow it")),
        None => Ok(backing),
    }
}

/// Splits a sentence into its statement and its closing remark: a reason, or a rejected option (", not npm").
pub fn divide(words: Vec<Word>) -> (Vec<Word>, Vec<Word>) {
    let mut said = trimmed(words, &["."]);
    let label = said.iter().position(|word| word.is(&[":"])).unwrap_or_default();
    let is_label =
        |any_of: &[&str]| label > 0 && said[..label].iter().all(|word| word.reads(any_of));
    if is_label(&["chosen", "option"]) {
        said.splice(..=label, self::words("use"));
    } else if is_label(&["decision", "important", "rule"]) {
        said.drain(..=label);
    } else if said.iter().map(|word| &*word.text).take(3).eq(["the", "system", "shall"]) {
        said.drain(..2);
    }
    let ends = |&at: &usize| {
        said[at].is(&["because", "instead-of"])
            || said[at].is(&["over"]) && said[0].is(&["prefer"])
            || said[at].is(&["not", "never"]) && said[at - 1].is(&[","]) && !is_fronted(&said[0])
    };
    let remark = said.split_off((1..said.len()).find(ends).unwrap_or(said.len()));
    (with_front_last(trimmed(said, &[","])), remark)
}

fn is_fronted(first: &Word) -> bool {
    first.class == Class::Preposition || first.is(&["if", "when"])
}

/// A word in a closing remark that may limit the statement. In a reason, only a reservation such as "only"
/// does. After a rejected option, a phrase such as "in Makefiles" limits the chosen option too.
pub fn limit_in(remark: &[Word]) -> Option<&Word> {
    let (opening, rest) = remark.split_first()?;
    let names_loser =
        |word: &Word| word.is_meaningful() || word.is(&["a", "an", "the", "or", "as", "."]);
    rest.iter()
        .find(|word| word.is_reservation() || !opening.is(&["because"]) && !names_loser(word))
}

/// `said` is `whole` without its quantifiers.
fn yes_or_no(
    question: &Question,
    mood: Mood,
    whole: &[Word],
    said: &[Word],
    surroundings: &Surroundings,
) -> Option<Backing> {
    let has = |any_of: &[&str]| whole.iter().any(|word| word.is(any_of));
    let (negators, mut rest): (Vec<Word>, Vec<Word>) =
        said.iter().cloned().partition(|word| word.is(&["not", "never", "avoid"]));
    rest.retain(|word| !word.is(&["may", "can"]));
    let is_plain = match (negators.len(), mood) {
        // A bare "Add dependencies" is as often an item under "Ask first" as it is a permission.
        (0, _) if !surroundings.before.is_empty() || !surroundings.after.is_empty() => false,
        (0, Mood::May) => has(&["may", "can", "must", "shall", "always", "should"]),
        (0, Mood::Should | Mood::Is) => has(&["must", "shall", "always", "should"]),
        (0, Mood::Must) => has(&["must", "shall", "always"]),
        // "Not all", "not always" and "may not need" are not a definite no.
        (1, _) => !has(&["all", "every", "each", "always", "need"]),
        _ => false,
    };
    let is_vague = question.topic.len() < 2 && !question.topic.iter().any(|word| word.is_name);
    let is_same = are_alike(&telling(&rest), &question.body)
        && speaks_of_use(said) == speaks_of_use(&question.words);
    let backing = Backing::of_polarity(question, negators.is_empty(), said);
    let has_option = backing.option.is_some() || question.options.is_empty();
    (is_plain && !is_vague && has_option && is_same).then_some(backing)
}

/// Tries each run of the sentence's words as the answer.
fn filled_in(question: &Question, said: &[Word]) -> Option<Backing> {
    let body = trimmed(question.options.without_alternatives(&question.body), &["with", "on"]);
    let told = telling(said);
    if told.len() == said.len() && body.is_empty() || !body.iter().all(|w| w.is_among(&told)) {
        return None;
    }
    runs(&told, OPTION_WORDS).find_map(|value| {
        let option = option_of(question, &told[value.clone()]);
        let link = value.start.checked_sub(1).filter(|&at| introduces(question, &told[at]));
        let start = link.unwrap_or(value.start);
        let rest = [&told[..start], &told[value.end..]].concat();
        let kind = question
            .focus
            .last()
            .filter(|kind| option.is_some() && is_implied(question, kind, &told[value.clone()]));
        let foci =
            [&question.focus[..], &question.focus[..question.focus.len() - kind.iter().len()]];
        let (focus, at) = foci.into_iter().find_map(|f| Some((f, focus_in(&rest, f, &body)?)))?;
        let is_named = !focus.is_empty()
            && (at.start == start || at.end == start)
            && !rest[at].iter().any(|word| word.is(&["for", "in", "of"]));
        let link = link.map(|at| &told[at]);
        match option {
            Some(index) => Some(Backing::of_option(question, index)),
            None => own_words(question, &told[value], link, is_named),
        }
    })
}

/// Whether an option implies its `kind`, so that the sentence may omit that word. An option implies that it
/// is a broker or a format, but not that it is the fallback, nor what an amount measures.
fn is_implied(question: &Question, kind: &Word, value: &[Word]) -> bool {
    let has_subject = question.topic.iter().any(|w| w.class == Class::Content && !w.matches(kind));
    let is_amount = kind.class != Class::Category && value.iter().any(|w| w.quantity.is_some());
    has_subject && !is_amount && !kind.has_stem_of(lexicon::ROLES)
}

fn runs(words: &[Word], longest: usize) -> impl Iterator<Item = Range<usize>> + use<> {
    let length = words.len();
    (1..=longest).flat_map(move |size| (size..=length).map(move |end| end - size..end))
}

/// The range of `focus` in `words`, including a preposition before it, if the remaining words match `body`.
fn focus_in(words: &[Word], focus: &[Word], body: &[Word]) -> Option<Range<usize>> {
    let is_body = |rest: &[Word]| {
        // The `body` of "What do we use to …?" has neither "use" nor "to", so skip a leading "to" here.
        are_alike(&rest[usize::from(rest.first().is_some_and(|first| first.is(&["to"])))..], body)
    };
    if focus.is_empty() {
        return is_body(words).then_some(0..0);
    }
    runs(words, focus.len() + 2).find(|at| {
        let link = usize::from(words[at.start].is(&["as", "for", "in", "of"]));
        are_alike(&words[at.start + link..at.end], focus)
            && is_body(&[&words[..at.start], &words[at.end..]].concat())
    })
}

/// Whether the answer to this question can follow `link`.
fn introduces(question: &Question, link: &Word) -> bool {
    link.reads(match &question.form {
        QuestionForm::Open(opening) => match &**opening {
            "where" => &["in", "on", "at", "to", "into", "under"],
            "when" => &["after", "on", "at"],
            "how long" => &["for"],
            "how" => &["with", "using", "as", "in", "by"],
            // "What do we test?" is not "What do we test with?".
            "which"
                if question.focus.is_empty()
                    && !speaks_of_use(&question.words)
                    && !question.body.last().is_some_and(|last| last.is(&["with", "on"])) =>
            {
                &[]
            }
            "which" => &["with", "using", "as", "in", "on"],
            _ => &[],
        },
        _ => &["with", "using", "as", "in", "on"],
    })
}

/// The option that `value` matches, if there is exactly one.
fn option_of(question: &Question, value: &[Word]) -> Option<usize> {
    let is_other_count = |word: &Word| word.quantity.is_some() && !word.is_bare_number();
    if question.opens_with(&["how many"]) && value.iter().any(is_other_count) {
        return None;
    }
    question.options.only(|choice| {
        let mut own = choice.words.clone();
        own.retain(|word| !word.is_among(&question.focus));
        choice.polarity.is_none() && !own.is_empty() && are_alike(&own, value)
    })
}

/// An answer that is not one of the options, if it is clearly of the kind asked for. `is_named` is whether
/// the sentence names that kind, as in "PostgreSQL as our database".
fn own_words(
    question: &Question,
    value: &[Word],
    link: Option<&Word>,
    is_named: bool,
) -> Option<Backing> {
    let measure = match value {
        [amount] => amount.measure(),
        _ => None,
    };
    let is_name = value.len() <= VALUE_WORDS
        && value.iter().all(|word| word.is_name && !word.is_among(question.options.words()));
    let fits = match &question.form {
        QuestionForm::Open(opening) => match (&**opening, measure) {
            ("how long", measure) => measure == Some(Measure::Duration),
            ("when", Some(Measure::Duration)) => link.is_some(),
            ("where", None) => {
                link.is_some()
                    && question.options.is_empty()
                    && value.iter().all(|word| word.is_code)
            }
            ("how often", measure) => measure == Some(Measure::Frequency),
            ("how many", measure) => is_named && measure == Some(Measure::Count),
            ("which", _) if is_named => is_name || measure.is_some(),
            ("which" | "how", None) if question.focus.is_empty() && question.options.is_empty() => {
                is_name && link.is_none_or(|link| link.is(&["with", "using"]))
            }
            _ => false,
        },
        _ => false,
    };
    fits.then(|| Backing::of_words(value))
}

/// Reads "We will use X" under a heading that is exactly the question's subject.
fn under_heading(
    question: &Question,
    said: &[Word],
    surroundings: &Surroundings,
) -> Option<Backing> {
    let chooses = surroundings.opens_section
        && said.iter().any(|word| word.is(&["use", "used", "chose", "chosen"]));
    let value = Some(telling(said)).filter(|value| chooses && !value.is_empty())?;
    let option = option_of(question, &value);
    let is_subject = |heading: &&str| {
        let mut named = words(heading);
        named.retain(|word| {
            word.is_meaningful()
                && !word.is_among(&value)
                && !word.is_bare_number()
                && word.text != "adr"
        });
        let is_implied = |word: &Word| {
            let is_kind = word.class == Class::Category || word.is_among(question.focus.last());
            option.is_some() && is_kind && is_implied(question, word, &value)
        };
        !named.is_empty()
            && named.iter().all(|word| word.is_among(&question.topic))
            && question.topic.iter().all(|word| word.is_among(&named) || is_implied(word))
    };
    let is_plain = |word: &Word| {
        word.is_meaningful()
            || word.is(&["for", "or", "of"])
            || word.is_among(question.options.words())
    };
    if !question.body.iter().all(is_plain)
        || !surroundings.titles.iter().chain(&surroundings.labels).any(is_subject)
    {
        return None;
    }
    match option {
        Some(index) => Some(Backing::of_option(question, index)),
        // Under "Database migrations", the name could be a database or a migration tool.
        None if !speaks_of_use(&question.words)
            || !question.focus.is_empty() && !question.body.is_empty() =>
        {
            None
        }
        None => own_words(question, &value, None, !question.focus.is_empty()),
    }
}

/// The first thing that keeps a sentence from settling the question.
fn shortfall(question: &Question, said: &[Word]) -> String {
    let is_asked = |word: &Word| question.mentions(word) || word.is_among(question.options.words());
    let absent = question.topic.iter().find(|w| w.class == Class::Content && !w.is_among(said));
    let extra = telling(said).into_iter().find(|w| w.class != Class::Preposition && !is_asked(w));
    match (absent, extra) {
        _ if question.form == QuestionForm::Other => {
            "the question is not of a kind that it reads".to_owned()
        }
        (Some(word), _) => format!("it does not account for \"{}\"", word.text),
        (None, Some(word)) => format!("it also says \"{}\"", word.text),
        (None, None) => "it is not simply the question with an answer filled in".to_owned(),
    }
}
