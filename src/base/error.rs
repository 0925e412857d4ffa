//! The crate's only error type: a kind, a message, and hints on what to do next.

use std::fmt;

pub type Result<T, E = Error> = std::result::Result<T, E>;

#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Error {
    pub kind: Kind,
    pub message: String,
    pub hints: Vec<String>,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Kind {
    /// The request is well formed, but was rejected.
    Refused,
    /// The request itself is malformed.
    Usage,
    /// Something outside the request is broken.
    Failure,
    /// The cache is unusable. `Cache::with` recovers from this.
    Cache,
    /// Another process has held the cache's lock for too long.
    CacheBusy,
    /// The cache must be brought up to date, which takes its write lock.
    CacheStale,
}

impl Error {
    pub fn new(kind: Kind, message: impl Into<String>) -> Self {
        Self { kind, message: message.into(), hints: Vec::new() }
    }

    pub fn refused(message: impl Into<String>) -> Self {
        Self::new(Kind::Refused, message)
    }

    pub fn usage(message: impl Into<String>) -> Self {
        Self::new(Kind::Usage, message)
    }

    pub fn failure(message: impl Into<String>) -> Self {
        Self::new(Kind::Failure, message)
    }

    pub fn no_identity() -> Self {
        Self::refused("git does not know who you are, and each change names its author")
        .hint("run `git config --global user.name <name>` and `git config --global user.email <address>`")
    }

    pub fn rewritten(message: String) -> Self {
        Self::refused(message)
            .hint("if that was deliberate, run `git oracle sync --accept-rewrite`")
            .hint("to put back what was lost, run `git oracle sync --restore`")
    }

    /// The same error, with its consequence put before the message.
    #[must_use]
    pub fn so(self, consequence: impl fmt::Display) -> Self {
        Self { message: format!("{consequence}: {}", self.message), ..self }
    }

    #[must_use]
    pub fn hint(mut self, hint: impl Into<String>) -> Self {
        self.hints.push(hint.into());
        self
    }

    /// Whether this is a cache error. Code that ignores errors must still return these, or the cache is never
    /// repaired.
    pub fn concerns_cache(&self) -> bool {
        matches!(self.kind, Kind::Cache | Kind::CacheBusy | Kind::CacheStale)
    }
}

impl fmt::Display for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.message)
    }
}

/// Converts another library's error into a failure that names what was being attempted.
pub trait Context<T> {
    fn context(self, attempt: impl fmt::Display) -> Result<T>;
}

impl<T, E: std::error::Error> Context<T> for Result<T, E> {
    fn context(self, attempt: impl fmt::Display) -> Result<T> {
        self.map_err(|error| {
            let mut message = format!("cannot {attempt}: {error}");
            let mut source = error.source();
            while let Some(cause) = source {
                let text = cause.to_string();
                if !message.contains(&text) {
                    message = format!("{message}: {text}");
                }
                source = cause.source();
            }
            Error::failure(message)
        })
    }
}
