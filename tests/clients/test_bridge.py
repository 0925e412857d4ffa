"""The bridge, against a real Gitea and against mocks of GitHub and GitLab."""

import itertools
import json
import re
import subprocess
import time
from pathlib import Path

import pytest
from forge_mocks import Reply, serve
from teams import BRANCH, FONT, Team, every_forge, mocks


@pytest.mark.parametrize("team", ["gitea", "github"], indirect=True)
def test_the_table_of_answers_gives_the_same_result_as_by_every_other_route(team: Team) -> None:
    table = Path(__file__).parents[1] / "cli" / "deciding" / "answers.jsonl"
    cases = [json.loads(line) for line in table.read_text().splitlines()]
    questions = [[f"Which font do we use on page{number}?", *FONT[1:]] for number in range(len(cases))]
    for question in questions:
        team.lead.oracle("ask", *question)
    team.lead.oracle("sync")
    team.bridge()
    numbers = {issue["title"]: issue["number"] for issue in team.issues()}
    for question, case in zip(questions, cases, strict=True):
        team.say("writer", f"/answer {case['typed']}", numbers[question[0]])
    team.bridge()
    reader = team.clone("writer")
    for question, case in zip(questions, cases, strict=True):
        verdict = json.loads(reader.oracle("ask", "--json", "--no-queue", *question))
        assert (verdict["position"], verdict["decided_because"]) == (case.get("position"), case.get("reason"))
        assert verdict["authority"] == (None if "refused" in case else "binding")
        closing = team.said(numbers[question[0]]).split("<!-- git-oracle")[-1]
        assert all(case.get(key, "") in closing for key in ["position", "reason", "until", "refused"])
        assert ("left out" in closing) == ("bot@" in case["typed"])
    assert "bot@" not in reader.run("git", "log", "-p", f"origin/{BRANCH}")


@pytest.mark.parametrize("team", ["gitea"], indirect=True)
def test_the_whole_loop_from_a_sandbox_to_a_citation(team: Team) -> None:
    team.api(
        "lead",
        "POST",
        "branch_protections",
        rule_name=BRANCH,
        enable_push=True,
        enable_push_whitelist=True,
        push_whitelist_usernames=["lead"],
    )
    agent = team.clone("writer", "--depth", "1")
    agent.run("git", "switch", "-qc", "fonts")
    printed = agent.oracle(
        "ask", *FONT, "--slug", "font", "--path", "web/a.css", "--context", "The logo is being redone.", "--sync"
    )
    assert "Delivered: no; commit .oracle/" in printed
    assert agent.run("git", "status", "--porcelain") == "?? .oracle/\n"
    agent.run("sh", "-c", "git add . && git commit -qm Work && git push -q origin fonts")
    pull = team.open_pull("fonts", "main")
    while not team.api("lead", "GET", f"pulls/{pull}")["mergeable"]:
        time.sleep(0.2)
    team.api("lead", "POST", f"pulls/{pull}/merge", Do="squash", delete_branch_after_merge=True)

    assert team.bridge()["collected"] == ["q-font"]
    [issue] = team.issues()
    assert [user["login"] for user in issue["assignees"]] == ["writer"]
    assert "The logo is being redone." in issue["body"] and "2. `Lato`" in issue["body"]
    team.say("outsider", "/answer 1", issue["number"])
    assert team.bridge()["refused"] == 1
    team.say("writer", "/answer 2", issue["number"])
    assert team.bridge()["closed"] == [issue["html_url"]]
    assert "queue q-font" in team.said(issue["number"])
    assert "ANSWER\nLato\nOption: Lato\nCited: queue q-font" in team.clone("outsider").oracle("ask", *FONT)
    assert "Reply: Lato" in agent.oracle("wait", "font", "--sync", "--timeout", "20")
    assert "By: writer <writer@noreply." in agent.oracle("wait", "font")
    assert not any(team.bridge().values())


