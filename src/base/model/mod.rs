//! The model that the user configured, if any: a prompt in, one JSON object out.
//!
//! Its command, URL and key come from the user's git config and environment, never from a clone.

mod command;
mod conversation;
mod health;
mod http;
mod message;
mod presets;

use std::path::PathBuf;
use std::time::{Duration, Instant};

use super::error::{Error, Result};
use super::{input, text};

pub use command::is_reader;
pub use conversation::Conversation;
pub use presets::ReaderSettings;

const DEFAULT_TIMEOUT: Duration = Duration::from_secs(60);
/// An agent's client allows a tool or a hook one minute, and the verdict must arrive within that time.
const CLIENTS_PATIENCE: Duration = Duration::from_secs(50);
pub const KEY_VARIABLE: &str = "GIT_ORACLE_API_KEY";

pub struct Model {
    transport: Route,
    name: Option<String>,
    /// `oracle.reader.timeout`, if the user set it.
    timeout: Option<Duration>,
    /// When an agent's client began to wait.
    called: Option<Instant>,
    health_file: Option<PathBuf>,
}

enum Route {
    Command(String),
    Http { url: String, key_variable: String },
}

impl Model {
    /// `config` looks up the user's git config.
    pub fn configured(config: impl Fn(&str) -> Option<String>) -> Result<Option<Self>> {
        let name = config("oracle.reader.model");
        let transport = match (config("oracle.reader.command"), config("oracle.reader.url")) {
            _ if is_reader() => return Ok(None),
            (Some(command), _) => Route::Command(command),
            (None, Some(_)) if name.is_none() => {
                return Err(Error::usage(
                    "oracle.reader.url is set, but oracle.reader.model is not",
                )
                .hint("run `git config oracle.reader.model <name>`"));
            }
            (None, Some(url)) => {
                let key_variable = config("oracle.reader.keyEnv");
                Route::Http { url, key_variable: key_variable.unwrap_or(KEY_VARIABLE.into()) }
            }
            (None, None) => return Ok(None),
        };
        let timeout = input::seconds("oracle.reader.timeout", &config)?;
        Ok(Some(Self { transport, name, timeout, called: None, health_file: None }))
    }

    /// Records failures in `health_file`. `called` is when an agent's client began to wait, if a client is
    /// waiting.
    pub fn at_work(self, health_file: PathBuf, called: Option<Instant>) -> Self {
        Self { health_file: Some(health_file), called, ..self }
    }

    fn deadline(&self) -> Instant {
        match (self.timeout, self.called) {
            (None, Some(called)) => called + CLIENTS_PATIENCE,
            (timeout, _) => Instant::now() + timeout.unwrap_or(DEFAULT_TIMEOUT),
        }
    }

    /// The model's name in verdicts. A command's arguments may contain a secret, so only its program is
    /// named.
    pub fn name(&self) -> String {
        let program = match &self.transport {
            Route::Command(command) => command::program(command),
            Route::Http { .. } => None,
        };
        text::one_line(&self.name.clone().or(program).unwrap_or_else(|| "model".to_owned()))
    }

    /// A string that differs between any two models that might reply differently.
    pub fn identity(&self) -> String {
        let (Route::Command(place) | Route::Http { url: place, .. }) = &self.transport;
        format!("{place} {}", self.name())
    }
}
