"""Whole sessions of Claude Code, Codex, Gemini CLI and Copilot CLI, against a scripted model on loopback.

Each function writes the client's own settings into `env["HOME"]`, and trusts the project and its hooks.
"""

import json
import subprocess
import threading
from collections.abc import Sequence
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path
from typing import Any

import scripted_api

Json = dict[str, Any]
Env = dict[str, str]
# A tool's name and arguments, or a text that ends the turn. Codex's freeform tools take a string.
Step = tuple[str, Json | str] | str


class Model(ThreadingHTTPServer):
    """Takes one step for each tool result that it has been sent, and then says "Done."."""

    def __init__(self, steps: Sequence[Step]) -> None:
        super().__init__(("127.0.0.1", 0), Handler)
        self.steps = steps
        self.requests: list[Json] = []
        self.output = ""
        self.url = f"http://127.0.0.1:{self.server_address[1]}"
        threading.Thread(target=self.serve_forever, daemon=True).start()

    def told(self) -> str:
        """All that the model was sent."""
        return json.dumps(self.requests, ensure_ascii=False)

    def results(self) -> list[str]:
        """What the model was told of each call, in order."""
        found = max(map(self.results_in, self.requests), key=len)
        return [result if isinstance(result, str) else json.dumps(result, ensure_ascii=False) for result in found]

    def reply(self, request: Json) -> list[Json]:
        self.requests.append(request)
        turn = len(self.results_in(request))
        return self.events(self.steps[turn] if turn < len(self.steps) else "Done.", f"call_{turn}")

    def run(self, command: list[str], path: Path, env: Env) -> "Model":
        with self:
            done = subprocess.run(
                command,
                cwd=path,
                env=env,
                stdin=subprocess.DEVNULL,
                capture_output=True,
                text=True,
                timeout=120,
                check=False,
            )
            self.shutdown()
        assert done.returncode == 0, done
        self.output = done.stdout + done.stderr
        return self

    def results_in(self, request: Json) -> list[Any]:
        raise NotImplementedError

    def events(self, step: Step, call: str) -> list[Json]:
        raise NotImplementedError


class Responses(Model):
    """OpenAI's Responses API. A tool in a namespace is written `mcp__oracle.ask`."""

    def results_in(self, request: Json) -> list[Any]:
        return [item["output"] for item in request["input"] if item.get("type", "").endswith("call_output")]

    def events(self, step: Step, call: str) -> list[Json]:
        if isinstance(step, str):
            item = {"type": "message", "role": "assistant", "content": [{"type": "output_text", "text": step}]}
        elif isinstance(step[1], str):
            item = {"type": "custom_tool_call", "call_id": call, "name": step[0], "input": step[1]}
        else:
            namespace, _, name = step[0].rpartition(".")
            item = {"type": "function_call", "call_id": call, "name": name, "arguments": json.dumps(step[1])}
            item |= {"namespace": namespace} if namespace else {}
        return [
            {"type": "response.output_item.done", "item": item},
            {"type": "response.completed", "response": {"id": call}},
        ]


class GenerateContent(Model):
    """Google's Gemini API."""

    def results_in(self, request: Json) -> list[Any]:
        parts = (part for content in request["contents"] for part in content["parts"])
        return [part["functionResponse"]["response"] for part in parts if "functionResponse" in part]

    def events(self, step: Step, call: str) -> list[Json]:
        part = {"text": step} if isinstance(step, str) else {"functionCall": {"name": step[0], "args": step[1]}}
        return [{"candidates": [{"content": {"role": "model", "parts": [part]}, "finishReason": "STOP"}]}]


class ChatCompletions(Model):
    """OpenAI's Chat Completions API."""

    def results_in(self, request: Json) -> list[Any]:
        return [message["content"] for message in request["messages"] if message["role"] == "tool"]

    def events(self, step: Step, call: str) -> list[Json]:
        if isinstance(step, str):
            delta: Json = {"content": step}
            stop = "stop"
        else:
            function = {"name": step[0], "arguments": json.dumps(step[1])}
            delta = {"tool_calls": [{"index": 0, "id": call, "type": "function", "function": function}]}
            stop = "tool_calls"
        choice = {"index": 0, "delta": {"role": "assistant"} | delta, "finish_reason": stop}
        return [{"id": call, "object": "chat.completion.chunk", "created": 0, "model": "m", "choices": [choice]}]