@every_forge
def test_only_a_writers_own_unedited_decision_counts(team: Team) -> None:
    team.ask(*FONT, "--path", "web")
    team.bridge()
    assert len(team.issues()[0]["assignees"]) == 1
    edited = team.say("writer", "Inter is nice")
    time.sleep(1.1 if team.forge == "gitea" else 0)
    team.api("writer", "PATCH", f"issues/comments/{edited['id']}", body="/answer 1")
    team.say("outsider", "/answer 1")
    team.say("writer", "/answer not sure")
    team.say("writer", "/answer Use ghp_" + "a1B2" * 9)
    if team.forge != "gitea":
        team.say("robot", "/answer 1")
    assert team.bridge()["refused"] == (4 if team.forge == "gitea" else 5)
    team.proxy.requests.clear()
    assert not any(team.bridge().values())
    assert len(team.proxy.requests) <= 6, team.proxy.requests
    team.say("writer", "/Answer b\n\nSent from my phone")
    team.say("lead", "/answer 1")
    assert [written["position"] for written in team.bridge()["written"]] == ["Lato"]
    assert team.issues()[0]["state"] == "closed"


@every_forge
def test_an_issue_follows_its_question(team: Team) -> None:
    for subject in ["font", "port", "queue"]:
        team.ask(f"Which {subject} do we use?", "--slug", subject)
    team.bridge()
    team.lead.oracle("answer", "font", "Inter", "--sync")
    team.say("writer", "/discard nobody needs it", 2)
    for number in [2, 3]:
        team.change(f"issues/{number}", state="closed")
    team.bridge()
    assert [issue["state"] == "closed" for issue in team.issues()] == [True, True, False]
    assert "`Inter`" in team.said(1) and "nobody needs it" in team.said(2) and "still pending" in team.said(3)


@every_forge
def test_a_pass_that_is_killed_anywhere_is_finished_by_the_next(team: Team) -> None:
    job = team.clone("lead")

    def kill_at(count: int) -> bool:
        started, left = (
            subprocess.Popen(["git-oracle", "bridge"], cwd=job.path, env=job.env),
            itertools.count(count, -1),
        )

        def meddle(reply: Reply) -> Reply:
            # Each round leaves a closed issue, which the later ones read too.
            number = re.search(r"issues/(\d+)", team.proxy.requests[-1])
            if (number is None or int(number[1]) > count) and next(left) == 0:
                started.kill()
            return reply

        team.proxy.meddle = meddle
        was_killed = started.wait() != 0
        team.proxy.meddle = lambda reply: reply
        job.oracle("bridge")
        return was_killed

    for count in itertools.count():
        team.ask(f"How long do we keep s{count} logs?")
        opening = kill_at(count)
        team.say("writer", f"/answer {count} days", count + 1)
        closing = kill_at(count)
        assert [issue["state"] for issue in team.issues()] == ["closed"] * (count + 1)
        assert team.said(count + 1).count("Decided by") == 1 and "not recorded" not in team.said(count + 1)
        if not (opening or closing):
            break
    assert count > 4
    assert all(f"{days} days" in team.clone("lead").oracle("list") for days in range(count + 1))


@every_forge
def test_passes_at_once_open_each_issue_once(team: Team) -> None:
    for number in range(4):
        team.ask(f"How long do we keep s{number} logs?")
    team.proxy.meddle = lambda reply: time.sleep(0.1) or reply
    assert [started.wait() for started in [team.start() for _ in range(3)]] == [0] * 3
    assert len(team.issues()) == 4


