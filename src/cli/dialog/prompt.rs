//! Terminal input and output for dialogs. Dialogs write to stderr, so that stdout holds only the result.

use std::io::{self, IsTerminal};

use dialoguer::Input;
use dialoguer::console::{Term, measure_text_width, style};

use crate::base::{Context, Error, Result, text};

const WIDEST: usize = 100;
const ATTEMPT: &str = "use the terminal";

pub struct Prompt(Term);

impl Prompt {
    /// `instead` is the hint to show if there is no terminal.
    pub fn open(instead: &str) -> Result<Self> {
        if io::stdin().is_terminal() && io::stderr().is_terminal() {
            return Ok(Self(Term::stderr()));
        }
        Err(Error::refused("a dialog needs a terminal, and there is none").hint(instead))
    }

    pub fn say(&self, text: &str) -> Result<()> {
        self.hang("", text)
    }

    pub fn title(&self, text: &str) -> Result<()> {
        self.write(
            self.wrapped("", text).iter().map(|line| style(line).for_stderr().bold().to_string()),
        )
    }

    pub fn aside(&self, text: &str) -> Result<()> {
        self.write(
            self.wrapped("", text).iter().map(|line| style(line).for_stderr().dim().to_string()),
        )
    }

    /// Prints a paragraph with a hanging indent: every line of `text` starts in the column where `label`
    /// ends.
    pub fn hang(&self, label: &str, text: &str) -> Result<()> {
        self.write(self.wrapped(label, text).into_iter())
    }

    /// Prints lines without wrapping them or changing their spacing.
    pub fn verbatim(&self, lines: &[String]) -> Result<()> {
        self.write(lines.iter().map(|line| text::inert(line)))
    }

    /// Reads a line of input, plus any further lines that were pasted with it.
    pub fn line(&self, prompt: &str) -> Result<String> {
        let typed: String = Input::new()
            .with_prompt(prompt)
            .allow_empty(true)
            .interact_text_on(&self.0)
            .context(ATTEMPT)?;
        let pasted = already_typed();
        self.verbatim(&Vec::from_iter(text::clean(&pasted).lines().map(str::to_owned)))?;
        Ok(text::clean(&format!("{typed}\n{pasted}")))
    }

    /// Reads one of the letters in `keys`, followed by Enter like all other input. Enter alone returns
    /// `'\n'`.
    pub fn choose(&self, keys: &str) -> Result<char> {
        loop {
            let typed = self.line("Choice")?.to_lowercase();
            let is_key = typed.chars().count() <= 1 || ["yes", "no", "quit"].contains(&&*typed);
            let key = typed.chars().next().unwrap_or('\n');
            if is_key && keys.contains(key) {
                return Ok(key);
            }
            self.aside("Type one of the letters above, and Enter.")?;
        }
    }

    fn write(&self, mut lines: impl Iterator<Item = String>) -> Result<()> {
        lines.try_for_each(|line| self.0.write_line(&line)).context(ATTEMPT)
    }

    fn wrapped(&self, label: &str, text: &str) -> Vec<String> {
        let width = usize::from(self.0.size().1).min(WIDEST);
        let margin = label.len();
        let mut lines = Vec::new();
        let mut line = label.to_owned();
        for word in text::inert(text).split_ascii_whitespace() {
            if line.len() > margin
                && measure_text_width(&line) + 1 + measure_text_width(word) >= width
            {
                lines.push(std::mem::replace(&mut line, " ".repeat(margin)));
            }
            line += if line.len() > margin { " " } else { "" };
            line += word;
        }
        lines.push(line);
        lines
    }
}

/// Reads any input that arrived with the last line, as in a paste. If it stayed in the terminal's buffer, it
/// would answer the next prompt before the person saw that prompt.
#[cfg(unix)]
fn already_typed() -> String {
    let mut bytes = Vec::new();
    let mut chunk = [0; 4096];
    while rustix::io::ioctl_fionread(io::stdin()).is_ok_and(|waiting| waiting > 0)
        && let Ok(length @ 1..) = rustix::io::read(io::stdin(), &mut chunk)
    {
        bytes.extend(&chunk[..length]);
    }
    String::from_utf8_lossy(&bytes).into_owned()
}

#[cfg(not(unix))]
fn already_typed() -> String {
    String::new()
}
