"""What a run folder holds, once it has been read: its tasks, results, steps and model calls."""

import hashlib
import json
import re
from collections import defaultdict
from collections.abc import Collection, Iterator
from dataclasses import dataclass, replace
from functools import lru_cache
from pathlib import Path
from typing import Any

from pydantic import BaseModel

from eval.base import disk
from eval.store import calls
from eval.store.calls import StoredCalls
from eval.store.result import Result


class StoredTask(BaseModel):
    """One line of tasks.jsonl. The file is identified by its digest, since its folder may move."""

    task_id: str
    question: str
    reference: Any = None
    level: str | None = None
    file_name: str | None = None
    file_sha256: str | None = None
    columns: dict[str, str] = {}

    def asks_the_same(self, other: "StoredTask") -> bool:
        """Compare the questions (ignoring line endings) and the files (by digest, else name)."""
        if self.question.strip().splitlines() != other.question.strip().splitlines():
            return False
        if self.file_sha256 and other.file_sha256:
            return self.file_sha256 == other.file_sha256
        return self.file_name == other.file_name


class EarlierTask(StoredTask):
    """One line of earlier_tasks.jsonl: a task as it was until a course changed or removed it."""

    results: int
    """How many lines the task had in results.jsonl by then."""


@dataclass(frozen=True)
class Run:
    """A run folder's content."""

    folder: Path
    info: dict[str, Any]
    tasks: list[StoredTask]
    attempts: list[Result]

    @property
    def results(self) -> dict[str, Result]:
        """The attempt that counts for each task: the last that ran to its end.

        A rerun that fails or gives up does not replace an answer.
        """
        results: dict[str, Result] = {}
        for result in self.attempts:
            before = results.get(result.task_id)
            keeps_answer = before and before.status == "answered" and result.status != "answered"
            if not (result.interrupted or result.outdated or keeps_answer):
                results[result.task_id] = result
        return results

    @property
    def attempts_by_task(self) -> dict[str, list[Result]]:
        attempts = defaultdict(list)
        for result in self.attempts:
            attempts[result.task_id].append(result)
        return attempts

    @property
    def finished(self) -> set[str]:
        """The ids of the tasks that a resume does not run again."""
        return {key for key, result in self.results.items() if result.status != "error"}

    @property
    def kind(self) -> str:
        return str(self.info.get("kind", "gaia"))

    @property
    def is_of_a_course(self) -> bool:
        return (self.kind, self.info.get("task_set")) == ("gaia", "course")

    @property
    def is_of_the_sample(self) -> bool:
        return self.info.get("task_set") == "sample"

    @property
    def is_selected_by_references(self) -> bool:
        """Whether the tasks are another run's misses. The score is then not an accuracy."""
        return bool((self.info.get("rerun") or {}).get("by_references"))

    def only(self, task_ids: Collection[str]) -> "Run":
        wanted = set(task_ids)
        return replace(
            self,
            tasks=[task for task in self.tasks if task.task_id in wanted],
            attempts=[result for result in self.attempts if result.task_id in wanted],
        )

    def by_task(self) -> Iterator[tuple[StoredTask, "Run"]]:
        """Yield each task, with a copy of the run that holds only that task."""
        attempts = self.attempts_by_task
        for task in self.tasks:
            yield task, replace(self, tasks=[task], attempts=attempts.get(task.task_id, []))

    def steps(self, result: Result) -> list[dict[str, Any]]:
        """The steps of an attempt. A trace that was deleted or damaged has none."""
        if not result.trace:
            return result.steps  # The attempt is still running, so its steps come from its record.
        return list((self.trace(result) or {}).get("steps", []))

    def step_counts(self) -> dict[str, int]:
        """How many steps each task took, in the attempt that counts."""
        counts = {}
        for task_id, result in self.results.items():
            path = self._trace_path(result)
            counts[task_id] = _count_steps(path, path.stat().st_mtime_ns) if path.is_file() else 0
        return counts

    def trace(self, result: Result) -> dict[str, Any] | None:
        """The content of an attempt's file in traces/, or None if it was deleted or damaged."""
        return _read_trace(self._trace_path(result))

    def calls(self, task_id: str) -> StoredCalls:
        """Every model call that was made for a task."""
        return StoredCalls.read(calls_path(self.folder, task_id))

    def _trace_path(self, result: Result) -> Path:
        # Use only the file name, so that someone else's run cannot point to the user's files.
        return self.folder.absolute() / "traces" / Path(result.trace or "").name


def _read_trace(path: Path) -> dict[str, Any] | None:
    try:
        trace = json.loads(path.read_bytes())
        return {**trace, "steps": [dict(step) for step in trace["steps"]]}
    except (OSError, ValueError, LookupError, TypeError):
        return None


@lru_cache(maxsize=10_000)  # A live report asks again at each change, and traces are large.
def _count_steps(path: Path, modified: int) -> int:
    return len((_read_trace(path) or {}).get("steps", []))


def calls_path(folder: Path, task_id: str) -> Path:
    return folder / calls.FOLDER / f"{file_stem(task_id)}.jsonl"


def file_stem(task_id: str) -> str:
    """Safe on every file system, and distinct even for ids that differ only in case."""
    suffix = hashlib.sha256(disk.encode(task_id)).hexdigest()[:8]
    return f"{re.sub(r'[^A-Za-z0-9_-]', '_', task_id)[:40]}-{suffix}"
