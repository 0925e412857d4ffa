//! What the bridge and its job need of the token and of the project's settings.

use schemars::JsonSchema;
use serde::Serialize;
use serde_json::Value;

use super::{Tracker, User, escaped};
use crate::base::{Error, Result};
use crate::sharing::Forge;

const TOKEN: &str = "GIT_ORACLE_TOKEN";

#[derive(Debug, Serialize, JsonSchema)]
pub struct Requirement {
    pub name: String,
    pub standing: RequirementState,
    /// What is wrong, and how to fix it. Null if the requirement is met.
    pub detail: Option<String>,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
pub enum RequirementState {
    Ok,
    Missing,
    /// The token lacks the access that is needed to check this requirement.
    Unknown,
}

impl Requirement {
    /// `is_met` is `None` if the token cannot check the requirement.
    pub fn new(name: impl Into<String>, is_met: Option<bool>, remedy: &str) -> Self {
        let (standing, detail) = match is_met {
            Some(true) => (RequirementState::Ok, None),
            Some(false) => (RequirementState::Missing, Some(remedy.to_owned())),
            None => (
                RequirementState::Unknown,
                Some(format!("the token cannot see this; if it is not so, {remedy}")),
            ),
        };
        Self { name: name.into(), standing, detail }
    }

    pub fn tried(name: &str, outcome: Result<()>) -> Self {
        let told = |Error { message, hints, .. }| [vec![message], hints].concat().join("; ");
        Self::new(name, Some(outcome.is_ok()), &outcome.err().map(told).unwrap_or_default())
    }
}

impl Tracker {
    /// Checks the token and the project's settings. `branch` is the store's branch.
    pub fn requirements(&self, branch: &str, is_reviewed: bool) -> Result<Vec<Requirement>> {
        let project = self.api.call("GET", &self.root, None);
        let reads = Requirement::tried("the token reads the project", project.clone().map(drop));
        let Ok(project) = project else { return Ok(vec![reads]) };
        let has_issues = super::first(&project, ["has_issues", "issues_enabled"]).as_bool();
        let writes = self.check_own_rights().and_then(|()| self.save_label());
        let owner = User::from(&project["owner"]);
        let mut all = vec![
            reads,
            Requirement::new("issues are on", has_issues, "turn them on in the project's settings"),
            Requirement::tried("the token writes issues", writes),
        ];
        if self.forge == Forge::Gitea {
            all.push(Requirement::tried(
                "the token sees who may write",
                self.may_write(&owner).map(drop),
            ));
        }
        let folder = if self.forge == Forge::Gitlab { "repository/branches" } else { "branches" };
        let store = self.setting(&format!("{folder}/{}", escaped(branch)))?.unwrap_or_default();
        if let Some(may_push) = super::first(&store, ["user_can_push", "can_push"]).as_bool() {
            let remedy = "give it write access and allow that in the branch's protection, or run `git oracle config review true`";
            let name = format!("the token may push to {branch}");
            all.extend((!is_reviewed).then(|| Requirement::new(name, Some(may_push), remedy)));
        }
        all.extend(match self.forge {
            Forge::Github => self.of_github(is_reviewed)?,
            Forge::Gitea => self.of_gitea(&project)?,
            Forge::Gitlab => self.of_gitlab(branch, store["protected"] == true)?,
        });
        Ok(all)
    }

    fn of_github(&self, is_reviewed: bool) -> Result<Vec<Requirement>> {
        let flag = |path, key: &str| {
            Ok::<_, Error>(self.setting(path)?.and_then(|all| all[key].as_bool()))
        };
        let is_on = flag("actions/permissions", "enabled")?;
        let mut all =
            vec![Requirement::new("Actions are on", is_on, "turn them on in Settings > Actions")];
        if is_reviewed {
            all.push(Requirement::new(
                "Actions may open pull requests",
                flag("actions/permissions/workflow", "can_approve_pull_request_reviews")?,
                "tick \"Allow GitHub Actions to create and approve pull requests\" in Settings > Actions",
            ));
        }
        Ok(all)
    }

    fn of_gitea(&self, project: &Value) -> Result<Vec<Requirement>> {
        let has_secret = |path: String| {
            let listed = self.api.list(&format!("{path}/actions/secrets"), "").ok()?;
            Some(listed.iter().any(|secret| secret["name"] == TOKEN))
        };
        let organisation = format!("orgs/{}", escaped(&User::from(&project["owner"]).login));
        let is_set = match has_secret(self.root.clone()) {
            Some(false) if matches!(self.api.find(&organisation), Ok(Some(_))) => {
                has_secret(organisation)
            }
            known => known,
        };
        Ok(vec![
            Requirement::new(
                "Actions are on",
                project["has_actions"].as_bool(),
                "turn them on in the repository's settings, and register a runner",
            ),
            Requirement::new(
                format!("the secret {TOKEN} is set"),
                is_set,
                "add it in Settings > Actions > Secrets",
            ),
        ])
    }

    fn of_gitlab(&self, branch: &str, is_protected: bool) -> Result<Vec<Requirement>> {
        let reply = self.api.send("GET", &format!("{}/variables/{TOKEN}", self.root), None)?;
        let reaches_job = match reply.status {
            200 => Some(is_protected || reply.body["protected"] != true),
            404 => Some(false),
            _ => None,
        };
        let is_ours = |schedule: &Value| {
            let name = schedule["ref"].as_str().map(|name| name.trim_start_matches("refs/heads/"));
            schedule["active"] == true && name == Some(branch)
        };
        let schedules = self.api.list(&format!("{}/pipeline_schedules", self.root), "").ok();
        Ok(vec![
            Requirement::new(
                format!("the project's variable {TOKEN} reaches the job"),
                reaches_job,
                &format!("add it in Settings > CI/CD; if it is protected, protect {branch} too"),
            ),
            Requirement::new(
                format!("a pipeline is scheduled on {branch}"),
                schedules.map(|all| all.iter().any(is_ours)),
                "add a daily one in Build > Pipeline schedules",
            ),
        ])
    }

    /// Reads one of the project's settings. `None` if the token may not see the setting.
    fn setting(&self, path: &str) -> Result<Option<Value>> {
        let reply = self.api.send("GET", &format!("{}/{path}", self.root), None)?;
        Ok((reply.status == 200).then_some(reply.body))
    }
}
