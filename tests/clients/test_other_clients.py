"""Codex, Gemini CLI and Copilot CLI, with what `setup` wrote and a scripted model."""

import json
from pathlib import Path

import pytest
import sessions
from conversations import UNATTENDED, mcp, shell, write

LOGS = "How long do we keep audit logs?"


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


@pytest.mark.parametrize(
    ("client", "setups"),
    [
        ("codex", ["codex"]),
        ("gemini", ["gemini"]),
        ("copilot", ["copilot"]),
        ("copilot", ["claude"]),
        ("copilot", ["claude", "copilot"]),
    ],
)
def test_a_gated_session(project, client, setups):
    for setup in setups:
        project.oracle("setup", setup, "--gate")
    project.run("sh", "-c", "git oracle envelope show | git oracle envelope set -")
    project.run("git", "config", "oracle.gate.enabled", "true")
    project.run("git", "config", "oracle.gate.wait", "0")
    run = project.oracle("run", "start", "--intent", "Add an export.", "--scope", "docs/**").split()[0]
    steps = [
        mcp(client, "lookup", question=LOGS),
        shell(client, "git log --format=%s"),
        shell(client, "touch made"),
        write(client, project.path / "docs/inside"),
        write(client, project.path / "outside"),
    ]
    model = getattr(sessions, client)(project.path, project.env | {"GIT_ORACLE_RUN": run}, steps, *UNATTENDED[client])

    assert model.told().count("This team records its decisions") == len(model.requests)
    found, allowed, held, *_ = model.results()
    assert "30 days" in found
    assert "Start" in allowed
    assert "holds this call for a person" in held
    assert [(project.path / name).exists() for name in ["made", "docs/inside", "outside"]] == [False, True, False]


def test_codex_is_given_the_answer_in_place_of_its_dialog(project):
    project.oracle("setup", "codex")
    project.oracle("ask", "Which font do we use?", "-o", "Inter", "-o", "Lato", "--slug", "font")
    project.oracle("answer", "font", "Lato")
    options = [{"label": label, "description": label} for label in ["Inter", "Lato"]]
    asked = {"questions": [{"id": "font", "header": "Font", "question": "Which font do we use?", "options": options}]}
    model = sessions.codex(project.path, project.env, [("request_user_input", asked)])
    assert 'with "Lato", from queue q-font' in model.results()[0]
