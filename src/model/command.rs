//! A model behind a program: the prompt on its standard input, the reply on its standard output.

use std::process::Command;
use std::time::Instant;

use super::{Message, NESTED};
use crate::error::{Context, Error, Result};
use crate::{process, text};

pub(super) fn send(line: &str, messages: &[Message], deadline: Instant) -> Result<String> {
    let render = |message: &Message| match message.role {
        "assistant" => format!("You replied: {}\n", message.content),
        _ => format!("{}\n", message.content),
    };
    let prompt = messages.iter().map(render).collect::<Vec<_>>().join("\n");
    // As git runs the commands in its config. Git for Windows brings `sh` too.
    let mut command = Command::new("sh");
    command.arg("-c").arg(line).env(NESTED, "1");
    let output = process::run_unattended(command, prompt.as_bytes(), deadline)
        .context("run oracle.reader.command")?;
    if !output.status.success() {
        let complaint = text::secrets::mask(&String::from_utf8_lossy(&output.stderr));
        let complaint = text::abridge(&complaint, 200);
        return Err(Error::failure(format!(
            "oracle.reader.command failed ({}): {complaint}",
            output.status
        )));
    }
    Ok(String::from_utf8_lossy(&output.stdout).into_owned())
}

pub(super) fn program(line: &str) -> Option<String> {
    let program = shlex::split(line)?.into_iter().find(|word| !word.contains('='))?;
    program.rsplit(['/', '\\']).next().map(str::to_owned)
}
