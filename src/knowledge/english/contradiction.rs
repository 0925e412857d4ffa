//! Detects text that seems to contradict an answer. These checks can withhold an answer, but never give one.

use super::backing::Backing;
use super::lexicon::{Class, DROPPING_VERBS, REJECTING_VERBS};
use super::literals::{has_other_sign, has_token};
use super::options::opening_polarity;
use super::question::Question;
use super::stance::{self, Clause};
use super::surroundings::limit;
use super::words::{Word, is_negated, words};
use crate::base::text;

const SHARED_WORDS: usize = 3;
const VALUE_WORDS: usize = 3;
/// How many words away a negation still applies, not counting the negated words themselves.
const NEGATION_REACH: usize = 4;

/// How a quote contradicts the option that a reader says it backs.
pub enum Objection {
    /// The quote explicitly rejects the option, or states another.
    Denial(String),
    /// The quote's words only suggest a contradiction.
    Doubt(String),
}

impl Objection {
    pub fn into_doubt(self) -> Self {
        let (Self::Denial(why) | Self::Doubt(why)) = self;
        Self::Doubt(why)
    }
}

/// How `quote` contradicts the option `choice`, if it does. For a stored answer, `old` is its question.
pub fn objection(
    question: &Question,
    old: Option<&Question>,
    quote: &str,
    choice: usize,
) -> Option<Objection> {
    let chosen = &question.options.0[choice];
    let by_stance = match chosen.polarity {
        Some(is_yes) => objection_to_yes_or_no(question, old, quote, is_yes, &chosen.text),
        None => turned_down(question, quote, choice)
            .or_else(|| other_backed(question, quote, choice))
            .or_else(|| named_second(question, quote, choice)),
    };
    by_stance.or_else(|| {
        let said = words(quote);
        let has_other_amount = chosen.polarity.is_none()
            && question.own_words_of(choice).iter().any(|word| has_rival(word, &said));
        (has_other_amount || has_other_sign(&chosen.text, quote))
            .then(|| Objection::Doubt(format!("has a number that may not fit \"{}\"", chosen.text)))
    })
}

fn objection_to_yes_or_no(
    question: &Question,
    old: Option<&Question>,
    quote: &str,
    is_yes: bool,
    option: &str,
) -> Option<Objection> {
    // A bare "no" denies the question that it originally answered.
    let stated = old.zip(opening_polarity(&words(quote)));
    let repeated = stated.and_then(|(old, was_yes)| Some(says(question, &old.text)? == was_yes));
    if let Some(was_yes) = repeated {
        return (was_yes != is_yes).then(|| turning_down(option, true));
    }
    let said = words(quote);
    let stops = drops_something(question, quote);
    let clauses = stance::clauses(quote);
    let has_asked =
        |side: &[Word]| side.iter().any(|word| word.is_specific() && question.mentions(word));
    let only_denies = clauses.iter().any(|one| has_asked(&one.denied))
        && !clauses.iter().any(|one| has_asked(&one.affirmed));
    let by_any_no =
        (is_yes && (only_denies || stops) && !is_negated(&question.text)).then_some(false);
    // "Are wildcard imports banned?" is answered yes by a ban.
    if question.words.iter().any(|word| word.has_stem_of(REJECTING_VERBS)) {
        return (!is_yes && only_denies).then(|| turning_down(option, false));
    }
    let stated = says(question, quote);
    let seems_yes = stated.or(by_any_no)? && !stops;
    // A text may name a thing only to advise against it, so an apparent yes is weaker evidence than a ban.
    let mut asked: Vec<&Word> =
        question.topic.iter().filter(|word| word.class == Class::Content).collect();
    // "In tests" only narrows a question. Any other word may reverse its sense, as "an error" does.
    let main_part = question
        .words
        .split(|word| word.is(&["in", "on", "for", "at", "during"]))
        .next()
        .unwrap_or_default();
    let ends_in_predicate = matches!(&question.words[..], [verb, subject, ..] if verb.is(&["is", "are"]) && !subject.is(&["it"]));
    asked.retain(|word| ends_in_predicate || word.is_among(main_part));
    let is_ban = is_yes
        && stated == Some(false)
        && !is_negated(&question.text)
        && is_beside_negation(&said, &asked);
    (seems_yes != is_yes).then(|| turning_down(option, is_ban))
}

