//! Stores a run and its asks (calls that needed a ruling) as commits on a local ref.
//! `docs/reference/format.md` describes the files.

use std::collections::{BTreeMap, BTreeSet};
use std::path::PathBuf;

use schemars::JsonSchema;
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};

use super::policy::{self, RulingVerdict};
use super::tiers::ToolCall;
use crate::base::git::{Oid, Repo, WriteLock};
use crate::base::{Context, Error, Result, text};
use crate::store::Citation;
use crate::store::records::Id;

const REFS: &str = "refs/oracle/runs/";
const RUN: &str = "run.json";
const INTENT: &str = "intent.md";

#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
pub struct Run {
    pub id: String,
    pub intent: String,
    pub envelope: String,
    /// Whether the user had accepted the run's gate.toml when it started.
    pub is_trusted: bool,
    pub scope: Vec<String>,
    pub root: PathBuf,
    pub started: String,
    pub ended: Option<String>,
    /// Whether the run's command exited while something was still waiting, or an approval was unused.
    pub is_stopped: bool,
    pub rulings_spent: u32,
    /// How many times a model was asked about a call and gave no ruling.
    #[serde(default)]
    pub readings_lost: u32,
    pub answers_spent: u32,
    /// The number of asks so far.
    pub asks: u32,
    /// The asks that nobody has ruled on.
    pub waiting: BTreeSet<String>,
    /// The questions that the run has queued for a person.
    pub questions: BTreeSet<Id>,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct Ask {
    pub id: String,
    pub run: String,
    /// The call's position among the run's calls that needed a ruling, counted from 1.
    pub number: u32,
    pub asked: String,
    #[serde(flatten)]
    pub call: ToolCall,
    /// A hash of the call as it was before credentials were masked.
    pub digest: String,
    /// Why the call needs a ruling.
    pub reason: String,
    /// The rulings on the call, oldest first. The last ruling applies.
    pub rulings: Vec<Ruling>,
    /// The rules that would have allowed the call. Empty if only a person can approve it.
    #[serde(default)]
    pub would_allow: Vec<String>,
    /// How many times a model has been asked about the call.
    #[serde(default)]
    pub readings: u32,
    /// Whether the call's approval has been used.
    pub is_released: bool,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct Ruling {
    pub verdict: RulingVerdict,
    pub decided_by: Decider,
    /// The person or model that made the ruling.
    pub by: Option<String>,
    pub guidance: Option<String>,
    pub reason: Option<String>,
    pub evidence: Vec<Basis>,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
pub enum Decider {
    Envelope,
    Oracle,
    Person,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct Basis {
    pub citation: Citation,
    pub quote: String,
}

/// A question that was answered from the intent.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct Answered {
    pub question: String,
    pub quote: String,
}

impl Run {
    pub fn citation(&self) -> Citation {
        Citation::intent(&self.id)
    }

    pub fn require_open(&self) -> Result<()> {
        let Self { id, ended: Some(_), .. } = self else { return Ok(()) };
        Err(Error::refused(format!("the run {id} has ended")).hint(format!(
            "take it up again with `git oracle run exec --resume {id} -- <command>`"
        )))
    }
}

impl Ruling {
    pub fn new(verdict: RulingVerdict, decided_by: Decider) -> Self {
        Self { verdict, decided_by, by: None, guidance: None, reason: None, evidence: Vec::new() }
    }
}

impl Ask {
    pub fn verdict(&self) -> RulingVerdict {
        self.rulings.last().map_or(RulingVerdict::Wait, |ruling| ruling.verdict)
    }
}

/// A run as of one commit, plus the changes staged for the next commit.
pub struct Journal<'r> {
    repo: &'r Repo,
    pub run: Run,
    /// The latest commit and its tree. `None` before the first commit.
    tip: Option<(Oid, Oid)>,
    staged: BTreeMap<String, Option<Vec<u8>>>,
    subject: Option<String>,
}

impl<'r> Journal<'r> {
    pub fn create(repo: &'r Repo, run: Run, policy: &str) -> Result<()> {
        let files = [(policy::PATH, policy), (INTENT, &run.intent)];
        let staged = files.map(|(path, text)| (path.to_owned(), Some(text.into()))).into();
        let subject = Some(format!("start {}", run.id));
        Journal { repo, run, tip: None, staged, subject }.commit(&repo.lock()?)
    }

    pub fn open(repo: &'r Repo, id: &str) -> Result<Self> {
        let id = format!("r-{}", id.trim().to_lowercase().trim_start_matches("r-"));
        let is_id = Id::parse(&id[2..]).is_some();
        let tip = is_id.then(|| repo.read_ref(&format!("{REFS}{id}"))).transpose()?.flatten();
        let unknown = || {
            Error::refused(format!("there is no run {} in this repository", text::abridge(&id, 40)))
                .hint("`git oracle run list` shows the runs")
        };
        Self::at(repo, &id, tip.ok_or_else(unknown)?)
    }

    /// Every run's journal. Each has its own result, so that one damaged run does not hide the others.
    pub fn all(repo: &'r Repo) -> Result<Vec<Result<Self>>> {
        Ok(repo.refs_under(REFS)?.into_iter().map(|(id, tip)| Self::at(repo, &id, tip)).collect())
    }

    /// Commits what `change` stages, provided that `change` calls `describe`. The lock is held throughout, so
    /// a ruling and its cost to the budget are in the same commit.
    pub fn update<T>(
        repo: &'r Repo,
        id: &str,
        change: impl FnOnce(&mut Self) -> Result<T>,
    ) -> Result<T> {
        let lock = repo.lock()?;
        let mut journal = Self::open(repo, id)?;
        let value = change(&mut journal)?;
        journal.commit(&lock)?;
        repo.keep_up();
        Ok(value)
    }

    pub fn describe(&mut self, operation: &str, target: &str) {
        self.subject = Some(format!("{operation} {target}"));
    }

    pub fn put_policy(&mut self, text: &str) {
        self.staged.insert(policy::PATH.to_owned(), Some(text.into()));
    }

    /// gate.toml as it was when the run started, or was last widened.
    pub fn policy_text(&self) -> Result<String> {
        Ok(String::from_utf8_lossy(&self.repo.blob(self.required(policy::PATH)?)?).into_owned())
    }

    pub fn intent_blob(&self) -> Result<Oid> {
        self.required(INTENT)
    }

    pub fn ask(&self, id: &str) -> Result<Option<Ask>> {
        self.read(&format!("asks/{id}.json"))
    }

    /// The id of a call's ask, and the ask if it exists. Once an approval is used, the same call gets a new
    /// ask.
    pub fn ask_for(&self, digest: &str) -> Result<(String, Option<Ask>)> {
        let mut round = 0_u64;
        loop {
            let id = format!("c-{}", Id::derive([&self.run.id, digest, &round.to_string()]));
            match self.ask(&id)? {
                Some(ask) if ask.is_released || ask.digest != digest => round += 1,
                ask => return Ok((id, ask)),
            }
        }
    }

    pub fn asks(&self) -> Result<Vec<Ask>> {
        let mut asks: Vec<Ask> = self.read_folder("asks")?;
        asks.sort_by_key(|ask| ask.number);
        Ok(asks)
    }

    pub fn put_ask(&mut self, ask: &Ask) -> Result<()> {
        self.run.waiting.retain(|id| *id != ask.id);
        self.run.waiting.extend((ask.verdict() == RulingVerdict::Wait).then(|| ask.id.clone()));
        self.run.asks = self.run.asks.max(ask.number);
        self.describe(&ask.verdict().as_str().to_lowercase(), &ask.id);
        self.put(&format!("asks/{}.json", ask.id), ask)
    }

    pub fn answers(&self) -> Result<Vec<Answered>> {
        self.read_folder("answers")
    }

    pub fn has_answered(&self, question: &str) -> Result<bool> {
        Ok(self.find(&answer_path(question))?.is_some())
    }

    pub fn put_answer(&mut self, answered: &Answered) -> Result<()> {
        self.describe("answer", "from the intent");
        self.put(&answer_path(&answered.question), answered)
    }

    fn at(repo: &'r Repo, id: &str, tip: Oid) -> Result<Self> {
        let tip = Some((tip, repo.commit(tip)?.tree));
        let mut journal = Self {
            repo,
            run: Run { id: id.to_owned(), ..Run::default() },
            tip,
            staged: BTreeMap::new(),
            subject: None,
        };
        journal.run = journal.decode(journal.required(RUN)?)?;
        Ok(journal)
    }

    fn commit(mut self, lock: &WriteLock) -> Result<()> {
        let Some(subject) = self.subject.take() else { return Ok(()) };
        self.put(RUN, &self.run.clone())?;
        let parent = self.tip.map(|(commit, _)| commit);
        let name = format!("{REFS}{}", self.run.id);
        let tree = self.repo.write_tree(self.tip.map(|(_, tree)| tree), &self.staged)?;
        match lock.swap_ref(&name, parent, self.repo.write_local_commit(tree, parent, &subject)?)? {
            true => Ok(()),
            false => Err(Error::failure(format!("another program moved {name}")).hint("try again")),
        }
    }

    fn put(&mut self, path: &str, value: &impl Serialize) -> Result<()> {
        let json = serde_json::to_string_pretty(value).context(format_args!("write {path}"))?;
        self.staged.insert(path.to_owned(), Some((json + "\n").into()));
        Ok(())
    }

    fn find(&self, path: &str) -> Result<Option<Oid>> {
        self.tip.map_or(Ok(None), |(_, tree)| self.repo.find(tree, path))
    }

    fn required(&self, path: &str) -> Result<Oid> {
        self.find(path)?.ok_or_else(|| self.damaged(Error::failure(format!("it has no {path}"))))
    }

    fn read<T: DeserializeOwned>(&self, path: &str) -> Result<Option<T>> {
        self.find(path)?.map(|blob| self.decode(blob)).transpose()
    }

    fn read_folder<T: DeserializeOwned>(&self, folder: &str) -> Result<Vec<T>> {
        let files = self.repo.diff(None, self.find(folder)?)?;
        files.iter().filter_map(|file| file.new).map(|blob| self.decode(blob)).collect()
    }

    fn decode<T: DeserializeOwned>(&self, blob: Oid) -> Result<T> {
        serde_json::from_slice(&self.repo.blob(blob)?)
            .context("read it")
            .map_err(|error| self.damaged(error))
    }

    fn damaged(&self, error: Error) -> Error {
        let id = &self.run.id;
        error
            .so(format_args!("the run {id} is damaged"))
            .hint(format!("remove it with `git update-ref -d {REFS}{id}`"))
    }
}

fn answer_path(question: &str) -> String {
    format!("answers/{}.json", Id::derive([text::fold(question)]))
}

/// The environment variable that holds the id of the run that a process belongs to.
pub const RUN_VARIABLE: &str = "GIT_ORACLE_RUN";

pub fn current_run() -> Option<String> {
    std::env::var(RUN_VARIABLE).ok().filter(|run| !run.is_empty())
}

/// The environment variable that says how a run's agent was started. It is needed because no client has a
/// documented way to tell whether a person is present.
pub const SESSION_VARIABLE: &str = "GIT_ORACLE_SESSION";

#[derive(Clone, Copy, PartialEq)]
pub enum RunSession {
    /// Started at a terminal, where a person sees the agent's prompts.
    Attended,
    /// Started as `claude -p`, which can stop at a question and be resumed there.
    Print,
}

impl RunSession {
    pub fn as_str(self) -> &'static str {
        match self {
            Self::Attended => "attended",
            Self::Print => "print",
        }
    }

    pub fn current() -> Option<Self> {
        let named = std::env::var(SESSION_VARIABLE).ok()?;
        [Self::Attended, Self::Print].into_iter().find(|session| session.as_str() == named)
    }
}
