//! Splits text into words, normalised so that different spellings of one word compare equal.

use std::cell::RefCell;
use std::rc::Rc;

use foldhash::HashMap;
use frostem::{Algorithm, Stemmer};
use unicode_normalization::UnicodeNormalization;

use super::lexicon::{self, Class};
use super::quantity::{self, Measure, Quantity};
use super::spellings;

#[derive(Debug, Clone)]
pub struct Word {
    /// In lower case.
    pub text: String,
    pub stem: String,
    pub class: Class,
    pub quantity: Option<Quantity>,
    /// Whether the word is written as a name or as code.
    pub is_name: bool,
    pub is_code: bool,
    /// Whether the word is joined to the word before it, as in `snake_case`.
    pub is_attached: bool,
    /// The compounds that the word forms with its neighbours: "lockfile" for both words of "lock file".
    compounds: Vec<Rc<str>>,
}

impl Word {
    pub fn is(&self, any_of: &[&str]) -> bool {
        self.class != Class::Content && any_of.contains(&&*self.text)
    }

    pub fn has_stem_of(&self, any_of: &[&str]) -> bool {
        // Stemming is slow and keeps the start of a word, so compare the first two letters first.
        let could_be = |word: &&&str| word.bytes().take(2).eq(self.stem.bytes().take(2));
        (!self.is_name || self.stem == "api")
            && any_of.iter().filter(could_be).any(|word| stem(word) == self.stem)
    }

    /// Like `has_stem_of`, but also matches names, since a heading's capitals make ordinary words look like
    /// names.
    pub fn has_stem_of_any_case(&self, any_of: &[&str]) -> bool {
        any_of.iter().any(|word| stem(word) == self.stem)
    }

    pub fn is_meaningful(&self) -> bool {
        matches!(self.class, Class::Content | Class::Category)
    }

    /// The same as [`Self::is`], for words of any class that are not written as code.
    pub fn reads(&self, any_of: &[&str]) -> bool {
        !self.is_code && any_of.contains(&&*self.text)
    }

    pub fn is_specific(&self) -> bool {
        self.class == Class::Content && !self.has_stem_of(lexicon::GENERAL) && !self.is_temporal()
    }

    pub fn is_participle(&self) -> bool {
        !self.is_name && (self.text.ends_with("ed") || self.reads(lexicon::PARTICIPLES))
    }

    /// Whether the word introduces a condition, an exception or a doubt.
    pub fn is_reservation(&self) -> bool {
        self.reads(&["if", "when", "unless", "except", "only", "but", "until", "though", "?"])
            || !self.is_name && self.reads(lexicon::HEDGES)
    }

    pub fn is_temporal(&self) -> bool {
        !self.is_name && matches!(&*self.text, "before" | "after" | "once" | "until")
    }

    pub fn is_bare_number(&self) -> bool {
        self.quantity.as_ref().is_some_and(|quantity| quantity.canonical == quantity.number)
    }

    pub fn measure(&self) -> Option<Measure> {
        self.quantity.as_ref().map(|quantity| quantity.measure)
    }

    pub fn matches(&self, other: &Self) -> bool {
        if let (Some(one), Some(two)) = (&self.quantity, &other.quantity) {
            let lacks_unit = |quantity: &Quantity| quantity.canonical == quantity.number;
            return one.canonical == two.canonical
                || (one.number == two.number && (lacks_unit(one) || lacks_unit(two)));
        }
        let forms = |whole: &Self, part: &Self| {
            part.compounds.iter().any(|c| &**c == singular(&whole.text))
        };
        (self.stem == other.stem && (self.stem != "a" || self.class == other.class))
            || forms(self, other)
            || forms(other, self)
    }

    /// The word's lookup keys. Two words that match share at least one.
    pub fn forms(&self) -> Vec<String> {
        let amounts =
            self.quantity.iter().flat_map(|quantity| [&*quantity.number, &quantity.canonical]);
        let spellings = [&*self.stem, singular(&self.text)]
            .into_iter()
            .chain(self.compounds.iter().map(|compound| &**compound));
        spellings.chain(amounts).map(str::to_owned).collect()
    }

    pub fn is_among<'w>(&self, words: impl IntoIterator<Item = &'w Word>) -> bool {
        words.into_iter().any(|word| self.matches(word))
    }
}

