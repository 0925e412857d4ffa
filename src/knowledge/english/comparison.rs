//! Compares a stored answer with a document's passage, or with the answer to another question.

use serde::{Deserialize, Serialize};

use super::contradiction::{agree, backed, disagree, has_rival, other_value, says};
use super::lexicon::{Class, DROPPING_VERBS};
use super::options::{Choice, opening_polarity};
use super::proof::prove;
use super::question::{Question, QuestionForm};
use super::stance::{self, Clause};
use super::subject::{names_another_subject, subject_of};
use super::surroundings::Surroundings;
use super::wording::speaks_of_use;
use super::words::{Word, is_negated, words};
use crate::base::text;

/// A passage may lack one in this many of a subject's words, and still count as being on that subject.
pub(super) const WORDS_PER_GAP: usize = 4;
const NAME_WORDS: usize = 3;

/// How a passage relates to an answer that it is not detected as agreeing with. Ordered weakest first.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub enum Challenge {
    /// The passage has the question's words, but may agree with the answer or settle something else.
    MayConcern,
    /// The passage backs another answer, but mentions only a part of the question's subject.
    MayReverse,
    /// The passage is on the same subject.
    Concerns,
    /// The passage is on the same subject, and backs another answer.
    Reverses,
}

impl Challenge {
    /// Whether the passage is certainly on the answer's subject, rather than only raising a doubt.
    pub fn is_certain(self) -> bool {
        self >= Self::Concerns
    }

    pub fn backs_another_answer(self) -> bool {
        matches!(self, Self::MayReverse | Self::Reverses)
    }
}

/// The options that can be detected in a passage: those with words of their own, and no yes, no or negation.
pub(super) fn nameable_options(question: &Question) -> impl Iterator<Item = usize> {
    (0..question.options.0.len()).filter(|&index| {
        !question.is_polar(index)
            && !question.own_words_of(index).is_empty()
            && question.options.0[index].words.iter().all(|word| word.class != Class::Negator)
    })
}

/// Whether `text` is a name such as "Amazon SES" or "tflint", unlike "No" or "30 days". Few passages contain
/// a name by chance.
pub(super) fn is_name(text: &str) -> bool {
    text.starts_with(char::is_alphabetic)
        && text.split(' ').count() <= NAME_WORDS
        && opening_polarity(&words(text)).is_none()
        && !is_negated(text)
}

/// A passage as plain text, parsed once for all the answers that it is compared with.
pub struct Excerpt {
    headings: String,
    text: String,
    /// The words of the headings and the text together.
    words: Vec<Word>,
    clauses: Vec<Clause>,
}

impl Excerpt {
    pub fn new(headings: String, text: String) -> Self {
        Self {
            words: words(&format!("{headings} . {text}")),
            clauses: stance::clauses(&text),
            headings,
            text,
        }
    }
}

pub struct Answer {
    question: Question,
    position: String,
    /// The index of the option that the position picks.
    option: Option<usize>,
    /// The words that the position adds to the question, without its reasons.
    value: Vec<Word>,
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum ComparedSide {
    Same,
    OtherOption,
    Other,
    /// The passage names another option, but under a condition or together with the chosen option.
    PerhapsOther,
}

impl Answer {
    pub fn new(question: &str, options: &[String], position: &str) -> Self {
        let question = Question::new(question, options);
        let option = question.option_backed_by(position).or_else(|| backed(&question, position));
        let mut value: Vec<Word> = match option {
            Some(index) => question.own_words_of(index).into_iter().cloned().collect(),
            None => {
                stance::clauses(position).into_iter().take(1).flat_map(|c| c.affirmed).collect()
            }
        };
        value.retain(|word| word.class == Class::Content && !word.is_among(&question.topic));
        Self { question, position: position.to_owned(), option, value }
    }

    pub fn question(&self) -> &Question {
        &self.question
    }

    pub fn position(&self) -> &str {
        &self.position
    }

