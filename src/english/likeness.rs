//! Whether two questions are one.
//!
//! A general word may come or go. One word put in the place of another makes another question.

use super::lexicon::{self, Class};
use super::question::{Form, Mood, Part, Question};
use super::roles::reverses;
use super::words::Word;
use crate::text;

/// With this many words in common, a general word that only one of the two has decides nothing.
const MANY_WORDS: usize = 3;

/// What two questions' options say about them.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Options {
    Same,
    Unknown,
    Other,
}

/// The topic words that only one of two questions has.
pub(super) struct Difference<'q> {
    new: &'q Question,
    old: &'q Question,
    added: Vec<(&'q Word, Part)>,
    lost: Vec<(&'q Word, Part)>,
}

/// Fails with how they differ.
pub fn is_same_question(new: &Question, old: &Question) -> Result<(), String> {
    let shared = shared_options(new, old);
    let has_subject = new.topic.iter().any(|word| word.class == Class::Content);
    let both_have_options = !new.options.is_empty() && !old.options.is_empty();
    if text::fold(&new.text) == text::fold(&old.text) {
        // "Which one should I use?" is all in its options.
        let is_vague = !has_subject && both_have_options && shared < new.options.len().min(2);
        return if is_vague { Err("it offers other options".to_owned()) } else { Ok(()) };
    }
    let is_known = |word: &Word| old.mentions(word) || word.is_among(old.options.words());
    let spells_the_same = match new.alternatives.as_slice() {
        [] => {
            !old.alternatives.is_empty() && old.alternatives.iter().all(|word| new.mentions(word))
        }
        spelled => spelled.iter().all(is_known),
    };
    let options = match shared {
        _ if spells_the_same => Options::Same,
        2.. if !new.options.are_yes_and_no() => Options::Same,
        0 if both_have_options => Options::Other,
        _ => Options::Unknown,
    };
    let difference = Difference::between(new, old);
    if !forms_agree(new.form, old.form, options) && !difference.only_opens_the_question() {
        return Err("it asks another kind of question".to_owned());
    }
    if !has_subject && options != Options::Same {
        return Err("it has too few words to tell".to_owned());
    }
    if (new.form == Form::Choice || old.form == Form::Choice)
        && both_have_options
        && options != Options::Same
    {
        return Err("it chooses among other things".to_owned());
    }
    difference.check(options)?;
    if negations(new) != negations(old) {
        return Err("one of the two is negated".to_owned());
    }
    if reverses(new.words(), old.words()) {
        return Err("it has the same things the other way round".to_owned());
    }
    Ok(())
}

impl<'q> Difference<'q> {
    pub fn between(new: &'q Question, old: &'q Question) -> Self {
        let only_in = |one: &'q Question, other: &Question| {
            let words = one.topic.iter().zip(one.parts.iter().copied());
            words.filter(|(word, _)| !other.mentions(word)).collect()
        };
        Self { new, old, added: only_in(new, old), lost: only_in(old, new) }
    }

    pub fn leaving_out(mut self, words: impl Iterator<Item = &'q Word> + Clone) -> Self {
        self.added.retain(|(word, _)| !word.is_among(words.clone()));
        self
    }

    /// A question that names one of the old options has said what kind of thing it is about.
    pub fn check_for_one_option(mut self) -> Result<(), String> {
        self.lost
            .retain(|(word, _)| !(self.old.form == Form::Place && word.has_stem_of(&["keep"])));
        self.check(Options::Same)
    }

    /// "How are times shown?" asks what "Are times shown as A or B?" does, and so does "What is our
    /// policy on …?" whatever the old form was.
    fn only_opens_the_question(&self) -> bool {
        let Self { new, old, .. } = self;
        let focus = new
            .topic
            .iter()
            .zip(&new.parts)
            .find(|(_, part)| **part == Part::Focus)
            .map(|(word, _)| word);
        let fits = match (old.form, focus) {
            (Form::Other, _) => false,
            (_, Some(focus)) if focus.has_stem_of(&["policy", "position", "rule"]) => true,
            (Form::Choice, Some(focus)) => {
                old.mentions(focus) || focus.has_stem_of(lexicon::VAGUE_NOUNS)
            }
            (Form::Choice, None) => true,
            (Form::Polar(_), None) => !old.options.is_empty() && !old.options.are_yes_and_no(),
            _ => false,
        };
        fits && new.form == Form::Thing && new.options.is_empty()
    }

    fn check(&self, options: Options) -> Result<(), String> {
        let is_chatter = |word: &Word, part| {
            part == Part::Narration && options == Options::Same && !self.narrows(word)
        };
        let is_old_option = |word: &Word, part| {
            part == Part::Focus
                && options != Options::Other
                && word.is_among(self.old.options.words())
        };
        for &(word, part) in &self.added {
            if !self.is_idle(self.new, word, part, options)
                && !is_chatter(word, part)
                && !is_old_option(word, part)
            {
                return Err(format!("it does not account for \"{}\"", word.text));
            }
        }
        match self.lost.iter().find(|(word, part)| !self.is_idle(self.old, word, *part, options)) {
            Some((word, _)) => Err(format!("it is limited to \"{}\"", word.text)),
            None => Ok(()),
        }
    }

    /// Whether a word that only `holder` has leaves it the same question.
    fn is_idle(&self, holder: &Question, word: &Word, part: Part, options: Options) -> bool {
        let is_swapped = |is_kind: &dyn Fn(&Word) -> bool| {
            let has = |words: &[(&Word, Part)]| {
                words.iter().any(|(word, part)| *part != Part::Narration && is_kind(word))
            };
            has(&self.added) && has(&self.lost)
        };
        let is_noun = |word: &Word| {
            word.has_stem_of(lexicon::GENERAL_NOUNS) || word.has_stem_of(lexicon::ELIDED_NOUNS)
        };
        let is_verb = |word: &Word| word.has_stem_of(lexicon::GENERAL_VERBS);
        let is_named_kind =
            |word: &Word| word.class == Class::Category && !word.has_stem_of(lexicon::VAGUE_NOUNS);
        let is_old = std::ptr::eq(holder, self.old);
        let is_elided =
            || is_noun(word) && !is_swapped(&is_noun) && self.ends_shared_phrase(holder, word);
        match options {
            Options::Other => false,
            _ if word.has_stem_of(&["write", "set", "add", "handle", "represent"])
                || word.has_stem_of(lexicon::VAGUE_NOUNS)
                || is_elided() =>
            {
                true
            }
            Options::Same if word.has_stem_of(lexicon::GENERAL_NOUNS) && part != Part::Focus => {
                !is_swapped(&is_noun)
            }
            Options::Same if part == Part::Focus => {
                word.has_stem_of(lexicon::DIMENSIONS)
                    || word.class == Class::Category
                    || holder.options.measure().is_none()
            }
            Options::Same => word.class == Class::Category || is_verb(word),
            // "How do we hash passwords?" is answered by "Which algorithm …?", but not the reverse.
            Options::Unknown
                if word.class == Class::Category
                    || (part == Part::Focus && word.has_stem_of(lexicon::DIMENSIONS)) =>
            {
                !is_swapped(&is_named_kind)
                    && (is_old || word.has_stem_of(lexicon::TOOLS) && self.old.options.are_names())
            }
            Options::Unknown => {
                let shared = self.old.topic.len() - self.lost.len();
                is_verb(word)
                    && !is_swapped(&is_verb)
                    && shared >= MANY_WORDS
                    && self.new.form == Form::Thing
            }
        }
    }

    /// The "files" of "SVG files", where both questions have "SVG".
    fn ends_shared_phrase(&self, holder: &Question, word: &Word) -> bool {
        let words: Vec<&Word> = holder.words().collect();
        let is_shared = |other: &Word| {
            other.class == Class::Content && self.old.mentions(other) && self.new.mentions(other)
        };
        words.windows(2).any(|pair| is_shared(pair[0]) && pair[1].matches(word))
    }

    /// Whether `word` picks out a kind of something that the old question asks about in general.
    fn narrows(&self, word: &Word) -> bool {
        let words: Vec<&Word> = self.new.words().collect();
        let is_verb =
            word.text.ends_with("ing") && words.first().is_some_and(|first| first.matches(word));
        !is_verb
            && words.windows(2).any(|pair| {
                pair[0].matches(word) && pair[1].is_specific() && pair[1].is_among(&self.old.topic)
            })
    }
}

fn forms_agree(one: Form, other: Form, options: Options) -> bool {
    match (one, other) {
        (Form::Other, _) | (_, Form::Other) => false,
        _ if one == other || options == Options::Same => true,
        (Form::Polar(one), Form::Polar(other)) => one != Mood::May && other != Mood::May,
        _ => false,
    }
}

fn negations(question: &Question) -> usize {
    let is_negation =
        |word: &&Word| word.class == Class::Negator || word.is(&["without", "except", "unless"]);
    question.words().filter(is_negation).filter(|_| question.form != Form::Choice).count()
}

/// How many of `new`'s options each stand for one of `old`'s.
fn shared_options(new: &Question, old: &Question) -> usize {
    let has_twin = |&index: &usize| {
        old.options.backed_by_text(new.options.text(index), &old.topic).is_some()
            || new
                .options
                .polarity(index)
                .is_some_and(|polarity| old.options.saying(polarity).is_some())
    };
    (0..new.options.len()).filter(has_twin).count()
}
