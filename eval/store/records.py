"""The records in a run folder: the steps of tasks that are under way or were cut off.

Each is a JSON Lines file. Its first line says which task it belongs to, and the others are the
entries of a `Record`. A record is deleted once its task has an answer.
"""

import json
import logging
import re
from collections import Counter
from collections.abc import Callable, Iterable, Sequence
from pathlib import Path
from typing import Any, cast

from pydantic import BaseModel

from agent.core.usage import Usage, usage_of_reply
from eval.base import disk
from eval.store import calls
from eval.store.result import CANCELLED, Result
from tools.base.errors import GaiaError, InputError
from tools.base.record import Call, Entry, Kind, Record

logger = logging.getLogger(__name__)
FOLDER = "records"
# The name of a reply that is no step's ends in a digest.
_BY_REQUEST = re.compile(r"\b[0-9a-f]{16}$")


class Header(BaseModel):
    task_id: str
    task_digest: str
    """A digest of the question and its file. A record with another digest is not used."""
    results_before: int
    """How many lines the task had in results.jsonl when this record began."""
    calls_before: int = 0
    """How many model calls the task's log held then."""
    uploaded_entries: int = 0
    """How many of the first entries came in an upload, and so may be someone else's."""


class TaskRecord(Record):
    """One task's record, on the disk. `on_paid` is called with the tokens of each new reply."""

    is_kept = keeps_calls = True

    def __init__(self, path: Path, header: Header, log: calls.CallLog) -> None:
        self.on_paid: Callable[[Usage], object] = lambda tokens: None
        self.may_pay: Callable[[], object] = lambda: None
        """Called before each request to the model, and raises to prevent it."""
        self.on_write_error: Callable[[GaiaError], object] = lambda error: None
        self.paid, self.replayed = Usage(), Usage()
        self._path, self._header, self.log = path, header, log
        self._has_new_reply = self._awaits_reply = self._is_broken = False
        first, *entries = disk.read_lines(path, dict) or [{}]
        self._is_begun = first.get("task_digest") == header.task_digest
        if self._is_begun:
            disk.repair(path)
        self._calls_before = first.get("calls_before", 0) if self._is_begun else log.count
        super().__init__(cast(list[Entry], entries) if self._is_begun else ())
        uploaded = entries[: first.get("uploaded_entries", 0)] if self._is_begun else []
        self._uploaded = Counter((entry["kind"], entry["name"]) for entry in uploaded)
        self.is_uploaded = bool(uploaded)

    @property
    def is_worth_keeping(self) -> bool:
        """Whether a failed task should resume from this record, rather than start again.

        It should if this try got a new reply and then failed at a request. A request that fails
        twice in a row, with no reply in between, would fail every time.
        """
        return self._has_new_reply and self._awaits_reply

    @property
    def call_numbers(self) -> list[int]:
        """The numbers of the model calls made since this record began."""
        return list(range(self._calls_before + 1, self.log.count + 1))

    def add_call(self, call: Call) -> None:
        """Log a call. This runs before the reply is saved, so a crash cannot hide a paid call."""
        try:
            with self._lock:
                if not self._is_begun:
                    self._write(b"")
                self.log.add(call)
        except GaiaError as error:
            logger.warning("A model call of task %s is not saved. %s", self._header.task_id, error)

    def check_budget(self) -> None:
        self.may_pay()
        self._awaits_reply = True

    def has(self, kind: Kind, name: str) -> bool:
        with self._lock:
            if kind == "reply" and self._uploaded[kind, name] and not self._is_harmless(name):
                for _ in range(self._uploaded.pop((kind, name))):
                    self._entries[kind, name].popleft()
            return super().has(kind, name)

    def take(self, kind: Kind, name: str) -> Any:
        with self._lock:
            value = super().take(kind, name)
            if self._uploaded[kind, name]:
                self._uploaded[kind, name] -= 1
            if value and kind == "reply":
                self.replayed += usage_of_reply(value)
            return value

    def _is_harmless(self, name: str) -> bool:
        """Whether an uploaded reply of this name leads to no real call of the user's tools.

        A step's reply is harmless if its outcome is recorded too. Its tool calls are then only
        answered from the record. So is a reply that a step gets while it is being run again.
        """
        if _BY_REQUEST.search(name):
            return self._replays > 0
        return self._uploaded["code", name] > 0

    def save(self, entry: Entry) -> None:
        try:
            self._write(disk.encode(entry))
        # The step goes on, since the disk may still have room for its answer.
        except GaiaError as error:
            self.on_write_error(error)
            self._is_broken = True
        if entry["kind"] == "reply":
            if not entry["value"].get("is_lost"):
                self._has_new_reply, self._awaits_reply = True, False
            self.paid += (tokens := usage_of_reply(entry["value"]))
            self.on_paid(tokens)

    def delete(self) -> None:
        self._path.unlink(missing_ok=True)

    def _write(self, line: bytes) -> None:
        if self._is_broken:
            return
        if self._is_begun:
            disk.append(self._path, line)
        else:
            disk.replace(self._path, disk.encode(self._header.model_dump()) + line)
            self._is_begun = True


