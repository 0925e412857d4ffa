//! `setup <agent>` beside settings that are there already.

use serde_json::{Value, json};

use crate::harness::*;

const SETTINGS: &str = ".claude/settings.json";
const THEIRS: &str = "{\r\n\t\"model\": \"x\",\r\n\t\"permissions\": { \"ask\": [\"Bash(rm *)\"] },\r\n\t\"hooks\": {\r\n\t\t\"PreToolUse\": [\r\n\t\t\t{ \"matcher\": \"Bash\", \"hooks\": [{ \"type\": \"command\", \"command\": \"lint && git oracle hook claude\" }] }\r\n\t\t]\r\n\t}\r\n}\r\n";

fn settings(repo: &Repo) -> Value {
    serde_json::from_str(&repo.read(SETTINGS)).unwrap()
}

#[test]
fn it_is_idempotent_and_its_removal_leaves_every_byte_as_it_was() {
    let theirs = [
        (SETTINGS, THEIRS),
        (
            ".mcp.json",
            "\u{feff}{\n    \"mcpServers\": {\n        \"docs\": {\"command\": \"d\"}\n    }\n}",
        ),
        (".codex/config.toml", "# Ours.\nmodel = \"x\"\n\n[mcp_servers.docs]\ncommand = \"d\"\n"),
        (
            ".cursor/hooks.json",
            "{\n  \"version\": 1,\n  \"hooks\": {\n    \"stop\": [{\"command\": \"x\"}]\n  }\n}\n",
        ),
        (".gemini/settings.json", "{\n  // Ours.\n  \"theme\": \"x\"\n}\n"),
    ];
    for files in [&theirs[..], &[]] {
        let repo = Repo::new();
        repo.commit(files);
        for client in ["claude", "codex", "gemini", "cursor", "copilot"]
            .map(|name| [name.to_owned(), format!("{name} --gate")])
            .concat()
        {
            repo.run(&format!("setup {client} --dry-run"))
                .exits(0)
                .prints("+++ b/.")
                .prints("+name: git-oracle");
            assert_eq!(repo.git("status --porcelain"), "");
            repo.ok(&format!("setup {client}"));
            assert!(
                column(&repo.json(&format!("setup {client}")), "outcome")
                    .iter()
                    .all(|outcome| outcome == "unchanged")
            );
            repo.ok(&format!("setup {} --remove", client.trim_end_matches(" --gate")));
            assert_eq!(repo.git("diff") + &repo.git("clean -nd"), "", "{client}");
        }
    }
}

#[test]
fn claude_gets_hooks_prompts_and_a_store_and_gates_only_when_told() {
    let repo = Repo::without_store();
    repo.write(SETTINGS, THEIRS);
    repo.beside("project/src").ok("setup claude");
    assert_eq!(
        column(&settings(&repo)["hooks"]["PreToolUse"], "matcher"),
        ["Bash", "AskUserQuestion"]
    );
    assert!(
        settings(&repo)["permissions"]["ask"]
            .as_array()
            .unwrap()
            .contains(&json!("Bash(git oracle answer *)"))
    );
    assert_eq!(repo.commits(), 1);
    repo.run("run exec --intent x -- ./claude").complains("setup claude --gate");
    for line in ["setup claude --gate", "setup claude"] {
        repo.ok(line);
        assert_eq!(column(&settings(&repo)["hooks"]["PreToolUse"], "matcher"), ["Bash", "*"]);
    }
    for stray in ["git --gate", "codex --model x", "search claude", "man --global"] {
        repo.run(&format!("setup {stray}")).exits(2).complains("goes with");
    }
}

#[test]
fn only_what_reads_or_queues_is_allowed_and_setup_says_so() {
    let repo = Repo::new();
    repo.run("setup claude --dry-run").prints("Would allow without a prompt");
    repo.run("setup claude").prints("git oracle ask, lookup,").prints("MCP tools lookup, ask,");
    let allowed = settings(&repo)["permissions"]["allow"].to_string();
    for rule in ["Bash(git oracle lookup *)", "Bash(git-oracle relevant *)", "mcp__oracle__ask"] {
        assert_has(&allowed, rule);
    }
    for command in ["answer", "capture", "record", "approve", "sync", "propose", "site", "setup"] {
        assert_lacks(&allowed, command);
    }
    assert_lacks(&repo.ok("setup claude --remove"), "Allowed");
    assert_lacks(&repo.ok("setup gemini"), "Allowed");
}

