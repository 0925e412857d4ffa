//! Splits a sentence into the claims that it makes, and marks what each is for and against.

use super::lexicon::{self, Class};
use super::words::{Word, words};

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Stance {
    Affirmed,
    /// Forbidden, given up, or the loser of a comparison.
    Denied,
    /// Part of an "if" or "when" that the claim depends on.
    Condition,
    /// Part of an "unless" or "except".
    Exception,
    /// A reason, an example or a remark in brackets.
    Aside,
}

/// One thing that a sentence says, with the subject and conditions that it shares with the rest.
#[derive(Debug, Clone, Default)]
pub struct Claim {
    pub words: Vec<(Word, Stance)>,
    /// How many of the words come before the verb.
    pub subject_length: usize,
    /// Whether the verb itself is negated, as against naming a loser beside a winner.
    pub is_prohibition: bool,
}

type Marked = (Word, Stance);

pub fn claims(sentence: &str) -> Vec<Claim> {
    let mut marked: Vec<Marked> =
        words(sentence).into_iter().map(|word| (word, Stance::Affirmed)).collect();
    mark_brackets(&mut marked);
    let ends_clause = |(word, stance): &Marked| {
        *stance == Stance::Affirmed && word.is(&[";", ".", "but", "whereas", "however"])
    };
    let mut claims: Vec<Claim> = Vec::new();
    for clause in marked.split_mut(ends_clause) {
        mark_subordinates(clause);
        let is_limit =
            |(_, stance): &&Marked| matches!(stance, Stance::Condition | Stance::Exception);
        let leading: Vec<Marked> = clause.iter().take_while(|m| is_limit(m)).cloned().collect();
        for part in coordinated_parts(&clause[leading.len()..]) {
            let mut claim = Claim::of(part, claims.last());
            claim.words.extend(leading.iter().cloned());
            claims.push(claim);
        }
    }
    claims
}

impl Claim {
    /// A short text read as a single claim, as an option or a question is.
    pub fn whole(words: Vec<Word>) -> Self {
        let mut marked: Vec<Marked> = words.into_iter().map(|w| (w, Stance::Affirmed)).collect();
        mark_brackets(&mut marked);
        Self::of(&marked, None)
    }

    fn of(part: &[Marked], previous: Option<&Claim>) -> Self {
        let mut words = part.to_vec();
        let is_verb =
            |(word, stance): &Marked| *stance == Stance::Affirmed && word.class == Class::Auxiliary;
        let opening = part.iter().find(|(word, _)| !word.is(&["and", ",", "then", "also"]));
        let lacks_subject = opening.is_some_and(|(word, _)| {
            word.class == Class::Auxiliary
                || word.is(&["it", "they"])
                || (word.text.ends_with("ed") && !word.is_name)
        });
        if let Some(previous) = previous.filter(|_| lacks_subject) {
            let subject = previous.words[..previous.subject_length].iter();
            let subject = subject.filter(|(word, _)| word.class != Class::Negator);
            let restore = |(word, stance): &Marked| {
                (word.clone(), if *stance == Stance::Denied { Stance::Affirmed } else { *stance })
            };
            words.splice(0..0, subject.map(restore));
        }
        let inherited = words.len() - part.len();
        let subject_length = words.iter().position(is_verb).unwrap_or(inherited);
        let is_prohibition = mark_denials(&mut words, subject_length);
        Self { words, subject_length, is_prohibition }
    }

    pub fn with(&self, stances: &[Stance]) -> impl Iterator<Item = &Word> + Clone {
        let stances = stances.to_vec();
        self.words.iter().filter(move |(_, s)| stances.contains(s)).map(|(word, _)| word)
    }

    /// Every word but the asides.
    pub fn stated(&self) -> impl Iterator<Item = &Word> + Clone {
        self.with(&[Stance::Affirmed, Stance::Denied, Stance::Condition])
    }

