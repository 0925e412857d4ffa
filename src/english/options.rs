//! Which of the caller's options a claim backs.

use super::claim::{Claim, Stance, claims};
use super::lexicon::{self, Class};
use super::quantity::Measure;
use super::sentences::sentences;
use super::words::{Word, words};
use crate::text;

#[derive(Default)]
pub(super) struct Options {
    all: Vec<Choice>,
    /// False if they were read out of the question, so that the caller has no name for them.
    pub are_given: bool,
}

struct Choice {
    text: String,
    /// Whether it opens with "yes" or "no".
    polarity: Option<bool>,
    /// Its meaningful words, each affirmed or denied, or an aside.
    words: Vec<(Word, Stance)>,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(super) enum Backing {
    One(usize),
    /// None of them is so much as named in favour.
    Nothing,
    Unclear,
}

/// How much of what tells an option from the others a claim holds.
#[derive(Default, Clone, Copy)]
struct Support {
    held: usize,
    missing: usize,
    /// A number or part of an identifier is missing, or a word is held with the opposite stance.
    is_contradicted: bool,
}

impl Options {
    pub fn new(options: &[String]) -> Self {
        let all = options.iter().map(|text| Choice::new(text, words(text))).collect();
        Self { all, are_given: true }
    }

    /// The alternatives of "… A or B?", where the caller gave no options.
    pub fn around(words: &[Word], or: usize) -> Self {
        let left = words[..or].iter().rfind(|word| word.is_meaningful());
        let right = words[or..].iter().find(|word| word.is_meaningful());
        let choice = |word: &Word| Choice::new(&word.text, vec![word.clone()]);
        Self { all: left.into_iter().chain(right).map(choice).collect(), are_given: false }
    }

    pub fn is_empty(&self) -> bool {
        self.all.is_empty()
    }

    pub fn text(&self, index: usize) -> &str {
        &self.all[index].text
    }

    pub fn len(&self) -> usize {
        self.all.len()
    }

    pub fn words(&self) -> impl Iterator<Item = &Word> + Clone {
        self.all.iter().flat_map(|choice| &choice.words).map(|(word, _)| word)
    }

    pub fn words_of(&self, index: usize) -> impl Iterator<Item = &Word> + Clone {
        self.all[index].words.iter().map(|(word, _)| word)
    }

    pub fn are_yes_and_no(&self) -> bool {
        !self.is_empty() && self.all.iter().all(|choice| choice.polarity.is_some())
    }

    pub fn polarity(&self, index: usize) -> Option<bool> {
        self.all[index].polarity
    }

    /// The only option that says yes, or the only one that says no.
    pub fn saying(&self, polarity: bool) -> Option<usize> {
        let mut found = (0..self.len()).filter(|&index| self.polarity(index) == Some(polarity));
        found.next().filter(|_| found.next().is_none())
    }

    /// Whether `word` is in some option but not in all.
    pub fn tells_apart(&self, word: &Word) -> bool {
        let holders = (0..self.len()).filter(|&index| word.is_among(self.words_of(index))).count();
        holders > 0 && (holders < self.len() || holders == 1)
    }

    pub fn any_named_in(&self, text: &[Word]) -> bool {
        (0..self.len()).any(|index| {
            let mut words = self.words_of(index).peekable();
            words.peek().is_some() && words.all(|word| word.is_among(text))
        })
    }

    /// The measure that every option is an amount of, "never" and the like aside.
    pub fn measure(&self) -> Option<Measure> {
        let measures: Vec<Measure> =
            (0..self.len()).filter_map(|i| self.words_of(i).find_map(Word::measure)).collect();
        let first = *measures.first()?;
        (measures.len() * 2 > self.len() && measures.iter().all(|m| *m == first)).then_some(first)
    }

    pub fn are_names(&self) -> bool {
        let is_name = |choice: &Choice| choice.words.len() <= 3 && choice.polarity.is_none();
        self.all.iter().all(is_name)
            && self.all.iter().any(|choice| choice.text.starts_with(char::is_uppercase))
    }

