//! The headings and text around a sentence, which may narrow or reverse it.

use super::lexicon::{self, Class};
use super::question::Question;
use super::words::{Word, words};

#[derive(Default)]
pub struct Surroundings<'a> {
    /// The titles of the sentence's document or record. A title may say anything that sets no limit.
    pub titles: Vec<&'a str>,
    /// The other headings, and the lead-in of a list or table. Each of their words must be known to be
    /// harmless.
    pub labels: Vec<&'a str>,
    /// The text before and after the sentence in its paragraph.
    pub before: &'a str,
    pub after: &'a str,
    /// Whether the sentence comes directly after its heading.
    pub opens_section: bool,
}

impl Surroundings<'_> {
    /// A nearby word that may make the sentence `said` apply less widely than it seems to.
    pub(super) fn narrowing(&self, question: &Question, said: &[Word]) -> Option<String> {
        let is_known = |word: &Word| question.mentions(word) || word.is_among(said);
        let is_harmless = |word: &Word| match word.class {
            Class::Negator => said.iter().any(|ours| ours.class == Class::Negator),
            Class::Content => {
                is_known(word)
                    || word.is_bare_number()
                    || word.has_stem_of_any_case(lexicon::SECTIONS)
            }
            Class::Function => !word.is_reservation(),
            _ => true,
        };
        let is_caveat = |word: &Word| {
            let is_rival = word.is_specific() && word.is_among(question.options.words());
            word.is_reservation()
                || word.reads(lexicon::CAVEATS)
                || !word.is_among(said)
                    && (is_rival || word.reads(lexicon::PARTS) && !is_known(word))
        };
        let in_title = || self.titles.iter().find_map(|title| limit(question, &words(title), said));
        let in_label = self.labels.iter().flat_map(|label| words(label)).find(|w| !is_harmless(w));
        let beside = || [self.before, self.after].into_iter().flat_map(words).find(is_caveat);
        in_label.or_else(beside).map(|word| word.text).or_else(in_title)
    }
}

/// A word that narrows `text` to something that neither the question nor `known` mentions: "audit" in "audit
/// logs", "sessions" in "for sessions", or the name of a part of a system.
pub fn limit(question: &Question, text: &[Word], known: &[Word]) -> Option<String> {
    let is_known = |word: &Word| {
        question.mentions(word) || word.is_among(known.iter().chain(question.options.words()))
    };
    let limits = |&at: &usize| {
        let word = &text[at];
        let after = &text[at + 1..];
        let lead = text[..at].iter().rfind(|word| !word.is_meaningful() && !word.is(&["the", "a"]));
        let is_scope = lead.is_some_and(|lead| lead.is(&["for"]))
            && !after.iter().take_while(|word| word.is_meaningful()).any(is_known);
        let is_modifier = after.first().is_some_and(|next| next.is_among(&question.topic))
            && !word.has_stem_of(lexicon::COMMON_VERBS);
        word.class == Class::Content
            && word.quantity.is_none()
            && !is_known(word)
            && !word.reads(lexicon::READERS)
            && (is_scope || is_modifier || lexicon::PARTS.contains(&&*word.text))
    };
    (0..text.len()).find(limits).map(|at| text[at].text.clone())
}
