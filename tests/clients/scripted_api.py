"""A stand-in for Anthropic's Messages API on loopback, which makes the tool calls it is given."""

import json
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from typing import Any

Json = dict[str, Any]


def results_in(request: Json) -> list[Any]:
    contents = (message["content"] for message in request["messages"])
    blocks = (block for content in contents if isinstance(content, list) for block in content)
    return [block["content"] for block in blocks if block["type"] == "tool_result"]


def events(step: tuple[str, Any] | str, call: str) -> list[Json]:
    """One message: a text that ends the turn, or a tool's name and arguments."""
    if isinstance(step, str):
        block: Json = {"type": "text", "text": ""}
        delta = {"type": "text_delta", "text": step}
    else:
        block = {"type": "tool_use", "id": f"toolu_{call}", "name": step[0], "input": {}}
        delta = {"type": "input_json_delta", "partial_json": json.dumps(step[1])}
    usage = {"input_tokens": 1, "output_tokens": 1}
    message = {"id": f"msg_{call}", "type": "message", "role": "assistant", "model": "m", "content": [], "usage": usage}
    stop = "end_turn" if isinstance(step, str) else "tool_use"
    return [
        {"type": "message_start", "message": message},
        {"type": "content_block_start", "index": 0, "content_block": block},
        {"type": "content_block_delta", "index": 0, "delta": delta},
        {"type": "content_block_stop", "index": 0},
        {"type": "message_delta", "delta": {"stop_reason": stop}, "usage": usage},
        {"type": "message_stop"},
    ]


class ScriptedApi(ThreadingHTTPServer):
    def __init__(self, calls: list[tuple[str, Json]]) -> None:
        super().__init__(("127.0.0.1", 0), Handler)
        self.calls = calls
        self.last_request: Json = {}
        self.url = f"http://127.0.0.1:{self.server_address[1]}"
        threading.Thread(target=self.serve_forever, daemon=True).start()

    def results(self) -> list[str]:
        """What the model was told of each call, in order."""
        return [json.dumps(result) for result in results_in(self.last_request)]

    def events(self, request: Json) -> list[Json]:
        if not request.get("tools"):
            return events("Done.", "aside")
        self.last_request = request
        turn = len(self.results())
        return events(self.calls[turn] if turn < len(self.calls) else "Done.", str(turn))


class Handler(BaseHTTPRequestHandler):
    server: ScriptedApi

    def do_POST(self) -> None:
        request = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
        if not request.get("stream"):
            self.send_error(404)
            return
        self.send_response(200)
        self.send_header("Content-Type", "text/event-stream")
        self.end_headers()
        for event in self.server.events(request):
            self.wfile.write(f"event: {event['type']}\ndata: {json.dumps(event)}\n\n".encode())

    def log_message(self, format: str, *args: Any) -> None:
        pass
