//! Interprets a person's reply to a question, however the reply arrives.
//!
//! This is part of format 3, because answers typed into files are read with it. Any change to its results,
//! here or in `pick.rs`, `mail.rs` and `expiry.rs`, requires a new format.

use std::fmt;

use super::mail;
pub use super::pick::Unclear;
use super::pick::{self, Pick};
use crate::base::text;

/// A reply that consists only of one of these phrases decides nothing. In a longer reply they are ordinary
/// words.
const HEDGES: &str = "\
    not sure|not sure yet|dont know yet|i dont know yet|n/a|\
    im not sure|i am not sure|unsure|dont know|i dont know|i do not know|dunno|idk|no idea|\
    maybe|perhaps|it depends|tbd|todo|undecided|not decided|later|ill find out|i will find out|\
    let me check|no preference|dont care|i dont care|up to you|your call|you decide|whatever";
/// The placeholders that the oracle's hints show in place of an answer.
const PLACEHOLDERS: [&str; 3] = ["<text>", "<words>", "<your words>"];

#[derive(Debug, Clone, Default, PartialEq, Eq)]
pub struct Reply {
    /// The person's words, with a number or a letter replaced by the option that it picks.
    pub position: String,
    /// The index of the option, if the position is nothing but that option.
    pub option: Option<usize>,
    /// What followed a pick, as in "2, because ops knows it".
    pub reason: Option<String>,
    /// How many lines of a quoted mail or a signature were left out.
    pub left_out: usize,
}

/// Why a reply records nothing.
#[derive(Debug, Clone, PartialEq, Eq)]
pub enum Refusal {
    Hedge,
    Unclear(Unclear),
    Question,
    /// The person's own words may go on in or below a quoted mail.
    MixedWithMail,
}

pub fn read(typed: &str, options: &[String]) -> Result<Reply, Refusal> {
    let (own, left_out) = mail::without_tail(typed).ok_or(Refusal::MixedWithMail)?;
    let is_question = is_one_question(&own) && !options.contains(&own);
    let pick = pick::read(&own, options);
    let reply = match pick {
        _ if is_question => return Err(Refusal::Question),
        Err(unclear) => return Err(Refusal::Unclear(unclear)),
        Ok(None) if is_hedge(&own) => return Err(Refusal::Hedge),
        Ok(None) => Reply::as_typed(&own),
        Ok(Some(Pick::Plain { index, reason })) => {
            Reply { position: options[index].clone(), option: Some(index), reason, left_out: 0 }
        }
        Ok(Some(Pick::Limited { index, limit })) => {
            Reply::as_typed(&format!("{}{limit}", options[index]))
        }
    };
    Ok(Reply { left_out, ..reply })
}

/// A reply without the mail that it quotes, if the two can be separated.
pub fn own_words(typed: &str) -> String {
    mail::without_tail(typed).map_or_else(|| typed.to_owned(), |(own, _)| own)
}

impl Reply {
    pub fn as_typed(words: &str) -> Self {
        Self { position: words.to_owned(), ..Self::default() }
    }

    /// The position and its reason as one text.
    pub fn in_full(&self) -> String {
        match &self.reason {
            Some(reason) => format!("{}, {reason}", self.position),
            None => self.position.clone(),
        }
    }
}

fn is_hedge(reply: &str) -> bool {
    let folded = text::fold(reply).replace(['\'', '’'], "");
    // Folding removes dots and question marks, so "…" and "?" become empty.
    folded.is_empty() || HEDGES.split('|').chain(PLACEHOLDERS).any(|hedge| hedge == folded)
}

/// Whether the reply is a single question, such as "90 days?". "Mark optional fields with ?" is an answer.
fn is_one_question(reply: &str) -> bool {
    let words = reply.trim_end_matches(['?', '？']);
    words != reply && words.ends_with(char::is_alphanumeric) && !words.contains(['\n', '.', ';'])
}

