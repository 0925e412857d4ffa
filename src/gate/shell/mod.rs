//! Works out what a shell command line would do, from its text alone. Nothing is run or looked up.

mod arguments;
mod effect;
mod expansions;
mod git;
mod heredocs;
mod history;
mod names;
mod presets;
mod programs;
mod runners;
mod scripts;
mod sweeps;
mod syntax;
mod understanding;
mod variables;
mod walker;
mod word;
mod wrappers;

use std::sync::{Once, mpsc};
use std::time::Duration;
use std::{panic, thread};

use crate::base::limits;
use walker::Walker;

pub use arguments::synonyms;
pub use effect::{Access, Effect, Fit, FolderChange, Held, Invocation, Reach, Sweep};
pub use git::{GitCall, leading_options};
pub use names::{is_listed, is_usual_program, program_name};
pub use presets::{PRESETS, Preset};
pub use programs::only_reads;
pub use runners::{other_spellings, split_runner, without_selectors};
pub use variables::is_named_like_a_secret;
pub use word::{Certainty, ShellWord};

/// The parser recurses and backtracks, so it gets a stack and a deadline of its own.
const STACK_BYTES: usize = 256 * 1024 * 1024;
const THREAD: &str = "shell parser";
const PATIENCE: Duration = Duration::from_secs(3);

/// The effects of a command line. `root` is the work tree's root.
pub fn acts(line: &str, root: String) -> Vec<Effect> {
    let unclear = |why: &str| vec![Effect::Unclear(why.to_owned())];
    if line.len() > limits::COMMAND_BYTES {
        return unclear(&format!("it is over {} bytes long", limits::COMMAND_BYTES));
    }
    let line = line.to_owned();
    let (sender, receiver) = mpsc::channel();
    hush_parser_panics();
    let thread = thread::Builder::new().name(THREAD.to_owned()).stack_size(STACK_BYTES);
    let parsed = thread.spawn(move || sender.send(Walker::acts_of(&line, &root))).ok();
    match parsed.and_then(|_| receiver.recv_timeout(PATIENCE).ok()) {
        Some(acts) if acts.is_empty() => unclear("it holds no command"),
        Some(acts) if acts.len() > limits::COMMAND_PARTS => {
            unclear(&format!("it has over {} commands and arguments", limits::COMMAND_PARTS))
        }
        Some(acts) => acts,
        None => unclear("it is too tangled to parse"),
    }
}

/// Silences panics in the parser's thread. They only mean that the line does not parse, as the verdict
/// reports.
fn hush_parser_panics() {
    static ONCE: Once = Once::new();
    ONCE.call_once(|| {
        let usual = panic::take_hook();
        panic::set_hook(Box::new(move |panic| {
            if thread::current().name() != Some(THREAD) {
                usual(panic);
            }
        }));
    });
}
