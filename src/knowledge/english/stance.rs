//! Finds which words a text is for, and which it is against. This is approximate, so it never proves an
//! answer.

use super::lexicon::{self, Class};
use super::words::{Word, words};

#[derive(Default)]
pub struct Clause {
    pub affirmed: Vec<Word>,
    /// The words that are forbidden, given up, or on the losing side of a comparison.
    pub denied: Vec<Word>,
    /// Whether the clause has a condition, an exception or two negations, which makes its meaning uncertain.
    pub is_tangled: bool,
}

pub fn affirmed(text: &str) -> Vec<Word> {
    clauses(text).into_iter().flat_map(|clause| clause.affirmed).collect()
}

pub fn clauses(text: &str) -> Vec<Clause> {
    let all = words(text);
    let mut clauses = Vec::new();
    for part in all.split(|word| word.is(&[".", ";", "(", ")", "but", "however", "because"])) {
        let is_conditional = part.iter().any(|word| word.is_reservation() && !word.is(&["?"]));
        let starts: Vec<usize> = (1..part.len()).filter(|&at| opens_clause(part, at)).collect();
        let ends = starts.iter().copied().chain([part.len()]);
        for (start, end) in std::iter::once(0).chain(starts.iter().copied()).zip(ends) {
            let clause = Clause::of(&part[start..end]);
            clauses.push(Clause { is_tangled: clause.is_tangled || is_conditional, ..clause });
        }
    }
    clauses
}

/// Whether a clause starts at `at`. One does in "…, not B" and "… and use B", but not in "never A, B or C".
fn opens_clause(words: &[Word], at: usize) -> bool {
    let word = &words[at];
    // In "To avoid surprises, copy it", the negation ends at the comma.
    let ends_purpose = words[0].is(&["to"]) && words[at - 1].is(&[","]);
    words[at - 1].is(&[",", "and", "so"])
        && (ends_purpose
            || matches!(word.class, Class::Negator | Class::Auxiliary)
            || word.is(&["we", "you", "it", "they", "which", "as", "since"])
            || word.reads(lexicon::COMMON_VERBS))
}

impl Clause {
    fn of(words: &[Word]) -> Self {
        let has = |any_of: &[&str]| words.iter().any(|word| word.has_stem_of(any_of));
        let is_moving = has(&["move", "migrate", "switch", "change", "upgrade", "away"]);
        let is_choosing = has(&["prefer", "choose", "chose", "chosen", "favor"]);
        let mut clause = Self::default();
        let mut is_denying = false;
        let mut denials = 0;
        for (at, word) in words.iter().enumerate() {
            let follows_verb = at > 0 && words[at - 1].class == Class::Auxiliary;
            let rejects = word.has_stem_of(lexicon::REJECTING_VERBS) && !word.is_attached;
            if word.class == Class::Negator || rejects {
                // In "X is not …" or "X is replaced", the denied words come before the verb.
                let is_relative = words[..at].iter().any(|word| word.is(&["that", "which", "who"]));
                let is_of_subject =
                    follows_verb && (!rejects || word.is_participle()) || word.is(&["never"]);
                if is_of_subject && !is_relative {
                    clause.denied.append(&mut clause.affirmed);
                }
                (is_denying, denials) =
                    (!(rejects && follows_verb && word.is_participle()), denials + 1);
            } else if word.is(&["instead-of", "without"])
                || word.is(&["over"]) && is_choosing
                || word.is(&["from"]) && is_moving
            {
                (is_denying, denials) = (true, denials + 1);
            } else if word.is(&["in-favor-of", ":"])
                && !clause.denied.is_empty()
                && words[at - 1].class != Class::Negator
                || word.is(&[","])
                    && !words[..at].iter().any(|word| word.class == Class::Negator)
                    && !words[at..].iter().any(|word| word.is(&["or"]))
                || word.is(&["to"]) && is_moving
                || word.is(&["with", "by"]) && has(&["replace"])
            {
                is_denying = false;
            } else if word.is_meaningful() || word.is(&["or", ","]) && is_denying {
                let side = if is_denying { &mut clause.denied } else { &mut clause.affirmed };
                side.push(word.clone());
            }
        }
        match denials {
            0 | 1 => clause,
            // With several negations, any word could be on either side, so none counts as denied.
            _ => Self {
                affirmed: [clause.affirmed, clause.denied].concat(),
                denied: Vec::new(),
                is_tangled: true,
            },
        }
    }
}
