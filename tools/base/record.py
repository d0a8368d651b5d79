"""Record the work done for one question, so that a resumed run does not pay for it again."""

import hashlib
import json
import threading
import time
from collections import defaultdict, deque
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from typing import Any, Literal, TypedDict

Kind = Literal["reply", "speech", "tool", "code", "seen", "step", "start", "state", "note", "data"]
Call = dict[str, Any]
"""A request to a model and its reply. docs/run-folder.md lists the keys."""


class Entry(TypedDict):
    kind: Kind
    name: str
    seconds: float
    """The time that the question had taken when this was added."""
    value: Any
    """Any JSON value except None."""


class Record:
    """Replays the `entries` of an earlier try, in their original order for each kind and name.

    This base class stores no new entries. To store them, a subclass sets `is_kept` and overrides
    `save`. To store model calls, it sets `keeps_calls` and overrides `add_call`.
    Any thread may use it.
    """

    is_kept = False
    keeps_calls = False
    is_uploaded = False
    """Whether someone else may have written some of the entries."""

    def __init__(self, entries: Iterable[Entry] = ()) -> None:
        self._entries: dict[tuple[str, str], deque[Entry]] = defaultdict(deque)
        for entry in entries:
            self._entries[entry["kind"], entry["name"]].append(entry)
        self._stored = {name for kind, name in self._entries if kind == "data"}
        self._lock = threading.RLock()
        self._replays = 0
        self._started = time.monotonic()
        # Attempts that are replayed at the same time each go through their own recorded times.
        self._thread = threading.local()

    @property
    def seconds(self) -> float:
        """The time that the question has taken. A pause does not count."""
        started: float = getattr(self._thread, "started", self._started)
        return time.monotonic() - started

    @seconds.setter
    def seconds(self, seconds: float) -> None:
        self._started = self._thread.started = time.monotonic() - seconds

    @contextmanager
    def replaying(self) -> Iterator[None]:
        """Wrap running recorded code again. Its time does not count, and no time limit stops it."""
        with self._lock:
            seconds, self.seconds = self.seconds, 0
            self._replays += 1
        try:
            yield
        finally:
            with self._lock:
                self.seconds = seconds
                self._replays -= 1

    def has(self, kind: Kind, name: str) -> bool:
        return bool(self._entries.get((kind, name)))

    def take(self, kind: Kind, name: str) -> Any:
        """Return the next recorded value, or None. Set `seconds` to the time of that entry."""
        with self._lock:
            if not self.has(kind, name):
                return None
            entry = self._entries[kind, name].popleft()
            self.seconds = entry["seconds"]
            return entry["value"]

    def earlier(self, kind: Kind, name: str) -> list[Any]:
        """All the values that earlier tries recorded. They are not taken."""
        with self._lock:
            return [entry["value"] for entry in self._entries.get((kind, name), ())]

    def remaining(self) -> list[Entry]:
        """The entries that have not been taken, for a record on another computer."""
        return [entry for entries in self._entries.values() for entry in entries]

    def store(self, value: Any) -> str:
        """Add a large value unless the record has it already, and return its name for `stored`."""
        name = digest(value)
        with self._lock:
            if name not in self._stored:
                self.add("data", name, value)
                self._stored.add(name)
        return name

    def stored(self, name: str) -> Any:
        """The value that an earlier try gave to `store`."""
        return self.earlier("data", name)[0]

    def add(self, kind: Kind, name: str, value: Any) -> None:
        with self._lock:
            self.save(Entry(kind=kind, name=name, seconds=round(self.seconds, 3), value=value))

    def once(self, kind: Kind, name: str, produce: Callable[[], Any]) -> Any:
        """Return the next recorded value. If there is none, call `produce` and record that."""
        if (value := self.take(kind, name)) is None:
            self.add(kind, name, value := produce())
        return value

    def save(self, entry: Entry) -> None:
        """Store a new entry."""

    def add_call(self, call: Call) -> None:
        """Store a model call that was really made. Replayed calls are not passed here."""

    def check_budget(self) -> None:
        """Runs before each new request to a model. A subclass may raise to prevent it."""


def digest(value: Any) -> str:
    """A short hash of a JSON value."""
    return hashlib.sha256(json.dumps(value).encode()).hexdigest()[:16]
