"""Claude Code itself, with the installed settings and a scripted model."""

import json
import os
import subprocess

from scripted_api import ScriptedApi

LOGS = "How long do we keep audit logs?"
MASCOT = "Which mascot do we use for newsletters?"
HOSTED = [
    "-p",
    "--verbose",
    "--input-format=stream-json",
    "--output-format=stream-json",
    "--permission-prompt-tool=stdio",
]


def question(text, *labels):
    options = [{"label": label, "description": f"Take {label}."} for label in labels]
    return {
        "question": text,
        "header": "Choice",
        "multiSelect": False,
        "options": options,
    }


def decide(project, asked, answer):
    """Replies in a dialog, and keeps the reply in `inbox` with the key that has it filled in from then on."""
    event = {
        "hook_event_name": "PostToolUse",
        "tool_name": "AskUserQuestion",
        "tool_response": {"questions": [asked], "answers": {asked["question"]: answer}},
    }
    project.run("sh", "-c", 'printf %s "$0" | git oracle hook claude', json.dumps(event))
    ours, theirs = os.openpty()
    command = ["setsid", "--ctty", "--wait", "git", "oracle", "inbox"]
    with subprocess.Popen(command, cwd=project.path, env=project.env, stdin=theirs, stdout=theirs, stderr=theirs):
        os.close(theirs)
        shown = b""
        while b"Choice:" not in shown.partition(b"f keep")[2]:
            shown += os.read(ours, 4096)
        os.write(ours, b"f\r")
    os.close(ours)
    assert answer in project.oracle("list")


def scripted(project, *calls):
    api = ScriptedApi(list(calls))
    project.env |= {
        "ANTHROPIC_BASE_URL": api.url,
        "ANTHROPIC_API_KEY": "unused",
        "CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC": "1",
    }
    return api


def attend(project, answers, *flags):
    """Runs a session as a host does for a person, and returns the inputs that they were shown."""
    shown = []
    with subprocess.Popen(
        ["claude", *HOSTED, *flags],
        cwd=project.path,
        env=project.env,
        stdin=subprocess.PIPE,
        stdout=subprocess.PIPE,
        text=True,
    ) as claude:

        def send(message):
            print(json.dumps(message), file=claude.stdin, flush=True)

        send({"type": "user", "message": {"role": "user", "content": "Go."}})
        for message in map(json.loads, claude.stdout):
            if message["type"] == "result":
                break
            if message["type"] == "control_request":
                shown.append(message["request"]["input"])
                reply = (
                    {
                        "behavior": "allow",
                        "updatedInput": shown[-1] | {"answers": answers},
                    }
                    if "questions" in shown[-1]
                    else {"behavior": "deny", "message": "No."}
                )
                send(
                    {
                        "type": "control_response",
                        "response": {
                            "subtype": "success",
                            "request_id": message["request_id"],
                            "response": reply,
                        },
                    }
                )
    return shown


def test_only_a_dialog_that_was_decided_is_kept_from_the_person(project):
    project.oracle("setup", "claude")
    font = question("Which font do we use?", "Inter", "Lato")
    decide(project, font, "Lato")
    mascot = question(MASCOT, "Otter", "Heron")
    api = scripted(
        project,
        ("AskUserQuestion", {"questions": [font]}),
        ("AskUserQuestion", {"questions": [font, mascot]}),
        ("AskUserQuestion", {"questions": [question(LOGS, "90 days", "30 days")]}),
        ("Bash", {"command": "git oracle answer mascot Heron"}),
    )
    left, advised, command = attend(project, {MASCOT: "Otter", LOGS: "30 days"})
    assert (left, command) == ({"questions": [mascot]}, {"command": "git oracle answer mascot Heron"})
    assert advised["questions"][0]["options"][0]["description"].startswith("Decided, from [[retention]]")
    assert "Lato" in api.results()[0] and "Otter" in api.results()[1]
    told = json.dumps(api.last_request)
    assert told.count("from [[font]]") == 2
    assert "This team records its decisions" in told and "git-oracle: Find what this team" in told
    assert json.loads(project.oracle("pending", "--json")) == []
    (heard,) = (project.path / ".git/oracle/overheard").iterdir()
    assert json.loads(heard.read_text())["reply"] == "Otter"


