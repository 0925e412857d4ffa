//! What a comment asks for.

use crate::store::Citation;
use crate::store::records::reply;

/// How a citation starts. Any other path may be an answer in itself.
const CITATIONS: [&str; 7] = ["[[", "queue q-", "adr/", "doc/", "verified/", "epic/", "research/"];

#[derive(Debug, PartialEq)]
pub enum Command {
    Answer(String),
    Correct(String),
    Discard(String),
    /// With another issue's number, or a question's name.
    Same(String),
}

/// Only a comment's opening counts. A quoted mail below it is left for whoever reads the words.
pub fn parse(comment: &str) -> Option<Command> {
    let rest = comment.trim_start().strip_prefix('/')?;
    let (word, rest) =
        rest.split_at(rest.find(|c: char| c.is_whitespace() || c == ':').unwrap_or(rest.len()));
    let words = rest.trim_start_matches(':').trim().to_owned();
    match &*word.to_lowercase() {
        "answer" => Some(Command::Answer(words)),
        "correct" => Some(Command::Correct(words)),
        "discard" => Some(Command::Discard(words)),
        "same" => Some(Command::Same(words)),
        _ => None,
    }
}

/// An answer that is nothing but a citation, or a citation and a quote in quotation marks.
pub fn cited_in(answer: &str) -> Option<(Citation, Option<String>)> {
    let own = reply::own_words(answer).replace(['“', '”'], "\"");
    let (name, quote) = match own.split_once('"') {
        Some((name, rest)) => (name, Some(rest.trim_end_matches('.').strip_suffix('"')?)),
        None => (&*own, None),
    };
    let name = name.trim_matches(|c: char| c.is_whitespace() || "`:.—".contains(c));
    let rest = CITATIONS.iter().find_map(|opening| name.strip_prefix(opening))?;
    (!rest.is_empty() && !rest.contains(char::is_whitespace))
        .then(|| (Citation::from(name), quote.map(str::to_owned)))
}

#[test]
fn a_command_counts_only_at_the_start_of_a_comment() {
    for comment in ["/answer 2", " /Answer:\u{a0}2 \r\n", "/answer\n2"] {
        assert_eq!(parse(comment), Some(Command::Answer("2".into())), "{comment}");
    }
    for comment in ["Try /answer 2", "> /answer 2", "`/answer 2`", "/answers 2"] {
        assert_eq!(parse(comment), None);
    }
}

#[test]
fn only_a_bare_citation_is_taken_for_one() {
    assert_eq!(cited_in("`queue q-font`."), Some(("queue q-font".into(), None)));
    assert_eq!(cited_in("adr/1-a: “Use B.”"), Some(("adr/1-a".into(), Some("Use B.".into()))));
    for answer in ["docs/api.md", "adr/1-a is wrong, use C", "See adr/1-a", "doc/"] {
        assert_eq!(cited_in(answer), None, "{answer}");
    }
}
