//! What a person has said to an agent: a dialog reply that a hook saw, or words that the agent offers. Each
//! reply stays in this clone, outside the store, until the person keeps it or it expires.

use std::fs;
use std::path::PathBuf;

use serde::{Deserialize, Serialize};

use super::record::record_question;
use super::terms::Terms;
use super::written::Written;
use crate::base::git::{LocalFile, Repo};
use crate::base::{Context, Result, clock, files, input, limits, text};
use crate::knowledge::{Knowledge, english};
use crate::sources;
use crate::store::Citation;
use crate::store::records::reply::Reply;
use crate::store::records::{Authority, Id, Note, StoredQuestion};

pub const LAPSE_DAYS: u32 = 14;
/// A value for the `Dialog` note that matches no dialog.
const NO_DIALOG: &str = "none";

#[derive(Debug, Clone, Default, Serialize, Deserialize)]
#[serde(default)]
pub struct Overheard {
    pub question: String,
    pub options: Vec<String>,
    /// The dialog's header, and its description of each option.
    pub context: Option<String>,
    pub dialog: Option<Id>,
    /// The most recent reply.
    pub reply: String,
    /// The reason given with the reply, if the reply picked an option.
    pub why: Option<String>,
    pub other_replies: Vec<String>,
    pub count: usize,
    /// The day on which the reply was last given.
    pub day: String,
    /// The advisory source that the reply contradicted.
    pub overrules: Option<Citation>,
    pub applies_to: Vec<String>,
    pub source: Option<String>,
    /// The whole message that contains the reply. The message is shown, but not recorded.
    pub message: Option<String>,
    /// Who gave the reply, if that may be someone other than this user.
    pub said_by: Option<String>,
    /// Whether only the agent's claim shows that the person said these words.
    pub is_unverified: bool,
}

/// Validates an agent's offer and saves it for `inbox`. `applies_to` holds paths as the agent typed them.
pub fn offer(knowledge: &Knowledge, typed: Overheard) -> Result<Overheard> {
    let stores = &knowledge.stores;
    let repo = knowledge.stores.repo();
    let as_glob =
        |path: &String| match repo.work_tree().is_some_and(|root| root.join(path).is_dir()) {
            true => Ok(format!("{}/**", globset::escape(path))),
            false => sources::checked_glob(path),
        };
    let mut paths = repo.paths_from_root(&typed.applies_to)?;
    if paths.iter().any(|path| path == ".") {
        paths.clear();
    }
    let offer = Overheard {
        question: input::asked(
            "question",
            &typed.question,
            limits::QUESTION_BYTES,
            stores.warnings,
        )?,
        reply: input::position("words", &typed.reply)?,
        applies_to: paths.iter().map(as_glob).collect::<Result<_>>()?,
        message: typed.message.as_deref().map(text::secrets::mask),
        count: 1,
        day: clock::today(),
        ..typed
    };
    offer.clone().save(repo).map(|()| offer)
}

impl Overheard {
    /// The replies that have not expired, the most repeated first and then the newest.
    pub fn all(repo: &Repo) -> Vec<Self> {
        let oldest = clock::days_ago(LAPSE_DAYS);
        let mut all = Vec::new();
        for file in fs::read_dir(folder(repo)).into_iter().flatten().flatten() {
            match Self::load(&file.path()) {
                Some(one) if one.day >= oldest => all.push(one),
                // If the file cannot be removed, it is skipped again next time.
                Some(_) => drop(fs::remove_file(file.path())),
                None => {}
            }
        }
        all.sort_by(|a, b| (b.count, &b.day, &a.question).cmp(&(a.count, &a.day, &b.question)));
        all
    }

    /// Saves the reply, merged with earlier replies to the same dialog or question.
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

    /// The saved offer with this question and reply, which `record` keeps when given the same words.
    pub fn saying(repo: &Repo, question: &str, reply: &str) -> Option<Self> {
        let is_it = |one: &Self| {
            [&*one.question, &one.reply].map(text::fold) == [question, reply].map(text::fold)
        };
        Self::all(repo).into_iter().filter(|one| one.source.is_some()).find(is_it)
    }

    /// Whether a hook could use this reply to answer the same dialog in future.
    pub fn can_fill_in(&self) -> bool {
        self.dialog.is_some()
            && self.why.is_none()
            && self.options.contains(&self.reply)
            && english::Question::new(&self.question, &self.options).is_general_choice()
    }

    /// Records the reply as `record` would, with the person's own terms.
    pub fn keep_with(
        &self,
        knowledge: &Knowledge,
        slug: Option<&str>,
        terms: &Terms,
    ) -> Result<Written> {
        let source = self.source.iter().filter(|_| terms.source.is_none());
        let notes = Vec::from_iter(source.map(|source| (Note::Source, text::one_line(source))));
        let question = StoredQuestion { text: self.question.clone(), ..StoredQuestion::default() };
        let written = record_question(
            knowledge,
            &question,
            &notes,
            Reply::as_typed(&self.reply),
            slug,
            terms,
        )?;
        self.forget(knowledge.stores.repo()).map(|()| written)
    }

    /// Records the reply as a team decision, in one commit. Hooks reuse it to answer the same dialog only if
    /// the person chose `fills_in`, since a question such as "How should I proceed?" recurs in unrelated
    /// work.
    pub fn keep(
        &self,
        knowledge: &Knowledge,
        authority: Authority,
        fills_in: bool,
    ) -> Result<Written> {
        let question = StoredQuestion {
            text: self.question.clone(),
            options: self.options.clone(),
            ..StoredQuestion::default()
        };
        let context = self.context.iter().map(|context| (Note::Context, context.clone()));
        let dialog = self.dialog.as_ref().filter(|_| fills_in).map_or(NO_DIALOG, Id::as_str);
        let source = self.source.iter().map(|source| (Note::Source, text::one_line(source)));
        let notes: Vec<_> =
            context.chain(source).chain([(Note::Dialog, dialog.to_owned())]).collect();
        let terms = Terms {
            authority: Some(authority),
            why: self.why.clone(),
            applies_to: Some(self.applies_to.clone()),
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
    repo.local_file(LocalFile::Overheard)
}
