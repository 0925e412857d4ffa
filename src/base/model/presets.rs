//! Presets that configure a model that the user already has as the reader, with tools and hooks disabled.

use std::time::{Duration, Instant};

use super::KEY_VARIABLE;
use super::command::NESTED;
use super::conversation::key_in;
use super::http::Endpoint;
use crate::base::error::{Error, Result};
use crate::base::text;

/// Each preset's command runs in the scratch folder, where there are no project files or instructions to
/// read.
const CLAUDE: &str = "CLAUDE_CODE_DISABLE_ATTACHMENTS=1 claude -p --tools '' --safe-mode \
    --strict-mcp-config --no-session-persistence --system-prompt 'Reply as the prompt says.' \
    --output-format json --json-schema \"$(cat schema.json)\" --model";
/// Codex has no single switch for its tools, and `--disable` fails on a feature that a release lacks.
const CODEX: &str = "codex exec --skip-git-repo-check --ephemeral --ignore-user-config \
    --ignore-rules -s read-only -c web_search=disabled -c features.shell_tool=false \
    -c features.hooks=false -c features.plugins=false -c features.apps=false \
    -c features.view_image=false -c features.image_generation=false -c features.goals=false \
    -c features.sleep_tool=false -c features.multi_agent=false -c agents.enabled=false --output-schema schema.json -m";
const GEMINI: &str = "mkdir .gemini && echo 'Reply as the prompt says.' >system.md && \
    echo '{\"hooksConfig\": {\"enabled\": false}, \"tools\": {\"core\": []}, \
    \"context\": {\"fileName\": \"none.md\"}}' >.gemini/settings.json && \
    GEMINI_CLI_TRUST_WORKSPACE=true GEMINI_SYSTEM_MD=system.md gemini -e none \
    --allowed-mcp-server-names none -p 'Answer.' -o json -m";
const OLLAMA_PORT: u16 = 11434;
/// The most Ollama models to try. Each trial has to load a model.
const OLLAMA_TRIALS: usize = 3;

/// The values of `oracle.reader.*`.
#[derive(Debug, Clone, Default)]
pub struct ReaderSettings {
    pub command: Option<String>,
    pub url: Option<String>,
    pub model: Option<String>,
}

impl ReaderSettings {
    /// The settings to try for a preset or a URL, cheapest first.
    pub fn choices(
        preset: &str,
        model: Option<&str>,
        key_variable: Option<String>,
    ) -> Result<Vec<Self>> {
        let program = |line: &str, cheapest: &str| {
            let model = model.unwrap_or(cheapest);
            let word =
                shlex::try_quote(model).map_err(|_| Error::usage("that is no model's name"))?;
            let command = format!("cd \"${NESTED}\" && {line} {word}");
            Ok(vec![Self { command: Some(command), url: None, model: Some(model.to_owned()) }])
        };
        let (url, list): (_, fn(&Endpoint) -> _) = match &*preset.to_lowercase() {
            "claude" => return program(CLAUDE, "haiku"),
            "codex" => return program(CODEX, "gpt-6-luna"),
            "gemini" => return program(GEMINI, "flash-lite"),
            "ollama" => {
                (ollama_url(&std::env::var("OLLAMA_HOST").unwrap_or_default()), ollamas_models)
            }
            url if url.starts_with("http://") || url.starts_with("https://") => {
                (preset.to_owned(), only_model)
            }
            _ => {
                return Err(Error::usage(format!("{preset} is not a reader")).hint(
                    "use claude, codex, gemini, ollama, or a URL such as http://localhost:8080/v1",
                ));
            }
        };
        let key = key_in(key_variable.as_deref().unwrap_or(KEY_VARIABLE));
        let server =
            Endpoint { url: &url, key, deadline: Instant::now() + Duration::from_secs(20) };
        let names = model.map_or_else(|| list(&server), |name| Ok(vec![name.to_owned()]))?;
        let served = |name| Self { command: None, url: Some(url.clone()), model: Some(name) };
        Ok(names.into_iter().map(served).collect())
    }

    pub fn entries(&self) -> [(&'static str, Option<&str>); 3] {
        [
            ("oracle.reader.command", self.command.as_deref()),
            ("oracle.reader.url", self.url.as_deref()),
            ("oracle.reader.model", self.model.as_deref()),
        ]
    }
}

/// `host` is in any form that Ollama accepts: a URL, a host with or without a port, or empty.
fn ollama_url(host: &str) -> String {
    match host.trim().trim_end_matches('/') {
        "" => format!("http://localhost:{OLLAMA_PORT}/v1"),
        url if url.contains("://") => format!("{url}/v1"),
        host if host.contains(':') && !host.ends_with(']') => format!("http://{host}/v1"),
        host => format!("http://{host}:{OLLAMA_PORT}/v1"),
    }
}

/// The smallest Ollama chat models that run on the user's own machine.
fn ollamas_models(server: &Endpoint) -> Result<Vec<String>> {
    let tags =
        server.get("/api/tags").map_err(|error| error.hint("start it with `ollama serve`"))?;
    let listed = tags["models"].as_array().into_iter().flatten();
    let local = listed.filter(|model| model["remote_host"].is_null());
    let mut models: Vec<(Option<u64>, &str)> =
        local.filter_map(|model| Some((model["size"].as_u64(), model["name"].as_str()?))).collect();
    models.retain(|(_, name)| !name.contains("embed"));
    models.sort();
    if models.is_empty() {
        return Err(Error::refused("Ollama has no chat model").hint("get one with `ollama pull`"));
    }
    Ok(models.into_iter().take(OLLAMA_TRIALS).map(|(_, name)| name.to_owned()).collect())
}

/// The server's only model. Fails if there are several, since nothing shows which is cheap.
fn only_model(server: &Endpoint) -> Result<Vec<String>> {
    let name_it = |error: Error| error.hint("name the model with --model");
    let list = server.get("models").map_err(name_it)?;
    let listed = list["data"].as_array().into_iter().flatten();
    let names: Vec<&str> = listed.filter_map(|model| model["id"].as_str()).collect();
    match names[..] {
        [name] => Ok(vec![name.to_owned()]),
        _ => {
            let all = text::abridge(&names.join(", "), 300);
            Err(name_it(Error::usage(format!("the server has {} models: {all}", names.len()))))
        }
    }
}

#[test]
fn ollamas_host_is_read_as_ollama_reads_it() {
    for (host, url) in [
        ("", "http://localhost:11434/v1"),
        ("gpu", "http://gpu:11434/v1"),
        ("gpu:80", "http://gpu:80/v1"),
        ("https://gpu/", "https://gpu/v1"),
    ] {
        assert_eq!(ollama_url(host), url);
    }
}
