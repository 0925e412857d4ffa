//! What a comment asks for.

#[derive(Debug, PartialEq)]
pub enum Command {
    Answer(String),
    Discard(String),
}

/// Only a comment's opening counts. A quoted mail below it is left for whoever reads the words.
pub fn parse(comment: &str) -> Option<Command> {
    let rest = comment.trim_start().strip_prefix('/')?;
    let (word, rest) =
        rest.split_at(rest.find(|c: char| c.is_whitespace() || c == ':').unwrap_or(rest.len()));
    let words = rest.trim_start_matches(':').trim().to_owned();
    match &*word.to_lowercase() {
        "answer" => Some(Command::Answer(words)),
        "discard" => Some(Command::Discard(words)),
        _ => None,
    }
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
