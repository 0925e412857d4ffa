//! Which `git oracle` commands are reserved for people. The list comes from the command line's definition.

use crate::gate::shell::{self, ShellWord};

/// Called only when a command line runs `git oracle`, since the list is slow to build.
pub type OwnCommands = fn() -> Vec<OwnCommand>;

pub struct OwnCommand {
    /// The subcommand's full name, such as `run list`.
    pub path: String,
    pub is_open_to_agents: bool,
    /// The flags, with their dashes, that only a person may use on a command that is otherwise open to
    /// agents.
    pub persons_flags: Vec<String>,
    /// Whether `persons_flags` do nothing without a terminal, so that a word of unknown value is harmless.
    pub flags_need_terminal: bool,
}

impl OwnCommand {
    /// The command prefixes that are reserved for people.
    pub fn persons_forms(&self) -> Vec<String> {
        if !self.is_open_to_agents {
            return vec![self.path.clone()];
        }
        let flags = self.persons_flags.iter().filter(|_| !self.flags_need_terminal);
        flags.map(|flag| format!("{} {flag}", self.path)).collect()
    }

    fn admits(&self, words: &[ShellWord]) -> bool {
        let is_persons = |word: &ShellWord| {
            self.persons_flags.iter().any(|flag| {
                word.text.starts_with(flag) || !(word.is_fixed() || self.flags_need_terminal)
            })
        };
        let mut given = words.iter();
        self.is_open_to_agents
            && self.path.split(' ').all(|name| given.next().is_some_and(|word| word.text == name))
            && !given.any(is_persons)
    }
}

/// Whether the command is reserved for people. An unknown command, such as one from a later release, is
/// reserved.
pub fn speaks_for_a_person(arguments: &[ShellWord], commands: OwnCommands) -> bool {
    let (options, words) = arguments.split_at(shell::leading_options(arguments));
    let runs_nothing = words.first().is_none_or(|command| command.text == "help");
    !options.iter().all(ShellWord::is_fixed)
        || !(runs_nothing || commands().iter().any(|command| command.admits(words)))
}
