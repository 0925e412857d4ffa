#!/usr/bin/env python3
"""Stand in for Claude Code, so that any agent can do the coding tasks with the oracle's hooks.

`prepare` makes one folder for each task. In such a folder, the agent runs `./client start`, then
`./client read <file>`, `./client wrote <file>` and `./client stop <message>`. Each runs the hooks that
`setup claude` registered, and prints what Claude Code would add to the context.
"""

import argparse
import json
import os
import re
import shutil
import subprocess
import sys
from pathlib import Path
from typing import Any

Json = dict[str, Any]


def lines_of(path: Path) -> list[Json]:
    return [json.loads(line) for line in path.read_text().splitlines()]


def environment(folder: Path) -> dict[str, str]:
    path = f"{folder / 'bin'}{os.pathsep}{os.environ['PATH']}"
    return {**os.environ, "PATH": path, "HOME": str(folder), "HF_HUB_OFFLINE": "1"}


def prepare(cases: Path, clone: Path, out: Path, binary: Path | None, has_filler: bool) -> None:
    base = out / f"base-{cases.name}"
    (base / "bin").mkdir(parents=True)
    shutil.copytree(clone, base / "repo", symlinks=True)

    def git(*arguments: str) -> None:
        command = ["git", "-C", str(base / "repo"), *arguments]
        subprocess.run(command, env=environment(base), check=True, stdout=subprocess.DEVNULL)

    git("remote", "remove", "origin")
    git("config", "gc.auto", "0")  # It would move objects while they are copied.
    git("config", "--global", "user.name", "Tester")
    git("config", "--global", "user.email", "tester@example.invalid")
    if binary:
        (base / "bin/git-oracle").symlink_to(binary.resolve())
        git("oracle", "init")
        usage = subprocess.run([binary, "record", "-h"], capture_output=True, text=True, check=True)
        decisions = lines_of(cases / "decisions.jsonl")
        decisions += lines_of(cases / "filler.jsonl") if has_filler else []
        for one in sorted(decisions, key=lambda one: str(one["slug"])):
            flags = [f"--applies-to={glob}" for glob in one["applies_to"]]
            flags += [f"--topic={one['topic']}"] if one["topic"] and "--topic" in usage.stdout else []
            try:
                git("oracle", "record", "--slug", one["slug"], *flags, "--", one["question"], one["answer"])
            except subprocess.CalledProcessError:
                print(f"not recorded: {one['slug']}")
        git("oracle", "setup", "claude")
        git("add", "-A")
        git("commit", "-qm", "Set up git oracle")
    for task in lines_of(cases / "tasks.jsonl"):
        folder = out / task["id"]
        shutil.copytree(base, folder, symlinks=True)
        shutil.copy(__file__, folder / "client")
        (folder / "prompt.txt").write_text(task["prompt"])
    shutil.rmtree(base)


def fire(folder: Path, event: str, subject: str, **fields: object) -> None:
    """Runs each hook of `event` whose matcher takes `subject`, and notes how much it added."""
    repo, added = folder / "repo", ""
    settings = repo / ".claude/settings.json"
    groups = json.loads(settings.read_text())["hooks"].get(event, []) if settings.exists() else []
    payload = json.dumps({"hook_event_name": event, "session_id": "task", "cwd": str(repo), **fields})
    for group in groups:
        if group.get("matcher", "*") == "*" or re.fullmatch(group["matcher"], subject):
            for hook in group["hooks"]:
                env = {**environment(folder), "CLAUDE_PROJECT_DIR": str(repo)}
                run = subprocess.run(
                    hook["command"],
                    shell=True,
                    cwd=repo,
                    env=env,
                    input=payload.encode(),
                    capture_output=True,
                    check=False,
                )
                reply = json.loads(run.stdout or "{}")
                added += reply.get("hookSpecificOutput", {}).get("additionalContext", "")
                added += reply.get("reason", "")
    with (folder / "added.jsonl").open("a") as log:
        print(json.dumps({"event": event, "subject": subject, "bytes": len(added.encode())}), file=log)
    if added:
        print(f"<hook>\n{added}\n</hook>")


def act(folder: Path, action: str, argument: str) -> None:
    repo = folder / "repo"
    if action == "start":
        for skill in repo.glob(".claude/skills/*/SKILL.md"):
            print(f"Skill, to read if you need it: {skill}\n{skill.read_text().splitlines()[2]}")
        fire(folder, "SessionStart", "startup", source="startup")
        prompt = (folder / "prompt.txt").read_text()
        print(f"<user>\n{prompt}\n</user>")
        fire(folder, "UserPromptSubmit", "", prompt=prompt)
    elif action == "stop":
        fire(folder, "Stop", "", last_assistant_message=argument, stop_hook_active=False)
    elif action == "read":
        print((repo / argument).read_text())
        fire(folder, "PostToolUse", "Read", tool_name="Read", tool_input={"file_path": str(repo / argument)})
    else:
        diff = subprocess.run(
            ["git", "diff", "-U0", "--", argument], cwd=repo, capture_output=True, text=True, check=True
        )
        added = "\n".join(re.findall(r"^\+(?!\+\+)(.*)", diff.stdout, re.MULTILINE))
        edit = {"file_path": str(repo / argument), "new_string": added or (repo / argument).read_text()}
        fire(folder, "PostToolUse", "Edit", tool_name="Edit", tool_input=edit)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    actions = parser.add_subparsers(dest="action", required=True)
    preparing = actions.add_parser("prepare")
    for name in ("cases", "clone", "out"):
        preparing.add_argument(name, type=Path)
    preparing.add_argument("--bin", type=Path, help="leave it out for no oracle")
    preparing.add_argument("--filler", action="store_true", help="500 decisions, and not 30")
    actions.add_parser("start").set_defaults(argument="")
    for name in ("read", "wrote", "stop"):
        actions.add_parser(name).add_argument("argument")
    args = parser.parse_args()
    if args.action == "prepare":
        prepare(args.cases, args.clone, args.out, args.bin, args.filler)
    else:
        act(Path(sys.argv[0]).resolve().parent, args.action, args.argument)


if __name__ == "__main__":
    main()
