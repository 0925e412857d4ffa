//! The text of each job's file, from the templates beside this one.

use super::pin::Pin;
use crate::base::text;
use crate::sharing::{BRIDGE_WORKFLOW, Forge};

/// The committer of the bridge's commits, by which a job knows that they need no pass.
const BOT: &str = "git-oracle@noreply.invalid";
pub const PAGES_WORKFLOW: &str = "oracle-pages.yml";

pub struct Jobs<'a> {
    pub forge: Forge,
    /// The store's.
    pub branch: &'a str,
    pub pin: &'a Pin,
    pub has_pages: bool,
}

impl Jobs<'_> {
    /// By path.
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

    /// By the file's name. Comments and schedules start only the workflows of that branch.
    pub fn for_default_branch(&self) -> Vec<(&'static str, String)> {
        let mut all = vec![
            (BRIDGE_WORKFLOW, include_str!("bridge.yml")),
            ("oracle-daily.yml", include_str!("daily.yml")),
        ];
        all.extend(self.has_pages.then_some((PAGES_WORKFLOW, include_str!("pages.yml"))));
        all.retain(|_| self.forge != Forge::Gitlab);
        all.into_iter().map(|(name, template)| (name, self.filled(template))).collect()
    }

    /// A `%name%` that is alone on its line stands for a template, and any other for a value.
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
                // The token of Gitea's jobs cannot see who may write.
                "token" => {
                    if is_github { "github.token" } else { "secrets.GIT_ORACLE_TOKEN" }.to_owned()
                }
                // Not every runner of Gitea's has the Node that version 5 needs.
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
