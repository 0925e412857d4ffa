"""Runs the jobs that `init --ci` writes, with act and gitlab-ci-local, outside containers."""

import hashlib
import json
import os
import platform
import re
import shutil
import tarfile
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from forge_mocks import Reply, serve
from projects import Project
from teams import NUMBERS, Team

# What each action does, as far as these jobs use it. The actions themselves are on github.com.
STAND_INS = {
    "cache/restore": 'if [ -d "$KEPT/$KEY" ]; then cp -R "$KEPT/$KEY" "$FOLDER"; echo cache-hit=true >>"$GITHUB_OUTPUT"; fi',
    "cache/save": 'cp -R "$FOLDER" "$KEPT/$KEY"',
    "upload-pages-artifact": 'cp -R "$FOLDER" "$KEPT/artifact"',
    "deploy-pages": 'mv "$KEPT/artifact" "$KEPT/deployed"',
}
LAUNCHER = """fn main() {
    let status = std::process::Command::new(r"%s").args(std::env::args().skip(1)).status();
    std::process::exit(status.unwrap().code().unwrap());
}"""


def publish_source(project: Project, has_release: bool) -> str:
    """A stand-in for git-oracle's repository, whose program starts the one under test. Returns its URL."""
    program, source = shutil.which("git-oracle"), Project(project.path.with_name("source"), project.env)
    (source.path / "src").mkdir(parents=True)
    package = 'name = "git-oracle"\nversion = "99.0.0"\n'
    (source.path / "Cargo.toml").write_text(f'[package]\n{package}edition = "2024"\n')
    (source.path / "Cargo.lock").write_text(f"version = 4\n\n[[package]]\n{package}")
    (source.path / "src/main.rs").write_text(LAUNCHER % program)
    source.run("sh", "-c", "git init -q && git add . && git commit -qm Start && git tag v99.0.0")
    if not has_release:
        return source.path.as_uri()
    name = f"git-oracle-v99.0.0-{platform.machine()}-unknown-linux-gnu"
    launcher, archive = source.path / "git-oracle", source.path / f"{name}.tar.gz"
    launcher.write_text(f'#!/bin/sh\nexec {program} "$@"\n')
    launcher.chmod(0o755)
    with tarfile.open(archive, "w:gz") as packed:
        packed.add(launcher, f"{name}/git-oracle")
    (source.path / "SHA256SUMS").write_text(f"{hashlib.sha256(archive.read_bytes()).hexdigest()}  {archive.name}\n")

    def download(_method: str, path: str, _headers: dict[str, str], _body: bytes) -> Reply:
        file = source.path / path.removeprefix("/tools/git-oracle/releases/download/v99.0.0/")
        return (200, {}, file.read_bytes()) if file.is_relative_to(source.path) and file.exists() else (404, {}, b"")

    url = f"http://127.0.0.1:{serve(download).server_port}/tools/git-oracle.git"
    project.run("git", "config", "--global", f"url.{source.path}.insteadOf", url)
    return url