impl fmt::Display for Refusal {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Hedge => f.write_str("it decides nothing"),
            Self::Unclear(unclear) => unclear.fmt(f),
            Self::Question => f.write_str("it ends in a question mark, so it could ask or decide"),
            Self::MixedWithMail => {
                f.write_str("it is unclear where the answer ends, and a mail or a signature begins")
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// `position | reason`, or `! why not`.
    fn outcome(typed: &str, options: &[&str]) -> String {
        let options: Vec<String> = options.iter().map(ToString::to_string).collect();
        match read(typed, &options) {
            Ok(Reply { position, reason: Some(reason), .. }) => format!("{position} | {reason}"),
            Ok(reply) => reply.position,
            Err(refusal) => format!("! {refusal}"),
        }
    }

    const FONTS: [&str; 3] = ["Inter", "Lato", "Arial"];

    #[test]
    fn a_label_picks_its_option_and_what_follows_is_the_reason() {
        for typed in ["2", "b", "B.", "(b)", "#2", "2)", "**2**", "Option 2", "the second one"] {
            assert_eq!(outcome(typed, &FONTS), "Lato", "{typed}");
        }
        for (typed, expected) in [
            ("2. lato", "Lato"),
            ("lato", "Lato"),
            ("2 because print has it", "Lato | because print has it"),
            ("b, it is the only free one", "Lato | it is the only free one"),
            ("2\n\nVon: Kim <k@example.invalid>\nGesendet: 3. Mai 2026\nBetreff: Schrift", "Lato"),
            ("2\n-----Original Message-----\nFrom: Kim <k@example.invalid>", "Lato"),
            ("2 - cheaper", "Lato | cheaper"),
            ("2 because:\n1. free\n2. thin", "Lato | because: 1. free 2. thin"),
            ("2\n\n1. free\n2. thin", "Lato | 1. free 2. thin"),
            ("b\n\nThanks,\nKim\n(555) 010-2233", "Lato"),
            ("2 (cheaper)", "Lato | (cheaper)"),
            ("2\r\n\r\nCheaper.\r\nAnd thinner.", "Lato | Cheaper. And thinner."),
            ("2\nCheers,\nKim", "Lato | Cheers, Kim"),
            ("second one, as agreed", "Lato | as agreed"),
            ("2 because Inter is too thin", "Lato | because Inter is too thin"),
            ("2, no licence to buy", "Lato | no licence to buy"),
            ("2, but only on the web", "Lato, but only on the web"),
            ("b unless it is printed", "Lato unless it is printed"),
            ("2, on the web only", "Lato, on the web only"),
            ("2 as long as it is free", "Lato as long as it is free"),
            ("2\nIt is free. Only on the web.", "Lato\nIt is free. Only on the web."),
            ("2. Actually neither", "Lato. Actually neither"),
            ("2\n\nExcept on invoices.", "Lato\n\nExcept on invoices."),
        ] {
            assert_eq!(outcome(typed, &FONTS), expected);
        }
        assert_eq!(outcome("n", &["Yes", "No"]), "No");
        assert_eq!(outcome("2, no way", &["Yes", "No"]), "No | no way");
        assert!(outcome("2, make it 120 days", &["30 days", "90 days"]).contains("could pick"));
        assert!(outcome("2, yep", &["Yes", "No"]).contains("could pick"));
    }

    #[test]
    fn other_words_are_kept_as_they_were_typed() {
        for typed in [
            "a serif font",
            "Lato at size 12",
            "2 weeks of Lato",
            "12 fonts at most",
            "2.5 em of Lato",
            "1,000 glyphs",
            "2-3 weights",
            "e.g. Lato",
            "First, try Lato",
            "1. Lato on the web\n2. Inter in print",
            "404, with a plain page",
            "Show undecided fonts in grey, maybe twice.",
            "Lato for now",
            "Mark optional fonts with ?",
            "R",
        ] {
            assert_eq!(outcome(typed, &FONTS), typed);
        }
        assert_eq!(outcome("7", &[]), "7");
        assert_eq!(outcome("Later", &["Now", "Later"]), "Later");
    }

    #[test]
    fn what_could_mean_two_things_or_nothing_is_refused() {
        for (typed, why) in [
            ("…", "decides nothing"),
            ("...", "decides nothing"),
            ("I don’t know.", "decides nothing"),
            ("<text>", "decides nothing"),
            ("Lato?", "question mark"),
            ("2?", "question mark"),
            ("4", "no option 4"),
            ("0", "no option 0"),
            ("d, as before", "no option d"),
            ("1 or 2", "could pick"),
            ("1, 2", "could pick"),
            ("1 is too thin", "could pick"),
            ("2 thx", "could pick"),
            ("a, sorry I meant b", "could pick"),
            ("a) is too thin", "could pick"),
            ("1 - too thin", "could pick"),
            ("A, B and C are all wrong", "could pick"),
            ("b 👍", "could pick"),
            ("2 fonts at most", "could pick"),
            ("2 - 3 months", "could pick"),
            ("2, Inter", "could pick"),
            ("2, no wait, 1", "could pick"),
            ("2, for drafts", "could pick"),
            ("2, not on invoices", "could pick"),
            ("2 in print, 1 on the web", "could pick"),
            ("2, sorry I meant the first", "could pick"),
            ("Let's take 2, it is free", "could pick"),
            ("not 2", "could pick"),
            ("Hi Sam, 2", "could pick"),
            ("1, nope", "could pick"),
            ("1, no way", "could pick"),
            ("2, definitely not", "could pick"),
            ("1/2", "could pick"),
            ("1,2", "could pick"),
            ("2, sorry I meant 1", "could pick"),
            ("1: too thin\n2: this one", "could pick"),
            ("1 - no, too thin", "could pick"),
            ("2, for drafts. Print keeps Inter.", "could pick"),
            ("Hi all,\n\n2", "could pick"),
            ("Hi all,\n\n2, it is free.\n\nKim", "could pick"),
        ] {
            let outcome = outcome(typed, &FONTS);
            assert!(outcome.starts_with('!') && outcome.contains(why), "{typed}: {outcome}");
        }
    }

    #[test]
    fn among_amounts_a_number_is_taken_only_if_it_has_one_meaning() {
        for (options, typed, expected) in [
            (["30 days", "90 days"], "90", "90 days"),
            (["30 days", "90 days"], "2", "90 days"),
            (
                ["30 days", "90 days"],
                "2 because 60 days failed",
                "90 days | because 60 days failed",
            ),
            (["30 days", "90 days"], "60", "! there is no option 60"),
            (["2 nodes", "3 nodes"], "2", "! 2 could be the option 2 nodes, or the option 3 nodes"),
            (["2 nodes", "3 nodes"], "#2", "3 nodes"),
            (["3", "5"], "1", "! 1 could be that number, or the option 3"),
            (["3", "5"], "5, to be safe", "5 | to be safe"),
            (["3", "5"], "4", "4"),
            (["v2", "v1"], "2", "! 2 could be the option v2, or the option v1"),
            (["Plan B", "Plan A"], "a", "! a could be the option Plan A, or the option Plan B"),
            (["Plan A", "Plan B"], "b", "Plan B"),
            (["3", "5"], "5, never 3", "5, never 3"),
            (["1", "3"], "1 replica at most", "1 replica at most"),
            (["3 tries", "5 tries"], "2", "! 2 could be that number, or the option 5 tries"),
            (["3 tries", "5 tries"], "b", "5 tries"),
            (["3 tries", "5 tries"], "2 tries", "2 tries"),
            (
                ["One try", "Three tries"],
                "2",
                "! 2 could be that number, or the option Three tries",
            ),
        ] {
            assert_eq!(outcome(typed, &options), expected);
        }
    }

    #[test]
    fn no_reply_causes_a_panic() {
        let samples = ["(b) é, because\n\nOn 1 May 2026, <a@b> wrote:\n> x", "2 until 1 May 2027"];
        crate::base::fuzz::run(&[], &samples, |typed| {
            let _ = crate::store::records::expiry::stated_in(typed);
            assert!(!outcome(typed, &FONTS).is_empty());
        });
    }
}