def unreported(folder: Path, attempts: Sequence[Result]) -> list[Result]:
    """Return a result for each record with work not yet in results.jsonl: its cost and steps.

    Such work belongs to a task that is still running, or whose process was killed.
    """
    results = []
    for path, header, lines in _read_all(folder):
        reported = _reported(header, attempts)
        # Tools' results are the bulk of a record, and are not needed here.
        wanted = (
            line for line in lines if line.startswith((b'{"kind": "reply"', b'{"kind": "step"'))
        )
        try:
            entries = [json.loads(line) for line in wanted]
            replies = (entry["value"] for entry in entries if entry["kind"] == "reply")
            spent = sum(map(usage_of_reply, replies), Usage())
        except (ValueError, LookupError, TypeError) as error:
            raise InputError(
                f"{path} is damaged.", "Delete it, and its task will start again."
            ) from error
        result = Result.failure(header.task_id, "It has not finished.", CANCELLED)
        result.set_usage(spent - sum(reported, Usage()))
        logged = (line["number"] for line in calls.read_lines(folder / calls.FOLDER / path.name))
        result.calls = [number for number in logged if number > header.calls_before]
        has_new_calls = set(result.calls).difference(*(attempt.calls for attempt in reported))
        if entries and (has_new_calls or result.total_tokens > 0):
            counted = sum(attempt.seconds for attempt in reported)
            result.seconds = max(entries[-1]["seconds"] - counted, 0)
            result.steps = [entry["value"] for entry in entries if entry["kind"] == "step"]
            results.append(result)
    return results


def delete_finished(folder: Path, attempts: Sequence[Result]) -> None:
    """Delete the records of finished tasks, which a killed process may have left behind."""
    for path, header, _ in _read_all(folder):
        if any(attempt.status != "error" for attempt in _reported(header, attempts)):
            path.unlink()


def mark_uploaded(folder: Path) -> None:
    """Mark all entries of the run's records as someone else's. A damaged record is deleted."""
    marked = {}
    for path, header, lines in _read_all(folder):
        header.uploaded_entries = len(lines)
        marked[path] = disk.encode(header.model_dump()) + b"".join(line + b"\n" for line in lines)
    for path in list((folder / FOLDER).glob("*.jsonl")):
        if path in marked:
            disk.replace(path, marked[path])
        else:
            path.unlink()


def _reported(header: Header, attempts: Sequence[Result]) -> list[Result]:
    """The results that were written for a record's task since the record began."""
    own = [attempt for attempt in attempts if attempt.task_id == header.task_id]
    return own[header.results_before :]


def _read_all(folder: Path) -> Iterable[tuple[Path, Header, list[bytes]]]:
    """Yield each record's path, header and complete lines. A run may be writing or deleting it."""
    for path in sorted((folder / FOLDER).glob("*.jsonl")):
        try:
            first, *lines, _torn = path.read_bytes().split(b"\n")
            yield path, Header.model_validate(json.loads(first)), lines
        except (FileNotFoundError, ValueError):
            continue
