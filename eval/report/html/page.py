"""A run as a page."""

import math
from collections import Counter
from collections.abc import Sequence
from typing import Any

from eval.report.html.calls import packed_calls
from eval.report.html.document import RESULTS, check_kind, render
from eval.report.html.tasks import own_verdicts, task_data
from eval.report.settings import changes_in_words, model_name, settings_in_words
from eval.report.stages import STAGES
from eval.report.summary import summarise
from eval.store.stored_run import Run
from tools.base.errors import InputError


def render_page(run: Run, *, shareable: bool = False, by: Sequence[str] = ()) -> bytes:
    """Render the report. If `shareable`, omit questions, answers, file names, errors and traces."""
    check_kind(run)
    own = own_verdicts(run)
    parts = {task.task_id: part for task, part in run.by_task()}
    tasks = [task_data(parts[key], own[key], shareable=shareable) | {"key": key} for key in parts]
    data = {"tasks": tasks} | ({} if shareable else packed_calls(parts))
    return fill_page(run, tasks, data, shareable=shareable, by=by)


def fill_page(
    run: Run,
    tasks: list[dict[str, Any]],
    data: dict[str, Any],
    *,
    shareable: bool,
    by: Sequence[str],
    live: bool = False,
) -> bytes:
    """Fill in the page's template. `tasks` are for the charts, and `data` is for the script."""
    if by and shareable:
        raise InputError("--by shows the text of a column, so it cannot go with --shareable.")
    summary = summarise(run, by)
    if shareable:
        summary["model"] = model_name(summary["model"])
    summary["changes"] = changes_in_words(summary["changes"], shareable)
    return render(
        "run.html",
        ["run.js", "live.js"] if live else ["run.js"],
        data,
        shareable=shareable,
        live=live,
        name=run.folder.resolve().name,
        info=run.info,
        summary=summary,
        settings=settings_in_words(run.info, shareable=shareable),
        prompt={} if shareable else run.info.get("prompt") or {},
        tasks=tasks,
        findings=Counter(finding for task in tasks for finding in task["findings"]),
        results=RESULTS,
        counts=Counter(task["result"] for task in tasks),
        histogram=_histogram(tasks),
        stages=STAGES,
    )


def _histogram(tasks: list[dict[str, Any]]) -> list[dict[str, Any]]:
    """Count tasks by token use. Bins double in width, since a few tasks use most of the tokens."""
    bins = Counter(
        (max(0, math.floor(math.log2(task["tokens"] / 250)) + 1), task["result"])
        for task in tasks
        if task["tokens"]
    )
    used = [number for number, _ in bins]
    return [
        {
            "start": 125 * 2**number if number else 0,
            "counts": {result: bins[number, result] for result in RESULTS},
            "total": sum(bins[number, result] for result in RESULTS),
        }
        for number in range(min(used, default=0), max(used, default=-1) + 1)
    ]
