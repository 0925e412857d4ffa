//! Parses dates as people type them, and finds the end date in an answer. Part of the stored format.

use time::{Date, Month};

use super::pick;
use crate::base::clock;

/// The `Until` value for a version that never expires, even if its text mentions a date.
pub const NEVER: &str = "never";

pub(super) const MONTHS: [&str; 12] = [
    "january",
    "february",
    "march",
    "april",
    "may",
    "june",
    "july",
    "august",
    "september",
    "october",
    "november",
    "december",
];
const PAST: [&str; 6] = ["was", "were", "had", "did", "ran", "kept"];
const NEXT_STEP: [&str; 4] = ["then", "afterwards", "thereafter", "onwards"];
const FILLERS: [&str; 8] = ["the", "of", "on", "at", "in", "end", "after", "least"];

/// Parses a typed date, or `never`. A month, a quarter or a year means its last day.
pub fn typed_day(typed: &str) -> Result<String, String> {
    if typed.trim().eq_ignore_ascii_case(NEVER) {
        return Ok(NEVER.to_owned());
    }
    let words = words_of(typed);
    match days(&words, clock::parse_day(&clock::today()))[..] {
        [day] => Ok(day.to_string()),
        [one, other] => Err(format!("{typed} could be {one} or {other}")),
        _ => Err(format!("{typed:?} is not a date")),
    }
}

/// The end date that a position states with "until" and a full date, such as "until 1 March 2027".
///
/// No end is returned if the date might apply to only part of the answer, or start a next step. The answer
/// then stays binding, and its reader sees the date. So a text of several paragraphs never has an end.
pub fn stated_in(position: &str) -> Result<Option<String>, String> {
    let tokens: Vec<&str> = position.split_whitespace().collect();
    let mut ends = Vec::new();
    let mut clause_start = 0;
    for (at, token) in tokens.iter().enumerate().filter(|_| !position.contains("\n\n")) {
        if matches!(&*words_of(token).concat(), "until" | "till") {
            let date = words_of(&tokens[at + 1..tokens.len().min(at + 6)].join(" "));
            let is_end = || ends_it_all(&tokens, clause_start, at);
            match full_days(&date)[..] {
                [day] if is_end() => ends.push(day),
                [one, other] if is_end() => {
                    return Err(format!("{} could be {one} or {other}", date[0]));
                }
                _ => {}
            }
        } else if token.ends_with(['.', ';', '!', '?']) {
            clause_start = at + 1;
        }
    }
    Ok(ends.into_iter().min().map(|day| day.to_string()))
}

/// Whether the "until" at `at`, in the sentence that starts at `start`, is about the whole answer.
fn ends_it_all(tokens: &[&str], start: usize, at: usize) -> bool {
    let before = words_of(&tokens[start..at].join(" "));
    let after = words_of(&tokens[at + 1..].join(" "));
    // "Yes. Until …" and "Yes. But only until …" continue the first sentence.
    let is_of_first_sentence =
        start == 0 || before.iter().all(|word| ["but", "only", "and", "valid"].contains(&&**word));
    let is_lower_bound = before.last().is_some_and(|word| word == "not")
        || tokens.get(at + 2).is_some_and(|token| token.eq_ignore_ascii_case("least"));
    let has_next_step = after.iter().any(|word| NEXT_STEP.contains(&&**word));
    let is_in_reason = before.iter().any(|word| word == "because" || word == "since");
    is_of_first_sentence && !is_in_reason && !is_lower_bound && !has_next_step && !is_past(&before)
}

/// Like [`days`], if the day, the month and the year are all given.
fn full_days(words: &[String]) -> Vec<Date> {
    let is_numeric = words.first().is_some_and(|first| first.contains(['-', '/', '.']));
    let has_three_parts = days(&words[..words.len().min(2)], None).is_empty();
    if is_numeric || has_three_parts { days(words, None) } else { Vec::new() }
}

