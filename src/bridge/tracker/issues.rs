//! Issues and their comments.

use serde_json::{Value, json};

use super::api::GRAPHQL;
use super::{Tracker, User, escaped, first, text_of};
use crate::base::{Error, Result};
use crate::sharing::Forge;

const LABEL: &str = "oracle";
const LABEL_COLOUR: &str = "5b6abf";

#[derive(Clone)]
pub struct ForgeIssue {
    pub number: u64,
    pub url: String,
    pub body: String,
    pub author: User,
    pub is_open: bool,
    pub comments: u64,
    pub updated: String,
    /// When it was closed.
    pub closed: String,
}

#[derive(Clone)]
pub struct Comment {
    pub id: u64,
    pub body: String,
    pub author: User,
    /// Whether the comment was updated after it was created. On GitLab a reaction counts as an update.
    has_changed: bool,
    /// The GraphQL id of a GitHub comment on a diff. Submitting its review updates such a comment without an
    /// edit.
    review_node: Option<String>,
    /// Whether a program posted it in its author's name.
    pub is_relayed: bool,
}

impl From<&Value> for ForgeIssue {
    fn from(issue: &Value) -> Self {
        Self {
            number: first(issue, ["iid", "number"]).as_u64().unwrap_or(0),
            url: text_of(first(issue, ["html_url", "web_url"])),
            body: text_of(first(issue, ["body", "description"])),
            author: first(issue, ["user", "author"]).into(),
            is_open: issue["state"] != "closed",
            comments: first(issue, ["comments", "user_notes_count"]).as_u64().unwrap_or(0),
            updated: text_of(&issue["updated_at"]),
            closed: text_of(&issue["closed_at"]),
        }
    }
}

impl From<&Value> for Comment {
    fn from(one: &Value) -> Self {
        Self {
            id: one["id"].as_u64().unwrap_or(0),
            body: text_of(&one["body"]),
            author: first(one, ["user", "author"]).into(),
            has_changed: one["created_at"] != one["updated_at"],
            review_node: one["node_id"]
                .as_str()
                .filter(|_| one["path"].is_string())
                .map(str::to_owned),
            is_relayed: !one["performed_via_github_app"].is_null()
                || one["imported"] == true
                || !text_of(&one["original_author"]).is_empty(),
        }
    }
}

impl Tracker {
    pub fn open_issues(&self) -> Result<Vec<ForgeIssue>> {
        self.issues(if self.forge == Forge::Gitlab { "state=opened" } else { "state=open" })
    }

    pub fn closed_since(&self, date: &str) -> Result<Vec<ForgeIssue>> {
        let key = if self.forge == Forge::Gitlab { "updated_after" } else { "since" };
        self.issues(&format!("state=closed&{key}={}", escaped(&format!("{date}T00:00:00Z"))))
    }

    fn issues(&self, query: &str) -> Result<Vec<ForgeIssue>> {
        let only_issues = if self.forge == Forge::Gitea { "&type=issues" } else { "" };
        let listed = self.api.list(
            &format!("{}/issues", self.root),
            &format!("{query}&labels={LABEL}{only_issues}"),
        )?;
        Ok(listed
            .iter()
            .filter(|issue| issue["pull_request"].is_null())
            .map(ForgeIssue::from)
            .collect())
    }

    pub fn issue(&self, number: u64) -> Result<Option<ForgeIssue>> {
        Ok(self.api.find(&format!("{}/issues/{number}", self.root))?.as_ref().map(ForgeIssue::from))
    }

    /// Opens an issue, and assigns it to those of `logins` who have write access.
    pub fn open(&self, title: &str, body: &str, logins: &[&str]) -> Result<ForgeIssue> {
        let mut assignees = Vec::new();
        for login in logins.iter().take(10) {
            let user = match self.forge {
                Forge::Gitlab => self
                    .api
                    .call("GET", &format!("users?username={}", escaped(login)), None)?
                    .get(0)
                    .map(User::from),
                _ => Some(User::from(&json!({"login": login}))),
            };
            if let Some(user) = user
                && self.may_write(&user)?
            {
                assignees.push(if self.forge == Forge::Gitlab {
                    json!(user.id)
                } else {
                    json!(user.login)
                });
            }
        }
        let fields = match self.forge {
            Forge::Gitlab => {
                json!({"title": title, "description": body, "labels": LABEL, "assignee_ids": assignees})
            }
            _ => {
                json!({"title": title, "body": body, "labels": [self.label()?], "assignees": assignees})
            }
        };
        Ok((&self.api.call("POST", &format!("{}/issues", self.root), Some(&fields))?).into())
    }

