//! Calls a model through a program, which reads the prompt on stdin and prints the reply on stdout.

use std::process::{Command, Output};
use std::time::Instant;

use serde_json::Value;

use super::message::Message;
use crate::base::error::{Context, Error, Result};
use crate::base::{process, text};

pub fn send(line: &str, messages: &[Message], schema: &Value, deadline: Instant) -> Result<String> {
    let render = |message: &Message| match message.role {
        "assistant" => format!("You replied: {}\n", message.content),
        _ => format!("{}\n", message.content),
    };
    let prompt = messages.iter().map(render).collect::<Vec<_>>().join("\n");
    let scratch = tempfile::tempdir().context("make a folder for oracle.reader.command")?;
    std::fs::write(scratch.path().join("schema.json"), schema.to_string())
        .context("write the schema")?;
    // Use `sh`, as git does for commands in its config. Git for Windows includes `sh` too.
    let mut command = Command::new("sh");
    command.arg("-c").arg(line).env(NESTED, scratch.path());
    let output = process::run_unattended(command, prompt.as_bytes(), deadline)
        .context("run oracle.reader.command")?;
    let printed = String::from_utf8_lossy(&output.stdout);
    let report: Value = serde_json::from_str(&printed).unwrap_or_default();
    if !output.status.success() || report["is_error"] == true || report["error"].is_object() {
        let cause = text::abridge(&text::secrets::mask(&cause(&output)), 200);
        let status = output.status;
        return Err(Error::failure(format!("oracle.reader.command failed ({status}): {cause}")));
    }
    // Claude Code and Gemini CLI wrap the reply in a report on their run.
    Ok(match [&report["structured_output"], &report["result"], &report["response"]] {
        [object @ Value::Object(_), ..] => object.to_string(),
        [_, Value::String(reply), _] | [_, _, Value::String(reply)] => reply.clone(),
        _ => printed.into_owned(),
    })
}

/// Extracts the reason for a failure. Some programs print it on stdout, and some echo the prompt on stderr
/// first.
fn cause(Output { stdout, stderr, .. }: &Output) -> String {
    let why = |bytes: &Vec<u8>| {
        let text = String::from_utf8_lossy(bytes);
        let start = text.rfind("\n{\n").unwrap_or_default();
        let report: Value = serde_json::from_str(&text[start..]).unwrap_or_default();
        let said = report["result"].as_str().or(report["error"]["message"].as_str());
        said.or_else(|| text.lines().rfind(|line| !line.trim().is_empty())).map(str::to_owned)
    };
    [stdout, stderr].into_iter().filter_map(why).collect::<Vec<_>>().join("; ")
}

pub fn program(line: &str) -> Option<String> {
    let program = shlex::split(line)?.into_iter().find(|word| !word.contains('='))?;
    program.rsplit(['/', '\\']).next().map(str::to_owned)
}

/// The variable that gives the reader's command its scratch folder. It also prevents recursion: an agent
/// started as the reader may have hooks that call the oracle, which must not start the reader again.
pub const NESTED: &str = "GIT_ORACLE_READER";

/// Whether this process runs under the configured model's own command.
pub fn is_reader() -> bool {
    std::env::var_os(NESTED).is_some()
}
