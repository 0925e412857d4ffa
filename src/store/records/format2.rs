//! How formats 1 and 2 read what a person typed. Frozen: a change here changes what old commits mean.
//!
//! These formats stored a typed reply verbatim, and guessed its meaning from its words at every read. Only
//! commits in formats 1 and 2 are read this way.

use time::Date;

use super::expiry::{MONTHS, days, is_past, words_of};
use crate::base::text;

const NO_DECISION: &str = "\
    dunno|do not know|no idea|no clue|not sure|unsure|find out|get back to you|let me check|\
    let me think|let me ask|will check|will ask|need to check|need to ask|need to think|\
    check with|discuss it|lets discuss|whatever you|up to you|your call|you decide|you pick|\
    you choose|do not care|do not mind|no preference|no opinion|no strong|not my call|\
    not decided|not decide|undecided|tbd|idk|ask me later|come back to|hard to say|good question|\
    either is fine|either works|either one|whichever|can not say|do not remember|forget|\
    never mind|nevermind|at some point|someday|discussing|will decide|to be decided|\
    still deciding|leaning|not final|tentatively|not settled|still open|on the fence";

const ONE_OFF: &str = "\
    not a rule|not a policy|not our policy|this once|just once|this time|this one|for this|\
    in this case|for now|right now|for the moment|for the time being|temporarily|one off|\
    throwaway|today|tonight|tomorrow|todays|this week|this sprint|this release|next week|\
    this morning|this afternoon|just here|only here|just this|only this|this pr|this ticket|\
    this change|this branch|demo|spike|hotfix|until we|till we|revisit|go ahead|as an exception|\
    make an exception|fix it later|follow up|do not record|do not save|off the record|\
    until monday|until tuesday|until wednesday|until thursday|until friday|until next|until then|\
    yesterday|yesterdays";

const PERSONAL: &str = "\
    i like|i prefer|i hate|i love|i usually|i always|i never|i tend|i normally|i do not like|\
    i do not want|i do not need|i find|personally|my preference|my habit|a habit|my machine|\
    my laptop|my editor|for me|stop asking|do not ask|never ask|no need to ask|without asking|\
    ask me|ping me|tell me|show me|message me|dm me|bug me|bother me|let me know|notify me|\
    send me|give me|with me|to me|permission|annoying|would be nice|would be great|\
    would be handy|i would like|i would love";

const DOUBTS: &str = "maybe|perhaps|probably|i guess|i suppose|waiting for|waiting on";
const CONDITIONS: &str = "if|when|whenever|before|unless|always|never|every|must|comes";
/// Together with a condition, these words start a rule rather than a hedge: "Ask before you delete".
const ORDERS: &[&str] =
    &["ask", "check with", "depends", "it depends", "whichever", "later", "find out"];
/// In a reply with more words than this, only the first sentence is checked for a hedge.
const HEDGE_WORDS: usize = 30;
const ONCE: &str = "\
    this once|just once|this time|one off|not a rule|as an exception|do not record|do not save|off the record";
const ENDINGS: [&str; 6] = ["until", "till", "til", "through", "thru", "expire"];

/// The answer that a deliberate reply gives, or why it gives none.
pub fn answer_in(reply: &str, options: &[String]) -> Result<String, String> {
    let is_question =
        reply.trim_end().ends_with('?') && !options.iter().any(|option| option == reply);
    let answer = if is_question { reply.to_owned() } else { picked(reply, options)? };
    let is_option = options.iter().any(|option| text::fold(option) == text::fold(&answer));
    match hedge(&answer).filter(|_| is_question || !is_option) {
        Some(cue) => Err(format!("it decides nothing (\"{cue}\")")),
        None => Ok(answer),
    }
}

/// Whether a position counts as advisory because it states a personal preference or is temporary.
pub fn is_weak(position: &str) -> bool {
    one_off_cue(position).is_some() || Phrases::of(position).find(PERSONAL).is_some()
}

pub fn is_for_once(reply: &str) -> bool {
    one_off_cue(reply).and(Phrases::of(reply).find(ONCE)).is_some()
}

/// Whether `position` responds to the question: it names an option, says yes or no, or shares a word with it.
pub fn takes_up(question: &str, options: &[String], position: &str) -> bool {
    let said = Phrases::of(position);
    let has = |words: &str| said.0.contains(&Phrases::of(words).0);
    let is_note = said.find("note|todo|fixme|cc|ping|blocked|needs|see|pending").is_some();
    !is_note
        && (options.is_empty()
            || options.iter().any(|option| has(option))
            || said.0.starts_with(" yes ")
            || said.0.starts_with(" no ")
            || question.split_whitespace().any(|word| word.len() > 3 && has(word)))
}

