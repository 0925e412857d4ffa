//! Detects a project's forge, and builds the link that opens a pull request on GitHub or GitLab.

use clap::ValueEnum;
use percent_encoding::{NON_ALPHANUMERIC, utf8_percent_encode};

use super::report::Proposed;
use crate::base::Result;
use crate::base::git::{Oid, Repo};
use crate::store::Store;

pub const BRIDGE_WORKFLOW: &str = "oracle-bridge.yml";

/// Servers refuse a URL of more than about 8 KiB, and escaping can triple a text.
const DESCRIPTION_BYTES: usize = 2000;

#[derive(Debug, Clone, Copy, PartialEq, Eq, clap::ValueEnum)]
pub enum Forge {
    Github,
    Gitlab,
    /// Gitea or Forgejo
    Gitea,
}

#[derive(Debug, PartialEq, Eq)]
pub struct ForgeProject {
    pub host: String,
    pub path: String,
}

impl Forge {
    pub fn name(self) -> String {
        format!("{self:?}").to_lowercase()
    }

    /// The forge set in git config `oracle.bridge.forge`.
    pub fn configured(repo: &Repo) -> Option<Self> {
        Self::from_str(&repo.config("oracle.bridge.forge")?.replace("forgejo", "gitea"), true).ok()
    }

    /// Guesses the forge, in order to read the project's files. Never use this guess to decide where to send
    /// a token.
    pub fn likely(store: &Store) -> Option<Self> {
        let repo = &store.repo;
        let by_host = || {
            let url = repo.config(&format!("remote.{}.url", store.remote.as_ref()?))?;
            let host = ForgeProject::at(&url)?.host;
            let names = [
                ("github", Self::Github),
                ("gitlab", Self::Gitlab),
                ("gitea", Self::Gitea),
                ("forgejo", Self::Gitea),
                ("codeberg", Self::Gitea),
            ];
            names.into_iter().find(|(name, _)| host.contains(name)).map(|(_, forge)| forge)
        };
        let by_jobs = || {
            let tips = store.tips().ok()?;
            let tree = repo.commit(tips.local.or(tips.upstream)?).ok()?.tree;
            let has_jobs = |forge: &Self| matches!(repo.find(tree, forge.jobs_path()), Ok(Some(_)));
            Self::value_variants().iter().copied().find(has_jobs)
        };
        Self::configured(repo).or_else(by_host).or_else(by_jobs)
    }

    /// Where the store's branch keeps its CI jobs: a folder, or GitLab's single file.
    pub fn jobs_path(self) -> &'static str {
        match self {
            Self::Github => ".github/workflows",
            Self::Gitlab => ".gitlab-ci.yml",
            Self::Gitea => ".gitea/workflows",
        }
    }

    /// The file on the store's branch that has the workflow `name`. GitLab has one file for all.
    pub fn job_path(self, name: &str) -> String {
        match self {
            Self::Gitlab => self.jobs_path().to_owned(),
            _ => format!("{}/{name}", self.jobs_path()),
        }
    }

    /// The folder from which the forge reads a commit's workflows. Gitea reads only the first of these
    /// folders that exists, so creating a new folder could turn the project's own workflows off.
    pub fn workflow_folder(self, repo: &Repo, commit: Option<Oid>) -> Result<&'static str> {
        if let (Self::Gitea, Some(commit)) = (self, commit) {
            for folder in [".forgejo/workflows", ".gitea/workflows", ".github/workflows"] {
                if repo.find(repo.commit(commit)?.tree, folder)?.is_some() {
                    return Ok(folder);
                }
            }
        }
        Ok(self.jobs_path())
    }
}

/// The value that a job's install step gives a variable, as in `revision="0a1b…"`, unless it is empty.
pub fn job_setting(job: &str, name: &str) -> Option<String> {
    let quoted =
        job.lines().find_map(|line| line.trim().strip_prefix(name)?.strip_prefix("=\""))?;
    Some(quoted.split('"').next()?.to_owned()).filter(|value| !value.is_empty())
}

pub fn pull_request_url(repo: &Repo, base_remote: &str, proposed: &Proposed) -> Option<String> {
    let project = |remote: &str| {
        let is_on_forge = |project: &ForgeProject| {
            project.host.contains("github") || project.host.contains("gitlab")
        };
        let written =
            repo.config(&format!("remote.{remote}.url")).and_then(|url| ForgeProject::at(&url));
        written
            .filter(is_on_forge)
            .or_else(|| ForgeProject::at(&repo.resolved_url(remote).ok()?).filter(is_on_forge))
    };
    Some(link(&project(base_remote)?, &project(&proposed.remote)?, proposed))
}

fn link(
    target: &ForgeProject,
    source: &ForgeProject,
    Proposed { branch, base, title, description, .. }: &Proposed,
) -> String {
    let escape = |text: &str| utf8_percent_encode(text, NON_ALPHANUMERIC).to_string();
    let description = match description.len() {
        0..=DESCRIPTION_BYTES => description.clone(),
        _ => {
            let head = &description[..description.floor_char_boundary(DESCRIPTION_BYTES)];
            format!(
                "{}\n\n`git oracle diff` shows the rest.",
                head.rsplit_once('\n').map_or("", |(whole_lines, _)| whole_lines)
            )
        }
    };
    let title = escape(title);
    let description = escape(&description);
    if target.host.contains("gitlab") {
        // A merge request is opened in the fork, and GitLab targets the original project by default.
        let fields = [
            ("source_branch", escape(branch)),
            ("target_branch", escape(base)),
            ("title", title),
            ("description", description),
        ];
        let query =
            fields.map(|(key, value)| format!("merge_request%5B{key}%5D={value}")).join("&");
        return format!("https://{}/{}/-/merge_requests/new?{query}", source.host, source.path);
    }
    let owner = if source == target {
        String::new()
    } else {
        format!("{}:", source.path.replacen('/', ":", 1))
    };
    format!(
        "https://{}/{}/compare/{base}...{owner}{branch}?quick_pull=1&title={title}&body={description}",
        target.host, target.path
    )
}

impl ForgeProject {
    /// Parses a remote's URL, dropping any user name, token or SSH port.
    pub fn at(url: &str) -> Option<Self> {
        let (authority, path) = match url.split_once("://") {
            Some((_, rest)) => rest.split_once('/')?,
            None => url.split_once(':')?,
        };
        let host = authority.rsplit('@').next()?.to_lowercase();
        let host = if url.starts_with("http") {
            &host
        } else {
            host.split(':').next()?.trim_start_matches("ssh.")
        };
        Some(Self {
            host: host.to_owned(),
            path: path.trim_matches('/').trim_end_matches(".git").to_owned(),
        })
    }
}

#[test]
fn a_project_is_read_from_any_form_of_url() {
    for url in [
        "git@github.com:team/app.git",
        "ssh://git@ssh.github.com:443/team/app",
        "https://user:token@GitHub.com/team/app.git/",
    ] {
        assert_eq!(
            ForgeProject::at(url),
            Some(ForgeProject { host: "github.com".to_owned(), path: "team/app".to_owned() }),
            "{url}"
        );
    }
}
