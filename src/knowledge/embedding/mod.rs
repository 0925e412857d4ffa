//! The local search model, which turns a text into a vector. Texts with similar meanings get similar vectors.

mod background;
#[cfg(feature = "search")]
mod bert;
#[cfg_attr(not(feature = "search"), path = "no_encoder.rs")]
mod encoder;
mod hub;
mod install;
mod model_files;
mod semantics;
mod vectors;

use std::fs::File;
use std::io::{Read, Seek, SeekFrom};
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex, PoisonError};

use rayon::prelude::*;
use sha2::{Digest, Sha256};

use crate::base::text::hex;
use crate::base::{Context, Error, Result};
use encoder::Encoder;
use model_files::{CONFIG, POOLING, TOKENIZER, WEIGHTS};

pub use background::{embed_in_background, embedder_lock, embedder_lock_path};
pub use hub::OfferedModel;
pub use install::{ModelOrigin, install, installed_folder, uninstall};
pub use semantics::Semantics;
pub use vectors::{Likeness, Vectors};

/// A model's files, which cost next to nothing until they are [loaded](Self::load).
#[derive(Debug, Clone)]
pub struct ModelFolder {
    pub path: PathBuf,
    /// Identifies the model by its content, so it does not depend on the folder's path.
    pub fingerprint: String,
}

pub struct SearchModel(Encoder);

/// An embedding, quantised to one byte per dimension. Only its direction matters.
#[derive(Debug, Clone, PartialEq)]
pub struct Vector(Vec<u8>);

impl ModelFolder {
    pub fn open(path: &Path) -> Result<Self> {
        let needed = [CONFIG, TOKENIZER, WEIGHTS].map(|name| path.join(name));
        if let Some(absent) = needed.iter().find(|file| !file.is_file()) {
            return Err(Error::usage(format!("there is no {}", absent.display())).hint(format!(
                "a search model is a folder with a BERT model's {CONFIG}, {TOKENIZER} and {WEIGHTS}"
            )));
        }
        let mut hash = Sha256::new();
        for file in needed.into_iter().chain(Some(path.join(POOLING)).filter(|file| file.is_file()))
        {
            hash.update(samples(&file).context(format_args!("read {}", file.display()))?);
        }
        Ok(Self { path: path.to_owned(), fingerprint: hex(&hash.finalize()[..8]) })
    }

    /// The most recently loaded model stays in memory, so that a server loads it only once.
    pub fn load(&self) -> Result<Arc<SearchModel>> {
        static LOADED: Mutex<Option<(String, Arc<SearchModel>)>> = Mutex::new(None);
        let mut loaded = LOADED.lock().unwrap_or_else(PoisonError::into_inner);
        if let Some((_, model)) = loaded.as_ref().filter(|(known, _)| *known == self.fingerprint) {
            return Ok(model.clone());
        }
        let model = Encoder::read(&self.path).map(SearchModel).map_err(|error| {
            Error::failure(format!("cannot load {}: {error}", self.path.display()))
        })?;
        Ok(loaded.insert((self.fingerprint.clone(), Arc::new(model))).1.clone())
    }
}

/// A file's length and evenly spaced samples of its bytes. Reading the whole file would take too long.
fn samples(path: &Path) -> std::io::Result<Vec<u8>> {
    let mut file = File::open(path)?;
    let length = file.metadata()?.len();
    let mut bytes = length.to_le_bytes().to_vec();
    for part in 0..32 {
        file.seek(SeekFrom::Start(length * part / 32))?;
        (&mut file).take(256).read_to_end(&mut bytes)?;
    }
    Ok(bytes)
}

impl SearchModel {
    /// Embeds one text on a single thread: splitting so little work costs more than it saves.
    pub fn embed(&self, text: &str) -> Result<Vector> {
        let alone = rayon::ThreadPoolBuilder::new().num_threads(1).build();
        alone.context("start a thread")?.install(|| self.vector_of(text))
    }

    pub fn embed_all(&self, texts: &[String]) -> Result<Vec<Vector>> {
        texts.par_iter().map(|text| self.vector_of(text)).collect()
    }

    fn vector_of(&self, text: &str) -> Result<Vector> {
        let mean = self
            .0
            .mean_of(text)
            .map_err(|e| Error::failure(format!("the search model failed: {e}")))?;
        Ok(Vector::along(&mean))
    }
}

impl Vector {
    fn along(values: &[f32]) -> Self {
        let largest = values.iter().fold(f32::MIN_POSITIVE, |most, value| most.max(value.abs()));
        Self(values.iter().map(|value| (value / largest * 127.0).round() as i8 as u8).collect())
    }

    pub fn as_bytes(&self) -> &[u8] {
        &self.0
    }

    /// The cosine similarity with another vector's bytes: 1 for the same text, about 0 for unrelated texts.
    pub fn similarity(&self, other: &[u8]) -> f64 {
        let dot = |one: &[u8], two: &[u8]| {
            let product = |(a, b): (&u8, &u8)| i32::from(*a as i8) * i32::from(*b as i8);
            f64::from(one.iter().zip(two).map(product).sum::<i32>())
        };
        dot(&self.0, other) / (dot(&self.0, &self.0) * dot(other, other)).sqrt().max(1.0)
    }
}

#[test]
fn a_byte_for_each_dimension_keeps_the_cosine() {
    let [one, two, opposite, nothing] =
        [[0.3, 0.4, 0.0], [4.0, 3.0, 0.0], [-0.6, -0.8, 0.0], [0.0; 3]].map(|v| Vector::along(&v));
    for (other, cosine) in [(&one, 1.0), (&two, 0.96), (&opposite, -1.0), (&nothing, 0.0)] {
        assert!((one.similarity(other.as_bytes()) - cosine).abs() < 0.005, "{cosine}");
    }
}

/// The figures are those that the sentence-transformers documentation gives for this model.
#[test]
#[ignore = "needs the real model, whose folder .ci/run gives as SEARCH_MODEL"]
fn the_real_model_gives_its_published_similarities() {
    let folder = ModelFolder::open(Path::new(&std::env::var("SEARCH_MODEL").unwrap())).unwrap();
    let embed = |text| folder.load().unwrap().embed(text).unwrap();
    for (text, cosine) in [("It's so sunny outside!", 0.666), ("He drove to the stadium.", 0.105)] {
        let found = embed("The weather is lovely today.").similarity(embed(text).as_bytes());
        assert!((found - cosine).abs() < 0.005, "{text} {found}");
    }
}
