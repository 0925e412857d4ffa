//! What there is to harvest: the replies in past dialogs, and the messages that a reader could read.

use std::collections::{BTreeSet, HashSet};
use std::path::PathBuf;

use super::groups::{Groups, Harvested};
use crate::agents::clients::CLIENTS;
use crate::agents::transcripts::{self, Heard, Project, QuestionAndReply};
use crate::base::text::{self, count, secrets};
use crate::base::{Context, Result, Warning, Warnings, limits};
use crate::bridge;
use crate::deciding::once_in;
use crate::knowledge::Knowledge;
use crate::store::records::{Id, reply};

/// How much to keep of the preceding message (its end, where an agent's question is) and of a person's
/// message (anything longer is mostly pasted text).
const BEFORE_BYTES: usize = 700;
const MESSAGE_BYTES: usize = 2_000;
/// The most that one harvest sends to the reader. The oldest messages wait for the next harvest.
const RUN_BYTES: usize = 900_000;

#[derive(Default)]
pub struct Past {
    pub(super) groups: Groups,
    /// The messages that the reader has not read yet, oldest first.
    pub(super) messages: Vec<PersonsMessage>,
    /// A description of what was searched, to show to the user.
    read: String,
    seen: HashSet<Id>,
    with_secrets: usize,
}

/// What a person wrote to an agent, or in a review.
#[derive(Default)]
pub struct PersonsMessage {
    /// An index that identifies the message's session or pull request.
    pub conversation: usize,
    /// The end of the message that this message replies to.
    pub before: String,
    pub text: String,
    pub source: String,
    pub said_by: Option<String>,
    pub applies_to: Vec<String>,
}

impl PersonsMessage {
    pub fn id(&self) -> Id {
        Id::derive([&self.before, &self.text])
    }

    pub fn size(&self) -> usize {
        self.before.len() + self.text.len()
    }
}

impl Past {
    /// Reads the transcripts in `paths`, or in the clients' own folders if `paths` is empty. Messages in
    /// prose are gathered only if `already_read` is given.
    pub fn of_sessions(
        knowledge: &Knowledge,
        paths: &[PathBuf],
        already_read: Option<&BTreeSet<Id>>,
    ) -> Result<Self> {
        let warnings = knowledge.stores.warnings;
        let project = Project::of(knowledge.stores.repo());
        let places =
            if paths.is_empty() { transcripts::usual_folders(&CLIENTS) } else { paths.to_vec() };
        let files = transcripts::files_in(&places)?;
        let mut past = Self::default();
        let mut broken = 0;
        for (conversation, file) in files.iter().enumerate() {
            let mut before = String::new();
            let take = |folder: Option<&str>, heard| match heard {
                // A file that the user named explicitly is assumed to belong to this repository.
                _ if !paths.contains(file) && !folder.is_some_and(|folder| project.has(folder)) => {
                }
                Heard::Reply(exchange) => past.add_reply(*exchange),
                Heard::Agent(text) => before = text,
                Heard::Person { text, source } => {
                    let before = std::mem::take(&mut before);
                    past.add_message(PersonsMessage {
                        conversation,
                        before,
                        text,
                        source,
                        ..PersonsMessage::default()
                    });
                }
            };
            let read = transcripts::read(file, already_read.is_some(), take)
                .context(format_args!("read {}", file.display()));
            broken += read.map_err(|error| warnings.add(error)).unwrap_or(0);
        }
        if broken > 0 {
            warnings.add(Warning::new(format!(
                "skipped {} that could not be read",
                count(broken, "line")
            )));
        }
        let places = Vec::from_iter(places.iter().map(|place| place.display().to_string()));
        past.read = match places.is_empty() {
            true => {
                "no transcripts, since Claude Code, Codex and Gemini CLI have left none".to_owned()
            }
            false => format!(
                "{} in {}, with {} in this repository's dialogs",
                count(files.len(), "transcript"),
                places.join(", "),
                count(past.groups.replies(), "answer")
            ),
        };
        Ok(past.finished(already_read, warnings))
    }

