//! A reply that opens with an option's number or letter. Part of format 3: see `reply.rs`.

use std::fmt;
use std::sync::LazyLock;

use regex_lite::Regex;

use crate::base::{limits, text};

const ORDINALS: [&str; 4] = ["first", "second", "third", "fourth"];
const SHORT_CLAUSE_WORDS: usize = 6;
const SMALL_NUMBERS: [&str; 5] = ["one", "two", "three", "four", "five"];
/// With no comma after the label, these start a reason: "2 because it is cheaper".
const REASONS: [&str; 5] = ["because", "since", "please", "thanks", "thank"];
/// A clause that opens with one of these limits the option, so it stays in the position.
const LIMITS: [&str; 8] =
    ["only", "if", "when", "until", "provided", "assuming", "as long as", "actually"];
/// These words limit the option wherever they appear in the reply.
const EXCEPTIONS: [&str; 3] = ["but", "except", "unless"];
/// A short clause with one of these words may contradict the pick, as in "1, no way".
const NAYS: [&str; 7] = ["no", "not", "nope", "nah", "never", "negative", "don't"];
const AYES: [&str; 5] = ["yes", "yep", "yeah", "sure", "ok"];
/// A number before one of these is an amount, as in "2 weeks".
const UNITS: [&str; 14] = [
    "ms", "second", "minute", "hour", "day", "week", "month", "year", "kb", "mb", "gb", "tb",
    "time", "percent",
];
/// Before one of these words, "a" or "first" refers to an option but may not pick it: "a is too slow".
const REMARKS: [&str; 14] = [
    "is", "it", "or", "and", "for", "in", "on", "with", "as", "sounds", "seems", "looks", "works",
    "then",
];

static LABEL: LazyLock<Option<Regex>> = LazyLock::new(|| {
    let label = r"(\d+|[a-h]|first|second|third|fourth)\b";
    Regex::new(&format!(r"(?i)^[*`]*(the )?(option |[(#])?{label}( one\b| option\b)?[*`]*")).ok()
});

#[derive(Debug, PartialEq, Eq)]
pub enum Pick {
    Plain {
        index: usize,
        reason: Option<String>,
    },
    /// `limit` is all that follows the label.
    Limited {
        index: usize,
        limit: String,
    },
}

#[derive(Debug, Clone, PartialEq, Eq)]
pub enum Unclear {
    NoSuchOption(String),
    NumberOrOption { number: String, option: String },
    TwoOptions { label: String, options: [String; 2] },
    MayBePick { label: String },
}

/// An option's number, letter or ordinal at the start of a text.
struct Label<'t> {
    /// In lower case: "2", "b" or "second".
    name: String,
    /// Whether the label can only mean a position in the list, as with "#2" and "option 2".
    is_marked: bool,
    rest: &'t str,
}

/// The option that a reply picks. `None` if the reply is a free-text answer.
pub fn read(reply: &str, options: &[String]) -> Result<Option<Pick>, Unclear> {
    if let Some(index) = spelled_out(reply, options) {
        return Ok(Some(Pick::Plain { index, reason: None }));
    }
    if options.is_empty() {
        return Ok(None);
    }
    if let Some(label) = several_numbers(reply, options) {
        return Err(Unclear::MayBePick { label });
    }
    let Some(label) = Label::opening(reply) else {
        return closing_number(reply, options)
            .map_or_else(|| below_a_greeting(reply, options), Err);
    };
    // A reply such as "404, never 403" is clear without the options, so keep it as free text.
    let opens = |option: &String| words_of(option).first() == Some(&label.name);
    let is_value =
        !label.is_marked && label.name.parse::<u64>().is_ok() && options.iter().any(opens);
    match read_from(&label, options) {
        Err(Unclear::MayBePick { .. }) if is_value => Ok(None),
        read => read,
    }
}

