//! A tool call, and how it is split into parts that are judged separately.

use std::path::PathBuf;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use serde_json::Value;

use super::part::{CallPart, files};
use super::paths::Places;
use super::shell_parts::ShellLine;
use super::sweeping::swept;
use crate::base::text;
use crate::gate::policy::{Envelope, Family};
use crate::gate::shell::{self, Access, Reach, ShellWord, Sweep};

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct ToolCall {
    pub tool: String,
    pub input: Value,
    /// The working directory of the call.
    pub folder: PathBuf,
}

impl ToolCall {
    pub fn command(&self) -> Option<&str> {
        self.input["command"].as_str().filter(|_| Family::of(&self.tool) == Family::Shell)
    }

    pub fn parts(&self, envelope: &Envelope, places: &Places) -> Vec<CallPart> {
        let lacking = |what: &str| vec![CallPart::Unclear(format!("its input has no {what}"))];
        let texts = |keys: &[&str]| -> Vec<&str> {
            keys.iter().filter_map(|key| self.input[key].as_str()).collect()
        };
        let mut paths = texts(&["file_path", "notebook_path", "path"]);
        if Family::of(&self.tool) == Family::Write {
            paths.extend(texts(&["command", "input"]).into_iter().flat_map(patched_paths));
        }
        let tool = |subjects| vec![CallPart::Tool { tool: self.tool.clone(), subjects }];
        match Family::of(&self.tool) {
            Family::Shell => self.command().map_or_else(
                || lacking("command"),
                |line| self.shell_parts(line, envelope, places),
            ),
            Family::Write if paths.is_empty() || paths.contains(&"") => lacking("file_path"),
            Family::Write => self.file_parts(&paths, Access::Write, places),
            Family::Read => {
                let paths = if paths.is_empty() { vec!["."] } else { paths };
                if self.tool.eq_ignore_ascii_case("glob") {
                    return self.file_parts(
                        &[&globbed_folder(paths[0], &texts(&["pattern"]).concat())],
                        Access::Read,
                        places,
                    );
                } else if !self.tool.eq_ignore_ascii_case("grep") {
                    return self.file_parts(&paths, Access::Read, places);
                }
                let globs = self.input["glob"].as_str().into_iter().flat_map(|globs| {
                    globs.split(|c: char| c == ' ' || c == ',' && !globs.contains('{'))
                });
                let globs = globs.filter(|glob| !glob.is_empty()).map(str::to_owned).collect();
                let sweep = Sweep {
                    globs,
                    ..Sweep::of(paths.into_iter().map(path_word).collect(), Reach::Unignored)
                };
                swept(&self.tool, &self.folder, &sweep, Access::Read, &[], places)
            }
            Family::Fetch => match self.input["url"].as_str().and_then(host) {
                Some(host) => tool(vec![format!("domain:{host}")]),
                None => lacking("plain URL"),
            },
            Family::Other
                if shell::is_listed("powershell apply_patch", &self.tool.to_lowercase()) =>
            {
                [tool(Vec::new()), vec![CallPart::Unclear("its language is not bash".to_owned())]]
                    .concat()
            }
            Family::Other => {
                let fields = self.input.as_object().into_iter().flatten();
                let scalar =
                    |value: &Value| value.as_str().map_or_else(|| value.to_string(), str::to_owned);
                let named = fields.map(|(key, value)| format!("{key}:{}", scalar(value)));
                let mut whole = self.input.clone();
                whole.sort_all_objects();
                let kinds = texts(&["subagent_type", "skill"]).into_iter().map(str::to_owned);
                let subjects = kinds.chain([format!("input:{whole}")]).chain(named);
                [tool(subjects.collect()), self.file_parts(&paths, Access::Mention, places)]
                    .concat()
            }
        }
    }

    fn file_parts(&self, paths: &[&str], access: Access, places: &Places) -> Vec<CallPart> {
        paths
            .iter()
            .flat_map(|path| {
                files(&self.tool, access, places.targets(&self.folder, &[], &path_word(path)))
            })
            .collect()
    }

