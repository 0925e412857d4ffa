//! Knowledge: how decisions are found and read.
//!
//! ```text
//! index → search → readers → evidence → verdicts
//! ```
//!
//! This module may read the stores and the sources, and writes only caches. [`judge`] is the entry point.

mod contents;
pub mod embedding;
pub mod english;
mod evidence;
mod index;
mod inquiry;
mod ladder;
mod readers;
mod rulebook;
mod search;
mod source;
mod standing;
mod taught;
mod verdicts;

use std::time::Instant;

use crate::base::git::{Attendance, LocalFile, Oid};
use crate::base::model::Model;
use crate::base::{Result, Warnings};
use crate::store::Stores;
use embedding::Semantics;

pub use contents::{Contents, Item, ItemKind, Wording};
pub use embedding::{
    ModelFolder, ModelOrigin, OfferedModel, Vectors, embed_in_background, embedder_lock,
    embedder_lock_path,
};
pub use evidence::{Reading, check_quote, deciding_words, is_close};
pub use index::{Revisions, open_like};
pub use inquiry::{Claimed, Inquiry};
pub use ladder::Ladder;
pub use readers::{ModelReader, Proposal, ReadBy};
pub use rulebook::{
    Grounds, RuleInForce, Rulebook, decided_passages, deciding_text, passage_saying,
};
pub use search::{
    Matching, NearSection, Ranking, candidates_for, not_in_force, places_to_read_on, related,
    shortlist_for, shortlist_of, trail,
};
pub use source::{Candidate, Challenger, Force, Source, StoredVersion};
pub use standing::{
    ChangedSource, Given, artifact_sources, changed_sources, cited_sources, decision_sources,
    entry_sources, exceptions_to, force_at, force_in_its_scope, is_challenged, is_orphaned,
    is_within, overrulers_of, records_of, scopes_overlap, seem_opposite, seen_at, sources_in_force,
    split_pin, successors, varies_by_path,
};
pub use verdicts::{
    Bearing, Intent, Judgement, Neighbour, Outcome, Quoted, READ_FIRST, Shortlist, Sources,
    Verdict, VerdictWord, artifact_stating, closest_document, judge, judge_claim, neighbours,
    opponents, passages_of_intent, read_builtin,
};

/// All that a repository can be asked about: its stores and its documents.
pub struct Knowledge<'w> {
    pub stores: Stores<'w>,
    pub semantics: Semantics<'w>,
    /// The commit that the current change will be merged into. Used if the default branch is unknown.
    pub merged_into: Option<Oid>,
    /// When an agent's client began to wait for the result, if a client is waiting.
    called: Option<Instant>,
}

impl<'w> Knowledge<'w> {
    pub fn of(stores: Stores<'w>) -> Self {
        Self { semantics: Semantics::new(stores.warnings), stores, merged_into: None, called: None }
    }

    /// Opens the stores for an agent's client, which has nobody to prompt and will not wait for long.
    pub fn open_for_agent(warnings: &'w Warnings) -> Result<Self> {
        let called = Some(Instant::now());
        Ok(Self { called, ..Self::of(Stores::open(warnings, Attendance::Nobody)?) })
    }

    /// Loads every source and runs `work` on the ladder. `work` may be run more than once.
    pub fn read<T>(&self, work: impl Fn(&Ladder) -> Result<T>) -> Result<T> {
        let Self { stores, semantics, .. } = self;
        let result =
            stores.cache.with(|db| work(&Ladder::load(stores, semantics, db, self.merged_into)?));
        if semantics.met_backlog() {
            embed_in_background(stores.repo());
        }
        result
    }

    /// The model that the user configured as a reader, if any.
    pub fn model(&self) -> Result<Option<Model>> {
        let repo = self.stores.repo();
        let model = Model::configured(|key| repo.config(key))?;
        Ok(model
            .map(|model| model.at_work(repo.local_file(LocalFile::ReaderFailures), self.called)))
    }
}
