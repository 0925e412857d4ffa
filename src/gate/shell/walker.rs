//! The state of a walk over a command line. The methods are in sibling files, and recurse as the grammar
//! does.

use super::effect::Sweep;
use super::effect::{Effect, FolderChange};
use super::word::ShellWord;

#[derive(Default)]
pub struct Walker {
    pub acts: Vec<Effect>,
    pub root: String,
    pub route: Vec<FolderChange>,
    /// The variables of the enclosing `for` loops, each with its value in the current iteration.
    pub bound: Vec<(String, ShellWord)>,
    /// `listed` is the files that the previous command lists, `piped` the files piped into the current
    /// command, and `found` the files that `{}` stands for.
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
    /// The possibly secret variables that have been expanded, and not yet assigned to a command in `given`.
    pub expanded: Vec<String>,
    /// The possibly secret variables that the enclosing commands expand. `switched` is the variables that
    /// those commands set, with unknown effect.
    pub given: Vec<String>,
    pub switched: Vec<String>,
    pub has_unstashed: bool,
}
