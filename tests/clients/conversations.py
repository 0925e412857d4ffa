"""Sessions of any client that may have a subagent and a compaction, and each client's names for its tools."""

import json
from dataclasses import dataclass, field

import sessions

# By these the scripted model tells whose request it has.
TASK = "MAIN-TASK"
SUBTASK = "SUB-TASK"
SUMMARY = f"So far: {TASK}"

APIS = {
    "claude": sessions.Messages,
    "codex": sessions.Responses,
    "gemini": sessions.GenerateContent,
    "copilot": sessions.ChatCompletions,
}
UNATTENDED = {
    "claude": ["--allowedTools=Bash,Write,Agent"],
    "codex": ["--dangerously-bypass-approvals-and-sandbox"],
    "gemini": ["--yolo"],
    "copilot": ["--allow-all-tools"],
}
ASKS_FOR_SUMMARY = {
    "claude": "create a detailed summary",
    "codex": "CONTEXT CHECKPOINT",
    "gemini": "<state_snapshot>",
    "copilot": "detailed summary",
}


def shell(client, command):
    return {
        "claude": ("Bash", {"command": command}),
        "codex": ("exec_command", {"cmd": command, "login": False}),
        "gemini": ("run_shell_command", {"command": command}),
        "copilot": ("bash", {"command": command, "description": "Run it."}),
    }[client]


def write(client, path):
    return {
        "claude": ("Write", {"file_path": str(path), "content": "x"}),
        "codex": ("apply_patch", f"*** Begin Patch\n*** Add File: {path}\n+x\n*** End Patch"),
        "gemini": ("write_file", {"file_path": str(path), "content": "x"}),
        "copilot": ("create", {"path": str(path), "file_text": "x"}),
    }[client]


def mcp(client, tool, **arguments):
    prefix = {"claude": "mcp__oracle__", "codex": "mcp__oracle.", "gemini": "mcp_oracle_", "copilot": "oracle-"}
    return (prefix[client] + tool, arguments)


def delegate(client):
    """The steps that start a subagent and wait for it."""
    task = {"description": "Help", "prompt": SUBTASK}
    return {
        "claude": [("Agent", task | {"subagent_type": "general-purpose", "run_in_background": False})],
        "codex": [
            ("collaboration.spawn_agent", {"message": SUBTASK, "task_name": "help", "fork_turns": "none"}),
            ("collaboration.wait_agent", {}),
        ],
        "gemini": [("invoke_agent", {"agent_name": "generalist", "prompt": SUBTASK})],
        "copilot": [("task", task | {"agent_type": "general-purpose", "name": "help", "mode": "sync"})],
    }[client]


@dataclass
class Filling:
    """A step at which the model reports that its context is nearly full."""

    step: sessions.Step


def report_full(client, events):
    tokens = 990_000
    match client:
        case "claude":
            events[0]["message"]["usage"]["input_tokens"] = tokens
        case "codex":
            events[-1]["response"]["usage"] = {"input_tokens": tokens, "output_tokens": 0, "total_tokens": tokens}
        case "gemini":
            events[-1]["usageMetadata"] = {"promptTokenCount": tokens, "totalTokenCount": tokens}
        case "copilot":
            events[-1]["usage"] = {"prompt_tokens": tokens, "completion_tokens": 0, "total_tokens": tokens}


@dataclass
class Conversation:
    """Each request as text, by whose it was, and what the main agent's calls returned."""

    main: list[str] = field(default_factory=list)
    subagent: list[str] = field(default_factory=list)
    summaries: list[str] = field(default_factory=list)
    results: list[str] = field(default_factory=list)


def converse(client, project, steps, *flags, subagent=(), prompt="", prepare=lambda: None):
    """Takes one step a request, calling it first if it is a function.

    `prepare` runs once the client has its settings and its scripted model.
    """
    heard = Conversation()

    class Scripted(APIS[client]):
        def reply(self, request):
            self.requests.append(request)
            text = json.dumps(request, ensure_ascii=False)
            messages = request.get("messages") or request.get("input") or request["contents"]
            if ASKS_FOR_SUMMARY[client] in json.dumps(messages[-1]):
                own, script, end = heard.summaries, [], f"<summary>{SUMMARY}</summary>"
            elif TASK in text:
                own, script, end = heard.main, steps, "Done."
            else:
                own, script, end = heard.subagent, subagent, "Done."
            step = script[len(own)] if len(own) < len(script) else end
            step = step() if callable(step) else step
            own.append(text)
            events = self.events(step.step if isinstance(step, Filling) else step, f"call_{len(self.requests)}")
            if isinstance(step, Filling):
                report_full(client, events)
            return events

    model = Scripted([])
    project.env = getattr(sessions, f"{client}_env")(model, project.path, project.env)
    prepare()
    task = f"{TASK}. {prompt}"
    arguments = ["exec", "--dangerously-bypass-hook-trust", *flags, task] if client == "codex" else [*flags, "-p", task]
    heard.results = model.run([client, *arguments], project.path, project.env).results()
    return heard
