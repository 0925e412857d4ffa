//! A source's answer to a question, in a form that can be compared with another source's answer.

use super::question::Question;
use super::words::Word;

#[derive(Debug, Clone, Default, PartialEq, Eq)]
pub struct Backing {
    /// The index of the caller's option that the source backs.
    pub option: Option<usize>,
    /// The stems of the words that make up the answer.
    value: Vec<String>,
    /// Whether the backing is only apparent, not proved. It can then block an answer, but never give one.
    pub is_partial: bool,
}

impl Backing {
    pub(super) fn of_words<'w>(value: impl IntoIterator<Item = &'w Word>) -> Self {
        let value = value.into_iter().filter(|word| word.is_meaningful());
        Self { value: value.map(|word| word.stem.clone()).collect(), ..Self::default() }
    }

    /// A yes or a no. The option "Yes, at once" is backed only if the question or `said` contains "at once".
    pub(super) fn of_polarity(question: &Question, polarity: bool, said: &[Word]) -> Self {
        let is_given = |word: &Word| word.is_among(said) || word.is_among(&question.topic);
        let option = question.options.only(|choice| choice.polarity == Some(polarity));
        let option = option.filter(|&index| question.options.0[index].meaningful().all(is_given));
        Self { option, value: vec![polarity.to_string()], is_partial: false }
    }

    pub fn of_option(question: &Question, index: usize) -> Self {
        let choice = &question.options.0[index];
        let value = match choice.polarity {
            Some(polarity) => Self::of_polarity(question, polarity, &[]),
            None => Self::of_words(&choice.words),
        };
        Self { option: Some(index), ..value }
    }

    /// Adds to the answer the "yes" or "no" that it opened with, if any.
    pub(super) fn after(mut self, polarity: Option<bool>) -> Self {
        self.value.extend(polarity.map(|polarity| polarity.to_string()));
        self
    }

    pub(super) fn partial(self) -> Self {
        Self { is_partial: true, ..self }
    }

    pub fn agrees_with(&self, other: &Self) -> bool {
        let within = |one: &Self, two: &Self| {
            one.value.is_empty() == two.value.is_empty()
                && one.value.iter().all(|word| two.value.contains(word))
        };
        match (self.option, other.option) {
            (Some(one), Some(two)) => one == two,
            (Some(_), None) => within(self, other),
            (None, Some(_)) => within(other, self),
            (None, None) => within(self, other) || within(other, self),
        }
    }
}
