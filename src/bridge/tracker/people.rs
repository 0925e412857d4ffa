//! Who someone is on the forge, and what they may do.

use serde_json::Value;

use super::{Tracker, escaped, first, text_of};
use crate::base::{Error, Result};
use crate::sharing::Forge;

/// GitLab's lowest role that may push.
const DEVELOPER: u64 = 30;

#[derive(Clone)]
pub struct User {
    pub id: i64,
    pub login: String,
    is_app: bool,
}

impl From<&Value> for User {
    fn from(user: &Value) -> Self {
        let id = user["id"].as_i64().unwrap_or(0);
        // Gitea's own CI jobs act as the user with id -2.
        Self {
            id,
            login: text_of(first(user, ["login", "username"])),
            is_app: user["type"] == "Bot" || id == -2,
        }
    }
}

impl Tracker {
    /// Fails unless the token's account has write access. Without that access, a forge silently drops the
    /// label of a new issue, and no later pass would find the issue.
    pub fn check_own_rights(&self) -> Result<()> {
        let reply = self.api.send("GET", "user", None)?;
        // A CI job's token belongs to no account, and a token with few scopes may not reveal its account.
        if [403, 404].contains(&reply.status) {
            return Ok(());
        }
        let own = User::from(&self.api.accepted("user", reply)?);
        if self.is_trusted(&own)? {
            return Ok(());
        }
        Err(Error::refused(format!("the token's account, {}, has no write access", own.login))
            .hint("give it that access, or use another token"))
    }

    /// Whether a post by `user` can be trusted as the bridge's own. Anyone can open an issue that looks like
    /// ours.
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

    /// A fallback for Gitea, which shows write access only to administrators. The possible assignees are the
    /// same people as the writers, except in an organisation, where they include read-only teams.
    fn can_be_assigned(&self, user: &User) -> Result<bool> {
        let owner = self.api.target.project.split('/').next().unwrap_or_default();
        if self.api.find(&format!("orgs/{owner}"))?.is_some() {
            return Err(Error::refused("the token cannot see who may write to the repository")
                .hint("use a repository administrator's token"));
        }
        let listed = self.api.list(&format!("{}/assignees", self.root), "")?;
        Ok(listed.iter().any(|other| User::from(other).login.eq_ignore_ascii_case(&user.login)))
    }

    /// The user's no-reply email address, which links a commit to their account without revealing a real
    /// address.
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
