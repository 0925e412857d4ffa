//! Whether a claim is narrower than the question.

use super::topic::Purpose;
use super::{Objection, Reading};
use crate::english::claim::{Claim, Stance};
use crate::english::lexicon::{self, Class};
use crate::english::question::{Form, Question};
use crate::english::words::Word;

impl Reading<'_> {
    pub(super) fn check_limits(&self, purpose: Purpose) -> Result<(), Objection> {
        let Self { question, claim, frame, .. } = *self;
        self.check_condition(purpose)?;
        if claim.with(&[Stance::Exception]).any(Word::is_meaningful) {
            return Err(Objection::new("it makes an exception"));
        }
        let scope = unasked_scope(question, claim, &frame.headings);
        match scope.or_else(|| self.unasked_modifier()).or_else(|| self.unasked_section()) {
            Some(word) => Err(Objection::new(format!("it is limited to \"{}\"", word.text))),
            None => Ok(()),
        }
    }

    fn check_condition(&self, purpose: Purpose) -> Result<(), Objection> {
        let Self { question, claim, .. } = *self;
        let condition: Vec<&Word> =
            claim.with(&[Stance::Condition]).filter(|word| word.is_meaningful()).collect();
        let is_the_answer = |option| {
            question.options.words_of(option).any(|word| word.is_among(condition.iter().copied()))
        };
        if condition.is_empty()
            || matches!(purpose, Purpose::Option(option) if question.form == Form::Time && is_the_answer(option))
        {
            return Ok(());
        }
        if condition.iter().filter(|word| question.mentions(word)).count() * 2 < condition.len() {
            return Err(Objection::new(
                "it depends on a condition that the question does not meet",
            ));
        }
        let negates = |word: &Word| word.class == Class::Negator;
        if claim.with(&[Stance::Condition]).any(negates) != question.words().any(negates) {
            return Err(Objection::new("its condition and the question's are not both negated"));
        }
        Ok(())
    }

    /// The "audit" of "audit logs", if the question asks about other logs, or logs in general.
    fn unasked_modifier(&self) -> Option<&Word> {
        let Self { question, claim, frame, .. } = *self;
        let words: Vec<&Word> = claim.stated().collect();
        let modifier = |index: usize| {
            let before = *words.get(index.checked_sub(1)?)?;
            let opens_predicate = |word: &Word| {
                matches!(word.class, Class::Auxiliary | Class::Negator)
                    || word.is(&["to", "we", "always", ":", ",", "and"])
            };
            let is_in_verbs_place = index
                .checked_sub(2)
                .map_or(claim.subject_length == 0, |at| opens_predicate(words[at]));
            let is_verb = !before.is_name
                && (lexicon::COMMON_VERBS.contains(&&*before.text)
                    || is_in_verbs_place
                    || ["s", "ly", "ing"].iter().any(|ending| before.text.ends_with(ending)));
            let is_known = question.mentions(before)
                || before.quantity.is_some()
                || before.is_temporal()
                || before.is_among(question.options.words().chain(&frame.headings));
            (before.class == Class::Content && !is_verb && !is_known).then_some(before)
        };
        question.topic.iter().filter(|word| !word.is_temporal()).find_map(|word| {
            let modifiers: Option<Vec<&Word>> = (0..words.len())
                .filter(|&index| word.matches(words[index]))
                .map(modifier)
                .collect();
            modifiers?.first().copied()
        })
    }

    /// A sentence with no subject, such as "Should be brief", is about its heading.
    fn unasked_section(&self) -> Option<&Word> {
        let lacks_subject = self
            .claim
            .words
            .first()
            .is_some_and(|(word, _)| word.is(&["should", "must", "shall", "may"]));
        let section =
            self.frame.headings.rsplit(|word| word.is(&["."])).next().filter(|_| lacks_subject)?;
        section
            .iter()
            .find(|word| self.is_unasked(word))
            .filter(|_| !section.iter().any(|word| self.question.mentions(word)))
    }
}

/// The "sessions" of "Use Redis for sessions", if the question does not speak of them.
pub(super) fn unasked_scope<'c>(
    question: &Question,
    claim: &'c Claim,
    headings: &[Word],
) -> Option<&'c Word> {
    let words: Vec<&Word> = claim.with(&[Stance::Affirmed]).collect();
    (0..words.len()).filter(|&index| words[index].is(&["for"])).find_map(|index| {
        let continues = |word: &&Word| {
            word.is(&["of"])
                || !(matches!(word.class, Class::Auxiliary | Class::Preposition)
                    || word.is_temporal())
        };
        let phrase = words[index + 1..].iter().copied().take_while(continues);
        let phrase: Vec<&Word> = phrase.filter(|word| word.class == Class::Content).collect();
        let is_known = |word: &&Word| {
            word.quantity.is_some()
                || question.mentions(word)
                || word.is_among(question.options.words().chain(headings))
        };
        phrase.first().copied().filter(|_| !phrase.iter().any(is_known))
    })
}
