"""The official MCP clients, in both eras of the protocol."""

import shutil
from pathlib import Path

import pytest
from mcp import Client, StdioServerParameters
from mcp.types import ElicitResult

ERAS = [("legacy", "2025-11-25"), ("auto", "2026-07-28")]
FORMAT = {"question": "Which log format do we use?", "options": ["JSON", "logfmt"]}
REVIEW = {
    "reviewer": "a",
    "verdict": "RISKY",
    "confidence": "LOW",
    "summary": "Hm.",
    "findings": [
        {
            "severity": "MAJOR",
            "summary": "No rollback.",
            "evidence": {"plan_file": "p.md"},
        }
    ],
}


def connect(project, mode, **callbacks):
    server = StdioServerParameters(command="git", args=["oracle", "mcp"], cwd=project.path, env=project.env)
    return Client(server, mode=mode, **callbacks)


async def call(client, tool, **arguments):
    result = await client.call_tool(tool, arguments)
    assert not result.is_error, result
    return result.structured_content


@pytest.mark.anyio
@pytest.mark.parametrize(("mode", "version"), ERAS)
async def test_every_tool(project, mode, version):
    async with connect(project, mode) as client:
        assert client.protocol_version == version
        tools = (await client.list_tools()).tools
        assert [tool.name for tool in tools if not tool.annotations.read_only_hint] == [
            "ask",
            "synthesize",
            "sync",
            "offer",
        ]

        question = "What holds purchases and orders?"
        passage = (await call(client, "lookup", question=question))["passages"][0]
        verdict = await call(
            client,
            "ask",
            question=question,
            cite=passage["citation"],
            quote=passage["quote"],
        )
        assert (verdict["verdict"], verdict["read_by"]) == ("ANSWER", "caller")
        assert "PostgreSQL" in (await call(client, "show", citation=verdict["cited"][0]))["sources"][0]["text"]

        name = (await call(client, "ask", **FORMAT))["queued"]
        run = project.oracle("run", "start", "--intent", "Build it.").strip()
        project.oracle(
            "gate",
            "--run",
            run,
            "--tool",
            "Bash",
            "--input",
            '{"command": "make"}',
            code=3,
        )
        held, asked = (await call(client, "pending"))["pending"]
        assert (held["kind"], asked["name"]) == ("call", name)
        assert (await call(client, "wait", run=run))["state"] == "parked"
        assert (await call(client, "wait", name=held["name"], timeout=0.1))["verdict"] == "WAIT"
        project.oracle("answer", name, "JSON")
        assert (await call(client, "wait", name=name))["reply"] == "JSON"

        for envelopes in [{"envelopes": [REVIEW]}, {"a_envelope": REVIEW}]:
            assert (await call(client, "synthesize", reviewers=["a"], **envelopes))["verdict"] == "RISKY"


@pytest.mark.anyio
@pytest.mark.parametrize("mode", ["legacy", "auto"])
@pytest.mark.parametrize(
    ("action", "answer", "verdict", "is_pending"),
    [
        ("accept", {"answer": "1", "record": True}, "ANSWER", False),
        ("accept", {"answer": "Always JSON", "record": False}, "INSUFFICIENT", True),
        ("accept", {"answer": "logfmt, just this once"}, "INSUFFICIENT", False),
        ("decline", None, "INSUFFICIENT", True),
        ("cancel", None, "INSUFFICIENT", True),
    ],
)
async def test_a_question_is_put_to_the_person(project, mode, action, answer, verdict, is_pending):
    async def person(_context, form):
        assert "2. logfmt" in form.message
        return ElicitResult(action=action, content=answer)

    async with connect(project, mode, elicitation_callback=person) as client:
        result = await call(client, "ask", **FORMAT)
        assert (result["verdict"], "reply" in result) == (verdict, answer is not None)
        assert bool((await call(client, "pending"))["pending"]) == is_pending


def test_the_typescript_clients(project, modules):
    shutil.copy(Path(__file__).with_name("mcp_clients.mjs"), project.path)
    (project.path / "node_modules").symlink_to(modules)
    assert project.run("node", "mcp_clients.mjs").split() == [
        "old",
        "ANSWER",
        "2026-07-28",
        "ANSWER",
    ]
