"""Run the instructor's checks on students' submissions, each check in a confined child."""

import importlib.util
import secrets
import threading
import time
from contextlib import closing
from dataclasses import dataclass, field
from functools import partial
from pathlib import Path

from agent.core.errors import check_cancelled
from eval.base.provenance import PROJECT
from eval.course.instructor.assemble import assemble
from eval.course.instructor.handout import require_checkout
from tools.base.errors import InputError
from tools.base.temporary import TemporaryFolder
from tools.sandbox.channel import ChildError
from tools.sandbox.connection import Connection

MAX_NOTE_CHARS = 300
# A student's code runs in the check's process, where it can switch the tests off or write the
# reply itself. So each check ends with a test that must fail, with a random message.
_CONTROL = """

def test_{name}():
    assert False, "{message}"
"""
_CONTROL_DID_NOT_FAIL = (
    "A control test that must fail did not, so this submission interferes with the checks. "
    "Read its code."
)


@dataclass
class Marks:
    """The outcome of each check for one submission."""

    submission: str
    outcomes: dict[str, str]
    """For each check: `pass`, `fail`, `timeout`, `crash` or `not run`."""
    notes: list[str] = field(default_factory=list)

    @property
    def passed(self) -> int:
        return list(self.outcomes.values()).count("pass")


class Marker:
    """Runs each check_*.py in the folder `checks`, for at most `time_limit` seconds."""

    def __init__(self, checks: Path | None, time_limit: float, project: Path = PROJECT) -> None:
        require_checkout(project)
        if not importlib.util.find_spec("pytest"):
            raise InputError(
                "The checks need pytest.", "Run `pip install -r requirements-dev.txt`."
            )
        self._project, self._time_limit = project, time_limit
        self._folder = checks or project / "exercises"
        self.checks = sorted(path.stem for path in self._folder.glob("check_*.py"))
        if not self.checks:
            raise InputError(f"{self._folder} holds no file named check_*.py.")
        self.cancel = threading.Event()

    def mark(self, submission: Path | None) -> Marks:
        """Run every check on a submission, or on the project alone if it is None.

        A submission's problems are noted in the marks, and not raised.
        """
        check_cancelled(self.cancel)
        marks = Marks(submission.name if submission else "", dict.fromkeys(self.checks, "not run"))
        with TemporaryFolder() as copy:
            try:
                assemble(submission, self._project, self._folder, copy)
            except InputError as error:
                marks.notes.append(error.problem)
                return marks
            for check in self.checks:
                marks.outcomes[check], note = self._run(check, copy)
                if note:
                    marks.notes.append(f"{check}: {' '.join(note.split())[:MAX_NOTE_CHARS]}")
        return marks

    def table(self, marked: list[Marks]) -> list[list[str | int]]:
        """A header and a row for each submission, with a column for each check."""
        rows: list[list[str | int]] = [
            [marks.submission, marks.passed, *marks.outcomes.values(), "\n".join(marks.notes)]
            for marks in marked
        ]
        return [["submission", "passed", *self.checks, "notes"], *rows]

    def _run(self, check: str, copy: Path) -> tuple[str, str]:
        """Return a check's outcome and a note. `copy` is read-only, so no check affects another."""
        control = secrets.token_hex(16)
        with (copy / "exercises" / f"{check}.py").open("a", encoding="utf-8") as file:
            file.write(_CONTROL.format(name=secrets.token_hex(4), message=control))
        script = Path(__file__).with_name("check_child.py")
        # An agent reads /proc/loadavg when it starts its own sandbox.
        readable = [copy, Path("/proc/loadavg")]
        stop = partial(check_cancelled, self.cancel)
        with (
            TemporaryFolder() as scratch,
            # A check may run an agent, whose own sandbox could not start under the audit hook.
            closing(Connection(script, scratch, stop, readable, may_audit=False)) as child,
        ):
            child.send((str(copy), check))
            try:
                reply = child.receive(time.monotonic() + self._time_limit)
            except TimeoutError:
                return "timeout", f"It was stopped after {self._time_limit:g} seconds."
            except ChildError as error:
                return "crash", str(error)
        reason = reply.get("reason")
        if reason == control:  # The tests stop at the first failure, so all others have passed.
            return ("pass", "") if reply.get("passed") else ("fail", "The check ran no test.")
        return "fail", str(reason or _CONTROL_DID_NOT_FAIL).replace(f"{copy}/", "")


def find_submissions(folder: Path) -> list[Path]:
    """List everything in `folder` that is not hidden, so that no student is silently left out."""
    if not folder.is_dir():
        raise InputError(f"There is no folder {folder}.")
    if (folder / "homework").is_dir() or (folder / "exercises").is_dir():
        raise InputError(
            f"{folder} is one student's work.",
            "Name the folder that holds a folder or a zip for each student.",
        )
    found = [path for path in folder.iterdir() if not path.name.startswith((".", "__MACOSX"))]
    if not found:
        raise InputError(f"{folder} is empty.")
    return sorted(found, key=lambda path: path.name.casefold())
