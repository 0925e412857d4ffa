//! Whether a claim is about what the question is about.
//!
//! Each meaningful word of the question must be in the claim or in what it stands under. A few kinds
//! of word are excused, each only where the source has nothing else in its place: that is what
//! tells a word of chatter from a neighbouring subject.

use super::limits::modifier_of;
use super::{Objection, Reading};
use crate::english::claim::Stance;
use crate::english::lexicon::{self, Class};
use crate::english::question::{Form, Part};
use crate::english::words::Word;

/// What the claim is about to be taken as.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Purpose {
    Option(usize),
    YesOrNo,
    OwnWords,
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Account {
    Stated,
    Framed,
    /// It names the kind of answer, or is too general to make another decision.
    Excused,
    /// The same record or paragraph speaks of it.
    Nearby,
    Missing,
}

impl Reading<'_> {
    pub(super) fn account_for_topic(&self, purpose: Purpose) -> Result<(), Objection> {
        let topic = &self.question.topic;
        let mut accounts: Vec<Account> =
            (0..topic.len()).map(|index| self.account(index, purpose)).collect();
        let count = |accounts: &[Account], kinds: &[Account]| {
            accounts.iter().filter(|a| kinds.contains(a)).count()
        };
        let is_mostly_nearby = count(&accounts, &[Account::Nearby]) * 2
            > count(&accounts, &[Account::Stated, Account::Framed]) + 1;
        let (asked, subject) = self.subject_asked();
        if is_mostly_nearby && (asked < subject || self.frame.title.is_empty()) {
            accounts
                .iter_mut()
                .filter(|a| **a == Account::Nearby)
                .for_each(|a| *a = Account::Missing);
        }
        let missing =
            topic.iter().zip(&accounts).filter(|(_, account)| **account == Account::Missing);
        let missing: Vec<&str> = missing.map(|(word, _)| &*word.text).collect();
        if !missing.is_empty() {
            let reason = format!("it does not account for \"{}\"", missing.join("\", \""));
            return Err(Objection { unexplained: missing.len(), reason });
        }
        // In a list item such as "`misc` (for chores)", the remark is all that it says.
        let remark = || {
            self.claim
                .with(&[Stance::Aside])
                .skip_while(|word| !word.is(&["("]))
                .take_while(|word| !word.is(&[")"]))
        };
        let is_gloss = matches!(purpose, Purpose::Option(_))
            && self.is_tight()
            && remark().any(|word| word.is(&["for"]))
            && !remark().any(|word| self.is_unasked(word) || word.class == Class::Negator);
        let is_anchored = topic.iter().zip(&accounts).any(|(word, account)| {
            *account == Account::Stated
                || (is_gloss && word.is_among(remark()))
                || (self.is_outcome() && word.is_among(&self.frame.headings))
        });
        if !is_anchored && !self.is_plain_choice(purpose, count(&accounts, &[Account::Nearby])) {
            return Err(Objection {
                unexplained: 1,
                reason: "it is not about the question itself".into(),
            });
        }
        Ok(())
    }

    /// "Use A, not B" settles "A or B?" with no other word in common.
    fn is_plain_choice(&self, purpose: Purpose, nearby: usize) -> bool {
        let Self { question, claim, .. } = *self;
        let names_loser =
            question.options.words().any(|word| word.is_among(claim.with(&[Stance::Denied])));
        matches!(purpose, Purpose::Option(_))
            && names_loser
            && nearby == 0
            && (question.topic.is_empty() || self.is_tight())
    }

    fn account(&self, index: usize, purpose: Purpose) -> Account {
        let Self { question, claim, frame, .. } = *self;
        let (word, backs_option) = (&question.topic[index], matches!(purpose, Purpose::Option(_)));
        let refers_back = claim
            .words
            .first()
            .is_some_and(|(first, _)| first.is(&["it", "they", "this", "these"]));
        let is_agent =
            backs_option && question.parts[index] == Part::Focus && self.does_what_is_named(word);
        if word.is_among(claim.stated())
            || is_agent
            || (refers_back && word.is_among(&frame.preceding))
        {
            Account::Stated
        } else if word.is_among(&frame.headings)
            || (backs_option && word.is_among(claim.with(&[Stance::Aside])))
        {
            Account::Framed
        } else if self.has_another_in_place_of(word) {
            Account::Missing
        } else if self.is_excused(index, purpose)
            || (purpose != Purpose::OwnWords && self.is_under_quantifier(word))
        {
            Account::Excused
        } else if self.is_nearby(word, purpose) {
            Account::Nearby
        } else {
            Account::Missing
        }
    }

    fn is_excused(&self, index: usize, purpose: Purpose) -> bool {
        let (word, part) = (&self.question.topic[index], self.question.parts[index]);
        let Purpose::Option(option) = purpose else {
            let says_nothing_else =
                || self.news(Stance::Affirmed).len() + self.news(Stance::Denied).len() == 0;
            return match purpose {
                Purpose::YesOrNo if word.has_stem_of(lexicon::GENERAL_NOUNS) => {
                    !self.has_unasked_subject()
                }
                Purpose::YesOrNo => word.is_general() && says_nothing_else(),
                _ => self.is_excused_without_option(word, part),
            };
        };
        // A name is an instance of what was asked for. A number could be an amount of anything.
        let is_safe_amount =
            || !self.is_amount(option) || self.is_tight() || self.is_beside_topic(option);
        match part {
            _ if word.class == Class::Category || word.has_stem_of(&["write", "add", "set"]) => {
                true
            }
            _ if word.is_temporal() => !self.has_opposite_of(word),
            Part::Focus if word.has_stem_of(lexicon::DIMENSIONS) => true,
            Part::Focus if self.is_tight() => true,
            _ if word.has_stem_of(lexicon::IMPLIED_VERBS) && self.is_tight() => true,
            _ if word.has_stem_of(lexicon::GENERAL_VERBS) => is_safe_amount(),
            _ if word.is_general() => is_safe_amount() && !self.has_unasked_subject(),
            _ => false,
        }
    }

    fn is_excused_without_option(&self, word: &Word, part: Part) -> bool {
        let is_tool = (part == Part::Focus && word.has_stem_of(lexicon::TOOLS))
            || (self.asks_for_tool() && word.has_stem_of(lexicon::IMPLIED_VERBS));
        let is_whole_project = word.has_stem_of(&["project", "codebase", "repository", "team"]);
        let is_how_to_write = self.question.form == Form::Thing
            && word.has_stem_of(&["write"])
            && self.is_tight_but_for_its_object();
        let is_format = word.has_stem_of(&["format"])
            && matches!(self.news(Stance::Affirmed)[..], [value] if lexicon::FORMATS.contains(&&*value.text));
        is_how_to_write || is_whole_project || is_format || (is_tool && self.named_tool().is_some())
    }

    fn is_nearby(&self, word: &Word, purpose: Purpose) -> bool {
        let Purpose::Option(option) = purpose else { return false };
        let (asked, subject) = self.subject_asked();
        // A record's context names the neighbours of its subject too.
        let asks_its_subject = if word.is_name { asked == subject } else { asked * 2 >= subject };
        asks_its_subject
            && self.question.options.is_wholly_in(option, self.claim, &self.question.topic)
            && !self.is_amount(option)
            && !self.has_unasked_subject()
            && self.frame.nearby.split(' ').any(|stem| stem == word.stem)
    }

    /// How many words of the record's title the question has, and how many there are, options aside.
    fn subject_asked(&self) -> (usize, usize) {
        let is_subject = |word: &&Word| {
            word.is_specific()
                && word.quantity.is_none()
                && !word.is_among(self.question.options.words())
        };
        let subject = self.frame.title.iter().filter(is_subject);
        (subject.clone().filter(|word| self.question.mentions(word)).count(), subject.count())
    }

    /// The question has "output file" or "asset slave", and the source "input file" or "asset master".
    fn has_another_in_place_of(&self, word: &Word) -> bool {
        let asked: Vec<&Word> = self.question.words().collect();
        let sources: [Vec<&Word>; 2] =
            [self.claim.stated().collect(), self.frame.title.iter().collect()];
        let differs = |said: &[&Word], index: usize| {
            let pairs = asked
                .windows(2)
                .filter(|pair| pair.iter().all(|word| word.class == Class::Content));
            pairs.into_iter().any(|pair| {
                let has_other_modifier = || {
                    modifier_of(said, index, said.iter().any(|word| word.class == Class::Auxiliary))
                        .is_some_and(|other| self.is_unasked(other))
                };
                let has_other_head = || {
                    word.is_specific()
                        && said.get(index + 1).is_some_and(|other| self.is_unasked(other))
                };
                (pair[0].matches(word) && pair[1].matches(said[index]) && has_other_modifier())
                    || (pair[1].matches(word) && pair[0].matches(said[index]) && has_other_head())
            })
        };
        !word.is_temporal()
            && !word.has_stem_of(lexicon::GENERAL_VERBS)
            && sources.iter().any(|said| (0..said.len()).any(|index| differs(said, index)))
    }

    /// "Any station" and "all logs" hold for every kind of them.
    fn is_under_quantifier(&self, word: &Word) -> bool {
        let (asked, said): (Vec<&Word>, Vec<&Word>) =
            (self.question.words().collect(), self.claim.stated().collect());
        let is_quantified = |noun: &Word| {
            said.windows(2)
                .any(|pair| pair[0].is(&["any", "all", "every"]) && pair[1].matches(noun))
        };
        asked
            .windows(2)
            .any(|pair| pair[0].matches(word) && pair[1].is_specific() && is_quantified(pair[1]))
    }

    /// "Before the merge" against "after the merge".
    fn has_opposite_of(&self, word: &Word) -> bool {
        let object = |words: Vec<&Word>, is_marker: &dyn Fn(&Word) -> bool| {
            let rest = words.into_iter().skip_while(|other| !is_marker(other)).skip(1);
            rest.filter(|other| other.class == Class::Content)
                .map(|other| other.stem.clone())
                .next()
        };
        let ours = object(self.question.words().collect(), &|other| other.matches(word));
        ours.is_some() && ours == object(self.claim.stated().collect(), &Word::is_temporal)
    }

    /// A formatter is what formats.
    fn does_what_is_named(&self, noun: &Word) -> bool {
        let root = noun.stem.strip_suffix("er").or_else(|| noun.stem.strip_suffix("or"));
        let is_root = |word: &Word, root: &str| {
            root.strip_prefix(&word.stem)
                .is_some_and(|rest| rest.len() <= 1 && word.stem.ends_with(rest))
        };
        root.is_some_and(|root| {
            self.claim.stated().chain(&self.frame.headings).any(|word| is_root(word, root))
        })
    }

    fn is_amount(&self, option: usize) -> bool {
        self.question.options.words_of(option).all(|word| {
            word.quantity.is_some()
                || !self.question.options.tells_apart(word)
                || word.is_temporal()
        })
    }

    /// "bash 3.2" and "one worker" say what the number is.
    fn is_beside_topic(&self, option: usize) -> bool {
        let said: Vec<&Word> = self.claim.stated().collect();
        let is_number = |word: &Word| {
            word.is_bare_number() && word.is_among(self.question.options.words_of(option))
        };
        let labels =
            |number: &Word, label: &Word| is_number(number) && label.is_among(&self.question.topic);
        said.windows(2).any(|pair| labels(pair[0], pair[1]) || labels(pair[1], pair[0]))
    }

    /// Whether the claim says nothing specific that the question and its options do not.
    fn is_tight(&self) -> bool {
        let title = self.frame.title.iter().filter(|_| {
            self.is_outcome()
                && !self.question.topic.iter().any(|w| w.is_among(self.claim.stated()))
        });
        !self.claim.stated().chain(title).any(|word| self.is_unasked(word))
    }

    /// "Commit messages follow X" says how they are written.
    fn is_tight_but_for_its_object(&self) -> bool {
        let said: Vec<&Word> = self.claim.with(&[Stance::Affirmed]).collect();
        let verb = said.iter().position(|word| word.is(&["follow", "follows", "use", "uses"]));
        verb.is_some_and(|verb| !said[..verb].iter().any(|word| self.is_unasked(word)))
    }

    fn has_unasked_subject(&self) -> bool {
        let subject = self.claim.words[..self.claim.subject_length]
            .iter()
            .filter(|(_, stance)| *stance == Stance::Affirmed);
        let mut subject =
            subject.map(|(word, _)| word).filter(|word| word.class == Class::Content).peekable();
        subject.peek().is_some()
            && subject.all(|word| self.is_unasked(word) && !word.is_among(&self.frame.headings))
    }

    pub(super) fn is_unasked(&self, word: &Word) -> bool {
        word.is_specific()
            && !lexicon::MAKERS.contains(&&*word.text)
            && !self.question.mentions(word)
            && !word.is_among(self.question.options.words())
    }
}
