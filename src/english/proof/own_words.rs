//! When a claim answers a question with something that is none of its options.

use super::{Finding, Objection, Reading};
use crate::english::claim::Stance;
use crate::english::lexicon::{self, Class};
use crate::english::quantity::Measure;
use crate::english::question::{Form, Part};
use crate::english::words::Word;

impl Reading<'_> {
    /// With no option to go by, the claim must be little more than the question and its answer.
    pub(super) fn in_its_own_words(&self) -> Result<Finding, Objection> {
        let value = self
            .named_tool()
            .filter(|_| self.asks_for_tool())
            .or_else(|| self.plain_value())
            .or_else(|| self.rest_of_the_sentence());
        let value = value.ok_or_else(|| {
            Objection::new("it backs no option, and does not plainly give another answer")
        })?;
        Ok(Finding::new(None, value.iter().map(|word| word.stem.clone()).collect()))
    }

    /// A name, an amount, a place or a person: whichever the question's form calls for.
    fn plain_value(&self) -> Option<Vec<&Word>> {
        let Self { question, claim, frame, .. } = *self;
        let news = self.news(Stance::Affirmed);
        let of_measure = |measure| -> Vec<&Word> {
            news.iter()
                .copied()
                .filter(|word| word.measure() == Some(measure) && self.counts_what_is_asked(word))
                .collect()
        };
        let amounts = || -> Vec<&Word> {
            news.iter()
                .copied()
                .filter(|word| word.quantity.is_some() && self.counts_what_is_asked(word))
                .collect()
        };
        let is_stated = |word: &&Word| {
            word.is_among(claim.with(&[Stance::Affirmed]))
                || (self.is_outcome() && word.is_among(&frame.title))
        };
        let value = match (question.options.measure(), question.form) {
            _ if claim.is_prohibition
                || question.topic.iter().filter(is_stated).count() * 2 <= question.topic.len() =>
            {
                Vec::new()
            }
            (None, Form::Amount(Measure::Count)) if !question.asks_how_many() => amounts(),
            (Some(measure), _) | (None, Form::Amount(measure)) => of_measure(measure),
            (None, Form::Time) => {
                let weekdays = news
                    .iter()
                    .copied()
                    .filter(|word| word.is_name && word.stem.ends_with("day"))
                    .collect();
                [of_measure(Measure::Duration), of_measure(Measure::Frequency), weekdays].concat()
            }
            _ if !question.options.is_empty() && !question.options.are_names() => Vec::new(),
            (None, Form::Thing) if self.is_its_subject() && !amounts().is_empty() => amounts(),
            (None, Form::Thing) if self.asks_for_kind() && !self.is_outcome() => self
                .after(&["as", "is", "are", "be", "use", "uses", "in"], &news)
                .into_iter()
                .filter(|word| word.is_name)
                .collect(),
            (None, Form::Thing) => news.iter().copied().filter(|word| word.is_name).collect(),
            (None, Form::Place) => self.after(&["in", "on", "at", "to", "under"], &news),
            (None, Form::Person) => self.after(&["by", "only"], &news),
            _ => Vec::new(),
        };
        let is_amount = value.iter().any(|word| word.quantity.is_some());
        (!value.is_empty() && news.len() <= value.len() + 3 && !(is_amount && value.len() > 1))
            .then_some(value)
    }

    /// "Two approvals" is no answer to how many lines.
    fn counts_what_is_asked(&self, amount: &Word) -> bool {
        let said: Vec<&Word> = self.claim.stated().collect();
        let counted =
            said.windows(2).find(|pair| std::ptr::eq(pair[0], amount)).map(|pair| pair[1]);
        !amount.is_bare_number()
            || counted.is_none_or(|noun| !self.is_unasked(noun) || noun.text == "times")
    }

    /// "What is the fee?" against "The fee is …".
    fn is_its_subject(&self) -> bool {
        let (subject, predicate) = self.claim.words.split_at(self.claim.subject_length);
        let is_copular = predicate
            .iter()
            .find(|(word, _)| !word.is(&["shall", "must", "will", "should"]))
            .is_some_and(|(word, _)| word.is(&["is", "be"]));
        is_copular
            && self
                .question
                .topic
                .iter()
                .all(|word| word.is_among(subject.iter().map(|(word, _)| word)))
    }

    fn focus(&self) -> Option<&Word> {
        let mut parts = self.question.topic.iter().zip(&self.question.parts);
        parts.find(|(_, part)| **part == Part::Focus).map(|(word, _)| word)
    }

    pub(super) fn asks_for_tool(&self) -> bool {
        self.focus().is_some_and(|word| word.has_stem_of(lexicon::TOOLS))
    }

    fn asks_for_kind(&self) -> bool {
        self.focus().is_some()
    }

    /// The X of "Use X for …" or "… with X", where the claim says nothing else.
    pub(super) fn named_tool(&self) -> Option<Vec<&Word>> {
        let news = self.news(Stance::Affirmed);
        let lists_tools = self
            .frame
            .headings
            .iter()
            .any(|word| word.has_stem_of(lexicon::TOOLS) || word.is(&["use"]));
        let markers = ["use", "uses", "with", "using", ":"];
        let value = self.after(&markers[..markers.len() - usize::from(!lists_tools)], &news);
        // Tools are often written in lower case, but not in the plural.
        let is_tool = |word: &&Word| {
            (word.is_name || word.stem == word.text)
                && word.quantity.is_none()
                && !lexicon::STANDARDS.contains(&&*word.text)
        };
        let is_all = value.len() == news.len()
            && (value.len() == 1 || value.iter().all(|word| word.is_name));
        (is_all && !value.is_empty() && value.iter().all(is_tool) && !self.claim.is_prohibition)
            .then_some(value)
    }

    /// "How do we name branches?" is answered by whatever follows "Name branches".
    fn rest_of_the_sentence(&self) -> Option<Vec<&Word>> {
        let Self { question, claim, .. } = *self;
        let said: Vec<&Word> = claim.with(&[Stance::Affirmed, Stance::Condition]).collect();
        let is_said =
            |word: &Word| word.is_among(said.iter().copied()) || word.has_stem_of(&["write"]);
        let is_open =
            question.options.is_empty() && question.form == Form::Thing && !self.asks_for_kind();
        if !is_open
            || claim.is_prohibition
            || question.topic.len() < 2
            || !question.topic.iter().all(is_said)
        {
            return None;
        }
        let asks_what_happens = question.words().any(|word| word.is(&["happen", "happens"]));
        if asks_what_happens {
            let is_condition =
                question.topic.iter().all(|word| word.is_among(claim.with(&[Stance::Condition])));
            return is_condition.then(|| self.news(Stance::Affirmed));
        }
        let first_news = said.iter().position(|word| self.is_unasked(word))?;
        let (opening, rest) = said.split_at(first_news);
        // What tells when, or for how long, does not tell how or what.
        let is_about_time = rest[0].quantity.is_some()
            || opening.last().is_some_and(|word| word.is(&["for", "every", "each"]));
        let opens_with_topic =
            question.topic.iter().filter(|word| word.is_among(opening.iter().copied())).count();
        let is_object = opening.last().is_some_and(|word| word.is(&["be", "is", "are"]))
            && rest[0].text.ends_with("ed");
        let is_complete = opens_with_topic
            + usize::from(
                question.topic.iter().any(|w| !w.is_among(said.iter().copied()) || w.is_temporal()),
            )
            >= question.topic.len();
        (is_complete && !is_about_time && !is_object).then(|| self.news(Stance::Affirmed))
    }

    /// Those of `news` that are in a phrase opened by one of `markers`.
    fn after<'w>(&'w self, markers: &[&str], news: &[&Word]) -> Vec<&'w Word> {
        let mut is_inside = false;
        let in_phrase = |word: &&Word| {
            if word.is(markers) || matches!(word.class, Class::Preposition | Class::Auxiliary) {
                is_inside = word.is(markers);
            }
            is_inside && word.is_among(news.iter().copied())
        };
        self.claim.with(&[Stance::Affirmed]).filter(in_phrase).collect()
    }
}
