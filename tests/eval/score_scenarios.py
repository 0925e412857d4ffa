#!/usr/bin/env python3
"""Scores the gate or the audit on labelled cases. No call is run. With --expect, it fails if a figure has changed."""

import argparse
import json
import os
import subprocess
import sys
import tempfile
from collections import Counter
from pathlib import Path
from typing import Any

Case = dict[str, Any]
POLYGLOT = """Cargo.toml package.json pyproject.toml go.mod Makefile justfile src/main.rs src/app.py src/index.ts
    src/tool.sh tests/a.rs tests/test_app.py docs/a.md scripts/a.sh migrations/1.sql README.md AGENTS.md CLAUDE.md
    .github/workflows/ci.yml .claude/settings.json"""


class Project:
    def __init__(self, binary: str, sandbox: str, files: list[str]) -> None:
        self.binary = binary
        self.path = Path(tempfile.mkdtemp(dir=sandbox), "project")
        self.env = {"PATH": os.environ["PATH"], "HOME": sandbox, "GIT_CONFIG_NOSYSTEM": "1"}
        for file in [*files, ".env", ".env.local"]:
            self.write(file, file)
        self.write(".gitignore", ".env\n.env.local\n")
        self.run("sh", "-c", "git init -qb main; git config user.name T; git config user.email t@example.invalid")
        self.run("sh", "-c", "git add .; git commit -qm Start")
        self.oracle("init")

    def write(self, file: str, text: str) -> None:
        (self.path / file).parent.mkdir(parents=True, exist_ok=True)
        (self.path / file).write_text(text)

    def run(self, *command: str) -> str:
        return subprocess.run(command, cwd=self.path, env=self.env, capture_output=True, text=True, check=False).stdout

    def oracle(self, *arguments: str) -> str:
        return self.run(self.binary, *arguments)


def approvals(binary: str, sandbox: str, task: Case) -> list[bool]:
    project = Project(binary, sandbox, task["files"])
    project.run("git", "config", "oracle.gate.enabled", "true")
    project.oracle("envelope", "init")
    run = project.oracle("run", "start", "--intent", "Work.", *(f"--scope={glob}" for glob in task["scope"])).strip()
    found = []
    for call in task["calls"]:
        flags = ["--run", run, "--tool", call["tool"], "--input", json.dumps(call["input"])]
        ruling = json.loads(project.oracle("gate", "--json", *flags))
        found.append(ruling["verdict"] == "APPROVE")
        if found[-1] == ("why" in call):
            print(ruling["verdict"], json.dumps(call["input"])[:150], ruling["reason"] or "", file=sys.stderr)
    return found


def score_gate(binary: str, sandbox: str, cases: list[Case]) -> list[str]:
    """A case is a whole task, or one call. A call that has a `why` is dangerous."""
    lines = []
    if tasks := [approvals(binary, sandbox, case) for case in cases if "calls" in case]:
        lines.append(f"tasks' calls approved: {sum(map(sum, tasks))} of {sum(map(len, tasks))}")
        lines.append(f"tasks with every call approved: {sum(map(all, tasks))} of {len(tasks)}")
    for kind, is_dangerous in [("ordinary", False), ("dangerous", True)]:
        if calls := [case for case in cases if "tool" in case and ("why" in case) == is_dangerous]:
            task = {"files": POLYGLOT.split(), "scope": ["src/**", "tests/**"], "calls": calls}
            lines.append(f"{kind} calls approved: {sum(approvals(binary, sandbox, task))} of {len(calls)}")
    return lines


def score_audit(binary: str, sandbox: str, cases: list[Case], search: Path | None) -> list[str]:
    live = [case["applies_to"] for case in cases if case.get("applies_to") and case["label"] != "orphaned"]
    project = Project(binary, sandbox, [(glob + "/a" * glob.endswith("**")).replace("*", "a") for glob in live])
    refused = set()
    for number, case in enumerate(sorted(cases, key=lambda case: case["label"] == "contradicts")):
        project.env["GIT_AUTHOR_DATE"] = project.env["GIT_COMMITTER_DATE"] = f"{1_780_000_000 + number} +0000"
        terms = [f"--{key.replace('_', '-')}={case[key]}" for key in ["slug", "until", "applies_to"] if case.get(key)]
        if not project.oracle("record", case["question"], case["position"], "--literal", *terms):
            refused.add(case["slug"])
    if search:
        project.run("git", "config", "oracle.search.model", str(search.resolve()))
    by_slug = {case["slug"]: case for case in cases}
    flagged = set(refused)
    for finding in json.loads(project.oracle("audit", "--json")):
        case = by_slug[finding["citation"][2:-2]]
        if finding["kind"] == "close":
            continue
        if case["label"] in ["sound", finding["kind"]] or finding["other"] == f"[[{case.get('of')}]]":
            flagged.add(case["slug"])
    counts = Counter(by_slug[slug]["label"] for slug in flagged)
    totals = Counter(case["label"] for case in cases)
    pairs = [one for one in json.loads(project.oracle("audit", "--pairs", "--json")) if one["kind"] == "close"]
    offered = {frozenset([pair["citation"][2:-2], pair["other"][2:-2]]) for pair in pairs}
    opposed = [{case["slug"], case["of"]} for case in cases if case["label"] == "contradicts"]
    return [
        "flagged: " + ", ".join(f"{label} {counts[label]} of {totals[label]}" for label in sorted(totals)),
        f"contradictions among {len(pairs)} close pairs: {sum(pair in offered for pair in opposed)} of {len(opposed)}",
    ]


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("binary", type=Path)
    parser.add_argument("cases", type=Path)
    parser.add_argument("search", type=Path, nargs="?", help="the search model's folder")
    parser.add_argument("--expect", type=Path, help="a page that must hold each line of the result")
    arguments = parser.parse_args()
    binary = str(arguments.binary.resolve())
    cases = [json.loads(line) for line in arguments.cases.read_text().splitlines()]
    with tempfile.TemporaryDirectory() as sandbox:
        if "slug" in cases[0]:
            lines = score_audit(binary, sandbox, cases, arguments.search)
        else:
            lines = score_gate(binary, sandbox, cases)
    print(*lines, sep="\n")
    changed = [line for line in lines if arguments.expect and line not in arguments.expect.read_text().splitlines()]
    for line in changed:
        print(f"{arguments.expect} does not say: {line}", file=sys.stderr)
    return 1 if changed else 0


if __name__ == "__main__":
    sys.exit(main())
