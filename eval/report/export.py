"""A run as a file for GAIA's leaderboard, for a spreadsheet, or as its model calls."""

import csv
import io
import json
import re
from collections import Counter
from collections.abc import Iterable, Iterator
from typing import Any

from eval.base import disk
from eval.report.causes import cause_of
from eval.report.stages import stage_texts
from eval.report.summary import tool_use, usage
from eval.scorers.rows import TaskRow, rows_of
from eval.store.stored_run import Run
from eval.store.verdicts import scores_of
from tools.base.errors import InputError

LEADERBOARD_ROWS = {"1": 93, "2": 159, "3": 49}
# A spreadsheet takes these for the start of a formula. A plain negative number is harmless.
_FORMULA = re.compile(r"(?!-\d+(?:\.\d+)?\Z)(?:\s*[=+\-@\uff1d\uff0b\uff0d\uff20]|[\t\r])")


def leaderboard_file(run: Run, *, traces: bool = False) -> bytes:
    """Return JSON Lines with a row for every task. An unanswered task gets an empty answer."""
    if run.kind != "gaia":
        raise InputError(f"GAIA's leaderboard takes no run of kind {run.kind}. Use --format csv.")
    lines = []
    for row in rows_of(run):
        answer = row.result.answer if row.result and row.result.status == "answered" else ""
        line = {"task_id": row.task.task_id, "model_answer": str(answer)}
        if traces and row.result:
            replies = (str(step.get("reply", "")) for step in run.steps(row.result))
            line["reasoning_trace"] = "\n\n".join(replies)
        lines.append(line)
    lines += [{"task_id": key, "model_answer": ""} for key in run.info.get("placeholders", {})]
    return b"".join(map(disk.encode, lines))


def leaderboard_problems(run: Run) -> list[str]:
    """Why the leaderboard would refuse this run's file."""
    problems = []
    if (split := run.info.get("split")) != "test":
        problems.append(f"It takes only GAIA's test split, and this run's is {split or 'unnamed'}.")
    placeholders = run.info.get("placeholders", {})
    levels = Counter([*(task.level for task in run.tasks), *placeholders.values()])
    if levels != LEADERBOARD_ROWS:
        wanted = ", ".join(map(str, LEADERBOARD_ROWS.values()))
        found = ", ".join(str(levels.pop(level, 0)) for level in LEADERBOARD_ROWS)
        others = f", and {levels.total()} of no such level" if levels else ""
        problems.append(f"It needs {wanted} rows of levels 1 to 3, and this has {found}{others}.")
    ids = Counter([*(task.task_id for task in run.tasks), *placeholders])
    if repeated := [key for key, times in ids.items() if times > 1]:
        problems.append(f"It takes each id once, and this repeats {', '.join(repeated)}.")
    return problems


def chat_lines(run: Run) -> Iterator[bytes]:
    """Yield a JSON line for each model call, one at a time because they can be large."""
    results = run.results
    for task in run.tasks:
        counted = results[task.task_id].calls if task.task_id in results else []
        for call in run.calls(task.task_id).as_sent():
            yield disk.encode({"task_id": task.task_id, **call, "used": call["number"] in counted})


def table_file(run: Run) -> bytes:
    """CSV with a row for every task."""
    records = table_rows(run)
    return csv_bytes([*records[:1], *(record.values() for record in records)])


def table_rows(run: Run) -> list[dict[str, Any]]:
    """Return a row for each task. The task set's other columns come last.

    A column with the same name as one of ours gets the prefix `task_`.
    """
    own, steps = scores_of(run), run.step_counts()
    extra = dict.fromkeys(name for task in run.tasks for name in task.columns)
    marked = {"selected_by_references": True} if run.is_selected_by_references else {}
    records = []
    for task, part in run.by_task():
        (row,), spent = rows_of(part), usage(part)
        record = {
            "task_id": task.task_id,
            "level": task.level,
            "file_name": task.file_name,
            "question": task.question,
            "reference": task.reference,
            "answer": row.result and row.result.answer,
            "outcome": row.outcome,
            "score": None if task.reference is None else row.score,
            **(_gaia_columns(row) if run.kind == "gaia" else {}),
            "stopped_by": row.result and row.result.stopped_by,
            "flags": row.result and " ".join(row.result.flags),
            "tool_failures": tool_use(part)["failures"],
            **{name: spent[name] for name in ("input_tokens", "output_tokens", "seconds", "cost")},
            "error": row.result and row.result.error,
            "steps": steps.get(task.task_id, 0),
            **{f"{kind}_score": own[kind].by_task.get(task.task_id) for kind in own},
            **marked,
        }
        for name in extra:
            record[f"task_{name}" if name in record else name] = task.columns.get(name)
        records.append(record)
    return records


def csv_bytes(rows: Iterable[Iterable[Any]]) -> bytes:
    """Text is quoted, and gets a leading `'` where a spreadsheet would run it as a formula."""
    file = io.StringIO()
    csv.writer(file, quoting=csv.QUOTE_NONNUMERIC).writerows(map(_cell, row) for row in rows)
    # Excel needs the byte order mark to read UTF-8.
    return file.getvalue().encode("utf-8-sig", "replace")


def _gaia_columns(row: TaskRow) -> dict[str, Any]:
    raw, stripped, formatted, _ = stage_texts(row.result) if row.result else [""] * 4
    return {
        "course_score": None if row.task.reference is None else float(row.right_for_course),
        "cause": cause_of(row),
        "raw": raw,
        "stripped": stripped,
        "formatted": formatted,
    }


def _cell(value: Any) -> Any:
    if isinstance(value, dict | list):
        return json.dumps(value, ensure_ascii=False)
    return f"'{value}" if isinstance(value, str) and _FORMULA.match(value) else value
