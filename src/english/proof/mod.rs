//! The conditions under which a sentence of a document settles a question.

mod limits;
mod own_words;
mod polar;
mod topic;

use super::claim::{Claim, Stance, claims};
use super::lexicon::{self, Class};
use super::options::Backing;
use super::quantity;
use super::question::{Form, Question};
use super::roles;
use super::words::{Word, words};
use topic::Purpose;

const CLAIMED: &str = "?";

/// What a source says in answer to a question.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Finding {
    /// The index of the caller's option that it backs.
    pub option: Option<usize>,
    /// The words that make up the answer, to compare with another source's.
    pub(super) value: Vec<String>,
    /// Whether a heading or the like had to supply some of the question.
    pub is_inferred: bool,
}

/// The text around a sentence, which says what it is about.
#[derive(Default)]
pub struct Setting<'a> {
    /// The title and the headings above it.
    pub headings: &'a str,
    /// The earlier sentences of its paragraph.
    pub preceding: &'a str,
    /// The title of its record, if that is a record of one decision.
    pub title: &'a str,
    /// The search terms of that record, or else of the sentence's paragraph, between spaces.
    pub nearby: &'a str,
    /// Whether it opens its section, so that the heading alone can be its subject.
    pub opens_section: bool,
}

impl Finding {
    pub(super) fn new(option: Option<usize>, value: Vec<String>) -> Self {
        Self { option, value, is_inferred: false }
    }
    pub fn agrees_with(&self, other: &Self) -> bool {
        match (self.option, other.option) {
            (Some(one), Some(two)) => one == two,
            (None, None) => {
                let within = |a: &Self, b: &Self| {
                    a.value.is_empty() == b.value.is_empty()
                        && a.value.iter().all(|word| b.value.contains(word))
                };
                within(self, other) || within(other, self)
            }
            _ => false,
        }
    }

    /// Another reader's finding, of which only the option is known.
    pub fn for_option(option: Option<usize>) -> Self {
        Self::new(option, vec![CLAIMED.to_owned()])
    }

    pub fn is_claimed(&self) -> bool {
        self.value == [CLAIMED]
    }

    pub(super) fn of_polarity(question: &Question, polarity: bool) -> Self {
        Self::new(question.options.saying(polarity), vec![polarity.to_string()])
    }

    pub(super) fn of_option(question: &Question, index: usize) -> Self {
        let value = question.options.words_of(index).map(|word| word.stem.clone()).collect();
        Self::new(question.options.are_given.then_some(index), value)
    }
}

/// Why a sentence does not settle the question, and how far it got.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Objection {
    pub unexplained: usize,
    pub reason: String,
}

impl Objection {
    pub fn new(reason: impl Into<String>) -> Self {
        Self { unexplained: 0, reason: reason.into() }
    }
}

pub fn prove(question: &Question, sentence: &str, setting: &Setting) -> Result<Finding, Objection> {
    let frame = Frame::new(setting);
    let claims = claims(sentence);
    let mut closest = Objection { unexplained: usize::MAX, reason: "it says nothing".to_owned() };
    let mut found: Option<Finding> = None;
    for (index, claim) in claims.iter().enumerate() {
        let timed = timed(question, claim);
        let reading = Reading {
            question,
            claim: timed.as_ref().unwrap_or(claim),
            frame: &frame,
            is_first: index == 0,
        };
        match (reading.prove(), &found) {
            (Ok(finding), Some(earlier)) if !finding.agrees_with(earlier) => {
                return Err(Objection::new("it says two things about this"));
            }
            (Ok(finding), _) => {
                let is_inferred = question
                    .topic
                    .iter()
                    .any(|word| word.is_specific() && !word.is_among(claim.stated()));
                found = Some(Finding { is_inferred, ..finding });
            }
            (Err(objection), _) if objection.unexplained < closest.unexplained => {
                closest = objection
            }
            (Err(_), _) => {}
        }
    }
    let finding = found.ok_or(closest)?;
    match claims
        .iter()
        .find_map(|claim| rival(question, claim, &Frame::new(&Setting::default()), &finding))
    {
        Some(rival) => Err(Objection::new(format!("it also names \"{rival}\""))),
        None => Ok(finding),
    }
}

