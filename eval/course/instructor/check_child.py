"""The sandboxed child process that runs one check on one submission. It is run as a script."""

import json
import os
import pickle
import subprocess
import sys
from pathlib import Path
from typing import Any

import psutil
import pytest


class Outcomes:
    """A pytest plugin that counts the tests that pass, and collects why the others did not."""

    def __init__(self) -> None:
        self.passed = 0
        self.reasons: list[str] = []

    def pytest_exception_interact(self, call: pytest.CallInfo[Any]) -> None:
        if call.excinfo:
            error = call.excinfo.value.__cause__ if call.when == "collect" else None
            error = error or call.excinfo.value
            self.reasons.append(str(error).partition("\n")[0] or type(error).__name__)

    def pytest_runtest_logreport(self, report: pytest.TestReport) -> None:
        if report.skipped:
            self.reasons.append(f"{report.head_line} was skipped.")
        elif report.passed and report.when == "call":
            self.passed += 1

    def pytest_keyboard_interrupt(self) -> None:
        self.reasons.append("The tests were ended early.")


class SameGroupPopen(subprocess.Popen[Any]):
    def __init__(self, *args: Any, **options: Any) -> None:
        options.pop("start_new_session", None)
        super().__init__(*args, **options)


def allow_inner_children() -> None:
    """Let a check run an agent, which starts a child process of its own.

    A confined process may neither start a process group nor list processes. The agent's child
    does not need them here, since this process's limits also apply to everything it starts.
    """
    patch = pytest.MonkeyPatch()
    patch.setattr(subprocess, "Popen", SameGroupPopen)
    patch.setattr(os, "killpg", os.kill, raising=False)
    patch.setattr(psutil.Process, "children", lambda *args, **options: [])


def run_check(project: Path, check: str) -> dict[str, Any]:
    allow_inner_children()
    os.environ["PYTEST_DISABLE_PLUGIN_AUTOLOAD"] = "1"
    sys.path.insert(0, str(project))
    checks, outcomes = project / "exercises", Outcomes()
    # No pytest.ini or conftest.py of the student's is read.
    flags = ["-c", os.devnull, "--rootdir", checks, "--confcutdir", checks, "--exitfirst"]
    flags += ["--import-mode=importlib", "-p", "no:cacheprovider"]
    pytest.main([*map(str, flags), str(checks / f"{check}.py")], plugins=[outcomes])
    return {"passed": outcomes.passed, "reason": next(iter(outcomes.reasons), None)}


if __name__ == "__main__":
    replies = os.fdopen(os.dup(1), "w", encoding="utf-8")
    os.dup2(2, 1)  # Keep what the tests print out of the reply.
    folder, name = pickle.load(sys.stdin.buffer)
    print(json.dumps(run_check(Path(folder), name)), file=replies, flush=True)
