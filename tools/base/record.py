"""What has been done for one question, so that work that was cut off is not paid for again."""

import hashlib
import json
import time
from collections import defaultdict, deque
from collections.abc import Callable, Iterable
from typing import Any, Literal, TypedDict

Kind = Literal["reply", "speech", "tool", "code", "seen", "step"]
Call = dict[str, Any]
"""A request to a model and its reply. docs/auditing.md lists the keys."""


class Entry(TypedDict):
    kind: Kind
    name: str
    seconds: float
    """The time that the question had taken when this was added."""
    value: Any
    """Anything in JSON's types but None."""


class Record:
    """Hands out the `entries` of an earlier try. Those of one kind and name come in their order.

    This class keeps nothing new. A subclass sets `is_kept`, and stores what `save` is given.
    One that sets `keeps_calls` stores what `add_call` is given.
    """

    is_kept = False
    keeps_calls = False

    def __init__(self, entries: Iterable[Entry] = ()) -> None:
        self._entries: dict[tuple[str, str], deque[Entry]] = defaultdict(deque)
        for entry in entries:
            self._entries[entry["kind"], entry["name"]].append(entry)
        self._started = time.monotonic()

    @property
    def seconds(self) -> float:
        """The time that the question has taken. A pause does not count."""
        return time.monotonic() - self._started

    @seconds.setter
    def seconds(self, seconds: float) -> None:
        self._started = time.monotonic() - seconds

    def has(self, kind: Kind, name: str) -> bool:
        return bool(self._entries.get((kind, name)))

    def take(self, kind: Kind, name: str) -> Any:
        """The next recorded value, or None. The clock moves to where it stood then."""
        if not self.has(kind, name):
            return None
        entry = self._entries[kind, name].popleft()
        self.seconds = entry["seconds"]
        return entry["value"]

    def add(self, kind: Kind, name: str, value: Any) -> None:
        self.save(Entry(kind=kind, name=name, seconds=round(self.seconds, 3), value=value))

    def once(self, kind: Kind, name: str, produce: Callable[[], Any]) -> Any:
        """The next recorded value. If there is none, the value of `produce`, which is added."""
        if (value := self.take(kind, name)) is None:
            self.add(kind, name, value := produce())
        return value

    def save(self, entry: Entry) -> None:
        """Store a new entry."""

    def add_call(self, call: Call) -> None:
        """Store a model call that was really made. One that is replayed does not come here."""

    def check_budget(self) -> None:
        """Is called before each new request to a model, and may raise to prevent it."""


def digest(value: Any) -> str:
    """A short name for a value in JSON's types."""
    return hashlib.sha256(json.dumps(value).encode()).hexdigest()[:16]
