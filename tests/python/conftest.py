"""These tests run against the installed wheel. `.ci/run` builds it, and installs the tools that they call."""

import json
import os
import subprocess
from collections.abc import Callable
from pathlib import Path
from typing import Any

import pytest

Run = Callable[..., subprocess.CompletedProcess[str]]


@pytest.fixture(scope="session")
def samples() -> Path:
    return Path(__file__).parents[2] / "samples"


@pytest.fixture(scope="session")
def run(tmp_path_factory: pytest.TempPathFactory) -> Run:
    """Runs the command outside the checkout, with no credentials but those that it is given."""
    home = tmp_path_factory.mktemp("home")

    def run(*arguments: object, **variables: str) -> subprocess.CompletedProcess[str]:
        environment = {"PATH": os.environ["PATH"], "HOME": str(home), **variables}
        command = ["pkadvise", *map(str, arguments)]
        return subprocess.run(command, env=environment, cwd=home, capture_output=True, text=True, timeout=120)

    return run


@pytest.fixture(scope="session")
def report(run: Run) -> Callable[..., Any]:
    """Gives the command's JSON report, without the names of its inputs, so that copies of one input compare equal."""

    def report(*arguments: object, **variables: str) -> Any:
        done = run(*arguments, "--format", "json", **variables)
        assert done.returncode == 0, done.stderr
        report = json.loads(done.stdout)
        report["run"]["inputs"] = []
        return report

    return report
