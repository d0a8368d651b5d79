"""A disk cache of pages and search hits, so that variants see the same web and search only once."""

import hashlib
import json
import time
from contextlib import suppress
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from typing import Any

from tools.base.atomic import write_atomically
from tools.web.http.errors import warn_once

_DAY = 24 * 3600
_SUFFIX = ".reply"


@dataclass
class Cache:
    """One file for each entry: a line of JSON, and then the body. With `days` 0 it is off."""

    folder: Path
    days: float
    hits: int = 0

    def load(self, key: object) -> tuple[Any, bytes] | None:
        path = self._path(key)
        with suppress(OSError, ValueError):  # A missing or damaged entry is a cache miss.
            if self.days and time.time() - path.stat().st_mtime < self.days * _DAY:
                head, _, body = path.read_bytes().partition(b"\n")
                size, facts = json.loads(head)
                if size == len(body):
                    self.hits += 1
                    return facts, body
        return None

    def store(self, key: object, facts: Any, body: bytes = b"") -> None:
        if not self.days:
            return
        try:
            self.folder.mkdir(mode=0o700, parents=True, exist_ok=True)
            _sweep(self.folder, self.days)
            head = json.dumps([len(body), facts]).encode()
            write_atomically(self._path(key), [head, b"\n", body], shared=True)
        except OSError as error:
            warn_once(f"Web pages are not being cached in {self.folder}: {error.strerror}.")

    def _path(self, key: object) -> Path:
        return self.folder / f"{hashlib.sha256(json.dumps(key).encode()).hexdigest()}{_SUFFIX}"


@cache
def _sweep(folder: Path, days: float) -> None:
    """Delete old entries, once per process. Allow 30 more days, for runs with a larger `days`."""
    for path in folder.glob(f"*{_SUFFIX}"):
        with suppress(OSError):
            if time.time() - path.stat().st_mtime > (days + 30) * _DAY:
                path.unlink()
