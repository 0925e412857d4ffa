//! Link keys: labels on indexed documents, by which related documents are looked up.

use crate::sources::Artifact;
use crate::store::records::Id;

/// Marks each source that should have been read but could not be.
pub const UNREADABLE: &str = "unreadable";

/// Marks each record whose scope depends on which paths the tree has.
pub const NAMES_PATHS: &str = "names paths";

/// Marks each decision and document that has a rule for `check`.
pub const HAS_RULES: &str = "has rules";

/// Marks each page that scopes or confirms a document, or once did.
pub const TEACHES: &str = "teaches";

/// Marks a record that a reference with this key may mean.
pub fn is(key: &str) -> String {
    format!("is {key}")
}

/// Marks a record that supersedes or amends a record with this key.
pub fn changes(key: &str) -> String {
    format!("changes {key}")
}

/// Marks a record that was written from this stored decision.
pub fn stored_as(decision: &Id) -> String {
    format!("stored as {decision}")
}

/// Marks a file that a symbolic link at `path` points to.
pub fn shown_at(path: &str) -> String {
    format!("at {path}")
}

pub fn sibling(siblings: &str, has_status: bool) -> String {
    format!("among {siblings} {has_status}")
}

/// Marks every record that has the same number as `artifact` and is in the same folder.
pub fn revision(artifact: &Artifact) -> Option<String> {
    let number = artifact.identity.as_ref()?.number.filter(|_| artifact.entry.is_none())?;
    Some(format!("number {number} in {}", artifact.siblings.as_ref()?))
}
/// Marks a page that names `citation`. The key keeps only the citation's last name, which stays the same when
/// a decision is drained or a record's citation gains a path.
pub fn cites(citation: &str) -> String {
    let name = citation.split(" (").next().unwrap_or(citation).trim_matches(['[', ']']);
    let name = name.trim_start_matches("queue q-").rsplit('/').next().unwrap_or(name);
    format!("cites {}", name.split('.').next().unwrap_or(name))
}
