//! One rule, `Tool` or `Tool(specifier)`, and the tools that rules can tell apart by their input.

use std::fmt;

use schemars::JsonSchema;
use serde::Serialize;

use super::pattern::CommandPattern;
use crate::base::paths::wildmatch;

#[derive(Debug, Clone, PartialEq, Serialize, JsonSchema)]
#[serde(into = "String")]
#[schemars(with = "String")]
pub struct Rule {
    pub tool: String,
    /// `None` covers every use of the tool.
    pub specifier: Option<String>,
}

/// A group of tools whose input has the same meaning, such as all the tools that run a shell command.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Family {
    Shell,
    Write,
    Read,
    Fetch,
    Other,
}

impl Family {
    pub fn of(tool: &str) -> Self {
        match &*tool.to_lowercase() {
            "bash" | "shell" | "monitor" | "run_shell_command" => Self::Shell,
            "write" | "edit" | "multiedit" | "notebookedit" | "delete" | "write_file"
            | "replace" => Self::Write,
            "read" | "grep" | "glob" | "read_file" => Self::Read,
            "webfetch" => Self::Fetch,
            _ => Self::Other,
        }
    }
}

impl Rule {
    pub fn new(tool: &str, specifier: Option<String>) -> Self {
        Self { tool: tool.to_owned(), specifier }
    }

    /// Rejects a rule that could never match, since such a `deny` rule would silently protect nothing.
    pub fn parse(text: &str) -> Result<Self, String> {
        let wrong = |problem: &str| format!("the rule {text:?} {problem}");
        let (tool, specifier) = match text.trim().split_once('(') {
            Some((tool, rest)) => {
                (tool.trim(), rest.strip_suffix(')').ok_or_else(|| wrong("lacks its `)`"))?.trim())
            }
            None => (text.trim(), "*"),
        };
        let rule = Self::new(tool, Some(specifier.to_owned()).filter(|specifier| specifier != "*"));
        match (rule.family(), rule.specifier.as_deref()) {
            _ if tool.is_empty()
                || !tool.chars().all(|c| c.is_alphanumeric() || "_-*.:".contains(c)) =>
            {
                Err(wrong("is not Tool or Tool(specifier)"))
            }
            (_, Some("")) => Err(wrong("has nothing in its brackets")),
            (Family::Shell, Some(pattern)) if CommandPattern::new(pattern).is_none() => {
                Err(wrong("is not one simple command; each part of a line is judged by itself"))
            }
            (Family::Fetch, Some(specifier)) if !specifier.starts_with("domain:") => {
                Err(wrong("is not WebFetch(domain:<host>)"))
            }
            _ => Ok(rule),
        }
    }

    pub fn family(&self) -> Family {
        Family::of(&self.tool)
    }

    /// Whether the rule applies to `tool`. `mcp__server` covers all of that server's tools, and `Edit` covers
    /// every tool that edits in place.
    pub fn names(&self, tool: &str) -> bool {
        let ours = self.tool.to_lowercase();
        let tool = tool.to_lowercase();
        wildmatch(&ours, &tool)
            || self.names_served(&tool)
            || (ours.starts_with("mcp__")
                && ours.matches("__").count() == 1
                && tool.starts_with(&format!("{ours}__")))
            || (ours == "edit" && matches!(&*tool, "multiedit" | "notebookedit" | "replace"))
    }

    /// Matches other clients' names for MCP tools: Copilot's `server-tool`, and Cursor's `MCP:tool`, which
    /// omits the server.
    fn names_served(&self, tool: &str) -> bool {
        let ours = self.tool.to_lowercase();
        let Some(served) = ours.strip_prefix("mcp__") else { return false };
        let (server, name) = served.split_once("__").unwrap_or((served, "*"));
        match tool.strip_prefix("mcp:") {
            Some(tool) => wildmatch(name, tool) && (server == "*" || !name.contains('*')),
            None => !tool.starts_with("mcp__") && wildmatch(&format!("{server}-{name}"), tool),
        }
    }

    /// Whether the rule might apply to a Cursor `MCP:tool`, whose server is unknown.
    pub fn may_name(&self, tool: &str) -> bool {
        let ours = self.tool.to_lowercase();
        let tool = tool.to_lowercase();
        let served = ours.strip_prefix("mcp__").zip(tool.strip_prefix("mcp:"));
        served.is_some_and(|(ours, tool)| {
            wildmatch(ours.split_once("__").map_or("*", |(_, name)| name), tool)
        })
    }
}

impl fmt::Display for Rule {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match &self.specifier {
            Some(specifier) => write!(f, "{}({specifier})", self.tool),
            None => f.write_str(&self.tool),
        }
    }
}

impl From<Rule> for String {
    fn from(rule: Rule) -> Self {
        rule.to_string()
    }
}
