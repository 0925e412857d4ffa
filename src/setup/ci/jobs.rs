//! Generates each CI job's file from the templates in this folder.

use super::pin::Pin;
use crate::base::text;
use crate::sharing::{BRIDGE_WORKFLOW, Forge};

/// The committer email of the bridge's commits. A job uses it to avoid running the bridge on those commits.
const BOT: &str = "git-oracle@noreply.invalid";
pub const PAGES_WORKFLOW: &str = "oracle-pages.yml";

pub struct Jobs<'a> {
    pub forge: Forge,
    /// The store's branch.
    pub branch: &'a str,
    pub pin: &'a Pin,
    pub has_pages: bool,
}

impl Jobs<'_> {
    /// The files for the store's branch, each as its path and its text.
    pub fn for_store(&self) -> Vec<(String, String)> {
        let path = self.forge.jobs_path();
        if self.forge == Forge::Gitlab {
            let pages = if self.has_pages { include_str!("gitlab-pages.yml") } else { "" };
            return vec![(
                path.to_owned(),
                self.filled(&[include_str!("gitlab.yml"), pages].concat()),
            )];
        }
        let verify = ("oracle-verify.yml", self.filled(include_str!("verify.yml")));
        let all = [verify].into_iter().chain(self.for_default_branch());
        all.map(|(name, text)| (format!("{path}/{name}"), text)).collect()
    }

    /// The workflows for the default branch, each as its file name and its text. Comments and schedules
    /// trigger only the workflows on that branch.
    pub fn for_default_branch(&self) -> Vec<(&'static str, String)> {
        let mut all = vec![
            (BRIDGE_WORKFLOW, include_str!("bridge.yml")),
            ("oracle-daily.yml", include_str!("daily.yml")),
        ];
        all.extend(self.has_pages.then_some((PAGES_WORKFLOW, include_str!("pages.yml"))));
        all.retain(|_| self.forge != Forge::Gitlab);
        all.into_iter().map(|(name, template)| (name, self.filled(template))).collect()
    }

    /// Fills in a template. A `%name%` alone on its line includes another template; any other is a value.
    fn filled(&self, template: &str) -> String {
        let line = |line: &str| {
            let indent = &line[..line.len() - line.trim_start().len()];
            match self.part(line.trim()) {
                Some(part) => self.filled(part).lines().map(|own| indented(indent, own)).collect(),
                None => self.with_values(line) + "\n",
            }
        };
        template.lines().map(line).collect()
    }

    fn part(&self, name: &str) -> Option<&'static str> {
        let is_built = !self.pin.has_release();
        Some(match name {
            "%install%" if is_built => include_str!("cached-install.yml"),
            "%install%" | "%install.yml%" => include_str!("install.yml"),
            "%install.sh%" => include_str!("install.sh"),
            "%clone.sh%" => include_str!("clone.sh"),
            "%bridge-job.yml%" => include_str!("bridge-job.yml"),
            "%gitlab_cache%" if is_built => include_str!("gitlab-cache.yml"),
            "%gitlab_cache%" => "",
            _ => return None,
        })
    }

    fn with_values(&self, line: &str) -> String {
        let Self { forge, branch, pin, .. } = self;
        let is_github = self.forge == Forge::Github;
        let value = |name: &str| {
            Some(match name {
                "source" => pin.source.clone(),
                "revision" => pin.revision.clone(),
                "archives" => pin.archives.clone(),
                "x86_64" => pin.x86_64.clone(),
                "aarch64" => pin.aarch64.clone(),
                "forge" => forge.name(),
                "bot" => BOT.to_owned(),
                "branch" => serde_json::Value::from(*branch).to_string(),
                "shell_branch" => text::shell_word(branch).to_string(),
                "expression_branch" => format!("'{}'", branch.replace('\'', "''")),
                "url" if *forge == Forge::Gitlab => "$CI_PROJECT_URL".to_owned(),
                "url" => "${GITHUB_SERVER_URL%/}/$GITHUB_REPOSITORY".to_owned(),
                // Gitea's built-in job token cannot look up who has write access.
                "token" => {
                    if is_github { "github.token" } else { "secrets.GIT_ORACLE_TOKEN" }.to_owned()
                }
                // Some Gitea runners lack the Node version that version 5 of the cache action needs.
                "cache" => if is_github { "v5" } else { "v4" }.to_owned(),
                "image" => if pin.has_release() { "buildpack-deps:stable-scm" } else { "rust:1" }
                    .to_owned(),
                _ => return None,
            })
        };
        let parts = line.split('%').enumerate();
        parts
            .map(|(index, part)| value(part).filter(|_| index % 2 == 1).unwrap_or(part.to_owned()))
            .collect()
    }
}

fn indented(indent: &str, line: &str) -> String {
    if line.is_empty() { "\n".to_owned() } else { format!("{indent}{line}\n") }
}
