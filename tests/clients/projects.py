"""A repository to run commands in."""

import subprocess
from dataclasses import dataclass
from pathlib import Path


@dataclass
class Project:
    path: Path
    env: dict[str, str]

    def run(self, *command: str | Path, code: int = 0) -> str:
        done = subprocess.run(
            command,
            cwd=self.path,
            env=self.env,
            stdin=subprocess.DEVNULL,
            capture_output=True,
            text=True,
            timeout=120,
            check=False,
        )
        assert done.returncode == code, done
        return done.stdout + done.stderr

    def oracle(self, *arguments: str, code: int = 0) -> str:
        return self.run("git", "oracle", *arguments, code=code)
