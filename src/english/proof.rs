//! The conditions under which a sentence of a document settles a question.

use super::claim::{Claim, Stance, claims};
use super::lexicon::{self, Class};
use super::options::Backing;
use super::quantity::Measure;
use super::question::{Form, Mood, Question};
use super::words::{Word, words};

const CLAIMED: &str = "?";

/// What a source says in answer to a question.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Finding {
    /// The index of the caller's option that it backs.
    pub option: Option<usize>,
    /// The words that make up the answer, to compare with another source's.
    pub(super) value: Vec<String>,
}

/// The text around a sentence, which says what it is about.
#[derive(Default)]
pub struct Setting<'a> {
    /// The title and the headings above it.
    pub headings: &'a str,
    /// The earlier sentences of its paragraph.
    pub preceding: &'a str,
    /// The problem that its record set out to solve, if it is that record's outcome.
    pub problem: &'a str,
    /// Whether it opens its section, so that the heading alone can be its subject.
    pub opens_section: bool,
}

impl Finding {
    pub fn agrees_with(&self, other: &Self) -> bool {
        match (self.option, other.option) {
            (Some(one), Some(two)) => one == two,
            (None, None) => {
                let within = |a: &Self, b: &Self| a.value.iter().all(|word| b.value.contains(word));
                within(self, other) || within(other, self)
            }
            _ => false,
        }
    }

    /// Another reader's finding, of which only the option is known.
    pub fn for_option(option: Option<usize>) -> Self {
        Self { option, value: vec![CLAIMED.to_owned()] }
    }

    pub fn is_claimed(&self) -> bool {
        self.value == [CLAIMED]
    }

    pub(super) fn of_polarity(question: &Question, polarity: bool) -> Self {
        Self { option: question.options.saying(polarity), value: vec![polarity.to_string()] }
    }

    pub(super) fn of_option(question: &Question, index: usize) -> Self {
        let value = question.options.words_of(index).map(|word| word.stem.clone()).collect();
        Self { option: question.options.are_given.then_some(index), value }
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

/// The option that `quote` backs while it turns `choice` down. This only catches a reader in a
/// plain contradiction: a quote may well back an option without naming it.
pub fn option_against(question: &Question, quote: &str, choice: Option<usize>) -> Option<usize> {
    let backed = question.options.backed_by_text(quote, &question.topic)?;
    let is_named_whole = question.options.words_of(backed).all(|word| word.is_among(&words(quote)));
    choice.filter(|_| is_named_whole && !question.options.are_yes_and_no()).map(|_| backed)
}

pub fn prove(question: &Question, sentence: &str, setting: &Setting) -> Result<Finding, Objection> {
    let frame = Frame::new(setting);
    let claims = claims(sentence);
    let mut closest = Objection { unexplained: usize::MAX, reason: "it says nothing".to_owned() };
    let mut found: Option<Finding> = None;
    for (index, claim) in claims.iter().enumerate() {
        let reading = Reading { question, claim, frame: &frame, is_first: index == 0 };
        match (reading.prove(), &found) {
            (Ok(finding), Some(earlier)) if !finding.agrees_with(earlier) => {
                return Err(Objection::new("it says two things about this"));
            }
            (Ok(finding), _) => found = Some(finding),
            (Err(objection), _) if objection.unexplained < closest.unexplained => {
                closest = objection
            }
            (Err(_), _) => {}
        }
    }
    let finding = found.ok_or(closest)?;
    match claims.iter().find_map(|claim| rival(question, claim, &finding)) {
        Some(rival) => Err(Objection::new(format!("it also names \"{rival}\""))),
        None => Ok(finding),
    }
}

/// Another option that a sentence backs while speaking of most of the question. That proves
/// nothing, but it is how a later record that overrides an earlier one looks.
pub fn doubt<'q>(
    question: &'q Question,
    sentence: &str,
    setting: &Setting,
    finding: &Finding,
) -> Option<&'q str> {
    let headings = words(setting.headings);
    claims(sentence).iter().filter(|claim| claim.hedge().is_none()).find_map(|claim| {
        let required = || question.topic.iter().filter(|word| word.class == Class::Content);
        let held = required().filter(|word| word.is_among(claim.stated().chain(&headings))).count();
        rival(question, claim, finding).filter(|_| held * 3 >= required().count() * 2)
    })
}

fn rival<'q>(question: &'q Question, claim: &Claim, finding: &Finding) -> Option<&'q str> {
    let Backing::One(index) = question.options.backed_by(claim, &question.topic) else {
        return None;
    };
    // "A for x, and B for y" is no doubt about x.
    let has_own_scope = Reading::unasked_scope(question, claim, &[]).is_some();
    let differs = !Finding::of_option(question, index).agrees_with(finding);
    (differs && !has_own_scope).then(|| question.options.text(index))
}

struct Frame {
    headings: Vec<Word>,
    preceding: Vec<Word>,
    problem: Vec<Word>,
    opens_section: bool,
}