/// Whether all of `wanted` stand close to a word that negates or rejects.
fn is_beside_negation(said: &[Word], wanted: &[&Word]) -> bool {
    let negates = |word: &Word| {
        word.class == Class::Negator
            || word.is(&["instead-of", "from", "over"])
            || word.has_stem_of(REJECTING_VERBS)
    };
    let reach = NEGATION_REACH + wanted.len();
    (0..said.len()).filter(|&at| negates(&said[at])).any(|at| {
        let near = &said[at.saturating_sub(reach)..said.len().min(at + reach + 1)];
        !wanted.is_empty() && wanted.iter().all(|word| word.is_among(near))
    })
}

fn turned_down(question: &Question, quote: &str, choice: usize) -> Option<Objection> {
    let chosen = &question.options.0[choice];
    let own = question.own_words_of(choice);
    let clauses = stance::clauses(quote);
    let is_negative = chosen.words.iter().any(|w| w.class == Class::Negator || w.is(&["without"]));
    let is_affirmed = own.iter().any(|w| clauses.iter().any(|c| w.is_among(&c.affirmed)));
    let denies = |clause: &Clause| {
        !clause.is_tangled && !own.is_empty() && own.iter().all(|w| w.is_among(&clause.denied))
    };
    let is_plain = || {
        !is_affirmed && spells_out(quote, &chosen.text) && is_beside_negation(&words(quote), &own)
    };
    (!is_negative && clauses.iter().any(denies)).then(|| turning_down(&chosen.text, is_plain()))
}

fn sets_aside(word: &Word) -> bool {
    word.class == Class::Negator
        || word.is(&["instead-of"])
        || word.has_stem_of_any_case(REJECTING_VERBS)
}

/// Whether `text` negates, rejects or replaces anything at all.
pub fn sets_something_aside(text: &str) -> bool {
    words(text).iter().any(sets_aside)
}

/// Whether a phrase of `text` negates, rejects or replaces a word of the question, or is a bare "no".
pub fn sets_aside_part_of(question: &Question, text: &str) -> bool {
    let said = words(text);
    said.split(|word| word.class == Class::Mark).any(|phrase| {
        let mut rest = phrase.iter().skip_while(|word| !sets_aside(word));
        rest.next().is_some()
            && (phrase.len() == 1
                || rest.any(|word| word.is_meaningful() && question.mentions(word)))
    })
}

pub fn has_amount(text: &str) -> bool {
    words(text)
        .iter()
        .any(|word| word.quantity.is_some() || word.text.starts_with(char::is_numeric))
}

fn drops_something(question: &Question, quote: &str) -> bool {
    words(quote).iter().any(|word| is_dropping_verb(question, word))
}

/// Whether `word` is a verb such as "stop" or "remove" that the question itself does not use.
fn is_dropping_verb(question: &Question, word: &Word) -> bool {
    word.has_stem_of(DROPPING_VERBS) && !question.mentions(word)
}

/// Doubts an option that comes after another option or after "stop", as in "SSO in favour of passwords".
fn named_second(question: &Question, quote: &str, choice: usize) -> Option<Objection> {
    let own = question.own_words_of(choice);
    let has_it = |clause: &Clause| own.iter().any(|word| word.is_among(&clause.affirmed));
    let clause = stance::clauses(quote.rsplit(", so ").next()?).into_iter().find(has_it)?;
    let said = Some(clause.affirmed).filter(|_| !is_negated(quote))?;
    let before = &said[..said.iter().position(|word| word.is_among(own.iter().copied()))?];
    let is_other = |index: usize| index != choice && !question.own_words_of(index).is_empty();
    let drops = |word: &Word| is_dropping_verb(question, word);
    (question.options.named_in(before).any(is_other) || before.iter().any(drops))
        .then(|| turning_down(&question.options.0[choice].text, false))
}

fn turning_down(option: &str, is_plain: bool) -> Objection {
    match is_plain {
        true => Objection::Denial(format!("turns \"{option}\" down")),
        false => Objection::Doubt(format!("may turn \"{option}\" down")),
    }
}

