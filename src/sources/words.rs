//! Names, headings and labels as comparable words, in any script.

use foldhash::HashMap;
use unicode_normalization::UnicodeNormalization;

/// Lower case without accents, split at punctuation, around numbers, and where the script changes.
pub fn words(text: &str) -> Vec<String> {
    if text.is_ascii() {
        let runs = text.as_bytes().chunk_by(|a, b| {
            a.is_ascii_alphabetic() && b.is_ascii_alphabetic()
                || a.is_ascii_digit() && b.is_ascii_digit()
        });
        let runs = runs.filter(|run| run[0].is_ascii_alphanumeric());
        return runs.filter_map(|run| String::from_utf8(run.to_ascii_lowercase()).ok()).collect();
    }
    let bare = text.nfkd().filter(|c| !('\u{300}'..='\u{36f}').contains(c));
    let folded = bare.nfc().collect::<String>().to_lowercase();
    let sort = |c: char| c.is_alphanumeric().then(|| (c.is_numeric(), is_unspaced(c)));
    let mut words = Vec::<String>::new();
    let mut last = None;
    for c in folded.chars() {
        match (sort(c), words.last_mut()) {
            (None, _) => {}
            (now, Some(word)) if now == last => word.push(c),
            _ => words.push(c.to_string()),
        }
        last = sort(c);
    }
    words
}

/// Like [`words`], but also splits camel case: `DecisionLog` is two words.
pub fn name_words(name: &str) -> Vec<String> {
    let mut spaced = String::new();
    for c in name.chars() {
        if c.is_uppercase() && spaced.ends_with(char::is_lowercase) {
            spaced.push(' ');
        }
        spaced.push(c);
    }
    words(&spaced)
}

pub fn is_number(word: &str) -> bool {
    word.starts_with(char::is_numeric)
}

/// Whether `word` is in a list that is written with spaces between its words.
pub fn is_among(word: &str, list: &str) -> bool {
    !word.is_empty()
        && list.as_bytes().split(|&byte| byte == b' ').any(|one| one == word.as_bytes())
}

/// The first date that is written as 2024-01-05.
pub fn date_in(text: &str) -> Option<&str> {
    let is_date = |window: &[u8]| {
        let fits =
            |(i, b): (usize, &u8)| if i == 4 || i == 7 { *b == b'-' } else { b.is_ascii_digit() };
        window.iter().enumerate().all(fits)
    };
    text.as_bytes().windows(10).position(is_date).map(|at| &text[at..at + 10])
}

/// Chinese, Japanese and Korean put no space between a word and its endings.
fn is_unspaced(c: char) -> bool {
    matches!(c, '\u{3040}'..='\u{9fff}' | '\u{ac00}'..='\u{d7af}')
}

/// Words and short phrases, each with what it means.
pub struct Vocabulary<T>(HashMap<String, T>);

/// A phrase from a [`Vocabulary`], or a word that is not in the vocabulary.
pub struct Term<T> {
    pub text: String,
    pub meaning: Option<T>,
}

impl<T: Copy> Vocabulary<T> {
    const PHRASE_WORDS: usize = 4;
    const UNSPACED_CHARACTERS: usize = 10;

    /// Each list has spaces between its entries, and `_` within a phrase. A repeated entry keeps its first
    /// meaning.
    pub fn new(lists: &[(T, &str)]) -> Self {
        let mut map = HashMap::default();
        for (meaning, list) in lists {
            for entry in list.split_whitespace() {
                map.entry(words(entry).join(" ")).or_insert(*meaning);
            }
        }
        Self(map)
    }

    /// Groups words into terms, preferring the longest known phrase.
    pub fn terms(&self, mut words: &[String]) -> Vec<Term<T>> {
        let mut terms = Vec::new();
        while let Some(word) = words.first() {
            let phrase = (1..=Self::PHRASE_WORDS.min(words.len())).rev().find_map(|length| {
                let text = words[..length].join(" ");
                Some((length, Term { meaning: Some(*self.0.get(&text)?), text }))
            });
            words = &words[phrase.as_ref().map_or(1, |(length, _)| *length)..];
            match phrase {
                Some((_, term)) => terms.push(term),
                None if word.starts_with(is_unspaced) => self.segment(word, &mut terms),
                None => terms.push(Term { text: word.clone(), meaning: None }),
            }
        }
        terms
    }

    fn segment(&self, mut run: &str, terms: &mut Vec<Term<T>>) {
        let mut is_unknown = false;
        while let Some(first) = run.chars().next() {
            let ends = run.char_indices().map(|(at, c)| at + c.len_utf8());
            let known =
                ends.take(Self::UNSPACED_CHARACTERS).filter(|&e| self.0.contains_key(&run[..e]));
            let (text, rest) = run.split_at(known.last().unwrap_or(first.len_utf8()));
            let meaning = self.0.get(text).copied();
            match terms.last_mut().filter(|_| is_unknown && meaning.is_none()) {
                Some(unknown) => unknown.text.push_str(text),
                None => terms.push(Term { text: text.to_owned(), meaning }),
            }
            (run, is_unknown) = (rest, meaning.is_none());
        }
    }
}
