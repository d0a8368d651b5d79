"""The run folder, format 1. docs/evaluating.md describes its files."""

import hashlib
import json
import re
from collections import Counter, defaultdict
from collections.abc import Collection, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

from filelock import FileLock, Timeout
from pydantic import BaseModel

from eval import disk
from eval.result import Result
from eval.tasks import Task
from tools.base.errors import InputError

FORMAT = 1
_FILES = ("run.json", "tasks.jsonl", "results.jsonl", "submissions.jsonl")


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
        """The last attempt at each task that ran to its end, which is the one that counts."""
        return {result.task_id: result for result in self.attempts if not result.interrupted}

    @property
    def attempts_by_task(self) -> dict[str, list[Result]]:
        attempts = defaultdict(list)
        for result in self.attempts:
            attempts[result.task_id].append(result)
        return attempts

    @property
    def finished(self) -> set[str]:
        """The tasks that a resume leaves alone."""
        return {key for key, result in self.results.items() if result.status != "error"}

    @property
    def kind(self) -> str:
        return str(self.info.get("kind", "gaia"))

    def only(self, task_ids: Collection[str]) -> "Run":
        wanted = set(task_ids)
        return replace(
            self,
            tasks=[task for task in self.tasks if task.task_id in wanted],
            attempts=[result for result in self.attempts if result.task_id in wanted],
        )

    def steps(self, result: Result) -> list[dict[str, Any]]:
        """The steps of an attempt. A trace that was deleted or damaged has none."""
        try:
            # By name alone: a folder from someone else must not lead to this user's own files.
            path = self.folder / "traces" / Path(result.trace or "").name
            return [dict(step) for step in json.loads(path.read_bytes())["steps"]]
        except (OSError, ValueError, LookupError, TypeError):
            return []


def is_run(folder: Path) -> bool:
    return (folder / "run.json").is_file()


def read_run(folder: Path) -> Run:
    """Read a run, also while it is being written."""
    if not is_run(folder):
        inside = min(folder.glob("*/run.json"), default=None)
        advice = (
            f" Name a run inside it, such as {inside.parent}, or use `compare`." if inside else ""
        )
        raise InputError(f"{folder} is not a run folder: it has no run.json.{advice}")
    try:
        info = dict(json.loads((folder / "run.json").read_bytes()))
    except (ValueError, TypeError) as error:
        raise InputError(f"{folder / 'run.json'} is damaged: {error}") from error
    if info.get("format") != FORMAT:
        raise InputError(
            f"{folder} has format {info.get('format')}. Upgrade gaia-agent to read it."
        )
    tasks = disk.read_lines(folder / "tasks.jsonl", StoredTask.model_validate)
    return Run(
        folder, info, tasks, disk.read_lines(folder / "results.jsonl", Result.model_validate)
    )


class RunWriter:
    """Appends results. Get one from `open_run`."""

    def __init__(self, run: Run) -> None:
        self.run = run
        """The folder's content when it was opened."""
        self._folder = run.folder
        self._attempts = Counter(result.task_id for result in run.attempts)

    def append(self, result: Result) -> None:
        """The result is on the disk when this returns."""
        self._attempts[result.task_id] += 1
        trace = f"traces/{_file_stem(result.task_id)}.{self._attempts[result.task_id]}.json"
        steps = {"task_id": result.task_id, "steps": result.steps}
        try:
            disk.replace(self._folder / trace, disk.encode(steps, indent=2))
        finally:  # A disk with no room for the trace may have room for the answer.
            line = disk.encode(result.model_dump() | {"trace": trace})
            disk.append(self._folder / "results.jsonl", line)


def write_output(file: Path, content: bytes) -> None:
    """Write something made from a run, but never over a file of any run."""
    if file.name.lower() in _FILES and is_run(file.parent):
        raise InputError(f"{file} is part of a run. Choose another name.")
    if file.is_dir() or not file.parent.is_dir():
        raise InputError(f"Cannot write {file}. Name a file in a folder that exists.")
    disk.replace(file, content)


