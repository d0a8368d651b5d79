"""A run as one HTML file that loads nothing else."""

import base64
import hashlib
import math
import re
from collections import Counter
from pathlib import Path
from typing import Any

import jinja2

from eval.report import wording
from eval.report.causes import CAUSES, cause_of
from eval.report.settings import change_for_sharing, model_name, settings_in_words
from eval.report.stages import STAGES, effects, stage_texts, verdicts
from eval.report.summary import summarise, usage
from eval.result import Result
from eval.rows import Row, rows_of
from eval.run_folder import Run
from tools.base.errors import InputError

_FOLDER = Path(__file__).parent
# What became of a task. Each has a colour in page.css.
_RESULTS = {"right": "Right", "answered": "Answered", **CAUSES, "pending": "Pending"}
_STEP_FIELDS = ("number", "attempt", "plan", "code", "observation", "error", "seconds")


def render_page(run: Run, *, shareable: bool = False) -> bytes:
    """A `shareable` page holds no question, answer, file name, error message or trace."""
    if run.kind != "gaia":
        raise InputError(f"A run of kind {run.kind} has no HTML report. Use `report` or `export`.")
    attempts = run.attempts_by_task
    tasks = []
    for row in rows_of(run):
        tried = attempts.get(row.task.task_id, [])
        spent = usage(Run(run.folder, run.info, [row.task], tried))
        tasks.append(_figures(row, spent) | ({} if shareable else _content(row, tried, run)))
    summary = summarise(run)
    if shareable:
        summary["model"] = model_name(summary["model"])
        summary["changes"] = list(map(change_for_sharing, summary["changes"]))
    script = _read("page.js")
    templates = jinja2.Environment(autoescape=True, trim_blocks=True, lstrip_blocks=True)
    page = templates.from_string(_read("page.html")).render(
        name=run.folder.resolve().name,
        info=run.info,
        summary=summary,
        settings=settings_in_words(run.info, shareable=shareable),
        tasks=tasks,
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


def _read(name: str) -> str:
    return (_FOLDER / name).read_text(encoding="utf-8")


def _figures(row: Row, spent: dict[str, Any]) -> dict[str, Any]:
    """What may be shared of a task."""
    return {
        "id": row.task.task_id,
        "level": row.task.level or "none",
        "attachment": row.attachment,
        "result": cause_of(row) or row.outcome,
        "tokens": spent["input_tokens"] + spent["output_tokens"],
        "cost": spent["cost"],
        "seconds": spent["seconds"],
        "flags": [wording.flag(name) for name in row.result.flags] if row.result else [],
        "effects": sorted(" ".join(effect) for effect in effects(row)),
        "failures": row.result.tool_use.failures if row.result else 0,
    }


def _content(row: Row, tried: list[Result], run: Run) -> dict[str, Any]:
    """What GAIA's terms keep private."""
    result = row.result or (tried[-1] if tried else None)
    content = {
        "question": row.task.question,
        "reference": row.task.reference,
        "file": row.task.file_name,
        "tries": len(tried),
        "steps": [_step(step) for step in run.steps(result)] if result else [],
    }
    if result:
        content |= result.model_dump(include={"answer", "error", "stopped_by", "votes"})
    if result and result.status != "error":
        judged = verdicts(row, "gaia"), verdicts(row, "course")
        content["stages"] = list(zip(stage_texts(result), *judged, strict=True))
    return content


def _step(step: dict[str, Any]) -> dict[str, Any]:
    """The reply's code is shown by itself, so the thought is what comes before it."""
    reply, code = str(step.get("reply") or ""), step.get("code")
    thought = reply.partition(code)[0] if code else reply
    return {name: step.get(name) for name in _STEP_FIELDS} | {
        "thought": re.sub(r"(?:```\w*|<code>)\Z", "", thought.strip()).strip(),
        "tokens": step.get("input_tokens", 0) + step.get("output_tokens", 0),
    }


def _histogram(tasks: list[dict[str, Any]]) -> list[dict[str, Any]]:
    """Tasks by their tokens, in bins that double, since a few tasks take most of them."""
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
