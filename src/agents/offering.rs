//! Lets an agent offer its user's words as a decision. The words are checked against the session's
//! transcript.

use std::path::PathBuf;
use std::time::Duration;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::clients::{CLIENTS, Client};
use super::transcripts::{self, Heard, Project};
use crate::asking::one_or_many;
use crate::base::text::{self, shell_word};
use crate::base::{Error, Result, clock};
use crate::deciding::{self, Overheard};
use crate::knowledge::Knowledge;

/// A transcript that was modified within this time may belong to the current session.
const AT_WORK: Duration = Duration::from_secs(15 * 60);
/// Transcripts up to this age are searched, since a cleared or compacted session may continue in another
/// file.
const RECENT: Duration = Duration::from_secs(24 * 3600);

#[derive(Deserialize, JsonSchema)]
pub struct Offer {
    /// The question that the words settle.
    pub question: String,
    /// The user's exact words.
    pub words: String,
    /// Where it holds, if not everywhere.
    #[serde(default, alias = "path", deserialize_with = "one_or_many")]
    pub paths: Vec<String>,
}

#[derive(Clone, Serialize, JsonSchema)]
pub struct Offered {
    pub question: String,
    pub words: String,
    pub applies_to: Vec<String>,
    /// Whether the words were found in one of the user's own messages in a transcript.
    pub verified: bool,
    /// The command that the user can run to record the decision, as an alternative to `git oracle inbox`.
    pub keep: String,
    #[serde(skip)]
    pub suggestion: Overheard,
}

/// Saves the offer for the user to review. Refused if the calling `client`'s current transcript is available
/// and the user did not write the words.
pub fn offer(
    knowledge: &Knowledge,
    offer: &Offer,
    client: Option<&'static Client>,
) -> Result<Offered> {
    let found = in_transcripts(knowledge, &offer.words, client)?;
    let verified = found.is_some();
    let session = client.map_or("an agent", |client| client.title);
    let (message, source) = found.unzip();
    let suggestion = Overheard {
        question: offer.question.clone(),
        reply: offer.words.clone(),
        applies_to: offer.paths.clone(),
        source: source.or_else(|| Some(transcripts::source(session, &clock::today()))),
        is_unverified: !verified,
        message,
        ..Overheard::default()
    };
    let suggestion = deciding::offer(knowledge, suggestion)?;
    let Overheard { question, reply, applies_to, .. } = suggestion.clone();
    let scope: String =
        applies_to.iter().map(|glob| format!(" --applies-to {}", shell_word(glob))).collect();
    let keep = format!("git oracle record {} {}{scope}", shell_word(&question), shell_word(&reply));
    Ok(Offered { question, words: reply, applies_to, verified, keep, suggestion })
}

/// The user's latest message that contains `words`, and a description of its session.
fn in_transcripts(
    knowledge: &Knowledge,
    words: &str,
    client: Option<&'static Client>,
) -> Result<Option<(String, String)>> {
    let is_newer = |file: &PathBuf, age| {
        transcripts::changed(file).and_then(|time| time.elapsed().ok()).is_none_or(|own| own < age)
    };
    let clients = client.map_or(CLIENTS.to_vec(), |client| vec![client]);
    let files = transcripts::files_in(&transcripts::usual_folders(&clients)).unwrap_or_default();
    let project = Project::of(knowledge.stores.repo());
    let mut is_at_hand = false;
    for file in files.iter().rev().filter(|file| is_newer(file, RECENT)) {
        let mut found = None;
        let is_at_work = is_newer(file, AT_WORK);
        let take = |folder: Option<&str>, heard| {
            let (text, source) = match heard {
                Heard::Person { text, source } => (text, source),
                Heard::Reply(exchange) => {
                    (exchange.reply, transcripts::source("an agent", &clock::today()))
                }
                Heard::Agent(_) => return,
            };
            let is_here = folder.is_some_and(|folder| project.has(folder));
            is_at_hand |= is_here && is_at_work;
            if (is_here || is_at_work) && text::locate(&text, words).next().is_some() {
                found = Some((text, source));
            }
        };
        // An unreadable transcript is skipped.
        if transcripts::read(file, true, take).is_ok() && found.is_some() {
            return Ok(found);
        }
    }
    match client.filter(|_| is_at_hand) {
        Some(client) => Err(Error::refused(format!(
            "the user has not written these words in a recent session of {}",
            client.title
        ))
        .hint("copy one unbroken passage of their message, exactly as they typed it")),
        None => Ok(None),
    }
}
