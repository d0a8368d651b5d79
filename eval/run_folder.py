"""The run folder, format 1. docs/evaluating.md describes its files."""

import hashlib
import json
import os
import re
from collections import Counter
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from filelock import FileLock, Timeout
from pydantic import BaseModel

from eval.result import Result
from eval.tasks import Task
from tools.base.errors import GaiaError, InputError

FORMAT = 1


class StoredTask(BaseModel):
    """One line of tasks.jsonl. The file is known by its digest, since its folder may move."""

    task_id: str
    question: str
    reference: Any = None
    level: str | None = None
    file_name: str | None = None
    file_sha256: str | None = None


@dataclass(frozen=True)
class Run:
    """A run folder's content."""

    folder: Path
    info: dict[str, Any]
    tasks: list[StoredTask]
    attempts: list[Result]

    @property
    def results(self) -> dict[str, Result]:
        """The last attempt at each task, which is the one that counts."""
        return {result.task_id: result for result in self.attempts}


def is_run(folder: Path) -> bool:
    return (folder / "run.json").is_file()


def read_run(folder: Path) -> Run:
    """Read a run, also while it is being written."""
    if not is_run(folder):
        raise InputError(f"{folder} is not a run folder: it has no run.json.")
    try:
        info = dict(json.loads((folder / "run.json").read_bytes()))
    except (ValueError, TypeError) as error:
        raise InputError(f"{folder / 'run.json'} is damaged: {error}") from error
    if info.get("format") != FORMAT:
        raise InputError(
            f"{folder} has format {info.get('format')}. Upgrade gaia-agent to read it."
        )
    tasks = _read_lines(folder / "tasks.jsonl", StoredTask)
    return Run(folder, info, tasks, _read_lines(folder / "results.jsonl", Result))


class RunWriter:
    """Appends results. Get one from `open_run`."""

    def __init__(self, run: Run) -> None:
        self._folder = run.folder
        self._attempts = Counter(result.task_id for result in run.attempts)
        self.finished = {key for key, result in run.results.items() if result.status != "error"}

    def append(self, result: Result) -> None:
        """The result is on the disk when this returns."""
        self._attempts[result.task_id] += 1
        trace = f"traces/{_file_stem(result.task_id)}.{self._attempts[result.task_id]}.json"
        steps = {"task_id": result.task_id, "steps": result.steps}
        _write(self._folder / trace, _encode(steps, indent=2), "wb")
        line = _encode(result.model_dump() | {"trace": trace})
        _write(self._folder / "results.jsonl", line, "ab")


@contextmanager
def open_run(folder: Path, info: dict[str, Any], tasks: Sequence[Task]) -> Iterator[RunWriter]:
    """Start a run in `folder`, or resume the one that is there, as its only writer."""
    try:
        if not is_run(folder) and (folder / "results.jsonl").exists():
            raise InputError(f"{folder} holds results but no run.json. Choose another --out.")
        if not folder.exists():
            folder.mkdir(parents=True)
            # GAIA's terms forbid resharing, wherever the user puts the folder.
            (folder / ".gitignore").write_text("*\n", encoding="utf-8")
        (folder / "traces").mkdir(exist_ok=True)
        lock = FileLock(folder / ".lock").acquire(blocking=False)
    except Timeout:
        raise InputError(
            f"Another run is writing {folder}. Wait, or choose another --out."
        ) from None
    except OSError as error:
        raise InputError(f"Cannot write a run in {folder}: {error.strerror}.") from error
    with lock:
        if not is_run(folder):
            _replace(folder / "run.json", _encode({"format": FORMAT, **info}, indent=2))
        run = read_run(folder)
        _check_fingerprint(run, info["fingerprint"])
        merged = _merge(run, tasks)
        _replace(folder / "tasks.jsonl", b"".join(_encode(task.model_dump()) for task in merged))
        _repair(folder / "results.jsonl")
        yield RunWriter(run)


def _check_fingerprint(run: Run, now: dict[str, Any]) -> None:
    """Only stored keys count, so a setting that a later release adds does not block a resume."""
    changes = [
        f"{key} was {value!r} and is now {now[key]!r}"
        for key, value in run.info["fingerprint"].items()
        if key in now and now[key] != value
    ]
    if changes:
        raise InputError(
            f"Cannot resume {run.folder}: {'; '.join(changes)}.\n"
            "Restore that, or start a new run with --out."
        )


def _merge(run: Run, tasks: Sequence[Task]) -> list[StoredTask]:
    """The stored tasks and the selected ones. A reference may be corrected; a question may not."""
    merged = {task.task_id: task for task in run.tasks}
    answered = {key for key, result in run.results.items() if result.status != "error"}
    for task in tasks:
        new = StoredTask(
            task_id=task.task_id,
            question=task.question,
            reference=task.reference,
            level=task.level,
            file_name=task.file.name if task.file else None,
            file_sha256=_digest(task.file) if task.file else None,
        )
        old = merged.get(task.task_id, new)
        if task.task_id in answered and (old.question, old.file_sha256) != (
            new.question,
            new.file_sha256,
        ):
            raise InputError(
                f"Cannot resume {run.folder}: the question or file of task {task.task_id} has "
                "changed since it was answered.\nStart a new run with --out."
            )
        merged[task.task_id] = new
    return list(merged.values())


def _read_lines(path: Path, kind: type[BaseModel]) -> list[Any]:
    lines = path.read_bytes().split(b"\n") if path.exists() else []
    records = []
    for number, line in enumerate(lines, 1):
        try:
            if line.strip():
                records.append(kind.model_validate(json.loads(line)))
        except ValueError as error:
            if number < len(lines):  # Only a line with no newline can be a torn write.
                raise InputError(
                    f"{path}, line {number}, is damaged. Mend or delete it."
                ) from error
    return records


def _repair(path: Path) -> None:
    """Finish or remove a last line that has no newline."""
    with path.open("a+b") as file:
        file.seek(0)
        tail = file.read().rpartition(b"\n")[2]
        try:
            json.loads(tail)
        except ValueError:
            file.truncate(file.tell() - len(tail))
        else:
            file.write(b"\n")


def _file_stem(task_id: str) -> str:
    """Safe on every file system, and distinct even for ids that differ only in case."""
    digest = hashlib.sha256(_encode(task_id)).hexdigest()[:8]
    return f"{re.sub(r'[^A-Za-z0-9_-]', '_', task_id)[:40]}-{digest}"


def _digest(path: Path) -> str:
    with path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()


def _encode(value: Any, indent: int | None = None) -> bytes:
    text = json.dumps(value, ensure_ascii=False, indent=indent)
    # Some readers end a line at these. A lone surrogate likewise becomes its JSON escape.
    text = re.sub("[\x85\u2028\u2029]", lambda match: f"\\u{ord(match[0]):04x}", text)
    return f"{text}\n".encode("utf-8", "backslashreplace")


def _replace(path: Path, data: bytes) -> None:
    partial = path.with_suffix(".partial")
    _write(partial, data, "wb")
    try:
        partial.replace(path)
    except PermissionError as error:  # On Windows, while another program has it open.
        raise GaiaError(f"Cannot replace {path}. Close it, and try again.") from error


def _write(path: Path, data: bytes, mode: str) -> None:
    try:
        with path.open(mode) as file:
            file.write(data)
            file.flush()
            os.fsync(file.fileno())
    except OSError as error:
        raise GaiaError(
            f"Cannot write {path}: {error.strerror}.\nMend that, and the same command resumes."
        ) from error