    /// Words that are in `given`, the question's topic, say nothing about which option is meant.
    pub fn backed_by(&self, claim: &Claim, given: &[Word]) -> Backing {
        let support: Vec<Support> =
            (0..self.len()).map(|i| self.support(i, claim, given)).collect();
        let named: Vec<usize> = (0..self.len()).filter(|&i| support[i].held > 0).collect();
        let is_whole = |&i: &usize| support[i].missing == 0 && !support[i].is_contradicted;
        let whole: Vec<usize> = named.iter().copied().filter(is_whole).collect();
        // What a rival holds counts against an option unless that option holds it too.
        let explains = |winner: usize, rival: usize| {
            self.telling_words(rival, given).all(|(word, stance)| {
                !holds(claim, word, *stance) || word.is_among(self.words_of(winner))
            })
        };
        let candidates = if whole.is_empty() { &named } else { &whole };
        let mut winners = candidates.iter().copied().filter(|&winner| {
            let Support { held, missing, is_contradicted } = support[winner];
            let is_stray =
                |rival: usize| missing == 0 && support[rival].missing > support[rival].held;
            held > missing
                && !is_contradicted
                && named
                    .iter()
                    .all(|&rival| rival == winner || explains(winner, rival) || is_stray(rival))
        });
        match (winners.next(), winners.next()) {
            (Some(winner), None) => Backing::One(winner),
            _ if let Some(index) = self.spelled_out_in(claim) => Backing::One(index),
            _ if named.is_empty() => Backing::Nothing,
            _ => Backing::Unclear,
        }
    }

    /// "A is our queue" chooses A. "A is overkill" says something of it that may be anything.
    pub fn is_only_judged(&self, index: usize, claim: &Claim, given: &[Word]) -> bool {
        let (subject, predicate) = claim.words.split_at(claim.subject_length);
        let is_subject = self
            .telling_words(index, given)
            .all(|(word, _)| word.is_among(subject.iter().map(|(word, _)| word)));
        let mut rest = predicate
            .iter()
            .map(|(word, _)| word)
            .skip_while(|word| !word.is(&["is", "are", "be"]))
            .skip(1);
        let verdict = rest.find(|word| word.class != Class::Function);
        is_subject
            && verdict.is_some_and(|word| {
                word.is_specific()
                    && !word.is_among(given)
                    && !lexicon::APPROVALS.contains(&&*word.text)
            })
    }

    /// A person's answer is held to no question's words, so what leads up to the option must be known
    /// to be harmless: "we moved off A" and "nicht A" name A as plainly as "use A" does.
    fn is_endorsed(&self, index: usize, claim: &Claim, given: &[Word]) -> bool {
        let is_option =
            |word: &Word| self.telling_words(index, given).any(|(ours, _)| ours.matches(word));
        let lead = claim.with(&[Stance::Affirmed]).take_while(|word| !is_option(word));
        let is_harmless = |word: &Word| {
            !word.is_specific()
                || word.quantity.is_some()
                || word.is_among(given.iter().chain(self.words_of(index)))
                || [lexicon::COMMON_VERBS, lexicon::IMPLIED_VERBS, lexicon::APPROVALS]
                    .iter()
                    .any(|list| list.contains(&&*word.text))
        };
        lead.into_iter().all(is_harmless) && !self.is_only_judged(index, claim, given)
    }

    /// The only option that the claim gives as code, word for word. That tells `yyyy-mm-dd` from
    /// `dd-mm-yyyy`, which have the same words.
    fn spelled_out_in(&self, claim: &Claim) -> Option<usize> {
        let said: Vec<&Word> = claim.with(&[Stance::Affirmed]).collect();
        let spans: Vec<&[&Word]> =
            said.split(|word| !word.is_code).filter(|span| span.len() > 1).collect();
        let is_spelled = |&index: &usize| {
            let option: Vec<&Word> = self.words_of(index).collect();
            spans.iter().any(|span| {
                span.len() == option.len()
                    && span.iter().zip(&option).all(|(a, b)| a.stem == b.stem)
            })
        };
        let mut spelled = (0..self.len()).filter(is_spelled);
        spelled.next().filter(|_| spelled.next().is_none())
    }