/// Where the question asks when, a condition that holds one of the options is the answer.
fn timed(question: &Question, claim: &Claim) -> Option<Claim> {
    let backing = |claim: &Claim| question.options.backed_by(claim, &question.topic);
    let asks_when = question.form == Form::Time
        || question.words().next().is_some_and(|first| first.is(&["at"]));
    let mut timed = (asks_when && backing(claim) == Backing::Nothing).then(|| claim.clone())?;
    for (_, stance) in timed.words.iter_mut().filter(|(_, stance)| *stance == Stance::Condition) {
        *stance = Stance::Affirmed;
    }
    matches!(backing(&timed), Backing::One(_)).then_some(timed)
}

/// Another option that a sentence backs while speaking of most of the question. That proves
/// nothing, but it is how a later record that overrides an earlier one looks.
pub fn doubt<'q>(
    question: &'q Question,
    sentence: &str,
    setting: &Setting,
    finding: &Finding,
) -> Option<&'q str> {
    let frame = Frame::new(setting);
    claims(sentence).iter().filter(|claim| claim.hedge().is_none()).find_map(|claim| {
        let required = || question.topic.iter().filter(|word| word.class == Class::Content);
        let held =
            required().filter(|word| word.is_among(claim.stated().chain(&frame.headings))).count();
        rival(question, claim, &frame, finding).filter(|_| held * 3 >= required().count() * 2)
    })
}

fn rival<'q>(
    question: &'q Question,
    claim: &Claim,
    frame: &Frame,
    finding: &Finding,
) -> Option<&'q str> {
    let Backing::One(index) = question.options.backed_by(claim, &question.topic) else {
        return None;
    };
    // "A for x, and B for y" is no doubt about x.
    let has_own_scope =
        Reading { question, claim, frame, is_first: false }.unasked_limit().is_some();
    let differs = !Finding::of_option(question, index).agrees_with(finding);
    (differs && !has_own_scope).then(|| question.options.text(index))
}

struct Frame<'a> {
    headings: Vec<Word>,
    preceding: Vec<Word>,
    title: Vec<Word>,
    nearby: &'a str,
    opens_section: bool,
}

impl<'a> Frame<'a> {
    fn new(setting: &Setting<'a>) -> Self {
        Self {
            headings: words(setting.headings),
            preceding: words(setting.preceding),
            title: words(setting.title),
            nearby: setting.nearby,
            opens_section: setting.opens_section,
        }
    }
}

struct Reading<'a> {
    question: &'a Question,
    claim: &'a Claim,
    frame: &'a Frame<'a>,
    is_first: bool,
}

