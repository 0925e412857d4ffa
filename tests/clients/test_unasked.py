"""What each real client passes on to its model straight after `setup`, and what it lets the model run."""

import json
import os
import shutil

import pytest
from conversations import APIS, SUMMARY, UNATTENDED, Filling, converse, delegate, mcp, shell, write

OPENING = "This team records its decisions with git oracle"
LISTED = "How long do we keep audit logs? 30 days"
SENT_BACK = "You asked something that the team may have decided"
LOGS = "How long do we keep audit logs?"

every_client = pytest.mark.parametrize("client", APIS)


def lists_skill(request):
    """Codex gives only its path, and the others its description."""
    return "git-oracle/SKILL.md" in request or "Find what this team has already decided" in request


@every_client
def test_the_start_a_subagent_an_edit_and_a_stop(project, client):
    project.oracle("setup", client)

    def decide_and_edit():
        # The opening has shown every earlier decision, so only a new one is left for a file to bring up.
        project.oracle("record", "Which font?", "Lato", "--applies-to", "*.css")
        return write(client, project.path / "c.css")

    edits = [write(client, project.path / name) for name in ["a.rs", "a.css", "b.css"]]
    steps = [*delegate(client), *edits, LOGS, LOGS]
    heard = converse(client, project, steps, *UNATTENDED[client], subagent=[decide_and_edit])

    assert [request.count(OPENING) for request in heard.main] == [1] * len(steps)
    assert heard.main[0].count(LISTED) == heard.subagent[0].count(LISTED) == 1
    assert [request.count("Which font? Lato") for request in heard.subagent[:2]] == [0, 1]
    assert [request.count("Which font? Lato") for request in heard.main[-4:]] == [0, 1, 1, 1]
    assert [SENT_BACK in request for request in heard.main[-2:]] == [False, True]


@every_client
def test_after_a_compaction(project, client):
    project.oracle("setup", client)
    work = shell(client, "sleep 0.2")
    # Gemini CLI compacts only between turns, and being sent back starts one.
    steps = [work, work, Filling(LOGS if client == "gemini" else work), work, work]
    heard = converse(client, project, steps, *UNATTENDED[client])
    assert heard.summaries and SUMMARY in heard.main[-1]
    assert heard.main[-1].count(OPENING) == 1 and LISTED in heard.main[-1]


@every_client
def test_a_large_store_is_not_cut_short_and_a_prompt_brings_up_what_is_close(project, client):
    project.oracle("setup", client)
    pages = project.path.parent / "pages"
    pages.mkdir()
    for number in range(150):
        (pages / f"port-{number}.md").write_text(
            f"# Port {number}\n\nService s{number} listens on port {7000 + number}.\n"
        )
    project.oracle("record", "How are failed uploads retried?", "Twice, a minute apart.", "--topic", "zz")
    project.oracle("record", "--from", str(pages))
    start = json.dumps({"hook_event_name": "SessionStart"})
    reply = json.loads(project.run("sh", "-c", f'printf %s "$0" | git oracle hook {client}', start))
    opening = reply["hookSpecificOutput"]["additionalContext"]
    assert "Twice" not in opening

    (request,) = converse(client, project, [], prompt="Make an upload survive when it fails.").main
    plain = [line for line in opening.splitlines() if not set(line) & set('<>"')]
    assert [line for line in plain if line not in request] == []
    assert "Twice, a minute apart" in request


@pytest.mark.parametrize("client", ["claude", "codex"])
def test_a_headless_session_may_read_and_queue_and_no_more(project, client):
    project.oracle("setup", client)
    steps = [
        mcp(client, "lookup", question=LOGS),
        mcp(client, "ask", question="Which font do we use?", interactive=False),
        mcp(client, "sync"),
        shell(client, "git oracle record 'Which mascot?' Heron"),
        shell(client, f"git oracle lookup '{LOGS}'"),
        shell(client, "git oracle list"),
        shell(client, "git oracle ask 'Which queue holds invoices?'"),
    ]
    found, _, synced, _, *by_shell = converse(client, project, steps).results
    assert "30 days" in found
    assert "permission" in synced.lower() or "approval" in synced
    assert "Heron" not in project.oracle("list")
    pending = project.oracle("pending")
    assert "Which font" in pending
    assert "30 days" in by_shell[0] and "audit logs" in by_shell[1] and "invoices" in pending


@every_client
def test_without_the_program_the_model_is_pointed_to_the_skill(project, client):
    project.oracle("setup", client)
    folders = [folder for folder in os.get_exec_path(project.env) if not shutil.which("git-oracle", path=folder)]
    project.env["PATH"] = os.pathsep.join(folders)
    (request,) = converse(client, project, []).main
    assert "read the git-oracle skill" in request and lists_skill(request)