pub fn words(text: &str) -> Vec<Word> {
    let mut words = classify(&tokens(text));
    for length in 2..=3 {
        for start in 0..(words.len() + 1).saturating_sub(length) {
            let run = &mut words[start..start + length];
            let is_initials = length == 3 && run.iter().all(|word| word.is_name);
            if run.iter().any(|word| word.class == Class::Mark)
                || !run.iter().any(Word::is_meaningful)
            {
                continue;
            }
            let joined =
                run.iter().fold(String::with_capacity(32), |joined, word| joined + &word.text);
            let initials = is_initials.then(|| {
                run.iter().filter_map(|word| word.text.chars().next()).collect::<String>()
            });
            let forms = [Some(joined), initials]
                .map(|form| form.map(|form| Rc::<str>::from(singular(&form))));
            let is_number = run.iter().all(|word| word.quantity.is_some());
            // Do not join "in valid" or "a sync" into one word.
            let is_loose_prefix = !run[0].is_meaningful() && !run[1].is_attached;
            for word in run.iter_mut().filter(|_| !is_number && !is_loose_prefix) {
                word.compounds.extend(forms.iter().flatten().cloned());
            }
        }
    }
    words
}

/// The terms by which a text is indexed or searched for. Recall matters here, not proof.
pub fn search_terms(text: &str) -> Vec<String> {
    let tokens = tokens(text);
    let mut terms = Vec::with_capacity(tokens.len());
    for word in classify(&tokens).into_iter().filter(Word::is_meaningful) {
        let number = word.quantity.map(|quantity| quantity.number).filter(|n| *n != word.stem);
        terms.extend(number.into_iter().chain([word.stem]));
    }
    for token in tokens.iter().filter(|token| token.has_humps) {
        terms.extend(humps(&token.original).iter().map(|part| stem(&part.to_lowercase())));
    }
    let is_capitalised = |token: &WordToken| {
        token.original.starts_with(char::is_uppercase)
            && token.original.ends_with(char::is_lowercase)
    };
    for name in tokens.windows(3).filter(|name| name.iter().all(is_capitalised)) {
        terms.push(stem(
            &name.iter().filter_map(|token| token.text.chars().next()).collect::<String>(),
        ));
    }
    // Chinese, Japanese and Thai are written without spaces, so pairs of characters serve as terms.
    let pairs = |term: &String| -> Vec<String> {
        let characters: Vec<char> = term.chars().collect();
        match characters
            .iter()
            .any(|c| matches!(c, '\u{e00}'..='\u{eff}' | '\u{3040}'..='\u{9fff}'))
        {
            true if characters.len() > 2 => characters.windows(2).map(String::from_iter).collect(),
            _ => vec![term.chars().filter(|c| c.is_alphanumeric()).collect()],
        }
    };
    if terms
        .iter()
        .all(|term| !term.is_empty() && term.bytes().all(|byte| byte.is_ascii_alphanumeric()))
    {
        return terms;
    }
    terms.iter().flat_map(pairs).filter(|term| !term.is_empty()).collect()
}

/// The words that carry a text's meaning, as they were written.
pub fn key_words(text: &str) -> Vec<String> {
    let words = classify(&tokens(text)).into_iter();
    words.filter(Word::is_meaningful).map(|word| word.text).collect()
}

pub fn has_reservation(text: &str) -> bool {
    classify(&tokens(text)).iter().any(Word::is_reservation)
}

pub fn is_negated(text: &str) -> bool {
    classify(&tokens(text)).iter().any(|word| word.class == Class::Negator)
}

/// Whether a heading, such as "Don'ts" or "Out of scope", reverses the meaning of the items under it.
pub fn is_negative_heading(heading: &str) -> bool {
    const CUES: &[&str] = &[
        "non",
        "nongoal",
        "nongoals",
        "anti",
        "antipatterns",
        "donts",
        "out",
        "mistakes",
        "pitfalls",
        "wrong",
        "bad",
        "smells",
        "stop",
        "lose",
        "against",
        "old",
        "former",
        "past",
        "previous",
        "legacy",
        "obsolete",
        "later",
        "someday",
        "wishlist",
    ];
    let is_cue = |word: &Word| {
        CUES.contains(&&*word.text)
            || word.has_stem_of(lexicon::REJECTING_VERBS)
            || word.has_stem_of(&[
                "remove",
                "drop",
                "exclude",
                "disable",
                "omit",
                "skip",
                "decommission",
                "discontinue",
            ])
    };
    is_negated(heading) || classify(&tokens(&heading.to_lowercase())).iter().any(is_cue)
}

struct WordToken {
    original: String,
    text: String,
    is_code: bool,
    is_attached: bool,
    has_humps: bool,
}

