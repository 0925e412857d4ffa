//! Streams an agent's transcript, and finds what its user has said: in dialogs, and in prose.

use std::cell::RefCell;
use std::collections::HashMap;
use std::fmt;
use std::fs::File;
use std::io::{self, BufRead, BufReader, Read};
use std::path::{Path, PathBuf};
use std::time::SystemTime;

use serde::de::{DeserializeSeed, Deserializer, IgnoredAny, MapAccess, SeqAccess, Visitor};
use serde_json::{Value, json};
use sha2::{Digest, Sha256};

use super::clients::{CLIENTS, Client, Recalled};
use super::dialogs::questions_of;
use crate::asking::Query;
use crate::base::git::Repo;
use crate::base::paths::real_path;
use crate::base::{Error, files, text};

/// Longer lines are skipped: they contain a file or an image, not a dialog.
const LINE_BYTES: u64 = 8 * 1024 * 1024;
/// A line with none of these words has no dialog. Unless prose is wanted, such a line is only validated as
/// JSON, which is much quicker than parsing it.
const SIGNS: [&str; 4] = ["answers", "request_user_input", "session_meta", "projectHash"];

pub enum Heard {
    Reply(Box<QuestionAndReply>),
    Agent(String),
    /// A person's message. `source` names the client and the date, for use as a decision's source.
    Person {
        text: String,
        source: String,
    },
}

pub struct QuestionAndReply {
    /// The tool call's id. A resumed session repeats the call with the same id.
    pub id: String,
    pub query: Query,
    pub reply: String,
}

/// Tells whether a session worked in any worktree of a repository.
pub struct Project {
    roots: Vec<PathBuf>,
    known: RefCell<HashMap<String, bool>>,
}

struct Transcript<F> {
    folder: Option<String>,
    calls: HashMap<String, Value>,
    wants_prose: bool,
    /// Whether the session's prompts are written by another agent instead of a person.
    is_delegated: bool,
    /// Used to skip duplicates, since Codex records each prompt twice.
    last_prompt: String,
    take: F,
}

impl Project {
    pub fn of(repo: &Repo) -> Self {
        Self { roots: repo.worktree_roots(), known: RefCell::default() }
    }

    /// `folder` is a path, or the SHA-256 of one.
    pub fn has(&self, folder: &str) -> bool {
        let is_in = |root: &PathBuf| {
            Path::new(folder).is_absolute() && real_path(folder.as_ref()).starts_with(root)
                || text::hex(&Sha256::digest(root.to_string_lossy().as_bytes())) == folder
        };
        *self
            .known
            .borrow_mut()
            .entry(folder.to_owned())
            .or_insert_with(|| self.roots.iter().any(is_in))
    }
}

/// Describes a session for use as a decision's source. The transcript's path would mean nothing to a
/// teammate.
pub fn source(client: &str, day: &str) -> String {
    format!("a session with {client}{}{day}", if day.is_empty() { "" } else { " on " })
}

/// The clients' default transcript folders that exist on this machine.
pub fn usual_folders(clients: &[&Client]) -> Vec<PathBuf> {
    let home = std::env::home_dir().unwrap_or_default();
    clients
        .iter()
        .flat_map(|client| (client.transcripts)(&home))
        .filter(|folder| folder.is_dir())
        .collect()
}

/// The transcripts among and under `places`, the oldest first.
pub fn files_in(places: &[PathBuf]) -> crate::base::Result<Vec<PathBuf>> {
    let (mut found, folders): (Vec<PathBuf>, Vec<PathBuf>) =
        places.iter().cloned().partition(|place| place.is_file());
    for folder in folders {
        let inside = files::under(&folder).map_err(|error| {
            Error::usage(error.message).hint("name a transcript, or a folder of them")
        })?;
        found.extend(
            inside
                .into_iter()
                .filter(|file| file.extension().is_some_and(|end| end == "jsonl" || end == "json")),
        );
    }
    found.sort_by_cached_key(|file| (changed(file), file.clone()));
    Ok(found)
}

pub fn changed(file: &Path) -> Option<SystemTime> {
    file.metadata().and_then(|found| found.modified()).ok()
}

