//! Runs the `git` binary, for tasks that only git does as the user expects, such as signing and transport.

use std::io::{Seek, Write};
use std::path::Path;
use std::process::{Command, Output, Stdio};
use std::time::{Duration, Instant};

use crate::base::error::{Context, Error, Result};
use crate::base::{process, text};

/// The output of `git rev-parse --local-env-vars`, without the variables that carry configuration.
const REPOSITORY_VARIABLES: &[&str] = &[
    "GIT_ALTERNATE_OBJECT_DIRECTORIES",
    "GIT_COMMON_DIR",
    "GIT_DIR",
    "GIT_GRAFT_FILE",
    "GIT_IMPLICIT_WORK_TREE",
    "GIT_OBJECT_DIRECTORY",
    "GIT_PREFIX",
    "GIT_SHALLOW_FILE",
    "GIT_WORK_TREE",
];

pub fn leave_repository(command: &mut Command) {
    for variable in REPOSITORY_VARIABLES {
        command.env_remove(variable);
    }
}

pub fn query(mut command: Command, attempt: &str) -> Result<String> {
    stdout_of(command.output().context(attempt)?, attempt)
}

/// Runs git and returns its output. If nobody is attending, git cannot prompt and is killed after `patience`.
pub fn run(
    mut command: Command,
    input: &str,
    attempt: &str,
    attendance: Attendance,
    patience: Duration,
) -> Result<String> {
    let output = match attendance {
        Attendance::Person if input.is_empty() => command.stdin(Stdio::inherit()).output(),
        Attendance::Person => tempfile::tempfile().and_then(|mut file| {
            file.write_all(input.as_bytes())?;
            file.rewind()?;
            command.stdin(file).output()
        }),
        Attendance::Nobody => {
            command.env("GIT_TERMINAL_PROMPT", "0").env("SSH_ASKPASS_REQUIRE", "never");
            command.env("GCM_INTERACTIVE", "never");
            for variable in ["GPG_TTY", "DISPLAY", "WAYLAND_DISPLAY"] {
                command.env_remove(variable);
            }
            process::run_unattended(command, input.as_bytes(), Instant::now() + patience)
        }
    }
    .context(attempt)?;
    stdout_of(output, attempt)
}

pub fn stdout_of(output: Output, attempt: &str) -> Result<String> {
    if !output.status.success() {
        return Err(Error::failure(format!("cannot {attempt}: {}", reason_in(&output))));
    }
    Ok(String::from_utf8_lossy(&output.stdout).trim_end().to_owned())
}

/// Checks that git itself accepts `folder`. The error uses git's own message, which users know and can search
/// for.
pub fn accepts(folder: Option<&Path>) -> Result<()> {
    let mut command = Command::new("git");
    if let Some(folder) = folder {
        leave_repository(command.current_dir(folder));
    }
    let output = command.args(["rev-parse", "--git-dir"]).output().context("run git")?;
    let hint = "run this inside a git repository that you own, or name one with -C <dir>";
    if output.status.success() {
        Ok(())
    } else {
        Err(Error::failure(reason_in(&output)).hint(hint))
    }
}

fn reason_in(output: &Output) -> String {
    // A hook may print its reason on stdout or on stderr.
    let stderr =
        String::from_utf8_lossy(&[&output.stdout[..], b"\n", &output.stderr].concat()).into_owned();
    text::secrets::mask(&text::one_line(&stderr.replace("fatal: ", "").replace("error: ", "")))
}

/// Whether anyone is there to type a passphrase.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Attendance {
    Person,
    Nobody,
}
