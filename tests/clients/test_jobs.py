"""Each job that `init --ci` writes, as it is written, for each event that starts it."""

from typing import Any

import pytest
from runners import Runner, publish_source
from teams import BRANCH, Team

actions = pytest.mark.parametrize("team", ["gitea", "github"], indirect=True)
BOT = {"committer": {"email": "git-oracle@noreply.invalid"}}
PUSH = {"before": "0" * 40, "head_commit": {"committer": {"email": "tester@example.invalid"}}}


def set_up(team: Team, *flags: str, has_release: bool = True) -> Runner:
    team.lead.oracle("init", "--ci", team.forge, "--source", publish_source(team.lead, has_release), *flags)
    team.lead.run("sh", "-c", "git add . && git commit -q --allow-empty -m Jobs && git push -q origin main")
    team.ask()
    if team.forge != "gitlab":
        team.lead.run("actionlint", *team.clone("lead", "-b", BRANCH).path.glob(".git?*/workflows/*"))
    return Runner(team, compiles=not has_release)


def commented(team: Team, body: str) -> dict[str, Any]:
    return {"action": "created", "issue": team.issues()[0], "comment": {"body": body}}


def pull_event(team: Team, action: str, number: int, base: str, **more: str) -> dict[str, Any]:
    head = {"repo": {"full_name": f"lead/{team.name}"}}
    return {"action": action, "pull_request": {"number": number, "head": head, "base": {"ref": base, **more}}}


@actions
def test_a_push_opens_an_issue_and_a_reply_becomes_a_commit_with_no_compiler(team: Team) -> None:
    runner = set_up(team)
    assert "Verified" in runner.act("push", BRANCH, PUSH)
    team.say("writer", "/answer 2")
    runner.act("issue_comment", "main", commented(team, "/answer 2"))
    assert team.position() == "Lato"
    assert team.clone("lead").run("git", "log", "-1", "--format=%ce", f"origin/{BRANCH}").strip() in str(BOT)

    own = team.api("lead", "GET", team.comments(1))[-1]["body"]
    for event, branch, payload in [
        ("issue_comment", "main", commented(team, own)),
        ("issue_comment", "main", commented(team, "Thanks!")),
        ("push", BRANCH, PUSH | {"head_commit": BOT}),
    ]:
        assert "Install git-oracle" not in runner.act(event, branch, payload)
    for event in ["schedule", "workflow_dispatch"]:
        assert "Nothing new" in runner.act(event, "main", {})


@actions
def test_pull_requests_are_verified_commented_on_and_followed(team: Team) -> None:
    runner = set_up(team)
    team.lead.oracle("record", "Which colour do links have?", "Blue", "--applies-to", "web/**")
    team.lead.oracle("config", "review", "true", "--sync")
    team.bridge()
    team.say("writer", "/answer 2")
    runner.act("issue_comment", "main", commented(team, "/answer 2"))
    [pull] = team.open_pulls()
    proposal = team.lead.run("git", "ls-remote", "origin", "*/oracle-proposal/git-oracle-*").split()[1]
    base = team.lead.run("git", "ls-remote", "origin", BRANCH).split()[0]
    opened = pull_event(team, "opened", pull, BRANCH, sha=base) | {"merge_ref": proposal}
    printed = runner.act("pull_request", BRANCH, opened)
    assert "Verified" in printed and "Bridge questions/" not in printed
    team.change(f"pulls/{pull}", state="closed")
    runner.act("pull_request", BRANCH, pull_event(team, "closed", pull, BRANCH, sha=base))
    assert "is not recorded" in team.said()

    team.lead.run("sh", "-c", "git switch -qc web && mkdir web && touch web/a && git add . && git commit -qm Web")
    team.lead.run("git", "push", "-q", "origin", "web")
    number = team.open_pull("web", "main")
    if team.forge == "github":
        team.lead.run("git", "push", "-q", "origin", f"web:refs/pull/{number}/head")
    assert "Commented on" in runner.act("pull_request", "web", pull_event(team, "opened", number, "main"))


@pytest.mark.parametrize("team", ["github"], indirect=True)
def test_a_source_with_no_release_is_built_once_and_the_site_follows_the_bridge(team: Team) -> None:
    runner = set_up(team, "--pages", has_release=False)
    assert "Opened https://" in runner.act("schedule", "main", {})
    runner.compiles = False
    runner.act("workflow_run", "main", {"workflow_run": {"conclusion": "success", "event": "schedule"}})
    assert "Storage" in (runner.kept / "deployed/index.html").read_text()


@pytest.mark.parametrize("team", ["gitea"], indirect=True)
def test_a_missing_token_and_a_changed_archive_fail_aloud_and_the_check_names_what_is_missing(team: Team) -> None:
    assert team.lead.oracle("bridge", "--check", code=1).count("MISSING") == 3
    runner = set_up(team)
    assert "this job has no token" in runner.act("schedule", "main", {}, code=1, token="")
    team.api("lead", "PUT", "actions/secrets/GIT_ORACLE_TOKEN", data=team.tokens["lead"])
    assert all(line.startswith("ok") for line in team.lead.oracle("bridge", "--check").splitlines())
    next(team.lead.path.with_name("source").glob("*.tar.gz")).write_bytes(b"other")
    assert "did NOT match" in runner.act("schedule", "main", {}, code=1)


@pytest.mark.parametrize("team", ["gitlab"], indirect=True)
def test_gitlabs_pipeline_runs_on_a_push_a_schedule_and_a_merge_request(team: Team) -> None:
    runner = set_up(team, "--pages")
    assert "Verified" in runner.gitlab(BRANCH, "push")
    team.say("writer", "/answer 2")
    assert "this job has no token" in runner.gitlab(BRANCH, "schedule", code=1, GIT_ORACLE_TOKEN="")
    runner.gitlab(BRANCH, "schedule")
    assert team.position() == "Lato" and "Lato" in (runner.kept / "deployed/index.html").read_text()
    printed = runner.gitlab(BRANCH, "merge_request_event", CI_COMMIT_BRANCH="")
    assert "Verified" in printed and "bridge" not in printed

    team.handle.settings |= {"variables/GIT_ORACLE_TOKEN": {"protected": True}, "pipeline_schedules": []}
    assert team.lead.oracle("bridge", "--check", code=1).count("MISSING") == 2
    team.handle.settings[f"repository/branches/{BRANCH}"] = {"protected": True, "can_push": True}
    team.handle.settings["pipeline_schedules"] = [{"ref": f"refs/heads/{BRANCH}", "active": True}]
    team.lead.oracle("bridge", "--check")
