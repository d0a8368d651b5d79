"""Tasks, and choosing some of them from a source."""

import re
import unicodedata
from collections import Counter
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path, PureWindowsPath
from typing import Any

from eval.tasks.columns import NOTES, Columns, as_text, simplified
from eval.tasks.sources import Origin, open_source
from tools.base.errors import InputError
from tools.base.record import Record, digest

TaskSource = str | Path | Iterable[Any]
"""A name or a path, or from Python: tasks, mappings or a pandas DataFrame."""
SAMPLE_NOTE = "The sample checks your set-up. This is not a GAIA score."
_DUMMY_ID = "0-0-0-0-0"  # A placeholder row in GAIA's test split.
_HIDDEN = "?"  # What the test split has in place of its answers.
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
    """Why the task's file is unavailable. A run records this as an error, and does not guess."""
    record: Record | None = field(default=None, compare=False, repr=False)
    """Set by the runner. The solver saves its steps here, and finds those from before a pause."""
    columns: Mapping[str, str] = field(default_factory=dict, compare=False, repr=False)
    """The task's other columns. They may reveal the answer, so they never reach the agent."""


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
    rerun: dict[str, Any] | None = None
    """For a rerun: the earlier run (`of`), the `groups`, and whether references chose the tasks."""
    files: Sequence[Path] = ()
    """The files and folders on this computer that hold the references."""

    @property
    def ids(self) -> set[str]:
        return {task.task_id for task in self.tasks}


def load_tasks(source: TaskSource = "sample", **selection: Any) -> list[Task]:
    """The tasks of `source`. `selection` takes the keywords of `load_task_set`."""
    return list(load_task_set(source, **selection).tasks)


def load_task_set(
    source: TaskSource,
    *,
    split: str = "validation",
    levels: Iterable[int | str] = (),
    ids: Iterable[str] = (),
    course: bool = False,
    limit: int | None = None,
    revision: str | None = None,
    token: str | None = None,
    columns: Mapping[str, str] | None = None,
) -> TaskSet:
    """Load the first `limit` tasks that pass the filters `levels`, `ids` and `course`.

    Only their attachments are fetched. `revision` and `token` are for the Hub. `columns` names
    columns with unusual names, as in `{"question": "query"}`. Raises `InputError`, naming the row,
    for a task that could not be run.
    """
    named = Columns(columns)
    if isinstance(source, str | Path):
        origin = open_source(source, split, revision, token, named.names["question"])
    else:
        origin = _in_memory(source)
    entries: dict[str, _Entry] = {}
    for entry in _entries(origin, named):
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
    return TaskSet(
        origin.name,
        tasks,
        origin.split,
        origin.revision,
        placeholders,
        len(entries),
        files=origin.files,
    )


@dataclass(frozen=True)
class _Entry:
    """A row, before its attachment has been looked for."""

    task: Task
    place: str
    file_name: str | None
    file_path: str | None
    in_course: bool


def _in_memory(source: Any) -> Origin:
    """Make a source of Python objects. A `Task` may have any file.

    A mapping's file is relative to the working folder.
    """
    items = source.to_dict("records") if hasattr(source, "columns") else source
    rows, files = [], {}
    for number, item in enumerate(items, 1):
        if isinstance(item, Task):
            name = item.file and f"{number}/{Path(item.file).name}"
            files[name] = item.file
            own = {"task_id": item.task_id, "question": item.question, "level": item.level}
            item = {**item.columns, **own, "final_answer": item.reference, "file_name": name}
        if not isinstance(item, Mapping):
            raise InputError(f"Item {number} of the tasks is neither a Task nor a mapping.")
        rows.append((f"item {number}", {str(name): value for name, value in item.items()}))

    def find(name: str, _: str | None) -> Path:
        return Path(files.get(name) or name).absolute()

    return Origin("local:tasks", "The list of tasks", rows, find, "validation")


def _entries(origin: Origin, columns: Columns) -> Iterator[_Entry]:
    """Yield each row's entry. If no row has an id, use a digest of the question and file name.

    Such an id stays the same when rows are sorted or other cells are edited.
    """
    rows = list(origin.rows)
    columns.choose([row for _, row in rows], origin.where)
    split = [columns.split(row, f"{origin.where}, {place}") for place, row in rows]
    has_ids, seen = any("id" in parts for parts, _ in split), Counter[str]()
    for (place, row), (parts, extra) in zip(rows, split, strict=True):
        if not has_ids:
            words = unicodedata.normalize("NFC", parts.get("question", "")).split()
            seen[key := digest([words, parts.get("file")])[:12]] += 1
            parts["id"] = key if seen[key] == 1 else f"{key}-{seen[key]}"
        yield _entry(row, parts, extra, f"{origin.where}, {place}")


def _entry(row: dict[str, Any], parts: dict[str, str], extra: dict[str, str], place: str) -> _Entry:
    if "id" not in parts or "question" not in parts:
        missing = "question" if "id" in parts else "task_id"
        filled = ", ".join(name for name, value in row.items() if as_text(value)) or "nothing"
        advice = "If its column has another name, add --column question=NAME."
        raise InputError(
            f"{place}: the task has no {missing}. It has: {filled}.",
            advice if "id" in parts else "",
        )
    reference, file_name, file_path = map(parts.get, ("answer", "file", "file_path"))
    level = _level(parts["level"]) if "level" in parts else None
    reference = None if reference == _HIDDEN else reference
    task = Task(parts["id"], parts["question"], reference, level, columns=extra)

    file_name = file_name or file_path
    # A task file from someone else must not be able to send this user's own files to a model.
    if file_name and _is_outside_folder(file_name):
        raise InputError(
            f"{place}: the file {file_name} must be in or below the task file's folder."
        )
    # Ignore a path outside the folder, such as one into the cache of the file's author.
    file_path = None if file_path and _is_outside_folder(file_path) else file_path
    in_course = level == "1" and any(_is_short(row[n]) for n in row if simplified(n) == NOTES)
    return _Entry(task, place, file_name and file_name.replace("\\", "/"), file_path, in_course)


def _level(text: str) -> str:
    """`1`, `1.0`, `1.00E+00` and `Level 1` are one level. A name such as `easy` stays as it is."""
    digit = re.fullmatch(r"(?i)(?:level ?)?(\d+)(?:[.,]0+)?(?:e\+0+)?", text)
    return str(int(digit[1])) if digit else text


def _is_outside_folder(name: str) -> bool:
    path = PureWindowsPath(name)  # This class understands both kinds of slash, and drive letters.
    return bool(path.anchor) or ".." in path.parts


def _is_short(notes: Any) -> bool:
    """Whether the annotator's counts are below `_COURSE_LIMITS`. False if one is not a number."""
    return isinstance(notes, dict) and all(
        (count := as_text(notes.get(name))).isdecimal() and int(count) < limit
        for name, limit in _COURSE_LIMITS.items()
    )


def _with_file(entry: _Entry, origin: Origin) -> Task:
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
