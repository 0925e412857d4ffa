//! Works out who should answer a question, from `--to` or CODEOWNERS.

use crate::base::Result;
use crate::base::git::Repo;
use crate::knowledge::Revisions;
use crate::sharing::Forge;
use crate::sources::codeowners::{CodeOwners, Dialect};
use crate::store::Stores;
use crate::store::records::{Decision, Note};

#[derive(Default)]
pub struct Owners {
    rules: CodeOwners,
    /// The names by which this user may be addressed, in lower case.
    me: Vec<String>,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Whose {
    Mine,
    Nobodys,
    Others,
}

impl Owners {
    /// Reads CODEOWNERS from the commit whose documents bind, so that an agent cannot choose who answers it.
    pub fn load(stores: &Stores) -> Self {
        let repo = stores.repo();
        let remote = stores.own.remote.as_deref();
        let dialect = Forge::likely(&stores.own).map(|forge| match forge {
            Forge::Github => Dialect::Github,
            Forge::Gitlab => Dialect::Gitlab,
            Forge::Gitea => Dialect::Gitea,
        });
        let read = || -> Result<CodeOwners> {
            let Revisions { binding: Some(commit), doubt: None, .. } =
                Revisions::find(repo, remote)?
            else {
                return Ok(CodeOwners::default());
            };
            let tree = repo.commit(commit)?.tree;
            for path in Dialect::locations(dialect) {
                if let Some(blob) = repo.find(tree, &path)? {
                    let text = repo.required_text(blob, &path)?;
                    let dialect = dialect.unwrap_or_else(|| Dialect::of_file(&path, &text));
                    return Ok(CodeOwners::parse(&text, dialect));
                }
            }
            Ok(CodeOwners::default())
        };
        let rules =
            read().map_err(|error| stores.warnings.add(error.so("questions have no owners")));
        Self { rules: rules.unwrap_or_default(), me: names_of_user(repo) }
    }

    pub fn has_rules(&self) -> bool {
        !self.rules.is_empty()
    }

    pub fn of(&self, decision: &Decision) -> Vec<String> {
        let mut owners: Vec<String> = decision.notes(Note::To).map(str::to_owned).collect();
        if owners.is_empty() {
            for owner in decision.paths().iter().flat_map(|path| self.rules.of(path)) {
                if !owners.contains(&owner) {
                    owners.push(owner);
                }
            }
        }
        owners
    }

    pub fn whose(&self, owners: &[String]) -> Whose {
        let is_me =
            |owner: &String| self.me.contains(&owner.trim_start_matches('@').to_lowercase());
        match owners {
            [] => Whose::Nobodys,
            _ if owners.iter().any(is_me) => Whose::Mine,
            _ => Whose::Others,
        }
    }
}

/// Without `oracle.handle` the user's names are guessed. A wrong guess affects only what is shown first.
fn names_of_user(repo: &Repo) -> Vec<String> {
    let mut names =
        ["oracle.handle", "github.user", "gitlab.user"].map(|key| repo.config_all(key)).concat();
    let email =
        std::env::var("GIT_AUTHOR_EMAIL").ok().or(repo.config("user.email")).unwrap_or_default();
    if names.is_empty() {
        // Forges hand out addresses such as 123+name@users.noreply.github.com.
        let local = email.split('@').next().unwrap_or_default();
        names.push(
            local.trim_start_matches(|c: char| c.is_ascii_digit() || "+-".contains(c)).to_owned(),
        );
        names.extend(repo.config("user.name"));
    }
    names.iter().chain([&email]).map(|name| name.trim_start_matches('@').to_lowercase()).collect()
}