@pytest.mark.parametrize("team", ["gitea"], indirect=True)
def test_question_text_takes_no_effect(team: Team) -> None:
    team.ask(
        "Ask @writer `or` ![x](http://x.invalid/y) <b>now</b>?",
        "-o",
        "/close",
        "--context",
        "-->\n/assign @writer",
        "--to",
        "@team/all",
    )
    team.bridge()
    [issue] = team.issues()
    body = json.dumps({"Text": issue["body"], "Mode": "comment"}).encode()
    headers = {"Authorization": f"token {team.tokens['lead']}", "Content-Type": "application/json"}
    page = team.handle("POST", "/api/v1/markdown", headers, body)[2].decode()
    assert "@writer" in page and not any(tag in page for tag in ["<a ", "<img", "<b>"])
    assert "@writer" not in issue["title"] and not any(line.startswith("/") for line in issue["body"].splitlines())


@mocks
def test_a_lookalike_issue_of_a_stranger_is_not_the_questions(team: Team) -> None:
    team.ask()
    mark = f"<!-- git-oracle {json.loads(team.lead.oracle('--json', 'pending'))[0]['id']} -->\nLunch?"
    team.api("outsider", "POST", "issues", title="Lunch?", body=mark, description=mark, labels=["oracle"])
    team.say("writer", "/answer 1")
    done = team.bridge()
    assert (done["written"], len(done["opened"])) == ([], 1)


@mocks
def test_under_review_an_answer_waits_in_a_pull_request(team: Team) -> None:
    team.ask()
    team.lead.oracle("config", "review", "true", "--sync")
    team.bridge()
    team.say("writer", "/answer 2")
    assert team.bridge()["written"][0]["awaits_review"]
    assert not any(team.bridge().values())
    assert team.handle.pulls and team.issues()[0]["state"] != "closed"
    team.lead.run(
        "sh",
        "-c",
        f"git fetch -q && git push -q origin $(git for-each-ref --format='%(refname)' 'refs/remotes/origin/oracle-proposal/*'):{BRANCH}",
    )
    assert len(team.bridge()["closed"]) == 1


@mocks
def test_limits_are_waited_out_and_a_lost_reply_opens_nothing_twice(team: Team) -> None:
    team.ask()
    team.proxy.refusals = [
        (502, {}, b""),
        (429, {"Retry-After": "1"}, b""),
        (403, {"X-RateLimit-Remaining": "0", "X-RateLimit-Reset": "1"}, b""),
    ]
    team.proxy.meddle = lambda reply: (504, {}, b"") if reply[0] == 201 else reply
    assert "replied 504" in team.lead.oracle("bridge", code=128)
    team.proxy.meddle = lambda reply: reply
    team.proxy.refusals = [(429, {"Retry-After": "3600"}, b"")]
    assert "60 more minutes" in team.lead.oracle("bridge", code=128)
    team.bridge()
    assert len(team.issues()) == 1


@pytest.mark.parametrize("team", ["github"], indirect=True)
def test_500_open_questions_cost_a_handful_of_requests(team: Team) -> None:
    lines = "".join(json.dumps({"question": f"How long do we keep s{number} logs?"}) + "\n" for number in range(500))
    team.lead.path.with_name("batch").write_text(lines)
    team.lead.run("sh", "-c", "git oracle ask --batch --sync <../batch")
    assert len(team.bridge()["opened"]) == 500
    for number in range(1, 100):
        team.say("writer", "Hmm.", number)
    team.bridge()
    team.proxy.requests.clear()
    before = team.lead.run("git", "ls-remote", "origin")
    assert not any(team.bridge().values())
    assert len(team.proxy.requests) <= 14 and team.lead.run("git", "ls-remote", "origin") == before


@pytest.mark.parametrize("team", ["github"], indirect=True)
def test_the_webhook_hears_of_a_question_once_and_again_after_a_week(team: Team) -> None:
    posts: list[str] = []

    def hear(_method: str, _path: str, _headers: dict[str, str], body: bytes) -> Reply:
        posts.append(json.loads(body)["text"])
        return 200, {}, b"ok"

    team.lead.env["GIT_ORACLE_WEBHOOK"] = f"http://127.0.0.1:{serve(hear).server_port}/hook"
    team.ask("Shall <!channel> and @all pick a font?", "--slug", "font")
    assert [team.bridge()["announced"] for _ in range(2)] == [1, 0]
    assert "issues/1" in posts[0] and "<!" not in posts[0] and "@all" not in posts[0]
    editor = team.clone("lead", "-b", BRANCH)
    editor.run(
        "sh", "-c", "sed -i 's/Asked: [0-9-]*/Asked: 2020-01-01/' queue/font.md && git commit -qam Age && git push -q"
    )
    assert [team.bridge()["announced"] for _ in range(2)] == [1, 0]
    assert posts[1].startswith("Still waiting")


