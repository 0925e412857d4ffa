//! Stated limits, far above real use. `docs/reference/format.md` lists them.

use super::error::{Error, Result};

pub const QUESTION_BYTES: usize = 4 * 1024;
/// The size of a one-line value, such as an option, a reason, a path or an asker.
pub const LINE_BYTES: usize = 1024;
pub const ANSWER_BYTES: usize = 32 * 1024;
pub const OPTIONS: usize = 32;
pub const PATHS: usize = 64;
pub const FILE_BYTES: u64 = 2 * 1024 * 1024;
/// General documentation files under one second-level folder. A larger folder is skipped unless the
/// configuration names it.
pub const PROSE_FILES: usize = 2000;
/// Paragraphs, headings, rows and the like in one document.
pub const BLOCKS: usize = 50_000;
/// The size of a document once its headings and lead-ins are repeated above each passage.
pub const EXPANDED_BYTES: usize = 16 * 1024 * 1024;
/// The total number of cells missing from short rows in a document's Markdown tables.
pub const MISSING_CELLS: usize = 250_000;
/// Entries in one decision log. Each entry is a source, and is compared with the others to distinguish it.
pub const LOG_ENTRIES: usize = 5000;
/// The nesting depth of lists and quotations in a document.
pub const NESTING: usize = 32;
/// Globs in the front matter of one document.
pub const GLOBS: usize = 256;
/// `check` skips a changed file that is larger than this.
pub const CHECKED_FILE_BYTES: u64 = 16 * 1024 * 1024;
/// The size of a rule's compiled regular expression.
pub const COMPILED_PATTERN_BYTES: usize = 4 * 1024 * 1024;
/// A longer shell command is not parsed, so it needs a person's ruling.
pub const COMMAND_BYTES: usize = 64 * 1024;
pub const COMMAND_PARTS: usize = 4000;
pub const REVIEWERS: usize = 32;
/// Findings in one reviewer's envelope.
pub const FINDINGS: usize = 500;
/// The largest amount of a plan that is sent to a model.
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
