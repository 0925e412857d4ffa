//! The passages' vectors, cached in a separate file for each model.
//!
//! A vector's key is a hash of its text, so the vector survives an edit elsewhere in the file, a change of
//! branch and a rebuilt index. The backlog is the passages that have no vector yet.

use std::cell::RefCell;
use std::collections::{HashMap, HashSet};
use std::fs;
use std::path::PathBuf;
use std::rc::Rc;

use super::install::installed_folder;
use super::{ModelFolder, Vector};
use crate::base::Result;
use crate::base::cache::Cache;
use crate::base::git::{LocalFile, Repo};
use crate::base::paths::expand_home;
use crate::knowledge::index::{Gist, Index};
use crate::sources::Passage;

const SCHEMA: &str = "CREATE TABLE vectors (gist INTEGER PRIMARY KEY, vector BLOB);";
/// A backlog up to this size is embedded during the search, so that a new answer can be found at once.
const AT_ONCE: usize = 8;

pub struct Vectors {
    pub model: ModelFolder,
    /// The vector files of models that this clone used before.
    other_files: Vec<PathBuf>,
    cache: Cache,
    /// The last question and its vector, cached because one ask searches more than once.
    last_question: RefCell<Option<(String, Rc<Vector>)>>,
}

/// How similar each passage is to a question.
pub struct Likeness {
    /// The scores by passage id. Passages that have no vector yet are absent.
    pub scores: HashMap<i64, (Gist, f64)>,
    pub has_backlog: bool,
}

impl Vectors {
    /// The model folder that `oracle.search.model` names, which is used instead of the installed model.
    pub fn named_folder(repo: &Repo) -> Option<PathBuf> {
        repo.config("oracle.search.model").map(|path| repo.main_root().join(expand_home(&path)))
    }

    /// `None` if the user has no search model.
    pub fn open(repo: &Repo) -> Result<Option<Self>> {
        let Some(path) = Self::named_folder(repo).or_else(installed_folder) else {
            return Ok(None);
        };
        let model = ModelFolder::open(&path)?;
        let cache = Cache::at(repo.local_file(LocalFile::Vectors(&model.fingerprint)));
        let mut other_files = repo.vector_files();
        other_files.retain(|file| !file.to_string_lossy().contains(&model.fingerprint));
        Ok(Some(Self { model, other_files, cache, last_question: RefCell::default() }))
    }

    /// One passage id for each text that has no vector yet, recognised sources first.
    pub fn backlog(&self, index: &Index) -> Result<Vec<i64>> {
        let mut known = self.known()?;
        let mut wanted = index.gists()?;
        wanted.retain(|(_, gist)| known.insert(*gist));
        wanted.sort_by_key(|(_, gist)| gist.is_prose());
        Ok(wanted.into_iter().map(|(passage, _)| passage).collect())
    }

    pub fn add(&self, texts: Vec<(Gist, String)>) -> Result<()> {
        let (gists, texts): (Vec<_>, Vec<_>) = texts.into_iter().unzip();
        let vectors = self.model.load()?.embed_all(&texts)?;
        self.cache.with(|db| {
            db.define("vectors", SCHEMA)?;
            gists.iter().zip(&vectors).try_for_each(|(gist, vector)| {
                db.run("REPLACE INTO vectors VALUES (?, ?)", (gist.0, vector.as_bytes()))
            })
        })
    }

    /// Deletes other models' vectors, and this model's unused vectors once they outnumber those in use.
    pub fn prune(&self, index: &Index) -> Result<()> {
        for file in &self.other_files {
            // The file only takes up room, so a failure can wait for the next time.
            let _ = fs::remove_file(file);
        }
        let wanted: HashSet<Gist> = index.gists()?.into_iter().map(|(_, gist)| gist).collect();
        let unused = &self.known()? - &wanted;
        if unused.len() <= wanted.len() {
            return Ok(());
        }
        self.cache.with(|db| {
            unused
                .iter()
                .try_for_each(|gist| db.run("DELETE FROM vectors WHERE gist = ?", [gist.0]))
        })
    }

    pub fn likeness(&self, index: &Index, question: &str) -> Result<Likeness> {
        let asked = self.of_question(question)?;
        let wanted = index.gists()?;
        let mut scores = self.scores(&asked)?;
        let mut backlog = wanted.iter().filter(|(_, gist)| !scores.contains_key(gist));
        let few: Vec<i64> = backlog.by_ref().take(AT_ONCE).map(|(passage, _)| *passage).collect();
        let has_backlog = backlog.next().is_some();
        if !few.is_empty() && !has_backlog {
            self.add(index.gist_texts(&few)?)?;
            scores = self.scores(&asked)?;
        }
        let scored = |(passage, gist): (i64, Gist)| Some((passage, (gist, *scores.get(&gist)?)));
        Ok(Likeness { scores: wanted.into_iter().filter_map(scored).collect(), has_backlog })
    }

    /// The passages' vectors. Missing vectors are computed and stored.
    pub fn of_passages(&self, passages: &[Passage]) -> Result<Vec<Vector>> {
        let gists: Vec<Gist> = passages.iter().map(|passage| Gist::new(passage, false)).collect();
        let mut known = self.known()?;
        let new = gists.iter().zip(passages).filter(|(gist, _)| known.insert(**gist));
        let new: Vec<_> = new.map(|(gist, passage)| (*gist, passage.in_context())).collect();
        if !new.is_empty() {
            self.add(new)?;
        }
        self.cache.with(|db| {
            let sql = "SELECT vector FROM vectors WHERE gist = ?";
            gists
                .iter()
                .map(|gist| Ok(Vector(db.value(sql, [gist.0])?.unwrap_or_default())))
                .collect()
        })
    }

    pub fn similarity(&self, question: &str, text: &str) -> Result<f64> {
        Ok(self.of_question(question)?.similarity(self.model.load()?.embed(text)?.as_bytes()))
    }

    fn of_question(&self, question: &str) -> Result<Rc<Vector>> {
        let mut last = self.last_question.borrow_mut();
        if let Some((_, vector)) = last.as_ref().filter(|(text, _)| text == question) {
            return Ok(vector.clone());
        }
        let vector = Rc::new(self.model.load()?.embed(question)?);
        Ok(last.insert((question.to_owned(), vector)).1.clone())
    }

    fn known(&self) -> Result<HashSet<Gist>> {
        self.cache.with(|db| {
            db.define("vectors", SCHEMA)?;
            db.map_rows("SELECT gist FROM vectors", |row| row.get(0).map(Gist))
        })
    }

    fn scores(&self, asked: &Vector) -> Result<HashMap<Gist, f64>> {
        self.cache.with(|db| {
            db.define("vectors", SCHEMA)?;
            db.map_rows("SELECT gist, vector FROM vectors", |row| {
                Ok((Gist(row.get(0)?), asked.similarity(row.get_ref(1)?.as_blob()?)))
            })
        })
    }
}
