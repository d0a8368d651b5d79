"""A run as one HTML file that loads nothing else."""

import base64
import hashlib
import math
from collections import Counter
from collections.abc import Sequence
from functools import cache
from pathlib import Path
from typing import Any

import jinja2

from eval.report import wording
from eval.report.causes import CAUSES
from eval.report.html.calls import packed_calls
from eval.report.html.tasks import own_verdicts, task_data
from eval.report.settings import change_in_words, model_name, settings_in_words
from eval.report.stages import STAGES
from eval.report.summary import summarise
from eval.store.stored_run import Run
from tools.base.errors import InputError

_FOLDER = Path(__file__).parent
# The possible outcomes of a task. Each has a colour in page.css.
_RESULTS = {
    "right": "Right",
    "answered": "Answered",
    **CAUSES,
    "started": "In progress",
    "pending": "Pending",
}
_SCRIPTS = ("elements.js", "table.js", "calls.js", "task.js")


def render_page(run: Run, *, shareable: bool = False, by: Sequence[str] = ()) -> bytes:
    """Render the report. If `shareable`, omit questions, answers, file names, errors and traces."""
    check_kind(run)
    own = own_verdicts(run)
    tasks = [
        task_data(part, own[task.task_id], shareable=shareable) for task, part in run.by_task()
    ]
    data = {"tasks": tasks} | ({} if shareable else packed_calls(run))
    return fill_page(run, tasks, data, shareable=shareable, by=by)


def check_kind(run: Run) -> None:
    if run.kind != "gaia":
        raise InputError(f"A run of kind {run.kind} has no HTML report. Use `report` or `export`.")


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
    summary["changes"] = [
        noted | {"change": change_in_words(noted["change"], shareable=shareable)}
        for noted in summary["changes"]
    ]
    script = "\n".join(map(_read, [*_SCRIPTS, "live.js"] if live else _SCRIPTS))
    labels = {"results": list(_RESULTS.items()), "stages": list(STAGES.values())}
    page = _template().render(
        name=run.folder.resolve().name,
        info=run.info,
        summary=summary,
        settings=settings_in_words(run.info, shareable=shareable),
        prompt={} if shareable else run.info.get("prompt") or {},
        tasks=tasks,
        data=data | labels | {"shareable": shareable, "live": live},
        findings=Counter(finding for task in tasks for finding in task["findings"]),
        live=live,
        results=_RESULTS,
        counts=Counter(task["result"] for task in tasks),
        histogram=_histogram(tasks),
        stages=STAGES,
        shareable=shareable,
        words=wording,
        style=_read("page.css"),
        script=script,
        script_hash=base64.b64encode(hashlib.sha256(script.encode()).digest()).decode(),
    )
    return page.encode("utf-8", "replace")


@cache
def _template() -> jinja2.Template:
    templates = jinja2.Environment(autoescape=True, trim_blocks=True, lstrip_blocks=True)
    return templates.from_string(_read("page.html"))


@cache
def _read(name: str) -> str:
    return (_FOLDER / name).read_text(encoding="utf-8")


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
            "counts": {result: bins[number, result] for result in _RESULTS},
            "total": sum(bins[number, result] for result in _RESULTS),
        }
        for number in range(min(used, default=0), max(used, default=-1) + 1)
    ]
