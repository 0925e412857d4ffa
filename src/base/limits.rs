//! Stated limits, far above real use. `docs/reference/format.md` lists them.

use super::error::{Error, Result};

pub const QUESTION_BYTES: usize = 4 * 1024;
/// An option, a reason, a path, an asker and the like.
pub const LINE_BYTES: usize = 1024;
pub const ANSWER_BYTES: usize = 32 * 1024;
pub const OPTIONS: usize = 32;
pub const PATHS: usize = 64;
pub const FILE_BYTES: u64 = 2 * 1024 * 1024;
/// General documentation in one folder two deep. More is left out until the configuration names it.
pub const PROSE_FILES: usize = 2000;
/// Paragraphs, headings, rows and the like in one document.
pub const BLOCKS: usize = 50_000;
/// A document with its headings and lead-ins written out above each of its passages.
pub const EXPANDED_BYTES: usize = 16 * 1024 * 1024;
/// The cells that the short rows of a document's Markdown tables lack.
pub const MISSING_CELLS: usize = 250_000;
/// In one decision log. Each is a source, and is told from the others by comparing them.
pub const LOG_ENTRIES: usize = 5000;
/// Lists and quotations inside one another in a document.
pub const NESTING: usize = 32;
/// In the front matter of one document.
pub const GLOBS: usize = 256;
/// A longer file of a change is not checked.
pub const CHECKED_FILE_BYTES: u64 = 16 * 1024 * 1024;
/// A rule's regular expression, once it is compiled.
pub const COMPILED_PATTERN_BYTES: usize = 4 * 1024 * 1024;
/// A longer line of shell is not parsed, and so waits for a person.
pub const COMMAND_BYTES: usize = 64 * 1024;
pub const COMMAND_PARTS: usize = 4000;
pub const REVIEWERS: usize = 32;
/// In one reviewer's envelope.
pub const FINDINGS: usize = 500;
/// As much of a plan as a model is sent.
pub const PLAN_BYTES: usize = 512 * 1024;

pub fn too_long(what: &str) -> Error {
    Error::usage(format!("{what} is over {FILE_BYTES} bytes long")).hint("shorten it")
}

pub fn check_count(what: &str, count: usize, limit: usize) -> Result<()> {
    if count <= limit {
        return Ok(());
    }
    Err(Error::usage(format!("there are {count} {what}; the limit is {limit}"))
        .hint("keep those that matter most"))
}

pub fn check_size(what: &str, text: &str, limit: usize) -> Result<()> {
    if text.len() <= limit {
        return Ok(());
    }
    Err(Error::usage(format!("the {what} is {} bytes long; the limit is {limit}", text.len()))
        .hint("shorten it, and keep long material in a committed document"))
}
