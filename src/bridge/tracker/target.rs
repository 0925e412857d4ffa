//! Finds the forge, the project and the token to use. None of them is read from the repository's committed
//! files.

use crate::base::{Error, Result};
use crate::sharing::{Forge, ForgeProject};
use crate::store::Store;

pub struct TrackerAddress {
    pub forge: Forge,
    /// The root URL of the forge's API.
    pub api: String,
    /// Such as `team/app`.
    pub project: String,
    pub token: String,
}

pub fn variable(name: &str) -> Option<String> {
    std::env::var(name)
        .ok()
        .filter(|value| !value.trim().is_empty())
        .map(|value| value.trim().to_owned())
}

impl TrackerAddress {
    pub fn find(store: &Store) -> Result<Self> {
        let unknown = || {
            Error::refused("it is not known which forge has this project's issues")
                .hint("run `git config oracle.bridge.url https://<host>/<owner>/<name>`")
                .hint("and `git config oracle.bridge.forge github`, `gitlab` or `gitea`")
        };
        let repo = &store.repo;
        let found = match repo.config("oracle.bridge.url") {
            Some(url) => at(&url, Forge::configured(repo)),
            None => of_ci().or_else(|| {
                let ForgeProject { host, path } = ForgeProject::at(
                    &repo.config(&format!("remote.{}.url", store.remote.as_ref()?))?,
                )?;
                at(&format!("https://{host}/{path}"), None)
            }),
        };
        let (forge, api, project) = found.ok_or_else(unknown)?;
        let usual = match forge {
            Forge::Github => "GITHUB_TOKEN",
            Forge::Gitlab => "GITLAB_TOKEN",
            Forge::Gitea => "GITEA_TOKEN",
        };
        // Gitea's CI jobs get their token in `GITHUB_TOKEN`.
        let of_job = || {
            variable("GITHUB_TOKEN").filter(|_| {
                variable("GITHUB_API_URL").is_some_and(|url| url.trim_end_matches('/') == api)
            })
        };
        let token =
            variable("GIT_ORACLE_TOKEN").or(variable(usual)).or_else(of_job).ok_or_else(|| {
                Error::refused("there is no token for the forge")
                    .hint(format!("set GIT_ORACLE_TOKEN or {usual} to one that may write issues"))
            })?;
        Ok(Self { forge, api, project, token })
    }
}

fn of_ci() -> Option<(Forge, String, String)> {
    let root = |name| Some(variable(name)?.trim_end_matches('/').to_owned());
    if let Some((api, project)) = root("CI_API_V4_URL").zip(variable("CI_PROJECT_PATH")) {
        return Some((Forge::Gitlab, api, project));
    }
    let api = root("GITHUB_API_URL")?;
    Some((
        if api.ends_with("/api/v1") { Forge::Gitea } else { Forge::Github },
        api,
        variable("GITHUB_REPOSITORY")?,
    ))
}

/// The forge, API root and project for a project's web URL. Only public forges are recognised by their host.
fn at(url: &str, forge: Option<Forge>) -> Option<(Forge, String, String)> {
    let scheme = url.split_once("://")?.0;
    let ForgeProject { host, path } = ForgeProject::at(url)?;
    let public = [
        ("github.com", Forge::Github),
        ("gitlab.com", Forge::Gitlab),
        ("codeberg.org", Forge::Gitea),
    ];
    let forge =
        forge.or(public.iter().find(|(known, _)| *known == host).map(|(_, forge)| *forge))?;
    // Gitea may be served under a folder.
    let start = path
        .rmatch_indices('/')
        .nth(1)
        .filter(|_| forge == Forge::Gitea)
        .map_or(0, |(at, _)| at + 1);
    let api = match forge {
        Forge::Github if host == "github.com" => "https://api.github.com".to_owned(),
        Forge::Github => format!("{scheme}://{host}/api/v3"),
        Forge::Gitlab => format!("{scheme}://{host}/api/v4"),
        Forge::Gitea => format!("{scheme}://{host}/{}api/v1", &path[..start]),
    };
    Some((forge, api, path[start..].to_owned()))
}

#[test]
fn the_api_follows_from_the_web_address() {
    for (url, forge, api, project) in [
        ("https://github.com/team/app.git", None, "https://api.github.com", "team/app"),
        ("https://gitlab.com/group/team/app/", None, "https://gitlab.com/api/v4", "group/team/app"),
        (
            "http://forge.test:3000/git/team/app",
            Some(Forge::Gitea),
            "http://forge.test:3000/git/api/v1",
            "team/app",
        ),
    ] {
        assert_eq!(
            at(url, forge).map(|(_, api, project)| [api, project]),
            Some([api, project].map(str::to_owned))
        );
    }
    assert_eq!(at("https://github.com.example.org/team/app", None), None);
}