    /// Which of one document's deciding passages challenge this answer, by index. `problem` is the record's
    /// context, which says what the record is about.
    pub fn challenges_in(
        &self,
        passages: &[Excerpt],
        problem: &Excerpt,
    ) -> Vec<(usize, Challenge)> {
        let mut challenges = Vec::new();
        let mut has_agreement = false;
        for (index, passage) in passages.iter().enumerate() {
            let said = &passage.words;
            if !self.is_touched_by(said) {
                let challenge = self
                    .replacement_in(passage)
                    .max(self.choice_in(passage, problem))
                    .max(self.farewell_in(passage));
                challenges.extend(challenge.map(|challenge| (index, challenge)));
                continue;
            }
            let farewell = self.farewell_in(passage);
            let challenge = match self.side_of(passage) {
                _ if farewell == Some(Challenge::Reverses) => farewell,
                Some(ComparedSide::Same) => {
                    has_agreement = true;
                    None
                }
                Some(side) if self.is_covered_by(said, side) => Some(Challenge::Reverses),
                Some(ComparedSide::OtherOption) if self.is_restated_by(passage) => {
                    Some(Challenge::Reverses)
                }
                Some(_) => self.replacement_in(passage).or(Some(Challenge::MayReverse)),
                None => self.concern_in(passage).max(farewell).max(self.other_name_in(passage)),
            };
            challenges.extend(challenge.map(|challenge| (index, challenge)));
        }
        // If one passage agrees with the answer, treat the others as detail unless they clearly reverse it.
        challenges.retain(|(_, challenge)| !has_agreement || *challenge == Challenge::Reverses);
        challenges
    }

    /// Whether two answers pick different options from one list, and their questions may share a subject.
    /// `were_offered_the_same` is whether both questions were asked with exactly that list.
    pub fn seems_opposite_of(&self, other: &Self, were_offered_the_same: bool) -> bool {
        let ours = &self.question;
        let theirs = &other.question;
        if self.option.zip(other.option).is_none_or(|(one, two)| one == two)
            || is_negated(&ours.text) != is_negated(&theirs.text)
            || names_another_subject(ours, &theirs.words)
            || names_another_subject(theirs, &ours.words)
        {
            return false;
        }
        let is_within = |one: &Question, other: &Question| {
            let subject = subject_of(one);
            let shared: Vec<_> = subject.iter().filter(|word| other.mentions(word)).collect();
            // Unrelated questions may both offer yes and no, or two amounts, so these need more shared words.
            let is_enough = if one.options.are_yes_and_no() {
                shared.len() == subject.len() && shared.len() > 1
            } else if one.options.measure().is_some() {
                2 * shared.len() > subject.len()
            } else {
                2 * shared.len() >= subject.len()
            };
            is_enough && shared.iter().any(|word| word.is_specific())
        };
        // "npm" or "pnpm" is the same choice however it is worded, unless a question narrows it, as with
        // "for".
        let is_general =
            |one: &Question| !one.words.iter().any(|word| word.is(&["for", "in", "on"]));
        let are_names = ours.options.measure().is_none()
            && ours
                .options
                .0
                .iter()
                .all(|one| is_name(&one.text) && one.words.iter().all(Word::is_meaningful));
        // Two wordings of one question may share no word, but unrelated questions may both offer yes and no,
        // or 3 and 5. So identical options count only if they are distinctive.
        let is_telling = |choice: &Choice| {
            choice.polarity.is_none() && choice.text.contains(char::is_alphabetic)
        };
        were_offered_the_same && ours.options.0.iter().all(is_telling)
            || are_names && is_general(ours) && is_general(theirs)
            || is_within(ours, theirs)
            || is_within(theirs, ours)
    }

    fn other_options(&self) -> impl Iterator<Item = usize> {
        nameable_options(&self.question).filter(|&index| match self.option {
            Some(picked) => picked != index,
            None => !self.question.options.0[index].meaningful().all(|w| w.is_among(&self.value)),
        })
    }