impl Reading<'_> {
    fn prove(&self) -> Result<Finding, Objection> {
        let Self { question, claim, .. } = *self;
        let backing = question.options.backed_by(claim, &question.topic);
        let is_polar = matches!(question.form, Form::Polar(_))
            && (question.options.is_empty() || question.options.are_yes_and_no());
        let purpose = match backing {
            _ if is_polar => Purpose::YesOrNo,
            Backing::One(index) => Purpose::Option(index),
            _ => Purpose::OwnWords,
        };
        self.account_for_topic(purpose)?;
        if let Some(hedge) = claim.hedge() {
            return Err(Objection::new(format!("it hedges with \"{hedge}\"")));
        }
        self.check_limits()?;
        match (question.form, backing) {
            (Form::Other, _) => Err(Objection::new("the question is not of a kind that it reads")),
            (Form::Polar(mood), _) if is_polar => self.yes_or_no(mood),
            _ if question.is_negated() && !self.shares_negated_condition() => {
                Err(Objection::new("the question is negated"))
            }
            (_, Backing::One(index)) => self.for_option(index),
            (_, Backing::Unclear) => Err(Objection::new("it does not back exactly one option")),
            (_, Backing::Nothing) => self.in_its_own_words(),
        }
    }

    /// Whether it opens its section, so that the headings can be its subject.
    fn is_outcome(&self) -> bool {
        self.is_first && self.frame.opens_section
    }

    fn for_option(&self, index: usize) -> Result<Finding, Objection> {
        let Self { question, claim, .. } = *self;
        let asks_about_removal =
            question.topic.iter().chain(question.options.words_of(index)).any(|word| {
                word.has_stem_of(lexicon::DISCARDING_VERBS) && word.is_among(claim.stated())
            });
        let is_turned_down = |word: &Word| {
            self.is_only_denied(word) && !question.denies(word) && !asks_about_removal
        };
        // In "A instead of B for x", the x is marked with B, and yet is what A is for.
        let contrasts_options = question.options.words().any(|word| {
            self.is_only_denied(word) && !word.is_among(question.options.words_of(index))
        });
        if question.topic.iter().any(is_turned_down) && !claim.is_prohibition && !contrasts_options
        {
            return Err(Objection::new("what the question is about is what it turns down"));
        }
        if roles::is_turned_around(question.words(), claim.stated()) {
            return Err(Objection::new("it has the same things the other way round"));
        }
        if self.measures_something_else(index) {
            return Err(Objection::new("its number measures something else"));
        }
        if question.options.is_only_judged(index, claim, &question.topic) {
            return Err(Objection::new("it says something of that option, and does not choose it"));
        }
        if self.offers_alternatives(index) {
            return Err(Objection::new("it leaves a choice open"));
        }
        Ok(Finding::of_option(question, index))
    }

    /// "10 MB" and "10 a minute" are not how many there are.
    fn measures_something_else(&self, option: usize) -> bool {
        let Self { question, claim, .. } = *self;
        let said: Vec<&Word> = claim.stated().collect();
        let is_asked =
            |word: &Word| question.mentions(word) || word.is_among(question.options.words());
        let is_number = |word: &Word| {
            question
                .options
                .words_of(option)
                .any(|ours| ours.is_bare_number() && ours.matches(word))
        };
        let Some(at) = said.iter().position(|word| is_number(word)) else { return false };
        let is_period = |word: &Word| quantity::is_period(&word.text);
        let has_other_rate = said[at..]
            .windows(2)
            .take(4)
            .any(|pair| pair[0].is(&["per"]) && is_period(pair[1]) && !is_asked(pair[1]));
        question.asks_how_many() && (!said[at].is_bare_number() || has_other_rate)
    }

    /// Both say "if … not …", and the question negates nothing else.
    fn shares_negated_condition(&self) -> bool {
        let negates = |word: &Word| word.class == Class::Negator;
        let mut main_clause = self.question.words().take_while(|word| !word.is(&["if", "when"]));
        !main_clause.any(negates) && self.claim.with(&[Stance::Condition]).any(negates)
    }

    fn is_only_denied(&self, word: &Word) -> bool {
        word.is_among(self.claim.with(&[Stance::Denied]))
            && !word.is_among(self.claim.with(&[Stance::Affirmed]).chain(&self.frame.headings))
    }

    /// "Use A or B" does not choose A.
    fn offers_alternatives(&self, option: usize) -> bool {
        let words: Vec<&Word> = self.claim.with(&[Stance::Affirmed]).collect();
        let is_option = |word: &Word| word.is_among(self.question.options.words_of(option));
        let has_or = self.question.options.text(option).contains(" or ");
        !has_or
            && words.windows(2).any(|pair| {
                (pair[0].is(&["or"]) && is_option(pair[1]))
                    || (is_option(pair[0]) && pair[1].is(&["or"]))
            })
    }

    /// The words that the claim adds to the question.
    fn news(&self, stance: Stance) -> Vec<&Word> {
        let is_new = |word: &&Word| word.class == Class::Content && !self.question.mentions(word);
        self.claim.with(&[stance]).filter(is_new).collect()
    }
}
