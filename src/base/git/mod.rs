//! Wraps gix and the `git` binary. Anything missing is returned as `None`, and errors name the failed
//! operation.

mod binary;
mod code_changes;
mod default_branch;
mod editor;
mod history;
mod hooks;
mod local_files;
mod lock;
mod objects;
mod permissions;
mod refs;
mod reftable;
mod remote_default;
mod repo;
mod transport;
mod typed_paths;
mod upkeep;
mod write;

pub use binary::Attendance;
pub use code_changes::{FileChange, FileContent, NewerSide};
pub use default_branch::DefaultBranch;
pub use history::{Addition, files_under, names_from};
pub use local_files::LocalFile;
pub use lock::WriteLock;
pub use objects::{Change, Commit, Oid, TreeChanges};
pub use permissions::SharedFolder;
pub use refs::PROPOSALS;
pub use repo::{Repo, configure};
pub use transport::{Extent, MIRRORED_DOCUMENTS, SYNCING, Transport};
pub use write::Identity;
