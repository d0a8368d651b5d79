"""Each task of a run with its result and its score. Scores are never stored."""

from dataclasses import dataclass
from functools import cached_property
from pathlib import PurePath
from typing import Literal

from eval.scorers.course import course_match
from eval.scorers.kinds import SCORERS
from eval.store.result import Result
from eval.store.stored_run import Run, StoredTask
from tools.base.errors import InputError

Outcome = Literal["right", "wrong", "answered", "no answer", "error", "pending"]


@dataclass(frozen=True)
class TaskRow:
    """A task, and the attempt at it that counts."""

    task: StoredTask
    result: Result | None
    kind: str = "gaia"

    @cached_property
    def score(self) -> float:
        """The score from 0 to 1. A task with no answer or no reference scores 0."""
        if not self.result or self.result.status != "answered" or self.task.reference is None:
            return 0.0
        if self.kind not in SCORERS:
            raise InputError(f"This release cannot score a run of kind {self.kind}. Upgrade it.")
        return float(SCORERS[self.kind](self.result.answer, self.task.reference))

    @property
    def outcome(self) -> Outcome:
        if self.result is None or self.result.interrupted:
            return "pending"
        if self.result.status != "answered":
            return "error" if self.result.status == "error" else "no answer"
        if self.task.reference is None:
            return "answered"
        return "right" if self.score == 1 else "wrong"

    @property
    def right_for_course(self) -> bool:
        scored = self.outcome in ("right", "wrong")
        return bool(
            scored and self.result and course_match(self.result.answer, self.task.reference)
        )

    @property
    def attachment(self) -> str:
        """The type of the task's file, such as `xlsx`."""
        if not self.task.file_name:
            return "none"
        return PurePath(self.task.file_name).suffix.lower().lstrip(".") or "other"


def rows_of(run: Run) -> list[TaskRow]:
    results = run.results
    return [TaskRow(task, results.get(task.task_id), run.kind) for task in run.tasks]
