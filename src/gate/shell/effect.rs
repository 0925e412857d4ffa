//! The effects that a shell command line may have.

use super::word::ShellWord;

#[derive(Debug, Clone, PartialEq)]
pub enum Effect {
    Run(Invocation),
    /// An access to a file. `route` lists the `cd`s that come before the access.
    File {
        path: ShellWord,
        access: Access,
        route: Vec<FolderChange>,
    },
    Sweep {
        sweep: Sweep,
        access: Access,
        route: Vec<FolderChange>,
    },
    /// Files that git reads from its object database, and not from the work tree.
    Git {
        held: Held,
        route: Vec<FolderChange>,
    },
    /// Why no preset can allow something in the line that is outside any command.
    Doubt(String),
    /// Why a part of the line cannot be analysed.
    Unclear(String),
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Access {
    /// A write by a redirect, or by an option of a program that otherwise only reads.
    Write,
    /// A change by a program such as `rm`. For a folder, everything in it may change.
    Change,
    /// What `mkdir` creates, or the target of `cp` or `mv`. Counts as a change unless it is an existing
    /// folder.
    Destination,
    /// A read. For a folder, everything in it is read.
    Read,
    /// A read that does not include a folder's contents.
    Peek,
    /// An argument of a program that may do anything with it.
    Mention,
    /// The folder is entered, as by `cd`.
    Enter,
    /// The file is loaded as code or settings, so it must be inside the project.
    Load,
    /// The file is written as a report or a build product.
    Output,
}

/// A set of files that can only be listed by asking git.
#[derive(Debug, Clone, PartialEq)]
pub enum Held {
    /// The files in the patch that git prints with `arguments`. If that is `None`, every file in history
    /// under `paths`.
    Patched { arguments: Option<Vec<String>>, paths: Vec<String> },
    /// The files under `paths` in a revision.
    Revision { name: String, paths: Vec<String> },
    /// An object that is named by its id, and may be any file.
    Object(String),
    /// Git's config file, if a remote's URL contains a credential.
    RemoteUrls,
    /// The files that applying the newest stash would write.
    Stash,
}

/// How well the presets understand a command.
#[derive(Debug, Clone, Default, PartialEq)]
pub enum Fit {
    #[default]
    Unknown,
    /// The presets know the program, but not this part of the command.
    Except(String),
    Understood {
        preset: &'static str,
        /// The program and its subcommand, if `approve --always` covers that with any arguments.
        everyday: Option<String>,
        /// The effects according to the preset's table, in addition to the effects that are checked under any
        /// rule.
        effects: Vec<Effect>,
    },
}

/// One `cd`.
#[derive(Debug, Clone, PartialEq)]
pub struct FolderChange {
    pub folder: ShellWord,
    /// False if the rest of the line runs even when the `cd` fails.
    pub is_sure: bool,
}

/// One simple command.
#[derive(Debug, Clone, Default, PartialEq)]
pub struct Invocation {
    /// The variable assignments before the command that may change what it does.
    pub environment: Vec<ShellWord>,
    /// All the assignments before the command, since a rule may include them.
    pub typed_environment: Vec<ShellWord>,
    /// Empty for a bare assignment.
    pub words: Vec<ShellWord>,
    /// Whether the command does nothing (like `true`), or only runs another command (like `timeout`).
    pub is_neutral: bool,
    pub fit: Fit,
}

/// The files that a recursive command visits under some folders.
#[derive(Debug, Clone, PartialEq)]
pub struct Sweep {
    pub folders: Vec<ShellWord>,
    pub reach: Reach,
    /// Filters in the syntax of ripgrep's `--glob`: `!` excludes, and the last match takes precedence.
    pub globs: Vec<String>,
    pub follows_links: bool,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Reach {
    Everything,
    Unignored,
    /// Neither ignored nor hidden.
    Visible,
    Tracked,
    /// The untracked files that `git add` would add.
    New,
}