impl Frame {
    fn new(setting: &Setting) -> Self {
        Self {
            headings: words(setting.headings),
            preceding: words(setting.preceding),
            problem: words(setting.problem),
            opens_section: setting.opens_section,
        }
    }
}

struct Reading<'a> {
    question: &'a Question,
    claim: &'a Claim,
    frame: &'a Frame,
    is_first: bool,
}

impl Reading<'_> {
    fn prove(&self) -> Result<Finding, Objection> {
        let Self { question, claim, .. } = *self;
        let backing = question.options.backed_by(claim, &question.topic);
        let is_polar = matches!(question.form, Form::Polar(_))
            && (question.options.is_empty() || question.options.are_yes_and_no());
        self.account_for_topic(!is_polar && matches!(backing, Backing::One(_)))?;
        if let Some(hedge) = claim.hedge() {
            return Err(Objection::new(format!("it hedges with \"{hedge}\"")));
        }
        self.check_limits()?;
        match (question.form, backing) {
            (Form::Other, _) => Err(Objection::new("the question is not of a kind that it reads")),
            (Form::Polar(mood), _) if is_polar => self.yes_or_no(mood),
            _ if question.is_negated() => Err(Objection::new("the question is negated")),
            (_, Backing::One(index)) => self.for_option(index),
            (_, Backing::Unclear) => Err(Objection::new("it does not back exactly one option")),
            (_, Backing::Nothing) => self.in_its_own_words(),
        }
    }

    /// Every meaningful word of the question is in the claim or in what the claim stands under.
    fn account_for_topic(&self, backs_option: bool) -> Result<(), Objection> {
        let Self { question, claim, frame, .. } = *self;
        let is_outcome = self.is_first && frame.opens_section;
        let refers_back =
            claim.words.first().is_some_and(|(w, _)| w.is(&["it", "they", "this", "these"]));
        let is_stated = |word: &Word| {
            word.is_among(claim.stated()) || (refers_back && word.is_among(&frame.preceding))
        };
        let is_framed = |word: &Word| {
            word.is_among(&frame.headings)
                || (backs_option && word.is_among(claim.with(&[Stance::Aside])))
                || (backs_option && is_outcome && word.is_among(&frame.problem))
        };
        let unexplained: Vec<&str> = (question.topic.iter().enumerate())
            .filter(|(index, word)| {
                !(is_stated(word) || is_framed(word) || backs_option && self.is_dispensable(*index))
            })
            .map(|(_, word)| &*word.text)
            .collect();
        if !unexplained.is_empty() {
            let reason = format!("it does not account for \"{}\"", unexplained.join("\", \""));
            return Err(Objection { unexplained: unexplained.len(), reason });
        }
        let is_anchor =
            |word: &Word| is_stated(word) || (is_outcome && word.is_among(&frame.headings));
        let is_plain_choice = question.topic.is_empty()
            && question.options.words().any(|word| word.is_among(claim.with(&[Stance::Denied])));
        if !(question.topic.iter().any(is_anchor) || is_plain_choice && backs_option) {
            return Err(Objection {
                unexplained: 1,
                reason: "it is not about the question itself".into(),
            });
        }
        Ok(())
    }

    /// Whether a topic word only names the kind of answer, or the act of writing it down.
    fn is_dispensable(&self, index: usize) -> bool {
        let word = &self.question.topic[index];
        word.class == Class::Category
            || (self.question.topic.len() > 1
                && word.has_stem_of(&["write", "add", "set", "handle", "define"]))
    }

    /// The claim is not narrower than the question.
    fn check_limits(&self) -> Result<(), Objection> {
        let Self { question, claim, frame, .. } = *self;
        let meaningful = |stance| -> Vec<&Word> {
            claim.with(&[stance]).filter(|word| word.is_meaningful()).collect()
        };
        let condition = meaningful(Stance::Condition);
        let met = condition.iter().filter(|word| question.mentions(word)).count();
        if met * 2 < condition.len() {
            return Err(Objection::new(
                "it depends on a condition that the question does not meet",
            ));
        }
        let negates = |word: &Word| word.class == Class::Negator;
        if claim.with(&[Stance::Condition]).any(negates) != question.words().any(negates)
            && !condition.is_empty()
        {
            return Err(Objection::new("its condition and the question's are not both negated"));
        }
        if !meaningful(Stance::Exception).is_empty() {
            return Err(Objection::new("it makes an exception"));
        }
        let narrower = Self::unasked_scope(question, claim, &frame.headings)
            .or_else(|| self.unasked_modifier());
        match narrower {
            Some(word) => Err(Objection::new(format!("it is limited to \"{}\"", word.text))),
            None => Ok(()),
        }
    }

    /// The "sessions" of "Use Redis for sessions", if the question does not speak of them.
    fn unasked_scope<'c>(
        question: &Question,
        claim: &'c Claim,
        headings: &[Word],
    ) -> Option<&'c Word> {
        let words: Vec<&Word> = claim.with(&[Stance::Affirmed]).collect();
        (0..words.len()).filter(|&index| words[index].is(&["for"])).find_map(|index| {
            let phrase: Vec<&Word> = (words[index + 1..].iter().copied())
                .take_while(|w| {
                    !matches!(w.class, Class::Auxiliary | Class::Preposition) || w.is(&["of"])
                })
                .filter(|word| word.class == Class::Content)
                .collect();
            let is_known = |word: &&Word| {
                word.quantity.is_some()
                    || question.mentions(word)
                    || word.is_among(question.options.words().chain(headings))
            };
            phrase.first().copied().filter(|_| !phrase.iter().any(is_known))
        })
    }

    /// The "audit" of "audit logs", if the question asks about other logs, or logs in general.
    fn unasked_modifier(&self) -> Option<&Word> {
        let Self { question, claim, frame, .. } = *self;
        let words: Vec<&Word> = claim.stated().collect();
        let modifier = |index: usize| {
            let before = *words.get(index.checked_sub(1)?)?;
            let is_verb = !before.is_name
                && (lexicon::COMMON_VERBS.contains(&&*before.text)
                    || index.checked_sub(2).map(|i| words[i]).is_none_or(|w| {
                        matches!(w.class, Class::Auxiliary | Class::Negator)
                            || w.is(&["to", "we", "always", ":", ",", "and"])
                    }) && (index > 1 || claim.subject_length == 0)
                    || before.text.ends_with('s')
                    || before.text.ends_with("ly")
                    || before.text.ends_with("ing"));
            let is_known = question.mentions(before)
                || before.quantity.is_some()
                || before.is_among(question.options.words().chain(&frame.headings));
            (before.class == Class::Content && !is_verb && !is_known).then_some(before)
        };
        question.topic.iter().find_map(|word| {
            let modifiers: Option<Vec<&Word>> = (0..words.len())
                .filter(|&index| word.matches(words[index]))
                .map(modifier)
                .collect();
            modifiers?.first().copied()
        })
    }

    fn for_option(&self, index: usize) -> Result<Finding, Objection> {
        let Self { question, claim, .. } = *self;
        if question.topic.iter().any(|word| self.is_only_denied(word) && !question.denies(word))
            && !claim.is_prohibition
        {
            return Err(Objection::new("what the question is about is what it turns down"));
        }
        if self.offers_alternatives(index) {
            return Err(Objection::new("it leaves a choice open"));
        }
        Ok(Finding::of_option(question, index))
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

    fn yes_or_no(&self, mood: Mood) -> Result<Finding, Objection> {
        let Self { question, claim, .. } = *self;
        let says = |any_of: &[&str]| claim.stated().any(|word| any_of.contains(&&*word.text));
        let stated: Vec<&Word> =
            question.topic.iter().filter(|w| w.is_among(claim.stated())).collect();
        if question.is_negated() || stated.len() < 2 || stated.len() * 2 <= question.topic.len() {
            return Err(Objection::new("it does not say enough of the question to mean yes or no"));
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
        if super::repeat::reverses(question.words(), claim.stated()) {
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

    /// With no option to go by, the claim must be little more than the question and its answer.
    fn in_its_own_words(&self) -> Result<Finding, Objection> {
        let Self { question, claim, .. } = *self;
        let news = self.news(Stance::Affirmed);
        let of_measure = |measure: Measure| -> Vec<&Word> {
            news.iter().copied().filter(|word| word.measure() == Some(measure)).collect()
        };
        let is_stated = |word: &Word| word.is_among(claim.with(&[Stance::Affirmed]));
        let stated = question.topic.iter().filter(|word| is_stated(word)).count();
        let value = match (question.options.measure(), question.form) {
            _ if claim.is_prohibition || stated * 2 <= question.topic.len() => Vec::new(),
            (Some(measure), _) | (None, Form::Amount(measure)) => of_measure(measure),
            (None, Form::Time) => {
                [of_measure(Measure::Duration), of_measure(Measure::Frequency)].concat()
            }
            _ if !question.options.is_empty() && !question.options.are_names() => Vec::new(),
            (None, Form::Thing) => news.iter().copied().filter(|word| word.is_name).collect(),
            (None, Form::Place) => self.after(&["in", "on", "at", "to", "under"], &news),
            (None, Form::Person) => self.after(&["by", "only"], &news),
            _ => Vec::new(),
        };
        let is_amount = value.iter().any(|word| word.quantity.is_some());
        if value.is_empty() || news.len() > value.len() + 3 || (is_amount && value.len() > 1) {
            return Err(Objection::new(
                "it backs no option, and does not plainly give another answer",
            ));
        }
        Ok(Finding { option: None, value: value.iter().map(|word| word.stem.clone()).collect() })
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
