//! What people with write access have said in merged pull requests, for `harvest`.

use std::collections::HashMap;

use super::tracker::{Tracker, TrackerAddress};
use super::{commands, markup};
use crate::base::Result;
use crate::store::Stores;

pub struct ReviewComment {
    /// The previous comment on the same file, or in the main conversation.
    pub before: String,
    pub text: String,
    pub url: String,
    pub login: String,
    pub applies_to: Vec<String>,
}

/// The comments of each of the last `limit` merged pull requests, oldest first.
pub fn merged_reviews(stores: &Stores, limit: usize) -> Result<Vec<Vec<ReviewComment>>> {
    let tracker = Tracker::new(TrackerAddress::find(&stores.own)?);
    let mut pulls = Vec::new();
    for pull in tracker.merged_pulls(limit)? {
        let mut last_on = HashMap::new();
        let mut comments = Vec::new();
        for post in tracker.posts(&pull)? {
            let comment = &post.comment;
            if markup::mark_of(&comment.body).is_some()
                || commands::decided_in(&comment.body).is_some()
            {
                continue;
            }
            let before =
                last_on.insert(post.path.clone(), comment.body.clone()).unwrap_or_default();
            if !comment.is_relayed
                && tracker.may_write(&comment.author)?
                && !tracker.is_bot(&comment.author)?
            {
                // Drop quoted lines, which are someone else's words.
                let own = comment.body.lines().filter(|line| !line.trim_start().starts_with('>'));
                let text = Vec::from_iter(own).join("\n");
                let applies_to = post.scope();
                let login = comment.author.login.clone();
                comments.push(ReviewComment { before, text, url: post.url, login, applies_to });
            }
        }
        pulls.push(comments);
    }
    Ok(pulls)
}
