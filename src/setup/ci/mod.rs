//! The jobs that a forge runs for the store's branch.

use crate::base::git::Oid;
use crate::base::{Error, Result, input};
use crate::sharing::Forge;
use crate::store::Stores;

/// Puts the jobs on the branch that run `verify` and `bridge`. `None` if they are there already.
/// `source` is the git URL that the job installs git-oracle from.
pub fn add_workflow(
    stores: &Stores,
    forge: Forge,
    source: Option<&str>,
    has_pages: bool,
) -> Result<Option<Oid>> {
    let files: &[_] = match forge {
        Forge::Github => &[
            (".github/workflows/oracle-verify.yml", include_str!("github-workflow.yml")),
            (".github/workflows/oracle-bridge.yml", include_str!("github-bridge.yml")),
        ],
        Forge::Gitlab => &[(".gitlab-ci.yml", include_str!("gitlab-ci.yml"))],
        Forge::Gitea => &[
            (".gitea/workflows/oracle-verify.yml", include_str!("gitea-workflow.yml")),
            (".gitea/workflows/oracle-bridge.yml", include_str!("gitea-bridge.yml")),
        ],
    };
    let pages = match forge {
        _ if !has_pages => None,
        Forge::Github => {
            Some((".github/workflows/oracle-pages.yml", include_str!("github-pages.yml")))
        }
        Forge::Gitlab => Some((".gitlab-ci.yml", include_str!("gitlab-pages.yml"))),
        Forge::Gitea => {
            return Err(Error::usage("Gitea has no Pages")
                .hint("publish what `git oracle site --out <dir>` writes"));
        }
    };
    let source = source.unwrap_or_default();
    input::refuse_secret("URL", source)?;
    if source.contains(['$', '"', '\\']) || source.contains(char::is_whitespace) {
        return Err(Error::usage(format!("{source:?} is not a plain git URL"))
            .hint("write it like https://example.com/tools/git-oracle.git"));
    }
    let committed = stores.write(|transaction| {
        let branch = serde_json::Value::from(transaction.snapshot.store.branch.as_str());
        let filled = |template: &str| {
            template
                .replace("\"BRANCH\"", &branch.to_string())
                .replace("[BRANCH]", &format!("[{branch}]"))
                .replace("SOURCE_URL", source)
        };
        for (path, template) in files.iter().chain(pages.iter().filter(|_| forge == Forge::Github))
        {
            let old = transaction.snapshot.file(path)?;
            let mut text = old.clone().unwrap_or_else(|| filled(template));
            // GitLab has all its jobs in one file.
            text.extend(
                pages
                    .filter(|_| forge == Forge::Gitlab && !text.contains("\npages:"))
                    .map(|(_, job)| filled(job)),
            );
            if old.as_ref() != Some(&text) {
                transaction.put_file(path, text);
                transaction.describe("init", "ci", "add the forge's jobs");
            }
        }
        Ok(())
    });
    Ok(committed?.commit)
}
