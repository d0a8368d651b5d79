"""Read, write and resume a run folder of format 1. docs/run-folder.md describes its files."""

import hashlib
import json
from collections import Counter
from collections.abc import Collection, Iterable, Iterator, Sequence
from contextlib import AbstractContextManager, contextmanager
from dataclasses import replace
from pathlib import Path
from typing import Any

from filelock import FileLock, Timeout

from agent.core.config import with_digests
from eval.base import disk
from eval.base.provenance import resumed_with
from eval.store import calls, records, resume
from eval.store.calls import CallLog
from eval.store.records import Header, TaskRecord
from eval.store.result import Result
from eval.store.stored_run import EarlierTask, Run, StoredTask, calls_path, file_stem
from eval.tasks.task import Task
from tools.base.errors import InputError
from tools.base.record import digest

FORMAT = 1
_FILES = (
    "run.json",
    "tasks.jsonl",
    "results.jsonl",
    "verdicts.jsonl",
    "submissions.jsonl",
    "earlier_tasks.jsonl",
)
# A trace repeats these fields of its result, so that `report` can tell if one side was changed.
COPIED = {"status", "raw", "stripped", "formatted", "answer", "input_tokens", "output_tokens"}


def is_run(folder: Path) -> bool:
    return (folder / "run.json").is_file()


def read_run(folder: Path) -> Run:
    """Read a run, also while it is being written. Tasks under way count as interrupted."""
    run = _read_written(folder)
    return replace(run, attempts=[*run.attempts, *records.unreported(folder, run.attempts)])


def _read_written(folder: Path) -> Run:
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
    for settings in (info.get("config"), info.get("fingerprint")):
        if isinstance(settings, dict) and "extra_body" in settings:  # Older runs hold its texts.
            settings["extra_body"] = with_digests(settings["extra_body"])
    tasks = disk.read_lines(folder / "tasks.jsonl", StoredTask.model_validate)
    attempts = disk.read_lines(folder / "results.jsonl", Result.model_validate)
    run = Run(folder, info, tasks, attempts)
    _mark_outdated(run)
    return run


def _mark_outdated(run: Run) -> None:
    """Mark the results for earlier versions of a task, unless the task has been changed back."""
    earlier = disk.read_lines(run.folder / "earlier_tasks.jsonl", EarlierTask.model_validate)
    tasks, attempts = {task.task_id: task for task in run.tasks}, run.attempts_by_task
    for old in reversed(earlier):
        is_current = old.task_id in tasks and old.asks_the_same(tasks[old.task_id])
        for result in attempts.get(old.task_id, [])[: old.results]:
            result.outdated = not is_current


def replace_tasks(folder: Path, tasks: Sequence[StoredTask]) -> None:
    """Replace the run's tasks. Results for a changed or removed task no longer count."""
    with lock_run(folder):
        run, new = _read_written(folder), {task.task_id: task for task in tasks}
        counts = Counter(result.task_id for result in run.attempts)
        earlier = [
            disk.encode(old.model_dump() | {"results": counts[old.task_id]})
            for old in run.tasks
            if not (old.task_id in new and old.asks_the_same(new[old.task_id]))
        ]
        if earlier:
            disk.repair(folder / "earlier_tasks.jsonl")
            disk.append(folder / "earlier_tasks.jsonl", b"".join(earlier))
        _write_tasks(folder, tasks)


def discard_steps(folder: Path, task_ids: Collection[str]) -> None:
    """Make these tasks start afresh, and not from the steps of a try that was cut off."""
    with lock_run(folder):
        _report_killed(_read_written(folder))
        for task_id in task_ids:
            _record_path(folder, task_id).unlink(missing_ok=True)


def _record_path(folder: Path, task_id: str) -> Path:
    return folder / records.FOLDER / f"{file_stem(task_id)}.jsonl"


