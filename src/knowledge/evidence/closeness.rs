//! Whether a quote is close enough to a question to be about it. This check can make an answer advisory, but
//! never gives one. `docs/benchmarks.md` shows what these thresholds cost an honest reader.

use std::collections::BTreeSet;

use super::quote::Reading;
use crate::base::Result;
use crate::knowledge::english::{key_words, search_terms};
use crate::knowledge::inquiry::Inquiry;
use crate::knowledge::ladder::Ladder;
use crate::knowledge::search::{Matching, RELATED, Ranking};
use crate::sources::Role;

/// Sharing fewer words than this with the question counts as sharing none.
const WORDS: usize = 2;
/// Shares of the question's words, weighted by rarity. `MUCH` is enough by itself, and `SOME` is enough for a
/// passage or a record that ranks well in search.
const MUCH: f64 = 0.33;
const SOME: f64 = 0.17;
/// A "yes" names nothing and permits an action, so its quote must share more of the question.
const MOST: f64 = 0.5;
/// Shares of the best search score. In order: for a passage with `SOME` of the question, for a possible
/// paraphrase, and for a record as a whole.
const WELL_RANKED: f64 = 0.35;
const HIGHLY_RANKED: f64 = 0.6;
const NEARLY_BEST: f64 = 0.85;
/// At this cosine similarity or above, a quote is close whatever its words.
const ALIKE: f64 = 0.45;
/// An option this short, with no grammatical word, is a name. A source that backs it must mention it.
const NAME_WORDS: usize = 2;

/// A quote is close by shared words, by meaning, or by a little of either plus a good rank in search.
/// `choice` is the option that the quote is said to back.
pub fn is_close(
    ladder: &Ladder,
    reading: &Reading,
    inquiry: &Inquiry,
    choice: Option<usize>,
) -> Result<bool> {
    let source = &reading.evidence.source;
    let option = choice.map_or("", |index| &inquiry.options[index]);
    let asked = Vec::from_iter(terms(&format!("{} . {option}", inquiry.question.text)));
    let scorer = ladder.index.scorer(&asked)?;
    let shares_a_rare_word = |said: &BTreeSet<String>| {
        (0..asked.len()).any(|index| said.contains(&asked[index]) && !scorer.is_common(index))
    };
    let weight_in = |text: &str| {
        let said = terms(text);
        let shared = asked.iter().filter(|term| said.contains(*term)).count();
        match shared {
            _ if shared < WORDS.min(asked.len()) => 0.0,
            // An intent is not in the index, so nothing is known of its words' rarity.
            _ if 4 * shared >= 3 * asked.len() || source.is_intent() => 1.0,
            _ if !shares_a_rare_word(&said) => 0.0,
            _ => scorer.share_of(|index| said.contains(&asked[index])),
        }
    };
    let wordings =
        source.decision.iter().flat_map(|stored| stored.entry.decision.wordings().skip(1));
    let weight = weight_in(&wordings.chain([&*reading.context]).collect::<Vec<_>>().join(" "));
    let is_yes = choice.is_some_and(|index| inquiry.question.is_yes(index));
    let enough = if is_yes { MOST } else { MUCH };
    if inquiry.takes_any_subject || weight >= enough || decides_by_name(reading, inquiry, choice) {
        return Ok(true);
    }
    let cosine = ladder.semantics.with(ladder.repo, |vectors| {
        let similarity = |text| vectors.similarity(&inquiry.text(), text);
        Ok(similarity(&reading.context)?.max(similarity(&reading.position)?))
    })?;
    if cosine >= Some(ALIKE) || is_yes {
        return Ok(cosine >= Some(ALIKE));
    } else if source.is_intent() {
        return Ok(shares_a_rare_word(&terms(&reading.context)));
    }
    let ranking = Ranking::of(ladder, inquiry, Matching::WordsAndMeaning)?;
    let may_be_paraphrase = source.decision.is_some() || cosine >= Some(RELATED);
    let ranks = |least| ranking.score_of(&reading.evidence) >= Some(least * ranking.best_score());
    // A record states its subject in its context, and its decision may repeat little of it.
    let is_best_record = source.artifact().is_some()
        && source.is_one_decision()
        && shares_a_rare_word(&terms(&reading.position))
        && ranking.share_of(source) >= NEARLY_BEST;
    Ok(weight >= SOME && ranks(WELL_RANKED)
        || may_be_paraphrase && ranks(HIGHLY_RANKED)
        || is_best_record && weight_in(&ladder.text_of(source)?) >= SOME)
}

/// Whether a decision names the option, as in "From now on it is Memcached", which shares no other word with
/// the question. Guides do not count, since they may name an option in passing.
fn decides_by_name(reading: &Reading, inquiry: &Inquiry, choice: Option<usize>) -> bool {
    let named = choice.filter(|&index| !inquiry.question.is_polar(index));
    let option = named.map(|index| terms(&inquiry.options[index])).unwrap_or_default();
    reading.evidence.source.is_one_decision()
        && reading.evidence.passage.role == Role::Decision
        && !option.is_empty()
        && option.is_subset(&terms(&reading.position))
}

/// Whether `option` is a name that appears nowhere in `text`, even in part.
pub fn lacks_name(text: &str, option: &str) -> bool {
    let length = option.split_whitespace().count();
    if length > NAME_WORDS || terms(option).is_empty() || key_words(option).len() != length {
        return false;
    }
    let written = terms(text);
    let opens =
        |long: &str, short: &str| long == short || short.len() > 3 && long.starts_with(short);
    let is_written = |term: &String| written.iter().any(|one| opens(one, term) || opens(term, one));
    !terms(&format!("{option} {}", option.replace([' ', '-', '_'], ""))).iter().any(is_written)
}

fn terms(text: &str) -> BTreeSet<String> {
    search_terms(text).into_iter().collect()
}
