//! Starts git's automatic maintenance. Git packs loose objects after its own commits, but gix does not.

use super::repo::Repo;
use crate::base::process;

/// Lower than git's default of 6700, because each of our commits may hold a tree with thousands of entries.
const LOOSE_OBJECTS: usize = 2000;

impl Repo {
    /// Starts `git maintenance run --auto` in the background if there is work for it.
    pub fn keep_up(&self) {
        let limit = self
            .gix
            .config_snapshot()
            .integer("gc.auto")
            .map_or(LOOSE_OBJECTS, |limit| limit.try_into().unwrap_or(0));
        let is_wanted =
            limit > 0 && self.gix.config_snapshot().boolean("maintenance.auto") != Some(false);
        // Estimate the number of loose objects as git does, from one of the 256 folders.
        let sample = std::fs::read_dir(self.gix.objects.store_ref().path().join("17"))
            .map_or(0, Iterator::count);
        if !is_wanted || sample <= limit.div_ceil(256) {
            return;
        }
        let mut command = self.git();
        // Newer versions of git default to a strategy that ignores gc.auto.
        if self.config("maintenance.strategy").is_none() {
            command.args(["-c", "maintenance.strategy=gc"]);
        }
        command.args([
            "-c",
            &format!("gc.auto={limit}"),
            "maintenance",
            "run",
            "--auto",
            "--quiet",
        ]);
        process::start_in_background(command);
    }
}
