//! What each agent's client is given, and in which of its files.

use serde_json::{Value, json};

use super::settings::{Entry, Slot};

const SKILL: &str = include_str!("SKILL.md");
pub(super) const CLAUDE_SETTINGS: &str = ".claude/settings.json";
/// By this a hook is known as ours.
pub(super) const HOOK: &str = "command -v git-oracle >/dev/null 2>&1 && git oracle hook claude";
/// By this a hook is known to gate.
pub(super) const GATING: &str = "[ -z \"$GIT_ORACLE_RUN\" ]";
/// The commands that speak for a person.
const PERSONS_COMMANDS: [&str; 16] = [
    "answer",
    "capture",
    "discard",
    "teach",
    "record",
    "retire",
    "remember",
    "forget",
    "import",
    "inbox",
    "approve",
    "deny",
    "envelope set",
    "envelope trust",
    "envelope revoke",
    "config",
];

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Client {
    Claude,
    Codex,
    Gemini,
    Cursor,
}

pub(super) enum Content {
    /// A file that is all ours.
    Whole(String),
    Json {
        entries: Vec<Entry>,
        allows_comments: bool,
    },
    /// `[mcp_servers.oracle]`
    CodexServer,
}

impl Client {
    pub(super) fn files(self, gates: bool) -> Vec<(&'static str, Content)> {
        let json = |entries| Content::Json { entries, allows_comments: self != Self::Claude };
        let server = || {
            json(vec![Entry {
                slot: Slot::Key(&["mcpServers", "oracle"]),
                value: json!({"command": "git", "args": ["oracle", "mcp"]}),
            }])
        };
        let skill = || Content::Whole(SKILL.replace("\r\n", "\n"));
        match self {
            Self::Claude => vec![
                (".mcp.json", server()),
                (CLAUDE_SETTINGS, json(claude_settings(gates))),
                (".claude/skills/git-oracle/SKILL.md", skill()),
            ],
            Self::Codex => vec![
                (".codex/config.toml", Content::CodexServer),
                (".codex/rules/git-oracle.rules", Content::Whole(codex_rules())),
                (".agents/skills/git-oracle/SKILL.md", skill()),
            ],
            Self::Gemini => vec![
                (".gemini/settings.json", server()),
                (".gemini/skills/git-oracle/SKILL.md", skill()),
            ],
            Self::Cursor => vec![
                (".cursor/mcp.json", server()),
                (".cursor/skills/git-oracle/SKILL.md", skill()),
            ],
        }
    }
}

/// The settings are committed, so each hook must pass quietly where git-oracle is absent or too old.
/// Only inside a run does a failure block the call.
fn claude_settings(gates: bool) -> Vec<Entry> {
    let hook = |event, matcher: Option<&str>, mut hook: Value| {
        hook["type"] = "command".into();
        let value = matcher.map_or(
            json!({"hooks": [hook]}),
            |matcher| json!({"matcher": matcher, "hooks": [hook]}),
        );
        Entry { slot: Slot::Hook(event), value }
    };
    let absent = json!({"systemMessage": "This project records decisions with git-oracle. To install it, run `cargo install --path .` in a clone of git-oracle."});
    let quiet = json!({"command": format!("{HOOK} || true")});
    let (matcher, before) = match gates {
        true => {
            ("*", json!({"command": format!("{HOOK} || {GATING} || exit 2"), "onFailure": "block"}))
        }
        false => ("AskUserQuestion", quiet.clone()),
    };
    let hooks = [
        hook("SessionStart", None, json!({"command": format!("{HOOK} || echo '{absent}'")})),
        hook("PreToolUse", Some(matcher), before),
        hook("PostToolUse", Some(matcher), quiet),
    ];
    let rules = ["git oracle", "git-oracle"]
        .into_iter()
        .flat_map(|program| PERSONS_COMMANDS.map(|command| format!("Bash({program} {command} *)")));
    hooks
        .into_iter()
        .chain(
            rules.map(|rule| Entry {
                slot: Slot::Item(&["permissions", "ask"]),
                value: rule.into(),
            }),
        )
        .collect()
}

fn codex_rules() -> String {
    let mut commands: Vec<&str> =
        PERSONS_COMMANDS.iter().filter_map(|command| command.split(' ').next()).collect();
    commands.dedup();
    let rule = |program: &str| {
        let pattern = format!("[{program}, {}]", json!(commands).to_string().replace(',', ", "));
        format!(
            "prefix_rule(\n    pattern = {pattern},\n    decision = \"prompt\",\n    justification = \"It speaks for a person.\",\n)\n"
        )
    };
    rule("\"git\", \"oracle\"") + &rule("\"git-oracle\"")
}
