//! The state of a walk over a line. Its steps are in the files beside this, and recurse as the grammar does.

use super::effect::Sweep;
use super::effect::{Effect, FolderChange};
use super::word::ShellWord;

#[derive(Default)]
pub struct Walker {
    pub acts: Vec<Effect>,
    pub root: String,
    pub route: Vec<FolderChange>,
    /// The variables of the `for` loops that the walk is inside, each with its value this time round.
    pub bound: Vec<(String, ShellWord)>,
    /// The files that the last command lists, those that this one is fed, and those that `{}` stands for.
    pub listed: Option<Sweep>,
    pub piped: Option<Sweep>,
    pub found: Option<Sweep>,
    /// How many scripts and wrappers the walk is inside.
    pub depth: usize,
    pub loops: usize,
    /// Whether a `cd` may be repeated, after which no relative path is known.
    pub is_lost: bool,
    /// The script that is being walked.
    pub source: String,
    pub stand_ins: usize,
    /// The variables that the line itself has assigned.
    pub assigned: Vec<String>,
    /// The variables that may hold a secret and have been expanded, before their command is walked.
    pub expanded: Vec<String>,
    /// Such variables, and those set to an unknown effect, of the commands that the walk is inside.
    pub given: Vec<String>,
    pub switched: Vec<String>,
    pub has_unstashed: bool,
}
