"""A run's figures, as data. The terminal, the HTML page and `--json` all show these."""

from collections import Counter, defaultdict
from collections.abc import Callable, Sequence
from statistics import fmean
from typing import Any

from agent.core.usage import Usage
from eval.base.prices import cost_of
from eval.report.causes import CAUSES, cause_of
from eval.report.settings import changes_of
from eval.report.stages import stage_table
from eval.report.stats import wilson
from eval.scorers.gaia import gaia_match
from eval.scorers.rows import TaskRow, rows_of
from eval.store.stored_run import Run
from eval.store.verdicts import Kind, Scores, scores_of
from eval.tasks.columns import simplified
from eval.tasks.task import SAMPLE_NOTE
from tools.base.errors import InputError

LEAK_FLAG = "leak_blocked"


def summarise(run: Run, by: Sequence[str] = ()) -> dict[str, Any]:
    """Return a run's figures. Failed and pending tasks count in the total.

    Failed attempts count in the usage. `by` names columns of the tasks to group by.
    """
    rows = rows_of(run)
    outcomes = Counter(row.outcome for row in rows)
    own = scores_of(run)
    scores = _scores(run, rows, own)
    steps = list(run.step_counts().values())
    return {
        **scores,
        "no_answer": outcomes["no answer"],
        "errors": outcomes["error"],
        "pending": outcomes["pending"],
        "partial": bool(outcomes["pending"]),
        "task_set_size": run.info.get("task_set_size"),
        "without_reference": len(rows) - scores["scored"],
        **usage(run),
        "steps": sum(steps),
        "steps_per_task": fmean(steps) if steps else None,
        "most_steps": max(steps, default=None),
        "per_task": _usage_per(run, len(run.attempts_by_task)),
        "per_correct": _usage_per(run, scores["correct"]),
        "by_column": {name: _by(run, rows, own, _column(run, name)) for name in by},
        "by_level": _by(run, rows, own, _column(run, "level")),
        "by_attachment": _by(run, rows, own, lambda row: row.attachment),
        "causes": _causes(rows),
        "stages": stage_table(rows) if scores["scored"] else [],
        "vote": _vote(run, rows),
        "tool_use": tool_use(run),
        "flags": Counter(flag for result in run.results.values() for flag in set(result.flags)),
        "model": run.info.get("model"),
        "scorers": {kind: _about(verdicts) for kind, verdicts in own.items()},
        "rerun": run.info.get("rerun"),
        "selected_by_references": run.is_selected_by_references,
        "agent": run.info.get("agent"),
        "changes": changes_of(run.info),
        "resumed_with": _other_code(run),
        "run": str(run.folder),
        "note": SAMPLE_NOTE if run.is_of_the_sample else None,
    }


def usage(run: Run) -> dict[str, Any]:
    """Total the tokens, time and cost of all attempts. Cost is in dollars, or None if unknown."""
    return {
        "input_tokens": sum(attempt.input_tokens for attempt in run.attempts),
        "output_tokens": sum(attempt.output_tokens for attempt in run.attempts),
        "cached_tokens": sum(attempt.cached_tokens for attempt in run.attempts),
        "seconds": round(sum(attempt.seconds for attempt in run.attempts), 3),
        "cost": cost_of(run.attempts, run.info),
    }


def tool_use(run: Run) -> dict[str, Any]:
    uses = [attempt.tool_use for attempt in run.attempts]
    return {
        "calls": sum(use.calls for use in uses),
        "failures": sum(use.failures for use in uses),
        "cache_hits": sum(use.cache_hits for use in uses),
        "search_providers": sorted({name for use in uses for name in use.search_providers}),
    }