    /// Gitea takes a label by its id, and does not create one by itself.
    fn label(&self) -> Result<Value> {
        if self.forge == Forge::Gitea && self.label.get().is_none() {
            let path = format!("{}/labels", self.root);
            let known = self.api.list(&path, "")?.into_iter().find(|label| label["name"] == LABEL);
            let create = || {
                self.api.call(
                    "POST",
                    &path,
                    Some(&json!({"name": LABEL, "color": format!("#{LABEL_COLOUR}")})),
                )
            };
            let _ = self.label.set(known.map_or_else(create, Ok)?["id"].take());
        }
        Ok(self.label.get().cloned().unwrap_or(LABEL.into()))
    }

    /// Tests write access to the project's issues, by saving the bridge's label unchanged (or creating it).
    pub(super) fn save_label(&self) -> Result<()> {
        let path = format!("{}/labels", self.root);
        let known = self.api.list(&path, "")?.into_iter().find(|label| label["name"] == LABEL);
        let sign = if self.forge == Forge::Github { "" } else { "#" };
        let new = json!({"name": LABEL, "color": format!("{sign}{LABEL_COLOUR}")});
        let (method, path, fields) = match (known, self.forge) {
            (None, _) => ("POST", path, new),
            (Some(label), forge) => {
                let key =
                    if forge == Forge::Github { LABEL.into() } else { label["id"].to_string() };
                let method = if forge == Forge::Gitlab { "PUT" } else { "PATCH" };
                (method, format!("{path}/{key}"), json!({"color": label["color"]}))
            }
        };
        self.api.call(method, &path, Some(&fields)).map(drop)
    }

    pub(super) fn comments_path(&self, number: u64) -> String {
        format!(
            "{}/issues/{number}/{}",
            self.root,
            if self.forge == Forge::Gitlab { "notes" } else { "comments" }
        )
    }

    /// Oldest first.
    pub fn comments(&self, number: u64) -> Result<Vec<Comment>> {
        self.comments_at(&self.comments_path(number))
    }

    pub(super) fn comments_at(&self, path: &str) -> Result<Vec<Comment>> {
        let listed = self.api.list(path, "")?;
        let mut comments: Vec<Comment> =
            listed.iter().filter(|one| one["system"] != true).map(Comment::from).collect();
        comments.sort_by_key(|comment| comment.id);
        Ok(comments)
    }

    pub fn is_edited(&self, comment: &Comment) -> Result<bool> {
        if let Some(node) = comment.review_node.as_ref().filter(|_| comment.has_changed) {
            let query = "query($id: ID!) { node(id: $id) { ... on Comment { lastEditedAt } } }";
            let reply = self.api.call(
                "POST",
                GRAPHQL,
                Some(&json!({"query": query, "variables": {"id": node}})),
            )?;
            let edited = reply["data"]["node"].get("lastEditedAt").map(|time| !time.is_null());
            return edited
                .ok_or_else(|| Error::failure("GitHub did not say whether a comment was edited"));
        }
        if self.forge != Forge::Gitlab || !comment.has_changed {
            return Ok(comment.has_changed);
        }
        let query = format!(
            r#"{{ note(id: "gid://gitlab/Note/{}") {{ lastEditedBy {{ id }} }} }}"#,
            comment.id
        );
        let reply = self.api.call("POST", GRAPHQL, Some(&json!({"query": query})))?;
        let editor = reply["data"]["note"].get("lastEditedBy");
        let unknown = || Error::failure("GitLab did not say whether a comment was edited");
        editor.map(|editor| !editor.is_null()).ok_or_else(unknown)
    }

    pub fn address_of_comment(&self, issue: &ForgeIssue, comment: &Comment) -> String {
        let anchor = if self.forge == Forge::Gitlab { "note_" } else { "issuecomment-" };
        format!("{}#{anchor}{}", issue.url, comment.id)
    }

    pub fn comment(&self, number: u64, body: &str) -> Result<()> {
        self.api.call("POST", &self.comments_path(number), Some(&json!({"body": body}))).map(drop)
    }

    pub fn set_open(&self, number: u64, is_open: bool) -> Result<()> {
        let (method, fields) = match self.forge {
            Forge::Gitlab => {
                ("PUT", json!({"state_event": if is_open { "reopen" } else { "close" }}))
            }
            _ => ("PATCH", json!({"state": if is_open { "open" } else { "closed" }})),
        };
        self.api.call(method, &format!("{}/issues/{number}", self.root), Some(&fields)).map(drop)
    }
}
