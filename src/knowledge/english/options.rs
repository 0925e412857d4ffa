//! The caller's options, parsed into words.

use super::lexicon::Class;
use super::quantity::Measure;
use super::wording::{are_alike, telling};
use super::words::{Word, words};

pub struct Options(pub Vec<Choice>);

pub(super) struct Choice {
    pub text: String,
    /// True if the option opens with "yes", false if with "no", and otherwise `None`.
    pub polarity: Option<bool>,
    /// The option's other words, without fillers.
    pub words: Vec<Word>,
}

impl Options {
    pub fn new(options: &[String]) -> Self {
        let choice = |text: &String| {
            let words = words(text);
            let polarity = opening_polarity(&words);
            let words = telling(&words[usize::from(polarity.is_some())..]);
            Choice { text: text.clone(), polarity, words }
        };
        Self(options.iter().map(choice).collect())
    }

    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    /// The meaningful words of all the options.
    pub fn words(&self) -> impl Iterator<Item = &Word> + Clone {
        self.0.iter().flat_map(Choice::meaningful)
    }

    pub fn are_yes_and_no(&self) -> bool {
        !self.is_empty() && self.0.iter().all(|choice| choice.polarity.is_some())
    }

    /// The index of the only option that passes `test`.
    pub fn only(&self, test: impl Fn(&Choice) -> bool) -> Option<usize> {
        let mut found = (0..self.0.len()).filter(|&index| test(&self.0[index]));
        found.next().filter(|_| found.next().is_none())
    }

    /// The options that have all their meaningful words in `text`.
    pub fn named_in<'a>(&'a self, text: &'a [Word]) -> impl Iterator<Item = usize> + 'a {
        (0..self.0.len()).filter(move |&index| {
            let mut words = self.0[index].meaningful().peekable();
            words.peek().is_some() && words.all(|word| word.is_among(text))
        })
    }

    /// Whether `other` has options, and shares fewer than two with this list (none, if this list has only
    /// one).
    pub fn differ_from(&self, other: &Self) -> bool {
        let has_twin = |ours: &&Choice| {
            other.0.iter().any(|o| o.polarity == ours.polarity && are_alike(&o.words, &ours.words))
        };
        !other.is_empty() && self.0.iter().filter(has_twin).count() < self.0.len().min(2)
    }

    /// The measure, such as duration, of most of the options. `None` if any option has a different measure.
    pub fn measure(&self) -> Option<Measure> {
        let measures: Vec<Measure> = self
            .0
            .iter()
            .filter_map(|choice| choice.words.iter().find_map(Word::measure))
            .collect();
        let first = *measures.first()?;
        (measures.len() * 2 > self.0.len() && measures.iter().all(|m| *m == first)).then_some(first)
    }

    /// A question's words without the "A, B or C" in which it spells the options out.
    pub fn without_alternatives(&self, words: &[Word]) -> Vec<Word> {
        let Some(or) = words.iter().rposition(|word| word.is(&["or", "versus"])) else {
            return words.to_vec();
        };
        let own = |word: &Word| self.0.iter().filter(|o| word.is_among(&o.words)).count();
        let belongs = |word: &&Word| {
            (1..self.0.len()).contains(&own(word)) || word.is(&[",", "a", "an", "the", "as", "in"])
        };
        let left = words[..or].iter().rev().take_while(belongs).count();
        let right = words[or + 1..].iter().take_while(belongs).count();
        match self.named_in(words).count() > 1 && left > 0 && right > 0 {
            true => [&words[..or - left], &words[or + 1 + right..]].concat(),
            false => words.to_vec(),
        }
    }
}

impl Choice {
    pub fn meaningful(&self) -> impl Iterator<Item = &Word> + Clone {
        self.words.iter().filter(|word| word.is_meaningful())
    }
}

/// Whether the words open with a yes or a no. "No" and "no, because" do, but "No threshold" does not.
pub fn opening_polarity(words: &[Word]) -> Option<bool> {
    let opens_clause = |next: &Word| {
        matches!(next.class, Class::Mark | Class::Negator)
            || next.is(&["we", "you", "it", "they", "i", "do"])
    };
    let stands_alone = words.get(1).is_none_or(opens_clause);
    match &*words.first()?.text {
        "yes" | "yep" | "yeah" => Some(true),
        "nope" => Some(false),
        "allowed" | "always" | "sure" if stands_alone => Some(true),
        "no" | "never" | "forbidden" if stands_alone => Some(false),
        _ => None,
    }
}
