//! Console output. Results go to stdout and everything else to stderr. Control characters in the text are
//! neutralised, so that they cannot affect the terminal.

use std::fs::File;
use std::io::{self, IsTerminal, Read, Write};
use std::path::Path;
use std::process::ExitCode;

use dialoguer::console::{Color, style};
use serde::Serialize;

use crate::base::git::Attendance;
use crate::base::{Context, Error, Kind, Result, Warning, Warnings, json, limits, text};
use crate::gate::OwnCommands;
use crate::knowledge::Knowledge;
use crate::store::Stores;

#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Exit {
    Yes,
    No,
    Usage,
    Waiting,
    Failure,
    /// The exit code of the command that `run exec` ran.
    Inherited(u8),
}

pub struct Console {
    pub is_json: bool,
    pub warnings: Warnings,
    pub commands: OwnCommands,
}

impl Console {
    pub fn new(is_json: bool, commands: OwnCommands) -> Self {
        Self { is_json, warnings: Warnings::default(), commands }
    }

    pub fn attendance(&self) -> Attendance {
        if io::stdin().is_terminal() { Attendance::Person } else { Attendance::Nobody }
    }

    pub fn stores(&self) -> Result<Stores<'_>> {
        Stores::open(&self.warnings, self.attendance())
    }

    pub fn knowledge(&self) -> Result<Knowledge<'_>> {
        self.stores().map(Knowledge::of)
    }

    /// Prints `value` as JSON, or else the lines that `render` makes of it.
    pub fn emit<T: Serialize + ?Sized>(
        &self,
        value: &T,
        render: impl FnOnce(&T) -> Vec<String>,
    ) -> Result<Exit> {
        if !self.is_json {
            return self.print(&render(value));
        }
        let serialise = if io::stdout().is_terminal() { json::pretty } else { json::compact };
        self.write(&(serialise(value).context("write JSON")? + "\n"))
    }

    /// Like `emit`, but if there is no line to print, `nothing` goes to stderr.
    pub fn emit_found<T: Serialize + ?Sized>(
        &self,
        value: &T,
        nothing: &str,
        render: impl FnOnce(&T) -> Vec<String>,
    ) -> Result<Exit> {
        self.emit(value, |value| {
            let lines = render(value);
            if lines.is_empty() {
                self.flush_warnings();
                self.note(nothing);
            }
            lines
        })
    }

    pub fn json_line(&self, value: &impl Serialize) -> Result<Exit> {
        self.write(&(json::compact(value).context("write JSON")? + "\n"))
    }

    pub fn print(&self, lines: &[String]) -> Result<Exit> {
        let line = |(index, line): (usize, &String)| match colour_of(line).filter(|_| index == 0) {
            Some(colour) => format!("{}\n", style(line).fg(colour).bold()),
            None => text::inert(line) + "\n",
        };
        self.write(&lines.iter().enumerate().map(line).collect::<String>())
    }

    fn write(&self, output: &str) -> Result<Exit> {
        self.flush_warnings();
        let mut stdout = io::stdout().lock();
        match stdout.write_all(output.as_bytes()).and_then(|()| stdout.flush()) {
            // A program such as `head` closed the pipe, which is not an error.
            Err(error) if error.kind() == io::ErrorKind::BrokenPipe => Ok(Exit::Yes),
            written => written.context("write to stdout").map(|()| Exit::Yes),
        }
    }

    pub fn note(&self, line: &str) {
        // There is nowhere left to report that stderr is closed.
        let _ = writeln!(io::stderr(), "{}", text::inert(line));
    }

    /// Suggests a next step, only if stderr is a terminal, so that scripts' logs stay free of hints.
    pub fn suggest(&self, step: &str) {
        if io::stderr().is_terminal() && !self.is_json {
            self.note(&format!("hint: {step}"));
        }
    }

    pub fn error(&self, error: &Error) {
        self.labelled("error", Color::Red, &error.message, &error.hints);
    }

    /// Prints a problem that did not stop the command.
    pub fn report(&self, label: &str, warning: impl Into<Warning>) {
        let Warning { message, hints } = warning.into();
        self.labelled(label, Color::Yellow, &message, &hints);
    }

    fn labelled(&self, label: &str, colour: Color, message: &str, hints: &[String]) {
        let label = style(label).for_stderr().bold().fg(colour);
        let _ = writeln!(io::stderr(), "{label}: {}", text::one_line(message));
        hints.iter().for_each(|hint| self.note(&format!("hint: {}", text::one_line(hint))));
    }

    pub fn flush_warnings(&self) {
        self.warnings.take().into_iter().for_each(|warning| self.report("warning", warning));
    }

    pub fn finish(&self, outcome: Result<Exit>) -> ExitCode {
        self.flush_warnings();
        let exit = outcome.unwrap_or_else(|error| {
            self.error(&error);
            match error.kind {
                Kind::Refused => Exit::No,
                Kind::Usage => Exit::Usage,
                Kind::Failure | Kind::Cache | Kind::CacheBusy | Kind::CacheStale => Exit::Failure,
            }
        });
        ExitCode::from(match exit {
            Exit::Yes => 0,
            Exit::No => 1,
            Exit::Usage => 2,
            Exit::Waiting => 3,
            Exit::Failure => 128,
            Exit::Inherited(code) => code,
        })
    }
}

/// The colour for a verdict word. `style` applies colour only on a terminal, and only if NO_COLOR is unset.
fn colour_of(line: &str) -> Option<Color> {
    match line {
        "ANSWER" | "ANSWERED" | "APPROVE" => Some(Color::Green),
        "INSUFFICIENT" | "PENDING" | "WAIT" | "PARKED" => Some(Color::Yellow),
        "DENY" | "DISCARDED" => Some(Color::Red),
        _ => None,
    }
}

/// Reads a whole file or stdin as text, up to the size limit.
pub fn read_text(source: impl Read, name: &str) -> Result<String> {
    let mut bytes = Vec::new();
    source
        .take(limits::FILE_BYTES + 1)
        .read_to_end(&mut bytes)
        .context(format_args!("read {name}"))?;
    if bytes.len() as u64 > limits::FILE_BYTES {
        return Err(limits::too_long(name));
    }
    text::decode(&bytes).map_err(|why| Error::usage(format!("cannot read {name}: {why}")))
}

/// Like `read_text`, for a path that the user gave. `-` means stdin.
pub fn read_file(path: &Path) -> Result<String> {
    if path == "-" {
        return read_text(io::stdin(), "stdin");
    }
    let name = path.display().to_string();
    let file = File::open(path).map_err(|error| {
        Error::usage(format!("cannot read {name}: {error}")).hint("check the path")
    })?;
    read_text(file, &name)
}

/// A `name: value` line, or `None` if there is no value.
pub fn field(name: &str, value: Option<impl AsRef<str>>) -> Option<String> {
    value.map(|value| format!("{name}: {}", text::one_line(value.as_ref())))
}

/// Indents every line of untrusted text, so that no line can be mistaken for the program's own output.
pub fn indented(margin: &str, text: &str) -> Vec<String> {
    text::inert(text).lines().map(|line| format!("{margin}{line}").trim_end().to_owned()).collect()
}