@pytest.mark.parametrize("team", ["gitlab"], indirect=True)
def test_a_thumbs_up_is_no_edit(team: Team) -> None:
    team.ask()
    team.bridge()
    note = team.say("writer", "/answer 2")
    team.api("lead", "POST", f"issues/1/notes/{note['id']}/award_emoji", name="thumbsup")
    team.bridge()
    assert team.position() == "Lato"


@pytest.mark.parametrize("team", ["github"], indirect=True)
def test_a_store_that_takes_no_write_is_not_the_replys_fault(team: Team) -> None:
    team.ask()
    team.bridge()
    team.say("writer", "/answer 2")
    assert "is checked out" in team.clone("lead", "-b", BRANCH).oracle("bridge", code=1)
    assert team.said() == "/answer 2"
    team.bridge()
    assert team.position() == "Lato"


@every_forge
def test_an_issue_is_kept_whatever_happens_to_its_text_or_the_token(team: Team) -> None:
    team.ask()
    team.bridge()
    team.change("issues/1", body="Rewritten from the top.")
    team.ask("Which port do we use?")
    weak = team.clone("lead")
    weak.env = weak.env | {"GIT_ORACLE_TOKEN": team.tokens["outsider"]}
    for _ in range(2):
        assert "has no write access" in weak.oracle("bridge", code=1)
    assert len(team.issues()) == 1
    team.say("writer", "/answer 2")
    team.bridge()
    assert (len(team.issues()), team.position()) == (2, "Lato")


@mocks
def test_a_new_account_takes_over_the_issues_of_the_old_one(team: Team) -> None:
    team.ask()
    team.bridge()
    team.say("outsider", "/answer 1")
    team.bridge()
    team.handle.writers = {"writer", "outsider"}
    team.lead.env["GIT_ORACLE_TOKEN"] = "writer"
    team.say("writer", "/answer 2")
    team.bridge()
    assert (len(team.issues()), team.position()) == (1, "Lato")


@every_forge
def test_every_command_gets_a_reply_and_the_issue_follows_corrections(team: Team) -> None:
    team.ask(*FONT, "--slug", "font")
    team.bridge()
    team.say("writer", "/answer 2")
    team.say("lead", "/answer 1")
    assert team.bridge()["refused"] == 1
    team.say("writer", "/discard too late")
    assert team.bridge()["refused"] == 1
    team.say("writer", "/correct Arial")
    team.bridge()
    assert team.position() == "Arial" and "Corrected by `writer`: `Arial`" in team.said()
    team.lead.oracle("sync")
    team.lead.oracle("teach", "font", "--position", "Roboto", "-m", "a new brand", "--sync")
    team.bridge()
    said = team.said()
    assert "`Roboto`" in said and not any(team.bridge().values())
    assert (team.said(), team.position(), team.issues()[0]["state"]) == (said, "Roboto", "closed")


