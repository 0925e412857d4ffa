//! What a sync or a proposal did.

use schemars::JsonSchema;
use serde::Serialize;

use super::faults::Fault;

#[derive(Debug, Clone, Default, Serialize, JsonSchema)]
pub struct Synced {
    pub remote: String,
    /// The number of commits received from the team's branch.
    pub received: usize,
    pub sent: usize,
    pub proposal: Option<Proposed>,
    /// The proposals whose commits stay unpublished until they are merged or withdrawn.
    pub held: Vec<Unmerged>,
    /// The subjects of the commits that were withdrawn.
    pub withdrawn: Vec<String>,
    /// The faults that kept some commits from being pushed. The other commits were delivered.
    pub set_aside: Vec<Fault>,
    pub pending: usize,
    pub conflicts: usize,
}

#[derive(Debug, Clone, Serialize, JsonSchema)]
pub struct Proposed {
    pub name: String,
    pub remote: String,
    pub branch: String,
    pub base: String,
    pub commits: usize,
    /// False if the proposal holds only questions and ledger entries, which need no review.
    pub needs_review: bool,
    /// A link that opens a pull request. Null unless the remote is on GitHub or GitLab.
    pub url: Option<String>,
    pub title: String,
    pub description: String,
}

#[derive(Debug, Clone, Serialize, JsonSchema)]
pub struct Unmerged {
    pub name: String,
    pub commits: usize,
    /// Whether the proposal's branch was deleted without being merged.
    pub closed: bool,
}
