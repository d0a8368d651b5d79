"""Record what the tools remember from one call to the next, such as cookies."""

import threading
from typing import Any, Protocol

from tools.base.record import Record


class ToolState(Protocol):
    def snapshot(self) -> dict[str, Any]:
        """All that a later call depends on, as JSON values that are never changed in place."""

    def restore(self, snapshot: dict[str, Any]) -> list[str]:
        """Go back to a snapshot. Return a sentence on each thing that could not be restored."""


class StateLog:
    """Adds a snapshot to the record when it has changed. Each of its values is stored only once."""

    def __init__(self, record: Record, name: str, state: ToolState) -> None:
        self._record, self._name, self._state = record, name, state
        self._values: dict[str, Any] = {}
        self._digests: dict[str, str] = {}
        self._earlier = record.earlier("state", name)
        self._lock = threading.Lock()

    def save(self) -> None:
        with self._lock:
            values = self._state.snapshot()
            digests = {key: self._digest(key, value) for key, value in values.items()}
            if list(digests.items()) != list(self._digests.items()):
                self._record.add("state", self._name, digests)
            self._values, self._digests = values, digests

    def restore(self) -> list[str]:
        """Restore the last snapshot of earlier tries, once, and say what could not be."""
        snapshots, self._earlier = self._earlier, []
        if not snapshots:
            return []
        try:
            values = {key: self._record.stored(digest) for key, digest in snapshots[-1].items()}
            self._values, self._digests = values, snapshots[-1]
            return self._state.restore(values)
        except (LookupError, TypeError, ValueError, AttributeError):  # Another release wrote it.
            return ["The cookies and the pages that you visited are forgotten."]

    def _digest(self, key: str, value: Any) -> str:
        if key in self._values and self._values[key] == value:
            return self._digests[key]
        return self._record.store(value)
