//! The keys by which documents find each other in the index.

use crate::sources::Artifact;
use crate::store::records::Id;

/// From each source that should have been read and could not be.
pub const UNREADABLE: &str = "unreadable";

/// From each record whose scope depends on which paths the tree has.
pub const NAMES_PATHS: &str = "names paths";

/// From each decision and document that has a rule for `check`.
pub const HAS_RULES: &str = "has rules";

/// From each page that scopes or confirms a document, or once did.
pub const TEACHES: &str = "teaches";

/// From a record that a reference with this key may mean.
pub fn is(key: &str) -> String {
    format!("is {key}")
}

/// From a record that supersedes or amends one with this key.
pub fn changes(key: &str) -> String {
    format!("changes {key}")
}

/// From a record that was written from this stored decision.
pub fn stored_as(decision: &Id) -> String {
    format!("stored as {decision}")
}

/// From a file that a symbolic link shows at `path`.
pub fn shown_at(path: &str) -> String {
    format!("at {path}")
}

pub fn sibling(siblings: &str, has_status: bool) -> String {
    format!("among {siblings} {has_status}")
}

/// From each record that has this one's number, in its folder.
pub fn revision(artifact: &Artifact) -> Option<String> {
    let number = artifact.identity.as_ref()?.number.filter(|_| artifact.entry.is_none())?;
    Some(format!("number {number} in {}", artifact.siblings.as_ref()?))
}
/// The link to whatever a citation names. It keeps only the last name in the citation, which
/// stays the same when a decision is drained or a record's citation comes to need its path.
pub fn cites(citation: &str) -> String {
    let name = citation.split(" (").next().unwrap_or(citation).trim_matches(['[', ']']);
    let name = name.trim_start_matches("queue q-").rsplit('/').next().unwrap_or(name);
    format!("cites {}", name.split('.').next().unwrap_or(name))
}