/// Calls `take` with the session's working folder and each thing that was said. Returns how many lines could
/// not be read.
pub fn read(
    path: &Path,
    wants_prose: bool,
    take: impl FnMut(Option<&str>, Heard),
) -> io::Result<usize> {
    let mut file = BufReader::with_capacity(1 << 16, File::open(path)?);
    let (folder, calls, is_delegated, last_prompt) = Default::default();
    let mut transcript = Transcript { folder, calls, wants_prose, is_delegated, last_prompt, take };
    if path.extension().is_some_and(|end| end == "json") {
        return Ok(usize::from(
            serde_json::Deserializer::from_reader(file).deserialize_any(&mut transcript).is_err(),
        ));
    }
    let mut line = Vec::new();
    let mut skipped = 0;
    while file.by_ref().take(LINE_BYTES).read_until(b'\n', &mut line)? > 0 {
        if !line.ends_with(b"\n") {
            file.skip_until(b'\n')?;
        }
        let text =
            std::str::from_utf8(&line).map(|text| text.trim_start_matches('\u{feff}').trim());
        let is_read = text.is_ok_and(|text| {
            match wants_prose || SIGNS.iter().any(|sign| text.contains(sign)) {
                true => serde_json::from_str(text).map(|record| transcript.hear(&record)).is_ok(),
                false => {
                    text.is_empty()
                        || text.starts_with('{') && serde_json::from_str::<IgnoredAny>(text).is_ok()
                }
            }
        });
        skipped += usize::from(!is_read);
        line.clear();
    }
    Ok(skipped)
}

impl<F: FnMut(Option<&str>, Heard)> Transcript<F> {
    fn hear(&mut self, record: &Value) {
        for client in CLIENTS {
            for piece in (client.recall)(record) {
                match piece {
                    Recalled::Folder(folder) => self.folder = Some(folder),
                    Recalled::Delegated => self.is_delegated = true,
                    Recalled::Agent(_) | Recalled::Person(_)
                        if !self.wants_prose || self.is_delegated => {}
                    Recalled::Agent(text) => {
                        self.last_prompt.clear();
                        (self.take)(self.folder.as_deref(), Heard::Agent(text));
                    }
                    Recalled::Person(text) if text == self.last_prompt => {}
                    Recalled::Person(text) => {
                        let day = record["timestamp"].as_str().and_then(|time| time.get(..10));
                        let source = source(client.title, day.unwrap_or_default());
                        self.last_prompt.clone_from(&text);
                        (self.take)(self.folder.as_deref(), Heard::Person { text, source });
                    }
                    Recalled::Call(id, input) => drop(self.calls.insert(id, input)),
                    Recalled::Response(id, response) => {
                        let input = self.calls.get(&id).unwrap_or(&Value::Null);
                        let questions = questions_of(input, &response);
                        for asked in questions.iter().filter(|asked| !asked.text.is_empty()) {
                            let Some(given) = asked.reply_in(client, &response, questions.len())
                            else {
                                continue;
                            };
                            let reply = given
                                .picked
                                .into_iter()
                                .chain(given.typed)
                                .collect::<Vec<_>>()
                                .join(". ");
                            let exchange = QuestionAndReply {
                                id: id.clone(),
                                query: asked.query(&Query::default()),
                                reply,
                            };
                            (self.take)(self.folder.as_deref(), Heard::Reply(Box::new(exchange)));
                        }
                    }
                }
            }
        }
    }
}

/// Streams a session that is stored as one JSON document, one message at a time.
impl<'de, F: FnMut(Option<&str>, Heard)> Visitor<'de> for &mut Transcript<F> {
    type Value = ();

    fn expecting(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str("a session")
    }

    fn visit_map<A: MapAccess<'de>>(self, mut fields: A) -> Result<(), A::Error> {
        while let Some(key) = fields.next_key::<String>()? {
            match &*key {
                "messages" => fields.next_value_seed(&mut *self)?,
                _ => self.hear(&json!({key: fields.next_value::<Value>()?})),
            }
        }
        Ok(())
    }

    fn visit_seq<A: SeqAccess<'de>>(self, mut messages: A) -> Result<(), A::Error> {
        while let Some(message) = messages.next_element()? {
            self.hear(&message);
        }
        Ok(())
    }
}

impl<'de, F: FnMut(Option<&str>, Heard)> DeserializeSeed<'de> for &mut Transcript<F> {
    type Value = ();

    fn deserialize<D: Deserializer<'de>>(self, messages: D) -> Result<(), D::Error> {
        messages.deserialize_seq(self)
    }
}
