"""The submissions to an assignment, in SQLite."""

import json
import sqlite3
import threading
from collections.abc import Iterator, Mapping
from contextlib import closing, contextmanager
from dataclasses import dataclass
from pathlib import Path

from eval.course.assignment import Assignment
from eval.course.protocol import timestamp
from eval.course.roster import student_id
from tools.base.errors import GaiaError

_SCHEMA = """
CREATE TABLE IF NOT EXISTS submissions (
    id INTEGER PRIMARY KEY,
    student TEXT NOT NULL,
    username TEXT NOT NULL,
    agent_code TEXT NOT NULL,
    submitted TEXT NOT NULL,
    correct INTEGER NOT NULL,
    total INTEGER NOT NULL,
    answers TEXT NOT NULL
)
"""
# Of equal scores the earlier one counts, for a student and in the ranking.
_BEST = """
SELECT username, correct, total, attempts, submitted, agent_code FROM (
    SELECT id, username, correct, total, submitted, agent_code,
        count(*) OVER (PARTITION BY student) AS attempts,
        row_number() OVER (PARTITION BY student ORDER BY correct DESC, id) AS place
    FROM submissions
) WHERE place = 1 ORDER BY correct DESC, id
"""


class NoAttemptsLeftError(GaiaError):
    """The student has submitted as often as the assignment allows."""


@dataclass(frozen=True)
class Grade:
    """A submission's mark, and how many submissions its student has made."""

    username: str
    correct: int = 0
    total: int = 0
    attempts: int = 0
    submitted: str = ""
    agent_code: str = ""

    @property
    def score(self) -> float:
        return round(100 * self.correct / self.total, 2) if self.total else 0.0


def default_path(tasks: str) -> Path:
    """Beside the tasks, so that two assignments never share one. For a Hub id, in this folder."""
    source = Path(tasks).resolve() if Path(tasks).exists() else Path(Path(tasks).name)
    return source.with_name(f"{source.name}.submissions.sqlite")


class Gradebook:
    def __init__(self, path: Path) -> None:
        self.path = path
        self._turn = threading.Lock()  # SQLite's own lock polls, which can starve one of a crowd.

    def open_for(self, assignment: Assignment) -> int:
        """Make the table, or mark what it holds again. Returns how many marks changed.

        So a corrected reference, or another scorer, counts for earlier submissions too.
        """
        with self._transaction() as db:
            db.execute(_SCHEMA)
            stored = db.execute("SELECT id, answers, correct, total FROM submissions").fetchall()
            for number, answers, *old in stored:
                new = [assignment.count_correct(json.loads(answers)), len(assignment.tasks)]
                if new != old:
                    update = "UPDATE submissions SET correct = ?, total = ? WHERE id = ?"
                    db.execute(update, [*new, number])
            return db.total_changes

    def record(
        self, assignment: Assignment, username: str, agent_code: str, answers: Mapping[str, str]
    ) -> Grade:
        """The submission is on the disk when this returns."""
        student, total = student_id(username), len(assignment.tasks)
        correct = assignment.count_correct(answers)
        with self._transaction() as db:
            count = "SELECT count(*) FROM submissions WHERE student = ?"
            (made,) = db.execute(count, [student]).fetchone()
            if assignment.max_attempts and made >= assignment.max_attempts:
                raise NoAttemptsLeftError(
                    f"{username} has no attempt left: the limit is {assignment.max_attempts}."
                )
            now = timestamp()
            db.execute(
                "INSERT INTO submissions VALUES (NULL, ?, ?, ?, ?, ?, ?, ?)",
                [student, username, agent_code, now, correct, total, json.dumps(answers)],
            )
        return Grade(username, correct, total, made + 1, now, agent_code)

    def grades(self) -> list[Grade]:
        """Each student's best submission, the highest first."""
        with self._transaction() as db:
            return [Grade(*row) for row in db.execute(_BEST)]

    @contextmanager
    def _transaction(self) -> Iterator[sqlite3.Connection]:
        try:
            with self._turn, closing(sqlite3.connect(self.path, timeout=30)) as db, db:
                db.execute("BEGIN IMMEDIATE")
                yield db
        except sqlite3.Error as error:
            raise GaiaError(f"Cannot use the submissions in {self.path}: {error}.") from error
