"""Record what a tool call did to the workspace's files, so that a replay can do the same."""

import stat
import time
import zlib
from base64 import b64decode, b64encode
from collections.abc import Iterable
from contextlib import suppress
from pathlib import Path, PurePath
from typing import Any

from tools.base.record import Record

MAX_BYTES = 50_000_000  # Of all the files of one call.
_CLOCK_TICK = 2  # A file system may give the same time to changes that are this many seconds apart.

Changes = dict[str, Any]
"""For each path: {"content": digest}, {"is": "folder"}, {"is": "deleted"}, or None if too large."""


class FolderWatcher:
    """Finds the files that are added after it was made, and unless `only_new` any that change."""

    def __init__(self, root: Path, *, only_new: bool) -> None:
        self._root, self._only_new = root, only_new
        self._recent = time.time() - _CLOCK_TICK
        self._before = self._versions()

    def changed(self) -> set[str]:
        before, now = self._before, self._versions()
        if self._only_new:
            return now.keys() - before.keys()
        return {name for name, _ in now.items() ^ before.items()}

    def _versions(self) -> dict[str, object]:
        versions: dict[str, object] = {}
        for path in self._root.rglob("*"):
            with suppress(OSError):  # Another thread of the code may have removed it.
                versions[path.relative_to(self._root).as_posix()] = self._version(path)
        return versions

    def _version(self, path: Path) -> object:
        if self._only_new or not stat.S_ISREG((status := path.lstat()).st_mode):
            return None
        time_may_not_tell = status.st_mtime > self._recent and status.st_size <= MAX_BYTES
        checksum = zlib.crc32(path.read_bytes()) if time_may_not_tell else None
        return status.st_size, status.st_mtime_ns, checksum


def record_files(record: Record, root: Path, names: Iterable[str]) -> Changes:
    """Store the present content of the files `names`."""
    changes: Changes = {}
    room = MAX_BYTES
    for name in sorted(names):
        with suppress(OSError):
            if (path := root / name).is_symlink() or path != path.resolve():
                continue  # A link could lead anywhere.
            if not path.is_file():
                changes[name] = {"is": "folder" if path.is_dir() else "deleted"}
            elif (size := path.stat().st_size) > room:
                changes[name] = None
            else:
                room -= size
                changes[name] = {"content": record.store(b64encode(path.read_bytes()).decode())}
    return changes


def recorded_files(record: Record, changes: Changes) -> dict[str, bytes | str]:
    """Each path's content, "folder" or "deleted". A file that cannot be restored is left out.

    The sandboxed child writes these, since the record may come from someone else.
    """
    files: dict[str, bytes | str] = {}
    for name, change in changes.items():
        if change is None or PurePath(name).anchor or ".." in PurePath(name).parts:
            continue
        with suppress(LookupError, ValueError):
            if isinstance(change, str):  # Older records hold the content in place.
                files[name] = b64decode(change)
            else:
                files[name] = change.get("is") or b64decode(record.stored(change["content"]))
    return files
