"""A cache of pages and search hits: for one question, or on disk for some days."""

import hashlib
import json
import time
from contextlib import suppress
from dataclasses import dataclass, field
from functools import cache
from pathlib import Path
from typing import Any

from tools.base.temporary import write_atomically
from tools.web.http.errors import warn_once

SCORED_DAYS = 7
"""How long a scored run reuses what was fetched, so that its variants see the same web."""
_FRESH_SECONDS = 3600
_DAY = 24 * 3600
_SUFFIX = ".reply"


@dataclass
class Cache:
    """An entry is a line of JSON, and then the body.

    Entries are files in `folder`, which are good for `days`. With `days` None they are kept in
    `memory`, which lasts for one question, and with 0 nothing is kept.
    """

    folder: Path
    days: float | None
    memory: dict[str, bytes] = field(default_factory=dict)
    hits: int = 0
    _old_copies: set[str] = field(default_factory=set)

    def load(self, key: object) -> tuple[Any, bytes] | None:
        with suppress(OSError, KeyError, ValueError):  # A missing or damaged entry is a miss.
            entry, saved = self._read(_name_of(key))
            head, _, body = entry.partition(b"\n")
            size, facts = json.loads(head)
            if size == len(body):
                self.hits += 1
                if time.time() - saved > _FRESH_SECONDS:
                    self._old_copies.add(time.strftime("%Y-%m-%d %H:00", time.gmtime(saved)))
                return facts, body
        return None

    def take_note(self) -> str:
        """Say when the older copies were saved that have been loaded since the last call."""
        times, self._old_copies = ", ".join(sorted(self._old_copies)), set()
        return times and f"This step used saved copies from about {times} UTC, not the live web."

    def store(self, key: object, facts: Any, body: bytes = b"") -> None:
        entry = json.dumps([len(body), facts]).encode() + b"\n" + body
        if self.days is None:
            self.memory[_name_of(key)] = entry
        if not self.days:
            return
        try:
            self.folder.mkdir(mode=0o700, parents=True, exist_ok=True)
            _sweep(self.folder, self.days)
            write_atomically(self.folder / _name_of(key), entry, shared=True)
        except OSError as error:
            warn_once(f"Web pages are not being cached in {self.folder}: {error.strerror}.")

    def _read(self, name: str) -> tuple[bytes, float]:
        """Return an entry and the time at which it was saved, or raise `KeyError`."""
        if self.days is None:
            return self.memory[name], time.time()
        saved = (self.folder / name).stat().st_mtime
        if not self.days or time.time() - saved >= self.days * _DAY:
            raise KeyError(name)
        return (self.folder / name).read_bytes(), saved


def _name_of(key: object) -> str:
    return hashlib.sha256(json.dumps(key).encode()).hexdigest() + _SUFFIX


@cache
def _sweep(folder: Path, days: float) -> None:
    """Delete old entries, once per process. Allow 30 more days, for runs with a larger `days`."""
    for path in folder.glob(f"*{_SUFFIX}"):
        with suppress(OSError):
            if time.time() - path.stat().st_mtime > (days + 30) * _DAY:
                path.unlink()