def append_submission(folder: Path, submission: dict[str, Any]) -> None:
    """Keep what was sent to a scoring service, and its reply."""
    disk.repair(folder / "submissions.jsonl")
    disk.append(folder / "submissions.jsonl", disk.encode(submission))


def read_submissions(folder: Path) -> list[dict[str, Any]]:
    return disk.read_lines(folder / "submissions.jsonl", dict)


@contextmanager
def open_run(
    folder: Path, info: dict[str, Any], tasks: Sequence[Task | StoredTask]
) -> Iterator[RunWriter]:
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
            disk.replace(folder / "run.json", disk.encode({"format": FORMAT, **info}, indent=2))
        run = read_run(folder)
        merged = check_resume(run, info, tasks)
        if info.get("prices") not in (None, run.info.get("prices")):
            run.info["prices"] = info["prices"]
            disk.replace(folder / "run.json", disk.encode(run.info, indent=2))
        disk.replace(
            folder / "tasks.jsonl", b"".join(disk.encode(task.model_dump()) for task in merged)
        )
        disk.repair(folder / "results.jsonl")
        yield RunWriter(replace(run, tasks=merged))


def check_resume(
    run: Run, info: dict[str, Any], tasks: Sequence[Task | StoredTask]
) -> list[StoredTask]:
    """The tasks that `run` would then hold. Raises `InputError` if it cannot take them."""
    if run.kind != info.get("kind", "gaia"):
        raise InputError(f"{run.folder} holds a run of kind {run.kind}. Choose another --out.")
    _check_fingerprint(run, info["fingerprint"])
    return _merge(run, [task if isinstance(task, StoredTask) else _store(task) for task in tasks])


def _check_fingerprint(run: Run, now: dict[str, Any]) -> None:
    """Only stored keys count, so a setting that a later release adds does not block a resume."""
    changes = [
        f"{key} was {value!r} and is now {now[key]!r}"
        if key != "prompt"
        else "the prompt's text has changed"
        for key, value in run.info.get("fingerprint", {}).items()
        if key in now and now[key] != value
    ]
    if changes:
        raise InputError(
            f"Cannot resume {run.folder}: {'; '.join(changes)}.",
            "Restore that, or start a new run with --out.",
        )


def _merge(run: Run, tasks: Sequence[StoredTask]) -> list[StoredTask]:
    """The stored tasks and the selected ones. A reference may be corrected; a question may not."""
    merged = {task.task_id: task for task in run.tasks}
    finished = run.finished
    for new in tasks:
        old = merged.get(new.task_id, new)
        if new.file_name and not new.file_sha256:  # Out of reach today, which is not a change.
            new = new.model_copy(update={"file_sha256": old.file_sha256})
        changed = (old.question, old.file_sha256) != (new.question, new.file_sha256)
        if changed and new.task_id in finished:
            raise InputError(
                f"Cannot resume {run.folder}: the question or file of task {new.task_id} has "
                "changed since it was answered.",
                "Start a new run with --out.",
            )
        merged[new.task_id] = new
    return list(merged.values())


def _store(task: Task) -> StoredTask:
    return StoredTask(
        task_id=task.task_id,
        question=task.question,
        reference=task.reference,
        level=task.level,
        file_name=task.file.name if task.file else None,
        file_sha256=_digest(task.file) if task.file and not task.unavailable else None,
    )


def _file_stem(task_id: str) -> str:
    """Safe on every file system, and distinct even for ids that differ only in case."""
    digest = hashlib.sha256(disk.encode(task_id)).hexdigest()[:8]
    return f"{re.sub(r'[^A-Za-z0-9_-]', '_', task_id)[:40]}-{digest}"


def _digest(path: Path) -> str:
    try:
        with path.open("rb") as file:
            return hashlib.file_digest(file, "sha256").hexdigest()
    except OSError as error:
        raise InputError(f"Cannot read {path}: {error.strerror}.") from error
