//! A command in a real pseudo-terminal.

use rexpect::session::{PtySession, spawn_command};

use super::Repo;

pub struct Terminal(PtySession);

impl Terminal {
    pub fn run(repo: &Repo, line: &str) -> Self {
        let mut command = repo.oracle(line);
        command.stdin(std::process::Stdio::inherit()).env("TERM", "xterm").env("NO_COLOR", "1");
        Self(spawn_command(command, Some(30_000)).unwrap())
    }

    /// Waits for `text`, and then presses `keys`.
    #[track_caller]
    pub fn on(&mut self, text: &str, keys: &str) -> &mut Self {
        self.0.exp_string(text).unwrap();
        self.0.send(keys).unwrap();
        self.0.flush().unwrap();
        self
    }

    #[track_caller]
    pub fn sees(&mut self, text: &str) -> &mut Self {
        self.on(text, "")
    }

    #[track_caller]
    pub fn rest(&mut self) -> String {
        self.0.exp_eof().unwrap().replace('\r', "")
    }
}
