//! What a line of shell may do.

use super::word::ShellWord;

#[derive(Debug, Clone, PartialEq)]
pub enum Effect {
    Run(Invocation),
    /// `route` is the `cd`s before it.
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
    /// Files that git takes from its own objects.
    Git {
        held: Held,
        route: Vec<FolderChange>,
    },
    /// Why no preset understands some of the line, outside any command.
    Doubt(String),
    /// Why some of the line cannot be judged.
    Unclear(String),
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Access {
    /// By a redirect, or by an option of a program that otherwise only reads.
    Write,
    /// By a program whose job that is, such as `rm`. Of a folder, everything in it may change.
    Change,
    /// What `mkdir` makes, or where `cp` or `mv` puts things: a change, unless it is a folder.
    Destination,
    /// Of a folder, everything in it is read.
    Read,
    /// A read that takes in nothing of a folder.
    Peek,
    /// An argument of a program that may do anything with it.
    Mention,
    /// By `cd`.
    Enter,
    /// As code or settings, which must be the project's own.
    Load,
    /// As a report or a build product.
    Output,
}

/// Files that only git can name.
#[derive(Debug, Clone, PartialEq)]
pub enum Held {
    /// Those in the patch that git prints with these arguments. With none, any that history has under `paths`.
    Patched { arguments: Option<Vec<String>>, paths: Vec<String> },
    /// Those under `paths` in a revision.
    Revision { name: String, paths: Vec<String> },
    /// An object that is named by its id, and may be any file.
    Object(String),
    /// Git's own settings, if the address of a remote has a credential in it.
    RemoteUrls,
    /// Those that the newest stash would write.
    Stash,
}

/// What the presets make of a command.
#[derive(Debug, Clone, Default, PartialEq)]
pub enum Fit {
    #[default]
    Unknown,
    /// They know the program, but not this part of the call.
    Except(String),
    Understood {
        preset: &'static str,
        /// The program and its subcommand, if `approve --always` covers that with any arguments.
        everyday: Option<String>,
        /// What it does by the preset's table, beyond what is judged under any rule.
        effects: Vec<Effect>,
    },
}

/// One `cd`.
#[derive(Debug, Clone, PartialEq)]
pub struct FolderChange {
    pub folder: ShellWord,
    /// False where the line goes on even if it fails.
    pub is_sure: bool,
}

/// One simple command.
#[derive(Debug, Clone, Default, PartialEq)]
pub struct Invocation {
    /// The assignments before it that may change what it does.
    pub environment: Vec<ShellWord>,
    /// All the assignments before it, as a rule may spell them out.
    pub typed_environment: Vec<ShellWord>,
    /// Empty for a bare assignment.
    pub words: Vec<ShellWord>,
    /// Whether it does nothing by itself, as `true`, or nothing but run what it wraps, as `timeout`.
    pub is_neutral: bool,
    pub fit: Fit,
}

/// The files under some folders.
#[derive(Debug, Clone, PartialEq)]
pub struct Sweep {
    pub folders: Vec<ShellWord>,
    pub reach: Reach,
    /// As ripgrep's `--glob` takes them: `!` leaves out, and the last that matches prevails.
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
    /// What `git add` would take in for the first time.
    New,
}