fn read_from(label: &Label, options: &[String]) -> Result<Option<Pick>, Unclear> {
    let Some(is_set_apart) = label.is_set_apart() else { return Ok(None) };
    let after =
        label.rest.trim_start_matches(|c: char| c.is_whitespace() || ".,:;!)-–—".contains(c));
    let words = words_of(after);
    let opening = words.first().map_or("", String::as_str);
    let opens_limit = opens_with_limit(&words) || EXCEPTIONS.contains(&opening);
    let may_be_pick = Unclear::MayBePick { label: label.name.clone() };
    if !is_set_apart && !opens_limit && !REASONS.contains(&opening) {
        let is_ordinary_word = label.name == "a" || ORDINALS.contains(&&*label.name);
        let is_remark = label.is_marked
            || if is_ordinary_word {
                REMARKS.contains(&opening)
            } else {
                !is_unit(opening, options)
            };
        return if is_remark && label.place(options).is_some() {
            Err(may_be_pick)
        } else {
            Ok(None)
        };
    }
    let is_item = |label: &Label| label.rest.starts_with(['.', ')']) && !label.is_marked;
    let is_list = is_item(label)
        && after
            .lines()
            .skip(1)
            .filter_map(|line| Label::opening(line.trim()))
            .any(|next| is_item(&next));
    // "First, run the tests" and "404, with a plain page" only look like picks.
    let is_word = !label.is_marked && !after.is_empty() && ORDINALS.contains(&&*label.name);
    if is_word || is_list {
        return Ok(None);
    }
    let Some(index) = label.option(options, !after.is_empty())? else { return Ok(None) };
    let reason = text::one_line(after);
    let after = &*without_numbering(after);
    let repeated = spelled_out(after.trim_matches(['(', ')']), options);
    let is_another_label = Label::opening(after).is_some_and(|next| {
        let goes_on = [" and ", " or "].iter().any(|word| next.rest.starts_with(word));
        (goes_on || next.is_set_apart() == Some(true)) && next.place(options).is_some()
    });
    // Detects a change of mind, as in "2, no wait, 1".
    let is_another_pick = |clause: &str| {
        let by_label = Label::opening(clause).filter(|next| next.rest.is_empty());
        let picked = spelled_out(clause, options).or_else(|| by_label?.place(options));
        picked.is_some_and(|other| other != index)
    };
    let is_range = label.rest.trim_start().starts_with(['-', '–'])
        && after.starts_with(|c: char| c.is_ascii_digit());
    if is_another_label || is_range || opening == "or" || clauses(after).any(is_another_pick) {
        return Err(may_be_pick);
    }
    let is_limit = |clause: &str| {
        let words = words_of(clause);
        opens_with_limit(&words) || words.last().is_some_and(|last| last == "only")
    };
    if clauses(after).any(is_limit) || words.iter().any(|word| EXCEPTIONS.contains(&&**word)) {
        let limit = label.rest.strip_prefix(')').unwrap_or(label.rest).to_owned();
        return Ok(Some(Pick::Limited { index, limit }));
    }
    if repeated.is_none() && !REASONS.contains(&opening) && may_undo(after, index, options) {
        return Err(may_be_pick);
    }
    let reason = (!after.is_empty() && repeated.is_none()).then_some(reason);
    Ok(Some(Pick::Plain { index, reason }))
}

/// Strips "1." and "2." from a numbered list of reasons, so that the numbers are not read as labels.
fn without_numbering(reasons: &str) -> String {
    let mut count = 0;
    let unnumbered = |line: &str| {
        let marks = [format!("{}. ", count + 1), format!("{}) ", count + 1)];
        let rest = marks.iter().find_map(|mark| line.trim_start().strip_prefix(mark));
        count += usize::from(rest.is_some());
        rest.unwrap_or(line).to_owned()
    };
    let lines: Vec<String> = reasons.lines().map(unnumbered).collect();
    if count > 1 { lines.join("\n") } else { reasons.to_owned() }
}

/// Whether a number before `word` is an amount: `word` is a common unit, or a unit used in an option.
fn is_unit(word: &str, options: &[String]) -> bool {
    let singular = |word: &str| word.trim_end_matches('s').to_owned();
    let amounts = options.iter().map(|option| words_of(option));
    let counted =
        amounts.filter_map(|words| words.first()?.parse::<f64>().ok().and(words.get(1).cloned()));
    counted.chain(UNITS.map(str::to_owned)).any(|unit| singular(&unit) == singular(word))
}

/// Whether the words after a pick may retract or narrow it: they name another option, or start like "no, …",
/// "too slow" or "for staging".
fn may_undo(after: &str, picked: usize, options: &[String]) -> bool {
    let text = format!(" {} ", words_of(after).join(" "));
    let names = |index: usize| {
        let option = words_of(&options[index]).join(" ");
        let is_common_word = matches!(&*option, "" | "yes" | "no");
        text.contains(&format!(" {} ", index + 1))
            || index > 0
                && (b'a'..=b'h')
                    .nth(index)
                    .is_some_and(|letter| text.contains(&format!(" {} ", char::from(letter))))
            || ORDINALS.get(index).is_some_and(|ordinal| text.contains(&format!(" the {ordinal} ")))
            || !is_common_word && text.contains(&format!(" {option} "))
    };
    let first = words_of(clauses(after).next().unwrap_or_default());
    let is_no = words_of(&options[picked]).first().is_some_and(|word| NAYS.contains(&&**word));
    let contrary = if is_no { &AYES[..] } else { &NAYS[..] };
    let says_otherwise = first.len() <= 2 && first.iter().any(|word| contrary.contains(&&**word));
    let own = words_of(&options[picked]);
    let is_other_amount = |pair: &[String]| {
        pair[0].parse::<f64>().is_ok() && own.get(1) == Some(&pair[1]) && own[0] != pair[0]
    };
    (0..options.len()).any(|index| index != picked && names(index))
        || [" not ", " for ", " in ", " on ", " is ", " was ", " would ", " too "]
            .iter()
            .any(|opening| text.starts_with(opening))
        || says_otherwise
        || words_of(after).windows(2).any(is_other_amount)
}