    /// The word that keeps it from being a commitment.
    pub fn hedge(&self) -> Option<&str> {
        let words: Vec<&Word> = self.with(&[Stance::Affirmed, Stance::Denied]).collect();
        let is_decided = words.iter().any(|w| w.is(&["decided", "chosen", "chose", "adopted"]));
        words.iter().enumerate().find_map(|(index, word)| {
            let after = |any_of: &[&str]| index > 0 && any_of.contains(&&*words[index - 1].text);
            let before =
                |any_of: &[&str]| words.get(index + 1).is_some_and(|w| any_of.contains(&&*w.text));
            let is_hedge = match &*word.text {
                _ if word.is_name => false,
                "?" => true,
                "was" | "were" | "had" => !is_decided,
                "may" | "can" => after(&["we"]),
                "considered" | "discussed" => !after(&["is", "are", "be"]),
                "used" => before(&["to"]) && after(&["we", "it", "they"]),
                "plan" | "intend" | "aim" | "try" | "like" => before(&["to"]),
                "future" => after(&["the", "in"]),
                "some" | "certain" | "specific" | "rare" => after(&["in"]),
                "decided" | "chosen" => after(&["not", "be"]),
                text => lexicon::HEDGES.contains(&text),
            };
            is_hedge.then_some(&*word.text)
        })
    }
}

fn mark_brackets(marked: &mut [Marked]) {
    let mut depth = 0_usize;
    for (word, stance) in marked {
        depth += usize::from(word.is(&["("]));
        if depth > 0 {
            *stance = Stance::Aside;
        }
        depth = depth.saturating_sub(usize::from(word.is(&[")"])));
    }
}

/// Marks conditions, exceptions, reasons and examples.
fn mark_subordinates(clause: &mut [Marked]) {
    let mut index = 0;
    while index < clause.len() {
        let (word, stance) = &clause[index];
        let next = clause.get(index + 1).map(|(word, _)| word);
        let follows_comma = index > 0 && clause[index - 1].0.is(&[","]);
        let is_first = clause[..index].iter().all(|(_, stance)| *stance != Stance::Affirmed);
        let opened = match &*word.text {
            _ if *stance != Stance::Affirmed => None,
            // The parts of a Y-statement that are not its decision.
            "facing" | "accepting" if follows_comma => Some((Stance::Aside, true)),
            "although" | "though" => Some((Stance::Aside, true)),
            _ if word.class == Class::Content => None,
            "if" | "when" | "whenever" | "while" => Some((Stance::Condition, true)),
            "where" if is_first => Some((Stance::Condition, true)),
            // A scenario's premise, commas and all.
            "given" if is_first => {
                Some((Stance::Condition, !clause.iter().any(|(word, _)| word.is(&["then"]))))
            }
            "unless" | "except" => Some((Stance::Exception, is_first)),
            "because" | "since" => Some((Stance::Aside, is_first)),
            "as" if next.is_some_and(|w| w.is(&["it", "they", "this", "we", "there"])) => {
                Some((Stance::Aside, is_first))
            }
            "so" | "which" | "to" if follows_comma => Some((Stance::Aside, false)),
            "eg" => Some((Stance::Aside, true)),
            _ => None,
        };
        let Some((stance, ends_at_comma)) = opened else {
            index += 1;
            continue;
        };
        // The comma in "e.g., this" does not end the example.
        let ends = |(word, stance): &Marked| {
            ends_at_comma && *stance == Stance::Affirmed && word.is(&[",", ":"])
        };
        let end =
            (index + 2..clause.len()).find(|&i| ends(&clause[i])).map_or(clause.len(), |i| i + 1);
        for marked in clause[index..end].iter_mut().filter(|(_, s)| *s == Stance::Affirmed) {
            marked.1 = stance;
        }
        index = end;
    }
}

/// Splits "A for x and B for y" in two, and leaves "A for x and y" whole.
fn coordinated_parts(clause: &[Marked]) -> Vec<&[Marked]> {
    let is_joint = |(word, stance): &Marked| *stance == Stance::Affirmed && word.is(&[",", "and"]);
    let (mut parts, mut start) = (Vec::new(), 0);
    for joint in (0..clause.len()).filter(|&index| is_joint(&clause[index])) {
        let segment: Vec<&Word> = main_words(&clause[joint + 1..], is_joint);
        let before: Vec<&Word> = main_words(&clause[start..joint], |_| false);
        let has = |words: &[&Word], class| words.iter().any(|w| w.class == class && !w.is(&["of"]));
        let Some(first) = segment.first() else { continue };
        let is_verb = |word: &Word| lexicon::COMMON_VERBS.contains(&&*word.text) && !word.is_name;
        let is_contrast = first.is(&["not", "never", "no", "instead-of", "without", "or"])
            && !segment.get(1).is_some_and(|second| is_verb(second));
        // "For new code, use …" and "Logs and traces are …" have said nothing yet.
        let has_predicate = has(&before, Class::Auxiliary)
            || before.first().is_some_and(|word| word.class != Class::Preposition)
                && before.len() > 2;
        let opens_claim = has(&segment, Class::Auxiliary)
            || is_verb(first)
            || first.class == Class::Negator
            || (first.text.ends_with("ed") && has(&segment, Class::Preposition))
            || (first.class != Class::Preposition
                && segment.iter().any(|w| {
                    w.class == Class::Preposition
                        && !w.is(&["of"])
                        && w.is_among(before.iter().copied())
                }));
        if has_predicate && opens_claim && !is_contrast {
            parts.push(&clause[start..joint]);
            start = joint + 1;
        }
    }
    parts.push(&clause[start..]);
    parts.retain(|part| part.iter().any(|(word, _)| word.class != Class::Mark));
    parts
}

