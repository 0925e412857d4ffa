//! Tells whether two word sequences say the same: they may differ only in fillers, spelling and voice.

use super::lexicon::Class;
use super::words::Word;

/// The only words that a proof may ignore. Words of tense, doubt and negation, "my" and "any" are not
/// fillers.
const FILLERS: &[&str] = &[
    "a", "an", "the", "our", "we", "i", "you", "do", "does", "is", "are", "be", "should", "shall",
    "will", "must", "always", "please", ",", ":",
];
/// These verbs are fillers too when the team is their subject, as in "We use".
const CHOOSING: &[&str] = &["use", "using", "prefer", "choose", "chose", "chosen", "decided"];

/// The words without fillers, and with a passive verb moved to where the active verb would be.
pub fn telling(words: &[Word]) -> Vec<Word> {
    let mut words = words.to_vec();
    if let Some(verb) = passive_verb(&words) {
        words[..=verb].rotate_right(1);
        words.drain(..usize::from(words[0].is(&["used", "preferred"])));
    }
    words.retain(|word| !word.is(FILLERS));
    words.dedup_by(|word, before| before.is(&["as"]) && word.is(&["its", "their"]));
    let lead = words.iter().take_while(|word| word.is(CHOOSING) || word.is(&["to"])).count();
    words.split_off(lead)
}

/// `telling` drops a leading "use", so this check tells "use the test database" from "test the database".
pub fn speaks_of_use(words: &[Word]) -> bool {
    words.iter().any(|word| word.is(&["use", "uses", "used", "using", "prefer"]))
}

/// The position of a passive verb: "kept" in "are logs kept for long", but not "failed" in "are failed jobs".
fn passive_verb(words: &[Word]) -> Option<usize> {
    let be = words.iter().position(|word| word.is(&["is", "are", "be"]))?;
    let modifies = |next: &Word| next.class == Class::Content && next.quantity.is_none();
    (be..words.len())
        .find(|&at| words[at].is_participle() && !words.get(at + 1).is_some_and(modifies))
        .filter(|_| !words.iter().any(|word| word.is(&["by"])))
}

/// Whether both have the same words in the same order. A compound matches its parts: "lockfile", "lock file".
pub fn are_alike(one: &[Word], other: &[Word]) -> bool {
    let follows = |words: &[Word], among: &[Word]| {
        let next = |at: usize, word: &Word| (at..among.len()).find(|&at| word.matches(&among[at]));
        words.iter().try_fold(0, next).is_some()
    };
    follows(one, other) && follows(other, one)
}

/// Moves an opening phrase to the end: "For bounces, nothing is done" becomes "nothing is done for bounces".
pub fn with_front_last(mut words: Vec<Word>) -> Vec<Word> {
    let is_fronted = words.first().is_some_and(|word| {
        word.is(&["for", "on", "in", "of", "when", "if", "during"]) || word.is_temporal()
    });
    let mut commas = (0..words.len()).filter(|&index| words[index].is(&[","]));
    if let (true, Some(comma), None) = (is_fronted, commas.next(), commas.next()) {
        words.rotate_left(comma + 1);
    }
    words
}

/// Removes any of `marks` from the end of `words`.
pub fn trimmed(mut words: Vec<Word>, marks: &[&str]) -> Vec<Word> {
    while words.pop_if(|last| last.is(marks)).is_some() {}
    words
}
