//! Replies that a hook heard in an agent's dialog. They stay in this clone, outside the store, until
//! the person keeps one or it lapses.

use std::fs;
use std::path::PathBuf;

use serde::{Deserialize, Serialize};

use super::record::record_question;
use super::terms::Terms;
use super::written::Written;
use crate::base::git::Repo;
use crate::base::{Context, Result, clock, files, text};
use crate::knowledge::{Knowledge, english};
use crate::store::Citation;
use crate::store::records::reply::Reply;
use crate::store::records::{Authority, Id, Note, Question};

pub const LAPSE_DAYS: u32 = 14;
/// On a `Dialog` line, this matches no dialog.
const NO_DIALOG: &str = "none";

#[derive(Debug, Clone, Default, Serialize, Deserialize)]
pub struct Overheard {
    pub question: String,
    pub options: Vec<String>,
    /// The dialog's header, and what it said each option would mean.
    pub context: Option<String>,
    pub dialog: Option<Id>,
    /// The latest.
    pub reply: String,
    /// What was said beside it, if it is a pick.
    pub why: Option<String>,
    pub other_replies: Vec<String>,
    pub count: usize,
    /// When it was last heard.
    pub day: String,
    /// The advisory source that the reply went against.
    pub overrules: Option<Citation>,
}

impl Overheard {
    /// Those that have not lapsed, the most repeated first and then the newest.
    pub fn all(repo: &Repo) -> Vec<Self> {
        let oldest = clock::days_ago(LAPSE_DAYS);
        let mut all = Vec::new();
        for file in fs::read_dir(folder(repo)).into_iter().flatten().flatten() {
            match Self::load(&file.path()) {
                Some(one) if one.day >= oldest => all.push(one),
                // A file that cannot be removed is passed over again the next time.
                Some(_) => drop(fs::remove_file(file.path())),
                None => {}
            }
        }
        all.sort_by(|a, b| (b.count, &b.day, &a.question).cmp(&(a.count, &a.day, &b.question)));
        all
    }

    /// Joins it to what was heard before in the same dialog.
    pub(super) fn save(mut self, repo: &Repo) -> Result<()> {
        let path = self.path(repo);
        if let Some(earlier) = Self::all(repo).into_iter().find(|one| one.path(repo) == path) {
            self.count += earlier.count;
            self.other_replies = earlier.other_replies;
            self.other_replies.push(earlier.reply);
            self.other_replies.retain(|other| text::fold(other) != text::fold(&self.reply));
        }
        let attempt = "keep the reply in this clone";
        files::write(&path, &serde_json::to_vec(&self).context(attempt)?, 0o600).context(attempt)
    }

    pub fn forget(&self, repo: &Repo) -> Result<()> {
        files::remove(&self.path(repo)).context("drop the reply")
    }

    /// Whether a hook could answer its dialog with it.
    pub fn can_fill_in(&self) -> bool {
        self.dialog.is_some()
            && self.why.is_none()
            && self.options.contains(&self.reply)
            && english::Question::new(&self.question, &self.options).is_general_choice()
    }

    /// Makes it a decision of the team, in one commit. Only if the person says that it `fills_in`
    /// its dialog does a hook answer that for anyone: "How should I proceed?" comes back word for word.
    pub fn keep(
        &self,
        knowledge: &Knowledge,
        authority: Authority,
        fills_in: bool,
    ) -> Result<Written> {
        let question = Question {
            text: self.question.clone(),
            options: self.options.clone(),
            ..Question::default()
        };
        let context = self.context.iter().map(|context| (Note::Context, context.clone()));
        let dialog = self.dialog.as_ref().filter(|_| fills_in).map_or(NO_DIALOG, Id::as_str);
        let notes: Vec<_> = context.chain([(Note::Dialog, dialog.to_owned())]).collect();
        let terms = Terms {
            authority: Some(authority),
            why: self.why.clone(),
            overrules: Vec::from_iter(self.overrules.clone()),
            ..Terms::default()
        };
        record_question(knowledge, &question, &notes, Reply::as_typed(&self.reply), None, &terms)
    }

    fn load(path: &std::path::Path) -> Option<Self> {
        serde_json::from_slice(&fs::read(path).ok()?).ok()
    }

    fn path(&self, repo: &Repo) -> PathBuf {
        let id = self.dialog.clone().unwrap_or_else(|| Id::derive([text::fold(&self.question)]));
        folder(repo).join(format!("{id}.json"))
    }
}

fn folder(repo: &Repo) -> PathBuf {
    repo.private_folder().join("overheard")
}