/// Whether `label` could be an amount rather than a pick, as 2 could among "3 retries" and "5 retries".
fn is_near_amounts(label: &str, options: &[String]) -> bool {
    let amount = |option: &String| {
        let first = words_of(option).into_iter().next()?;
        let spelled = || SMALL_NUMBERS.iter().position(|word| *word == first).map(|at| at + 1);
        first.parse::<usize>().ok().or_else(spelled)
    };
    let least = options.iter().map(amount).collect::<Option<Vec<_>>>().into_iter().flatten().min();
    label.parse::<usize>().ok().zip(least).is_some_and(|(number, least)| least <= number + 2)
}

pub(super) fn words_of(text: &str) -> Vec<String> {
    let bare = |word: &str| word.trim_matches(|c: char| !c.is_alphanumeric()).to_lowercase();
    text.split_whitespace().map(bare).collect()
}

fn clauses(text: &str) -> impl Iterator<Item = &str> {
    let parts = text.split(['\n', ';', '(', ')']).flat_map(|part| part.split(", "));
    parts.flat_map(|part| part.split(". ")).map(|part| part.trim().trim_end_matches(['.', '!']))
}

fn opens_with_limit(words: &[String]) -> bool {
    let text = words.join(" ") + " ";
    LIMITS.iter().any(|limit| text.starts_with(&format!("{limit} ")))
}

/// The option whose text equals the reply, ignoring case. "y" and "n" match Yes and No.
fn spelled_out(reply: &str, options: &[String]) -> Option<usize> {
    let find = |wanted: &str| options.iter().position(|option| text::fold(option) == wanted);
    let folded = text::fold(reply);
    let by_letter = || match &*folded {
        "y" => find("yes"),
        "n" => find("no"),
        _ => None,
    };
    let exact = options.iter().position(|option| option == reply);
    exact.or_else(|| find(&folded).filter(|_| !folded.is_empty())).or_else(by_letter)
}

/// The first number in a reply such as "1,2" or "1/2", if each number is an option's number.
fn several_numbers(reply: &str, options: &[String]) -> Option<String> {
    let numbers: Vec<&str> = reply.split([',', '/', '+', '&']).map(str::trim).collect();
    (numbers.len() > 1 && numbers.iter().all(|number| is_place(number, options)))
        .then(|| numbers[0].to_owned())
}

fn is_place(number: &str, options: &[String]) -> bool {
    !number.starts_with('0') && number.parse().is_ok_and(|place: usize| place <= options.len())
}

/// Rejects replies such as "Go with 2", "not 2" and "Hi Sam, 2", which mean nothing without the options.
fn closing_number(reply: &str, options: &[String]) -> Option<Unclear> {
    let mut clauses = clauses(reply.lines().next()?).map(words_of);
    let opening = clauses.next().filter(|words| words.len() <= SHORT_CLAUSE_WORDS)?;
    let alone = clauses.next().filter(|words| words.len() == 1);
    let mut labels = [Some(opening), alone].into_iter().filter_map(|words| words?.pop());
    labels.find(|label| is_place(label, options)).map(|label| Unclear::MayBePick { label })
}

/// Rejects a label on the second line: it may be a pick below "Hello,", or an amount below a heading.
fn below_a_greeting(reply: &str, options: &[String]) -> Result<Option<Pick>, Unclear> {
    let mut lines = reply.lines().map(str::trim).filter(|line| !line.is_empty());
    let is_greeting = lines.next().is_some_and(|first| first.ends_with([',', '!']));
    let stands_out = |label: &Label| {
        let opens_reason = words_of(label.rest).first().is_some_and(|w| REASONS.contains(&&**w));
        label.rest.is_empty() || is_greeting && (label.rest.starts_with(", ") || opens_reason)
    };
    match lines.next().and_then(Label::opening) {
        Some(label) if stands_out(&label) && label.place(options).is_some() => {
            Err(Unclear::MayBePick { label: label.name })
        }
        _ => Ok(None),
    }
}

