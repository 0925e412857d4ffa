//! What a question asks for, and which of its words carry its meaning.

use super::claim::{Claim, Stance};
use super::lexicon::{self, Class};
use super::options::Options;
use super::quantity::Measure;
use super::words::{Word, words};

pub struct Question {
    pub text: String,
    pub(super) form: Form,
    /// The words that a source must account for.
    pub(super) topic: Vec<Word>,
    /// What each of them does in the question.
    pub(super) parts: Vec<Part>,
    /// The words of the options that it spells out, which are not in its topic.
    pub(super) alternatives: Vec<Word>,
    /// Every word, marked for negation.
    pub(super) claim: Claim,
    pub(super) options: Options,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(super) enum Form {
    /// Answered by yes or no.
    Polar(Mood),
    /// "A or B?"
    Choice,
    /// "Which", "what" and "how".
    Thing,
    Amount(Measure),
    Place,
    Person,
    Time,
    /// "Why", or not a question in English.
    Other,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(super) enum Part {
    /// The kind of thing that is asked for: the "runner" of "Which test runner".
    Focus,
    /// In what the asker tells of their task, before the question proper.
    Narration,
    Body,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(super) enum Mood {
    May,
    Should,
    Must,
}

impl Question {
    pub fn new(text: &str, options: &[String]) -> Self {
        let words = words(text);
        let opening = opening(&words);
        let mut options = Options::new(options);
        let mut is_topic: Vec<bool> = words.iter().map(Word::is_meaningful).collect();
        let or = words.iter().rposition(|word| word.is(&["or", "versus"]));
        let or = or.filter(|&or| or > opening.unwrap_or(0) && !options.are_yes_and_no());
        let mut form = opening.map_or(Form::Other, |at| form(&words, at, &mut is_topic));
        let was_topic = is_topic.clone();
        if let Some(or) = or {
            if options.is_empty() {
                options = Options::around(&words, or);
            }
            let offers_choice = options.are_given
                && options.len() == 2
                && options.polarity(0).or(options.polarity(1)).is_none();
            if mark_alternatives(&words, or, &options, &mut is_topic) || offers_choice {
                form =
                    if matches!(form, Form::Polar(_) | Form::Other) { Form::Choice } else { form };
            }
        }
        let spelled = (0..words.len()).filter(|&index| was_topic[index] && !is_topic[index]);
        let alternatives = spelled.map(|index| words[index].clone()).collect();
        let narration = opening.filter(|&at| is_narration(&words[..at])).unwrap_or(0);
        drop_task_verb(&words[..opening.unwrap_or(0)], &mut is_topic);
        let focus = opening.and_then(|at| focus(&words, at));
        let part = |index: usize| match index {
            _ if Some(index) == focus => Part::Focus,
            // "The size limit" asks for a size.
            _ if Some(index + 1) == focus
                && words[index + 1].stem == "maximum"
                && words[index].has_stem_of(lexicon::DIMENSIONS) =>
            {
                Part::Focus
            }
            _ if index < narration => Part::Narration,
            _ => Part::Body,
        };
        let kept = (0..words.len()).filter(|&index| is_topic[index]);
        Self {
            text: text.to_owned(),
            form,
            topic: kept.clone().map(|index| words[index].clone()).collect(),
            parts: kept.map(part).collect(),
            alternatives,
            claim: as_claim(words, opening),
            options,
        }
    }

    /// "How many" asks for a bare number, where "how much" may be answered in any unit.
    pub(super) fn asks_how_many(&self) -> bool {
        self.form == Form::Amount(Measure::Count) && self.words().any(|word| word.text == "many")
    }

    /// The words that a source must account for, as written.
    pub fn topic_words(&self) -> Vec<&str> {
        self.topic.iter().map(|word| &*word.text).collect()
    }

    /// The index of the option that a whole answer backs.
    pub fn option_backed_by(&self, answer: &str) -> Option<usize> {
        self.options.backed_by_text(answer, &self.topic).filter(|_| self.options.are_given)
    }

    /// Whether `text` holds at least half of the topic.
    pub fn is_mostly_in(&self, text: &str) -> bool {
        self.topic_held_by(text) * 2 >= self.topic.len()
    }

    pub fn is_all_in(&self, text: &str) -> bool {
        self.topic_held_by(text) == self.topic.len()
    }

    /// Whether `text` holds at least a third of the topic.
    pub fn shares_subject_with(&self, text: &str) -> bool {
        self.topic_held_by(text) * 3 >= self.topic.len().max(1)
    }

    /// Whether `text` names one of the options, by words that are not merely "yes" or "keep".
    pub fn has_an_option_in(&self, text: &str) -> bool {
        let words = words(text);
        self.options.words().any(|word| {
            word.is_specific()
                && (word.is_name || self.topic_held_by(text) > 0)
                && word.is_among(&words)
        })
    }

    fn topic_held_by(&self, text: &str) -> usize {
        let words = words(text);
        self.topic.iter().filter(|word| word.is_among(&words)).count()
    }

    /// Whether `text` holds much of the topic, or names one of the options.
    pub fn is_touched_by(&self, text: &str) -> bool {
        self.is_mostly_in(text) || self.options.any_named_in(&words(text))
    }

    pub(super) fn words(&self) -> impl Iterator<Item = &Word> + Clone {
        self.claim.words.iter().map(|(word, _)| word)
    }

    pub(super) fn mentions(&self, word: &Word) -> bool {
        word.is_among(self.words())
    }

    /// Whether `word` follows "I" or "we" in the question, which makes it a verb.
    pub(super) fn is_own_act(&self, word: &Word) -> bool {
        self.claim
            .words
            .windows(2)
            .any(|pair| pair[0].0.is(&["i", "we"]) && pair[1].0.matches(word))
    }

    pub(super) fn is_negated(&self) -> bool {
        self.words().any(|word| word.class == Class::Negator || word.is(&["without", "except"]))
    }

    pub(super) fn denies(&self, word: &Word) -> bool {
        word.is_among(self.claim.with(&[Stance::Denied]))
    }
}

/// Where the question proper starts, after any "I'm adding X;" or "If Y,".
fn opening(words: &[Word]) -> Option<usize> {
    let asks = |index: usize| {
        let word = &words[index];
        let next = words.get(index + 1);
        match &*word.text {
            "which" | "what" | "how" | "who" | "why" => true,
            "when" | "where" => next.is_some_and(|next| next.class == Class::Auxiliary),
            _ => word.class == Class::Auxiliary,
        }
    };
    let follows_break = |index: usize| {
        let before = &words[..index];
        let skipped = before.iter().rev().take(1).filter(|word| {
            (word.class == Class::Preposition || word.is(&["so"]) || word.text == "after")
                && words[index].class != Class::Auxiliary
        });
        before[..index - skipped.count()].last().is_none_or(|word| word.class == Class::Mark)
    };
    (0..words.len()).find(|&index| asks(index) && follows_break(index))
}

/// Also takes the words that only give the form, as "many" does, out of the topic.
fn form(words: &[Word], at: usize, is_topic: &mut [bool]) -> Form {
    let text = |offset: usize| words.get(at + offset).map_or("", |word| &*word.text);
    let mut spend = |count: usize| {
        let start = at.saturating_sub(usize::from(at > 0 && words[at - 1].text == "after"));
        is_topic[start..at + count].fill(false);
    };
    match (text(0), text(1), text(2)) {
        ("how", "many", "times") => {
            spend(3);
            Form::Amount(Measure::Count)
        }
        (
            "how",
            "many",
            "seconds" | "minutes" | "hours" | "days" | "weeks" | "months" | "years",
        ) => {
            spend(3);
            Form::Amount(Measure::Duration)
        }
        (
            "how",
            degree @ ("many" | "much" | "long" | "far" | "late" | "early" | "soon" | "quickly"
            | "often" | "frequently" | "big" | "large"),
            _,
        ) => {
            spend(2);
            // "How long does it last" asks no more than "how long is it".
            for index in (at + 2..words.len())
                .filter(|&index| degree == "long" && words[index].text == "last")
            {
                is_topic[index] &= words[index - 1].class != Class::Content;
            }
            Form::Amount(match degree {
                "long" | "far" | "late" | "early" | "soon" | "quickly" => Measure::Duration,
                "often" | "frequently" => Measure::Frequency,
                "big" | "large" => Measure::Size,
                _ => Measure::Count,
            })
        }
        ("which" | "what", ..) => {
            let named =
                (at..words.len()).find_map(|index| Some((index, form_named_by(&words[index])?)));
            let in_focus = |index: usize| {
                !words[at + 1..index].iter().any(|w| {
                    w.class == Class::Preposition
                        || (w.class == Class::Auxiliary && !w.is(&["is", "are"]))
                })
            };
            named.filter(|(index, _)| in_focus(*index)).map_or(Form::Thing, |(index, form)| {
                is_topic[index] = false;
                form
            })
        }
        ("how", ..) => Form::Thing,
        ("where", ..) => Form::Place,
        ("who", ..) => Form::Person,
        ("when", ..) => Form::Time,
        ("why", ..) => Form::Other,
        (auxiliary, ..) => {
            let says =
                |any_of: &[&str]| words[at..].iter().any(|word| any_of.contains(&&*word.text));
            Form::Polar(match auxiliary {
                _ if says(&["must", "need", "needs", "required", "mandatory"]) => Mood::Must,
                "can" | "may" | "could" => Mood::May,
                _ if says(&["ok", "okay", "fine", "acceptable", "allowed", "permitted", "can"]) => {
                    Mood::May
                }
                _ => Mood::Should,
            })
        }
    }
}

/// The last word of the noun phrase in "Which X should" or "What is the X for".
fn focus(words: &[Word], at: usize) -> Option<usize> {
    let rest = words[at..].split_first().filter(|(first, _)| first.is(&["which", "what"]))?.1;
    let is_copular = rest.first().is_some_and(|word| word.is(&["is", "are"]));
    let lead =
        rest.iter().take_while(|word| is_copular && word.is(&["is", "are", "the", "our"])).count();
    let length = rest[lead..].iter().take_while(|word| word.is_meaningful()).count();
    // Otherwise a verb is among them, as in "What marks a folder".
    let ends_phrase = |next: &Word| {
        is_copular
            || matches!(next.class, Class::Auxiliary | Class::Light)
            || next.is(&["of", "for", "?"])
    };
    (length > 0 && rest.get(lead + length).is_none_or(ends_phrase)).then_some(at + lead + length)
}

/// "I'm adding an export;" tells of a task. "For exports," and "If it fails," limit the question.
fn is_narration(preamble: &[Word]) -> bool {
    let is_limit =
        |word: &Word| word.class == Class::Preposition || word.is(&["if", "when", "unless"]);
    preamble.first().is_some_and(|first| !is_limit(first))
        && preamble.iter().rev().take(2).any(|word| word.is(&[";", ":", "."]))
}

/// "What is the retention period" asks "how long".
fn form_named_by(noun: &Word) -> Option<Form> {
    Some(match &*noun.text {
        "period" | "duration" | "lifetime" | "window" => Form::Amount(Measure::Duration),
        "frequency" | "cadence" => Form::Amount(Measure::Frequency),
        "location" | "place" | "home" => Form::Place,
        _ => return None,
    })
}

/// Takes the options that the question spells out around "or" out of its topic. A word that an
/// option merely shares with the rest of the question stays in. False if it spells none out.
fn mark_alternatives(words: &[Word], or: usize, options: &Options, is_topic: &mut [bool]) -> bool {
    let belongs =
        |index: &usize| !words[*index].is_meaningful() || options.tells_apart(&words[*index]);
    let left: Vec<usize> = (0..or)
        .rev()
        .take_while(|index| belongs(index) && !words[*index].is(&["be", "?", ";", ":"]))
        .collect();
    let right: Vec<usize> = (or..words.len()).take_while(belongs).collect();
    let spelled: Vec<usize> =
        left.into_iter().chain(right).filter(|&index| is_topic[index]).collect();
    spelled.iter().for_each(|&index| is_topic[index] = false);
    !spelled.is_empty()
}

/// In "I'm adding an endpoint; …" the endpoint may matter, but the adding does not.
fn drop_task_verb(preamble: &[Word], is_topic: &mut [bool]) {
    const TASK_VERBS: &[&str] = &[
        "adding",
        "writing",
        "working",
        "implementing",
        "building",
        "creating",
        "setting",
        "touching",
        "editing",
        "starting",
        "about",
        "quick",
        "question",
    ];
    for (word, is_topic) in preamble.iter().zip(is_topic).take(4) {
        *is_topic &= !TASK_VERBS.contains(&&*word.text);
    }
}

/// Without its opening auxiliary, "Should X be removed?" is marked as "X is removed" would be.
fn as_claim(mut words: Vec<Word>, opening: Option<usize>) -> Claim {
    if let Some(at) = opening.filter(|&at| words[at].class == Class::Auxiliary) {
        words.remove(at);
    }
    Claim::whole(words)
}
