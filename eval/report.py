"""Score a run. Scores are computed on reading, and never stored."""

from collections.abc import Collection
from dataclasses import dataclass
from typing import Any, Literal

from eval.result import Result
from eval.run_folder import Run, StoredTask
from eval.scorers.course import course_match
from eval.scorers.gaia import gaia_match
from eval.tasks import SAMPLE_NOTE

Outcome = Literal["right", "wrong", "answered", "no answer", "error", "pending"]


@dataclass(frozen=True)
class Row:
    """A task, and the attempt at it that counts."""

    task: StoredTask
    result: Result | None

    @property
    def outcome(self) -> Outcome:
        if self.result is None or self.result.interrupted:
            return "pending"
        if self.result.status != "answered":
            return "error" if self.result.status == "error" else "no answer"
        if self.task.reference is None:
            return "answered"
        return "right" if gaia_match(self.result.answer, self.task.reference) else "wrong"

    @property
    def right_for_course(self) -> bool:
        scored = self.outcome in ("right", "wrong")
        return bool(
            scored and self.result and course_match(self.result.answer, self.task.reference)
        )


def rows_of(run: Run, task_ids: Collection[str] | None = None) -> list[Row]:
    results = run.results
    selected = [task for task in run.tasks if task_ids is None or task.task_id in task_ids]
    return [Row(task, results.get(task.task_id)) for task in selected]


def summarise(run: Run, rows: list[Row]) -> dict[str, Any]:
    """Failed and pending tasks stay in the total, and failed attempts in the usage."""
    outcomes = [row.outcome for row in rows]
    unscored = sum(row.task.reference is None for row in rows)
    scored = unscored < len(rows)
    task_ids = {row.task.task_id for row in rows}
    attempts = [attempt for attempt in run.attempts if attempt.task_id in task_ids]
    return {
        "total": len(rows),
        "correct": outcomes.count("right") if scored else None,
        "course_correct": sum(row.right_for_course for row in rows) if scored else None,
        "no_answer": outcomes.count("no answer"),
        "errors": outcomes.count("error"),
        "pending": outcomes.count("pending"),
        "without_reference": unscored,
        "input_tokens": sum(attempt.input_tokens for attempt in attempts),
        "output_tokens": sum(attempt.output_tokens for attempt in attempts),
        "seconds": round(sum(attempt.seconds for attempt in attempts), 1),
        "model": run.info.get("model"),
        "run": str(run.folder),
        "note": SAMPLE_NOTE if run.info.get("task_set") == "sample" else None,
    }