fn other_backed(question: &Question, quote: &str, choice: usize) -> Option<Objection> {
    let options = &question.options;
    let chosen = &options.0[choice].text;
    // The reason for a choice often names the option that lost.
    let statement = quote.split_once(" because ").map_or(quote, |(statement, _)| statement);
    let mut clauses = stance::clauses(statement);
    clauses.retain(|clause| !clause.affirmed.is_empty() || !clause.denied.is_empty());
    let is_simple = matches!(&clauses[..], [one] if one.denied.is_empty() && !one.is_tangled)
        && !drops_something(question, statement);
    // Identifiers share most of their words, so compare their exact spelling.
    let is_identifier =
        |text: &str| !text.contains(' ') && text.contains(['-', '_', ':', '/', '.']);
    let spelled = options.only(|one| is_identifier(&one.text) && has_token(quote, &one.text));
    let other = spelled
        .filter(|_| is_identifier(chosen) && is_simple)
        .or_else(|| backed(question, quote))
        .or_else(|| backed(question, statement))
        .filter(|&other| other != choice)?;
    let other = &options.0[other].text;
    Some(match is_simple && spells_out(statement, other) {
        true => Objection::Denial(format!("backs \"{other}\", not \"{chosen}\"")),
        false => Objection::Doubt(format!("may back \"{other}\", and not \"{chosen}\"")),
    })
}

fn spells_out(quote: &str, option: &str) -> bool {
    let option = words(option);
    let is_it = |run: &[Word]| run.iter().zip(&option).all(|(said, own)| said.matches(own));
    words(quote).windows(option.len().max(1)).any(is_it)
}

/// Whether `position`, as an answer to `question`, is the opposite of what `quote` says.
pub fn contradicts(question: &Question, position: &str, quote: &str) -> bool {
    let polarity = opening_polarity(&words(position));
    let claimed = polarity.or_else(|| says(question, position));
    let stated = opening_polarity(&words(quote)).or_else(|| says(question, quote));
    let is_opposed = |choice| objection(question, None, quote, choice).is_some();
    question.is_yes_or_no() && claimed.zip(stated).is_some_and(|(ours, theirs)| ours != theirs)
        || says(&Question::new(position, &[]), quote) == Some(false)
        || backed(question, position).is_some_and(is_opposed)
}

/// Whether two answers to one question say the same, as far as their words show.
pub fn agree(question: &Question, one: &str, other: &str) -> bool {
    let [ours, theirs] =
        [one, other].map(|text| (backed(question, text), opening_polarity(&words(text))));
    let is_alike =
        restates(one, other) || restates(other, one) || ours == theirs && ours != (None, None);
    text::fold(one) == text::fold(other) || is_alike && !disagree(question, one, other)
}

/// Whether the words of two answers to one question show that the answers differ.
pub fn disagree(question: &Question, one: &str, other: &str) -> bool {
    let news = |text: &str| {
        let mut own = stance::affirmed(text);
        own.retain(|word| word.is_specific() && !word.is_among(&question.topic));
        own
    };
    let ours = news(one);
    let theirs = news(other);
    let are_other_values =
        [&ours, &theirs].iter().all(|value| (1..=VALUE_WORDS).contains(&value.len()))
            && !ours.iter().any(|word| word.is_among(&theirs));
    are_other_values
        || contradicts(question, one, other)
        || other_amount(one, other).is_some() && other_amount(other, one).is_some()
        || other_value(question, one, other).is_some()
}

/// The option that `text` speaks in favour of, if there is exactly one.
pub(super) fn backed(question: &Question, text: &str) -> Option<usize> {
    let options = &question.options;
    let affirmed = stance::affirmed(text);
    let named: Vec<usize> = options.named_in(&affirmed).collect();
    let is_plain = |index: usize| options.0[index].words.iter().all(|w| w.class != Class::Negator);
    // Another option may be mentioned in part, or in other words.
    let is_hinted = |other: usize, index: usize| {
        let is_own = |w: &&Word| !w.is_among(question.topic.iter().chain(&options.0[index].words));
        options.0[other].meaningful().filter(is_own).any(|word| word.is_among(&affirmed))
    };
    match named[..] {
        [index]
            if is_plain(index)
                && !question.is_polar(index)
                && !question.own_words_of(index).is_empty() =>
        {
            Some(index).filter(|_| !(0..options.0.len()).any(|other| is_hinted(other, index)))
        }
        _ => None,
    }
}