    /// The challenge from a passage such as "Chosen option: Kafka", whose subject is elsewhere in its record.
    fn choice_in(&self, passage: &Excerpt, problem: &Excerpt) -> Option<Challenge> {
        let question = &self.question;
        let mut sides = passage.clauses.iter().filter_map(|clause| self.side_in(clause));
        let side = sides
            .next()
            .filter(|side| matches!(side, ComparedSide::OtherOption | ComparedSide::PerhapsOther));
        if side.is_none() || question.options.measure().is_some() {
            return None;
        }
        let asks_the_same = |line: &str| {
            let mut sentences = text::sentences(line).into_iter();
            sentences.any(|range| text::fold(&line[range]) == text::fold(&question.text))
        };
        if side == Some(ComparedSide::OtherOption) && problem.text.lines().any(asks_the_same) {
            return Some(Challenge::Reverses);
        }
        let headings = words(&passage.headings);
        let is_in_title =
            |index| question.own_words_of(index).iter().all(|w| w.is_among(&headings));
        let is_related = self.other_options().any(is_in_title)
            || self.is_touched_by(&problem.words)
            || self.is_named_in(&problem.words)
            || side == Some(ComparedSide::PerhapsOther) && self.is_named_in(&passage.words);
        (is_related && !names_another_subject(question, &passage.words))
            .then_some(Challenge::MayReverse)
    }

    /// The challenge from a passage that rejects the answer by name, or whose title does.
    fn farewell_in(&self, passage: &Excerpt) -> Option<Challenge> {
        if !is_name(&self.position) {
            return None;
        }
        let given_up_in = |clause: &'_ Clause| -> Option<Vec<Word>> {
            let drops = |word: &Word| word.has_stem_of_any_case(DROPPING_VERBS);
            let side =
                if clause.affirmed.iter().any(drops) { &clause.affirmed } else { &clause.denied };
            self.is_named_in(side)
                .then(|| side.iter().filter(|word| !drops(word)).cloned().collect())
        };
        // "We stop using Jest" certainly gives up Jest. "Jest is not quick" may not.
        let gives_up_only_it = |clause: &Clause| {
            let is_other = |word: &Word| {
                word.is_specific() && !word.is_among(&self.value) && !self.knows(word)
            };
            !clause.is_tangled && given_up_in(clause).is_some_and(|all| !all.iter().any(is_other))
        };
        // Use lower case, or a title's capitalised verbs would be read as names.
        let title = passage.headings.split(" . ").next().unwrap_or_default().to_lowercase();
        let said = words(&passage.text);
        let mut subjects = words(&title);
        subjects.retain(|word| word.is_specific() && word.quantity.is_none());
        let has_own_subject = !subjects.is_empty()
            && !subjects.iter().any(|word| self.knows(word) || word.is_among(&said));
        if passage.clauses.iter().any(gives_up_only_it)
            && !has_own_subject
            && !self.is_narrowed(passage)
        {
            return Some(Challenge::Reverses);
        }
        let in_title = stance::clauses(&passage.headings.to_lowercase());
        let mut clauses = passage.clauses.iter().chain(&in_title);
        clauses.any(|clause| given_up_in(clause).is_some()).then_some(Challenge::MayReverse)
    }

    /// The challenge from a passage that names something else under a title on the question's subject:
    /// "Orders are stored in PostgreSQL", where the answer was MongoDB.
    fn other_name_in(&self, passage: &Excerpt) -> Option<Challenge> {
        let title = words(passage.headings.split(" . ").next().unwrap_or_default());
        let subject = subject_of(&self.question);
        let is_new_name = |word: &Word| word.is_name && !self.question.mentions(word);
        let is_on_subject = !subject.is_empty() && subject.iter().all(|word| word.is_among(&title));
        (is_name(&self.position)
            && is_on_subject
            && !self.is_named_in(&passage.words)
            && words(&passage.text).iter().any(is_new_name))
        .then_some(Challenge::MayConcern)
    }

