//! Adds our entries to a client's settings and removes them, leaving every other byte unchanged. An error is
//! the reason why the file cannot be edited.

use std::ffi::OsStr;
use std::path::Path;

use jsonc_parser::common::Ranged;
use jsonc_parser::cst::{CstInputValue, CstNode, CstObject, CstRootNode};
use jsonc_parser::{ParseOptions, parse_to_ast};
use serde_json::Value;
use toml_edit::{Array, DocumentMut, InlineTable, Item, Table, value};

use crate::base::model::KEY_VARIABLE;

/// The start of each of our hook commands, by which they are recognised. The client's name follows it.
pub const HOOK: &str = "command -v git-oracle >/dev/null 2>&1 && git oracle hook";
/// A hook command that contains this text gates tool calls.
pub const GATING: &str = "[ -z \"$GIT_ORACLE_RUN\" ]";
/// The MCP tools that only read or queue.
pub const ALLOWED_TOOLS: [&str; 6] = ["lookup", "ask", "show", "pending", "wait", "offer"];
/// The environment variables that the server needs. Codex passes a server only those that are listed.
pub const SERVER_VARIABLES: [&str; 4] =
    ["GIT_ORACLE_RUN", KEY_VARIABLE, "XDG_CONFIG_HOME", "XDG_DATA_HOME"];
const TAKEN: &str = "it has another MCP server named oracle";

pub struct SettingsAddition {
    pub slot: Slot,
    pub value: Value,
}

pub enum Slot {
    /// The value of a key, by its path.
    Key(&'static [&'static str]),
    /// An item of a list. If the user already has the same item, ours is added too, so that removal leaves
    /// theirs.
    Item(&'static [&'static str]),
    /// Our group among an event's hooks.
    Hook(&'static str),
    /// The file's `version` key, which is removed only when nothing else is left in the file.
    Version,
}

/// An empty result means that nothing is left in the file.
pub fn edit_json(
    text: &str,
    entries: &[SettingsAddition],
    allows_comments: bool,
    is_removal: bool,
) -> Result<String, String> {
    let text = if text.trim().is_empty() { "{}\n" } else { text };
    if !allows_comments {
        serde_json::from_str::<Value>(text).map_err(|error| format!("it is not JSON: {error}"))?;
    }
    let options = ParseOptions {
        allow_missing_commas: false,
        allow_loose_object_property_names: false,
        allow_single_quoted_strings: false,
        ..ParseOptions::default()
    };
    let mut prepared = text.to_owned();
    for entry in entries.iter().filter(|_| !is_removal) {
        entry.add_in_line(&mut prepared, &options);
    }
    let document = CstRootNode::parse(&prepared, &options)
        .map_err(|error| format!("it is not JSON: {error}"))?;
    let root = document.object_value().ok_or("it is not a JSON object")?;
    let is_installed = text.contains(HOOK);
    for entry in entries {
        match (is_removal, &entry.slot) {
            (true, Slot::Item(_)) if !is_installed => {}
            (true, _) => entry.remove(&root, &entry.path()),
            (false, _) => entry.add(&root, is_installed)?,
        }
    }
    let edited = document.to_string();
    let left: String = edited.split_whitespace().collect();
    Ok(if edited != text && ["{}", "{\"version\":1}"].contains(&&*left) {
        String::new()
    } else {
        edited
    })
}

/// Whether the settings have a hook of ours for this event.
pub fn has_hook(text: &str, event: &str) -> bool {
    let hooks = || {
        let text = text.trim_start_matches('\u{feff}');
        let root = CstRootNode::parse(text, &ParseOptions::default()).ok()?;
        root.object_value()?.object_value("hooks")?.get(event)?.to_serde_value()
    };
    hooks().is_some_and(|hooks| hooks.to_string().contains(HOOK))
}

