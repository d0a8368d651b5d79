"""Tasks, and choosing some of them from a source."""

import json
import math
import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path, PureWindowsPath
from typing import Any

from eval.sources import Source, open_source
from tools.base.errors import InputError
from tools.base.record import Record

SAMPLE_NOTE = "The sample checks your set-up. This is not a GAIA score."
_DUMMY_ID = "0-0-0-0-0"  # A placeholder row in GAIA's test split.
_HIDDEN = "?"  # What the test split has in place of its answers.
# The names that a column may have, in lower case and without spaces or underscores.
_COLUMNS = {
    "task_id": ("taskid", "id"),
    "question": ("question",),
    "reference": (
        "finalanswer",
        "answer",
        "reference",
        "groundtruth",
        "expectedanswer",
        "correctanswer",
        "expected",
        "target",
    ),
    "level": ("level",),
    "file_name": ("filename", "file", "attachment"),
    "file_path": ("filepath",),
}
# The course took the level 1 tasks for which the annotator counted fewer than these.
_COURSE_LIMITS = {"Number of tools": 3, "Number of steps": 6}


@dataclass(frozen=True)
class Task:
    """A question. Its reference answer is for the scorers, and never reaches the agent."""

    task_id: str
    question: str
    reference: Any = None
    """Text, or for an extraction a dict."""
    level: str | None = None
    file: Path | None = None
    unavailable: str | None = None
    """Why its file cannot be had. A run records that as an error, and does not guess."""
    record: Record | None = field(default=None, compare=False, repr=False)
    """Set by the runner: where the solver keeps each step, and finds those before a pause."""


@dataclass(frozen=True)
class TaskSet:
    """The selected tasks, and where they came from."""

    name: str
    tasks: Sequence[Task]
    split: str | None = None
    revision: str | None = None
    placeholders: Sequence[Task] = ()
    """Rows that are never run, but that the leaderboard counts."""
    size: int | None = None
    """How many tasks there were to select from."""


def load_tasks(source: str | Path = "sample", **selection: Any) -> list[Task]:
    """The tasks of `source`. `selection` takes the keywords of `load_task_set`."""
    return list(load_task_set(source, **selection).tasks)


def load_task_set(
    source: str | Path,
    *,
    split: str = "validation",
    levels: Iterable[int | str] = (),
    ids: Iterable[str] = (),
    course: bool = False,
    limit: int | None = None,
    revision: str | None = None,
    token: str | None = None,
) -> TaskSet:
    """The first `limit` tasks that have one of `levels` and of `ids`, and are the `course`'s.

    Only their attachments are fetched. `revision` and `token` are for the Hub. Raises
    `InputError`, naming the row, for a task that could not be run.
    """
    origin = open_source(source, split, revision, token)
    entries: dict[str, _Entry] = {}
    for place, row in origin.rows:
        entry = _entry(row, f"{origin.where}, {place}")
        if (key := entry.task.task_id) in entries:
            raise InputError(f"{entry.place}: the id {key} is used twice.")
        entries[key] = entry
    dummy = entries.pop(_DUMMY_ID, None)

    wanted_levels, wanted_ids = {_level(str(level)) for level in levels}, set(ids)
    if unknown := wanted_ids - entries.keys():
        raise InputError(f"{origin.where} has no task with the id {', '.join(sorted(unknown))}.")
    selected = [
        entry
        for key, entry in entries.items()
        if (entry.task.level in wanted_levels or not wanted_levels)
        and (key in wanted_ids or not wanted_ids)
        and (entry.in_course or not course)
    ]
    if not selected:
        which = f" of level {' or '.join(sorted(wanted_levels))}" if wanted_levels else ""
        which += " among those ids" if wanted_ids else ""
        which += " for the course, which goes by GAIA's Annotator Metadata" if course else ""
        held = sorted({entry.task.level for entry in entries.values() if entry.task.level})
        hint = f" Its levels are: {', '.join(held)}." if held and wanted_levels - set(held) else ""
        raise InputError(f"{origin.where} holds no task{which}.{hint}")
    tasks = [_with_file(entry, origin) for entry in selected[:limit]]
    placeholders = [dummy.task] if dummy else []
    return TaskSet(origin.name, tasks, origin.split, origin.revision, placeholders, len(entries))


@dataclass(frozen=True)
class _Entry:
    """A row, before its attachment has been looked for."""

    task: Task
    place: str
    file_name: str | None
    file_path: str | None
    in_course: bool


def _entry(row: dict[str, Any], place: str) -> _Entry:
    cells = {re.sub(r"[\s_-]", "", name).lower(): value for name, value in row.items()}
    task_id, question, reference, level, file_name, file_path = (
        next(filter(None, (_text(cells.get(name)) for name in names)), None)
        for names in _COLUMNS.values()
    )
    if not task_id or not question:
        missing = "question" if task_id else "task_id"
        filled = ", ".join(name for name, value in row.items() if _text(value)) or "nothing"
        raise InputError(f"{place}: the task has no {missing}. It has: {filled}.")
    level = level and _level(level)
    task = Task(task_id, question, None if reference == _HIDDEN else reference, level)

    file_name = file_name or file_path
    # A task file from someone else must not be able to send this user's own files to a model.
    if file_name and _leads_out(file_name):
        raise InputError(
            f"{place}: the file {file_name} must be in or below the task file's folder."
        )
    file_path = None if file_path and _leads_out(file_path) else file_path  # Someone's old cache.
    in_course = level == "1" and _is_short(cells.get("annotatormetadata"))
    return _Entry(task, place, file_name and file_name.replace("\\", "/"), file_path, in_course)


def _level(text: str) -> str:
    """`1`, `1.0`, `1.00E+00` and `Level 1` are one level. A name such as `easy` stays as it is."""
    digit = re.fullmatch(r"(?i)(?:level ?)?(\d+)(?:[.,]0+)?(?:e\+0+)?", text)
    return str(int(digit[1])) if digit else text


def _leads_out(name: str) -> bool:
    path = PureWindowsPath(name)  # It knows both kinds of slash, and drives.
    return bool(path.anchor) or ".." in path.parts


def _is_short(notes: Any) -> bool:
    """The counts are free text, and a task with one that is no number is left out."""
    return isinstance(notes, dict) and all(
        (count := _text(notes.get(name))).isdecimal() and int(count) < limit
        for name, limit in _COURSE_LIMITS.items()
    )


def _with_file(entry: _Entry, origin: Source) -> Task:
    if not entry.file_name:
        return entry.task
    needs = f"{entry.place}: task {entry.task.task_id} needs the file"
    try:
        file = origin.find(entry.file_name, entry.file_path)
    except InputError as error:
        raise InputError(f"{needs} {entry.file_name}. {error}") from error
    if not file.is_file():
        raise InputError(f"{needs} {file}, which is missing.")
    return replace(entry.task, file=file)


def _text(value: Any) -> str:
    if isinstance(value, list):
        return ", ".join(map(_text, value))
    if value is None or (isinstance(value, float) and math.isnan(value)):  # As pandas saves a gap.
        return ""
    return json.dumps(value, default=str) if isinstance(value, bool | dict) else str(value).strip()
