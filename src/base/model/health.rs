//! Records the model's failures since its last success, because a hook or a server cannot show warnings.

use std::fs;
use std::path::Path;

use serde::{Deserialize, Serialize};
use sha2::{Digest, Sha256};

use super::Model;
use crate::base::error::Error;
use crate::base::text::hex;
use crate::base::{clock, text};

#[derive(Serialize, Deserialize)]
struct Failures {
    /// A digest of the model's identity, so that the count restarts when the model changes.
    model: String,
    count: usize,
    since: String,
    last: String,
}

impl Model {
    /// The error to report if the model's last request failed.
    pub fn trouble(&self) -> Option<Error> {
        let Failures { count, since, last, .. } = self.failures(self.health_file.as_ref()?)?;
        let name = self.name();
        let times = text::count(count, "time");
        let error = Error::failure(format!(
            "the reader {name} has failed {times} in a row since {since}: {last}"
        ));
        Some(
            error.hint(
                "`git oracle setup reader` tests it, and `setup reader <preset>` replaces it",
            ),
        )
    }

    /// Records a failure, or clears the record after a success. The record is optional, so write errors are
    /// ignored.
    pub(super) fn note(&self, failure: Option<&Error>) {
        let Some(path) = &self.health_file else { return };
        let Some(error) = failure else { return drop(fs::remove_file(path)) };

        let (count, since) =
            self.failures(path).map_or_else(|| (0, clock::today()), |old| (old.count, old.since));
        let failures =
            Failures { model: self.digest(), count: count + 1, since, last: error.message.clone() };
        let _ = serde_json::to_vec(&failures).map(|json| fs::write(path, json));
    }

    fn failures(&self, path: &Path) -> Option<Failures> {
        let failures: Failures = serde_json::from_slice(&fs::read(path).ok()?).ok()?;
        (failures.model == self.digest()).then_some(failures)
    }

    /// Hashes the model's identity, because its command may contain a secret.
    fn digest(&self) -> String {
        hex(&Sha256::digest(self.identity())[..8])
    }
}
