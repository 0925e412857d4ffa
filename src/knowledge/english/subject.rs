//! What a question is about, and whether a text is about something else of the same kind.

use super::lexicon::Class;
use super::question::Question;
use super::words::Word;

/// A question's topic without the kind of thing asked for, which an answer need not name. The subject of
/// "Which cache do we use for sessions?" is "sessions".
pub fn subject_of(question: &Question) -> Vec<&Word> {
    let content = || question.topic.iter().filter(|word| word.class == Class::Content);
    let subject: Vec<&Word> = content().filter(|word| !word.is_among(&question.focus)).collect();
    if subject.is_empty() { content().collect() } else { subject }
}

/// Whether `said` has another word in the place of one of the subject's, as "access logs" has for
/// "audit logs".
pub fn names_another_subject(question: &Question, said: &[Word]) -> bool {
    let subject = subject_of(question);
    let is_missing = |word: &Word| word.is_among(subject.iter().copied()) && !word.is_among(said);
    let is_stranger =
        |word: &Word| !question.mentions(word) && !word.is_among(question.options.words());
    let is_replaced = |ours: &Word, theirs: &Word| is_missing(ours) && is_stranger(theirs);
    let our_pairs = pairs_in(&question.words);
    let their_pairs = pairs_in(said);
    our_pairs.iter().any(|ours| {
        their_pairs.iter().filter(|theirs| theirs.link == ours.link).any(|theirs| {
            ours.right.matches(theirs.right) && is_replaced(ours.left, theirs.left)
                || ours.left.matches(theirs.left)
                    && ours.right.is_specific()
                    && is_replaced(ours.right, theirs.right)
        })
    })
}

/// Two words of one phrase: "audit logs", or "backups of the database".
struct Pair<'w> {
    left: &'w Word,
    link: Option<&'w str>,
    right: &'w Word,
}

/// The word pairs in a text. Verbs are left out, since many different verbs can say the same of one subject.
fn pairs_in(words: &[Word]) -> Vec<Pair<'_>> {
    let words: Vec<&Word> = words.iter().filter(|word| !word.is(&["a", "an", "the"])).collect();
    let pair_at = |at: usize| {
        let (left, link, right) = match words[at..] {
            [left, link, right, ..] if link.class == Class::Preposition => {
                (left, Some(&*link.text), right)
            }
            [left, right, ..] => (left, None, right),
            _ => return None,
        };
        let has_verb = at > 0 && words[at - 1].is(&["we", "i", "you", "be"])
            || right.is_participle()
            || link.is_some() && left.is_participle();
        (!has_verb && left.class == Class::Content && right.class == Class::Content)
            .then_some(Pair { left, link, right })
    };
    (0..words.len()).filter_map(pair_at).collect()
}