impl<'t> Label<'t> {
    fn opening(text: &'t str) -> Option<Self> {
        let found = LABEL.as_ref()?.captures(text)?;
        Some(Self {
            name: found.get(3)?.as_str().to_lowercase(),
            is_marked: found.get(2).or(found.get(4)).is_some(),
            rest: &text[found.get(0)?.end()..],
        })
    }

    /// Whether the label is followed by punctuation or a line end, rather than just a space. `None` if the
    /// label is part of a longer token, as in "2.5", "2-3" and "e.g.".
    fn is_set_apart(&self) -> Option<bool> {
        let unspaced = self.rest.trim_start_matches([' ', '\t']);
        let beyond_marks = unspaced.trim_start_matches(|c: char| ".,:;!)-–—".contains(c));
        let is_spaced = unspaced.len() < self.rest.len();
        let has_mark = beyond_marks.len() < unspaced.len();
        if unspaced.is_empty() || unspaced.starts_with(['\n', '—']) {
            Some(true)
        } else if has_mark {
            let runs_on = beyond_marks.starts_with(|c: char| !c.is_whitespace());
            let is_tight_comma =
                unspaced.starts_with(',') && beyond_marks.starts_with(char::is_alphabetic);
            (!runs_on || is_tight_comma).then_some(true)
        } else {
            is_spaced.then(|| unspaced.starts_with('('))
        }
    }

    fn place(&self, options: &[String]) -> Option<usize> {
        let index = match self.name.as_bytes() {
            [letter @ b'a'..=b'h'] => Some(usize::from(letter - b'a')),
            _ => match self.name.parse::<usize>() {
                Ok(number) => number.checked_sub(1),
                Err(_) => ORDINALS.iter().position(|ordinal| *ordinal == self.name),
            },
        };
        index.filter(|index| *index < options.len())
    }

    /// The index of the option that the label picks. `None` if the label is an amount rather than a pick.
    fn option(&self, options: &[String], has_more: bool) -> Result<Option<usize>, Unclear> {
        let label = self.name.clone();
        let place = self.place(options);
        if self.is_marked {
            return place.map(Some).ok_or(Unclear::NoSuchOption(label));
        }
        if let Some(index) = spelled_out(&label, options) {
            return Ok(Some(index));
        }
        let is_number = |text: &str| text.parse::<f64>().is_ok_and(f64::is_finite);
        let is_letter = label.len() == 1 && !is_number(&label);
        let is_named_by_it = |index: &usize| {
            let words = words_of(&options[*index]);
            let is_last = |last: &String| last.trim_start_matches('v') == label;
            !is_letter && text::fold(&options[*index]).split(' ').next() == Some(&label)
                || words.len() <= 2 && words.last().is_some_and(is_last)
        };
        let by_value: Vec<usize> = (0..options.len()).filter(is_named_by_it).collect();
        let two = |one: usize, other: usize| Unclear::TwoOptions {
            label: self.name.clone(),
            options: [options[one].clone(), options[other].clone()],
        };
        match (place, &by_value[..]) {
            (_, &[one, other, ..]) => Err(two(one, other)),
            (Some(place), &[value]) if place != value => Err(two(value, place)),
            (Some(place), [])
                if is_number(&label) && is_number(&options[place])
                    || is_near_amounts(&label, options) =>
            {
                Err(Unclear::NumberOrOption { number: label, option: options[place].clone() })
            }
            (Some(index), _) | (None, &[index]) => Ok(Some(index)),
            (None, _) => {
                let is_amount = is_number(&label) && options.iter().any(|option| is_number(option));
                let is_large = label.parse().is_ok_and(|number: usize| number > limits::OPTIONS);
                match is_amount || is_large && has_more {
                    true => Ok(None),
                    false => Err(Unclear::NoSuchOption(label)),
                }
            }
        }
    }
}

impl fmt::Display for Unclear {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::NoSuchOption(label) => write!(f, "there is no option {label}"),
            Self::NumberOrOption { number, option } => {
                write!(f, "{number} could be that number, or the option {option}")
            }
            Self::TwoOptions { label, options: [one, other] } => {
                write!(f, "{label} could be the option {one}, or the option {other}")
            }
            Self::MayBePick { label } => {
                write!(
                    f,
                    "it could pick option {label}, or say something else (to pick it, write \"{label} because …\")"
                )
            }
        }
    }
}