/// The end date stated in the text of a version that has no `Until` line.
pub fn end_in(position: &str, decided: Option<Date>) -> Option<Date> {
    let lower = position.to_lowercase();
    if !ENDINGS.iter().any(|ending| lower.contains(ending)) || position.trim().contains("\n\n") {
        return None;
    }
    let end = |sentence: &str| {
        let words = words_of(sentence);
        let is_end = |&at: &usize| {
            ENDINGS.contains(&words[at].trim_end_matches('s')) && !is_past(&words[..at])
        };
        // If a date is ambiguous, take the earlier reading, which binds for less time.
        (0..words.len()).filter(is_end).filter_map(|at| end_after(&words[at..], decided)).min()
    };
    // The full stop in "Oct. 1" does not end a sentence.
    let position = MONTHS.iter().map(|month| &month[..3]).chain(["sept"]).fold(
        position.to_owned(),
        |text, short| {
            let short = short[..1].to_uppercase() + &short[1..];
            text.replace(&format!("{short}. "), &format!("{short} "))
        },
    );
    text::sentences(&position)
        .into_iter()
        .flat_map(|sentence| position[sentence].split(';'))
        .filter_map(end)
        .min()
}

/// The end date in `words`, which start with "until" or similar. A full date may come a few words later, as
/// in "until the audit closes on 1 May 2026".
fn end_after(words: &[String], decided: Option<Date>) -> Option<Date> {
    let is_whole =
        |&at: &usize| !words[0].starts_with("thr") && (at + 1 < words.len() || words[at].len() > 4);
    let mut later = (2..words.len().min(8))
        .filter(is_whole)
        .filter_map(|at| days(&words[at..], None).into_iter().min());
    // "Runs April through March" and "that expires may" name no end.
    let since = decided.filter(|_| words[0].contains("til"));
    days(&words[1..], since).into_iter().min().or_else(|| later.next())
}

/// The option that a reply picks, or else the reply. Among the options 3 and 5, "1" is unclear.
fn picked(reply: &str, options: &[String]) -> Result<String, String> {
    let picked = spelled_out(reply, options);
    let typed = reply.trim();
    let is_number = |text: &str| text.trim_end_matches('.').parse::<f64>().is_ok();
    if picked != reply
        && is_number(typed)
        && is_number(&picked)
        && text::fold(typed) != text::fold(&picked)
    {
        return Err(format!("{typed} could be that number, or the option {picked}"));
    }
    Ok(picked)
}

/// Expands "b", "2", "(b)" or "the second one" to the second option, unless the reply matches an option
/// literally.
fn spelled_out(reply: &str, options: &[String]) -> String {
    let folded = text::fold(reply);
    let label = folded
        .trim_start_matches("the ")
        .trim_start_matches("option ")
        .trim_end_matches(" one")
        .trim_end_matches(" option")
        .trim_matches(['(', ')', '#']);
    // With the options "3 replicas" and "2 replicas", "2" is an amount, not a position in the list.
    let counts = |option: &&String| {
        folded.parse::<u32>().is_ok() && option.split_whitespace().next() == Some(&folded)
    };
    if let Some(option) = options.iter().find(counts) {
        return option.clone();
    }
    let is_literal = label == folded && options.iter().any(|option| text::fold(option) == folded);
    let index = match label.as_bytes() {
        _ if is_literal => None,
        _ if let Some(index) =
            ["first", "second", "third", "fourth"].iter().position(|word| *word == label) =>
        {
            Some(index)
        }
        [letter @ b'a'..=b'z'] => Some(usize::from(letter - b'a')),
        _ => label.parse::<usize>().ok().and_then(|number| number.checked_sub(1)),
    };
    index.and_then(|index| options.get(index)).map_or_else(|| reply.to_owned(), String::clone)
}

/// The phrase that shows a reply to be about one occasion only, if any.
fn one_off_cue(reply: &str) -> Option<String> {
    let said = Phrases::of(reply);
    said.find(ONE_OFF)
        .or(said.ends_at_an_hour())
        .filter(|_| !said.widens_its_scope())
        .map(str::to_owned)
}

/// The phrase that shows that a reply decides nothing, if any.
fn indecision_cue(reply: &str) -> Option<String> {
    let said = Phrases::of(reply);
    let cue = said.find(NO_DECISION).filter(|cue| *cue != "forget" || said.speaks_of_self());
    cue.or_else(|| defers(reply, &said)).map(str::to_owned)
}

/// The cue that a reply defers the decision: it asks a question back, refers to someone else, or guesses.
fn defers(reply: &str, said: &Phrases) -> Option<&'static str> {
    let opens_with = |cue: &&str| said.0.starts_with(&format!(" {cue} "));
    let opening = ["ask", "depends", "it depends", "maybe", "later", "hmm maybe", "skip"]
        .into_iter()
        .find(opens_with);
    opening
        .filter(|cue| *cue != "skip" || said.0 == " skip ")
        .or(reply.trim_end().ends_with('?').then_some("?"))
}