@dataclass
class Runner:
    """It has neither git-oracle nor the team's git settings, and a compiler only if it `compiles`."""

    team: Team
    compiles: bool = False

    @property
    def kept(self) -> Path:
        return self.team.lead.path.with_name("kept")

    def checkout(self, branch: str) -> Project:
        job = self.team.clone("lead", "-b", branch)
        home = job.path.with_name(f"home{next(NUMBERS)}")
        (home / "bin").mkdir(parents=True)
        self.kept.mkdir(exist_ok=True)
        if not self.compiles:
            (home / "bin/cargo").symlink_to(shutil.which("false"))
        folders = [folder for folder in os.get_exec_path() if not Path(folder, "git-oracle").exists()]
        env = {
            "PATH": os.pathsep.join([str(home / "bin"), *folders]),
            "HOME": str(home),
            "RUSTUP_HOME": os.environ.get("RUSTUP_HOME", str(Path.home() / ".rustup")),
            "ACT_DISABLE_VERSION_CHECK": "1",
        }
        return Project(job.path, env)

    def server(self) -> str:
        return re.sub(r"//[^/]*@", "//", self.team.urls["lead"]).removesuffix(f"/lead/{self.team.name}.git")

    def api(self, version: str) -> str:
        return f"http://127.0.0.1:{self.team.proxy.server.server_port}/api/{version}"

    def act(self, event: str, branch: str, payload: dict[str, Any], code: int = 0, token: str | None = None) -> str:
        """Runs each workflow that `branch` has for `event`. Returns what they printed."""
        job, team = self.checkout(branch), self.team
        home, project = Path(job.env["HOME"]), f"lead/{team.name}"
        (home / "event.json").write_text(json.dumps({"repository": {"full_name": project}} | payload))
        flags = ["-e", home / "event.json", "-W", f".{team.forge}/workflows", "-P", "ubuntu-latest=-self-hosted"]
        for name, script in STAND_INS.items():
            step = {"shell": "bash", "id": "it", "run": script}
            step["env"] = {"KEY": "${{ inputs.key }}", "FOLDER": "${{ inputs.path }}", "KEPT": str(self.kept)}
            action = {"name": name, "description": name, "runs": {"using": "composite", "steps": [step]}}
            action["inputs"] = {key: {"description": key} for key in ["key", "path"]}
            action["outputs"] = {"cache-hit": {"description": "hit", "value": "${{ steps.it.outputs.cache-hit }}"}}
            (home / name).mkdir(parents=True)
            (home / name / "action.yml").write_text(json.dumps(action))
            for version in ["v4", "v5"]:
                repository = name.split("/")[0]
                flags += ["--local-repository", f"{self.server()}/actions/{repository}@{version}={home / repository}"]
        # act may lose the last lines of a step, so each step writes to a file.
        log = home / "steps.log"
        log.touch()
        (home / "logging.sh").write_text(f'unset BASH_ENV; exec >>"{log}" 2>&1\n')
        variables = {
            "BASH_ENV": home / "logging.sh",
            "GITHUB_SERVER_URL": self.server(),
            "GITHUB_API_URL": self.api("v1" if team.forge == "gitea" else "v3"),
            "GITHUB_REPOSITORY": project,
            "GITHUB_REF": payload.get("merge_ref", f"refs/heads/{branch}"),
        }
        flags += [f"--env={name}={value}" for name, value in variables.items()]
        own = "robot" if team.forge == "github" else team.tokens["outsider"]
        secret = team.tokens["lead"] if token is None else token
        flags += ["-s", f"GITHUB_TOKEN={own}", *(["-s", f"GIT_ORACLE_TOKEN={secret}"] if secret else [])]
        try:
            printed = job.run("act", event, "--no-cache-server", "--action-offline-mode", *flags, code=code)
        finally:
            print(log.read_text())
        return printed + log.read_text()

    def gitlab(self, branch: str, source: str, code: int = 0, **more: str) -> str:
        job = self.checkout(branch)
        url = f"{self.server()}/lead/app"
        # As GitLab's runner does, this sends the project's address through the job's own token.
        Path(job.env["HOME"], ".gitconfig").write_text(f'[url "file:///refused"]\ninsteadOf = {url}.git\n')
        job.run("git", "remote", "set-url", "origin", f"{self.server()}/lead/./app.git")
        job.run("git", "checkout", "-q", "--detach")
        variables = {
            "CI_PIPELINE_SOURCE": source,
            "CI_COMMIT_BRANCH": branch,
            "CI_COMMIT_BEFORE_SHA": "0" * 40,
            "CI_DEFAULT_BRANCH": "main",
            "CI_PROJECT_URL": url,
            "CI_PROJECT_PATH": "lead/app",
            "CI_API_V4_URL": self.api("v4"),
            "GIT_ORACLE_TOKEN": "robot",
        } | more
        flags = [f"--variable={name}={value}" for name, value in variables.items()]
        printed = job.run("gitlab-ci-local", "--force-shell-executor", "--no-color", *flags, code=code)
        if (job.path / "public").exists():
            shutil.copytree(job.path / "public", self.kept / "deployed", dirs_exist_ok=True)
        return printed
