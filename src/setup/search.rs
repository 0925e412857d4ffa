//! Installs the search model and computes the passages' embeddings, either at once or in the background.

use schemars::JsonSchema;
use serde::Serialize;

use crate::base::text::count;
use crate::base::{Error, Result, process, progress};
use crate::knowledge::{
    Knowledge, ModelFolder, ModelOrigin, OfferedModel, Vectors, embedder_lock, embedder_lock_path,
    embedding,
};

/// How many passages are embedded between saves. An interruption loses at most one batch, and a search cannot
/// use a batch's embeddings until it is saved.
const BATCH: usize = 128;
/// An estimate for the default model on a recent CPU.
const MILLISECONDS_PER_PASSAGE: usize = 35;

#[derive(Debug, Clone, Serialize, JsonSchema)]
pub struct Search {
    pub model: String,
    /// How many passages are not embedded yet. Until they are, search finds them by their words alone.
    pub backlog: usize,
}

#[derive(Debug, Default, Serialize, JsonSchema)]
pub struct SearchSetUp {
    /// The search model's name. Null if there was no model to remove.
    pub model: Option<String>,
    /// Whether this command installed or removed the model, or would do so without `--dry-run`.
    pub changed: bool,
    /// How many passages were embedded. Null outside a repository.
    pub embedded: Option<usize>,
}

/// Installs the `wanted` model. With `None`, installs the default model unless the user already has a model.
pub fn install_search(
    knowledge: Option<&Knowledge>,
    wanted: Option<ModelOrigin>,
    is_dry_run: bool,
) -> Result<SearchSetUp> {
    let named = knowledge.and_then(|knowledge| Vectors::named_folder(knowledge.stores.repo()));
    if let (Some(folder), Some(_)) = (&named, &wanted) {
        return Err(Error::refused(format!("oracle.search.model names {}", folder.display()))
            .hint("run `git config --unset oracle.search.model` to use an installed model"));
    }
    let installed = || embedding::installed_folder().and_then(|path| ModelFolder::open(&path).ok());
    let present = named.map(|path| ModelFolder::open(&path)).transpose()?.or_else(installed);
    let is_wanted = |present: &ModelFolder| match &wanted {
        None => true,
        Some(ModelOrigin::Folder(path)) => {
            ModelFolder::open(path).is_ok_and(|new| new.fingerprint == present.fingerprint)
        }
        Some(origin) => origin.name() == present.name() && present.load().is_ok(),
    };
    if let Some(present) = present.filter(is_wanted) {
        return Ok(SearchSetUp { model: Some(present.name()), ..SearchSetUp::default() });
    }
    let origin = wanted.unwrap_or(ModelOrigin::Hub(OfferedModel::default()));
    if !is_dry_run {
        embedding::install(&origin)?;
    }
    Ok(SearchSetUp { model: Some(origin.name()), changed: true, embedded: None })
}

pub fn remove_search(is_dry_run: bool) -> Result<SearchSetUp> {
    let Some(folder) = embedding::installed_folder() else { return Ok(SearchSetUp::default()) };
    let model = Some(ModelOrigin::Folder(folder.clone()).name());
    if !is_dry_run {
        embedding::uninstall(&folder)?;
    }
    Ok(SearchSetUp { model, changed: true, embedded: None })
}

/// `None` if there is no model.
pub fn search_status(knowledge: &Knowledge) -> Result<Option<Search>> {
    let Some(vectors) = knowledge.semantics.vectors(knowledge.stores.repo()) else {
        return Ok(None);
    };
    let backlog = knowledge.read(|ladder| vectors.backlog(&ladder.index))?.len();
    Ok(Some(Search { model: vectors.model.name(), backlog }))
}

/// An estimate, for the user, of how long the backlog will take to embed. `None` if there is no backlog.
pub fn cost_of_backlog(knowledge: &Knowledge) -> Option<String> {
    let backlog = search_status(knowledge).ok()??.backlog;
    let time = match (backlog * MILLISECONDS_PER_PASSAGE).div_ceil(1000) {
        0 => return None,
        seconds @ ..120 => count(seconds, "second"),
        seconds => count(seconds / 60, "minute"),
    };
    Some(format!("{} at low priority: about {time} of processor time", count(backlog, "passage")))
}

/// Embeds the backlog at low priority. Returns how many passages were embedded.
pub fn embed_backlog(knowledge: &Knowledge) -> Result<usize> {
    process::give_way();
    embed_while(knowledge, || true)
}

/// Like `embed_backlog`, but does nothing if another process is already embedding.
pub fn embed_backlog_quietly(knowledge: &Knowledge) -> Result<usize> {
    let stores = &knowledge.stores;
    let Some(_lock) = embedder_lock(stores.repo()) else { return Ok(0) };
    process::give_way();
    // Stop if the lock file disappears, as it does when the repository is deleted.
    embed_while(knowledge, || embedder_lock_path(stores.repo()).exists())
}

/// The index is released while the model computes each batch, so that other commands can use it.
fn embed_while(knowledge: &Knowledge, is_wanted: impl Fn() -> bool) -> Result<usize> {
    let Some(vectors) = Vectors::open(knowledge.stores.repo())? else { return Ok(0) };
    let backlog = knowledge.read(|ladder| vectors.backlog(&ladder.index))?;
    let bar = progress::bar("Embedding passages", backlog.len());
    for batch in backlog.chunks(BATCH) {
        let texts = knowledge.read(|ladder| ladder.index.gist_texts(batch))?;
        vectors.add(texts)?;
        bar.inc(batch.len() as u64);
        if !is_wanted() {
            return Ok(0);
        }
    }
    knowledge.read(|ladder| vectors.prune(&ladder.index))?;
    Ok(backlog.len())
}
