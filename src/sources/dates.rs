//! Parses dates in the formats that records use.

use std::sync::LazyLock;

use regex_lite::Regex;

const MONTHS: [&str; 12] =
    ["jan", "feb", "mar", "apr", "may", "jun", "jul", "aug", "sep", "oct", "nov", "dec"];

/// The first date in `text`, formatted as `2024-03-05`. An ambiguous date such as `03/05/2024` is ignored.
pub fn day_in(text: &str) -> Option<String> {
    static SPELLINGS: LazyLock<[Regex; 4]> = LazyLock::new(|| {
        [
            r"\b(?<year>\d{4})[/.](?<month>\d\d?)[/.](?<day>\d\d?)\b",
            r"\b(?<day>\d\d?)(?:st|nd|rd|th|\.)?[ -](?:of )?(?<month>[A-Za-z]{3,9})\.?,?[ -](?<year>\d{4})\b",
            r"\b(?<month>[A-Za-z]{3,9})\.? (?<day>\d\d?)(?:st|nd|rd|th)?,? (?<year>\d{4})\b",
            r"\b(?<day>\d\d?)(?<mark>[/.-])(?<month>\d\d?)[/.-](?<year>\d{4})\b",
        ]
        .map(|pattern| Regex::new(pattern).expect("the pattern is valid"))
    });
    let day = |found: regex_lite::Captures| {
        let named =
            MONTHS.iter().position(|month| found["month"].to_lowercase().starts_with(month));
        let mut month: u8 = named.map(|index| index as u8 + 1).or(found["month"].parse().ok())?;
        let mut day: u8 = found["day"].parse().ok()?;
        if let Some(mark) = found.name("mark") {
            // With dots, the day always comes first.
            (day > 12 || month > 12 || day == month || mark.as_str() == ".").then_some(())?;
            if month > 12 {
                std::mem::swap(&mut day, &mut month);
            }
        }
        Some(
            time::Date::from_calendar_date(
                found["year"].parse().ok()?,
                month.try_into().ok()?,
                day,
            )
            .ok()?
            .to_string(),
        )
    };
    let has_year = text.as_bytes().windows(4).any(|four| {
        matches!(four, [b'1', b'9', ..] | [b'2', b'0', ..]) && four.iter().all(u8::is_ascii_digit)
    });
    has_year
        .then(|| SPELLINGS.iter().flat_map(|spelling| spelling.captures_iter(text)).find_map(day))?
}

/// The date in a file name such as `2024-03-05-logging.md` or `20240305-logging.md`.
pub fn day_in_name(path: &str) -> Option<String> {
    let name = path.rsplit('/').next()?;
    let digits: String = name
        .trim_start_matches(|c: char| !c.is_ascii_digit())
        .chars()
        .take_while(|c| c.is_ascii_digit() || "-_".contains(*c))
        .filter(char::is_ascii_digit)
        .take(8)
        .collect();
    (digits.len() == 8)
        .then(|| day_in(&format!("{}/{}/{}", &digits[..4], &digits[4..6], &digits[6..])))?
}

#[test]
fn the_usual_spellings_give_one_day() {
    for text in [
        "2024/3/15",
        "15 March 2024",
        "15th of Mar, 2024",
        "March 15th, 2024",
        "15-Mar-2024",
        "15/03/2024",
        "3/15/2024",
        "15.3.2024",
    ] {
        assert_eq!(day_in(&format!("Date: {text}.")).as_deref(), Some("2024-03-15"), "{text}");
    }
    assert_eq!(["03/05/2024", "31 June 2024", "version 2024.13.1"].map(day_in), [None, None, None]);
    assert_eq!(
        ["a/20240315-logs.md", "adr-2024-03-15.md", "0001-logs.md"]
            .map(|path| day_in_name(path).is_some()),
        [true, true, false]
    );
}
