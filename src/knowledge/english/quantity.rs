//! Numbers with units, so that "90d", "90 days" and "ninety days" compare equal.

use std::collections::HashMap;
use std::sync::LazyLock;

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Measure {
    Count,
    Duration,
    Frequency,
    Size,
    Share,
    Money,
}

#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Quantity {
    pub measure: Measure,
    /// The number as written, which an option without a unit is compared with.
    pub number: String,
    /// The amount in the measure's base unit.
    pub canonical: String,
}

/// Months and years have a base unit of their own: 30 days is not a month to everyone.
const UNITS: &[(&str, Measure, f64, &str)] = &[
    ("ms millisecond milliseconds", Measure::Duration, 0.001, "s"),
    ("s sec secs second seconds", Measure::Duration, 1.0, "s"),
    ("m min mins minute minutes", Measure::Duration, 60.0, "s"),
    ("h hr hrs hour hours", Measure::Duration, 3_600.0, "s"),
    ("d day days night", Measure::Duration, 86_400.0, "s"),
    ("w wk wks week weeks", Measure::Duration, 604_800.0, "s"),
    ("mo month months", Measure::Duration, 1.0, "mo"),
    ("quarter quarters", Measure::Duration, 3.0, "mo"),
    ("y yr yrs year years", Measure::Duration, 12.0, "mo"),
    ("byte bytes", Measure::Size, 1.0, "b"),
    ("kb kib kilobyte kilobytes", Measure::Size, 1_024.0, "b"),
    ("mb mib megabyte megabytes", Measure::Size, 1_048_576.0, "b"),
    ("gb gib gigabyte gigabytes", Measure::Size, 1_073_741_824.0, "b"),
    ("k thousand", Measure::Count, 1_000.0, ""),
    ("million", Measure::Count, 1_000_000.0, ""),
    ("% percent pct", Measure::Share, 1.0, "pct"),
    ("$ usd dollar dollars", Measure::Money, 1.0, "usd"),
    ("€ eur euro euros", Measure::Money, 1.0, "eur"),
    ("£ gbp pound pounds", Measure::Money, 1.0, "gbp"),
];

/// The quantity that `words` open with, and how many of them it takes up.
pub fn read(words: &[&str]) -> Option<(Quantity, usize)> {
    match *words {
        [period @ ("hourly" | "daily" | "nightly" | "weekly" | "monthly" | "quarterly"), ..] => {
            let unit = if period == "daily" { "day" } else { period.trim_end_matches("ly") };
            Some((frequency(with_unit("1", unit)?), 1))
        }
        ["yearly" | "annually", ..] => Some((frequency(with_unit("1", "year")?), 1)),
        ["once", "a" | "an" | "per" | "every", unit, ..] if is_period(unit) => {
            Some((frequency(with_unit("1", unit)?), 3))
        }
        ["every" | "each", unit, ..] if is_period(unit) => {
            Some((frequency(with_unit("1", unit)?), 2))
        }
        ["every", ..] => {
            let (every, length) = read(&words[1..])?;
            (every.measure == Measure::Duration).then(|| (frequency(every), length + 1))
        }
        ["a" | "an", unit, ..] if is_period(unit) && unit != "second" => {
            Some((with_unit("1", unit)?, 2))
        }
        [currency @ ("$" | "€" | "£"), amount, ..] => {
            Some((with_unit(&number(amount)?, currency)?, 2))
        }
        [first, ..] => {
            let Some(amount) = number(first) else {
                let (amount, unit) = first.split_at(first.find(char::is_alphabetic)?);
                return Some((with_unit(&number(amount)?, unit)?, 1));
            };
            Some(match words.get(1).and_then(|unit| with_unit(&amount, unit)) {
                Some(quantity) => (quantity, 2),
                None => {
                    let canonical = amount.clone();
                    (Quantity { measure: Measure::Count, number: amount, canonical }, 1)
                }
            })
        }
        [] => None,
    }
}

fn number(word: &str) -> Option<String> {
    const SMALL: &str = "zero one two three four five six seven eight nine ten eleven twelve \
                         thirteen fourteen fifteen sixteen seventeen eighteen nineteen";
    const TENS: &str = "twenty thirty forty fifty sixty seventy eighty ninety";
    if word.starts_with(|c: char| c.is_ascii_digit()) {
        let is_number = word.chars().all(|c| c.is_ascii_digit() || c == '.' || c == ',');
        return is_number.then(|| word.replace(',', ""));
    }
    if !(3..=9).contains(&word.len()) || !word.starts_with(['z', 'o', 't', 'f', 's', 'e', 'n']) {
        return None;
    }
    static NAMED: LazyLock<HashMap<&str, usize>> = LazyLock::new(|| {
        SMALL
            .split(' ')
            .zip(0..)
            .chain(TENS.split(' ').zip((20..).step_by(10)))
            .chain([("single", 1)])
            .collect()
    });
    NAMED.get(word).map(usize::to_string)
}

fn with_unit(number: &str, unit: &str) -> Option<Quantity> {
    static ROWS: LazyLock<HashMap<&str, usize>> = LazyLock::new(|| {
        UNITS
            .iter()
            .enumerate()
            .flat_map(|(row, (names, ..))| names.split(' ').map(move |name| (name, row)))
            .collect()
    });
    let (_, measure, factor, base) = &UNITS[*ROWS.get(unit)?];
    let amount = (number.parse::<f64>().ok()? * factor * 1e6).round() / 1e6;
    Some(Quantity {
        measure: *measure,
        number: number.to_owned(),
        canonical: format!("{amount}{base}"),
    })
}

fn is_period(unit: &str) -> bool {
    unit.len() > 2 && with_unit("1", unit).is_some_and(|one| one.measure == Measure::Duration)
}

fn frequency(period: Quantity) -> Quantity {
    Quantity { measure: Measure::Frequency, ..period }
}
