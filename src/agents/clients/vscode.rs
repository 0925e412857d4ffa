//! The tools of Copilot in VS Code, which differ from those of its CLI.

use serde_json::Value;

use super::client::rename;
use crate::agents::settings::ALLOWED_TOOLS;

/// Each tool name that the gate's rules use, with VS Code's names for that tool. The names in snake case come
/// from its source code, and the others from its documentation.
const TOOLS: [(&str, &[&str]); 7] = [
    ("Bash", &["run_in_terminal", "runInTerminal", "runTerminalCommand"]),
    ("Read", &["read_file", "readFile"]),
    ("Glob", &["list_dir", "file_search"]),
    ("Grep", &["grep_search", "semantic_search"]),
    ("Write", &["create_file", "createFile", "create_directory"]),
    (
        "Edit",
        &[
            "replace_string_in_file",
            "multi_replace_string_in_file",
            "insert_edit_into_file",
            "edit_notebook_file",
            "editFiles",
        ],
    ),
    ("TodoWrite", &["manage_todo_list"]),
];

pub fn adapt_call(payload: &mut Value) {
    let tool = payload["tool_name"].as_str().unwrap_or_default();
    if let Some(ours) = tool.strip_prefix("mcp_oracle_").filter(|name| ALLOWED_TOOLS.contains(name))
    {
        payload["tool_name"] = format!("mcp__oracle__{ours}").into();
        return;
    }
    let Some((name, _)) = TOOLS.iter().find(|(_, theirs)| theirs.contains(&tool)) else { return };
    payload["tool_name"] = (*name).into();
    let input = &mut payload["tool_input"];
    for (theirs, ours) in [
        ("filePath", "file_path"),
        ("dirPath", "file_path"),
        ("includePattern", "glob"),
        ("newString", "new_string"),
        ("code", "new_string"),
    ] {
        rename(input, theirs, ours);
    }
    if let Some(patch) = as_patch(input) {
        input["input"] = patch.into();
    }
}

/// Lists the files of a multi-file edit as patch headers, which the gate can parse. `None` if a header cannot
/// represent one of the paths exactly. The gate then holds the call.
fn as_patch(input: &Value) -> Option<String> {
    let header = |file: &Value| {
        let path = file.as_str().or(file["filePath"].as_str())?;
        let is_exact = path.trim() == path && !path.contains('\n');
        is_exact.then(|| format!("*** Update File: {path}\n"))
    };
    input["files"].as_array().or(input["replacements"].as_array())?.iter().map(header).collect()
}