fn main_words(marked: &[Marked], ends: impl Fn(&Marked) -> bool) -> Vec<&Word> {
    let main = marked.iter().take_while(|m| !ends(m)).filter(|(_, s)| *s == Stance::Affirmed);
    main.map(|(word, _)| word).collect()
}

/// Returns whether the claim as a whole is negated.
fn mark_denials(words: &mut [Marked], subject_length: usize) -> bool {
    let (mut is_prohibition, mut is_denying) = (false, false);
    let (mut is_choosing, mut is_moving, mut is_replacing) = (false, false, false);
    for index in 0..words.len() {
        if words[index].1 != Stance::Affirmed {
            continue;
        }
        let earlier =
            || words[..index].iter().rev().filter(|(_, s)| *s != Stance::Aside).map(|(w, _)| w);
        let word = &words[index].0;
        let follows_auxiliary = earlier()
            .find(|word| !word.is(&["also", "now", "still", "therefore"]))
            .is_some_and(|word| word.class == Class::Auxiliary);
        let opens_claim = !earlier().take_while(|word| !word.is(&[":"])).any(Word::is_meaningful);
        let is_discarding = word.has_stem_of(lexicon::DISCARDING_VERBS)
            && !word.is_attached
            && !words.get(index + 1).is_some_and(|(next, _)| next.is_attached)
            && !earlier().next().is_some_and(|last| last.is(&["the", "a", "of"]));
        is_choosing |= word.is(&[
            "prefer",
            "preferred",
            "prefers",
            "choose",
            "chose",
            "chosen",
            "picked",
            "use",
        ]) || word.has_stem_of(&["favor"]);
        is_moving |= word.has_stem_of(&[
            "move", "migrate", "switch", "change", "upgrade", "away", "raise", "lower", "increase",
            "decrease", "reduce", "cut", "extend", "shorten",
        ]);

        let mut denies_subject = false;
        if word.class == Class::Negator {
            denies_subject = follows_auxiliary;
            is_prohibition |= follows_auxiliary || opens_claim;
            is_denying = true;
        } else if is_discarding && !is_denying {
            let is_passive =
                follows_auxiliary && (word.text.ends_with("ed") || word.text.ends_with("en"));
            is_replacing = word.has_stem_of(&["replace"]);
            for (_, stance) in words[..subject_length.min(index)].iter_mut().filter(|_| is_passive)
            {
                *stance = Stance::Denied;
            }
            is_denying = !is_passive;
            continue;
        } else if word.is(&["instead-of", "than", "without", "versus"])
            || (word.is(&["over"]) && is_choosing)
            || (word.is(&["from"]) && is_moving)
            || (word.text == "against" && earlier().take(3).any(|w| w.is(&["decided", "and"])))
        {
            is_denying = true;
        } else if word.is(&["in-favor-of"]) {
            (is_denying, is_prohibition) = (false, false);
        } else if (word.is(&["with", "by"]) && is_replacing)
            || (word.is(&["to"]) && is_moving && !is_prohibition)
            || word.is(&[":"]) && !is_prohibition
        {
            is_denying = false;
        } else if word.is(&[","]) && !is_prohibition {
            // "not A, B or C" goes on; "instead of A, use B" does not.
            is_denying &= words[index..].iter().any(|(word, _)| word.is(&["or", "nor"]));
        }
        if denies_subject {
            for (_, stance) in words[..index].iter_mut().filter(|(_, s)| *s == Stance::Affirmed) {
                *stance = Stance::Denied;
            }
        }
        if is_denying {
            words[index].1 = Stance::Denied;
        }
    }
    is_prohibition
}
