//! Parses what a question asks for, and tells whether two questions are the same.

use std::collections::BTreeSet;

use super::lexicon::Class;
use super::literals::literal_between;
use super::options::Options;
use super::wording::{are_alike, speaks_of_use, telling, trimmed, with_front_last};
use super::words::{Word, words};
use crate::base::text;

/// An option that opens with one of these verbs orders an action, or stops one.
const ACTIONS: [&str; 10] =
    ["go", "do", "hold", "leave", "ship", "wait", "drop", "delete", "discard", "run"];

/// Prepositions that a question may end with, open with or omit, as in "Which region do we deploy in?".
const STRANDED: &[&str] = &["in", "on", "at", "as", "with", "for"];
const DEGREES: &[&str] =
    &["many", "much", "long", "far", "often", "soon", "quickly", "big", "large", "wide"];

pub struct Question {
    pub text: String,
    pub(super) form: QuestionForm,
    /// The kind of thing that is asked for: the "test runner" of "Which test runner do we use?".
    pub(super) focus: Vec<Word>,
    /// The question's other words, without fillers.
    pub(super) body: Vec<Word>,
    /// The question's meaningful words, except for any options that it lists.
    pub(super) topic: Vec<Word>,
    pub(super) words: Vec<Word>,
    pub(super) options: Options,
}

#[derive(Debug, Clone, PartialEq, Eq)]
pub enum QuestionForm {
    /// Opens with a verb: "Can I …?", "Should it be A or B?".
    Polar(Mood),
    /// Opens with these words: "which", "where", "how long".
    Open(String),
    /// Any other form. Such a question matches only a question with the same text.
    Other,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Mood {
    May,
    Should,
    Must,
    /// Opens with "is" or "are", so it may ask for a fact rather than a decision.
    Is,
}

impl Question {
    pub fn new(text: &str, options: &[String]) -> Self {
        let words = words(text);
        let options = Options::new(options);
        let mut rest = with_front_last(trimmed(words.clone(), &["?", "."]));
        if rest.first().is_some_and(|first| first.class == Class::Preposition) {
            rest.rotate_left(1);
        }
        let form = take_form(&mut rest);
        let focus = take_focus(&form, &mut rest);
        let is_redundant = !focus.is_empty() || form == QuestionForm::Open("how long".to_owned());
        let body = trimmed(telling(&rest), if is_redundant { STRANDED } else { &[] });
        let mut topic = options.without_alternatives(&[&focus[..], &rest].concat());
        topic.retain(Word::is_meaningful);
        Self { text: text.to_owned(), form, focus, body, topic, words, options }
    }

    /// Succeeds if both are the same question. The error says how they differ.
    pub fn is_same_as(&self, old: &Self) -> Result<(), String> {
        let has_subject = self.topic.iter().any(|word| word.class == Class::Content);
        let stranger = |one: &Self, other: &Self| {
            let mut own = one.focus.iter().chain(&one.body).filter(|word| word.is_meaningful());
            own.find(|word| !other.mentions(word)).map(|word| word.text.clone())
        };
        // "Which one should I use?" has no subject, so only its options identify it.
        Err(if !has_subject && self.options.differ_from(&old.options) {
            "it offers other options".to_owned()
        } else if let Some(literal) = literal_between(&self.text, &old.text) {
            format!("only one of the two has {literal}")
        } else if text::fold(&self.text) == text::fold(&old.text) {
            return Ok(());
        } else if let Some(word) = stranger(self, old) {
            format!("it does not account for \"{word}\"")
        } else if let Some(word) = stranger(old, self) {
            format!("it is limited to \"{word}\"")
        } else if self.form != old.form
            || self.form == QuestionForm::Other
            || !has_subject
            || self.is_yes_or_no() && speaks_of_use(&self.words) != speaks_of_use(&old.words)
        {
            "it may ask another kind of question".to_owned()
        } else if !are_alike(&self.focus, &old.focus) || !self.has_body_of(old) {
            "it puts the words together in another way".to_owned()
        } else {
            return Ok(());
        })
    }

    pub fn forms(&self) -> BTreeSet<String> {
        self.focus.iter().chain(&self.body).flat_map(Word::forms).collect()
    }

    /// For each word that any wording of this question must contain, the forms that the word may take.
    pub fn required_forms(&self) -> Vec<Vec<String>> {
        let body = self.options.without_alternatives(&self.body);
        self.focus
            .iter()
            .chain(&body)
            .filter(|word| word.is_meaningful())
            .map(Word::forms)
            .collect()
    }

    /// Whether the bodies match. "A or B" matches "B or A" if A and B are the options.
    fn has_body_of(&self, old: &Self) -> bool {
        let [ours, theirs] = [self, old].map(|one| one.options.without_alternatives(&one.body));
        let both_offer = ours.len() < self.body.len() && theirs.len() < old.body.len();
        are_alike(&self.body, &old.body) || both_offer && are_alike(&ours, &theirs)
    }

    /// The words that a source must account for, as written.
    pub fn topic_words(&self) -> Vec<&str> {
        self.topic.iter().map(|word| &*word.text).collect()
    }

    /// How much of the topic is in `text`, from 0 to 1.
    pub fn share_in(&self, text: &str) -> f64 {
        let words = words(text);
        let stored = self.topic.iter().filter(|word| word.is_among(&words)).count();
        stored as f64 / self.topic.len().max(1) as f64
    }

