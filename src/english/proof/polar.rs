//! When a claim means yes or no.

use super::{Finding, Objection, Reading};
use crate::english::claim::Stance;
use crate::english::lexicon::Class;
use crate::english::question::Mood;
use crate::english::roles::reverses;
use crate::english::words::Word;

impl Reading<'_> {
    pub(super) fn yes_or_no(&self, mood: Mood) -> Result<Finding, Objection> {
        let Self { question, claim, .. } = *self;
        let says = |any_of: &[&str]| claim.stated().any(|word| any_of.contains(&&*word.text));
        let stated: Vec<&Word> =
            question.topic.iter().filter(|w| w.is_among(claim.stated())).collect();
        if question.is_negated() || stated.len() < 2 || stated.len() * 2 <= question.topic.len() {
            return Err(Objection::new("it does not say enough of the question to mean yes or no"));
        }
        let negations =
            claim.stated().filter(|word| word.class == Class::Negator || word.is(&["without"]));
        if claim.is_prohibition && says(&["without"]) && negations.count() > 1 {
            return Err(Objection::new("it negates twice"));
        }
        if says(&["only"]) {
            return Err(Objection::new("it holds only in some cases"));
        }
        let is_opposed = |word: &&&Word| self.is_denied(word) != question.denies(word);
        let polarity = !stated.iter().any(|word| is_opposed(&word));
        let is_optional = says(&["may", "can", "optional", "optionally", "allowed", "permitted"]);
        let is_waiver = says(&["need", "needs", "required", "necessary", "require", "requires"]);
        let fits_mood = match polarity {
            true => mood == Mood::May || !is_optional,
            false => mood == Mood::Must || !is_waiver,
        };
        if !fits_mood {
            return Err(Objection::new(
                "it permits where the question asks what is required, or the reverse",
            ));
        }
        if polarity && self.news(Stance::Affirmed).len() > 3 {
            return Err(Objection::new("it says much that the question does not"));
        }
        if !polarity && !self.asks_all_that_is_denied() {
            return Err(Objection::new("it forbids something narrower"));
        }
        if reverses(question.words(), claim.stated()) {
            return Err(Objection::new("it has the same things the other way round"));
        }
        let finding = Finding::of_polarity(question, polarity);
        if finding.option.is_none() && !question.options.is_empty() {
            return Err(Objection::new("more than one option says the same"));
        }
        Ok(finding)
    }

    fn is_denied(&self, word: &Word) -> bool {
        word.is_among(self.claim.with(&[Stance::Denied]))
            && !word.is_among(self.claim.with(&[Stance::Affirmed]))
    }

    /// "Never log passwords in plain text" does not forbid logging. Of "A, B or C", one will do.
    fn asks_all_that_is_denied(&self) -> bool {
        let Self { question, claim, frame, .. } = *self;
        let denied =
            claim.words.iter().skip(claim.subject_length).filter(|(_, s)| *s == Stance::Denied);
        let denied: Vec<&Word> = denied.map(|(word, _)| word).collect();
        let is_asked = |word: &&&Word| question.mentions(word) || word.is_among(&frame.headings);
        let mut items = denied.split(|word| word.is(&["or", "nor", ","])).map(|item| {
            let content: Vec<&&Word> =
                item.iter().filter(|word| word.class == Class::Content).collect();
            (content.iter().filter(|word| is_asked(word)).count(), content.len())
        });
        denied.is_empty()
            || items.any(|(asked, all)| asked == all && (all > 0 || claim.subject_length > 0))
    }
}