fn tokens(text: &str) -> Vec<WordToken> {
    let characters: Vec<char> = match text.is_ascii() {
        true => text.bytes().map(char::from).collect(),
        false => text.nfkc().map(|c| if c == '’' { '\'' } else { c }).collect(),
    };
    let at = |index: usize| characters.get(index).copied().unwrap_or(' ');
    let mut tokens = Vec::new();
    let mut is_code = false;
    let mut index = 0;
    let mut is_attached = false;
    while index < characters.len() {
        let start = index;
        let c = at(index);
        index += 1;
        let mut push = |original: String| {
            let has_humps = !original.bytes().all(|byte| byte.is_ascii_lowercase())
                && humps(&original).len() > 1;
            let text = original.to_lowercase();
            tokens.push(WordToken { original, text, is_code, is_attached, has_humps });
        };
        let stands_alone = start == 0 || !at(start - 1).is_alphanumeric();
        if c.is_alphanumeric() {
            let continues = |index: usize| match at(index) {
                '.' => at(index - 1).is_ascii_digit() && at(index + 1).is_ascii_digit(),
                ',' => {
                    at(index - 1).is_ascii_digit()
                        && (1..=3).all(|n| at(index + n).is_ascii_digit())
                }
                '\'' => at(index + 1).is_alphabetic(),
                '+' | '#' => {
                    at(index - 1) != ' ' && !at(index + 1).is_alphanumeric() && index - start < 3
                }
                ' ' => false,
                c => c.is_alphanumeric() || unicode_normalization::char::is_combining_mark(c),
            };
            // Keep the prefix attached, so that "non-breaking" does not match "breaking".
            let is_prefix = |end: usize| {
                at(end) == '-'
                    && ["non", "un"].iter().any(|prefix| {
                        characters[start..end]
                            .iter()
                            .map(char::to_ascii_lowercase)
                            .eq(prefix.chars())
                    })
            };
            while continues(index) || is_prefix(index) {
                index += 1;
            }
            let mut word = String::with_capacity(index - start);
            word.extend(characters[start..index].iter().filter(|c| **c != '-'));
            match is_contraction(&word) {
                true => expand_contraction(word).into_iter().for_each(push),
                false => push(word),
            }
            is_attached = "-_./".contains(at(index)) && at(index + 1).is_alphanumeric();
        } else if c == '`' {
            is_code = !is_code;
        } else if "❌🚫⛔✗✘❎👎".contains(c) {
            push("not".to_owned());
        } else if "$€£%".contains(c) {
            push(c.to_string());
        } else if "<>=!&≤≥".contains(c) && stands_alone {
            while "<>=&".contains(at(index)) {
                index += 1;
            }
            if at(index) == ' ' || at(index) == '`' {
                push(characters[start..index].iter().collect());
            }
        } else if !is_code {
            let ends_phrase = !at(index).is_alphanumeric() && at(index) != '/';
            match c {
                '(' if stands_alone => push("(".to_owned()),
                '—' | '–' | '|' if stands_alone || c == '—' => {
                    push(if c == '|' { ":" } else { ";" }.to_owned())
                }
                '-' if stands_alone && at(index) == ' ' && start > 0 => push(";".to_owned()),
                ')' | ',' | ';' | ':' | '?' if ends_phrase => push(c.to_string()),
                // The last dot of "e.g." does not end a sentence, but that of "4.7." does.
                '.' if start >= 2 && at(start - 2) == '.' && !at(start - 1).is_numeric() => {}
                '.' | '!' if ends_phrase => push(".".to_owned()),
                _ => {}
            }
        }
    }
    tokens
}

fn is_contraction(word: &str) -> bool {
    word.contains('\'')
        || ["cannot", "cant", "dont"].iter().any(|one| one.eq_ignore_ascii_case(word))
}

fn expand_contraction(word: String) -> Vec<String> {
    let lower = word.to_lowercase();
    match (lower.as_str(), lower.strip_suffix("n't"), word.split_once('\'')) {
        ("can't" | "cannot" | "cant", ..) => vec!["can".into(), "not".into()],
        ("won't" | "shan't", ..) => vec!["will".into(), "not".into()],
        ("dont", ..) => vec!["do".into(), "not".into()],
        (_, Some(verb), _) => vec![verb.into(), "not".into()],
        ("what's" | "it's" | "that's" | "where's" | "who's", _, Some((head, _))) => {
            vec![head.into(), "is".into()]
        }
        (_, _, Some((head, tail))) => match tail.to_lowercase().as_str() {
            "ll" => vec![head.into(), "will".into()],
            "d" => vec![head.into(), "would".into()],
            "re" | "m" => vec![head.into(), "are".into()],
            "s" | "ve" => vec![head.into()],
            _ => vec![word.replace('\'', "")],
        },
        _ => vec![word],
    }
}

/// Splits camel case: `PreviewPanel` becomes "Preview" and "Panel".
fn humps(word: &str) -> Vec<&str> {
    let mut parts = Vec::new();
    let mut start = 0;
    let mut after_lower = false;
    for (index, c) in word.char_indices() {
        if after_lower && (c.is_uppercase() || c.is_ascii_digit()) {
            parts.push(&word[start..index]);
            start = index;
        }
        after_lower = c.is_lowercase();
    }
    parts.push(&word[start..]);
    parts
}

