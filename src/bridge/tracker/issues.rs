//! Issues, comments and people, in one shape for the three forges.

use std::cell::{OnceCell, RefCell};
use std::collections::HashMap;

use percent_encoding::{AsciiSet, NON_ALPHANUMERIC, utf8_percent_encode};
use serde_json::{Value, json};

use super::api::Api;
use super::target::Target;
use crate::base::{Error, Result};
use crate::sharing::{Forge, Proposed};

const LABEL: &str = "oracle";
const RESERVED: &AsciiSet = &NON_ALPHANUMERIC.remove(b'-').remove(b'_').remove(b'.');
/// GitLab's lowest role that may push.
const DEVELOPER: u64 = 30;

pub struct Tracker {
    api: Api,
    forge: Forge,
    /// The project's path in the API.
    root: String,
    label: OnceCell<Value>,
    writers: RefCell<HashMap<String, bool>>,
}

#[derive(Clone)]
pub struct Issue {
    pub number: u64,
    pub url: String,
    pub body: String,
    pub author: User,
    pub is_open: bool,
    pub comments: u64,
    pub updated: String,
}

pub struct Pull {
    pub number: u64,
    /// The ref that the forge keeps its commits under.
    pub tip: String,
    pub branch: String,
    pub base: String,
}

pub struct Comment {
    pub id: u64,
    pub body: String,
    pub author: User,
    pub is_edited: bool,
    /// Whether a program posted it in its author's name.
    pub is_relayed: bool,
}

#[derive(Clone)]
pub struct User {
    pub id: i64,
    pub login: String,
    is_app: bool,
}

fn escaped(text: &str) -> String {
    utf8_percent_encode(text, RESERVED).to_string()
}

/// The forges' names for one field.
fn first<'v>(object: &'v Value, keys: [&str; 2]) -> &'v Value {
    if object[keys[0]].is_null() { &object[keys[1]] } else { &object[keys[0]] }
}

fn text_of(value: &Value) -> String {
    value.as_str().unwrap_or_default().to_owned()
}

impl From<&Value> for User {
    fn from(user: &Value) -> Self {
        let id = user["id"].as_i64().unwrap_or(0);
        // Gitea's own jobs have an id below zero.
        Self {
            id,
            login: text_of(first(user, ["login", "username"])),
            is_app: user["type"] == "Bot" || id == -2,
        }
    }
}

impl From<&Value> for Issue {
    fn from(issue: &Value) -> Self {
        Self {
            number: first(issue, ["iid", "number"]).as_u64().unwrap_or(0),
            url: text_of(first(issue, ["html_url", "web_url"])),
            body: text_of(first(issue, ["body", "description"])),
            author: first(issue, ["user", "author"]).into(),
            is_open: issue["state"] != "closed",
            comments: first(issue, ["comments", "user_notes_count"]).as_u64().unwrap_or(0),
            updated: text_of(&issue["updated_at"]),
        }
    }
}

impl Tracker {
    pub fn new(target: Target) -> Self {
        let root = match target.forge {
            Forge::Gitlab => format!("projects/{}", escaped(&target.project)),
            _ => format!("repos/{}", target.project),
        };
        Self {
            forge: target.forge,
            root,
            api: Api::new(target),
            label: OnceCell::new(),
            writers: RefCell::default(),
        }
    }

    pub fn open_issues(&self) -> Result<Vec<Issue>> {
        self.issues(if self.forge == Forge::Gitlab { "state=opened" } else { "state=open" })
    }

    pub fn closed_since(&self, date: &str) -> Result<Vec<Issue>> {
        let key = if self.forge == Forge::Gitlab { "updated_after" } else { "since" };
        self.issues(&format!("state=closed&{key}={}", escaped(&format!("{date}T00:00:00Z"))))
    }

    fn issues(&self, query: &str) -> Result<Vec<Issue>> {
        let only_issues = if self.forge == Forge::Gitea { "&type=issues" } else { "" };
        let listed = self.api.list(
            &format!("{}/issues", self.root),
            &format!("{query}&labels={LABEL}{only_issues}"),
        )?;
        Ok(listed.iter().filter(|issue| issue["pull_request"].is_null()).map(Issue::from).collect())
    }

    pub fn issue(&self, number: u64) -> Result<Option<Issue>> {
        Ok(self.api.find(&format!("{}/issues/{number}", self.root))?.as_ref().map(Issue::from))
    }

