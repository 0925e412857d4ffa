//! Any issue or pull request of the project, with all that people have written in it.

use std::collections::BTreeSet;

use serde_json::Value;

use super::{Comment, Tracker, escaped, first, text_of};
use crate::base::Result;
use crate::sharing::Forge;

#[derive(Clone, PartialEq, Eq, PartialOrd, Ord)]
pub struct Discussion {
    pub number: u64,
    pub is_pull: bool,
    pub url: String,
}

pub struct Post {
    pub comment: Comment,
    pub url: String,
    /// The file in the diff that the comment is on, if any.
    pub path: Option<String>,
}

impl Tracker {
    /// The discussions that have changed since `date` and may have a comment containing `word`. The
    /// questions' own issues, which `is_ours` recognises, are left out.
    pub fn discussions_since(
        &self,
        date: &str,
        word: &str,
        is_ours: impl Fn(&str) -> bool,
    ) -> Result<Vec<Discussion>> {
        let root = &self.root;
        let since = escaped(&format!("{date}T00:00:00Z"));
        let mut found = BTreeSet::new();
        let mut take = |listed: Vec<Value>, are_pulls: bool| {
            for one in listed.iter().filter(|one| {
                !is_ours(first(one, ["body", "description"]).as_str().unwrap_or_default())
            }) {
                let is_pull = are_pulls || !one["pull_request"].is_null();
                // Gitea does not count the comments of a review.
                if first(one, ["comments", "user_notes_count"]).as_u64() > Some(0)
                    || is_pull && self.forge == Forge::Gitea
                {
                    found.insert(discussion(one, is_pull));
                }
            }
        };
        match self.forge {
            Forge::Gitea => take(
                self.api.list(&format!("{root}/issues"), &format!("state=all&since={since}"))?,
                false,
            ),
            Forge::Gitlab => {
                for (kind, are_pulls) in [("issues", false), ("merge_requests", true)] {
                    take(
                        self.api.list(
                            &format!("{root}/{kind}"),
                            &format!("state=all&updated_after={since}"),
                        )?,
                        are_pulls,
                    );
                }
            }
            // GitHub's rate limit is too low to read every thread, but it can list all of a project's
            // comments.
            Forge::Github => {
                let mut numbers = BTreeSet::new();
                for kind in ["issues", "pulls"] {
                    let comments = self
                        .api
                        .list(&format!("{root}/{kind}/comments"), &format!("since={since}"))?;
                    let having = comments
                        .iter()
                        .filter(|one| text_of(&one["body"]).to_lowercase().contains(word));
                    let threads =
                        having.map(|one| text_of(first(one, ["issue_url", "pull_request_url"])));
                    numbers.extend(
                        threads.filter_map(|url| url.rsplit('/').next()?.parse::<u64>().ok()),
                    );
                }
                for number in numbers {
                    let one = self.api.find(&format!("{root}/issues/{number}"))?;
                    let one = one.filter(|one| !is_ours(one["body"].as_str().unwrap_or_default()));
                    found.extend(one.map(|one| discussion(&one, !one["pull_request"].is_null())));
                }
            }
        }
        Ok(found.into_iter().collect())
    }

    /// The last `limit` merged pull requests, oldest first.
    pub fn merged_pulls(&self, limit: usize) -> Result<Vec<Discussion>> {
        let query = match self.forge {
            Forge::Github => "state=closed&sort=updated&direction=desc",
            Forge::Gitlab => "state=merged&order_by=updated_at",
            Forge::Gitea => "state=closed&sort=recentupdate",
        };
        let is_merged = |one: &Value| !one["merged_at"].is_null() || one["state"] == "merged";
        let listed = self.api.list_some(&self.pulls_path(), query, limit, is_merged)?;
        Ok(listed.iter().rev().map(|one| discussion(one, true)).collect())
    }

    /// A discussion's comments, oldest first. Unsubmitted reviews and reviews' summaries are left out.
    pub fn posts(&self, Discussion { number, is_pull, url }: &Discussion) -> Result<Vec<Post>> {
        let mut listed = self.api.list(&self.discussion_path(*number, *is_pull), "")?;
        let pull = format!("{}/{number}", self.pulls_path());
        match self.forge {
            Forge::Github if *is_pull => {
                listed.extend(self.api.list(&format!("{pull}/comments"), "")?)
            }
            Forge::Gitea if *is_pull => {
                let reviews = self.api.list(&format!("{pull}/reviews"), "")?;
                for review in reviews.iter().filter(|one| {
                    one["state"] != "PENDING" && one["comments_count"].as_u64() > Some(0)
                }) {
                    listed.extend(
                        self.api.list(&format!("{pull}/reviews/{}/comments", review["id"]), "")?,
                    );
                }
            }
            _ => {}
        }
        // Skip GitLab's internal notes, which are hidden from some people who can read the store.
        listed.retain(|one| {
            ["system", "internal", "confidential"].iter().all(|mark| one[mark] != true)
        });
        listed.sort_by_key(|one| (text_of(&one["created_at"]), one["id"].as_u64()));
        let post = |one: &Value| Post {
            comment: one.into(),
            url: one["html_url"]
                .as_str()
                .map_or_else(|| format!("{url}#note_{}", one["id"]), str::to_owned),
            path: one["path"].as_str().or(one["position"]["new_path"].as_str()).map(str::to_owned),
        };
        Ok(listed.iter().map(post).collect())
    }

    pub fn post(&self, Discussion { number, is_pull, .. }: &Discussion, body: &str) -> Result<()> {
        if *is_pull {
            self.put_pull_comment(*number, None, body)
        } else {
            self.comment(*number, body)
        }
    }

    fn discussion_path(&self, number: u64, is_pull: bool) -> String {
        if is_pull { self.pull_comments_path(number) } else { self.comments_path(number) }
    }
}

fn discussion(one: &Value, is_pull: bool) -> Discussion {
    let number = first(one, ["iid", "number"]).as_u64().unwrap_or(0);
    Discussion { number, is_pull, url: text_of(first(one, ["html_url", "web_url"])) }
}

impl Post {
    /// The folder of the file that the comment is on, as a glob. Empty if there is no file, or it is at the
    /// root.
    pub fn scope(&self) -> Vec<String> {
        let folder = self.path.as_deref().and_then(|path| path.rsplit_once('/'));
        Vec::from_iter(folder.map(|(folder, _)| format!("{}/**", globset::escape(folder))))
    }
}
