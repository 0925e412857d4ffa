//! The search queries that find the passages that may challenge a stored answer.

use serde::{Deserialize, Serialize};

use super::comparison::{WORDS_PER_GAP, is_name, nameable_options};
use super::question::Question;
use super::subject::subject_of;
use super::words::{Word, search_terms};

/// A passage is worth comparing if it has every term in `all`, and at least `least` of the terms in `some`.
#[derive(Debug, Serialize, Deserialize)]
pub struct Probe {
    pub all: Vec<String>,
    pub some: Vec<String>,
    pub least: usize,
}

impl Probe {
    /// The probes that together find every passage that may challenge `position` as an answer to `question`.
    pub fn all_for(question: &Question, position: &str) -> Vec<Self> {
        let stems = |words: &[&Word]| words.iter().map(|word| word.stem.clone()).collect();
        let subject = subject_of(question);
        let topic: Vec<&Word> = question.topic.iter().collect();
        let specific = subject.iter().filter(|word| word.is_specific()).count();
        let least = (subject.len() - subject.len() / WORDS_PER_GAP).min(specific);
        let least =
            if question.is_yes_or_no() { least.min(topic.len().saturating_sub(1)) } else { least };
        let least = least.max(topic.len().min(2));
        let mut probes = vec![Self { all: Vec::new(), some: stems(&topic), least }];
        probes.extend(nameable_options(question).map(|index| Self {
            all: stems(&question.own_words_of(index)),
            some: stems(&subject),
            least: subject.len().div_ceil(2),
        }));
        probes.retain(|_| !subject.is_empty());
        if is_name(position) {
            probes.push(Self { all: search_terms(position), some: Vec::new(), least: 0 });
            probes.extend((!subject.is_empty()).then(|| Self {
                all: stems(&subject),
                some: Vec::new(),
                least: 0,
            }));
        }
        if question.options.measure().is_none() {
            let first_word = |index| question.own_words_of(index)[0].stem.clone();
            let some: Vec<String> = nameable_options(question).map(first_word).collect();
            probes.extend((some.len() > 1).then_some(Self { all: Vec::new(), some, least: 2 }));
            probes.extend(
                nameable_options(question)
                    .filter(|&index| is_name(&question.options.0[index].text))
                    .map(|index| Self {
                        all: stems(&question.own_words_of(index)),
                        some: Vec::new(),
                        least: 0,
                    }),
            );
        }
        probes
    }
}