fn classify(tokens: &[WordToken]) -> Vec<Word> {
    let texts: Vec<&str> = tokens.iter().map(|token| &*token.text).collect();
    let mut words = Vec::<Word>::with_capacity(tokens.len());
    let mut index = 0;
    while let Some(token) = tokens.get(index) {
        let rest = &texts[index..];
        let phrase = spellings::phrase_opening(rest)
            .filter(|_| !token.is_code)
            .map(|(phrase, word)| ((*word).to_owned(), phrase.len()));
        let quantity = quantity::read(rest).filter(|_| phrase.is_none());
        let (text, length) = phrase.unwrap_or_else(|| {
            let length = quantity.as_ref().map_or(1, |(_, length)| *length);
            (if length == 1 { token.text.clone() } else { rest[..length].join(" ") }, length)
        });
        let is_outcome = texts[..index].ends_with(&["option", ":"]);
        let opens_sentence =
            words.last().is_none_or(|last| last.is(&[".", ":", "?"])) && !is_outcome;
        let is_capitalised = token.original.starts_with(char::is_uppercase);
        // The "A" of "Service A" is a name, but in "Use A Queue" it is the article.
        let names_one = words.last().is_some_and(Word::is_meaningful)
            && !tokens
                .get(index + 1)
                .is_some_and(|next| next.original.starts_with(char::is_uppercase));
        let is_in_compound =
            token.is_attached || tokens.get(index + 1).is_some_and(|t| t.is_attached);
        let class = match lexicon::class_of(spellings::usual_spelling(&text).unwrap_or(&text)) {
            _ if quantity.is_some() => Class::Content,
            _ if !token.is_code && text.len() == 1 && ".,;:?()".contains(&text) => Class::Mark,
            _ if token.is_code => Class::Content,
            // "Go" and "US" are names; "opt-in" and "no-op" are single ideas.
            _ if matches!(&*token.original, "Go" | "Make")
                && (!opens_sentence || tokens.len() == 1) =>
            {
                Class::Content
            }
            _ if matches!(&*token.original, "US" | "IT")
                || (token.original == "A" && names_one) =>
            {
                Class::Content
            }
            Class::Preposition | Class::Negator
                if is_in_compound && length == 1 && text != "per" =>
            {
                Class::Content
            }
            class => class,
        };
        let is_emphasis = token.original.chars().all(char::is_uppercase) && opens_sentence;
        words.push(Word {
            stem: quantity.as_ref().map_or_else(|| stem(&text), |(q, _)| q.canonical.clone()),
            is_name: class == Class::Content
                && !(is_emphasis && lexicon::REJECTING_VERBS.contains(&&*text))
                && (token.is_code
                    || token.has_humps
                    || (is_capitalised && (is_emphasis || !opens_sentence))),
            is_code: token.is_code,
            is_attached: token.is_attached,
            quantity: quantity.map(|(quantity, _)| quantity),
            compounds: Vec::new(),
            class,
            text,
        });
        index += length;
    }
    words
}

/// Caches the stems, because stemming is the slowest step of indexing and texts repeat their words.
fn stem(word: &str) -> String {
    const REMEMBERED: usize = 100_000;
    thread_local!(static STEMS: RefCell<HashMap<String, String>> = RefCell::default());
    STEMS.with_borrow_mut(|stems| match stems.get(word) {
        Some(stem) => stem.clone(),
        None if stems.len() == REMEMBERED => stem_afresh(word),
        None => stems.entry(word.to_owned()).or_insert(stem_afresh(word)).clone(),
    })
}

fn stem_afresh(word: &str) -> String {
    let word = spellings::usual_spelling(word).unwrap_or(word);
    if spellings::UNSTEMMED.contains(&word) {
        return format!("{}0", singular(word));
    }
    // The stemmer leaves the plural of an acronym such as "PDF" alone.
    let word = if word.contains(['a', 'e', 'i', 'o', 'u', 'y']) || word.len() < 4 {
        word
    } else {
        singular(word)
    };
    Stemmer::new(Algorithm::English).stem(&american(word)).into_owned()
}

/// Makes British endings American. A wrong change is harmless, since both sides of a comparison get it.
fn american(word: &str) -> String {
    const ENDINGS: &[(&str, &str)] = &[
        ("isation", "ization"),
        ("isations", "izations"),
        ("ise", "ize"),
        ("ised", "ized"),
        ("ises", "izes"),
        ("ising", "izing"),
        ("yse", "yze"),
        ("our", "or"),
        ("ours", "ors"),
    ];
    let respelled = ENDINGS.iter().find_map(|(british, american)| {
        let root = word.strip_suffix(british).filter(|root| root.len() >= 3)?;
        Some(format!("{root}{american}"))
    });
    respelled.unwrap_or_else(|| word.to_owned())
}

fn singular(word: &str) -> &str {
    word.strip_suffix('s').unwrap_or(word)
}
