//! Setting up: the store and its settings, git's hooks, the models, and a report on their health.
//!
//! This module may use any of the modules that do the oracle's work. Only the front ends use this module.

mod ci;
mod config;
mod documents;
mod git_hooks;
mod import;
mod init;
mod reader;
mod search;
mod status;

pub use ci::{AddedJobs, add_jobs};
pub use config::{ConfigChange, Edit, configure, shared_settings};
pub use documents::{FolderReport, SourceReport, SourceStanding, by_folder, documents};
pub use git_hooks::{HookChange, set_up_git};
pub use import::{Imported, import};
pub use init::{Initialised, init};
pub use reader::{ReaderRequest, ReaderSetUp, ReaderSetting, set_up_reader};
pub use search::{
    Search, SearchSetUp, cost_of_backlog, embed_backlog, embed_backlog_quietly, install_search,
    remove_search,
};
pub use status::{Stale, StatusReport, Trouble, status};
