"""A run's figures."""

from typing import Any

from eval.rows import rows_of
from eval.run_folder import Run
from eval.tasks import SAMPLE_NOTE


def summarise(run: Run) -> dict[str, Any]:
    """Failed and pending tasks stay in the total, and failed attempts in the usage."""
    rows, attempts = rows_of(run), run.attempts
    outcomes = [row.outcome for row in rows]
    unscored = sum(row.task.reference is None for row in rows)
    scored = unscored < len(rows)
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
