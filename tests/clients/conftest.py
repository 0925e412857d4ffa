"""Real clients against the built binary. `.ci/run` installs them, and puts them on PATH."""

import os
from collections.abc import Iterator
from pathlib import Path

import pytest
from gitea import Gitea, serving
from projects import Project
from teams import Team, set_up

RECORD = "# Storage\n\nStatus: Accepted\n\n## Decision\n\nWe store orders in PostgreSQL.\n"


@pytest.fixture
def project(tmp_path: Path) -> Project:
    """A repository with a decision record and one answer, and a home folder of its own."""
    home, path = tmp_path / "home", tmp_path / "project"
    (path / "docs/adr").mkdir(parents=True)
    home.mkdir()
    (home / ".gitconfig").write_text("[user]\nname = Tester\nemail = tester@example.invalid\n")
    (path / "docs/adr/0001-storage.md").write_text(RECORD)
    project = Project(
        path,
        {"PATH": os.environ["PATH"], "HOME": str(home), "GIT_CONFIG_NOSYSTEM": "1", "HF_HUB_OFFLINE": "1"},
    )
    project.run("sh", "-c", "git init -q -b main && git add . && git commit -qm Start")
    project.oracle("init")
    project.oracle("record", "How long do we keep audit logs?", "30 days", "--slug", "retention")
    return project


@pytest.fixture
def anyio_backend() -> str:
    return "asyncio"


@pytest.fixture
def modules() -> Path:
    """The node_modules that the clients are in."""
    return next(Path(folder).parent for folder in os.get_exec_path() if folder.endswith("node_modules/.bin"))


@pytest.fixture(scope="session")
def gitea(tmp_path_factory: pytest.TempPathFactory) -> Iterator[Gitea]:
    with serving(tmp_path_factory.mktemp("gitea"), "lead", "writer", "outsider") as server:
        yield server


@pytest.fixture
def team(request: pytest.FixtureRequest, project: Project) -> Iterator[Team]:
    yield from set_up(request, project)
