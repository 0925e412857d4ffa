//! The plugin and Gemini CLI's extension, generated from what `setup` writes and checked against it.
//!
//! The plugin has a manifest, hooks and a server for each client, so that a hook knows which one calls it.

use std::fs;
use std::path::Path;

use serde_json::{Value, json};

use super::claude::CLAUDE;
use super::client::{Client, SettingsContent, SetupOptions};
use super::codex::CODEX;
use super::copilot::COPILOT;
use super::files::{server, skill};
use super::gemini::GEMINI;
use crate::agents::settings::{SERVER_VARIABLES, Slot, edit_json};

const NAME: &str = env!("CARGO_PKG_NAME");
const DESCRIPTION: &str = env!("CARGO_PKG_DESCRIPTION");
const PLUGIN: &str = ".plugins/git-oracle";
/// The extension needs its own folder. Gemini CLI reads `hooks/hooks.json`, and Claude Code would read that
/// file too, without knowing its events.
const EXTENSION: &str = ".plugins/gemini";

fn hooks(client: &'static Client) -> Value {
    let files = (client.files)(&SetupOptions {
        client,
        is_plugin: true,
        gates: false,
        persons_commands: Vec::new(),
        allowed_commands: Vec::new(),
    });
    let settings = files.into_iter().find(|(path, _)| *path == client.hooks_file);
    let Some((_, SettingsContent::Json { mut entries, .. })) = settings else { panic!("no hooks") };
    entries.retain(|entry| matches!(entry.slot, Slot::Hook(_) | Slot::Version));
    edit_json("", &entries, false, false).unwrap().parse().unwrap()
}

fn merged(mut object: Value, mut fields: Value) -> Value {
    object.as_object_mut().unwrap().append(fields.as_object_mut().unwrap());
    object
}

fn manifest(fields: Value) -> Value {
    let version = env!("CARGO_PKG_VERSION");
    merged(json!({"name": NAME, "version": version, "description": DESCRIPTION}), fields)
}

fn servers(fields: Value) -> Value {
    json!({"mcpServers": {"oracle": merged(server().value, fields)}})
}

fn generated() -> Vec<(String, String)> {
    let marketplace = json!({
        "name": NAME,
        "owner": {"name": "The git-oracle maintainers"},
        "plugins": [{"name": NAME, "source": format!("./{PLUGIN}"), "description": DESCRIPTION}],
    });
    let mut documents = vec![
        (".claude-plugin/marketplace.json".to_owned(), marketplace),
        (format!("{EXTENSION}/gemini-extension.json"), manifest(servers(json!({})))),
        (format!("{EXTENSION}/hooks/hooks.json"), hooks(&GEMINI)),
    ];
    for (client, folder, server_fields) in [
        (&CLAUDE, ".claude-plugin", json!({})),
        (&CODEX, ".codex-plugin", json!({"env_vars": SERVER_VARIABLES})),
        // Without `cwd`, Copilot would start the server in the plugin's folder.
        (&COPILOT, ".plugin", json!({"cwd": "."})),
    ] {
        let hooks_file = format!("hooks/{}.json", client.name);
        let servers_file = format!("servers/{}.json", client.name);
        let fields = json!({
            "hooks": format!("./{hooks_file}"),
            "mcpServers": format!("./{servers_file}"),
            "skills": "./skills/",
        });
        documents.push((format!("{PLUGIN}/{folder}/plugin.json"), manifest(fields)));
        documents.push((format!("{PLUGIN}/{hooks_file}"), hooks(client)));
        documents.push((format!("{PLUGIN}/{servers_file}"), servers(server_fields)));
    }
    let SettingsContent::Whole(skill) = skill() else { panic!("no skill") };
    let skills = [PLUGIN, EXTENSION]
        .map(|folder| (format!("{folder}/skills/{NAME}/SKILL.md"), skill.clone()));
    documents.into_iter().map(|(path, json)| (path, format!("{json:#}\n"))).chain(skills).collect()
}

#[test]
fn the_plugins_files_are_current() {
    for (name, text) in generated() {
        let path = Path::new(env!("CARGO_MANIFEST_DIR")).join(&name);
        if std::env::var_os("UPDATE_DOCS").is_some() {
            fs::create_dir_all(path.parent().unwrap()).unwrap();
            fs::write(&path, &text).unwrap();
        }
        let committed = fs::read_to_string(path).unwrap_or_default().replace("\r\n", "\n");
        assert!(committed == text, "{name} is out of date; run `UPDATE_DOCS=1 cargo test --bins`");
    }
}