    /// The comments of the last `limit` merged pull requests, by people with write access.
    pub fn of_pulls(
        knowledge: &Knowledge,
        limit: usize,
        already_read: &BTreeSet<Id>,
    ) -> Result<Self> {
        let pulls = bridge::merged_reviews(&knowledge.stores, limit)?;
        let mut past = Self { read: count(pulls.len(), "merged pull request"), ..Self::default() };
        for (conversation, comments) in pulls.into_iter().enumerate() {
            for bridge::ReviewComment { before, text, url, login, applies_to } in comments {
                past.add_message(PersonsMessage {
                    conversation,
                    before,
                    text,
                    source: url,
                    said_by: Some(login),
                    applies_to,
                });
            }
        }
        Ok(past.finished(Some(already_read), knowledge.stores.warnings))
    }

    pub fn what_was_read(&self) -> &str {
        &self.read
    }

    /// Describes the number and size of the messages that a reader would be sent. `None` if there are none.
    pub fn what_would_be_sent(&self) -> Option<String> {
        let bytes: usize = self.messages.iter().map(PersonsMessage::size).sum();
        (bytes > 0).then(|| {
            let messages = count(self.messages.len(), "message");
            format!(
                "{messages} by people, each with the end of what it replies to ({} KB)",
                bytes.div_ceil(1000)
            )
        })
    }

    fn add_reply(&mut self, QuestionAndReply { id, query, reply }: QuestionAndReply) {
        let question = text::one_line(&query.question);
        let reply = text::clean(&reply);
        let is_decision = reply::read(&reply, &[]).is_ok() && once_in(&reply).is_none();
        let fits = question.len() <= limits::QUESTION_BYTES && reply.len() <= limits::ANSWER_BYTES;
        // A resumed session repeats its calls.
        if !is_decision
            || !fits
            || !id.is_empty() && !self.seen.insert(Id::derive([&id, &question, &reply]))
        {
            return;
        }
        match secrets::find(&question).or(secrets::find(&reply)) {
            Some(_) => self.with_secrets += 1,
            None => self.groups.add(Harvested { question, reply, ..Harvested::default() }),
        }
    }

    fn add_message(&mut self, message: PersonsMessage) {
        // Mask secrets before shortening the text, since half of a key would not be recognised.
        let [before, text] = [&message.before, &message.text]
            .map(|words| secrets::mask_for_a_model(&secrets::mask(words.trim())));
        let message = PersonsMessage {
            before: before[before.ceil_char_boundary(before.len().saturating_sub(BEFORE_BYTES))..]
                .to_owned(),
            text: shortened(&text),
            ..message
        };
        if !message.text.is_empty() && self.seen.insert(message.id()) {
            self.messages.push(message);
        }
    }

    fn finished(mut self, already_read: Option<&BTreeSet<Id>>, warnings: &Warnings) -> Self {
        if self.with_secrets > 0 {
            warnings.add(Warning::new(format!(
                "skipped {} with a likely credential",
                count(self.with_secrets, "answer")
            )));
        }
        self.messages
            .retain(|message| already_read.is_some_and(|read| !read.contains(&message.id())));
        let mut size = 0;
        let is_beyond = |message: &PersonsMessage| {
            size += message.size();
            size > RUN_BYTES
        };
        if let Some(last) = self.messages.iter().rposition(is_beyond) {
            let left = count(self.messages.drain(..=last).count(), "older message");
            warnings.add(
                Warning::new(format!("leaving {left} unread"))
                    .hint("run `git oracle harvest` again for more"),
            );
        }
        self
    }
}

/// Cuts the middle out of a long message, since people write their own words above and below pasted text.
fn shortened(text: &str) -> String {
    if text.len() <= MESSAGE_BYTES {
        return text.to_owned();
    }
    let head = text.floor_char_boundary(MESSAGE_BYTES / 2);
    let tail = text.ceil_char_boundary(text.len() - MESSAGE_BYTES / 2);
    format!("{}\n{CUT}\n{}", &text[..head], &text[tail..])
}

/// Stands for the middle of a long message.
pub const CUT: &str = "[…]";
