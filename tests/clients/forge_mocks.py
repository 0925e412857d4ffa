"""GitHub's and GitLab's issue APIs, as their references describe them, and a proxy that counts and breaks requests."""

import json
import re
import threading
import urllib.error
import urllib.request
from collections.abc import Callable
from datetime import UTC, datetime
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from typing import Any
from urllib.parse import parse_qsl, urlsplit

Reply = tuple[int, dict[str, str], bytes]
Handler = Callable[[str, str, dict[str, str], bytes], Reply]
USERS = ["lead", "writer", "outsider", "robot"]


def serve(handle: Handler) -> ThreadingHTTPServer:
    class Server(BaseHTTPRequestHandler):
        def reply(self) -> None:
            body = self.rfile.read(int(self.headers.get("Content-Length", 0)))
            status, headers, body = handle(self.command, self.path, dict(self.headers), body)
            self.send_response(status)
            for name, value in {**headers, "Content-Length": str(len(body))}.items():
                self.send_header(name, value)
            self.end_headers()
            self.wfile.write(body)

        do_GET = do_POST = do_PATCH = do_PUT = reply

        def log_message(self, *_: Any) -> None:
            pass

    server = ThreadingHTTPServer(("127.0.0.1", 0), Server)
    server.handle_error = lambda *_: None
    threading.Thread(target=server.serve_forever, daemon=True).start()
    return server


class Proxy:
    """`meddle` is called with each reply, once the forge has carried out its request."""

    def __init__(self, inner: Handler) -> None:
        self.requests: list[str] = []
        self.refusals: list[Reply] = []
        self.meddle: Callable[[Reply], Reply] = lambda reply: reply

        def handle(method: str, path: str, headers: dict[str, str], body: bytes) -> Reply:
            self.requests.append(f"{method} {path}")
            return self.refusals.pop() if self.refusals else self.meddle(inner(method, path, headers, body))

        self.server = serve(handle)


def forwarding(port: int) -> Handler:
    def handle(method: str, path: str, headers: dict[str, str], body: bytes) -> Reply:
        request = urllib.request.Request(f"http://127.0.0.1:{port}{path}", body or None, headers, method=method)
        try:
            reply = urllib.request.build_opener(urllib.request.ProxyHandler({})).open(request)
        except urllib.error.HTTPError as refusal:
            reply = refusal
        with reply:
            return reply.status, {"Link": reply.headers.get("Link", "")}, reply.read()

    return handle


