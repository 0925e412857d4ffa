"""Review on a real forge."""

import base64
import json
import time

import pytest
from gitea import Gitea
from projects import Project

BRANCH = "oracle-knowledge"
FONT = ["Which font do we use?", "-o", "Inter", "-o", "Lato"]


def publish(gitea: Gitea, project: Project, name: str) -> str:
    gitea.api("lead", "POST", "user/repos", name=name)
    gitea.api("lead", "PUT", f"repos/lead/{name}/collaborators/writer", permission="write")
    project.run("git", "remote", "add", "origin", gitea.url("lead", f"lead/{name}"))
    project.run("git", "push", "-q", "origin", "main")
    project.oracle("sync")
    return f"repos/lead/{name}"


def clone(gitea: Gitea, project: Project, user: str, name: str, *flags: str) -> Project:
    path = project.path.with_name(f"{user}{len(flags)}")
    project.run("git", "clone", "-q", *flags, "-c", f"user.name={user}", gitea.url(user, f"lead/{name}"), path)
    return Project(path, project.env)


@pytest.mark.parametrize("how", ["squash", "merge"])
def test_an_answer_binds_once_its_pull_request_is_merged(gitea: Gitea, project: Project, how: str) -> None:
    project.oracle("config", "review", "true")
    repository = publish(gitea, project, how)
    gitea.api("lead", "POST", f"{repository}/branch_protections", rule_name=BRANCH, enable_push=False)
    writer = clone(gitea, project, "writer", how)
    writer.oracle("ask", *FONT, "--slug", "font")
    assert "advisory until it is merged" in writer.oracle("answer", "font", "Inter")
    proposal = json.loads(writer.oracle("--json", "sync"))["proposal"]
    project.oracle("sync")
    assert 'Proposed: "Inter"' in project.oracle("pending")
    project.oracle("verify", f"origin/{BRANCH}..origin/{proposal['branch']}")

    pull = gitea.soon("writer", "POST", f"{repository}/pulls", head=proposal["branch"], base=BRANCH, title="Font")
    gitea.soon("lead", "POST", f"{repository}/pulls/{pull['number']}/merge", Do=how)
    for one in (writer, project):
        one.oracle("sync")
        assert one.oracle("ask", "--exit-code", *FONT).startswith("ANSWER\nInter\n")
    assert "oracle-proposal" not in writer.run("git", "ls-remote", "origin")


def test_a_hedge_on_the_web_page_can_be_corrected_there(gitea: Gitea, project: Project) -> None:
    project.oracle("ask", *FONT, "--slug", "font")
    path = publish(gitea, project, "web") + "/contents/queue/font.md"
    for old, new, verdict in [("pending", "not sure", "INSUFFICIENT"), ("not sure", "2", "ANSWER\nLato")]:
        file = gitea.soon("writer", "GET", f"{path}?ref={BRANCH}")
        text = base64.b64decode(file["content"]).replace(f"Answer: {old}".encode(), f"Answer: {new}".encode())
        gitea.api("writer", "PUT", path, branch=BRANCH, sha=file["sha"], content=base64.b64encode(text).decode())
        project.oracle("sync")
        assert project.oracle("ask", *FONT).startswith(verdict)


def test_a_pull_request_gets_one_comment_that_is_kept_up_to_date(gitea: Gitea, project: Project) -> None:
    project.oracle("record", "How do we store money?", "As cents.", "--applies-to", "billing/**")
    repository = publish(gitea, project, "comment")
    project.env |= {"GIT_ORACLE_TOKEN": gitea.tokens["lead"]}
    project.run("git", "config", "--global", "oracle.bridge.forge", "gitea")
    project.run("git", "config", "--global", "oracle.bridge.url", f"http://127.0.0.1:{gitea.port}/lead/comment")
    project.run("git", "checkout", "-qb", "work")

    def comments_after(script: str) -> list[str]:
        project.run("sh", "-c", f"{script} && git add -A && git commit -qm Work && git push -q origin work")
        if not gitea.soon("lead", "GET", f"{repository}/pulls"):
            gitea.soon("lead", "POST", f"{repository}/pulls", head="work", base="main", title="Work")
        while project.run("git", "rev-parse", "HEAD").strip() not in project.run(
            "git", "ls-remote", "origin", "refs/pull/1/head"
        ):
            time.sleep(0.25)
        project.oracle("bridge", "--pull", "1")
        return [comment["body"] for comment in gitea.api("lead", "GET", f"{repository}/issues/1/comments")]

    assert comments_after("touch notes") == []
    (comment,) = comments_after("mkdir billing && touch billing/a")
    assert "As cents." in comment
    (comment,) = comments_after("rm -r billing")
    assert "As cents." not in comment

    def status() -> str:
        tip = project.run("git", "rev-parse", "HEAD").strip()
        return gitea.api("lead", "GET", f"{repository}/commits/{tip}/status")["state"]

    project.oracle("record", "Which type has a price?", "An integer.", "--forbid", "float", "--sync")
    (comment,) = comments_after("echo 'price: float' >notes")
    assert "`notes:1`" in comment and "An integer." in comment and status() == "failure"
    (comment,) = comments_after("echo 'price: int' >notes")
    assert "notes:1" not in comment and status() == "success"