def lock_run(folder: Path) -> AbstractContextManager[object]:
    """Become the run's only writer, until the returned context ends."""
    try:
        return FileLock(folder / ".lock").acquire(blocking=False)
    except Timeout:
        raise InputError(
            f"Another run is writing {folder}. Wait, or choose another --out."
        ) from None
    except OSError as error:
        raise InputError(f"Cannot write a run in {folder}: {error.strerror}.") from error


def _write_tasks(folder: Path, tasks: Sequence[StoredTask]) -> None:
    disk.replace(folder / "tasks.jsonl", b"".join(disk.encode(task.model_dump()) for task in tasks))


class RunWriter:
    """Appends results. Get one from `open_run`."""

    def __init__(self, run: Run) -> None:
        self.run = run
        """The folder's content when it was opened."""
        self._folder = run.folder
        self._attempts = Counter(result.task_id for result in run.attempts)
        self._tasks = {task.task_id: task for task in run.tasks}
        self._records: dict[str, TaskRecord] = {}
        self._copied: set[str] = set()

    def record(self, task_id: str) -> TaskRecord:
        """Open the record for a task's steps. It already holds those of an interrupted try."""
        task, log = self._tasks[task_id], CallLog(calls_path(self._folder, task_id))
        header = Header(
            task_id=task_id,
            task_digest=digest([task.question, task.file_sha256]),
            results_before=self._attempts[task_id],
            calls_before=log.count,
        )
        path = _record_path(self._folder, task_id)
        record = self._records[task_id] = TaskRecord(path, header, log)
        return record

    def append(self, result: Result) -> None:
        """Write a result and its trace. Both are on the disk when this returns."""
        self._attempts[result.task_id] += 1
        trace = f"traces/{file_stem(result.task_id)}.{self._attempts[result.task_id]}.json"
        copied = result.model_dump(include=COPIED)
        content = {"task_id": result.task_id, "result": copied, "steps": result.steps}
        try:
            self._log_calls(result)
            disk.replace(self._folder / trace, disk.encode(content, indent=2))
        finally:  # A disk with no room for the trace may have room for the answer.
            line = disk.encode(result.model_dump() | {"trace": trace})
            disk.append(self._folder / "results.jsonl", line)

    def append_from(self, source: Run, result: Result) -> None:
        """Append a result of another run, with its steps and all of its task's model calls."""
        if result.task_id not in self._copied:
            self._copied.add(result.task_id)
            log = CallLog(calls_path(self._folder, result.task_id))
            for call in source.calls(result.task_id).as_sent():
                # Keep the numbers, since the result refers to its calls by them.
                log.count = call["number"] - 1
                log.add(call)
        self.append(result.model_copy(update={"steps": source.steps(result)}))

    def _log_calls(self, result: Result) -> None:
        """Add the result's `new_calls` to the log, and give it the numbers of all of its calls."""
        record = self._records.pop(result.task_id, None)
        result.calls = record.call_numbers if record else list(result.calls)
        new, result.new_calls = result.new_calls, []
        if new:
            log = record.log if record else CallLog(calls_path(self._folder, result.task_id))
            for call in new:
                log.add(call)
                result.calls.append(log.count)


