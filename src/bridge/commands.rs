//! Parses the commands in a comment, such as `/answer` and `/decide`.

use crate::base::{Error, Result, text};
use crate::store::Citation;
use crate::store::records::reply;

/// How a citation starts.
const CITATIONS: [&str; 7] = ["[[", "queue q-", "adr/", "doc/", "verified/", "epic/", "research/"];

#[derive(Debug, PartialEq)]
pub enum CommentCommand {
    Answer(String),
    Correct(String),
    Discard(String),
    /// `/same`, with another issue's number or a question's name.
    Same(String),
    /// A command that is on a later line instead of at the start of the comment.
    Misplaced,
}

#[derive(Debug, PartialEq)]
pub struct CitedInComment {
    pub citation: Citation,
    pub quote: Option<String>,
    /// False for a path or a name, which is a citation only if there is such a source.
    pub is_certain: bool,
}

/// Only a command at the start of a comment counts. A quoted email below it is left for the caller to remove.
pub fn parse(comment: &str) -> Option<CommentCommand> {
    let mut prose = comment.split("```").step_by(2).flat_map(str::lines);
    opening(comment).or_else(|| prose.find_map(opening).map(|_| CommentCommand::Misplaced))
}

/// The words after `/decide`, in a discussion other than a question's issue. An error if the command is
/// misplaced.
pub fn decided_in(comment: &str) -> Option<Result<String>> {
    let words = |text| split(text).filter(|(word, _)| word == "decide").map(|(_, words)| words);
    let mut prose = comment.split("```").step_by(2).flat_map(str::lines);
    words(comment).map(Ok).or_else(|| prose.find_map(words).map(|_| Err(misplaced())))
}

pub fn misplaced() -> Error {
    Error::refused("a command counts only at the start of a comment")
}

/// Splits `words` into the question that they start with, and the rest.
pub fn with_question(words: &str) -> Option<(&str, &str)> {
    let end = words
        .match_indices('?')
        .map(|(at, _)| at + 1)
        .find(|&end| words[end..].starts_with(char::is_whitespace))?;
    let (question, rest) = words.split_at(end);
    // A `?` after a space or inside a code span is an operator, not the end of a question.
    let is_question = !question.ends_with(" ?") && question.matches('`').count().is_multiple_of(2);
    (is_question && !question.contains('\n') && text::sentences(question).len() == 1)
        .then_some((question, rest.trim()))
}

/// The command's name in lower case, and the words after it.
fn split(comment: &str) -> Option<(String, String)> {
    let rest = comment.trim_start().strip_prefix('/')?;
    let (word, rest) =
        rest.split_at(rest.find(|c: char| c.is_whitespace() || c == ':').unwrap_or(rest.len()));
    Some((word.to_lowercase(), rest.trim_start_matches(':').trim().to_owned()))
}

fn opening(comment: &str) -> Option<CommentCommand> {
    let (word, words) = split(comment)?;
    match &*word {
        "answer" | "decide" => Some(CommentCommand::Answer(words)),
        "correct" => Some(CommentCommand::Correct(words)),
        "discard" => Some(CommentCommand::Discard(words)),
        "same" => Some(CommentCommand::Same(words)),
        _ => None,
    }
}

/// An answer that is nothing but a citation, or a citation and a quote in quotation marks.
pub fn cited_in(answer: &str) -> Option<CitedInComment> {
    let own = reply::own_words(answer).replace(['“', '”'], "\"");
    let (name, quote) = match own.split_once('"') {
        Some((name, rest)) => (name, Some(rest.trim_end_matches('.').strip_suffix('"')?)),
        None => (&*own, None),
    };
    let name = name.trim_matches(|c: char| c.is_whitespace() || "`:.—".contains(c));
    // In a file's URL on the forge, the path follows the branch name.
    let in_forge = ["/blob/", "/src/branch/", "/src/commit/"]
        .iter()
        .find_map(|part| name.split_once(part)?.1.split_once('/')?.1.split('#').next());
    let name = in_forge.filter(|_| name.starts_with("http")).unwrap_or(name);
    let rest = CITATIONS.iter().find_map(|opening| name.strip_prefix(opening));
    let may_be_one = name.starts_with("q-") || name.contains(['/', '.']);
    let last = rest.or(Some(name).filter(|_| may_be_one))?;
    (!last.is_empty() && !last.contains(char::is_whitespace)).then(|| CitedInComment {
        citation: name.into(),
        quote: quote.map(str::to_owned),
        is_certain: rest.is_some(),
    })
}

#[test]
fn a_command_counts_only_at_the_start_of_a_comment() {
    for comment in ["/answer 2", " /Answer:\u{a0}2 \r\n", "/answer\n2"] {
        assert_eq!(parse(comment), Some(CommentCommand::Answer("2".into())), "{comment}");
    }
    for comment in ["Try /answer 2", "> /answer 2", "`/answer 2`", "/answers 2"] {
        assert_eq!(parse(comment), None);
    }
    assert_eq!(parse("I think so.\n/answer 1"), Some(CommentCommand::Misplaced));
    assert_eq!(parse("Like this:\n```\n/answer 1\n```"), None);
}

#[test]
fn only_a_bare_citation_is_taken_for_one() {
    for (answer, citation, quote, is_certain) in [
        ("`queue q-font`.", "queue q-font", None, true),
        ("adr/1-a: “Use B.”", "adr/1-a", Some("Use B.".to_owned()), true),
        ("https://forge.invalid/a/b/blob/main/docs/adr/1-a.md#L3", "docs/adr/1-a.md", None, false),
        ("q-font", "q-font", None, false),
    ] {
        assert_eq!(
            cited_in(answer),
            Some(CitedInComment { citation: citation.into(), quote, is_certain })
        );
    }
    for answer in ["Lato", "adr/1-a is wrong, use C", "See adr/1-a", "doc/"] {
        assert_eq!(cited_in(answer), None, "{answer}");
    }
}

#[test]
fn a_decision_may_open_with_its_question() {
    assert_eq!(
        with_question("Which zone do we store? utc"),
        Some(("Which zone do we store?", "utc"))
    );
    for words in [
        "We store UTC.",
        "Use UTC. Why? Sorting.",
        "No `a? b : c` here",
        "Use ? for errors",
        "Is it UTC?",
    ] {
        assert_eq!(with_question(words), None, "{words}");
    }
}
