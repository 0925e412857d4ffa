"""Codex and Gemini CLI read what `setup` wrote. Neither runs a session here."""

import json
from pathlib import Path


def test_codex(project):
    project.oracle("setup", "codex")
    home = Path(project.env["HOME"], ".codex")
    home.mkdir()
    (home / "config.toml").write_text(f'[projects."{project.path}"]\ntrust_level = "trusted"\n')
    assert "args: oracle mcp" in project.run("codex", "mcp", "get", "oracle")
    check = [
        "codex",
        "execpolicy",
        "check",
        "--rules",
        ".codex/rules/git-oracle.rules",
        "git",
        "oracle",
    ]
    assert '"decision":"prompt"' in project.run(*check, "answer", "a", "b")
    assert "prompt" not in project.run(*check, "lookup", "a")


def test_gemini(project):
    project.oracle("setup", "gemini")
    home = Path(project.env["HOME"], ".gemini")
    home.mkdir()
    (home / "trustedFolders.json").write_text(json.dumps({str(project.path): "TRUST_FOLDER"}))
    (home / "settings.json").write_text(
        json.dumps(
            {
                "privacy": {"usageStatisticsEnabled": False},
                "general": {"enableAutoUpdateNotification": False},
            }
        )
    )
    assert "git oracle mcp (stdio) - Connected" in project.run("gemini", "mcp", "list")
    assert "git-oracle [Enabled]" in project.run("gemini", "skills", "list")
