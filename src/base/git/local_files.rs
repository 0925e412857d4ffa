//! The folder `.git/oracle/`: every lasting file that this tool keeps there is named here.
//!
//! All worktrees of a clone share the folder. No decision is stored in it.

use std::path::PathBuf;

use super::repo::Repo;

#[derive(Clone, Copy)]
pub enum LocalFile<'a> {
    /// Locked during a write to the store.
    WriterLock,
    /// Locked during a sync.
    SyncLock,
    /// Locked during a pass of the bridge.
    BridgeLock,
    /// The next content of the ref that a writer is about to move.
    Claim,
    /// The name of the ref that `Claim` is for.
    ClaimedRef,
    /// Snapshots of the stores and the search index.
    Cache,
    /// The search model's vectors, by the model's fingerprint.
    Vectors(&'a str),
    /// Locked while passages are embedded in the background.
    EmbedderLock,
    /// The reader's failures since its last success.
    ReaderFailures,
    /// A line for each ask, for `stats`.
    AskLog,
    /// Repeats of queued questions that the next sync will count.
    Repeats,
    /// Exists once this clone has looked for the store on its remote.
    Fetched,
    /// Exists while the remote refuses this clone's pushes.
    PushRefused,
    /// The output of the last sync that a git hook started.
    AutoSyncLog,
    /// The name of a remote's default branch, as of the last sync.
    DefaultBranch(&'a str),
    /// A bare mirror of a base, named by a hash of its URL.
    BaseMirror(&'a str),
    /// The lease that this clone's bridge last took.
    BridgeLease,
    /// A folder that records what each agent session has been told.
    Sessions,
    /// A person's replies to agents, until the person decides whether to keep them.
    Overheard,
    /// Rules that agents have proposed, until a person accepts or rejects them.
    ProposedRules,
    /// What `harvest` has read and offered.
    Harvest,
    /// The counts of a run's calls that needed no ruling.
    RunCalls(&'a str),
    /// Locked while `run exec` wraps a run's command.
    RunLock(&'a str),
    /// The folder that `site` writes to by default.
    Site,
}

const VECTORS_PREFIX: &str = "vectors-";

impl LocalFile<'_> {
    fn name(self) -> String {
        let name = match self {
            Self::WriterLock => "writer",
            Self::SyncLock => "syncer",
            Self::BridgeLock => "bridge",
            Self::Claim => "claim",
            Self::ClaimedRef => "claim-ref",
            // Named by version, because another version may derive different data from the same objects.
            Self::Cache => concat!("cache-", env!("CARGO_PKG_VERSION"), ".sqlite"),
            Self::Vectors(model) => &format!("{VECTORS_PREFIX}{model}.sqlite"),
            Self::EmbedderLock => "embedder",
            Self::ReaderFailures => "reader-failures.json",
            Self::AskLog => "asks.jsonl",
            Self::Repeats => "asked",
            Self::Fetched => "fetched",
            Self::PushRefused => "push-refused",
            Self::AutoSyncLog => "auto-sync.log",
            Self::DefaultBranch(remote) => &format!("default-branch.{}", remote.replace('/', " ")),
            Self::BaseMirror(hash) => &format!("base-{hash}.git"),
            Self::BridgeLease => "lease",
            Self::Sessions => "sessions",
            Self::Overheard => "overheard",
            Self::ProposedRules => "proposed-rules",
            Self::Harvest => "harvest.json",
            Self::RunCalls(run) => &format!("{run}.calls"),
            Self::RunLock(run) => &format!("{run}.running"),
            Self::Site => "site",
        };
        name.to_owned()
    }
}

impl Repo {
    pub fn local_file(&self, file: LocalFile) -> PathBuf {
        self.local_folder().join(file.name())
    }

    /// The folder itself, for temporary files such as a draft in the editor. Use `LocalFile` for lasting
    /// files.
    pub fn local_folder(&self) -> PathBuf {
        self.gix.common_dir().join("oracle")
    }

    /// The vector files of every search model that this clone has used.
    pub fn vector_files(&self) -> Vec<PathBuf> {
        let entries = self.local_folder().read_dir().into_iter().flatten().flatten();
        entries
            .filter(|entry| entry.file_name().to_string_lossy().starts_with(VECTORS_PREFIX))
            .map(|entry| entry.path())
            .collect()
    }
}
