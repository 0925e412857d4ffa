//! Opens the user's search model on first use. If the model fails, search warns and goes on by words alone.

use std::cell::{Cell, OnceCell};

use super::vectors::Vectors;
use crate::base::git::Repo;
use crate::base::{Error, Result, Warnings};

pub struct Semantics<'w> {
    vectors: OnceCell<Option<Vectors>>,
    pub met_backlog: Cell<bool>,
    warnings: &'w Warnings,
}

impl<'w> Semantics<'w> {
    pub fn new(warnings: &'w Warnings) -> Self {
        Self { vectors: OnceCell::new(), met_backlog: Cell::new(false), warnings }
    }

    pub fn vectors(&self, repo: &Repo) -> Option<&Vectors> {
        let open = || Vectors::open(repo).map_err(|error| self.warn(error)).ok().flatten();
        self.vectors.get_or_init(open).as_ref()
    }

    /// Whether a search since the last call ran while some passages had no vector.
    pub fn met_backlog(&self) -> bool {
        self.met_backlog.take()
    }

    fn warn(&self, error: Error) {
        let mend = "`git oracle setup search --model english` installs a model afresh";
        self.warnings.add(error.so("searching by words alone").hint(mend));
    }

    /// Runs `work` with the vectors. `None` if there is no model, or the model fails.
    pub fn with<T>(
        &self,
        repo: &Repo,
        work: impl FnOnce(&Vectors) -> Result<T>,
    ) -> Result<Option<T>> {
        match self.vectors(repo).map(work).transpose() {
            Err(error) if !error.concerns_cache() => {
                self.warn(error);
                Ok(None)
            }
            result => result,
        }
    }
}