    /// It is assigned to those of `logins` who may decide.
    pub fn open(&self, title: &str, body: &str, logins: &[&str]) -> Result<Issue> {
        let mut assignees = Vec::new();
        for login in logins.iter().take(10) {
            let user = match self.forge {
                Forge::Gitlab => self
                    .api
                    .call("GET", &format!("users?username={}", escaped(login)), None)?
                    .get(0)
                    .map(User::from),
                _ => Some(User { id: 0, login: (*login).to_owned(), is_app: false }),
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
            let create =
                || self.api.call("POST", &path, Some(&json!({"name": LABEL, "color": "#5b6abf"})));
            let _ = self.label.set(known.map_or_else(create, Ok)?["id"].take());
        }
        Ok(self.label.get().cloned().unwrap_or(LABEL.into()))
    }

    fn comments_path(&self, number: u64) -> String {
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

    fn comments_at(&self, path: &str) -> Result<Vec<Comment>> {
        let comment = |one: &Value| Comment {
            id: one["id"].as_u64().unwrap_or(0),
            body: text_of(&one["body"]),
            author: first(one, ["user", "author"]).into(),
            is_edited: one["created_at"] != one["updated_at"],
            is_relayed: !one["performed_via_github_app"].is_null()
                || one["imported"] == true
                || !text_of(&one["original_author"]).is_empty(),
        };
        let listed = self.api.list(path, "")?;
        let mut comments: Vec<Comment> =
            listed.iter().filter(|one| one["system"] != true).map(comment).collect();
        comments.sort_by_key(|comment| comment.id);
        Ok(comments)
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

    /// That one, or else all that are open.
    pub fn pulls(&self, number: Option<u64>) -> Result<Vec<Pull>> {
        let (kind, state) = if self.forge == Forge::Gitlab {
            ("merge_requests", "state=opened")
        } else {
            ("pulls", "state=open")
        };
        let listed = match number {
            Some(number) => {
                vec![self.api.call("GET", &format!("{}/{kind}/{number}", self.root), None)?]
            }
            None => self.api.list(&format!("{}/{kind}", self.root), state)?,
        };
        let pull = |one: &Value| {
            let number = first(one, ["iid", "number"]).as_u64().unwrap_or(0);
            let branch = |key: &str, lab: &str| {
                text_of(if self.forge == Forge::Gitlab { &one[lab] } else { &one[key]["ref"] })
            };
            let tip = format!(
                "refs/{}/{number}/head",
                if self.forge == Forge::Gitlab { "merge-requests" } else { "pull" }
            );
            Pull {
                number,
                tip,
                branch: branch("head", "source_branch"),
                base: branch("base", "target_branch"),
            }
        };
        Ok(listed.iter().map(pull).collect())
    }

    fn pull_comments_path(&self, number: u64) -> String {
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

    /// Does nothing if the proposal has one.
    pub fn open_pull_request(
        &self,
        Proposed { branch, base, .. }: &Proposed,
        title: &str,
        body: &str,
    ) -> Result<()> {
        let (path, fields) = match self.forge {
            Forge::Gitlab => (
                "merge_requests",
                json!({"source_branch": branch, "target_branch": base, "title": title, "description": body}),
            ),
            _ => ("pulls", json!({"head": branch, "base": base, "title": title, "body": body})),
        };
        let reply = self.api.send("POST", &format!("{}/{path}", self.root), Some(&fields))?;
        if [409, 422].contains(&reply.status) {
            Ok(())
        } else {
            self.api.accepted(path, reply).map(drop)
        }
    }

    /// Whether what they post may be the bridge's own: anyone can open an issue that looks like ours.
    pub fn is_trusted(&self, user: &User) -> Result<bool> {
        Ok(user.is_app || self.may_write(user)?)
    }

    pub fn is_bot(&self, user: &User) -> Result<bool> {
        let on_gitlab = || {
            Ok(self.api.find(&format!("users/{}", user.id))?.is_none_or(|user| user["bot"] == true))
        };
        if self.forge == Forge::Gitlab { on_gitlab() } else { Ok(user.is_app) }
    }

    pub fn may_write(&self, user: &User) -> Result<bool> {
        if let Some(known) = self.writers.borrow().get(&user.login) {
            return Ok(*known);
        }
        let may_write = if self.forge == Forge::Gitlab {
            let member = self
                .api
                .find(&format!("{}/members/all/{}", self.root, user.id))?
                .unwrap_or_default();
            member["access_level"].as_u64() >= Some(DEVELOPER) && member["state"] == "active"
        } else {
            let path = format!("{}/collaborators/{}/permission", self.root, escaped(&user.login));
            match self.api.send("GET", &path, None)? {
                reply if reply.status == 404 => false,
                reply if reply.status == 403 && self.forge == Forge::Gitea => {
                    self.can_be_assigned(user)?
                }
                reply => matches!(
                    self.api.accepted(&path, reply)?["permission"].as_str(),
                    Some("write" | "admin" | "owner")
                ),
            }
        };
        self.writers.borrow_mut().insert(user.login.clone(), may_write);
        Ok(may_write)
    }

    /// Gitea tells only an administrator who may write. Those who can be assigned are the same
    /// people, except in an organisation, where they include teams that may only read.
    fn can_be_assigned(&self, user: &User) -> Result<bool> {
        let owner = self.api.target.project.split('/').next().unwrap_or_default();
        if self.api.find(&format!("orgs/{owner}"))?.is_some() {
            return Err(Error::refused("the token cannot see who may write to the repository")
                .hint("use one of the repository's administrators"));
        }
        let listed = self.api.list(&format!("{}/assignees", self.root), "")?;
        Ok(listed.iter().any(|other| User::from(other).login.eq_ignore_ascii_case(&user.login)))
    }

    /// The address by which the forge links a commit to them, and which gives none of theirs away.
    pub fn address_of(&self, User { id, login, .. }: &User) -> String {
        let host = self
            .api
            .target
            .api
            .split(['/', ':'])
            .nth(3)
            .unwrap_or_default()
            .trim_start_matches("api.");
        match self.forge {
            Forge::Github => format!("{id}+{login}@users.noreply.{host}"),
            Forge::Gitlab => format!("{id}-{login}@users.noreply.{host}"),
            Forge::Gitea => format!("{login}@noreply.{host}"),
        }
    }
}