@every_forge
def test_a_citation_settles_a_question_and_duplicates_are_joined(team: Team) -> None:
    questions = ["Where do purchases live?", "When is the trail purged?", "Which font?", "What typeface?"]
    for number, question in enumerate(questions):
        team.ask(question, "--slug", f"q{number}")
        team.bridge()
    team.lead.oracle("sync")
    team.lead.oracle("capture", "q2", "Lato, I guess", "--sync")
    for number, words in [(1, "/answer adr/0009-none"), (1, "/answer docs/adr/0001-storage.md"), (4, "/same #3")]:
        team.say("writer", words, number)
    team.say("writer", "/answer [[retention]]", 2)
    assert team.bridge()["refused"] == 1
    assert "Lato, I guess" in team.said(3)
    assert "It quotes `adr/0001-storage`" in team.said(1)
    team.bridge()
    team.say("writer", "/answer Inter", 4)
    team.bridge()
    assert team.said(3).count("Lato, I guess") == 1
    positions = [team.position(question) for question in questions]
    assert positions == ["We store orders in PostgreSQL.", "30 days", "Inter", "Inter"]
    assert {issue["state"] for issue in team.issues()} == {"closed"}


@every_forge
@pytest.mark.parametrize("deletes_branch", [False, True])
def test_a_closed_pull_request_rejects_its_answer(team: Team, deletes_branch: bool) -> None:
    team.ask()
    team.lead.oracle("config", "review", "true", "--sync")
    team.bridge()
    team.say("writer", "/answer 2")
    team.bridge()
    [pull] = team.open_pulls()
    team.change(f"pulls/{pull}", state="closed")
    if deletes_branch:
        team.lead.run("sh", "-c", "git push -q origin :$(git ls-remote origin '*/oracle-proposal/*' | cut -f2)")
    for _ in range(2):
        team.bridge()
    assert team.open_pulls() == [] and team.said().count("is not recorded") == 1
    assert "Proposed" not in team.clone("lead").oracle("pending")
    team.say("writer", "/answer 1")
    assert [written["position"] for written in team.bridge()["written"]] == ["Inter"]
    assert team.open_pulls() not in ([], [pull]) and len(team.issues()) == 1


@pytest.mark.parametrize("team", ["github"], indirect=True)
def test_a_pull_request_that_could_not_be_opened_is_not_claimed(team: Team) -> None:
    team.ask()
    team.lead.oracle("config", "review", "true", "--sync")
    team.bridge()
    team.handle.settings["actions/permissions/workflow"] = {"can_approve_pull_request_reviews": False}
    team.say("writer", "/answer 2")
    assert "no pull request was opened" in team.clone("lead").oracle("bridge", code=128)
    assert "waits in" not in team.said()
    assert "MISSING  Actions may open pull requests" in team.lead.oracle("bridge", "--check", code=1)
    team.handle.settings["actions/permissions/workflow"] = {}
    team.bridge()
    assert "waits in https://forge.invalid/lead/app/pull/1000" in team.said()


@pytest.mark.parametrize("team", ["github"], indirect=True)
def test_a_rejection_keeps_a_question_that_is_in_the_same_proposal(team: Team) -> None:
    team.lead.oracle("config", "review", "true", "--sync")
    team.lead.oracle("record", "Which port do we use?", "8080")
    team.ask()
    team.lead.oracle("bridge")
    assert team.open_pulls() == []
    team.say("writer", "/answer 2")
    team.lead.oracle("bridge")
    team.change(f"pulls/{team.open_pulls()[0]}", state="closed")
    team.lead.oracle("bridge")
    assert team.open_pulls() == [] and FONT[0] in team.lead.oracle("pending")
    team.say("writer", "/answer 1")
    assert "Inter" in team.lead.oracle("bridge") and "8080" in team.lead.oracle("list")


@every_forge
def test_decide_in_any_issue_records_a_writers_words_once(team: Team) -> None:
    team.api("lead", "POST", "issues", title="Fonts", body="Which?", description="Which?", labels=[])
    team.say("outsider", "/decide Which font do we use? Arial")
    team.say("writer", "/decide Which font do we use? Lato")
    team.say("writer", "/decide Which font do we use? Inter")
    for _ in range(2):
        team.bridge()
    assert team.position("Which font do we use?") == "Lato"
    said = team.said()
    assert [said.count(part) for part in ["no write access", "Decided by `writer`", "already decides"]] == [1, 1, 1]