impl SettingsAddition {
    fn path(&self) -> Vec<&'static str> {
        match self.slot {
            Slot::Key(path) | Slot::Item(path) => path.to_vec(),
            Slot::Hook(event) => vec!["hooks", event],
            Slot::Version => vec!["version"],
        }
    }

    /// Adds to an object or a list that the user keeps on one line. The JSON editor would spread it over
    /// several lines, and removing our entry could not undo that.
    fn add_in_line(&self, text: &mut String, options: &ParseOptions) {
        let (Slot::Item(_) | Slot::Hook(_), [parent, key]) = (&self.slot, &self.path()[..]) else {
            return;
        };
        let insertion = || {
            let root = parse_to_ast(text, &Default::default(), options).ok()?.value?;
            let object = root.as_object()?.get_object(parent)?;
            let (whole, last, added) = match (object.get(key), &self.slot) {
                (None, _) => {
                    (object.range, object.properties.last()?.range, format!("\"{key}\": []"))
                }
                (Some(_), Slot::Hook(_)) => {
                    let list =
                        object.get_array(key).filter(|list| !list.text(text).contains(HOOK))?;
                    (list.range, list.elements.last()?.range(), self.value.to_string())
                }
                (Some(_), _) => return None,
            };
            (!text[whole.start..whole.end].contains('\n')).then_some((last.end, added))
        };
        if let Some((position, added)) = insertion() {
            text.insert_str(position, &format!(", {added}"));
        }
    }

    fn add(&self, root: &CstObject, is_installed: bool) -> Result<(), String> {
        let path = self.path();
        let mut object = root.clone();
        let Some((key, parents)) = path.split_last() else { return Ok(()) };
        for parent in parents {
            object = object
                .object_value_or_create(parent)
                .ok_or(format!("its `{parent}` is not an object"))?;
        }
        if let Slot::Key(_) | Slot::Version = self.slot {
            let present = object.get(key).and_then(|server| server.to_serde_value());
            if matches!(self.slot, Slot::Key(_)) && present.is_some_and(|s| !is_our_json_server(&s))
            {
                return Err(TAKEN.to_owned());
            }
            add_missing(&object, key, &self.value);
            return Ok(());
        }
        let list = object.array_value_or_create(key).ok_or(format!("its `{key}` is not a list"))?;
        let is_there =
            list.elements().iter().any(|item| item.to_serde_value().as_ref() == Some(&self.value));
        if !is_there || !is_installed && matches!(self.slot, Slot::Item(_)) {
            list.elements().into_iter().for_each(|item| self.take_out_of(item));
            if list.elements().is_empty() {
                list.ensure_multiline();
            }
            list.append(input(&self.value));
        }
        Ok(())
    }

    /// Also removes the lists and objects that this empties.
    fn remove(&self, object: &CstObject, path: &[&str]) {
        let Some((property, rest)) =
            path.split_first().and_then(|(key, rest)| Some((object.get(key)?, rest)))
        else {
            return;
        };
        let before = property.to_serde_value().unwrap_or_default();
        match (property.object_value(), property.array_value(), &self.slot) {
            (Some(inner), ..) if !rest.is_empty() => self.remove(&inner, rest),
            (Some(_), _, Slot::Key(_)) if is_our_json_server(&before) => {
                return property.remove();
            }
            (_, Some(list), Slot::Item(_)) if rest.is_empty() => {
                let is_ours = |item: &CstNode| item.to_serde_value().as_ref() == Some(&self.value);
                list.elements().into_iter().rfind(is_ours).into_iter().for_each(CstNode::remove);
            }
            (_, Some(list), _) if rest.is_empty() => {
                list.elements().into_iter().for_each(|item| self.take_out_of(item))
            }
            _ => {}
        }
        let after = property.to_serde_value().unwrap_or_default();
        if after != before
            && matches!(&*after.to_string(), "{}" | "[]")
            && !property.to_string().contains('/')
        {
            property.remove();
        }
    }

    /// Removes `item` if it is ours. A group of hooks may hold the user's beside ours.
    fn take_out_of(&self, item: CstNode) {
        let is_ours = |hook: &CstNode| {
            let hook = hook.to_serde_value().filter(|_| matches!(self.slot, Slot::Hook(_)));
            hook.is_some_and(|hook| {
                hook["command"].as_str().is_some_and(|line| line.starts_with(HOOK))
            })
        };
        let hooks = item.as_object().and_then(|group| group.array_value("hooks"));
        let (ours, theirs): (Vec<_>, Vec<_>) =
            hooks.iter().flat_map(|hooks| hooks.elements()).partition(is_ours);
        if is_ours(&item) || (!ours.is_empty() && theirs.is_empty()) {
            item.remove();
        } else {
            ours.into_iter().for_each(CstNode::remove);
        }
    }
}