#[test]
fn an_earlier_releases_hooks_are_replaced_and_still_gate() {
    let ours = "command -v git-oracle >/dev/null 2>&1 && git oracle hook claude";
    let group =
        |rest: &str| json!([{"hooks": [{"type": "command", "command": format!("{ours} {rest}")}]}]);
    let earlier = json!({"hooks": {
        "SessionStart": group("--fetch || echo '{}'"),
        "PreToolUse": group("|| [ -z \"$GIT_ORACLE_RUN\" ] || exit 2"),
        "PostToolUse": group("|| true"),
    }});
    let upgraded = Repo::new();
    upgraded.write(SETTINGS, earlier.to_string());
    upgraded.ok("setup claude");
    let fresh = Repo::new();
    fresh.ok("setup claude --gate");
    assert_eq!(settings(&upgraded), settings(&fresh));
}

#[test]
fn a_file_that_cannot_be_merged_is_left_alone() {
    for (path, text, complaint) in [
        (SETTINGS, "{\"hooks\": ", "it is not JSON"),
        (SETTINGS, "{\"hooks\": []}", "`hooks` is not an object"),
        (
            ".mcp.json",
            r#"{"mcpServers": {"oracle": {"command": "sql", "args": ["/git/oracle-mcp"]}}}"#,
            "another MCP server named oracle",
        ),
    ] {
        let repo = Repo::new();
        repo.write(path, text);
        repo.run("setup claude")
            .exits(1)
            .complains(&format!("{path} was left alone"))
            .complains(complaint);
        repo.run("setup claude --remove");
        assert_eq!(repo.read(path), text);
    }
}

#[cfg(unix)]
#[test]
fn a_link_out_of_the_work_tree_is_not_followed() {
    let repo = Repo::new();
    let outside = repo.beside("outside");
    std::os::unix::fs::symlink(&outside.path, repo.path.join(".claude")).unwrap();
    repo.run("setup claude").exits(1).complains("leads out of the work tree");
    assert_eq!(outside.path.read_dir().unwrap().count(), 0);
}

#[cfg(unix)]
#[test]
fn a_teammate_without_the_binary_gets_one_line_and_a_run_without_it_is_blocked() {
    let repo = Repo::new();
    repo.ok("setup claude --gate");
    let hook = |event: &str, run: &str| {
        let command =
            settings(&repo)["hooks"][event][0]["hooks"][0]["command"].as_str().unwrap().to_owned();
        Run::of(
            repo.command("/bin/sh")
                .args(["-c", &command])
                .env("PATH", "/nowhere")
                .env("GIT_ORACLE_RUN", run),
        )
    };
    let notice: Value = serde_json::from_str(&hook("SessionStart", "").exits(0).stdout).unwrap();
    assert_has(notice["systemMessage"].as_str().unwrap(), "cargo install");
    assert_has(notice["hookSpecificOutput"]["additionalContext"].as_str().unwrap(), "skill");
    for event in ["PreToolUse", "PostToolUse"] {
        let quiet = hook(event, "").exits(0);
        assert_eq!(quiet.stdout + &quiet.stderr, "");
    }
    hook("PreToolUse", "r-0000000000").exits(2);
}

#[test]
fn a_server_that_is_there_already_gains_the_readers_key() {
    let repo = Repo::new();
    repo.write(
        ".codex/config.toml",
        "[mcp_servers.oracle]\ncommand = 'git-oracle'\nargs = ['mcp']\nenv_vars = ['OURS']\n",
    );
    repo.write(".gemini/settings.json", r#"{"mcpServers": {"oracle": {"command": "git-oracle", "args": ["mcp"], "env": {"OURS": "1"}}}}"#);
    for (client, path) in [("codex", ".codex/config.toml"), ("gemini", ".gemini/settings.json")] {
        repo.ok(&format!("setup {client}"));
        for part in ["OURS", "GIT_ORACLE_API_KEY"] {
            assert_has(&repo.read(path), part);
        }
    }
}

#[test]
fn a_rule_of_the_users_own_outlasts_our_copy_of_it() {
    let repo = Repo::new();
    let theirs = r#"{"permissions": {"ask": ["Bash(git oracle answer *)"]}}"#;
    repo.write(SETTINGS, theirs);
    for line in ["--remove", "", "", "--remove", "--remove"] {
        repo.ok(&format!("setup claude {line}"));
    }
    assert_eq!(settings(&repo), theirs.parse::<Value>().unwrap());
}

#[test]
fn the_gate_guards_every_file_that_is_set_up_for_a_client() {
    let repo = Repo::new();
    repo.pipe("envelope set -", "[envelope.default]\ndefault = \"allow\"\n").exits(0);
    let run = repo.ok("run start --intent Work");
    let help = repo.run("hook none").stderr;
    let clients = help.split_once("pre-receive, ").unwrap().1.split(']').next().unwrap();
    for client in clients.split(',').map(str::trim) {
        for path in column(&repo.json(&format!("setup {client} --dry-run")), "path") {
            let input = quoted(&json!({"file_path": path}).to_string());
            repo.run(&format!("gate --run {} --tool Write --input {input}", run.trim())).exits(3);
        }
    }
}