class Mock:
    """A token is its user's name. The project is lead/app."""

    def __init__(self, forge: str) -> None:
        self.is_lab, self.clock, self.lock = forge == "gitlab", 0, threading.Lock()
        self.issues: list[dict[str, Any]] = []
        self.comments: list[dict[str, Any]] = []
        self.pulls: list[dict[str, Any]] = []
        self.labels: list[dict[str, Any]] = []
        self.writers = {"lead", "writer", "robot"}
        self.edited: set[int] = set()
        # By path: the project's settings, which a test may change. A number is a status.
        self.settings: dict[str, Any] = {"": {"has_issues": True, "issues_enabled": True}}

    def user(self, name: str) -> dict[str, Any]:
        if self.is_lab:
            return {"id": USERS.index(name) + 1, "username": name}
        return {"id": USERS.index(name) + 1, "login": name, "type": "Bot" if name == "robot" else "User"}

    def shown(self, issue: dict[str, Any]) -> dict[str, Any]:
        number, count = issue["number"], sum(one["issue"] == issue["number"] for one in self.comments)
        both = {
            "id": 9000 + number,
            "title": issue["title"],
            "updated_at": issue["updated"],
            "closed_at": issue.get("closed"),
            "assignees": [self.user(name) for name in issue["assignees"]],
        }
        url, author = f"https://forge.invalid/lead/app/issues/{number}", self.user(issue["author"])
        if self.is_lab:
            state = "opened" if issue["open"] else "closed"
            return both | {
                "iid": number,
                "web_url": url,
                "description": issue["body"],
                "author": author,
                "state": state,
                "user_notes_count": count,
            }
        state = "open" if issue["open"] else "closed"
        return both | {
            "number": number,
            "html_url": url,
            "body": issue["body"],
            "user": author,
            "state": state,
            "comments": count,
        }

    def __call__(self, method: str, target: str, headers: dict[str, str], body: bytes) -> Reply:
        url, token = urlsplit(target), {name.lower(): value for name, value in headers.items()}["authorization"]
        query = dict(parse_qsl(url.query))
        root = r"^/api/(v4/)?(projects/lead%2Fapp/?)?" if self.is_lab else "^/api/v3/(repos/lead/app/?)?"
        path = re.sub(root, "", url.path)
        with self.lock:
            self.clock += 1
            found = self.route(f"{method} {path}", token.removeprefix("Bearer "), query, json.loads(body or "{}"))
        if isinstance(found, int):
            return found, {}, b'{"message": "No"}'
        links = {}
        if isinstance(found, list):
            size, page = min(int(query.get("per_page", 20)), 100), int(query.get("page", 1))
            links = {"Link": '<https://elsewhere.invalid/>; rel="next"'} if len(found) > size * page else {}
            found = found[size * (page - 1) : size * page]
        return 201 if method == "POST" else 200, links, json.dumps(found).encode()

    def route(self, request: str, user: str, query: dict[str, str], fields: Any) -> Any:
        now, lab = f"{datetime.now(UTC).date()}T00:00:00.{self.clock:06}Z", self.is_lab
        number = int(found[1]) if (found := re.search(r"/(\d+)", request)) else 0
        match re.sub(r"/\d+", "/N", request), lab:
            case "GET issues", _:
                shown = [
                    self.shown(one)
                    for one in reversed(self.issues)
                    if "labels" not in query or query["labels"] in one["labels"]
                ]
                return [one for one in shown if query["state"] in (one["state"], "all")]
            case "POST issues", _:
                names = [USERS[id - 1] for id in fields.get("assignee_ids", [])] if lab else fields.get("assignees", [])
                if not set(names) <= {"lead", "writer"} or len(fields["title"]) > 255:
                    return 422
                issue = {
                    "number": len(self.issues) + 1,
                    "title": fields["title"],
                    "body": fields["description" if lab else "body"],
                    "labels": fields["labels"] if user in self.writers else [],
                }
                self.issues.append(issue | {"author": user, "assignees": names, "open": True, "updated": now})
                return self.shown(self.issues[-1])
            case "GET issues/comments" | "GET pulls/comments" | "GET pulls/N/comments", False:
                on_diff = request.startswith("GET pulls")
                listed = [one for one in self.comments if ("path" in one) == on_diff and number in (0, one["issue"])]
                return [one | {"issue_url": f"issues/{one['issue']}"} for one in listed]
            case "GET issues/N", _:
                return self.shown(self.issues[number - 1])
            case ("PATCH issues/N", False) | ("PUT issues/N", True):
                state = fields.get("state_event" if lab else "state")
                changed = {"open": state != "close" and state != "closed", "closed": now} if state else {}
                body = fields.get("description" if lab else "body", self.issues[number - 1]["body"])
                self.issues[number - 1] |= changed | {"updated": now, "body": body}
                return self.shown(self.issues[number - 1])
            case ("GET issues/N/comments", False) | ("GET issues/N/notes", True):
                comments = [one for one in self.comments if one["issue"] == number and "path" not in one]
                system = {"id": 0, "system": True, "body": "/answer 1", "author": self.user("lead")}
                return [*reversed(comments), system] if lab else comments
            case ("POST issues/N/comments", False) | ("POST issues/N/notes", True):
                author = {"author" if lab else "user": self.user(user), "created_at": now, "updated_at": now}
                self.comments.append({"id": len(self.comments) + 1, "issue": number, "body": fields["body"]} | author)
                for issue in self.issues[number - 1 : number]:
                    issue["updated"] = now
                return self.comments[-1]
            case "PATCH issues/comments/N", _:
                self.comments[number - 1] |= {"body": fields["body"], "updated_at": now}
                self.edited.add(number)
                return {}
            case "POST issues/N/notes/N/award_emoji", True:
                self.comments[int(request.split("/")[3]) - 1]["updated_at"] = now
                return {}
            case "POST graphql", True:
                note = int(re.findall(r"Note/(\d+)", fields["query"])[0])
                return {"data": {"note": {"lastEditedBy": {"id": "someone"} if note in self.edited else None}}}
            case ("POST pulls", False) | ("POST merge_requests", True):
                if (
                    self.settings.get("actions/permissions/workflow", {}).get("can_approve_pull_request_reviews")
                    is False
                ):
                    return 403
                number = 1000 + len(self.pulls)
                sides = {} if lab else {side: {"ref": fields[side]} for side in ["head", "base"]}
                url = f"https://forge.invalid/lead/app/pull/{number}"
                self.pulls.append(fields | sides | {"number": number, "html_url": url, "state": "open"})
                return self.pulls[-1]
            case ("GET pulls", False) | ("GET merge_requests", True):
                return [one for one in self.pulls if one["state"] == "open"]
            case ("GET pulls/N", False) | ("GET merge_requests/N", True):
                return self.pulls[number - 1000]
            case ("PATCH pulls/N", False) | ("PUT merge_requests/N", True):
                self.pulls[number - 1000]["state"] = "closed"
                return {}
            case "GET labels", _:
                return self.labels
            case "POST labels" | "PATCH labels/oracle" | "PUT labels/N", _:
                self.labels = [{"id": 1, "name": "oracle", "color": fields["color"]}]
                return self.labels[0] if user in self.writers else 403
            case "GET user", _:
                return 403 if user == "robot" and not lab else self.user(user)
            case "GET users", True:
                return [self.user(name) for name in USERS if name == query["username"]]
            case "GET users/N", True:
                return {"bot": USERS[number - 1] == "robot"}
            case "GET members/all/N", True:
                return {"state": "active", "access_level": 30 if USERS[number - 1] in self.writers else 20}
        if not lab and (found := re.fullmatch(r"GET collaborators/(\w+)/permission", request)):
            return {"permission": "write" if found[1] in self.writers else "read"} if found[1] in USERS else 404
        return self.settings.get(request.removeprefix("GET "), 404)