    fn shell_parts(&self, line: &str, envelope: &Envelope, places: &Places) -> Vec<CallPart> {
        let mut parts =
            ShellLine { tool: &self.tool, folder: &self.folder, envelope, places }.parts(line);
        if self.input["dangerouslyDisableSandbox"] == true {
            parts.push(CallPart::Unclear("it would leave the client's sandbox".to_owned()));
        }
        parts
    }

    /// A string that is equal for two calls only if they have the same effect. It omits a command's
    /// description, which an agent rewords on a retry. It includes resolved write paths, since a symlink may
    /// have changed.
    pub fn identity(&self, parts: &[CallPart]) -> String {
        let mut input = self.input.clone();
        if let Some(fields) = input.as_object_mut().filter(|_| self.command().is_some()) {
            fields.retain(|key, _| key != "description" && key != "timeout");
        }
        input.sort_all_objects();
        let written = parts.iter().filter_map(|part| match part {
            CallPart::File { access: Access::Write, target, .. } => {
                Some(target.as_ref()?.real.to_string_lossy())
            }
            _ => None,
        });
        serde_json::json!([
            self.tool,
            self.folder.to_string_lossy(),
            input,
            written.collect::<Vec<_>>()
        ])
        .to_string()
    }

    /// A copy with credentials masked, which is safe to store or to send to a model.
    pub fn masked(&self) -> Self {
        fn mask(value: &Value) -> Value {
            match value {
                Value::String(text) => text::secrets::mask(text).into(),
                Value::Array(items) => items.iter().map(mask).collect(),
                Value::Object(fields) => {
                    fields.iter().map(|(key, value)| (key.clone(), mask(value))).collect()
                }
                other => other.clone(),
            }
        }
        Self {
            input: mask(&self.input),
            folder: self.folder.to_string_lossy().into_owned().into(),
            tool: self.tool.clone(),
        }
    }

    /// A one-line summary for lists. It may be truncated, so it is not enough to rule on.
    pub fn title(&self) -> String {
        let subject = ["command", "file_path", "notebook_path", "url"]
            .iter()
            .find_map(|key| self.input[key].as_str());
        text::abridge(
            &format!(
                "{} {}",
                self.tool,
                subject.map_or_else(|| self.input.to_string(), str::to_owned)
            ),
            120,
        )
    }
}

fn path_word(path: &str) -> ShellWord {
    ShellWord { is_at_home: path == "~" || path.starts_with("~/"), ..ShellWord::fixed(path) }
}

/// The files of a patch in the format of Codex and Copilot, which allow white space around a header.
pub fn patched_paths(patch: &str) -> impl Iterator<Item = &str> {
    const HEADERS: [&str; 4] =
        ["*** Add File:", "*** Update File:", "*** Delete File:", "*** Move to:"];
    patch
        .lines()
        .filter_map(|line| HEADERS.iter().find_map(|header| line.trim().strip_prefix(header)))
        .map(str::trim)
}

/// The URL's host. `None` if parsers might disagree about the host, as with a user name or an escape.
fn host(url: &str) -> Option<String> {
    let authority = url
        .split_once("://")
        .filter(|(scheme, _)| scheme.chars().all(char::is_alphabetic))?
        .1
        .split(['/', '?', '#'])
        .next()?;
    let host = authority.split(':').next()?.trim_end_matches('.').to_lowercase();
    (!host.is_empty() && authority.chars().all(|c| c.is_ascii_alphanumeric() || ".-:".contains(c)))
        .then_some(host)
}

/// The folder in which the Glob tool lists files. Its pattern may lead out of its `path`.
fn globbed_folder(path: &str, pattern: &str) -> String {
    let (fixed, rest) =
        pattern.split_at(pattern.find(['*', '?', '[', '{']).unwrap_or(pattern.len()));
    let folder = fixed.rfind('/').map_or("", |end| &fixed[..=end]);
    if rest.contains("..") || rest.contains("{/") || rest.contains(",/") {
        "/".to_owned()
    } else if folder.starts_with(['/', '~']) {
        folder.to_owned()
    } else {
        format!("{path}/{folder}")
    }
}
