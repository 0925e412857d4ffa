"""A team's repository on a forge: a real Gitea, or a mock of GitHub or GitLab."""

import itertools
import json
import subprocess
import time
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass
from typing import Any

import pytest
from forge_mocks import Handler, Mock, Proxy, forwarding
from gitea import Gitea
from projects import Project

BRANCH = "oracle-knowledge"
FONT = ["Which font do we use?", "-o", "Inter", "-o", "Lato"]
NUMBERS = itertools.count()
every_forge = pytest.mark.parametrize("team", ["gitea", "github", "gitlab"], indirect=True)
mocks = pytest.mark.parametrize("team", ["github", "gitlab"], indirect=True)


@dataclass
class Team:
    lead: Project
    forge: str
    handle: Handler
    proxy: Proxy
    name: str
    tokens: dict[str, str]
    urls: dict[str, str]

    def api(self, user: str, method: str, path: str, **body: Any) -> Any:
        root = {
            "gitea": f"v1/repos/lead/{self.name}",
            "github": "v3/repos/lead/app",
            "gitlab": "v4/projects/lead%2Fapp",
        }
        headers = {"Authorization": f"Bearer {self.tokens[user]}", "Content-Type": "application/json"}
        status, _, reply = self.handle(
            method, f"/api/{root[self.forge]}/{path}", headers, json.dumps(body).encode() if body else b""
        )
        assert status < 300, reply
        return json.loads(reply or "null")

    def issues(self) -> list[Any]:
        listed = self.api("lead", "GET", "issues?state=all&type=issues")
        return [one | {"body": one.get("body") or one["description"]} for one in reversed(listed)]

    def comments(self, number: int) -> str:
        return f"issues/{number}/{'notes' if self.forge == 'gitlab' else 'comments'}"

    def say(self, user: str, words: str, number: int = 1) -> Any:
        return self.api(user, "POST", self.comments(number), body=words)

    def said(self, number: int = 1) -> str:
        return "\n".join(one["body"] for one in self.api("lead", "GET", self.comments(number)))

    def change(self, path: str, **fields: Any) -> None:
        """Of an issue or a pull request, in GitHub's words."""
        if self.forge == "gitlab":
            path = path.replace("pulls", "merge_requests")
            fields = {"state_event": "close"} if "state" in fields else {"description": fields["body"]}
        self.api("lead", "PUT" if self.forge == "gitlab" else "PATCH", path, **fields)

    def open_pull(self, head: str, base: str) -> int:
        """Gitea learns of a branch a moment after its push."""
        for _ in range(50):
            with suppress(AssertionError):
                return self.api("writer", "POST", "pulls", head=head, base=base, title="Work")["number"]
            time.sleep(0.2)
        raise TimeoutError(head)

    def open_pulls(self) -> list[int]:
        path = "merge_requests?state=opened" if self.forge == "gitlab" else "pulls?state=open"
        return [pull["number"] for pull in self.api("lead", "GET", path)]

    def position(self, *question: str) -> str | None:
        """In a fresh clone."""
        verdict = self.clone("lead").oracle("ask", "--json", "--no-queue", *(question or FONT))
        return json.loads(verdict.splitlines()[0])["position"]

    def clone(self, user: str, *flags: str) -> Project:
        path = self.lead.path.with_name(f"clone{next(NUMBERS)}")
        self.lead.run("git", "clone", "-q", *flags, self.urls[user], path)
        return Project(path, self.lead.env)

    def start(self) -> subprocess.Popen[str]:
        """In a fresh clone, as a CI job has."""
        job = self.clone("lead")
        return subprocess.Popen(
            ["git-oracle", "--json", "bridge"], cwd=job.path, env=job.env, stdout=subprocess.PIPE, text=True
        )

    def bridge(self) -> Any:
        started = self.start()
        printed, _ = started.communicate()
        assert started.returncode == 0
        return json.loads(printed)

    def ask(self, *words: str) -> None:
        self.lead.oracle("ask", *(words or FONT), "--sync")


def set_up(request: pytest.FixtureRequest, project: Project) -> Iterator[Team]:
    forge, name, users = request.param, "app", ["lead", "writer", "outsider", "robot"]
    if forge == "gitea":
        gitea: Gitea = request.getfixturevalue("gitea")
        name, tokens, handle = f"bridge{next(NUMBERS)}", gitea.tokens, forwarding(gitea.port)
        gitea.api("lead", "POST", "user/repos", name=name)
        gitea.api("lead", "PUT", f"repos/lead/{name}/collaborators/writer", permission="write")
        urls = {user: gitea.url(user, f"lead/{name}") for user in tokens}
    else:
        origin, tokens, handle = (
            project.path.with_name("forge") / "lead/app.git",
            {user: user for user in users},
            Mock(forge),
        )
        project.run("git", "init", "-q", "--bare", "-b", "main", origin)
        project.run("git", "-C", origin, "config", "receive.advertisePushOptions", "true")
        urls = {user: origin.as_uri() for user in users}
    proxy = Proxy(handle)
    project.env["GIT_ORACLE_TOKEN"] = tokens["lead"]
    project.run("git", "config", "--global", "oracle.bridge.forge", forge)
    project.run(
        "git", "config", "--global", "oracle.bridge.url", f"http://127.0.0.1:{proxy.server.server_port}/lead/{name}"
    )
    pattern = "web/.*" if forge == "gitea" else "/web/"
    (project.path / "CODEOWNERS").write_text(f"{pattern} @writer @outsider @team/web\n")
    project.run(
        "sh",
        "-c",
        f"git add . && git commit -qm Owners && git remote add origin {urls['lead']} && git push -q origin main",
    )
    project.oracle("sync")
    yield Team(project, forge, handle, proxy, name, tokens, urls)
    proxy.server.shutdown()
