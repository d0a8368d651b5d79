"""A line for each task of a run: its outcome, its answer and what was expected."""

from typing import Any

from rich.console import Console
from rich.text import Text

from cli.terminal import printable
from eval.report.wording import SCORER_TITLES, verdict
from eval.scorers.rows import TaskRow, rows_of
from eval.store.stored_run import Run
from eval.store.verdicts import Kind, Scores, scores_of

_STYLES = {"right": "green", "wrong": "red", "error": "red", "no answer": "yellow"}


def show_tasks(run: Run) -> None:
    own = scores_of(run)
    lines = Text("\n").join(describe(row) + _verdicts(row, own) for row in rows_of(run))
    Console(highlight=False, soft_wrap=True).print(lines)


def describe(row: TaskRow) -> Text:
    """Return a task's line, as `Text` so that Rich does not read brackets in it as markup."""
    detail = ""
    if row.result and row.outcome == "error":
        detail = row.result.error or ""
    elif row.kind != "gaia":
        detail = f"{row.score:.0%} of the values" if row.outcome == "wrong" else ""
    elif row.result and row.outcome != "pending":
        detail = _brief(row.result.answer)
        if row.outcome == "wrong":
            detail += f"  (expected: {_brief(row.task.reference)})"
        elif row.outcome == "right" and not row.right_for_course:
            detail += f"  (the course's scorer needs: {_brief(row.task.reference)})"
    rest = printable(f" {row.task.task_id:<18} {' '.join(detail.splitlines())}")
    return Text.assemble((f"{row.outcome:<9}", _STYLES.get(row.outcome, "dim")), rest.rstrip())


def _verdicts(row: TaskRow, own: dict[Kind, Scores]) -> str:
    """Return the verdicts of a judge or the user's scorer where they differ from GAIA's."""
    scores = {
        kind: verdicts.by_task.get(row.task.task_id, row.score) for kind, verdicts in own.items()
    }
    return "".join(
        f"  ({SCORER_TITLES[kind].lower()}: {verdict(score)})"
        for kind, score in scores.items()
        if score != row.score
    )


def _brief(value: Any) -> str:
    text = str(value)
    return text if len(text) <= 60 else f"{text[:57]}..."
