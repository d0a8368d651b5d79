"""What each post-processing stage rescued and broke."""

from typing import Any

from eval.result import Result
from eval.rows import Row
from eval.scorers.course import course_match
from eval.scorers.gaia import gaia_match

STAGES = {
    "raw": "Raw answer",
    "strip": "Strip",
    "format_pass": "Format pass",
    "coerce": "Coerce",
}
SCORERS = {"gaia": gaia_match, "course": course_match}


def stage_texts(result: Result) -> list[str]:
    """The text after each of `STAGES`. A stage that was not recorded changed nothing."""
    texts = ["" if result.raw is None else str(result.raw)]
    for text in (result.stripped, result.formatted, result.answer):
        texts.append(texts[-1] if text is None else str(text))
    return texts


def verdicts(row: Row, scorer: str) -> list[bool]:
    """Whether the answer was right after each stage."""
    if not row.result or row.result.status == "error" or row.task.reference is None:
        return [False] * len(STAGES)
    *drafts, final = (SCORERS[scorer](text, row.task.reference) for text in stage_texts(row.result))
    return [*drafts, final and row.result.status == "answered"]


def stage_table(rows: list[Row]) -> list[dict[str, Any]]:
    """For each stage: the answers that it changed, and its effect under each scorer."""
    texts = [stage_texts(row.result) for row in rows if row.result]
    judged = {scorer: [verdicts(row, scorer) for row in rows] for scorer in SCORERS}
    table = []
    for now, stage in enumerate(STAGES):
        before = max(now - 1, 0)
        line = {"stage": stage, "changed": sum(text[now] != text[before] for text in texts)}
        for scorer, tasks in judged.items():
            line[scorer] = {
                "correct": sum(right[now] for right in tasks),
                "rescued": sum(right[now] > right[before] for right in tasks),
                "broke": sum(right[now] < right[before] for right in tasks),
            }
        table.append(line)
    return table
