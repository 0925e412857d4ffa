//! The `init` and `import` commands.

use std::path::PathBuf;

use clap::Args;

use super::console::{Console, Exit};
use super::flags::WriteFlags;
use crate::base::Result;
use crate::base::text::count;
use crate::setup::{self, AddedJobs, Imported, Initialised};
use crate::sharing::Forge;

#[derive(Args)]
pub struct InitArgs {
    /// Make answers binding only after they are merged on the remote
    #[arg(long)]
    review: bool,
    /// Write or upgrade the CI jobs that run `verify` and `bridge` on this forge
    #[arg(long, value_name = "FORGE", ignore_case = true)]
    ci: Option<Forge>,
    /// Also add a job that publishes the site on the forge's Pages
    #[arg(long, requires = "ci")]
    pages: bool,
    /// The git URL of git-oracle, whose newest release the jobs install [default: the jobs' current URL]
    #[arg(long, value_name = "URL", requires = "ci")]
    source: Option<String>,
    #[command(flatten)]
    write: WriteFlags,
}

impl InitArgs {
    pub fn run(&self, console: &Console) -> Result<Exit> {
        let knowledge = console.knowledge()?;
        let mut initialised = setup::init(&knowledge, self.review, self.write.reason.as_deref())?;
        let stores = &knowledge.stores;
        let add = |forge| setup::add_jobs(stores, forge, self.source.as_deref(), self.pages);
        let jobs = self.ci.map(add).transpose()?;
        initialised.commit = jobs.as_ref().and_then(|jobs| jobs.commit).or(initialised.commit);
        let state = if initialised.created { "Created the store" } else { "The store is already" };
        console.emit(&initialised, |Initialised { branch, .. }| {
            let mut lines = vec![format!("{state} on the branch {branch}")];
            if let Some((forge, jobs)) = self.ci.zip(jobs.as_ref()) {
                lines.push(what_is_installed(forge, jobs));
                lines.push("What is left to do:".to_owned());
                lines.extend(steps(forge, jobs, branch).iter().map(|step| format!("- {step}")));
                lines.push(
                    "Each question and its context will then be as visible as the project's issues are".to_owned(),
                );
            }
            lines
        })
    }
}

fn what_is_installed(forge: Forge, AddedJobs { commit, pin, .. }: &AddedJobs) -> String {
    let done = if commit.is_some() { "Added a workflow" } else { "The workflow is up to date" };
    if pin.revision.is_empty() {
        let command =
            format!("git oracle init --ci {} --source <git URL of git-oracle>", forge.name());
        format!("{done}. Its jobs fail until you pin a version, with `{command}`")
    } else if pin.has_release() {
        format!("{done}. Its jobs download {}, and check its checksum", pin.archives)
    } else {
        format!(
            "{done}. Its jobs build {} at {} once, since it has no release",
            pin.source, pin.revision
        )
    }
}

fn steps(forge: Forge, jobs: &AddedJobs, branch: &str) -> Vec<String> {
    let mut steps = vec!["Run `git oracle sync`".to_owned()];
    if !jobs.to_commit.is_empty() {
        steps.push(format!("Commit {} to your default branch", jobs.to_commit.join(" and ")));
    }
    let copy = |(stored, path): &(String, String)| {
        format!(
            "Run `git show {branch}:{stored} >{path}`, which replaces your changes to that file, and commit it to your default branch"
        )
    };
    steps.extend(jobs.to_copy.iter().map(copy));
    steps.extend(match forge {
        Forge::Github => vec![
            "Under review, tick \"Allow GitHub Actions to create and approve pull requests\" in Settings > Actions. \
             The checks of such a pull request wait until someone approves their run".to_owned(),
        ],
        Forge::Gitea => vec![
            "Set the secret GIT_ORACLE_TOKEN to a token that may write the repository and its issues. In an \
             organisation, its account must be an administrator of the repository".to_owned(),
        ],
        Forge::Gitlab => vec![
            format!("Set the variable GIT_ORACLE_TOKEN to an access token with the scope api and a role that may push to {branch}. \
             A variable is protected by default, and then the job gets it only if {branch} is protected too"),
            format!("Schedule a daily pipeline on {branch}"),
        ],
    });
    if jobs.has_pages {
        let turn_on =
            if forge == Forge::Github { "Turn Pages on, with Actions as its source. " } else { "" };
        steps.push(format!(
            "{turn_on}Check who may see the site: Pages can be public even where the repository is not"
        ));
    }
    steps.push("Run `git oracle bridge --check` with a token in GIT_ORACLE_TOKEN. For a forge of your own, first \
 set git config oracle.bridge.url and oracle.bridge.forge".to_owned());
    steps
}

#[derive(Args)]
pub struct ImportArgs {
    /// The folder that holds index.md, queue.md and wiki/
    #[arg(value_name = "DIR")]
    folder: PathBuf,
    #[command(flatten)]
    write: WriteFlags,
}

impl ImportArgs {
    pub fn run(&self, console: &Console) -> Result<Exit> {
        let imported =
            setup::import(&console.stores()?, &self.folder, self.write.reason.as_deref())?;
        console.emit(&imported, |imported: &Imported| {
            let pages = count(imported.pages, "page");
            let questions = count(imported.questions, "question");
            let files = count(imported.files, "other file");
            vec![match imported.commit {
                Some(_) => {
                    format!("Imported {pages} and {questions}, and kept {files} under imported/")
                }
                None => "Nothing new to import".to_owned(),
            }]
        })
    }
}
