//! What a record is called: its series, its number and the words of its name.

use super::words::{date_in, is_among, is_number, words};

/// Series prefixes. Any number after one of these, however short, is a record's number.
const SERIES: &str = "adr adrs madr rfc rfcs rfd dr add ad d dec decision record tdr";
const LANGUAGES: &str = "en de fr es pt it nl pl ru uk ja jp ko kr zh cn tw br";

#[derive(Debug, Clone, Default, PartialEq, Eq)]
pub struct Name {
    /// The "adr" of `ADR-0007-queues`.
    pub series: Option<String>,
    pub number: Option<u32>,
    pub is_dated: bool,
    /// The words that remain without the series and the number.
    pub words: Vec<String>,
}

impl Name {
    /// Parses a file's stem, a folder's name or a title.
    pub fn parse(text: &str) -> Self {
        let mut words = words(text);
        let Some(at) = words.iter().take(4).position(|word| is_number(word)) else {
            return Self { words, ..Self::default() };
        };
        let digits = &words[at];
        let series = words[..at].last();
        // `APE13` is an id, and "S3 buckets" a title.
        let is_acronym =
            words.len() == 2 && text.bytes().take_while(u8::is_ascii_uppercase).count() >= 3;
        let is_id = series.is_none_or(|series| {
            (at == 1 && (is_series(series) || is_acronym))
                || (digits.len() >= 3 && (series.len() <= 4 || is_series(series)))
        });
        if !is_id {
            return Self { words, ..Self::default() };
        }
        // A date is not a record number, since neighbouring records share its leading digits.
        let is_dated = digits.len() >= 8 || date_in(text).is_some_and(|d| d.starts_with(&**digits));
        let number = digits.parse().ok().filter(|_| !is_dated);
        let series = series.cloned();
        words.drain(..=at);
        Self { series, number, is_dated, words }
    }

    pub fn is_numbered(&self) -> bool {
        self.number.is_some() || self.is_dated
    }

    /// The name's words without revision marks such as `v2` or `revised`, and whether there were any.
    pub fn unrevised(&self) -> (Vec<&str>, bool) {
        let mut rest = Vec::new();
        let mut words = self.words.iter().peekable();
        while let Some(word) = words.next() {
            let is_counted = is_among(word, "v r rev revision version")
                && words.next_if(|next| is_number(next)).is_some();
            rest.extend(
                (!is_counted && !is_among(word, "revised bis updated new")).then_some(&**word),
            );
        }
        let is_revised = rest.len() < self.words.len();
        (rest, is_revised)
    }

    pub fn is_translation(&self) -> bool {
        self.words.last().is_some_and(|word| is_among(word, LANGUAGES))
    }
}

/// Whether `word` names a series: ADR, RFC and the like, or PEP, KEP, BIP and their many relatives.
pub fn is_series(word: &str) -> bool {
    let word = word.strip_suffix('s').unwrap_or(word);
    is_among(word, SERIES)
        || ((3..=4).contains(&word.len())
            && word.is_ascii()
            && (word.ends_with("ep") || word.ends_with("ip")))
            && !is_among(word, "step deep keep prep tip zip gzip ship skip chip clip pip")
}

/// Normalises a name, so that its different spellings compare equal.
pub fn slug(text: &str) -> String {
    words(text).join("-")
}

/// A file's stem, or for a README that of its folder: a record may have a folder of its own.
pub fn stem_of(path: &str) -> &str {
    let mut parts = path.trim_end_matches('/').rsplit('/');
    let file = parts.next().unwrap_or_default();
    let is_extension = |extension: &str| {
        extension.len() <= 8 && extension.bytes().all(|b| b.is_ascii_alphabetic())
    };
    let stem =
        file.rsplit_once('.').filter(|(_, end)| is_extension(end)).map_or(file, |(stem, _)| stem);
    parts
        .next()
        .filter(|folder| folder.contains(char::is_numeric) && is_index(stem))
        .unwrap_or(stem)
}

pub fn is_index(stem: &str) -> bool {
    let mut words = words(stem);
    words.retain(|word| !is_number(word) && !is_series(word) && !is_among(word, LANGUAGES));
    matches!(&words[..], [word] if is_among(word, "readme index toc summary"))
}