class Messages(Model):
    """Anthropic's Messages API."""

    def results_in(self, request: Json) -> list[Any]:
        return scripted_api.results_in(request)

    def events(self, step: Step, call: str) -> list[Json]:
        return scripted_api.events(step, call)


class Handler(BaseHTTPRequestHandler):
    server: Model

    def do_POST(self) -> None:
        request = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
        self.send_response(200)
        if ":generateContent" in self.path:
            self.end_headers()
            self.wfile.write(json.dumps(self.server.reply(request)[0]).encode())
            return
        self.send_header("Content-Type", "text/event-stream")
        self.end_headers()
        for event in self.server.reply(request):
            name = f"event: {event['type']}\n" if "type" in event else ""
            self.wfile.write(f"{name}data: {json.dumps(event)}\n\n".encode())

    def log_message(self, format: str, *args: Any) -> None:
        pass


def write_home(env: Env, name: str, text: str) -> None:
    file = Path(env["HOME"], name)
    file.parent.mkdir(parents=True, exist_ok=True)
    file.write_text(text)


def claude_env(model: Model, path: Path, env: Env) -> Env:
    write_home(env, ".claude.json", json.dumps({"projects": {str(path): {"hasTrustDialogAccepted": True}}}))
    return env | {
        "ANTHROPIC_BASE_URL": model.url,
        "ANTHROPIC_API_KEY": "unused",
        "CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC": "1",
    }


def codex_env(model: Model, path: Path, env: Env) -> Env:
    settings = f"""
        model_provider = "scripted"
        model_providers.scripted = {{ name = "Scripted", base_url = "{model.url}" }}
        check_for_update_on_startup = false
        analytics.enabled = false
        features.plugins = false
        projects."{path}".trust_level = "trusted"
    """
    write_home(env, ".codex/config.toml", settings)
    return env


def gemini_env(model: Model, path: Path, env: Env) -> Env:
    settings = {
        "security": {"auth": {"selectedType": "gemini-api-key"}},
        "privacy": {"usageStatisticsEnabled": False},
        "general": {"enableAutoUpdate": False, "enableAutoUpdateNotification": False},
        # With no model named, it would first ask one which to use.
        "model": {"name": "flash"},
    }
    write_home(env, ".gemini/settings.json", json.dumps(settings))
    write_home(env, ".gemini/trustedFolders.json", json.dumps({str(path): "TRUST_FOLDER"}))
    return env | {"GOOGLE_GEMINI_BASE_URL": model.url, "GEMINI_API_KEY": "unused"}


def copilot_env(model: Model, path: Path, env: Env) -> Env:
    write_home(env, ".copilot/config.json", json.dumps({"trustedFolders": [str(path)]}))
    return env | {"COPILOT_OFFLINE": "true", "COPILOT_PROVIDER_BASE_URL": model.url, "COPILOT_MODEL": "scripted"}


def codex(path: Path, env: Env, steps: Sequence[Step], *flags: str) -> Model:
    model = Responses(steps)
    command = ["codex", "exec", "--dangerously-bypass-hook-trust", *flags, "Go."]
    return model.run(command, path, codex_env(model, path, env))


def gemini(path: Path, env: Env, steps: Sequence[Step], *flags: str) -> Model:
    """It has no tools that write or run commands, unless a flag such as `--yolo` allows them."""
    model = GenerateContent(steps)
    return model.run(["gemini", *flags, "-p", "Go."], path, gemini_env(model, path, env))


def copilot(path: Path, env: Env, steps: Sequence[Step], *flags: str) -> Model:
    model = ChatCompletions(steps)
    return model.run(["copilot", *flags, "-p", "Go."], path, copilot_env(model, path, env))