/// Whether the words describe the past, as in "We used MySQL until 2025-03-01".
pub(super) fn is_past(words: &[String]) -> bool {
    let is_passive = words.iter().any(|word| ["is", "are", "be"].contains(&&**word));
    let we_did =
        |pair: &[String]| pair[0] == "we" && pair[1].ends_with("ed") && !pair[1].ends_with("eed");
    !is_passive
        && (words.iter().any(|word| PAST.contains(&&**word)) || words.windows(2).any(we_did))
}

pub(super) fn words_of(text: &str) -> Vec<String> {
    let mut words = pick::words_of(text);
    words.retain(|word| !FILLERS.contains(&&**word));
    words
}

/// The possible meanings of the date that `words` start with. With no year, the first match from `since` is
/// used.
pub(super) fn days(words: &[String], since: Option<Date>) -> Vec<Date> {
    let word = |index: usize| words.get(index).map_or("", String::as_str);
    let number =
        |word: &str| word.trim_end_matches(['s', 't', 'n', 'd', 'r', 'h']).parse::<u8>().ok();
    let year = |word: &str| word.parse::<i32>().ok().filter(|year| (2000..2200).contains(year));
    let month = |word: &str| {
        (1..)
            .zip(MONTHS)
            .find(|(_, name)| word.len() > 2 && name.starts_with(word))
            .map(|(number, _)| number)
    };
    let day = |year: i32, month: u8, day: Option<u8>| {
        let month = Month::try_from(month).ok()?;
        Date::from_calendar_date(year, month, day.unwrap_or(month.length(year))).ok()
    };
    if let [first, second, third] =
        word(0).split('t').next().unwrap_or_default().split(['-', '/', '.']).collect::<Vec<_>>()[..]
    {
        let orders = [[first, second, third], [third, second, first], [third, first, second]];
        let mut found: Vec<Date> = orders
            .iter()
            .filter_map(|[y, m, d]| day(year(y)?, number(m)?, Some(number(d)?)))
            .collect();
        found.dedup();
        return found;
    }
    let quarter =
        word(0).strip_prefix('q').and_then(number).and_then(|quarter| quarter.checked_mul(3));
    let (month, of_month, next) =
        match (month(word(0)).or(quarter), number(word(0)), number(word(1))) {
            (Some(month), _, Some(of_month)) => (month, Some(of_month), 2),
            (Some(month), ..) => (month, None, 1),
            (None, Some(of_month), _) if let Some(month) = month(word(1)) => {
                (month, Some(of_month), 2)
            }
            // "Until 2048 bytes" names no year.
            _ => {
                return Vec::from_iter(
                    year(word(0))
                        .filter(|year| *year < 2040 && words.len() == 1)
                        .and_then(|year| day(year, 12, None)),
                );
            }
        };
    let coming = || {
        since.and_then(|since| {
            (since.year()..=since.year() + 1)
                .filter_map(|year| day(year, month, of_month))
                .find(|day| *day >= since)
        })
    };
    Vec::from_iter(year(word(next)).map_or_else(coming, |year| day(year, month, of_month)))
}

#[test]
fn only_until_with_a_full_date_states_an_end() {
    for (position, end) in [
        ("Use Redis until 2027-10-01.", Some("2027-10-01")),
        ("Allowed UNTIL the 1st of October 2027, for the migration.", Some("2027-10-01")),
        ("No deploys on Fridays (till Oct. 1st, 2027)", Some("2027-10-01")),
        ("Cache it. But only until 31.10.2027", Some("2027-10-31")),
        ("Redis until 2027-10-01. We have no time to move.", Some("2027-10-01")),
        ("Use Redis. Old jobs may keep their files until 2027-10-01.", None),
        ("Wait until 2027-10-01, then move to Redis", None),
        ("Redis, but not until 1 October 2027", None),
        ("Redis until at least 2027-10-01", None),
        ("We used MySQL until 2025-03-01; now PostgreSQL.", None),
        ("Frozen until March", None),
        ("Frozen until the end of March 2027", None),
        ("Retry until 2030", None),
        ("A link that expires may be sent again through 2027-01-01.", None),
        ("Retry until", None),
    ] {
        assert_eq!(stated_in(position).unwrap().as_deref(), end, "{position}");
    }
    assert!(stated_in("Yes, until 03/04/2027").unwrap_err().contains("could be"));
}