/// The phrase that makes an intended answer too uncertain to count, if any.
fn hedge(reply: &str) -> Option<String> {
    let is_long = reply.split_whitespace().count() > HEDGE_WORDS;
    let first = text::sentences(reply).into_iter().next().filter(|_| is_long);
    let opening = first.map_or(reply, |sentence| &reply[sentence]);
    let said = Phrases::of(opening);
    let is_rule = |cue: &str| match ORDERS.contains(&cue) {
        true => said.find(CONDITIONS).is_some() || opening.contains(':'),
        false => said.position(cue).is_some_and(|at| {
            Phrases(said.0[..=at].to_owned()).find("if|when|whenever|unless|never").is_some()
        }),
    };
    let cues = indecision_cue(opening).into_iter().chain(said.find(DOUBTS).map(str::to_owned));
    cues.into_iter().find(|cue| !is_rule(cue))
}

/// Lower-case words separated by single spaces, with contractions and chat abbreviations expanded.
struct Phrases(String);

impl Phrases {
    fn of(text: &str) -> Self {
        let folded = text::fold(text)
            .replace('’', "'")
            .replace("i'd", "i would")
            .replace("id rather", "i would rather")
            .replace('\'', "");
        let spelled = |word| match word {
            "dont" => "do not",
            "doesnt" => "does not",
            "cant" | "cannot" => "can not",
            "havent" => "have not",
            "ill" => "i will",
            "ive" => "i have",
            "shouldnt" => "should not",
            "arent" => "are not",
            "im" => "i am",
            "youre" | "ur" => "you are",
            "u" => "you",
            word => word,
        };
        let words = folded.split(|c: char| !c.is_alphanumeric()).filter(|word| !word.is_empty());
        Self(format!(" {} ", words.map(spelled).collect::<Vec<_>>().join(" ")))
    }

    fn find(&self, cues: &'static str) -> Option<&'static str> {
        cues.split('|').find(|cue| self.position(cue).is_some())
    }

    /// Whether the text extends beyond one occasion, as "not just this one" does.
    fn widens_its_scope(&self) -> bool {
        self.find(
            "not just|not only|and every|and any|and all|or anywhere|from now on|going forward",
        )
        .is_some()
    }

    /// "Until 5" and "till 3pm", but not "until 3 attempts have failed".
    fn ends_at_an_hour(&self) -> Option<&'static str> {
        let words: Vec<&str> = self.0.split_whitespace().collect();
        let is_hour = |word: &&str| {
            word.trim_end_matches(['a', 'p', 'm']).bytes().all(|byte| byte.is_ascii_digit())
        };
        let until = words.iter().rposition(|word| ["until", "till", "til"].contains(word))?;
        words[until + 1..].iter().all(is_hour).then_some("until")
    }

    fn speaks_of_self(&self) -> bool {
        self.find("i|me|my|myself").is_some()
    }

    /// The offset of the space before `cue`, matching whole words only.
    fn position(&self, cue: &str) -> Option<usize> {
        let is_whole =
            |&at: &usize| self.0[..at].ends_with(' ') && self.0[at + cue.len()..].starts_with(' ');
        self.0.match_indices(cue).map(|(at, _)| at).find(is_whole).map(|at| at - 1)
    }
}

#[test]
fn an_end_is_read_however_its_date_is_spelled() {
    for (position, end) in [
        ("Use Redis until 2026-10-01.", "2026-10-01"),
        ("Allowed until 1 October 2026, for the migration.", "2026-10-01"),
        ("No deploys on Fridays till Oct. 1st, 2026", "2026-10-01"),
        ("Logs are kept through the end of October 2026.", "2026-10-31"),
        ("Yes; this expires on 10/01/2026.", "2026-01-10"),
        ("Yes, until the audit closes on 14 November 2025.", "2025-11-14"),
        ("Pin it until Q3 2026", "2026-09-30"),
        ("Frozen until March", "2027-03-31"),
        ("Until the end of 2026.", "2026-12-31"),
        ("We used MySQL until 2025-03-01; now PostgreSQL.", ""),
        ("It was optional until May 2025.", ""),
        ("We used Jira until June 2025, and that archive is read-only.", ""),
        ("Retry until 3 attempts have failed, or until 2048 bytes are read.", ""),
        ("A link that expires may be sent again. The season runs May through August.", ""),
        ("Route through Marketo. Tokens expire after 30 days. Since 2026-01-01.", ""),
    ] {
        assert_eq!(
            end_in(position, crate::base::clock::parse_day("2026-06-01"))
                .map(|day| day.to_string())
                .unwrap_or_default(),
            end,
            "{position}"
        );
    }
}
