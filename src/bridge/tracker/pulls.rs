//! Pull requests, which GitLab calls merge requests.

use serde_json::{Value, json};

use super::{Comment, Tracker, first, text_of};
use crate::base::git::Oid;
use crate::base::{Result, text};
use crate::sharing::{Forge, Proposed};

pub struct Pull {
    pub number: u64,
    pub url: String,
    pub state: PullState,
    /// The ref under which the forge keeps the pull request's commits.
    pub tip: String,
    pub branch: String,
    pub base: String,
    is_from_fork: bool,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum PullState {
    Open,
    Merged,
    /// Closed without being merged.
    Closed,
}

impl Tracker {
    pub(super) fn pulls_path(&self) -> String {
        let kind = if self.forge == Forge::Gitlab { "merge_requests" } else { "pulls" };
        format!("{}/{kind}", self.root)
    }

    fn pull_from(&self, one: &Value) -> Pull {
        let is_gitlab = self.forge == Forge::Gitlab;
        let number = first(one, ["iid", "number"]).as_u64().unwrap_or(0);
        let branch =
            |key: &str, lab: &str| text_of(if is_gitlab { &one[lab] } else { &one[key]["ref"] });
        let project =
            |key: &str, lab: &str| if is_gitlab { &one[lab] } else { &one[key]["repo"]["id"] };
        Pull {
            number,
            url: text_of(first(one, ["html_url", "web_url"])),
            state: match one["state"].as_str() {
                _ if !one["merged_at"].is_null() => PullState::Merged,
                Some("merged") => PullState::Merged,
                Some("closed") => PullState::Closed,
                _ => PullState::Open,
            },
            tip: format!(
                "refs/{}/{number}/head",
                if is_gitlab { "merge-requests" } else { "pull" }
            ),
            branch: branch("head", "source_branch"),
            base: branch("base", "target_branch"),
            is_from_fork: project("head", "source_project_id")
                != project("base", "target_project_id"),
        }
    }

    pub fn pull(&self, number: u64) -> Result<Pull> {
        Ok(self.pull_from(&self.api.call(
            "GET",
            &format!("{}/{number}", self.pulls_path()),
            None,
        )?))
    }

    pub fn open_pulls(&self) -> Result<Vec<Pull>> {
        let state = if self.forge == Forge::Gitlab { "state=opened" } else { "state=open" };
        Ok(self
            .api
            .list(&self.pulls_path(), state)?
            .iter()
            .map(|one| self.pull_from(one))
            .collect())
    }

    /// The proposal's open pull request, which is opened if there is none.
    pub fn pull_for(&self, Proposed { branch, base, .. }: &Proposed) -> Result<Pull> {
        let is_it =
            |pull: &Pull| (&pull.branch, &pull.base) == (branch, base) && !pull.is_from_fork;
        if let Some(pull) = self.open_pulls()?.into_iter().find(is_it) {
            return Ok(pull);
        }
        let title = "Answers from the issues";
        let body =
            "`git oracle diff` shows them word by word. To reject them, close this pull request.";
        let fields = match self.forge {
            Forge::Gitlab => {
                json!({"source_branch": branch, "target_branch": base, "title": title, "description": body})
            }
            _ => json!({"head": branch, "base": base, "title": title, "body": body}),
        };
        Ok(self.pull_from(&self.api.call("POST", &self.pulls_path(), Some(&fields))?))
    }

    /// Sets the commit's status. Branch protection can require this status by its name, `git-oracle/check`.
    pub fn put_status(&self, commit: Oid, passes: bool, description: &str) -> Result<()> {
        let failure = if self.forge == Forge::Gitlab { "failed" } else { "failure" };
        let fields = json!({
            "state": if passes { "success" } else { failure },
            "context": "git-oracle/check",
            "description": text::abridge(description, 140),
        });
        self.api.call("POST", &format!("{}/statuses/{commit}", self.root), Some(&fields)).map(drop)
    }

    pub(super) fn pull_comments_path(&self, number: u64) -> String {
        self.comments_path(number).replace(
            "/issues/",
            if self.forge == Forge::Gitlab { "/merge_requests/" } else { "/issues/" },
        )
    }

    pub fn pull_comments(&self, number: u64) -> Result<Vec<Comment>> {
        self.comments_at(&self.pull_comments_path(number))
    }

    /// Replaces the comment `old`, or else adds one.
    pub fn put_pull_comment(&self, number: u64, old: Option<u64>, body: &str) -> Result<()> {
        let (method, path) = match (old, self.forge) {
            (None, _) => ("POST", self.pull_comments_path(number)),
            (Some(id), Forge::Gitlab) => {
                ("PUT", format!("{}/{id}", self.pull_comments_path(number)))
            }
            (Some(id), _) => ("PATCH", format!("{}/issues/comments/{id}", self.root)),
        };
        self.api.call(method, &path, Some(&json!({"body": body}))).map(drop)
    }
}