    pub fn is_turned_down_by(&self, index: usize, answer: &str, given: &[Word]) -> bool {
        let all: Vec<Claim> =
            sentences(answer).into_iter().flat_map(|range| claims(&answer[range])).collect();
        let is_held = |word: &Word, stance| all.iter().any(|claim| holds(claim, word, stance));
        let mut words = self.telling_words(index, given).peekable();
        words.peek().is_some()
            && words.all(|(word, stance)| {
                *stance == Stance::Affirmed
                    && is_held(word, Stance::Denied)
                    && !is_held(word, Stance::Affirmed)
            })
    }

    pub fn is_wholly_in(&self, index: usize, claim: &Claim, given: &[Word]) -> bool {
        self.support(index, claim, given).missing == 0
    }

    /// The option that a whole answer backs: the one it repeats, or the only one its claims back.
    pub fn backed_by_text(&self, answer: &str, given: &[Word]) -> Option<usize> {
        let folded = text::fold(answer);
        let mut same = (0..self.len()).filter(|&index| text::fold(self.text(index)) == folded);
        if let (Some(index), None) = (same.next(), same.next()) {
            return Some(index);
        }
        let mut backed = None;
        for claim in sentences(answer).into_iter().flat_map(|range| claims(&answer[range])) {
            let is_limited = claim.with(&[Stance::Condition, Stance::Exception]).next().is_some();
            match self.backed_by(&claim, given) {
                Backing::Nothing => {}
                _ if claim.hedge().is_some() || is_limited => return None,
                Backing::One(index) if !self.is_endorsed(index, &claim, given) => return None,
                Backing::One(index) if backed.is_none_or(|other| other == index) => {
                    backed = Some(index)
                }
                Backing::One(_) => return None,
                Backing::Unclear if backed.is_none() => return None,
                Backing::Unclear => {}
            }
        }
        backed
    }

    fn telling_words<'a>(
        &'a self,
        index: usize,
        given: &'a [Word],
    ) -> impl Iterator<Item = &'a (Word, Stance)> {
        let words = &self.all[index].words;
        let tells = move |(word, stance): &&(Word, Stance)| {
            *stance != Stance::Aside && self.tells_apart(word) && !word.is_among(given)
        };
        // An option made only of shared words, as "cargo update" beside "cargo update --precise".
        let has_own = words.iter().any(|marked| tells(&marked));
        words.iter().filter(move |marked| tells(marked) || (!has_own && !marked.0.is_among(given)))
    }

    fn support(&self, index: usize, claim: &Claim, given: &[Word]) -> Support {
        let mut support = Support::default();
        for (word, stance) in self.telling_words(index, given) {
            let opposite =
                if *stance == Stance::Denied { Stance::Affirmed } else { Stance::Denied };
            if holds(claim, word, *stance) {
                support.held += 1;
            } else if word.class != Class::Category {
                support.missing += 1;
                let is_exact = word.quantity.is_some() || word.is_code || word.is_attached;
                support.is_contradicted |= is_exact || holds(claim, word, opposite);
            }
        }
        support
    }
}

fn holds(claim: &Claim, word: &Word, stance: Stance) -> bool {
    claim.words.iter().any(|(other, held)| *held == stance && word.matches(other))
}

impl Choice {
    fn new(text: &str, mut words: Vec<Word>) -> Self {
        let polarity = opening_polarity(&words);
        if polarity.is_some() {
            words.remove(0);
        }
        let mut words = Claim::whole(words).words;
        words.retain(|(word, _)| word.is_meaningful());
        // People leave the maker out: "S3" for "Amazon S3".
        if let [(maker, stance), _, ..] = &mut words[..]
            && lexicon::MAKERS.contains(&&*maker.text)
        {
            *stance = Stance::Aside;
        }
        Self { text: text.to_owned(), polarity, words }
    }
}

/// "No" and "no, because" say no. "No threshold" says something else.
pub(super) fn opening_polarity(words: &[Word]) -> Option<bool> {
    let opens_clause = |next: &Word| {
        matches!(next.class, Class::Mark | Class::Negator)
            || next.is(&["we", "you", "it", "they", "i", "do"])
    };
    let stands_alone = words.get(1).is_none_or(opens_clause);
    match &*words.first()?.text {
        "yes" | "yep" | "yeah" | "yup" => Some(true),
        "nope" | "nah" => Some(false),
        "allowed" | "always" | "sure" if stands_alone => Some(true),
        "no" | "never" | "banned" | "forbidden" if stands_alone => Some(false),
        _ => None,
    }
}
