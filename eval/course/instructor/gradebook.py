"""The submissions to an assignment, in SQLite.

The file's `user_version` is its format. An example of each format stays in the tests.
"""

import json
import sqlite3
import threading
from collections.abc import Iterator, Mapping
from contextlib import closing, contextmanager
from dataclasses import dataclass
from pathlib import Path

from eval.base.provenance import timestamp
from eval.course.instructor.assignment import Assignment
from eval.course.roster import student_id
from tools.base.errors import GaiaError, InputError

FORMAT = 1
_SCHEMA = """
CREATE TABLE submissions (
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
_MARK_AGAIN = """
UPDATE submissions SET correct = :correct, total = :total
WHERE id = :id AND (correct, total) != (:correct, :total)
"""
_COUNT = "SELECT count(*) FROM submissions WHERE student = ?"
# If scores are equal, the earlier submission wins, both for one student and in the ranking.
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
    """Name a database beside the tasks, so that each assignment has its own.

    For a Hub id, the database is in the working folder.
    """
    source = Path(tasks).resolve() if Path(tasks).exists() else Path(Path(tasks).name)
    return source.with_name(f"{source.name}.submissions.sqlite")


class Gradebook:
    def __init__(self, path: Path) -> None:
        self.path = path
        # SQLite's own lock works by polling, so a request could wait for a long time.
        self._turn = threading.Lock()

    def open_for(self, assignment: Assignment) -> int:
        """Create the table, or mark the stored submissions again. Return how many marks changed.

        Marking again applies a corrected reference, or another scorer, to earlier submissions too.
        """
        with self._transaction(write=True) as db:
            if not db.execute("SELECT name FROM sqlite_master").fetchall():
                db.execute(_SCHEMA)
                db.execute(f"PRAGMA user_version = {FORMAT}")
            self._check_format(db)
            stored = {
                number: json.loads(answers)
                for number, answers in db.execute("SELECT id, answers FROM submissions")
            }
            if stored and all(assignment.tasks.keys().isdisjoint(ids) for ids in stored.values()):
                raise InputError(
                    f"{self.path} holds the submissions to other questions. Choose another --db."
                )
            total = len(assignment.tasks)
            for number, answers in stored.items():
                db.execute(
                    _MARK_AGAIN,
                    {"id": number, "correct": assignment.count_correct(answers), "total": total},
                )
            return db.total_changes

    def record(
        self, assignment: Assignment, username: str, agent_code: str, answers: Mapping[str, str]
    ) -> Grade:
        """Mark and save a submission. It is on the disk when this returns."""
        student, total = student_id(username), len(assignment.tasks)
        correct = assignment.count_correct(answers)
        with self._transaction(write=True) as db:
            (made,) = db.execute(_COUNT, [student]).fetchone()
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

    def attempts(self, username: str) -> int:
        with self._transaction(write=False) as db:
            return int(db.execute(_COUNT, [student_id(username)]).fetchone()[0])

    def grades(self) -> list[Grade]:
        """Each student's best submission, the highest first."""
        with self._transaction(write=False) as db:
            self._check_format(db)
            return [Grade(*row) for row in db.execute(_BEST)]

    def _check_format(self, db: sqlite3.Connection) -> None:
        (found,) = db.execute("PRAGMA user_version").fetchone()
        if found > FORMAT:
            raise InputError(f"{self.path} has format {found}. Upgrade gaia-agent to read it.")
        if found != FORMAT:
            raise InputError(f"{self.path} is not a file of submissions. Choose another --db.")

    @contextmanager
    def _transaction(self, *, write: bool) -> Iterator[sqlite3.Connection]:
        try:
            with self._turn, closing(sqlite3.connect(self.path, timeout=30)) as db, db:
                db.execute("BEGIN IMMEDIATE" if write else "BEGIN")
                yield db
        except sqlite3.DatabaseError as error:
            wrong_file = error.sqlite_errorname in ("SQLITE_NOTADB", "SQLITE_CANTOPEN")
            kind = InputError if wrong_file else GaiaError
            raise kind(f"Cannot use the submissions in {self.path}: {error}.") from error