    /// Whether a passage may be limited to another subject, by a phrase such as "for the docs site".
    fn is_narrowed(&self, passage: &Excerpt) -> bool {
        let narrows = |phrase: &[Word]| {
            let is_general = phrase.iter().any(|word| word.reads(&["all", "every", "now"]));
            !is_general && phrase.iter().any(|word| word.is_specific() && !self.knows(word))
        };
        let said = words(&passage.text);
        let mut phrases = said.split(|word| word.is(&["for", "in", "on"])).skip(1);
        phrases.any(|rest| {
            narrows(rest.split(|word| word.class == Class::Mark).next().unwrap_or_default())
        }) || names_another_subject(&self.question, &passage.words)
    }

    fn knows(&self, word: &Word) -> bool {
        self.question.mentions(word) || word.is_among(self.question.options.words())
    }

    /// The challenge from a passage that gives up the chosen option and takes another. "We replace pnpm with
    /// Yarn" does so with no other word of the question.
    fn replacement_in(&self, passage: &Excerpt) -> Option<Challenge> {
        let question = &self.question;
        let gives_up = |clause: &Clause| self.is_named_in(&clause.denied);
        let takes_another =
            |clause: &Clause| self.side_in(clause) == Some(ComparedSide::OtherOption);
        if question.options.measure().is_some()
            || !passage.clauses.iter().any(gives_up)
            || !passage.clauses.iter().any(takes_another)
        {
            return None;
        }
        let is_whole = !self.is_narrowed(passage)
            && words(&passage.headings).iter().any(|word| word.is_meaningful() && self.knows(word));
        Some(if is_whole { Challenge::Reverses } else { Challenge::MayReverse })
    }

    /// Whether `said` has every word that the position adds to the question.
    fn is_named_in(&self, said: &[Word]) -> bool {
        !self.value.is_empty() && self.value.iter().all(|word| word.is_among(said))
    }

    fn is_touched_by(&self, said: &[Word]) -> bool {
        let subject = subject_of(&self.question);
        let shared = subject.iter().filter(|word| word.is_among(said)).count();
        2 * shared >= subject.len() && !names_another_subject(&self.question, said)
    }

    fn is_covered_by(&self, said: &[Word], side: ComparedSide) -> bool {
        let subject = subject_of(&self.question);
        let missing: Vec<_> = subject.iter().filter(|word| !word.is_among(said)).collect();
        let has_small_gap = WORDS_PER_GAP * missing.len() <= subject.len()
            && missing.iter().all(|word| !word.is_name && word.quantity.is_none());
        let lacks_only_general_words = missing.iter().all(|word| !word.is_specific());
        let topic = &self.question.topic;
        side != ComparedSide::PerhapsOther
            && topic.iter().filter(|word| word.is_among(said)).count() >= topic.len().min(2)
            && (has_small_gap || side == ComparedSide::OtherOption && lacks_only_general_words)
    }

    /// Whether a passage that names another option covers the question. The option stands for the thing asked
    /// for, as "logfmt" does for "format", so the passage needs only the rest of the subject.
    fn is_restated_by(&self, passage: &Excerpt) -> bool {
        let question = &self.question;
        let (said, missing): (Vec<&Word>, Vec<&Word>) =
            subject_of(question).into_iter().partition(|word| word.is_among(&passage.words));
        let is_asked_for = |word: &&Word| word.is_among(question.focus.last());
        let is_proved = || {
            let mut sentences = text::sentences(&passage.text).into_iter();
            sentences.any(|at| prove(question, &passage.text[at], &Surroundings::default()).is_ok())
        };
        !said.is_empty() && missing.iter().all(is_asked_for) && !self.is_narrowed(passage)
            || is_proved()
    }

