"""Load tasks from the bundled sample, a folder in GAIA's layout, or one task file."""

import json
import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from eval.task_files import read_rows
from tools.base.errors import InputError

SAMPLE = Path(__file__).with_name("sample")
SAMPLE_NOTE = "The sample checks your set-up. This is not a GAIA score."
_DUMMY_ID = "0-0-0-0-0"  # A placeholder row in GAIA's test split.
_HIDDEN = "?"  # What the test split has in place of its answers.
# The names that a column may have, in lower case and without spaces or underscores.
_COLUMNS = {
    "task_id": ("taskid", "id"),
    "question": ("question",),
    "reference": ("finalanswer", "answer", "reference"),
    "level": ("level",),
    "file": ("filename", "file"),
}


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


@dataclass(frozen=True)
class TaskSet:
    """The selected tasks, and where they came from."""

    name: str
    tasks: Sequence[Task]
    split: str | None = None
    revision: str | None = None
    placeholders: Sequence[Task] = ()
    """Rows that are never run, but that the leaderboard counts."""


def load_tasks(
    source: str | Path = "sample",
    *,
    split: str = "validation",
    levels: Iterable[int | str] = (),
    limit: int | None = None,
) -> list[Task]:
    """The first `limit` tasks of `source` that have one of `levels`.

    Raises `InputError`, naming the row, for a task that could not be run.
    """
    path = _task_file(source, split)
    tasks: dict[str, Task] = {}
    for place, row in read_rows(path):
        task = _task(row, path.parent, f"{path}, {place}")
        if task.task_id in tasks:
            raise InputError(f"{path}, {place}: the id {task.task_id} is used twice.")
        tasks[task.task_id] = task
    tasks.pop(_DUMMY_ID, None)

    wanted = {str(level) for level in levels}
    selected = [task for task in tasks.values() if not wanted or task.level in wanted][:limit]
    if not selected:
        of_level = f" of level {' or '.join(sorted(wanted))}" if wanted else ""
        raise InputError(f"{path} holds no task{of_level}.")
    for task in selected:
        if task.file and not task.file.is_file():
            raise InputError(f"Task {task.task_id} needs the file {task.file}, which is missing.")
    return selected


def _task_file(source: str | Path, split: str) -> Path:
    path = SAMPLE if source == "sample" else Path(source)
    if path.is_file():
        return path
    if not path.is_dir():
        raise InputError(
            f"There is no file or folder {source}. "
            "Give `sample`, a task file, or a downloaded copy of a dataset in GAIA's layout."
        )
    folders = [path / "2023" / split, path / split]
    if split == "validation" or path.name == split:
        folders.append(path)
    for folder in folders:
        if (folder / "metadata.jsonl").is_file():
            return folder / "metadata.jsonl"
    raise InputError(f"{source} has no {split} split: 2023/{split}/metadata.jsonl is missing.")


def _task(row: dict[str, Any], folder: Path, place: str) -> Task:
    cells = {re.sub(r"[\s_-]", "", name).lower(): _text(value) for name, value in row.items()}
    values = {
        field: next((cells[name] for name in names if cells.get(name)), None)
        for field, names in _COLUMNS.items()
    }
    task_id, question, reference, level, name = values.values()
    if not task_id or not question:
        missing = "question" if task_id else "task_id"
        raise InputError(f"{place}: the task has no {missing}. It has: {', '.join(row)}.")
    # A task file from someone else must not be able to send this user's own files to a model.
    name = name and name.replace("\\", "/")
    if name and (Path(name).anchor or ".." in Path(name).parts):
        raise InputError(f"{place}: the file {name} must be in or below the task file's folder.")
    return Task(
        task_id=task_id,
        question=question,
        reference=None if reference == _HIDDEN else reference,
        level=level and level.removesuffix(".0"),
        file=folder.absolute() / name if name else None,
    )


def _text(value: Any) -> str:
    if isinstance(value, list):
        return ", ".join(map(_text, value))
    return "" if value is None else value.strip() if isinstance(value, str) else json.dumps(value)
