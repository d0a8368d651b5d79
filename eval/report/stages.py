"""How many answers each post-processing stage made right ("rescued") or wrong ("broke")."""

from collections import defaultdict
from itertools import pairwise
from typing import Any

from eval.scorers.kinds import MATCHERS
from eval.scorers.rows import TaskRow
from eval.store.result import Result

STAGES = {
    "raw": "Raw answer",
    "strip": "Strip",
    "format_pass": "Format pass",
    "coerce": "Coerce",
}


def stage_texts(result: Result) -> list[str]:
    """The text after each of `STAGES`. A stage that was not recorded changed nothing."""
    texts = ["" if result.raw is None else str(result.raw)]
    for text in (result.stripped, result.formatted, result.answer):
        texts.append(texts[-1] if text is None else str(text))
    return texts


def verdicts(row: TaskRow, scorer: str) -> list[bool]:
    """Whether the answer was right after each stage."""
    if not row.result or row.result.status == "error" or row.task.reference is None:
        return [False] * len(STAGES)
    *drafts, final = (
        MATCHERS[scorer](text, row.task.reference) for text in stage_texts(row.result)
    )
    return [*drafts, final and row.result.status == "answered"]


def effects(row: TaskRow) -> set[tuple[str, str, str]]:
    """Return a tuple such as ("strip", "gaia", "rescued") for each stage that changed a verdict."""
    found = set()
    for scorer in MATCHERS:
        steps = pairwise(verdicts(row, scorer))
        for stage, (before, after) in zip(list(STAGES)[1:], steps, strict=True):
            if before != after:
                found.add((stage, scorer, "rescued" if after else "broke"))
    return found


def stage_table(rows: list[TaskRow]) -> list[dict[str, Any]]:
    """For each stage: the answers that it changed, and its effect under each scorer."""
    texts = [stage_texts(row.result) for row in rows if row.result]
    right = {scorer: [verdicts(row, scorer) for row in rows] for scorer in MATCHERS}
    tasks = defaultdict(list)
    for row in rows:
        for effect in effects(row):
            tasks[effect].append(row.task.task_id)
    table = []
    for now, stage in enumerate(STAGES):
        before = max(now - 1, 0)
        line = {"stage": stage, "changed": sum(text[now] != text[before] for text in texts)}
        for scorer in MATCHERS:
            line[scorer] = {
                "correct": sum(verdict[now] for verdict in right[scorer]),
                "rescued": len(tasks[stage, scorer, "rescued"]),
                "broke": len(tasks[stage, scorer, "broke"]),
            }
        broken = {key for scorer in MATCHERS for key in tasks[stage, scorer, "broke"]}
        table.append(line | {"broken_tasks": sorted(broken)})
    return table