/// Adds only the keys that are missing, so that the user's changes (such as a path or a variable) are kept.
fn add_missing(object: &CstObject, key: &str, value: &Value) {
    match (object.get(key).map(|present| present.object_value()), value) {
        (None, _) => drop(object.append(key, input(value))),
        (Some(Some(inner)), Value::Object(fields)) => {
            fields.iter().for_each(|(key, value)| add_missing(&inner, key, value))
        }
        _ => {}
    }
}

pub fn input(value: &Value) -> CstInputValue {
    match value {
        Value::Null => CstInputValue::Null,
        Value::Bool(flag) => CstInputValue::Bool(*flag),
        Value::Number(number) => CstInputValue::Number(number.to_string()),
        Value::String(text) => CstInputValue::String(text.clone()),
        Value::Array(items) => CstInputValue::Array(items.iter().map(input).collect()),
        Value::Object(fields) => CstInputValue::Object(
            fields.iter().map(|(key, value)| (key.clone(), input(value))).collect(),
        ),
    }
}

/// Checks the command, since a server named `oracle` could also be for the Oracle database.
fn is_our_server(command: Option<&str>, arguments: Vec<&str>) -> bool {
    match Path::new(command.unwrap_or_default()).file_stem().and_then(OsStr::to_str) {
        Some("git") => arguments.ends_with(&["oracle", "mcp"]),
        Some("git-oracle") => arguments.ends_with(&["mcp"]),
        _ => false,
    }
}

fn is_our_json_server(server: &Value) -> bool {
    is_our_server(
        server["command"].as_str(),
        server["args"].as_array().into_iter().flatten().filter_map(Value::as_str).collect(),
    )
}

fn is_our_toml_server(server: &Item) -> bool {
    let arguments = server.get("args").and_then(Item::as_array).into_iter().flatten();
    is_our_server(
        server.get("command").and_then(Item::as_str),
        arguments.filter_map(|argument| argument.as_str()).collect(),
    )
}

fn implicit_table() -> Item {
    let mut table = Table::new();
    table.set_implicit(true);
    table.into()
}

pub fn edit_toml_server(text: &str, is_removal: bool) -> Result<String, String> {
    let mut document: DocumentMut = text
        .parse()
        .map_err(|error: toml_edit::TomlError| format!("it is not TOML: {}", error.message()))?;
    let servers = document
        .entry("mcp_servers")
        .or_insert(implicit_table())
        .as_table_like_mut()
        .ok_or("its `mcp_servers` is not a table")?;
    match (servers.get("oracle").map(is_our_toml_server), is_removal) {
        (Some(true), true) => drop(servers.remove("oracle")),
        (Some(false), false) => return Err(TAKEN.to_owned()),
        (None, false) => {
            let arguments = value(Array::from_iter(["oracle", "mcp"]));
            servers.insert(
                "oracle",
                Table::from_iter([("command", value("git")), ("args", arguments)]).into(),
            );
        }
        (Some(true), false) => {}
        (_, true) => return Ok(text.to_owned()),
    }
    if let Some(server) = servers.get_mut("oracle").and_then(Item::as_table_like_mut) {
        let listed = server.entry("env_vars").or_insert(value(Array::new())).as_array_mut();
        let listed = listed.ok_or("its `env_vars` is not a list")?;
        for name in SERVER_VARIABLES {
            if listed.iter().all(|other| other.as_str() != Some(name)) {
                listed.push(name);
            }
        }
        if !server.contains_key("tools") {
            server.insert("tools", implicit_table());
        }
        let tools = server.get_mut("tools").and_then(Item::as_table_like_mut);
        let tools = tools.ok_or("its `tools` is not a table")?;
        for name in ALLOWED_TOOLS {
            if !tools.contains_key(name) {
                tools.insert(name, value(InlineTable::from_iter([("approval_mode", "approve")])));
            }
        }
    }
    Ok(document.to_string())
}
