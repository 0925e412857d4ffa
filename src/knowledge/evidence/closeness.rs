//! Whether a quote is near enough to a question to be about it. That can make an answer
//! advisory, and never give one. `docs/benchmarks.md` has what these limits cost an honest reader.

use std::collections::BTreeSet;

use super::quote::Reading;
use crate::base::Result;
use crate::knowledge::english::{key_words, search_terms};
use crate::knowledge::inquiry::Inquiry;
use crate::knowledge::ladder::Ladder;
use crate::knowledge::search::{Matching, Ranking};
use crate::sources::Role;

/// A quote is close with this many of the question's words, if search ranks it well too.
const WORDS: usize = 2;
/// They must make up this much of the question, by their rarity. With more, it needs no rank.
const LEAST_WEIGHT: f64 = 0.18;
const MOST_WEIGHT: f64 = 0.4;
/// The share of the best score that counts as ranking well.
const WELL_RANKED: f64 = 0.35;
/// With fewer words, a stored decision takes this share, and so does a passage that is akin.
const NEARLY_BEST: f64 = 0.6;
/// From this cosine on, it is close whatever its words.
const ALIKE: f64 = 0.45;
/// From this cosine on, it may be a paraphrase, and its rank decides.
const AKIN: f64 = 0.25;
/// An option this short, with no word of grammar, is a name, which a source that backs it will have somewhere.
const NAME_WORDS: usize = 2;

/// `choice` is the option that the quote is said to back.
pub fn is_close(
    ladder: &Ladder,
    reading: &Reading,
    inquiry: &Inquiry,
    choice: Option<usize>,
) -> Result<bool> {
    let source = &reading.evidence.source;
    let wordings =
        source.decision.iter().flat_map(|stored| stored.entry.decision.wordings().skip(1));
    let context = wordings.chain([&*reading.context]).collect::<Vec<_>>().join(" ");
    let option = choice.map_or("", |index| &inquiry.options[index]);
    let (asked, said) = (terms(&format!("{} . {option}", inquiry.question.text)), terms(&context));
    let shared = asked.intersection(&said).count();
    let has_words = shared >= WORDS.min(asked.len());
    let is_polar = choice.is_none_or(|index| inquiry.question.is_polar(index));
    // "From now on it is Memcached" names only the option, and a guide names it in passing.
    let is_decision = source.is_one_decision() && reading.evidence.passage.role == Role::Decision;
    let names_option = is_decision
        && !is_polar
        && !terms(option).is_empty()
        && terms(option).is_subset(&terms(&reading.position));
    // An intent is not in the index, so search cannot rank it.
    if inquiry.takes_any_subject
        || names_option
        || has_words && (4 * shared >= 3 * asked.len() || source.is_intent())
    {
        return Ok(true);
    }
    // The project's name and "user" are in every passage, and show nothing.
    let asked = Vec::from_iter(asked);
    let weight = ladder.index.scorer(&asked)?.share_of(|index| said.contains(&asked[index]));
    if has_words && weight >= MOST_WEIGHT {
        return Ok(true);
    }
    let has_words = has_words && weight >= LEAST_WEIGHT;
    let cosine = ladder.semantics.with(ladder.repo, |vectors| {
        let similarity = |text| vectors.similarity(&inquiry.text(), text);
        Ok(similarity(&reading.context)?.max(similarity(&reading.position)?))
    })?;
    // A "yes" names nothing, and it lets something happen.
    let is_yes = choice.is_some_and(|index| inquiry.question.is_yes(index));
    if cosine >= Some(ALIKE) || is_yes && !has_words {
        return Ok(cosine >= Some(ALIKE));
    } else if source.is_intent() {
        return Ok(shared > 0);
    } else if !has_words && source.decision.is_none() && cosine < Some(AKIN) {
        // Documents have so many words that one shared word shows nothing.
        return Ok(false);
    }
    let ranking = Ranking::of(ladder, inquiry, Matching::WordsAndMeaning)?;
    let least = if has_words { WELL_RANKED } else { NEARLY_BEST } * ranking.best_score();
    Ok(ranking.score_of(&reading.evidence).is_some_and(|score| score >= least))
}

/// Whether `option` is a name that the quoted source has nowhere, even in part.
pub fn never_names(ladder: &Ladder, reading: &Reading, option: &str) -> Result<bool> {
    let length = option.split_whitespace().count();
    if length > NAME_WORDS || terms(option).is_empty() || key_words(option).len() != length {
        return Ok(false);
    }
    let written = terms(&ladder.text_of(&reading.evidence.source)?);
    let opens =
        |long: &str, short: &str| long == short || short.len() > 3 && long.starts_with(short);
    let is_written = |term: &String| written.iter().any(|one| opens(one, term) || opens(term, one));
    Ok(!terms(&format!("{option} {}", option.replace([' ', '-', '_'], ""))).iter().any(is_written))
}

fn terms(text: &str) -> BTreeSet<String> {
    search_terms(text).into_iter().collect()
}
