//! Whether a claim is narrower than the question.

use super::{Objection, Reading};
use crate::english::claim::Stance;
use crate::english::lexicon::{self, Class};

use crate::english::words::Word;

impl Reading<'_> {
    pub(super) fn check_limits(&self) -> Result<(), Objection> {
        self.check_condition()?;
        if self.claim.with(&[Stance::Exception]).any(Word::is_meaningful) {
            return Err(Objection::new("it makes an exception"));
        }
        match self.unasked_limit().or_else(|| self.unasked_head()) {
            Some(word) => Err(Objection::new(format!("it is limited to \"{}\"", word.text))),
            None => Ok(()),
        }
    }

    /// A word that limits the claim to something that the question does not speak of.
    pub(super) fn unasked_limit(&self) -> Option<&Word> {
        self.unasked_scope().or_else(|| self.unasked_modifier()).or_else(|| self.unasked_section())
    }

    fn check_condition(&self) -> Result<(), Objection> {
        let Self { question, claim, .. } = *self;
        let condition: Vec<&Word> =
            claim.with(&[Stance::Condition]).filter(|word| word.is_meaningful()).collect();
        if condition.is_empty() {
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
        let is_known = |word: &Word| {
            question.mentions(word)
                || word.is_among(question.options.words().chain(&frame.headings))
        };
        let modifier = |index: usize| {
            modifier_of(&words, index, claim.subject_length > 0).filter(|word| !is_known(word))
        };
        question.topic.iter().filter(|word| !word.is_temporal() && word.stem != "maximum").find_map(
            |word| {
                let modifiers: Option<Vec<&Word>> = (0..words.len())
                    .filter(|&index| word.matches(words[index]))
                    .map(modifier)
                    .collect();
                modifiers?.first().copied()
            },
        )
    }

    /// The "backups" of "Order backups are …", if the question asks about orders.
    fn unasked_head(&self) -> Option<&Word> {
        let Self { question, claim, frame, .. } = *self;
        let said: Vec<&Word> = claim.with(&[Stance::Affirmed]).collect();
        let is_imperative = claim.subject_length == 0
            && said.first().is_some_and(|verb| {
                lexicon::COMMON_VERBS.contains(&&*verb.text) || question.is_own_act(verb)
            });
        let phrase = said
            .iter()
            .skip(usize::from(is_imperative))
            .skip_while(|word| word.class == Class::Function);
        let phrase: Vec<&Word> = phrase
            .copied()
            .take_while(|word| word.class == Class::Content && word.quantity.is_none())
            .collect();
        let (head, modifiers) = phrase
            .split_last()
            .filter(|_| is_imperative || claim.subject_length >= phrase.len())?;
        let is_only_modifier = |word: &&Word| {
            word.is_among(&question.topic)
                && !word.is_among(question.options.words())
                && said.iter().filter(|other| other.matches(word)).count() == 1
        };
        let is_unasked = self.is_unasked(head) && !head.is_code && !head.is_among(&frame.headings);
        // Under "Bugs", "Report leaks by email" is not about bugs.
        let has_other_object = is_imperative
            && !phrase
                .iter()
                .any(|word| question.mentions(word) || word.is_among(question.options.words()))
            && said.iter().any(|word| word.is_among(question.options.words()))
            && question.topic.iter().any(|word| {
                word.is_specific()
                    && !word.is_among(said.iter().copied())
                    && word.is_among(&frame.headings)
            });
        (is_unasked && (has_other_object || modifiers.last().is_some_and(is_only_modifier)))
            .then_some(head)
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

    /// The "sessions" of "Use Redis for sessions", if the question does not speak of them.
    fn unasked_scope(&self) -> Option<&Word> {
        let Self { question, claim, frame, .. } = *self;
        let words: Vec<&Word> = claim.with(&[Stance::Affirmed]).collect();
        let is_known = |word: &Word| {
            word.quantity.is_some()
                || question.mentions(word)
                || word.is_among(question.options.words().chain(&frame.headings))
        };
        // In "…, which gives a clear API for users", the phrase limits only the remark.
        let is_in_remark = |index: usize| {
            words[..index].iter().rev().take(3).filter(|word| self.is_unasked(word)).count() > 1
        };
        (0..words.len())
            .filter(|&index| words[index].is(&["for"]) && !is_in_remark(index))
            .find_map(|index| {
                let continues = |word: &&Word| {
                    word.is(&["of"])
                        || !(matches!(word.class, Class::Auxiliary | Class::Preposition)
                            || word.is_temporal())
                };
                let phrase = words[index + 1..].iter().copied().take_while(continues);
                let mut phrase: Vec<&Word> =
                    phrase.filter(|word| word.class == Class::Content).collect();
                if phrase.iter().any(|word| word.is_specific()) {
                    phrase.retain(|word| word.is_specific());
                }
                phrase.first().copied().filter(|_| !phrase.iter().any(|word| is_known(word)))
            })
    }
}

/// The word before `index`, if it picks out a kind of the one there.
pub(super) fn modifier_of<'w>(
    words: &[&'w Word],
    index: usize,
    has_subject: bool,
) -> Option<&'w Word> {
    let before = *words.get(index.checked_sub(1)?)?;
    let opens_predicate = |word: &Word| {
        matches!(word.class, Class::Auxiliary | Class::Negator)
            || word.is(&["to", "we", "always", ":", ",", "and"])
    };
    let is_in_verbs_place =
        index.checked_sub(2).map_or(!has_subject, |at| opens_predicate(words[at]));
    // "Runs tests" has a verb, and "the orders table" and "keep orders tables" have none there.
    let follows_opener = index.checked_sub(2).is_some_and(|at| {
        words[at].is(&["the", "our", "each", "every", "all"])
            || (at == 0 && !has_subject)
            || (words[at].class == Class::Preposition && before.text.ends_with('s'))
    });
    let is_inflected =
        ["s", "ing"].iter().any(|ending| before.text.ends_with(ending)) && !follows_opener;
    let is_verb = !before.is_name
        && (lexicon::COMMON_VERBS.contains(&&*before.text)
            || is_in_verbs_place
            || is_inflected
            || before.text.ends_with("ly"));
    // "… shall be a short script" describes, and "the marker `x`" only names.
    let mut lead = words[..index].iter().rev().skip_while(|word| word.is_meaningful());
    let describes = lead.next().is_some_and(|word| word.is(&["a", "an"]))
        && lead.next().is_some_and(|word| word.is(&["be", "is"]));
    let is_modifier = before.class == Class::Content
        && before.quantity.is_none()
        && !before.is_temporal()
        && !before.has_stem_of(&["primary", "main"]);
    (is_modifier && !is_verb && !describes && !words[index].is_code).then_some(before)
}