/// Whether `text` seems to say yes or no to a question, or to agree with a statement.
pub(super) fn says(question: &Question, text: &str) -> Option<bool> {
    let mut asked = stance::clauses(&question.text);
    asked.retain(|clause| !clause.affirmed.is_empty() || !clause.denied.is_empty());
    let Clause { affirmed, denied, is_tangled: false } = asked.pop()? else { return None };
    let (mut subject, asks_the_opposite) = match (affirmed.is_empty(), denied.is_empty()) {
        (false, true) => (affirmed, false),
        (true, false) => (denied, true),
        _ => return None,
    };
    subject.retain(|word| word.class == Class::Content);
    let holds_subject =
        |words: &[Word]| !subject.is_empty() && subject.iter().all(|w| w.is_among(words));
    let clauses = stance::clauses(text);
    let favoured = stance::affirmed(text);
    let forbids = |Clause { denied, is_tangled, .. }: &Clause| {
        let is_asked =
            |item: &[Word]| !item.is_empty() && item.iter().all(|w| w.is_among(&subject));
        // Denying most of the subject is enough, unless the text speaks in favour of the remaining words.
        let rest: Vec<&Word> = subject.iter().filter(|word| !word.is_among(denied)).collect();
        let is_mostly_denied =
            3 * rest.len() < subject.len() && !rest.iter().any(|word| word.is_among(&favoured));
        !is_tangled && (is_mostly_denied || denied.split(|w| w.is(&["or", ","])).any(is_asked))
    };
    let states = |clause: &Clause| {
        !clause.is_tangled && clause.denied.is_empty() && holds_subject(&clause.affirmed)
    };
    match (clauses.iter().any(states), clauses.iter().any(forbids)) {
        (true, true) | (false, false) => None,
        (is_stated, _) => Some(is_stated != asks_the_opposite),
    }
}

/// The answer that a sentence seems to give. The sentence and its headings must contain at least `share` of
/// the question's words, and must not be about something narrower.
pub fn leaning(
    question: &Question,
    sentence: &str,
    headings: &[&str],
    share: f64,
) -> Option<Backing> {
    let said = words(sentence);
    let above = words(&headings.join(" . "));
    let asked = || question.topic.iter().filter(|word| word.class == Class::Content);
    let stored = asked().filter(|word| word.is_among(said.iter().chain(&above))).count();
    if (stored as f64) < share * asked().count().max(1) as f64
        || said.iter().any(Word::is_reservation)
        || limit(question, &said, &[]).or_else(|| limit(question, &above, &said)).is_some()
    {
        return None;
    }
    let backing = match question.is_yes_or_no() {
        true => Backing::of_polarity(question, says(question, sentence)?, &said),
        false => Backing::of_option(question, backed(question, sentence)?),
    };
    Some(backing.partial())
}

/// Whether a reply says nothing that `passage` does not: each of its words is there, on the same
/// side of any negation.
pub fn restates(reply: &str, passage: &str) -> bool {
    let sides = |text: &str| {
        let mut affirmed = Vec::new();
        let mut denied = Vec::new();
        for clause in stance::clauses(text) {
            affirmed.extend(clause.affirmed.into_iter().filter(|w| w.class == Class::Content));
            denied.extend(clause.denied.into_iter().filter(|w| w.class == Class::Content));
        }
        [affirmed, denied]
    };
    let said = sides(reply);
    let written = sides(passage);
    said.iter().any(|side| !side.is_empty())
        && said.iter().zip(&written).all(|(ours, theirs)| ours.iter().all(|w| w.is_among(theirs)))
}

/// An amount in `claim` that `source` lacks, although `source` has other amounts of the same kind.
pub fn other_amount(claim: &str, source: &str) -> Option<String> {
    let said = words(source);
    let differs = |word: &Word| !word.is_bare_number() && has_rival(word, &said);
    words(claim).into_iter().find(differs).map(|word| word.text)
}

pub(super) fn has_rival(amount: &Word, said: &[Word]) -> bool {
    let is_of_its_kind =
        |other: &Word| other.measure().is_some() && other.measure() == amount.measure();
    !amount.is_among(said) && said.iter().any(is_of_its_kind)
}

/// The differing value, if `sentence` repeats `answer` with another value in one place.
pub fn other_value(question: &Question, answer: &str, sentence: &str) -> Option<Backing> {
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
        .then(|| Backing::of_words(theirs).partial())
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