def write_output(file: Path, content: bytes | Iterable[bytes]) -> None:
    """Write a report or an export, but refuse to overwrite a file that belongs to a run."""
    is_inside = file.parent.name in ("traces", calls.FOLDER) and is_run(file.parent.parent)
    if is_inside or (file.name.lower() in _FILES and is_run(file.parent)):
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
    folder: Path,
    info: dict[str, Any],
    tasks: Sequence[Task | StoredTask],
    may_change: Collection[str] = (),
) -> Iterator[RunWriter]:
    """Start a run in `folder`, or resume the one that is there, as its only writer.

    A change in a setting is refused, unless it is harmless or the setting is in `may_change`.
    """
    try:
        if not is_run(folder) and (folder / "results.jsonl").exists():
            raise InputError(f"{folder} holds results but no run.json. Choose another --out.")
        if not folder.exists():
            folder.mkdir(parents=True)
            # GAIA's terms forbid resharing, so Git must ignore the folder wherever it is.
            (folder / ".gitignore").write_text("*\n", encoding="utf-8")
        for name in ("traces", records.FOLDER, f"{calls.FOLDER}/{calls.SHARED}"):
            (folder / name).mkdir(parents=True, exist_ok=True)
    except OSError as error:
        raise InputError(f"Cannot write a run in {folder}: {error.strerror}.") from error
    with lock_run(folder):
        if not is_run(folder):
            disk.replace(folder / "run.json", disk.encode({"format": FORMAT, **info}, indent=2))
        run = _read_written(folder)
        merged = check_resume(run, info, tasks, may_change)
        changed = resume.changes(run.info, info).values()
        updated = resume.resumed(run.info, info, changed, len(run.finished))
        # A finished run does no more work, so the current code is not recorded.
        if len(run.finished) < len(merged):
            updated |= resumed_with(run.info, info, len(run.finished))
        if updated != run.info:
            disk.replace(folder / "run.json", disk.encode(updated, indent=2))
        _write_tasks(folder, merged)
        run = _report_killed(run)
        records.delete_finished(folder, run.attempts)
        yield RunWriter(replace(run, info=updated, tasks=merged))


def _report_killed(run: Run) -> Run:
    """Write results for the work that only records hold, so that its cost outlives them."""
    disk.repair(run.folder / "results.jsonl")
    if not (killed := records.unreported(run.folder, run.attempts)):
        return run
    writer = RunWriter(run)
    for result in killed:
        writer.append(result.model_copy(update={"model": run.info.get("model")}))
    return _read_written(run.folder)


def check_resume(
    run: Run,
    info: dict[str, Any],
    tasks: Sequence[Task | StoredTask],
    may_change: Collection[str] = (),
) -> list[StoredTask]:
    """Return the tasks that `run` would hold after a resume, or raise `InputError` to refuse it."""
    if run.kind != info.get("kind", "gaia"):
        raise InputError(f"{run.folder} holds a run of kind {run.kind}. Choose another --out.")
    new = [task if isinstance(task, StoredTask) else store_task(task) for task in tasks]
    old = {task.task_id: task for task in run.tasks}
    pairs = ((task, old[task.task_id]) for task in new if task.task_id in old)
    matches = {now.model_copy(update={"columns": was.columns}) == was for now, was in pairs}
    refused = [
        text
        for key, text in resume.changes(run.info, info).items()
        if key not in may_change
        and not resume.is_harmless(key, run.info, info, same_tasks=matches == {True})
    ]
    if refused:
        raise InputError(
            f"Cannot resume {run.folder}: {'; '.join(refused)}.",
            "Undo the change, or start a new run with --out.",
        )
    return _merge(run, new)


def _merge(run: Run, tasks: Sequence[StoredTask]) -> list[StoredTask]:
    """Merge `tasks` into the run's. A reference may change, but an answered question may not."""
    merged = {task.task_id: task for task in run.tasks}
    finished = run.finished
    for new in tasks:
        old = merged.get(new.task_id, new)
        # The file is unavailable now, which does not mean that it has changed.
        if new.file_name and not new.file_sha256:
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


def store_task(task: Task) -> StoredTask:
    return StoredTask(
        task_id=task.task_id,
        question=task.question,
        reference=task.reference,
        level=task.level,
        columns=dict(task.columns),
        file_name=task.file.name if task.file else None,
        file_sha256=_file_digest(task.file) if task.file and not task.unavailable else None,
    )


def _file_digest(path: Path) -> str:
    try:
        with path.open("rb") as file:
            return hashlib.file_digest(file, "sha256").hexdigest()
    except OSError as error:
        raise InputError(f"Cannot read {path}: {error.strerror}.") from error