    pub fn shares_subject_with(&self, text: &str) -> bool {
        self.share_in(text) > 0.33
    }

    /// Whether `text` holds half of the topic, or names one of the options.
    pub fn is_touched_by(&self, text: &str) -> bool {
        self.share_in(text) >= 0.5 || self.options.named_in(&words(text)).next().is_some()
    }

    /// Whether this option opens with "yes" or "no".
    pub fn is_polar(&self, option: usize) -> bool {
        self.options.0[option].polarity.is_some()
    }

    pub fn is_yes(&self, option: usize) -> bool {
        self.options.0[option].polarity == Some(true)
    }

    /// The words of an option that are neither in the question's topic nor common to all options.
    pub(super) fn own_words_of(&self, option: usize) -> Vec<&Word> {
        let all = &self.options.0;
        let is_common =
            |word: &Word| all.len() > 1 && all.iter().all(|one| word.is_among(&one.words));
        all[option].meaningful().filter(|w| !w.is_among(&self.topic) && !is_common(w)).collect()
    }

    pub(super) fn mentions(&self, word: &Word) -> bool {
        word.is_among(&self.words)
    }

    pub(super) fn opens_with(&self, any_of: &[&str]) -> bool {
        matches!(&self.form, QuestionForm::Open(opening) if any_of.contains(&&**opening))
    }

    /// Whether the question clearly asks for a general choice among its options. Any other question may be a
    /// request for approval, whatever its options are called, or be about "these files".
    pub fn is_general_choice(&self) -> bool {
        let has = |any_of: &[&str]| self.words.iter().any(|word| word.is(any_of));
        let backs_out = |word: &Word| {
            word.class == Class::Negator
                || word.has_stem_of_any_case(&["cancel", "abort", "reject", "deny", "skip", "stop"])
        };
        // "How should I proceed?" is about this task, and "Which parser should I use?" is not.
        let is_about_a_task = has(&["i", "you", "your", "my", "me"])
            && !self.words.iter().any(|word| word.reads(&["use", "prefer"]));
        let asks_for_a_step =
            self.words.iter().any(|word| word.reads(&["proceed", "continue", "next"]));
        // "What do we do about it?" asks for an action. So does a question whose options are commands.
        let asks_what_to_do = self
            .words
            .windows(2)
            .any(|pair| pair[0].is(&["we", "i", "to"]) && pair[1].reads(&["do", "handle"]));
        let is_order =
            |words: &[Word]| words.first().is_some_and(|first| ACTIONS.contains(&&*first.text));
        matches!(self.form, QuestionForm::Open(_))
            && !asks_what_to_do
            && !self
                .options
                .0
                .iter()
                .any(|option| option.words.len() > 1 && is_order(&option.words))
            && !is_about_a_task
            && !asks_for_a_step
            && self
                .options
                .0
                .iter()
                .all(|option| option.polarity.is_none() && !option.words.iter().any(backs_out))
            && !has(&["this", "these", "those"])
    }

    /// Whether the question is answered by yes or no.
    pub(super) fn is_yes_or_no(&self) -> bool {
        self.options.are_yes_and_no()
            || self.options.is_empty()
                && matches!(self.form, QuestionForm::Polar(_))
                && !self.body.iter().any(|word| word.is(&["or", "versus"]))
    }
}

/// Removes the opening words that set the question's form from `words`, and returns the form.
fn take_form(words: &mut Vec<Word>) -> QuestionForm {
    let text = |at: usize| words.get(at).map_or("", |word| &*word.text);
    let (form, length) = match (text(0), text(1)) {
        ("which" | "what", _) => (QuestionForm::Open("which".to_owned()), 1),
        ("how", degree) if DEGREES.contains(&degree) => {
            (QuestionForm::Open(format!("how {degree}")), 2)
        }
        (opening @ ("how" | "where" | "when" | "who" | "why"), _) => {
            (QuestionForm::Open(opening.to_owned()), 1)
        }
        ("can" | "may", _) => (QuestionForm::Polar(Mood::May), 1),
        ("must" | "should" | "shall" | "do" | "does" | "is" | "are" | "will", _) => {
            let is_demand = words.iter().any(|word| word.is(&["must"]));
            let usual = if ["is", "are"].contains(&text(0)) { Mood::Is } else { Mood::Should };
            (QuestionForm::Polar(if is_demand { Mood::Must } else { usual }), 0)
        }
        _ => (QuestionForm::Other, 0),
    };
    words.drain(..length);
    form
}

/// The noun phrase of "Which X should …", "How many X do …" or "What is the X for …".
fn take_focus(form: &QuestionForm, words: &mut Vec<Word>) -> Vec<Word> {
    if !matches!(form, QuestionForm::Open(opening) if ["which", "how many"].contains(&&**opening)) {
        return Vec::new();
    }
    let start = match &words[..] {
        [verb, article, ..] if verb.is(&["is", "are"]) && article.is(&["the", "our"]) => 2,
        _ => 0,
    };
    let end = start + words[start..].iter().take_while(|word| word.is_meaningful()).count();
    // If the phrase does not end here, it includes a verb, as in "What marks a folder".
    let ends_phrase = |next: &Word| next.class == Class::Auxiliary || next.is(&["for", ":", ","]);
    match words.get(end).is_none_or(|next| start > 0 || ends_phrase(next)) {
        true => words.drain(..end).skip(start).collect(),
        false => Vec::new(),
    }
}