def use_bridge(gitea: Gitea, project: Project, name: str) -> None:
    project.env |= {"GIT_ORACLE_TOKEN": gitea.tokens["lead"]}
    project.run("git", "config", "--global", "oracle.bridge.forge", "gitea")
    project.run("git", "config", "--global", "oracle.bridge.url", f"http://127.0.0.1:{gitea.port}/lead/{name}")


def open_pull(gitea: Gitea, project: Project, repository: str, script: str) -> None:
    project.run("git", "checkout", "-qb", "work")
    project.run("sh", "-c", f"{script} && git add -A && git commit -qm Work && git push -q origin work")
    gitea.soon("lead", "POST", f"{repository}/pulls", head="work", base="main", title="Work")


def review(gitea: Gitea, user: str, repository: str, words: str, event: str = "COMMENT") -> None:
    comments = [{"path": "db/a.sql", "new_position": 1, "body": words}]
    gitea.soon(user, "POST", f"{repository}/pulls/1/reviews", event=event, body="A look", comments=comments)


@pytest.mark.parametrize("is_reviewed", [False, True])
def test_a_review_comment_becomes_an_answer_in_another_clone(gitea: Gitea, project: Project, is_reviewed: bool) -> None:
    name, zone = f"decide{is_reviewed:d}", "Which time zone do we store?"
    project.oracle("config", "review", str(is_reviewed))
    repository = publish(gitea, project, name)
    use_bridge(gitea, project, name)
    open_pull(gitea, project, repository, "mkdir db && echo local >db/a.sql")
    review(gitea, "outsider", repository, f"/decide {zone} Local time.")
    review(gitea, "writer", repository, f"/decide {zone} UTC, always.")
    review(gitea, "lead", repository, "/decide A draft is no decision.", "PENDING")
    gitea.api("writer", "POST", f"{repository}/issues/1/comments", body="/decide Prices are integers, in cents.")
    for _ in range(2):
        project.oracle("bridge")
    replies = [one["body"] for one in gitea.api("lead", "GET", f"{repository}/issues/1/comments")][1:]
    assert len(replies) == 3 and "no write access" in replies[0] and "It applies to `db/**`" in "".join(replies)
    if is_reviewed:
        assert "takes effect once that is merged" in replies[1]
        assert "UTC" not in clone(gitea, project, "writer", name, "-q").oracle("list")
        gitea.soon("lead", "POST", f"{repository}/pulls/2/merge", Do="merge")

    other = clone(gitea, project, "writer", name)
    verdict = json.loads(other.oracle("--json", "ask", zone, "--path", "db/a.sql"))
    assert (verdict["position"], verdict["authority"]) == ("UTC, always.", "binding")
    assert verdict["decided_by"].startswith("writer") and f"/lead/{name}/pulls/1" in verdict["source"]
    listed = json.loads(other.oracle("--json", "list", "--path", "web"))
    assert [one["position"] for one in listed if one["source"]] == ["Prices are integers, in cents."]


def test_harvest_offers_what_a_writer_said_in_a_merged_pull_request(gitea: Gitea, project: Project) -> None:
    repository = publish(gitea, project, "harvest")
    use_bridge(gitea, project, "harvest")
    open_pull(gitea, project, repository, "mkdir db && echo local >db/a.sql")
    review(gitea, "outsider", repository, "we always use tabs")
    review(gitea, "writer", repository, "no, we always use UTC")
    claims = [{"message": 1, "question": "Which one?", "quote": f"we always use {one}"} for one in ["tabs", "UTC"]]
    project.run("git", "config", "oracle.reader.command", f"echo '{json.dumps({'decisions': claims})}'")
    assert "Read 0 merged pull requests" in project.oracle("harvest", "--pulls")
    gitea.soon("lead", "POST", f"{repository}/pulls/1/merge", Do="merge")
    (offer,) = json.loads(project.oracle("--json", "harvest", "--pulls").splitlines()[0])
    assert (offer["reply"], offer["said_by"], offer["applies_to"]) == ("we always use UTC", "writer", ["db/**"])
    assert "UTC" not in project.oracle("list")


def test_an_organisations_record_fails_a_members_pull_request(gitea: Gitea, project: Project) -> None:
    record = "---\nforbid: float\n---\n# Money\n\nStatus: Accepted\n\n## Decision\n\nA price is an integer.\n"
    gitea.api("lead", "POST", "user/repos", name="handbook", auto_init=True)
    content = base64.b64encode(record.encode()).decode()
    gitea.soon("lead", "POST", "repos/lead/handbook/contents/adr/0001-money.md", content=content)
    handbook = f"http://127.0.0.1:{gitea.port}/lead/handbook.git"
    project.oracle("config", "bases", "--add", handbook)
    repository = publish(gitea, project, "member")
    use_bridge(gitea, project, "member")
    open_pull(gitea, project, repository, "echo 'price: float' >notes")
    assert "No findings" in project.oracle("check", "origin/main..HEAD")

    project.run("git", "config", "--global", "--add", "oracle.acceptedBase", handbook)
    project.oracle("bridge", "--pull", "1")
    (comment,) = [one["body"] for one in gitea.api("lead", "GET", f"{repository}/issues/1/comments")]
    assert "`notes:1`" in comment and "adr/0001-money (base)" in comment and "is an integer" not in comment
    assert gitea.api("lead", "GET", f"{repository}/commits/work/status")["state"] == "failure"
