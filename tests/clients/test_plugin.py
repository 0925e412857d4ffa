"""The plugin and Gemini CLI's extension, installed from this repository by each real client."""

import shutil
from pathlib import Path

import pytest
from conversations import APIS, UNATTENDED, converse, mcp, write
from test_unasked import LISTED, LOGS, OPENING, SENT_BACK, lists_skill

ROOT = Path(__file__).parents[2]


def installer(project, client):
    def install():
        # A client may copy the whole folder, and the real one holds the build.
        source = project.path.parent / "source"
        for folder in [".claude-plugin", ".plugins"]:
            shutil.copytree(ROOT / folder, source / folder)
        if client == "gemini":
            project.run("sh", "-c", 'yes | gemini extensions install "$0" --consent', source / ".plugins/gemini")
            return
        if client == "codex":
            settings = Path(project.env["HOME"], ".codex/config.toml")
            settings.write_text(settings.read_text().replace("features.plugins", "features.remote_plugin"))
        project.run(client, "plugin", "marketplace", "add", source)
        project.run(client, "plugin", "add" if client == "codex" else "install", "git-oracle@git-oracle")

    return install


@pytest.mark.parametrize("client", APIS)
def test_its_hooks_skill_and_server_work(project, client):
    (project.path / "CLAUDE.md").write_text("## Tests\n\nRun them.\n")
    project.run("sh", "-c", "git add . && git commit -qm Guide")
    lookup = mcp(client, "lookup", question=LOGS)
    flags = UNATTENDED[client]
    if client == "claude":
        lookup = ("mcp__plugin_git-oracle_oracle__lookup", lookup[1])
        flags = [f"--allowedTools={lookup[0]}"]
    heard = converse(client, project, [lookup, LOGS], *flags, prepare=installer(project, client))
    first = heard.main[0]
    assert first.count(OPENING) == first.count(LISTED) == 1
    assert ("doc/CLAUDE.md" in first) == (client in ["codex", "gemini"]), "the hook knows its client"
    assert lists_skill(first)
    assert "30 days" in heard.results[0]
    assert SENT_BACK in heard.main[-1]


@pytest.mark.parametrize(("client", "setup"), [*((client, client) for client in APIS), ("copilot", "claude")])
def test_nothing_is_said_twice_beside_the_projects_own_hooks(project, client, setup):
    project.oracle("setup", setup)
    steps = [write(client, project.path / "a.rs")]
    heard = converse(client, project, steps, *UNATTENDED[client], prepare=installer(project, client))
    assert [request.count(OPENING) for request in heard.main] == [1, 1]
