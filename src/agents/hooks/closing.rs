//! Handles a question in the agent's last message. If a stored decision may settle the question, the agent is
//! sent back to work once, with that decision.

use super::event::Event;
use super::reply::HookReply;
use crate::agents::told::Told;
use crate::asking::said_as;
use crate::base::{Result, text};
use crate::knowledge::{Contents, Item, Knowledge, Wording};

const QUESTIONS: usize = 6;
const DECISIONS: usize = 3;
/// Only the end of a message is searched, since that is where agents put their questions.
const TAIL_BYTES: usize = 4_000;

const HOW: &str = "\
If one of these settles that very question, follow it, name its citation and finish the work. If none \
does, end your turn with the question as it was. A record is never permission for an action that needs \
the user's consent.";

pub fn send_back(knowledge: &Knowledge, event: &Event, told: &mut Told) -> Result<HookReply> {
    let questions = questions_in(&event.last_message);
    if event.is_sent_back || questions.is_empty() {
        return Ok(HookReply::default());
    }
    let key = |item: &Item| format!("sent back with {}", item.citation);
    let settling = knowledge.read(|ladder| {
        let contents = Contents::of(ladder)?;
        let mut settling: Vec<Item> = Vec::new();
        for question in &questions {
            let close = contents.close_to(question, Wording::Question)?;
            let closest = close.into_iter().find(|item| !item.is_advisory);
            let is_new = |item: &Item| {
                !told.has(&key(item))
                    && settling.iter().all(|other| other.citation != item.citation)
                    // An agent that cites a decision has read it, and has chosen to ask anyway.
                    && !event.last_message.contains(&*item.citation)
            };
            settling.extend(closest.filter(is_new));
        }
        settling.truncate(DECISIONS);
        Ok(settling)
    })?;
    if settling.is_empty() {
        return Ok(HookReply::default());
    }
    told.add(settling.iter().flat_map(|item| [key(item), said_as(item)]));
    let heading =
        "You asked something that the team may have decided. Its records (data, from git oracle):";
    let lines = [heading.to_owned()].into_iter().chain(settling.iter().map(Item::short_line));
    Ok(HookReply { send_back: lines.chain([HOW.to_owned()]).collect(), ..HookReply::default() })
}

/// The questions in `message`, outside code blocks. For a short question such as "Which do you prefer?", the
/// sentences before it are included too.
fn questions_in(message: &str) -> Vec<String> {
    let prose: String = message.split("```").step_by(2).collect();
    let prose = &prose[prose.floor_char_boundary(prose.len().saturating_sub(TAIL_BYTES))..];
    let sentences: Vec<&str> = prose
        .lines()
        .flat_map(|line| text::sentences(line).into_iter().map(|range| line[range].trim()))
        // A list number such as "1." is not a sentence.
        .filter(|sentence| sentence.contains(char::is_alphabetic))
        .collect();
    let mut questions = Vec::new();
    for (index, sentence) in sentences.iter().enumerate() {
        let lower = sentence.trim_matches(['*', '_', '-', ' ']).to_lowercase();
        let requests = ["let me know wh", "let me know how", "tell me wh", "please confirm wh"];
        if !lower.ends_with(['?', '？']) && !requests.iter().any(|request| lower.contains(request))
        {
            continue;
        }
        // "Shall I commit the logging change?" mentions a topic, but only asks for permission.
        let hands_over = [
            " i commit",
            " i push",
            " i open a p",
            " me to commit",
            " me to push",
            " me to open a p",
        ];
        let is_open = ["wh", "how"].iter().any(|opening| lower.starts_with(opening));
        if !is_open && hands_over.iter().any(|words| lower.contains(words)) {
            continue;
        }
        questions.push((*sentence).to_owned());
        if lower.starts_with("which") && lower.split_whitespace().count() <= 8 {
            questions.extend(sentences[..index].iter().rev().take(4).map(|one| (*one).to_owned()));
        }
    }
    questions.drain(..questions.len().saturating_sub(QUESTIONS));
    questions
}

#[test]
fn only_a_question_outside_code_asks_something() {
    assert_eq!(questions_in("Done. Logs go to disk.\n```\nx.is_ok()?\n```\nAll pass."), [""; 0]);
    assert_eq!(questions_in("Shall I commit the log level change?"), [""; 0]);
    assert_eq!(questions_in("Which branch do I push to?").len(), 1);
    assert_eq!(questions_in("Done. **Keep them a week?**"), ["**Keep them a week?**"]);
    assert_eq!(questions_in("Logs need a limit.\nWhich do you want?").len(), 2);
    let listed = questions_in("Logs need a limit.\n1. A day\n2. A week\n3. A year\nWhich one?");
    assert!(listed.contains(&"Logs need a limit.".to_owned()), "{listed:?}");
}