def _vote(run: Run, rows: list[TaskRow]) -> dict[str, Any] | None:
    """What the vote gained and used, against its first attempt. That one's failure is a miss."""
    voted = [(row, row.result) for row in rows if row.result and row.result.votes]
    if not voted:
        return None
    changes = Counter(
        (gaia_match(result.votes[0] or "", str(row.task.reference)), row.outcome == "right")
        for row, result in voted
        if row.task.reference is not None
    )
    # Runs of older releases do not say what the first attempt used.
    firsts = {row.task.task_id: result.first_attempt for row, result in voted}
    first = sum(filter(None, firsts.values()), Usage())
    whole = sum((tried for tried in run.attempts if firsts.get(tried.task_id)), Usage())
    return {
        "gained": changes[False, True] if changes else None,
        "lost": changes[True, False] if changes else None,
        "tokens": whole.total_tokens,
        "first_tokens": first.total_tokens,
        "cost": cost_of([whole], run.info),
        "first_cost": cost_of([first], run.info),
    }


def _other_code(run: Run) -> list[dict[str, Any]]:
    """List each resume with other code or packages. A changed prompt is listed in `changes`."""
    return [
        {"finished": noted["finished"], "changed": changed}
        for noted in run.info.get("resumed_with", [])
        if (changed := [name for name in ("code", "packages") if name in noted])
    ]


def _scores(run: Run, rows: list[TaskRow], own: dict[Kind, Scores]) -> dict[str, Any]:
    """Accuracy is over the tasks that have a reference, which are the `scored` ones.

    Tasks that were selected with their references have a count of right answers, and no accuracy.
    """
    scored = sum(row.task.reference is not None for row in rows)
    has_accuracy = scored and not run.is_selected_by_references
    figures: dict[str, Any] = {"total": len(rows), "scored": scored}
    by_prefix: dict[str, list[float]] = {
        "": [row.outcome == "right" for row in rows],
        "course_": [row.right_for_course for row in rows],
    }
    for kind, verdicts in own.items():
        by_prefix[f"{kind}_"] = [verdicts.by_task.get(row.task.task_id, 0) for row in rows]
    for prefix, scores in by_prefix.items():
        figures[f"{prefix}correct"] = scores.count(1) if scored else None
        figures[f"{prefix}accuracy"] = sum(scores) / scored if has_accuracy else None
        figures[f"{prefix}interval"] = wilson(sum(scores), scored) if has_accuracy else None
    return figures


def _about(scores: Scores) -> dict[str, Any]:
    return {"name": scores.scorer, "unscored": len(scores.unscored), **scores.usage}


def _column(run: Run, wanted: str) -> Callable[[TaskRow], str]:
    names = list(dict.fromkeys(name for task in run.tasks for name in task.columns))
    if simplified(wanted) == "level":
        return lambda row: row.task.level or "none"
    for name in names:
        if simplified(name) == simplified(wanted):
            return lambda row: row.task.columns.get(name, "none")
    raise InputError(
        f"The tasks of {run.folder} have no column {wanted}.",
        f"They have: {', '.join(['level', *names])}.",
    )


def _usage_per(run: Run, count: int | None) -> dict[str, Any] | None:
    if not count:
        return None
    spent = usage(run)
    return {
        "tokens": (spent["input_tokens"] + spent["output_tokens"]) / count,
        "seconds": spent["seconds"] / count,
        "cost": spent["cost"] and spent["cost"] / count,
    }


def _by(
    run: Run, rows: list[TaskRow], own: dict[Kind, Scores], name_of: Callable[[TaskRow], str]
) -> dict[str, Any]:
    groups = defaultdict(list)
    for row in rows:
        groups[name_of(row)].append(row)
    figures = {}
    for name in sorted(
        groups, key=lambda name: (name == "none", name.zfill(9) if name.isdigit() else name)
    ):
        part = run.only([row.task.task_id for row in groups[name]])
        tried = len(part.attempts_by_task)
        figures[name] = _scores(run, groups[name], own) | {"per_task": _usage_per(part, tried)}
    return figures


def _causes(rows: list[TaskRow]) -> dict[str, dict[str, int]]:
    """For each cause: its tasks, and how many of them met a failing tool or a blocked leak."""
    counts = {cause: {"tasks": 0, "tool_failures": 0, "leak_flags": 0} for cause in CAUSES}
    for row in rows:
        if row.result and (cause := cause_of(row)):
            counts[cause]["tasks"] += 1
            if row.result.tool_use.failures:
                counts[cause]["tool_failures"] += 1
            if LEAK_FLAG in row.result.flags:
                counts[cause]["leak_flags"] += 1
    return counts
