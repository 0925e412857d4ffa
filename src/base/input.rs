//! Prepares callers' input for storage: limits its size, escapes control characters and keeps out
//! credentials.

use std::time::Duration;

use super::error::{Error, Result};
use super::warning::{Warning, Warnings};
use super::{limits, text};

/// Cleans a line that an agent wrote. A credential is masked rather than refused, so that the agent can
/// continue.
pub fn asked(what: &str, raw: &str, limit: usize, warnings: &Warnings) -> Result<String> {
    limits::check_size(what, raw, limit)?;
    if let Some(kind) = text::secrets::find(raw) {
        warnings.add(Warning::new(format!("masked a likely {kind} in the {what}")));
    }
    required(what, text::one_line(&text::secrets::mask(raw)))
}

/// Cleans a person's position. A credential is refused, because masking it would change what was decided.
pub fn position(what: &str, raw: &str) -> Result<String> {
    limits::check_size(what, raw, limits::ANSWER_BYTES)?;
    refuse_secret(what, raw)?;
    required(what, text::clean(raw))
}

pub fn line(what: &str, raw: &str) -> Result<String> {
    limits::check_size(what, raw, limits::LINE_BYTES)?;
    refuse_secret(what, raw)?;
    required(what, text::one_line(raw))
}

pub fn reason(raw: Option<&str>) -> Result<Option<String>> {
    raw.map(|raw| line("reason", raw)).transpose()
}

pub fn refuse_secret(what: &str, raw: &str) -> Result<()> {
    let Some(kind) = text::secrets::find(raw) else { return Ok(()) };
    Err(Error::refused(format!("the {what} holds a likely {kind}, so nothing was written"))
        .hint("say where the credential is kept instead; everyone with a clone can read the store"))
}

fn required(what: &str, text: String) -> Result<String> {
    if text.is_empty() {
        Err(Error::usage(format!("the {what} is empty")).hint("give it as text, in quotes"))
    } else {
        Ok(text)
    }
}

/// A setting that is a number of seconds.
pub fn seconds(key: &str, config: impl Fn(&str) -> Option<String>) -> Result<Option<Duration>> {
    let Some(value) = config(key) else { return Ok(None) };
    let seconds = value.parse().ok().filter(|seconds| (0.0..=86_400.0).contains(seconds));
    let invalid = || {
        Error::usage(format!("{key} is {value}, not a number of seconds"))
            .hint(format!("run `git config {key} 60`"))
    };
    seconds.map(|seconds| Some(Duration::from_secs_f64(seconds))).ok_or_else(invalid)
}