def test_the_mcp_server_answers(project):
    project.oracle("setup", "claude")
    api = scripted(project, ("mcp__oracle__ask", {"question": LOGS}))
    project.run("claude", "-p", "Go.", "--allowedTools", "mcp__oracle")
    assert "[[retention]]" in api.results()[0]


def test_an_unattended_run_parks_and_is_taken_up_again(project):
    project.oracle("setup", "claude", "--gate")
    project.run("git", "config", "oracle.gate.enabled", "true")
    project.run("git", "config", "oracle.gate.wait", "0")
    write = ("Write", {"file_path": str(project.path / "src/a.txt"), "content": "a"})
    touch = ("Bash", {"command": "touch made"})
    api = scripted(project, write, ("Bash", {"command": "git push --force"}), touch)
    project.oracle(
        "run",
        "exec",
        "--intent",
        "Build it.",
        "--scope",
        "src",
        "--",
        "claude",
        "-p",
        "Go.",
        "--allowedTools",
        "Bash",
        code=3,
    )
    (held,) = json.loads(project.oracle("pending", "--json"))
    assert "denied this call" in api.results()[1] and held["name"] in api.results()[2]
    assert (project.path / "src/a.txt").exists() and not (project.path / "made").exists()

    project.oracle("approve", held["name"])
    scripted(project, touch)
    project.oracle("run", "exec", "--resume", held["asker"], "--", "claude", "-p", "Go.")
    assert (project.path / "made").exists()


def test_settings_and_replies_have_the_published_types(project, modules):
    project.oracle("setup", "claude", "--gate")
    project.oracle("record", MASCOT, "Heron", "--advisory")
    font = question("Which font do we use?", "Inter", "Lato")
    decide(project, font, "Lato")
    project.env["GIT_ORACLE_RUN"] = project.oracle("run", "start", "--intent", "Build it.").strip()
    asking = [
        [font],
        [question(MASCOT, "Otter", "Heron")],
        [question("What holds orders?", "A", "B")],
    ]
    events = [
        {"hook_event_name": "SessionStart"},
        *(
            {
                "hook_event_name": "PreToolUse",
                "tool_name": "AskUserQuestion",
                "tool_input": {"questions": questions},
            }
            for questions in asking
        ),
        *(
            {
                "hook_event_name": "PreToolUse",
                "tool_name": "Bash",
                "tool_input": {"command": command},
            }
            for command in ["ls", "make", "sudo ls"]
        ),
        {
            "hook_event_name": "PostToolUse",
            "tool_name": "AskUserQuestion",
            "tool_response": {"questions": asking[1], "answers": {MASCOT: "Otter"}},
        },
    ]
    replies = [
        project.run("sh", "-c", 'printf %s "$0" | git oracle hook claude', json.dumps(event)) for event in events
    ]
    assert all(replies)
    settings, servers = ((project.path / name).read_text() for name in [".claude/settings.json", ".mcp.json"])
    (project.path / "node_modules").symlink_to(modules)
    (project.path / "check.mts").write_text(f"""
        import type {{ McpServerConfig, Settings, SyncHookJSONOutput }} from "@anthropic-ai/claude-agent-sdk";
        export const settings: Settings = {settings};
        export const servers: {{ mcpServers: Record<string, McpServerConfig> }} = {servers};
        export const replies: SyncHookJSONOutput[] = [{",".join(replies)}];
    """)
    project.run(
        "tsc",
        "--noEmit",
        "--strict",
        "--skipLibCheck",
        "--module",
        "nodenext",
        "check.mts",
    )


def test_an_unattended_question_is_deferred_and_answered_on_resuming(project):
    project.oracle("setup", "claude", "--gate")
    api = scripted(project, ("AskUserQuestion", {"questions": [question(MASCOT, "Otter", "Heron")]}))
    project.env["GIT_ORACLE_RUN"] = project.oracle("run", "start", "--intent", "Build it.").strip()
    project.env["GIT_ORACLE_SESSION"] = "print"
    assert attend(project, {}) == [] and api.results() == []
    (held,) = json.loads(project.oracle("pending", "--json"))
    project.oracle("answer", held["name"], "Heron")
    assert attend(project, {}, "--continue") == []
    assert "Heron" in api.results()[0]