    fn side_of(&self, excerpt: &Excerpt) -> Option<ComparedSide> {
        let Excerpt { text: passage, clauses, .. } = excerpt;
        let Self { question, position, .. } = self;
        let side = |is_same| if is_same { ComparedSide::Same } else { ComparedSide::Other };
        if question.is_yes_or_no() {
            let ours = opening_polarity(&words(position)).or_else(|| says(question, position));
            if let Some((ours, theirs)) = ours.zip(says(question, passage)) {
                return Some(side(ours == theirs));
            }
        }
        // A reason often names the rejected option, so use the clause that shares most words with the
        // question.
        let on_topic = |clause: &Clause| {
            let said = || clause.affirmed.iter().chain(&clause.denied);
            question.topic.iter().filter(|word| word.is_among(said())).count()
        };
        let sides = clauses.iter().filter_map(|one| Some((on_topic(one), self.side_in(one)?)));
        if let Some((_, side)) = sides.rev().max_by_key(|(count, _)| *count) {
            return Some(side);
        } else if !self.is_covered_by(&excerpt.words, ComparedSide::Other) {
            return None;
        }
        let is_tangled = |clauses: &[Clause]| clauses.iter().any(|clause| clause.is_tangled);
        let adds_a_condition = is_tangled(clauses) && !is_tangled(&stance::clauses(position));
        if !adds_a_condition && agree(question, position, passage) {
            return Some(ComparedSide::Same);
        }
        let answers_otherwise = |sentence: &str| {
            other_value(question, position, sentence).is_some()
                || prove(question, sentence, &Surroundings::default()).is_ok()
                    && disagree(question, position, sentence)
        };
        let mut sentences = text::sentences(passage).into_iter();
        sentences.any(|range| answers_otherwise(&passage[range])).then_some(ComparedSide::Other)
    }

    fn side_in(&self, Clause { affirmed, denied, is_tangled }: &Clause) -> Option<ComparedSide> {
        let is_named =
            |index| self.question.own_words_of(index).iter().all(|w| w.is_among(affirmed));
        let has_other_amount = |word: &Word| !word.is_bare_number() && has_rival(word, affirmed);
        // "We drop A and move to B" names both options, and only its verbs tell which one it backs.
        if self.is_named_in(affirmed) && !self.other_options().any(is_named) {
            Some(ComparedSide::Same)
        } else if *is_tangled || self.is_named_in(affirmed) {
            self.other_options().any(is_named).then_some(ComparedSide::PerhapsOther)
        } else if self.other_options().any(is_named) {
            Some(ComparedSide::OtherOption)
        } else {
            (self.is_named_in(denied) || self.value.iter().any(has_other_amount))
                .then_some(ComparedSide::Other)
        }
    }

    /// The challenge from a passage that takes no detectable side. For a certain challenge, one sentence with
    /// its headings must contain the question's whole topic.
    fn concern_in(&self, passage: &Excerpt) -> Option<Challenge> {
        let topic = &self.question.topic;
        let has_topic = |said: &[Word]| topic.len() > 1 && topic.iter().all(|w| w.is_among(said));
        if !has_topic(&passage.words) {
            // Allow one missing word: a rule may use another word for "allow" in "Do we allow deploys on
            // Fridays?".
            let shared = topic.iter().filter(|word| word.is_among(&passage.words)).count();
            let is_close = self.question.is_yes_or_no() && shared > 1 && shared + 1 == topic.len();
            return is_close.then_some(Challenge::MayConcern);
        }
        let concern = |sentence: &str| {
            let said = words(&format!("{} . {sentence}", passage.headings));
            if !has_topic(&said) {
                return None;
            }
            let agrees_in_part = self.value.iter().any(|w| w.is_specific() && w.is_among(&said));
            let is_certain = !agrees_in_part && self.could_be_answered_by(sentence);
            Some(if is_certain { Challenge::Concerns } else { Challenge::MayConcern })
        };
        let sentences = text::sentences(&passage.text).into_iter();
        sentences.filter_map(|range| concern(&passage.text[range])).max()
    }

    /// Whether `sentence` gives the kind of answer that is asked for. Where logs are kept does not answer
    /// "how long", and a sentence on a database's backups does not answer "which database".
    fn could_be_answered_by(&self, sentence: &str) -> bool {
        let QuestionForm::Open(opening) = &self.question.form else { return true };
        let said = words(sentence);
        let mut news = said.iter().filter(|word| !self.question.mentions(word));
        match opening.strip_prefix("how ") {
            Some(degree) => {
                sentence.split(' ').any(|word| word == degree)
                    || news.any(|word| word.quantity.is_some())
            }
            None if opening == "which" => speaks_of_use(&said) || news.any(|word| word.is_name),
            None => true,
        }
    }
}
